//! The integer intrinsics. None of them depends on the dialect.

use super::builder::Builder;
use super::integer::Int;
use super::lir::Alu;
use irref_ir::IntPredicate::{self, *};

impl Builder {
    /// The result of `llvm.NAME`, where `name` runs up to the types and `bits` is the result's width.
    pub fn intrinsic(&mut self, name: &[&str], args: &[Int], bits: u32) -> Option<Vec<Int>> {
        let signed = name.first()?.starts_with('s');
        let arithmetic = |name: &str| match name {
            "sadd" | "uadd" => Some(Alu::Add),
            "ssub" | "usub" => Some(Alu::Sub),
            "smul" | "umul" => Some(Alu::Mul),
            _ => None,
        };
        Some(vec![match (name, args) {
            (["smax", ..], [a, b]) => self.extreme(Sgt, a, b),
            (["smin", ..], [a, b]) => self.extreme(Slt, a, b),
            (["umax", ..], [a, b]) => self.extreme(Ugt, a, b),
            (["umin", ..], [a, b]) => self.extreme(Ult, a, b),
            (["abs", ..], [a, _]) => self.magnitude(a),
            (["ctpop", ..], [a]) => self.count_ones(a),
            (["cttz", ..], [a, _]) => self.trailing_zeros(a),
            (["ctlz", ..], [a, _]) => {
                let reversed = self.reverse(a, 1);
                self.trailing_zeros(&reversed)
            }
            (["bitreverse", ..], [a]) => self.reverse(a, 1),
            (["bswap", ..], [a]) => self.reverse(a, 8),
            (["fshl", ..], [high, low, amount]) => self.funnel(Alu::Shl, high, Alu::LShr, low, amount),
            (["fshr", ..], [high, low, amount]) => self.funnel(Alu::LShr, low, Alu::Shl, high, amount),
            (["scmp" | "ucmp", ..], [a, b]) => {
                let [less, equal] = [if signed { Slt } else { Ult }, Eq].map(|it| self.compare(it, a, b));
                let zero = Int::constant(bits, &0.into());
                let not_less = self.select(equal, &zero, &zero.like(1));
                self.select(less, &zero.like(-1), &not_less)
            }
            ([name, "with", "overflow", ..], [a, b]) => {
                let alu = arithmetic(name)?;
                let overflows = self.overflows(alu, a, b, signed);
                return Some(vec![self.arithmetic(alu, a, b), Int::new(1, self.flag(overflows))]);
            }
            (["sshl" | "ushl", "sat", ..], [a, b]) => {
                let shifted = self.shift(Alu::Shl, a, b);
                let back = self.shift(if signed { Alu::AShr } else { Alu::LShr }, &shifted, b);
                let (overflows, limit) = (self.compare(Ne, a, &back), self.limit(a, signed));
                self.select(overflows, &limit, &shifted)
            }
            ([name, "sat", ..], [a, b]) => {
                let alu = arithmetic(name)?;
                let limit = if *name == "usub" { a.like(0) } else { self.limit(a, signed) };
                let (overflows, wrapped) = (self.overflows(alu, a, b, signed), self.arithmetic(alu, a, b));
                self.select(overflows, &limit, &wrapped)
            }
            (["ptrmask", ..], [pointer, mask]) if mask.bits == 64 => self.bitwise(Alu::And, pointer, mask),
            (["expect", ..] | ["ssa", "copy", ..] | ["launder" | "strip", "invariant", ..], [a, ..]) => {
                a.clone()
            }
            _ => return None,
        }])
    }

    fn extreme(&mut self, predicate: IntPredicate, a: &Int, b: &Int) -> Int {
        let first = self.compare(predicate, a, b);
        self.select(first, a, b)
    }

    /// The end of the range that lies on the side of `a`.
    fn limit(&mut self, a: &Int, signed: bool) -> Int {
        if !signed {
            return a.like(-1);
        }
        let (negative, max) = (self.is_negative(a), self.bitwise(Alu::Xor, &a.signed_min(), &a.like(-1)));
        self.select(negative, &a.signed_min(), &max)
    }

    fn count_ones(&mut self, a: &Int) -> Int {
        let [count, _] = self.repeat(a.bits, [a.like(0), a.clone()], |this, [count, rest]| {
            let bit = this.bitwise(Alu::And, rest, &a.like(1));
            [this.arithmetic(Alu::Add, count, &bit), this.shift_by(Alu::LShr, rest, 1)]
        });
        count
    }

    fn trailing_zeros(&mut self, a: &Int) -> Int {
        let below = self.arithmetic(Alu::Sub, a, &a.like(1));
        let clear = self.bitwise(Alu::Xor, a, &a.like(-1));
        let trailing = self.bitwise(Alu::And, &below, &clear);
        self.count_ones(&trailing)
    }

    /// Reverses the order of the groups of `group` bits.
    fn reverse(&mut self, a: &Int, group: u32) -> Int {
        let [reversed, _] = self.repeat(a.bits / group, [a.like(0), a.clone()], |this, [reversed, rest]| {
            let next = this.bitwise(Alu::And, rest, &a.like((1 << group) - 1));
            let moved = this.shift_by(Alu::Shl, reversed, group);
            [this.bitwise(Alu::Or, &moved, &next), this.shift_by(Alu::LShr, rest, group)]
        });
        reversed
    }

    /// Shifts `main` one way, and fills the gap from `other`, which is shifted the opposite way.
    fn funnel(&mut self, way: Alu, main: &Int, opposite: Alu, other: &Int, amount: &Int) -> Int {
        let amount = self.modulo_width(amount);
        let main = self.shift(way, main, &amount);
        // In two steps, since neither may be by the whole width.
        let rest = self.arithmetic(Alu::Sub, &amount.like(i64::from(amount.bits) - 1), &amount);
        let other = self.shift_by(opposite, other, 1);
        let other = self.shift(opposite, &other, &rest);
        self.bitwise(Alu::Or, &main, &other)
    }
}
