//! LangRef, "Data Layout".

use crate::{StructType, Type};
use smallvec::{SmallVec, smallvec};

/// The sizes and alignments of types. Sizes saturate, and those of scalable types are for `vscale` 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    pub program_space: u32,
    pub alloca_space: u32,
    pub global_space: u32,
    /// Address space 0 comes first.
    pointers: SmallVec<[Pointer; 4]>,
    non_integral: Vec<u32>,
    ints: Alignments,
    floats: Alignments,
    vectors: Alignments,
    aggregate: Alignment,
}

/// Alignments by size in bits, in increasing order of size.
type Alignments = SmallVec<[(u32, Alignment); 6]>;

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    abi: u32,
    preferred: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    space: u32,
    bits: u32,
    index_bits: u32,
    align: Alignment,
}

/// A specification that is not well formed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed specification `{0}` in the data layout")]
pub struct LayoutError(pub String);

impl Default for DataLayout {
    fn default() -> DataLayout {
        let natural = |bits: u32| (bits, Alignment { abi: bits / 8, preferred: bits / 8 });
        DataLayout {
            big_endian: false,
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
            pointers: smallvec![Pointer { space: 0, bits: 64, index_bits: 64, align: natural(64).1 }],
            non_integral: Vec::new(),
            ints: smallvec![natural(8), natural(16), natural(32), (64, Alignment { abi: 4, preferred: 8 })],
            floats: SmallVec::new(),
            vectors: SmallVec::new(),
            aggregate: Alignment { abi: 1, preferred: 8 },
        }
    }
}

