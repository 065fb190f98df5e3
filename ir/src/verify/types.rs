//! The types that each instruction takes: the "Arguments" sections of LangRef, "Instruction Reference".

use crate::*;

/// Checks all that can be told from the instruction alone.
pub(crate) fn check_types(op: &Op) -> Result<(), String> {
    let opcode = op.opcode();
    let needs = |holds: bool, what: &str, found: &Type| {
        if holds { Ok(()) } else { Err(format!("`{opcode}` needs {what}, not `{found}`")) }
    };
    let same = |a: &Type, b: &Type| {
        if a == b { Ok(()) } else { Err(format!("`{opcode}` needs `{a}` here, not `{b}`")) }
    };
    let floats = |ty: &Type| needs(ty.scalar().is_float(), "floats", ty);
    let integer = |operand: &Operand| needs(operand.ty.is_int(), "an integer", &operand.ty);
    let address = |operand: &Operand| needs(operand.ty.is_ptr(), "a pointer", &operand.ty);
    let vector_of = |operand: &Operand| needs(operand.ty.as_vector().is_some(), "a vector", &operand.ty);
    let sized = |ty: &Type| needs(ty.is_sized(), "a type with a size", ty);
    let member = |aggregate: &'_ Operand, indices: &[u32]| match aggregate.ty.nested_member(indices) {
        Some(member) if !indices.is_empty() => Ok(member.clone()),
        _ => Err(format!("`{}` has no member at these indices", aggregate.ty)),
    };
    match op {
        Op::Binary { op, lhs, rhs, .. } if op.is_float() => floats(&lhs.ty).and(same(&lhs.ty, &rhs.ty)),
        Op::Binary { lhs, rhs, .. } => {
            needs(lhs.ty.scalar().is_int(), "integers", &lhs.ty).and(same(&lhs.ty, &rhs.ty))
        }
        Op::FNeg { value, .. } => floats(&value.ty),
        Op::ICmp { lhs, rhs, .. } => {
            let scalar = lhs.ty.scalar();
            needs(scalar.is_int() || scalar.is_ptr(), "integers or pointers", &lhs.ty)
                .and(same(&lhs.ty, &rhs.ty))
        }
        Op::FCmp { lhs, rhs, .. } => floats(&lhs.ty).and(same(&lhs.ty, &rhs.ty)),
        Op::Cast { op, value, to, .. } => {
            ensure!(can_cast(*op, &value.ty, to), "`{op}` cannot turn `{}` into `{to}`", value.ty);
            Ok(())
        }
        Op::Select { condition: Operand { ty: condition, .. }, then, otherwise, .. } => {
            let fits = *condition == Type::BOOL || *condition == then.ty.with_scalar(Type::BOOL);
            needs(fits, "an `i1` for the whole or for each element", condition)?;
            needs(then.ty != Type::Token, "an ordinary type", &then.ty).and(same(&then.ty, &otherwise.ty))
        }
        Op::Phi { ty, incoming, .. } => {
            needs(*ty != Type::Token, "an ordinary type", ty)?;
            incoming.iter().try_for_each(|(value, _)| same(ty, &value.ty))
        }
        Op::ExtractValue { aggregate, indices } => member(aggregate, indices).map(drop),
        Op::InsertValue { aggregate, value, indices } => same(&member(aggregate, indices)?, &value.ty),
        Op::ExtractElement { vector, index } => vector_of(vector).and(integer(index)),
        Op::InsertElement { vector, value, index } => {
            vector_of(vector).and(same(vector.ty.scalar(), &value.ty)).and(integer(index))
        }
        Op::ShuffleVector { lhs, rhs, mask } => {
            vector_of(lhs).and(same(&lhs.ty, &rhs.ty)).and(check_mask(&lhs.ty, mask))
        }
        Op::Alloca { ty, count, .. } => sized(ty).and(count.iter().try_for_each(integer)),
        Op::Load { ty, pointer, access } | Op::Store { value: Operand { ty, .. }, pointer, access } => {
            let barred = if matches!(op, Op::Load { .. }) { Ordering::Release } else { Ordering::Acquire };
            if let Some(ordering) = access.ordering {
                ensure!(
                    ordering != barred && ordering != Ordering::AcqRel,
                    "`{opcode}` cannot be `{ordering}`"
                );
                ensure!(access.align.is_some(), "an atomic `{opcode}` needs an alignment");
                needs(is_atomic(ty), "a type that can be atomic", ty)?;
            }
            sized(ty).and(address(pointer))
        }
        Op::GetElementPtr { ty, pointer, indices, .. } => {
            needs(pointer.ty.scalar().is_ptr(), "a pointer", &pointer.ty)?;
            let result = op.result_type();
            for Operand { ty, .. } in op.operands().filter(|operand| operand.ty.as_vector().is_some()) {
                needs(shape(ty) == shape(&result), "vectors of one length", ty)?;
            }
            indices
                .iter()
                .try_for_each(|index| needs(index.ty.scalar().is_int(), "integer indices", &index.ty))?;
            indices.iter().skip(1).try_fold(ty, step_into)?;
            sized(ty)
        }
        Op::Fence { ordering, .. } => {
            ensure!(
                !matches!(ordering, Ordering::Unordered | Ordering::Monotonic),
                "a fence cannot be `{ordering}`"
            );
            Ok(())
        }
        Op::CmpXchg(exchange) => {
            let (ty, failure) = (&exchange.new.ty, exchange.failure_ordering);
            ensure!(exchange.access.ordering != Some(Ordering::Unordered), "`cmpxchg` cannot be `unordered`");
            let may_fail = matches!(failure, Ordering::Monotonic | Ordering::Acquire | Ordering::SeqCst);
            ensure!(may_fail, "`cmpxchg` cannot be `{failure}` when it fails");
            needs(is_atomic(ty) && (ty.is_int() || ty.is_ptr()), "an integer of 2^n bytes or a pointer", ty)?;
            address(&exchange.pointer).and(same(ty, &exchange.expected.ty))
        }
        Op::AtomicRmw { op, pointer, value: Operand { ty, .. }, access } => {
            ensure!(access.ordering != Some(Ordering::Unordered), "`atomicrmw` cannot be `unordered`");
            let fits = if <&str>::from(op).starts_with('f') { ty.scalar().is_float() } else { ty.is_int() };
            needs(is_atomic(ty) && (fits || *op == RmwOp::Xchg), "a type that suits the operation", ty)?;
            address(pointer)
        }
        Op::Call(call) | Op::Invoke { call, .. } => {
            let (given, wanted) = (call.args.len(), call.ty.params.len());
            ensure!(
                given == wanted || call.ty.variadic && given > wanted,
                "`{}` cannot take {given} arguments",
                call.ty
            );
            call.ty.params.iter().zip(&call.args).try_for_each(|(ty, arg)| same(ty, &arg.value.ty))?;
            address(&call.callee)
        }
        Op::LandingPad { cleanup, clauses, .. } => {
            ensure!(*cleanup || !clauses.is_empty(), "a `landingpad` needs `cleanup` or a clause");
            clauses.iter().try_for_each(|(clause, value)| match clause {
                Clause::Catch => address(value),
                Clause::Filter => needs(matches!(value.ty, Type::Array(_)), "an array", &value.ty),
            })
        }
        Op::CondBr { condition, .. } => same(&Type::BOOL, &condition.ty),
        Op::Switch { value, cases, .. } => {
            let mut seen = rustc_hash::FxHashSet::default();
            ensure!(cases.iter().all(|(case, _)| seen.insert(case)), "this `switch` has one case twice");
            integer(value)
        }
        Op::IndirectBr { address: pointer, .. } => address(pointer),
        Op::Freeze { .. }
        | Op::VaArg { .. }
        | Op::Ret { .. }
        | Op::Br { .. }
        | Op::Resume { .. }
        | Op::Unreachable
        | Op::Other(_) => Ok(()),
    }?;
    let flags = op.flags();
    ensure!(
        flags.is_empty() || op.allowed_flags().contains(flags),
        "this `{opcode}` cannot be `{}`",
        flags - op.allowed_flags()
    );
    Ok(())
}

