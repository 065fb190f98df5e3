//! LangRef, "'tbaa' Metadata": which access tags may alias.

use irref_ir::{Metadata, Module, Node};
use rustc_hash::FxHashMap;

/// Type descriptors nest no deeper than this, unless they are cyclic.
const DEEPEST: usize = 256;

/// An access tag, as an index into its program's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tag(pub u32);

type Fields = std::rc::Rc<[(u64, u64, Tag)]>;

/// A type descriptor, known by the address of its node.
type Descriptor = usize;

#[derive(Debug)]
struct Access {
    /// The base type and offset, then each member that holds that offset, up to the root.
    path: Vec<(Descriptor, u64)>,
    /// The access type and its ancestors.
    ancestors: Vec<Descriptor>,
}

#[derive(Debug, Default)]
pub(crate) struct Types {
    tags: FxHashMap<usize, Option<Tag>>,
    accesses: Vec<Access>,
    fields: FxHashMap<usize, Fields>,
    answers: FxHashMap<(Tag, Tag), bool>,
}

fn number(item: &Metadata) -> Option<u64> {
    match item {
        Metadata::Value(operand) => operand.as_u64(),
        _ => None,
    }
}

/// The repeated application of the LangRef's `ImmediateParent`.
fn path<'m>(module: &'m Module, mut node: &'m Node, mut offset: u64) -> Option<Vec<(Descriptor, u64)>> {
    let mut path = Vec::new();
    while path.len() < DEEPEST {
        path.push((std::ptr::from_ref(node).addr(), offset));
        // The sized format puts the parent first, and gives each field a size too.
        let (parent, fields) = match node.items.first().and_then(|first| module.node(first)) {
            Some(parent) if node.items.len() >= 3 => (Some(parent), node.items[3..].chunks(3)),
            _ => (None, node.items.get(1..)?.chunks(2)),
        };
        let start = |field: &[Metadata]| field.get(1).and_then(number).unwrap_or(0);
        match (fields.rev().find(|field| start(field) <= offset), parent) {
            (Some(field), _) => (node, offset) = (module.node(&field[0])?, offset - start(field)),
            (None, Some(parent)) => node = parent,
            (None, None) => return Some(path),
        }
    }
    None
}

impl Types {
    /// `None` for a malformed tag, which says nothing.
    pub fn tag(&mut self, module: &Module, metadata: &Metadata) -> Option<Tag> {
        let node = module.node(metadata)?;
        *self.tags.entry(std::ptr::from_ref(node).addr()).or_insert_with(|| {
            let (base, access, offset) = match &node.items[..] {
                [Metadata::Text(_), ..] => (node, node, 0),
                [base, access, offset, ..] => (module.node(base)?, module.node(access)?, number(offset)?),
                _ => return None,
            };
            let ancestors = path(module, access, 0)?.into_iter().map(|(ty, _)| ty).collect();
            self.accesses.push(Access { path: path(module, base, offset)?, ancestors });
            Some(Tag(self.accesses.len() as u32 - 1))
        })
    }

    /// The byte ranges of `!tbaa.struct`, each as an offset, a size and a tag.
    pub fn fields(&mut self, module: &Module, metadata: &Metadata) -> Fields {
        let items = module.node(metadata).map_or(&[][..], |node| &node.items);
        if let Some(fields) = self.fields.get(&items.as_ptr().addr()) {
            return fields.clone();
        }
        let mut field = |it: &[Metadata]| Some((number(&it[0])?, number(&it[1])?, self.tag(module, &it[2])?));
        let fields: Fields = items.chunks_exact(3).filter_map(&mut field).collect();
        self.fields.insert(items.as_ptr().addr(), fields.clone());
        fields
    }

    pub fn may_alias(&mut self, a: Tag, b: Tag) -> bool {
        *self.answers.entry((a, b)).or_insert_with(|| {
            let (a, b) = (&self.accesses[a.0 as usize], &self.accesses[b.0 as usize]);
            let reaches = |from: &Access, to: &Access| from.path.contains(&to.path[0]);
            a.ancestors.last() != b.ancestors.last() || reaches(a, b) || reaches(b, a)
        })
    }
}
