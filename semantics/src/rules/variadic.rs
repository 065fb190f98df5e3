//! LangRef, "Variable Argument Handling Intrinsics" and "'va_arg' Instruction".
//!
//! Front ends expand `va_arg` by the platform's ABI, so a `va_list` has its real layout. It says that the
//! registers are used up, and that every argument lies in the area on the stack.

use super::access::Reach;
use crate::machine::{Invocation, Machine, Step};
use crate::memory::{Byte, Initial, Storage};
use crate::value::{Kind, Scalar, Value};
use irref_ir::{Attribute, Operand, Type};
use irref_terms::Term;

/// The layout of a `va_list`.
struct List {
    size: u64,
    /// Where the pointer to the next argument is.
    cursor: u64,
    /// Its 32-bit fields, each with an offset and the value that says that no register is left.
    counters: &'static [(u64, u64)],
}

/// The System V ABI for AMD64, "Variable Argument Lists".
const X86_64: List = List { size: 24, cursor: 8, counters: &[(0, 48), (4, 176)] };
/// The Procedure Call Standard for the Arm 64-bit Architecture, "Variable argument lists".
const AARCH64: List = List { size: 32, cursor: 0, counters: &[(24, 0), (28, 0)] };

impl<'a> Machine<'a> {
    fn list(&self) -> List {
        let triple = self.program.module.triple.as_deref().unwrap_or("");
        match triple.split('-').next() {
            Some("x86_64") if !triple.contains("windows") => X86_64,
            Some("aarch64") if triple.contains("linux") => AARCH64,
            _ => List { size: self.word(), cursor: 0, counters: &[] },
        }
    }

    fn word(&self) -> u64 {
        u64::from(self.memory.pointer_bits() / 8).max(1)
    }

    /// The size and the alignment of an argument's slot.
    fn slot(&self, ty: &Type) -> (u64, u64) {
        let layout = &self.program.layout;
        (layout.alloc_size(ty).next_multiple_of(self.word()), layout.align(ty).max(self.word()))
    }

    /// Copies the arguments that have no parameter to a new area.
    pub fn lay_out_variadic(&mut self, call: &Invocation<'a>) -> Step<Scalar> {
        let (mut size, mut slots) = (0u64, Vec::new());
        for (index, argument) in call.call.args.iter().enumerate().skip(call.call.ty.params.len()) {
            let copied = argument
                .attributes
                .iter()
                .find_map(|it| if let Attribute::ByVal(ty) = it { Some(ty) } else { None });
            let (len, align) = self.slot(copied.unwrap_or(call.ty(index)));
            slots.push((index, size.next_multiple_of(align), copied));
            size = size.next_multiple_of(align) + len;
        }
        let block = self.memory.allocate(
            Storage::Stack,
            self.size(size),
            64,
            Initial::Uniform(Byte::Undef),
            self.thread.guard,
            self.site,
        );
        let area = self.memory.pointer(block);
        for (index, offset, copied) in slots {
            let slot = Reach::to(self.offset(area, self.size(offset)));
            match copied {
                Some(ty) => {
                    _ = self.memmove(
                        slot,
                        Reach::to(call.arg(index)),
                        self.size(self.program.layout.alloc_size(ty)),
                        false,
                    )?
                }
                None => self
                    .shape(call.ty(index))
                    .and_then(|shape| self.store_value(slot, &shape, &call.args[index]))?,
            }
        }
        Ok(area)
    }

    fn field(&self, list: Scalar, offset: u64) -> Reach {
        Reach::to(self.offset(list, self.size(offset)))
    }

    pub(super) fn va_start(&mut self, list: Scalar) -> Step {
        let Some(area) = self.frame.variadic else {
            return self.ub_if(Term::TRUE, "`va_start` in a function that is not variadic");
        };
        let List { size, cursor, counters } = self.list();
        self.memset(Reach::to(list), Term::zero(8).into(), self.size(size))?;
        for &(offset, value) in counters {
            self.store_scalar(self.field(list, offset), Kind::Int(32), Term::constant(32, value).into())?;
        }
        self.store_scalar(self.field(list, cursor), Kind::Pointer(area.width()), area)
    }

    pub(super) fn va_end(&mut self, list: Scalar) -> Step {
        self.memset(Reach::to(list), Scalar::poison(8), self.size(self.list().size)).map(drop)
    }

    pub(super) fn va_copy(&mut self, to: Scalar, from: Scalar) -> Step {
        self.memmove(Reach::to(to), Reach::to(from), self.size(self.list().size), true).map(drop)
    }

    pub fn va_arg(&mut self, list: &'a Operand, ty: &Type) -> Step<Value> {
        let (list, shape, (size, align)) = (self.scalar(list)?, self.shape(ty)?, self.slot(ty));
        let (field, kind) = (self.field(list, self.list().cursor), Kind::Pointer(list.width()));
        let mut cursor = self.read_scalar(field, kind)?;
        if align > self.word() {
            cursor = self.offset(cursor, -self.misalignment(&cursor, align) & self.size(align - 1));
        }
        self.store_scalar(field, kind, self.offset(cursor, self.size(size)))?;
        self.read_value(Reach::to(cursor), &shape)
    }
}