fn shape(ty: &Type) -> Option<(u32, bool)> {
    ty.as_vector().map(|vector| (vector.len, vector.scalable))
}

/// The bits of an integer, a float or a vector of them.
fn bits(ty: &Type) -> Option<u64> {
    let scalar = match ty.scalar() {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        _ => return None,
    };
    Some(u64::from(scalar) * u64::from(shape(ty).map_or(1, |(len, _)| len)))
}

fn is_atomic(ty: &Type) -> bool {
    ty.scalar().is_ptr() || bits(ty).is_some_and(|bits| bits >= 8 && bits.is_power_of_two())
}

fn can_cast(op: CastOp, from: &Type, to: &Type) -> bool {
    use {CastOp::*, Type::*};
    let scalars_fit = match (op, from.scalar(), to.scalar()) {
        (BitCast, Ptr(a), Ptr(b)) => {
            return a == b && shape(from).unwrap_or((1, false)) == shape(to).unwrap_or((1, false));
        }
        (BitCast, Other(_), _) | (BitCast, _, Other(_)) => return true,
        (BitCast, ..) => {
            return bits(from).is_some() && bits(from) == bits(to) && from.is_scalable() == to.is_scalable();
        }
        (Trunc, Int(a), Int(b)) => a > b,
        (ZExt | SExt, Int(a), Int(b)) => a < b,
        (FpTrunc, Float(a), Float(b)) => a.bits() > b.bits(),
        (FpExt, Float(a), Float(b)) => a.bits() < b.bits(),
        (AddrSpaceCast, Ptr(a), Ptr(b)) => a != b,
        (FpToUi | FpToSi, Float(_), Int(_)) | (UiToFp | SiToFp, Int(_), Float(_)) => true,
        (PtrToInt | PtrToAddr, Ptr(_), Int(_)) | (IntToPtr, Int(_), Ptr(_)) => true,
        _ => false,
    };
    scalars_fit && shape(from) == shape(to)
}

