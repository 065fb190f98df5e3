//! Translates a function's values and control flow to the low-level IR.

use super::builder::Builder;
use super::integer::Int;
use super::lir::{self, Alu, Division, Label, Opcode, Word};
use super::rules::Rules;
use crate::abi::{self, Home, Scalar, Signature};
use irref_ir::{
    BinaryOp, BlockId, CastOp, Cfg, Constant, DataLayout, Flags, Function, IntPredicate, Name, Op, Operand,
    Place, Type, Value,
};
use rustc_hash::FxHashMap;

/// The widest integer. A product's code grows with the square of its width.
const MAX_BITS: u32 = 4096;

/// The integers and pointers of a value, in order.
pub type Ints = Vec<Int>;

/// What the back end cannot compile.
pub type Selected<T> = Result<T, String>;

/// The functions of the module, by name.
pub type Functions<'m> = FxHashMap<&'m Name, &'m Function>;

pub struct Selector<'a> {
    pub code: Builder,
    pub rules: Rules,
    pub layout: &'a DataLayout,
    pub functions: &'a Functions<'a>,
    function: &'a Function,
    signature: Signature,
    locals: Vec<Ints>,
    labels: Vec<Label>,
}

/// The width of each integer and pointer in a type.
pub fn widths(ty: &Type) -> Selected<Vec<u32>> {
    let width = |(_, leaf): (_, &Type)| match *leaf {
        Type::Int(bits @ ..=MAX_BITS) => Ok(bits),
        Type::Ptr(_) => Ok(64),
        _ => Err(format!("the type `{leaf}`")),
    };
    abi::leaves(ty)?.into_iter().map(width).collect()
}

pub fn words(ints: &[Int]) -> Vec<Word> {
    ints.iter().flat_map(|int| int.words.iter().copied()).collect()
}

pub fn homes<'a>(scalars: impl IntoIterator<Item = &'a Scalar>) -> Vec<Home> {
    scalars.into_iter().flat_map(|scalar| scalar.homes.iter().copied()).collect()
}

pub fn select(
    function: &Function,
    functions: &Functions,
    layout: &DataLayout,
    rules: Rules,
) -> Result<lir::Function, (String, Place)> {
    let in_header = |what| (what, function.symbol.place);
    let mut code = Builder::default();
    let labels = function.blocks.iter().map(|_| code.label()).collect();
    let signature = Signature::of(rules.target, function).map_err(in_header)?;
    let locals = vec![Vec::new(); function.locals.len()];
    let mut selector = Selector { code, rules, layout, functions, function, signature, locals, labels };
    selector.enter().map_err(in_header)?;
    for &block in Cfg::new(function).reverse_postorder() {
        selector.code.effect(Opcode::Label(selector.labels[block.index()]), &[]);
        let body = &function.blocks[block.index()];
        for instruction in &body.instructions[body.phis().len()..] {
            let place = |what| (what, instruction.place);
            if instruction.op.is_terminator() {
                selector.terminator(block, &instruction.op).map_err(place)?;
            } else if let (value, Some(result)) =
                (selector.op(&instruction.op).map_err(place)?, instruction.result)
            {
                selector.locals[result.index()] = value;
            }
        }
    }
    Ok(selector.code.finish())
}

