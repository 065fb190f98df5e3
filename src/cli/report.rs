//! `irref report`.

use super::{Status, console};
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The folder of a campaign, into which `report.html` is written
    #[arg(value_name = "DIR")]
    campaign: PathBuf,
    /// Print the page's path as a JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> anyhow::Result<Status> {
        let path = irref_campaign::html::write(&self.campaign)?.to_string_lossy().into_owned();
        match self.json {
            true => console::println(serde_json::json!({"report": path}))?,
            false => console::println(irref_report::printable(&path))?,
        }
        Ok(Status::Success)
    }
}
