//! Integers of any width, as one or more machine words. Nothing here depends on the dialect.

use super::builder::{Builder, Condition};
use super::lir::{Alu, Division, Opcode, Question, Size, Word};
use irref_ir::{Bits, IntPredicate};
use smallvec::{SmallVec, smallvec};

/// The words of an integer, least significant first. The bits above its width hold anything.
#[derive(Clone, Debug)]
pub struct Int {
    pub bits: u32,
    pub words: SmallVec<[Word; 2]>,
}

fn word_count(bits: u32) -> usize {
    bits.div_ceil(64) as usize
}

impl Int {
    pub fn new(bits: u32, word: Word) -> Int {
        Int { bits, words: smallvec![word] }
    }

    pub fn from_fn(bits: u32, word: impl FnMut(usize) -> Word) -> Int {
        Int { bits, words: (0..word_count(bits)).map(word).collect() }
    }

    pub fn constant(bits: u32, value: &Bits) -> Int {
        let digits = value.to_big().to_u64_digits();
        Int::from_fn(bits, |index| Word::Const(digits.get(index).copied().unwrap_or(0)))
    }

    /// A constant of the same width.
    pub fn like(&self, value: i64) -> Int {
        Int::from_fn(self.bits, |index| Word::Const(if index == 0 { value } else { value >> 63 } as u64))
    }

    pub fn signed_min(&self) -> Int {
        let sign = self.bits as usize - 1;
        Int::from_fn(self.bits, |index| Word::Const(u64::from(index == sign / 64) << (sign % 64)))
    }

    /// The width of the registers that hold it.
    pub fn register_bits(&self) -> u32 {
        if self.bits <= 32 { 32 } else { self.bits.next_multiple_of(64) }
    }

    pub fn low(&self) -> Word {
        self.words[0]
    }

    fn size(&self) -> Size {
        Size::of(self.bits)
    }
}

impl Builder {
    /// New temporaries, for `assign`.
    pub fn variable(&mut self, bits: u32) -> Int {
        Int::from_fn(bits, |_| self.temp())
    }

    /// Truncates or extends.
    pub fn resize(&mut self, value: &Int, bits: u32, signed: bool) -> Int {
        let mut words = value.words.clone();
        let mut fill = Word::Const(0);
        if bits > value.bits {
            let top = words.last_mut().expect("an integer has a word");
            *top = self.extend_word(*top, (value.bits - 1) % 64 + 1, signed);
            if signed {
                fill = self.word(Alu::AShr, *top, Word::Const(63));
            }
        }
        words.resize(word_count(bits), fill);
        Int { bits, words }
    }

    /// The same number, filling its registers.
    fn widen(&mut self, value: &Int, signed: bool) -> Int {
        self.resize(value, value.register_bits(), signed)
    }

    /// `And`, `Or` or `Xor`.
    pub fn bitwise(&mut self, alu: Alu, a: &Int, b: &Int) -> Int {
        Int::from_fn(a.bits, |index| self.alu(alu, a.size(), a.words[index], b.words[index]))
    }

    /// `Add`, `Sub` or `Mul`, wrapping.
    pub fn arithmetic(&mut self, alu: Alu, a: &Int, b: &Int) -> Int {
        if a.words.len() == 1 {
            return Int::new(a.bits, self.alu(alu, a.size(), a.low(), b.low()));
        }
        if alu == Alu::Mul {
            return self.long_product(a, b);
        }
        let mut carry = Word::Const(0);
        Int::from_fn(a.bits, |index| {
            let mut total = a.words[index];
            for term in [std::mem::replace(&mut carry, Word::Const(0)), b.words[index]] {
                if term != Word::Const(0) {
                    let next = self.word(alu, total, term);
                    let wrapped = if alu == Alu::Add { IntPredicate::Ult } else { IntPredicate::Ugt };
                    carry = self.pick(Condition::words(wrapped, next, total), Word::Const(1), carry);
                    total = next;
                }
            }
            total
        })
    }

