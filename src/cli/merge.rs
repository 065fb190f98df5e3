//! `irref merge`.

use super::{Status, console};
use irref_report::printable;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder to add to, which need not exist
    out: PathBuf,
    /// The folders of campaigns
    #[arg(required = true, value_name = "DIR")]
    campaigns: Vec<PathBuf>,
    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Status> {
        let added = self.campaigns.iter().map(|from| irref_campaign::merge(&self.out, from));
        let (added, out) = (added.sum::<Result<usize, _>>()?, self.out.to_string_lossy());
        match self.json {
            true => console::println(serde_json::json!({"folder": out, "added": added}))?,
            false => console::println(format_args!("{}: {added} causes added", printable(&out)))?,
        }
        Ok(Status::Success)
    }
}
