//! Starts the runner's process, in which code cannot write files, open sockets or outlive irref.
//!
//! The limits are set before `exec`, and so bind the emulator too. They have to: qemu refuses a guest's own
//! seccomp filter.

use crate::{Error, Target};
use libc::{c_int, c_long};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The runner's end of the socket over which the two sides wake each other.
pub const SOCKET: u64 = 0;
/// The shared memory.
pub const MEMORY: u64 = 1;
/// A pipe for the emulator's complaints. The kernel kills the runner as soon as irref's end is closed.
const LIFELINE: u64 = 2;

const ADDRESS_SPACE_LIMIT: u64 = 2 << 30;
/// From `asm-generic/fcntl.h`.
const F_SETSIG: c_int = 10;

/// What the runner's own program calls, besides `write`.
const RUNNER_CALLS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_arch_prctl,
    libc::SYS_execve,
    libc::SYS_exit_group,
    libc::SYS_mmap,
    libc::SYS_read,
    libc::SYS_rt_sigaction,
    libc::SYS_sigaltstack,
];

/// What qemu and its C library also need, whatever the arguments.
const EMULATOR_CALLS: &[c_long] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_exit,
    libc::SYS_fstat,
    libc::SYS_futex,
    libc::SYS_getegid,
    libc::SYS_geteuid,
    libc::SYS_getgid,
    libc::SYS_getpid,
    libc::SYS_getrandom,
    libc::SYS_gettid,
    libc::SYS_getuid,
    libc::SYS_lseek,
    libc::SYS_madvise,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_newfstatat,
    libc::SYS_pread64,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_set_robust_list,
    libc::SYS_set_tid_address,
    libc::SYS_statx,
    libc::SYS_sysinfo,
    libc::SYS_uname,
];

/// A filter under which any other system call fails with `ENOSYS`. `program` is the runner's ELF file.
fn filter(emulated: bool, program: c_int) -> Result<BpfProgram, seccompiler::BackendError> {
    use SeccompCmpOp::{Gt, MaskedEq, Ne};
    let when = |argument, comparison, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?])
    };
    let mut rules: BTreeMap<_, _> = RUNNER_CALLS.iter().map(|&call| (call, vec![])).collect();
    // These two are the only files open for writing. A failed `exec` is reported through a pipe of std's.
    let other_than = |file| SeccompCondition::new(0, SeccompCmpArgLen::Dword, Ne, file);
    rules.insert(
        libc::SYS_write,
        vec![SeccompRule::new(vec![other_than(MEMORY)?, other_than(program as u64)?])?],
    );
    if emulated {
        let writing = (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) as u64;
        let thread = libc::CLONE_THREAD as u64;
        rules.extend(EMULATOR_CALLS.iter().map(|&call| (call, vec![])));
        rules.insert(libc::SYS_openat, vec![when(2, MaskedEq(writing), 0)?]);
        rules.insert(libc::SYS_close, vec![when(0, Gt, LIFELINE)?]);
        rules.insert(libc::SYS_clone, vec![when(0, MaskedEq(thread), thread)?]);
    }
    let refuse = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, refuse, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()
}

fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// A file that lives in memory and has no name.
pub fn memory_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and nothing else owns the new descriptor.
    unsafe { Ok(File::from_raw_fd(checked(libc::memfd_create(c"irref".as_ptr(), libc::MFD_CLOEXEC))?)) }
}

/// Runs in the child between `fork` and `exec`, and so does not allocate.
fn confine(program: c_int, filter: &BpfProgram) -> io::Result<()> {
    let limit = |bytes| libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: these calls take integers, and pointers to values that outlive them.
    unsafe {
        // A descriptor that irref inherited could be mapped for writing.
        checked(libc::syscall(libc::SYS_close_range, 3, c_int::MAX, libc::CLOSE_RANGE_CLOEXEC))?;
        checked(libc::fcntl(program, libc::F_SETFD, 0))?;
        // Unlike `PR_SET_PDEATHSIG`, this holds whichever thread started the runner.
        checked(libc::fcntl(LIFELINE as c_int, libc::F_SETOWN, libc::getpid()))?;
        checked(libc::fcntl(LIFELINE as c_int, F_SETSIG, libc::SIGKILL))?;
        checked(libc::fcntl(LIFELINE as c_int, libc::F_SETFL, libc::O_ASYNC | libc::O_NONBLOCK))?;
        checked(libc::setrlimit(libc::RLIMIT_CORE, &limit(0)))?;
        // This fails only where the limit is lower already.
        libc::setrlimit(libc::RLIMIT_AS, &limit(ADDRESS_SPACE_LIMIT));
    }
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}

/// The runner's process, which is killed when this is dropped.
pub struct Process {
    pub child: Child,
    pub socket: UnixStream,
}

impl Process {
    /// Runs the ELF file `program`, directly or under the emulator of a target.
    pub fn start(program: &[u8], emulator: Option<Target>, memory: &File) -> Result<Process, Error> {
        let mut file = memory_file()?;
        file.write_all(program)?;
        let descriptor = file.as_raw_fd();
        let path = format!("/proc/self/fd/{descriptor}");
        let mut command = Command::new(emulator.map_or(path.clone(), |target| format!("qemu-{target}")));
        match emulator {
            Some(Target::X86_64) => command.args(["-cpu", "max", &path]),
            // Longer SVE vectors would slow down every NEON instruction.
            Some(Target::AArch64) => command.args(["-cpu", "max,sve128=on", &path]),
            None => &mut command,
        };
        let (socket, theirs) = UnixStream::pair()?;
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.stdin(OwnedFd::from(theirs)).stdout(memory.try_clone()?).stderr(Stdio::piped());
        // Ctrl-C must not look like a crash of the code under test.
        command.process_group(0);
        let filter = filter(emulator.is_some(), descriptor).map_err(io::Error::other)?;
        // SAFETY: `confine` only makes system calls.
        unsafe { command.pre_exec(move || confine(descriptor, &filter)) };
        match (command.spawn(), emulator) {
            (Ok(child), _) => Ok(Process { child, socket }),
            (Err(error), Some(target)) if error.kind() == io::ErrorKind::NotFound => {
                Err(Error::NoEmulator(target))
            }
            (Err(error), _) => Err(error.into()),
        }
    }

    pub fn cpu_time(&self) -> Duration {
        let mut clock = 0;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: both pointers are to live locals.
        unsafe {
            if libc::clock_getcpuclockid(self.child.id() as libc::pid_t, &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Ends the process, and says how it ended and what it complained of.
    pub fn end(&mut self) -> io::Result<String> {
        self.child.kill()?;
        let status = self.child.wait()?;
        let mut complaint = Vec::new();
        if let Some(pipe) = self.child.stderr.take() {
            pipe.take(1000).read_to_end(&mut complaint)?;
        }
        Ok(format!("{status} {}", String::from_utf8_lossy(&complaint)).trim_end().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It fails only if the process is gone already.
        let _ = self.end();
    }
}
