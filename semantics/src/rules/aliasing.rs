//! LangRef, "'tbaa' Metadata", "'noalias' and 'alias.scope' Metadata" and "'invariant.load' Metadata".
//!
//! Two accesses that these say do not alias are UB if they overlap and one of them writes.

use crate::machine::{Machine, Step};
use crate::memory::{Contents, Initial, Mark, Read, Region, Shadow, Target, Targets, Touch, overlap};
use crate::program::{Site, Tag};
use crate::value::Scalar;
use crate::{End, Setting};
use irref_ir::{Instruction, Metadata, Module, Node};
use irref_terms::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// A scope or a domain, known by the address of its node.
type Identity = usize;

/// The scopes that an instruction is in, and those that it does not alias. Each is a domain and a scope.
type Lists = [SmallVec<[(Identity, Identity); 2]>; 2];

/// The accesses with scope metadata that one call has made.
#[derive(Default)]
pub(crate) struct Scopes {
    /// Each class is an index into `lists`.
    shadow: Shadow<usize>,
    lists: Vec<Lists>,
    /// When each scope was last declared.
    declared: FxHashMap<Identity, u32>,
    time: u32,
    /// The world's blocks that have been accessed, and the unknown calls that may have reached any.
    blocks: Vec<Term>,
    calls: Vec<(Rc<Touch>, Mark<usize>)>,
}

#[derive(Default)]
pub(crate) struct Aliasing {
    /// The running instructions with scope metadata: the depth of each one's frame, its class and its site.
    scoped: Vec<(usize, usize, Site)>,
    invariant: Vec<(Target, Site)>,
    /// The world's blocks that the source has claimed dereferenceable, which LLVM takes to last.
    pub(super) pinned: Vec<(Term, Term)>,
}

impl Aliasing {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.scoped.is_empty() && self.invariant.is_empty()
    }
}

fn identity(node: &Node) -> Identity {
    std::ptr::from_ref(node).addr()
}

fn scope_list(module: &Module, list: Option<&Metadata>) -> SmallVec<[(Identity, Identity); 2]> {
    let scopes = list.and_then(|list| module.node(list)).into_iter().flat_map(|list| &list.items);
    let with_domain = |scope: &Node| Some((identity(module.node(scope.items.get(1)?)?), identity(scope)));
    scopes.filter_map(|scope| with_domain(module.node(scope)?)).collect()
}

impl Scopes {
    /// Whether, in some domain, one access is only in scopes that the other does not alias.
    fn are_apart(&self, new: usize, old: &Mark<usize>) -> bool {
        let excludes = |inside: &Lists, outside: &Lists| {
            let holds = |it: &(_, Identity)| {
                outside[1].contains(it) && self.declared.get(&it.1).is_none_or(|&at| at <= old.time)
            };
            inside[0].iter().any(|&(domain, _)| inside[0].iter().filter(|it| it.0 == domain).all(holds))
        };
        excludes(&self.lists[new], &self.lists[old.class])
            || excludes(&self.lists[old.class], &self.lists[new])
    }
}

impl<'a> Machine<'a> {
    /// Raises UB for each earlier access that this one clashes with.
    #[inline(always)]
    pub(super) fn clash(
        &mut self,
        when: Term,
        earlier: SmallVec<[(Term, Site); 1]>,
        why: &'static str,
    ) -> Step {
        let mut clashes =
            earlier.into_iter().map(|(overlaps, site)| (when & overlaps, site)).filter(|it| !it.0.is_false());
        clashes.try_for_each(|(condition, site)| {
            self.stop(End::Ub, condition, why, &[(site, "the earlier access")])
        })
    }

    #[inline(always)]
    pub(super) fn check_type(&mut self, target: &Target, tag: Tag, writes: bool) -> Step {
        let shadow = match target.region {
            Region::World => &self.memory.outside_types,
            Region::Own(block) => &self.memory.block(block).types,
        };
        let is_old = self.rules.tbaa == Setting::Off
            || shadow.has_seen(target, &Mark { class: tag, writes, time: 0, site: self.site });
        if is_old { Ok(()) } else { self.check_new_type(*target, tag, writes) }
    }

    #[inline(never)]
    fn check_new_type(&mut self, target: Target, tag: Tag, writes: bool) -> Step {
        let target = &target;
        let (types, mark) = (&self.program.tbaa, Mark { class: tag, writes, time: 0, site: self.site });
        let shadow = match target.region {
            Region::World => &mut self.memory.outside_types,
            Region::Own(block) => &mut self.memory.block_mut(block).types,
        };

        let clashes = |old: &Mark<Tag>| {
            old.class != tag && (writes || old.writes) && !types.borrow_mut().may_alias(old.class, tag)
        };
        let earlier = shadow.overlapping(target, clashes);
        shadow.record(target, mark);
        self.clash(
            target.span.when,
            earlier,
            "this memory is accessed with a type that may not alias an earlier one",
        )
    }

