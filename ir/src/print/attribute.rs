//! Printing attributes.

use super::{Escaped, Printer};
use crate::*;

impl Printer<'_> {
    /// Writes each attribute after a space.
    pub(super) fn attributes(&mut self, attributes: &[Attribute]) {
        attributes.iter().for_each(|attribute| self.attribute(attribute));
    }

    /// Writes a space and the attribute, or nothing if the syntax cannot express it.
    pub(super) fn attribute(&mut self, attribute: &Attribute) {
        let release = self.syntax.0;
        match attribute {
            Attribute::Flag(flag) if release < flag.since() => {}
            Attribute::Flag(flag) => emit!(self, " {flag}"),
            Attribute::Align(bytes) => emit!(self, " align {bytes}"),
            Attribute::Dereferenceable(bytes) => emit!(self, " dereferenceable({bytes})"),
            Attribute::DereferenceableOrNull(bytes) => emit!(self, " dereferenceable_or_null({bytes})"),
            Attribute::Range { .. } | Attribute::Initializes(_) if release < 19 => {}
            Attribute::Range { width, low, high } => {
                emit!(self, " range(i{width} {}, {})", low.to_signed(*width), high.to_signed(*width));
            }
            Attribute::Initializes(ranges) => {
                self.push(" initializes(");
                self.list(ranges, |printer, (start, end)| emit!(printer, "({start}, {end})"));
                self.push(")");
            }
            Attribute::NoFpClass(_) if release < 17 => {}
            Attribute::NoFpClass(mask) => {
                emit!(self, " nofpclass({})", keywords(FLOAT_CLASSES, *mask).join(" "));
            }
            Attribute::Captures { other, ret } if release < 21 => {
                self.push(if (*other | *ret).is_empty() { " nocapture" } else { "" });
            }
            Attribute::Captures { other, ret } if other == ret => {
                emit!(self, " captures({})", components(*ret))
            }
            Attribute::Captures { other, ret } if other.is_empty() => {
                emit!(self, " captures(ret: {})", components(*ret))
            }
            Attribute::Captures { other, ret } => {
                emit!(self, " captures({}, ret: {})", components(*other), components(*ret));
            }
            Attribute::Memory(effects) if release < 16 => self.memory_as_flags(effects),
            Attribute::Memory(effects) if release < 21 => {
                let other = effects.other | effects.errno;
                self.memory(&MemoryEffects { other, errno: other, ..*effects });
            }
            Attribute::Memory(effects) => self.memory(effects),
            Attribute::ByVal(ty) => emit!(self, " byval({ty})"),
            Attribute::ByRef(ty) => emit!(self, " byref({ty})"),
            Attribute::SRet(ty) => emit!(self, " sret({ty})"),
            Attribute::AllocSize(size, None) => emit!(self, " allocsize({size})"),
            Attribute::AllocSize(size, Some(count)) => emit!(self, " allocsize({size},{count})"),
            Attribute::AllocKind(kinds) => emit!(self, " allockind({})", Escaped(kinds.as_bytes())),
            Attribute::VScaleRange(least, most) => {
                emit!(self, " vscale_range({least},{})", most.unwrap_or(0))
            }
            Attribute::Text(key, value) => {
                emit!(self, " {}", Escaped(key.as_bytes()));
                value.iter().for_each(|value| emit!(self, "={}", Escaped(value.as_bytes())));
            }
            Attribute::Other(keyword, rest) => emit!(self, " {keyword}{rest}"),
        }
    }

    fn memory(&mut self, effects: &MemoryEffects) {
        let locations = [
            ("argmem: ", effects.argument),
            ("inaccessiblemem: ", effects.inaccessible),
            ("errnomem: ", effects.errno),
        ];
        let mut entries: Vec<_> = locations.into_iter().filter(|entry| entry.1 != effects.other).collect();
        if entries.is_empty() || !effects.other.is_empty() {
            entries.insert(0, ("", effects.other));
        }
        self.push(" memory(");
        self.list(entries, |printer, (location, access)| {
            emit!(printer, "{location}{}", ACCESS_KINDS[usize::from(access.bits())]);
        });
        self.push(")");
    }

    /// The strongest claim that LLVM 15 can make and `effects` implies.
    fn memory_as_flags(&mut self, effects: &MemoryEffects) {
        let elsewhere = effects.other | effects.errno;
        let access = elsewhere | effects.argument | effects.inaccessible;
        self.push([" readnone", " readonly", " writeonly", ""][usize::from(access.bits())]);
        self.push(
            match (elsewhere.is_empty(), effects.argument.is_empty(), effects.inaccessible.is_empty()) {
                (false, _, _) | (true, true, true) => "",
                (true, false, true) => " argmemonly",
                (true, true, false) => " inaccessiblememonly",
                (true, false, false) => " inaccessiblemem_or_argmemonly",
            },
        );
    }
}

/// The first keywords of the table that together make up `mask`.
fn keywords(table: impl IntoIterator<Item = (&'static str, u16)>, mut mask: u16) -> Vec<&'static str> {
    let mut words = Vec::new();
    for (word, bits) in table {
        if mask & bits == bits {
            mask &= !bits;
            words.push(word);
        }
    }
    words
}

fn components(captures: Captures) -> String {
    let table = CAPTURE_COMPONENTS.map(|(word, component)| (word, component.bits().into()));
    if captures.is_empty() { "none".into() } else { keywords(table, captures.bits().into()).join(", ") }
}
