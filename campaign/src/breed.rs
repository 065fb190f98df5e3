//! The programs of a batch, round by round: new ones, and variations on those that made the compiler do
//! something new.
//!
//! Nothing is carried from one batch to the next, so a batch is the same whichever thread or machine runs it.

use crate::generate::{self, Mix};
use crate::{Dice, edit, mutate, shape};
use irref_ir::{Constant, Function, Module, Name};
use rustc_hash::FxHashSet;

/// Rewrites show best in short functions, and mutation only ever adds to them.
const MAX_PARENT_INSTRUCTIONS: usize = 24;

pub(crate) struct Breeder {
    mix: Mix,
    /// The parents, the programs of the latest round, and what they need.
    stock: Module,
    parents: Vec<Name>,
    /// The percentage of programs that are variations, once there are parents.
    variations: u32,
    seen: FxHashSet<u64>,
    written: usize,
}

impl Breeder {
    /// `parents` are functions of `stock`. If there are any, every program descends from them.
    pub fn new(mix: Mix, stock: Module, parents: Vec<Name>) -> Breeder {
        let variations = if parents.is_empty() { 60 } else { 100 };
        Breeder { mix, stock, parents, variations, seen: FxHashSet::default(), written: 0 }
    }

    /// Drops the programs that are not parents.
    pub fn clear(&mut self) {
        self.stock = self.stock.extract_all(self.parents.iter().map(|name| &**name));
    }

    /// Writes one more program, and returns its name.
    pub fn write(&mut self, dice: &mut Dice) -> Name {
        let name = self.fresh_name();
        let parent = dice.chance(self.variations).then(|| dice.among(&self.parents)).flatten();
        let parent = parent.and_then(|name| self.stock.function(name)).cloned();
        if !parent.is_some_and(|it| mutate::add_mutant(&mut self.stock, &it, &name, &self.mix, dice)) {
            generate::add_function(&mut self.stock, &name, &self.mix, dice);
        }
        // The compiler's output can then be compared with it as it stands.
        self.stock.functions.last_mut().into_iter().for_each(crate::reduce::renumber);
        name
    }

    fn fresh_name(&mut self) -> Name {
        loop {
            let name = format!("f{}", self.written);
            self.written += 1;
            if !self.stock.symbols().any(|symbol| *symbol.name == name) {
                return name.into();
            }
        }
    }

    /// The named programs with what they need.
    pub fn module(&self, names: &[Name]) -> Module {
        self.stock.extract_all(names.iter().map(|name| &**name))
    }

    /// Takes note of what the optimizer rightly made of the program `source`.
    pub fn learn(&mut self, source: &Function, target: &Function) {
        if source.instructions().count() > MAX_PARENT_INSTRUCTIONS {
            return;
        }
        let rewrites = shape::rewrites(source, target);
        // A long function that is rewritten all over has new pairs by chance, so half must be new.
        let new = rewrites.iter().filter(|&&rewrite| self.seen.insert(rewrite)).count();
        if new > 0 && 2 * new >= rewrites.len() {
            self.parents.push(source.name().clone());
            self.adopt(source, target);
        }
    }

    /// Makes a parent of the optimizer's output. It is in canonical form, which is what further rewrites
    /// look for.
    fn adopt(&mut self, source: &Function, target: &Function) {
        let operands = target.instructions().flat_map(|instruction| instruction.op.operands());
        let stands_alone =
            operands.filter_map(|operand| operand.as_constant()).all(|constant| match constant {
                Constant::Global(name) => name.starts_with("llvm."),
                other => {
                    !matches!(other, Constant::Expr(_) | Constant::BlockAddress(..) | Constant::Other(_))
                }
            });
        if !stands_alone || !(3..=MAX_PARENT_INSTRUCTIONS).contains(&target.instructions().count()) {
            return;
        }
        let mut parent = target.clone();
        parent.symbol = irref_ir::Symbol { name: self.fresh_name(), ..Default::default() };
        // What was inferred of the function need not hold of its variations.
        parent.attributes.clear();
        parent.result_attributes.retain(|attribute| source.result_attributes.contains(attribute));
        parent.params.clone_from(&source.params);
        for instruction in parent.instructions_mut() {
            instruction.metadata.clear();
            if let Some((call, name)) =
                instruction.op.call().and_then(|call| Some((call, call.callee_name()?)))
            {
                edit::declare(&mut self.stock, name, &call.ty, &[]);
            }
        }
        self.parents.push(parent.name().clone());
        self.stock.functions.push(parent);
    }
}
