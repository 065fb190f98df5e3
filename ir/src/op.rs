//! What can be asked of any instruction: its operands, successors, flags and type.

use crate::*;
use smallvec::{SmallVec, smallvec};

/// The body of `operands` and `operands_mut`, which differ only in how they borrow.
macro_rules! operands {
    ($op:expr, $iter:ident $(, $mut:tt)?) => {{
        let list: SmallVec<[_; 4]> = match $op {
            Op::Binary { lhs, rhs, .. } | Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. } => {
                smallvec![lhs, rhs]
            }
            Op::FNeg { value, .. }
            | Op::Cast { value, .. }
            | Op::Freeze { value }
            | Op::ExtractValue { aggregate: value, .. }
            | Op::Load { pointer: value, .. }
            | Op::VaArg { list: value, .. }
            | Op::CondBr { condition: value, .. }
            | Op::Switch { value, .. }
            | Op::IndirectBr { address: value, .. }
            | Op::Resume { value } => smallvec![value],
            Op::Select { condition, then, otherwise, .. } => smallvec![condition, then, otherwise],
            Op::Phi { incoming, .. } => incoming.$iter().map(|(value, _)| value).collect(),
            Op::InsertValue { aggregate, value, .. } => smallvec![aggregate, value],
            Op::ExtractElement { vector, index } => smallvec![vector, index],
            Op::InsertElement { vector, value, index } => smallvec![vector, value, index],
            Op::ShuffleVector { lhs, rhs, mask } => smallvec![lhs, rhs, mask],
            Op::Alloca { count: value, .. } | Op::Ret { value } => value.$iter().collect(),
            Op::Store { value, pointer, .. } => smallvec![value, pointer],
            Op::GetElementPtr { pointer, indices, .. } => [pointer].into_iter().chain(indices).collect(),
            Op::CmpXchg(exchange) => {
                let CmpXchg { pointer, expected, new, .. } = & $($mut)? **exchange;
                smallvec![pointer, expected, new]
            }
            Op::AtomicRmw { pointer, value, .. } => smallvec![pointer, value],
            Op::Call(call) | Op::Invoke { call, .. } => {
                let Call { args, bundles, callee, .. } = & $($mut)? **call;
                let args = args.$iter().map(|Argument { value, .. }| value);
                args.chain(bundles.$iter().flat_map(|bundle| bundle.operands.$iter())).chain([callee]).collect()
            }
            Op::LandingPad { clauses, .. } => clauses.$iter().map(|(_, value)| value).collect(),
            Op::Fence { .. } | Op::Br { .. } | Op::Unreachable => smallvec![],
            Op::Other(other) => (other.parts.$iter())
                .filter_map(|part| if let OtherPart::Operand(value) = part { Some(value) } else { None })
                .collect(),
        };
        list.into_iter()
    }};
}

/// The body of `successors` and `successors_mut`.
macro_rules! successors {
    ($op:expr, $iter:ident) => {{
        let list: SmallVec<[_; 2]> = match $op {
            Op::Br { target } => smallvec![target],
            Op::CondBr { then, otherwise, .. } => smallvec![then, otherwise],
            Op::Switch { default, cases, .. } => {
                [default].into_iter().chain(cases.$iter().map(|(_, target)| target)).collect()
            }
            Op::IndirectBr { targets, .. } => targets.$iter().collect(),
            Op::Invoke { normal, unwind, .. } => smallvec![normal, unwind],
            Op::Other(other) => (other.parts.$iter())
                .filter_map(|part| if let OtherPart::Block(target) = part { Some(target) } else { None })
                .collect(),
            _ => smallvec![],
        };
        list.into_iter()
    }};
}

/// The body of `flags` and `flags_mut`.
macro_rules! flags {
    ($op:expr $(, $mut:tt)?) => {
        match $op {
            Op::Binary { flags, .. }
            | Op::FNeg { flags, .. }
            | Op::ICmp { flags, .. }
            | Op::FCmp { flags, .. }
            | Op::Cast { flags, .. }
            | Op::Select { flags, .. }
            | Op::Phi { flags, .. }
            | Op::GetElementPtr { flags, .. } => Some(flags),
            Op::Call(call) | Op::Invoke { call, .. } => Some(& $($mut)? call.flags),
            _ => None,
        }
    };
}

