//! The low-level IR that both back ends share: machine words, and what either processor does in a step or two.

use crate::abi::Home;
use irref_ir::{IntPredicate, Name};
use smallvec::SmallVec;

/// A virtual register. It may be written more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Temp(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Temp(Temp),
    Const(u64),
}

impl Word {
    pub fn temp(self) -> Option<Temp> {
        if let Word::Temp(temp) = self { Some(temp) } else { None }
    }
}

/// How much of each register an operation reads. It may leave anything in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    S32,
    S64,
}

impl Size {
    pub fn of(bits: u32) -> Size {
        if bits <= 32 { Size::S32 } else { Size::S64 }
    }
}

/// Each does what the processor's instruction does: a shift takes its amount modulo the size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add,
    Sub,
    Mul,
    /// The upper word of the unsigned product of two words.
    MulHigh,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    Divide(Division),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Division {
    pub signed: bool,
    pub remainder: bool,
}

/// A question about two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Compare(IntPredicate),
    /// Whether the first has its lowest bit set.
    Odd,
    /// Signed overflow.
    AddOverflows,
    SubOverflows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub question: Question,
    pub size: Size,
    pub negated: bool,
}

impl std::ops::Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        Test { negated: !self.negated, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opcode {
    /// Comes first, and yields the words of the arguments.
    Enter(Vec<Home>),
    Move,
    Alu(Alu, Size),
    /// Extends the low `bits` of a word to all 64.
    Extend {
        bits: u32,
        signed: bool,
    },
    /// Of four inputs, yields the third if the test holds of the first two, and else the fourth.
    Select(Test),
    Address(Name),
    /// Reads 1, 2, 4 or 8 bytes at an offset from the input, and extends them with zeros.
    Load {
        bytes: u32,
        offset: i32,
    },
    /// Writes the second input at an offset from the first.
    Store {
        bytes: u32,
        offset: i32,
    },
    /// Takes as many bytes from the stack as the input says, and aligns them by the second, a mask.
    Alloca,
    Label(Label),
    Jump(Label),
    Branch(Test, Label),
    /// Without a name, the callee's address follows the arguments.
    Call {
        callee: Option<Name>,
        arguments: Vec<Home>,
        results: Vec<Home>,
        memory: usize,
        variadic: bool,
    },
    Return(Vec<Home>),
    Trap,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub outputs: SmallVec<[Temp; 2]>,
    pub inputs: SmallVec<[Word; 4]>,
}

impl Instruction {
    pub fn temps_read(&self) -> impl Iterator<Item = Temp> {
        self.inputs.iter().filter_map(|word| word.temp())
    }

    /// Whether its output is its only effect. A load or a division may be there to trap.
    fn is_pure(&self) -> bool {
        match self.opcode {
            Opcode::Alu(alu, _) => !matches!(alu, Alu::Divide(_)),
            Opcode::Move | Opcode::Extend { .. } | Opcode::Select(_) | Opcode::Address(_) => true,
            _ => false,
        }
    }
}

#[derive(Debug, Default)]
pub struct Function {
    pub instructions: Vec<Instruction>,
    pub temps: usize,
    pub labels: usize,
}

impl Function {
    /// Drops what nothing reads, and jumps to the next instruction.
    pub fn tidy(&mut self) {
        let mut readers = vec![0; self.temps];
        self.instructions.iter().flat_map(Instruction::temps_read).for_each(|temp| readers[temp.0] += 1);
        let mut backwards: Vec<Instruction> = Vec::with_capacity(self.instructions.len());
        for mut instruction in self.instructions.drain(..).rev() {
            if instruction.is_pure() && readers[instruction.outputs[0].0] == 0 {
                instruction.temps_read().for_each(|temp| readers[temp.0] -= 1);
                continue;
            }
            let mut following = backwards.iter().rev().map(|it| &it.opcode);
            match (&instruction.opcode, following.next(), following.next()) {
                (Opcode::Jump(to), Some(Opcode::Label(next)), _) if to == next => continue,
                (&Opcode::Branch(test, to), Some(&Opcode::Jump(other)), Some(&Opcode::Label(next)))
                    if to == next =>
                {
                    instruction.opcode = Opcode::Branch(!test, other);
                    backwards.pop();
                }
                _ => {}
            }
            backwards.push(instruction);
        }
        self.instructions.extend(backwards.into_iter().rev());
    }
}
