//! Repeating an integer rewrite at another bit width.
//!
//! A rewrite is written at one width, and which of its constants depend on that width is a guess. The
//! guesses here are the extremes and masks of each type, and the width itself among shift amounts.

use irref_ir::*;
use irref_semantics::Subject;
use num_bigint::BigInt;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// A rewrite that can be carried to other widths: one with no pointers, floats or calls but to intrinsics.
pub struct Rewrite<'m> {
    sides: [Subject<'m>; 2],
    /// The width of the source's first parameter or value that is no `i1`.
    width: u32,
    /// Every width in use, but 1.
    widths: BTreeSet<u32>,
}

impl<'m> Rewrite<'m> {
    pub fn new(source: Subject<'m>, target: Subject<'m>) -> Option<Rewrite<'m>> {
        let mut widths = Vec::new();
        for function in [source.function, target.function] {
            let mut calls = function.instructions().filter_map(|it| it.op.call());
            calls
                .all(|call| call.callee_name().is_some_and(|name| name.starts_with("llvm.")))
                .then_some(())?;
            for ty in function.locals.iter().map(|local| &local.ty).chain([&function.result]) {
                map_type(ty, &mut |width| {
                    widths.extend((width > 1).then_some(width));
                    Some(width)
                })?;
            }
        }
        Some(Rewrite {
            sides: [source, target],
            width: *widths.first()?,
            widths: widths.into_iter().collect(),
        })
    }

    /// The width at which it is written.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The modules of the source and the target at `width`. `None` if a constant does not fit there, or an
    /// instruction does not exist there.
    pub fn at(&self, width: u32) -> Option<[Module; 2]> {
        let scale = Scale { rewrite: self, to: width };
        let [source, target] = self.sides.map(|side| {
            let mut module = side.module.extract(side.function.name());
            module.functions.iter_mut().try_for_each(|function| scale.function(function))?;
            module.verify().is_ok().then_some(module)
        });
        Some([source?, target?])
    }
}

struct Scale<'r> {
    rewrite: &'r Rewrite<'r>,
    to: u32,
}

