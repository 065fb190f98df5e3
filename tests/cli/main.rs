//! The `irref` command, end to end.

mod check;
mod conformance;
mod fuzz;
mod lower;
mod pipelines;
mod plumbing;
mod run;

use serde_json::Value;
use std::process::Command;
use tempfile::TempDir;

/// A folder of input files, in which the command runs.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_irref"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.0)
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR");
        command
    }

    fn irref(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }
}

impl Output {
    fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Output {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Output {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "{}{}", self.stdout, self.stderr);
        self
    }

    fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Such as `f proved, g fails`.
    fn verdicts(&self) -> String {
        let verdict = |row: &Value| ["function", "verdict"].map(|key| row[key].as_str().unwrap()).join(" ");
        self.json().iter().map(verdict).collect::<Vec<_>>().join(", ")
    }
}

/// `TRYCMD=overwrite` writes the present output into the pages.
#[test]
fn the_manual_shows_what_its_commands_print() {
    trycmd::TestCases::new().case("README.md").case("docs/checking.md");
}
