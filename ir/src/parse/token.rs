//! Tokens, and the parser's steps over them.

use super::{Gathered, Parsed, Parser, exact};
use crate::{Error, Name, Place};
use logos::{FilterResult, Lexer, Logos};
use std::borrow::Cow;
use std::str::FromStr;

pub(super) const START: Place = Place { line: 1, column: 1 };

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[logos(skip r"[ \t\r\n]+", skip r";[^\r\n]*")]
pub(super) enum Token {
    /// A keyword, a type's name or a number.
    #[regex(r"[-+a-zA-Z$._0-9]+")]
    #[strum(serialize = "a keyword")]
    Word,
    #[regex(r#"([-+a-zA-Z$._0-9]+|"[^"]*"):"#)]
    #[strum(serialize = "a label")]
    Label,
    #[regex(r#""[^"]*""#)]
    #[strum(serialize = "a string")]
    Text,
    #[regex(r#"%([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    #[strum(serialize = "a name such as `%x`")]
    Local,
    #[regex(r#"@([-a-zA-Z$._0-9]+|"[^"]*")"#)]
    #[strum(serialize = "a name such as `@f`")]
    Global,
    /// `!7` or `!tbaa`, or `!` alone.
    #[regex(r"![-a-zA-Z$._0-9\\]*")]
    #[strum(serialize = "metadata")]
    Bang,
    /// An attribute group, or the kind of a debug record.
    #[regex(r"#[a-z_0-9]+")]
    #[strum(serialize = "an attribute group such as `#0`")]
    Hash,
    #[regex(r"\^[0-9]+")]
    Summary,
    #[token(",")]
    #[strum(serialize = "`,`")]
    Comma,
    #[token("=")]
    #[strum(serialize = "`=`")]
    Equals,
    #[token(":")]
    #[strum(serialize = "`:`")]
    Colon,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("(")]
    #[strum(serialize = "`(`")]
    OpenParen,
    #[token(")")]
    #[strum(serialize = "`)`")]
    CloseParen,
    #[token("[")]
    #[strum(serialize = "`[`")]
    OpenBracket,
    #[token("]")]
    #[strum(serialize = "`]`")]
    CloseBracket,
    #[token("{")]
    #[strum(serialize = "`{`")]
    OpenBrace,
    #[token("}")]
    #[strum(serialize = "`}`")]
    CloseBrace,
    #[token("<")]
    #[strum(serialize = "`<`")]
    OpenAngle,
    #[token(">")]
    #[strum(serialize = "`>`")]
    CloseAngle,
    #[token("/*", block_comment)]
    Invalid,
    #[strum(serialize = "the end of the text")]
    End,
}

fn block_comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let Some(length) = lexer.remainder().find("*/") else { return FilterResult::Error(()) };
    lexer.bump(length + 2);
    FilterResult::Skip
}

/// A position in the text, with the token that stands there.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
    previous_end: usize,
}

impl<'a> Cursor<'a> {
    pub fn at(text: &'a str, offset: usize) -> Cursor<'a> {
        let mut cursor = Cursor { lexer: Token::lexer(text), token: Token::End, previous_end: 0 };
        cursor.lexer.bump(offset);
        cursor.advance();
        cursor
    }

    /// Steps over the token, and returns its text.
    pub fn advance(&mut self) -> &'a str {
        let text = self.slice();
        self.previous_end = self.lexer.span().end;
        self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
        text
    }

    pub fn slice(&self) -> &'a str {
        self.lexer.slice()
    }

    pub fn offset(&self) -> usize {
        self.lexer.span().start
    }

    /// The cursor at the next token.
    pub fn peek(&self) -> Cursor<'a> {
        let mut next = self.clone();
        next.advance();
        next
    }
}

impl<'a> Parser<'a> {
    pub(super) fn at(&self, token: Token) -> bool {
        self.cursor.token == token
    }

    pub(super) fn offset(&self) -> usize {
        self.cursor.offset()
    }

