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
    AlwaysInline,
    Builtin,
    Cold,
    Convergent,
    #[strum(serialize = "coro_elide_safe")]
    CoroElideSafe,
    #[strum(serialize = "coro_only_destroy_when_complete")]
    CoroOnlyDestroyWhenComplete,
    #[strum(serialize = "dead_on_return")]
    DeadOnReturn,
    #[strum(serialize = "dead_on_unwind")]
    DeadOnUnwind,
    #[strum(serialize = "disable_sanitizer_instrumentation")]
    DisableSanitizerInstrumentation,
    #[strum(serialize = "fn_ret_thunk_extern")]
    FnRetThunkExtern,
    Hot,
    #[strum(serialize = "hybrid_patchable")]
    HybridPatchable,
    ImmArg,
    InlineHint,
    InReg,
    JumpTable,
    MinSize,
    MustProgress,
    Naked,
    Nest,
    NoAlias,
    NoBuiltin,
    NoCallback,
    #[strum(serialize = "nocf_check")]
    NoCfCheck,
    NoCreateUndefOrPoison,
    NoDivergenceSource,
    NoDuplicate,
    NoExt,
    NoFree,
    NoImplicitFloat,
    NoInline,
    NoMerge,
    NonLazyBind,
    NonNull,
    NoProfile,
    NoRecurse,
    NoRedZone,
    NoReturn,
    #[strum(serialize = "nosanitize_bounds")]
    NoSanitizeBounds,
    #[strum(serialize = "nosanitize_coverage")]
    NoSanitizeCoverage,
    NoSync,
    NoUndef,
    NoUnwind,
    #[strum(serialize = "null_pointer_is_valid")]
    NullPointerIsValid,
    OptDebug,
    OptForFuzzing,
    OptNone,
    OptSize,
    PresplitCoroutine,
    ReadNone,
    ReadOnly,
    Returned,
    #[strum(serialize = "returns_twice")]
    ReturnsTwice,
    SafeStack,
    #[strum(serialize = "sanitize_address")]
    SanitizeAddress,
    #[strum(serialize = "sanitize_alloc_token")]
    SanitizeAllocToken,
    #[strum(serialize = "sanitize_hwaddress")]
    SanitizeHwAddress,
    #[strum(serialize = "sanitize_memory")]
    SanitizeMemory,
    #[strum(serialize = "sanitize_memtag")]
    SanitizeMemTag,
    #[strum(serialize = "sanitize_numerical_stability")]
    SanitizeNumericalStability,
    #[strum(serialize = "sanitize_realtime")]
    SanitizeRealtime,
    #[strum(serialize = "sanitize_realtime_blocking")]
    SanitizeRealtimeBlocking,
    #[strum(serialize = "sanitize_thread")]
    SanitizeThread,
    #[strum(serialize = "sanitize_type")]
    SanitizeType,
    ShadowCallStack,
    SignExt,
    SkipProfile,
    Speculatable,
    #[strum(serialize = "speculative_load_hardening")]
    SpeculativeLoadHardening,
    Ssp,
    SspReq,
    SspStrong,
    StrictFp,
    SwiftAsync,
    SwiftError,
    SwiftSelf,
    WillReturn,
    Writable,
    WriteOnly,
    ZeroExt,
}

impl Attr {
    /// The first LLVM release that knows the attribute; 15 stands for any earlier one too.
    pub fn since(self) -> u32 {
        use Attr::*;
        match self {
            SkipProfile => 16,
            CoroOnlyDestroyWhenComplete | DeadOnUnwind | OptDebug | Writable => 18,
            HybridPatchable | SanitizeNumericalStability => 19,
            CoroElideSafe | NoDivergenceSource | NoExt => 20,
            SanitizeRealtime | SanitizeRealtimeBlocking | SanitizeType => 20,
            DeadOnReturn => 21,
            NoCreateUndefOrPoison | SanitizeAllocToken => 22,
            _ => 15,
        }
    }
}

impl From<Attr> for Attribute {
    fn from(flag: Attr) -> Attribute {
        Attribute::Flag(flag)
    }
}

/// The keywords of `nofpclass` with their masks. A group comes before its members.
pub(crate) const FLOAT_CLASSES: [(&str, u16); 16] = [
    ("all", 0x3ff),
    ("nan", 0x3),
    ("snan", 0x1),
    ("qnan", 0x2),
    ("inf", 0x204),
    ("ninf", 0x4),
    ("pinf", 0x200),
    ("zero", 0x60),
    ("nzero", 0x20),
    ("pzero", 0x40),
    ("sub", 0x90),
    ("nsub", 0x10),
    ("psub", 0x80),
    ("norm", 0x108),
    ("nnorm", 0x8),
    ("pnorm", 0x100),
];

/// The keywords of `captures`. A component comes before the weaker one that it includes.
pub(crate) const CAPTURE_COMPONENTS: [(&str, Captures); 4] = [
    ("address", Captures::ADDRESS),
    ("address_is_null", Captures::ADDRESS_IS_NULL),
    ("provenance", Captures::PROVENANCE),
    ("read_provenance", Captures::READ_PROVENANCE),
];

/// The keywords of `memory`, indexed by the bits of a [`ModRef`].
pub(crate) const ACCESS_KINDS: [&str; 4] = ["none", "read", "write", "readwrite"];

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

impl MemoryEffects {
    /// The same access to every kind of location.
    pub const fn everywhere(access: ModRef) -> MemoryEffects {
        MemoryEffects { argument: access, inaccessible: access, errno: access, other: access }
    }
}
