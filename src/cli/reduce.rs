//! `irref reduce`.

use super::{Status, console, replay};
use anyhow::Result;
use irref_campaign::{Court, reduce};
use irref_semantics::{Effort, Options};

/// Reduces a finding in its place, or with `--out` into another folder. Reports it as `replay` does.
pub fn execute(args: replay::Args) -> Result<Status> {
    let Some(mut folder) = args.folder()? else { return args.lost() };
    let (mut toolchain, options) = (args.toolchain()?, args.options());
    toolchain.limits.time = options.timeout;
    let mut court = Court::new(&toolchain);
    let replay = court.replay(&folder, &options)?;
    let Some(mut finding) = replay.finding() else {
        console::warn("it does not fail, so there is nothing to reduce");
        return args.conclude(replay.account.report()).map(|status| status.max(Status::Undecided));
    };
    // Most attempts do not fail, and a proof of that would be wasted.
    finding.case.options = Options { effort: Effort::Campaign, ..finding.case.options };
    let finding = court.triage(finding, &|| false)?;
    match &args.out {
        Some(out) => folder = finding.save(out, &toolchain)?,
        None => finding.save_over(&folder, &toolchain)?,
    }
    let mut account = court.replay(&folder, &options)?.account;
    let [before, after] = [&replay.case.source, &finding.case.source].map(reduce::size);
    account.notes.push(("reduced", format!("from {before} instructions to {after}")));
    account.notes.push(("saved", folder.to_string_lossy().into()));
    args.conclude(account.report()).map(|_| Status::Success)
}
