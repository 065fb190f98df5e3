//! Relocatable code, as a back end hands it over, and how it is read from an ELF file.

use crate::Target;
use irref_ir::Name;
use irref_semantics::Unsupported;
use object::elf;
use object::read::elf::{ElfFile64, SectionHeader as _};
use object::{LittleEndian, Object as _, ObjectSection as _, ObjectSymbol as _, SymbolSection};
use rustc_hash::FxHashMap;

/// Code and data that have no addresses yet.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub(crate) sections: Vec<Section>,
    pub(crate) symbols: Vec<Symbol>,
    /// The functions that the back end left out, each with the construct that it does not support.
    pub(crate) omitted: FxHashMap<Name, Unsupported>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Section {
    /// Followed by zeros up to `size`.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub align: u64,
    pub writable: bool,
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub name: Name,
    /// Its section, and its offset there.
    pub definition: Option<(usize, u64)>,
    pub size: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Relocation {
    pub offset: u64,
    /// An ELF `r_type` of the target.
    pub kind: u32,
    pub symbol: usize,
    pub addend: i64,
}

/// Why an object cannot be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ObjectError {
    #[error("the compiler wrote a bad object file: {0}")]
    Malformed(String),
    #[error("{0}")]
    Unsupported(String),
}

impl From<object::Error> for ObjectError {
    fn from(error: object::Error) -> ObjectError {
        ObjectError::Malformed(error.to_string())
    }
}

pub(crate) fn malformed(what: impl Into<String>) -> ObjectError {
    ObjectError::Malformed(what.into())
}

/// LangRef, "Identifiers": a leading `\01` asks for no mangling, and is no part of the symbol.
pub(crate) fn unescaped(name: &str) -> &str {
    name.strip_prefix('\u{1}').unwrap_or(name)
}

impl Object {
    /// An object that holds nothing but these functions, each given as code that needs no relocation.
    pub fn from_functions<'a>(functions: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Object {
        let mut object = Object::default();
        for (name, code) in functions {
            let size = code.len() as u64;
            object
                .define(name.into(), Section { bytes: code.to_vec(), size, align: 16, ..Section::default() });
        }
        object
    }

    /// Links the object as a check would, to see whether it can be loaded.
    pub fn verify(&self, target: Target) -> Result<(), ObjectError> {
        crate::link::Image::link(target, self, [], []).map(drop)
    }

    /// Adds a section that is one symbol.
    pub(crate) fn define(&mut self, name: Name, section: Section) {
        self.symbols.push(Symbol { name, definition: Some((self.sections.len(), 0)), size: section.size });
        self.sections.push(section);
    }

    /// The definition of a symbol.
    pub(crate) fn find(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.definition.is_some() && *symbol.name == *name)
    }

    /// Reads a relocatable ELF file, keeping what a running program needs.
    pub fn parse(target: Target, bytes: &[u8]) -> Result<Object, ObjectError> {
        let file = ElfFile64::<LittleEndian>::parse(bytes)?;
        let architecture = match target {
            Target::X86_64 => object::Architecture::X86_64,
            Target::AArch64 => object::Architecture::Aarch64,
        };
        if file.architecture() != architecture || file.kind() != object::ObjectKind::Relocatable {
            return Err(malformed(format!("it is not relocatable {target} code")));
        }

        // Sections and symbols keep their ELF indices, which start at 1.
        let mut object = Object { sections: vec![Section::default()], ..Object::default() };
        // Headers may name the same bytes many times over.
        let mut budget = 4 * bytes.len();
        let mut spend = |bytes: usize| {
            budget = budget.checked_sub(bytes).ok_or_else(|| malformed("its parts overlap"))?;
            Ok::<(), ObjectError>(())
        };
        for section in file.sections() {
            let flags = section.elf_section_header().sh_flags(LittleEndian);
            let has = |flag: u32| flags & u64::from(flag) != 0;
            // Nothing unwinds.
            if !has(elf::SHF_ALLOC) || section.name() == Ok(".eh_frame") {
                object.sections.push(Section::default());
                continue;
            }
            let mut relocations = Vec::new();
            for (offset, relocation) in section.relocations() {
                spend(size_of::<Relocation>())?;
                let (object::RelocationTarget::Symbol(symbol), object::RelocationFlags::Elf { r_type }) =
                    (relocation.target(), relocation.flags())
                else {
                    return Err(ObjectError::Unsupported("a relocation without a symbol".into()));
                };
                relocations.push(Relocation {
                    offset,
                    kind: r_type,
                    symbol: symbol.0,
                    addend: relocation.addend(),
                });
            }
            spend(section.data()?.len())?;
            let (bytes, writable) = (section.data()?.to_vec(), has(elf::SHF_WRITE));
            object.sections.push(Section {
                bytes,
                size: section.size(),
                align: section.align(),
                writable,
                relocations,
            });
        }

        object.symbols.push(Symbol { name: "".into(), definition: Some((0, 0)), size: 0 });
        for symbol in file.symbols() {
            // A source file's name may also be a function's.
            let name = if symbol.kind() == object::SymbolKind::File { &[] } else { symbol.name_bytes()? };
            spend(name.len())?;
            let (name, size): (Name, _) = (String::from_utf8_lossy(name).into(), symbol.size());
            let definition = match symbol.section() {
                SymbolSection::Common => {
                    let align = symbol.elf_symbol().st_value.get(LittleEndian);
                    object.define(name, Section { size, align, writable: true, ..Section::default() });
                    continue;
                }
                SymbolSection::Section(index) => Some((index.0, symbol.address())),
                _ => None,
            };
            object.symbols.push(Symbol { name, definition, size });
        }
        Ok(object)
    }
}
