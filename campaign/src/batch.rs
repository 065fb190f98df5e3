//! One batch of a campaign: write its programs, try them, and file what fails.

use crate::cause::Cause;
use crate::plan::{Aim, Plan};
use crate::progress::{BATCH, Tally, count};
use crate::trial::{Case, Court, Outcome, Ruling};
use crate::{Dice, Finding, Recipe, Result, shape};
use irref_ir::{Module, Name};
use irref_semantics::{Options, Verdict};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// The programs of a round share a module, since starting a compiler costs more than a program does.
pub(crate) const ROUND: u32 = 64;

/// How many failures of one batch are reduced. Its programs are kin, and so are their failures.
const TRIAGES: usize = 4;

/// What a batch needs of its campaign.
pub(crate) trait Host {
    fn is_stopping(&self) -> bool;

    /// Whether a finding with this cause is filed already.
    fn has(&self, finding: &Finding) -> bool;

    /// Files a finding. Returns the path of its folder within the campaign's, unless its cause is known.
    fn file(&self, finding: &Finding) -> Result<Option<String>>;

    /// Takes the sums over the next programs of the batch.
    fn record(&self, tally: Tally) -> Result<()>;
}

/// One step of one program.
pub(crate) struct Step<'a> {
    recipe: &'a Recipe,
    source: Rc<Module>,
    outcome: Outcome,
}

impl Step<'_> {
    pub fn finding(&self, name: &Name, options: &Options) -> Option<Finding> {
        self.outcome.ruling.is_failure().then_some(())?;
        let (source, function) = (self.source.extract(name), name.clone());
        let case = Case { source, function, recipe: self.recipe.clone(), options: options.clone() };
        Finding::new(case, self.outcome.target.as_deref(), self.outcome.ruling.clone())
    }
}

/// Puts each of `names` through each of `recipes` in turn, until a step fails. Once `stop` says so, the rest
/// of the programs are left out.
pub(crate) fn try_programs<'a>(
    court: &mut Court,
    recipes: &'a [Recipe],
    source: Rc<Module>,
    names: &[Name],
    options: &Options,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<Vec<Step<'a>>>> {
    let Some((recipe, later)) = recipes.split_first() else {
        return Ok(names.iter().map(|_| Vec::new()).collect());
    };
    let outcomes = court.try_all(recipe, &source, names, options, stop)?;
    let target = |outcome: &Outcome| outcome.target.as_ref().map(Rc::as_ptr);
    let mut programs = Vec::new();
    for group in outcomes.chunk_by(|a, b| target(a) == target(b)) {
        let names = &names[programs.len()..][..group.len()];
        let later = if group[0].target.is_some() { later } else { &[] };
        let next = group[0].target.as_ref().unwrap_or(&source).clone();
        let later_steps = try_programs(court, later, next, names, options, stop)?;
        let is_whole = later_steps.len() == group.len();
        for (outcome, later_steps) in group.iter().zip(later_steps) {
            let mut steps = vec![Step { recipe, source: source.clone(), outcome: outcome.clone() }];
            steps.extend(later_steps.into_iter().filter(|_| !outcome.ruling.is_failure()));
            programs.push(steps);
        }
        if !is_whole {
            break;
        }
    }
    Ok(programs)
}

/// Which batch of which campaign.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lot {
    pub seed: u64,
    pub turn: u64,
    /// The major version of LLVM whose IR the compilers read.
    pub llvm: u32,
}

impl Lot {
    pub fn plan(self, aim: &Aim) -> Result<(Plan, Dice<'static, 'static>)> {
        let seed = Dice::seeded(self.seed).word() ^ Dice::seeded(!self.turn).word().rotate_left(32);
        let mut dice = Dice::seeded(seed);
        Ok((aim.plan(self.turn, self.llvm, &mut dice)?, dice))
    }
}

