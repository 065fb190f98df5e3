//! Writing a goal as an SMT-LIB 2 script. Every term is a bit vector there too.

use rustc_hash::FxHashSet;

use super::reply::questions;
use crate::float::{FloatOp, soft};
use crate::node::{Node, Op};
use crate::walk::{Images, subterms};
use crate::{Format, Rounding, Term};

pub(super) struct Script {
    pub text: String,
    /// The variables and applications whose values it asks for.
    pub inputs: Vec<Term>,
}

pub(super) fn write(goal: Term, inner: &[Vec<Term>]) -> Script {
    let goal = Images::of(&subterms(&[goal]), |_, node, _| expressible(node)).get(goal);
    let quantified: Vec<Term> = inner.concat();
    let mut bound: FxHashSet<Term> = quantified.iter().copied().collect();
    let (mut text, mut inputs, mut functions) = (String::new(), Vec::new(), FxHashSet::default());
    // Terms that depend on a quantified variable are bound inside the assertion.
    let (mut lets, mut conditions) = (Vec::new(), vec![holds(goal)]);
    let mut has_floats = false;
    for term in subterms(&[goal]) {
        let node = term.node();
        if node.operands().iter().any(|operand| bound.contains(operand)) {
            bound.insert(term);
        }
        let (own, is_bound) = (name(term), bound.contains(&term));
        inputs.extend((matches!(node.op, Op::Variable(_) | Op::Apply(_)) && !is_bound).then_some(term));
        let value = match node.op {
            Op::Rest => continue,
            Op::Variable(_) if is_bound => continue,
            Op::Variable(_) => {
                text += &declaration(&own, &[], node.width);
                continue;
            }
            Op::Apply(symbol) => {
                let arguments = node.arguments();
                let function =
                    arguments.iter().fold(format!("f{symbol}"), |f, x| format!("{f}_{}", x.width()));
                if functions.insert(function.clone()) {
                    text += &declaration(&function, &arguments, node.width);
                }
                application(&function, &arguments)
            }
            Op::Float(FloatOp::ToInt { signed }, format) => {
                has_floats = true;
                let function = if signed { "fp.to_sbv" } else { "fp.to_ubv" };
                format!("((_ {function} {}) RTZ {})", node.width, float(format, &name(node.args[0])))
            }
            // The standard has no function from a float to its bits, so they are declared and then tied down.
            Op::Float(op, format) => {
                has_floats = true;
                let to = if let FloatOp::Convert(to) = op { to } else { format };
                let (result, nan) = (float_operation(op, format, node.args), name(to.quiet_nan()));
                conditions.push(format!(
                    "(let ((r {result})) (ite (fp.isNaN r) (= {own} {nan}) (= {} r)))",
                    float(to, &own)
                ));
                let arguments = if is_bound { &quantified[..] } else { &[] };
                text += &declaration(&format!("{own}_bits"), arguments, node.width);
                application(&format!("{own}_bits"), arguments)
            }
            _ => operation(&node),
        };
        match is_bound {
            true => lets.push(format!("(let (({own} {value}))\n")),
            false => text += &format!("(define-fun {own} () {} {value})\n", sort(node.width)),
        }
    }
    let binders = inner.iter().zip(["forall", "exists"].iter().cycle()).map(|(block, quantifier)| {
        format!(
            "({quantifier} ({})\n",
            spaced(block, |variable| format!("({} {})", name(variable), sort(variable.width())))
        )
    });
    let openings: Vec<String> = binders.chain(lets).collect();
    text += &format!(
        "(assert {}(and true {}){})\n(check-sat)\n",
        openings.concat(),
        conditions.join("\n"),
        ")".repeat(openings.len())
    );
    let asked: Vec<Term> =
        inputs.iter().flat_map(|&input| questions(input)).filter(|term| !term.is_const()).collect();
    if !asked.is_empty() {
        text += &format!("(get-value ({}))\n", spaced(&asked, name));
    }
    let logic = match (inner.is_empty() && functions.is_empty(), has_floats) {
        (true, false) => "QF_BV",
        (true, true) => "QF_BVFP",
        _ => "ALL",
    };
    Script { text: format!("(set-option :produce-models true)\n(set-logic {logic})\n{text}"), inputs }
}

/// What to write in place of a float operation that the standard lacks, or leaves open in part.
fn expressible(node: &Node) -> Option<Term> {
    let (Op::Float(op, format), [a, b, _]) = (node.op, node.args) else { return None };
    let convert = |x, from, to: Format| {
        soft::definition(FloatOp::Convert(to), from, to.width(), [x, Term::NONE, Term::NONE])
    };
    match op {
        // A remainder is exact, so a wider format gives the same.
        FloatOp::Rem if format == Format::X87 => {
            let wide = Format::Quad;
            convert(wide.rem(convert(a, format, wide)?, convert(b, format, wide)?), wide, format)
        }
        FloatOp::Ldexp | FloatOp::Convert(Format::X87) => soft::definition(op, format, node.width, node.args),
        _ if format == Format::X87 => soft::definition(op, format, node.width, node.args),
        FloatOp::ToInt { signed } => Some(
            format
                .fits_int(a, node.width, signed)
                .select(node.build(), format.saturated(a, node.width, signed)),
        ),
        _ => None,
    }
}

fn name(term: Term) -> String {
    match term.to_big() {
        Some(value) => format!("(_ bv{value} {})", term.width()),
        None => format!("t{}", term.index().expect("a stored term")),
    }
}

