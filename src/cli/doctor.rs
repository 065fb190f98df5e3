//! `irref doctor`.

use super::options::LlvmArgs;
use super::{Status, console};
use crate::SolverCommand;
use anyhow::Result;
use irref_llvm::{Llvm, Target};
use irref_lowering::{Checker, host};
use serde_json::json;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Print one JSON object for each line, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    llvm: LlvmArgs,
}

/// Each is tried, not just looked for.
const SOLVERS: [&str; 3] = ["z3 -in", "bitwuzla", "cvc5 --lang smt2"];

impl Args {
    pub fn execute(self) -> Result<Status> {
        let say = |kind: &str, works: bool, detail: String| {
            if self.json {
                console::println(json!({"kind": kind, "works": works, "detail": detail}))
            } else {
                console::println(format_args!("{kind:8}{:4}{detail}", if works { "ok" } else { "no" }))
            }
        };
        let paths: Vec<_> = self.llvm.llvm.iter().cloned().chain(irref_llvm::libraries()).collect();
        let mut has_default = false;
        for path in &paths {
            match Llvm::open(Some(path)) {
                Ok(llvm) => {
                    let role = if std::mem::replace(&mut has_default, true) { "" } else { " (the default)" };
                    say("LLVM", true, format!("{}, {}{role}", llvm.version(), path.display()))?;
                }
                Err(error) => say("LLVM", false, error.to_string())?,
            }
        }
        if !has_default {
            say("LLVM", false, irref_llvm::Error::NotFound.to_string())?;
        }
        say("solver", true, "CaDiCaL, built in".into())?;
        for command in SOLVERS.iter().filter(|command| SolverCommand::new(command).is_ok()) {
            say("solver", true, format!("--solver '{command}'"))?;
        }
        for target in [Target::X86_64, Target::AArch64] {
            let how = if host() == Some(target) { "natively" } else { "under qemu" };
            match Checker::default().start(target) {
                Ok(()) => say("target", true, format!("{target} runs {how}"))?,
                Err(error) => say("target", false, error.to_string())?,
            }
        }
        Ok(Status::Success)
    }
}
