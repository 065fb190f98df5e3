//! The parent's end of one worker process.

use crate::process::{Process, drain, scratch_file, text};
use crate::{Error, Limits, Result, protocol};
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

/// A worker is replaced after so many requests, so that whatever LLVM leaks stays small.
const LIFETIME: u32 = 5000;

/// LLVM frees and allocates many small blocks: keep them at hand, and keep the heap from one module to the
/// next.
const MALLOC_TUNING: &str = "glibc.malloc.tcache_count=4096:glibc.malloc.trim_threshold=67108864:\
                             glibc.malloc.mmap_threshold=16777216";

#[derive(Debug)]
pub(crate) struct Worker {
    /// LLVM's command-line options, which cannot be unset once they are parsed.
    pub options: Vec<String>,
    pub memory: u64,
    process: Process,
    socket: BufReader<UnixStream>,
    /// The worker's standard output and error.
    log: File,
    requests: u32,
}

impl Worker {
    pub fn spawn(library: &Path, options: &[String], limits: &Limits) -> io::Result<Worker> {
        let (ours, theirs) = UnixStream::pair()?;
        let log = scratch_file()?;
        let mut command = Command::new(format!("/proc/self/fd/{}", program()?.as_raw_fd()));
        command.arg0("irref-llvm").arg(library).args(options).env("GLIBC_TUNABLES", MALLOC_TUNING);
        command.stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?);
        let process = Process::spawn(command, limits.memory, None)?;
        let (options, socket) = (options.to_vec(), BufReader::new(ours));
        Ok(Worker { options, memory: limits.memory, process, socket, log, requests: 0 })
    }

    pub fn is_fit(&self) -> bool {
        self.requests < LIFETIME && self.process.is_running()
    }

    pub fn ask(&mut self, tag: &[u8], fields: &[&[u8]], limits: &Limits) -> Result<Vec<u8>> {
        self.requests += 1;
        let milliseconds = limits.time.as_millis().clamp(1, i32::MAX as u128).to_string();
        // If the worker is gone, reading its reply tells why.
        let _ = protocol::send(self.socket.get_ref(), &[&[tag, milliseconds.as_bytes()], fields].concat());
        self.reply(limits)
    }

    pub fn reply(&mut self, limits: &Limits) -> Result<Vec<u8>> {
        self.socket.get_ref().set_read_timeout(Some(limits.patience()))?;
        let mut reply = match protocol::receive(&mut self.socket) {
            Ok(reply) => reply,
            Err(error) => {
                let status = self.process.finish()?;
                self.requests = LIFETIME;
                return Err(match error.kind() {
                    ErrorKind::WouldBlock => Error::Hang(limits.time),
                    _ => limits.explain(status, &self.take_log()?),
                });
            }
        };
        let body = reply.swap_remove(1);
        let error = match &reply[0][..] {
            protocol::DONE => return Ok(body),
            protocol::USAGE => Error::Usage,
            protocol::REJECTED => Error::Rejected,
            tag => {
                debug_assert_eq!(tag, protocol::INVALID_OUTPUT);
                Error::InvalidOutput
            }
        };
        Err(error(text(body).trim_end().into()))
    }

    /// What LLVM has printed since this was last called.
    pub fn take_log(&self) -> io::Result<String> {
        drain(&self.log).map(text)
    }

    /// What LLVM prints for an option, such as `-version`, after which it exits.
    pub fn inquire(library: &Path, option: &str) -> io::Result<String> {
        let worker = Worker::spawn(library, &[option.into()], &Limits::default())?;
        worker.socket.get_ref().shutdown(std::net::Shutdown::Write)?;
        worker.process.wait();
        worker.take_log()
    }
}

/// The worker's executable, as a file in memory.
fn program() -> io::Result<&'static File> {
    static PROGRAM: OnceLock<File> = OnceLock::new();
    if let Some(file) = PROGRAM.get() {
        return Ok(file);
    }
    let mut file = scratch_file()?;
    file.write_all(include_bytes!(concat!(env!("OUT_DIR"), "/worker")))?;
    Ok(PROGRAM.get_or_init(|| file))
}
