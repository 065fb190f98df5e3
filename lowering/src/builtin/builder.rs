//! Appends low-level instructions, one machine word at a time.

use super::lir::{Alu, Function, Instruction, Label, Opcode, Question, Size, Temp, Test, Word};
use irref_ir::IntPredicate;
use rustc_hash::FxHashMap;

/// A test with its operands. It costs nothing until it is used.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    test: Test,
    operands: [Word; 2],
}

impl Condition {
    pub fn new(question: Question, size: Size, lhs: Word, rhs: Word) -> Condition {
        Condition { test: Test { question, size, negated: false }, operands: [lhs, rhs] }
    }

    pub fn words(predicate: IntPredicate, lhs: Word, rhs: Word) -> Condition {
        Condition::new(Question::Compare(predicate), Size::S64, lhs, rhs)
    }
}

impl std::ops::Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        Condition { test: !self.test, ..self }
    }
}

#[derive(Default)]
pub struct Builder {
    function: Function,
    /// The condition behind each temporary that `flag` made, so that a branch can test it directly.
    flags: FxHashMap<Temp, Condition>,
    trap: Option<Label>,
}

impl Builder {
    pub fn finish(mut self) -> Function {
        if let Some(trap) = self.trap {
            self.effect(Opcode::Label(trap), &[]);
            self.effect(Opcode::Trap, &[]);
        }
        self.function.tidy();
        self.function
    }

    pub fn temp(&mut self) -> Word {
        self.function.temps += 1;
        Word::Temp(Temp(self.function.temps - 1))
    }

    pub fn label(&mut self) -> Label {
        self.function.labels += 1;
        Label(self.function.labels - 1)
    }

    /// Appends an instruction that writes the temporaries `outputs`.
    pub fn define(&mut self, opcode: Opcode, outputs: &[Word], inputs: &[Word]) {
        let outputs = outputs.iter().map(|word| word.temp().expect("only a temporary is written")).collect();
        self.function.instructions.push(Instruction { opcode, outputs, inputs: inputs.into() });
    }

    pub fn effect(&mut self, opcode: Opcode, inputs: &[Word]) {
        self.define(opcode, &[], inputs);
    }

    pub fn value(&mut self, opcode: Opcode, inputs: &[Word]) -> Word {
        let temp = self.temp();
        self.define(opcode, &[temp], inputs);
        temp
    }

    /// Writes `values` to the temporaries `variables`, all at once.
    pub fn assign(&mut self, variables: &[Word], values: &[Word]) {
        let mut values = values.to_vec();
        for (index, value) in values.iter_mut().enumerate() {
            if variables[..index].contains(value) {
                *value = self.value(Opcode::Move, &[*value]);
            }
        }
        for (variable, value) in variables.iter().zip(values) {
            self.define(Opcode::Move, &[*variable], &[value]);
        }
    }

    pub fn alu(&mut self, alu: Alu, size: Size, lhs: Word, rhs: Word) -> Word {
        use Word::Const;
        match (alu, lhs, rhs) {
            (Alu::Add, Const(a), Const(b)) => Const(a.wrapping_add(b)),
            (Alu::Mul, Const(a), Const(b)) => Const(a.wrapping_mul(b)),
            (Alu::Add | Alu::Sub | Alu::Or | Alu::Xor | Alu::Shl | Alu::LShr | Alu::AShr, word, Const(0))
            | (Alu::Add | Alu::Or | Alu::Xor, Const(0), word)
            | (Alu::Mul, word, Const(1)) => word,
            (Alu::Mul | Alu::MulHigh | Alu::And, _, Const(0))
            | (Alu::Mul | Alu::MulHigh | Alu::And | Alu::Shl | Alu::LShr, Const(0), _) => Const(0),
            _ => self.value(Opcode::Alu(alu, size), &[lhs, rhs]),
        }
    }

    pub fn word(&mut self, alu: Alu, lhs: Word, rhs: Word) -> Word {
        self.alu(alu, Size::S64, lhs, rhs)
    }

    /// The low `bits` of `word`, extended to all 64.
    pub fn extend_word(&mut self, word: Word, bits: u32, signed: bool) -> Word {
        let spare = 64 - bits;
        match word {
            _ if spare == 0 => word,
            Word::Const(value) if signed => Word::Const(((value << spare) as i64 >> spare) as u64),
            Word::Const(value) => Word::Const(value << spare >> spare),
            Word::Temp(temp) if !signed && self.flags.contains_key(&temp) => word,
            Word::Temp(_) => self.value(Opcode::Extend { bits, signed }, &[word]),
        }
    }

    pub fn pick(&mut self, condition: Condition, then: Word, otherwise: Word) -> Word {
        let [lhs, rhs] = condition.operands;
        self.value(Opcode::Select(condition.test), &[lhs, rhs, then, otherwise])
    }

    /// 1 if the condition holds, and else 0.
    pub fn flag(&mut self, condition: Condition) -> Word {
        let flag = self.pick(condition, Word::Const(1), Word::Const(0));
        self.flags.insert(Temp(self.function.temps - 1), condition);
        flag
    }

    /// Whether the lowest bit of `word` is set.
    pub fn odd(&self, word: Word) -> Condition {
        match word {
            Word::Temp(temp) if self.flags.contains_key(&temp) => self.flags[&temp],
            _ => Condition::new(Question::Odd, Size::S32, word, Word::Const(1)),
        }
    }

    pub fn branch(&mut self, condition: Condition, to: Label) {
        self.effect(Opcode::Branch(condition.test, to), &condition.operands);
    }

    pub fn trap_if(&mut self, condition: Condition) {
        let trap = self.trap.unwrap_or_else(|| self.label());
        self.trap = Some(trap);
        self.branch(condition, trap);
    }
}
