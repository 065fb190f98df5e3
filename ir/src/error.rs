//! What is wrong with a text or a module, and where.

use crate::Place;

/// Invalid IR, or IR beyond one of the [`limits`](crate::limits).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{}: {message}", place.line, place.column)]
pub struct Error {
    pub place: Place,
    pub message: String,
}
