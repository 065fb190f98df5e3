//! The runner's address space, all of which irref maps too.

use super::sandbox;
pub use irref_semantics::WINDOW;
use memmap2::{MmapRaw, UncheckedAdvice};
use std::fs::File;
use std::io;
use std::ops::Range;

/// A multiple of the page size of every Linux system.
pub const PAGE: u64 = 0x1_0000;

/// The runner's own code, which is not shared. All code lies low and close together, within the reach of
/// the small code model of either target.
pub const PROGRAM: u64 = 0x1000_0000;
/// The code under test and its constants.
pub const CODE: Range<u64> = 0x1100_0000..0x1200_0000;
/// Its variables.
pub const DATA: Range<u64> = 0x1300_0000..0x1700_0000;
/// What `malloc` hands out.
pub const HEAP: Range<u64> = 0x1800_0000..0x1900_0000;
/// The stack, above a gap that catches an overflow.
pub const STACK: Range<u64> = 0x1c00_0000..0x1c80_0000;
/// Commands for the runner, and their data.
pub const MAILBOX: Range<u64> = 0x1e00_0000..0x2000_0000;

/// The shared areas, in the order in which they lie in the file. The runner maps the first by itself.
const AREAS: [Range<u64>; 6] = [MAILBOX, CODE, DATA, HEAP, STACK, WINDOW];

pub const fn size(area: &Range<u64>) -> u64 {
    area.end - area.start
}

/// Where `len` bytes at `address` lie in the shared file, if one area holds them all.
pub fn file_offset(address: u64, len: usize) -> Option<u64> {
    let end = address.checked_add(len as u64)?;
    let index = AREAS.iter().position(|area| area.start <= address && end <= area.end)?;
    Some(AREAS[..index].iter().map(size).sum::<u64>() + address - AREAS[index].start)
}

/// An access outside the shared areas, at this address.
#[derive(Clone, Copy, Debug)]
pub struct Fault(pub u64);

/// The shared areas. The code under test may have left anything in them, so they are only ever copied.
pub struct Memory {
    file: File,
    map: MmapRaw,
}

impl Memory {
    pub fn new() -> io::Result<Memory> {
        let file = sandbox::memory_file()?;
        file.set_len(AREAS.iter().map(size).sum())?;
        Ok(Memory { map: MmapRaw::map_raw(&file)?, file })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    fn pointer(&self, address: u64, len: usize) -> Result<*mut u8, Fault> {
        let offset = file_offset(address, len).ok_or(Fault(address))?;
        Ok(self.map.as_mut_ptr().wrapping_add(offset as usize))
    }

    pub fn read_into(&self, address: u64, bytes: &mut [u8]) -> Result<(), Fault> {
        if !bytes.is_empty() {
            let source = self.pointer(address, bytes.len())?;
            // SAFETY: the range lies inside the mapping, to which no reference exists.
            unsafe { source.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        }
        Ok(())
    }

    pub fn read(&self, address: u64, len: usize) -> Result<Vec<u8>, Fault> {
        if len > 0 {
            // The length may come from the code under test: check it before allocating.
            self.pointer(address, len)?;
        }
        let mut bytes = vec![0; len];
        self.read_into(address, &mut bytes).map(|()| bytes)
    }

    pub fn get<T: bytemuck::Pod>(&self, address: u64) -> Result<T, Fault> {
        let mut value = T::zeroed();
        self.read_into(address, bytemuck::bytes_of_mut(&mut value)).map(|()| value)
    }

    /// Writes for the code under test, which may change neither its code nor the mailbox.
    pub fn store(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        if !bytes.is_empty() && (CODE.contains(&address) || MAILBOX.contains(&address)) {
            return Err(Fault(address));
        }
        self.write(address, bytes)
    }

    pub(super) fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        if !bytes.is_empty() {
            let destination = self.pointer(address, bytes.len())?;
            // SAFETY: the range lies inside the mapping, to which no reference exists.
            unsafe { destination.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        }
        Ok(())
    }

    /// Makes the memory at `start` hold what is `expected`, and returns the first address at which it did not.
    pub(super) fn restore(&self, start: u64, expected: &[u8]) -> Result<Option<u64>, Fault> {
        let mut buffer = [0; 4096];
        let mut first = None;
        for (address, expected) in (start..).step_by(buffer.len()).zip(expected.chunks(buffer.len())) {
            let actual = &mut buffer[..expected.len()];
            self.read_into(address, actual)?;
            if actual != expected {
                let same = actual.iter().zip(expected).take_while(|(a, b)| a == b).count();
                first.get_or_insert(address + same as u64);
                self.write(address, expected)?;
            }
        }
        Ok(first)
    }

    /// Replaces the pages of an area with new ones, which read as zero.
    pub(super) fn discard(&self, area: &Range<u64>) -> io::Result<()> {
        let offset = file_offset(area.start, 1).expect("an area is shared") as usize;
        // SAFETY: no reference into the mapping exists.
        unsafe { self.map.unchecked_advise_range(UncheckedAdvice::Remove, offset, size(area) as usize) }
    }
}
