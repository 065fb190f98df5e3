//! Refinement as a question for the solver: is there an input and a choice of the target that no choice of
//! the source explains? Undef that is left in the results is chosen last, the target's before the source's.

use super::compare::{Comparer, Violation};
use crate::Dialect;
use crate::choice::{Choice, Choices, Chosen};
use crate::machine::Outcome;
use crate::world::disjoint;
use irref_terms::{Hint, Moment, Query, Term, pair_off, substitute, substitute_undef, variables};
use rustc_hash::{FxHashMap, FxHashSet};

/// The work that comparing two outcomes may take.
const FUEL: i64 = 2_000_000;

/// With more choices than this, one that is about another is not matched by what it is about.
const MOST_CHAINED: usize = 256;

pub(crate) struct Question {
    pub query: Query,
    pub violations: Vec<Violation>,
    /// That the world can exist, and that the target's allocations lie where they can.
    pub assumed: Term,
}

impl Question {
    /// `None` if the outcomes are too large to compare.
    pub fn new(
        source: &Outcome,
        target: &Outcome,
        rules: Dialect,
        null_is_valid: bool,
        deadline: Moment,
    ) -> Option<Question> {
        [source, target].iter().for_each(|it| it.memory.fuel.refill(FUEL));
        let Comparer { violations, flows, probes, .. } = Comparer::new(source, target, rules, deadline);
        if source.memory.spend(0) || target.memory.spend(0) {
            return None;
        }
        let violated = Term::any(violations.iter().map(|it| it.when));
        let (ours, theirs) = (&*source.memory.choices, &*target.memory.choices);
        let used = if ours.is_empty() && theirs.is_empty() { Vec::new() } else { variables(&[violated]) };
        let is_used = |origin: Term| variables(&[origin]).iter().any(|it| used.binary_search(it).is_ok());
        let (laid_out, placed) = (source.memory.is_laid_out(is_used), target.memory.is_laid_out(|_| true));
        let assumed = source.memory.world.is_possible(null_is_valid) & placed;
        let unexplained = laid_out.implies(violated);
        let used = if laid_out.is_true() { used } else { variables(&[unexplained]) };
        let chosen: Vec<_> = used.iter().filter_map(|&variable| ours.get(variable)).collect();
        if chosen.is_empty() {
            return Some(Question { query: (assumed & unexplained).into(), violations, assumed });
        }
        let mut guesser = Guesser { chosen: &chosen, theirs, ghosts: FxHashMap::default() };
        let guesses = guesser.guesses(&flows, (source.record.ub(), target.record.ub()));
        let room = guesser.room(source, target, laid_out);
        let (last, first): (Vec<_>, Vec<_>) =
            chosen.iter().map(|it| it.variable).partition(|it| it.has_undef());
        let between: Vec<_> = theirs
            .all()
            .into_iter()
            .map(|it| it.variable)
            .filter(|it| it.has_undef())
            .chain(probes)
            .collect();
        let inner = match first.is_empty() || !between.iter().any(|it| used.binary_search(it).is_ok()) {
            true => vec![[first, last].concat()],
            false => vec![first, between, last],
        };
        let results =
            flows.iter().map(|&(_, bits)| bits).chain(source.arguments.iter().flatten().map(|it| it.bits));
        let mut pool: Vec<_> = results
            .map(|bits| usually(theirs, usually(ours, bits)))
            .filter(|it| !it.is_const())
            .take(64)
            .collect();
        pool.sort_unstable();
        pool.dedup();
        Some(Question {
            query: Query { goal: assumed & room & unexplained, inner, guesses, pool },
            violations,
            assumed,
        })
    }
}

/// The term with this side's undef at its usual value.
fn usually(choices: &Choices, term: Term) -> Term {
    let mut terms = [term];
    substitute_undef(&mut terms, |variable| choices.get(variable).map_or(variable, |it| it.usual));
    terms[0]
}

type Guess = Vec<(Term, Term)>;

/// Finds the choices with which the source is likely to follow the target.
struct Guesser<'c> {
    chosen: &'c [Chosen],
    theirs: &'c Choices,
    /// For each address of the source, a variable that is chosen with the target's: a place that is free.
    ghosts: FxHashMap<Term, Term>,
}

