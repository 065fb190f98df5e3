//! The signatures of LangRef, "Intrinsic Functions", for those that work on plain values and memory.

use crate::*;

/// What one parameter or the result must be.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    /// The type at which the intrinsic is overloaded, the same in each slot: integers or a vector of them.
    Ints,
    /// Likewise with floats.
    Floats,
    /// The element of the overloaded type.
    Element,
    /// The overloaded type with its overflow bits.
    WithOverflow,
    /// One `i1` for each element of the overloaded type.
    Bools,
    /// Any integers, one for each element of the overloaded type.
    OtherInts,
    AnyInt,
    Pointer,
    Int(u32),
    /// An integer constant: an `immarg`.
    Immediate(u32),
    Void,
}

/// The result and the parameters of an intrinsic, by its name without `llvm.` and type suffixes.
fn signature(name: &str) -> Option<(Slot, &'static [Slot])> {
    use Slot::*;
    Some(match name {
        "ctpop" | "bswap" | "bitreverse" => (Ints, &[Ints]),
        "abs" | "ctlz" | "cttz" => (Ints, &[Ints, Immediate(1)]),
        "smin" | "smax" | "umin" | "umax" | "expect" => (Ints, &[Ints, Ints]),
        "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat" | "ushl.sat" => (Ints, &[Ints, Ints]),
        "fshl" | "fshr" => (Ints, &[Ints, Ints, Ints]),
        "smul.fix" | "umul.fix" | "smul.fix.sat" | "umul.fix.sat" => (Ints, &[Ints, Ints, Immediate(32)]),
        "scmp" | "ucmp" => (OtherInts, &[Ints, Ints]),
        _ if name.ends_with(".with.overflow") => (WithOverflow, &[Ints, Ints]),
        "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => {
            (Floats, &[Floats])
        }
        "canonicalize" | "sin" | "cos" | "tan" | "exp" | "exp2" | "log" | "log2" | "log10" => {
            (Floats, &[Floats])
        }
        "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" | "pow" => {
            (Floats, &[Floats, Floats])
        }
        "fma" | "fmuladd" => (Floats, &[Floats, Floats, Floats]),
        "ldexp" => (Floats, &[Floats, OtherInts]),
        "fptosi.sat" | "fptoui.sat" | "lround" | "llround" | "lrint" | "llrint" => (OtherInts, &[Floats]),
        "is.fpclass" => (Bools, &[Floats, Immediate(32)]),
        "vector.reduce.fadd" | "vector.reduce.fmul" => (Element, &[Element, Floats]),
        _ if name.starts_with("vector.reduce.f") => (Element, &[Floats]),
        _ if name.starts_with("vector.reduce.") => (Element, &[Ints]),
        "assume" => (Void, &[Int(1)]),
        "trap" | "debugtrap" | "donothing" | "sideeffect" => (Void, &[]),
        "memcpy" | "memmove" | "memcpy.inline" => (Void, &[Pointer, Pointer, AnyInt, Immediate(1)]),
        "memset" | "memset.inline" => (Void, &[Pointer, Int(8), AnyInt, Immediate(1)]),
        "lifetime.start" | "lifetime.end" => (Void, &[Pointer]),
        "objectsize" => (AnyInt, &[Pointer, Immediate(1), Immediate(1), Immediate(1)]),
        _ => return None,
    })
}

/// `umax` for `llvm.umax.v4i8`.
fn base_name(name: &str) -> &str {
    let is_type = |part: &str| {
        part.trim_start_matches(['i', 'f', 'b', 'p', 'c', 'n', 'x', 'v'])
            .starts_with(|next: char| next.is_ascii_digit())
    };
    let mut base = name.strip_prefix("llvm.").unwrap_or(name);
    while let Some((rest, _)) = base.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        base = rest;
    }
    base
}

pub(super) fn check_call(call: &Call, callee: &Function) -> Result<(), String> {
    let (name, ty) = (callee.name(), &call.ty);
    let is_as_declared = ty.result == callee.result && callee.param_types().eq(&ty.params);
    ensure!(is_as_declared, "`@{name}` is declared as `{}`, not `{ty}`", callee.ty());
    let base = base_name(name);
    let Some((result, params)) = signature(base) else { return Ok(()) };
    let position = params.iter().position(|slot| matches!(slot, Slot::Ints | Slot::Floats));
    let overloaded = position.and_then(|position| ty.params.get(position)).unwrap_or(&Type::Void);
    let fits = |slot: Slot, ty: &Type| match slot {
        Slot::Ints => ty == overloaded && ty.scalar().is_int(),
        Slot::Floats => ty == overloaded && ty.scalar().is_float(),
        Slot::Element => overloaded.as_vector().is_some() && ty == overloaded.scalar(),
        Slot::WithOverflow => {
            matches!(ty, Type::Struct(pair) if pair.fields == [overloaded.clone(), overloaded.with_scalar(Type::BOOL)])
        }
        Slot::Bools => *ty == overloaded.with_scalar(Type::BOOL),
        Slot::OtherInts => ty.scalar().is_int() && *ty == overloaded.with_scalar(ty.scalar().clone()),
        Slot::AnyInt => ty.is_int(),
        Slot::Pointer => ty.is_ptr(),
        Slot::Int(width) | Slot::Immediate(width) => *ty == Type::Int(width),
        Slot::Void => *ty == Type::Void,
    };
    let params_fit =
        params.len() == ty.params.len() && params.iter().zip(&ty.params).all(|(slot, ty)| fits(*slot, ty));
    let width_fits = match (base, ty.result.scalar()) {
        ("bswap", Type::Int(width)) => width % 16 == 0,
        ("scmp" | "ucmp", Type::Int(width)) => *width >= 2,
        _ => true,
    };
    ensure!(params_fit && width_fits && fits(result, &ty.result), "`@{name}` cannot have the type `{ty}`");
    for (index, (slot, arg)) in params.iter().zip(&call.args).enumerate() {
        let is_given = !matches!(slot, Slot::Immediate(_)) || arg.value.as_u64().is_some();
        ensure!(is_given, "argument {} of `@{name}` must be an integer constant", index + 1);
    }
    Ok(())
}
