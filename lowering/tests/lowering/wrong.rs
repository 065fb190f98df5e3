//! Code generators that are wrong on purpose, one for each thing that is checked.

use crate::*;
use dynasmrt::{DynasmApi, SimpleAssembler, dynasm};
use irref_lowering::{CompileError, Object};
use irref_semantics::{Ending, Mismatch, Observed, Oracle, Subject};
use std::time::Duration;

/// A back end that is this function.
struct Wrong<F>(Target, F);

impl<F: Fn(&Module) -> Result<Object, CompileError> + Send + Sync> Backend for Wrong<F> {
    fn target(&self) -> Target {
        self.0
    }

    fn version(&self) -> String {
        "a wrong back end".into()
    }

    fn compile(&self, module: &Module) -> Result<Object, CompileError> {
        self.1(module)
    }
}

/// LLVM's back end, after a slip of the pen.
fn slipping(target: Target, right: &'static str, wrong: &'static str) -> impl Backend {
    Wrong(target, move |module: &Module| {
        let text = module.to_string();
        assert!(text.contains(right), "no `{right}` in\n{text}");
        llvm(target).compile(&parse(&text.replacen(right, wrong, 1)))
    })
}

/// A back end whose `@f` is always this code.
macro_rules! always {
    ($target:expr, [$($x86:tt)*], [$($arm:tt)*]) => {&{
        let mut code = SimpleAssembler::new();
        match $target {
            Target::X86_64 => dynasm!(code; .arch x64; $($x86)*),
            Target::AArch64 => dynasm!(code; .arch aarch64; $($arm)*),
        }
        let code = code.finalize();
        Wrong($target, move |_: &Module| Ok(Object::from_functions([("f", &code[..])])))
    }};
}

/// The back end fails on `@f` in this way, and its counterexample replays there and not on LLVM's.
#[track_caller]
fn assert_caught(backend: &dyn Backend, ir: &str, mismatch: Mismatch, words: &str) {
    let (module, options, mut checker) = (parse(ir), Options::default(), Checker::default());
    let outcome = checker.check(backend, &module, &["f"], &options).unwrap().remove(0);
    let Outcome::Verdict(Verdict::Fails(counterexample)) = outcome else { panic!("{outcome:?} on\n{ir}") };
    assert!(
        counterexample.mismatch == mismatch && counterexample.message.contains(words),
        "{counterexample:?}"
    );
    let mut replay =
        |backend: &dyn Backend| match checker.replay(backend, &module, "f", &counterexample.inputs, &options)
        {
            Ok(Outcome::Verdict(verdict)) => verdict.name(),
            other => panic!("{other:?}"),
        };
    assert_eq!([replay(backend), replay(&llvm(backend.target()))], ["fails", "tested"]);
}

const NOTHING: &str = "define void @f() {\nret void\n}";

fn a_wrong_result_is_caught(target: Target) {
    for (ty, right, wrong) in [
        ("i32", "ashr", "lshr"),
        ("i128", "sdiv", "udiv"),
        ("i200", "sub", "xor"),
        ("double", "fsub", "fadd"),
        ("fp128", "fdiv", "fmul"),
        ("<4 x i16>", "ashr", "lshr"),
        ("<3 x i7>", "sub", "xor"),
    ] {
        let ir = format!("define {ty} @f({ty} %a, {ty} %b) {{\n%r = {right} {ty} %a, %b\nret {ty} %r\n}}");
        assert_caught(&slipping(target, right, wrong), &ir, Mismatch::Value, "");
    }
}

fn a_double_rounding_is_caught(target: Target) {
    let function = |body| format!("define float @f(i64 %n) {{\n{body}\nret float %r\n}}");
    let twice = parse(&function("%d = sitofp i64 %n to double\n%r = fptrunc double %d to float"));
    let backend = Wrong(target, |_: &Module| llvm(target).compile(&twice));
    assert_caught(&backend, &function("%r = sitofp i64 %n to float"), Mismatch::Value, "");
}

