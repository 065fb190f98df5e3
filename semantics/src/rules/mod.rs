//! The rules, by section of the LangRef. Each is written once, over terms, and so serves concrete runs,
//! sampling and proofs alike.

mod access;
mod aliasing;
mod atomic;
mod attributes;
mod builtin;
mod cast;
mod claims;
mod encoding;
mod float;
mod float_intrinsic;
mod hint;
mod integer;
mod integer_intrinsic;
mod library;
mod loans;
mod memory_intrinsic;
mod pointer;
mod undefined;
mod unknown;
mod variadic;
mod vector;
mod x86;

pub(crate) use access::Reach;
pub(crate) use aliasing::{Aliasing, Scopes};
pub(crate) use builtin::Builtin;
pub(crate) use claims::{Activation, Limits};
pub(crate) use encoding::form_of;
pub(crate) use library::is_library_function;
pub use library::{Printable, printf};
pub(crate) use loans::Loan;
