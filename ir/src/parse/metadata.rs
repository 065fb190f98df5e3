//! Reading metadata.

use super::token::{Token, is_number, unquote};
use super::{Gathered, Parsed, Parser, exact};
use crate::*;
use std::sync::Arc;

impl<'a> Parser<'a> {
    pub(super) fn metadata(&mut self) -> Parsed<Metadata> {
        if self.eat_word("null") {
            return Ok(Metadata::Null);
        }
        if !self.at(Token::Bang) && self.word() != "distinct" {
            return self.nested(Self::operand).map(Metadata::Value);
        }
        let start = self.offset();
        if let Some(id) = self.metadata_id()? {
            self.links.metadata_uses.push((id, start as u32));
            return Ok(Metadata::Ref(id));
        }
        if self.cursor.slice() == "!" && self.cursor.peek().token == Token::Text {
            self.advance();
            return self.string().map(Metadata::Text);
        }
        self.nested(Self::node).map(Metadata::Node)
    }

    /// The `!7` that stands here, if one does.
    pub(super) fn metadata_id(&mut self) -> Parsed<Option<MetadataId>> {
        let Some(digits) = self.cursor.slice().strip_prefix('!').filter(|rest| is_number(rest)) else {
            return Ok(None);
        };
        let Ok(number) = digits.parse() else { return self.expected("a smaller number") };
        self.advance();
        Ok(Some(MetadataId(number)))
    }

    pub(super) fn node(&mut self) -> Parsed<Arc<Node>> {
        let distinct = self.eat_word("distinct");
        let kind = &self.expect(Token::Bang)?[1..];
        if kind.is_empty() {
            self.expect(Token::OpenBrace)?;
            let items = self.list(Token::CloseBrace, Self::metadata)?;
            return Ok(Arc::new(Node { distinct, kind: None, items, labels: Arc::default() }));
        }
        self.expect(Token::OpenParen)?;
        let (mut labels, mut items) = (Gathered::new(), Gathered::new());
        self.list(Token::CloseParen, |p| {
            if p.at(Token::Label) {
                labels.push(p.advance().trim_end_matches(':'));
            }
            p.field().map(|item| items.push(item))
        })?;
        let labels = self.shared_labels(&labels);
        Ok(Arc::new(Node { distinct, kind: Some(self.intern(kind)), items: exact(items), labels }))
    }

    /// Debug information is most of a module, and has only a few lists of fields.
    fn shared_labels(&mut self, labels: &[&'a str]) -> Arc<[Name]> {
        if let Some(shared) = self.label_lists.get(labels) {
            return shared.clone();
        }
        let shared = labels.iter().map(|&label| label.into()).collect();
        self.label_lists.entry(labels.into()).or_insert(shared).clone()
    }

    /// The value of a field of a specialized node.
    fn field(&mut self) -> Parsed<Metadata> {
        let (start, word) = (self.offset(), self.word());
        if self.at(Token::Text) {
            return Ok(Metadata::Text(unquote(self.advance()).into()));
        }
        if self.eat(Token::OpenBrace) {
            self.nested(|p| p.list(Token::CloseBrace, Self::metadata))?;
        } else if word.starts_with(|first: char| !first.is_ascii_lowercase())
            || matches!(word, "true" | "false")
        {
            self.advance();
            while self.eat(Token::Bar) {
                self.expect(Token::Word)?;
            }
        } else {
            return self.metadata();
        }
        Ok(Metadata::Word(self.written_since(start)))
    }

    /// `!kind !7`.
    pub(super) fn attachment(&mut self) -> Parsed<(Name, Metadata)> {
        if self.cursor.slice().strip_prefix('!').is_none_or(|kind| kind.is_empty() || is_number(kind)) {
            return self.expected("a kind of metadata, such as `!range`");
        }
        let kind = &self.advance()[1..];
        let start = self.offset();
        match self.metadata()? {
            node @ (Metadata::Ref(_) | Metadata::Node(_)) => Ok((self.intern(kind), node)),
            _ => self.fail_at(start, "only a node can be attached"),
        }
    }

    /// The attachments of a function, which have no commas between them.
    pub(super) fn function_attachments(&mut self) -> Parsed<Attachments> {
        std::iter::from_fn(|| self.at(Token::Bang).then(|| self.attachment())).collect()
    }
}