impl Op {
    /// The operands in LLVM's order: a call has its arguments, then its bundles, then its callee.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = &Operand> + ExactSizeIterator {
        operands!(self, iter)
    }

    pub fn operands_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Operand> + ExactSizeIterator {
        operands!(self, iter_mut, mut)
    }

    /// The target of each edge that leaves a terminator. A block is listed once for each edge.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator {
        successors!(self, iter).copied()
    }

    pub fn successors_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut BlockId> + ExactSizeIterator {
        successors!(self, iter_mut)
    }

    pub fn flags(&self) -> Flags {
        flags!(self).copied().unwrap_or_default()
    }

    /// `None` for an instruction that never has flags.
    pub fn flags_mut(&mut self) -> Option<&mut Flags> {
        flags!(self, mut)
    }

    /// The flags that LLVM 22 accepts on this instruction, at its type.
    pub fn allowed_flags(&self) -> Flags {
        use BinaryOp::*;
        let fast_math_at = |ty: &Type| if ty.takes_fast_math() { Flags::FAST } else { Flags::empty() };
        match self {
            Op::Binary { op: Add | Sub | Mul | Shl, .. } | Op::Cast { op: CastOp::Trunc, .. } => {
                Flags::NUW | Flags::NSW
            }
            Op::Binary { op: UDiv | SDiv | LShr | AShr, .. } => Flags::EXACT,
            Op::Binary { op: Or, .. } => Flags::DISJOINT,
            Op::Binary { op, .. } if op.is_float() => Flags::FAST,
            Op::FNeg { .. } | Op::FCmp { .. } | Op::Cast { op: CastOp::FpTrunc | CastOp::FpExt, .. } => {
                Flags::FAST
            }
            Op::ICmp { .. } => Flags::SAMESIGN,
            Op::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } => Flags::NNEG,
            Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Op::Select { then, .. } => fast_math_at(&then.ty),
            Op::Phi { ty, .. } => fast_math_at(ty),
            Op::Call(call) => fast_math_at(&call.ty.result),
            _ => Flags::empty(),
        }
    }

    /// The keyword that names the instruction.
    pub fn opcode(&self) -> &str {
        match self {
            Op::Binary { op, .. } => <&str>::from(op),
            Op::FNeg { .. } => "fneg",
            Op::ICmp { .. } => "icmp",
            Op::FCmp { .. } => "fcmp",
            Op::Cast { op, .. } => <&str>::from(op),
            Op::Select { .. } => "select",
            Op::Phi { .. } => "phi",
            Op::Freeze { .. } => "freeze",
            Op::ExtractValue { .. } => "extractvalue",
            Op::InsertValue { .. } => "insertvalue",
            Op::ExtractElement { .. } => "extractelement",
            Op::InsertElement { .. } => "insertelement",
            Op::ShuffleVector { .. } => "shufflevector",
            Op::Alloca { .. } => "alloca",
            Op::Load { .. } => "load",
            Op::Store { .. } => "store",
            Op::GetElementPtr { .. } => "getelementptr",
            Op::Fence { .. } => "fence",
            Op::CmpXchg(_) => "cmpxchg",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::VaArg { .. } => "va_arg",
            Op::Call(_) => "call",
            Op::LandingPad { .. } => "landingpad",
            Op::Ret { .. } => "ret",
            Op::Br { .. } | Op::CondBr { .. } => "br",
            Op::Switch { .. } => "switch",
            Op::IndirectBr { .. } => "indirectbr",
            Op::Invoke { .. } => "invoke",
            Op::Resume { .. } => "resume",
            Op::Unreachable => "unreachable",
            Op::Other(other) => &other.opcode,
        }
    }

    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Ret { .. }
            | Op::Br { .. }
            | Op::CondBr { .. }
            | Op::Switch { .. }
            | Op::IndirectBr { .. }
            | Op::Invoke { .. }
            | Op::Resume { .. }
            | Op::Unreachable => true,
            Op::Other(other) => other.is_terminator,
            _ => false,
        }
    }

    /// The call that a `call` or an `invoke` makes.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } => Some(call),
            _ => None,
        }
    }

    pub fn call_mut(&mut self) -> Option<&mut Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } => Some(call),
            _ => None,
        }
    }

    /// The type of the value that the instruction yields; `Void` if it yields none.
    pub fn result_type(&self) -> Type {
        match self {
            Op::Binary { lhs: value, .. }
            | Op::FNeg { value, .. }
            | Op::Select { then: value, .. }
            | Op::Freeze { value }
            | Op::InsertValue { aggregate: value, .. }
            | Op::InsertElement { vector: value, .. }
            | Op::AtomicRmw { value, .. } => value.ty.clone(),
            Op::ICmp { lhs, .. } | Op::FCmp { lhs, .. } => lhs.ty.with_scalar(Type::BOOL),
            Op::Cast { to: ty, .. }
            | Op::Phi { ty, .. }
            | Op::Load { ty, .. }
            | Op::VaArg { ty, .. }
            | Op::LandingPad { ty, .. } => ty.clone(),
            Op::ExtractValue { aggregate, indices } => {
                aggregate.ty.nested_member(indices).cloned().unwrap_or(Type::Void)
            }
            Op::ExtractElement { vector, .. } => vector.ty.scalar().clone(),
            Op::ShuffleVector { lhs, mask, .. } => mask.ty.with_scalar(lhs.ty.scalar().clone()),
            Op::Alloca { address_space, .. } => Type::Ptr(*address_space),
            Op::GetElementPtr { pointer, indices, .. } => {
                let shape = indices.iter().find(|index| index.ty.as_vector().is_some()).unwrap_or(pointer);
                shape.ty.with_scalar(pointer.ty.scalar().clone())
            }
            Op::CmpXchg(exchange) => Type::structure(vec![exchange.new.ty.clone(), Type::BOOL]),
            Op::Call(call) | Op::Invoke { call, .. } => call.ty.result.clone(),
            Op::Other(other) => other.ty.clone(),
            Op::Store { .. }
            | Op::Fence { .. }
            | Op::Ret { .. }
            | Op::Br { .. }
            | Op::CondBr { .. }
            | Op::Switch { .. }
            | Op::IndirectBr { .. }
            | Op::Resume { .. }
            | Op::Unreachable => Type::Void,
        }
    }
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

