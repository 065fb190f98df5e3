//! An SMT-LIB solver that is a program.

use irref_llvm::{Command, Result};
use std::time::Duration;

/// A program that reads an SMT-LIB script on standard input, such as `z3 -in`.
#[derive(Clone, Debug)]
pub struct SolverCommand(Command);

impl SolverCommand {
    /// Splits `line` by the shell's quoting rules, and makes sure that the program answers.
    pub fn new(line: &str) -> Result<SolverCommand> {
        let command = Command::parse(line)?;
        let answer = command.answer(b"(set-logic QF_BV)\n(check-sat)\n", Duration::from_secs(30))?;
        if !String::from_utf8_lossy(&answer).split_whitespace().any(|word| word == "sat") {
            let message = format!("`{line}` does not answer SMT-LIB on standard input; Z3 needs `z3 -in`");
            return Err(irref_llvm::Error::Usage(message));
        }
        Ok(SolverCommand(command))
    }
}

impl irref_terms::Solver for SolverCommand {
    fn run(&self, script: &str, time: Duration) -> Option<String> {
        let answer = self.0.answer(script.as_bytes(), time);
        String::from_utf8(answer.ok()?).ok()
    }
}
