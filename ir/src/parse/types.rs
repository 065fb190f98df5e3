//! Reading types.

use super::token::{Cursor, Token, is_number, unquote};
use super::{Gathered, Parsed, Parser, exact};
use crate::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

/// A type holds its members by value, so a name that is used early has its definition read early.
#[derive(Default)]
pub(super) struct NamedTypes<'a> {
    by_name: FxHashMap<Cow<'a, str>, Named>,
    /// How far the text has been searched for definitions.
    searched: usize,
    /// The parts of the outermost type being read, so far.
    parts: u64,
    /// The greatest nesting since the innermost definition began.
    pub deepest: u32,
}

enum Named {
    /// With the offset of the body.
    Found(usize),
    Reading,
    Read(Definition),
}

#[derive(Clone)]
struct Definition {
    ty: Type,
    body: std::ops::Range<usize>,
    parts: u64,
    depth: u32,
}

impl<'a> Parser<'a> {
    /// The type of a value: neither `void` nor a function.
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.types.parts = 0;
        self.member_type()
    }

    pub(super) fn any_type(&mut self) -> Parsed<Type> {
        self.types.parts = 0;
        self.inner_type()
    }

    fn member_type(&mut self) -> Parsed<Type> {
        let start = self.offset();
        match self.inner_type()? {
            ty @ (Type::Void | Type::Function(_)) => {
                self.fail_at(start, format!("no value has the type `{ty}`"))
            }
            ty => Ok(ty),
        }
    }

    fn inner_type(&mut self) -> Parsed<Type> {
        self.types.parts += 1;
        let mut ty =
            if self.at(Token::Word) { self.simple_type()? } else { self.nested(Self::compound_type)? };
        loop {
            ty = match self.cursor.token {
                Token::OpenParen if !matches!(ty, Type::Function(_)) => {
                    self.nested(|p| p.function_type(ty))?
                }
                _ if starts_typed_pointer(&self.cursor) => {
                    let space = self.address_space()?.unwrap_or(0);
                    self.expect(Token::Star)?;
                    Type::Ptr(space)
                }
                _ => return Ok(ty),
            };
        }
    }

    fn simple_type(&mut self) -> Parsed<Type> {
        let (start, word) = (self.offset(), self.word());
        if let [b'i', b'0'..=b'9', ..] = word.as_bytes() {
            return self.int_type(word);
        }
        let ty = match word {
            "ptr" => {
                self.advance();
                return Ok(Type::Ptr(self.address_space()?.unwrap_or(0)));
            }
            "target" => {
                self.advance();
                self.skip_parentheses()?;
                return Ok(Type::Other(self.written_since(start)));
            }
            "void" => Type::Void,
            "label" => Type::Label,
            "metadata" => Type::Metadata,
            "token" => Type::Token,
            "x86_amx" | "x86_mmx" => Type::Other(self.intern(word)),
            _ => return self.keyword("a type").map(Type::Float),
        };
        self.advance();
        Ok(ty)
    }

    fn int_type(&mut self, word: &str) -> Parsed<Type> {
        // A negative number needs no space before it.
        let end = word.bytes().position(|byte| byte == b'-').unwrap_or(word.len());
        let width = match word[1..end].parse() {
            Ok(width @ 1..=limits::INT_WIDTH) => width,
            _ if !is_number(&word[1..end]) => return self.expected("a type"),
            _ => return self.fail(format!("an integer has from 1 to {} bits", limits::INT_WIDTH)),
        };
        if end == word.len() {
            self.advance();
        } else {
            self.cursor = Cursor::at(self.text, self.offset() + end);
        }
        Ok(Type::Int(width))
    }

    fn compound_type(&mut self) -> Parsed<Type> {
        let start = self.offset();
        if self.at_struct() {
            return self.struct_type(None);
        }
        if self.at(Token::Local) {
            let name = unquote(&self.advance()[1..]);
            // What a typed pointer points at is not needed, and may be the type being defined.
            return if starts_typed_pointer(&self.cursor) {
                Ok(Type::Void)
            } else {
                self.named_type(name, start)
            };
        }
        if self.eat(Token::OpenBracket) {
            let (len, element) = (self.length()?, self.stored_type()?);
            self.expect(Token::CloseBracket)?;
            return Ok(Type::array(element, len));
        }
        if !self.eat(Token::OpenAngle) {
            return self.expected("a type");
        }
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let (len, element) = (self.length()?, self.member_type()?);
        self.expect(Token::CloseAngle)?;
        if !(1..=limits::VECTOR_LENGTH.into()).contains(&len) {
            return self.fail_at(start, format!("a vector has from 1 to {} elements", limits::VECTOR_LENGTH));
        }
        if !matches!(element, Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Other(_)) {
            return self.fail_at(start, format!("a vector cannot hold `{element}`"));
        }
        Ok(Type::Vector(Arc::new(VectorType { element, len: len as u32, scalable })))
    }

    /// `4 x`, or `4x`.
    fn length(&mut self) -> Parsed<u64> {
        if let Some(Ok(length)) = self.word().strip_suffix('x').map(str::parse) {
            self.advance();
            return Ok(length);
        }
        let length = self.number()?;
        self.expect_word("x")?;
        Ok(length)
    }

    fn stored_type(&mut self) -> Parsed<Type> {
        let start = self.offset();
        match self.member_type()? {
            ty @ (Type::Label | Type::Metadata | Type::Token) => {
                self.fail_at(start, format!("an aggregate cannot hold `{ty}`"))
            }
            ty => Ok(ty),
        }
    }

    pub(super) fn at_struct(&self) -> bool {
        self.at(Token::OpenBrace) || self.at(Token::OpenAngle) && self.cursor.peek().token == Token::OpenBrace
    }

    /// Items in the braces of a struct, and whether those are the packed kind.
    pub(super) fn braces<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<(Vec<T>, bool)> {
        let packed = self.eat(Token::OpenAngle);
        self.expect(Token::OpenBrace)?;
        let items = self.list(Token::CloseBrace, item)?;
        if packed {
            self.expect(Token::CloseAngle)?;
        }
        Ok((items, packed))
    }

    fn struct_type(&mut self, name: Option<Name>) -> Parsed<Type> {
        let opaque = self.eat_word("opaque");
        let (fields, packed) = if opaque { (Vec::new(), false) } else { self.braces(Self::stored_type)? };
        Ok(Type::Struct(Arc::new(StructType { name, fields, packed, opaque })))
    }

    fn function_type(&mut self, result: Type) -> Parsed<Type> {
        let (params, variadic) = self.parameters(Self::member_type)?;
        Ok(Type::Function(Arc::new(FunctionType { result, params, variadic })))
    }

    /// A list in parentheses, and whether it ends in `...`.
    pub(super) fn parameters<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, bool)> {
        self.expect(Token::OpenParen)?;
        let (mut items, mut variadic) = (Gathered::new(), false);
        self.list(Token::CloseParen, |p| {
            if variadic {
                return p.fail("nothing may follow `...`");
            }
            variadic = p.eat_word("...");
            if !variadic {
                items.push(item(p)?);
            }
            Ok(())
        })?;
        Ok((exact(items), variadic))
    }

    pub(super) fn address_space(&mut self) -> Parsed<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.parenthesized(|p| {
            let space = match p.cursor.slice() {
                "\"A\"" => p.layout.alloca_space,
                "\"G\"" => p.layout.global_space,
                "\"P\"" => p.layout.program_space,
                _ => return p.number().map(Some),
            };
            p.advance();
            Ok(Some(space))
        })
    }

    /// `%name = type ...`. Returns the struct that it defines, if it is not a mere synonym.
    pub(super) fn type_definition(&mut self) -> Parsed<Option<Arc<StructType>>> {
        let (start, spelling) = (self.offset(), self.advance());
        let name = unquote(&spelling[1..]);
        self.expect(Token::Equals)?;
        self.expect_word("type")?;
        let body = self.offset();
        self.types.by_name.entry(name.clone()).or_insert(Named::Found(body));
        let definition = self.definition(name.clone(), start)?;
        if definition.body.start != body {
            return self.fail_at(start, format!("`{spelling}` is defined twice"));
        }
        self.cursor = Cursor::at(self.text, definition.body.end);
        Ok(match definition.ty {
            Type::Struct(structure) if structure.name.as_deref() == Some(&name) => Some(structure),
            _ => None,
        })
    }

    fn named_type(&mut self, name: Cow<'a, str>, start: usize) -> Parsed<Type> {
        let definition = self.definition(name, start)?;
        self.check_depth(definition.depth)?;
        self.types.parts += definition.parts;
        if self.types.parts > limits::TYPE_PARTS {
            return self.fail_at(
                start,
                format!("this type has more parts than the limit of {}", limits::TYPE_PARTS),
            );
        }
        Ok(definition.ty)
    }

    fn definition(&mut self, name: Cow<'a, str>, used_at: usize) -> Parsed<Definition> {
        let body = loop {
            match self.types.by_name.get(&name) {
                Some(Named::Read(definition)) => return Ok(definition.clone()),
                Some(Named::Found(body)) => break *body,
                Some(Named::Reading) => {
                    return self.fail_at(used_at, format!("the type `%{name}` contains itself"));
                }
                None if self.types.searched < self.text.len() => self.find_next_definition(),
                None => return self.fail_at(used_at, format!("the type `%{name}` is not defined")),
            }
        };
        self.types.by_name.insert(name.clone(), Named::Reading);
        let resume = std::mem::replace(&mut self.cursor, Cursor::at(self.text, body));
        let parts = std::mem::take(&mut self.types.parts);
        let deepest = std::mem::replace(&mut self.types.deepest, self.depth);
        let is_struct = self.at_struct() || self.word() == "opaque";
        let ty = if is_struct { self.struct_type(Some((*name).into()))? } else { self.inner_type()? };
        let definition = Definition {
            ty,
            body: body..std::mem::replace(&mut self.cursor, resume).offset(),
            parts: std::mem::replace(&mut self.types.parts, parts),
            depth: std::mem::replace(&mut self.types.deepest, deepest) - self.depth,
        };
        self.types.by_name.insert(name, Named::Read(definition.clone()));
        Ok(definition)
    }

    fn find_next_definition(&mut self) {
        let mut cursor = Cursor::at(self.text, self.types.searched);
        self.types.searched = self.text.len();
        while !matches!(cursor.token, Token::End | Token::Invalid) {
            let (token, spelling) = (cursor.token, cursor.advance());
            if token == Token::Local && cursor.token == Token::Equals && cursor.peek().slice() == "type" {
                self.types.searched = cursor.peek().peek().offset();
                self.types
                    .by_name
                    .entry(unquote(&spelling[1..]))
                    .or_insert(Named::Found(self.types.searched));
                return;
            }
        }
    }
}

/// Whether what follows a type makes it a pointer in the old spelling, such as `i8*`.
fn starts_typed_pointer(cursor: &Cursor) -> bool {
    cursor.token == Token::Star || cursor.token == Token::Word && cursor.slice() == "addrspace"
}
