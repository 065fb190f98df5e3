//! Runs machine code in a process of its own, many calls to a round trip.
//!
//! The runner is freestanding: native for the host, under qemu-user otherwise. It shares all its memory with
//! irref, which writes a script of commands there. For each call the script swaps registers and memory in,
//! runs the code, and swaps them out again. Memory therefore ends as it began, unless the code stored where
//! it had no right to; one comparison after the whole script finds that.

mod context;
pub mod memory;
mod program;
mod sandbox;
#[cfg(test)]
mod tests;

pub use context::Context;
pub use program::{STUB_SIZE, stub};

use crate::{Error, Target};
use memory::{CODE, DATA, Fault, HEAP, MAILBOX, Memory, PAGE, STACK, WINDOW};
use program::{COMMAND_SIZE, CONTEXT, CURSOR, Command, Program};
use sandbox::Process;
use std::io::{self, Read, Write};
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

/// The part of the mailbox for the commands that set the process up.
const SETUP: u64 = MAILBOX.start + 0x1000;
const SIGNAL_STACK: Range<u64> = MAILBOX.start + PAGE..MAILBOX.start + 2 * PAGE;
const SCRIPT: u64 = SIGNAL_STACK.end;
/// A script takes no more calls once it has this size, so that it stays in the cache.
const SCRIPT_SIZE: usize = 512 << 10;
/// The most bytes of memory that one call may be given.
pub const MAX_CALL_SIZE: usize = 16 << 20;

/// Where the caller's frame begins. A call's own arguments lie below it.
pub const CALLER_FRAME: u64 = STACK.end - 0x1000;
/// How much of the stack below the caller's frame starts out as garbage.
const STACK_GARBAGE: usize = 0x4000;

/// How often a silent runner is looked at.
const POLL: Duration = Duration::from_millis(25);
/// How long a runner may sleep, or take to start, on a machine that is very busy.
const PATIENCE: Duration = Duration::from_secs(20);

/// One call of a function.
pub struct Call {
    pub context: Context,
    /// The bytes to put at each address for the length of the call.
    pub regions: Vec<(u64, Vec<u8>)>,
}

/// Why a call ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Returned,
    /// The function that it called outside did not return.
    Left,
    /// An instruction that exists to trap, a division that traps, or an access near null.
    Trap,
    /// An access to this address, which is not mapped for it.
    Fault(u64),
    /// An access that is misaligned or has a malformed address, or a privileged instruction.
    Refused,
    StackOverflow,
    /// An instruction that the processor lacks.
    Illegal,
    /// The same, of AMD's XOP, which qemu would run as a `pop`.
    Xop,
    Timeout,
    /// The process ended, or lost its place in the script.
    Died(String),
}

impl From<Fault> for Stop {
    fn from(Fault(address): Fault) -> Stop {
        if address < PAGE { Stop::Trap } else { Stop::Fault(address) }
    }
}

impl From<Fault> for Error {
    fn from(Fault(address): Fault) -> Error {
        io::Error::other(format!("{address:#x} is outside the runner's memory")).into()
    }
}

/// What a round trip did.
pub struct Round {
    /// How each of the first calls ended, and the registers and memory that it left.
    pub finished: Vec<(Stop, Call)>,
    /// An address outside their regions that one of them changed.
    pub stray: Option<u64>,
}

/// Whatever the code under test calls through a stub.
pub trait Outside {
    /// Serves the call that call number `index` of the round makes. `Continue` resumes it from `context`.
    fn call(
        &mut self,
        index: usize,
        stub: usize,
        context: &mut Context,
        memory: &Memory,
    ) -> ControlFlow<Stop>;
}

/// Commands, and the data that they refer to, which follows them in the mailbox.
#[derive(Default)]
struct Script {
    commands: Vec<Command>,
    data: Vec<u8>,
    calls: Vec<Placed>,
}

/// Where a call stands in a script.
struct Placed {
    /// The index of its `run` command, and of the command after its last.
    run: usize,
    end: usize,
    /// The offset of its context, which its regions follow.
    data: usize,
}

impl Script {
    fn address(command: usize) -> u64 {
        SCRIPT + command as u64 * COMMAND_SIZE
    }

