//! Values in registers and on the stack: garbage in whatever the ABI leaves open, and checks of what it
//! promises.

use crate::Target;
use crate::abi::{Convention, Home, Scalar, Signature};
use crate::runner::memory::{Fault, Memory};
use crate::runner::{CALLER_FRAME, Call, Context, Runner};
use bytemuck::Zeroable;
use fastrand::Rng;
use irref_ir::Bits;
use num_bigint::BigUint;
use smallvec::SmallVec;
use std::ops::Range;

/// How much of the stack below its arguments is new garbage in each call.
const FRESH_STACK: usize = 128;

const LINK_REGISTER: usize = 30;

/// Fields of the `fxsave` image: Intel's manual, volume 1, "FXSAVE Area".
mod fxsave {
    use std::ops::Range;
    pub const CONTROL: Range<usize> = 0..2;
    pub const STATUS: Range<usize> = 2..4;
    pub const TAGS: usize = 4;
    pub const MXCSR: Range<usize> = 24..28;
    pub const ST0: usize = 32;
    pub const XMM0: usize = 160;
    pub const END: usize = 416;
    pub const DEFAULT_CONTROL: [u8; 2] = 0x37f_u16.to_le_bytes();
    pub const DEFAULT_MXCSR: u32 = 0x1f80;
    /// The bits of MXCSR that record exceptions, which a call need not preserve.
    pub const MXCSR_STATUS: u32 = 0x3f;
}

/// The status flags of RFLAGS, and its direction flag.
const X86_STATUS_FLAGS: u64 = 0x8d5;
const X86_DIRECTION_FLAG: u64 = 0x400;
const AARCH64_STATUS_FLAGS: u64 = 0xf000_0000;

/// The low halves of v8 to v15, which an AArch64 function preserves.
fn preserved_vectors(target: Target) -> impl Iterator<Item = (usize, Range<usize>)> {
    let registers = if target == Target::AArch64 { 8..16 } else { 0..0 };
    registers.map(|register| (register, 16 * register..16 * register + 8))
}

/// Fills every register that a call may change with garbage.
fn scramble(target: Target, context: &mut Context, random: &mut Rng) {
    let before = *context;
    let general = match target {
        Target::X86_64 => {
            random.fill(&mut context.vectors[fxsave::XMM0..fxsave::END]);
            context.flags = random.u64(..) & X86_STATUS_FLAGS;
            16
        }
        Target::AArch64 => {
            random.fill(&mut context.vectors);
            context.flags = random.u64(..) & AARCH64_STATUS_FLAGS;
            31
        }
    };
    context.general[..general].fill_with(|| random.u64(..));
    for &register in Convention::of(target).preserved {
        context.general[register as usize] = before.general[register as usize];
    }
    for (_, bytes) in preserved_vectors(target) {
        context.vectors[bytes.clone()].copy_from_slice(&before.vectors[bytes]);
    }
}

/// The registers, and the bytes that hold a signature's `Memory` homes.
pub struct Frame<'a> {
    pub target: Target,
    pub context: &'a mut Context,
    pub memory: &'a mut [u8],
}

/// A value that was read from its home.
pub struct Received {
    pub value: Bits,
    /// The bits above it are not the extension that its sender owes.
    pub badly_extended: bool,
}

type Bytes = SmallVec<[u8; 16]>;

fn bit(bytes: &[u8], index: u32) -> bool {
    bytes[index as usize / 8] >> (index % 8) & 1 == 1
}

/// Sets every bit of `bytes` from `from` up to `value`.
fn fill_above(bytes: &mut [u8], from: u32, value: bool) {
    if let Some((first, rest)) = bytes[from as usize / 8..].split_first_mut() {
        let mask = u8::MAX << (from % 8);
        *first = if value { *first | mask } else { *first & !mask };
        rest.fill(if value { u8::MAX } else { 0 });
    }
}

impl Frame<'_> {
    fn home(&mut self, home: Home, bits: u32) -> &mut [u8] {
        let len = bits as usize / 8;
        match home {
            Home::General(register) => bytemuck::bytes_of_mut(&mut self.context.general[register as usize]),
            Home::Memory(offset) => &mut self.memory[offset..][..8],
            Home::X87 => &mut self.context.vectors[fxsave::ST0..][..len],
            Home::Vector(register, offset) => {
                let first = if self.target == Target::X86_64 { fxsave::XMM0 } else { 0 };
                &mut self.context.vectors[first + 16 * register as usize + offset..][..len]
            }
        }
    }

    fn gather(&mut self, scalar: &Scalar) -> Bytes {
        let mut bytes = Bytes::new();
        scalar.homes.iter().for_each(|&home| bytes.extend_from_slice(self.home(home, scalar.bits)));
        bytes
    }

    /// Writes a value, and leaves the bits above it as they were unless the receiver may rely on them.
    pub fn send(&mut self, scalar: &Scalar, value: &Bits) {
        let mut old = self.gather(scalar);
        let mut new: Bytes = match value.to_u64() {
            Some(small) => small.to_le_bytes()[..].into(),
            None => value.to_big().to_bytes_le().into(),
        };
        new.resize(old.len(), 0);
        let negative = scalar.extension.is_some_and(|it| it.signed) && bit(&new, scalar.bits - 1);
        fill_above(&mut new, scalar.bits, negative);
        let mut garbage = Bytes::from_elem(0, old.len());
        fill_above(&mut garbage, scalar.extension.map_or(scalar.bits, |it| it.relied_on), true);
        for ((old, new), garbage) in old.iter_mut().zip(new).zip(garbage) {
            *old = *old & garbage | new & !garbage;
        }
        let mut rest = &old[..];
        for &home in &scalar.homes {
            let home = self.home(home, scalar.bits);
            home.copy_from_slice(rest.split_off(..home.len()).expect("the homes hold what was gathered"));
        }
        if scalar.homes[0] == Home::X87 {
            // One push: the top of the stack is physical register 7.
            self.context.vectors[fxsave::STATUS].copy_from_slice(&(7u16 << 11).to_le_bytes());
            self.context.vectors[fxsave::TAGS] = 1 << 7;
        }
    }

    pub fn receive(&mut self, scalar: &Scalar) -> Received {
        let mut bytes = self.gather(scalar);
        let badly_extended = scalar.extension.is_some_and(|extension| {
            let negative = extension.signed && bit(&bytes, scalar.bits - 1);
            (scalar.bits..extension.owed).any(|index| bit(&bytes, index) != negative)
        });
        fill_above(&mut bytes, scalar.bits, false);
        let value = if scalar.bits <= 64 {
            bytes.resize(8, 0);
            bytemuck::pod_read_unaligned::<u64>(&bytes).into()
        } else {
            BigUint::from_bytes_le(&bytes).into()
        };
        Received { value, badly_extended }
    }
}

