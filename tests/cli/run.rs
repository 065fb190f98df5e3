//! `irref run`.

use crate::Folder;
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
