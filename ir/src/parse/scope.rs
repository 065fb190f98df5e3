//! The names of one function's values and blocks.
//!
//! Each gets an index when it is first mentioned. At the function's end, all are renumbered in the order
//! of their definitions.

use super::token::{Token, unquote};
use super::{Parsed, Parser};
use crate::print::Identifier;
use crate::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Named(Cow<'a, str>),
    Numbered(u32),
}

impl<'a> Key<'a> {
    /// From a spelling without its sigil or colon.
    pub fn new(spelling: &'a str) -> Key<'a> {
        spelling.parse().map_or_else(|_| Key::Named(unquote(spelling)), Key::Numbered)
    }

    pub fn name(&self) -> Option<Name> {
        if let Key::Named(name) = self { Some(Name::from(&**name)) } else { None }
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Named(name) => write!(f, "%{}", Identifier(name)),
            Key::Numbered(number) => write!(f, "%{number}"),
        }
    }
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub in_body: bool,
    by_key: FxHashMap<Key<'a>, u32>,
    mentions: Vec<Mention>,
    next_number: u32,
    locals: Vec<Local>,
    blocks: Vec<Key<'a>>,
}

/// A value, or a block if the type is `label`.
struct Mention {
    ty: Type,
    offset: usize,
    /// The final index, once it is defined.
    index: Option<u32>,
}

impl<'a> Parser<'a> {
    fn mention(&mut self, key: Key<'a>, ty: &Type, offset: usize) -> Parsed<u32> {
        match self.scope.by_key.entry(key) {
            Entry::Vacant(entry) => {
                self.scope.mentions.push(Mention { ty: ty.clone(), offset, index: None });
                Ok(*entry.insert(self.scope.mentions.len() as u32 - 1))
            }
            Entry::Occupied(entry) => {
                let first = &self.scope.mentions[*entry.get() as usize];
                if first.ty == *ty {
                    return Ok(*entry.get());
                }
                let verb = if first.index.is_some() { "is defined" } else { "was used" };
                let message = format!("`{}` {verb} with the type `{}`, not `{ty}`", entry.key(), first.ty);
                self.fail_at(offset, message)
            }
        }
    }

    pub(super) fn use_local(&mut self, ty: &Type) -> Parsed<u32> {
        if !self.scope.in_body {
            return self.expected("a constant");
        }
        let (offset, spelling) = (self.offset(), self.expect(Token::Local)?);
        self.mention(Key::new(&spelling[1..]), ty, offset)
    }

    /// `label %name`.
    pub(super) fn label(&mut self) -> Parsed<BlockId> {
        self.expect_word("label")?;
        self.use_local(&Type::Label).map(BlockId)
    }

    /// Defines a value or a block. One without a name takes the next number.
    pub(super) fn define(&mut self, key: Option<Key<'a>>, ty: Type, offset: usize) -> Parsed<u32> {
        let next = self.scope.next_number;
        let key = key.filter(|key| *key != Key::Named("".into())).unwrap_or(Key::Numbered(next));
        if let Key::Numbered(number) = key {
            if number < next {
                return self.fail_at(offset, format!("`{key}` is out of order: the next number is {next}"));
            }
            self.scope.next_number = number.saturating_add(1);
        }
        let mention = self.mention(key.clone(), &ty, offset)? as usize;
        if self.scope.mentions[mention].index.is_some() {
            return self.fail_at(offset, format!("`{key}` is defined twice"));
        }
        let count = if ty == Type::Label {
            self.scope.blocks.push(key);
            self.scope.blocks.len()
        } else {
            self.scope.locals.push(Local { name: key.name(), ty });
            self.scope.locals.len()
        };
        self.scope.mentions[mention].index = Some(count as u32 - 1);
        Ok(count as u32 - 1)
    }

    /// Gives the function its locals and their final numbers. Returns the labels of its blocks.
    pub(super) fn close_scope(&mut self, function: &mut Function) -> Parsed<Vec<Key<'a>>> {
        let scope = std::mem::take(&mut self.scope);
        if let Some(undefined) = scope.mentions.iter().position(|mention| mention.index.is_none()) {
            let (key, _) =
                scope.by_key.iter().find(|entry| *entry.1 as usize == undefined).expect("it has a key");
            return self.fail_at(scope.mentions[undefined].offset, format!("`{key}` is not defined"));
        }
        let renumber = |id: &mut u32| *id = scope.mentions[*id as usize].index.expect("all are defined");
        for Instruction { op, .. } in function.instructions_mut() {
            op.operands_mut().for_each(|operand| renumber_operand(operand, &renumber));
            op.successors_mut().for_each(|block| renumber(&mut block.0));
            if let Op::Phi { incoming, .. } = op {
                incoming.iter_mut().for_each(|(_, block)| renumber(&mut block.0));
            }
        }
        function.locals = scope.locals;
        // The table keeps its room for the next function, unless clearing it each time would be slow.
        if scope.by_key.capacity() < 1 << 12 {
            self.scope.by_key = scope.by_key;
            self.scope.by_key.clear();
        }
        Ok(scope.blocks)
    }
}

fn renumber_operand(operand: &mut Operand, renumber: &impl Fn(&mut u32)) {
    match &mut operand.value {
        Value::Local(id) => renumber(&mut id.0),
        Value::Metadata(metadata) => {
            if let Metadata::Value(operand) = Arc::make_mut(metadata) {
                renumber_operand(operand, renumber);
            }
        }
        Value::Const(_) | Value::Asm(_) => {}
    }
}
