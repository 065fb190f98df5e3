//! What a cargo-fuzz target does with its input.

use super::aim::AimArgs;
use super::console;
use anyhow::Result;
use irref_campaign::fuzzer::{FuzzTarget, Fuzzer};
use std::cell::RefCell;
use std::path::PathBuf;

struct Session {
    fuzzer: Fuzzer<'static>,
    artifacts: PathBuf,
    out: PathBuf,
}

impl Session {
    fn open(target: FuzzTarget) -> Result<Session> {
        let args = AimArgs::from_environment()?;
        let aim = Box::leak(Box::new(target.narrow(args.aim()?)));
        // cargo-fuzz tells libFuzzer where to keep artifacts, and otherwise they go to the current folder.
        let prefix =
            |word: std::ffi::OsString| Some(word.to_str()?.strip_prefix("-artifact_prefix=")?.into());
        let artifacts = std::env::args_os().filter_map(prefix).next_back().unwrap_or_else(|| ".".into());
        Ok(Session { fuzzer: Fuzzer::new(aim, args.known()?)?, artifacts, out: args.out })
    }

    fn try_bytes(&mut self, bytes: &[u8]) -> Result<Option<String>> {
        let before = self.fuzzer.programs;
        let finding = self.fuzzer.try_bytes(bytes)?;
        // libFuzzer counts inputs, and each holds many programs.
        if before / 1000 != self.fuzzer.programs / 1000 {
            console::println(format_args!("{} programs", self.fuzzer.programs))?;
        }
        let Some(finding) = finding else { return Ok(None) };
        self.fuzzer.keep(bytes, &finding, &self.artifacts)?;
        let folder = self.fuzzer.file(&finding, &self.out)?;
        Ok(Some(format!("{}\nsaved in {}", finding.cause, folder.display())))
    }
}

/// Panics on a finding, as libFuzzer expects. Bad options end the process without an artifact.
pub fn fuzz_target(target: FuzzTarget, bytes: &[u8]) {
    thread_local!(static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) });
    let result = SESSION.with_borrow_mut(|session| match session {
        Some(session) => session.try_bytes(bytes),
        None => session.insert(Session::open(target)?).try_bytes(bytes),
    });
    match result {
        Ok(None) => {}
        Ok(Some(finding)) => panic!("{finding}"),
        Err(error) => {
            console::error(&error);
            std::process::exit(2);
        }
    }
}
