//! Child processes under caps, which end when this process does.

use crate::Error;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;

/// What one run of a compiler may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, so that a busy machine does not turn a slow run into a hang.
    pub time: Duration,
    /// Bytes of address space.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(60), memory: 4 << 30 }
    }
}

impl Limits {
    /// How long to wait, by the clock, for a compiler that is not using up its CPU time.
    pub(crate) fn patience(&self) -> Duration {
        self.time.saturating_mul(5).saturating_add(Duration::from_secs(2))
    }

    /// The error of a compiler that ended with `status` after writing `log`.
    pub(crate) fn explain(&self, status: ExitStatus, log: &str) -> Error {
        const LINES: usize = 12;
        if matches!(status.signal(), Some(libc::SIGPROF | libc::SIGXCPU)) {
            return Error::Hang(self.time);
        }
        let start: Vec<_> = log.lines().take(LINES).collect();
        Error::Crash(format!("{status}\n{}", start.join("\n")).trim_end().into())
    }
}

/// The children that have not been reaped, whose CPU time `getrusage` does not count yet.
static LIVE: Mutex<Vec<libc::pid_t>> = Mutex::new(Vec::new());

/// The CPU time of this process, of the children that it has reaped, and of the compilers now running.
pub fn cpu_time() -> Duration {
    let live = LIVE.lock().unwrap();
    // SAFETY: each call only fills in the plain data that it is given.
    let usage = |who| unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        [usage.ru_utime, usage.ru_stime]
            .map(|time| Duration::new(time.tv_sec as _, time.tv_usec as u32 * 1000))
    };
    let running = |&pid| unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        if libc::clock_getcpuclockid(pid, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
        Duration::new(time.tv_sec as _, time.tv_nsec as _)
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN]
        .into_iter()
        .flat_map(usage)
        .chain(live.iter().map(running))
        .sum()
}

/// A child in a process group of its own, which Ctrl-C therefore does not turn into a crash.
///
/// The child holds the reading end of a pipe, and the kernel kills its group when the writing end closes,
/// however this process ends. `PR_SET_PDEATHSIG` would fire as soon as the spawning thread ends, and would
/// miss the child's own children.
#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    _lifeline: (PipeReader, PipeWriter),
}

impl Process {
    /// `cpu_seconds` caps the whole life of the process.
    pub fn spawn(mut command: Command, memory: u64, cpu_seconds: Option<u64>) -> io::Result<Process> {
        const F_SETSIG: libc::c_int = 10;
        let lifeline = io::pipe()?;
        let pipe = lifeline.0.as_raw_fd();
        let caps = [
            (libc::RLIMIT_AS, memory),
            (libc::RLIMIT_FSIZE, memory),
            (libc::RLIMIT_CORE, 0),
            (libc::RLIMIT_CPU, cpu_seconds.unwrap_or(libc::RLIM_INFINITY)),
        ];
        // SAFETY: the closure makes only system calls, which is allowed between `fork` and `exec`.
        unsafe {
            command.process_group(0).pre_exec(move || {
                for (resource, cap) in caps {
                    let mut limit = std::mem::zeroed();
                    libc::getrlimit(resource, &mut limit);
                    limit.rlim_cur = limit.rlim_cur.min(cap);
                    libc::setrlimit(resource, &limit);
                }
                libc::fcntl(pipe, libc::F_SETFD, 0);
                libc::fcntl(pipe, libc::F_SETOWN, -libc::getpid());
                libc::fcntl(pipe, F_SETSIG, libc::SIGKILL);
                libc::fcntl(pipe, libc::F_SETFL, libc::O_ASYNC);
                Ok(())
            })
        };
        let child = command.spawn()?;
        LIVE.lock().unwrap().push(child.id() as _);
        Ok(Process { child, _lifeline: lifeline })
    }

    /// Waits for the child to end, and leaves it unreaped, so that its id stays its own.
    pub fn wait(&self) {
        self.has_ended(0);
    }

    pub fn is_running(&self) -> bool {
        !self.has_ended(libc::WNOHANG)
    }

    fn has_ended(&self, flags: libc::c_int) -> bool {
        // SAFETY: the call only fills in `info`.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            while libc::waitid(libc::P_PID, self.child.id(), &mut info, libc::WEXITED | libc::WNOWAIT | flags)
                != 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
            info.si_pid() != 0
        }
    }

    /// Kills the child and whatever it started.
    pub fn kill(&self) {
        let pid = self.child.id() as libc::pid_t;
        if LIVE.lock().unwrap().contains(&pid) {
            // SAFETY: the child has not been reaped, so no other group has its id.
            unsafe { libc::kill(-pid, libc::SIGKILL) };
        }
    }

    /// Ends the child, if it has not ended, and reaps it.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        self.kill();
        LIVE.lock().unwrap().retain(|&pid| pid as u32 != self.child.id());
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

/// A file in memory, without a name. Unlike a pipe, it never makes its writer wait.
pub(crate) fn scratch_file() -> io::Result<File> {
    use std::os::fd::FromRawFd;
    // SAFETY: the descriptor is new, so nothing else owns it.
    match unsafe { libc::memfd_create(c"irref".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        descriptor => Ok(unsafe { File::from_raw_fd(descriptor) }),
    }
}

/// Takes what a child has written to a scratch file, and leaves the file empty.
pub(crate) fn drain(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if file.metadata()?.len() > 0 {
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        file.set_len(0)?;
        file.rewind()?;
    }
    Ok(bytes)
}

pub(crate) fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}
