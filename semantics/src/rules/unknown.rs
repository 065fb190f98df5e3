//! A call of a function whose body is unknown.
//!
//! The world says what the call does, within what the source declares of it. Each deed is then held against
//! every other claim, as an instruction's would be. A call that can leave no trace but through its result
//! and its arguments is a function of its inputs. Any other is an event.

use super::claims::Activation;
use crate::choice::Choice;
use crate::machine::{Answered, Invocation, Machine, Sight, Step, Verb};
use crate::memory::{Base, BlockId, Byte, Initial, Region, Storage, Target, Touch, View};
use crate::program::{Claims, ParamClaims};
use crate::value::{Kind, Scalar, Value, select_value};
use crate::world::{Deed, Keys, Part, Topic, key, number};
use crate::{End, Side};
use irref_ir::{Attr, Attribute, Captures, Function, ModRef, Name, Type};
use irref_terms::{Hint, Term};
use std::rc::Rc;

/// The program's blocks that the world can name, each under a condition and with its name.
type Known = [(Term, Term, BlockId)];

/// An allocation that an argument points into, and what the callee does to it.
struct Handed {
    whole: Target,
    pointer: Scalar,
    reads: Term,
    writes: Term,
    frees: Term,
    captures: Term,
    declared: ParamClaims<'static>,
}

/// One unknown call.
struct Callee<'a> {
    declaration: Option<&'a Function>,
    declared: Claims,
    is_event: bool,
    /// Whether a witness lets it do no more than read and return, since LLVM knows what it does and we do not.
    is_meek: bool,
    /// What its deeds are keyed by, and what its results are.
    key: Term,
    salt: Term,
}

impl<'a> Machine<'a> {
    pub fn unknown_call(
        &mut self,
        pointer: Scalar,
        name: Option<&'a Name>,
        call: Invocation<'a>,
    ) -> Step<Value> {
        let known = name.and_then(|name| self.world.scene.callee(name));
        let declaration = known.map(|it| it.declaration).filter(|it| it.params.len() <= call.args.len());
        let declared = Claims::NONE.and(declaration.map_or(&[], |it| &it.attributes));
        let is_event = !declared.is_functional() && !known.is_some_and(|it| it.always_functional);
        if declared.returns_twice {
            return self.unsupported("a call that returns twice");
        }
        if let Some(name) = name.filter(|_| known.is_some_and(|it| it.is_suspect)) {
            self.record.unmodelled.push(name.clone());
        }
        let mut operands = vec![(pointer, Kind::Pointer(pointer.width()))];
        let mut params = Vec::new();
        for (index, value) in call.args.iter().enumerate().filter(|(_, value)| !value.is_empty()) {
            let attributes = declaration.and_then(|it| it.params.get(index)).map_or(&[][..], |it| it);
            for (&scalar, kind) in value.iter().zip(self.shape(call.ty(index))?.kinds()) {
                operands.push((scalar, kind));
                if kind.is_pointer() {
                    let param = self.declared_param(&call, index, attributes, &declared, scalar)?;
                    params.push((self.choices.settle_scalar(scalar), param));
                }
            }
        }
        let pointers: Vec<_> = params.iter().map(|&(pointer, _)| pointer).collect();
        let view = self.memory.view(
            self.thread.guard,
            if is_event { self.thread.events } else { Term::constant(32, 1 << 19) },
            &pointers,
        );
        let key = if is_event { self.thread.events.zext(64) } else { self.identify(&operands, &declared) };
        let mut callee = Callee {
            declaration,
            declared,
            is_event,
            is_meek: self.world.is_concrete() && known.is_some_and(|it| it.is_library),
            key,
            salt: key,
        };
        if !is_event && !self.world.is_concrete() {
            callee.key =
                self.world.digest([key].into_iter().chain(self.readable_history(&callee, &params, &view)));
            callee.salt = callee.key;
        }
        let handed = self.hand_over(&callee, &params);
        let others =
            [(Deed::ReadsOther, ModRef::READ), (Deed::WritesOther, ModRef::WRITE)].map(|(deed, access)| {
                let (possible, permitted) =
                    (declared.other.contains(access), self.limits.claims.other.contains(access));
                self.does(&callee, deed, 0, possible, permitted)
            });
        let mut unsure = Term::FALSE;
        if !is_event && self.world.is_concrete() {
            (callee.salt, unsure) = self.sample_memory(key, &handed, others[0]);
        }
        if is_event {
            let reads = self.touch(&callee, &handed, |it| it.reads, others[0], Deed::SparesReading);
            let reads_own = view.own.iter().map(|seen| {
                through_arguments(&handed, seen.block, |it| it.reads) | (others[0] & seen.indirectly)
            });
            let sight = Sight { reads, reads_own: reads_own.collect(), view: view.clone() };
            self.emit(Verb::Call, &operands, Some(sight).filter(|_| !self.world.scene.is_closed));
        }
        self.check_deeds(&callee, &handed, others, &view)?;
        let known = self.act(&callee, &handed, others[1], &view)?;
        self.leave(&callee, &known)?;
        let result = self.unknown_result(&callee, &call, &known, unsure)?;
        if self.world.is_concrete() {
            self.record.answers.push(Answered {
                when: self.running(),
                site: self.site,
                callee: name.cloned(),
                key,
                result: result.clone(),
                writes_others: others[1],
                reaches_own: view.own.iter().any(|seen| !seen.writable.is_false()),
            });
        }
        Ok(result)
    }

