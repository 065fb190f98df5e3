//! What the runner makes of code that misbehaves.

use super::*;
use crate::abi::{Convention, Signature};
use crate::{frame, host};
use dynasmrt::{DynasmApi, SimpleAssembler, dynasm};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;

/// The same code for either target.
macro_rules! code {
    ($target:expr, [$($x86:tt)*], [$($arm:tt)*]) => {{
        let mut code = SimpleAssembler::new();
        match $target {
            Target::X86_64 => dynasm!(code; .arch x64; $($x86)*),
            Target::AArch64 => dynasm!(code; .arch aarch64; $($arm)*),
        }
        code.finalize()
    }};
}

struct Nothing;

impl Outside for Nothing {
    fn call(&mut self, _: usize, _: usize, _: &mut Context, _: &Memory) -> ControlFlow<Stop> {
        ControlFlow::Break(Stop::Left)
    }
}

fn start(target: Target) -> Runner {
    Runner::start(target, host() != Some(target)).unwrap()
}

/// Calls `code` with words in registers, and with `block` at the start of the window.
fn call(runner: &mut Runner, code: &[u8], args: &[u64], block: &[u8]) -> (Stop, u64, Option<u64>) {
    let convention = Convention::of(runner.target);
    let mut call =
        frame::enter(runner.target, CODE.start, &Signature::default(), &[], &mut fastrand::Rng::with_seed(0));
    for (&register, &arg) in convention.arguments.iter().zip(args) {
        call.context.general[register as usize] = arg;
    }
    call.regions.push((WINDOW.start, block.to_vec()));
    runner.load(code, &[]).unwrap();
    let mut round = runner.run([call], Duration::from_millis(20), &mut Nothing).unwrap();
    let (stop, call) = round.finished.remove(0);
    (stop, call.context.general[0], round.stray)
}

fn still_works(runner: &mut Runner) {
    let add = code!(runner.target, [lea rax, [rdi + rsi]; ret], [add x0, x0, x1; ret]);
    assert_eq!(call(runner, &add, &[40, 2], &[]), (Stop::Returned, 42, None));
}

fn every_crash_is_a_result(target: Target) {
    let runner = &mut start(target);
    let store = code!(target, [mov [rdi], rsi; ret], [str x1, [x0]; ret]);
    let cases = [
        (code!(target, [ud2], [brk 1]), 0, Stop::Trap),
        (code!(target, [int3], [udf 0]), 0, Stop::Trap),
        (store.clone(), 8, Stop::Trap),
        (store.clone(), 0x5000_0000, Stop::Fault(0x5000_0000)),
        (store.clone(), CODE.start, Stop::Fault(CODE.start)),
        (code!(target, [.bytes [0x0f, 0x04]], [.bytes [0xff; 4]]), 0, Stop::Illegal),
        (code!(target, [call -5], [str x0, [sp, -16]!; b -4]), 0, Stop::StackOverflow),
        (code!(target, [jmp BYTE -2], [b 0]), 0, Stop::Timeout),
    ];
    for (code, address, expected) in cases {
        assert_eq!(call(runner, &code, &[address], &[]).0, expected);
        still_works(runner);
    }
}

fn a_stray_store_is_found_and_undone(target: Target) {
    let runner = &mut start(target);
    let flip = code!(target, [not BYTE [rdi]; ret], [ldrb w1, [x0]; mvn w1, w1; strb w1, [x0]; ret]);
    assert_eq!(call(runner, &flip, &[WINDOW.start + 2], &[0; 3]).2, None);
    for address in [WINDOW.start + 3, WINDOW.end - 1, DATA.start, CALLER_FRAME] {
        assert_eq!(call(runner, &flip, &[address], &[0; 3]).2, Some(address));
        still_works(runner);
    }
}

fn the_runner_survives_an_overwritten_script(target: Target) {
    let runner = &mut start(target);
    let store = code!(target, [mov [rdi], rsi; ret], [str x1, [x0]; ret]);
    for address in [CURSOR, Script::address(4)] {
        assert_ne!(call(runner, &store, &[address, 1], &[]).0, Stop::Returned);
        still_works(runner);
    }
}

fn code_cannot_reach_the_system(target: Target) {
    let runner = &mut start(target);
    // The number of the call comes last.
    let syscall = code!(target, [mov rax, r8; mov r10, rcx; xor r8d, r8d; syscall; ret], [mov x8, x4; mov x4, 0; svc 0; ret]);
    let number = |x86_64, aarch64| if target == Target::X86_64 { x86_64 } else { aarch64 };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let path = [file.as_os_str().as_bytes(), &[0]].concat();
    let (here, create) = (libc::AT_FDCWD as u64, (libc::O_WRONLY | libc::O_CREAT) as u64);
    let calls = [
        ("openat", [here, WINDOW.start, create, 0o600, number(257, 56)]),
        ("mkdirat", [here, WINDOW.start, 0o700, 0, number(258, 34)]),
        ("socket", [libc::AF_UNIX as u64, libc::SOCK_STREAM as u64, 0, 0, number(41, 198)]),
        ("clone", [libc::SIGCHLD as u64, 0, 0, 0, number(56, 220)]),
        ("kill", [std::process::id().into(), 0, 0, 0, number(62, 129)]),
        ("write", [sandbox::MEMORY, WINDOW.start, 1, 0, number(1, 64)]),
    ];
    for (name, args) in calls {
        let (stop, result, _) = call(runner, &syscall, &args, &path);
        assert_eq!((stop, result as i64), (Stop::Returned, -i64::from(libc::ENOSYS)), "{name}");
    }
    assert!(!file.exists());
    assert!(matches!(call(runner, &syscall, &[0, 0, 0, 0, number(231, 94)], &[]).0, Stop::Died(_)));
    still_works(runner);
}

fn the_runner_dies_when_its_lifeline_closes_as_it_does_with_irref(target: Target) {
    let child = &mut start(target).process.child;
    drop(child.stderr.take());
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGKILL));
}

on_both_targets! {
    the_runner_dies_when_its_lifeline_closes_as_it_does_with_irref
    every_crash_is_a_result
    a_stray_store_is_found_and_undone
    the_runner_survives_an_overwritten_script
    code_cannot_reach_the_system
}
