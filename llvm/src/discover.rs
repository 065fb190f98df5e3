//! Where libLLVMs are installed.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Every libLLVM in the usual places, lazily and best first: that of the Rust toolchain that built this
/// program, that of the current one, then the system's from the newest to the oldest.
pub fn libraries() -> impl Iterator<Item = PathBuf> {
    let sysroots =
        std::iter::once(env!("BUILD_SYSROOT").into()).chain(std::iter::once_with(sysroot).flatten());
    let mut seen = HashSet::new();
    sysroots
        .map(|sysroot: PathBuf| sysroot.join("lib"))
        .chain(std::iter::once_with(system_folders).flatten())
        .flat_map(|folder| entries(&folder, "libLLVM"))
        .filter(move |path| is_elf(path) && fs::canonicalize(path).is_ok_and(|real| seen.insert(real)))
}

fn sysroot() -> Option<PathBuf> {
    let output = Command::new("rustc").args(["--print", "sysroot"]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn system_folders() -> Vec<PathBuf> {
    let multiarch = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let roots = [&multiarch, "/usr/lib64", "/usr/lib", "/usr/local/lib"].map(PathBuf::from);
    let versioned = roots.iter().flat_map(|root| entries(root, "llvm"));
    versioned.flat_map(|prefix| [prefix.join("lib"), prefix.join("lib64")]).chain(roots.clone()).collect()
}

/// The entries of `folder` whose names begin with `prefix`, the highest version first.
fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let matching = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut paths: Vec<_> = matching.map(|entry| entry.path()).collect();
    paths.sort_by(|a, b| b.cmp(a));
    paths
}

/// Static archives and linker scripts have names like a shared library's.
fn is_elf(path: &Path) -> bool {
    let mut magic = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"\x7fELF"
}
