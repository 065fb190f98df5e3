//! The state of one function while it is being written.

use super::forms::FORMS;
use super::objects::Object;
use super::{Features, Mix};
use crate::Dice;
use crate::edit;
use irref_ir::{
    BinaryOp, Block, BlockId, CastOp, Flags, FloatKind, Function, FunctionType, Instruction, IntPredicate,
    Local, LocalId, Module, Op, Operand, Syntax, Type, Value,
};

/// More than either ABI passes in registers.
const MAX_PARAMS: usize = 10;
const MAX_INSTRUCTIONS: usize = 40;
/// A form may ask for a new value at any depth, and a fuzzer's bytes may pick that form every time.
const MAX_NESTING: u32 = 10;

pub(crate) struct Builder<'a, 'u, 'data> {
    pub module: &'a mut Module,
    pub mix: &'a Mix,
    pub dice: &'a mut Dice<'u, 'data>,
    pub function: Function,
    /// The block that instructions are appended to.
    pub block: BlockId,
    /// The results that dominate the end of `block`, oldest first.
    pub pool: Vec<Operand>,
    /// Integers that new constants are derived from.
    pub numbers: Vec<i128>,
    /// Whether new parameters and objects are ruled out.
    pub(super) confined: bool,
    /// Whether new blocks are ruled out.
    pub(super) in_one_block: bool,
    /// The instructions that keep an index within its object, and so must not be varied.
    pub(super) addressing: Vec<Value>,
    /// A value that the next leaf of its type will be.
    pub(super) focus: Option<Operand>,
    pub(super) depth: u32,
    pub(super) is_callee: bool,
    /// Allocas and their first stores, which will open the entry block.
    pub(super) prologue: Vec<Instruction>,
    pub(super) objects: Vec<Object>,
    /// The counters of the enclosing loops, each with a bound on its values.
    pub(super) counters: Vec<(Operand, u32)>,
    pub(super) widths: [u32; 3],
    pub(super) floats: [FloatKind; 2],
    pub(super) lengths: [u32; 2],
    /// The number of locals at which expressions stop growing.
    limit: usize,
    max_params: usize,
    /// How many forms are being written, one inside another.
    nesting: u32,
    /// The value that was last written or picked.
    latest: Option<LocalId>,
}

impl<'a, 'u, 'data> Builder<'a, 'u, 'data> {
    pub(super) fn new(
        module: &'a mut Module,
        name: &str,
        mix: &'a Mix,
        dice: &'a mut Dice<'u, 'data>,
    ) -> Self {
        let mut function = Function::new(
            name.into(),
            &FunctionType { result: Type::Void, params: Vec::new(), variadic: false },
        );
        function.blocks.push(Block::default());
        // Parameters are added on demand, and must be the first locals.
        function.locals.resize(MAX_PARAMS, Local { name: None, ty: Type::BOOL });
        let max_params = dice.pick(&[2, 3, 3, 4, 4, MAX_PARAMS]);
        Builder {
            confined: false,
            in_one_block: false,
            depth: mix.depth,
            max_params,
            ..Builder::open(module, function, mix, dice)
        }
    }

    /// A builder that adds a few straight-line instructions to a function that exists.
    pub fn open(
        module: &'a mut Module,
        function: Function,
        mix: &'a Mix,
        dice: &'a mut Dice<'u, 'data>,
    ) -> Self {
        Builder {
            block: BlockId(0),
            pool: Vec::new(),
            numbers: Vec::new(),
            confined: true,
            in_one_block: true,
            addressing: Vec::new(),
            focus: None,
            depth: 1,
            is_callee: false,
            prologue: Vec::new(),
            objects: Vec::new(),
            counters: Vec::new(),
            widths: std::array::from_fn(|_| dice.pick(&mix.widths)),
            floats: std::array::from_fn(|_| dice.pick(&mix.floats)),
            lengths: std::array::from_fn(|_| dice.pick(&mix.lengths)),
            limit: function.locals.len() + MAX_INSTRUCTIONS,
            max_params: 0,
            latest: None,
            nesting: 0,
            module,
            function,
            mix,
            dice,
        }
    }

    pub(super) fn write_function(mut self) -> Function {
        let ty = if self.dice.chance(25) { self.any_type().with_scalar(Type::BOOL) } else { self.any_type() };
        self.write_body(ty);
        self.function
    }

