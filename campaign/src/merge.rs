//! Joining the folders of campaigns.

use crate::progress::Progress;
use crate::{Record, Result, Shelf, store};
use std::path::Path;

/// Adds to `out` each cause and each run of `from` that it lacks, and returns the number of new causes.
/// Of two records of the same run, the one that got further is kept, so merging again changes nothing.
pub fn merge(out: &Path, from: &Path) -> Result<usize> {
    crate::record::require_campaign(from)?;
    let mut added = 0;
    for shelf in Shelf::ALL {
        for folder in shelf.folders(from)? {
            Record::open(&folder)?;
            let path = out.join(shelf.folder()).join(folder.file_name().unwrap_or_default());
            added += usize::from(store::write_folder(out, &path, &store::read_folder(&folder)?)?);
        }
    }
    let present = Progress::all(out)?;
    for run in Progress::all(from)? {
        let covers =
            |known: &Progress| known.settings == run.settings && known.tally.programs >= run.tally.programs;
        if !present.iter().any(covers) {
            run.save(out)?;
        }
    }
    Ok(added)
}
