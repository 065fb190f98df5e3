//! Whether a compiler left a function as it was. It renumbers, reorders and respells even then.

use irref_ir::{
    Attachments, Attribute, Constant, Function, Metadata, Module, Name, Op, Operand, Type, Value,
};
use irref_semantics::Subject;

/// Whether the two functions, and all that they refer to, differ only in spelling. In doubt they differ.
pub fn is_unchanged(source: Subject, target: Subject) -> bool {
    let mut pair =
        Pair { old: source.module, new: target.module, symbols: vec![source.function.name().clone()] };
    let mut is_same = pair.functions(source.function, target.function);
    let mut next = 1;
    while is_same && let Some(name) = pair.symbols.get(next).cloned() {
        is_same = pair.symbol(&name);
        next += 1;
    }
    is_same && (source.module.data_layout.is_none() || source.module.data_layout == target.module.data_layout)
}

struct Pair<'m> {
    old: &'m Module,
    new: &'m Module,
    /// Those that have been met.
    symbols: Vec<Name>,
}

impl Pair<'_> {
    fn symbol(&mut self, name: &str) -> bool {
        match (
            self.old.function(name).zip(self.new.function(name)),
            self.old.global(name).zip(self.new.global(name)),
        ) {
            (Some((old, new)), _) => self.functions(old, new),
            (_, Some((old, new))) => {
                let initializers = old.initializer.as_ref().zip(new.initializer.as_ref());
                (&old.symbol, &old.ty, old.constant) == (&new.symbol, &new.ty, new.constant)
                    && initializers
                        .map_or(old.initializer == new.initializer, |(a, b)| self.constants(a, b, &old.ty))
            }
            _ => false,
        }
    }

    fn functions(&mut self, old: &Function, new: &Function) -> bool {
        let lengths =
            |function: &Function| function.blocks.iter().map(|it| it.instructions.len()).collect::<Vec<_>>();
        let has_same_head = lengths(old) == lengths(new)
            && old.ty() == new.ty()
            && (old.symbol.linkage, &old.convention, &old.personality)
                == (new.symbol.linkage, &new.convention, &new.personality)
            && same_set(&old.attributes, &new.attributes)
            && same_set(&old.result_attributes, &new.result_attributes)
            && old.params.iter().zip(&new.params).all(|(old, new)| same_set(old, new));
        if !has_same_head {
            return false;
        }
        let pairs = || old.instructions().zip(new.instructions());
        let mut twins: Vec<_> = (0..old.locals.len() as u32).map(irref_ir::LocalId).collect();
        pairs()
            .filter_map(|(old, new)| old.result.zip(new.result))
            .for_each(|(old, new)| twins[old.index()] = new);
        pairs().all(|(old, new)| {
            let operands = |(old, new): (&Operand, &Operand)| match (&old.value, &new.value) {
                (Value::Local(old), Value::Local(new)) => twins[old.index()] == *new,
                (Value::Const(a), Value::Const(b)) => old.ty == new.ty && self.constants(a, b, &old.ty),
                _ => false,
            };
            old.op.operands().zip(new.op.operands()).all(operands)
                && same_but_for_operands(&old.op, &new.op)
                && self.attachments(&old.metadata, &new.metadata)
        })
    }

    fn constants(&mut self, old: &Constant, new: &Constant, ty: &Type) -> bool {
        match (old, ty.member_count()) {
            (Constant::Global(name), _) => {
                // LLVM gives an intrinsic its own attributes, whatever is declared.
                if !name.starts_with("llvm.") && !self.symbols.contains(name) {
                    self.symbols.push(name.clone());
                }
                old == new
            }
            (Constant::Expr(_) | Constant::BlockAddress(..) | Constant::Other(_), _) => false,
            (Constant::Zero | Constant::Bytes(_) | Constant::Undef | Constant::Poison, _) if old == new => {
                true
            }
            (_, Some(count)) => (0..count).all(|index| {
                let Some(ty) = ty.member(index) else { return false };
                let members = old.member(index as usize, ty).zip(new.member(index as usize, ty));
                members.is_some_and(|(old, new)| self.constants(&old, &new, ty))
            }),
            _ => old == new,
        }
    }

    fn attachments(&self, old: &Attachments, new: &Attachments) -> bool {
        /// Enough for type-based aliasing. Nodes that refer to themselves run into it.
        const DEPTH: u32 = 8;
        let has = |(kind, old): &(Name, Metadata)| {
            new.iter().any(|it| it.0 == *kind && self.metadata(old, &it.1, DEPTH))
        };
        old.len() == new.len() && old.iter().all(has)
    }

    fn metadata(&self, old: &Metadata, new: &Metadata, depth: u32) -> bool {
        match (self.old.node(old), self.new.node(new)) {
            (None, None) => old == new,
            (Some(old), Some(new)) if depth > 0 && !old.distinct && !new.distinct => {
                (&old.kind, old.items.len()) == (&new.kind, new.items.len())
                    && old.items.iter().zip(&new.items).all(|(old, new)| self.metadata(old, new, depth - 1))
            }
            _ => false,
        }
    }
}

fn same_set(old: &[Attribute], new: &[Attribute]) -> bool {
    old.iter().all(|it| new.contains(it)) && new.iter().all(|it| old.contains(it))
}

fn same_but_for_operands(old: &Op, new: &Op) -> bool {
    let mut old = old.clone();
    old.operands_mut().zip(new.operands()).for_each(|(old, new)| old.value = new.value.clone());
    old == *new
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(source: &str, from: &str, to: &str) -> bool {
        assert!(source.contains(from));
        let [source, target] = [source, &source.replace(from, to)].map(|text| irref_ir::parse(text).unwrap());
        is_unchanged(Subject::named(&source, "f").unwrap(), Subject::named(&target, "f").unwrap())
    }

    #[test]
    fn only_spelling_may_differ() {
        let source = "@g = constant [2 x i8] [i8 0, i8 0]
            define internal i8 @callee() { ret i8 5 }
            define <2 x i8> @f(ptr nonnull noundef %p, <2 x i8> %x) {
              %a = add nsw <2 x i8> %x, <i8 1, i8 1>
              %b = load i8, ptr @g, !range !7
              %c = call i8 @callee()
              ret <2 x i8> %a
            }
            !7 = !{i8 0, i8 9}";
        for (from, to) in [
            ("%a", "%z"),
            ("!7", "!0"),
            ("nonnull noundef", "noundef nonnull"),
            ("<i8 1, i8 1>", "splat (i8 1)"),
            ("[i8 0, i8 0]", "zeroinitializer"),
        ] {
            assert!(compare(source, from, to), "{to}");
        }
        for (from, to) in [
            ("nsw", "nuw"),
            ("nonnull ", ""),
            ("i8 1>", "i8 poison>"),
            ("i8 0]", "i8 1]"),
            ("i8 5", "i8 6"),
            ("i8 9", "i8 8"),
            ("ret <2 x i8> %a", "ret <2 x i8> %x"),
        ] {
            assert!(!compare(source, from, to), "{to}");
        }
    }
}
