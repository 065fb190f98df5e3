//! What is known of a term's value whatever its variables are: bits, a bound, and copies of the sign.

use crate::node::{Node, Op};
use crate::word::{Ring, low_mask};

/// Nothing is known of a term that is wider than this.
pub(crate) const WIDEST: u32 = 128;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// The bits that may be set.
    pub possible: u128,
    /// The bits that are set. Also the least unsigned value.
    pub ones: u128,
    /// The greatest unsigned value.
    pub max: u128,
    /// How many leading bits are equal: at least one.
    pub sign_bits: u32,
    width: u32,
}

impl Facts {
    pub fn unknown(width: u32) -> Self {
        Self { possible: low_mask(width), ones: 0, max: low_mask(width), sign_bits: 1, width }
    }

    pub fn exactly(width: u32, value: u128) -> Self {
        match width {
            1..=WIDEST => Self::unknown(width).bits(value, value).tightened(),
            _ => Self::unknown(width),
        }
    }

    /// The value, if only one is possible.
    pub fn value(&self) -> Option<u128> {
        (self.ones == self.max).then_some(self.ones)
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.possible.trailing_zeros().min(self.width)
    }

    /// Whether the sign is known to be clear.
    pub fn is_natural(&self) -> bool {
        self.width <= WIDEST && self.max >> (self.width - 1) == 0
    }

    /// The least and the greatest signed value. The width must not exceed [`WIDEST`].
    pub fn signed_range(&self) -> (i128, i128) {
        let ring = Ring::<u128>::new(self.width);
        let limit = (ring.mask >> 1 >> (self.sign_bits - 1)) as i128;
        let least = ring.extend(self.ones | self.possible & ring.sign) as i128;
        let greatest = ring.extend(self.possible & !ring.sign | self.ones & ring.sign) as i128;
        (least.max(!limit), greatest.min(limit).min(self.max.try_into().unwrap_or(i128::MAX)))
    }

    fn bits(self, possible: u128, ones: u128) -> Self {
        Self { possible: possible & self.possible, ones: ones & self.possible, ..self }
    }

    fn at_most(self, max: u128) -> Self {
        Self { max: max.min(self.max), ..self }
    }

    fn signs(self, sign_bits: u32) -> Self {
        Self { sign_bits: sign_bits.clamp(1, self.width), ..self }
    }

    /// Lets the bits, the bound and the sign inform each other.
    fn tightened(mut self) -> Self {
        self.possible &= low_mask(128 - self.max.leading_zeros());
        self.max = self.max.min(self.possible);
        let padding = 128 - self.width;
        let leading = (self.possible << padding).leading_zeros().max((self.ones << padding).leading_ones());
        self.signs(self.sign_bits.max(leading))
    }

    fn complement(self) -> Self {
        Self::unknown(self.width).bits(!self.ones, !self.possible).signs(self.sign_bits)
    }

    /// A bit of a sum is known where both operands' bits and the carry are. The carry is known where the
    /// least and the greatest sum agree on it.
    fn sum(self, other: Self, carry: u128) -> Self {
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let greatest = self.possible.wrapping_add(other.possible).wrapping_add(carry);
        let open = (self.possible ^ self.ones) | (other.possible ^ other.ones) | (least ^ greatest);
        let sign_bits = self.sign_bits.min(other.sign_bits) - 1;
        Self::unknown(self.width).bits(least | open, least & !open).signs(sign_bits)
    }