    pub(super) fn write_body(&mut self, ty: Type) {
        self.function.result = ty.clone();
        let result = self.compute(&ty);
        self.effect(Op::Ret { value: Some(result) });
        self.function.blocks[0].instructions.splice(..0, std::mem::take(&mut self.prologue));
        self.function.result_attributes = self.value_attributes(&ty, 10);
    }

    pub(super) fn has(&self, features: Features) -> bool {
        self.mix.has(features)
    }

    /// Whether `features` are on, and this is one of `percent` in a hundred times to use them.
    pub(super) fn uses(&mut self, features: Features, percent: u32) -> bool {
        self.has(features) && self.dice.chance(percent)
    }

    /// Whether the LLVM under test is `version` or later.
    pub(super) fn since(&self, version: u32) -> bool {
        self.mix.llvm >= version
    }

    /// Whether the function is still short enough to take a form that writes a lot.
    pub(super) fn has_room(&self) -> bool {
        !self.in_one_block && self.function.locals.len() + MAX_INSTRUCTIONS / 2 < self.limit
    }

    pub(super) fn int_type(&mut self) -> Type {
        Type::Int(self.widths[self.dice.pick(&[0, 0, 0, 0, 1, 1, 2])])
    }

    pub(super) fn float_type(&mut self) -> Type {
        Type::Float(self.floats[self.dice.pick(&[0, 0, 0, 1])])
    }

    pub(super) fn length(&mut self) -> u32 {
        self.lengths[self.dice.pick(&[0, 0, 0, 1])]
    }

    pub(super) fn scalar_type(&mut self) -> Type {
        if self.uses(Features::FLOATS, 65) { self.float_type() } else { self.int_type() }
    }

    pub(super) fn any_type(&mut self) -> Type {
        let scalar = self.scalar_type();
        if self.uses(Features::VECTORS, 65) { Type::vector(scalar, self.length()) } else { scalar }
    }

    /// A value of type `ty`, new or old.
    pub fn value(&mut self, ty: &Type) -> Operand {
        let is_near_root = self.depth + 1 >= self.mix.depth;
        if self.depth == 0 || !self.dice.chance(if is_near_root { 88 } else { 62 }) {
            self.leaf(ty)
        } else {
            self.compute(ty)
        }
    }

    /// A value of type `ty`, new if there is room for more instructions.
    pub fn compute(&mut self, ty: &Type) -> Operand {
        for _ in 0..4 {
            if self.function.locals.len() >= self.limit || self.nesting >= MAX_NESTING {
                break;
            }
            let weights =
                FORMS.iter().zip(&self.mix.weights).map(|(form, weight)| weight * form.yields.fit(ty));
            let Some(index) = self.dice.weighted(weights) else { break };
            let depth = self.depth;
            self.depth = depth.saturating_sub(1);
            self.nesting += 1;
            let value = (FORMS[index].write)(self, ty);
            self.nesting -= 1;
            self.depth = depth;
            if let Some(value) = value {
                return value;
            }
        }
        self.leaf(ty)
    }

    /// A value of type `ty` that is new unless expressions are as deep as they may be.
    pub(super) fn derived(&mut self, ty: &Type) -> Operand {
        if self.depth == 0 { self.leaf(ty) } else { self.compute(ty) }
    }

    /// A parameter or an earlier result.
    pub fn leaf(&mut self, ty: &Type) -> Operand {
        let leaf = self.focus.take_if(|focus| focus.ty == *ty).unwrap_or_else(|| self.draw_leaf(ty));
        self.latest = leaf.as_local();
        leaf
    }

    fn draw_leaf(&mut self, ty: &Type) -> Operand {
        if self.dice.chance(2) {
            return self.constant(ty);
        }
        // `x op x` folds before anything of interest can happen.
        let shunned = self.latest.filter(|_| !self.dice.chance(10));
        let fits = |value: &Operand| value.ty == *ty && value.as_local() != shunned;
        let params = (0..self.function.params.len()).map(|id| self.function.operand(LocalId(id as u32)));
        let params: Vec<Operand> = params.filter(fits).collect();
        if self.dice.chance(35)
            && let Some(value) = self.dice.recent(self.pool.iter().filter(|value| fits(value)))
        {
            return value.clone();
        }
        let wants_new = params.is_empty() || self.dice.chance(35 / params.len() as u32);
        let room = if params.is_empty() { MAX_PARAMS } else { self.max_params };
        if wants_new && !self.confined && self.function.params.len() < room {
            let attributes = self.value_attributes(ty, 25);
            return self.add_param(ty.clone(), attributes).expect("there is room");
        }
        self.dice.among(params).unwrap_or_else(|| self.constant(ty))
    }

