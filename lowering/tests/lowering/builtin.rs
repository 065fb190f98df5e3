//! The built-in back ends.

use crate::*;
use irref_lowering::{Builtin, listing};
use irref_semantics::{Dialect, PRESETS};

/// Below, at and above each size of register, and several registers.
const WIDTHS: [u32; 10] = [1, 5, 8, 16, 32, 33, 64, 65, 128, 200];

/// A function for each width and each body, in which `iN` stands for the type.
fn at_every_width(bodies: impl IntoIterator<Item = String>) -> Module {
    let mut ir = String::new();
    for (index, body) in bodies.into_iter().enumerate() {
        for width in WIDTHS {
            let function = format!(
                "define iN @f{index}.iN(iN noundef %a, iN noundef %b, iN noundef %c) {{\n{body}\nret iN %r\n}}\n"
            );
            ir += &function.replace("iN", &format!("i{width}"));
        }
    }
    parse(&LLVM.to_text(ir.as_bytes()).unwrap())
}

fn dialect(rule: &str, value: &str) -> Dialect {
    let mut dialect = Dialect::LLVM;
    dialect.set(rule, value).unwrap();
    dialect
}

fn assert_honours(target: Target, dialect: Dialect, module: &Module) {
    assert_all_tested(&Builtin::new(target, dialect), module, &Options { dialect, ..quick() });
}

fn every_dialect_is_honoured(target: Target) {
    let operations = ["add nsw", "sub nsw", "mul nsw", "sdiv", "udiv", "srem", "urem", "shl", "lshr", "ashr"];
    let module = at_every_width(operations.map(|operation| format!("%r = {operation} iN %a, %b")));
    let presets = PRESETS.iter().map(|name| Dialect::preset(name).unwrap());
    let others = [
        dialect("signed_overflow", "zero"),
        dialect("signed_overflow", "trap"),
        dialect("division_by_zero", "poison"),
        dialect("division_overflow", "poison"),
    ];
    presets.chain(others).for_each(|dialect| assert_honours(target, dialect, &module));
}

fn every_integer_operation_is_right(target: Target) {
    let plain = ["add", "sub", "mul", "and", "or", "xor"].map(|it| format!("%r = {it} iN %a, %b"));
    let comparisons = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
        .map(|it| format!("%t = icmp {it} iN %a, %b\n%r = select i1 %t, iN %c, iN %a"));
    let call = |name: &str, args: &str| format!("%r = call iN @llvm.{name}.iN({args})");
    let binary = [
        "smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat",
        "ushl.sat",
    ]
    .map(|it| call(it, "iN %a, iN %b"));
    let flagged = ["abs", "ctlz", "cttz"].map(|it| call(it, "iN %a, i1 false"));
    let unary = ["ctpop", "bitreverse"].map(|it| call(it, "iN %a"));
    let funnels = ["fshl", "fshr"].map(|it| call(it, "iN %a, iN %b, iN %c"));
    let overflows = ["sadd", "uadd", "ssub", "usub", "smul", "umul"].map(|it| {
        format!(
            "%p = call {{iN, i1}} @llvm.{it}.with.overflow.iN(iN %a, iN %b)
             %v = extractvalue {{iN, i1}} %p, 0
             %o = extractvalue {{iN, i1}} %p, 1
             %r = select i1 %o, iN %c, iN %v"
        )
    });
    let bodies = [&plain[..], &comparisons, &binary, &flagged, &unary, &funnels, &overflows].concat();
    assert_honours(target, Dialect::LLVM, &at_every_width(bodies));
}

fn memory_calls_and_control_flow_are_right(target: Target) {
    let module = parse(INTEGER_PROGRAMS);
    let overlapping = "%p = alloca [2 x iN]
                       store iN %a, ptr %p
                       %q = getelementptr i8, ptr %p, i64 1
                       store iN %b, ptr %q, align 1
                       store iN %c, ptr %p
                       %r = load iN, ptr %p";
    assert_honours(target, Dialect::LLVM, &at_every_width([overlapping.into()]));
    for dialect in [Dialect::LLVM, Dialect::preset("java").unwrap(), dialect("misaligned_access", "trap")] {
        assert_honours(target, dialect, &module);
    }
}

fn code_for_one_dialect_is_wrong_under_another(target: Target) {
    let module =
        parse("define i32 @f(i32 noundef %a, i32 noundef %b) {\n%q = sdiv i32 %a, %b\nret i32 %q\n}");
    let [traps, gives_zero] = ["x86-64", "aarch64"].map(|name| Dialect::preset(name).unwrap());
    for (compiled, dialect) in [(traps, gives_zero), (gives_zero, traps)] {
        let options = Options { dialect, ..Options::default() };
        let outcomes =
            Checker::default().check(&Builtin::new(target, compiled), &module, &["f"], &options).unwrap();
        assert!(matches!(outcomes[..], [Outcome::Verdict(Verdict::Fails(_))]), "{outcomes:?}");
    }
}

fn what_it_cannot_compile_is_unsupported_and_the_rest_is_checked(target: Target) {
    let module = parse(
        "define i32 @float(i32 %a) {
           %f = sitofp i32 %a to float
           %r = bitcast float %f to i32
           ret i32 %r
         }
         define i32 @caller(i32 %a) {
           %r = call i32 @float(i32 %a)
           ret i32 %r
         }
         define i32 @plain(i32 %a) {
           ret i32 %a
         }",
    );
    let outcomes = Checker::default()
        .check(&Builtin::new(target, Dialect::LLVM), &module, &names(&module), &quick())
        .unwrap();
    for outcome in &outcomes[..2] {
        let Outcome::Verdict(Verdict::Unsupported(unsupported)) = outcome else { panic!("{outcome:?}") };
        assert_eq!(unsupported.to_string(), "in the built-in back end, the type `float` on line 2");
    }
    assert!(matches!(outcomes[2], Outcome::Verdict(Verdict::Tested(_))));
}

on_both_targets! {
    every_dialect_is_honoured
    every_integer_operation_is_right
    memory_calls_and_control_flow_are_right
    code_for_one_dialect_is_wrong_under_another
    what_it_cannot_compile_is_unsupported_and_the_rest_is_checked
}

#[test]
fn a_rule_costs_nothing_where_the_processor_follows_it() {
    let module = parse("define i32 @f(i32 %a, i32 %b) {\n%q = sdiv i32 %a, %b\nret i32 %q\n}");
    let mnemonics = |target, preset| {
        let lines =
            listing(&Builtin::new(target, Dialect::preset(preset).unwrap()), &LLVM, &module, "f").unwrap();
        lines.iter().map(|line| line.text.split_whitespace().next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(mnemonics(Target::AArch64, "aarch64"), ["sdiv", "ret"]);
    for (target, own, other) in
        [(Target::X86_64, "x86-64", "aarch64"), (Target::AArch64, "aarch64", "x86-64")]
    {
        assert_eq!(mnemonics(target, own), mnemonics(target, "llvm"));
        assert!(mnemonics(target, other).len() > mnemonics(target, own).len());
    }
}