fn wrong_memory_is_caught(target: Target) {
    let ir = "@g = global i32 0
              define void @f(ptr %p, i32 noundef %x) {
                store i32 %x, ptr %p
                store i32 7, ptr @g
                ret void
              }";
    assert_caught(&slipping(target, "store i32 %x", "store i32 1"), ir, Mismatch::Memory, "");
    assert_caught(&slipping(target, "store i32 7", "store i8 7"), ir, Mismatch::Memory, "");
    let table = "@t = private constant [2 x i8] [i8 3, i8 4]
                 define i8 @f(i1 %c) {
                   %i = zext i1 %c to i64
                   %p = getelementptr i8, ptr @t, i64 %i
                   %r = load i8, ptr %p
                   ret i8 %r
                 }";
    let backend = Wrong(target, |module: &Module| {
        let mut module = module.clone();
        module.globals[0].initializer = Some(irref_ir::Constant::Bytes([3, 5].into()));
        llvm(target).compile(&module)
    });
    assert_caught(&backend, table, Mismatch::Value, "");
    let above_the_frame = always!(target, [not QWORD [rsp + 200]; ret], [str xzr, [sp, 200]; ret]);
    assert_caught(above_the_frame, NOTHING, Mismatch::Abi, "outside the memory");
}

fn wrong_calls_and_output_are_caught(target: Target) {
    let ir = "declare void @a(i32)
              declare void @b(i32)
              declare i32 @putchar(i32)
              declare void @exit(i32)
              define void @f(i32 noundef %x) {
                call void @a(i32 %x)
                call void @b(i32 1)
                call i32 @putchar(i32 65)
                call void @exit(i32 3)
                unreachable
              }";
    for (right, wrong) in [
        ("@a(i32 %x", "@a(i32 0"),
        ("call void @b", "call void @a"),
        ("call void @b(i32 1)", ""),
        ("65", "66"),
    ] {
        assert_caught(&slipping(target, right, wrong), ir, Mismatch::Events, "");
    }
    assert_caught(&slipping(target, "(i32 3)", "(i32 4)"), ir, Mismatch::End, "exits with 4");
}

fn an_access_moved_across_a_call_is_caught(target: Target) {
    let function = |body: [&str; 3]| {
        format!("declare void @g()\ndefine i8 @f(ptr %p) {{\n{}\nret i8 %r\n}}", body.join("\n"))
    };
    let (load, call, store) = ("%r = load i8, ptr %p", "call void @g()", "store i8 7, ptr %p");
    for (right, wrong, mismatch, words) in [
        ([call, load, ""], [load, call, ""], Mismatch::Value, ""),
        ([load, store, call], [load, call, store], Mismatch::Memory, ""),
        (
            [store, call, "%r = add i8 0, 0\nstore i8 8, ptr %p"],
            ["%r = add i8 0, 0", call, "store i8 8, ptr %p"],
            Mismatch::Memory,
            "for `@g`",
        ),
    ] {
        let backend = Wrong(target, |_: &Module| llvm(target).compile(&parse(&function(wrong))));
        assert_caught(&backend, &function(right), mismatch, words);
    }
}

fn a_wrong_end_is_caught(target: Target) {
    assert_caught(always!(target, [ud2], [brk 1]), NOTHING, Mismatch::End, "");
    let wild = always!(target, [mov eax, 0x5000_0000; mov [rax], al; ret], [movz x0, 0x5000, lsl 16; strb w0, [x0]; ret]);
    assert_caught(wild, NOTHING, Mismatch::End, "0x50000000");
    assert_caught(always!(target, [jmp BYTE -2], [b 0]), NOTHING, Mismatch::End, "");
    let trap = "declare void @llvm.trap()\ndefine void @f() {\ncall void @llvm.trap()\nunreachable\n}";
    assert_caught(always!(target, [ret], [ret]), trap, Mismatch::End, "");
}

fn a_broken_promise_of_the_abi_is_caught(target: Target) {
    let preserves = |backend: &dyn Backend, [x86, arm]: [&str; 2]| {
        assert_caught(backend, NOTHING, Mismatch::Abi, if target == Target::X86_64 { x86 } else { arm });
    };
    preserves(always!(target, [mov ebx, ebx; ret], [mov w19, w19; ret]), ["rbx", "x19"]);
    preserves(always!(target, [ret 16], [add sp, sp, 16; ret]), ["stack pointer"; 2]);
    preserves(always!(target, [std; ret], [fmov d8, xzr; ret]), ["direction flag", "d8"]);
    preserves(
        always!(target, [fld1; ret], [movz x0, 0x100, lsl 16; msr 0x5a20, x0; ret]),
        ["x87 stack", "FPCR"],
    );
    let result = "define zeroext i1 @f(i8 noundef %x) {\n%r = trunc i8 %x to i1\nret i1 %r\n}";
    assert_caught(always!(target, [mov eax, edi; ret], [ret]), result, Mismatch::Abi, "its result");
    let argument = "declare void @g(i8 signext)\ndefine void @f(i8 noundef %x) {\ncall void @g(i8 signext %x)\nret void\n}";
    let forgetful = Wrong(target, |module: &Module| {
        llvm(target).compile(&parse(&module.to_string().replace("signext", "")))
    });
    assert_caught(&forgetful, argument, Mismatch::Abi, "an argument of `@g`");
}

