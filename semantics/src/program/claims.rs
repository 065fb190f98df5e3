//! What attributes claim of a call as a whole, and of its use of a pointer.
//!
//! LangRef, "Function Attributes" and "Parameter Attributes": where a call site and its callee both
//! make claims, all of them hold.

use irref_ir::{Attr, Attribute, Captures, MemoryEffects, ModRef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claims {
    pub argument: ModRef,
    /// Memory that the module cannot name, `errno` included.
    pub hidden: ModRef,
    pub other: ModRef,
    pub nounwind: bool,
    pub willreturn: bool,
    pub noreturn: bool,
    pub mustprogress: bool,
    pub nofree: bool,
    pub nosync: bool,
    pub norecurse: bool,
    pub nocallback: bool,
    pub returns_twice: bool,
    pub speculatable: bool,
    pub null_is_valid: bool,
    pub creates_no_poison: bool,
}

impl Claims {
    pub const NONE: Claims = Claims {
        argument: ModRef::all(),
        hidden: ModRef::all(),
        other: ModRef::all(),
        nounwind: false,
        willreturn: false,
        noreturn: false,
        mustprogress: false,
        nofree: false,
        nosync: false,
        norecurse: false,
        nocallback: false,
        returns_twice: false,
        speculatable: false,
        null_is_valid: false,
        creates_no_poison: false,
    };

    /// These claims together with those of more attributes.
    pub fn and(mut self, attributes: &[Attribute]) -> Claims {
        for attribute in attributes {
            match *attribute {
                Attribute::Memory(MemoryEffects { argument, inaccessible, errno, other }) => {
                    self.argument &= argument;
                    self.hidden &= inaccessible | errno;
                    self.other &= other;
                }
                Attribute::Flag(Attr::NoUnwind) => self.nounwind = true,
                Attribute::Flag(Attr::WillReturn) => self.willreturn = true,
                Attribute::Flag(Attr::NoReturn) => self.noreturn = true,
                Attribute::Flag(Attr::MustProgress) => self.mustprogress = true,
                Attribute::Flag(Attr::NoFree) => self.nofree = true,
                Attribute::Flag(Attr::NoSync) => self.nosync = true,
                Attribute::Flag(Attr::NoRecurse) => self.norecurse = true,
                Attribute::Flag(Attr::NoCallback) => self.nocallback = true,
                Attribute::Flag(Attr::ReturnsTwice) => self.returns_twice = true,
                Attribute::Flag(Attr::Speculatable) => self.speculatable = true,
                Attribute::Flag(Attr::NullPointerIsValid) => self.null_is_valid = true,
                Attribute::Flag(Attr::NoCreateUndefOrPoison) => self.creates_no_poison = true,
                _ => {}
            }
        }
        self
    }

    /// Whether the call leaves no trace but its result and what it writes through its arguments. Such a
    /// call is a function of its inputs, not an event: it may be dropped, repeated or moved.
    pub fn is_functional(&self) -> bool {
        !(self.hidden | self.other).contains(ModRef::WRITE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParamClaims<'m> {
    /// What `readnone`, `readonly` and `writeonly` leave.
    pub access: ModRef,
    pub captures: Captures,
    /// What the result may capture, besides `captures`.
    pub result_captures: Captures,
    pub noalias: bool,
    pub nofree: bool,
    pub returned: bool,
    pub dead_on_unwind: bool,
    pub dead_on_return: bool,
    pub initializes: &'m [(i64, i64)],
}

impl<'m> ParamClaims<'m> {
    pub const NONE: Self = ParamClaims {
        access: ModRef::all(),
        captures: Captures::all(),
        result_captures: Captures::all(),
        noalias: false,
        nofree: false,
        returned: false,
        dead_on_unwind: false,
        dead_on_return: false,
        initializes: &[],
    };

    pub fn and(mut self, attributes: &'m [Attribute]) -> Self {
        for attribute in attributes {
            match attribute {
                Attribute::Flag(Attr::ReadNone) => self.access = ModRef::empty(),
                Attribute::Flag(Attr::ReadOnly) => self.access &= ModRef::READ,
                Attribute::Flag(Attr::WriteOnly) => self.access &= ModRef::WRITE,
                Attribute::Flag(Attr::NoAlias) => self.noalias = true,
                Attribute::Flag(Attr::NoFree) => self.nofree = true,
                Attribute::Flag(Attr::Returned) => self.returned = true,
                Attribute::Flag(Attr::DeadOnUnwind) => self.dead_on_unwind = true,
                Attribute::Flag(Attr::DeadOnReturn) => self.dead_on_return = true,
                Attribute::Initializes(ranges) => self.initializes = ranges,
                &Attribute::Captures { other, ret } => {
                    self.captures &= other;
                    self.result_captures &= other | ret;
                }
                _ => {}
            }
        }
        self
    }
}
