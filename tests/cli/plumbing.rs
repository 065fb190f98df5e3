//! Files, pipes and terminals.

use crate::{Folder, Output};
use std::fs::File;

const PAIR: &str = "define i8 @\"src é\"(i8 %\"\\1B[31m\") {\n  ret i8 0\n}\n\
    define i8 @\"tgt é\"(i8 %\"ü\") {\n\t%\"ö\" = sub nuw i8 0, %\"ü\"\n  %r = and i8 %\"ö\", 0\n  ret i8 %r\n}\n";

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let check = |text: &str| Folder::with(&[("my file.ll", text)]).irref("check 'my file.ll'").exits(1);
    let clean = check(PAIR).says("my file.ll:5:9");
    assert!(!clean.stdout.contains('\x1b'), "a name reaches the terminal as text");
    for text in [PAIR.replace('\n', "\r\n"), format!("\u{feff}{PAIR}"), PAIR.trim_end().into()] {
        assert_eq!(check(&text), clean);
    }
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::with(&[("f.ll", PAIR)]);
    Output::of(folder.command("check -").stdin(File::open(folder.0.path().join("f.ll")).unwrap()))
        .exits(1)
        .says("<stdin>:5:9");
    folder.irref("check - -").exits(2).says("only once");
}

#[test]
fn invalid_ir_is_shown_with_its_place() {
    let folder = Folder::with(&[(
        "f.ll",
        "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}",
    )]);
    let output = folder.irref("run f.ll --json").exits(2);
    assert_eq!(output.stdout, "");
    insta::assert_snapshot!(output.stderr);
}

#[test]
fn what_is_no_module_is_refused() {
    let folder = Folder::with(&[("empty.ll", ""), ("cut.ll", "define void @f() {\n")]);
    folder.write("binary", [0x7f, b'E', b'L', b'F', 0, 0xff]);
    folder.write("long.ll", " ".repeat(1 << 20) + "?");
    folder.write("bad.bc", b"BC\xc0\xde\0\0");
    File::create(folder.0.path().join("huge.ll")).unwrap().set_len(1 << 30).unwrap();
    for (file, message) in [
        ("absent.ll", "cannot read absent.ll"),
        (".", "cannot read ."),
        ("empty.ll", "defines no function"),
        ("cut.ll", "the end of the text"),
        ("binary", "binary:1:1"),
        ("long.ll", "long.ll:1:1048577"),
        ("bad.bc", "cannot read the bitcode"),
        ("huge.ll", "the limit of 256 MiB"),
    ] {
        folder.irref(&format!("run {file}")).exits(2).says(message);
    }
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let folder = Folder::with(&[("f.ll", PAIR)]);
    let is_coloured = |variables: &[&str]| {
        Output::of(folder.command("check f.ll").envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_quiet_and_no_success() {
    let folder = Folder::with(&[("f.ll", PAIR)]);
    for line in ["check f.ll f.ll", "completions bash"] {
        let (_, writer) = std::io::pipe().unwrap();
        assert_eq!(Output::of(folder.command(line).stdout(writer)).exits(141).stderr, "");
    }
}

#[test]
fn only_what_needs_llvm_asks_for_it() {
    let folder = Folder::with(&[("f.ll", PAIR)]);
    assert_eq!(folder.irref("check f.ll f.ll --llvm absent.so").exits(0).stderr, "");
    folder.irref("check f.ll --passes builtin:dead-code --llvm absent.so").exits(0);
    folder.irref("check f.ll --passes gvn --llvm absent.so").exits(2).says("absent.so");
}

#[test]
fn the_doctor_sees_the_default_llvm_and_the_host() {
    Folder::with(&[]).irref("doctor").exits(0).says("(the default)").says("runs natively");
}

#[test]
fn completions_know_the_options() {
    Folder::with(&[]).irref("completions zsh").exits(0).says("--each-pass");
}

#[test]
fn each_command_opens_its_help_with_its_own_summary() {
    let folder = Folder::with(&[]);
    let overview = folder.irref("--help").stdout;
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    for (name, summary) in commands.map_while(|line| line.trim().split_once(' ')).filter(|it| it.0 != "help")
    {
        assert_eq!(folder.irref(&format!("{name} -h")).exits(0).stdout.lines().next(), Some(summary.trim()));
    }
}
