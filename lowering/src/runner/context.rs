//! The registers of the code under test.

use bytemuck::{Pod, Zeroable};

/// The registers of either target, as the runner's program loads and saves them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Context {
    /// The `fxsave` image on x86-64; q0 to q31 on AArch64.
    pub vectors: [u8; 512],
    /// By their numbers in the instruction encoding.
    pub general: [u64; 32],
    pub sp: u64,
    pub pc: u64,
    /// RFLAGS or NZCV.
    pub flags: u64,
    /// AArch64's FPCR.
    pub control: u64,
    /// Why the code stopped: a signal's number, `RETURNED` or `CALLED`.
    pub(super) stop: u64,
    /// The signal's `si_code` and `si_addr`.
    pub(super) code: u64,
    pub(super) fault: u64,
}
