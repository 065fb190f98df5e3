//! `irref check` on given functions.

use crate::Folder;

/// A file whose `@src` and `@tgt` have one signature and these bodies.
fn rewrite(signature: &str, source: &str, target: &str) -> Folder {
    let define = |name, body: &str| {
        format!("define {} {{\n  {}\n}}\n", signature.replace('@', name), body.replace("; ", "\n  "))
    };
    Folder::with(&[("f.ll", &(define("@src", source) + &define("@tgt", target)))])
}

fn decrement() -> Folder {
    rewrite("i8 @(i8 %x)", "%r = sub i8 %x, 1; ret i8 %r", "%r = add nsw i8 %x, -1; ret i8 %r")
}

#[test]
fn a_failure_says_what_where_why_and_what_next() {
    insta::assert_snapshot!(decrement().irref("check f.ll").exits(1).stdout);
}

#[test]
fn a_failure_in_json() {
    let rows = decrement().irref("check f.ll --json --hints").exits(1).json();
    insta::assert_snapshot!(serde_json::to_string_pretty(&rows[0]).unwrap());
}

#[test]
fn a_named_pair_may_hold_the_other_way() {
    decrement().irref("check f.ll --src-fn tgt --tgt-fn src").exits(0).says("@tgt: proved");
}

#[test]
fn a_saved_failure_replays() {
    let folder = decrement();
    let rows = folder.irref("check f.ll --out 'my findings' --json").exits(1).json();
    folder
        .irref(rows[0]["replay"].as_str().unwrap().strip_prefix("irref ").unwrap())
        .exits(1)
        .says("%x = -128");
}

#[test]
fn hints_are_edits_that_mend_the_rewrite() {
    let select = "%r = select i1 %a, i1 %b, i1 false; ret i1 %r";
    let logic = |target| rewrite("i1 @(i1 %a, i1 %b)", select, target).irref("check f.ll").exits(1);
    logic("%r = and i1 %a, %b; ret i1 %r").says("the rewrite holds with a `freeze` of `%b`");
    assert!(!logic("%r = or i1 %a, %b; ret i1 %r").stdout.contains("help"));
    let two = rewrite("i8 @(i8 %x)", "%r = mul i8 %x, 2; ret i8 %r", "%r = shl nuw nsw i8 %x, 1; ret i8 %r");
    two.irref("check f.ll").says("holds without `nuw` on `%r` and without `nsw` on `%r`");
    let claim = Folder::with(&[(
        "f.ll",
        "define i8 @src(i8 %x) { ret i8 %x } define noundef i8 @tgt(i8 %x) { ret i8 %x }",
    )]);
    claim.irref("check f.ll").says("holds without `noundef` on the result");
}

#[test]
fn flags_that_are_not_needed_or_could_be_added() {
    let folder = rewrite(
        "i8 @(i8 %x)",
        "%y = shl nuw nsw i8 %x, 2; %r = lshr i8 %y, 1; ret i8 %r",
        "%r = shl i8 %x, 1; ret i8 %r",
    );
    insta::assert_snapshot!(folder.irref("check f.ll --flags").exits(0).stdout);
}

