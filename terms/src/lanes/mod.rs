//! Evaluation of a term on many inputs at once.
//!
//! A term is flattened to a [`Tape`]. A [`Batch`] holds one column of values for each step of the
//! tape, in the narrowest machine word that fits, and fills them one step at a time.

mod batch;
mod count;
mod exhaust;
mod instruction_set;
mod kernels;
mod sampler;
mod steer;
mod tape;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use batch::Batch;
pub use count::{Counts, count_models, sample};
pub(crate) use exhaust::{exhaust, exhaustion_cost};
pub use instruction_set::InstructionSet;
pub(crate) use sampler::Sampler;
pub(crate) use tape::Tape;
pub use values::Values;
pub(crate) use values::plain_values;
