//! A function with everything it can reach, and what is worked out about it once for all its runs.

mod claims;
mod code;
mod identity;
mod scene;
mod shape;
mod tbaa;

pub(crate) use claims::{Claims, ParamClaims};
pub(crate) use code::{Code, Denormals, Plan, Rank, Stride};
pub(crate) use identity::is_same_type;
pub(crate) use scene::{Scene, Shared};
pub(crate) use shape::Shape;
pub(crate) use tbaa::Tag;

use crate::memory::Contents;
use crate::rules::Builtin;
use crate::{Location, Subject};
use irref_ir::{
    Alias, BlockId, Constant, DataLayout, Function, Global, Instruction, Module, Op, Symbol, Value,
};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entity<'m> {
    Function(&'m Function),
    Variable(&'m Global),
    Alias(&'m Alias),
}

impl<'m> Entity<'m> {
    pub fn symbol(self) -> &'m Symbol {
        match self {
            Entity::Function(function) => &function.symbol,
            Entity::Variable(global) => &global.symbol,
            Entity::Alias(alias) => &alias.symbol,
        }
    }
}

/// An instruction: the position of its function among the members, its block, and its place there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub function: u32,
    pub block: u32,
    pub index: u32,
}

pub(crate) struct Member<'m> {
    pub entity: Entity<'m>,
    /// Whether it is used other than as the callee of a direct call.
    pub address_taken: bool,
    code: OnceCell<Code>,
    /// A variable's initial contents, once they are known to hold only plain bytes.
    pub image: OnceCell<Contents>,
}

pub(crate) struct Program<'m> {
    pub module: &'m Module,
    pub layout: DataLayout,
    pub index_bits: u32,
    /// The symbols that can be reached, the function under study first.
    pub members: Vec<Member<'m>>,
    positions: FxHashMap<&'m str, usize>,
    pub tbaa: RefCell<tbaa::Types>,
}

impl<'m> Program<'m> {
    /// `bodies` supplies the definition of a function that the module only declares.
    pub fn new(subject: Subject<'m>, bodies: Option<&Program<'m>>) -> Program<'m> {
        Program::reaching(subject, bodies, &[])
    }

    /// The same, with what some arguments mention too.
    pub fn reaching(
        subject: Subject<'m>,
        bodies: Option<&Program<'m>>,
        arguments: &'m [Constant],
    ) -> Program<'m> {
        let Subject { module, function } = subject;
        let layout = module.layout();
        let mut program = Program {
            module,
            index_bits: layout.index_bits(0).min(layout.pointer_bits(0)),
            layout,
            members: Vec::new(),
            positions: FxHashMap::default(),
            tbaa: RefCell::default(),
        };
        program.add(Entity::Function(function));
        let index = OnceCell::new();
        let mut next = 0;
        for argument in arguments {
            names_in(argument, &mut |name, _| {
                let entity = index.get_or_init(|| symbol_index(module)).get(name).copied();
                entity.filter(|_| program.position(name).is_none()).map(|entity| program.add(entity));
            });
        }
        while let Some(entity) = program.members.get(next).map(|member| member.entity) {
            next += 1;
            mentions(entity, &mut |name, address_taken| {
                let position = program.position(name).or_else(|| {
                    let own = index.get_or_init(|| symbol_index(module)).get(name).copied();
                    let lent = bodies.and_then(|other| other.entity(name));
                    Some(program.add(match (own, lent) {
                        (Some(Entity::Function(own)), Some(lent @ Entity::Function(body)))
                            if own.is_declaration() && is_plain(body) =>
                        {
                            lent
                        }
                        _ => own.or(lent)?,
                    }))
                });
                if let Some(position) = position {
                    program.members[position].address_taken |= address_taken;
                }
            });
        }
        program
    }

    fn add(&mut self, entity: Entity<'m>) -> usize {
        self.positions.insert(&entity.symbol().name, self.members.len());
        self.members.push(Member {
            entity,
            address_taken: false,
            code: OnceCell::new(),
            image: OnceCell::new(),
        });
        self.members.len() - 1
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn entity(&self, name: &str) -> Option<Entity<'m>> {
        Some(self.members[self.position(name)?].entity)
    }

    pub fn function(&self, position: usize) -> Option<&'m Function> {
        match self.members[position].entity {
            Entity::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = &'m Function> {
        (0..self.members.len()).filter_map(|position| self.function(position))
    }

    pub fn entry(&self) -> &'m Function {
        self.function(0).expect("the first member is the function under study")
    }

    pub fn code(&self, position: usize, function: &Function) -> &Code {
        self.members[position].code.get_or_init(|| Code::new(self, function))
    }

    /// The `!tbaa` tag of an instruction.
    pub fn access_tag(&self, instruction: &Instruction) -> Option<Tag> {
        self.tbaa.borrow_mut().tag(self.module, instruction.attachment("tbaa")?)
    }

    pub fn pointer_bits(&self) -> u32 {
        self.layout.pointer_bits(0)
    }

    pub fn instruction(&self, site: Site) -> Option<(&'m Function, &'m Instruction)> {
        let function = self.function(site.function as usize)?;
        Some((function, function.blocks.get(site.block as usize)?.instructions.get(site.index as usize)?))
    }

    pub fn location(&self, site: Site) -> Location {
        let (function, place) = self
            .instruction(site)
            .map_or((self.entry(), self.entry().symbol.place), |(function, it)| (function, it.place));
        Location {
            function: function.name().clone(),
            block: BlockId(site.block),
            index: site.index as usize,
            place,
        }
    }

    /// Whether it only computes: it has no loop, no pointer and no call but of an intrinsic.
    pub fn is_arithmetic(&self) -> bool {
        let entry = self.entry();
        let computes = |function: &Function| Builtin::of(function).is_some_and(Builtin::is_intrinsic);
        self.members[1..]
            .iter()
            .all(|member| matches!(member.entity, Entity::Function(function) if computes(function)))
            && !self.code(0, entry).is_header.contains(&true)
            && !entry.instructions().any(|it| {
                matches!(it.op, Op::Alloca { .. })
                    || it.op.call().is_some_and(|call| call.callee_name() == Some(entry.name()))
            })
            && !self.has_pointers()
    }

    /// Whether it has many instructions, with its callees, and does more than compute.
    pub fn is_large(&self) -> bool {
        const LARGE: usize = 100;
        self.functions().flat_map(Function::instructions).nth(LARGE).is_some() && !self.is_arithmetic()
    }

    pub fn has_pointers(&self) -> bool {
        self.entry().locals.iter().any(|local| local.ty.scalar().is_ptr())
    }

    /// Notes that a defined test has reached a block.
    pub fn reach(&self, function: u32, block: u32) {
        self.members[function as usize]
            .code
            .get()
            .into_iter()
            .for_each(|it| it.unreached[block as usize].set(false));
    }

    /// The blocks of the function under study that defined tests have reached, and those that they could.
    pub fn blocks_reached(&self) -> [usize; 2] {
        let code = self.code(0, self.entry());
        [code.reached(), code.reachable]
    }

    /// Whether tests have reached every block of the function, and of each callee that they entered.
    pub fn is_covered(&self) -> bool {
        let mut entered = self.members.iter().filter_map(|member| member.code.get());
        entered.all(|code| [0, code.reachable].contains(&code.reached())) && self.blocks_reached()[0] > 0
    }

    /// Whether the block of an instruction has a successor that no test has reached.
    pub fn leads_somewhere_new(&self, site: Site) -> bool {
        self.instruction(site).is_some_and(|(function, _)| {
            let code = self.code(site.function as usize, function);
            function.blocks[site.block as usize].successors().any(|next| code.unreached[next.index()].get())
        })
    }
}

