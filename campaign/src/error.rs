//! What stops a campaign or a replay. A fault of the compiler on trial is a result, and not among these.

use std::path::PathBuf;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {reason}", path.display())]
    Io { path: PathBuf, reason: std::io::Error },
    #[error("cannot use {}: {reason}", path.display())]
    Malformed { path: PathBuf, reason: String },
    #[error("{} holds no campaign: it has no `runs`, `findings` or `crashes` folder", .0.display())]
    NoCampaign(PathBuf),
    #[error("{} holds no function to mutate ({passed_over} `.ll` files were passed over)", folder.display())]
    NothingToMutate { folder: PathBuf, passed_over: usize },
    #[error(
        "this was found with the command `{command}`, which irref runs only if you pass it; \
         name a compiler with `{option}` or `--llvm`"
    )]
    CommandNotGiven { command: String, option: &'static str },
    #[error("the finding is a pair of files with no compiler between them, so there is nothing to reduce by")]
    NoCompiler,
    /// A compiler or an emulator is missing, or its options are wrong.
    #[error("{0}")]
    Unusable(String),
}

impl From<irref_llvm::Error> for Error {
    fn from(error: irref_llvm::Error) -> Error {
        Error::Unusable(error.to_string())
    }
}

impl From<irref_optimize::Error> for Error {
    fn from(error: irref_optimize::Error) -> Error {
        Error::Unusable(error.to_string())
    }
}

impl From<irref_lowering::Error> for Error {
    fn from(error: irref_lowering::Error) -> Error {
        Error::Unusable(error.to_string())
    }
}
