//! A call of a function whose body is unknown.
//!
//! The world says what the call does, within what the source declares of it. Each deed is then held against
//! every other claim, as an instruction's would be. A call that can leave no trace but through its result
//! and its arguments is a function of its inputs. Any other is an event.

mod deeds;
mod identity;
mod result;

use super::Activation;
use crate::machine::{Answered, Invocation, Machine, Shown, Sight, Step, Verb};
use crate::memory::{BlockId, Region, Storage, Target};
use crate::program::{Claims, ParamClaims};
use crate::value::{Kind, Scalar, Value};
use crate::world::{Deed, number};
use irref_ir::{Attribute, Captures, Function, ModRef, Name};
use irref_terms::Term;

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
    /// Whether it accesses memory through a pointer that gives access to none, and that a valid one refines.
    misuses: Term,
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
                super::Reach::to(start),
                Scalar::poison(8),
                self.size(high.wrapping_sub(low) as u64),
            )?;
        }
        let param = ParamClaims::NONE.and(attributes);
        if self.world.is_concrete() {
            let block = self.memory.block_of(pointer).map(|block| self.memory.block(block));
            self.record.shown.push(Shown {
                to: (call.call.callee_name().cloned(), index),
                time: self.thread.events,
                own: block.map(|block| block.size),
                is_constant: self
                    .memory
                    .targets(&pointer, self.size(0), 1, Term::TRUE)
                    .iter()
                    .all(|it| self.memory.is_constant(it).is_true()),
                is_only_read: claimed.captures.is_empty()
                    && !(claimed.access & declared.argument).contains(ModRef::WRITE),
                is_blank: block
                    .is_some_and(|block| block.storage == Storage::Stack && block.contents.is_blank()),
            });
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
}

/// Whether the callee does something to one of the program's blocks, through any argument.
fn through_arguments(handed: &[Handed], block: BlockId, does: impl Fn(&Handed) -> Term) -> Term {
    Term::any(handed.iter().filter(|it| it.whole.region == Region::Own(block)).map(does))
}
