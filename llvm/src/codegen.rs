//! How to ask LLVM for machine code.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// Defines an enum that users name on a command line and that findings store.
macro_rules! choices {
    ($($(#[$meta:meta])* pub enum $name:ident $variants:tt)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(Display, EnumString, VariantArray, Serialize, Deserialize)]
        $(#[$meta])*
        pub enum $name $variants
    )*};
}

choices! {
    pub enum Target {
        #[default]
        #[strum(to_string = "x86_64", serialize = "x86-64")]
        X86_64,
        #[strum(to_string = "aarch64", serialize = "arm64")]
        AArch64,
    }

    /// The numbers are `LLVMCodeGenOptLevel`'s.
    pub enum OptLevel {
        O0 = 0,
        O1 = 1,
        #[default]
        O2 = 2,
        O3 = 3,
    }

    /// The instruction selector. The other two fall back on SelectionDAG for what they cannot select.
    #[strum(serialize_all = "kebab-case")]
    pub enum Selector {
        #[default]
        SelectionDag,
        FastIsel,
        GlobalIsel,
    }

    /// The numbers are `LLVMRelocMode`'s.
    #[strum(serialize_all = "lowercase")]
    pub enum Relocation {
        Static = 1,
        #[default]
        Pic = 2,
    }
}

impl Target {
    pub fn triple(self) -> &'static str {
        match self {
            Target::X86_64 => "x86_64-unknown-linux-gnu",
            Target::AArch64 => "aarch64-unknown-linux-gnu",
        }
    }
}

impl Selector {
    /// Each sets the same options, so that one worker can serve all three.
    pub(crate) fn options(self) -> &'static str {
        match self {
            Selector::SelectionDag => "-fast-isel=false -global-isel=false",
            Selector::FastIsel => "-fast-isel=true -global-isel=false",
            Selector::GlobalIsel => "-fast-isel=false -global-isel=true -global-isel-abort=0",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct CodegenOptions {
    pub target: Target,
    /// Empty for the target's baseline.
    pub cpu: String,
    /// Such as `+avx2,-bmi`.
    pub features: String,
    pub level: OptLevel,
    pub selector: Selector,
    pub relocation: Relocation,
}

impl CodegenOptions {
    /// The arguments that make `llc` generate the same code.
    pub fn llc_arguments(&self) -> Vec<String> {
        let mut arguments = vec![format!("-mtriple={}", self.target.triple()), format!("-{}", self.level)];
        for (option, value) in [("mcpu", &self.cpu), ("mattr", &self.features)] {
            arguments.extend((!value.is_empty()).then(|| format!("-{option}={value}")));
        }
        arguments.push(format!("-relocation-model={}", self.relocation));
        if self.selector != Selector::SelectionDag || self.level == OptLevel::O0 {
            arguments.extend(self.selector.options().split(' ').map(String::from));
        }
        arguments
    }
}

/// A line of a disassembly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MachineInstruction {
    pub offset: usize,
    pub length: usize,
    pub text: String,
}
