//! Reading the instructions of LangRef, "Memory Access and Addressing Operations".

use super::{Parsed, Parser};
use crate::*;

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Parsed<Op> {
        self.eat_word("inalloca");
        self.eat_word("swifterror");
        let (ty, mut count, mut align, mut space) = (self.ty()?, None, None, None);
        while space.is_none() && self.eat_inner_comma() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.word() == "addrspace" {
                space = self.address_space()?;
            } else if count.is_none() && align.is_none() {
                count = Some(self.operand()?);
            } else {
                return self.expected("`align` or `addrspace`");
            }
        }
        Ok(Op::Alloca { ty, count, align, address_space: space.unwrap_or(0) })
    }

    pub(super) fn load(&mut self) -> Parsed<Op> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        Ok(Op::Load { ty: self.ty()?, pointer: self.next_operand()?, access: self.access(atomic, volatile)? })
    }

    pub(super) fn store(&mut self) -> Parsed<Op> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        Ok(Op::Store {
            value: self.operand()?,
            pointer: self.next_operand()?,
            access: self.access(atomic, volatile)?,
        })
    }

    pub(super) fn read_modify_write(&mut self) -> Parsed<Op> {
        let volatile = self.eat_word("volatile");
        Ok(Op::AtomicRmw {
            op: self.keyword("an operation such as `add`")?,
            pointer: self.operand()?,
            value: self.next_operand()?,
            access: self.access(true, volatile)?,
        })
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed<Op> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let (pointer, expected, new) = (self.operand()?, self.next_operand()?, self.next_operand()?);
        let (scope, ordering, failure_ordering) =
            (self.sync_scope()?, Some(self.ordering()?), self.ordering()?);
        let access = Access { scope, ordering, ..self.access(false, volatile)? };
        Ok(Op::CmpXchg(Box::new(CmpXchg { pointer, expected, new, weak, access, failure_ordering })))
    }

    /// What follows the operands.
    fn access(&mut self, atomic: bool, volatile: bool) -> Parsed<Access> {
        let mut access = Access { volatile, ..Access::default() };
        if atomic {
            (access.scope, access.ordering) = (self.sync_scope()?, Some(self.ordering()?));
        }
        if self.eat_inner_comma() {
            self.expect_word("align")?;
            access.align = Some(self.alignment()?);
        }
        Ok(access)
    }

    pub(super) fn sync_scope(&mut self) -> Parsed<Option<Name>> {
        self.eat_word("syncscope").then(|| self.parenthesized(Self::string)).transpose()
    }

    pub(super) fn ordering(&mut self) -> Parsed<Ordering> {
        self.keyword("an ordering such as `seq_cst`")
    }
}
