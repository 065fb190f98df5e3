//! The runner's own program: an interpreter of four commands, assembled at run time into a tiny ELF file.
//!
//! A command is eight words in the mailbox: the address of its routine, then its operands.
//!
//! | routine | operands | job |
//! | --- | --- | --- |
//! | `wait` | | wake irref, and sleep until it wakes the runner |
//! | `syscall` | number, six arguments | make a system call, and leave its result in place of the number |
//! | `swap` | two addresses, a length | exchange two ranges of bytes |
//! | `run` | | load every register from `CONTEXT` |
//!
//! The code under test comes back through `returned`, `called` or `signalled`. Each notes in `CONTEXT` why
//! it stopped, and goes on with the next command; `called` waits for irref first. No routine uses a stack.
#![expect(clippy::useless_conversion, reason = "`dynasm!` converts every register")]

use super::context::Context;
use super::memory::{self, MAILBOX, PAGE, PROGRAM};
use super::sandbox::{MEMORY, SOCKET};
use crate::Target;
use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler, dynasm};
use object::{LittleEndian as Le, U16, U32, U64, bytes_of, elf};
use std::mem::offset_of;
use std::sync::LazyLock;

/// Holds the address of the next command.
pub const CURSOR: u64 = MAILBOX.start;
/// The byte that is sent and received to wake the other side.
const TOKEN: u64 = MAILBOX.start + 8;
/// The registers of the code under test, while it is not running.
pub const CONTEXT: u64 = MAILBOX.start + 16;

pub type Command = [u64; 8];
pub const COMMAND_SIZE: u64 = size_of::<Command>() as u64;

/// Values of `Context::stop` that are not signals.
pub const RETURNED: u64 = 100;
pub const CALLED: u64 = 101;

pub const STUB_SIZE: u64 = 16;

const HEADERS: usize = size_of::<elf::FileHeader64<Le>>() + size_of::<elf::ProgramHeader64<Le>>();
const ENTRY: u64 = PROGRAM + HEADERS as u64;

pub const READ_WRITE: u64 = (libc::PROT_READ | libc::PROT_WRITE) as u64;
pub const SHARED_FIXED: u64 = (libc::MAP_SHARED | libc::MAP_FIXED) as u64;

/// The numbers of the system calls that the runner makes.
pub struct Syscalls {
    read: u32,
    write: u32,
    exit_group: u32,
    pub mmap: u32,
    pub rt_sigaction: u32,
    pub sigaltstack: u32,
}

/// The ELF file, and the addresses of its routines.
pub struct Program {
    pub elf: Vec<u8>,
    pub numbers: Syscalls,
    pub wait: u64,
    pub syscall: u64,
    pub swap: u64,
    pub run: u64,
    pub returned: u64,
    called: u64,
    pub signalled: u64,
}

impl Program {
    pub fn of(target: Target) -> &'static Program {
        static X86_64: LazyLock<Program> = LazyLock::new(x86_64);
        static AARCH64: LazyLock<Program> = LazyLock::new(aarch64);
        match target {
            Target::X86_64 => &X86_64,
            Target::AArch64 => &AARCH64,
        }
    }
}

/// The register in which a stub passes its index. The ABIs reserve both for such use.
pub fn stub_register(target: Target) -> usize {
    match target {
        Target::X86_64 => 11,
        Target::AArch64 => 17,
    }
}

/// The code, to be placed at `address`, that stands in for the outside function of this index.
pub fn stub(target: Target, address: u64, index: u16) -> Vec<u8> {
    let called = Program::of(target).called;
    let mut code = dynasmrt::SimpleAssembler::new();
    match target {
        Target::X86_64 => dynasm!(code; .arch x64
            ; mov r11d, DWORD index.into()
            ; mov r10d, DWORD called as i32
            ; jmp r10
        ),
        Target::AArch64 => dynasm!(code; .arch aarch64
            ; movz x17, index.into()
            ; b called.wrapping_sub(address + 4) as i32
        ),
    }
    code.align(STUB_SIZE as usize, 0);
    code.finalize()
}