fn leaning_on_what_the_abi_leaves_open_is_caught(target: Target) {
    let widen = "define i64 @f(i32 noundef %x) {\n%r = zext i32 %x to i64\nret i64 %r\n}";
    assert_caught(always!(target, [mov rax, rdi; ret], [ret]), widen, Mismatch::Value, "");
    let zero = "define i64 @f() {\nret i64 0\n}";
    assert_caught(always!(target, [mov rax, r10; ret], [mov x0, x9; ret]), zero, Mismatch::Value, "");
    assert_caught(always!(target, [movq rax, xmm9; ret], [fmov x0, d20; ret]), zero, Mismatch::Value, "");
    assert_caught(
        always!(target, [mov rax, [rsp - 4000]; ret], [ldur x0, [sp, -256]; ret]),
        zero,
        Mismatch::Value,
        "",
    );
    let result = "declare noundef i8 @g()\ndefine i32 @f() {\n%b = call i8 @g()\n%r = zext i8 %b to i32\nret i32 %r\n}";
    let trusting = Wrong(target, |_: &Module| {
        llvm(target).compile(&parse("declare i32 @g()\ndefine i32 @f() {\n%r = call i32 @g()\nret i32 %r\n}"))
    });
    assert_caught(&trusting, result, Mismatch::Value, "");
}

fn code_owes_nothing_for_poison_or_undefined_behaviour(target: Target) {
    let poison = parse("define zeroext i1 @f() {\nret i1 poison\n}");
    assert_all_tested(always!(target, [ret], [ret]), &poison, &quick());
    let partial = parse(
        "define i8 @f(i1 noundef zeroext %c) {\n%d = zext i1 %c to i8\n%r = udiv i8 1, %d\nret i8 %r\n}",
    );
    let traps_on_zero =
        always!(target, [mov eax, edi; test eax, eax; jnz BYTE 2; ud2; ret], [cbnz w0, 8; brk 1; ret]);
    assert_all_tested(traps_on_zero, &partial, &quick());
}

fn a_compiler_error_is_pinned_on_its_function(target: Target) {
    let module = parse(&["a", "b", "c"].map(|name| NOTHING.replace("@f", &format!("@{name}"))).join("\n"));
    let backend = Wrong(target, |module: &Module| match module.function("b") {
        Some(_) => Err(CompileError::Failed("it crashed".into())),
        None => llvm(target).compile(&module.extract("a")),
    });
    let outcomes = Checker::default().check(&backend, &module, &names(&module), &quick()).unwrap();
    assert!(matches!(outcomes[0], Outcome::Verdict(Verdict::Tested(_))));
    assert_eq!(
        outcomes[1..],
        ["it crashed", "its object lacks the function"].map(|it| Outcome::CompilerError(it.into()))
    );
}

on_both_targets! {
    a_wrong_result_is_caught
    a_double_rounding_is_caught
    wrong_memory_is_caught
    wrong_calls_and_output_are_caught
    an_access_moved_across_a_call_is_caught
    a_wrong_end_is_caught
    a_broken_promise_of_the_abi_is_caught
    leaning_on_what_the_abi_leaves_open_is_caught
    code_owes_nothing_for_poison_or_undefined_behaviour
    a_compiler_error_is_pinned_on_its_function
}

#[test]
fn a_judge_that_runs_out_of_time_blames_no_one() {
    let module = parse(
        "define i32 @f() {
         entry:
           br label %loop
         loop:
           %i = phi i32 [ 0, %entry ], [ %next, %loop ]
           %next = add i32 %i, 1
           %done = icmp eq i32 %next, 100000
           br i1 %done, label %exit, label %loop
         exit:
           ret i32 poison
         }",
    );
    let oracle = |timeout| {
        Oracle::new(Subject::named(&module, "f").unwrap(), &Options { timeout, ..quick() }, &|_| None)
            .unwrap()
    };
    let trial = oracle(Duration::from_secs(600)).trials(1).unwrap().remove(0);
    let observed =
        Observed { end: Ending::Return(vec![7.into()]), calls: vec![], output: vec![], blocks: vec![] };
    assert!(matches!(oracle(Duration::ZERO).judge(&trial, &observed), Some(Verdict::Inconclusive(_))));
}
