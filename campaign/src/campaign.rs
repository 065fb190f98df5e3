//! A campaign: batches on many threads, with its progress saved as it goes.

use crate::batch::{self, Host, Lot};
use crate::cause::Cause;
use crate::plan::Aim;
use crate::progress::{Progress, Tally};
use crate::trial::Court;
use crate::{Finding, Result};
use irref_ir::Module;
use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// One of several equal parts of a campaign's batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Shard {
        Shard { index: 0, count: 1 }
    }
}

/// Reads `I/N`. Schedulers count from 0 or from 1, so `N/N` is the same as `0/N`.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let number = |text: &str| text.parse::<u32>().ok().map(u64::from);
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count @ 1..)) if index <= count => Ok(Shard { index: index % count, count }),
            _ => Err("expected I/N with I at most N, such as 3/8".into()),
        }
    }
}

#[derive(Clone)]
pub struct Campaign {
    pub aim: Aim,
    pub seed: u64,
    pub shard: Shard,
    /// How long this sitting may last.
    pub time: Option<Duration>,
    /// How many programs to try, with those of earlier sittings.
    pub programs: Option<u64>,
    /// Whether to stop at the first new finding.
    pub first: bool,
    pub jobs: NonZero<usize>,
    pub out: PathBuf,
    /// Causes that are counted and not filed.
    pub known: BTreeSet<Cause>,
}

/// What a campaign tells its user as it runs.
pub enum News<'a> {
    /// After each round, on any thread.
    Progress(&'a Progress),
    /// A new cause, and its folder.
    Found(&'a Finding, &'a Path),
}

const SAVE_EVERY: Duration = Duration::from_secs(2);

impl Campaign {
    /// A campaign with seed 0 on one thread, without end.
    pub fn new(aim: Aim, out: impl Into<PathBuf>) -> Campaign {
        let (shard, known) = Default::default();
        let (jobs, out) = (NonZero::<usize>::MIN, out.into());
        Campaign { aim, seed: 0, shard, time: None, programs: None, first: false, jobs, out, known }
    }

    /// The module that batch `turn` begins with. Its programs are `@f0`, `@f1` and so on.
    pub fn first_round(&self, turn: u64) -> Result<Module> {
        let (llvm, _) = Court::new(&self.aim.toolchain).survey(&self.aim.samples())?;
        let (mut plan, mut dice) = Lot { seed: self.seed, turn, llvm }.plan(&self.aim)?;
        let names: Vec<_> = (0..batch::ROUND).map(|_| plan.breeder.write(&mut dice)).collect();
        Ok(plan.breeder.module(&names))
    }

    /// Runs until a limit is reached or `stop` is set, from where an equal campaign in `out` left off.
    pub fn run(&self, stop: &AtomicBool, tell: &(dyn Fn(News) + Sync)) -> Result<Progress> {
        let (started, cpu_at_start) = (Instant::now(), cpu_seconds());
        let (llvm, compiler) = Court::new(&self.aim.toolchain).survey(&self.aim.samples())?;
        let settings = format!("seed {} {:?} {compiler} {}", self.seed, self.shard, self.aim.describe());
        let progress = Progress::open(&self.out, settings, compiler)?;
        progress.save(&self.out)?;
        let sitting = Sitting {
            campaign: self,
            llvm,
            started,
            cpu_offset: progress.cpu_seconds - cpu_at_start,
            wall_offset: progress.wall_seconds,
            stop,
            halted: AtomicBool::new(false),
            tell,
            ledger: Mutex::new(Ledger { progress, next_batch: 0, saved: started }),
        };
        let results: Vec<Result<()>> = std::thread::scope(|scope| {
            let work = || sitting.work().inspect_err(|_| sitting.halted.store(true, Relaxed));
            let builder = || std::thread::Builder::new().stack_size(64 << 20);
            let threads: Vec<_> =
                (0..self.jobs.get()).map_while(|_| builder().spawn_scoped(scope, work).ok()).collect();
            threads.into_iter().map(|thread| thread.join().expect("a campaign's thread panicked")).collect()
        });
        let progress = &mut sitting.ledger.lock().unwrap().progress;
        sitting.clock(progress);
        let saved = progress.save(&self.out);
        results.into_iter().chain([saved]).collect::<Result<()>>()?;
        Ok(progress.clone())
    }
}

