//! Optimizers for irref to check: LLVM pipelines, outside commands and built-in passes.
