//! Bringing a module that has been read to one form, whichever release wrote it.

use super::attribute::GROUP;
use crate::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn module(module: &mut Module, groups: &FxHashMap<Name, Attributes>) -> Result<(), Error> {
    module.functions.retain(|function| !(function.is_declaration() && is_debug_intrinsic(function.name())));
    let mut intrinsics = Intrinsics {
        declared: module
            .symbols()
            .map(|symbol| &symbol.name)
            .filter(|name| is_intrinsic(name))
            .cloned()
            .collect(),
        ..Intrinsics::default()
    };
    for function in &mut module.functions {
        resolve(&mut function.attributes, groups, function.symbol.place)?;
        function.attributes.retain(|attribute| {
            let Attribute::Align(bytes) = attribute else { return true };
            function.symbol.align = Some(*bytes);
            false
        });
        let obsolete = obsolete_parameter(function.name(), function.params.len());
        if let Some(index) = obsolete.filter(|_| function.is_declaration()) {
            function.params.remove(index);
            function.locals.remove(index);
        }
        for block in &mut function.blocks {
            block.instructions.retain(|instruction| match &instruction.op {
                Op::Call(call) if instruction.result.is_none() => {
                    !call.callee_name().is_some_and(|name| is_debug_intrinsic(name))
                }
                _ => true,
            });
        }
        for Instruction { op, place, .. } in function.instructions_mut() {
            let Some(call) = op.call_mut() else { continue };
            resolve(&mut call.attributes, groups, *place)?;
            if let Some(name) = call.callee_name().filter(|name| is_intrinsic(name)).cloned() {
                drop_obsolete_argument(&name, call);
                call.callee.value = Value::Const(Constant::Global(intrinsics.declare(name, &call.ty)));
            }
        }
    }
    module.functions.extend(intrinsics.added);
    Ok(())
}

fn is_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.")
}

fn is_debug_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.dbg.")
}

/// The position of a parameter that the intrinsic has since lost: the size of a lifetime marker, or the
/// alignment of `memcpy` and its kin.
fn obsolete_parameter(name: &str, arity: usize) -> Option<usize> {
    match (name.strip_prefix("llvm.")?.split('.').next()?, arity) {
        ("lifetime", 2) => Some(0),
        ("memcpy" | "memmove" | "memset", 5) => Some(3),
        _ => None,
    }
}

fn drop_obsolete_argument(name: &str, call: &mut Call) {
    let arity = call.args.len();
    let Some(index) = obsolete_parameter(name, arity).filter(|_| arity == call.ty.params.len()) else {
        return;
    };
    std::sync::Arc::make_mut(&mut call.ty).params.remove(index);
    let number = call.args.remove(index).value.as_u64();
    if let Some(alignment) = number.filter(|number| index > 0 && number.is_power_of_two()) {
        let pointers = call.args.iter_mut().filter(|arg| arg.value.ty.is_ptr());
        pointers.for_each(|pointer| pointer.attributes.push(Attribute::Align(alignment)));
    }
}

/// Expands the groups among a function's or a call's attributes, and joins all that they say of memory.
fn resolve(
    attributes: &mut Attributes,
    groups: &FxHashMap<Name, Attributes>,
    place: Place,
) -> Result<(), Error> {
    let mut memory: Option<MemoryEffects> = None;
    for written in std::mem::take(attributes) {
        let members = match &written {
            // LLVM takes a group that is not defined as empty.
            Attribute::Other(keyword, number) if &**keyword == GROUP => {
                groups.get(number).map_or(&[][..], |group| group)
            }
            other => std::slice::from_ref(other),
        };
        if attributes.len() + members.len() > limits::ATTRIBUTES {
            let message = format!("this has more attributes than the limit of {}", limits::ATTRIBUTES);
            return Err(Error { place, message });
        }
        attributes.reserve_exact(members.len());
        for attribute in members {
            let claim = match attribute {
                Attribute::Memory(effects) => *effects,
                Attribute::Flag(Attr::ReadNone) => MemoryEffects::everywhere(ModRef::empty()),
                Attribute::Flag(Attr::ReadOnly) => MemoryEffects::everywhere(ModRef::READ),
                Attribute::Flag(Attr::WriteOnly) => MemoryEffects::everywhere(ModRef::WRITE),
                other => {
                    attributes.push(other.clone());
                    continue;
                }
            };
            memory = Some(memory.map_or(claim, |earlier| MemoryEffects {
                argument: earlier.argument & claim.argument,
                inaccessible: earlier.inaccessible & claim.inaccessible,
                errno: earlier.errno & claim.errno,
                other: earlier.other & claim.other,
            }));
        }
    }
    attributes.extend(memory.map(Attribute::Memory));
    Ok(())
}

/// The declarations that calls to intrinsics imply.
#[derive(Default)]
struct Intrinsics {
    declared: FxHashSet<Name>,
    implied: FxHashMap<(Name, FunctionType), Name>,
    taken: FxHashSet<Name>,
    added: Vec<Function>,
}

impl Intrinsics {
    /// The name to call. One name used at several types gets a suffix for each, which LLVM puts right.
    fn declare(&mut self, name: Name, ty: &FunctionType) -> Name {
        if self.declared.contains(&name) {
            return name;
        }
        let implied = self.implied.entry((name.clone(), ty.clone())).or_insert_with(|| {
            let name = if self.taken.insert(name.clone()) {
                name
            } else {
                format!("{name}.i{}", self.added.len()).into()
            };
            self.added.push(Function::new(name.clone(), ty));
            name
        });
        implied.clone()
    }
}
