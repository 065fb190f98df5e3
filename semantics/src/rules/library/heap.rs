//! `malloc`, `new`, `free` and their kin, and whatever is marked with LangRef's `allockind`.

use super::{Library, has_signature};
use crate::choice::Choice;
use crate::machine::{Cut, Invocation, Machine, Step};
use crate::memory::{Byte, Initial, Region, Storage, Targets, Touch};
use crate::value::Scalar;
use crate::world::{Topic, key};
use irref_ir::{Attr, Attribute, Function, ModRef};
use irref_terms::Term;
use std::rc::Rc;

/// What `malloc` aligns to.
const USUAL_ALIGNMENT: u64 = 16;
/// The most that machine code is expected to be given.
const LARGEST_REAL: u64 = 1 << 16;

/// The positions of an allocator's arguments, and its habits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Allocator {
    size: u8,
    count: Option<u8>,
    align: Option<u8>,
    /// The allocation that it resizes.
    old: Option<u8>,
    zeroes: bool,
    never_null: bool,
}

pub(super) fn of(function: &Function) -> Option<Library> {
    let (plain, name) = (Allocator::default(), &**function.name());
    let starts_with = |prefixes: [&str; 2]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let (library, sketch) = match name {
        "malloc" => (Library::Allocate(plain), "p:i"),
        "calloc" => (Library::Allocate(Allocator { count: Some(1), zeroes: true, ..plain }), "p:ii"),
        "realloc" => (Library::Allocate(Allocator { size: 1, old: Some(0), ..plain }), "p:pi"),
        "aligned_alloc" => (Library::Allocate(Allocator { size: 1, align: Some(0), ..plain }), "p:ii"),
        "free" => (Library::Free(0), "v:p"),
        "_Znwm" | "_Znam" | "_Znwj" | "_Znaj" => {
            (Library::Allocate(Allocator { never_null: true, ..plain }), "p:i")
        }
        "_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t" => (Library::Allocate(plain), "p:ip"),
        "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => {
            (Library::Allocate(Allocator { align: Some(1), never_null: true, ..plain }), "p:ii")
        }
        _ if starts_with(["_ZdlPv", "_ZdaPv"])
            && function.param_types().next().is_some_and(|ty| ty.is_ptr()) =>
        {
            return (function.result == irref_ir::Type::Void).then_some(Library::Free(0));
        }
        _ => return by_attributes(function),
    };
    has_signature(function, sketch).then_some(library)
}

fn by_attributes(function: &Function) -> Option<Library> {
    let kind = function
        .attributes
        .iter()
        .find_map(|it| if let Attribute::AllocKind(kind) = it { Some(kind) } else { None })?;
    let is = |word: &str| kind.split(',').any(|it| it == word);
    let marked = |flag: Attr| {
        function.params.iter().position(|it| it.contains(&flag.into())).and_then(|it| u8::try_from(it).ok())
    };
    if is("free") {
        return marked(Attr::AllocPtr).filter(|_| function.result == irref_ir::Type::Void).map(Library::Free);
    }
    let (size, count) = function.attributes.iter().find_map(|it| {
        if let Attribute::AllocSize(size, count) = *it { Some((size, count)) } else { None }
    })?;
    let is_integer =
        |index: u32| function.param_types().nth(index as usize).is_some_and(|ty| ty.is_int()) && index < 256;
    (function.result == irref_ir::Type::PTR && is_integer(size) && count.is_none_or(is_integer))
        .then_some(())?;
    let old = if is("realloc") { Some(marked(Attr::AllocPtr)?) } else { None };
    let (size, count, align) = (size as u8, count.map(|it| it as u8), marked(Attr::AllocAlign));
    (is("zeroed") || is("uninitialized") || is("realloc")).then_some(Library::Allocate(Allocator {
        size,
        count,
        align,
        old,
        zeroes: is("zeroed"),
        never_null: false,
    }))
}