fn has_metadata(function: &Function) -> bool {
    function.instructions().any(|instruction| {
        !instruction.metadata.is_empty()
            || instruction.op.operands().any(|operand| matches!(operand.value, Value::Metadata(_)))
    })
}

/// Whether this is a definition that means the same in another module.
fn is_plain(function: &Function) -> bool {
    !function.is_declaration() && !has_metadata(function)
}

fn symbol_index(module: &Module) -> FxHashMap<&str, Entity<'_>> {
    let functions = module.functions.iter().map(Entity::Function);
    let entities = functions.chain(module.globals.iter().map(Entity::Variable));
    entities.chain(module.aliases.iter().map(Entity::Alias)).map(|it| (&*it.symbol().name, it)).collect()
}

/// Visits each name that the entity mentions, and says whether its address is taken there.
fn mentions<'m>(entity: Entity<'m>, visit: &mut impl FnMut(&'m str, bool)) {
    match entity {
        Entity::Variable(global) => global.initializer.iter().for_each(|value| names_in(value, visit)),
        Entity::Alias(alias) => names_in(&alias.target, visit),
        Entity::Function(function) => {
            for instruction in function.instructions() {
                let callee = instruction.op.call().map(|call| &call.callee);
                for operand in instruction.op.operands() {
                    match operand.as_constant() {
                        Some(Constant::Global(name))
                            if callee.is_some_and(|it| std::ptr::eq(it, operand)) =>
                        {
                            visit(name, false)
                        }
                        Some(constant) => names_in(constant, visit),
                        None => {}
                    }
                }
            }
        }
    }
}

fn names_in<'m>(constant: &'m Constant, visit: &mut impl FnMut(&'m str, bool)) {
    match constant {
        Constant::Global(name) | Constant::BlockAddress(name, _) => visit(name, true),
        Constant::Aggregate(members) => members.iter().for_each(|member| names_in(member, visit)),
        Constant::Splat(element) => names_in(element, visit),
        Constant::Expr(op) => {
            op.operands().filter_map(|it| it.as_constant()).for_each(|it| names_in(it, visit))
        }
        _ => {}
    }
}