impl Operand {
    pub fn local(ty: Type, id: LocalId) -> Operand {
        Operand { ty, value: Value::Local(id) }
    }

    pub fn constant(ty: Type, constant: Constant) -> Operand {
        Operand { ty, value: Value::Const(constant) }
    }

    /// An integer constant, wrapped to `width` bits.
    pub fn int(width: u32, value: i64) -> Operand {
        Operand::constant(Type::Int(width), Constant::Int(Bits::signed(width, value)))
    }

    pub fn as_local(&self) -> Option<LocalId> {
        match self.value {
            Value::Local(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<&Constant> {
        match &self.value {
            Value::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The value of a scalar integer constant, if it fits.
    pub fn as_u64(&self) -> Option<u64> {
        match self.as_constant()? {
            Constant::Int(bits) => bits.to_u64(),
            _ => None,
        }
    }
}

impl Call {
    /// A plain call of a named function, whose type is that of the arguments and `result`.
    pub fn direct(callee: Name, result: Type, args: Vec<Operand>) -> Call {
        let params = args.iter().map(|arg| arg.ty.clone()).collect();
        Call {
            callee: Operand::constant(Type::PTR, Constant::Global(callee)),
            ty: FunctionType { result, params, variadic: false }.into(),
            args: args.into_iter().map(|value| Argument { value, attributes: Vec::new() }).collect(),
            flags: Flags::empty(),
            tail: None,
            convention: None,
            result_attributes: Vec::new(),
            attributes: Vec::new(),
            bundles: Vec::new(),
        }
    }

    /// The name of the callee of a direct call.
    pub fn callee_name(&self) -> Option<&Name> {
        match self.callee.as_constant()? {
            Constant::Global(name) => Some(name),
            _ => None,
        }
    }
}

impl Instruction {
    /// An instruction with no metadata and no place.
    pub fn new(result: Option<LocalId>, op: Op) -> Instruction {
        Instruction { result, op, metadata: Vec::new(), place: Place::default() }
    }

    /// The metadata attached under `kind`, such as `tbaa`.
    pub fn attachment(&self, kind: &str) -> Option<&Metadata> {
        self.metadata.iter().find(|(name, _)| &**name == kind).map(|(_, node)| node)
    }
}
