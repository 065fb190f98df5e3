//! Reading IR as LLVM 15 to 22 write it, by recursive descent over one pass of the text.
//!
//! What bears on no behaviour and has no place in [`Module`] is read and dropped: debug records and
//! `llvm.dbg.*` calls, use-list orders, summary entries, and the attributes of variables. So is the
//! `inrange` of a constant `getelementptr`, which can only make a program more defined.

mod attribute;
mod call;
mod constant;
mod function;
mod instruction;
mod memory;
mod metadata;
mod module;
mod scope;
pub(crate) mod token;
mod types;
mod upgrade;

use crate::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::fmt::Write;
use token::Token;

/// Reads a module and verifies it.
///
/// ```
/// let module = irref_ir::parse("define i8 @id(i8 %x) {\n  ret i8 %x\n}")?;
/// assert_eq!(module.functions[0].blocks.len(), 1);
///
/// let error = irref_ir::parse("define i8 @f() {\n  ret i8 %x\n}").unwrap_err();
/// assert_eq!(error.to_string(), "2:10: `%x` is not defined");
/// # Ok::<(), irref_ir::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Module, Error> {
    let module = Parser::run(text, Parser::module)?;
    module.verify()?;
    Ok(module)
}

/// Reads a constant without its type, as a person gives an argument.
///
/// Beyond what IR allows, an integer may be hexadecimal, and a float may be `inf`, `nan` or any decimal
/// number, which is rounded. Unlike in IR, an integer must fit its type.
pub fn parse_constant(text: &str, ty: &Type) -> Result<Constant, Error> {
    Parser::run(text, |parser| {
        parser.is_argument = true;
        parser.constant(ty)
    })
}

/// The text of a file. A byte that is not UTF-8 becomes its escape, which means the same in a string.
pub fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        error.as_bytes().utf8_chunks().fold(String::new(), |mut text, chunk| {
            text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|byte| write!(text, "\\{byte:02X}").expect("a string grows"));
            text
        })
    })
}

impl std::str::FromStr for Module {
    type Err = Error;

    fn from_str(text: &str) -> Result<Module, Error> {
        parse(text)
    }
}

impl std::str::FromStr for Type {
    type Err = Error;

    fn from_str(text: &str) -> Result<Type, Error> {
        Parser::run(text, Parser::ty)
    }
}

/// The error is boxed to keep the results of the many small functions small.
type Parsed<T> = Result<T, Box<Error>>;

/// Where a list is gathered. Most are short, and so get to the heap once, at their exact size.
type Gathered<T> = smallvec::SmallVec<[T; 12]>;

fn exact<T>(mut items: Gathered<T>) -> Vec<T> {
    let mut list = Vec::with_capacity(items.len());
    list.extend(items.drain(..));
    list
}

struct Parser<'a> {
    text: &'a str,
    cursor: token::Cursor<'a>,
    /// The last offset whose place was asked for, and that place.
    landmark: (usize, Place),
    depth: u32,
    /// Whether the text is a constant for [`parse_constant`].
    is_argument: bool,
    names: FxHashMap<Cow<'a, str>, Name>,
    label_lists: FxHashMap<Box<[&'a str]>, std::sync::Arc<[Name]>>,
    layout: DataLayout,
    types: types::NamedTypes<'a>,
    links: module::Links<'a>,
    scope: scope::Scope<'a>,
    /// Those of the block being read.
    instructions: Vec<Instruction>,
}

impl<'a> Parser<'a> {
    /// Reads the whole text by one rule of the grammar.
    fn run<T>(text: &'a str, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Result<T, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        if text.len() > limits::TEXT_BYTES {
            let message = format!("the text is longer than the limit of {} MiB", limits::TEXT_BYTES >> 20);
            return Err(Error { place: token::START, message });
        }
        let mut parser = Parser::new(text);
        let result = rule(&mut parser).map_err(|error| *error)?;
        parser.expect(Token::End).map_err(|error| *error)?;
        Ok(result)
    }

    fn new(text: &'a str) -> Parser<'a> {
        Parser {
            text,
            cursor: token::Cursor::at(text, 0),
            landmark: (0, token::START),
            depth: 0,
            is_argument: false,
            names: FxHashMap::default(),
            label_lists: FxHashMap::default(),
            layout: DataLayout::default(),
            types: Default::default(),
            links: Default::default(),
            scope: Default::default(),
            instructions: Vec::new(),
        }
    }

    /// One shared copy of a name that is likely to come again.
    fn intern(&mut self, name: impl Into<Cow<'a, str>>) -> Name {
        self.names.entry(name.into()).or_insert_with_key(|name| Name::from(&**name)).clone()
    }

    /// Applies a rule that may lead back to itself.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.check_depth(1)?;
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    fn check_depth(&mut self, more: u32) -> Parsed<()> {
        self.types.deepest = self.types.deepest.max(self.depth + more);
        if self.depth + more > limits::NESTING {
            return self.fail(format!("this nests deeper than the limit of {}", limits::NESTING));
        }
        Ok(())
    }
}
