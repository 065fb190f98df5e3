//! irref's own back ends, for integer code with control flow, memory and calls.
//!
//! They are small and do not optimize, so that what a dialect's rules cost can be read off their code. A
//! function goes through `select` to a low-level IR, then through `allocate` and `emit`. Only `x86_64` and
//! `aarch64` know an instruction, and only `rules` knows the dialect.

mod aarch64;
mod allocate;
mod builder;
mod call;
mod data;
mod emit;
mod integer;
mod intrinsic;
mod lir;
mod memory;
mod rules;
mod select;
mod x86_64;

use crate::backend::lacking;
use crate::object::{Object, Relocation, Section, Symbol, unescaped};
use crate::{Backend, CompileError, Target};
use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::x64::X64Relocation;
use emit::{Assembled, emit};
use irref_ir::{Module, Name};
use irref_semantics::Dialect;
use object::elf;
use rules::Rules;

/// The built-in back end of a target, which honours a dialect.
#[derive(Clone, Copy)]
pub struct Builtin(Rules);

impl Builtin {
    pub fn new(target: Target, dialect: Dialect) -> Builtin {
        Builtin(Rules { target, dialect })
    }
}

/// Adds a section that defines `name`.
fn add(object: &mut Object, name: &Name, (bytes, references): Assembled, section: Section) {
    let mut relocations = Vec::new();
    for (offset, kind, name, addend) in references {
        let name = unescaped(&name).into();
        relocations.push(Relocation { offset: offset as u64, kind, symbol: object.symbols.len(), addend });
        object.symbols.push(Symbol { name, definition: None, size: 0 });
    }
    let size = section.size.max(bytes.len() as u64);
    object.define(unescaped(name).into(), Section { bytes, size, relocations, ..section });
}

impl Backend for Builtin {
    fn target(&self) -> Target {
        self.0.target
    }

    fn version(&self) -> String {
        format!("irref {}", env!("CARGO_PKG_VERSION"))
    }

    fn name(&self) -> String {
        format!("{} builtin", self.0.target)
    }

    fn compile(&self, module: &Module) -> Result<Object, CompileError> {
        let Builtin(rules) = *self;
        let unsupported = |what| format!("in the built-in back end, {what}");
        let layout = &module.layout();
        let mut object = Object::default();

        let functions = module.functions.iter().map(|function| (function.name(), function)).collect();
        for function in module.definitions() {
            let code = select::select(function, &functions, layout, rules).and_then(|lir| {
                let code = match rules.target {
                    Target::X86_64 => emit::<X64Relocation>(&lir),
                    Target::AArch64 => emit::<Aarch64Relocation>(&lir),
                };
                code.map_err(|what| (what, function.symbol.place))
            });
            let align = function.symbol.align.unwrap_or(1).max(16);
            match code {
                Ok(code) => add(&mut object, function.name(), code, Section { align, ..Section::default() }),
                Err((what, place)) => {
                    object.omitted.insert(function.name().clone(), lacking(unsupported(what), place));
                }
            }
        }

        let absolute = if rules.target == Target::X86_64 { elf::R_X86_64_64 } else { elf::R_AARCH64_ABS64 };
        for global in &module.globals {
            let Some(initializer) = &global.initializer else { continue };
            let data = data::Data::new(layout, &global.ty, initializer)
                .map_err(|what| CompileError::Unsupported(unsupported(what)))?;
            let references =
                data.addresses.into_iter().map(|(at, name, addend)| (at, absolute, name, addend));
            let section = Section {
                size: layout.alloc_size(&global.ty).max(1),
                align: global.symbol.align.unwrap_or(layout.preferred_align(&global.ty)),
                writable: !global.constant,
                ..Section::default()
            };
            add(&mut object, &global.symbol.name, (data.bytes, references.collect()), section);
        }

        for alias in &module.aliases {
            let name = alias.symbol.name.clone();
            let aliasee = data::address(layout, &alias.target).filter(|_| !alias.is_ifunc);
            let definition = aliasee.and_then(|(aliasee, offset)| {
                let (section, start) = object.find(unescaped(&aliasee))?.definition?;
                Some((section, start.wrapping_add_signed(offset)))
            });
            if definition.is_none() {
                return Err(CompileError::Unsupported(unsupported(format!("the alias `@{name}`"))));
            }
            object.symbols.push(Symbol { name, definition, size: 0 });
        }
        Ok(object)
    }
}
