//! What a campaign has done so far. It is saved as it goes, so that it can be resumed, merged and reported.

use crate::{Result, store};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// How often each of some names came up.
pub type Counts = BTreeMap<String, u64>;

pub(crate) fn count(counts: &mut Counts, name: &str, times: u64) {
    match counts.get_mut(name) {
        Some(count) => *count += times,
        None => drop(counts.insert(name.into(), times)),
    }
}

/// How much use one pipeline or back end got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub programs: u64,
    pub changed: u64,
    pub fails: u64,
}

/// The failures that share a cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sightings {
    pub count: u64,
    /// The campaign's CPU time at the first.
    pub first_cpu_seconds: f64,
}

/// Sums over some programs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Functions that were compiled and checked.
    pub programs: u64,
    /// Those that the compiler altered.
    pub changed: u64,
    pub verdicts: Counts,
    /// Checks of a source that is undefined on every input.
    pub vacuous: u64,
    /// Why checks were `inconclusive` or `unsupported`.
    pub undecided: Counts,
    pub instructions: Counts,
    pub compilers: BTreeMap<String, Usage>,
    /// By the path of each cause's folder within the campaign's, such as `findings/3fa9c01b2e`.
    pub causes: BTreeMap<String, Sightings>,
    /// Failures whose cause `--known` set aside.
    pub known: u64,
}

/// Reasons name values and lines, and files to mutate bring names of their own, so there is no end to either.
const MAX_NAMES: usize = 400;

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.programs += other.programs;
        self.changed += other.changed;
        self.vacuous += other.vacuous;
        self.known += other.known;
        let pairs = [
            (&mut self.verdicts, &other.verdicts),
            (&mut self.undecided, &other.undecided),
            (&mut self.instructions, &other.instructions),
        ];
        for (counts, more) in pairs {
            for (name, &times) in more {
                let has_room = counts.len() < MAX_NAMES || counts.contains_key(name);
                count(counts, if has_room { name } else { "other" }, times);
            }
        }
        for (name, more) in &other.compilers {
            let usage = self.compilers.entry(name.clone()).or_default();
            usage.programs += more.programs;
            usage.changed += more.changed;
            usage.fails += more.fails;
        }
        for (cause, more) in &other.causes {
            let sightings = self.causes.entry(cause.clone()).or_insert(Sightings { count: 0, ..*more });
            sightings.count += more.count;
            sightings.first_cpu_seconds = sightings.first_cpu_seconds.min(more.first_cpu_seconds);
        }
    }

    /// The number of causes that are filed under `shelf`.
    pub fn causes_on(&self, shelf: crate::Shelf) -> usize {
        self.causes.keys().filter(|path| Path::new(path).starts_with(shelf.folder())).count()
    }
}

/// The number of programs in a batch, which is the unit of work of a thread.
pub(crate) const BATCH: u32 = 384;

/// One shard of one campaign. A folder may hold many.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub format: u32,
    /// All that decides which programs are tried, and how. Equal settings continue one another.
    pub settings: String,
    pub compiler: String,
    pub tally: Tally,
    /// That of irref and of the compilers and runners that it started.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// CPU seconds, and the programs done by then.
    pub samples: Vec<(f64, u64)>,
    /// The number of batches that have been begun.
    begun: u64,
    /// How many programs are done, for each of those that is not finished.
    unfinished: BTreeMap<u64, u32>,
}

/// Some of the programs of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    pub batch: u64,
    pub programs: Range<u32>,
}

impl Progress {
    pub(crate) const FOLDER: &str = "runs";
    const MAX_SAMPLES: usize = 256;

    /// The progress that is saved in `out` under these settings, or none yet.
    pub(crate) fn open(out: &Path, settings: String, compiler: String) -> Result<Progress> {
        let fresh = Progress { format: store::FORMAT, settings, compiler, ..Progress::default() };
        let path = fresh.path(out);
        let mut progress: Progress = if path.exists() { store::read_ron(&path)? } else { fresh };
        // The user may have cleared away what is dealt with.
        progress.tally.causes.retain(|folder, _| out.join(folder).exists());
        Ok(progress)
    }

    /// Every run that is saved in `out`.
    pub fn all(out: &Path) -> Result<Vec<Progress>> {
        let paths = store::entries(&out.join(Progress::FOLDER))?;
        let is_record = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "ron");
        paths.iter().filter(is_record).map(|path| store::read_ron(path)).collect()
    }

    pub(crate) fn path(&self, out: &Path) -> PathBuf {
        out.join(Progress::FOLDER).join(store::digest(self.settings.as_bytes()) + ".ron")
    }

    pub(crate) fn save(&self, out: &Path) -> Result<()> {
        store::write_file(out, &self.path(out), store::to_ron(self).as_bytes())
    }

    /// The first work from batch `from` on that is not done and lies within the first `limit` programs.
    pub(crate) fn assign(&mut self, from: u64, limit: u64) -> Option<Assignment> {
        let (batch, done) =
            self.unfinished.range(from..).next().map_or((self.begun, 0), |(&batch, &done)| (batch, done));
        let end = limit.saturating_sub(batch * u64::from(BATCH)).min(BATCH.into()) as u32;
        (done < end).then(|| {
            self.begun = self.begun.max(batch + 1);
            self.unfinished.insert(batch, done);
            Assignment { batch, programs: done..end }
        })
    }

    /// Records the next `tally.programs` programs of a batch.
    pub(crate) fn record(&mut self, batch: u64, tally: &Tally) {
        self.tally.add(tally);
        let done = self.unfinished.entry(batch).or_default();
        *done += tally.programs as u32;
        if *done >= BATCH {
            self.unfinished.remove(&batch);
        }
    }

    /// Notes the present rate. The samples thin out as they age, so that their number is bounded.
    pub(crate) fn sample(&mut self) {
        let spacing = self.cpu_seconds / Progress::MAX_SAMPLES as f64 * 2.0;
        if self.samples.last().is_none_or(|(cpu_seconds, _)| self.cpu_seconds - cpu_seconds >= spacing) {
            self.samples.push((self.cpu_seconds, self.tally.programs));
        }
        if self.samples.len() > Progress::MAX_SAMPLES {
            self.samples = self.samples.iter().copied().step_by(2).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_handed_out_once_across_interruptions() {
        let mut progress = Progress::default();
        let programs = |programs| Tally { programs, ..Tally::default() };
        let limit = u64::from(BATCH) + 10;
        assert_eq!(progress.assign(0, limit), Some(Assignment { batch: 0, programs: 0..BATCH }));
        assert_eq!(progress.assign(1, limit), Some(Assignment { batch: 1, programs: 0..10 }));
        assert_eq!(progress.assign(2, limit), None);
        progress.record(0, &programs(7));
        progress.record(1, &programs(10));

        let mut resumed: Progress = store::from_ron(&store::to_ron(&progress)).unwrap();
        assert_eq!(resumed.assign(0, u64::MAX), Some(Assignment { batch: 0, programs: 7..BATCH }));
        assert_eq!(resumed.assign(1, u64::MAX), Some(Assignment { batch: 1, programs: 10..BATCH }));
        assert_eq!(resumed.assign(2, u64::MAX), Some(Assignment { batch: 2, programs: 0..BATCH }));
    }
}
