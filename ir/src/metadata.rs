//! LangRef, "Metadata".

use crate::{Name, Operand};
use std::sync::Arc;

/// The number of a node, `!7`: a key of `Module::metadata`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MetadataId(pub u32);

/// The nodes attached to an item, each under its kind, such as `tbaa`.
pub type Attachments = Vec<(Name, Metadata)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    Text(Name),
    Value(Operand),
    Ref(MetadataId),
    Node(Arc<Node>),
    /// A field of a specialized node that is a number, a keyword or a set of flags, as written.
    Word(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub distinct: bool,
    /// The name of a specialized node, such as `DILocation`; `None` for `!{...}`.
    pub kind: Option<Name>,
    pub items: Vec<Metadata>,
    /// The field name of each item of a specialized node; empty where items have none.
    pub labels: Arc<[Name]>,
}

impl Node {
    /// The field of a specialized node that has this name, such as `line`.
    pub fn field(&self, label: &str) -> Option<&Metadata> {
        self.items.get(self.labels.iter().position(|name| &**name == label)?)
    }
}
