//! The files of a campaign, each written whole or not at all.

use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The version of every RON file that this release writes. It reads this one and all before it.
pub const FORMAT: u32 = 1;

/// How the name of a folder begins while it is being written.
pub const PARTIAL: &str = ".partial";

/// A name for `text` that is the same on every machine and in every release.
pub fn digest(text: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text);
    let hash = hasher.finish();
    format!("{:010x}", (hash ^ (hash >> 40)) & 0xff_ffff_ffff)
}

pub fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |reason| Error::Io { path: path.into(), reason }
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(irref_ir::decode(fs::read(path).map_err(at(path))?))
}

pub fn read_module(path: &Path) -> Result<irref_ir::Module> {
    irref_ir::parse(&read_text(path)?)
        .map_err(|error| Error::Malformed { path: path.into(), reason: error.to_string() })
}

pub fn to_ron(value: &impl Serialize) -> String {
    ron::ser::to_string_pretty(value, ron::ser::PrettyConfig::new().depth_limit(3))
        .expect("RON holds any record")
        + "\n"
}

/// Reads a record that has a `format` field.
pub fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    let Versioned { format } = ron::from_str(text).map_err(|error| error.to_string())?;
    if format > FORMAT {
        return Err(format!("its format is {format}, and this release of irref reads up to {FORMAT}"));
    }
    ron::from_str(text).map_err(|error| error.to_string())
}

pub fn read_ron<T: DeserializeOwned>(path: &Path) -> Result<T> {
    from_ron(&read_text(path)?).map_err(|reason| Error::Malformed { path: path.into(), reason })
}

/// Runs `fill` on a new folder that lies beside the contents of `out` and is removed afterwards, so that
/// what it holds can be moved into place in one step.
fn staged<T>(out: &Path, fill: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    fs::create_dir_all(out)?;
    fill(tempfile::Builder::new().prefix(PARTIAL).tempdir_in(out)?.path())
}

fn write_durably(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(contents)?;
    file.sync_all()
}

/// Writes or replaces the file `path`, which lies somewhere under `out`.
pub fn write_file(out: &Path, path: &Path, contents: &[u8]) -> Result<()> {
    let write = |stage: &Path| {
        write_durably(&stage.join("file"), contents)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::rename(stage.join("file"), path)
    };
    staged(out, write).map_err(at(path))
}

/// The name and contents of each file of a folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

fn fill(stage: &Path, files: &Files) -> io::Result<PathBuf> {
    let folder = stage.join("folder");
    fs::create_dir(&folder)?;
    files.iter().try_for_each(|(name, contents)| write_durably(&folder.join(name), contents))?;
    Ok(folder)
}

/// Writes the folder `path`, which lies somewhere under `out`, unless it exists. Returns whether it is new.
pub fn write_folder(out: &Path, path: &Path, files: &Files) -> Result<bool> {
    let write = |stage: &Path| {
        let folder = fill(stage, files)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        match fs::rename(folder, path) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(false),
            result => result.map(|()| true),
        }
    };
    staged(out, write).map_err(at(path))
}

/// Puts a folder of `files` in the place of the folder `path`, in one step.
pub fn replace_folder(path: &Path, files: &Files) -> Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    let path = &fs::canonicalize(path).map_err(at(path))?;
    let swap = |stage: &Path| Ok(renameat_with(CWD, fill(stage, files)?, CWD, path, RenameFlags::EXCHANGE)?);
    staged(path.parent().unwrap_or(path), swap).map_err(at(path))
}

/// The plain files in `folder`. A link in someone else's finding could lead anywhere, and is passed over.
pub fn read_folder(folder: &Path) -> Result<Files> {
    let read = |path: PathBuf| {
        Ok((path.file_name().unwrap_or_default().into(), fs::read(&path).map_err(at(&path))?))
    };
    entries(folder)?.into_iter().filter(|path| path.is_file() && !path.is_symlink()).map(read).collect()
}

/// What `folder` holds, in order of name. A folder that does not exist holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(at(folder))?,
    };
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>().map_err(at(folder))?;
    paths.sort();
    Ok(paths)
}
