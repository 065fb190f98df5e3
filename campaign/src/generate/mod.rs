//! Programs that are valid by construction and seldom undefined.
//!
//! A function is written top down: [`Builder::value`] picks a *form* that yields the wanted type, and the
//! form asks for its operands in turn. So nearly every instruction is live, and leaves are shared, which is
//! what an optimizer's patterns look for. [`forms::FORMS`] lists all that can be written; a [`Mix`] says how
//! often one batch uses each.

mod attributes;
mod builder;
mod calls;
mod constants;
mod control;
mod floats;
mod forms;
mod hazards;
mod integers;
mod loops;
mod memory;
mod mix;
mod objects;
mod variation;
mod vectors;

pub(crate) use builder::Builder;
pub use mix::{Features, Mix, Repertoire};

use crate::Dice;
use arbitrary::{Arbitrary, Unstructured};
use irref_ir::Module;

/// Adds a function called `name` to `module`, with the declarations, globals and callees that it needs.
pub fn add_function(module: &mut Module, name: &str, mix: &Mix, dice: &mut Dice) {
    let function = Builder::new(module, name, mix, dice).write_function();
    module.functions.push(function);
}

/// A module of `count` functions, `@f0`, `@f1` and so on, that share one mix of features.
pub fn module(seed: u64, count: usize, repertoire: Repertoire) -> Module {
    let dice = &mut Dice::seeded(seed);
    let mix = Mix::draw(repertoire, dice);
    let mut module = Module::default();
    for index in 0..count {
        add_function(&mut module, &format!("f{index}"), &mix, dice);
    }
    module
}

/// A module with one visible function, [`Program::FUNCTION`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program(pub Module);

impl Program {
    pub const FUNCTION: &str = "f";

    pub fn draw(repertoire: Repertoire, dice: &mut Dice) -> Program {
        let mix = Mix::draw(repertoire, dice);
        let mut module = Module::default();
        add_function(&mut module, Program::FUNCTION, &mix, dice);
        Program(module)
    }
}

impl<'a> Arbitrary<'a> for Program {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Program> {
        Ok(Program::draw(Repertoire::ALL, &mut Dice::Bytes(bytes)))
    }
}
