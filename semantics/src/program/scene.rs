//! The globals that the programs under comparison share with each other and with the world.

use super::{Claims, Entity, Program};
use crate::memory::Contents;
use crate::rules::is_library_function;
use irref_ir::{Attr, Call, Constant, Function, Global, Linkage, ModRef, Name, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// A global whose address and contents are inputs. Its id is its position, from 1.
#[derive(Debug)]
pub(crate) struct Shared<'m> {
    pub name: &'m str,
    pub size: u64,
    /// Whether the definition is elsewhere, and its type does not tell its size.
    pub open_ended: bool,
    pub align: u64,
    pub constant: bool,
    pub is_function: bool,
    /// A variable that only its module can name.
    pub private: bool,
    pub may_be_null: bool,
    /// A constant whose contents are known, and those contents once they are laid out.
    pub definition: Option<&'m Global>,
    pub image: OnceCell<Contents>,
}

/// What the source says of an unknown function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Callee<'m> {
    /// It says what the function can do at all.
    pub declaration: &'m Function,
    /// Whether every call of it is claimed to be no event.
    pub always_functional: bool,
    /// Whether a compiler may do more with its calls than is modelled.
    pub is_suspect: bool,
    pub is_library: bool,
    pub address_taken: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Scene<'m> {
    pub shared: Vec<Shared<'m>>,
    ids: FxHashMap<&'m str, u32>,
    callees: FxHashMap<&'m str, Callee<'m>>,
    /// The callees whose result is claimed somewhere to be `noalias`. `None` stands for indirect calls.
    allocators: FxHashSet<Option<&'m Name>>,
    /// Whether a call that is no event may read hidden memory.
    pub reads_hidden: bool,
    /// Whether it is a whole program, which is compared with no other.
    pub is_closed: bool,
    /// Whether a variable is private to each side, so that only a first call is covered.
    pub first_call_only: bool,
    /// Whether the world puts no poison in memory.
    pub is_clean: bool,
    pub pointer_bits: u32,
    pub big_endian: bool,
    pub scalable: bool,
    /// The constants of the programs, which make good inputs.
    pub constants: Vec<u64>,
}

impl<'m> Scene<'m> {
    /// A whole program: it shares nothing, and each global is one of its own allocations.
    pub fn closed(program: &Program<'m>) -> Scene<'m> {
        let mut scene = Scene {
            pointer_bits: program.pointer_bits().min(64),
            big_endian: program.layout.big_endian,
            is_closed: true,
            ..Scene::default()
        };
        scene.survey(program);
        scene
    }

    /// The scene of a source, with its target if it has one.
    pub fn open(source: &Program<'m>, target: Option<&Program<'m>>) -> Scene<'m> {
        let mut scene = Scene { is_closed: false, ..Scene::closed(source) };
        target.iter().for_each(|target| scene.survey(target));
        let other = target.unwrap_or(source);
        let mut unshared = FxHashSet::default();
        for (program, other) in [(source, other), (other, source)] {
            for member in
                program.members.iter().filter(|member| member.address_taken || is_callee(member.entity))
            {
                let name = &*member.entity.symbol().name;
                if scene.ids.contains_key(name) || unshared.contains(name) {
                    continue;
                }
                let shared = match member.entity {
                    Entity::Alias(_) => continue,
                    Entity::Function(function) => shared_function(function),
                    Entity::Variable(global) => {
                        let twin = other.module.global(name);
                        if global.symbol.linkage.is_local() && !is_kept(global, twin) {
                            scene.first_call_only = true;
                            unshared.insert(name);
                            continue;
                        }
                        if let Some(id) = scene.equal_constant(global, twin, [source, other]) {
                            scene.ids.insert(name, id);
                            continue;
                        }
                        shared_variable(global, twin, program)
                    }
                };
                scene.shared.push(shared);
                scene.ids.insert(name, scene.shared.len() as u32);
            }
        }
        scene.merge_renamed_constants(source, other);
        scene
    }

    fn survey(&mut self, program: &Program<'m>) {
        let mut sites = FxHashMap::<_, Vec<&Call>>::default();
        for call in program.functions().flat_map(Function::instructions).filter_map(|it| it.op.call()) {
            sites.entry(call.callee_name()).or_default().push(call);
            self.allocators
                .extend(call.result_attributes.contains(&Attr::NoAlias.into()).then(|| call.callee_name()));
        }
        for function in program.functions() {
            if is_callee(Entity::Function(function)) {
                self.survey_callee(
                    function,
                    sites.get(&Some(function.name())).map_or(&[], Vec::as_slice),
                    program.position(function.name()).is_some_and(|it| program.members[it].address_taken),
                );
            }
            self.scalable |= function.locals.iter().any(|local| local.ty.is_scalable())
                || function.name().starts_with("llvm.vscale");
            for instruction in function.instructions() {
                for operand in instruction.op.operands() {
                    self.scalable |= operand.ty.is_scalable();
                    self.constants.extend(operand.as_u64());
                }
                match &instruction.op {
                    Op::Switch { cases, .. } => {
                        self.constants.extend(cases.iter().filter_map(|it| it.0.to_u64()))
                    }
                    Op::GetElementPtr { ty, .. } | Op::Alloca { ty, .. } => self.scalable |= ty.is_scalable(),
                    _ => {}
                }
            }
        }
        self.constants.sort_unstable();
        self.constants.dedup();
    }

