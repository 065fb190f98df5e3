//! Circuits for the operations on words. A word lists its bits from the least significant.

use std::iter::{once, repeat_n};

use super::gates::{Bit, Circuit};
use crate::node::Op;

pub(super) type Bits = Vec<Bit>;

fn not(a: &[Bit]) -> Bits {
    a.iter().map(|&bit| !bit).collect()
}

fn extended(a: &[Bit], width: usize, fill: Bit) -> Bits {
    a.iter().copied().chain(repeat_n(fill, width - a.len())).collect()
}

fn reversed(a: &[Bit]) -> Bits {
    a.iter().rev().copied().collect()
}

fn sign(a: &[Bit]) -> Bit {
    a[a.len() - 1]
}

impl Circuit {
    /// The result of `op`, which is neither a signed division nor a float operation.
    pub fn operation(&mut self, op: Op, width: usize, [a, b, c]: [&[Bit]; 3]) -> Bits {
        match op {
            Op::Not => not(a),
            Op::And => self.zip(a, b, Self::and),
            Op::Or => self.zip(a, b, Self::or),
            Op::Xor => self.zip(a, b, Self::xor),
            Op::Add => self.add(a, b, Bit::FALSE).0,
            Op::Sub => self.add(a, &not(b), Bit::TRUE).0,
            Op::Mul => self.multiply(a, b),
            Op::UDiv => self.divide(a, b).0,
            Op::URem => self.divide(a, b).1,
            Op::Shl => reversed(&self.shift_right(&reversed(a), b, Bit::FALSE)),
            Op::LShr => self.shift_right(a, b, Bit::FALSE),
            Op::AShr => self.shift_right(a, b, sign(a)),
            Op::Eq => {
                let differences = self.zip(a, b, Self::xor);
                vec![!self.any(&differences)]
            }
            Op::Ult => vec![!self.carry(a, &not(b), Bit::TRUE)],
            Op::Slt => {
                let low = self.carry(&a[..a.len() - 1], &not(&b[..b.len() - 1]), Bit::TRUE);
                vec![!self.majority(!sign(a), sign(b), low)]
            }
            Op::SAddOverflows => vec![self.sum_overflows(a, b, Bit::FALSE)],
            Op::SSubOverflows => vec![self.sum_overflows(a, &not(b), Bit::TRUE)],
            Op::UMulOverflows => vec![self.product_overflows(a, b, false)],
            Op::SMulOverflows => vec![self.product_overflows(a, b, true)],
            Op::Ctpop => extended(&self.count(a), width.max(64), Bit::FALSE)[..width].to_vec(),
            Op::Ctlz => self.trailing_zeros(&reversed(a)),
            Op::Cttz => self.trailing_zeros(a),
            Op::Bswap => a.rchunks(8).flatten().copied().collect(),
            Op::BitReverse => reversed(a),
            Op::Select => self.choose(a[0], b, c),
            Op::Extract(low) => a[low as usize..][..width].to_vec(),
            Op::Concat => [b, a].concat(),
            Op::ZExt => extended(a, width, Bit::FALSE),
            Op::SExt => extended(a, width, sign(a)),
            _ => unreachable!("{op:?} has no circuit"),
        }
    }

    fn zip(&mut self, a: &[Bit], b: &[Bit], gate: impl Fn(&mut Self, Bit, Bit) -> Bit) -> Bits {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn choose(&mut self, condition: Bit, a: &[Bit], b: &[Bit]) -> Bits {
        self.zip(a, b, |circuit, a, b| circuit.mux(condition, a, b))
    }

    fn any(&mut self, bits: &[Bit]) -> Bit {
        // In order, so that the same bits give the same gates wherever they stood.
        let mut bits = bits.to_vec();
        bits.sort_unstable();
        bits.dedup();
        bits.into_iter().fold(Bit::FALSE, |any, bit| self.or(any, bit))
    }

    /// The sum, and the carry out of it.
    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> (Bits, Bit) {
        let digit = |(&a, &b)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            carry = self.majority(a, b, carry);
            sum
        };
        (a.iter().zip(b).map(digit).collect(), carry)
    }

    fn carry(&mut self, a: &[Bit], b: &[Bit], carry: Bit) -> Bit {
        a.iter().zip(b).fold(carry, |carry, (&a, &b)| self.majority(a, b, carry))
    }

    fn sum_overflows(&mut self, a: &[Bit], b: &[Bit], carry: Bit) -> Bit {
        let into_sign = self.carry(&a[..a.len() - 1], b, carry);
        let out_of_sign = self.majority(sign(a), sign(b), into_sign);
        self.xor(into_sign, out_of_sign)
    }

    fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Bits {
        // The operand with more constant bits picks the rows. The order does not depend on the caller's.
        let key = |word: &[Bit]| (word.iter().filter(|bit| bit.is_const()).count(), word.to_vec());
        let (a, b) = if key(a) <= key(b) { (a, b) } else { (b, a) };
        let recodes = b.iter().all(|bit| bit.is_const());
        let (mut product, mut borrowed) = (vec![Bit::FALSE; a.len()], false);
        for (place, &digit) in b.iter().enumerate() {
            // A run of ones in a constant takes one subtraction and one addition.
            let in_run = recodes && b.get(place + 1) == Some(&Bit::TRUE);
            let digit = digit.negate_if(borrowed);
            if digit == Bit::FALSE {
                continue;
            }
            borrowed = in_run && (borrowed || b.get(place + 2) != Some(&Bit::FALSE));
            let row: Bits =
                a[..a.len() - place].iter().map(|&bit| self.and(bit, digit).negate_if(borrowed)).collect();
            let sum = self.add(&product[place..], &row, Bit::FALSE.negate_if(borrowed)).0;
            product[place..].copy_from_slice(&sum);
        }
        product
    }

    /// A product overflows if its operands' leading bits lie too high. Otherwise it fits in one more bit.
    fn product_overflows(&mut self, a: &[Bit], b: &[Bit], signed: bool) -> Bit {
        let width = a.len();
        let [(x, wide_x), (y, wide_y)] = [a.min(b), a.max(b)].map(|word| {
            let fill = if signed { sign(word) } else { Bit::FALSE };
            let digits = &word[..width - usize::from(signed)];
            (digits.iter().map(|&bit| self.xor(bit, fill)).collect::<Bits>(), extended(word, width + 1, fill))
        });
        let (mut y_reaches, mut too_high) = (Bit::FALSE, Bit::FALSE);
        for (&x_bit, &y_bit) in x.iter().skip(1).zip(y.iter().rev()) {
            y_reaches = self.or(y_reaches, y_bit);
            let both = self.and(x_bit, y_reaches);
            too_high = self.or(too_high, both);
        }
        let product = self.multiply(&wide_x, &wide_y);
        let spills = self.xor(product[width], if signed { product[width - 1] } else { Bit::FALSE });
        self.or(too_high, spills)
    }

    /// The quotient and the remainder, by long division.
    fn divide(&mut self, a: &[Bit], b: &[Bit]) -> (Bits, Bits) {
        // The remainder is no longer than the divisor, nor than the digits that have been brought down.
        let length = b.iter().rposition(|&bit| bit != Bit::FALSE).map_or(1, |top| top + 1);
        let divisor = extended(&b[..length], length + 1, Bit::FALSE);
        let (mut quotient, mut remainder) = (Vec::new(), Vec::new());
        for &digit in a.iter().rev() {
            remainder = once(digit).chain(remainder).collect();
            let (low, high) = divisor.split_at(remainder.len());
            let (difference, no_borrow) = self.add(&remainder, &not(low), Bit::TRUE);
            let too_long = self.any(high);
            let fits = self.and(no_borrow, !too_long);
            remainder = self.choose(fits, &difference, &remainder);
            remainder.truncate(length);
            quotient.push(fits);
        }
        let nonzero = self.any(b);
        (reversed(&quotient), self.choose(nonzero, &extended(&remainder, a.len(), Bit::FALSE), a))
    }

    fn shift_right(&mut self, a: &[Bit], amount: &[Bit], fill: Bit) -> Bits {
        let (stages, oversized) = amount.split_at(a.len().next_power_of_two().ilog2() as usize);
        let mut result = a.to_vec();
        for (stage, &bit) in stages.iter().enumerate() {
            result = self.choose(bit, &extended(&result[1 << stage..], a.len(), fill), &result);
        }
        let oversized = self.any(oversized);
        self.choose(oversized, &vec![fill; a.len()], &result)
    }

    /// The number of set bits, in as few bits as that takes.
    fn count(&mut self, a: &[Bit]) -> Bits {
        let mut bits: Bits = a.iter().copied().filter(|&bit| bit != Bit::FALSE).collect();
        bits.sort_unstable();
        let mut counts: Vec<Bits> = bits.into_iter().map(|bit| vec![bit]).collect();
        while counts.len() > 1 {
            let sum = |pair: &[Bits]| {
                let zero = vec![Bit::FALSE; pair[0].len()];
                let (mut sum, carry) = self.add(&pair[0], pair.get(1).unwrap_or(&zero), Bit::FALSE);
                sum.push(carry);
                sum
            };
            counts = counts.chunks(2).map(sum).collect();
        }
        counts.pop().unwrap_or_default()
    }

    fn trailing_zeros(&mut self, a: &[Bit]) -> Bits {
        let digits = a.len().ilog2() as usize + 1;
        let number =
            |value: usize| (0..digits).map(|i| Bit::FALSE.negate_if(value >> i & 1 != 0)).collect::<Bits>();
        let bits = a.iter().enumerate().rev();
        let count =
            bits.fold(number(a.len()), |above, (place, &bit)| self.choose(bit, &number(place), &above));
        extended(&count, a.len(), Bit::FALSE)
    }
}