fn cpu_seconds() -> f64 {
    irref_llvm::cpu_time().as_secs_f64()
}

/// A campaign from its start or resumption to its next stop.
struct Sitting<'a> {
    campaign: &'a Campaign,
    llvm: u32,
    started: Instant,
    /// What turns this process's clocks into the campaign's.
    cpu_offset: f64,
    wall_offset: f64,
    stop: &'a AtomicBool,
    halted: AtomicBool,
    tell: &'a (dyn Fn(News) + Sync),
    ledger: Mutex<Ledger>,
}

struct Ledger {
    progress: Progress,
    next_batch: u64,
    saved: Instant,
}

impl Sitting<'_> {
    fn work(&self) -> Result<()> {
        let Campaign { aim, seed, shard, programs, .. } = self.campaign;
        let mut court = Court::new(&aim.toolchain);
        while !self.is_stopping() {
            let mut ledger = self.ledger.lock().unwrap();
            let from = ledger.next_batch;
            let Some(work) = ledger.progress.assign(from, programs.unwrap_or(u64::MAX)) else { break };
            ledger.next_batch = work.batch + 1;
            drop(ledger);
            let lot = Lot { seed: *seed, turn: work.batch * shard.count + shard.index, llvm: self.llvm };
            batch::run(aim, lot, work.programs, &mut court, &Desk { sitting: self, batch: work.batch })?;
        }
        Ok(())
    }

    fn is_stopping(&self) -> bool {
        let is_late = self.campaign.time.is_some_and(|time| self.started.elapsed() >= time);
        is_late || self.stop.load(Relaxed) || self.halted.load(Relaxed)
    }

    fn clock(&self, progress: &mut Progress) {
        progress.cpu_seconds = progress.cpu_seconds.max(self.cpu_offset + cpu_seconds());
        progress.wall_seconds = self.wall_offset + self.started.elapsed().as_secs_f64();
    }
}

/// The campaign as one batch sees it.
struct Desk<'a> {
    sitting: &'a Sitting<'a>,
    batch: u64,
}

impl Host for Desk<'_> {
    fn is_stopping(&self) -> bool {
        self.sitting.is_stopping()
    }

    fn has(&self, finding: &Finding) -> bool {
        let Campaign { out, known, .. } = self.sitting.campaign;
        known.contains(&finding.cause) || out.join(finding.path_by_cause()).exists()
    }

    fn file(&self, finding: &Finding) -> Result<Option<String>> {
        let Campaign { aim, out, known, first, .. } = self.sitting.campaign;
        if known.contains(&finding.cause) {
            return Ok(None);
        }
        let path = finding.path_by_cause();
        if !self.has(finding) && finding.save_as(out, &path, &aim.toolchain)? {
            (self.sitting.tell)(News::Found(finding, &out.join(&path)));
        }
        self.sitting.halted.fetch_or(*first && finding.ruling.counterexample().is_some(), Relaxed);
        Ok(Some(path))
    }

    fn record(&self, mut tally: Tally) -> Result<()> {
        let Ledger { progress, saved, .. } = &mut *self.sitting.ledger.lock().unwrap();
        self.sitting.clock(progress);
        tally.causes.values_mut().for_each(|sightings| sightings.first_cpu_seconds = progress.cpu_seconds);
        let is_news = tally.causes.keys().any(|cause| !progress.tally.causes.contains_key(cause));
        progress.record(self.batch, &tally);
        progress.sample();
        if is_news || saved.elapsed() >= SAVE_EVERY {
            progress.save(&self.sitting.campaign.out)?;
            *saved = Instant::now();
        }
        (self.sitting.tell)(News::Progress(progress));
        Ok(())
    }
}
