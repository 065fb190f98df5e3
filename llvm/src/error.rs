//! What can go wrong, sorted by whose fault it is.

use std::path::PathBuf;
use std::time::Duration;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How the message of [`Error::Hang`] begins.
pub const HANG: &str = "the compiler did not finish";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no libLLVM was found; install Rust with rustup, whose toolchains include one, or LLVM 15 or later \
         (Debian: `apt install llvm`), or name one with `--llvm PATH`"
    )]
    NotFound,
    #[error("cannot use {} as a libLLVM: {reason}", path.display())]
    Unusable { path: PathBuf, reason: String },
    /// A bad pipeline, option, CPU name or command.
    #[error("{0}")]
    Usage(String),
    /// The compiler does not accept the input, as when it is written for a newer LLVM.
    #[error("the compiler rejected its input: {0}")]
    Rejected(String),
    #[error("the compiler crashed: {0}")]
    Crash(String),
    #[error("{HANG} in {0:?}")]
    Hang(Duration),
    #[error("the compiler's output is invalid: {0}")]
    InvalidOutput(String),
    #[error("cannot run the compiler: {0}")]
    Io(std::io::Error),
}

/// `#[from]` would also make it the source, and a chain of errors would then say it twice.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Io(error)
    }
}

impl Error {
    /// Whether the compiler itself is at fault, which is the verdict `compiler-error`.
    pub fn is_compiler_error(&self) -> bool {
        matches!(self, Error::Crash(_) | Error::Hang(_) | Error::InvalidOutput(_))
    }
}
