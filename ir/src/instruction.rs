//! LangRef, "Instruction Reference".

use crate::{Attachments, Attributes, Bits, Constant, FunctionType, Metadata, Name, Place, Type};
use std::sync::Arc;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// An index into `Function::locals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// An index into `Function::blocks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Local(LocalId),
    Const(Constant),
    /// An argument of type `metadata`.
    Metadata(Arc<Metadata>),
    /// An inline assembler callee, as written from `asm` on.
    Asm(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// Present exactly when the instruction yields a value.
    pub result: Option<LocalId>,
    pub op: Op,
    pub metadata: Attachments,
    /// Where the opcode stands.
    pub place: Place,
}

bitflags::bitflags! {
    /// The flags that an instruction may carry. `inbounds` implies `nusw`, and is stored with it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;
    }
}

impl Flags {
    /// What `fast` stands for.
    pub const FAST: Flags = Flags::from_bits_truncate(0x7f << 8);

    /// Each flag with its keyword, in the order in which LLVM writes them.
    pub const KEYWORDS: [(Flags, &str); 15] = [
        (Flags::INBOUNDS, "inbounds"),
        (Flags::NUSW, "nusw"),
        (Flags::NUW, "nuw"),
        (Flags::NSW, "nsw"),
        (Flags::EXACT, "exact"),
        (Flags::DISJOINT, "disjoint"),
        (Flags::NNEG, "nneg"),
        (Flags::SAMESIGN, "samesign"),
        (Flags::REASSOC, "reassoc"),
        (Flags::NNAN, "nnan"),
        (Flags::NINF, "ninf"),
        (Flags::NSZ, "nsz"),
        (Flags::ARCP, "arcp"),
        (Flags::CONTRACT, "contract"),
        (Flags::AFN, "afn"),
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary {
        op: BinaryOp,
        flags: Flags,
        lhs: Operand,
        rhs: Operand,
    },
    FNeg {
        flags: Flags,
        value: Operand,
    },
    ICmp {
        predicate: IntPredicate,
        flags: Flags,
        lhs: Operand,
        rhs: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        flags: Flags,
        lhs: Operand,
        rhs: Operand,
    },
    Cast {
        op: CastOp,
        flags: Flags,
        value: Operand,
        to: Type,
    },
    Select {
        flags: Flags,
        condition: Operand,
        then: Operand,
        otherwise: Operand,
    },
    Phi {
        flags: Flags,
        ty: Type,
        incoming: Vec<(Operand, BlockId)>,
    },
    Freeze {
        value: Operand,
    },
    ExtractValue {
        aggregate: Operand,
        indices: Vec<u32>,
    },
    InsertValue {
        aggregate: Operand,
        value: Operand,
        indices: Vec<u32>,
    },
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    InsertElement {
        vector: Operand,
        value: Operand,
        index: Operand,
    },
    ShuffleVector {
        lhs: Operand,
        rhs: Operand,
        mask: Operand,
    },
    Alloca {
        ty: Type,
        count: Option<Operand>,
        align: Option<u64>,
        address_space: u32,
    },
    Load {
        ty: Type,
        pointer: Operand,
        access: Access,
    },
    Store {
        value: Operand,
        pointer: Operand,
        access: Access,
    },
    GetElementPtr {
        flags: Flags,
        ty: Type,
        pointer: Operand,
        indices: Vec<Operand>,
    },
    Fence {
        ordering: Ordering,
        scope: Option<Name>,
    },
    CmpXchg(Box<CmpXchg>),
    AtomicRmw {
        op: RmwOp,
        pointer: Operand,
        value: Operand,
        access: Access,
    },
    VaArg {
        list: Operand,
        ty: Type,
    },
    Call(Box<Call>),
    LandingPad {
        ty: Type,
        cleanup: bool,
        clauses: Vec<(Clause, Operand)>,
    },
    Ret {
        value: Option<Operand>,
    },
    Br {
        target: BlockId,
    },
    CondBr {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch {
        value: Operand,
        default: BlockId,
        cases: Vec<(Bits, BlockId)>,
    },
    IndirectBr {
        address: Operand,
        targets: Vec<BlockId>,
    },
    Invoke {
        call: Box<Call>,
        normal: BlockId,
        unwind: BlockId,
    },
    Resume {
        value: Operand,
    },
    Unreachable,
    /// `callbr` and the Windows exception instructions.
    Other(Box<OtherOp>),
}

/// An instruction that is parsed, verified and printed, and no more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OtherOp {
    pub opcode: Name,
    pub ty: Type,
    pub is_terminator: bool,
    pub parts: Vec<OtherPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OtherPart {
    Text(Name),
    Operand(Operand),
    Block(BlockId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// `None` stands for the data layout's alignment.
    pub align: Option<u64>,
    pub volatile: bool,
    pub ordering: Option<Ordering>,
    pub scope: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CmpXchg {
    pub pointer: Operand,
    pub expected: Operand,
    pub new: Operand,
    pub weak: bool,
    pub access: Access,
    pub failure_ordering: Ordering,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub callee: Operand,
    pub ty: Arc<FunctionType>,
    pub args: Vec<Argument>,
    pub flags: Flags,
    pub tail: Option<Tail>,
    /// The calling convention as written; `None` is C's.
    pub convention: Option<Name>,
    pub result_attributes: Attributes,
    pub attributes: Attributes,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub value: Operand,
    pub attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Name,
    pub operands: Vec<Operand>,
}

/// Defines an enum whose variants are spelt in IR as their names in lower case.
macro_rules! keywords {
    ($name:ident: $($(#[$meta:meta])* $variant:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, Display, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "lowercase")]
        pub enum $name { $($(#[$meta])* $variant),* }
    };
}

keywords!(BinaryOp: Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem);
keywords!(IntPredicate: Eq Ne Ugt Uge Ult Ule Sgt Sge Slt Sle);
// In LLVM's order: a predicate's number has bit 0 for equal, 1 for greater, 2 for less and 3 for unordered.
keywords!(FloatPredicate: False Oeq Ogt Oge Olt Ole One Ord Uno Ueq Ugt Uge Ult Ule Une True);
keywords!(CastOp: Trunc ZExt SExt FpTrunc FpExt FpToUi FpToSi UiToFp SiToFp PtrToInt PtrToAddr IntToPtr
    BitCast AddrSpaceCast);
keywords!(Ordering: Unordered Monotonic Acquire Release
    #[strum(serialize = "acq_rel")] AcqRel #[strum(serialize = "seq_cst")] SeqCst);
keywords!(RmwOp: Xchg Add Sub And Nand Or Xor Max Min UMax UMin FAdd FSub FMax FMin FMaximum FMinimum
    #[strum(serialize = "uinc_wrap")] UIncWrap #[strum(serialize = "udec_wrap")] UDecWrap
    #[strum(serialize = "usub_cond")] USubCond #[strum(serialize = "usub_sat")] USubSat);
keywords!(Tail: Tail MustTail NoTail);
keywords!(Clause: Catch Filter);
