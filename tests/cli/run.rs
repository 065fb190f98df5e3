//! `irref run`.

use crate::{Folder, Output};
use serde_json::json;

const FUNCTIONS: &str = "define i2 @twice(i2 %x) {
  %f = freeze i2 %x
  %r = add i2 %f, %f
  ret i2 %r
}
define i32 @divide(i32 %a, i32 %b) {
  %r = sdiv i32 %a, %b
  ret i32 %r
}
define void @assembly() {
  call void asm sideeffect \"nop\", \"\"()
  ret void
}
define void @count(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}";

const PROGRAM: &str = r#"declare i32 @puts(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)

define i8 @first(ptr %p) !dbg !2 {
  %r = load i8, ptr %p, !dbg !DILocation(line: 3, column: 10, scope: !2)
  ret i8 %r
}

define i32 @main(i32 %argc, ptr %argv) !dbg !3 {
  %slot = getelementptr ptr, ptr %argv, i64 1
  %word = load ptr, ptr %slot
  call i32 @puts(ptr %word)
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  call i8 @first(ptr %p), !dbg !DILocation(line: 9, column: 3, scope: !3)
  ret i32 0
}

!1 = !DIFile(filename: "main.c", directory: ".")
!2 = distinct !DISubprogram(name: "first", file: !1)
!3 = distinct !DISubprogram(name: "main", file: !1)"#;

fn folder() -> Folder {
    Folder::with(&[("f.ll", FUNCTIONS), ("main.ll", PROGRAM)])
}

#[test]
fn the_set_is_listed() {
    let output = folder().irref("run f.ll --fn divide --arg -6 --arg=0x3 --json").exits(0);
    let behaviours = json!([{"output": "", "end": "return", "value": "-2"}]);
    assert_eq!(output.json(), [json!({"function": "divide", "complete": true, "behaviours": behaviours})]);
    insta::assert_snapshot!(folder().irref("run f.ll --fn @twice --arg=poison").exits(0).stdout);
}

#[test]
fn ub_exits_1_unless_the_dialect_defines_it() {
    folder().irref("run f.ll --fn divide --arg=1 --arg=0").exits(1).says("f.ll:7:8");
    folder().irref("run f.ll --fn divide --arg=1 --arg=0 --dialect java").exits(0).says("traps");
    folder()
        .irref("run f.ll --fn divide --arg=1 --arg=0 --set division_by_zero=zero")
        .exits(0)
        .says("returns 0");
}

#[test]
fn a_program_prints_and_its_ub_has_a_stack() {
    insta::assert_snapshot!(folder().irref("run main.ll -- 'hello, world'").exits(1).stdout);
}

#[test]
fn what_was_not_decided_exits_3() {
    folder().irref("run f.ll --fn assembly").exits(3).says("unsupported").says("line 11");
    let output = folder().irref("run f.ll --fn count --arg=-1 --timeout 0.05 --json").exits(3);
    assert_eq!(output.json()[0]["complete"], false);
}

#[test]
fn bad_usage_exits_2_and_says_what_would_do() {
    folder().irref("run f.ll").exits(2).says("it defines @twice, @divide");
    folder().irref("run f.ll --fn twice").exits(2).says("`i2 (i2)`");
    folder().irref("run f.ll --fn twice --arg=4").exits(2).says("`i2` cannot hold 4");
    folder().irref("run f.ll --fn twice --arg=1 --set signed_overflow=no").exits(2).says("poison, ub, wrap");
}

/// Its output, end and value.
fn only_behaviour(output: Output) -> [String; 3] {
    let set = output.json().remove(0);
    let [behaviour] = &set["behaviours"].as_array().unwrap()[..] else { panic!("{set}") };
    ["output", "end", "value"].map(|key| behaviour[key].as_str().unwrap().into())
}

const CONSTRUCTED: &str = r#"@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @second, ptr null }, { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]
@text = constant [5 x i8] c"13452"
declare i32 @putchar(i32)
declare i64 @write(i32, ptr, i64)
declare i32 @atexit(ptr)
declare void @exit(i32)
declare ptr @malloc(i64)

define void @first() {
  call i32 @putchar(i32 49)
  ret void
}
define void @second() {
  call i32 @putchar(i32 50)
  ret void
}
define void @handler() {
  call i32 @putchar(i32 52)
  ret void
}
define void @last() {
  call i32 @putchar(i32 53)
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
  call i32 @atexit(ptr @handler)
  call i64 @write(i32 2, ptr @text, i64 5)
  call i64 @write(i32 1, ptr getelementptr (i8, ptr @text, i64 1), i64 1)
  call void asm sideeffect "", "~{memory}"()
  %p = call ptr @malloc(i64 1)
  store i8 0, ptr %p
  %alone = icmp eq i32 %argc, 1
  br i1 %alone, label %return, label %exit
return:
  ret i32 7
exit:
  call void @exit(i32 8)
  unreachable
}"#;

#[test]
fn a_main_runs_between_its_constructors_and_its_exit_handlers() {
    let folder = Folder::with(&[("main.ll", CONSTRUCTED)]);
    let run = |more: &str| folder.irref(&format!("run main.ll --json {more}"));
    assert_eq!(only_behaviour(run("").exits(0)), ["12345", "return", "7"]);
    assert_eq!(only_behaviour(run("-- word").exits(0)), ["12345", "exit", "8"]);
    run("--unlucky").exits(1).says("access through null");
}

const RUST: &str = r#"use std::collections::BTreeMap;

fn main() {
    let mut counts = BTreeMap::new();
    "be or be".split(' ').for_each(|word| *counts.entry(word.to_owned()).or_insert(0) += 1);
    println!("{counts:?} {:.2}", 1.0 / 3.0);
    let dangling = std::hint::black_box(vec![1u8; 9]).as_ptr();
    match std::env::args().nth(1).as_deref() {
        Some("panic") => panic!("as asked"),
        Some(_) => println!("{}", unsafe { dangling.read_volatile() }),
        None => {}
    }
}"#;

#[test]
#[ignore = "needs a rustc whose LLVM is 22 or older"]
fn a_rust_program_runs_with_its_standard_library() {
    let folder = Folder::with(&[("words.rs", RUST)]);
    let compile = |options: &str| {
        let mut rustc = std::process::Command::new("rustc");
        assert!(rustc.args(options.split(' ')).current_dir(&folder.0).status().unwrap().success());
    };
    compile("-O -A warnings --emit=llvm-ir words.rs");
    folder.irref("run words.ll").exits(2).says("-C lto=fat");

    compile("-O -g -A warnings -C lto=fat --emit=llvm-ir,link words.rs");
    let output = "{\"be\": 2, \"or\": 1} 0.33\n";
    // Printing searches for a line's end a word at a time, which depends on an address.
    assert_eq!(
        only_behaviour(folder.irref("run words.ll --json").exits(3).says("depends on addresses")),
        [output, "return", "0"]
    );
    assert_eq!(
        only_behaviour(folder.irref("run words.ll --json -- panic").exits(3)),
        [output, "return", "101"]
    );
    folder.irref("run words.ll -- dangle").exits(1).says("not alive").says("main at words.rs:10");
}
