//! `irref fuzz`.

use super::aim::AimArgs;
use super::options::seconds;
use super::{Status, console};
use anyhow::{Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use irref_campaign::{Campaign, News, Progress, Shard, Shelf};
use irref_report::printable;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The same seed gives the same programs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Stop after this many programs, those of earlier runs into the same folder included
    #[arg(long, value_name = "N")]
    programs: Option<u64>,
    /// Stop at the first miscompilation
    #[arg(long)]
    first: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Run only part I of N, counted from 0 or from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print one JSON object for each new cause, then the totals, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    aim: AimArgs,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let jobs = self.jobs.and_then(|jobs| NonZero::new(jobs.into()));
        let campaign = Campaign {
            seed: self.seed,
            shard: self.shard.unwrap_or_default(),
            time: self.time,
            programs: self.programs,
            first: self.first,
            jobs: jobs.map_or_else(std::thread::available_parallelism, Ok)?,
            known: self.aim.known()?,
            ..Campaign::new(self.aim.aim()?, &self.aim.out)
        };
        if let Some(corpus) = campaign.aim.corpus.as_ref().filter(|_| !self.json) {
            let (functions, files, passed_over) = (corpus.functions(), corpus.files(), corpus.passed_over);
            console::println(format_args!(
                "varying {functions} functions of {files} files; {passed_over} files passed over"
            ))?;
        }
        let progress = self.run(&campaign)?;
        console::println(if self.json {
            totals(&progress, &campaign).to_string()
        } else {
            summary(&progress, &campaign)
        })?;

        let tally = &progress.tally;
        let is_decided = ["proved", "tested", "fails"].iter().any(|name| tally.verdicts.contains_key(*name));
        Ok(match Shelf::ALL.map(|shelf| tally.causes_on(shelf)) {
            [findings, crashes, _] if findings + crashes > 0 => Status::Failure,
            [.., 0] if is_decided || tally.programs == 0 => Status::Success,
            _ => Status::Undecided,
        })
    }

    fn run(&self, campaign: &Campaign) -> Result<Progress> {
        // The first signal stops the campaign in good order, and the second at once.
        let stop = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, stop.clone())?;
            signal_hook::flag::register(signal, stop.clone())?;
        }
        let line = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{elapsed_precise} {wide_msg}")?);
        let is_unread = AtomicBool::new(false);
        let progress = campaign.run(&stop, &|news| match news {
            News::Progress(_) if line.is_hidden() => {}
            News::Progress(progress) => line.set_message(status(progress)),
            News::Found(finding, folder) => {
                let (folder, cause) = (folder.to_string_lossy(), finding.cause.to_string());
                let text = match self.json {
                    true => json!({"folder": folder, "verdict": finding.ruling.name(), "cause": cause})
                        .to_string(),
                    false => printable(&format!("{folder}  {cause}")).to_string(),
                };
                if line.suspend(|| console::println(text)).is_err() {
                    [&is_unread, &*stop].iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
                }
            }
        });
        line.finish_and_clear();
        ensure!(!is_unread.into_inner(), console::ClosedPipe);
        Ok(progress?)
    }
}

fn status(progress: &Progress) -> String {
    let Progress { tally, wall_seconds, .. } = progress;
    format!(
        "{} programs ({} a second), {} changed; {} findings, {} crashes",
        HumanCount(tally.programs),
        HumanCount((tally.programs as f64 / wall_seconds.max(0.001)) as u64),
        HumanCount(tally.changed),
        tally.causes_on(Shelf::Findings),
        tally.causes_on(Shelf::Crashes),
    )
}

fn summary(progress: &Progress, campaign: &Campaign) -> String {
    let Progress { tally, compiler, cpu_seconds, .. } = progress;
    let mut verdicts: Vec<_> = tally.verdicts.iter().collect();
    verdicts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let verdicts: Vec<_> =
        verdicts.iter().map(|(name, count)| format!("{} {name}", HumanCount(**count))).collect();
    let mut lines = vec![
        format!("{compiler}: {} in {cpu_seconds:.1} CPU seconds", status(progress)),
        verdicts.join(", "),
    ];
    lines.extend((tally.known > 0).then(|| format!("{} failures had known causes", HumanCount(tally.known))));
    if tally.causes_on(Shelf::Defects) > 0 {
        lines
            .push(format!("irref itself failed on some programs; they are in `{}`", Shelf::Defects.folder()));
    }
    let out = campaign.out.to_string_lossy();
    lines.extend(
        shlex::try_quote(&out).ok().map(|out| format!("for a page with all of it: irref report {out}")),
    );
    printable(&lines.join("\n")).to_string()
}

fn totals(progress: &Progress, campaign: &Campaign) -> serde_json::Value {
    let Progress { tally, compiler, cpu_seconds, .. } = progress;
    let mut totals = json!({
        "programs": tally.programs,
        "changed": tally.changed,
        "verdicts": tally.verdicts,
        "findings": tally.causes_on(Shelf::Findings),
        "crashes": tally.causes_on(Shelf::Crashes),
        "cpu_seconds": cpu_seconds,
        "defects": tally.causes_on(Shelf::Defects),
        "known": tally.known,
        "vacuous": tally.vacuous,
        "compiler": compiler,
    });
    if let Some(corpus) = &campaign.aim.corpus {
        totals["files"] = json!({"used": corpus.files(), "passed_over": corpus.passed_over});
    }
    totals
}