impl Machine<'_> {
    /// An allocation may fail only in a world that is short of memory, and may succeed in any.
    pub(super) fn allocate(&mut self, allocator: Allocator, call: &Invocation) -> Step<Scalar> {
        self.touch_hidden(ModRef::all(), Term::TRUE)?;
        let argument = |index: u8| call.arg(index.into());
        let each = self.length(argument(allocator.size))?;
        let count = allocator.count.map_or(Ok(self.size(1)), |index| self.length(argument(index)))?;
        let (size, mut fails) = (each * count, each.umul_overflows(count));
        if self.world.is_real() {
            self.cut(size.ugt(self.size(LARGEST_REAL)), Cut::Fuel)?;
        }
        let short = if allocator.never_null {
            Term::FALSE
        } else {
            self.world.flag(Topic::OutOfMemory, key(Term::FALSE))
        };
        if !short.is_false() {
            fails |= short & self.choices.choose(Choice::AllocationFails, size, Term::FALSE);
        }
        let stated = allocator.align.map(|index| argument(index).bits.to_u64());
        self.doubt(Term::bool(stated == Some(None)), "the alignment of an allocation is not known");
        // LangRef, "Parameter Attributes": `allocalign`.
        fails |=
            Term::bool(stated.flatten().is_some_and(|it| !it.is_power_of_two()) && !allocator.never_null);
        let align = stated.flatten().filter(|it| it.is_power_of_two()).unwrap_or(1).max(USUAL_ALIGNMENT);
        let old = allocator.old.map(|index| self.freeable(argument(index), !fails)).transpose()?;
        let initial = Initial::Uniform(if allocator.zeroes { Byte::Data(0) } else { self.uninitialized() });
        let block =
            self.memory.allocate(Storage::Heap, size, align, initial, self.thread.guard & !fails, self.site);
        for source in old.iter().flatten() {
            let (mut new, mut source) = (self.memory.all_of(block, source.span.when), *source);
            source.span.len = size.ult(source.span.len).select(size, source.span.len);
            new.span.len = source.span.len;
            self.memory.copy(&new, &source);
        }
        old.into_iter().for_each(|old| self.release(&old));
        Ok(Scalar::select(fails, self.size(0).into(), self.memory.pointer(block)))
    }

    pub(super) fn free(&mut self, pointer: Scalar) -> Step {
        let targets = self.freeable(pointer, Term::TRUE)?;
        self.touch_hidden(ModRef::all(), !self.is_null(pointer))?;
        self.release(&targets);
        Ok(())
    }

    /// The whole of the allocation that a pointer may free. Null has none.
    fn freeable(&mut self, pointer: Scalar, when: Term) -> Step<Targets> {
        let pointer = self.defined(pointer, "it frees poison or undef")?;
        let when = self.thread.guard & when & !self.is_null(pointer);
        let mut wholes = Targets::new();
        for target in self
            .memory
            .resolve(&pointer, self.size(0), 1, when, false)
            .iter()
            .filter(|it| !it.span.when.is_false())
        {
            let (extent, when) = (self.memory.extent(target), target.span.when);
            let (is_heap, freed_at) = match target.region {
                Region::Own(block) => (
                    Term::bool(self.memory.block(block).storage == Storage::Heap),
                    self.memory.block(block).freed_at,
                ),
                Region::World => (self.world.facts(target.span.id).heap, None),
            };
            self.ub_if(
                when & !(is_heap & extent.offset.is_zero()),
                "it frees what is not the start of a heap allocation",
            )?;
            self.clash(
                when,
                [(!extent.alive, freed_at.unwrap_or(self.site))].into(),
                "it frees an allocation again",
            )?;
            let whole = self.memory.around(target);
            self.check_free(&whole)?;
            self.observe(&whole, true)?;
            wholes.push(whole);
        }
        Ok(wholes)
    }

    fn release(&mut self, wholes: &Targets) {
        for whole in wholes {
            match whole.region {
                Region::Own(block) => {
                    self.memory.set_alive(block, whole.span.when, false, Byte::Poison, self.site)
                }
                Region::World => {
                    self.memory.changes += 1;
                    self.memory.freed.push(Rc::new(Touch {
                        when: whole.span.when,
                        blocks: vec![(Term::TRUE, whole.span.id)],
                        others: None,
                    }))
                }
            }
        }
    }
}
