//! The worker: loads the libLLVM named by its first argument, gives it the other arguments as options, and
//! answers requests on the socket that is its standard input. It uses the standard library alone.

mod api;
#[path = "../src/protocol.rs"]
mod protocol;
mod session;

use protocol::{COMPILE, DISASSEMBLE, DONE, OPTIMIZE, USAGE};
use session::{Machine, Reply, Session};
use std::ffi::{CString, c_int, c_long};
use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::{ffi::OsStringExt, net::UnixStream};

fn main() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let arguments: Vec<_> = std::env::args_os().skip(1).map(|argument| text(&argument.into_vec())).collect();
    let (path, options) = arguments.split_first().expect("the parent names a library");
    let mut session = match Session::open(path, options) {
        Ok(session) => session,
        Err(message) => return protocol::send(&socket, &[USAGE, message.as_bytes()]),
    };
    protocol::send(&socket, &[DONE, session.version().as_bytes()])?;

    let mut requests = BufReader::new(&socket);
    while let Ok(request) = protocol::receive(&mut requests) {
        let (tag, body) = match answer(&mut session, &request) {
            Ok(body) => (DONE, body),
            Err((tag, message)) => (tag, message.into_bytes()),
        };
        protocol::send(&socket, &[tag, &body])?;
    }
    Ok(())
}

fn answer(session: &mut Session, request: &[Vec<u8>]) -> Reply {
    limit_cpu_time(number(&request[1]));
    match (&request[0][..], &request[2..]) {
        (OPTIMIZE, [ir, pipeline]) => session.optimize(ir, &text(pipeline)),
        (COMPILE, [ir, triple, cpu, features, level, relocation, options]) => {
            let machine = Machine {
                triple: text(triple),
                cpu: text(cpu),
                features: text(features),
                level: number(level),
                relocation: number(relocation),
                options: options.split(|&byte| byte == b' ').map(text).collect(),
            };
            session.compile(ir, machine)
        }
        (DISASSEMBLE, [triple, code]) => session.disassemble(&text(triple), code),
        _ => unreachable!("the parent was built with the same protocol"),
    }
}

fn text(field: &[u8]) -> CString {
    CString::new(field).expect("a name or an option holds no NUL")
}

fn number<T: std::str::FromStr>(field: &[u8]) -> T {
    String::from_utf8_lossy(field).parse().ok().expect("the parent sends a number")
}

/// Has the kernel end this process with SIGPROF once it has used so much more CPU time.
fn limit_cpu_time(milliseconds: c_long) {
    const ITIMER_PROF: c_int = 2;
    unsafe extern "C" {
        fn setitimer(which: c_int, new: *const [c_long; 4], old: *mut [c_long; 4]) -> c_int;
    }
    let timer = [0, 0, milliseconds / 1000, milliseconds % 1000 * 1000];
    // SAFETY: an `itimerval` is an interval and a value, each of seconds and microseconds.
    unsafe { setitimer(ITIMER_PROF, &timer, std::ptr::null_mut()) };
}
