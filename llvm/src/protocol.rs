//! What a worker and its parent say to each other. Both programs compile this file.
//!
//! A message is a list of byte strings, of which the first is a tag. A reply is a tag and one string.

use std::io::{self, Read, Write};

// Requests, with the fields that follow the tag. Each begins with the CPU milliseconds that it may take.
/// IR or bitcode, and a pipeline, which may be empty.
pub const OPTIMIZE: &[u8] = b"optimize";
/// IR, a triple, a CPU, features, a level, a relocation model, and options between spaces.
pub const COMPILE: &[u8] = b"compile";
/// A triple and machine code. The reply has a line for each instruction: its length, a space, its text.
pub const DISASSEMBLE: &[u8] = b"disassemble";

// Replies. A worker begins with one that holds LLVM's version, or nothing if LLVM does not tell it.
pub const DONE: &[u8] = b"done";
pub const USAGE: &[u8] = b"usage";
pub const REJECTED: &[u8] = b"rejected";
pub const INVALID_OUTPUT: &[u8] = b"invalid output";

pub fn send(mut to: impl Write, fields: &[&[u8]]) -> io::Result<()> {
    let mut message = fields.len().to_ne_bytes().to_vec();
    for field in fields {
        message.extend(field.len().to_ne_bytes());
        message.extend_from_slice(field);
    }
    to.write_all(&message)
}

pub fn receive(from: &mut impl Read) -> io::Result<Vec<Vec<u8>>> {
    (0..receive_length(from)?)
        .map(|_| {
            let mut field = vec![0; receive_length(from)?];
            from.read_exact(&mut field)?;
            Ok(field)
        })
        .collect()
}

fn receive_length(from: &mut impl Read) -> io::Result<usize> {
    let mut bytes = [0; size_of::<usize>()];
    from.read_exact(&mut bytes)?;
    Ok(usize::from_ne_bytes(bytes))
}
