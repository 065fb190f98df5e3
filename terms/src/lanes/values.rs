//! The values that are worth trying.

use fastrand::Rng;

use super::Tape;
use crate::node::Op;
use crate::{Format, Hint, Term};

/// A source of values, drawn with an eye to the constants of one tape.
pub struct Values {
    pub(crate) rng: Rng,
    constants: Vec<Term>,
    /// What the values of the present lane lean to. Some bugs need every input to be of one kind.
    mood: u8,
    /// One in this many flags is set in the present lane; none, for zero.
    flag_odds: u32,
}

impl Values {
    pub(crate) fn new(tape: &Tape, seed: u64) -> Self {
        let constants = tape.steps.iter().filter(|step| step.op == Op::Constant && !step.term.is(0));
        Self { constants: constants.map(|step| step.term).collect(), ..Self::with_seed(seed) }
    }

    /// A source that knows no constants.
    pub fn with_seed(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), constants: Vec::new(), mood: 0, flag_odds: 0 }
    }

    /// Starts on another lane, which has this many flags.
    pub fn next_lane(&mut self, flags: u32) {
        self.mood = self.rng.u8(..);
        self.flag_odds = match self.rng.u8(..16) {
            0..10 => 0,
            10..15 => flags.max(2),
            _ => 2,
        };
    }

    /// One of `count` kinds: often the lane's own.
    fn kind(&mut self, count: u8) -> u8 {
        if self.mood < 3 * count && self.rng.u8(..8) != 0 { self.mood % count } else { self.rng.u8(..count) }
    }

    pub fn draw(&mut self, width: u32, hint: Hint) -> Term {
        let number = |value| Term::constant(width, value);
        let usual = self.rng.u8(..32) != 0;
        match hint {
            Hint::Flag if self.flag_odds == 0 || self.rng.u32(..self.flag_odds) != 0 => number(0),
            Hint::Flag if width == 1 => Term::TRUE,
            Hint::Float(format) if format.width() == width => self.float(format),
            Hint::Choice if self.rng.bool() => self.uniform(width),
            Hint::Below(limit) if usual && limit > 0 => number(self.rng.u64(..limit)),
            Hint::Address if self.rng.u8(..128) != 0 && width >= 16 => {
                let misalignment = if usual { 0 } else { self.rng.u64(..16) };
                let top = width.min(47) - 1;
                number(
                    self.rng.u64(1 << (top - 6)..1 << top) & !15 << self.rng.u8(..top.min(22) as u8 - 13)
                        | misalignment,
                )
            }
            Hint::Size if usual => number(match self.rng.u8(..8) {
                0 => self.rng.u64(..=16),
                1 => 1 << self.rng.u8(..13),
                _ => 8 * self.rng.u64(8..=32),
            }),
            Hint::Offset if usual => {
                number([0, 0, 0, 0, 0, 0, 0, 0, 4, 8, 8, 16, 16, 32, 1, 2][self.rng.usize(..16)])
            }
            _ => self.integer(width),
        }
    }

    pub fn uniform(&mut self, width: u32) -> Term {
        if width <= 64 {
            return Term::constant(width, self.rng.u64(..));
        }
        let digits = (0..width.div_ceil(32)).map(|_| self.rng.u32(..)).collect();
        Term::big(width, &num_bigint::BigUint::new(digits))
    }

    /// Mostly 0, otherwise 1 or -1.
    fn nudge(&mut self, width: u32) -> Term {
        Term::signed(width, [0, 0, 1, -1][self.rng.usize(..4)])
    }

    fn position(&mut self, width: u32) -> Term {
        Term::constant(width, self.rng.u32(..width).into())
    }

    fn integer(&mut self, width: u32) -> Term {
        if width <= 2 {
            return self.uniform(width);
        }
        match self.kind(16) {
            0 => Term::zero(width),
            1 => Term::signed(width, self.rng.i64(-2..=2)),
            2 => Term::signed(width, self.rng.i64(1..=8)),
            3 => Term::signed(width, self.rng.i64(-9..=-1)),
            4 => self.position(width) + Term::constant(width, self.rng.u64(..2)),
            5 => Term::signed_min(width) + Term::signed(width, [0, 0, -1, -1, 1, -2][self.rng.usize(..6)]),
            6 => Term::one(width).shl(self.position(width)) + self.nudge(width),
            7 => Term::ones(width).shl(self.position(width)) + self.nudge(width),
            8..=10 if !self.constants.is_empty() => {
                let constant = self.constant();
                self.relative(constant, width, Hint::Int)
            }
            11 => self.uniform(width).ashr(self.position(width)),
            12 => self.uniform(width).ashr(self.position(width)).shl(self.position(width)),
            // Just past the precision of a float, on or beside a tie.
            13 => {
                let precision = [8, 11, 24, 24, 53, 53][self.rng.usize(..6)];
                let tie = Term::constant(width, 1 << precision | self.rng.u64(..4));
                tie.shl(self.position(width.saturating_sub(precision).max(1)).resize(width))
                    + self.nudge(width)
            }
            _ => self.uniform(width),
        }
    }

    fn constant(&mut self) -> Term {
        self.constants[self.rng.usize(..self.constants.len())]
    }

    /// A value that stands in some simple relation to `other`.
    pub fn relative(&mut self, other: Term, width: u32, hint: Hint) -> Term {
        let same = if self.rng.bool() { other.resize(width) } else { other.resize_signed(width) };
        let one = Term::one(width);
        match (self.rng.u8(..16), hint) {
            (0..6, _) => same,
            (6, _) => same + one,
            (7, _) => same - one,
            (8..14, Hint::Float(_)) | (8, _) => same ^ Term::signed_min(width),
            (9, _) => -same,
            (10, _) => !same,
            (11, _) => same.shl(one) + self.nudge(width),
            (12, _) => same.ashr(one) + self.nudge(width),
            (13, _) => Term::signed_min(width) - same + self.nudge(width),
            (14, Hint::Int) => one.shl(same) + self.nudge(width),
            _ => same ^ one.shl(self.position(width)),
        }
    }

    fn float(&mut self, format: Format) -> Term {
        let (width, bias, top) = (format.width(), format.bias(), format.top_exponent());
        let point = format.precision() - 1;
        let random = self.rng.u128(..);
        let few_bits = random << (point - self.rng.u32(..4));
        let edge = [0, 1, u128::MAX, u128::MAX - 1, 1 << self.rng.u32(..point), random][self.rng.usize(..6)];
        let magnitude = match self.kind(18) {
            0..3 => Term::zero(width),
            3 => format.infinity(),
            4 => format.pattern(top, 1 << (point - 1) | if self.rng.bool() { 0 } else { random }),
            5 => format.pattern(top, (edge | 1) & !(1 << (point - 1))),
            6 => format.pattern(self.rng.u32(..2), edge),
            7 => format.pattern(top - self.rng.u32(1..3), edge),
            8 => format.one(),
            // Small integers and halves, and their neighbours.
            9 | 10 => format.pattern(bias - 2 + self.rng.u32(..6), few_bits),
            11 => format.pattern(bias - 2 + self.rng.u32(..6), edge),
            // Where integer types and the precision end; and half a unit in the last place of 1.
            12 => {
                let power = [7, 8, 15, 16, 31, 32, 63, 64, point, point + 1][self.rng.usize(..10)];
                format.pattern((bias + power - self.rng.u32(..2)).min(top - 1), edge)
            }
            13 => format.pattern(bias - point - self.rng.u32(..3), edge),
            14 if !self.constants.is_empty() => return self.constant().resize(width) + self.nudge(width),
            // A tie of a narrower format.
            15 => {
                let tie = point.saturating_sub([8, 11, 24, 53][self.rng.usize(..4)]);
                format.pattern(bias - 8 + self.rng.u32(..16), (random | 1) << tie) + self.nudge(width)
            }
            16 => format.pattern(bias - 12 + self.rng.u32(..24), random),
            _ => format.pattern(self.rng.u32(..top), if self.rng.bool() { random } else { edge }),
        };
        if self.rng.u8(..5) < 2 { format.negate(magnitude) } else { magnitude }
    }
}

/// The values that a reader finds simplest, in that order.
pub(crate) fn plain_values(width: u32, hint: Hint) -> Vec<Term> {
    let integers =
        |values: &[i64]| values.iter().map(|&value| Term::signed(width, value)).collect::<Vec<_>>();
    match hint {
        Hint::Float(format) if format.width() == width => {
            let small = [0, 1, -1, 2, -2, 3].map(|value| format.from_int(Term::signed(8, value), true));
            let special = [Term::zero(width), format.pattern(format.bias() - 1, 0), format.infinity()];
            let special = special.into_iter().flat_map(|value| [value, format.negate(value)]);
            small.into_iter().chain(special).chain([format.quiet_nan(), Term::one(width)]).collect()
        }
        Hint::Address => integers(&[0x1000, 0x2000, 0x3000, 0x4000, 0x5000, 0x6000, 0x1001, 0]),
        Hint::Size => integers(&[0, 1, 2, 4, 8, 12, 16, 24, 32, 64, 128, 256]),
        _ => {
            let mut values = integers(&[0, 1, -1, 2, -2, 3, 4, -3, 5, 7, 8, 16, width.into()]);
            values.extend([Term::signed_min(width), Term::signed_max(width)]);
            values
        }
    }
}
