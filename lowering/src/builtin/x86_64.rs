//! The instructions of x86-64. They may use rax and rdx as they please, and rcx for a shift.
#![expect(clippy::useless_conversion, reason = "`dynasm!` converts every register")]

use super::emit::{Code, Isa, Second};
use super::lir::{Alu, Division, Question, Size, Test};
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, dynasm};
use irref_ir::{IntPredicate, Name};
use object::elf;

const RAX: u8 = 0;
const RCX: u8 = 1;
const RDX: u8 = 2;

macro_rules! asm {
    ($code:ident; $($line:tt)*) => {{ dynasm!($code.assembler; .arch x64; $($line)*) }};
}

/// An instruction on registers of either size. What follows the semicolon is its last operand.
macro_rules! sized {
    ($code:ident, $size:expr, $op:ident $($register:ident),+ $(; $($last:tt)+)?) => {
        match $size {
            Size::S32 => asm!($code; $op $(Rd($register)),+ $(, $($last)+)?),
            Size::S64 => asm!($code; $op $(Rq($register)),+ $(, $($last)+)?),
        }
    };
}

/// Defines `branch` and `move_if` from the jump and the conditional move of each question, and of its
/// negation.
macro_rules! conditions {
    ($($question:pat => $jump:ident $move:ident / $jump_not:ident $move_not:ident,)*) => {
        fn branch(code: &mut Code<X64Relocation>, test: Test, to: DynamicLabel) {
            match test.question {
                $($question if test.negated => asm!(code; $jump_not =>to), $question => asm!(code; $jump =>to),)*
            }
        }

        fn move_if(code: &mut Code<X64Relocation>, test: Test, to: u8, from: u8) {
            match test.question {
                $($question if test.negated => asm!(code; $move_not Rq(to), Rq(from)),
                  $question => asm!(code; $move Rq(to), Rq(from)),)*
            }
        }
    };
}

conditions! {
    Question::Compare(IntPredicate::Eq) => je cmove / jne cmovne,
    Question::Compare(IntPredicate::Ne) | Question::Odd => jne cmovne / je cmove,
    Question::Compare(IntPredicate::Ugt) => ja cmova / jbe cmovbe,
    Question::Compare(IntPredicate::Uge) => jae cmovae / jb cmovb,
    Question::Compare(IntPredicate::Ult) => jb cmovb / jae cmovae,
    Question::Compare(IntPredicate::Ule) => jbe cmovbe / ja cmova,
    Question::Compare(IntPredicate::Sgt) => jg cmovg / jle cmovle,
    Question::Compare(IntPredicate::Sge) => jge cmovge / jl cmovl,
    Question::Compare(IntPredicate::Slt) => jl cmovl / jge cmovge,
    Question::Compare(IntPredicate::Sle) => jle cmovle / jg cmovg,
    Question::AddOverflows | Question::SubOverflows => jo cmovo / jno cmovno,
}

impl Isa for Code<X64Relocation> {
    const REGISTERS: &[u8] = &[7, 6, 8, 9, 10];
    const SCRATCH: [u8; 2] = [11, RCX];
    const CALLEE: u8 = 10;
    const FRAME_POINTER: u8 = 5;
    const STACK_POINTER: u8 = 4;

    fn copy(&mut self, to: u8, from: u8) {
        if to != from {
            asm!(self; mov Rq(to), Rq(from));
        }
    }

    fn constant(&mut self, to: u8, value: u64) {
        match u32::try_from(value) {
            Ok(value) => asm!(self; mov Rd(to), DWORD value as i32),
            Err(_) => asm!(self; mov Rq(to), QWORD value as i64),
        }
    }

    fn address(&mut self, to: u8, symbol: &Name) {
        asm!(self; lea Rq(to), [rip + 0]);
        self.refer(elf::R_X86_64_PC32, symbol, -4);
    }

    fn load(&mut self, to: u8, bytes: u32, base: u8, offset: i32) {
        match bytes {
            1 => asm!(self; movzx Rd(to), BYTE [Rq(base) + offset]),
            2 => asm!(self; movzx Rd(to), WORD [Rq(base) + offset]),
            4 => asm!(self; mov Rd(to), [Rq(base) + offset]),
            _ => asm!(self; mov Rq(to), [Rq(base) + offset]),
        }
    }

    fn store(&mut self, from: u8, bytes: u32, base: u8, offset: i32) {
        match bytes {
            1 => asm!(self; mov [Rq(base) + offset], Rb(from)),
            2 => asm!(self; mov [Rq(base) + offset], Rw(from)),
            4 => asm!(self; mov [Rq(base) + offset], Rd(from)),
            _ => asm!(self; mov [Rq(base) + offset], Rq(from)),
        }
    }

