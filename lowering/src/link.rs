//! Gives an object its addresses in the runner.

use crate::Target;
use crate::object::{Object, ObjectError, Section, malformed};
use crate::relocate::Formula;
use crate::runner::memory::{CODE, DATA};
use crate::runner::{STUB_SIZE, stub};
use irref_ir::Name;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A variable that is declared outside the object.
pub struct Extern {
    pub name: Name,
    pub size: u64,
    pub align: u64,
}

/// The bytes of one of the runner's areas, from its start.
pub struct Segment {
    area: Range<u64>,
    pub bytes: Vec<u8>,
}

impl Segment {
    fn end(&self) -> u64 {
        self.area.start + self.bytes.len() as u64
    }

    /// Appends `bytes`, then zeros up to `size`, and returns their address.
    fn place(&mut self, bytes: &[u8], size: u64, align: u64) -> Result<u64, ObjectError> {
        let size = size.max(bytes.len() as u64);
        let start = self.end().checked_next_multiple_of(align.max(1));
        let Some(start) = start.filter(|start| start.saturating_add(size) <= self.area.end) else {
            let limit = (self.area.end - self.area.start) >> 20;
            return Err(ObjectError::Unsupported(format!("more than {limit} MiB of code or data")));
        };
        self.bytes.resize((start - self.area.start) as usize, 0);
        self.bytes.extend(bytes);
        self.bytes.resize((start + size - self.area.start) as usize, 0);
        Ok(start)
    }
}

/// A linked object.
pub struct Image {
    /// Code, constants, stubs and the global offset table.
    pub code: Segment,
    pub data: Segment,
    /// Where each symbol lies, those that the object does not define included.
    pub symbols: FxHashMap<Name, u64>,
    /// The function that each stub stands for.
    pub imports: Vec<Name>,
}

impl Image {
    /// Links `object`. Each of `variables` and `functions` gets an address whether the object uses it or not,
    /// and any other symbol that it lacks is taken for a function.
    pub fn link(
        target: Target,
        object: &Object,
        variables: impl IntoIterator<Item = Extern>,
        functions: impl IntoIterator<Item = Name>,
    ) -> Result<Image, ObjectError> {
        let mut image = Image {
            code: Segment { area: CODE, bytes: Vec::new() },
            data: Segment { area: DATA, bytes: Vec::new() },
            symbols: FxHashMap::default(),
            imports: Vec::new(),
        };
        let mut starts = Vec::new();
        for section in &object.sections {
            starts.push(image.segment(section).place(&section.bytes, section.size, section.align)?);
        }
        let mut addresses = Vec::new();
        for symbol in &object.symbols {
            let mut address = None;
            if let Some((section, offset)) = symbol.definition {
                let start = starts.get(section).ok_or_else(|| malformed("a symbol has no section"))?;
                image.symbols.insert(symbol.name.clone(), *address.insert(start.wrapping_add(offset)));
            }
            addresses.push(address);
        }

        for Extern { name, size, align } in variables {
            let start = image.data.place(&[], size.max(1), align)?;
            image.symbols.entry(name).or_insert(start);
        }
        for name in functions {
            image.resolve(target, &name)?;
        }

        let mut got = FxHashMap::default();
        for (section, start) in object.sections.iter().zip(starts) {
            for relocation in &section.relocations {
                let formula = Formula::of(target, relocation.kind).ok_or_else(|| {
                    ObjectError::Unsupported(format!("{target} relocations of type {}", relocation.kind))
                })?;
                let mut address = match addresses.get(relocation.symbol) {
                    Some(Some(address)) => *address,
                    Some(None) => image.resolve(target, &object.symbols[relocation.symbol].name)?,
                    None => return Err(malformed("a relocation has no symbol")),
                };
                // AArch64 adds the addend to the symbol's address, and x86-64 to that of its entry.
                let (inner, outer) = match target {
                    Target::X86_64 => (0, relocation.addend),
                    Target::AArch64 => (relocation.addend, 0),
                };
                address = address.wrapping_add_signed(inner);
                if formula.through_got {
                    address = match got.get(&address) {
                        Some(&entry) => entry,
                        None => {
                            *got.entry(address).or_insert(image.code.place(&address.to_le_bytes(), 8, 8)?)
                        }
                    };
                }
                let segment = image.segment(section);
                let bytes =
                    &mut segment.bytes[(start - segment.area.start) as usize..][..section.bytes.len()];
                let place = start.wrapping_add(relocation.offset);
                (bytes.get_mut(relocation.offset as usize..))
                    .and_then(|bytes| formula.apply(bytes, place, address.wrapping_add_signed(outer)))
                    .ok_or_else(|| {
                        let kind = relocation.kind;
                        ObjectError::Unsupported(format!(
                            "a relocation of type {kind} whose value does not fit"
                        ))
                    })?;
            }
        }
        Ok(image)
    }

    fn segment(&mut self, section: &Section) -> &mut Segment {
        if section.writable { &mut self.data } else { &mut self.code }
    }

    /// The address of a symbol, which becomes a stub if it has none.
    fn resolve(&mut self, target: Target, name: &Name) -> Result<u64, ObjectError> {
        if let Some(&address) = self.symbols.get(name) {
            return Ok(address);
        }
        let index = u16::try_from(self.imports.len())
            .map_err(|_| ObjectError::Unsupported("more than 65,536 undefined functions".into()))?;
        let address = self.code.place(&[], 0, STUB_SIZE)?;
        self.code.place(&stub(target, address, index), STUB_SIZE, 1)?;
        self.imports.push(name.clone());
        self.symbols.insert(name.clone(), address);
        Ok(address)
    }
}
