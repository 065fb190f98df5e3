//! Memory: allocations, the bytes in them, and the provenance that reaches them. It knows nothing of
//! instructions, and raises no UB: it says what is where.
//!
//! All paths of a run share one memory. Each write carries the condition under which it happened.
//!
//! The program's own allocations are separate regions, indexed by offset. Everything that existed
//! before the run is one region, indexed by address, since the inputs may alias in any way.

mod byte;
mod cells;
mod contents;
mod escape;
mod fuel;
mod layout;
mod provenance;
mod read;
mod reclaim;
mod shadow;
mod targets;
mod write;

pub(crate) use byte::{Byte, Bytes, Form, whole};
pub(crate) use contents::{Contents, Initial, Span};
pub(crate) use escape::{Touch, View};
pub(crate) use fuel::Fuel;
pub(crate) use provenance::{Base, Handle, Tagging};
pub(crate) use read::Read;
pub(crate) use shadow::{Mark, Shadow, overlap};

use crate::choice::Choices;
use crate::program::Site;
use crate::program::Tag;
use crate::value::{Provenance, Scalar};
use crate::world::{Deed, World};
use crate::{Dialect, Setting};
use irref_terms::Term;
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct BlockId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    World,
    Own(BlockId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Stack,
    Heap,
    Variable,
    Constant,
    /// The function at this position of the program.
    Function(usize),
}

/// One of the program's own allocations.
#[derive(Debug)]
pub(crate) struct Block {
    pub storage: Storage,
    pub size: Term,
    pub align: u64,
    pub alive: Term,
    /// When it was made, and under which condition.
    pub born: (u32, Term),
    /// Each later change of life: when, under which condition, and to what.
    pub lives: SmallVec<[(u32, Term, bool); 1]>,
    pub contents: Contents,
    pub types: Shadow<Tag>,
    pub site: Site,
    pub freed_at: Option<Site>,
    /// Whether its frame is in a `tail` call.
    pub off_limits: bool,
    /// The handle of a pointer to it that no claim restricts.
    handle: u32,
    origin: OnceCell<Term>,
    /// Whether the world has kept a pointer to it, and what the world calls it.
    escaped: Term,
    /// Whether the world may write to it through that pointer.
    yielded: Term,
    name: Term,
}

/// Where a pointer leads, under the condition in its span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub region: Region,
    pub span: Span,
    /// The handle that the pointer has there.
    pub handle: u32,
}

pub(crate) type Targets = SmallVec<[Target; 1]>;

/// The state of the allocation that a target is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// Of the target, from the allocation's start.
    pub offset: Term,
    pub size: Term,
    pub alive: Term,
    pub writable: Term,
}

impl Extent {
    /// Whether this many bytes lie within the allocation.
    #[inline(always)]
    pub fn holds(&self, len: Term) -> Term {
        len.ule(self.size) & self.offset.ule(self.size - len)
    }
}

pub(crate) struct Memory<'a> {
    pub world: &'a World<'a>,
    pub choices: Rc<Choices>,
    provenance_rule: Setting,
    blocks: Vec<Block>,
    handles: Vec<Handle>,
    casts: Vec<provenance::Cast>,
    /// The blocks whose address has been taken as an integer, each under a condition.
    exposed: Vec<(Term, BlockId)>,
    /// The blocks that hold the initializers of shared constants, by id.
    constants: rustc_hash::FxHashMap<u64, BlockId>,
    outside: Contents,
    pub outside_types: Shadow<Tag>,
    /// What may have freed blocks of the world.
    pub freed: Vec<Rc<Touch>>,
    /// The blocks that the world may know of.
    published: Vec<BlockId>,
    /// Whether a pointer with a handle has ever been stored.
    holds_handles: bool,
    /// The handle of the oldest block that a younger pointer has been stored in, since the last mark.
    lowest_holder: u32,
    /// Counts the writes that changed something.
    pub changes: u64,
    clock: u32,
    next_address: Cell<u64>,
    /// The work left. Reads stop short once it is gone, and their results then mean nothing.
    pub fuel: Fuel,
}

