//! Reading constants.

use super::token::{Token, unescape};
use super::{Parsed, Parser};
use crate::*;
use num_bigint::{BigInt, BigUint, Sign};
use std::sync::Arc;

impl Parser<'_> {
    pub(super) fn constant_operand(&mut self) -> Parsed<Operand> {
        let ty = self.ty()?;
        let constant = self.constant(&ty)?;
        Ok(Operand::constant(ty, constant))
    }

    /// A constant that is written with its type, which must be `ty`.
    pub(super) fn constant_of_type(&mut self, ty: &Type) -> Parsed<Constant> {
        let start = self.offset();
        let written = self.ty()?;
        if written != *ty {
            return self.fail_at(start, format!("expected the type `{ty}`, found `{written}`"));
        }
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Parsed<Constant> {
        let word = self.word();
        let constant = match (word, ty) {
            (_, Type::Label | Type::Metadata) => None,
            ("true" | "false", Type::Int(1)) => Some(Constant::Int(u64::from(word == "true").into())),
            ("null", Type::Ptr(_)) => Some(Constant::Null),
            ("none", Type::Token) => Some(Constant::None),
            ("undef", _) => Some(Constant::Undef),
            ("poison", _) => Some(Constant::Poison),
            ("zeroinitializer", _) => Some(Constant::zero(ty)),
            (_, Type::Int(width)) => self.integer(word, *width)?.map(Constant::Int),
            (_, Type::Float(kind)) => match float::parse(*kind, word, self.is_argument) {
                Some(Err(float::Inexact)) => return self.fail(format!("`{ty}` cannot hold {word} exactly")),
                bits => bits.and_then(Result::ok).map(Constant::Float),
            },
            _ => None,
        };
        let Some(constant) = constant else { return self.nested(|p| p.compound_constant(ty)) };
        self.advance();
        Ok(constant)
    }

    /// The integer that `word` spells, if any. As in LLVM, it wraps to the width.
    fn integer(&mut self, word: &str, width: u32) -> Parsed<Option<Bits>> {
        if let (Ok(value), false) = (word.parse(), self.is_argument) {
            return Ok(Some(Bits::signed(width, value)));
        }
        if word.len() > limits::INT_WIDTH as usize {
            return self.fail(format!("an integer has at most {} bits", limits::INT_WIDTH));
        }
        let (sign, magnitude) = word.strip_prefix('-').map_or((Sign::Plus, word), |rest| (Sign::Minus, rest));
        let (prefix, digits, radix) = match magnitude.split_once("0x") {
            Some((prefix @ ("u" | "s"), digits)) => (prefix, digits, 16),
            Some(("", digits)) if self.is_argument => ("", digits, 16),
            _ => ("", magnitude, 10),
        };
        let Some(magnitude) = BigUint::parse_bytes(digits.as_bytes(), radix) else { return Ok(None) };
        let mut value = BigInt::from_biguint(sign, magnitude);
        if prefix == "s" && value.bits() > 0 {
            // LangRef, "Simple Constants": the highest bit that is set is the sign.
            value -= BigInt::from(1) << value.bits();
        }
        let modulus = BigInt::from(1) << width;
        if self.is_argument && (value >= modulus || value < -(&modulus >> 1u8)) {
            return self.fail(format!("`i{width}` cannot hold {word}"));
        }
        Ok(Some((value & (modulus - 1u8)).into_parts().1.into()))
    }

    fn compound_constant(&mut self, ty: &Type) -> Parsed<Constant> {
        let start = self.offset();
        match (self.cursor.token, self.word(), ty) {
            (Token::Global, _, Type::Ptr(space)) => Ok(Constant::Global(self.use_global(*space)?)),
            (Token::OpenBracket, _, Type::Array(_)) | (Token::OpenAngle, _, Type::Vector(_)) => {
                let close = if self.advance() == "[" { Token::CloseBracket } else { Token::CloseAngle };
                let element = ty.member(0).expect("a sequence has an element type");
                let members = self.list(close, |p| p.constant_of_type(element))?;
                self.check_count(ty, members.len(), start)?;
                Ok(Constant::Aggregate(members.into()))
            }
            (_, _, Type::Struct(structure)) if self.at_struct() => {
                let mut fields = structure.fields.iter();
                let (members, packed) = self.braces(|p| match fields.next() {
                    Some(field) => p.constant_of_type(field),
                    None => p.fail(format!("`{ty}` has no more fields")),
                })?;
                if packed != structure.packed {
                    return self.fail_at(start, format!("these are not the braces of `{ty}`"));
                }
                self.check_count(ty, members.len(), start)?;
                Ok(Constant::Aggregate(members.into()))
            }
            (_, "c", Type::Array(array)) if array.element == Type::Int(8) => {
                self.advance();
                let quoted = self.expect(Token::Text)?;
                let bytes = unescape(&quoted[1..quoted.len() - 1]);
                self.check_count(ty, bytes.len(), start)?;
                Ok(Constant::Bytes(bytes.into()))
            }
            (_, "splat", Type::Vector(vector)) => {
                self.advance();
                Ok(Constant::Splat(Arc::new(self.parenthesized(|p| p.constant_of_type(&vector.element))?)))
            }
            (_, "blockaddress", Type::Ptr(space)) => {
                self.advance();
                self.parenthesized(|p| p.block_address(*space))
            }
            (_, word @ ("dso_local_equivalent" | "no_cfi" | "ptrauth"), Type::Ptr(space)) => {
                self.advance();
                if word == "ptrauth" {
                    self.parameters(Self::constant_operand)?;
                } else {
                    self.use_global(*space)?;
                }
                Ok(Constant::Other(self.written_since(start)))
            }
            _ => self.expression(ty),
        }
    }

    fn check_count(&mut self, ty: &Type, count: usize, start: usize) -> Parsed<()> {
        if ty.member_count() != Some(count as u64) || ty.as_vector().is_some_and(|vector| vector.scalable) {
            return self
                .fail_at(start, format!("this constant has {count} members, which is wrong for `{ty}`"));
        }
        Ok(())
    }

    /// LangRef, "Constant Expressions", with the opcodes that older releases allowed there.
    fn expression(&mut self, ty: &Type) -> Parsed<Constant> {
        let (start, opcode) = (self.offset(), self.word());
        let is_other = matches!(
            opcode,
            "getelementptr"
                | "icmp"
                | "fcmp"
                | "select"
                | "fneg"
                | "extractelement"
                | "insertelement"
                | "shufflevector"
        );
        if !is_other && opcode.parse::<CastOp>().is_err() && opcode.parse::<BinaryOp>().is_err() {
            return self.expected(&format!("a value of type `{ty}`"));
        }
        self.advance();
        let op = self.computation(opcode, start, true)?;
        self.expect(Token::CloseParen)?;
        verify::check_types(&op).or_else(|message| self.fail_at(start, message))?;
        if op.result_type() != *ty {
            return self
                .fail_at(start, format!("this expression has the type `{}`, not `{ty}`", op.result_type()));
        }
        Ok(Constant::Expr(Arc::new(op)))
    }
}