    /// What the source declares that the callee can do through one pointer.
    fn declared_param(
        &mut self,
        call: &Invocation<'a>,
        index: usize,
        attributes: &'a [Attribute],
        declared: &Claims,
        pointer: Scalar,
    ) -> Step<ParamClaims<'static>> {
        let lists = Activation { call: Some(call.call), callee: call.callee }.of_param(index);
        let claimed = ParamClaims::NONE.and(lists[0]).and(lists[1]);
        // The callee cannot see what it is claimed to initialize.
        for &(low, high) in claimed.initializes {
            let start = self.choices.settle_scalar(self.offset(pointer, self.size(low as u64)));
            self.memset(
                super::access::Reach::to(start),
                Scalar::poison(8),
                self.size(high.wrapping_sub(low) as u64),
            )?;
        }
        let param = ParamClaims::NONE.and(attributes);
        if self.world.is_concrete()
            && claimed.captures.is_empty()
            && !(claimed.access & declared.argument).contains(ModRef::WRITE)
        {
            let is_own = pointer
                .provenance
                .handle
                .to_u64()
                .is_some_and(|it| matches!(self.memory.handle(it as u32).base, Base::Own(_)));
            self.record.shown.push((call.call.callee_name().cloned(), index, is_own));
        }
        Ok(match lists.into_iter().flatten().any(|it| matches!(it, Attribute::ByVal(_))) {
            true => ParamClaims {
                access: ModRef::READ,
                captures: Captures::empty(),
                result_captures: Captures::empty(),
                nofree: true,
                ..ParamClaims::NONE
            },
            false => {
                // LangRef, "Parameter Attributes": what is only written is not read before, or gives poison.
                let access = param.access & declared.argument;
                ParamClaims {
                    access,
                    nofree: param.nofree || declared.nofree || !access.contains(ModRef::WRITE),
                    initializes: &[],
                    ..param
                }
            }
        })
    }

    fn does(&self, callee: &Callee, deed: Deed, index: usize, possible: bool, permitted: bool) -> Term {
        if possible && (!callee.is_meek || deed == Deed::ReadsArgument) {
            self.world.does(deed, [callee.key, number(index)], permitted)
        } else {
            Term::FALSE
        }
    }

    /// A digest of a call that is no event. In the source, poison may stand for any value, since the call
    /// with that value refines it.
    fn identify(&self, operands: &[(Scalar, Kind)], declared: &Claims) -> Term {
        let mut terms = Vec::new();
        for &(scalar, kind) in operands.iter().take(if self.world.is_real() { 1 } else { usize::MAX }) {
            let mut scalar = self.choices.settle_scalar(scalar);
            let mut stand_in = Term::zero(kind.width());
            if self.setup.side == Side::Source && !scalar.poison.is_false() {
                let refined = self.choices.choose(Choice::Argument, scalar.poison, Term::FALSE);
                stand_in =
                    refined.select(self.choices.choose(Choice::Argument, scalar.bits, scalar.bits), stand_in);
                (scalar.bits, scalar.poison) =
                    (scalar.poison.select(stand_in, scalar.bits), scalar.poison & !refined);
            }
            terms.extend([scalar.poison.select(stand_in, scalar.bits), scalar.poison]);
        }
        terms.extend(declared.hidden.contains(ModRef::READ).then_some(self.thread.epoch));
        self.world.digest(terms)
    }

    /// Terms that are equal wherever all that the callee can read has the same history.
    fn readable_history(&self, callee: &Callee, params: &[(Scalar, ParamClaims)], view: &View) -> Vec<Term> {
        let (mut terms, reads_others) = (Vec::new(), callee.declared.other.contains(ModRef::READ));
        let readable = params.iter().filter(|(_, param)| param.access.contains(ModRef::READ));
        let regions: Vec<_> =
            readable.flat_map(|(it, _)| self.memory.targets(it, self.size(0), 1, Term::TRUE)).collect();
        if reads_others || regions.iter().any(|target| target.region == Region::World) {
            terms.extend(self.memory.history(&view.outside));
        }
        for seen in &view.own {
            if reads_others && !seen.indirectly.is_false()
                || regions.iter().any(|target| target.region == Region::Own(seen.block))
            {
                terms.extend([seen.when].into_iter().chain(self.memory.history(&seen.contents)));
            }
        }
        terms.extend(
            regions.iter().filter(|target| target.region != Region::World).map(|target| target.span.when),
        );
        terms
    }

    /// In a witness, the callee reads the first bytes at its pointers and of the globals. Returns a digest
    /// of them, and whether any is not a plain value, which makes the result poison.
    fn sample_memory(&self, key: Term, handed: &[Handed], reads_others: Term) -> (Term, Term) {
        let at_arguments = handed
            .iter()
            .filter(|it| it.reads.is_true())
            .flat_map(|it| self.memory.targets(&it.pointer, self.size(0), 1, Term::TRUE));
        let globals = self
            .world
            .scene
            .shared
            .iter()
            .zip(1..)
            .filter(|(global, _)| reads_others.is_true() && !global.constant && !global.private);
        let spared = Touch {
            when: Term::TRUE,
            blocks: Vec::new(),
            others: Some((Term::TRUE, key, Deed::SparesReading)),
        };
        let of_globals = globals.take(8).map(|(_, id)| {
            self.memory
                .all_outside(Term::constant(32, id), spared.covers_other(self.world, Term::constant(32, id)))
        });
        let (mut terms, mut unsure) = (vec![key], Term::FALSE);
        for target in at_arguments.chain(of_globals).filter(|target| target.span.when.is_true()) {
            let extent = self.memory.extent(&target);
            for i in (0..8).filter(|&i| (extent.alive & extent.holds(self.size(i + 1))).is_true()) {
                let byte = match self.read_bytes(&target.part(i, 1), 1, None)[0] {
                    Byte::Piece(piece) if !piece.of.provenance.handle.is_zero().is_true() => {
                        Scalar::poison(8)
                    }
                    byte => self.memory.flatten(byte),
                };
                unsure |= Term::bool(!byte.bits.is_const() || !byte.poison.is_false());
                terms.extend(byte.bits.is_const().then_some(byte.bits));
            }
        }
        (self.world.digest(terms), unsure)
    }

    fn hand_over(&self, callee: &Callee, params: &[(Scalar, ParamClaims<'static>)]) -> Vec<Handed> {
        let mut handed = Vec::new();
        for (index, &(pointer, declared)) in params.iter().enumerate() {
            let leeway = if self.world.is_concrete() { self.leeway(&pointer) } else { ParamClaims::NONE };
            let may = |deed, access| {
                self.does(
                    callee,
                    deed,
                    index,
                    declared.access.contains(access),
                    leeway.access.contains(access),
                )
            };
            let (reads, writes) =
                (may(Deed::ReadsArgument, ModRef::READ), may(Deed::WritesArgument, ModRef::WRITE));
            let may_free = !leeway.nofree && self.limits.nofree_before.is_none();
            let frees =
                self.does(callee, Deed::FreesArgument, index, !declared.nofree && callee.is_event, may_free);
            let captures = self.does(
                callee,
                Deed::CapturesArgument,
                index,
                !declared.captures.is_empty() && callee.is_event,
                leeway.captures.contains(declared.captures),
            );
            for target in self.memory.targets(&pointer, self.size(0), 1, !pointer.poison) {
                let (whole, extent) = (self.memory.around(&target), self.memory.extent(&target));
                let there = target.span.when & extent.alive;
                let frees = if target.region == Region::World {
                    frees & there & self.world.facts(target.span.id).heap
                } else {
                    Term::FALSE
                };
                let (reads, writes, captures) =
                    (reads & there, writes & there & extent.writable, captures & target.span.when);
                handed.push(Handed {
                    whole: whole.only(self.thread.guard),
                    pointer,
                    reads,
                    writes,
                    frees,
                    captures,
                    declared,
                });
            }
        }
        handed
    }

    /// The world's blocks that the callee does one thing to.
    fn touch(
        &self,
        callee: &Callee,
        handed: &[Handed],
        does: impl Fn(&Handed) -> Term,
        others: Term,
        picks: Deed,
    ) -> Touch {
        let blocks = handed
            .iter()
            .filter(|it| it.whole.region == Region::World)
            .map(|it| (does(it), it.whole.span.id));
        Touch {
            when: self.thread.guard,
            blocks: blocks.filter(|it| !it.0.is_false()).collect(),
            others: Some((others, callee.key, picks)),
        }
    }

    fn check_deeds(&mut self, callee: &Callee, handed: &[Handed], others: [Term; 2], view: &View) -> Step {
        let (declared, limits) = (callee.declared, self.limits.claims);
        if !callee.is_event {
            self.ub_if(
                self.does(callee, Deed::IsUndefined, 0, !declared.speculatable, false),
                "the callee has UB on these arguments",
            )?;
        }
        for (deed, access) in [(Deed::ReadsHidden, ModRef::READ), (Deed::WritesHidden, ModRef::WRITE)] {
            let matters = declared.hidden.contains(access) && !limits.hidden.contains(access);
            self.touch_hidden(access, self.does(callee, deed, 0, matters, false))?;
        }
        let may_synchronize = !declared.nosync && limits.nosync && callee.is_event;
        self.ub_if(
            self.does(callee, Deed::Synchronizes, 0, may_synchronize, false),
            "the callee synchronizes in spite of `nosync`",
        )?;
        let entry = self.program.entry();
        let must_not = self.program.code(0, entry).claims.norecurse
            && !entry.symbol.linkage.is_local()
            && !self.world.scene.is_closed;
        let recurses = self.does(
            callee,
            Deed::Recurses,
            0,
            must_not && !declared.nocallback && !declared.norecurse,
            false,
        );
        self.ub_if(recurses, "the callee calls back a `norecurse` function")?;
        view.handles.iter().for_each(|&(when, handle)| self.show(when, handle));
        for it in handed {
            self.capture(self.thread.guard & it.captures, it.whole.handle, it.declared.captures)?;
            let (reads, is_closed) = (
                it.whole.only(it.reads),
                matches!(it.whole.region, Region::Own(block) if self.memory.block(block).off_limits),
            );
            self.ub_if(
                (it.reads | it.writes) & Term::bool(is_closed),
                "a `tail` call accesses its caller's stack",
            )?;
            if self.leeway(&it.pointer).access == ModRef::WRITE
                && self.loans.iter().any(|loan| loan.is_write_only())
            {
                self.ub_if(
                    it.reads & !self.memory.is_constant(&reads),
                    "the callee reads what is claimed only to be written",
                )?;
            }
            for (target, writes) in [(reads, false), (it.whole.only(it.writes | it.frees), true)] {
                if !target.span.when.is_false() {
                    self.observe(&target, writes)?;
                }
            }
            self.check_free(&it.whole.only(it.frees))?;
        }
        for (does, access, picks) in
            [(others[0], ModRef::READ, Deed::SparesReading), (others[1], ModRef::WRITE, Deed::SparesWriting)]
        {
            self.ub_if(
                does & Term::bool(!limits.other.contains(access)),
                "the callee accesses memory that `memory(...)` does not allow",
            )?;
            if does.is_false() {
                continue;
            }
            let writes = access == ModRef::WRITE;
            self.observe_others(&Rc::new(self.touch(callee, &[], |_| Term::FALSE, does, picks)), writes)?;
            for seen in &view.own {
                let reached = does & seen.alive & if writes { seen.writable } else { seen.indirectly };
                let whole = self.memory.all_of(seen.block, self.thread.guard & reached);
                if !whole.span.when.is_false() {
                    self.ub_if(
                        reached & Term::bool(self.memory.block(seen.block).off_limits),
                        "a `tail` call accesses its caller's stack",
                    )?;
                    self.check_loans(&whole, writes, true)?;
                }
            }
        }
        Ok(())
    }

    /// Does to memory what the callee does. Returns the blocks that its result may point into.
    fn act(
        &mut self,
        callee: &Callee,
        handed: &[Handed],
        writes_others: Term,
        view: &View,
    ) -> Step<Rc<Known>> {
        let guard = self.thread.guard;
        let named = |kept: fn(&ParamClaims) -> Captures| -> Rc<Known> {
            let keeps = |it: &Handed| {
                it.whole.span.when & Term::bool(kept(&it.declared).contains(Captures::READ_PROVENANCE))
            };
            let known = view.own.iter().map(|seen| {
                (seen.indirectly | through_arguments(handed, seen.block, keeps), seen.name, seen.block)
            });
            known.filter(|it| !it.0.is_false()).collect()
        };
        let stored = named(|param| param.captures);
        self.memory.havoc(
            Region::World,
            self.touch(callee, handed, |it| it.writes, writes_others, Deed::SparesWriting),
            callee.salt,
            stored.clone(),
        );
        for seen in &view.own {
            let writable = Term::bool(!matches!(
                self.memory.block(seen.block).storage,
                Storage::Constant | Storage::Function(_)
            ));
            let written = through_arguments(handed, seen.block, |it| it.writes)
                | (writes_others & seen.writable & seen.alive & writable);
            if !written.is_false() {
                let salt = self.world.digest([callee.salt, seen.name]);
                self.memory.havoc(Region::Own(seen.block), Touch::all(guard & written), salt, stored.clone());
            }
            let keeps = |part| {
                through_arguments(handed, seen.block, |it| {
                    it.captures & Term::bool(it.declared.captures.contains(part))
                })
            };
            if callee.is_event {
                self.memory.publish(
                    seen,
                    guard & (seen.indirectly | keeps(Captures::READ_PROVENANCE)),
                    guard & (seen.writable | keeps(Captures::PROVENANCE)),
                );
            }
        }
        let may_free =
            callee.is_event && !callee.declared.nofree && callee.declared.other.contains(ModRef::WRITE);
        let frees_others = writes_others
            & self.does(callee, Deed::FreesOther, 0, may_free, self.limits.nofree_before.is_none());
        self.ub_if(
            frees_others & Term::bool(self.limits.nofree_before.is_some()),
            "the callee frees memory in spite of `nofree`",
        )?;
        let frees = Rc::new(self.touch(callee, handed, |it| it.frees, frees_others, Deed::FreesBlock));
        if !frees.blocks.is_empty() || !frees_others.is_false() {
            self.observe_others(&frees, true)?;
            let pinned = self
                .aliasing
                .pinned
                .iter()
                .map(|&(when, id)| when & self.memory.is_freed(std::slice::from_ref(&frees), id));
            self.ub_if(Term::any(pinned), "the callee frees memory that is claimed dereferenceable")?;
            self.memory.freed.push(frees);
        }
        if self.world.scene.reads_hidden && callee.is_event {
            let permitted = self.limits.claims.hidden.contains(ModRef::WRITE);
            self.thread.epoch += self
                .does(
                    callee,
                    Deed::WritesHidden,
                    0,
                    callee.declared.hidden.contains(ModRef::WRITE),
                    permitted,
                )
                .zext(32);
        }
        Ok(named(|param| param.result_captures))
    }

    /// The ways in which the callee does not return.
    fn leave(&mut self, callee: &Callee, known: &Known) -> Step {
        let (declared, must_return) = (callee.declared, self.limits.claims.willreturn);
        let unwinds = self.does(callee, Deed::Unwinds, 0, !declared.nounwind, true);
        let halts = if declared.noreturn {
            !unwinds
        } else {
            self.does(callee, Deed::Halts, 0, !declared.willreturn, !must_return)
        };
        self.end_if(if must_return { End::Ub } else { End::Halt }, halts, "the callee does not return")?;
        let unwinding = self.thread.only(unwinds);
        if !unwinding.guard.is_false() {
            // Calls that may be moved past one another all throw the same.
            let which = if callee.is_event { callee.key } else { number(u64::MAX) };
            let kinds = [Kind::Pointer(self.memory.pointer_bits()), Kind::Int(32)];
            let exception = kinds
                .into_iter()
                .zip(0..)
                .map(|(kind, i)| self.answer(Topic::Exception, [which, number(i)], kind, known));
            self.thrown.push((unwinding, exception.collect()));
        }
        self.thread = self.thread.only(!unwinds);
        if self.thread.guard.is_false() || declared.noreturn { Err(crate::machine::Ended) } else { Ok(()) }
    }

    /// A scalar from the world, which is not poison.
    pub(super) fn answer(&self, topic: fn(Part) -> Topic, keys: Keys, kind: Kind, known: &Known) -> Scalar {
        let scalar = self.world.scalar(topic, keys, kind);
        if kind.is_pointer() { self.memory.foreign(scalar, known) } else { scalar }
    }

    fn unknown_result(
        &mut self,
        callee: &Callee,
        call: &Invocation<'a>,
        known: &Known,
        unsure: Term,
    ) -> Step<Value> {
        let has = |attributes: &[Attribute], flag: Attr| attributes.contains(&flag.into());
        let returned =
            callee.declaration.and_then(|it| it.params.iter().position(|param| has(param, Attr::Returned)));
        if let Some(index) = returned.filter(|&index| call.ty(index) == call.result()) {
            return Ok(call.args[index].clone());
        }
        let declared = callee.declaration.map_or(&[][..], |it| &it.result_attributes);
        let answer = |(kind, i)| {
            let keys = [callee.salt, number(i)];
            let poison = if has(declared, Attr::NoUndef) {
                Term::FALSE
            } else {
                self.world.flag(Topic::Result(Part::Poison), keys)
            };
            self.answer(Topic::Result, keys, kind, known).poison_if(poison | unsure)
        };
        let shape = crate::program::Shape::of(call.result(), &self.program.layout, self.world.vscale);
        let Some(result) = shape.map(|shape| shape.kinds().zip(0..).map(answer).collect::<Value>()) else {
            return self.unsupported(format_args!("the type `{}`", call.result()));
        };
        self.doubt(unsure, "a call that is no event reads memory that holds no plain value");
        if *call.result() != Type::PTR
            || !self.world.scene.allocates(call.callee.map(Function::name).or(call.call.callee_name()))
        {
            return Ok(result);
        }
        // LangRef, "Parameter Attributes": a `noalias` result is a new allocation, or null.
        let claimed = Activation { call: Some(call.call), callee: call.callee }
            .of_result()
            .into_iter()
            .any(|it| has(it, Attr::NoAlias));
        let allocates = if has(declared, Attr::NoAlias) {
            Term::TRUE
        } else {
            self.does(callee, Deed::Allocates, 0, true, true)
        };
        let is_new = allocates & !self.is_null(result[0]) & !result[0].poison;
        self.ub_if(
            Term::bool(claimed) & !allocates & !self.is_null(result[0]),
            "a `noalias` result is no new allocation",
        )?;
        let stated = callee.declaration.and_then(|it| self.allocation_size(&it.attributes, call));
        let size = stated.unwrap_or_else(|| {
            self.world.ask(Topic::Size, key(result[0].provenance.id), result[0].width(), Hint::Size)
        });
        let block = self.memory.allocate(
            Storage::Heap,
            size,
            16,
            Initial::Call(callee.salt),
            self.thread.guard & is_new,
            self.site,
        );
        Ok(select_value(is_new, &[self.memory.pointer(block)], &result))
    }

    /// LangRef, "Function Attributes": `allocsize`.
    fn allocation_size(&self, attributes: &[Attribute], call: &Invocation) -> Option<Term> {
        let factor = |index: u32| {
            Some(
                self.choices
                    .settle(call.args.get(index as usize)?.first()?.bits)
                    .resize(self.memory.pointer_bits()),
            )
        };
        attributes.iter().find_map(|attribute| match *attribute {
            Attribute::AllocSize(size, count) => {
                Some(factor(size)? * count.map_or(Some(self.size(1)), factor)?)
            }
            _ => None,
        })
    }

    /// LangRef, "'landingpad' Instruction". Every landing pad is taken to catch every exception.
    pub fn landingpad(&mut self, ty: &Type, exception: &Value) -> Step<Value> {
        let widths: Vec<_> = self.shape(ty)?.kinds().map(Kind::width).collect();
        match widths.len() <= exception.len()
            && widths.iter().zip(exception).all(|(&width, scalar)| width == scalar.width())
        {
            true => Ok(Value::from_slice(&exception[..widths.len()])),
            false => self.unsupported(format_args!("a landing pad of type `{ty}`")),
        }
    }
}

/// Whether the callee does something to one of the program's blocks, through any argument.
fn through_arguments(handed: &[Handed], block: BlockId, does: impl Fn(&Handed) -> Term) -> Term {
    Term::any(handed.iter().filter(|it| it.whole.region == Region::Own(block)).map(does))
}
