//! The instruction sets that the lanes run on.

use pulp::Arch;

/// One that this processor has. The solver always takes the widest.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(super) Arch);

impl InstructionSet {
    pub fn widest() -> Self {
        Self(Arch::new())
    }

    /// The narrowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = [pulp::x86::V3::try_new().map(Arch::V3), pulp::x86::V4::try_new().map(Arch::V4)];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [None];
        [Arch::Scalar].into_iter().chain(wider.into_iter().flatten()).map(Self).collect()
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Arch::V4(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Arch::V3(_) => "AVX2",
            _ if cfg!(target_arch = "x86_64") => "SSE2",
            _ => "baseline",
        }
    }

    /// Runs `f`, with what is inlined into it compiled for this instruction set.
    #[inline(always)]
    pub fn run<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.dispatch(f)
    }
}
