//! LangRef, "High Level Structure".

use crate::{
    Attachments, Attributes, Constant, Instruction, Metadata, MetadataId, Name, Node, Place, StructType, Type,
};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub data_layout: Option<Name>,
    pub triple: Option<Name>,
    pub structs: Vec<Arc<StructType>>,
    pub globals: Vec<Global>,
    pub aliases: Vec<Alias>,
    pub functions: Vec<Function>,
    pub metadata: BTreeMap<MetadataId, Arc<Node>>,
    pub named_metadata: Vec<(Name, Vec<Metadata>)>,
    /// `source_filename`, comdats and `module asm`, a line each, as written.
    pub other: Vec<Name>,
}

/// What variables, functions and aliases have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub name: Name,
    pub linkage: Linkage,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub address_space: u32,
    pub align: Option<u64>,
    /// Preemption, visibility, DLL storage and `thread_local`, as written.
    pub prefixes: Vec<Name>,
    /// `section`, `comdat`, `gc` and the like, as written.
    pub suffixes: Vec<Name>,
    pub metadata: Attachments,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Linkage {
    #[default]
    External,
    Private,
    Internal,
    AvailableExternally,
    Linkonce,
    LinkonceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnnamedAddr {
    Local,
    Global,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Global {
    pub symbol: Symbol,
    pub ty: Type,
    pub constant: bool,
    pub externally_initialized: bool,
    pub initializer: Option<Constant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alias {
    pub symbol: Symbol,
    pub is_ifunc: bool,
    pub ty: Type,
    pub target: Constant,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub symbol: Symbol,
    /// The calling convention as written; `None` is C's.
    pub convention: Option<Name>,
    pub result: Type,
    pub result_attributes: Attributes,
    /// The attributes of each parameter. Parameter `i` is `LocalId(i)`, in a declaration too.
    pub params: Vec<Attributes>,
    pub variadic: bool,
    pub attributes: Attributes,
    pub personality: Option<Constant>,
    /// The parameters, then the results of instructions. An edit may leave entries unused.
    pub locals: Vec<Local>,
    /// Empty in a declaration. The first is the entry.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Local {
    /// `None` for a numbered value.
    pub name: Option<Name>,
    pub ty: Type,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    /// `None` for a numbered block.
    pub name: Option<Name>,
    /// Phis first, a terminator last.
    pub instructions: Vec<Instruction>,
}
