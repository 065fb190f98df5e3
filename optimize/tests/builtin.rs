//! What the built-in passes write, and what they leave alone. The matrix judges whether it is right.

use irref_ir::{Module, parse};
use irref_optimize::builtin::PASSES;
use irref_optimize::{Builtin, Optimizer};

fn run(passes: &str, module: &Module) -> Module {
    Builtin::parse(passes).unwrap().optimize(module).unwrap()
}

#[track_caller]
fn leaves_alone(pass: &str, from: &str, to: &str) {
    let sample = PASSES.iter().find(|each| each.name == pass).unwrap().sample;
    assert!(sample.contains(from));
    let module = parse(&sample.replace(from, to)).unwrap();
    assert_eq!(run(pass, &module).to_string(), module.to_string());
}

#[test]
fn each_pass_rewrites_its_sample() {
    let mut outputs = String::new();
    for pass in PASSES {
        let source = parse(pass.sample).unwrap();
        let target = run(pass.name, &source);
        for function in source.functions.iter().filter(|function| !function.is_declaration()) {
            assert_ne!(target.function(function.name()), Some(function), "{}", pass.name);
        }
        outputs += &format!("; ---- {}\n{target}\n", pass.name);
    }
    insta::assert_snapshot!(outputs);
}

#[test]
fn any_two_passes_keep_any_sample_valid() {
    for sample in PASSES.iter().map(|pass| pass.sample).chain([TANGLE]) {
        let module = parse(sample).unwrap();
        for (first, second) in PASSES.iter().flat_map(|a| PASSES.iter().map(move |b| (a.name, b.name))) {
            run(&format!("{first},{second}"), &module);
        }
    }
}

/// Nested loops with two ways in, a shared exit, a repeated edge, and a cycle in dead code.
const TANGLE: &str = "define i8 @tangle(i1 %c, i8 %x, ptr noalias %p, ptr %q) {
entry:
  switch i8 %x, label %outer [ i8 1, label %side  i8 2, label %outer  i8 3, label %exit ]
side:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ 0, %entry ], [ 1, %side ], [ %j.next, %latch ], [ %self, %dead ]
  %v = load i8, ptr %p
  br label %inner
inner:
  %j = phi i8 [ %i, %outer ], [ %j.next, %inner ]
  %k = mul i8 %x, %x
  %l = add i8 %k, %i
  %j.next = add i8 %j, %l
  store i8 %v, ptr %q
  %same = icmp ne i8 %j.next, %x
  br i1 %same, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %leave
leave:
  %bad = urem i8 %j.next, 0
  br label %exit
dead:
  %self = and i8 %self, 0
  br label %outer
exit:
  %r = phi i8 [ 7, %entry ], [ %bad, %leave ]
  ret i8 %r
}";

#[test]
fn a_pass_needs_its_evidence() {
    leaves_alone("cancel-term", " nsw", "");
    leaves_alone("fold-divisor-test", "udiv i8 %sweets, %children", "udiv i8 %children, %sweets");
    leaves_alone("sink-division", "(i32 33)", "(i32 33) [ \"deopt\"(i8 %ratio) ]");
    leaves_alone("fold-or-one", "%x, 1", "%x, 0");
    leaves_alone("gvn-integers", "icmp eq", "icmp ne");
    leaves_alone("gvn-pointers", "icmp eq", "icmp ule");
    leaves_alone("unswitch", "br i1 %run", "br i1 %arrived");
    for pass in ["forward", "hoist"] {
        leaves_alone(&format!("{pass}-provenance"), "ptr @low,", "ptr @high,");
        leaves_alone(&format!("{pass}-tbaa"), "\"half\", !0", "\"half\", !1");
        leaves_alone(&format!("{pass}-noalias"), "noalias ", "");
        leaves_alone(&format!("{pass}-noalias"), "load i8", "load volatile i8");
    }
}

#[test]
fn erasing_stops_at_a_call_that_may_not_return() {
    let module = "declare void @unknown()
        define i8 @f() {\n  call void @unknown()\n  %q = udiv i8 1, 0\n  ret i8 %q\n}";
    let output = run("erase-before-ub", &parse(module).unwrap()).to_string();
    assert!(output.contains("call void @unknown()\n  unreachable"), "{output}");
}

#[test]
fn stages_are_the_passes_that_changed_something() {
    let module = parse(TANGLE).unwrap();
    let pipeline = Builtin::parse("fold-or-one, hoist-invariant,unswitch").unwrap();
    let stages = pipeline.stages(&module).unwrap();
    assert_eq!(stages.last().unwrap().pass, "builtin:unswitch");
    assert_eq!(stages.last().unwrap().ir, pipeline.optimize(&module).unwrap().to_string());
}

#[test]
fn a_misspelt_pass_gets_the_list() {
    let message = Builtin::parse("unswitch,gvn").unwrap_err().to_string();
    assert!(message.contains("`gvn`") && message.contains("gvn-integers, gvn-pointers"), "{message}");
}