impl Guesser<'_> {
    fn guesses(&mut self, flows: &[(Term, Term)], ub: (Term, Term)) -> Vec<Guess> {
        let addresses = self.chosen.iter().filter(|it| it.why == Choice::Address);
        self.ghosts =
            addresses.map(|it| (it.variable, Term::variable(it.variable.width(), Hint::Address))).collect();
        let theirs = self.theirs.all();
        let flowing = variables(&flows.iter().map(|flow| flow.1).collect::<Vec<_>>());
        let mut taken = FxHashSet::default();
        let twins = self.guess(|ours, about| {
            let is_alike = |it: &&Chosen| {
                (it.why, it.variable.width()) == (ours.why, ours.variable.width())
                    && (ours.variable.has_undef() || !it.variable.has_undef())
            };
            // Of one use of undef, only the last look is in the results.
            let mut alike: Vec<_> = theirs
                .iter()
                .filter(is_alike)
                .filter(|it| !it.variable.has_undef() || flowing.binary_search(&it.variable).is_ok())
                .collect();
            alike.sort_by_key(|it| {
                (
                    it.about != about,
                    taken.contains(&it.variable),
                    it.variable.has_undef() != ours.variable.has_undef(),
                )
            });
            let twin =
                alike.first().filter(|it| !(ours.why == Choice::Address && taken.contains(&it.variable)))?;
            taken.insert(twin.variable);
            Some(twin.variable)
        });
        let mut results = FxHashMap::default();
        for &(ours, theirs) in flows.iter().take(MOST_CHAINED) {
            variables(&[ours])
                .into_iter()
                .filter(|it| it.width() == theirs.width())
                .for_each(|it| _ = results.entry(it).or_insert(theirs));
        }
        let twin_of: FxHashMap<_, _> = twins.iter().copied().collect();
        let followed = self.guess(|ours, _| {
            results
                .get(&ours.variable)
                .filter(|_| ours.why != Choice::Address)
                .or(twin_of.get(&ours.variable))
                .copied()
        });
        let mut guesses = Vec::new();
        // Where an undef is used more than once, only the place of a use tells which of the target's it is.
        let uses = |choices: &[Chosen]| {
            choices.iter().filter(|it| matches!(it.why, Choice::UndefArgument(_) | Choice::Undef)).count()
        };
        if uses(self.chosen) > 1 && uses(&theirs) > 1 {
            let usual =
                |choices: &[Chosen]| choices.iter().map(|it| (it.variable, it.usual)).collect::<Vec<_>>();
            for placed in pair_off(&[flows, &[ub]].concat(), &usual(self.chosen), &usual(&theirs)) {
                let placed = FxHashMap::from_iter(placed);
                guesses.push(self.guess(|ours, _| {
                    let by_place = placed.get(&ours.variable).filter(|_| ours.why != Choice::Address);
                    by_place.or(twin_of.get(&ours.variable)).copied()
                }));
            }
        }
        guesses.extend([twins, followed, self.guess(|_, _| None)]);
        guesses.dedup();
        guesses
    }

    /// Gives each choice the value that `pick` says, or else its usual one. `pick` is told what the choice is
    /// about, in terms of the values so far.
    fn guess(&self, mut pick: impl FnMut(&Chosen, Term) -> Option<Term>) -> Guess {
        let mut values = FxHashMap::default();
        for ours in self.chosen {
            let mut terms = [ours.about, ours.usual];
            if self.chosen.len() > MOST_CHAINED && !ours.usual.is_variable() {
                terms = [Term::FALSE, Term::zero(ours.usual.width())];
            }
            substitute(&mut terms, |variable| values.get(&variable).copied());
            let value = pick(ours, terms[0]).or(self.ghosts.get(&ours.variable).copied()).unwrap_or(terms[1]);
            values.insert(
                ours.variable,
                if ours.variable.has_undef() { value } else { usually(self.theirs, value) },
            );
        }
        self.chosen.iter().map(|it| (it.variable, values[&it.variable])).collect()
    }

    /// That the address space has room for the source's allocations, beside the target's.
    fn room(&self, source: &Outcome, target: &Outcome, laid_out: Term) -> Term {
        if self.ghosts.is_empty() {
            return Term::TRUE;
        }
        let ours = source
            .memory
            .placements()
            .filter(|&(origin, _)| variables(&[origin]).iter().any(|it| self.ghosts.contains_key(it)));
        let apart = ours.flat_map(|ours| {
            target
                .memory
                .placements()
                .map(move |theirs| ours.1.is_negative() | theirs.1.is_negative() | disjoint(ours, theirs))
        });
        let (mut room, values) =
            ([laid_out & Term::all(apart)], FxHashMap::from_iter(self.guess(|_, _| None)));
        substitute(&mut room, |variable| values.get(&variable).copied());
        room[0]
    }
}
