//! Reading instructions: operands, computations and branches.

use super::token::Token;
use super::{Parsed, Parser};
use crate::*;
use std::sync::Arc;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// A comma, then an operand.
    pub(super) fn next_operand(&mut self) -> Parsed<Operand> {
        self.comma()?;
        self.operand()
    }

    /// An operand whose type has been read.
    pub(super) fn value(&mut self, ty: Type) -> Parsed<Operand> {
        let value = match ty {
            Type::Metadata => Value::Metadata(Arc::new(self.metadata()?)),
            Type::Label => return self.fail("a block cannot stand here"),
            _ if self.at(Token::Local) => Value::Local(LocalId(self.use_local(&ty)?)),
            _ => Value::Const(self.constant(&ty)?),
        };
        Ok(Operand { ty, value })
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.word() {
                "fast" => Flags::FAST,
                "inbounds" => Flags::INBOUNDS | Flags::NUSW,
                word => match Flags::KEYWORDS.iter().find(|(_, keyword)| *keyword == word) {
                    Some((flag, _)) => *flag,
                    None => return flags,
                },
            };
            self.advance();
        }
    }

    pub(super) fn op(&mut self) -> Parsed<Op> {
        let start = self.offset();
        if !self.at(Token::Word) {
            return self.expected("an instruction");
        }
        Ok(match self.advance() {
            "load" => self.load()?,
            "store" => self.store()?,
            "call" => Op::Call(self.call(None)?),
            "br" if self.word() == "label" => Op::Br { target: self.label()? },
            "br" => Op::CondBr {
                condition: self.operand()?,
                then: self.next_label()?,
                otherwise: self.next_label()?,
            },
            "ret" => match self.any_type()? {
                Type::Void => Op::Ret { value: None },
                ty => Op::Ret { value: Some(self.value(ty)?) },
            },
            "phi" => self.phi()?,
            "alloca" => self.alloca()?,
            tail @ ("tail" | "musttail" | "notail") => {
                self.expect_word("call")?;
                Op::Call(self.call(tail.parse().ok())?)
            }
            "switch" => self.switch()?,
            "unreachable" => Op::Unreachable,
            "freeze" => Op::Freeze { value: self.operand()? },
            "extractvalue" => Op::ExtractValue { aggregate: self.operand()?, indices: self.indices()? },
            "insertvalue" => Op::InsertValue {
                aggregate: self.operand()?,
                value: self.next_operand()?,
                indices: self.indices()?,
            },
            "indirectbr" => {
                let address = self.operand()?;
                self.comma()?;
                Op::IndirectBr { address, targets: self.labels()? }
            }
            "invoke" => self.invoke()?,
            "landingpad" => self.landing_pad()?,
            "resume" => Op::Resume { value: self.operand()? },
            "fence" => Op::Fence { scope: self.sync_scope()?, ordering: self.ordering()? },
            "cmpxchg" => self.compare_exchange()?,
            "atomicrmw" => self.read_modify_write()?,
            "va_arg" => Op::VaArg { list: self.operand()?, ty: self.comma().and_then(|()| self.ty())? },
            opcode @ ("callbr" | "catchswitch" | "catchpad" | "cleanuppad" | "catchret" | "cleanupret") => {
                self.other_op(opcode)?
            }
            opcode => self.computation(opcode, start, false)?,
        })
    }

    /// What follows an opcode that can also head a constant expression. There, the operands come after a
    /// `(`, and each has its type.
    pub(super) fn computation(&mut self, opcode: &str, start: usize, is_constant: bool) -> Parsed<Op> {
        let flags = self.flags();
        let open = |p: &mut Self| if is_constant { p.expect(Token::OpenParen).map(drop) } else { Ok(()) };
        let operand = |p: &mut Self| if is_constant { p.constant_operand() } else { p.operand() };
        let first = |p: &mut Self| open(p).and_then(|()| operand(p));
        let next = |p: &mut Self| p.comma().and_then(|()| operand(p));
        let pair = |p: &mut Self| -> Parsed<_> {
            let lhs = first(p)?;
            p.comma()?;
            let rhs = if is_constant { p.constant_operand()? } else { p.value(lhs.ty.clone())? };
            Ok((lhs, rhs))
        };
        let op = match opcode {
            "getelementptr" => {
                if is_constant && self.eat_word("inrange") {
                    self.skip_parentheses()?;
                }
                open(self)?;
                let (ty, pointer, mut indices) = (self.ty()?, next(self)?, Vec::new());
                while self.eat_inner_comma() {
                    self.eat_word("inrange");
                    indices.push(operand(self)?);
                }
                Op::GetElementPtr { flags, ty, pointer, indices }
            }
            "icmp" => {
                let (predicate, (lhs, rhs)) = (self.keyword("a predicate such as `ult`")?, pair(self)?);
                Op::ICmp { predicate, flags, lhs, rhs }
            }
            "fcmp" => {
                let (predicate, (lhs, rhs)) = (self.keyword("a predicate such as `olt`")?, pair(self)?);
                Op::FCmp { predicate, flags, lhs, rhs }
            }
            "select" => {
                Op::Select { flags, condition: first(self)?, then: next(self)?, otherwise: next(self)? }
            }
            "fneg" => Op::FNeg { flags, value: first(self)? },
            "extractelement" => Op::ExtractElement { vector: first(self)?, index: next(self)? },
            "insertelement" => {
                Op::InsertElement { vector: first(self)?, value: next(self)?, index: next(self)? }
            }
            "shufflevector" => Op::ShuffleVector { lhs: first(self)?, rhs: next(self)?, mask: next(self)? },
            _ => {
                if let Ok(op) = opcode.parse() {
                    let (lhs, rhs) = pair(self)?;
                    Op::Binary { op, flags, lhs, rhs }
                } else if let Ok(op) = opcode.parse() {
                    let value = first(self)?;
                    self.expect_word("to")?;
                    Op::Cast { op, flags, value, to: self.ty()? }
                } else {
                    return self.fail_at(start, format!("expected an instruction, found `{opcode:.40}`"));
                }
            }
        };
        if op.flags() != flags {
            return self.fail_at(start, format!("`{opcode}` takes no flags"));
        }
        Ok(op)
    }

    fn next_label(&mut self) -> Parsed<BlockId> {
        self.comma()?;
        self.label()
    }

    /// `[label %a, label %b]`.
    pub(super) fn labels(&mut self) -> Parsed<Vec<BlockId>> {
        self.expect(Token::OpenBracket)?;
        self.list(Token::CloseBracket, Self::label)
    }

    fn indices(&mut self) -> Parsed<Vec<u32>> {
        self.comma()?;
        let mut indices = vec![self.number()?];
        while self.eat_inner_comma() {
            indices.push(self.number()?);
        }
        Ok(indices)
    }

    fn phi(&mut self) -> Parsed<Op> {
        let (flags, ty, mut incoming) = (self.flags(), self.ty()?, Vec::new());
        while if incoming.is_empty() { self.at(Token::OpenBracket) } else { self.eat_inner_comma() } {
            self.expect(Token::OpenBracket)?;
            let value = self.value(ty.clone())?;
            self.comma()?;
            incoming.push((value, BlockId(self.use_local(&Type::Label)?)));
            self.expect(Token::CloseBracket)?;
        }
        Ok(Op::Phi { flags, ty, incoming })
    }

    fn switch(&mut self) -> Parsed<Op> {
        let (value, default, mut cases) = (self.operand()?, self.next_label()?, Vec::new());
        self.expect(Token::OpenBracket)?;
        while !self.eat(Token::CloseBracket) {
            let start = self.offset();
            let Constant::Int(case) = self.constant_of_type(&value.ty)? else {
                return self.fail_at(start, "a case must be an integer constant");
            };
            cases.push((case, self.next_label()?));
        }
        Ok(Op::Switch { value, default, cases })
    }
}