/// A call of the function at `entry`. Its first region is the stack, which ends with the `Memory` homes.
pub fn enter(
    target: Target,
    entry: u64,
    signature: &Signature,
    args: &[Vec<Bits>],
    random: &mut Rng,
) -> Call {
    let convention = Convention::of(target);
    let mut context = Context::zeroed();
    convention.preserved.iter().for_each(|&register| context.general[register as usize] = random.u64(..));
    preserved_vectors(target).for_each(|(_, bytes)| random.fill(&mut context.vectors[bytes]));
    scramble(target, &mut context, random);

    // The stack is aligned to 16 bytes, and sometimes to no more.
    let padding = 16 * random.u64(..4);
    let arguments = CALLER_FRAME - signature.memory as u64 - padding;
    let mut stack = vec![0; FRESH_STACK + signature.memory];
    random.fill(&mut stack);
    (context.pc, context.sp) = (entry, arguments - convention.return_address_size);
    let return_address = Runner::return_address(target);
    match target {
        Target::X86_64 => {
            stack[FRESH_STACK - 8..FRESH_STACK].copy_from_slice(&return_address.to_le_bytes());
            context.vectors[fxsave::CONTROL].copy_from_slice(&fxsave::DEFAULT_CONTROL);
            context.vectors[fxsave::MXCSR].copy_from_slice(&fxsave::DEFAULT_MXCSR.to_le_bytes());
        }
        Target::AArch64 => context.general[LINK_REGISTER] = return_address,
    }
    if signature.buffered {
        context.general[convention.arguments[0] as usize] = arguments;
    }
    let mut frame = Frame { target, context: &mut context, memory: &mut stack[FRESH_STACK..] };
    for (scalar, value) in signature.params.iter().flatten().zip(args.iter().flatten()) {
        frame.send(scalar, value);
    }
    Call { context, regions: vec![(arguments - FRESH_STACK as u64, stack)] }
}

/// The frame in which a call that has returned left its result.
pub fn result_frame(target: Target, call: &mut Call) -> Frame<'_> {
    Frame { target, context: &mut call.context, memory: &mut call.regions[0].1[FRESH_STACK..] }
}

/// Which promise of the ABI a function broke, given the registers before the call and after its return.
pub fn broken_promise(
    target: Target,
    signature: &Signature,
    before: &Context,
    after: &Context,
) -> Option<String> {
    let convention = Convention::of(target);
    let changed = |name: &str| Some(format!("does not preserve {name}"));
    if after.sp != before.sp + convention.return_address_size {
        return changed("the stack pointer");
    }
    for (&register, name) in convention.preserved.iter().zip(convention.names) {
        if before.general[register as usize] != after.general[register as usize] {
            return changed(name);
        }
    }
    let differs = |bytes: Range<usize>| before.vectors[bytes.clone()] != after.vectors[bytes];
    if let Some((register, _)) = preserved_vectors(target).find(|(_, bytes)| differs(bytes.clone())) {
        return changed(&format!("d{register}"));
    }
    if target == Target::AArch64 {
        return changed("FPCR").filter(|_| after.control != before.control);
    }
    let mxcsr: u32 = bytemuck::pod_read_unaligned(&after.vectors[fxsave::MXCSR]);
    let x87_results = signature.result.iter().filter(|scalar| scalar.homes[0] == Home::X87).count();
    if mxcsr & !fxsave::MXCSR_STATUS != fxsave::DEFAULT_MXCSR {
        changed("the control bits of MXCSR")
    } else if differs(fxsave::CONTROL) {
        changed("the x87 control word")
    } else if after.flags & X86_DIRECTION_FLAG != 0 {
        changed("the direction flag")
    } else if after.vectors[fxsave::TAGS].count_ones() as usize != x87_results {
        changed("the depth of the x87 stack")
    } else {
        None
    }
}

/// The address of the stack arguments of the function that is being entered.
pub fn stack_arguments(target: Target, context: &Context) -> u64 {
    context.sp.wrapping_add(Convention::of(target).return_address_size)
}

/// Returns from the function that is being entered, with garbage in every register that it may change.
pub fn leave(target: Target, context: &mut Context, memory: &Memory, random: &mut Rng) -> Result<(), Fault> {
    context.pc = match target {
        Target::X86_64 => memory.get(context.sp)?,
        Target::AArch64 => context.general[LINK_REGISTER],
    };
    context.sp = stack_arguments(target, context);
    scramble(target, context, random);
    // The callee's own frame, over anything that the caller left below the stack pointer.
    let mut frame = [0; FRESH_STACK];
    random.fill(&mut frame);
    memory.store(context.sp.wrapping_sub(FRESH_STACK as u64), &frame)
}
