//! The functions of the C library, and the allocators of C++ and Rust.

use super::callee::Callee;
use super::{Leave, Log};
use crate::backend::lacking;
use crate::runner::Stop;
use crate::runner::memory::{Fault, HEAP, Memory};
use irref_ir::{FloatKind, Place, Type};
use irref_semantics::{Ending, Printable};

/// Its result goes in a general register.
pub type Routine = fn(&mut Callee, &mut Log) -> Result<u64, Leave>;

/// The most that one trial may print.
const MAX_OUTPUT: usize = 1 << 24;

pub fn lookup(name: &str) -> Option<Routine> {
    memory(name).or_else(|| strings(name)).or_else(|| allocator(name)).or_else(|| process(name))
}

fn unsupported(construct: &str) -> Leave {
    Leave::Unsupported(lacking(construct.into(), Place::default()))
}

/// The bytes at `address` before the first that is `end`, and at most `limit` of them.
fn until(memory: &Memory, address: u64, end: u8, limit: u64) -> Result<Vec<u8>, Fault> {
    let bytes = (0..limit).map(|offset| memory.get(address.wrapping_add(offset)));
    bytes.take_while(|byte| !matches!(byte, Ok(byte) if *byte == end)).collect()
}

fn string(memory: &Memory, address: u64) -> Result<Vec<u8>, Fault> {
    until(memory, address, 0, u64::MAX)
}

/// Writes `len` bytes: those of `start`, then `rest` over and over.
fn pad(memory: &Memory, to: u64, len: u64, start: &[u8], rest: u8) -> Result<(), Fault> {
    let mut bytes = memory.read(to, len as usize)?;
    bytes.fill(rest);
    bytes[..start.len()].copy_from_slice(start);
    memory.store(to, &bytes)
}

/// Returns the address after the copy.
fn copy(memory: &Memory, [to, from, len]: [u64; 3]) -> Result<u64, Fault> {
    memory.store(to, &memory.read(from, len as usize)?).map(|()| to.wrapping_add(len))
}

/// Compares byte by byte, and reads no further than it must.
fn compare(memory: &Memory, [a, b, limit]: [u64; 3], is_text: bool) -> Result<u64, Leave> {
    for offset in 0..limit {
        let (a, b): (u8, u8) = (memory.get(a.wrapping_add(offset))?, memory.get(b.wrapping_add(offset))?);
        if a != b || is_text && a == 0 {
            return Ok(u64::from(a).wrapping_sub(b.into()));
        }
    }
    Ok(0)
}

fn memory(name: &str) -> Option<Routine> {
    Some(match name {
        "memcpy" | "memmove" => |call, _| {
            let words = call.words();
            Ok(copy(call.memory, words).map(|_| words[0])?)
        },
        "mempcpy" => |call, _| Ok(copy(call.memory, call.words())?),
        "memset" => |call, _| {
            let [to, byte, len] = call.words();
            Ok(pad(call.memory, to, len, &[], byte as u8).map(|()| to)?)
        },
        "bzero" => |call, _| {
            let [to, len] = call.words();
            Ok(pad(call.memory, to, len, &[], 0).map(|()| 0)?)
        },
        "memcmp" | "bcmp" => |call, _| compare(call.memory, call.words(), false),
        "memchr" => |call, _| {
            let [start, byte, len] = call.words();
            let offset = until(call.memory, start, byte as u8, len)?.len() as u64;
            Ok(if offset < len { start + offset } else { 0 })
        },
        _ => return None,
    })
}

fn strings(name: &str) -> Option<Routine> {
    /// Returns the address of the copy's NUL.
    fn copy_string(memory: &Memory, to: u64, from: u64) -> Result<u64, Fault> {
        copy(memory, [to, from, string(memory, from)?.len() as u64 + 1]).map(|end| end - 1)
    }
    fn search(call: &mut Callee, find: fn(&[u8], u8) -> Option<usize>) -> Result<u64, Leave> {
        let [start, byte] = call.words();
        let text = [string(call.memory, start)?, vec![0]].concat();
        Ok(find(&text, byte as u8).map_or(0, |offset| start + offset as u64))
    }
    Some(match name {
        "strlen" => |call, _| Ok(string(call.memory, call.words::<1>()[0])?.len() as u64),
        "strnlen" => |call, _| {
            let [start, limit] = call.words();
            Ok(until(call.memory, start, 0, limit)?.len() as u64)
        },
        "strcmp" => |call, _| {
            let [a, b] = call.words();
            compare(call.memory, [a, b, u64::MAX], true)
        },
        "strncmp" => |call, _| compare(call.memory, call.words(), true),
        "strchr" => |call, _| search(call, |text, byte| text.iter().position(|&it| it == byte)),
        "strrchr" => |call, _| search(call, |text, byte| text.iter().rposition(|&it| it == byte)),
        "strcpy" => |call, _| {
            let [to, from] = call.words();
            Ok(copy_string(call.memory, to, from).map(|_| to)?)
        },
        "stpcpy" => |call, _| {
            let [to, from] = call.words();
            Ok(copy_string(call.memory, to, from)?)
        },
        "strcat" => |call, _| {
            let [to, from] = call.words();
            let end = to + string(call.memory, to)?.len() as u64;
            Ok(copy_string(call.memory, end, from).map(|_| to)?)
        },
        "strncpy" => |call, _| {
            let [to, from, len] = call.words();
            Ok(pad(call.memory, to, len, &until(call.memory, from, 0, len)?, 0).map(|()| to)?)
        },
        _ => return None,
    })
}