    fn long_product(&mut self, a: &Int, b: &Int) -> Int {
        let mut product = a.like(0);
        for (row, &digit) in b.words.iter().enumerate() {
            for (alu, shift) in [(Alu::Mul, row), (Alu::MulHigh, row + 1)] {
                let part = Int::from_fn(a.bits, |index| match index.checked_sub(shift) {
                    Some(column) => self.word(alu, a.words[column], digit),
                    None => Word::Const(0),
                });
                product = self.arithmetic(Alu::Add, &product, &part);
            }
        }
        product
    }

    /// Whether `Add`, `Sub` or `Mul` overflows.
    pub fn overflows(&mut self, alu: Alu, a: &Int, b: &Int, signed: bool) -> Condition {
        if signed && alu != Alu::Mul && matches!(a.bits, 32 | 64) {
            let question = if alu == Alu::Add { Question::AddOverflows } else { Question::SubOverflows };
            return Condition::new(question, a.size(), a.low(), b.low());
        }
        let wide = if alu == Alu::Mul { 2 * a.bits } else { a.bits + 1 };
        let [a_wide, b_wide] = [a, b].map(|operand| self.resize(operand, wide, signed));
        let exact = self.arithmetic(alu, &a_wide, &b_wide);
        let wrapped = self.resize(&exact, a.bits, signed);
        let wrapped = self.resize(&wrapped, wide, signed);
        self.compare(IntPredicate::Ne, &exact, &wrapped)
    }

    pub fn compare(&mut self, predicate: IntPredicate, a: &Int, b: &Int) -> Condition {
        use IntPredicate::*;
        let unsigned = match predicate {
            Sgt => Ugt,
            Sge => Uge,
            Slt => Ult,
            Sle => Ule,
            other => other,
        };
        let [a, b] = [a, b].map(|operand| self.widen(operand, unsigned != predicate));
        let top = a.words.len() - 1;
        let at = |index: usize, predicate| {
            Condition::new(Question::Compare(predicate), a.size(), a.words[index], b.words[index])
        };
        let decides = |index| at(index, if index == top { predicate } else { unsigned });
        // The highest word that differs decides.
        (1..=top).fold(decides(0), |lower, index| {
            let (lower, here) = (self.flag(lower), self.flag(decides(index)));
            let result = self.pick(at(index, Eq), lower, here);
            self.odd(result)
        })
    }

    pub fn is_negative(&mut self, value: &Int) -> Condition {
        self.compare(IntPredicate::Slt, value, &value.like(0))
    }

    pub fn select(&mut self, condition: Condition, then: &Int, otherwise: &Int) -> Int {
        Int::from_fn(then.bits, |index| self.pick(condition, then.words[index], otherwise.words[index]))
    }

    pub fn negate_if(&mut self, condition: Condition, value: &Int) -> Int {
        let negated = self.arithmetic(Alu::Sub, &value.like(0), value);
        self.select(condition, &negated, value)
    }

    /// `Shl`, `LShr` or `AShr`, by less than the width.
    pub fn shift_by(&mut self, alu: Alu, value: &Int, amount: u32) -> Int {
        if value.words.len() == 1 {
            return self.shift(alu, value, &value.like(amount.into()));
        }
        let (words, bits) = (amount as usize / 64, u64::from(amount % 64));
        let padding = 64 * (words as u32 + 1);
        let source = self.resize(value, value.register_bits() + padding, alu == Alu::AShr).words;
        let (main, spill) = if alu == Alu::Shl { (Alu::Shl, Alu::LShr) } else { (Alu::LShr, Alu::Shl) };
        Int::from_fn(value.bits, |index| {
            let [near, far] = [words, words + 1].map(|distance| match alu {
                Alu::Shl => index.checked_sub(distance).map_or(Word::Const(0), |index| source[index]),
                _ => source[index + distance],
            });
            let near = self.word(main, near, Word::Const(bits));
            let far = if bits == 0 { Word::Const(0) } else { self.word(spill, far, Word::Const(64 - bits)) };
            self.word(Alu::Or, near, far)
        })
    }

