//! What a verdict says besides its name, and the verdicts that take two modules or a budget.

use irref_ir::parse;
use irref_semantics::{Effort, Inputs, Options, Subject, Verdict, check, is_identical, replay};
use std::time::Duration;

fn with<T>(source: &str, target: &str, judge: impl FnOnce(Subject, Subject) -> T) -> T {
    let modules = [source, target].map(|text| parse(text).unwrap());
    let [source, target] = modules.each_ref().map(|module| Subject::named(module, "f").unwrap());
    judge(source, target)
}

fn options() -> Options {
    Options { timeout: Duration::from_secs(600), ..Options::default() }
}

fn verdict(source: &str, target: &str) -> Verdict {
    with(source, target, |source, target| check(source, target, &options()))
}

/// A function of `%x` and `%y` whose body ends by computing `%r`.
fn function(body: &str) -> String {
    format!("define i32 @f(i32 %x, i32 %y) {{\n{body}\nret i32 %r\n}}")
}

fn arguments(verdict: &Verdict) -> Vec<&str> {
    verdict.counterexample().unwrap().arguments.iter().map(|it| &*it.value).collect()
}

#[test]
fn names_do_not_count_for_identity() {
    let source = function("%sum = add i32 %x, 1\n%r = mul i32 %sum, %y");
    assert!(with(&source, &source.replace("%sum", "%next"), is_identical));
    assert!(!with(&source, &source.replace("add", "add nsw"), is_identical));
}

#[test]
fn a_proof_is_vacuous_only_if_the_source_always_has_ub() {
    let target = function("%r = udiv i32 %x, %y");
    for (source, vacuous) in [
        ("%r = udiv i32 %x, 0", true),
        ("%r = udiv exact i32 %x, %y", false),
        (
            "%a = udiv i32 1, %y\n%is = icmp eq i32 %y, 0\ncall void @llvm.assume(i1 %is)\n%r = add i32 %a, 0",
            true,
        ),
    ] {
        assert_eq!(verdict(&function(source), &target), Verdict::Proved { vacuous }, "{source}");
    }
    let [source, target] = ["%r = add i32 %x, %y", "%r = add i32 %y, %x"].map(function);
    assert_eq!(verdict(&source, &target), Verdict::Proved { vacuous: false });
}

#[test]
fn a_counterexample_has_the_simplest_arguments_that_fail() {
    let call =
        |body: &str| function(&format!("call void @g()\n{body}")) + "\ndeclare void @g() willreturn nounwind";
    let zero = call("%r = add i32 0, 0");
    assert_eq!(arguments(&verdict(&zero, &call("%r = add i32 0, 1"))), ["0", "0"]);
    assert_eq!(arguments(&verdict(&zero, &call("%r = add i32 %y, 0"))), ["0", "1"]);
    assert_eq!(arguments(&verdict(&zero, &call("%r = lshr i32 %x, 31"))), ["-1", "0"]);
}

#[test]
fn a_replay_judges_one_input() {
    let source = function("%r = add i32 %y, 1");
    let inputs: Inputs =
        verdict(&source, &function("%r = add i32 %y, 2")).counterexample().unwrap().inputs.clone();
    let replayed =
        |source: &str, target: &str| with(source, target, |s, t| replay(s, t, &inputs, &options()));
    assert_eq!(replayed(&source, &function("%r = add i32 %y, 3")).name(), "fails");
    assert_eq!(replayed(&source, &function("%r = sub i32 %y, -1")).name(), "tested");
    let assembler = function("%r = call i32 asm \"\", \"=r\"()");
    assert_eq!(replayed(&source, &assembler).name(), "unsupported");
    let undefined = replayed(&function("%r = udiv i32 1, 0"), &source);
    assert_eq!(undefined, Verdict::Inconclusive("the source has UB on this input".into()));
    let endless = function("%r = call i32 @f(i32 %x, i32 %y)");
    for (source, target) in [(&endless, &source), (&source, &endless), (&endless, &endless)] {
        assert_eq!(
            replayed(source, target),
            Verdict::Inconclusive("the run did not end within the budget".into())
        );
    }
}

#[test]
fn after_a_change_to_an_internal_variable_only_the_first_call_is_covered() {
    let body = "%r = load i32, ptr @count\nstore i32 1, ptr @count";
    let source = function(body) + "\n@count = internal global i32 0";
    let Verdict::Tested(coverage) = verdict(&source, &function("%r = add i32 0, 0")) else {
        panic!("not tested")
    };
    assert!(coverage.limit.contains("first call"), "{}", coverage.limit);
    assert_eq!((coverage.source_blocks, coverage.target_blocks), ([1, 1], [1, 1]));
}

/// Each pair differs only where a product of two primes is factored, which a small budget does not manage. In
/// the second, that takes an undef argument.
#[test]
fn what_the_solver_leaves_open_is_not_proved() {
    let brief = Options { effort: Effort::Campaign, poison_inputs: false, ..options() };
    for factor in ["%y", "%x"] {
        let target = function(&format!(
            "%a = zext i32 %x to i64\n%b = zext i32 {factor} to i64\n%product = mul i64 %a, %b\n\
             %is = icmp eq i64 %product, 5964046043053701959\n%r = zext i1 %is to i32"
        ));
        let verdict = with(&function("%r = add i32 0, 0"), &target, |s, t| check(s, t, &brief));
        assert_eq!(verdict.name(), "tested", "{factor}");
    }
}
