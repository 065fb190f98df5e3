//! `irref check` with an optimizer.

use crate::Folder;

const MODULE: &str = "define i8 @zero(i8 %x) {
  %r = sub i8 %x, %x
  ret i8 %r
}
define i1 @both(i1 %a, i1 %b) {
  %unused = xor i1 %a, %b
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
";

fn folder() -> Folder {
    Folder::with(&[("f.ll", MODULE)])
}

#[test]
fn an_llvm_pipeline_is_checked_and_its_version_named() {
    let output = folder().irref("check f.ll --passes 'default<O2>' --each-pass --json").exits(0);
    assert_eq!(output.verdicts(), "zero proved, both proved");
    assert!(output.json()[0]["compiler"].as_str().unwrap().starts_with("LLVM "));
    folder().irref("check f.ll --passes no-such-pass").exits(2).says("no-such-pass");
}

#[test]
fn the_guilty_pass_is_named_and_saved() {
    let folder = folder();
    let output = folder
        .irref("check f.ll --passes builtin:dead-code,select-to-logic,dead-code --each-pass --out out --json")
        .exits(1);
    assert_eq!(output.verdicts(), "zero proved, both fails");
    let row = &output.json()[1];
    assert!(row["pass"].as_str().unwrap().ends_with("select-to-logic"), "{row}");
    let finding = row["replay"].as_str().unwrap().strip_prefix("irref replay ").unwrap();
    folder.irref(&format!("check {finding}/before.ll {finding}/after.ll")).exits(1);
    folder.irref(&format!("reduce {finding}"));
    folder.irref(&format!("replay {finding}")).exits(1);
}

#[test]
fn a_lit_test_gives_its_own_pipelines() {
    let runs = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n; RUN: opt -S -p gvn -load-pass-plugin=x.so -unheard-of -slp-threshold=1 %s\n";
    let output =
        Folder::with(&[("t.ll", &format!("{runs}{MODULE}"))]).irref("check t.ll --fn zero --json").exits(0);
    let passes: Vec<_> = output.json().iter().map(|row| row["passes"].clone()).collect();
    assert_eq!(passes, ["instcombine", "gvn"]);
    output.says("`-load-pass-plugin=x.so` is not taken").says("`-unheard-of` is not taken");
}

#[test]
fn any_command_can_be_the_optimizer() {
    let output = folder().irref(r#"check f.ll --opt-cmd "sed 's/sub i8/add i8/'" --json"#).exits(1);
    assert_eq!(output.verdicts(), "zero fails, both proved");
    folder().irref("check f.ll --opt-cmd no-such-program").exits(2).says("cannot run `no-such-program`");
}

#[test]
fn a_compiler_error_falls_on_the_function_that_causes_it() {
    let output = folder().irref(r#"check f.ll --opt-cmd "sed 's/select/choose/'" --json"#).exits(1);
    assert_eq!(output.verdicts(), "zero proved, both compiler-error");
}

#[test]
#[ignore = "needs opt and llvm-as from LLVM 22"]
fn opt_reads_bitcode_and_is_traced() {
    let folder = folder();
    assert!(
        std::process::Command::new("llvm-as-22")
            .arg("f.ll")
            .current_dir(&folder.0)
            .status()
            .unwrap()
            .success()
    );
    let output = folder.irref(
        "check f.bc --passes instcombine,gvn --opt-cmd 'opt-22 -S -passes={passes}' --each-pass --json",
    );
    assert_eq!(output.exits(0).says("opt-22 (LLVM 22").verdicts(), "zero proved, both proved");
}

#[test]
fn a_source_with_only_a_triple_is_read_under_that_targets_layout() {
    let text = "target triple = \"x86_64-unknown-linux-gnu\"
        define ptr @f(ptr %p) { %r = getelementptr { i8, i64 }, ptr %p, i64 0, i32 1  ret ptr %r }";
    Folder::with(&[("f.ll", text)]).irref("check f.ll --passes instcombine").exits(0);
}