    /// `Shl`, `LShr` or `AShr`. In one register the amount is taken modulo the register's width, and in
    /// several it must be less than the integer's.
    pub fn shift(&mut self, alu: Alu, value: &Int, amount: &Int) -> Int {
        if value.words.len() == 1 {
            let wide = if alu == Alu::Shl { value.clone() } else { self.widen(value, alu == Alu::AShr) };
            let amount = self.resize(amount, value.register_bits().ilog2(), false);
            return Int::new(value.bits, self.alu(alu, value.size(), wide.low(), amount.low()));
        }
        (0..=(value.bits - 1).ilog2()).fold(value.clone(), |value, bit| {
            let shifted = self.shift_by(alu, &value, 1 << bit);
            let wanted = self.word(Alu::LShr, amount.low(), Word::Const(bit.into()));
            self.select(self.odd(wanted), &shifted, &value)
        })
    }

    /// Applies `step` to `state` over and over, at least once.
    pub fn repeat<const N: usize>(
        &mut self,
        times: u32,
        state: [Int; N],
        step: impl FnOnce(&mut Builder, &[Int; N]) -> [Int; N],
    ) -> [Int; N] {
        let words = |state: &[Int; N], counter| {
            state.iter().flat_map(|int| int.words.iter().copied()).chain([counter]).collect::<Vec<_>>()
        };
        let (variables, counter) = (state.each_ref().map(|int| self.variable(int.bits)), self.temp());
        self.assign(&words(&variables, counter), &words(&state, Word::Const(times.into())));
        let again = self.label();
        self.effect(Opcode::Label(again), &[]);
        let next = step(self, &variables);
        let left = self.word(Alu::Sub, counter, Word::Const(1));
        self.assign(&words(&variables, counter), &words(&next, left));
        self.branch(Condition::words(IntPredicate::Ne, counter, Word::Const(0)), again);
        variables
    }

    /// In one register this is the processor's instruction. In several it never traps, and wraps.
    pub fn divide(&mut self, division: Division, a: &Int, b: &Int) -> Int {
        if a.words.len() == 1 {
            let [dividend, divisor] = [a, b].map(|operand| self.widen(operand, division.signed).low());
            return Int::new(a.bits, self.alu(Alu::Divide(division), a.size(), dividend, divisor));
        }
        if division.signed {
            let [a_size, b_size] = [a, b].map(|operand| self.magnitude(operand));
            let result = self.divide(Division { signed: false, ..division }, &a_size, &b_size);
            let sign = if division.remainder { a.clone() } else { self.bitwise(Alu::Xor, a, b) };
            let negative = self.is_negative(&sign);
            return self.negate_if(negative, &result);
        }
        // Long division: the dividend leaves `quotient` at the top as the quotient enters at the bottom.
        let divisor = self.resize(b, a.bits + 1, false);
        let [quotient, remainder] =
            self.repeat(a.bits, [a.clone(), divisor.like(0)], |this, [quotient, rest]| {
                let next_bit = this.is_negative(quotient);
                let rest = this.shift_in(rest, next_bit);
                let fits = this.compare(IntPredicate::Uge, &rest, &divisor);
                let reduced = this.arithmetic(Alu::Sub, &rest, &divisor);
                [this.shift_in(quotient, fits), this.select(fits, &reduced, &rest)]
            });
        if division.remainder { self.resize(&remainder, a.bits, false) } else { quotient }
    }

    pub fn magnitude(&mut self, value: &Int) -> Int {
        let negative = self.is_negative(value);
        self.negate_if(negative, value)
    }

    /// `value` shifted left by one, with `bit` below it.
    pub fn shift_in(&mut self, value: &Int, bit: Condition) -> Int {
        let (mut shifted, bit) = (self.shift_by(Alu::Shl, value, 1), self.flag(bit));
        shifted.words[0] = self.word(Alu::Or, shifted.low(), bit);
        shifted
    }

    /// An unsigned amount modulo its own width.
    pub fn modulo_width(&mut self, amount: &Int) -> Int {
        if amount.bits.is_power_of_two() {
            return self.bitwise(Alu::And, amount, &amount.like(i64::from(amount.bits) - 1));
        }
        self.divide(Division { signed: false, remainder: true }, amount, &amount.like(amount.bits.into()))
    }
}
