//! A hash-consed boolean circuit.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Bit(u32);

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn gate(self) -> usize {
        self.0 as usize >> 1
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_const(self) -> bool {
        self.gate() == 0
    }

    pub fn negate_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negate_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    /// The first gate is the constant false, and is of this kind too.
    Input,
    And([Bit; 2]),
    Xor([Bit; 2]),
    /// The condition, and the outputs where it is true and false.
    Mux([Bit; 3]),
    Majority([Bit; 3]),
}

impl Gate {
    pub fn inputs(&self) -> &[Bit] {
        match self {
            Self::Input => &[],
            Self::And(bits) | Self::Xor(bits) => bits,
            Self::Mux(bits) | Self::Majority(bits) => bits,
        }
    }
}

/// Each gate comes after its inputs.
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    known: FxHashMap<Gate, Bit>,
}

impl Circuit {
    pub fn new() -> Self {
        Self { gates: vec![Gate::Input], known: FxHashMap::default() }
    }

    pub fn input(&mut self) -> Bit {
        self.gates.push(Gate::Input);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    fn make(&mut self, gate: Gate) -> Bit {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Bit(2 * (self.gates.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Bit::FALSE || a == !b {
            return Bit::FALSE;
        }
        if a == Bit::TRUE || a == b {
            return b;
        }
        match self.gates[b.gate()] {
            Gate::And(bits) if bits.contains(&!a) => {
                if b.is_negated() {
                    a
                } else {
                    Bit::FALSE
                }
            }
            Gate::And([x, y]) if x == a || y == a => {
                if b.is_negated() {
                    self.and(a, !if x == a { y } else { x })
                } else {
                    b
                }
            }
            _ => self.make(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let negated = a.is_negated() != b.is_negated();
        let (a, b) = (a.min(b).plain(), a.max(b).plain());
        let plain = match self.gates[b.gate()] {
            _ if a == b => Bit::FALSE,
            _ if a == Bit::FALSE => b,
            Gate::Xor([x, y]) | Gate::Xor([y, x]) if x == a => y,
            _ => self.make(Gate::Xor([a, b])),
        };
        plain.negate_if(negated)
    }

    pub fn mux(&mut self, c: Bit, a: Bit, b: Bit) -> Bit {
        match () {
            _ if c.is_negated() => self.mux(!c, b, a),
            _ if c == Bit::FALSE || a == b => b,
            _ if a == Bit::TRUE || a == c => self.or(c, b),
            _ if a == Bit::FALSE || a == !c => self.and(!c, b),
            _ if b == Bit::TRUE || b == !c => self.or(!c, a),
            _ if b == Bit::FALSE || b == c => self.and(c, a),
            _ if a == !b => self.xor(c, b),
            _ if a.is_negated() => !self.make(Gate::Mux([c, !a, !b])),
            _ => self.make(Gate::Mux([c, a, b])),
        }
    }

    pub fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        let mut bits = [a, b, c];
        bits.sort_unstable();
        let [a, b, c] = bits;
        match () {
            _ if a == b || b == c => b,
            _ if a == !b => c,
            _ if b == !c => a,
            _ if a == Bit::FALSE => self.and(b, c),
            _ if a == Bit::TRUE => self.or(b, c),
            _ if a.is_negated() => !self.make(Gate::Majority([!a, !b, !c])),
            _ => self.make(Gate::Majority(bits)),
        }
    }

    /// The value of every gate, given those of the inputs.
    pub fn simulate(&self, input: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut values: Vec<bool> = Vec::with_capacity(self.gates.len());
        for (index, gate) in self.gates.iter().enumerate() {
            let of = |bit: Bit| values[bit.gate()] != bit.is_negated();
            values.push(match *gate {
                Gate::Input => index != 0 && input(index),
                Gate::And([a, b]) => of(a) & of(b),
                Gate::Xor([a, b]) => of(a) ^ of(b),
                Gate::Mux([c, a, b]) => of(if of(c) { a } else { b }),
                Gate::Majority([a, b, c]) => of(if of(a) == of(b) { a } else { c }),
            });
        }
        values
    }
}
