//! Printing instructions and constant expressions.

use super::{Escaped, Printer};
use crate::*;

impl Printer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        if let Some(result) = instruction.result {
            self.local(result);
            self.push(" = ");
        }
        self.head(&instruction.op);
        self.body(&instruction.op);
        self.attachments(&instruction.metadata, ", ");
    }

    pub(super) fn expression(&mut self, op: &Op) {
        self.head(op);
        self.push(" (");
        if let Op::GetElementPtr { ty, .. } = op {
            emit!(self, "{ty}, ");
        }
        self.list(op.operands(), Self::operand);
        if let Op::Cast { to, .. } = op {
            emit!(self, " to {to}");
        }
        self.push(")");
    }

    /// The opcode, with its flags and predicate.
    fn head(&mut self, op: &Op) {
        if let Some(tail) = op.call().and_then(|call| call.tail) {
            emit!(self, "{tail} ");
        }
        self.push(op.opcode());
        let mut flags = op.flags();
        if !flags.is_empty() && self.syntax < Syntax::LATEST {
            flags &= self.syntax.allowed_flags(op);
            flags.set(Flags::NUSW, flags.contains(Flags::NUSW) && self.syntax.0 >= 19);
        }
        self.flags(&flags);
        match op {
            Op::ICmp { predicate, .. } => emit!(self, " {predicate}"),
            Op::FCmp { predicate, .. } => emit!(self, " {predicate}"),
            _ => {}
        }
    }

    /// Writes each flag after a space.
    pub(super) fn flags(&mut self, flags: &Flags) {
        if *flags == Flags::FAST {
            return self.push(" fast");
        }
        let implied = if flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::empty() };
        for (flag, keyword) in Flags::KEYWORDS {
            if flags.difference(implied).contains(flag) {
                emit!(self, " {keyword}");
            }
        }
    }

    /// Writes a space, then every operand with its type.
    fn operands(&mut self, op: &Op) {
        self.push(" ");
        self.list(op.operands(), Self::operand);
    }

    /// Writes `before`, then a block with its type.
    fn label(&mut self, before: &str, block: BlockId) {
        emit!(self, "{before}label ");
        self.block(block);
    }

    /// All that follows the head.
    fn body(&mut self, op: &Op) {
        match op {
            Op::Binary { lhs, rhs, .. } | Op::ICmp { lhs, rhs, .. } | Op::FCmp { lhs, rhs, .. } => {
                self.push(" ");
                self.operand(lhs);
                self.push(", ");
                self.value(rhs);
            }
            Op::Ret { value: None } => self.push(" void"),
            Op::FNeg { .. }
            | Op::Select { .. }
            | Op::Freeze { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::ShuffleVector { .. }
            | Op::Ret { .. }
            | Op::Resume { .. } => self.operands(op),
            Op::Cast { to: ty, .. } | Op::VaArg { ty, .. } => {
                self.operands(op);
                self.push(if matches!(op, Op::Cast { .. }) { " to " } else { ", " });
                self.ty(ty);
            }
            Op::Phi { ty, incoming, .. } => {
                emit!(self, " {ty} ");
                self.list(incoming, |printer, (value, block)| {
                    printer.push("[ ");
                    printer.value(value);
                    printer.push(", ");
                    printer.block(*block);
                    printer.push(" ]");
                });
            }
            Op::ExtractValue { indices, .. } | Op::InsertValue { indices, .. } => {
                self.operands(op);
                indices.iter().for_each(|index| emit!(self, ", {index}"));
            }
            Op::Alloca { ty, count, align, address_space } => {
                emit!(self, " {ty}");
                if count.is_some() {
                    self.push(",");
                    self.operands(op);
                }
                self.align(*align);
                if *address_space != 0 {
                    emit!(self, ", addrspace({address_space})");
                }
            }
            Op::Load { access, .. } | Op::Store { access, .. } | Op::AtomicRmw { access, .. } => {
                self.access(op, access)
            }
            Op::CmpXchg(exchange) => self.access(op, &exchange.access),
            Op::GetElementPtr { ty, .. } => {
                emit!(self, " {ty},");
                self.operands(op);
            }
            Op::Fence { ordering, scope } => self.ordering(scope, Some(*ordering)),
            Op::Call(call) => self.call(call),
            Op::Invoke { call, normal, unwind } => {
                self.call(call);
                self.label(" to ", *normal);
                self.label(" unwind ", *unwind);
            }
            Op::LandingPad { ty, cleanup, clauses } => {
                emit!(self, " {ty}{}", if *cleanup { " cleanup" } else { "" });
                for (clause, value) in clauses {
                    emit!(self, " {clause} ");
                    self.operand(value);
                }
            }
            Op::Br { target } => self.label(" ", *target),
            Op::CondBr { then, otherwise, .. } => {
                self.operands(op);
                self.label(", ", *then);
                self.label(", ", *otherwise);
            }
            Op::Switch { value, default, cases } => {
                self.operands(op);
                self.label(", ", *default);
                self.push(" [");
                for (case, target) in cases {
                    self.push("\n    ");
                    self.typed_constant(&value.ty, &Constant::Int(case.clone()));
                    self.label(", ", *target);
                }
                self.push("\n  ]");
            }
            Op::IndirectBr { targets, .. } => {
                self.operands(op);
                self.push(", [");
                self.list(targets, |printer, target| printer.label("", *target));
                self.push("]");
            }
            Op::Unreachable => {}
            Op::Other(other) => other.parts.iter().for_each(|part| match part {
                OtherPart::Text(text) => self.push(text),
                OtherPart::Operand(operand) => self.value(operand),
                OtherPart::Block(block) => self.block(*block),
            }),
        }
    }

    /// The body of a `load`, `store`, `atomicrmw` or `cmpxchg`.
    fn access(&mut self, op: &Op, access: &Access) {
        match op {
            Op::Load { .. } | Op::Store { .. } if access.ordering.is_some() => self.push(" atomic"),
            Op::CmpXchg(exchange) if exchange.weak => self.push(" weak"),
            _ => {}
        }
        if access.volatile {
            self.push(" volatile");
        }
        match op {
            Op::Load { ty, .. } => emit!(self, " {ty},"),
            Op::AtomicRmw { op, .. } => emit!(self, " {op}"),
            _ => {}
        }
        self.operands(op);
        self.ordering(&access.scope, access.ordering);
        if let Op::CmpXchg(exchange) = op {
            emit!(self, " {}", exchange.failure_ordering);
        }
        self.align(access.align);
    }

    fn ordering(&mut self, scope: &Option<Name>, ordering: Option<Ordering>) {
        scope.iter().for_each(|scope| emit!(self, " syncscope({})", Escaped(scope.as_bytes())));
        ordering.iter().for_each(|ordering| emit!(self, " {ordering}"));
    }

    pub(super) fn align(&mut self, align: Option<u64>) {
        align.iter().for_each(|bytes| emit!(self, ", align {bytes}"));
    }

    fn call(&mut self, call: &Call) {
        call.convention.iter().for_each(|convention| emit!(self, " {convention}"));
        self.attributes(&call.result_attributes);
        if let Type::Ptr(space) = call.callee.ty {
            self.address_space(space);
        }
        self.push(" ");
        if call.ty.variadic {
            self.function_type(&call.ty)
        } else {
            self.ty(&call.ty.result)
        }
        self.push(" ");
        self.value(&call.callee);
        self.push("(");
        if call.callee_name().is_some_and(|name| self.lacks_size(name, call.args.len())) {
            self.push("i64 -1, ");
        }
        self.list(&call.args, |printer, arg| {
            printer.ty(&arg.value.ty);
            printer.attributes(&arg.attributes);
            printer.push(" ");
            printer.value(&arg.value);
        });
        self.end_parameters(call.args.len(), call.tail == Some(Tail::MustTail) && call.ty.variadic);
        self.attributes(&call.attributes);
        if !call.bundles.is_empty() {
            self.push(" [ ");
            self.list(&call.bundles, |printer, bundle| {
                emit!(printer, "{}(", Escaped(bundle.tag.as_bytes()));
                printer.list(&bundle.operands, Self::operand);
                printer.push(")");
            });
            self.push(" ]");
        }
    }

    /// Whether this is a lifetime marker without the size that LLVM required before release 22.
    pub(super) fn lacks_size(&self, function: &str, arity: usize) -> bool {
        self.syntax.0 < 22 && arity == 1 && function.starts_with("llvm.lifetime.")
    }
}
