//! `printf`, `puts` and `putchar`. Each byte that they print is an event.

use super::format::{Conversion, Piece, next_piece};
use crate::machine::{Invocation, Machine, Step, Verb};
use crate::value::{Kind, Scalar};
use irref_ir::ModRef;
use irref_terms::Term;

impl Machine<'_> {
    pub(super) fn print(&mut self, byte: Term) -> Step {
        self.touch_hidden(ModRef::WRITE, Term::TRUE)?;
        match byte.to_u64() {
            Some(byte)
                if self.world.scene.is_closed
                    && self.record.events.is_empty()
                    && self.running().is_true() =>
            {
                self.record.printed.push(byte as u8);
                self.progress += 1;
                self.memory.changes += 1;
            }
            _ => self.emit(Verb::Print, &[(byte.into(), Kind::Int(8))], None),
        }
        Ok(())
    }

    fn print_if(&mut self, condition: Term, byte: Term) -> Step<Term> {
        self.only_if(condition, |machine| machine.print(byte)).map(|_| condition.zext(32))
    }

    /// Returns how many bytes it printed, as do the functions below.
    fn print_all(&mut self, text: &[u8]) -> Step<Term> {
        text.iter().try_for_each(|&byte| self.print(Term::constant(8, byte.into())))?;
        Ok(Term::constant(32, text.len() as u64))
    }

    fn print_string(&mut self, pointer: Scalar, limit: Option<usize>) -> Step<Term> {
        let mut bytes = Vec::new();
        self.scan(limit.map(|limit| self.size(limit as u64)), |machine, at, when| {
            let byte = machine.character(pointer, at, when)?;
            bytes.push((when & byte.is_nonzero(), byte));
            Ok(byte.is_nonzero())
        })?;
        bytes
            .into_iter()
            .try_fold(Term::zero(32), |count, (when, byte)| Ok(count + self.print_if(when, byte)?))
    }

    pub(super) fn puts(&mut self, pointer: Scalar) -> Step<Term> {
        Ok(self.print_string(pointer, None)? + self.print_all(b"\n")?)
    }

    pub(super) fn printf(&mut self, mut format: &[u8], call: &Invocation) -> Step<Term> {
        let (mut count, mut arguments) =
            (Term::zero(32), (1..call.args.len()).filter(|&i| call.args[i].len() == 1));
        while !format.is_empty() {
            let conversion =
                match next_piece(&mut format, || Some(call.arg(arguments.next()?).bits.to_i64()? as i32)) {
                    Some(Piece::Conversion(conversion)) => conversion,
                    Some(Piece::Byte(byte)) => {
                        count += self.print_all(&[byte])?;
                        continue;
                    }
                    None => return self.unsupported("this conversion of `printf`"),
                };
            let fits = |ty: &irref_ir::Type| match conversion.letter {
                b's' => ty.is_ptr(),
                _ if conversion.is_float() => *ty == irref_ir::Type::Float(irref_ir::FloatKind::Double),
                _ => matches!(ty, irref_ir::Type::Int(..=64)),
            };
            let Some(index) = arguments.next().filter(|&index| fits(call.ty(index))) else {
                return self
                    .ub_if(Term::TRUE, "an argument of `printf` is missing, or has the wrong type")
                    .map(|()| count);
            };
            let value = self.defined(call.arg(index), "it prints poison or undef")?;
            count += self.convert(&conversion, value)?;
        }
        Ok(count)
    }

    fn convert(&mut self, conversion: &Conversion, value: Scalar) -> Step<Term> {
        let bits = if conversion.is_float() { value.bits } else { value.bits.resize(conversion.bits) };
        match (conversion.letter, bits.to_u64()) {
            (b's', _) if conversion.width == 0 => return self.print_string(value, conversion.precision),
            (b's', _) => {
                let Some(mut text) = self.known_string(value) else {
                    return self.unsupported("a padded string that is not known");
                };
                text.truncate(conversion.precision.unwrap_or(usize::MAX));
                return self.print_all(&conversion.padded(text));
            }
            (b'c', _) if conversion.is_bare() => return self.print_if(Term::TRUE, bits.trunc(8)),
            // A proof need not know the digits: equal numbers print alike.
            _ if !self.world.is_concrete() && !self.world.scene.is_closed => {}
            (_, Some(number)) => match conversion.number(number) {
                Some(text) => return self.print_all(&text),
                None => return self.unsupported("this conversion of `printf`"),
            },
            (b'd' | b'i' | b'u', None) if conversion.is_bare() => {
                return self.print_decimal(bits, conversion.letter != b'u');
            }
            _ => self.doubt(Term::TRUE, "it prints a number that depends on a choice"),
        }
        self.touch_hidden(ModRef::WRITE, Term::TRUE)?;
        let spelling = conversion.spelling().into_bytes();
        let count = self
            .world
            .digest(spelling.iter().map(|&it| Term::constant(8, it.into())).chain([bits]))
            .trunc(32);
        self.emit(Verb::Format(spelling), &[(bits.into(), Kind::Int(bits.width()))], None);
        Ok(count)
    }

    fn print_decimal(&mut self, x: Term, signed: bool) -> Step<Term> {
        let (negative, constant) =
            (x.is_negative() & Term::bool(signed), |value| Term::constant(x.width(), value));
        let (magnitude, mut count) =
            (negative.select(-x, x), self.print_if(negative, Term::constant(8, b'-'.into()))?);
        for power in (0..=(u64::MAX >> (64 - x.width())).ilog10()).rev().map(|exponent| 10u64.pow(exponent)) {
            let digit =
                magnitude.udiv(constant(power)).urem(constant(10)).trunc(8) + Term::constant(8, b'0'.into());
            count += self.print_if(magnitude.uge(constant(power)) | Term::bool(power == 1), digit)?;
        }
        Ok(count)
    }
}