    fn alu(&mut self, alu: Alu, size: Size, to: u8, lhs: u8, rhs: u8) {
        if matches!(alu, Alu::Shl | Alu::LShr | Alu::AShr) {
            self.copy(RCX, rhs);
        }
        // The first operand is also the destination.
        let needs_rax = matches!(alu, Alu::Divide(_) | Alu::MulHigh) || to == rhs && to != lhs;
        let mut work = if needs_rax { RAX } else { to };
        self.copy(work, lhs);
        match alu {
            Alu::Add => sized!(self, size, add work, rhs),
            Alu::Sub => sized!(self, size, sub work, rhs),
            Alu::Mul => sized!(self, size, imul work, rhs),
            Alu::And => sized!(self, size, and work, rhs),
            Alu::Or => sized!(self, size, or work, rhs),
            Alu::Xor => sized!(self, size, xor work, rhs),
            Alu::Shl => sized!(self, size, shl work; cl),
            Alu::LShr => sized!(self, size, shr work; cl),
            Alu::AShr => sized!(self, size, sar work; cl),
            Alu::MulHigh => asm!(self; mul Rq(rhs)),
            Alu::Divide(Division { signed: true, .. }) => match size {
                Size::S32 => asm!(self; cdq; idiv Rd(rhs)),
                Size::S64 => asm!(self; cqo; idiv Rq(rhs)),
            },
            Alu::Divide(Division { signed: false, .. }) => {
                asm!(self; xor edx, edx);
                sized!(self, size, div rhs);
            }
        }
        if matches!(alu, Alu::MulHigh | Alu::Divide(Division { remainder: true, .. })) {
            work = RDX;
        }
        self.copy(to, work);
    }

    fn add_small(&mut self, _: Size, to: u8, from: u8, value: u32) {
        asm!(self; lea Rq(to), [Rq(from) + value as i32]);
    }

    fn extend(&mut self, to: u8, from: u8, bits: u32, signed: bool) {
        let spare = 64 - bits as i8;
        match (bits, signed) {
            (8, false) => asm!(self; movzx Rd(to), Rb(from)),
            (16, false) => asm!(self; movzx Rd(to), Rw(from)),
            (32, false) => asm!(self; mov Rd(to), Rd(from)),
            (8, true) => asm!(self; movsx Rq(to), Rb(from)),
            (16, true) => asm!(self; movsx Rq(to), Rw(from)),
            (32, true) => asm!(self; movsxd Rq(to), Rd(from)),
            _ => {
                self.copy(to, from);
                asm!(self; shl Rq(to), spare);
                if signed { asm!(self; sar Rq(to), spare) } else { asm!(self; shr Rq(to), spare) }
            }
        }
    }

    fn test(&mut self, test: Test, lhs: u8, rhs: Second) {
        match (test.question, rhs) {
            (Question::Odd, _) => asm!(self; test Rb(lhs), 1),
            (Question::AddOverflows, _) => {
                match rhs {
                    Second::Register(rhs) => self.copy(RAX, rhs),
                    Second::Small(value) => self.constant(RAX, value.into()),
                }
                sized!(self, test.size, add RAX, lhs);
            }
            (_, Second::Register(rhs)) => sized!(self, test.size, cmp lhs, rhs),
            (_, Second::Small(value)) => sized!(self, test.size, cmp lhs; value as i32),
        }
    }

    fn select(&mut self, test: Test, to: u8, then: u8, otherwise: u8) {
        if to == then {
            return move_if(self, !test, to, otherwise);
        }
        self.copy(to, otherwise);
        move_if(self, test, to, then);
    }

    fn branch(&mut self, test: Test, to: DynamicLabel) {
        branch(self, test, to);
    }

    fn jump(&mut self, to: DynamicLabel) {
        asm!(self; jmp =>to);
    }

    fn alloca(&mut self, to: u8, size: u8, mask: u8) {
        asm!(self; sub rsp, Rq(size); and rsp, Rq(mask); mov Rq(to), rsp);
    }

    fn adjust_stack(&mut self, bytes: i32) {
        asm!(self; add rsp, bytes);
    }

    fn open_frame(&mut self) {
        asm!(self; push rbp; mov rbp, rsp);
    }

    fn close_frame(&mut self) {
        asm!(self; leave);
    }

    fn call(&mut self, callee: Option<&Name>, variadic: bool) {
        if variadic {
            // The number of vector registers that hold arguments.
            asm!(self; xor eax, eax);
        }
        let Some(callee) = callee else { return asm!(self; call Rq(Self::CALLEE)) };
        asm!(self; call 0);
        self.refer(elf::R_X86_64_PLT32, callee, -4);
    }

    fn ret(&mut self) {
        asm!(self; ret);
    }

    fn trap(&mut self) {
        asm!(self; ud2);
    }
}
