//! LangRef, "Parameter Attributes" and "Function Attributes".
//!
//! Old spellings are read as today's: `nocapture` is `captures(none)`, and on a function `readnone`,
//! `argmemonly` and their kin are `memory(...)`.

use crate::{Bits, Name, Type};

pub type Attributes = Vec<Attribute>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// An attribute without arguments.
    Flag(Attr),
    Align(u64),
    Dereferenceable(u64),
    DereferenceableOrNull(u64),
    /// The half-open, wrapping range `low..high`.
    Range {
        width: u32,
        low: Bits,
        high: Bits,
    },
    /// The test mask of `llvm.is.fpclass`.
    NoFpClass(u16),
    Captures {
        other: Captures,
        ret: Captures,
    },
    Memory(MemoryEffects),
    Initializes(Vec<(i64, i64)>),
    ByVal(Type),
    ByRef(Type),
    SRet(Type),
    AllocSize(u32, Option<u32>),
    /// The text between the quotes, such as `alloc,zeroed`.
    AllocKind(Name),
    VScaleRange(u32, Option<u32>),
    /// `"key"` or `"key"="value"`.
    Text(Name, Option<Name>),
    /// Any other attribute with arguments: its keyword, and what follows it as written.
    Other(Name, Name),
}

/// Every attribute of LLVM 15 to 22 that takes no argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Attr {
    AllocAlign,
    AllocPtr,
    Builtin,
    #[strum(serialize = "dead_on_return")]
    DeadOnReturn,
    #[strum(serialize = "dead_on_unwind")]
    DeadOnUnwind,
    ImmArg,
    InReg,
    MustProgress,
    Naked,
    Nest,
    NoAlias,
    NoBuiltin,
    NoCallback,
    NoCreateUndefOrPoison,
    NoFree,
    NoInline,
    NonNull,
    NoRecurse,
    NoReturn,
    NoSync,
    NoUndef,
    NoUnwind,
    #[strum(serialize = "null_pointer_is_valid")]
    NullPointerIsValid,
    PresplitCoroutine,
    ReadNone,
    ReadOnly,
    Returned,
    #[strum(serialize = "returns_twice")]
    ReturnsTwice,
    SignExt,
    Speculatable,
    StrictFp,
    SwiftError,
    WillReturn,
    Writable,
    WriteOnly,
    ZeroExt,
}

bitflags::bitflags! {
    /// The components of a pointer that may be captured. A stronger one includes the weaker one's bit.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captures: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 3;
        const READ_PROVENANCE = 4;
        const PROVENANCE = 12;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

/// What `memory(...)` permits for each kind of location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    pub argument: ModRef,
    pub inaccessible: ModRef,
    pub errno: ModRef,
    pub other: ModRef,
}
