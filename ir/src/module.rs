//! LangRef, "High Level Structure".

use crate::{
    Attachments, Attributes, Constant, DataLayout, Instruction, Metadata, MetadataId, Name, Node, Place,
    StructType, Type,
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

impl Module {
    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| &*function.symbol.name == name)
    }

    pub fn function_mut(&mut self, name: &str) -> Option<&mut Function> {
        self.functions.iter_mut().find(|function| &*function.symbol.name == name)
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        self.globals.iter().find(|global| &*global.symbol.name == name)
    }

    pub fn alias(&self, name: &str) -> Option<&Alias> {
        self.aliases.iter().find(|alias| &*alias.symbol.name == name)
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| !function.is_declaration())
    }

    /// Every variable, alias and function.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        let globals = self.globals.iter().map(|global| &global.symbol);
        let aliases = self.aliases.iter().map(|alias| &alias.symbol);
        globals.chain(aliases).chain(self.functions.iter().map(|function| &function.symbol))
    }

    /// The data layout. The verifier rejects a malformed one, which reads here as the default.
    pub fn layout(&self) -> DataLayout {
        self.data_layout.as_deref().and_then(|text| DataLayout::parse(text).ok()).unwrap_or_default()
    }

    /// The node that `metadata` is or refers to.
    pub fn node<'a>(&'a self, metadata: &'a Metadata) -> Option<&'a Node> {
        match metadata {
            Metadata::Ref(id) => self.metadata.get(id).map(|node| &**node),
            Metadata::Node(node) => Some(node),
            _ => None,
        }
    }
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

impl Linkage {
    /// Whether no other module can name the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Linkage::Private | Linkage::Internal)
    }

    /// Whether a compiler may drop the definition when its own module no longer uses it.
    pub fn is_discardable(self) -> bool {
        self.is_local() || matches!(self, Self::AvailableExternally | Self::Linkonce | Self::LinkonceOdr)
    }

    /// Whether the linker may put a definition with another meaning in its place.
    pub fn is_interposable(self) -> bool {
        matches!(self, Linkage::Linkonce | Linkage::Weak | Linkage::Common | Linkage::ExternWeak)
    }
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