    fn add(&mut self, program: &Program, call: &Call) {
        let (first, data) = (self.commands.len(), self.data.len());
        let regions = call.regions.iter().map(|(address, bytes)| (*address, &bytes[..]));
        for (address, bytes) in [(CONTEXT, bytemuck::bytes_of(&call.context))].into_iter().chain(regions) {
            self.commands.push(command(program.swap, [self.data.len() as u64, address, bytes.len() as u64]));
            self.data.extend(bytes);
        }
        let run = self.commands.len();
        self.commands.push(command(program.run, []));
        for index in (first..run).rev() {
            self.commands.push(self.commands[index]);
        }
        self.calls.push(Placed { run, end: self.commands.len(), data });
    }

    /// Writes the script to the mailbox, and returns the address of its data.
    fn post(&mut self, program: &Program, memory: &Memory) -> Result<u64, Fault> {
        self.commands.push(command(program.wait, []));
        let data = Script::address(self.commands.len());
        self.commands.iter_mut().for_each(|command| command[1] += data);
        memory.write(SCRIPT, bytemuck::cast_slice(&self.commands))?;
        memory.write(data, &self.data).map(|()| data)
    }

    /// The call whose code is running while the cursor stands here.
    fn running(&self, cursor: u64) -> Option<usize> {
        self.calls.binary_search_by_key(&cursor, |call| Script::address(call.run + 1)).ok()
    }
}

fn command<const N: usize>(routine: u64, operands: [u64; N]) -> Command {
    let mut command = [routine, 0, 0, 0, 0, 0, 0, 0];
    command[1..=N].copy_from_slice(&operands);
    command
}

pub struct Runner {
    target: Target,
    emulated: bool,
    memory: Memory,
    process: Process,
    /// What the window, the top of the stack and the variables hold between calls.
    window: Vec<u8>,
    stack: Vec<u8>,
    data: Vec<u8>,
}

impl Runner {
    pub fn start(target: Target, emulated: bool) -> Result<Runner, Error> {
        let memory = Memory::new()?;
        let mut random = fastrand::Rng::with_seed(0);
        let mut garbage = |start, len| {
            let mut bytes = vec![0; len];
            random.fill(&mut bytes);
            memory.write(start, &bytes).map(|()| bytes)
        };
        let window = garbage(WINDOW.start, memory::size(&WINDOW) as usize)?;
        let stack_start = CALLER_FRAME - STACK_GARBAGE as u64;
        let stack = garbage(stack_start, (STACK.end - stack_start) as usize)?;
        let process = Runner::spawn(target, emulated, &memory)?;
        Ok(Runner { target, emulated, memory, process, window, stack, data: Vec::new() })
    }

    /// The address to which a call must return.
    pub fn return_address(target: Target) -> u64 {
        Program::of(target).returned
    }

    /// Starts a process, and waits until it has mapped its memory and catches its signals.
    fn spawn(target: Target, emulated: bool, memory: &Memory) -> Result<Process, Error> {
        let program = Program::of(target);
        const SA_RESTORER: i32 = 0x400_0000;
        let flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER | SA_RESTORER;
        // The kernel's `struct sigaction` and `stack_t` go before the commands. No handler ever returns.
        let (action, stack) = (SETUP - 2 * COMMAND_SIZE, SETUP - COMMAND_SIZE);
        let mut commands = vec![
            command(program.signalled, [flags as u64, program.signalled, 0]),
            command(SIGNAL_STACK.start, [0, memory::size(&SIGNAL_STACK)]),
            command(program.syscall, [program.numbers.sigaltstack.into(), stack]),
        ];
        for signal in [libc::SIGILL, libc::SIGTRAP, libc::SIGBUS, libc::SIGFPE, libc::SIGSEGV] {
            let number = program.numbers.rt_sigaction.into();
            commands.push(command(program.syscall, [number, signal as u64, action, 0, 8]));
        }
        if target == Target::X86_64 {
            // A stack protector reads its canary through `fs`.
            const ARCH_PRCTL: u64 = 158;
            const ARCH_SET_FS: u64 = 0x1002;
            commands.push(command(program.syscall, [ARCH_PRCTL, ARCH_SET_FS, STACK.end - 0x100]));
        }
        commands.extend([CODE, DATA, HEAP, STACK, WINDOW].map(|area| map(program, area)));
        commands.push(command(program.wait, []));
        memory.write(action, bytemuck::cast_slice(&commands))?;
        memory.write(CURSOR, &SETUP.to_le_bytes())?;

        let mut process = Process::start(&program.elf, emulated.then_some(target), memory.file())?;
        process.socket.set_read_timeout(Some(PATIENCE))?;
        if process.socket.read_exact(&mut [0]).is_err() {
            return Err(io::Error::other(format!("it did not start: {}", process.end()?)).into());
        }
        process.socket.set_read_timeout(Some(POLL))?;
        for index in 0..commands.len() as u64 - 3 {
            if let error @ ..0 = memory.get::<i64>(SETUP + index * COMMAND_SIZE + 8)? {
                return Err(io::Error::from_raw_os_error(-error as i32).into());
            }
        }
        Ok(process)
    }