/// The address of a field of `CONTEXT`.
macro_rules! field {
    ($name:ident) => {
        CONTEXT as i32 + offset_of!(Context, $name) as i32
    };
}

fn x86_64() -> Program {
    let numbers =
        Syscalls { read: 0, write: 1, exit_group: 231, mmap: 9, rt_sigaction: 13, sigaltstack: 131 };
    let mut code = VecAssembler::<X64Relocation>::new(ENTRY as usize);
    let here = |code: &VecAssembler<_>| ENTRY + code.offset().0 as u64;
    let registers = || (0..16u8).map(|index| (index, field!(general) + 8 * i32::from(index)));
    let save = |code: &mut VecAssembler<X64Relocation>, stop: u64| {
        for (register, address) in registers() {
            dynasm!(code; .arch x64; mov [address], Rq(register));
        }
        dynasm!(code; .arch x64
            ; mov [field!(sp)], rsp
            ; mov esp, field!(flags) + 8
            ; pushf
            ; fxsave [field!(vectors)]
            ; mov QWORD [field!(stop)], stop as i32
        );
    };

    dynasm!(code; .arch x64
        ; mov eax, numbers.mmap as i32
        ; mov edi, MAILBOX.start as i32
        ; mov esi, memory::size(&MAILBOX) as i32
        ; mov edx, READ_WRITE as i32
        ; mov r10d, SHARED_FIXED as i32
        ; mov r8d, MEMORY as i32
        ; xor r9d, r9d
        ; syscall
        ; ->next:
        ; mov rbx, [CURSOR as i32]
        ; add QWORD [CURSOR as i32], COMMAND_SIZE as i32
        ; jmp QWORD [rbx]
    );

    let called = here(&code);
    save(&mut code, CALLED);
    let wait = here(&code);
    for number in [numbers.write, numbers.read] {
        dynasm!(code; .arch x64
            ; mov eax, number as i32
            ; mov edi, SOCKET as i32
            ; mov esi, TOKEN as i32
            ; mov edx, 1
            ; syscall
        );
    }
    dynasm!(code; .arch x64
        ; cmp eax, 1
        ; je ->next
        ; mov eax, numbers.exit_group as i32
        ; syscall
    );

    let syscall = here(&code);
    dynasm!(code; .arch x64
        ; mov rax, [rbx + 8]
        ; mov rdi, [rbx + 16]
        ; mov rsi, [rbx + 24]
        ; mov rdx, [rbx + 32]
        ; mov r10, [rbx + 40]
        ; mov r8, [rbx + 48]
        ; mov r9, [rbx + 56]
        ; syscall
        ; mov [rbx + 8], rax
        ; jmp ->next
    );

    let swap = here(&code);
    dynasm!(code; .arch x64
        ; mov rdi, [rbx + 8]
        ; mov rsi, [rbx + 16]
        ; mov rcx, [rbx + 24]
        ; chunks:
        ; cmp rcx, 16
        ; jb >bytes
        ; sub rcx, 16
        ; movups xmm0, [rdi + rcx]
        ; movups xmm1, [rsi + rcx]
        ; movups [rdi + rcx], xmm1
        ; movups [rsi + rcx], xmm0
        ; jmp <chunks
        ; bytes:
        ; sub rcx, 1
        ; jb ->next
        ; mov al, [rdi + rcx]
        ; mov dl, [rsi + rcx]
        ; mov [rdi + rcx], dl
        ; mov [rsi + rcx], al
        ; jmp <bytes
    );

    let run = here(&code);
    dynasm!(code; .arch x64
        ; fxrstor [field!(vectors)]
        ; mov esp, field!(flags)
        ; popf
    );
    for (register, address) in registers() {
        dynasm!(code; .arch x64; mov Rq(register), [address]);
    }
    dynasm!(code; .arch x64
        ; mov rsp, [field!(sp)]
        ; jmp QWORD [field!(pc)]
    );

    let returned = here(&code);
    save(&mut code, RETURNED);
    dynasm!(code; .arch x64; jmp ->next);

    // The arguments are the signal, a `siginfo_t` and a `ucontext_t`.
    let signalled = here(&code);
    dynasm!(code; .arch x64; mov [field!(stop)], rdi);
    for (register, offset, address) in
        [(6u8, 8, field!(code)), (6, 16, field!(fault)), (2, 160, field!(sp)), (2, 168, field!(pc))]
    {
        dynasm!(code; .arch x64; mov rax, [Rq(register) + offset]; mov [address], rax);
    }
    dynasm!(code; .arch x64; jmp ->next);

    let elf = executable(elf::EM_X86_64, &code.finalize().expect("every label is defined"));
    Program { elf, numbers, wait, syscall, swap, run, returned, called, signalled }
}

