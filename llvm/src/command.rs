//! A compiler that is a program: it reads IR on standard input and writes to standard output.

use crate::pipeline::{self, Trace};
use crate::process::{Process, drain, scratch_file, text};
use crate::{Error, Limits, Result, Version};
use std::fmt;
use std::io::{Seek, Write};
use std::process::ExitStatus;
use std::sync::mpsc;
use std::time::Duration;

const PLACEHOLDER: &str = "{passes}";

#[derive(Clone, Debug)]
pub struct Command {
    /// The program, then its arguments.
    words: Vec<String>,
    limits: Limits,
}

impl Command {
    /// Splits `line` by the shell's quoting rules. No shell runs it.
    pub fn parse(line: &str) -> Result<Command> {
        match shlex::split(line) {
            Some(words) if !words.is_empty() => Ok(Command { words, limits: Limits::default() }),
            Some(_) => Err(Error::Usage("the command is empty".into())),
            None => Err(Error::Usage(format!("a quote is not closed in the command `{line}`"))),
        }
    }

    pub fn with_limits(&self, limits: Limits) -> Command {
        Command { limits, ..self.clone() }
    }

    pub fn with_arguments(&self, arguments: &[impl AsRef<str>]) -> Command {
        let mut command = self.clone();
        command.words.extend(arguments.iter().map(|argument| argument.as_ref().into()));
        command
    }

    pub fn program(&self) -> &str {
        &self.words[0]
    }

    /// Whether the command holds `{passes}`.
    pub fn takes_passes(&self) -> bool {
        self.words.iter().any(|word| word.contains(PLACEHOLDER))
    }

    /// The command with `passes` in place of each `{passes}`.
    pub fn with_passes(&self, passes: &str) -> Command {
        Command { words: self.words.iter().map(|word| word.replace(PLACEHOLDER, passes)).collect(), ..*self }
    }

    /// The LLVM version that the program gives for `--version`, if it gives one.
    pub fn version(&self) -> Option<Version> {
        let program = Command { words: vec![self.words[0].clone(), "--version".into()], ..*self };
        let output = text(program.run(b"").ok()?);
        output.lines().filter(|line| line.contains("LLVM") || line.contains("clang")).find_map(Version::find)
    }

    /// Gives `input` to the command, and returns its standard output.
    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>> {
        Ok(self.execute(input)?.0)
    }

    /// Runs the command on `ir` with `passes` for `{passes}`. The result may be text or bitcode.
    pub fn optimize(&self, ir: &str, passes: &str) -> Result<Vec<u8>> {
        Ok(self.run_passes(ir, passes)?.0)
    }

    /// Like [`Command::optimize`], with the module after every pass that changed it. The command must
    /// take `opt`'s options at its end, and write text.
    pub fn trace(&self, ir: &str, passes: &str) -> Result<Trace> {
        let (output, log) = self.with_arguments(&pipeline::TRACE_OPTIONS).run_passes(ir, passes)?;
        Ok(Trace::new(&log, text(output)))
    }

    fn run_passes(&self, ir: &str, passes: &str) -> Result<(Vec<u8>, String)> {
        match self.with_passes(passes).execute(ir.as_bytes()) {
            Err(Error::Crash(message)) if message.contains("did not reach a fixpoint") => {
                self.with_passes(&pipeline::without_fixpoint_check(passes)).execute(ir.as_bytes())
            }
            other => other,
        }
    }

    /// What the command writes within `time` by the clock, whatever its exit status.
    pub fn answer(&self, input: &[u8], time: Duration) -> Result<Vec<u8>> {
        Ok(self.with_limits(Limits { time, ..self.limits }).launch(input, time)?.1)
    }

    /// The command's standard output and error.
    fn execute(&self, input: &[u8]) -> Result<(Vec<u8>, String)> {
        let (status, output, log) = self.launch(input, self.limits.patience())?;
        if status.success() {
            return Ok((output, log));
        }
        let refusal = (status.code() == Some(1)).then(|| refusal(&log)).flatten();
        Err(refusal.unwrap_or_else(|| self.limits.explain(status, &log)))
    }

    fn launch(&self, input: &[u8], patience: Duration) -> Result<(ExitStatus, Vec<u8>, String)> {
        let (mut stdin, stdout, stderr) = (scratch_file()?, scratch_file()?, scratch_file()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        let mut command = std::process::Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        // Naming the frames of a crash can take longer than a whole batch.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let seconds = self.limits.time.as_secs_f64().ceil() as u64;
        let mut process = Process::spawn(command, self.limits.memory, Some(seconds))
            .map_err(|error| Error::Usage(format!("cannot run `{}`: {error}", self.words[0])))?;

        let in_time = std::thread::scope(|scope| {
            let ((ended, end), process) = (mpsc::channel(), &process);
            scope.spawn(move || {
                process.wait();
                let _ = ended.send(());
            });
            let in_time = end.recv_timeout(patience).is_ok();
            process.kill();
            in_time
        });
        let (status, log) = (process.finish()?, text(drain(&stderr)?));
        if in_time { Ok((status, drain(&stdout)?, log)) } else { Err(Error::Hang(self.limits.time)) }
    }
}

/// Recognizes how LLVM's tools turn down their arguments or their input, neither of which is a crash.
fn refusal(log: &str) -> Option<Error> {
    const USAGE: [&str; 6] = [
        "Unknown command line argument",
        " option: ",
        "unknown pass name",
        " pass '",
        "invalid pipeline",
        " pass parameter ",
    ];
    let first = log.lines().next()?;
    if first.contains("<stdin>") && first.contains("error:") || log.contains("input module is broken") {
        Some(Error::Rejected(log.trim_end().into()))
    } else {
        let is_usage = !first.contains("LLVM ERROR") && USAGE.iter().any(|sign| first.contains(sign));
        is_usage.then(|| Error::Usage(first.into()))
    }
}

/// The command as a shell would take it.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let quoter = shlex::Quoter::new().allow_nul(true);
        // An `=` is special only in the first word, and options read better without quotes.
        let quote = |(index, word): (usize, &String)| match word.split_once('=') {
            Some((name, value)) if index > 0 && !name.is_empty() => {
                Ok(format!("{}={}", quoter.quote(name)?, quoter.quote(value)?))
            }
            _ => quoter.quote(word).map(String::from),
        };
        let words: Result<Vec<_>, shlex::QuoteError> = self.words.iter().enumerate().map(quote).collect();
        f.write_str(&words.map_err(|_| fmt::Error)?.join(" "))
    }
}
