//! The instructions of AArch64. They may use x15 as they please.
#![expect(clippy::useless_conversion, clippy::identity_op, reason = "`dynasm!` expands to both")]

use super::emit::{Code, Isa, Second};
use super::lir::{Alu, Division, Question, Size, Test};
use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};
use irref_ir::{IntPredicate, Name};
use object::elf;

const SPARE: u8 = 15;

macro_rules! asm {
    ($code:ident; $($line:tt)*) => {{ dynasm!($code.assembler; .arch aarch64; $($line)*) }};
}

/// An instruction on registers of either size.
macro_rules! sized {
    ($code:ident, $size:expr, $op:ident $($register:ident),+) => {
        match $size {
            Size::S32 => asm!($code; $op $(W($register)),+),
            Size::S64 => asm!($code; $op $(X($register)),+),
        }
    };
}

/// The same with a small constant, in the encodings whose register 31 is the stack pointer.
macro_rules! sized_small {
    ($code:ident, $size:expr, $op:ident $($register:ident),+; $value:ident) => {
        match $size {
            Size::S32 => asm!($code; $op $(WSP($register)),+, $value),
            Size::S64 => asm!($code; $op $(XSP($register)),+, $value),
        }
    };
}

/// A load or a store, by the instructions for an offset in a constant and in a register.
macro_rules! access {
    ($code:ident, $near:ident $far:ident $kind:ident($register:ident), $base:ident, $offset:ident) => {
        if (-256..256).contains(&$offset) {
            asm!($code; $near $kind($register), [XSP($base), $offset])
        } else {
            $code.constant(SPARE, i64::from($offset) as u64);
            asm!($code; $far $kind($register), [XSP($base), X(SPARE)])
        }
    };
}

/// Defines `branch` and `select` from the condition code of each question, and of its negation.
macro_rules! conditions {
    ($($question:pat => $holds:ident / $fails:ident,)*) => {
        fn branch(code: &mut Code<Aarch64Relocation>, test: Test, to: DynamicLabel) {
            match test.question {
                $($question if test.negated => asm!(code; b.$fails =>to), $question => asm!(code; b.$holds =>to),)*
            }
        }

        fn select(code: &mut Code<Aarch64Relocation>, question: Question, to: u8, then: u8, otherwise: u8) {
            match question {
                $($question => asm!(code; csel X(to), X(then), X(otherwise), $holds),)*
            }
        }
    };
}

conditions! {
    Question::Compare(IntPredicate::Eq) => eq / ne,
    Question::Compare(IntPredicate::Ne) | Question::Odd => ne / eq,
    Question::Compare(IntPredicate::Ugt) => hi / ls,
    Question::Compare(IntPredicate::Uge) => hs / lo,
    Question::Compare(IntPredicate::Ult) => lo / hs,
    Question::Compare(IntPredicate::Ule) => ls / hi,
    Question::Compare(IntPredicate::Sgt) => gt / le,
    Question::Compare(IntPredicate::Sge) => ge / lt,
    Question::Compare(IntPredicate::Slt) => lt / ge,
    Question::Compare(IntPredicate::Sle) => le / gt,
    Question::AddOverflows | Question::SubOverflows => vs / vc,
}