/// The offset of a field of `CONTEXT` in the mailbox.
macro_rules! offset {
    ($name:ident) => {
        (field!($name) - MAILBOX.start as i32) as u32
    };
}

fn aarch64() -> Program {
    let numbers =
        Syscalls { read: 63, write: 64, exit_group: 94, mmap: 222, rt_sigaction: 134, sigaltstack: 132 };
    let mut code = VecAssembler::<Aarch64Relocation>::new(ENTRY as usize);
    let here = |code: &VecAssembler<_>| ENTRY + code.offset().0 as u64;
    // x16 points at the mailbox. A call may always change it, as a linker's veneer does.
    let mailbox = (MAILBOX.start >> 16) as u32;
    let general = || (0..31u8).filter(|&index| index != 16).map(|i| (i, offset!(general) + 8 * u32::from(i)));
    let vectors = || (0..32u8).map(|index| (index, offset!(vectors) + 16 * u32::from(index)));
    let save = |code: &mut VecAssembler<Aarch64Relocation>, stop: u64| {
        dynasm!(code; .arch aarch64; movz x16, mailbox, lsl 16);
        for (register, offset) in general() {
            dynasm!(code; .arch aarch64; str X(register), [x16, offset]);
        }
        for (register, offset) in vectors() {
            dynasm!(code; .arch aarch64; str Q(register), [x16, offset]);
        }
        dynasm!(code; .arch aarch64
            ; mov x0, sp
            ; str x0, [x16, offset!(sp)]
            ; mrs x0, FPCR
            ; str x0, [x16, offset!(control)]
            ; movz x0, stop as u32
            ; str x0, [x16, offset!(stop)]
        );
    };
    // System registers, as `mrs` and `msr` encode them.
    const NZCV: u32 = 0x5a10;
    const FPCR: u32 = 0x5a20;

    dynasm!(code; .arch aarch64
        ; movz x8, numbers.mmap
        ; movz x0, mailbox, lsl 16
        ; movz x1, (memory::size(&MAILBOX) >> 16) as u32, lsl 16
        ; movz x2, READ_WRITE as u32
        ; movz x3, SHARED_FIXED as u32
        ; movz x4, MEMORY as u32
        ; movz x5, 0
        ; svc 0
        ; ->next:
        ; movz x16, mailbox, lsl 16
        ; ldr x19, [x16]
        ; add x0, x19, COMMAND_SIZE as u32
        ; str x0, [x16]
        ; ldr x0, [x19]
        ; br x0
    );

    let called = here(&code);
    save(&mut code, CALLED);
    let wait = here(&code);
    for number in [numbers.write, numbers.read] {
        dynasm!(code; .arch aarch64
            ; movz x8, number
            ; movz x0, SOCKET as u32
            ; add x1, x16, (TOKEN - MAILBOX.start) as u32
            ; movz x2, 1
            ; svc 0
        );
    }
    dynasm!(code; .arch aarch64
        ; cmp x0, 1
        ; b.eq ->next
        ; movz x8, numbers.exit_group
        ; svc 0
    );

    let syscall = here(&code);
    dynasm!(code; .arch aarch64
        ; ldr x8, [x19, 8]
        ; ldp x0, x1, [x19, 16]
        ; ldp x2, x3, [x19, 32]
        ; ldp x4, x5, [x19, 48]
        ; svc 0
        ; str x0, [x19, 8]
        ; b ->next
    );

    let swap = here(&code);
    dynasm!(code; .arch aarch64
        ; ldp x0, x1, [x19, 8]
        ; ldr x2, [x19, 24]
        ; chunks:
        ; cmp x2, 16
        ; b.lo >bytes
        ; sub x2, x2, 16
        ; ldp x3, x4, [x0]
        ; ldp x5, x6, [x1]
        ; stp x5, x6, [x0], 16
        ; stp x3, x4, [x1], 16
        ; b <chunks
        ; bytes:
        ; subs x2, x2, 1
        ; b.lo ->next
        ; ldrb w3, [x0, x2]
        ; ldrb w5, [x1, x2]
        ; strb w5, [x0, x2]
        ; strb w3, [x1, x2]
        ; b <bytes
    );

    let run = here(&code);
    dynasm!(code; .arch aarch64
        ; ldr x0, [x16, offset!(sp)]
        ; mov sp, x0
        ; ldr x0, [x16, offset!(flags)]
        ; msr NZCV, x0
        ; ldr x0, [x16, offset!(control)]
        ; msr FPCR, x0
    );
    for (register, offset) in general() {
        dynasm!(code; .arch aarch64; ldr X(register), [x16, offset]);
    }
    for (register, offset) in vectors() {
        dynasm!(code; .arch aarch64; ldr Q(register), [x16, offset]);
    }
    dynasm!(code; .arch aarch64
        ; ldr x16, [x16, offset!(pc)]
        ; br x16
    );

    let returned = here(&code);
    save(&mut code, RETURNED);
    dynasm!(code; .arch aarch64; b ->next);

    // The arguments are the signal, a `siginfo_t` and a `ucontext_t`.
    let signalled = here(&code);
    dynasm!(code; .arch aarch64; movz x16, mailbox, lsl 16; str x0, [x16, offset!(stop)]);
    for (register, from, to) in
        [(1u8, 8, offset!(code)), (1, 16, offset!(fault)), (2, 432, offset!(sp)), (2, 440, offset!(pc))]
    {
        dynasm!(code; .arch aarch64; ldr x0, [XSP(register), from]; str x0, [x16, to]);
    }
    dynasm!(code; .arch aarch64; b ->next);

    let elf = executable(elf::EM_AARCH64, &code.finalize().expect("every label is defined"));
    Program { elf, numbers, wait, syscall, swap, run, returned, called, signalled }
}

