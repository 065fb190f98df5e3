//! What the generator may write, and the share of it that one batch uses.

use super::forms::FORMS;
use crate::Dice;
use irref_ir::FloatKind;

bitflags::bitflags! {
    /// The parts of the language beyond straight-line code on `i1`, `i8`, `i16`, `i32` and `i64`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u32 {
        const BRANCHES = 1;
        const LOOPS = 1 << 1;
        /// Integers of any width up to 64.
        const ODD_WIDTHS = 1 << 2;
        /// Integers wider than 64 bits.
        const WIDE = 1 << 3;
        const FLAGS = 1 << 4;
        /// Attributes, load metadata and `llvm.assume`.
        const ATTRIBUTES = 1 << 5;
        const INTRINSICS = 1 << 6;
        const STRUCTS = 1 << 7;
        /// `freeze`, and `poison` as a constant.
        const POISON = 1 << 8;
        /// `undef` as a constant, and memory that is read before it is written.
        const UNDEF = 1 << 9;
        const MEMORY = 1 << 10;
        /// `ptrtoint`, `inttoptr` and comparisons of pointers.
        const ADDRESSES = 1 << 11;
        /// TBAA, `noalias` and alias scopes.
        const ALIASING = 1 << 12;
        /// Calls to unknown and to defined functions.
        const CALLS = 1 << 13;
        /// Calls to the C library.
        const LIBC = 1 << 14;
        const VECTORS = 1 << 15;
        const FLOATS = 1 << 16;
        /// `half` and `fp128`.
        const RARE_FLOATS = 1 << 17;
        const ATOMICS = 1 << 18;
        /// Dead code, paths that are certain to be undefined, and stores that may miss their object.
        const HAZARDS = 1 << 19;
        /// `bfloat`, `llvm.minimum` and `llvm.maximum`, on which the back ends of older releases give up.
        const RECENT_FLOATS = 1 << 20;
    }
}

/// All that a campaign may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repertoire {
    pub features: Features,
    /// The major version of the oldest LLVM that must accept the programs.
    pub llvm: u32,
}

impl Repertoire {
    pub const ALL: Repertoire = Repertoire { features: Features::all(), llvm: 22 };

    /// What the built-in back ends compile: scalar integers up to 64 bits, memory and calls.
    pub const BUILTIN: Repertoire = Repertoire::ALL
        .without(Features::WIDE.union(Features::VECTORS).union(Features::FLOATS).union(Features::ATOMICS));

    /// Integers and control flow.
    pub const INTEGERS: Repertoire = Repertoire::ALL.without(
        Features::MEMORY
            .union(Features::CALLS)
            .union(Features::LIBC)
            .union(Features::VECTORS)
            .union(Features::FLOATS),
    );

    pub const fn without(self, features: Features) -> Repertoire {
        Repertoire { features: self.features.difference(features), ..self }
    }
}

/// The percentage of batches that use each feature.
const SHARES: [(Features, u32); 21] = [
    (Features::BRANCHES, 35),
    (Features::LOOPS, 15),
    (Features::ODD_WIDTHS, 40),
    (Features::WIDE, 8),
    (Features::FLAGS, 80),
    (Features::ATTRIBUTES, 40),
    (Features::INTRINSICS, 65),
    (Features::STRUCTS, 15),
    (Features::POISON, 35),
    (Features::UNDEF, 8),
    (Features::MEMORY, 20),
    (Features::ADDRESSES, 25),
    (Features::ALIASING, 40),
    (Features::CALLS, 15),
    (Features::LIBC, 5),
    (Features::VECTORS, 35),
    (Features::FLOATS, 25),
    (Features::RARE_FLOATS, 25),
    (Features::ATOMICS, 20),
    (Features::HAZARDS, 10),
    (Features::RECENT_FLOATS, 70),
];

/// The features, types and habits of one batch. Leaving most things out of most batches lets the rest
/// meet far more often (Groce et al., "Swarm Testing").
#[derive(Clone, Debug)]
pub struct Mix {
    pub(crate) features: Features,
    pub(crate) llvm: u32,
    /// The weight of each of `FORMS`.
    pub(super) weights: Vec<u32>,
    pub(crate) widths: Vec<u32>,
    pub(crate) floats: Vec<FloatKind>,
    pub(crate) lengths: Vec<u32>,
    /// How deep expressions nest.
    pub(super) depth: u32,
    /// The percentage of possible flags that are set.
    pub(super) flag_rate: u32,
}

impl Mix {
    pub fn draw(repertoire: Repertoire, dice: &mut Dice) -> Mix {
        Mix::favouring(Features::empty(), repertoire, dice)
    }

    /// A mix that has as much of `wanted` as the repertoire allows.
    pub fn favouring(wanted: Features, repertoire: Repertoire, dice: &mut Dice) -> Mix {
        let drawn: Features =
            SHARES.iter().filter(|(_, share)| dice.chance(*share)).map(|row| row.0).collect();
        let features = (drawn | wanted) & repertoire.features;
        // The weights come from one word, so that a fuzzer's bytes are left for the program.
        let swarm = &mut Dice::seeded(dice.word());
        let weights = FORMS.iter().map(|form| {
            let boost = match form.needs.intersects(wanted) {
                true => swarm.pick(&[1, 2, 2, 6]),
                false => swarm.pick(&[0, 0, 1, 1, 1, 1, 2, 6]),
            };
            if features.contains(form.needs) { form.weight * boost } else { 0 }
        });
        let depth = dice.pick(&[2, 2, 3, 3, 3, 4, 4, 5]);
        Mix {
            features,
            llvm: repertoire.llvm,
            weights: weights.collect(),
            widths: (0..6).map(|_| width(features, swarm)).collect(),
            floats: (0..3).map(|_| float(features, swarm)).collect(),
            lengths: (0..3).map(|_| swarm.pick(&[2, 2, 2, 4, 4, 4, 4, 8, 8, 16, 3, 1])).collect(),
            depth,
            // Each flag that fails spoils all that is computed from it, so deep expressions get fewer.
            flag_rate: if features.contains(Features::FLAGS) { dice.pick(&[30, 70, 130]) / depth } else { 0 },
        }
    }

    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }
}

fn width(features: Features, dice: &mut Dice) -> u32 {
    if features.contains(Features::WIDE) && dice.chance(40) {
        dice.pick(&[128, 128, 128, 65, 72, 96, 127])
    } else if features.contains(Features::ODD_WIDTHS) && dice.chance(50) {
        let any = dice.between(2, 63);
        dice.pick(&[2, 3, 4, 4, 5, 6, 7, 9, 12, 24, 33, 48, any, any])
    } else {
        dice.pick(&[8, 8, 8, 16, 32, 32, 64])
    }
}

fn float(features: Features, dice: &mut Dice) -> FloatKind {
    use FloatKind::*;
    if features.contains(Features::RARE_FLOATS) && dice.chance(60) {
        let other = if features.contains(Features::RECENT_FLOATS) { BFloat } else { Half };
        dice.pick(&[Half, Half, Half, other, Fp128])
    } else {
        dice.pick(&[Float, Float, Double])
    }
}