impl<'a> Memory<'a> {
    pub fn new(world: &'a World<'a>, choices: Rc<Choices>, rules: &Dialect, fuel: Fuel) -> Memory<'a> {
        Memory {
            world,
            choices,
            provenance_rule: rules.provenance,
            blocks: Vec::new(),
            handles: Handle::FIXED.to_vec(),
            casts: Vec::new(),
            exposed: Vec::new(),
            constants: Default::default(),
            outside: Contents::new(Initial::World),
            outside_types: Shadow::default(),
            freed: Vec::new(),
            published: Vec::new(),
            holds_handles: false,
            lowest_holder: u32::MAX,
            changes: 0,
            clock: 0,
            next_address: Cell::new(0),
            fuel,
        }
    }

    #[inline(always)]
    pub fn pointer_bits(&self) -> u32 {
        self.world.scene.pointer_bits
    }

    #[inline]
    pub fn big_endian(&self) -> bool {
        self.world.scene.big_endian
    }

    pub fn integers_have_provenance(&self) -> bool {
        self.provenance_rule == Setting::Integers
    }

    /// Uses up fuel, and says whether it is gone.
    #[inline(always)]
    pub fn spend(&self, work: u64) -> bool {
        self.fuel.spend(work)
    }

    #[inline(always)]
    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }

    #[inline]
    pub fn block_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.0 as usize]
    }

    /// The id that the next allocation will have.
    pub fn next_block(&self) -> BlockId {
        BlockId(self.blocks.len() as u32)
    }

    pub fn allocate(
        &mut self,
        storage: Storage,
        size: Term,
        align: u64,
        initial: Initial,
        when: Term,
        site: Site,
    ) -> BlockId {
        let id = self.next_block();
        self.clock += 1;
        self.changes += 1;
        self.handles.push(Handle::plain(Base::Own(id)));
        self.blocks.push(Block {
            storage,
            size,
            align,
            alive: Term::TRUE,
            born: (self.clock, when),
            lives: SmallVec::new(),
            contents: Contents::new(initial),
            types: Shadow::default(),
            site,
            freed_at: None,
            handle: self.handles.len() as u32 - 1,
            origin: OnceCell::new(),
            escaped: Term::FALSE,
            yielded: Term::FALSE,
            off_limits: false,
            name: Term::zero(Provenance::BITS),
        });
        id
    }

    /// Makes a block stand for the shared constant of this id.
    pub fn stand_for(&mut self, block: BlockId, id: u32) {
        self.constants.insert(id.into(), block);
    }

    /// The program's own block that a pointer is known to be based on.
    pub fn block_of(&self, pointer: Scalar) -> Option<BlockId> {
        match self.handle(pointer.provenance.handle.to_u64()? as u32).base {
            Base::Own(block) => Some(block),
            _ => None,
        }
    }

    /// A pointer to the start of a block.
    pub fn pointer(&self, block: BlockId) -> Scalar {
        Scalar {
            provenance: Provenance::of_handle(self.block(block).handle),
            ..Term::zero(self.pointer_bits()).into()
        }
    }

    /// The whole of a block, as the target of a write.
    pub fn all_of(&self, block: BlockId, when: Term) -> Target {
        let span = Span { when, len: self.block(block).size, ..Span::known(self.pointer_bits(), 0, 0) };
        Target { region: Region::Own(block), span, handle: self.block(block).handle }
    }

    /// The whole of the allocation that a target is in.
    pub fn around(&self, target: &Target) -> Target {
        let Extent { offset, size, .. } = self.extent(target);
        Target { span: Span { at: target.span.at - offset, len: size, align: 1, ..target.span }, ..*target }
    }

    /// The whole of the world's block of this id, where a call reaches it other than through an argument. An
    /// inventor lets the call spare it.
    pub fn reached_by(&self, touch: &Touch, id: Term) -> Target {
        if let Some((_, key, deed @ (Deed::SparesReading | Deed::SparesWriting))) = touch.others {
            self.world.suggest(deed, [key, id]);
        }
        self.all_outside(id, touch.when & touch.covers_other(self.world, id))
    }

    /// The whole of the world's block of this id, while it lives.
    pub fn all_outside(&self, id: Term, when: Term) -> Target {
        let facts = self.world.facts(id);
        let span = Span { when: when & facts.alive, id, at: facts.base, len: facts.size, align: 1 };
        Target { region: Region::World, span, handle: 0 }
    }

    /// Whether a target is in a constant global.
    pub fn is_constant(&self, target: &Target) -> Term {
        let constants = self.world.scene.shared.iter().zip(1..).filter(|(global, _)| global.constant);
        match target.region {
            Region::Own(block) => Term::bool(self.block(block).storage == Storage::Constant),
            Region::World => Term::any(
                constants.map(|(_, id)| target.span.id.equals(Term::constant(Provenance::BITS, id))),
            ),
        }
    }

    /// Starts or ends a block's life where `when` holds. Either way it holds `byte` from then on.
    pub fn set_alive(&mut self, id: BlockId, when: Term, alive: bool, byte: Byte, site: Site) {
        self.clock += 1;
        self.changes += 1;
        let (clock, width) = (self.clock, self.pointer_bits());
        let block = self.block_mut(id);
        let when_there = if when == block.born.1 { Term::TRUE } else { when };
        block.alive = when_there.select(Term::bool(alive), block.alive);
        block.types.forget(when_there, width);
        block.freed_at = (!alive).then_some(site).or(block.freed_at);
        if block.lives.len() < 64 {
            block.lives.push((clock, when, alive));
        }
        match when_there.is_true() {
            true => block.contents = Contents::new(Initial::Uniform(byte)),
            false if block.storage == Storage::Stack => self.fill(&self.all_of(id, when), byte),
            false => {}
        }
    }

    #[inline(always)]
    pub fn extent(&self, target: &Target) -> Extent {
        match target.region {
            Region::Own(id) => {
                let Block { size, alive, storage, .. } = *self.block(id);
                let writable = Term::bool(!matches!(storage, Storage::Constant | Storage::Function(_)));
                Extent { offset: target.span.at, size, alive, writable }
            }
            Region::World => {
                let facts = self.world.facts(target.span.id);
                let alive = facts.alive & !self.is_freed(&self.freed, facts.id);
                Extent {
                    offset: target.span.at - facts.base,
                    size: facts.size,
                    alive,
                    writable: facts.writable,
                }
            }
        }
    }

    /// Whether one of these has freed the world's block of this id.
    pub fn is_freed(&self, freed: &[Rc<Touch>], id: Term) -> Term {
        let any = Term::any(freed.iter().map(|touch| touch.when & touch.covers(self.world, id)));
        if any.is_false() { any } else { any & self.world.facts(id).heap }
    }
}
