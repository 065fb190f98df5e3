//! Reading declarations and definitions of functions.

use super::scope::Key;
use super::token::Token;
use super::{Parsed, Parser};
use crate::*;

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Parsed<Function> {
        let place = self.place(self.offset());
        let is_definition = self.advance() == "define";
        let metadata = if is_definition { Vec::new() } else { self.function_attachments()? };
        let mut function = self.header(Symbol { place, metadata, ..Symbol::default() })?;
        if is_definition {
            function.symbol.metadata = self.function_attachments()?;
            self.expect(Token::OpenBrace)?;
            self.scope.in_body = true;
            while function.blocks.is_empty() || !self.at(Token::CloseBrace) && self.word() != "uselistorder" {
                function.blocks.push(self.block()?);
            }
            while self.word() == "uselistorder" {
                self.use_list_order()?;
            }
            self.expect(Token::CloseBrace)?;
        }
        let labels = self.close_scope(&mut function)?;
        if is_definition {
            self.links.labels.insert(function.name().clone(), labels);
        } else {
            function.locals.iter_mut().for_each(|param| param.name = None);
        }
        Ok(function)
    }

    fn header(&mut self, mut symbol: Symbol) -> Parsed<Function> {
        self.linkage(&mut symbol)?;
        let (convention, result_attributes) = (self.convention()?, self.attributes()?);
        let (start, result) = (self.offset(), self.any_type()?);
        if matches!(result, Type::Function(_) | Type::Label | Type::Metadata) {
            return self.fail_at(start, format!("a function cannot return `{result}`"));
        }
        let (start, spelling) = (self.offset(), self.expect(Token::Global)?);
        let (params, variadic) = self.parameters(Self::parameter)?;
        symbol.unnamed_addr = self.unnamed_addr();
        symbol.address_space = self.address_space()?.unwrap_or(self.layout.program_space);
        symbol.name = self.define_global(spelling, symbol.address_space, start)?;
        let attributes = self.function_attributes()?;
        while self.property(&mut symbol)? {}
        let personality =
            self.eat_word("personality").then(|| self.constant_of_type(&Type::PTR)).transpose()?;
        let (locals, blocks) = Default::default();
        Ok(Function {
            symbol,
            convention,
            result,
            result_attributes,
            params,
            variadic,
            attributes,
            personality,
            locals,
            blocks,
        })
    }

    fn parameter(&mut self) -> Parsed<Attributes> {
        let (start, ty, attributes) = (self.offset(), self.ty()?, self.attributes()?);
        if ty == Type::Label {
            return self.fail_at(start, "a parameter cannot be a label");
        }
        let start = self.offset();
        let key = self.at(Token::Local).then(|| Key::new(&self.advance()[1..]));
        self.define(key, ty, start)?;
        Ok(attributes)
    }

    fn block(&mut self) -> Parsed<Block> {
        let start = self.offset();
        let key =
            self.at(Token::Label).then(|| self.advance()).map(|label| Key::new(&label[..label.len() - 1]));
        let name = key.as_ref().and_then(Key::name);
        self.define(key, Type::Label, start)?;
        while !self.instructions.last().is_some_and(|last| last.op.is_terminator()) {
            match self.cursor.token {
                Token::Hash => self.debug_record()?,
                Token::Label | Token::CloseBrace => {
                    return self.expected("a terminator such as `br` or `ret`");
                }
                _ => self.instruction().map(|instruction| self.instructions.push(instruction))?,
            }
        }
        Ok(Block { name, instructions: self.instructions.drain(..).collect() })
    }

    fn instruction(&mut self) -> Parsed<Instruction> {
        let start = self.offset();
        let key = self.at(Token::Local).then(|| Key::new(&self.advance()[1..]));
        if key.is_some() {
            self.expect(Token::Equals)?;
        }
        let (opcode_start, place) = (self.offset(), self.place(self.offset()));
        let (op, mut metadata) = (self.op()?, Vec::new());
        while self.eat(Token::Comma) {
            metadata.reserve_exact(1);
            metadata.push(self.attachment()?);
        }
        let result = match op.result_type() {
            Type::Void if key.is_none() => None,
            Type::Void | Type::Label | Type::Metadata => {
                verify::check_types(&op).or_else(|message| self.fail_at(opcode_start, message))?;
                return self.fail_at(start, "this instruction has no result to name");
            }
            ty => Some(LocalId(self.define(key, ty, start)?)),
        };
        Ok(Instruction { result, op, metadata, place })
    }

    /// LangRef, "Debug Records".
    fn debug_record(&mut self) -> Parsed<()> {
        if !self.cursor.slice().starts_with("#dbg_") {
            return self.expected("an instruction");
        }
        self.advance();
        self.parameters(Self::metadata).map(drop)
    }

    /// LangRef, "Use-list Order Directives".
    pub(super) fn use_list_order(&mut self) -> Parsed<()> {
        if self.advance() == "uselistorder_bb" {
            self.expect(Token::Global)?;
            self.comma()?;
            self.expect(Token::Local)?;
        } else if self.word() == "label" {
            self.label()?;
        } else {
            self.operand()?;
        }
        self.comma()?;
        self.braces(Self::number::<u32>).map(drop)
    }
}