fn check_mask(source: &Type, mask: &Operand) -> Result<(), String> {
    let is_vector = *mask.ty.scalar() == Type::Int(32) && mask.ty.as_vector().is_some();
    ensure!(
        is_vector && mask.ty.is_scalable() == source.is_scalable(),
        "`{}` is not a mask for `{source}`",
        mask.ty
    );
    let lanes = if source.is_scalable() { 1 } else { 2 * source.member_count().unwrap_or(0) };
    let is_lane = |index: &Constant| match index {
        Constant::Int(bits) => bits.to_u64().is_some_and(|index| index < lanes),
        other => matches!(other, Constant::Zero | Constant::Undef | Constant::Poison),
    };
    let in_range = mask.as_constant().is_some_and(|constant| match constant {
        Constant::Aggregate(indices) => indices.iter().all(is_lane),
        Constant::Splat(index) => is_lane(index),
        other => is_lane(other),
    });
    ensure!(in_range, "a mask must be a constant whose elements are poison or below {lanes}");
    Ok(())
}

/// The type that one index of a `getelementptr` leads to.
fn step_into<'t>(ty: &'t Type, index: &Operand) -> Result<&'t Type, String> {
    let Type::Struct(_) = ty else {
        return ty.member(0).ok_or_else(|| format!("`{ty}` has no members to index"));
    };
    let scalar = index.ty.scalar();
    let field = match index.as_constant() {
        Some(Constant::Aggregate(lanes)) if lanes.iter().any(|lane| *lane != lanes[0]) => None,
        Some(constant) if index.ty.as_vector().is_some() => constant.member(0, scalar),
        constant => constant.cloned(),
    };
    match field {
        Some(Constant::Int(field)) if *scalar == Type::Int(32) => {
            field.to_u64().and_then(|field| ty.member(field))
        }
        _ => None,
    }
    .ok_or_else(|| format!("an index into `{ty}` must be a constant `i32` that names a field"))
}
