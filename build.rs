//! Links the C++ library, which CaDiCaL needs, into the command. Loading it as a shared library takes
//! longer than most checks do.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const ARCHIVE: &str = "libstdc++.a";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let found = Command::new("cc").arg(format!("-print-file-name={ARCHIVE}")).output()?.stdout;
    let archive = PathBuf::from(String::from_utf8_lossy(&found).trim());
    // Some distributions have only the shared library, and `cc` knows nothing of a cross build.
    if archive.is_absolute() && env::var("HOST") == env::var("TARGET") {
        // The linker takes a library from the first folder that has it in either form.
        let folder = env::var("OUT_DIR").expect("cargo sets it");
        fs::copy(archive, Path::new(&folder).join(ARCHIVE))?;
        println!("cargo::rustc-link-arg-bins=-L{folder}");
    }
    Ok(())
}
