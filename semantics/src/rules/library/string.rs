//! The functions of C's `<string.h>` that look for something.

use crate::choice::Choice;
use crate::machine::{Cut, Invocation, Machine, Step};
use crate::memory::{Byte, Read, Region};
use crate::rules::access::Reach;
use crate::value::{Kind, Scalar};
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum StringOp {
    Strlen,
    Strnlen,
    Strcmp,
    Strncmp,
    Memcmp,
    Bcmp,
    Memchr,
    Strchr,
    Strrchr,
    Strcpy,
    Stpcpy,
    Strncpy,
    Strcat,
}

impl StringOp {
    pub(super) fn signature(self) -> &'static str {
        use StringOp::*;
        match self {
            Strlen => "i:p",
            Strnlen => "i:pi",
            Strcmp => "i:pp",
            Strncmp | Memcmp | Bcmp => "i:ppi",
            Memchr => "p:pii",
            Strchr | Strrchr => "p:pi",
            Strcpy | Stpcpy | Strcat => "p:pp",
            Strncpy => "p:ppi",
        }
    }
}

impl Machine<'_> {
    /// Visits 0, 1, 2 and so on below `limit`, for as long as the visit says to go on. Each visit is told the
    /// condition under which it happens. Returns the position at which it stopped.
    pub(super) fn scan(
        &mut self,
        limit: Option<Term>,
        mut visit: impl FnMut(&mut Self, Term, Term) -> Step<Term>,
    ) -> Step<Term> {
        let (mut going, mut stop, mut open) = (Term::TRUE, self.size(0), 0);
        let is_bounded = limit.and_then(Term::to_u64).is_some_and(|limit| limit <= 64);
        for position in 0.. {
            let at = self.size(position);
            going &= limit.map_or(Term::TRUE, |limit| at.ult(limit));
            open += u32::from(!going.is_const() && !is_bounded);
            if going.is_false() || open > self.setup.bound || self.memory.spend(4) {
                break;
            }
            going &= visit(self, at, going)?;
            stop = going.select(self.size(position + 1), stop);
        }
        self.cut(going, if open > self.setup.bound { Cut::Bound } else { Cut::Fuel })?;
        Ok(stop)
    }

    fn byte_at(&mut self, pointer: Scalar, at: Term, when: Term) -> Step<Scalar> {
        self.read_scalar(Reach::to(self.offset(pointer, at)).only(when), Kind::Int(8))
    }

    /// A byte that the function branches on.
    pub(super) fn character(&mut self, pointer: Scalar, at: Term, when: Term) -> Step<Term> {
        let byte = self.byte_at(pointer, at, when)?;
        Ok(self.defined_if(when, byte, "the string holds poison or undef")?.bits)
    }

    fn strnlen(&mut self, pointer: Scalar, limit: Option<Term>) -> Step<Term> {
        self.scan(limit, |machine, at, when| Ok(machine.character(pointer, at, when)?.is_nonzero()))
    }

    /// The string at a pointer, if it is in the program's own memory and the same on every path.
    pub(super) fn known_string(&self, pointer: Scalar) -> Option<Vec<u8>> {
        let [target] = self.memory.targets(&pointer, self.size(1), 1, !pointer.poison)[..] else {
            return None;
        };
        let [source] = self.memory.sources(target)[..] else { return None };
        let Region::Own(block) = source.region else { return None };
        let (block, start) = (self.memory.block(block), source.span.at.to_u64()?);
        (source.span.when & block.alive).is_true().then_some(())?;
        let mut text = Vec::new();
        for i in 0..block.size.to_u64()?.checked_sub(start)? {
            match self.memory.read(&block.contents, Read::of(source.part(i, 1).span, 1, None))[0] {
                Byte::Data(0) => return Some(text),
                Byte::Data(byte) => text.push(byte),
                _ => break,
            }
        }
        None
    }

    pub(super) fn string(&mut self, op: StringOp, call: &Invocation, width: u32) -> Step<Scalar> {
        use StringOp::*;
        let (first, null) = (call.arg(0), Scalar::from(self.size(0)));
        let limit = match op {
            Strnlen | Strncmp | Memcmp | Bcmp | Memchr | Strncpy => {
                Some(self.length(call.arg(call.args.len() - 1))?)
            }
            _ => None,
        };
        Ok(match op {
            Strlen | Strnlen => self.strnlen(first, limit)?.resize(width).into(),
            Strcmp | Strncmp | Memcmp | Bcmp => self.compare_bytes(op, [first, call.arg(1)], limit, width)?,
            Memchr | Strchr | Strrchr => {
                let (wanted, mut found) = (call.arg(1).map(|it| it.trunc(8)), null);
                let wanted = self
                    .defined_if(
                        limit.map_or(Term::TRUE, Term::is_nonzero),
                        wanted,
                        "it looks for poison or undef",
                    )?
                    .bits;
                self.scan(limit, |machine, at, when| {
                    let byte = machine.character(first, at, when)?;
                    found = Scalar::select(when & byte.equals(wanted), machine.offset(first, at), found);
                    Ok((byte.differs(wanted) | Term::bool(op == Strrchr))
                        & (byte.is_nonzero() | Term::bool(op == Memchr)))
                })?;
                found
            }
            Strcpy | Stpcpy | Strncpy | Strcat => {
                let start = if op == Strcat { self.strnlen(first, None)? } else { self.size(0) };
                let (to, len) = (self.offset(first, start), self.strnlen(call.arg(1), limit)?);
                self.memmove(Reach::to(to), Reach::to(call.arg(1)), len, false)?;
                let zeros = limit.map_or(self.size(1), |limit| limit - len);
                self.memset(Reach::to(self.offset(to, len)), Term::zero(8).into(), zeros)?;
                if op == Stpcpy { self.offset(to, len) } else { first }
            }
        })
    }

    /// Only the sign of the result is specified, and for `bcmp` only whether it is zero. `memcmp` and `bcmp`
    /// may read every byte.
    fn compare_bytes(
        &mut self,
        op: StringOp,
        pointers: [Scalar; 2],
        limit: Option<Term>,
        width: u32,
    ) -> Step<Scalar> {
        let is_string = matches!(op, StringOp::Strcmp | StringOp::Strncmp);
        let (mut difference, mut poison) = (Term::zero(width), Term::FALSE);
        self.scan(limit, |machine, at, when| {
            let mut bytes = [Term::FALSE; 2];
            for (bits, pointer) in bytes.iter_mut().zip(pointers) {
                let byte = if is_string {
                    machine.character(pointer, at, when)?.into()
                } else {
                    machine.byte_at(pointer, at, when)?
                };
                (*bits, poison) = (byte.bits, poison | (when & byte.poison));
            }
            if difference.is_zero().is_true() {
                machine.note_comparison(&bytes[0].into(), &bytes[1].into(), None);
            }
            difference =
                (when & difference.is_zero()).select(bytes[0].zext(width) - bytes[1].zext(width), difference);
            Ok(if is_string { bytes[0].equals(bytes[1]) & bytes[0].is_nonzero() } else { Term::TRUE })
        })?;
        if difference.is_zero().is_true() {
            return Ok(Scalar::from(difference).poison_if(poison));
        }
        let any = self.choices.vary(Choice::Magnitude, difference, difference);
        // In this form a test of the sign alone folds away, so that a long run does not fork at each call.
        let nonzero = |it: Term| it.is_zero().select(Term::one(width), it);
        let allowed = match op {
            StringOp::Bcmp => nonzero(any),
            _ => difference
                .is_negative()
                .select(any | Term::signed_min(width), nonzero(any & Term::signed_max(width))),
        };
        Ok(Scalar::from(difference.is_nonzero().select(allowed, difference)).poison_if(poison))
    }
}
