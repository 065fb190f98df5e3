//! The arithmetic that compiled code leaves to libgcc, compiler-rt and libm, by the names that they give it.

use crate::Target;
use irref_ir::{FloatKind, Type};
use irref_terms::{Format, Rounding, Term};

/// A function of its arguments alone. It gives `None` where it traps.
pub struct Arithmetic {
    pub params: Vec<Type>,
    pub result: Type,
    pub compute: Box<Compute>,
    /// A second result, an `int` to be stored through the last argument.
    pub stored: Option<Box<Compute>>,
}

pub type Compute = dyn Fn(&[Term]) -> Option<Term> + Send;

fn routine(
    params: &[&Type],
    result: &Type,
    compute: impl Fn(&[Term]) -> Term + Send + 'static,
) -> Option<Arithmetic> {
    let params = params.iter().copied().cloned().collect();
    Some(Arithmetic {
        params,
        result: result.clone(),
        compute: Box::new(move |args| Some(compute(args))),
        stored: None,
    })
}

const INT: Type = Type::Int(32);

/// GCC's names for machine modes.
fn float_mode(mode: &str) -> Option<(Type, Format)> {
    let (kind, format) = match mode {
        "hf" => (FloatKind::Half, Format::Half),
        "bf" => (FloatKind::BFloat, Format::BFloat),
        "sf" => (FloatKind::Float, Format::Single),
        "df" => (FloatKind::Double, Format::Double),
        "xf" => (FloatKind::X86Fp80, Format::X87),
        "tf" => (FloatKind::Fp128, Format::Quad),
        _ => return None,
    };
    Some((Type::Float(kind), format))
}

fn int_mode(mode: &str) -> Option<u32> {
    [("si", 32), ("di", 64), ("ti", 128)].into_iter().find(|(name, _)| *name == mode).map(|(_, bits)| bits)
}

pub fn lookup(target: Target, name: &str) -> Option<Arithmetic> {
    let Some(name) = name.strip_prefix("__") else {
        let long_double = if target == Target::X86_64 { "xf" } else { "tf" };
        let suffixes = [("", "df"), ("f", "sf"), ("l", long_double), ("f128", "tf")];
        return suffixes
            .into_iter()
            .find_map(|(suffix, mode)| libm(name.strip_suffix(suffix)?, float_mode(mode)?))
            .or_else(|| libc(name));
    };
    // An operation, one or two modes, and perhaps the number of operands.
    let name = name.trim_end_matches(['2', '3']);
    let (operation, mode) = name.split_at_checked(name.len().checked_sub(2)?)?;
    let conversion = || {
        let (operation, from) = operation.split_at_checked(operation.len().checked_sub(2)?)?;
        conversion(operation, from, mode)
    };
    (int_mode(mode).and_then(|bits| integer(operation, bits)))
        .or_else(|| soft_float(operation, float_mode(mode)?))
        .or_else(conversion)
}

fn integer(operation: &str, bits: u32) -> Option<Arithmetic> {
    let ty = &Type::Int(bits);
    let shift = |by: fn(Term, Term) -> Term| routine(&[ty, &INT], ty, move |x| by(x[0], x[1].resize(bits)));
    let divide = |by: fn(Term, Term) -> Term| {
        let compute = Box::new(move |x: &[Term]| x[1].is_nonzero().is_true().then(|| by(x[0], x[1])));
        Some(Arithmetic { params: vec![ty.clone(); 2], result: ty.clone(), compute, stored: None })
    };
    match operation {
        "div" => divide(Term::sdiv),
        "udiv" => divide(Term::udiv),
        "mod" => divide(Term::srem),
        "umod" => divide(Term::urem),
        "mul" => routine(&[ty, ty], ty, |x| x[0] * x[1]),
        "ashl" => shift(Term::shl),
        "lshr" => shift(Term::lshr),
        "ashr" => shift(Term::ashr),
        "popcount" => routine(&[ty], &INT, |x| x[0].ctpop().resize(32)),
        _ => None,
    }
}