#[test]
fn a_rewrite_may_hold_at_one_width_alone() {
    // Every odd number is its own inverse modulo 8.
    let folder =
        rewrite("i3 @(i3 noundef %x)", "%y = or i3 %x, 1; %r = mul i3 %y, %y; ret i3 %r", "ret i3 1");
    let output = folder.irref("check f.ll --widths=1-4 --json").exits(1).says("cannot be written at i1");
    let found: Vec<_> =
        output.json().iter().map(|row| format!("{} {}", row["width"], row["verdict"])).collect();
    assert_eq!(found, [r#"3 "proved""#, r#"2 "proved""#, r#"4 "fails""#]);
}

#[test]
fn a_source_that_is_always_ub_gets_a_warning() {
    rewrite("i8 @(i8 %x)", "%r = udiv i8 %x, 0; ret i8 %r", "ret i8 1")
        .irref("check f.ll")
        .exits(0)
        .says("warning: the source is UB");
}

#[test]
fn a_test_can_be_too_little() {
    let count = |step: &str| {
        format!(
            "entry: br label %loop; loop: %i = phi i64 [ %n, %entry ], [ %next, %loop ]; %next = {step}; \
             %done = icmp eq i64 %i, 0; br i1 %done, label %end, label %loop; \
             end: %odd = icmp ne i64 %i, 0; br i1 %odd, label %never, label %exit; never: ret i64 1; exit: ret i64 %n"
        )
    };
    let folder = rewrite("i64 @(i64 noundef %n)", &count("add i64 %i, -1"), &count("sub i64 %i, 1"));
    let check = |options| folder.irref(&format!("check f.ll --timeout 1 --json {options}"));
    let coverage = &check("--min-coverage 80").exits(0).json()[0]["coverage"];
    assert_eq!(coverage["blocks"]["source"], serde_json::json!([4, 5]));
    check("--min-coverage 81").exits(3);
    check("--require proved").exits(3);
}

#[test]
fn across_modules_the_visible_functions_are_judged() {
    let source = "define internal i8 @helper() { ret i8 1 }
        define i8 @kept() { %r = call i8 @helper()  ret i8 %r }
        define linkonce_odr i8 @droppable() { ret i8 1 }
        define i8 @gone() { ret i8 1 }
        define i8 @hidden() { ret i8 1 }
        define i8 @retyped() { ret i8 1 }
        define void @assembly() { call void asm sideeffect \"nop\", \"\"()  ret void }";
    let target = "define i8 @kept() { ret i8 1 }
        define internal i8 @hidden() { ret i8 1 }
        define i16 @retyped() { ret i16 1 }
        define void @assembly() { ret void }";
    let folder = Folder::with(&[("a.ll", source), ("b.ll", target)]);
    let expected = "kept proved, gone fails, hidden fails, retyped fails, assembly unsupported";
    for jobs in [1, 3] {
        assert_eq!(
            folder.irref(&format!("check a.ll b.ll --json --jobs {jobs}")).exits(1).verdicts(),
            expected
        );
    }
    folder.irref("check a.ll b.ll --fn kept").exits(0);
    folder.irref("check a.ll b.ll --fn kept --fn assembly").exits(3).says("line 7 of a.ll");
    folder.irref("check a.ll b.ll --fn helper").exits(2).says("check its callers");
    folder.irref("check a.ll b.ll --fn absent").exits(2).says("does not define `@absent`");
    folder.irref("check a.ll").exits(2).says("no `@src`");
}

#[test]
fn a_driver_supplies_inputs_that_no_search_would_find() {
    let module = |result| {
        format!(
            "define i64 @hash(i64 noundef %x) {{
             entry: br label %loop
             loop: %h = phi i64 [ %x, %entry ], [ %mixed, %loop ]  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
               %square = mul i64 %h, %h  %high = lshr i64 %h, 29  %mixed = add i64 %square, %high
               %next = add i32 %i, 1  %more = icmp ult i32 %next, 100  br i1 %more, label %loop, label %end
             end: ret i64 %mixed }}
             define i8 @f(i64 noundef %x) {{
               %h = call i64 @hash(i64 %x)  %seed = mul i64 1234567, 7654321  %secret = call i64 @hash(i64 %seed)
               %same = icmp eq i64 %h, %secret  %r = select i1 %same, i8 {result}, i8 0  ret i8 %r }}
             define void @test() {{ %x = mul i64 1234567, 7654321  call i8 @f(i64 %x)  ret void }}"
        )
    };
    let folder = Folder::with(&[("a.ll", &module(1)), ("b.ll", &module(2))]);
    folder.irref("check a.ll b.ll --fn f --driver test --hints=false").exits(1).says("%x = 9449772114007");
}

#[test]
fn a_solver_that_does_not_answer_is_refused() {
    decrement().irref("check f.ll --solver true").exits(2).says("does not answer SMT-LIB");
    decrement().irref("check f.ll --solver no-such-solver").exits(2).says("cannot run `no-such-solver`");
}

#[test]
#[ignore = "needs z3"]
fn an_outside_solver_proves_what_the_built_in_one_cannot() {
    let folder = rewrite(
        "float @(float noundef %x)",
        "%r = fmul nnan float %x, 0.5; ret float %r",
        "%r = fdiv nnan float %x, 2.0; ret float %r",
    );
    folder.irref("check f.ll --solver 'z3 -in' --timeout 120 --require proved").exits(0);
}

/// Each copy is made from memory that holds all the earlier ones.
#[test]
fn a_long_chain_of_copies_ends_within_its_budget() {
    let copies = "call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false); ".repeat(60);
    let body = |result| format!("%a = alloca i8; store ptr %a, ptr %q; {copies}{result}");
    let folder =
        rewrite("i8 @(ptr %p, ptr %q, i64 %n)", &body("ret i8 0"), &body("%r = add i8 0, 0; ret i8 %r"));
    let verdicts = folder.irref("check f.ll --timeout 0.3 --json").verdicts();
    assert!(["src tested", "src inconclusive"].contains(&&*verdicts), "{verdicts}");
}

#[test]
fn a_block_counts_as_reached_only_where_the_source_is_defined() {
    let body = |result: &str| {
        let cycle = "br label %loop; loop:; %i = phi i32 [0, %0], [%j, %loop]; %j = add i32 %i, 1";
        let exits = "%more = icmp ult i32 %j, %n; br i1 %more, label %loop, label %out; out:";
        let ways = "switch i32 %n, label %good [i32 1, label %bad i32 2, label %never]";
        format!(
            "{cycle}; {exits}; {ways}; bad:; udiv i32 1, 0; ret i32 0; never:; unreachable; good:; {result}"
        )
    };
    let folder =
        rewrite("i32 @(i32 noundef %n)", &body("ret i32 %j"), &body("%k = add i32 %i, 1; ret i32 %k"));
    let rows = folder.irref("check f.ll --timeout 1 --json").exits(0).json();
    assert_eq!(rows[0]["coverage"]["blocks"]["source"], serde_json::json!([4, 5]));
}

#[test]
fn a_dropped_store_of_undef_fails_only_over_poison() {
    let folder = rewrite("void @(ptr %p)", "store i8 undef, ptr %p; ret void", "ret void");
    folder.irref("check f.ll").exits(1).says("leaves poison").says("where the source leaves undef");
    folder.irref("check f.ll --no-poison-memory").exits(0).says("proved");
}
