//! Different ways to write one thing.

use irref_ir::{Constant, Type, decode, parse, parse_constant};

#[track_caller]
fn same(text: &str, plain: &str) {
    assert_eq!(parse(text).unwrap(), parse(plain).unwrap());
}

fn function(body: &str) -> String {
    format!("define void @f(ptr %p, i8 %x) {{ {body}\n ret void }}")
}

#[test]
fn attribute_groups_stand_where_they_apply() {
    same(
        "declare void @f() #1 cold #7\nattributes #1 = { nounwind align=8 alignstack=16 \"a\"=\"b\" }",
        "declare void @f() nounwind alignstack(16) \"a\"=\"b\" cold align 8",
    );
}

#[test]
fn old_attributes_become_todays() {
    same(
        "declare void @f(ptr nocapture) argmemonly readonly",
        "declare void @f(ptr captures(none)) memory(argmem : read)",
    );
    same("declare void @f() #0 attributes #0 = { readnone }", "declare void @f() memory(none)");
}

#[test]
fn typed_pointers_become_opaque() {
    same(
        "%list = type { %list*, i8 addrspace(1)* } declare void @f(%list, void (i8*)**)",
        "%list = type { ptr, ptr addrspace(1) } declare void @f(%list, ptr)",
    );
}

#[test]
fn intrinsics_lose_the_parameters_that_llvm_dropped() {
    same(
        &(function("call void @llvm.lifetime.end.p0(i64 1, ptr %p)")
            + "declare void @llvm.lifetime.end.p0(i64, ptr)"),
        &function("call void @llvm.lifetime.end.p0(ptr %p)"),
    );
    same(
        &function("call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i32 4, i1 false)"),
        &function("call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 8, i1 false)"),
    );
}

#[test]
fn an_undeclared_intrinsic_gets_a_declaration_for_each_type() {
    let module =
        parse(&function("call i8 @llvm.ctpop(i8 1) call i16 @llvm.ctpop(i16 1) call i8 @llvm.ctpop(i8 2)"))
            .unwrap();
    let types: Vec<_> = module.functions[1..].iter().map(|function| function.ty().to_string()).collect();
    assert_eq!(types, ["i8 (i8)", "i16 (i16)"]);
}

#[test]
fn debug_records_and_use_lists_are_dropped() {
    let plain = function("");
    same(
        &function("#dbg_value(!DIArgList(i8 %x, i8 0), !{}, !DIExpression(DW_OP_plus_uconst, 1), !{})"),
        &plain,
    );
    same(
        &function("call void @llvm.dbg.value(metadata i8 %x, metadata !{}, metadata !DIExpression())"),
        &plain,
    );
    same(&format!("{plain} uselistorder ptr @f, {{ 1, 0 }} ^0 = module: (path: \"\", hash: (0, 0))"), &plain);
}

#[test]
fn numbers_may_be_left_out_or_skipped() {
    same(
        &function("add i8 1, 1 %7 = add i8 %1, 2 add i8 %7, 3"),
        &function("%1 = add i8 1, 1 %2 = add i8 %1, 2 %3 = add i8 %2, 3"),
    );
}

#[test]
fn values_and_blocks_are_numbered_by_their_definitions() {
    let text =
        "define i8 @f() { br label %c  b: %y = add i8 %x, 1  ret i8 %y  c: %x = add i8 1, 1  br label %b }";
    let function = &parse(text).unwrap().functions[0];
    assert_eq!(function.instructions().filter_map(|it| Some(it.result?.0)).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(function.blocks[0].successors().next().unwrap().0, 2);
}

#[test]
fn constants_have_many_spellings() {
    same("@g = global <2x i8> <i8-1, i8 u0x180>", "@g = global <2 x i8> <i8 255, i8 -128>");
    same("@g = global i16 s0xF0", "@g = global i16 -16");
    same("@g = global i128 -18446744073709551616", "@g = global i128 u0xFFFFFFFFFFFFFFFF0000000000000000");
    same("@g = global half 1.5", "@g = global half 0xH3E00");
    same("@g = global float 0x3FF8000000000000", "@g = global float +15.e-1");
    same("@g = global ptr zeroinitializer", "@g = global ptr null");
    same("%byte = type i8 @\"é\" = global %byte 1", "@\"\\C3\\A9\" = global i8 1");
}

#[test]
fn bytes_that_are_not_utf8_keep_their_meaning() {
    same(&decode(b"; caf\xe9\n@g = global [1 x i8] c\"\xe9\"".to_vec()), "@g = global [1 x i8] c\"\\E9\"");
    assert_eq!(parse("@\"\\FE\" = global i8 0 @\"\\FF\" = global i8 0").unwrap().globals.len(), 2);
}

#[test]
fn an_argument_is_spelt_more_freely_but_must_fit() {
    let read = |ty: &str, text: &str| {
        let ty: Type = ty.parse().unwrap();
        parse_constant(text, &ty).map(|constant: Constant| constant.print(&ty)).map_err(|error| error.message)
    };
    assert_eq!(read("i8", "0xff").unwrap(), "-1");
    assert_eq!(read("i8", "-0x80").unwrap(), "-128");
    assert_eq!(read("float", "0.1").unwrap(), "0x3FB99999A0000000");
    assert_eq!(read("double", "-inf").unwrap(), "0xFFF0000000000000");
    assert_eq!(read("<2 x half>", "<half 1, half poison>").unwrap(), "<half 0xH3C00, half poison>");
    assert_eq!(read("i8", "256").unwrap_err(), "`i8` cannot hold 256");
    assert_eq!(read("i8", "-129").unwrap_err(), "`i8` cannot hold -129");
    assert_eq!(read("i8", "1 2").unwrap_err(), "expected the end of the text, found `2`");
}