    /// Runs an instruction whose scope metadata covers all that it accesses.
    #[inline]
    pub fn in_scopes<T>(
        &mut self,
        instruction: &Instruction,
        run: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Step<T> {
        let lists = [instruction.attachment("alias.scope"), instruction.attachment("noalias")];
        if matches!(lists, [None, None]) || self.rules.noalias == Setting::Off {
            return run(self);
        }
        let lists = lists.map(|list| scope_list(self.program.module, list));
        let known = &mut self.frame.scopes.get_or_insert_default().lists;
        let class = known.iter().position(|it| *it == lists).unwrap_or_else(|| {
            known.push(lists);
            known.len() - 1
        });
        self.aliasing.scoped.push((self.callers.len(), class, self.site));
        let result = run(self);
        self.aliasing.scoped.pop();
        result
    }

    /// LangRef, "'llvm.experimental.noalias.scope.decl' Intrinsic": each time it runs, the scope is new.
    pub(super) fn declare_scope(&mut self, list: &Metadata) {
        let scopes = self.frame.scopes.get_or_insert_default();
        scopes.time += 1;
        scopes.declared.extend(
            scope_list(self.program.module, Some(list)).into_iter().map(|(_, scope)| (scope, scopes.time)),
        );
    }

    fn scopes_at(&mut self, depth: usize) -> &mut Scopes {
        self.callers.get_mut(depth).unwrap_or(&mut self.frame).scopes.get_or_insert_default()
    }

    /// Holds an access against the scopes and the invariant memory.
    #[inline(always)]
    pub(super) fn check_metadata(&mut self, target: &Target, writes: bool) -> Step {
        if self.aliasing.is_idle() { Ok(()) } else { self.check_claimed(target, writes) }
    }

    fn check_claimed(&mut self, target: &Target, writes: bool) -> Step {
        for i in 0..self.aliasing.scoped.len() {
            self.check_scope(self.aliasing.scoped[i], target, writes)?;
        }
        if !writes || self.aliasing.invariant.is_empty() {
            return Ok(());
        }
        let invariant = self.aliasing.invariant.iter().filter(|(it, _)| it.region == target.region);
        let earlier =
            invariant.map(|(it, site)| (it.span.when & overlap(&it.span, &target.span), *site)).collect();
        self.clash(target.span.when, earlier, "write to invariant memory")
    }

    fn check_scope(
        &mut self,
        (depth, class, site): (usize, usize, Site),
        target: &Target,
        writes: bool,
    ) -> Step {
        let id = target.span.id;
        if target.region == Region::World && !self.scopes_at(depth).blocks.contains(&id) {
            self.scopes_at(depth).blocks.push(id);
            for (touch, mark) in self.scopes_at(depth).calls.clone() {
                let reached = self.memory.reached_by(&touch, id);
                self.scopes_at(depth).shadow.record(&reached, mark);
            }
        }
        let scopes = self.scopes_at(depth);
        let earlier =
            scopes.shadow.overlapping(target, |old| (writes || old.writes) && scopes.are_apart(class, old));
        scopes.shadow.record(target, Mark { class, writes, time: scopes.time, site });
        self.clash(
            target.span.when,
            earlier,
            "this access overlaps one that its scopes say it does not alias",
        )
    }

    /// The same for what an unknown call reaches other than through its arguments.
    pub(super) fn check_metadata_of_call(&mut self, touch: &Rc<Touch>, writes: bool) -> Step {
        for i in 0..self.aliasing.scoped.len() {
            let scoped @ (depth, class, site) = self.aliasing.scoped[i];
            for id in self.scopes_at(depth).blocks.clone() {
                self.check_scope(scoped, &self.memory.reached_by(touch, id), writes)?;
            }
            let scopes = self.scopes_at(depth);
            scopes.calls.push((touch.clone(), Mark { class, writes, time: scopes.time, site }));
        }
        let invariant = self.aliasing.invariant.iter().filter(|(it, _)| writes && it.region == Region::World);
        let earlier = invariant
            .map(|(it, site)| (it.span.when & self.memory.reached_by(touch, it.span.id).span.when, *site))
            .collect();
        self.clash(Term::TRUE, earlier, "the callee writes to invariant memory")
    }

    /// These bytes never change: they may not be written, and in the world's memory they were not before.
    pub(super) fn claim_invariant(&mut self, pointer: Scalar, len: Term) -> Step {
        for target in self.memory.targets(&pointer, len, 1, self.thread.guard) {
            if let (Region::World, Some(len @ ..=64)) = (target.region, len.to_u64()) {
                let [now, first] = [self.memory.contents(Region::World), &Contents::new(Initial::World)]
                    .map(|contents| self.memory.read(contents, Read::of(target.span, len, None)));
                let differs = |(now, first)| {
                    let (now, first) = (self.memory.flatten(now), self.memory.flatten(first));
                    now.bits.differs(first.bits) | now.poison.differs(first.poison)
                };
                let changed = Term::any(now.into_iter().zip(first).map(differs));
                self.ub_if(target.span.when & changed, "invariant memory has changed")?;
            }
            self.forbid_writes(target);
        }
        Ok(())
    }

    fn forbid_writes(&mut self, target: Target) {
        let invariant = &mut self.aliasing.invariant;
        if !invariant.iter().any(|(old, _)| (old.region, old.span) == (target.region, target.span)) {
            invariant.push((target, self.site));
        }
    }

    /// LangRef, "'llvm.invariant.start' Intrinsic": a size of -1 stands for the whole object.
    pub(super) fn invariant_start(&mut self, size: Term, pointer: Scalar) {
        self.marked_by(size, pointer).into_iter().for_each(|target| self.forbid_writes(target));
    }

    /// LangRef, "'llvm.invariant.end' Intrinsic".
    pub(super) fn invariant_end(&mut self, size: Term, pointer: Scalar) {
        for Target { region, span, .. } in self.marked_by(size, pointer) {
            for (it, _) in self.aliasing.invariant.iter_mut().filter(|(it, _)| it.region == region) {
                it.span.when &= !(span.when & span.id.equals(it.span.id) & span.at.equals(it.span.at));
            }
        }
        self.aliasing.invariant.retain(|(it, _)| !it.span.when.is_false());
    }

    fn marked_by(&self, size: Term, pointer: Scalar) -> Targets {
        let targets = |len| self.memory.targets(&pointer, len, 1, self.thread.guard);
        match size.is_negative().is_true() {
            true => targets(self.size(0)).iter().map(|target| self.memory.around(target)).collect(),
            false => targets(size.resize(self.memory.pointer_bits())),
        }
    }
}
