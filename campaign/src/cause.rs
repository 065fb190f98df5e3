//! What failures have in common when they come from one bug.

use crate::{Recipe, shape, store};
use irref_ir::{Constant, Function, Module, Op};
use irref_semantics::{Counterexample, Mismatch};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fmt;

/// Failures with equal causes are filed as one. It names no version, so that it can be known across them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cause {
    /// A pass, or a target and its instruction selector.
    pub culprit: String,
    pub symptom: String,
    /// The kinds of instruction that were miscompiled.
    pub instructions: Vec<String>,
}

impl Cause {
    pub fn id(&self) -> String {
        store::digest(self.to_string().as_bytes())
    }

    pub(crate) fn new(culprit: &str, symptom: &str) -> Cause {
        Cause { culprit: culprit.into(), symptom: symptom.into(), instructions: Vec::new() }
    }

    /// The cause of a miscompilation of `source`, which should be reduced. Where there is a `target`, the
    /// instructions that it still has are bystanders.
    pub(crate) fn of_mismatch(
        culprit: &str,
        found: &Counterexample,
        source: &Module,
        target: Option<&Module>,
    ) -> Cause {
        let symptom = match found.mismatch {
            Mismatch::Memory | Mismatch::Events if found.message.contains("poison") => "new poison",
            Mismatch::Value | Mismatch::Memory | Mismatch::Events => "wrong value",
            Mismatch::Poison | Mismatch::Undef => "new poison",
            Mismatch::Ub | Mismatch::End => "new UB",
            Mismatch::Signature => "changed signature",
            Mismatch::Abi => "broken calling convention",
        };
        if found.mismatch == Mismatch::Abi {
            let words =
                found.message.split(' ').filter(|word| !word.starts_with("0x") && !word.contains('@'));
            return Cause::new(culprit, &format!("{symptom}: {}", words.collect::<Vec<_>>().join(" ")));
        }
        let rewritten = target.map(|target| families(shape::rewritten(ops(source), ops(target))));
        let families = rewritten.filter(|it| !it.is_empty()).unwrap_or_else(|| families(ops(source)));
        Cause {
            instructions: families.into_iter().map(String::from).collect(),
            ..Cause::new(culprit, symptom)
        }
    }

    /// The cause of a wrong value, if the reduced `source` takes nothing and operates on constants. Most passes
    /// and back ends fold those with the same code.
    pub(crate) fn of_folding(source: &Module) -> Option<Cause> {
        source
            .functions
            .iter()
            .all(|function| function.is_declaration() || function.params.is_empty())
            .then_some(())?;
        let all = ops(source).flat_map(|op| [op].into_iter().chain(expressions(op)));
        let family = families(all.filter(|op| is_foldable(op))).pop_first()?;
        Some(Cause { instructions: vec![family.into()], ..Cause::new("constant folding", "wrong value") })
    }

    /// The cause of a crash, from its message without the names and numbers that vary.
    pub(crate) fn of_crash(culprit: &str, message: &str) -> Cause {
        let mut lines = message.lines().map(str::trim);
        let telling = lines.clone().find(|line| line.contains("ERROR") || line.contains("Assertion"));
        let line = telling.or(lines.next()).unwrap_or_default();
        // Whichever user of a broken value the verifier meets first says nothing about the cause.
        let line = line.split_inclusive("output is invalid").next().unwrap_or(line);
        let line = line.split_inclusive(irref_llvm::HANG).next().unwrap_or(line);
        let is_flag = |word: &str| irref_ir::Flags::KEYWORDS.iter().any(|flag| flag.1 == word);
        let varies =
            |word: &str| word.contains(|c: char| c.is_ascii_digit() || "%@,=".contains(c)) || is_flag(word);
        let words: Vec<&str> = line.split_whitespace().filter(|word| !varies(word)).take(16).collect();
        Cause::new(culprit, &words.join(" "))
    }

    /// Whether `module` has every kind of instruction that this cause needs.
    pub(crate) fn fits(&self, module: &Module) -> bool {
        let families = families(ops(module));
        self.instructions.iter().all(|needed| families.contains(needed.as_str()))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.culprit, self.symptom)?;
        if self.instructions.is_empty() { Ok(()) } else { write!(f, " ({})", self.instructions.join(", ")) }
    }
}

fn expressions(op: &Op) -> impl Iterator<Item = &Op> {
    op.operands().filter_map(|operand| match operand.as_constant() {
        Some(Constant::Expr(expression)) => Some(&**expression),
        _ => None,
    })
}

fn is_foldable(op: &Op) -> bool {
    matches!(op, Op::Cast { .. } | Op::Binary { .. })
        && op.operands().all(|operand| operand.as_constant().is_some())
}