impl DataLayout {
    /// Reads the string of a `target datalayout`.
    pub fn parse(text: &str) -> Result<DataLayout, LayoutError> {
        let mut layout = DataLayout::default();
        for specification in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(specification).ok_or_else(|| LayoutError(specification.into()))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, specification: &str) -> Option<()> {
        let number = |text: &str| text.parse::<u32>().ok().filter(|&number| number < 1 << 24);
        let (letter, rest) = specification.split_at_checked(1)?;
        let (head, tail) = rest.split_once(':').unwrap_or((rest, ""));
        let fields = || tail.split(':').map(number).collect::<Option<SmallVec<[u32; 4]>>>();
        match letter {
            "e" | "E" if rest.is_empty() => self.big_endian = letter == "E",
            "P" => self.program_space = number(rest)?,
            "A" => self.alloca_space = number(rest)?,
            "G" => self.global_space = number(rest)?,
            "p" => {
                let digits = head.trim_start_matches(['u', 'e']);
                let is_non_integral = digits.len() < head.len();
                let digits = digits.split('(').next()?;
                let space = if digits.is_empty() { 0 } else { number(digits)? };
                let fields = fields()?;
                let (bits, index_bits) = (fields[0], *fields.get(3).unwrap_or(&fields[0]));
                let align = Alignment::from_bits(&fields[1..fields.len().min(3)])?;
                if index_bits == 0 || index_bits > bits || fields.len() > 4 {
                    return None;
                }
                self.pointers.retain(|pointer| pointer.space != space);
                self.pointers.push(Pointer { space, bits, index_bits, align });
                self.pointers.sort_by_key(|pointer| pointer.space);
                self.non_integral.extend(is_non_integral.then_some(space));
            }
            "i" | "f" | "v" => {
                let table = match letter {
                    "i" => &mut self.ints,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                let bits = number(head).filter(|&bits| bits > 0)?;
                table.retain(|entry| entry.0 != bits);
                table.push((bits, Alignment::from_bits(&fields()?)?));
                table.sort_by_key(|entry| entry.0);
            }
            "a" => {
                let fields: SmallVec<[u32; 4]> = fields()?.iter().map(|&bits| bits.max(8)).collect();
                self.aggregate = Alignment::from_bits(&fields)?;
            }
            "n" if head == "i" => self.non_integral.extend(fields()?),
            // The stack, function pointers, mangling and native widths do not bear on layout.
            "S" | "F" | "m" | "n" | "s" => {}
            _ => return None,
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> &Pointer {
        self.pointers.iter().find(|pointer| pointer.space == space).unwrap_or(&self.pointers[0])
    }

    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width of offsets, and of addresses.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    pub fn is_non_integral(&self, space: u32) -> bool {
        self.non_integral.contains(&space)
    }

    /// The bits of a value: 1 for `i1`, 4 for `<4 x i1>`, and for an aggregate its padding too.
    pub fn bits(&self, ty: &Type) -> u64 {
        match ty {
            Type::Int(width) => (*width).into(),
            Type::Float(kind) => kind.bits().into(),
            Type::Ptr(space) => self.pointer_bits(*space).into(),
            Type::Vector(vector) => self.bits(&vector.element).saturating_mul(vector.len.into()),
            Type::Array(_) | Type::Struct(_) => self.store_size(ty).saturating_mul(8),
            _ => 0,
        }
    }

    /// The bytes that a store may overwrite.
    pub fn store_size(&self, ty: &Type) -> u64 {
        self.measure(ty).0
    }

    /// The distance in bytes between neighbours in an array.
    pub fn alloc_size(&self, ty: &Type) -> u64 {
        let (size, align) = self.measure(ty);
        round_up(size, align.abi)
    }

    /// The ABI alignment in bytes, which a load or store without `align` has.
    pub fn align(&self, ty: &Type) -> u64 {
        self.measure(ty).1.abi.into()
    }

    /// The preferred alignment in bytes, which an `alloca` without `align` has.
    pub fn preferred_align(&self, ty: &Type) -> u64 {
        self.measure(ty).1.preferred.into()
    }

    /// The offset in bytes of a field.
    ///
    /// # Panics
    /// If the struct has no such field.
    pub fn field_offset(&self, structure: &StructType, index: usize) -> u64 {
        self.field_offsets(structure).nth(index).expect("the struct has this field")
    }

    /// The offset in bytes of each field.
    pub fn field_offsets(&self, structure: &StructType) -> impl Iterator<Item = u64> {
        self.fields(structure).map(|(start, _, _)| start)
    }

    /// The start, the end and the alignment of each field.
    fn fields(&self, structure: &StructType) -> impl Iterator<Item = (u64, u64, u32)> {
        structure.fields.iter().scan(0, |end, field| {
            let (size, align) = self.measure(field);
            let field_align = if structure.packed { 1 } else { align.abi };
            let start = round_up(*end, field_align);
            *end = start.saturating_add(round_up(size, align.abi));
            Some((start, *end, field_align))
        })
    }

    /// The store size and the alignment, found together so that a nested type is walked once.
    fn measure(&self, ty: &Type) -> (u64, Alignment) {
        let listed = |table: &Alignments| {
            let bits = self.bits(ty);
            let natural = bits.div_ceil(8).min(1 << 31).next_power_of_two() as u32;
            let entry = table.iter().find(|entry| u64::from(entry.0) == bits);
            entry.map_or(Alignment { abi: natural, preferred: natural }, |entry| entry.1)
        };
        let align = match ty {
            Type::Int(width) => {
                let widest = &self.ints[self.ints.len() - 1];
                self.ints.iter().find(|entry| entry.0 >= *width).unwrap_or(widest).1
            }
            Type::Float(_) => listed(&self.floats),
            Type::Vector(_) => listed(&self.vectors),
            Type::Ptr(space) => self.pointer(*space).align,
            Type::Array(array) => {
                let (size, align) = self.measure(&array.element);
                return (round_up(size, align.abi).saturating_mul(array.len), align);
            }
            Type::Struct(structure) => {
                let (end, widest) = self
                    .fields(structure)
                    .fold((0, 1), |(_, widest), (_, end, align)| (end, align.max(widest)));
                let abi = if structure.packed { 1 } else { widest.max(self.aggregate.abi) };
                let preferred = widest.max(self.aggregate.preferred);
                return (round_up(end, widest), Alignment { abi, preferred });
            }
            _ => Alignment { abi: 1, preferred: 1 },
        };
        (self.bits(ty).div_ceil(8), align)
    }
}

impl Alignment {
    /// Reads `abi[:preferred]`.
    fn from_bits(fields: &[u32]) -> Option<Alignment> {
        let (abi, preferred) = (*fields.first()?, *fields.last()?);
        let valid = fields.len() <= 2 && fields.iter().all(|bits| bits.is_power_of_two());
        (valid && 8 <= abi && abi <= preferred && preferred < 1 << 16)
            .then_some(Alignment { abi: abi / 8, preferred: preferred / 8 })
    }
}

fn round_up(size: u64, align: u32) -> u64 {
    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}
