//! Compiles LLVM IR to x86-64 and AArch64, runs the code and checks it, for irref.