/// A static ELF executable of one segment, which starts at the first byte of `code`.
fn executable(machine: u16, code: &[u8]) -> Vec<u8> {
    let size = U64::new(Le, (HEADERS + code.len()) as u64);
    let header_size = size_of::<elf::FileHeader64<Le>>();
    let header = elf::FileHeader64 {
        e_ident: elf::Ident {
            magic: elf::ELFMAG,
            class: elf::ELFCLASS64,
            data: elf::ELFDATA2LSB,
            version: elf::EV_CURRENT,
            os_abi: elf::ELFOSABI_NONE,
            abi_version: 0,
            padding: [0; 7],
        },
        e_type: U16::new(Le, elf::ET_EXEC),
        e_machine: U16::new(Le, machine),
        e_version: U32::new(Le, elf::EV_CURRENT.into()),
        e_entry: U64::new(Le, ENTRY),
        e_phoff: U64::new(Le, header_size as u64),
        e_shoff: U64::default(),
        e_flags: U32::default(),
        e_ehsize: U16::new(Le, header_size as u16),
        e_phentsize: U16::new(Le, (HEADERS - header_size) as u16),
        e_phnum: U16::new(Le, 1),
        e_shentsize: U16::default(),
        e_shnum: U16::default(),
        e_shstrndx: U16::default(),
    };
    let segment = elf::ProgramHeader64 {
        p_type: U32::new(Le, elf::PT_LOAD),
        p_flags: U32::new(Le, elf::PF_R | elf::PF_X),
        p_offset: U64::default(),
        p_vaddr: U64::new(Le, PROGRAM),
        p_paddr: U64::new(Le, PROGRAM),
        p_filesz: size,
        p_memsz: size,
        p_align: U64::new(Le, PAGE),
    };
    [bytes_of(&header), bytes_of(&segment), code].concat()
}