    fn respawn(&mut self) -> Result<(), Error> {
        self.process.end()?;
        self.process = Runner::spawn(self.target, self.emulated, &self.memory)?;
        Ok(())
    }

    /// Replaces the code under test and its variables.
    pub fn load(&mut self, code: &[u8], data: &[u8]) -> Result<(), Error> {
        // New pages and a new mapping make both the instruction cache and qemu forget the old code.
        self.memory.discard(&CODE)?;
        self.memory.write(CODE.start, code)?;
        self.data = data.to_vec();
        // A store just past the last variable is as wrong as any other.
        self.data.resize((data.len() + 0x1000).min(memory::size(&DATA) as usize), 0xa5);
        self.memory.write(DATA.start, &self.data)?;
        let program = Program::of(self.target);
        self.memory.write(SETUP, bytemuck::cast_slice(&[map(program, CODE), command(program.wait, [])]))?;
        if self.resume(SETUP, PATIENCE)?.is_some() {
            self.respawn()?;
        }
        Ok(())
    }

    /// Lets the runner go on from `cursor` until it waits, or says why it never will. One call may use
    /// `limit` of CPU time.
    fn resume(&mut self, cursor: u64, limit: Duration) -> Result<Option<Stop>, Error> {
        self.memory.write(CURSOR, &cursor.to_le_bytes())?;
        let mut stalled: Option<(u64, Duration, Instant)> = None;
        let mut woken = self.process.socket.write_all(&[0]);
        while woken.is_ok() {
            match self.process.socket.read_exact(&mut [0]) {
                Ok(()) => return Ok(None),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => woken = Err(error),
            }
            let (cursor, cpu) = (self.memory.get(CURSOR)?, self.process.cpu_time());
            match stalled {
                // The code under test may have sent the cursor anywhere, and only going forward is progress.
                Some((at, cpu_then, then)) if cursor <= at || cursor >= MAILBOX.end || at < SETUP => {
                    if cpu.saturating_sub(cpu_then) > limit || then.elapsed() > PATIENCE + 10 * limit {
                        self.process.end()?;
                        return Ok(Some(Stop::Timeout));
                    }
                }
                _ => stalled = Some((cursor, cpu, Instant::now())),
            }
        }
        Ok(Some(Stop::Died(self.process.end()?)))
    }

    /// Makes as many of `calls` as fit one script, and at least one. The round ends early at a call that
    /// times out or ends the process.
    pub fn run(
        &mut self,
        calls: impl IntoIterator<Item = Call>,
        limit: Duration,
        outside: &mut dyn Outside,
    ) -> Result<Round, Error> {
        let program = Program::of(self.target);
        let mut script = Script::default();
        let mut made = Vec::new();
        for call in calls {
            script.add(program, &call);
            made.push(call);
            if script.data.len() > SCRIPT_SIZE {
                break;
            }
        }
        let data = script.post(program, &self.memory)?;
        // Every round starts from the same stack, so that a call made alone is repeatable.
        self.memory.write(CALLER_FRAME - STACK_GARBAGE as u64, &self.stack)?;
        let stops = self.follow(&script, limit, outside)?;

        let mut finished = Vec::with_capacity(stops.len());
        for ((mut call, stop), placed) in made.into_iter().zip(stops).zip(&script.calls) {
            let mut address = data + placed.data as u64;
            call.context = self.memory.get(address)?;
            address += size_of::<Context>() as u64;
            for (_, bytes) in &mut call.regions {
                self.memory.read_into(address, bytes)?;
                address += bytes.len() as u64;
            }
            finished.push((stop.unwrap_or_else(|| self.classify(&call.context)), call));
        }
        let mut stray = None;
        let frame = &self.stack[STACK_GARBAGE..];
        for (start, bytes) in
            [(WINDOW.start, &self.window[..]), (DATA.start, &self.data), (CALLER_FRAME, frame)]
        {
            stray = stray.or(self.memory.restore(start, bytes)?);
        }
        Ok(Round { finished, stray })
    }

