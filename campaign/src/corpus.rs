//! The user's own `.ll` files, as a stock of functions to mutate.

use crate::{Dice, Error, Result, store};
use irref_ir::{Function, Module, Name};
use std::path::{Path, PathBuf};

/// Larger files are machine-written, and hold little that their first functions do not.
const MAX_FILE_BYTES: u64 = 4 << 20;
/// In a longer function, one mutation seldom meets anything that it matters to.
const MAX_INSTRUCTIONS: usize = 150;

/// Only the files' names are kept, so memory does not grow with their size.
#[derive(Clone, Debug)]
pub struct Corpus {
    /// Each usable file, with the number of its usable functions.
    files: Vec<(PathBuf, u32)>,
    /// The number of `.ll` files that do not parse or hold no function that can be mutated.
    pub passed_over: usize,
    /// Stands for the contents of the usable files.
    pub(crate) digest: String,
}

impl Corpus {
    /// Takes in every `.ll` file under `folder`.
    pub fn open(folder: &Path) -> Result<Corpus> {
        let mut corpus = Corpus { files: Vec::new(), passed_over: 0, digest: String::new() };
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry.map_err(|error| store::at(folder)(error.into()))?.into_path();
            if path.extension().is_none_or(|extension| extension != "ll") || path.is_dir() {
                continue;
            }
            match read(&path) {
                Some((module, names)) => {
                    corpus.digest = store::digest(format!("{}{module}", corpus.digest).as_bytes());
                    corpus.files.push((path, names.len() as u32));
                }
                None => corpus.passed_over += 1,
            }
        }
        match corpus.files.is_empty() {
            true => Err(Error::NothingToMutate { folder: folder.into(), passed_over: corpus.passed_over }),
            false => Ok(corpus),
        }
    }

    pub fn files(&self) -> usize {
        self.files.len()
    }

    pub fn functions(&self) -> u64 {
        self.files.iter().map(|file| u64::from(file.1)).sum()
    }

    /// One file's module, and the names of up to `count` of its functions.
    pub(crate) fn draw(&self, count: usize, dice: &mut Dice) -> Result<(Module, Vec<Name>)> {
        let (path, _) = &self.files[dice.weighted(self.files.iter().map(|file| file.1)).unwrap_or(0)];
        let changed =
            || Error::Malformed { path: path.clone(), reason: "it changed during the campaign".into() };
        let (module, mut names) = read(path).ok_or_else(changed)?;
        let drawn: Vec<Name> =
            (0..count.min(names.len())).map(|_| names.swap_remove(dice.below(names.len()))).collect();
        Ok((module.extract_all(drawn.iter().map(|name| &**name)), drawn))
    }
}

fn read(path: &Path) -> Option<(Module, Vec<Name>)> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)?;
    let module = irref_ir::parse(&store::read_text(path).ok()?).ok()?;
    let is_usable = |function: &&Function| (2..=MAX_INSTRUCTIONS).contains(&function.instructions().count());
    let names: Vec<Name> = module.definitions().filter(is_usable).map(|it| it.name().clone()).collect();
    (!names.is_empty()).then_some((module, names))
}