fn sort(width: u32) -> String {
    format!("(_ BitVec {width})")
}

fn holds(term: Term) -> String {
    format!("(= {} #b1)", name(term))
}

fn spaced(terms: &[Term], write: impl Fn(Term) -> String) -> String {
    terms.iter().map(|&term| write(term)).collect::<Vec<_>>().join(" ")
}

fn declaration(function: &str, arguments: &[Term], width: u32) -> String {
    format!("(declare-fun {function} ({}) {})\n", spaced(arguments, |x| sort(x.width())), sort(width))
}

fn application(function: &str, arguments: &[Term]) -> String {
    if arguments.is_empty() { function.into() } else { format!("({function} {})", spaced(arguments, name)) }
}

fn operation(node: &Node) -> String {
    let width = node.args[0].width();
    let [a, b, c] = node.args.map(name);
    let number = |value: u32| name(Term::constant(width, value.into()));
    let slice = |low: u32, count: u32| format!("((_ extract {} {low}) {a})", low + count - 1);
    let test = |condition: String| format!("(ite {condition} #b1 #b0)");
    let overflows = |operation: &str, extension: &str, extra: u32| {
        let wide = |x: &str| format!("((_ {extension}_extend {extra}) {x})");
        let narrow = wide(&format!("({operation} {a} {b})"));
        test(format!("(distinct ({operation} {} {}) {narrow})", wide(&a), wide(&b)))
    };
    let chain = |operation: &str, parts: Vec<String>| {
        let openings = format!("({operation} ").repeat(parts.len() - 1);
        format!(
            "{openings}{}{}",
            parts[0],
            parts[1..].iter().map(|part| format!(" {part})")).collect::<String>()
        )
    };
    let first_set = |place: &dyn Fn(u32) -> u32| {
        let arms =
            (0..width).map(|count| format!("(ite (= {} #b1) {} ", slice(place(count), 1), number(count)));
        format!("{}{}{}", arms.collect::<String>(), number(width), ")".repeat(width as usize))
    };
    match node.op {
        Op::Eq => format!("(bvcomp {a} {b})"),
        Op::Ult => test(format!("(bvult {a} {b})")),
        Op::Slt => test(format!("(bvslt {a} {b})")),
        Op::SAddOverflows => overflows("bvadd", "sign", 1),
        Op::SSubOverflows => overflows("bvsub", "sign", 1),
        Op::UMulOverflows => overflows("bvmul", "zero", width),
        Op::SMulOverflows => overflows("bvmul", "sign", width),
        Op::Ctpop => chain(
            "bvadd",
            (0..width).map(|i| format!("((_ zero_extend {}) {})", width - 1, slice(i, 1))).collect(),
        ),
        Op::Ctlz => first_set(&|count| width - 1 - count),
        Op::Cttz => first_set(&|count| count),
        Op::Bswap => chain("concat", (0..width / 8).map(|i| slice(8 * i, 8)).collect()),
        Op::BitReverse => chain("concat", (0..width).map(|i| slice(i, 1)).collect()),
        Op::Select => format!("(ite (= {a} #b1) {b} {c})"),
        Op::Extract(low) => slice(low, node.width),
        Op::Concat => format!("(concat {a} {b})"),
        Op::ZExt => format!("((_ zero_extend {}) {a})", node.width - width),
        Op::SExt => format!("((_ sign_extend {}) {a})", node.width - width),
        // The remaining operations are named as the standard names them.
        op => application(&format!("bv{op:?}").to_lowercase(), node.operands()),
    }
}

fn converter(function: &str, format: Format) -> String {
    format!("(_ {function} {} {})", format.exponent_bits(), format.precision())
}

fn float(format: Format, bits: &str) -> String {
    format!("({} {bits})", converter("to_fp", format))
}

fn float_operation(op: FloatOp, format: Format, args: [Term; 3]) -> String {
    let [a, b, c] = args.map(|operand| float(format, &name(operand)));
    match op {
        FloatOp::Add => format!("(fp.add RNE {a} {b})"),
        FloatOp::Mul => format!("(fp.mul RNE {a} {b})"),
        FloatOp::Div => format!("(fp.div RNE {a} {b})"),
        FloatOp::Fma => format!("(fp.fma RNE {a} {b} {c})"),
        FloatOp::Sqrt => format!("(fp.sqrt RNE {a})"),
        // The standard's remainder is that of the nearest quotient, and C's that of the truncated one.
        FloatOp::Rem => format!(
            "(let ((n (fp.rem (fp.abs {a}) (fp.abs {b})))) \
             (let ((m (ite (fp.isNegative n) (fp.add RNE n (fp.abs {b})) n))) (ite (fp.isNegative {a}) (fp.neg m) m)))"
        ),
        FloatOp::Round(rounding) => {
            let mode = match rounding {
                Rounding::Floor => "RTN",
                Rounding::Ceil => "RTP",
                Rounding::Trunc => "RTZ",
                Rounding::NearestAway => "RNA",
                Rounding::NearestEven => "RNE",
            };
            format!("(fp.roundToIntegral {mode} {a})")
        }
        FloatOp::Convert(to) => format!("({} RNE {a})", converter("to_fp", to)),
        FloatOp::FromInt { signed } => {
            format!(
                "({} RNE {})",
                converter(if signed { "to_fp" } else { "to_fp_unsigned" }, format),
                name(args[0])
            )
        }
        FloatOp::Ldexp | FloatOp::ToInt { .. } => unreachable!("{op:?} is written in another way"),
    }
}
