//! Claims about parameters, results and loads that hold on a fair share of the inputs.

use super::{Builder, Features};
use crate::edit;
use irref_ir::{Attachments, Attr, Attribute, Attributes, Metadata, Type};

impl Builder<'_, '_, '_> {
    /// Attributes for a parameter or result of type `ty`, each in about `percent` of cases.
    pub fn value_attributes(&mut self, ty: &Type, percent: u32) -> Attributes {
        let mut attributes = Attributes::new();
        if !self.has(Features::ATTRIBUTES) {
            return attributes;
        }
        if self.dice.chance(percent) {
            attributes.push(Attribute::Flag(Attr::NoUndef));
        }
        if matches!(ty, Type::Int(1 | 8 | 16)) && self.dice.chance(percent) {
            let signed = *ty != Type::BOOL && self.dice.chance(50);
            attributes.push(Attribute::Flag(if signed { Attr::SignExt } else { Attr::ZeroExt }));
        }
        attributes.extend(self.value_claim(ty, percent));
        attributes
    }

    /// A `range` or `nofpclass` attribute.
    pub(super) fn value_claim(&mut self, ty: &Type, percent: u32) -> Option<Attribute> {
        if !self.uses(Features::ATTRIBUTES, percent) {
            return None;
        }
        match *ty.scalar() {
            Type::Int(width @ 2..) if self.since(19) => {
                let (low, high) = self.range(width)?;
                Some(Attribute::Range { width, low: edit::bits(width, low), high: edit::bits(width, high) })
            }
            Type::Float(_) if self.since(17) => Some(Attribute::NoFpClass(self.float_classes())),
            _ => None,
        }
    }

    /// A test mask of `llvm.is.fpclass` that is neither empty nor full.
    pub(super) fn float_classes(&mut self) -> u16 {
        const NAN: u16 = 0x3;
        const INFINITE: u16 = 0x204;
        const ZERO: u16 = 0x60;
        const SUBNORMAL: u16 = 0x90;
        const NEGATIVE: u16 = 0x3c;
        const POSITIVE: u16 = 0x3c0;
        let (one, any) = (1 << self.dice.below(10), self.dice.between(1, 0x3fe) as u16);
        let groups = [NAN, NAN, INFINITE, ZERO, SUBNORMAL, NEGATIVE, POSITIVE, one];
        if self.dice.chance(20) { any } else { self.dice.pick(&groups) | self.dice.pick(&groups) }
    }

    fn range(&mut self, width: u32) -> Option<(i128, i128)> {
        let low = if self.dice.chance(50) { self.dice.pick(&[0, 0, 1]) } else { self.number(width) };
        let high = self.number(width);
        (edit::bits(width, low) != edit::bits(width, high)).then_some((low, high))
    }

    /// `!range` and `!noundef` for a load of type `ty`.
    pub(super) fn load_metadata(&mut self, ty: &Type) -> Attachments {
        let mut attachments = Attachments::new();
        // Before LLVM 17 a value outside `!range` was undefined behaviour, not poison.
        if let Type::Int(width) = *ty
            && self.since(17)
            && self.uses(Features::ATTRIBUTES, 10)
            && let Some((low, high)) = self.range(width)
        {
            let bounds = [low, high].map(|bound| Metadata::Value(edit::integer(ty, bound)));
            attachments.push(("range".into(), edit::node(self.module, bounds.into())));
        }
        if self.uses(Features::ATTRIBUTES, 10) {
            attachments.push(("noundef".into(), edit::node(self.module, Vec::new())));
        }
        attachments
    }
}
