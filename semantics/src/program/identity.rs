//! Whether two programs are the same but for names and debug information.

use super::{Entity, Program};
use irref_ir::{Attribute, Function, FunctionType, Instruction, Metadata, Module, Node, Op, Type, Value};
use rustc_hash::FxHashMap;

/// Metadata nests no deeper than this, unless it is hostile.
const DEEPEST: u32 = 200;

struct Matcher<'m> {
    modules: [&'m Module; 2],
    /// The partner of each node so far, by address: the first module's, then the second's.
    partners: [FxHashMap<usize, usize>; 2],
}

impl Program<'_> {
    pub fn is_identical(&self, other: &Program) -> bool {
        let mut matcher = Matcher { modules: [self.module, other.module], partners: Default::default() };
        let same = |(position, (a, b)): (usize, (&super::Member, &super::Member))| {
            let named_alike = position == 0
                || (&a.entity.symbol().name, a.entity.symbol().linkage)
                    == (&b.entity.symbol().name, b.entity.symbol().linkage);
            match (a.entity, b.entity) {
                (Entity::Function(a), Entity::Function(b)) => {
                    named_alike && (a.name().starts_with("llvm.") || matcher.functions(a, b))
                }
                (a, b) => a == b,
            }
        };
        self.members.len() == other.members.len()
            && self.layout == other.layout
            && self.members.iter().zip(&other.members).enumerate().all(same)
    }
}

/// Whether two function types differ only in the names of structs.
pub(crate) fn is_same_type(a: &FunctionType, b: &FunctionType) -> bool {
    fn same(a: &Type, b: &Type) -> bool {
        match (a, b) {
            (Type::Struct(a), Type::Struct(b)) => a.packed == b.packed && all_same(&a.fields, &b.fields),
            (Type::Array(a), Type::Array(b)) => a.len == b.len && same(&a.element, &b.element),
            _ => a == b,
        }
    }
    fn all_same(a: &[Type], b: &[Type]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
    }
    a.variadic == b.variadic && same(&a.result, &b.result) && all_same(&a.params, &b.params)
}

/// Whether two instructions differ only in how vector constants are written, as `<i8 1, i8 1>` and a splat do.
fn is_respelt(a: &Op, b: &Op) -> bool {
    if a.opcode() != b.opcode() || !a.operands().any(|it| it.ty.as_vector().is_some()) {
        return false;
    }
    let mut a = a.clone();
    for (ours, theirs) in a.operands_mut().zip(b.operands()) {
        if let (Some(x), Some(y), Some(vector)) =
            (ours.as_constant(), theirs.as_constant(), ours.ty.as_vector())
            && (0..vector.len as usize).all(|lane| {
                x.member(lane, &vector.element).is_some_and(|it| Some(it) == y.member(lane, &vector.element))
            })
        {
            ours.value = theirs.value.clone();
        }
    }
    a == *b
}

fn same_attributes(a: &[Attribute], b: &[Attribute]) -> bool {
    a.len() == b.len() && a.iter().all(|attribute| b.contains(attribute))
}

impl Matcher<'_> {
    fn functions(&mut self, a: &Function, b: &Function) -> bool {
        (&a.result, a.variadic, &a.convention, a.blocks.len())
            == (&b.result, b.variadic, &b.convention, b.blocks.len())
            && a.param_types().eq(b.param_types())
            && same_attributes(&a.attributes, &b.attributes)
            && same_attributes(&a.result_attributes, &b.result_attributes)
            && a.params.iter().zip(&b.params).all(|(a, b)| same_attributes(a, b))
            && a.blocks.iter().zip(&b.blocks).all(|(a, b)| a.instructions.len() == b.instructions.len())
            && a.instructions().zip(b.instructions()).all(|(a, b)| self.instructions(a, b))
    }

    fn instructions(&mut self, a: &Instruction, b: &Instruction) -> bool {
        let attached = |it: &'_ Instruction| it.metadata.iter().filter(|(kind, _)| &**kind != "dbg").count();
        let same_operands = |matcher: &mut Self| {
            a.op.operands().zip(b.op.operands()).all(|(a, b)| match (&a.value, &b.value) {
                (Value::Metadata(a), Value::Metadata(b)) => matcher.metadata(a, b, 0),
                _ => true,
            })
        };
        a.result == b.result
            && (a.op == b.op || is_respelt(&a.op, &b.op))
            && attached(a) == attached(b)
            && (a.op.call().is_none() || same_operands(self))
            && a.metadata.iter().all(|(kind, a)| {
                &**kind == "dbg" || b.attachment(kind).is_some_and(|b| self.metadata(a, b, 0))
            })
    }

    fn metadata(&mut self, a: &Metadata, b: &Metadata, depth: u32) -> bool {
        let (Some(a), Some(b)) = (self.modules[0].node(a), self.modules[1].node(b)) else { return a == b };
        let [first, second] = [a, b].map(|node: &Node| std::ptr::from_ref(node).addr());
        match (self.partners[0].insert(first, second), self.partners[1].insert(second, first)) {
            (None, None) if a.kind.is_some() => a.kind == b.kind,
            (None, None) => {
                depth < DEEPEST
                    && a.items.len() == b.items.len()
                    && a.items.iter().zip(&b.items).all(|(a, b)| self.metadata(a, b, depth + 1))
            }
            partners => partners == (Some(second), Some(first)),
        }
    }
}