impl Selector<'_> {
    pub fn variables(&mut self, ty: &Type) -> Selected<Ints> {
        Ok(widths(ty)?.into_iter().map(|bits| self.code.variable(bits)).collect())
    }

    /// Makes temporaries for the parameters and the phis, and receives the arguments.
    fn enter(&mut self) -> Selected<()> {
        let function = self.function;
        widths(&function.result)?;
        let params = function.params.len();
        let phis = function.blocks.iter().flat_map(|block| block.phis()).filter_map(|phi| phi.result);
        for local in (0..params).chain(phis.map(|id| id.index())) {
            self.locals[local] = self.variables(&function.locals[local].ty)?;
        }
        let homes = homes(self.signature.params.iter().flatten());
        self.code.define(Opcode::Enter(homes), &words(&self.locals[..params].concat()), &[]);
        for (index, attributes) in function.params.iter().enumerate() {
            if let Some(copy) = self.by_value(&self.locals[index].clone(), attributes) {
                self.locals[index] = vec![copy];
            }
        }
        Ok(())
    }

    pub fn value(&mut self, operand: &Operand) -> Selected<Ints> {
        match &operand.value {
            Value::Local(id) => Ok(self.locals[id.index()].clone()),
            Value::Const(constant) => self.constant(&operand.ty, constant),
            Value::Metadata(_) => Ok(Vec::new()),
            Value::Asm(_) => Err("inline assembly".into()),
        }
    }

    pub fn int(&mut self, operand: &Operand) -> Selected<Int> {
        Ok(self.value(operand)?.swap_remove(0))
    }

    fn constant(&mut self, ty: &Type, constant: &Constant) -> Selected<Ints> {
        let widths = widths(ty)?;
        Ok(match constant {
            Constant::Int(value) => vec![Int::constant(widths[0], value)],
            Constant::Null | Constant::Zero | Constant::Undef | Constant::Poison => {
                widths.into_iter().map(|bits| Int::constant(bits, &0.into())).collect()
            }
            Constant::Bytes(bytes) => {
                bytes.iter().map(|&byte| Int::new(8, Word::Const(byte.into()))).collect()
            }
            Constant::Aggregate(members) => {
                let typed = (0..).map_while(|index| ty.member(index)).zip(members.iter());
                typed.map(|(ty, member)| self.constant(ty, member)).collect::<Selected<Vec<_>>>()?.concat()
            }
            Constant::Global(name) => vec![Int::new(64, self.code.value(Opcode::Address(name.clone()), &[]))],
            Constant::Expr(op) => self.op(op)?,
            _ => return Err(format!("the constant `{}`", constant.print(ty))),
        })
    }

    /// Any instruction but a phi or a terminator.
    fn op(&mut self, op: &Op) -> Selected<Ints> {
        let result = widths(&op.result_type())?;
        Ok(vec![match op {
            Op::Binary { op, flags, lhs, rhs } => {
                let (a, b) = (self.int(lhs)?, self.int(rhs)?);
                self.binary(*op, *flags, &a, &b)?
            }
            Op::ICmp { predicate, lhs, rhs, .. } => {
                let (a, b) = (self.int(lhs)?, self.int(rhs)?);
                let condition = self.code.compare(*predicate, &a, &b);
                Int::new(1, self.code.flag(condition))
            }
            Op::Cast { op, value, .. } => {
                let value = self.int(value)?;
                self.code.resize(&value, result[0], *op == CastOp::SExt)
            }
            Op::Select { condition, then, otherwise, .. } => {
                let (condition, then, otherwise) =
                    (self.int(condition)?, self.value(then)?, self.value(otherwise)?);
                let condition = self.code.odd(condition.low());
                return Ok(then
                    .iter()
                    .zip(&otherwise)
                    .map(|(a, b)| self.code.select(condition, a, b))
                    .collect());
            }
            // A register holds one value, however it came by it.
            Op::Freeze { value } => return self.value(value),
            Op::ExtractValue { aggregate, indices } => {
                return Ok(self.value(aggregate)?[member(&aggregate.ty, indices)?].to_vec());
            }
            Op::InsertValue { aggregate, value, indices } => {
                let mut ints = self.value(aggregate)?;
                ints.splice(member(&aggregate.ty, indices)?, self.value(value)?);
                return Ok(ints);
            }
            Op::Alloca { ty, count, align, .. } => self.alloca(ty, count.as_ref(), *align)?,
            Op::GetElementPtr { ty, pointer, indices, .. } => self.element_pointer(ty, pointer, indices)?,
            Op::Load { ty, pointer, access } => return self.load(ty, pointer, access),
            Op::Store { value, pointer, access } => {
                return self.store(value, pointer, access).map(|()| vec![]);
            }
            Op::Call(call) => return self.call(call),
            _ => return Err(format!("`{}`", op.opcode())),
        }])
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, a: &Int, b: &Int) -> Selected<Int> {
        let divide = |signed, remainder| Alu::Divide(Division { signed, remainder });
        let alu = match op {
            BinaryOp::Add => Alu::Add,
            BinaryOp::Sub => Alu::Sub,
            BinaryOp::Mul => Alu::Mul,
            BinaryOp::UDiv => divide(false, false),
            BinaryOp::SDiv => divide(true, false),
            BinaryOp::URem => divide(false, true),
            BinaryOp::SRem => divide(true, true),
            BinaryOp::Shl => Alu::Shl,
            BinaryOp::LShr => Alu::LShr,
            BinaryOp::AShr => Alu::AShr,
            BinaryOp::And => Alu::And,
            BinaryOp::Or => Alu::Or,
            BinaryOp::Xor => Alu::Xor,
            _ => return Err(format!("`{op}`")),
        };
        let code = &mut self.code;
        Ok(match alu {
            Alu::Divide(division) => self.rules.divide(code, division, a, b),
            Alu::Shl | Alu::LShr | Alu::AShr => self.rules.shift(code, alu, a, b),
            Alu::And | Alu::Or | Alu::Xor => code.bitwise(alu, a, b),
            _ if flags.contains(Flags::NSW) => self.rules.signed_arithmetic(code, alu, a, b),
            _ => code.arithmetic(alu, a, b),
        })
    }

    fn terminator(&mut self, from: BlockId, op: &Op) -> Selected<()> {
        let mut cases = Vec::new();
        let default = match op {
            Op::Br { target } => *target,
            Op::CondBr { condition, then, otherwise } => {
                let condition = self.int(condition)?.low();
                cases.push((self.code.odd(condition), *then));
                *otherwise
            }
            Op::Switch { value, default, cases: listed } => {
                let value = self.int(value)?;
                let value = self.code.resize(&value, value.register_bits(), false);
                for (case, target) in listed {
                    cases.push((
                        self.code.compare(IntPredicate::Eq, &value, &Int::constant(value.bits, case)),
                        *target,
                    ));
                }
                *default
            }
            Op::Ret { value } => {
                let ints = value.as_ref().map_or(Ok(Vec::new()), |value| self.value(value))?;
                let words = self.code.outgoing(&ints, &self.signature.result);
                self.code.effect(Opcode::Return(homes(&self.signature.result)), &words);
                return Ok(());
            }
            Op::Unreachable => {
                self.code.effect(Opcode::Trap, &[]);
                return Ok(());
            }
            _ => return Err(format!("`{}`", op.opcode())),
        };
        // An edge to a block with phis needs code of its own.
        let mut edges = Vec::new();
        for (condition, target) in cases {
            let mut label = self.labels[target.index()];
            if !self.function.blocks[target.index()].phis().is_empty() {
                label = self.code.label();
                edges.push((label, target));
            }
            self.code.branch(condition, label);
        }
        self.edge(from, default)?;
        edges.into_iter().try_for_each(|(label, target)| {
            self.code.effect(Opcode::Label(label), &[]);
            self.edge(from, target)
        })
    }

    /// Sets the phis of `to`, and jumps there.
    fn edge(&mut self, from: BlockId, to: BlockId) -> Selected<()> {
        let (mut variables, mut values) = (Vec::new(), Vec::new());
        for phi in self.function.blocks[to.index()].phis() {
            if let (Op::Phi { incoming, .. }, Some(result)) = (&phi.op, phi.result)
                && let Some((value, _)) = incoming.iter().find(|(_, block)| *block == from)
            {
                variables.extend(words(&self.locals[result.index()]));
                values.extend(words(&self.value(value)?));
            }
        }
        self.code.assign(&variables, &values);
        self.code.effect(Opcode::Jump(self.labels[to.index()]), &[]);
        Ok(())
    }
}

/// Which of an aggregate's integers make up the member at `indices`.
fn member(ty: &Type, indices: &[u32]) -> Selected<std::ops::Range<usize>> {
    let leaves = abi::leaves(ty)?;
    let start = leaves.partition_point(|(path, _)| &path[..] < indices);
    Ok(start..start + leaves[start..].iter().take_while(|(path, _)| path.starts_with(indices)).count())
}