fn soft_float(operation: &str, (ty, format): (Type, Format)) -> Option<Arithmetic> {
    let ty = &ty;
    let binary = |op: fn(Format, Term, Term) -> Term| routine(&[ty, ty], ty, move |x| op(format, x[0], x[1]));
    let unordered = move |x: &[Term]| format.is_nan(x[0]) | format.is_nan(x[1]);
    let order = |if_unordered: i64| {
        routine(&[ty, ty], &INT, move |x| {
            let sign = format.less(x[1], x[0]).zext(32) - format.less(x[0], x[1]).zext(32);
            unordered(x).select(Term::signed(32, if_unordered), sign)
        })
    };
    match operation {
        "add" => binary(Format::add),
        "sub" => binary(Format::sub),
        "mul" => binary(Format::mul),
        "div" => binary(Format::div),
        "eq" | "ne" | "lt" | "le" => order(1),
        "gt" | "ge" => order(-1),
        "powi" => {
            let pow = approximate("pow", ty, Format::Double)?.compute;
            routine(&[ty, &INT], ty, move |x| {
                let power = pow(&[format.convert(x[0], Format::Double), Format::Double.from_int(x[1], true)]);
                Format::Double.convert(power.expect("it does not trap"), format)
            })
        }
        "unord" => routine(&[ty, ty], &INT, move |x| unordered(x).zext(32)),
        _ => None,
    }
}

fn conversion(operation: &str, from: &str, to: &str) -> Option<Arithmetic> {
    match operation {
        "extend" | "trunc" => {
            let ((from_type, from), (to_type, to)) = (float_mode(from)?, float_mode(to)?);
            routine(&[&from_type], &to_type, move |x| {
                from.is_nan(x[0]).select(convert_nan(x[0], from, to), from.convert(x[0], to))
            })
        }
        "fix" | "fixuns" => {
            let ((ty, format), bits, signed) = (float_mode(from)?, int_mode(to)?, operation == "fix");
            routine(&[&ty], &Type::Int(bits), move |x| format.to_int(x[0], bits, signed))
        }
        "float" | "floatun" => {
            let (bits, (ty, format), signed) = (int_mode(from)?, float_mode(to)?, operation == "float");
            routine(&[&Type::Int(bits)], &ty, move |x| format.from_int(x[0], signed))
        }
        _ => None,
    }
}

/// The libraries keep a NaN's sign and the top of its payload. Code that only moves a `half` relies on that.
fn convert_nan(nan: Term, from: Format, to: Format) -> Term {
    let (from_bits, to_bits) = (from.precision() - 1, to.precision() - 1);
    let payload = nan.trunc(from_bits).concat(Term::zero(to_bits)).extract(from_bits, to_bits);
    let magnitude = to.quiet_nan() | payload.zext(to.width());
    nan.is_negative().select(to.negate(magnitude), magnitude)
}

fn libm(name: &str, (ty, format): (Type, Format)) -> Option<Arithmetic> {
    let ty = &ty;
    let round = |rounding| routine(&[ty], ty, move |x| format.round(x[0], rounding));
    let to_long = |rounding| {
        routine(&[ty], &Type::Int(64), move |x| format.to_int(format.round(x[0], rounding), 64, true))
    };
    // `gives_nan` says of an operand that it makes the result a NaN. Any other NaN is passed over.
    let extreme = |greatest: bool, gives_nan: fn(Format, Term) -> Term| {
        routine(&[ty, ty], ty, move |x| {
            let (a, b) = (x[0], x[1]);
            let below = format.less(a, b) | format.equal(a, b) & a.is_negative();
            let chosen = (format.is_nan(b) | !format.is_nan(a) & (below ^ Term::bool(greatest))).select(a, b);
            (gives_nan(format, a) | gives_nan(format, b) | format.is_nan(chosen))
                .select(format.quiet_nan(), chosen)
        })
    };
    let sign = move || Term::signed_min(format.width());
    match name {
        "sqrt" => routine(&[ty], ty, move |x| format.sqrt(x[0])),
        "fma" => routine(&[ty, ty, ty], ty, move |x| format.fma(x[0], x[1], x[2])),
        "fmod" => routine(&[ty, ty], ty, move |x| format.rem(x[0], x[1])),
        "ldexp" | "scalbn" => routine(&[ty, &INT], ty, move |x| format.ldexp(x[0], x[1])),
        "frexp" => {
            let fraction =
                routine(&[ty, &Type::PTR], ty, move |x| format.ldexp(x[0], -exponent(format, x[0])))?;
            Some(Arithmetic { stored: Some(Box::new(move |x| Some(exponent(format, x[0])))), ..fraction })
        }
        "fabs" => routine(&[ty], ty, move |x| x[0] & !sign()),
        "copysign" => routine(&[ty, ty], ty, move |x| x[0] & !sign() | x[1] & sign()),
        "floor" => round(Rounding::Floor),
        "ceil" => round(Rounding::Ceil),
        "trunc" => round(Rounding::Trunc),
        "round" => round(Rounding::NearestAway),
        "rint" | "nearbyint" | "roundeven" => round(Rounding::NearestEven),
        "lround" | "llround" => to_long(Rounding::NearestAway),
        "lrint" | "llrint" => to_long(Rounding::NearestEven),
        "fmin" | "fmax" => extreme(name == "fmax", Format::is_signalling),
        "fminimum" | "fmaximum" => extreme(name == "fmaximum", Format::is_nan),
        "fminimum_num" | "fmaximum_num" => extreme(name == "fmaximum_num", |_, _| Term::FALSE),
        _ => approximate(name, ty, format),
    }
}