/// The pass or back end that a recipe names, without its parameters.
pub(crate) fn culprit(recipe: &Recipe) -> String {
    match recipe {
        Recipe::Optimize { passes, .. } if !passes.is_empty() && !passes.starts_with("default") => {
            passes.split(['<', '>']).step_by(2).collect()
        }
        other => other.to_string(),
    }
}

pub(crate) fn ops(module: &Module) -> impl Iterator<Item = &Op> {
    module.functions.iter().flat_map(Function::instructions).map(|instruction| &instruction.op)
}

fn families<'m>(ops: impl IntoIterator<Item = &'m Op>) -> BTreeSet<&'m str> {
    ops.into_iter().filter_map(family).collect()
}

/// One name for kinds of instruction that compilers handle with the same code, and none for those that only
/// hold a program together.
fn family(op: &Op) -> Option<&str> {
    Some(match shape::kind(op) {
        "ret" | "br" | "unreachable" | "alloca" | "extractvalue" => return None,
        "add" | "sub" | "mul" | "and" | "or" | "xor" => "arithmetic",
        "shl" | "lshr" | "ashr" => "shift",
        "udiv" | "sdiv" | "urem" | "srem" => "division",
        "zext" | "sext" | "trunc" => "resize",
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => "float arithmetic",
        "fpext" | "fptrunc" => "float resize",
        "uitofp" | "sitofp" => "int to float",
        "fptoui" | "fptosi" => "float to int",
        "fptoui.sat" | "fptosi.sat" => "saturating float to int",
        "smin" | "smax" | "umin" | "umax" => "min/max",
        "minnum" | "maxnum" => "minnum/maxnum",
        "minimum" | "maximum" => "minimum/maximum",
        "minimumnum" | "maximumnum" => "minimumnum/maximumnum",
        "floor" | "ceil" | "round" | "roundeven" | "rint" | "nearbyint" => "rounding",
        "memcpy" | "memmove" => "memcpy",
        "fshl" | "fshr" => "funnel shift",
        "ctlz" | "cttz" => "count zeros",
        "scmp" | "ucmp" => "three-way compare",
        "ushl.sat" | "sshl.sat" => "saturating shift",
        kind if kind.ends_with(".sat") => "saturating arithmetic",
        kind if kind.ends_with(".with.overflow") => "with.overflow",
        kind if kind.starts_with("vector.reduce.f") => "float reduction",
        kind if kind.starts_with("vector.reduce.") => "reduction",
        kind => kind,
    })
}

/// Whether `undef` is written anywhere in `function`.
pub(crate) fn mentions_undef(function: &Function) -> bool {
    let operands = function.instructions().flat_map(|instruction| instruction.op.operands());
    operands.filter_map(|operand| operand.as_constant()).any(holds_undef)
}

pub(crate) fn holds_undef(constant: &Constant) -> bool {
    match constant {
        Constant::Aggregate(members) => members.iter().any(holds_undef),
        Constant::Splat(element) => holds_undef(element),
        other => *other == Constant::Undef,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crashes_that_differ_in_names_and_numbers_share_a_cause() {
        let cause = |detail: &str| {
            Cause::of_crash("x86_64", &format!("signal: 6\nLLVM ERROR: Cannot select: {detail}"))
        };
        assert_eq!(cause("0x55d0: f16 = fma t2, t4"), cause("0x7f11: v4f16 = fma t12, t9"));
        assert_ne!(cause("0x55d0: f16 = fma t2, t4"), cause("0x55d0: f16 = frem t2, t4"));
    }

    #[test]
    fn an_operation_on_constants_is_blamed_on_folding() {
        let cause = |params: &str, body: &str| {
            let source = irref_ir::parse(&format!("define i16 @f({params}) {{\n{body}\n}}")).unwrap();
            Cause::of_folding(&source).map(|cause| cause.to_string())
        };
        let expected = Some("constant folding: wrong value (bitcast)".into());
        assert_eq!(cause("", "%r = bitcast <2 x i8> splat (i8 1) to i16\nret i16 %r"), expected);
        assert_eq!(cause("", "ret i16 bitcast (<2 x i8> splat (i8 1) to i16)"), expected);
        assert_eq!(cause("i16 %x", "%c = add i16 1, 2\n%r = mul i16 %c, %x\nret i16 %r"), None);
    }

    #[test]
    fn a_culprit_has_no_parameters() {
        assert_eq!(culprit(&Recipe::passes("function(loop(a<x;y>,b<z>))")), "function(loop(a,b))");
    }
}
