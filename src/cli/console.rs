//! Standard output and standard error.

use anstream::{AutoStream, ColorChoice, stream::RawStream};
use irref_report::{InvalidIr, Style, printable};
use std::io::{self, Write};

/// The reader of standard output has gone, which ends the command quietly.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct ClosedPipe;

/// Writes to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    })
}

/// Writes a line, such as one JSON object, to standard output.
pub fn println(line: impl std::fmt::Display) -> anyhow::Result<()> {
    print(&format!("{line}\n"))
}

/// The style for standard output: colours only on a terminal, and never under `NO_COLOR`.
pub fn style() -> Style {
    style_of(&io::stdout())
}

fn style_of(stream: &impl RawStream) -> Style {
    if AutoStream::choice(stream) == ColorChoice::Never { Style::Plain } else { Style::Coloured }
}

pub fn warn(message: &str) {
    complain(&format!("warning: {}\n", printable(message)));
}

pub(super) fn error(error: &anyhow::Error) {
    complain(&match error.downcast_ref::<InvalidIr>() {
        Some(invalid) => invalid.text(style_of(&io::stderr())),
        None => format!("error: {}\n", printable(&format!("{error:#}"))),
    });
}

fn complain(text: &str) {
    // There is nowhere left to report that standard error is closed.
    let _ = io::stderr().write_all(text.as_bytes());
}
