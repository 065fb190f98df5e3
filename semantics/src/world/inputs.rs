//! The questions that a run puts to its world, and a table of answers.

use irref_ir::Bits;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A part of a scalar or of a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Part {
    /// For a pointer, its offset in its block; in memory, a byte of its address.
    Bits,
    Poison,
    Undef,
    /// The block that a pointer belongs to.
    Id,
}

/// Something that an unknown function does or does not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Deed {
    Halts,
    Unwinds,
    IsUndefined,
    Synchronizes,
    /// It calls the function under study.
    Recurses,
    ReadsHidden,
    WritesHidden,
    ReadsOther,
    WritesOther,
    FreesOther,
    /// Its result is a new allocation.
    Allocates,
    // The rest are about one argument, or one block.
    ReadsArgument,
    WritesArgument,
    CapturesArgument,
    FreesArgument,
    SparesReading,
    SparesWriting,
    FreesBlock,
}

/// What a question is about. Findings store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Topic {
    /// The base-2 logarithm of `vscale`.
    VScale,
    /// Keyed by the scalar's position among all the arguments.
    Argument(Part),
    /// Keyed by the position among the variadic arguments, and the scalar's position.
    Variadic(Part),
    /// Keyed by the call and the scalar's position.
    Result(Part),
    Exception(Part),
    /// These five are keyed by a block's id.
    Base,
    Size,
    Dead,
    ReadOnly,
    NotHeap,
    /// The id of the block that holds an address.
    Owner,
    /// Memory at the start, keyed by 0 and the address.
    Initial(Part),
    /// Memory that a call wrote, keyed by the call and the address.
    Written(Part),
    /// Keyed by the call, and the argument or block.
    Does(Deed),
    /// Whether allocations may fail.
    OutOfMemory,
    /// Whether no allocation holds both of two addresses.
    Strays,
    /// A digest of its two keys. Digests tell apart the calls that are not events.
    Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Question {
    pub topic: Topic,
    pub width: u32,
    pub keys: [u64; 2],
}

/// Everything that a run takes from outside: arguments, memory and what unknown functions do. Any
/// answer that is not listed is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Vec<Stored>", try_from = "Vec<Stored>")]
pub struct Inputs(pub(crate) FxHashMap<Question, Bits>);

/// A topic, a width, two keys, and the answer in hexadecimal.
#[derive(Serialize, Deserialize)]
struct Stored(Topic, u32, u64, u64, String);

impl From<Inputs> for Vec<Stored> {
    fn from(inputs: Inputs) -> Vec<Stored> {
        let mut answers: Vec<_> =
            inputs.0.into_iter().filter(|(_, answer)| answer.to_u64() != Some(0)).collect();
        answers.sort_by_key(|&(question, _)| question);
        let store = |(it, answer): (Question, Bits)| {
            Stored(it.topic, it.width, it.keys[0], it.keys[1], answer.to_big().to_str_radix(16))
        };
        answers.into_iter().map(store).collect()
    }
}

impl TryFrom<Vec<Stored>> for Inputs {
    type Error = String;

    fn try_from(stored: Vec<Stored>) -> Result<Inputs, String> {
        let load = |Stored(topic, width, first, second, text)| match BigUint::parse_bytes(text.as_bytes(), 16)
        {
            Some(answer) if answer.bits() <= width.into() => {
                Ok((Question { topic, width, keys: [first, second] }, answer.into()))
            }
            _ => Err(format!("`{text}` is not a hexadecimal number of {width} bits")),
        };
        stored.into_iter().map(load).collect::<Result<_, _>>().map(Inputs)
    }
}
