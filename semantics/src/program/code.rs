//! The order in which a function's blocks run, and what each instruction needs looked up.

use super::{Claims, Program, Shape, Tag};
use crate::rules::Builtin;
use irref_ir::{Attribute, BlockId, Cfg, DataLayout, Function, Instruction, LocalId, Op, Operand, Type};
use irref_terms::Format;
use smallvec::SmallVec;
use std::cell::Cell;

/// When an edge is followed: of the edges that wait, the least goes first. A loop's blocks come
/// together, then its back edges, then what follows the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    position: u32,
    /// 0 for a forward edge. For a back edge, less for an inner loop than for an outer one.
    back: u32,
}

impl Rank {
    pub fn is_back_edge(self) -> bool {
        self.back != 0
    }
}

/// What one index of a `getelementptr` adds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stride {
    Field { offset: u64, scalable: bool },
    Element { size: u64, scalable: bool },
}

impl Stride {
    /// `None` if the indices do not fit the type.
    pub fn of(mut ty: &Type, indices: &[Operand], layout: &DataLayout) -> Option<SmallVec<[Stride; 2]>> {
        let element = |ty: &Type| Stride::Element { size: layout.alloc_size(ty), scalable: ty.is_scalable() };
        let mut strides = SmallVec::from_iter(indices.first().map(|_| element(ty)));
        for index in indices.iter().skip(1) {
            if let Type::Struct(structure) = ty {
                let first = index.as_constant()?.member(0, index.ty.scalar());
                let first = first.map(|it| Operand::constant(index.ty.scalar().clone(), it));
                let field = first.as_ref().unwrap_or(index).as_u64()?;
                let offset = layout.field_offset(structure, field as usize);
                strides.push(Stride::Field { offset, scalable: ty.is_scalable() });
                ty = ty.member(field)?;
            } else {
                // The elements of a vector are packed.
                let is_packed = ty.as_vector().is_some();
                ty = ty.member(0)?;
                strides.push(if is_packed {
                    Stride::Element { size: layout.store_size(ty), scalable: false }
                } else {
                    element(ty)
                });
            }
        }
        Some(strides)
    }
}

#[derive(Debug, Default)]
pub(crate) enum Plan {
    #[default]
    None,
    Access {
        /// `None` where it depends on `vscale`, or has no semantics.
        shape: Option<Shape>,
        align: u64,
        tag: Option<Tag>,
        /// Whether it has metadata that matters, other than the tag.
        annotated: bool,
    },
    Strides(SmallVec<[Stride; 2]>),
    /// A direct call, of the member at this position.
    Call(usize),
}

/// LangRef, "Function Attributes": "denormal-fp-math".
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Denormals {
    Ieee,
    PreserveSign,
    PositiveZero,
    Dynamic,
}

#[derive(Debug)]
pub(crate) struct Code {
    /// How many phis each block has.
    pub phis: Vec<u32>,
    /// Whether a back edge leads to each block.
    pub is_header: Vec<bool>,
    pub irreducible: bool,
    /// The modes for results and for operands: of `float`, and of the other types.
    denormals: [[Denormals; 2]; 2],
    /// The place of each block in the running order.
    positions: Vec<u32>,
    /// The position of the last block of the loop that each block heads.
    loop_ends: Vec<u32>,
    /// The values that a later iteration may overwrite while another path still needs them.
    pub carried: Vec<LocalId>,
    /// Whether each value may be used more than once, which matters to undef.
    pub reused: Vec<bool>,
    pub plans: Vec<Vec<Plan>>,
    /// The `alloca`s that start out dead.
    pub marked: Vec<LocalId>,
    pub claims: Claims,
    pub builtin: Option<Builtin>,
    /// Whether each block is yet to be reached by a defined test.
    pub unreached: Vec<Cell<bool>>,
    /// How many blocks the entry leads to, but for those that hold only `unreachable`.
    pub reachable: usize,
}

impl Code {
    pub(super) fn new(program: &Program, function: &Function) -> Code {
        let others = denormals(function, "denormal-fp-math").unwrap_or([Denormals::Ieee; 2]);
        let mut code = Code {
            phis: function.blocks.iter().map(|block| block.phis().len() as u32).collect(),
            is_header: vec![false; function.blocks.len()],
            irreducible: false,
            denormals: [denormals(function, "denormal-fp-math-f32").unwrap_or(others), others],
            positions: vec![0; function.blocks.len()],
            loop_ends: vec![0; function.blocks.len()],
            carried: Vec::new(),
            reused: vec![false; function.locals.len()],
            plans: (function.blocks.iter())
                .map(|block| block.instructions.iter().map(|it| plan(program, it)).collect())
                .collect(),
            marked: marked_allocas(function),
            claims: Claims::NONE.and(&function.attributes),
            builtin: Builtin::of(function),
            unreached: vec![Cell::new(false); function.blocks.len()],
            reachable: 0,
        };
        if !function.is_declaration() {
            code.schedule(function);
        }
        code
    }

