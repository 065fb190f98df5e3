//! Runs a program under caps, and measures it with all that it starts.
//!
//! A fresh copy of the benchmark stands between: Linux charges a new process with the peak memory of the
//! one that started it, and counts an orphan's CPU time for whoever reaps it.

use crate::Result;
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::time::TimeValLike;
use serde_json::Value;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// Holds the cap in CPU seconds, in the environment of the copy that measures.
const MEASURE: &str = "IRREF_BENCH_CPU_CAP";

const MEMORY_CAP: u64 = 8 << 30;

pub struct Invocation(Command);

pub struct Outcome {
    /// `None` after a signal, such as that of a cap.
    pub status: Option<i32>,
    pub output: String,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// The peak resident memory of the largest process.
    pub megabytes: f64,
}

impl Invocation {
    pub fn of(program: &Path) -> Invocation {
        let mut command = Command::new(std::env::current_exe().expect("the benchmark is a file"));
        // A bare name is left for the search path. Any other must survive a change of folder.
        let path = program.canonicalize().ok().filter(|_| program.components().count() > 1);
        command.arg(path.as_deref().unwrap_or(program));
        Invocation(command).cap(300)
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Invocation {
        self.0.args(args);
        self
    }

    pub fn option(self, name: &str, value: impl ToString) -> Invocation {
        self.args([format!("--{name}={}", value.to_string())])
    }

    pub fn env(mut self, name: &str, value: &str) -> Invocation {
        self.0.env(name, value);
        self
    }

    /// Limits the CPU seconds of each process.
    pub fn cap(self, seconds: u32) -> Invocation {
        self.env(MEASURE, &seconds.to_string())
    }

    pub fn run_in(mut self, folder: impl AsRef<Path>) -> Result<Outcome> {
        let finished = self.0.current_dir(folder).output()?;
        let (status, cpu_seconds, wall_seconds, megabytes) = serde_json::from_slice(&finished.stderr)
            .map_err(|_| format!("{:?}: {}", self.0, String::from_utf8_lossy(&finished.stderr)))?;
        let output = String::from_utf8_lossy(&finished.stdout).into_owned();
        Ok(Outcome { status, output, cpu_seconds, wall_seconds, megabytes })
    }
}

impl Outcome {
    /// An error unless the exit status is one of `expected`, so that a failure is never timed as a success.
    pub fn expect(self, expected: &[i32]) -> Result<Outcome> {
        match self.status {
            Some(status) if expected.contains(&status) => Ok(self),
            status => {
                Err(format!("a program ended with status {status:?}, having printed {:.300}", self.output)
                    .into())
            }
        }
    }

    /// What irref printed under `--json`.
    pub fn records(&self) -> Vec<Value> {
        self.output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// How many functions have one of these verdicts.
    pub fn count(&self, verdicts: &[&str]) -> usize {
        self.records()
            .iter()
            .filter(|record| verdicts.iter().any(|verdict| record["verdict"] == *verdict))
            .count()
    }
}

/// The cheapest of a few runs, for work too short to time once.
pub fn best_of(runs: usize, mut run: impl FnMut() -> Result<Outcome>) -> Result<Outcome> {
    let outcomes = (0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(outcomes.into_iter().min_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds)).ok_or("no run")?)
}

/// In the copy that measures: runs the arguments, writes the measurements to standard error, and exits.
pub fn serve_if_asked() -> Result<()> {
    let Ok(cap) = std::env::var(MEASURE) else { return Ok(()) };
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    nix::sys::prctl::set_child_subreaper(true)?;
    for (resource, limit) in [
        (Resource::RLIMIT_CPU, cap.parse()?),
        (Resource::RLIMIT_DATA, MEMORY_CAP),
        (Resource::RLIMIT_CORE, 0),
    ] {
        setrlimit(resource, limit, limit)?;
    }
    let start = Instant::now();
    let status = Command::new(&words[0]).args(&words[1..]).stderr(Stdio::null()).status()?;
    let wall_seconds = start.elapsed().as_secs_f64();
    while nix::sys::wait::wait().is_ok() {}
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let cpu_seconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    eprint!(
        "{}",
        serde_json::json!([status.code(), cpu_seconds, wall_seconds, usage.max_rss() as f64 / 1024.0])
    );
    std::process::exit(0)
}