impl Scale<'_> {
    /// A multiple or a fraction of the main width stays one, and any other width keeps its distance.
    fn width(&self, old: u32) -> Option<u32> {
        let (from, to) = (self.rewrite.width, self.to);
        let new = match old {
            1 => 1,
            _ if old.is_multiple_of(from) => to.checked_mul(old / from)?,
            _ if from.is_multiple_of(old) => to / (from / old),
            _ => to.checked_add(old)?.checked_sub(from)?,
        };
        (1..=limits::INT_WIDTH).contains(&new).then_some(new)
    }

    fn ty(&self, ty: &mut Type) -> Option<()> {
        *ty = map_type(ty, &mut |width| self.width(width))?;
        Some(())
    }

    fn bits(&self, bits: &Bits, width: u32, is_amount: bool) -> Option<Bits> {
        let (value, new_width) = (bits.to_signed(width), self.width(width)?);
        let landmarks = |width: u32| {
            let (top, whole): (BigInt, BigInt) = (BigInt::from(1) << (width - 1), BigInt::from(1) << width);
            let amounts = [width.into(), (width - 1).into()];
            if is_amount { amounts.into() } else { vec![&top - 1, -&top, top, &whole - 1, -&whole, whole] }
        };
        let mut known = self.rewrite.widths.iter().rev().filter(|_| value.magnitude().bits() > 1);
        let landmark = known.find_map(|&old| {
            let index = landmarks(old).iter().position(|landmark| *landmark == value)?;
            Some(landmarks(self.width(old)?).swap_remove(index))
        });
        let new = landmark.clone().unwrap_or(value);
        let wrapped = Bits::from((&new & ((BigInt::from(1) << new_width) - 1u8)).into_parts().1);
        let fits = wrapped.to_signed(new_width) == new
            || landmark.is_some() && BigInt::from(wrapped.to_big()) == new;
        fits.then_some(wrapped)
    }

    fn constant(&self, constant: &Constant, ty: &Type, is_amount: bool) -> Option<Constant> {
        Some(match (constant, ty) {
            (Constant::Int(bits), Type::Int(width)) => Constant::Int(self.bits(bits, *width, is_amount)?),
            (Constant::Splat(element), _) => {
                Constant::Splat(Arc::new(self.constant(element, ty.scalar(), is_amount)?))
            }
            (Constant::Aggregate(members), _) => {
                let member = |(it, index)| self.constant(it, ty.member(index)?, is_amount);
                Constant::Aggregate(members.iter().zip(0..).map(member).collect::<Option<_>>()?)
            }
            (Constant::Undef | Constant::Poison | Constant::Zero, _) => constant.clone(),
            _ => return None,
        })
    }

    fn operand(&self, operand: &mut Operand, is_amount: bool) -> Option<()> {
        if let Value::Const(constant) = &mut operand.value {
            *constant = self.constant(constant, &operand.ty, is_amount)?;
        }
        self.ty(&mut operand.ty)
    }

    fn attributes(&self, attributes: &mut Attributes) -> Option<()> {
        for attribute in attributes {
            if let Attribute::Range { width, low, high } = attribute {
                (*low, *high) = (self.bits(low, *width, false)?, self.bits(high, *width, false)?);
                *width = self.width(*width)?;
            }
        }
        Some(())
    }

    fn function(&self, function: &mut Function) -> Option<()> {
        let amounts = amounts(function);
        function.locals.iter_mut().try_for_each(|local| self.ty(&mut local.ty))?;
        function.params.iter_mut().try_for_each(|attributes| self.attributes(attributes))?;
        self.attributes(&mut function.result_attributes)?;
        self.ty(&mut function.result)?;
        function.instructions_mut().try_for_each(|instruction| {
            let among_amounts = related(instruction).iter().any(|id| amounts.contains(id));
            self.op(&mut instruction.op, among_amounts)
        })
    }

    fn op(&self, op: &mut Op, among_amounts: bool) -> Option<()> {
        // A callee, a mask and the index of an element are not values of the rewrite.
        let mut count = op.operands().len();
        match op {
            Op::Cast { to: ty, .. } | Op::Phi { ty, .. } => self.ty(ty)?,
            Op::Switch { value: Operand { ty: Type::Int(width), .. }, cases, .. } => {
                cases
                    .iter_mut()
                    .try_for_each(|(case, _)| self.bits(case, *width, false).map(|new| *case = new))?;
            }
            Op::Call(call) => {
                let FunctionType { result, params, .. } = Arc::make_mut(&mut call.ty);
                params.iter_mut().chain([result]).try_for_each(|ty| self.ty(ty))?;
                call.args.iter_mut().try_for_each(|arg| self.attributes(&mut arg.attributes))?;
                self.attributes(&mut call.result_attributes)?;
                count -= 1;
            }
            Op::ShuffleVector { .. } => count -= 1,
            Op::ExtractElement { index, .. } | Op::InsertElement { index, .. }
                if index.as_local().is_none() =>
            {
                count -= 1
            }
            _ => {}
        }
        let amount = amount_position(op);
        let mut operands = op.operands_mut().take(count).enumerate();
        operands.try_for_each(|(position, operand)| {
            self.operand(operand, among_amounts || Some(position) == amount)
        })
    }
}