/// The power of two that brings a finite number other than zero into [0.5, 1).
fn exponent(format: Format, x: Term) -> Term {
    let int = |value: u32| Term::constant(32, value.into());
    let scale = format.is_subnormal(x).select(int(format.precision()), int(0));
    let biased = format.ldexp(x, scale).extract(format.stored_bits(), format.exponent_bits()).zext(32);
    let is_special = format.is_zero(x) | format.is_nan(x) | format.is_infinite(x);
    is_special.select(int(0), biased - scale - int(format.bias() - 1))
}

/// The functions whose last bits no standard fixes, to the precision of a `double`.
fn approximate(name: &str, ty: &Type, format: Format) -> Option<Arithmetic> {
    let (arity, function): (_, fn(&[f64]) -> f64) = match name {
        "sin" => (1, |x| x[0].sin()),
        "cos" => (1, |x| x[0].cos()),
        "tan" => (1, |x| x[0].tan()),
        "asin" => (1, |x| x[0].asin()),
        "acos" => (1, |x| x[0].acos()),
        "atan" => (1, |x| x[0].atan()),
        "sinh" => (1, |x| x[0].sinh()),
        "cosh" => (1, |x| x[0].cosh()),
        "tanh" => (1, |x| x[0].tanh()),
        "exp" => (1, |x| x[0].exp()),
        "exp2" => (1, |x| x[0].exp2()),
        "exp10" => (1, |x| 10f64.powf(x[0])),
        "log" => (1, |x| x[0].ln()),
        "log2" => (1, |x| x[0].log2()),
        "log10" => (1, |x| x[0].log10()),
        "atan2" => (2, |x| x[0].atan2(x[1])),
        "pow" => (2, |x| x[0].powf(x[1])),
        _ => return None,
    };
    routine(&vec![ty; arity], ty, move |x| {
        let double =
            |&x| f64::from_bits(format.convert(x, Format::Double).to_u64().expect("it is a constant"));
        let result = function(&x.iter().map(double).collect::<Vec<_>>());
        Format::Double.convert(Term::constant(64, result.to_bits()), format)
    })
}

/// The functions of an integer that the semantics models.
fn libc(name: &str) -> Option<Arithmetic> {
    const LONG: Type = Type::Int(64);
    let first_set =
        |x: &[Term]| x[0].is_zero().select(x[0], x[0].cttz() + Term::one(x[0].width())).resize(32);
    let int = |value| Term::constant(32, value);
    let abs = |x: &[Term]| x[0].is_negative().select(-x[0], x[0]);
    match name {
        "abs" => routine(&[&INT], &INT, abs),
        "labs" | "llabs" => routine(&[&LONG], &LONG, abs),
        "ffs" => routine(&[&INT], &INT, first_set),
        "ffsl" | "ffsll" => routine(&[&LONG], &INT, first_set),
        "isdigit" => routine(&[&INT], &INT, move |x| (x[0] - int(b'0'.into())).ult(int(10)).zext(32)),
        "isascii" => routine(&[&INT], &INT, move |x| x[0].ult(int(128)).zext(32)),
        "toascii" => routine(&[&INT], &INT, move |x| x[0] & int(127)),
        _ => None,
    }
}