    fn schedule(&mut self, function: &Function) {
        let cfg = Cfg::new(function);
        let mut order = cfg.reverse_postorder().to_vec();
        for block in
            order.iter().filter(|it| function.blocks[it.index()].instructions[0].op != Op::Unreachable)
        {
            self.unreached[block.index()].set(true);
            self.reachable += 1;
        }
        self.number(&order);
        // Sorting by the headers around a block, outermost first, brings each loop's blocks together.
        let mut nests = vec![SmallVec::<[u32; 4]>::new(); function.blocks.len()];
        let loops = cfg.loops();
        for natural in &loops {
            natural
                .blocks
                .iter()
                .for_each(|it| nests[it.index()].push(self.positions[natural.header.index()]));
        }
        order.sort_by_cached_key(|block| {
            let mut key = nests[block.index()].clone();
            key.push(self.positions[block.index()]);
            key
        });
        self.number(&order);
        self.loop_ends.fill(order.len() as u32);
        for natural in &loops {
            let last = natural.blocks.iter().map(|block| self.positions[block.index()]).max();
            self.loop_ends[natural.header.index()] = last.unwrap_or(0);
        }
        for &from in &order {
            for to in function.blocks[from.index()].successors() {
                let is_back_edge = self.rank(from, to).is_back_edge();
                self.is_header[to.index()] |= is_back_edge;
                self.irreducible |= is_back_edge && !cfg.dominates(to, from);
            }
        }
        self.find_uses(function, &nests, self.irreducible);
    }

    fn number(&mut self, order: &[BlockId]) {
        order.iter().zip(0..).for_each(|(block, position)| self.positions[block.index()] = position);
    }

    fn find_uses(&mut self, function: &Function, nests: &[SmallVec<[u32; 4]>], irreducible: bool) {
        let mut homes = vec![0; function.locals.len()];
        for (home, block) in function.blocks.iter().enumerate() {
            block.instructions.iter().filter_map(|it| it.result).for_each(|id| homes[id.index()] = home);
        }
        let mut used = vec![false; function.locals.len()];
        let mut note = |operand: &Operand, block: usize| {
            let Some(id) = operand.as_local() else { return };
            let (home, here) = (&nests[homes[id.index()]], &nests[block]);
            self.reused[id.index()] |=
                std::mem::replace(&mut used[id.index()], true) || home != here || irreducible;
            if !here.starts_with(home) || (irreducible && block != homes[id.index()]) {
                self.carried.push(id);
            }
        };
        for (index, block) in function.blocks.iter().enumerate() {
            for instruction in &block.instructions {
                match &instruction.op {
                    Op::Phi { incoming, .. } => incoming.iter().for_each(|(it, from)| note(it, from.index())),
                    op => op.operands().for_each(|operand| note(operand, index)),
                }
            }
        }
        self.carried.sort_unstable();
        self.carried.dedup();
    }

    pub fn reached(&self) -> usize {
        self.reachable - self.unreached.iter().filter(|it| it.get()).count()
    }

    pub fn denormals(&self, format: Format) -> [Denormals; 2] {
        self.denormals[usize::from(format != Format::Single)]
    }

    #[inline]
    pub fn rank(&self, from: BlockId, to: BlockId) -> Rank {
        let position = self.positions[to.index()];
        match position <= self.positions[from.index()] {
            true => Rank { position: self.loop_ends[to.index()], back: u32::MAX - position },
            false => Rank { position, back: 0 },
        }
    }
}

fn denormals(function: &Function, key: &str) -> Option<[Denormals; 2]> {
    let modes = function.attributes.iter().find_map(|attribute| match attribute {
        Attribute::Text(name, value) if &**name == key => value.as_deref(),
        _ => None,
    })?;
    let (results, operands) = modes.split_once(',').unwrap_or((modes, modes));
    Some([results.parse().ok()?, operands.parse().ok()?])
}

fn plan(program: &Program, instruction: &Instruction) -> Plan {
    let layout = &program.layout;
    let access = |ty: &Type, align: Option<u64>| Plan::Access {
        shape: Shape::of(ty, layout, 1).filter(|_| !ty.is_scalable()),
        align: align.unwrap_or_else(|| layout.align(ty)),
        tag: program.access_tag(instruction),
        annotated: instruction.metadata.iter().any(|(kind, _)| !matches!(&**kind, "tbaa" | "dbg")),
    };
    let natural = |ty: &Type, align: Option<u64>| access(ty, align.or(Some(layout.store_size(ty))));
    match &instruction.op {
        Op::Load { ty, access: how, .. } => access(ty, how.align),
        Op::Store { value, access: how, .. } => access(&value.ty, how.align),
        Op::AtomicRmw { value, access: how, .. } => natural(&value.ty, how.align),
        Op::CmpXchg(exchange) => natural(&exchange.new.ty, exchange.access.align),
        Op::GetElementPtr { ty, indices, .. } => {
            Stride::of(ty, indices, layout).map_or(Plan::None, Plan::Strides)
        }
        op => op.call().and_then(|call| program.position(call.callee_name()?)).map_or(Plan::None, Plan::Call),
    }
}

fn marked_allocas(function: &Function) -> Vec<LocalId> {
    let calls = function.instructions().filter_map(|instruction| instruction.op.call());
    let starts =
        calls.filter(|call| call.callee_name().is_some_and(|it| it.starts_with("llvm.lifetime.start")));
    let mut marked: Vec<_> = starts.filter_map(|call| call.args.last()?.value.as_local()).collect();
    if !marked.is_empty() {
        // Typed pointers reach the marker through a cast.
        for instruction in function.instructions().rev() {
            if let Op::Cast { value, .. } = &instruction.op
                && instruction.result.is_some_and(|result| marked.contains(&result))
            {
                marked.extend(value.as_local());
            }
        }
    }
    marked.sort_unstable();
    marked
}