/// The type with another width for each of its integers. `None` if it holds anything but integers.
fn map_type(ty: &Type, width: &mut impl FnMut(u32) -> Option<u32>) -> Option<Type> {
    Some(match ty {
        Type::Void => Type::Void,
        Type::Int(old) => Type::Int(width(*old)?),
        Type::Vector(vector) => ty.with_scalar(map_type(&vector.element, width)?),
        Type::Struct(it) => {
            Type::structure(it.fields.iter().map(|field| map_type(field, width)).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn calls_any(op: &Op, intrinsics: &[&str]) -> bool {
    let name = op.call().and_then(Call::callee_name).and_then(|name| name.split('.').nth(1));
    name.is_some_and(|name| intrinsics.contains(&name))
}

/// Which operand says how far to shift.
fn amount_position(op: &Op) -> Option<usize> {
    let is_shift = matches!(op, Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, .. });
    (is_shift || calls_any(op, &["sshl", "ushl"]))
        .then_some(1)
        .or(calls_any(op, &["fshl", "fshr"]).then_some(2))
}

/// The values of an instruction that are all numbers of bits if one of them is.
fn related(Instruction { op, result, .. }: &Instruction) -> Vec<LocalId> {
    let relates = matches!(op, Op::Binary { .. } | Op::ICmp { .. } | Op::Select { .. } | Op::Cast { .. });
    let operands =
        op.operands().filter(|operand| *operand.ty.scalar() != Type::BOOL).filter_map(Operand::as_local);
    let values = operands.chain(result.filter(|_| *op.result_type().scalar() != Type::BOOL));
    values.filter(|_| relates && amount_position(op).is_none()).collect()
}

/// The values that are numbers of bits: shift amounts, bit counts, and whatever is computed with them.
fn amounts(function: &Function) -> HashSet<LocalId> {
    let seed = |Instruction { op, result, .. }: &Instruction| match amount_position(op) {
        Some(position) => op.operands().nth(position)?.as_local(),
        None => result.filter(|_| calls_any(op, &["ctlz", "cttz", "ctpop"])),
    };
    let mut amounts: HashSet<_> = function.instructions().filter_map(seed).collect();
    let groups: Vec<_> = function.instructions().map(related).collect();
    loop {
        let known = amounts.len();
        for group in &groups {
            if group.iter().any(|id| amounts.contains(id)) {
                amounts.extend(group);
            }
        }
        if amounts.len() == known {
            return amounts;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The body of `@f(i32 %x, i32 %n)` at another width, on one line.
    fn at(width: u32, body: &str) -> Option<String> {
        let module = parse(&format!("define void @f(i32 %x, i32 %n) {{ {body} ret void }}")).unwrap();
        let subject = Subject::named(&module, "f").unwrap();
        let [module, _] = Rewrite::new(subject, subject)?.at(width)?;
        let (function, names) = (&module.functions[0], module.functions[0].names());
        let lines = function.instructions().filter(|it| it.result.is_some()).map(|it| names.instruction(it));
        Some(lines.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn extremes_and_masks_follow_their_types() {
        assert_eq!(at(8, "%a = xor i32 %x, -2147483648").unwrap(), "%a = xor i8 %x, -128");
        assert_eq!(at(8, "%a = and i32 %x, 2147483647").unwrap(), "%a = and i8 %x, 127");
        assert_eq!(
            at(6, "%t = trunc i32 %x to i16 %a = and i32 %x, 65535").unwrap(),
            "%t = trunc i6 %x to i3 %a = and i6 %x, 7"
        );
    }

    #[test]
    fn the_width_is_followed_only_among_shift_amounts() {
        assert_eq!(
            at(8, "%a = ashr i32 %x, 31 %b = mul i32 %x, 32").unwrap(),
            "%a = ashr i8 %x, 7 %b = mul i8 %x, 32"
        );
        assert_eq!(
            at(8, "%m = sub i32 32, %n %a = shl i32 %x, %m").unwrap(),
            "%m = sub i8 8, %n %a = shl i8 %x, %m"
        );
    }

    #[test]
    fn a_width_at_which_the_rewrite_cannot_be_written_is_refused() {
        assert_eq!(at(4, "%a = add i32 %x, 9"), None);
        assert_eq!(at(8, "%a = call i32 @llvm.bswap.i32(i32 %x)"), None);
        assert_eq!(at(8, "%p = alloca i32"), None);
    }
}