impl Isa for Code<Aarch64Relocation> {
    const REGISTERS: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];
    const SCRATCH: [u8; 2] = [16, 17];
    const CALLEE: u8 = 9;
    const FRAME_POINTER: u8 = 29;
    const STACK_POINTER: u8 = 31;

    fn copy(&mut self, to: u8, from: u8) {
        asm!(self; mov X(to), X(from));
    }

    fn constant(&mut self, to: u8, value: u64) {
        let part = |shift: u32| (value >> shift) as u32 & 0xffff;
        let rest = if (value as i64) < 0 { 0xffff } else { 0 };
        let mut shifts = [0, 16, 32, 48].into_iter().filter(|&shift| part(shift) != rest);
        let first = shifts.next().unwrap_or(0);
        if rest == 0 {
            asm!(self; movz X(to), part(first), lsl first)
        } else {
            asm!(self; movn X(to), part(first) ^ rest, lsl first)
        }
        for shift in shifts {
            asm!(self; movk X(to), part(shift), lsl shift);
        }
    }

    fn address(&mut self, to: u8, symbol: &Name) {
        asm!(self; adrp X(to), 0);
        self.refer(elf::R_AARCH64_ADR_PREL_PG_HI21, symbol, 0);
        asm!(self; add XSP(to), XSP(to), 0);
        self.refer(elf::R_AARCH64_ADD_ABS_LO12_NC, symbol, 0);
    }

    fn load(&mut self, to: u8, bytes: u32, base: u8, offset: i32) {
        match bytes {
            1 => access!(self, ldurb ldrb W(to), base, offset),
            2 => access!(self, ldurh ldrh W(to), base, offset),
            4 => access!(self, ldur ldr W(to), base, offset),
            _ => access!(self, ldur ldr X(to), base, offset),
        }
    }

    fn store(&mut self, from: u8, bytes: u32, base: u8, offset: i32) {
        match bytes {
            1 => access!(self, sturb strb W(from), base, offset),
            2 => access!(self, sturh strh W(from), base, offset),
            4 => access!(self, stur str W(from), base, offset),
            _ => access!(self, stur str X(from), base, offset),
        }
    }

    fn alu(&mut self, alu: Alu, size: Size, to: u8, lhs: u8, rhs: u8) {
        match alu {
            Alu::Add => sized!(self, size, add to, lhs, rhs),
            Alu::Sub => sized!(self, size, sub to, lhs, rhs),
            Alu::Mul => sized!(self, size, mul to, lhs, rhs),
            Alu::MulHigh => asm!(self; umulh X(to), X(lhs), X(rhs)),
            Alu::And => sized!(self, size, and to, lhs, rhs),
            Alu::Or => sized!(self, size, orr to, lhs, rhs),
            Alu::Xor => sized!(self, size, eor to, lhs, rhs),
            Alu::Shl => sized!(self, size, lsl to, lhs, rhs),
            Alu::LShr => sized!(self, size, lsr to, lhs, rhs),
            Alu::AShr => sized!(self, size, asr to, lhs, rhs),
            Alu::Divide(Division { signed, remainder }) => {
                let quotient = if remainder { SPARE } else { to };
                if signed {
                    sized!(self, size, sdiv quotient, lhs, rhs);
                } else {
                    sized!(self, size, udiv quotient, lhs, rhs);
                }
                if remainder {
                    sized!(self, size, msub to, quotient, rhs, lhs);
                }
            }
        }
    }

    fn add_small(&mut self, size: Size, to: u8, from: u8, value: u32) {
        sized_small!(self, size, add to, from; value);
    }

    fn extend(&mut self, to: u8, from: u8, bits: u32, signed: bool) {
        if signed {
            asm!(self; sbfx X(to), X(from), 0, bits)
        } else {
            asm!(self; ubfx X(to), X(from), 0, bits)
        }
    }

    fn test(&mut self, test: Test, lhs: u8, rhs: Second) {
        match (test.question, rhs) {
            (Question::Odd, _) => asm!(self; tst W(lhs), 1),
            (Question::AddOverflows, Second::Register(rhs)) => sized!(self, test.size, cmn lhs, rhs),
            (Question::AddOverflows, Second::Small(value)) => sized_small!(self, test.size, cmn lhs; value),
            (_, Second::Register(rhs)) => sized!(self, test.size, cmp lhs, rhs),
            (_, Second::Small(value)) => sized_small!(self, test.size, cmp lhs; value),
        }
    }

    fn select(&mut self, test: Test, to: u8, then: u8, otherwise: u8) {
        let (then, otherwise) = if test.negated { (otherwise, then) } else { (then, otherwise) };
        select(self, test.question, to, then, otherwise);
    }

    fn branch(&mut self, test: Test, to: DynamicLabel) {
        branch(self, test, to);
    }

    fn jump(&mut self, to: DynamicLabel) {
        asm!(self; b =>to);
    }

    fn alloca(&mut self, to: u8, size: u8, mask: u8) {
        asm!(self; sub XSP(SPARE), sp, X(size); and X(to), X(SPARE), X(mask); mov sp, XSP(to));
    }

    fn adjust_stack(&mut self, bytes: i32) {
        self.constant(SPARE, i64::from(bytes) as u64);
        asm!(self; add sp, sp, X(SPARE));
    }

    fn open_frame(&mut self) {
        asm!(self; stp x29, x30, [sp, -16]!; mov x29, sp);
    }

    fn close_frame(&mut self) {
        asm!(self; mov sp, x29; ldp x29, x30, [sp], 16);
    }

    fn call(&mut self, callee: Option<&Name>, _: bool) {
        let Some(callee) = callee else { return asm!(self; blr X(Self::CALLEE)) };
        asm!(self; bl 0);
        self.refer(elf::R_AARCH64_CALL26, callee, 0);
    }

    fn ret(&mut self) {
        asm!(self; ret);
    }

    fn trap(&mut self) {
        asm!(self; brk 1);
    }
}
