//! All the behaviours of one run, as terms over its inputs and choices.

use super::Trail;
use crate::memory::{Memory, Region, Span, Touch, View};
use crate::program::Site;
use crate::record::Snapshot;
use crate::value::{Kind, Scalar, Value};
use crate::{End, Unsupported};
use irref_ir::Name;
use irref_terms::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    /// One byte of output.
    Print,
    /// The output of one conversion of `printf`, such as `%5d`.
    Format(Vec<u8>),
    /// The first operand is the callee.
    Call,
    VolatileLoad,
    VolatileStore,
    SideEffect,
    Exit,
}

/// Something that the world sees.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub when: Term,
    /// How many events came before it on its path.
    pub index: Term,
    pub site: Site,
    pub verb: Verb,
    /// Whether it may never return, so that UB after it need not erase it.
    pub is_kept: bool,
    pub operands: SmallVec<[(Scalar, Kind); 1]>,
    pub sight: Option<Box<Sight>>,
}

/// Memory at some moment, and how much of it the world reads.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub view: View,
    pub reads: Touch,
    /// Whether it reads each of the view's own blocks.
    pub reads_own: Vec<Term>,
}

impl Sight {
    pub fn everything(view: View) -> Sight {
        Sight {
            reads: Touch::all(Term::TRUE),
            reads_own: view.own.iter().map(|seen| seen.when).collect(),
            view,
        }
    }
}

/// Why some paths ended early.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub when: Term,
    pub end: End,
    pub site: Site,
    pub why: &'static str,
    pub related: Vec<(Site, &'static str)>,
    pub stack: Vec<Site>,
}

/// Why some paths were not followed to their end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cut {
    Bound,
    Fuel,
    Unsupported(Unsupported),
}

impl Cut {
    /// The higher is the one to report.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Cut::Bound => 0,
            Cut::Fuel => 1,
            Cut::Unsupported(_) => 2,
        }
    }
}

/// One execution of an instruction that has a result.
#[derive(Clone, Debug)]
pub(crate) struct Traced {
    pub site: Site,
    pub guard: Term,
    pub operands: Vec<Value>,
    pub result: Value,
}

/// What an unknown call returned.
#[derive(Clone, Debug)]
pub(crate) struct Answered {
    pub when: Term,
    pub site: Site,
    pub callee: Option<Name>,
    /// What its deeds are keyed by.
    pub key: Term,
    pub result: Value,
    /// Whether it wrote to all the memory that it can reach, and whether any of that is the program's own.
    pub writes_others: Term,
    pub reaches_own: bool,
}

/// Memory that an unknown callee was given, and for which a compiler may give it other memory: the original of a
/// copy that it only reads, or the destination of a temporary that it fills.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    /// The callee, and the position of the argument.
    pub to: (Option<Name>, usize),
    /// How many events came before.
    pub time: Term,
    /// The size of the allocation, if it is the program's own.
    pub own: Option<Term>,
    pub is_only_read: bool,
    pub is_blank: bool,
    pub is_constant: bool,
}

impl Shown {
    pub fn may_be_replaced_by(&self, other: &Shown) -> bool {
        let is_copy = self.is_only_read && other.is_only_read && self.own.is_some() != other.own.is_some();
        let is_filled =
            self.is_blank && self.time == other.time && !other.is_constant && self.own != other.own;
        self.to == other.to && (is_copy || is_filled)
    }
}

/// What a run writes down as it goes.
#[derive(Debug)]
pub(crate) struct Record {
    /// The condition of each [`End`]. They exclude one another, and `cut`.
    pub ends: [Term; 7],
    pub cut: Term,
    pub why_cut: Option<Cut>,
    /// The paths that have ended other than by UB.
    pub(super) left: Term,
    pub status: Scalar,
    /// The output before all events, in a run that is compared with no other.
    pub printed: Vec<u8>,
    pub events: Vec<Event>,
    pub doubt: Term,
    pub why_doubt: &'static str,
    /// Whether the doubt stands in the way of a proof too.
    pub is_inexact: bool,
    /// Where a load of an odd width has found padding other than zero.
    pub found_padding: Term,
    /// Whether a float operation ran that has no one set of results.
    pub approximates: bool,
    /// The callees that the compiler may know more of than their attributes say.
    pub unmodelled: Vec<Name>,
    /// What each unknown call returned, in a concrete world.
    pub answers: Vec<Answered>,
    pub shown: Vec<Shown>,
    pub writes: Vec<(Region, Span, Site)>,
    /// The `ret`s of the function under study, each with its guard.
    pub returns: Vec<(Term, Site)>,
    /// How often each member has been called.
    pub calls: FxHashMap<usize, u32>,
    pub stops: Vec<Stop>,
    pub trace: Vec<Traced>,
    pub trail: Trail,
    pub guards: FxHashMap<(u32, u32), Term>,
    pub snapshots: Vec<Snapshot>,
}

impl Record {
    pub(super) fn new() -> Record {
        Record {
            ends: [Term::FALSE; 7],
            cut: Term::FALSE,
            why_cut: None,
            left: Term::FALSE,
            status: Term::zero(32).into(),
            printed: Vec::new(),
            events: Vec::new(),
            doubt: Term::FALSE,
            why_doubt: "",
            is_inexact: false,
            found_padding: Term::FALSE,
            approximates: false,
            unmodelled: Vec::new(),
            answers: Vec::new(),
            shown: Vec::new(),
            writes: Vec::new(),
            returns: Vec::new(),
            calls: FxHashMap::default(),
            stops: Vec::new(),
            trace: Vec::new(),
            trail: Trail::default(),
            guards: FxHashMap::default(),
            snapshots: Vec::new(),
        }
    }

    pub fn ends(&self, end: End) -> Term {
        self.ends[end as usize]
    }

    pub fn ub(&self) -> Term {
        self.ends(End::Ub)
    }

    /// How many events a path has in all.
    pub fn event_count(&self) -> Term {
        let after = |before, event: &Event| event.when.select(event.index + Term::one(32), before);
        self.events.iter().fold(Term::zero(32), after)
    }

    pub fn unsupported(&self) -> Option<&Unsupported> {
        match &self.why_cut {
            Some(Cut::Unsupported(unsupported)) => Some(unsupported),
            _ => None,
        }
    }
}

pub(crate) struct Outcome<'a> {
    pub record: Record,
    pub memory: Memory<'a>,
    pub arguments: Vec<Value>,
    /// Empty if no path returns.
    pub result: Vec<(Scalar, Kind)>,
    pub exception: Value,
    /// What the caller sees afterwards.
    pub sight: Sight,
    pub globals: FxHashMap<&'a str, Scalar>,
    /// Whether UB takes back what was printed.
    pub erases_output: bool,
    pub steps: u64,
}