    /// What follows for `node` from the facts of its operands.
    pub fn of(node: &Node) -> Self {
        let any = Self::unknown(node.width);
        if node.width > WIDEST || node.args.iter().any(|arg| arg.width() > WIDEST) {
            return any;
        }
        let (a, b) = (node.args[0].facts(), node.args[1].facts());
        let (ring, width) = (Ring::<u128>::new(node.width), node.width);
        let signs = a.sign_bits.min(b.sign_bits);
        let least_shift = b.ones.min(width.into()) as u32;
        let each = |f: &dyn Fn(u128) -> u128| any.bits(f(a.possible), f(a.ones));
        let multiple_of = |zeros: u32| any.bits(!low_mask(zeros), 0);
        let facts = match node.op {
            Op::Not => a.complement(),
            Op::And => {
                any.bits(a.possible & b.possible, a.ones & b.ones).at_most(a.max.min(b.max)).signs(signs)
            }
            Op::Or => any.bits(a.possible | b.possible, a.ones | b.ones).signs(signs),
            Op::Xor => {
                let possible = (a.possible | b.possible) & !(a.ones & b.ones);
                any.bits(possible, a.ones & !b.possible | b.ones & !a.possible).signs(signs)
            }
            Op::Add => a.sum(b, 0).at_most(a.max.saturating_add(b.max)),
            Op::Sub if a.ones >= b.max => a.sum(b.complement(), 1).at_most(a.max - b.ones),
            Op::Sub => a.sum(b.complement(), 1),
            Op::Mul => multiple_of(a.trailing_zeros() + b.trailing_zeros())
                .at_most(a.max.saturating_mul(b.max))
                .signs((a.sign_bits + b.sign_bits).saturating_sub(width + 1)),
            Op::UDiv if b.ones != 0 => any.at_most(a.max / b.ones),
            Op::URem if b.ones != 0 => any.at_most(a.max.min(b.max - 1)),
            Op::URem => any.at_most(a.max),
            Op::SDiv => any.signs(a.sign_bits - 1),
            Op::SRem if b.ones != 0 => any.signs(a.sign_bits.max(b.sign_bits)),
            Op::SRem => any.signs(a.sign_bits),
            Op::Shl if b.value().is_some() => each(&|bits| ring.shl(bits, b.ones))
                .at_most(a.max.saturating_mul(low_mask(least_shift).saturating_add(1)))
                .signs(a.sign_bits.saturating_sub(least_shift)),
            Op::Shl => multiple_of(a.trailing_zeros() + least_shift),
            Op::LShr if b.value().is_some() => {
                each(&|bits| ring.lshr(bits, b.ones)).at_most(ring.lshr(a.max, b.ones))
            }
            Op::LShr => any.at_most(ring.lshr(a.max, b.ones)),
            Op::AShr if b.value().is_some() => {
                each(&|bits| ring.ashr(bits, b.ones)).signs(a.sign_bits + least_shift)
            }
            Op::AShr => any.signs(a.sign_bits + least_shift),
            Op::Ctpop => any.at_most(a.possible.count_ones().into()),
            Op::Ctlz => any.at_most(ring.ctlz(a.ones)),
            Op::Cttz => any.at_most(ring.cttz(a.ones)),
            Op::Bswap => each(&|bits| ring.bswap(bits)),
            Op::BitReverse => each(&|bits| ring.bitreverse(bits)),
            Op::Select => {
                let c = node.args[2].facts();
                let either = any.bits(b.possible | c.possible, b.ones & c.ones);
                either.at_most(b.max.max(c.max)).signs(b.sign_bits.min(c.sign_bits))
            }
            Op::Extract(low) => each(&|bits| bits >> low)
                .at_most(a.max >> low)
                .signs(a.sign_bits.saturating_sub(a.width - low - width)),
            Op::Concat => {
                any.bits(a.possible << b.width | b.possible, a.ones << b.width | b.ones).signs(a.sign_bits)
            }
            Op::ZExt => any.bits(a.possible, a.ones).at_most(a.max),
            Op::SExt => each(&|bits| Ring::new(a.width).extend(bits)).signs(a.sign_bits + width - a.width),
            op => match decide(op, &a, &b) {
                Some(truth) => Self::exactly(1, truth.into()),
                None => any,
            },
        };
        facts.tightened()
    }
}

/// The outcome of a test, where the facts settle it.
fn decide(op: Op, a: &Facts, b: &Facts) -> Option<bool> {
    let settle = |always: bool, never: bool| (always || never).then_some(always);
    let stays_signed = |f: fn(i128, i128) -> Option<i128>| {
        let (x, y, (least, greatest)) =
            (a.signed_range(), b.signed_range(), Facts::unknown(a.width).signed_range());
        let corners = [f(x.0, y.0), f(x.0, y.1), f(x.1, y.0), f(x.1, y.1)];
        settle(
            false,
            corners.iter().all(|corner| corner.is_some_and(|value| (least..=greatest).contains(&value))),
        )
    };
    match op {
        Op::Eq => {
            let (x, y) = (a.signed_range(), b.signed_range());
            let clash = a.ones & !b.possible | b.ones & !a.possible != 0;
            settle(false, clash || a.max < b.ones || b.max < a.ones || x.1 < y.0 || y.1 < x.0)
        }
        Op::Ult => settle(a.max < b.ones, a.ones >= b.max),
        Op::Slt => {
            let (x, y) = (a.signed_range(), b.signed_range());
            settle(x.1 < y.0, x.0 >= y.1)
        }
        Op::SAddOverflows => stays_signed(i128::checked_add),
        Op::SSubOverflows => stays_signed(i128::checked_sub),
        Op::SMulOverflows => stays_signed(i128::checked_mul),
        Op::UMulOverflows => {
            let ring = Ring::<u128>::new(a.width);
            settle(ring.umul_overflows(a.ones, b.ones), !ring.umul_overflows(a.max, b.max))
        }
        _ => None,
    }
}
