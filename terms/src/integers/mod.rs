//! Refuting a goal by arithmetic on the integers that its terms stand for.
//!
//! That `x * y / y` is `x` where the product does not overflow is beyond SAT at 32 bits, and takes three
//! lines of algebra at any width. This search splits cases and looks for a contradiction in each. It only
//! ever refutes, and gives up at the first case that it cannot close.

mod eliminate;
mod encode;
mod sum;
mod system;
#[cfg(test)]
mod tests;

use self::eliminate::eliminate;
use self::encode::{Encoder, Formula, below};
use self::sum::{Monomial, Sum};
use self::system::{Outcome, Reasons, System};
use crate::Term;
use crate::lanes::Tape;
use crate::node::Op;
use crate::solve::{CONFLICT_COST, Effort};

/// The most steps that a goal may have. This also bounds the depth of the recursion.
const MAX_STEPS: usize = 400;
/// About how many nanoseconds one unit of work takes.
const WORK_COST: f64 = 100.0;
/// How many splits on the sign of a factor one case may have.
const MAX_GUESSES: u32 = 6;

/// Whether the tape has products or quotients.
pub(crate) fn is_nonlinear(tape: &Tape) -> bool {
    use Op::*;
    tape.steps
        .iter()
        .any(|step| matches!(step.op, Mul | UDiv | URem | SDiv | SRem | UMulOverflows | SMulOverflows))
}

/// Whether `goal`, which is on `tape`, is shown never to hold.
pub(crate) fn refutes(goal: Term, tape: &Tape, effort: &mut Effort) -> bool {
    let count = |ops: &[Op]| tape.steps.iter().filter(|step| ops.contains(&step.op)).count();
    let (signed, unsigned) =
        (count(&[Op::SDiv, Op::SRem, Op::SMulOverflows]), count(&[Op::UDiv, Op::URem, Op::UMulOverflows]));
    if tape.steps.len() > MAX_STEPS || signed + unsigned + count(&[Op::Mul, Op::Add, Op::Sub]) == 0 {
        return false;
    }
    let signed =
        (signed, count(&[Op::Slt, Op::SExt, Op::AShr])) > (unsigned, count(&[Op::Ult, Op::ZExt, Op::LShr]));
    [signed, !signed].into_iter().any(|signed| {
        let mut encoder = Encoder::new(signed);
        let goal = encoder.formula(goal, true);
        encoder.definitions.insert(0, goal);
        encoder.add_congruence();
        let limit = (effort.conflicts as f64 * CONFLICT_COST / WORK_COST) as u64;
        let mut search = Search { work: 0, limit, effort };
        let outcome = search.explore(Case::default(), &Formula::All(encoder.definitions.into()), 0);
        let cost = search.work as f64 * WORK_COST;
        effort.charge(cost);
        outcome.is_err()
    })
}

/// One of these formulas holds.
#[derive(Clone)]
struct Clause {
    alternatives: Vec<Formula>,
    why: Reasons,
}

#[derive(Clone, Default)]
struct Case {
    system: System,
    clauses: Vec<Clause>,
    guesses: u32,
}

struct Search<'a> {
    work: u64,
    limit: u64,
    effort: &'a Effort,
}

impl Search<'_> {
    /// Adds `formula` to `case`, as the split at `level`, and looks for a contradiction.
    fn explore(&mut self, mut case: Case, formula: &Formula, level: u32) -> Outcome {
        if level >= Reasons::BITS - 1 || self.work > self.limit || self.effort.is_late() {
            return Ok(());
        }
        let older = std::mem::take(&mut case.clauses);
        self.assume(&mut case, formula, 1 << level)?;
        case.clauses.extend(older);
        self.propagate(&mut case)?;
        eliminate(case.system.all_rows(), &mut self.work)?;
        let Some(Clause { alternatives, mut why }) = case.next_split() else { return Ok(()) };
        let split = 2 << level;
        for alternative in alternatives {
            match self.explore(case.clone(), &alternative, level + 1) {
                Err(reasons) if reasons & split != 0 => why |= reasons & !split,
                // It is still open, or else the split played no part.
                outcome => return outcome,
            }
        }
        Err(why)
    }

    fn assume(&mut self, case: &mut Case, formula: &Formula, why: Reasons) -> Outcome {
        self.work += 4;
        match formula {
            _ if self.work > self.limit => Ok(()),
            Formula::Natural(sum) => case.system.add_natural(sum, why),
            Formula::Zero(sum) => case.system.add_zero(sum, why),
            Formula::All(parts) => parts.iter().try_for_each(|part| self.assume(case, part, why)),
            Formula::Any(parts) => {
                case.clauses.push(Clause { alternatives: parts.to_vec(), why });
                Ok(())
            }
        }
    }

    /// Drops the alternatives that the bounds rule out, and assumes those that are then alone.
    fn propagate(&mut self, case: &mut Case) -> Outcome {
        loop {
            case.system.propagate(&mut self.work)?;
            let mut assumed = false;
            for Clause { mut alternatives, mut why } in std::mem::take(&mut case.clauses) {
                if alternatives.iter().any(|formula| self.settles(&case.system, formula, true).is_some()) {
                    continue;
                }
                alternatives.retain(|formula| {
                    self.settles(&case.system, formula, false).map(|reasons| why |= reasons).is_none()
                });
                match &alternatives[..] {
                    [] => return Err(why),
                    [only] => {
                        self.assume(case, only, why)?;
                        assumed = true;
                    }
                    _ => case.clauses.push(Clause { alternatives, why }),
                }
            }
            if !assumed {
                return Ok(());
            }
        }
    }

    /// Why `formula` is plainly `truth`, if it is.
    fn settles(&mut self, system: &System, formula: &Formula, truth: bool) -> Option<Reasons> {
        self.work += 2;
        let is_negative = |sum: &Sum, factor, offset| system.is_negative(&sum.affine(factor, offset)?);
        match (formula, truth) {
            _ if self.work > self.limit => None,
            (Formula::Natural(sum), true) => is_negative(sum, -1, -1),
            (Formula::Natural(sum), false) => system.is_negative(sum),
            (Formula::Zero(sum), true) => Some(is_negative(sum, -1, -1)? | is_negative(sum, 1, -1)?),
            (Formula::Zero(sum), false) => system.is_negative(sum).or_else(|| is_negative(sum, -1, 0)),
            (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                parts.iter().try_fold(0, |why, part| Some(why | self.settles(system, part, truth)?))
            }
            (Formula::All(parts) | Formula::Any(parts), _) => {
                parts.iter().find_map(|part| self.settles(system, part, truth))
            }
        }
    }
}

impl Case {
    /// A clause of the goal; or else the values of an unknown that has few; or else the sign of a factor.
    fn next_split(&mut self) -> Option<Clause> {
        if !self.clauses.is_empty() {
            return Some(self.clauses.remove(0));
        }
        let alternatives = match self.system.narrowest() {
            Some((unknown, least, ..)) => {
                let (value, least) = (Sum::from(Monomial::of(unknown)), Sum::from(least));
                vec![below(&value, 0, &least), below(&least, 1, &value)]
            }
            None => {
                self.guesses += 1;
                let (factor, zero) =
                    (self.system.open_factor().filter(|_| self.guesses <= MAX_GUESSES)?, Sum::default());
                vec![below(&zero, 1, &factor), below(&factor, 1, &zero), Formula::Zero(factor)]
            }
        };
        Some(Clause { alternatives, why: 0 })
    }
}
