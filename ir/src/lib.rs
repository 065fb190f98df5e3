//! LLVM IR: its types, instructions, parser, printer and verifier.
//!
//! Invariants:
//! - Types and constants need no context, and globals are referred to by name, so a function can be
//!   compared with, or moved to, another module.
//! - Attribute groups are resolved by the parser: an attribute stands where it applies.
//! - This crate gives no meaning to anything.
#![forbid(unsafe_code)]

mod attribute;
mod cfg;
mod constant;
mod error;
mod extract;
mod float;
mod function;
mod instruction;
mod layout;
pub mod limits;
mod metadata;
mod module;
mod op;
mod parse;
mod print;
mod types;
mod verify;

pub use attribute::*;
pub use cfg::{Cfg, Loop};
pub use constant::*;
pub use error::Error;
pub use instruction::*;
pub use layout::{DataLayout, LayoutError};
pub use metadata::*;
pub use module::*;
pub use parse::{decode, parse, parse_constant};
pub use print::{Names, Syntax};
pub use types::*;

/// A name without its sigil or quotes.
pub type Name = std::sync::Arc<str>;

/// A place in the source text, counted from 1. Line 0 means that the item was not parsed.
///
/// Places take no part in comparisons: two items that differ only in where they stood are equal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Place {}

impl std::hash::Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}