    fn survey_callee(&mut self, declaration: &'m Function, sites: &[&Call], address_taken: bool) {
        let declared = Claims::NONE.and(&declaration.attributes);
        let functional = sites.iter().filter(|call| declared.and(&call.attributes).is_functional()).count();
        let (always_functional, is_library) = (
            declared.is_functional() || functional == sites.len().max(1),
            is_library_function(declaration.name()),
        );
        // A second call of one that reads nothing which it writes may be dropped.
        let is_write_only =
            [declared.argument, declared.hidden, declared.other].iter().all(|it| !it.is_all());
        let callee = Callee {
            declaration,
            always_functional,
            is_suspect: is_library || !always_functional && (functional > 0 || is_write_only),
            is_library,
            address_taken,
        };
        self.reads_hidden |= always_functional && declared.hidden.contains(ModRef::READ);
        self.allocators.extend(
            declaration.result_attributes.contains(&Attr::NoAlias.into()).then_some(Some(declaration.name())),
        );
        let known = self.callees.entry(declaration.name()).or_insert(callee);
        known.address_taken |= address_taken;
        // LLVM adds what it knows of the C library to the declarations.
        if is_library {
            *known = Callee {
                always_functional: always_functional || known.always_functional,
                address_taken: known.address_taken,
                ..callee
            };
        }
    }

    /// The id of an equal constant that stands for this one, which the other side lacks.
    fn equal_constant(&self, global: &Global, twin: Option<&Global>, programs: [&Program; 2]) -> Option<u32> {
        let is_equal = |other: &Global| {
            other.constant && (&other.ty, &other.initializer) == (&global.ty, &global.initializer)
        };
        if twin.is_some() || !global.constant || global.initializer.is_none() {
            return None;
        }
        let members = programs.into_iter().flat_map(|program| &program.members);
        members
            .filter_map(|member| match member.entity {
                Entity::Variable(other) if other.symbol.name != global.symbol.name && is_equal(other) => {
                    self.id(&other.symbol.name)
                }
                _ => None,
            })
            .next()
    }

    /// Gives a constant that the target merged into a later one the id of the survivor.
    fn merge_renamed_constants(&mut self, source: &Program<'m>, target: &Program<'m>) {
        for member in &source.members {
            if let Entity::Variable(global) = member.entity
                && let Some(id) =
                    self.equal_constant(global, target.module.global(&global.symbol.name), [target; 2])
            {
                self.ids.insert(&global.symbol.name, id);
            }
        }
    }

    pub fn id(&self, name: &str) -> Option<u32> {
        self.ids.get(name).copied()
    }

    pub fn get(&self, id: u64) -> Option<&Shared<'m>> {
        self.shared.get(usize::try_from(id).ok()?.checked_sub(1)?)
    }

    pub fn callee(&self, name: &str) -> Option<Callee<'m>> {
        self.callees.get(name).copied()
    }

    pub fn allocates(&self, callee: Option<&Name>) -> bool {
        self.allocators.iter().any(|&it| it == callee)
    }
}

/// Whether calls of this are told apart by its address.
fn is_callee(entity: Entity) -> bool {
    matches!(entity, Entity::Function(function) if !function.name().starts_with("llvm.")
        && (function.is_declaration() || function.symbol.linkage.is_interposable()))
}

/// Whether the optimizer left an internal variable as it was, and so assumed nothing of its contents.
fn is_kept(global: &Global, twin: Option<&Global>) -> bool {
    let form = |it: &Global| (it.ty.clone(), it.constant, it.initializer.clone());
    global.constant && twin.is_none_or(|twin| twin.constant)
        || twin.is_some_and(|twin| form(twin) == form(global))
}

fn shared_function(function: &Function) -> Shared<'_> {
    Shared {
        name: function.name(),
        size: 1,
        open_ended: false,
        align: function.symbol.align.unwrap_or(1),
        constant: true,
        is_function: true,
        private: false,
        may_be_null: function.symbol.linkage == Linkage::ExternWeak,
        definition: None,
        image: OnceCell::new(),
    }
}

fn shared_variable<'m>(global: &'m Global, twin: Option<&Global>, program: &Program) -> Shared<'m> {
    let size = if global.ty.is_sized() { program.layout.alloc_size(&global.ty) } else { 0 };
    // An optimizer may raise the alignment of what it defines.
    let twin = twin.filter(|twin| twin.initializer.is_some());
    Shared {
        name: &global.symbol.name,
        size,
        open_ended: size == 0 && global.initializer.is_none(),
        align: program.alignment(global).max(twin.map_or(1, |twin| program.alignment(twin))),
        constant: global.constant,
        is_function: false,
        private: global.symbol.linkage.is_local() && !global.constant,
        may_be_null: global.symbol.linkage == Linkage::ExternWeak,
        definition: Some(global).filter(|it| {
            it.constant
                && !it.symbol.linkage.is_interposable()
                && Entity::Variable(it).initializer().is_some()
        }),
        image: OnceCell::new(),
    }
}

impl Program<'_> {
    pub fn alignment(&self, global: &Global) -> u64 {
        let layout = &self.layout;
        global.symbol.align.unwrap_or_else(|| match &global.initializer {
            _ if !global.ty.is_sized() => 1,
            None => layout.align(&global.ty),
            // As LLVM lays out, and so assumes of, a large variable that states no alignment.
            Some(_) if layout.bits(&global.ty) > 128 => layout.preferred_align(&global.ty).max(16),
            Some(_) => layout.preferred_align(&global.ty),
        })
    }
}

impl<'m> Entity<'m> {
    /// The value that a variable is sure to start with.
    pub fn initializer(self) -> Option<&'m Constant> {
        match self {
            Entity::Variable(global) if !global.externally_initialized => global.initializer.as_ref(),
            _ => None,
        }
    }
}
