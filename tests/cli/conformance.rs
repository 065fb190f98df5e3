//! `irref test`, and the conformance files.

use crate::{Folder, Output};

fn conformance(folder: &str, options: &str) -> Output {
    let mut command =
        Folder::with(&[]).command(&format!("test tests/conformance/{folder} --timeout 60 {options}"));
    Output::of(command.current_dir(env!("CARGO_MANIFEST_DIR")))
}

fn back_ends_agree(target: impl std::fmt::Display) {
    for (folder, backend) in [("", "llvm"), ("integers", "builtin"), ("dialects", "builtin")] {
        let rows = conformance(folder, &format!("--json --target {target} --backend {backend}")).json();
        let count = |result| rows.iter().filter(|row| row["result"] == result).count();
        let failed: Vec<_> = rows.iter().filter(|row| row["result"] == "failed").collect();
        assert!(failed.is_empty(), "{backend}: {failed:#?}");
        assert!(count("passed") > 4 * count("undecided"), "{backend} runs too little of `{folder}`");
    }
}

#[test]
fn the_semantics_conforms() {
    conformance("", "").exits(0).says(" passed, 0 failed");
}

#[test]
fn native_code_conforms() {
    back_ends_agree(irref::lowering::host().unwrap());
}

#[test]
#[ignore = "needs qemu-user"]
fn emulated_code_conforms() {
    back_ends_agree(if cfg!(target_arch = "x86_64") { "aarch64" } else { "x86_64" });
}

const BIT: &str = "define i8 @bit() {\n  %r = and i8 undef, 1\n  ret i8 %r\n}\n";

#[test]
fn a_set_that_is_too_small_or_too_large_fails() {
    let lines = "; run: @bit() -> {0}\n; run: @bit() -> {0, 1, 2}\n; run: @bit() -> {0x1, 0}\n; check: @bit => @bit -> fails\n";
    let output = Folder::with(&[("t.ll", &format!("{lines}{BIT}"))]).irref("test .").exits(1);
    insta::assert_snapshot!(output.stdout);
}

#[test]
fn a_file_that_tests_nothing_is_an_error() {
    let folder = Folder::with(&[("none.ll", BIT), ("typo.ll", &format!("{BIT}; run: @bit() = 1"))]);
    folder.irref("test none.ll").exits(2).says("no `; run:`");
    folder.irref("test typo.ll").exits(2).says("typo.ll:5: expected");
}
