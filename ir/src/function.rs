//! Reading and editing a function.

use crate::*;

impl Function {
    /// An external declaration without attributes. Adding blocks makes it a definition.
    pub fn new(name: Name, ty: &FunctionType) -> Function {
        Function {
            symbol: Symbol { name, ..Symbol::default() },
            convention: None,
            result: ty.result.clone(),
            result_attributes: Vec::new(),
            params: vec![Vec::new(); ty.params.len()],
            variadic: ty.variadic,
            attributes: Vec::new(),
            personality: None,
            locals: ty.params.iter().map(|ty| Local { name: None, ty: ty.clone() }).collect(),
            blocks: Vec::new(),
        }
    }

    pub fn name(&self) -> &Name {
        &self.symbol.name
    }

    pub fn ty(&self) -> FunctionType {
        let params = self.param_types().cloned().collect();
        FunctionType { result: self.result.clone(), params, variadic: self.variadic }
    }

    pub fn param_types(&self) -> impl ExactSizeIterator<Item = &Type> {
        self.locals.iter().take(self.params.len()).map(|local| &local.ty)
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Every instruction, block by block.
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    pub fn instructions_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Instruction> {
        self.blocks.iter_mut().flat_map(|block| &mut block.instructions)
    }

    /// Makes room for the result of a new instruction. The value is a numbered one.
    pub fn add_local(&mut self, ty: Type) -> LocalId {
        self.locals.push(Local { name: None, ty });
        LocalId(self.locals.len() as u32 - 1)
    }

    /// A use of a parameter or of an instruction's result.
    pub fn operand(&self, id: LocalId) -> Operand {
        Operand::local(self.locals[id.0 as usize].ty.clone(), id)
    }

    /// Puts `new`, which must have the same type, wherever `old` is used.
    pub fn replace_uses(&mut self, old: LocalId, new: &Value) {
        for operand in self.instructions_mut().flat_map(|instruction| instruction.op.operands_mut()) {
            if operand.as_local() == Some(old) {
                operand.value = new.clone();
            }
        }
    }

    /// The value's name as printed, such as `%x` or `%3`. To name many values, use [`Function::names`].
    pub fn local_name(&self, id: LocalId) -> String {
        self.names().local(id)
    }

    /// How the values and blocks are named in print.
    pub fn names(&self) -> Names<'_> {
        Names::new(self)
    }
}

impl Block {
    /// The last instruction, if it is a terminator.
    pub fn terminator(&self) -> Option<&Instruction> {
        self.instructions.last().filter(|last| last.op.is_terminator())
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.instructions.last().into_iter().flat_map(|last| last.op.successors())
    }

    /// The phis at the top of the block.
    pub fn phis(&self) -> &[Instruction] {
        let phis = self.instructions.iter().take_while(|first| matches!(first.op, Op::Phi { .. }));
        &self.instructions[..phis.count()]
    }
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LocalId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