    /// A right-hand operand, which is often a constant.
    pub(super) fn operand(&mut self, ty: &Type) -> Operand {
        if self.dice.chance(45) { self.constant(ty) } else { self.value(ty) }
    }

    pub(super) fn add_param(&mut self, ty: Type, attributes: irref_ir::Attributes) -> Option<Operand> {
        let index = self.function.params.len();
        (index < MAX_PARAMS).then(|| {
            self.function.params.push(attributes);
            self.function.locals[index].ty = ty;
            self.function.operand(LocalId(index as u32))
        })
    }

    pub(super) fn instructions(&mut self) -> &mut Vec<Instruction> {
        &mut self.function.blocks[self.block.0 as usize].instructions
    }

    pub(super) fn last_instruction(&mut self) -> &mut Instruction {
        self.instructions().last_mut().expect("an instruction was just written")
    }

    /// Appends an instruction that yields a value of type `ty`.
    pub fn emit(&mut self, op: Op, ty: &Type) -> Operand {
        let id = self.function.add_local(ty.clone());
        self.instructions().push(Instruction::new(Some(id), op));
        let result = self.function.operand(id);
        self.pool.push(result.clone());
        self.latest = Some(id);
        result
    }

    /// Appends an instruction that yields a value of type `ty`, with random flags.
    pub(super) fn emit_flagged(&mut self, mut op: Op, ty: &Type) -> Operand {
        self.draw_flags(&mut op);
        self.emit(op, ty)
    }

    /// Appends an instruction that yields nothing.
    pub(super) fn effect(&mut self, op: Op) {
        self.instructions().push(Instruction::new(None, op));
    }

    /// The flags of `op` that the LLVM under test knows, and that have a set of values to check against.
    pub fn possible_flags(&self, op: &Op) -> Flags {
        Syntax(self.mix.llvm).allowed_flags(op)
            - (Flags::REASSOC | Flags::ARCP | Flags::CONTRACT | Flags::AFN)
    }

    pub fn draw_flags(&mut self, op: &mut Op) {
        let possible = self.possible_flags(op);
        let mut drawn: Flags = possible.iter().filter(|_| self.dice.chance(self.mix.flag_rate)).collect();
        if drawn.contains(Flags::INBOUNDS) || (drawn.contains(Flags::NUSW) && !self.since(19)) {
            drawn |= Flags::INBOUNDS | Flags::NUSW;
        }
        if let Some(flags) = op.flags_mut() {
            *flags = drawn;
        }
    }

    /// `lhs op rhs`, with random flags.
    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Operand {
        let ty = lhs.ty.clone();
        self.emit_flagged(Op::Binary { op, flags: Flags::empty(), lhs, rhs }, &ty)
    }

    /// `lhs op rhs`, without flags.
    pub(super) fn plain(&mut self, op: BinaryOp, lhs: Operand, rhs: i128) -> Operand {
        let (ty, rhs) = (lhs.ty.clone(), edit::integer(&lhs.ty, rhs));
        self.emit(Op::Binary { op, flags: Flags::empty(), lhs, rhs }, &ty)
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, lhs: Operand, rhs: Operand) -> Operand {
        let ty = lhs.ty.with_scalar(Type::BOOL);
        let mut op = Op::ICmp { predicate, flags: Flags::empty(), lhs, rhs };
        if self.dice.chance(40) {
            self.draw_flags(&mut op);
        }
        self.emit(op, &ty)
    }

    pub(super) fn cast(&mut self, op: CastOp, value: Operand, to: &Type) -> Operand {
        self.emit_flagged(Op::Cast { op, flags: Flags::empty(), value, to: to.clone() }, to)
    }

    /// An integer `value` at the width of `to`, keeping its low bits.
    pub(super) fn resized(&mut self, value: Operand, to: &Type, extend: CastOp) -> Operand {
        let op = match edit::width(&value.ty).cmp(&edit::width(to)) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => extend,
            std::cmp::Ordering::Greater => CastOp::Trunc,
        };
        self.emit(Op::Cast { op, flags: Flags::empty(), value, to: to.clone() }, to)
    }

    pub(super) fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        let ty = then.ty.clone();
        self.emit_flagged(Op::Select { flags: Flags::empty(), condition, then, otherwise }, &ty)
    }
}
