//! Three reasons to believe that a store leaves a load's bytes alone.

use super::edit::*;
use irref_ir::*;

#[derive(Clone, Copy)]
pub enum Evidence {
    /// The pointers derive from different allocations.
    Provenance,
    /// The accesses have unrelated `!tbaa` types.
    Tbaa,
    /// One pointer derives from a `noalias` parameter, and the other from something else.
    NoAlias,
}

/// What a pointer derives from, by `getelementptr` alone.
#[derive(PartialEq)]
enum Origin<'a> {
    Alloca(LocalId),
    Global(&'a Name),
    Parameter(LocalId),
}

/// How many steps are followed through offsets, or up the tree of types.
const MAX_DEPTH: usize = 32;

pub struct AliasAnalysis {
    evidence: Evidence,
    definitions: Definitions,
}

impl AliasAnalysis {
    pub fn new(editor: &Editor, evidence: Evidence) -> AliasAnalysis {
        AliasAnalysis { evidence, definitions: editor.definitions() }
    }

    /// Whether `other` is taken not to change what `load` reads.
    pub fn spares(&self, editor: &Editor, other: &Instruction, load: &Instruction) -> bool {
        match &other.op {
            Op::Store { .. } => self.are_apart(editor, other, load).unwrap_or(false),
            Op::Load { .. } => plain_address(&other.op).is_some(),
            Op::Phi { .. } | Op::Freeze { .. } | Op::Cast { .. } | Op::Alloca { .. } => true,
            Op::Br { .. } | Op::CondBr { .. } | Op::Switch { .. } => true,
            op => is_arithmetic(op),
        }
    }

    fn are_apart(&self, editor: &Editor, a: &Instruction, b: &Instruction) -> Option<bool> {
        let (p, q) = (plain_address(&a.op)?, plain_address(&b.op)?);
        let origins = || Some([self.origin(editor, p)?, self.origin(editor, q)?]).filter(|[p, q]| p != q);
        Some(match self.evidence {
            Evidence::Provenance => {
                matches!(origins()?, [Origin::Alloca(_), _] | [_, Origin::Alloca(_)] | [Origin::Global(_), Origin::Global(_)])
            }
            Evidence::NoAlias => origins()?.iter().any(|origin| {
                let noalias = Attribute::Flag(Attr::NoAlias);
                matches!(origin, Origin::Parameter(id) if editor.function.params[id.index()].contains(&noalias))
            }),
            Evidence::Tbaa => {
                let (a, b) = (ancestry(editor.module, a)?, ancestry(editor.module, b)?);
                a.last() == b.last() && !a.contains(&b[0]) && !b.contains(&a[0])
            }
        })
    }

    fn origin<'e>(&self, editor: &'e Editor, mut pointer: &'e Operand) -> Option<Origin<'e>> {
        for _ in 0..MAX_DEPTH {
            return match (self.definitions.op(editor.function, pointer), &pointer.value) {
                (Some(Op::GetElementPtr { pointer: base, .. }), _) => {
                    pointer = base;
                    continue;
                }
                (Some(Op::Alloca { .. }), Value::Local(id)) => Some(Origin::Alloca(*id)),
                (None, Value::Local(id)) => Some(Origin::Parameter(*id)),
                (None, Value::Const(Constant::Global(name))) => {
                    editor.module.global(name).map(|_| Origin::Global(name))
                }
                _ => None,
            };
        }
        None
    }
}

/// The type that an instruction accesses, then its parents up to the root. LangRef, "'tbaa' Metadata".
fn ancestry<'m>(module: &'m Module, access: &'m Instruction) -> Option<Vec<&'m Node>> {
    let node = |metadata: &'m Metadata| match metadata {
        Metadata::Ref(id) => module.metadata.get(id).map(|node| &**node),
        Metadata::Node(node) => Some(&**node),
        _ => None,
    };
    // A tag has its access type, and a scalar type its parent, in second place.
    let second = |of: &&'m Node| node(of.items.get(1)?);
    let accessed = second(&node(access.attachment("tbaa")?)?)?;
    let types: Vec<_> = std::iter::successors(Some(accessed), second).take(MAX_DEPTH).collect();
    (types.len() < MAX_DEPTH).then_some(types)
}