    pub(super) fn advance(&mut self) -> &'a str {
        self.cursor.advance()
    }

    /// The keyword or number here; empty at any other token.
    pub(super) fn word(&self) -> &'a str {
        if self.at(Token::Word) { self.cursor.slice() } else { "" }
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        self.at(token).then(|| self.advance()).is_some()
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    pub(super) fn expect(&mut self, token: Token) -> Parsed<&'a str> {
        if self.at(token) { Ok(self.advance()) } else { self.expected(token.into()) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    pub(super) fn comma(&mut self) -> Parsed<()> {
        self.expect(Token::Comma).map(drop)
    }

    /// Steps over a comma, unless metadata attachments follow it.
    pub(super) fn eat_inner_comma(&mut self) -> bool {
        self.at(Token::Comma) && self.cursor.peek().token != Token::Bang && self.eat(Token::Comma)
    }

    /// Steps over the word here if it spells a `T`.
    pub(super) fn eat_keyword<T: FromStr>(&mut self) -> Option<T> {
        let keyword = self.word().parse().ok()?;
        self.advance();
        Some(keyword)
    }

    pub(super) fn keyword<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        self.eat_keyword().map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.keyword(if is_number(self.word()) { "a smaller number" } else { "a number" })
    }

    pub(super) fn string(&mut self) -> Parsed<Name> {
        let text = unquote(self.expect(Token::Text)?);
        Ok(self.intern(text))
    }

    /// Items with commas between them, and then `close`.
    pub(super) fn list<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Gathered::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(Token::Comma) {
                return self.expected(&format!("`,` or {}", <&str>::from(close)));
            }
            items.push(item(self)?);
        }
        Ok(exact(items))
    }

    pub(super) fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Token::OpenParen)?;
        let inside = rule(self)?;
        self.expect(Token::CloseParen)?;
        Ok(inside)
    }

    /// Steps over a `(` that stands here, and all up to its `)`.
    pub(super) fn skip_parentheses(&mut self) -> Parsed<()> {
        let mut open = usize::from(self.eat(Token::OpenParen));
        while open > 0 {
            match self.cursor.token {
                Token::OpenParen => open += 1,
                Token::CloseParen => open -= 1,
                Token::End | Token::Invalid => return self.expected("`)`"),
                _ => {}
            }
            self.advance();
        }
        Ok(())
    }

    /// The text from `start` to the end of the last token that was read.
    pub(super) fn written_since(&mut self, start: usize) -> Name {
        self.intern(self.text.get(start..self.cursor.previous_end).unwrap_or_default())
    }

    /// Counts on from the last place asked for, so that all places together cost one pass.
    pub(super) fn place(&mut self, offset: usize) -> Place {
        let (from, mut place) = if self.landmark.0 <= offset { self.landmark } else { (0, START) };
        let mut passed = &self.text.as_bytes()[from..offset];
        if let Some(last) = passed.iter().rposition(|&byte| byte == b'\n') {
            place.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u32;
            (place.column, passed) = (1, &passed[last + 1..]);
        }
        place.column += passed.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32;
        self.landmark = (offset, place);
        place
    }

    #[cold]
    pub(super) fn fail_at<T>(&mut self, offset: usize, message: impl Into<String>) -> Parsed<T> {
        Err(Box::new(Error { place: self.place(offset), message: message.into() }))
    }

    pub(super) fn fail<T>(&mut self, message: impl Into<String>) -> Parsed<T> {
        self.fail_at(self.offset(), message)
    }

    #[cold]
    pub(super) fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        let rest = &self.text[self.offset()..];
        let found = match self.cursor.token {
            Token::End => <&str>::from(Token::End).into(),
            Token::Invalid if rest.trim_start_matches(['%', '@']).starts_with('"') => {
                "an unclosed string".into()
            }
            Token::Invalid if rest.starts_with("/*") => "an unclosed comment".into(),
            Token::Invalid => format!("{:?}", rest.chars().next().unwrap_or_default()),
            _ => format!("`{:.40}`", self.cursor.slice().lines().next().unwrap_or_default()),
        };
        self.fail(format!("expected {what}, found {found}"))
    }
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The bytes that the inside of a string stands for. A backslash that starts no escape is itself.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high << 4 | low) as u8, 3))
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The name that a bare or quoted spelling stands for.
pub(crate) fn unquote(spelling: &str) -> Cow<'_, str> {
    /// Bytes that are not UTF-8 move to a private-use page, so that distinct names stay distinct.
    const PRIVATE_USE: u32 = 0xf700;
    let Some(quoted) = spelling.strip_prefix('"') else { return spelling.into() };
    let inside = &quoted[..quoted.len() - 1];
    if !inside.contains('\\') {
        return inside.into();
    }
    let mut name = String::new();
    for chunk in unescape(inside).utf8_chunks() {
        name.push_str(chunk.valid());
        name.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(PRIVATE_USE + u32::from(byte))));
    }
    name.into()
}
