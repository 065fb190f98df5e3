//! Invalid IR is refused at the right place.

use irref_ir::{BlockId, Op, parse};

/// `»` marks where the error is to point.
#[track_caller]
fn refused(text: &str, message: &str) {
    let before = text.split_once('»').expect("the place is marked").0;
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = parse(&text.replace('»', "")).expect_err(text);
    assert!(error.message.contains(message), "{text}: {error}");
    assert_eq!((error.place.line as usize, error.place.column as usize), place, "{text}: {error}");
}

#[track_caller]
fn refused_in_body(body: &str, message: &str) {
    refused(&format!("define void @f(i1 %c, i8 %x, ptr %p) {{\r\n{body}\n  ret void\n}}"), message);
}

#[test]
fn bad_syntax() {
    refused("@\"é\" = global i8 0 »?", "found '?'");
    refused("@g = global [1 x i8] c»\"a", "an unclosed string");
    refused("»/* never closed", "an unclosed comment");
    refused("define void @f() {\n  ret void\n»", "found the end of the text");
    refused("define void @f() {\n  fence seq_cst\n»}", "expected a terminator");
    refused("target datalayout = »\"e-q\"", "malformed specification `q`");
    refused("!name = »!DIExpression(DW_OP_deref)", "expected `!{`");
    refused_in_body("%y = »plus i8 %x, 1", "expected an instruction, found `plus`");
    refused_in_body("%y = add i8 %x »1", "expected `,`");
    refused_in_body("%y = load i8, ptr %p, align »3", "a power of two");
}

#[test]
fn names_that_are_missing_or_taken() {
    refused_in_body("br label »%nowhere  next:", "`%nowhere` is not defined");
    refused_in_body("call void »@g()", "`@g` is not defined");
    refused_in_body("%y = alloca »%record", "`%record` is not defined");
    refused_in_body("store i8 0, ptr %p, !tbaa »!4", "`!4` is not defined");
    refused_in_body("»%x = add i8 1, 1", "`%x` is defined twice");
    refused_in_body("%2 = add i8 1, 1  »%1 = add i8 1, 1", "out of order");
    refused_in_body("»%y = store i8 0, ptr %p", "no result to name");
    refused_in_body("store ptr blockaddress(@f, »%b), ptr %p", "has no block `%b`");
    refused("@g = global i8 0\ndeclare void »@g()", "defined twice");
    refused("%t = type {}\n»%t = type { i8 }", "defined twice");
    refused("!5 = !{!5, »!4}", "`!4` is not defined");
    refused("!0 = !{}\n»!0 = !{}", "defined twice");
    refused("%a = type { %b }\n%b = type { [1 x »%a] }", "contains itself");
    refused("»@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "leads to no object");
}

#[test]
fn wrong_types() {
    refused_in_body("%y = add i16 »%x, 1", "`%x` is defined with the type `i8`, not `i16`");
    refused_in_body("%y = »fadd i8 %x, 1", "needs floats");
    refused_in_body("%y = »add exact i8 %x, 1", "cannot be `exact`");
    refused_in_body("%y = »zext i8 %x to i8", "cannot turn `i8` into `i8`");
    refused_in_body("%y = »select i8 %x, i8 1, i8 2", "needs an `i1`");
    refused_in_body("%y = »extractvalue { i8 } poison, 1", "no member at these indices");
    refused_in_body("%y = »getelementptr { i8 }, ptr %p, i8 0, i8 %x", "names a field");
    refused_in_body("%y = »shufflevector <1 x i8> poison, <1 x i8> poison, <1 x i32> <i32 2>", "below 2");
    refused_in_body("%y = »load atomic i8, ptr %p release, align 1", "cannot be `release`");
    refused_in_body("»call void (i8) @f()", "cannot take 0 arguments");
    refused_in_body("»ret i8 %x  dead:", "returns `void`, not `i8`");
    refused("@g = global float »0.1", "cannot hold 0.1 exactly");
    refused("@g = global [2 x i8] »[i8 1]", "has 1 members");
    refused("@g = global i8 »trunc (i8 1 to i8)", "cannot turn");
    refused("@g = global ptr addrspace(1) »@g", "has the type `ptr`");
}

#[test]
fn claims_and_intrinsics_that_do_not_fit() {
    refused("»declare void @f(i8 nonnull)", "`nonnull` does not apply");
    refused("»declare range(i16 0, 1) i8 @f()", "does not apply to a result");
    refused("»declare void @f() noundef", "does not apply to a function");
    refused_in_body("%y = »load i8, ptr %p, !range !{i8 1}", "`!range` is malformed");
    refused_in_body("%y = »call i8 @llvm.umax.i8(i8 %x)", "cannot have the type `i8 (i8)`");
    refused_in_body("%y = »call i8 @llvm.bswap.i8(i8 %x)", "cannot have the type");
    refused_in_body("%y = »call i8 @llvm.abs.i8(i8 %x, i1 %c)", "must be an integer constant");
}

#[test]
fn bad_control_flow() {
    const EARLY: &str = "is used where it may not have been defined";
    refused_in_body("%y = »add i8 %z, 1  %z = add i8 %x, 1", EARLY);
    refused_in_body("%y = »add i8 %y, 1", EARLY);
    refused_in_body(
        "br i1 %c, label %a, label %b  a: %y = add i8 %x, 1  br label %b  b: %z = »freeze i8 %y",
        EARLY,
    );
    refused_in_body("entry: »br label %entry  next:", "the entry block");
    refused_in_body("a: br i1 %c, label %b, label %b  b: %y = »phi i8 [ 1, %a ]", "one entry for each edge");
    refused_in_body("a: br i1 %c, label %b, label %b  b: %y = »phi i8 [ 1, %a ], [ 2, %a ]", "two values");
    refused_in_body("a: br label %b  b: fence seq_cst  %y = »phi i8 [ 1, %a ]", "only phis");
    refused_in_body("»switch i8 %x, label %b [ i8 1, label %b i8 257, label %b ]  b:", "one case twice");
    refused_in_body("»invoke void %p() to label %b unwind label %b  b:", "must unwind to a `landingpad`");
    refused(
        "define i8 @f() personality ptr @f { %r = invoke i8 @f() to label %a unwind label %b
         a: ret i8 %r  b: landingpad i8 cleanup  »ret i8 %r }",
        EARLY,
    );
}

#[test]
fn code_that_cannot_be_reached_may_use_any_value() {
    assert!(parse("define void @f() { ret void  dead: %x = add i8 %x, 1  br label %dead }").is_ok());
}

#[test]
fn an_edit_that_breaks_a_module_is_found() {
    let module = parse("define i8 @f(i8 %x) { %y = add i8 %x, 1  ret i8 %y }").unwrap();
    let broken = |edit: fn(&mut Vec<irref_ir::Instruction>)| {
        let mut module = module.clone();
        edit(&mut module.functions[0].blocks[0].instructions);
        module.verify().unwrap_err().message
    };
    assert_eq!(broken(|list| drop(list.remove(0))), "an operand is not defined");
    assert_eq!(broken(|list| drop(list.pop())), "a block must end with its only terminator");
    assert_eq!(broken(|list| list.insert(0, list[0].clone())), "the result is defined twice");
    assert_eq!(broken(|list| list[0].result = None), "the result has the wrong type");
    assert_eq!(broken(|list| list[1].op = Op::Br { target: BlockId(9) }), "a target does not exist");
    assert_eq!(broken(Vec::clear), "a block is empty");
}
