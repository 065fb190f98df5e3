//! The behaviours of LLVM IR, and refinement between them.
