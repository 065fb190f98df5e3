//! `finding.ron`, and where the folders that hold one are kept.

use crate::trial::Case;
use crate::{Cause, Error, Recipe, Result, store};
use irref_semantics::{Dialect, Inputs, Options, Subject};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A folder of a campaign that holds one folder for each cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Findings,
    Crashes,
    /// Programs on which irref itself panicked.
    Defects,
}

impl Shelf {
    pub const ALL: [Shelf; 3] = [Shelf::Findings, Shelf::Crashes, Shelf::Defects];

    pub fn folder(self) -> &'static str {
        ["findings", "crashes", "defects"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Miscompilations", "Compiler errors", "Defects of irref"][self as usize]
    }

    pub(crate) fn path_of(self, id: &str) -> String {
        format!("{}/{id}", self.folder())
    }

    /// The folder of each cause on this shelf of the campaign in `out`.
    pub fn folders(self, out: &Path) -> Result<Vec<PathBuf>> {
        Ok(store::entries(&out.join(self.folder()))?
            .into_iter()
            .filter(|path| path.join(Record::FILE).exists())
            .collect())
    }
}

pub(crate) fn require_campaign(out: &Path) -> Result<()> {
    std::fs::read_dir(out).map_err(store::at(out))?;
    let mut folders = Shelf::ALL.map(Shelf::folder).into_iter().chain([crate::Progress::FOLDER]);
    if folders.any(|folder| out.join(folder).is_dir()) { Ok(()) } else { Err(Error::NoCampaign(out.into())) }
}

/// All that a replay needs besides the IR. Nothing in it is ever run or loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub cause: Cause,
    pub message: String,
    /// The compiler and its version.
    pub compiler: String,
    /// The outside command that was on trial, if one was.
    pub command: Option<String>,
    pub function: String,
    pub recipe: Recipe,
    pub dialect: Dialect,
    pub target_dialect: Option<Dialect>,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Those of the counterexample.
    pub inputs: Option<Inputs>,
}

impl Record {
    pub const FILE: &str = "finding.ron";

    pub fn open(folder: &Path) -> Result<Record> {
        store::read_ron(&folder.join(Record::FILE))
    }

    pub fn from_ron(text: &str) -> Result<Record, String> {
        store::from_ron(text)
    }

    /// The case of the finding in `folder`, with the budget of `options`.
    pub(crate) fn case(&self, folder: &Path, options: &Options) -> Result<Case> {
        let Record { dialect, target_dialect, undef_inputs, poison_inputs, .. } = *self;
        let options = Options { dialect, target_dialect, undef_inputs, poison_inputs, ..options.clone() };
        let path = folder.join("src.ll");
        let source = store::read_module(&path)?;
        if Subject::named(&source, &self.function).is_none() {
            let reason = format!("it does not define @{}", self.function.escape_debug());
            return Err(Error::Malformed { path, reason });
        }
        Ok(Case { source, function: self.function.as_str().into(), recipe: self.recipe.clone(), options })
    }
}

/// The cause of every finding at or under `folder`.
pub fn causes_in(folder: &Path) -> Result<BTreeSet<Cause>> {
    let mut causes = BTreeSet::new();
    let is_finished =
        |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with(store::PARTIAL);
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_finished) {
        let entry = entry.map_err(|error| store::at(folder)(error.into()))?;
        if entry.file_name() == Record::FILE {
            causes.insert(store::read_ron::<Record>(entry.path())?.cause);
        }
    }
    Ok(causes)
}
