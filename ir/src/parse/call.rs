//! Reading calls and the instructions that handle exceptions.

use super::token::{Token, is_number};
use super::{Parsed, Parser};
use crate::*;
use std::sync::Arc;

impl Parser<'_> {
    /// LangRef, "Calling Conventions". `None` is C's.
    pub(super) fn convention(&mut self) -> Parsed<Option<Name>> {
        const FAMILIES: [&str; 6] = ["aarch64_", "amdgpu_", "ptx_", "spir_", "riscv_", "cheriot_"];
        let (start, word) = (self.offset(), self.word());
        let is_numbered = word.strip_prefix("cc").is_some_and(is_number);
        if !(word.ends_with("cc") || is_numbered || FAMILIES.iter().any(|family| word.starts_with(family))) {
            return Ok(None);
        }
        if self.advance() == "cc" {
            self.number::<u32>()?;
        }
        self.skip_parentheses()?;
        Ok((word != "ccc").then(|| self.written_since(start)))
    }

    pub(super) fn call(&mut self, tail: Option<Tail>) -> Parsed<Box<Call>> {
        let (flags, convention, result_attributes) = (self.flags(), self.convention()?, self.attributes()?);
        let space = self.address_space()?.unwrap_or(self.layout.program_space);
        let (written, callee) = (self.any_type()?, self.callee(Type::Ptr(space))?);
        let (args, _) = self.parameters(|p| {
            let (ty, attributes) = (p.ty()?, p.attributes()?);
            Ok(Argument { value: p.value(ty)?, attributes })
        })?;
        let ty = match written {
            Type::Function(ty) => ty,
            result => {
                let params = args.iter().map(|arg| arg.value.ty.clone()).collect();
                Arc::new(FunctionType { result, params, variadic: false })
            }
        };
        let attributes = self.function_attributes()?;
        let bundles = if self.eat(Token::OpenBracket) {
            self.list(Token::CloseBracket, Self::bundle)?
        } else {
            Vec::new()
        };
        Ok(Box::new(Call {
            callee,
            ty,
            args,
            flags,
            tail,
            convention,
            result_attributes,
            attributes,
            bundles,
        }))
    }

    fn callee(&mut self, ty: Type) -> Parsed<Operand> {
        let start = self.offset();
        if self.cursor.slice().starts_with("@llvm.") {
            return Ok(Operand::constant(ty, Constant::Global(self.use_intrinsic())));
        }
        if !self.eat_word("asm") {
            return self.value(ty);
        }
        for keyword in ["sideeffect", "alignstack", "inteldialect", "unwind"] {
            self.eat_word(keyword);
        }
        self.expect(Token::Text)?;
        self.comma()?;
        self.expect(Token::Text)?;
        Ok(Operand { ty, value: Value::Asm(self.written_since(start)) })
    }

    fn bundle(&mut self) -> Parsed<Bundle> {
        let tag = self.string()?;
        self.expect(Token::OpenParen)?;
        Ok(Bundle { tag, operands: self.list(Token::CloseParen, Self::operand)? })
    }

    pub(super) fn invoke(&mut self) -> Parsed<Op> {
        Ok(Op::Invoke {
            call: self.call(None)?,
            normal: self.label_after("to")?,
            unwind: self.label_after("unwind")?,
        })
    }

    fn label_after(&mut self, keyword: &str) -> Parsed<BlockId> {
        self.expect_word(keyword)?;
        self.label()
    }

    pub(super) fn landing_pad(&mut self) -> Parsed<Op> {
        let (ty, cleanup, mut clauses) = (self.ty()?, self.eat_word("cleanup"), Vec::new());
        while let Some(clause) = self.eat_keyword() {
            clauses.push((clause, self.constant_operand()?));
        }
        Ok(Op::LandingPad { ty, cleanup, clauses })
    }

    /// `callbr`, or one of the instructions for Windows exceptions.
    pub(super) fn other_op(&mut self, opcode: &str) -> Parsed<Op> {
        let is_terminator = !opcode.ends_with("pad");
        let ty = if opcode.ends_with("ret") { Type::Void } else { Type::Token };
        let mut op = OtherOp { opcode: opcode.into(), ty, is_terminator, parts: Vec::new() };
        if opcode == "callbr" {
            let call = self.call(None)?;
            op.text(format!(" {} ", call.ty));
            op.parts.push(OtherPart::Operand(call.callee));
            op.list("(", call.args, ")", OtherOp::argument);
            op.ty = call.ty.result.clone();
        } else {
            let keyword = if opcode.ends_with("ret") { "from" } else { "within" };
            self.expect_word(keyword)?;
            op.text(format!(" {keyword} "));
            op.parts.push(OtherPart::Operand(self.value(Type::Token)?));
        }
        if matches!(opcode, "callbr" | "catchret") {
            op.text(" to ");
            op.label(self.label_after("to")?);
        }
        if matches!(opcode, "callbr" | "catchswitch") {
            op.list(" [", self.labels()?, "]", OtherOp::label);
        }
        if !is_terminator {
            self.expect(Token::OpenBracket)?;
            let args = self.list(Token::CloseBracket, |p| {
                Ok(Argument { value: p.operand()?, attributes: Vec::new() })
            })?;
            op.list(" [", args, "]", OtherOp::argument);
        }
        if matches!(opcode, "catchswitch" | "cleanupret") {
            self.expect_word("unwind")?;
            op.text(" unwind ");
            if self.eat_word("to") {
                self.expect_word("caller")?;
                op.text("to caller");
            } else {
                op.label(self.label()?);
            }
        }
        Ok(Op::Other(Box::new(op)))
    }
}

impl OtherOp {
    fn text(&mut self, text: impl Into<Name>) {
        self.parts.push(OtherPart::Text(text.into()));
    }

    fn label(&mut self, block: BlockId) {
        self.text("label ");
        self.parts.push(OtherPart::Block(block));
    }

    fn argument(&mut self, Argument { value, attributes }: Argument) {
        self.text(
            attributes.iter().fold(format!("{} ", value.ty), |text, attribute| format!("{text}{attribute} ")),
        );
        self.parts.push(OtherPart::Operand(value));
    }

    fn list<T>(&mut self, open: &str, items: Vec<T>, close: &str, add: fn(&mut Self, T)) {
        self.text(open);
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            add(self, item);
        }
        self.text(close);
    }
}