/// Runs a batch up to the end of `programs`. Those before its start are run again and not counted, since
/// later programs descend from them.
pub(crate) fn run(
    aim: &Aim,
    lot: Lot,
    programs: Range<u32>,
    court: &mut Court,
    host: &dyn Host,
) -> Result<()> {
    let (Plan { recipes, options, mut breeder }, mut dice) = lot.plan(aim)?;
    let mut clerk = Clerk { host, filed: Vec::new() };
    for start in (0..programs.end.min(BATCH)).step_by(ROUND as usize) {
        breeder.clear();
        let names: Vec<Name> =
            (start..programs.end.min(start + ROUND)).map(|_| breeder.write(&mut dice)).collect();
        let source = Rc::new(breeder.module(&names));
        let results = try_programs(court, &recipes, source, &names, &options, &|| host.is_stopping())?;
        let mut tally = Tally::default();
        for ((index, name), steps) in (start..).zip(&names).zip(&results) {
            let (first, last) = (&steps[0], &steps[steps.len() - 1]);
            let filed = match last.finding(name, &options) {
                Some(finding) => match clerk.take(finding, court)? {
                    Filed::Interrupted => break,
                    filed => filed,
                },
                None => Filed::Not,
            };
            if first.outcome.changed
                && first.outcome.ruling.holds()
                && let Some(target) = first.outcome.target.as_ref().and_then(|target| target.function(name))
                && let Some(source) = first.source.function(name)
            {
                breeder.learn(source, target);
            }
            if index >= programs.start {
                add(&mut tally, name, steps, filed);
            }
        }
        host.record(tally)?;
        if host.is_stopping() {
            break;
        }
    }
    Ok(())
}

#[derive(Clone)]
enum Filed {
    Not,
    Known,
    Under(String),
    /// The campaign is stopping, and will try the program again when it is resumed.
    Interrupted,
}

/// Decides which of a batch's failures are worth reducing.
struct Clerk<'a> {
    host: &'a dyn Host,
    /// The cause of each failure that was reduced, before and after, and where it went.
    filed: Vec<([Cause; 2], Filed)>,
}

impl Clerk<'_> {
    fn take(&mut self, finding: Finding, court: &mut Court) -> Result<Filed> {
        let is_like = |[raw, reduced]: &[Cause; 2]| {
            raw.culprit == finding.cause.culprit
                && raw.symptom == finding.cause.symptom
                && reduced.fits(&finding.case.source)
        };
        if let Some((_, filed)) = self.filed.iter().find(|(causes, _)| is_like(causes)) {
            return Ok(filed.clone());
        }
        if self.filed.len() >= TRIAGES {
            return Ok(Filed::Not);
        }
        let raw = finding.cause.clone();
        // A crash tells its cause without being reduced.
        let finding = match finding.ruling.counterexample().is_none() && self.host.has(&finding) {
            true => finding,
            false => court.triage_briefly(finding, &|| self.host.is_stopping())?,
        };
        if self.host.is_stopping() {
            return Ok(Filed::Interrupted);
        }
        let filed = self.host.file(&finding)?.map_or(Filed::Known, Filed::Under);
        self.filed.push(([raw, finding.cause], filed.clone()));
        Ok(filed)
    }
}

fn add(tally: &mut Tally, name: &Name, steps: &[Step], filed: Filed) {
    tally.programs += 1;
    tally.changed += u64::from(steps[0].outcome.changed);
    let kinds: BTreeSet<&str> = steps[0].source.function(name).map(shape::kinds).unwrap_or_default();
    kinds.into_iter().for_each(|kind| count(&mut tally.instructions, kind, 1));
    for Step { recipe, outcome, .. } in steps {
        let usage = tally.compilers.entry(recipe.to_string()).or_default();
        usage.programs += 1;
        usage.changed += u64::from(outcome.changed);
        usage.fails += u64::from(outcome.ruling.is_failure());
    }
    let rulings = steps.iter().map(|step| &step.outcome.ruling);
    let worst = rulings.max_by_key(|ruling| (ruling.is_failure(), !ruling.holds())).expect("there is a step");
    count(&mut tally.verdicts, worst.name(), 1);
    match worst {
        Ruling::Verdict(Verdict::Proved { vacuous: true }) => tally.vacuous += 1,
        Ruling::Verdict(Verdict::Inconclusive(reason)) => count(&mut tally.undecided, reason, 1),
        Ruling::Verdict(Verdict::Unsupported(what)) => count(&mut tally.undecided, &what.construct, 1),
        _ => {}
    }
    match filed {
        Filed::Known => tally.known += 1,
        Filed::Under(folder) => tally.causes.entry(folder).or_default().count += 1,
        Filed::Not | Filed::Interrupted => {}
    }
}
