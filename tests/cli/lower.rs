//! `irref lower`.

use crate::Folder;
use std::env::consts::ARCH;

const MODULE: &str = "define i32 @add(i32 %a, i32 %b) {
  %r = add nsw i32 %a, %b
  ret i32 %r
}
define float @twice(float %x) {
  %r = call float @sum(float %x)
  ret float %r
}
define internal float @sum(float %x) {
  %r = fadd float %x, %x
  ret float %r
}
";

fn folder() -> Folder {
    Folder::with(&[("f.ll", MODULE)])
}

fn lower(options: &str) -> String {
    format!("lower f.ll --target {ARCH} --inputs 500 {options}")
}

#[test]
fn visible_functions_are_tested_and_the_compiler_is_named() {
    let output = folder().irref(&lower("--level O0 --selector fast-isel --json")).exits(0);
    assert_eq!(output.verdicts(), "add tested, twice tested");
    assert_eq!(output.json()[0]["coverage"]["inputs"], 500);
    assert!(output.json()[0]["compiler"].as_str().unwrap().ends_with("O0 fast-isel"));
    folder().irref(&lower("--fn sum --require proved")).exits(3);
}

#[test]
fn a_failure_is_saved_and_replays() {
    let folder = folder();
    let output =
        folder.irref(&lower("--fn add --set signed_overflow=trap --out 'my findings' --json")).exits(1);
    let replay = output.json()[0]["replay"].as_str().unwrap().replace("irref ", "");
    folder.irref(&replay).exits(1).says("where the source traps");
}

#[test]
fn a_failure_behind_an_adapter_is_saved_with_the_adapter() {
    for (ty, is_adapted) in [("<3 x i7>", true), ("i32", false)] {
        let text = format!("define {ty} @f({ty} %x) {{\n %r = add nsw {ty} %x, %x\n ret {ty} %r\n}}");
        let folder = Folder::with(&[("f.ll", &text)]);
        let output = folder.irref(&lower("--set signed_overflow=trap --out out --json")).exits(1);
        let report = &output.json()[0];
        assert_eq!(report.get("adapters").is_some(), is_adapted);
        let finding = report["replay"].as_str().unwrap().replace("irref replay ", "");
        let [report, test] = ["report.txt", "test.ll"].map(|name| folder.read(&format!("{finding}/{name}")));
        assert_eq!(report.contains("< adapted.ll"), is_adapted);
        assert_eq!(test.contains("define void @irref.adapter.f"), is_adapted);
    }
}

#[test]
fn a_copy_that_rests_on_a_frozen_value_is_no_false_alarm() {
    let function = |name: &str, body: &str| {
        format!(
            "define void @{name}(ptr %to, ptr %from, i8 range(i8 1, -128) %x) {{
              %frozen = freeze i8 %x
              %n = zext i8 %frozen to i64
              {body}
              ret void
            }}\n"
        )
    };
    let copy = |to: &str, len: &str| {
        format!("call void @llvm.memmove.p0.p0.i64(ptr {to}, ptr %from, i64 {len}, i1 false)")
    };
    let module = function("length", &copy("%to", "%n"))
        + &function("place", &format!("%p = getelementptr i8, ptr %to, i64 %n {}", copy("%p", "200")))
        + &function(
            "whether",
            &format!(
                "%c = trunc i64 %n to i1 br i1 %c, label %yes, label %end yes: {} br label %end end:",
                copy("%to", "200")
            ),
        );
    let output = Folder::with(&[("f.ll", &module)]).irref(&lower("--json")).exits(0);
    assert_eq!(output.verdicts(), "length tested, place tested, whether tested");
}

#[test]
fn the_built_in_back_end_shows_the_price_of_a_rule() {
    let instructions = |rule: &str| {
        let output =
            folder().irref(&lower(&format!("--backend builtin --set signed_overflow={rule} --show --json")));
        assert_eq!(output.verdicts(), "add tested, twice unsupported");
        output.json()[0]["instructions"].as_u64().unwrap()
    };
    assert!(instructions("trap") > instructions("wrap"));
}

#[test]
fn a_command_that_writes_no_object_is_a_compiler_error() {
    let output = folder().irref(&lower("--llc-cmd cat --fn add --json")).exits(1);
    assert_eq!(output.verdicts(), "add compiler-error");
}

#[test]
fn options_that_would_have_no_effect_are_refused() {
    folder().irref(&lower("--backend builtin --cpu generic")).exits(2).says("--cpu");
    folder().irref(&lower("--backend builtin --llc-cmd llc")).exits(2).says("--llc-cmd");
}

#[test]
fn without_an_emulator_it_says_what_to_install() {
    let foreign = if ARCH == "x86_64" { "aarch64" } else { "x86_64" };
    let folder = folder();
    let mut command = folder.command(&format!("lower f.ll --target {foreign} --backend builtin"));
    crate::Output::of(command.env("PATH", folder.0.path())).exits(2).says("qemu-user");
}