    /// Sees a script through to its end. The result has an entry for each call made, which says why it
    /// stopped unless its context does.
    fn follow(
        &mut self,
        script: &Script,
        limit: Duration,
        outside: &mut dyn Outside,
    ) -> Result<Vec<Option<Stop>>, Error> {
        let mut stops = vec![None; script.calls.len()];
        let mut end = script.commands.len() - 1;
        let mut cursor = SCRIPT;
        loop {
            let ended = self.resume(cursor, limit)?;
            cursor = self.memory.get(CURSOR)?;
            let running = script.running(cursor).filter(|&index| stops.get(index) == Some(&None));
            let (index, stop) = match (ended, running) {
                (None, None) if cursor == Script::address(end + 1) => return Ok(stops),
                (None, Some(index)) => {
                    let mut context: Context = self.memory.get(CONTEXT)?;
                    let stub = context.general[program::stub_register(self.target)] as usize;
                    match outside.call(index, stub, &mut context, &self.memory) {
                        ControlFlow::Break(stop) => (index, stop),
                        ControlFlow::Continue(()) => {
                            self.memory.write(CONTEXT, bytemuck::bytes_of(&context))?;
                            cursor -= COMMAND_SIZE;
                            continue;
                        }
                    }
                }
                (Some(stop), Some(index)) => {
                    self.respawn()?;
                    (index, stop)
                }
                (ended, None) => {
                    self.respawn()?;
                    let died = ended.filter(|stop| *stop != Stop::Timeout);
                    stops.fill(Some(died.unwrap_or(Stop::Died("it overwrote the runner's script".into()))));
                    return Ok(stops);
                }
            };
            if matches!(stop, Stop::Timeout | Stop::Died(_)) {
                end = script.calls[index].end;
                let wait = Program::of(self.target).wait;
                self.memory.write(Script::address(end), &wait.to_le_bytes())?;
                stops.truncate(index + 1);
            }
            stops[index] = Some(stop);
        }
    }

    fn classify(&self, context: &Context) -> Stop {
        // How far below the stack one large frame may leave the stack pointer.
        const GAP: u64 = STACK.start - HEAP.end;
        let overflowed = context.sp < STACK.start + PAGE && context.fault.abs_diff(context.sp) < GAP;
        match context.stop as i32 {
            libc::SIGTRAP | libc::SIGFPE => Stop::Trap,
            libc::SIGILL => match (self.target, self.memory.get::<[u8; 4]>(context.pc)) {
                // `ud2` and `ud1`; `udf`.
                (Target::X86_64, Ok([0x0f, 0x0b | 0xb9, ..] | [0x67, 0x0f, 0xb9, _])) => Stop::Trap,
                (Target::AArch64, Ok([_, _, 0, 0])) => Stop::Trap,
                (Target::X86_64, Ok([0x8f, ..] | [0x67, 0x8f, ..])) => Stop::Xop,
                _ => Stop::Illegal,
            },
            // A general protection fault, as of a misaligned `movaps`, comes with no address.
            libc::SIGSEGV if context.code as i32 == libc::SI_KERNEL => Stop::Refused,
            libc::SIGSEGV if overflowed => Stop::StackOverflow,
            libc::SIGBUS => Stop::Refused,
            libc::SIGSEGV => Fault(context.fault).into(),
            _ if context.stop == program::RETURNED => Stop::Returned,
            _ => Stop::Died("it overwrote the runner's registers".into()),
        }
    }
}

/// The command that maps an area of the shared memory.
fn map(program: &Program, area: Range<u64>) -> Command {
    let protection =
        if area == CODE { (libc::PROT_READ | libc::PROT_EXEC) as u64 } else { program::READ_WRITE };
    let offset = memory::file_offset(area.start, 1).expect("an area is shared");
    let (number, size) = (program.numbers.mmap.into(), memory::size(&area));
    command(
        program.syscall,
        [number, area.start, size, protection, program::SHARED_FIXED, sandbox::MEMORY, offset],
    )
}