/// A new block that holds `start`, then `rest` over and over.
fn allocate(
    call: &Callee,
    log: &mut Log,
    [size, align]: [u64; 2],
    start: &[u8],
    rest: u8,
) -> Result<u64, Leave> {
    let address = log.heap.allocate(size, align).ok_or_else(|| unsupported("a heap of more than 16 MiB"))?;
    Ok(pad(call.memory, address, size, start, rest).map(|()| address)?)
}

/// Frees a block, and returns its size. One that the trial came with is the source's to judge.
fn free(log: &mut Log, address: u64) -> Result<Option<u64>, Leave> {
    match log.heap.free(address) {
        None if HEAP.contains(&address) => Err(Leave::Stop(Stop::Trap)),
        size => Ok(size.or((address == 0).then_some(0))),
    }
}

fn reallocate(call: &Callee, log: &mut Log, old: u64, [size, align]: [u64; 2]) -> Result<u64, Leave> {
    let old_size = free(log, old)?.ok_or_else(|| unsupported("reallocating a block of the caller's"))?;
    allocate(call, log, [size, align], &call.memory.read(old, old_size.min(size) as usize)?, GARBAGE)
}

const GARBAGE: u8 = 0xa5;

fn allocator(name: &str) -> Option<Routine> {
    // rustc mangles these names in recent versions.
    let name = name.rfind("__rust_").map_or(name, |start| &name[start..]);
    Some(match name {
        "malloc" | "_Znwm" | "_Znam" | "_ZnwmRKSt9nothrow_t" | "_ZnamRKSt9nothrow_t" => |call, log| {
            let [size] = call.words();
            allocate(call, log, [size, 1], &[], GARBAGE)
        },
        "calloc" => |call, log| {
            let [count, size] = call.words();
            count.checked_mul(size).map_or(Ok(0), |size| allocate(call, log, [size, 1], &[], 0))
        },
        "aligned_alloc" => |call, log| {
            let [align, size] = call.words();
            if align.is_power_of_two() { allocate(call, log, [size, align], &[], GARBAGE) } else { Ok(0) }
        },
        "__rust_alloc" | "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => |call, log| {
            let layout = call.words();
            allocate(call, log, layout, &[], GARBAGE)
        },
        "__rust_alloc_zeroed" => |call, log| {
            let layout = call.words();
            allocate(call, log, layout, &[], 0)
        },
        "realloc" => |call, log| {
            let [old, size] = call.words();
            reallocate(call, log, old, [size, 1])
        },
        "__rust_realloc" => |call, log| {
            let [old, _, align, size] = call.words();
            reallocate(call, log, old, [size, align])
        },
        _ if ["free", "__rust_dealloc"].contains(&name)
            || name.starts_with("_ZdlPv")
            || name.starts_with("_ZdaPv") =>
        {
            |call, log| free(log, call.words::<1>()[0]).map(|_| 0)
        }
        _ => return None,
    })
}

fn print(log: &mut Log, text: &[u8]) -> Result<u64, Leave> {
    log.output.extend(text);
    if log.output.len() > MAX_OUTPUT {
        Err(unsupported("output of more than 16 MiB"))
    } else {
        Ok(text.len() as u64)
    }
}

/// The arguments of a `printf`, and the fault that reading one ran into.
struct Arguments<'c, 'a>(&'c mut Callee<'a>, Option<Fault>);

impl Arguments<'_, '_> {
    fn noting<T>(&mut self, read: impl FnOnce(&mut Callee) -> Result<T, Fault>) -> Option<T> {
        read(self.0).inspect_err(|&fault| self.1 = Some(fault)).ok()
    }
}

impl Printable for Arguments<'_, '_> {
    fn integer(&mut self) -> Option<u64> {
        self.noting(|call| call.next(&Type::PTR))
    }

    fn double(&mut self) -> Option<f64> {
        self.noting(|call| call.next(&Type::Float(FloatKind::Double))).map(f64::from_bits)
    }

    fn string(&mut self, limit: usize) -> Option<Vec<u8>> {
        self.noting(|call| until(call.memory, call.next(&Type::PTR)?, 0, limit as u64))
    }
}

fn process(name: &str) -> Option<Routine> {
    Some(match name {
        "printf" => |call, log| {
            let format = string(call.memory, call.words::<1>()[0])?;
            let mut arguments = Arguments(call, None);
            match irref_semantics::printf(&format, &mut arguments) {
                Some(text) => print(log, &text),
                None => Err(arguments.1.map_or_else(|| unsupported("this format of `printf`"), Leave::from)),
            }
        },
        "puts" => |call, log| print(log, &[&string(call.memory, call.words::<1>()[0])?[..], b"\n"].concat()),
        "putchar" => |call, log| {
            let byte = call.words::<1>()[0] as u8;
            print(log, &[byte]).map(|_| byte.into())
        },
        "exit" | "_exit" | "_Exit" => |call, _| Err(Leave::End(Ending::Exit(call.words::<1>()[0] as i32))),
        "abort" | "__stack_chk_fail" => |_, _| Err(Leave::Stop(Stop::Trap)),
        _ => return None,
    })
}
