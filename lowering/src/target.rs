//! How each target lays out data.

use crate::Target;
use irref_ir::Syntax;

/// The data layout that a target's code generator uses, whatever the module says.
pub fn data_layout(target: Target, Syntax(release): Syntax) -> &'static str {
    match target {
        // LLVM 18 raised the alignment of `i128` to the psABI's.
        Target::X86_64 if release < 18 => {
            "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
        }
        Target::X86_64 => "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
        Target::AArch64 => "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128",
    }
}

/// The target that runs without an emulator, if either does.
pub fn host() -> Option<Target> {
    std::env::consts::ARCH.parse().ok()
}
