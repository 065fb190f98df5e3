//! Reading attributes.

use super::token::{Token, is_number};
use super::{Gathered, Parsed, Parser, exact};
use crate::*;

/// The keyword of the [`Attribute::Other`] that stands for `#7` until all groups have been read.
pub(super) const GROUP: &str = "#";

impl Parser<'_> {
    /// The attributes of a parameter or a result.
    pub(super) fn attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = Gathered::new();
        while let Some(attribute) = self.attribute()? {
            attributes.push(attribute);
        }
        Ok(exact(attributes))
    }

    /// The attributes of a function or a call, which may name groups.
    pub(super) fn function_attributes(&mut self) -> Parsed<Attributes> {
        let mut attributes = self.attributes()?;
        while self.at(Token::Hash) && is_number(&self.cursor.slice()[1..]) {
            let number = &self.advance()[1..];
            attributes.reserve_exact(usize::from(attributes.is_empty()));
            attributes.push(Attribute::Other(self.intern(GROUP), self.intern(number)));
            attributes.extend(self.attributes()?);
        }
        Ok(attributes)
    }

    fn attribute(&mut self) -> Parsed<Option<Attribute>> {
        if self.at(Token::Text) {
            let key = self.string()?;
            let value = self.eat(Token::Equals).then(|| self.string()).transpose()?;
            return Ok(Some(Attribute::Text(key, value)));
        }
        if !self.at(Token::Word) {
            return Ok(None);
        }
        let only = |argument, inaccessible| {
            Attribute::Memory(MemoryEffects {
                argument,
                inaccessible,
                ..MemoryEffects::everywhere(ModRef::empty())
            })
        };
        let attribute = match self.word() {
            "nocapture" => Attribute::Captures { other: Captures::empty(), ret: Captures::empty() },
            "argmemonly" => only(ModRef::all(), ModRef::empty()),
            "inaccessiblememonly" => only(ModRef::empty(), ModRef::all()),
            "inaccessiblemem_or_argmemonly" => only(ModRef::all(), ModRef::all()),
            word => match word.parse() {
                Ok(flag) => Attribute::Flag(flag),
                Err(_) => return self.attribute_with_arguments(word),
            },
        };
        self.advance();
        Ok(Some(attribute))
    }

    fn attribute_with_arguments(&mut self, keyword: &str) -> Parsed<Option<Attribute>> {
        let arguments: fn(&mut Self) -> Parsed<Attribute> = match keyword {
            "align" => {
                self.advance();
                self.eat(Token::Equals);
                let bytes = if self.at(Token::OpenParen) {
                    self.parenthesized(Self::alignment)
                } else {
                    self.alignment()
                };
                return Ok(Some(Attribute::Align(bytes?)));
            }
            "uwtable" | "alignstack" | "elementtype" | "inalloca" | "preallocated" => {
                self.advance();
                let start = self.offset();
                let rest = if self.eat(Token::Equals) {
                    format!("({})", self.alignment()?).into()
                } else {
                    self.skip_parentheses()?;
                    self.written_since(start)
                };
                return Ok(Some(Attribute::Other(keyword.into(), rest)));
            }
            "dereferenceable" => |p| p.number().map(Attribute::Dereferenceable),
            "dereferenceable_or_null" => |p| p.number().map(Attribute::DereferenceableOrNull),
            "byval" => |p| p.ty().map(Attribute::ByVal),
            "byref" => |p| p.ty().map(Attribute::ByRef),
            "sret" => |p| p.ty().map(Attribute::SRet),
            "allockind" => |p| p.string().map(Attribute::AllocKind),
            "allocsize" => |p| Ok(Attribute::AllocSize(p.number()?, p.second_number()?)),
            "vscale_range" => |p| {
                let least = p.number()?;
                let most = p.second_number()?.unwrap_or(least);
                Ok(Attribute::VScaleRange(least, (most != 0).then_some(most)))
            },
            "range" => Self::range,
            "nofpclass" => Self::float_classes,
            "captures" => Self::captures,
            "memory" => Self::memory_effects,
            "initializes" => Self::initialized_ranges,
            _ => return Ok(None),
        };
        self.advance();
        self.parenthesized(arguments).map(Some)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let (start, bytes) = (self.offset(), self.number::<u64>()?);
        if !bytes.is_power_of_two() || bytes > 1 << 32 {
            return self.fail_at(start, "an alignment is a power of two, up to 2^32");
        }
        Ok(bytes)
    }

    fn second_number(&mut self) -> Parsed<Option<u32>> {
        self.eat(Token::Comma).then(|| self.number()).transpose()
    }

    fn range(&mut self) -> Parsed<Attribute> {
        let (start, ty) = (self.offset(), self.ty()?);
        let low = self.constant(&ty)?;
        self.comma()?;
        match (self.constant(&ty)?, low, ty) {
            (Constant::Int(high), Constant::Int(low), Type::Int(width)) if low != high || low == 0.into() => {
                Ok(Attribute::Range { width, low, high })
            }
            _ => self.fail_at(start, "a range needs two integers that differ or are both 0"),
        }
    }

    fn float_classes(&mut self) -> Parsed<Attribute> {
        let mut mask = self.eat_keyword().unwrap_or(0);
        while mask == 0 || !self.at(Token::CloseParen) {
            mask |= self.one_of(FLOAT_CLASSES, "a class of floats")?;
        }
        Ok(Attribute::NoFpClass(mask))
    }

    fn captures(&mut self) -> Parsed<Attribute> {
        let (mut other, mut ret) = (Captures::empty(), None);
        loop {
            if self.location()? == "ret" {
                ret = Some(Captures::empty());
            }
            if !self.eat_word("none") {
                *ret.as_mut().unwrap_or(&mut other) |=
                    self.one_of(CAPTURE_COMPONENTS, "a part of a pointer")?;
            }
            if !self.eat(Token::Comma) {
                return Ok(Attribute::Captures { other, ret: ret.unwrap_or(other) });
            }
        }
    }

    fn memory_effects(&mut self) -> Parsed<Attribute> {
        let mut effects = MemoryEffects::everywhere(ModRef::empty());
        loop {
            let (start, location) = (self.offset(), self.location()?);
            let kinds = ACCESS_KINDS.into_iter().zip((0..).map(ModRef::from_bits_truncate));
            let access = self.one_of(kinds, "`none`, `read`, `write` or `readwrite`")?;
            match location.as_str() {
                "" => effects = MemoryEffects::everywhere(access),
                "argmem" => effects.argument = access,
                "inaccessiblemem" => effects.inaccessible = access,
                "errnomem" => effects.errno = access,
                // Only a target's own intrinsics touch these.
                "target_mem0" | "target_mem1" => {}
                _ => return self.fail_at(start, format!("`{location}` is not a kind of memory")),
            }
            if !self.eat(Token::Comma) {
                return Ok(Attribute::Memory(effects));
            }
        }
    }

    /// The word before a colon; empty if there is none here.
    fn location(&mut self) -> Parsed<String> {
        if self.at(Token::Label) {
            return Ok(self.advance().trim_end_matches(':').into());
        }
        if self.cursor.peek().token != Token::Colon {
            return Ok(String::new());
        }
        let word = self.expect(Token::Word)?;
        self.advance();
        Ok(word.into())
    }

    fn initialized_ranges(&mut self) -> Parsed<Attribute> {
        let mut ranges: Vec<(i64, i64)> = Vec::new();
        while ranges.is_empty() || self.eat(Token::Comma) {
            let start = self.offset();
            let (low, high) =
                self.parenthesized(|p| Ok((p.number()?, p.comma().and_then(|()| p.number())?)))?;
            if low >= high || ranges.last().is_some_and(|last| last.1 >= low) {
                return self.fail_at(start, "the ranges must be in order, apart and not empty");
            }
            ranges.push((low, high));
        }
        Ok(Attribute::Initializes(ranges))
    }

    fn one_of<T>(&mut self, table: impl IntoIterator<Item = (&'static str, T)>, what: &str) -> Parsed<T> {
        match table.into_iter().find(|(word, _)| self.eat_word(word)) {
            Some((_, value)) => Ok(value),
            None => self.expected(what),
        }
    }
}
