//! Compiles the worker program, which the library embeds.
//!
//! A worker cannot be a second run of the current executable, which may be a fuzz target or a user's
//! program, nor a file beside it, which `cargo install` would leave behind.

use std::env;
use std::process::Command;

fn main() {
    let var = |name| env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"));
    println!("cargo::rerun-if-changed=worker");
    println!("cargo::rerun-if-changed=src/protocol.rs");

    let mut rustc = Command::new(var("RUSTC"));
    rustc.args(["worker/main.rs", "--edition=2024", "-Copt-level=1", "-Cpanic=abort", "-Cstrip=symbols"]);
    rustc.args(["--target", &var("TARGET"), "-o", &format!("{}/worker", var("OUT_DIR"))]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    assert!(rustc.status().expect("rustc runs").success(), "the worker does not compile");

    let sysroot = Command::new(var("RUSTC")).args(["--print", "sysroot"]).output().expect("rustc runs");
    println!("cargo::rustc-env=BUILD_SYSROOT={}", String::from_utf8_lossy(&sysroot.stdout).trim());
}
