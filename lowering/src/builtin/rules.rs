//! What each rule of a dialect costs: nothing where the processor already does what it asks, else a guard.
//!
//! A rule that gives poison or undefined behaviour asks for little, and the rules about undef, provenance
//! and aliasing for nothing: these back ends assume nothing of a program, and move none of its effects.

use super::builder::{Builder, Condition};
use super::integer::Int;
use super::lir::{Alu, Division, Word};
use crate::Target;
use irref_ir::IntPredicate::{Eq, Ne, Uge};
use irref_semantics::{Dialect, Setting};

#[derive(Clone, Copy)]
pub struct Rules {
    pub target: Target,
    pub dialect: Dialect,
}

/// Whether an instruction that does `native` breaks a rule that says `wanted`.
fn needs_guard(wanted: Setting, native: Setting) -> bool {
    match wanted {
        Setting::Ub => false,
        Setting::Poison => native == Setting::Trap,
        _ => wanted != native,
    }
}

impl Rules {
    /// What `Builder::divide` does at this width when the divisor is zero, and when the quotient overflows.
    fn native_division(self, bits: u32) -> (Setting, Setting) {
        match (self.target, bits) {
            (Target::X86_64, 32 | 64) => (Setting::Trap, Setting::Trap),
            (Target::X86_64, ..64) => (Setting::Trap, Setting::Wrap),
            (Target::AArch64, ..=64) => (Setting::Zero, Setting::Wrap),
            _ => (Setting::Poison, Setting::Wrap),
        }
    }

    /// `division_by_zero` and `division_overflow`.
    pub fn divide(self, code: &mut Builder, division: Division, a: &Int, b: &Int) -> Int {
        let Dialect { division_by_zero: by_zero, division_overflow: overflow, .. } = self.dialect;
        let (native_by_zero, native_overflow) = self.native_division(a.bits);
        // Dividing by 1 instead is harmless, and is also how the minimum wraps.
        let mut divisor = b.clone();
        let mut guard = |code: &mut Builder, rule, condition| match rule {
            Setting::Trap => code.trap_if(condition),
            _ => divisor = code.select(condition, &b.like(1), &divisor),
        };
        if division.signed && needs_guard(overflow, native_overflow) {
            let unless_min = code.bitwise(Alu::Xor, a, &a.signed_min());
            let unless_minus_one = code.arithmetic(Alu::Add, b, &b.like(1));
            let either = code.bitwise(Alu::Or, &unless_min, &unless_minus_one);
            let overflows = code.compare(Eq, &either, &a.like(0));
            guard(code, overflow, overflows);
        }
        if !needs_guard(by_zero, native_by_zero) {
            return code.divide(division, a, &divisor);
        }
        let is_zero = code.compare(Eq, b, &b.like(0));
        guard(code, by_zero, is_zero);
        let result = code.divide(division, a, &divisor);
        match by_zero {
            Setting::Zero if division.remainder => code.select(is_zero, a, &result),
            Setting::Zero => code.select(is_zero, &a.like(0), &result),
            _ => result,
        }
    }

    /// `signed_overflow`, of an `nsw` sum, difference or product.
    pub fn signed_arithmetic(self, code: &mut Builder, alu: Alu, a: &Int, b: &Int) -> Int {
        let rule = self.dialect.signed_overflow;
        if !needs_guard(rule, Setting::Wrap) {
            return code.arithmetic(alu, a, b);
        }
        let overflows = code.overflows(alu, a, b, true);
        if rule == Setting::Trap {
            code.trap_if(overflows);
            return code.arithmetic(alu, a, b);
        }
        let wrapped = code.arithmetic(alu, a, b);
        code.select(overflows, &a.like(0), &wrapped)
    }

    /// `oversized_shift`. Both processors mask the amount to the width of a register.
    pub fn shift(self, code: &mut Builder, alu: Alu, value: &Int, amount: &Int) -> Int {
        match self.dialect.oversized_shift {
            Setting::Mask if value.bits > 32 && !value.bits.is_power_of_two() => {
                let amount = code.modulo_width(amount);
                code.shift(alu, value, &amount)
            }
            Setting::LowByte => {
                let amount = code.bitwise(Alu::And, amount, &amount.like(0xff));
                let shifted = code.shift(alu, value, &amount);
                let all_out =
                    if alu == Alu::AShr { code.shift_by(alu, value, value.bits - 1) } else { value.like(0) };
                let oversized = code.compare(Uge, &amount, &amount.like(value.bits.into()));
                code.select(oversized, &all_out, &shifted)
            }
            _ => code.shift(alu, value, amount),
        }
    }

    /// The rules about a load or store. `null_access` needs no guard, as the page at null is not mapped;
    /// and both processors allow a misaligned access.
    pub fn access(self, code: &mut Builder, address: Word, align: u64) -> Result<(), String> {
        if self.dialect.out_of_bounds_access == Setting::Trap {
            return Err(
                "`out_of_bounds_access=trap`, for which a pointer would have to carry its bounds".into()
            );
        }
        if self.dialect.misaligned_access == Setting::Trap && align > 1 {
            let low_bits = code.word(Alu::And, address, Word::Const(align - 1));
            code.trap_if(Condition::words(Ne, low_bits, Word::Const(0)));
        }
        Ok(())
    }
}
