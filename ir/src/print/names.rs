//! How names and strings are spelt, and how unnamed values are numbered.

use super::Printer;
use crate::{BlockId, Function, Instruction, LocalId, Name};
use rustc_hash::FxHashSet;
use std::fmt::{self, Write};

/// The printed names of one function's values and blocks.
///
/// An edit may give two of them one name. The later one is then numbered, so the text is always valid.
pub struct Names<'f> {
    locals: Vec<Label<'f>>,
    blocks: Vec<Label<'f>>,
}

#[derive(Clone, Copy)]
pub(super) enum Label<'f> {
    Named(&'f str),
    Numbered(u32),
    /// Only invalid IR refers to one of these.
    Undefined,
}

impl<'f> Names<'f> {
    pub(crate) fn new(function: &'f Function) -> Names<'f> {
        let mut taken = FxHashSet::default();
        let mut numbers = 0..;
        let mut label = |name: &'f Option<Name>| match name.as_deref() {
            Some(name) if !name.is_empty() && taken.insert(name) => Label::Named(name),
            _ => numbers.next().map_or(Label::Undefined, Label::Numbered),
        };
        let mut locals: Vec<_> =
            function.locals.iter().take(function.params.len()).map(|param| label(&param.name)).collect();
        locals.resize(function.locals.len(), Label::Undefined);
        let mut blocks = Vec::with_capacity(function.blocks.len());
        for block in &function.blocks {
            blocks.push(label(&block.name));
            for id in block.instructions.iter().filter_map(|instruction| instruction.result) {
                if let Some(local) = function.locals.get(id.index()) {
                    locals[id.index()] = label(&local.name);
                }
            }
        }
        Names { locals, blocks }
    }

    /// Such as `%x` or `%3`.
    pub fn local(&self, id: LocalId) -> String {
        format!("%{}", self.local_label(id))
    }

    /// Such as `%entry` or `%2`.
    pub fn block(&self, id: BlockId) -> String {
        format!("%{}", self.block_label(id))
    }

    /// An instruction of the function, as text.
    pub fn instruction(&self, instruction: &Instruction) -> String {
        let mut printer = Printer { names: Some(self), ..Printer::default() };
        printer.instruction(instruction);
        printer.out
    }

    pub(super) fn local_label(&self, id: LocalId) -> Label<'f> {
        self.locals.get(id.index()).copied().unwrap_or(Label::Undefined)
    }

    pub(super) fn block_label(&self, id: BlockId) -> Label<'f> {
        self.blocks.get(id.index()).copied().unwrap_or(Label::Undefined)
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Label::Named(name) => Identifier(name).fmt(f),
            Label::Numbered(number) => number.fmt(f),
            Label::Undefined => f.write_str("<undefined>"),
        }
    }
}

/// A name without its sigil, in quotes if it needs them.
///
/// A numbered global or type is quoted too. That makes its number a name, which LLVM will not change.
pub(crate) struct Identifier<'a>(pub &'a str);

impl fmt::Display for Identifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
        if self.0.bytes().all(is_plain) && self.0.starts_with(|first: char| !first.is_ascii_digit()) {
            f.write_str(self.0)
        } else {
            Escaped(self.0.as_bytes()).fmt(f)
        }
    }
}

/// A string in quotes.
pub(crate) struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}
