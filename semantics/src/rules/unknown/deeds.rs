//! What an unknown function does to memory, and the claims that this may break.

use super::{Callee, Handed, Known, through_arguments};
use crate::Setting;
use crate::machine::{Machine, Step};
use crate::memory::{Region, Storage, Touch, View};
use crate::program::ParamClaims;
use crate::value::Scalar;
use crate::world::Deed;
use irref_ir::{Captures, ModRef};
use irref_terms::Term;
use std::rc::Rc;

impl<'a> Machine<'a> {
    pub(super) fn hand_over(
        &mut self,
        callee: &Callee,
        params: &[(Scalar, ParamClaims<'static>)],
    ) -> Vec<Handed> {
        let mut handed = Vec::new();
        for (index, &(pointer, declared)) in params.iter().enumerate() {
            let mut leeway = if self.world.is_concrete() { self.leeway(&pointer) } else { ParamClaims::NONE };
            if pointer.poison.is_true() || pointer.provenance == crate::value::Provenance::none() {
                (leeway.access, leeway.nofree) = (ModRef::empty(), true);
            }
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
            let targets = match self.rules.provenance {
                Setting::None => {
                    self.memory.resolve(&pointer, self.size(0), 1, Term::TRUE, self.null_is_valid())
                }
                _ => self.memory.targets(&pointer, self.size(0), 1, Term::TRUE),
            };
            for target in targets {
                let (whole, extent) = (self.memory.around(&target), self.memory.extent(&target));
                let is_bare =
                    Term::bool(self.memory.handle(target.handle).base == crate::memory::Base::World)
                        & target.span.id.is_zero();
                let is_broken = pointer.poison
                    | (is_bare & pointer.bits.is_nonzero() & Term::bool(!self.null_is_valid()));
                let misuses = target.span.when & is_broken & (reads | writes | frees);
                let there = target.span.when & !pointer.poison & extent.alive;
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
                    misuses,
                    declared,
                });
            }
        }
        handed
    }

    /// The world's blocks that the callee does one thing to.
    pub(super) fn touch(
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

    pub(super) fn check_deeds(
        &mut self,
        callee: &Callee,
        handed: &[Handed],
        others: [Term; 2],
        view: &View,
    ) -> Step {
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
            self.ub_if(it.misuses, "the callee accesses memory through an invalid pointer")?;
            self.capture(self.thread.guard & it.captures, it.whole.handle, it.declared.captures)?;
            let (reads, is_closed) = (
                it.whole.only(it.reads),
                matches!(it.whole.region, Region::Own(block) if self.memory.block(block).off_limits),
            );
            self.ub_if(
                (it.reads | it.writes) & Term::bool(is_closed),
                "a `tail` call accesses its caller's stack",
            )?;
            self.check_unknown_read(&reads)?;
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
    pub(super) fn act(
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
}
