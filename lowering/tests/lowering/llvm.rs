//! LLVM's back ends, on programs that they get right: no false alarm.

use crate::*;
use irref_llvm::{Command, OptLevel, Relocation, Selector};
use irref_lowering::{CommandBackend, Error};

fn assert_right(backend: &dyn Backend) {
    [INTEGER_PROGRAMS, OTHER_PROGRAMS]
        .into_iter()
        .for_each(|ir| assert_all_tested(backend, &parse(ir), &quick()));
}

fn every_level_and_selector_passes(target: Target) {
    // GlobalISel is experimental on x86-64, and gets some of these programs wrong.
    let last = if target == Target::AArch64 { Selector::GlobalIsel } else { Selector::SelectionDag };
    for (level, selector, relocation) in [
        (OptLevel::O2, Selector::SelectionDag, Relocation::Pic),
        (OptLevel::O3, Selector::SelectionDag, Relocation::Static),
        (OptLevel::O0, Selector::FastIsel, Relocation::Pic),
        (OptLevel::O0, last, Relocation::Pic),
    ] {
        let options = CodegenOptions { target, level, selector, relocation, ..CodegenOptions::default() };
        assert_right(&LlvmBackend { options, ..llvm(target) });
    }
}

fn a_module_for_another_machine_is_read_for_this_one(target: Target) {
    let module = parse(
        r#"target datalayout = "E-p:32:32"
           target triple = "powerpc-unknown-linux-gnu"
           define i8 @f(ptr %p, i32 %x) "target-cpu"="ppc" {
             store i32 %x, ptr %p
             %b = load i8, ptr %p
             ret i8 %b
           }"#,
    );
    assert_all_tested(&llvm(target), &module, &quick());
}

fn what_cannot_be_judged_is_unsupported(target: Target) {
    let module = parse(
        r#"declare double @llvm.floor.f64(double)
           define double @floor(double %x) {
             %r = call double @llvm.floor.f64(double %x)
             ret double %r
           }
           define float @flushing(float %x) "denormal-fp-math"="preserve-sign" {
             %r = fmul float %x, 2.0
             ret float %r
           }
           define void @scalable(ptr %p) {
             %v = load <vscale x 4 x i32>, ptr %p
             ret void
           }
           @local = thread_local global i8 0
           define i8 @per_thread() {
             %r = load i8, ptr @local
             ret i8 %r
           }"#,
    );
    for outcome in Checker::default().check(&llvm(target), &module, &names(&module), &quick()).unwrap() {
        assert!(matches!(outcome, Outcome::Verdict(Verdict::Unsupported(_))), "{outcome:?}");
    }
}

on_both_targets! {
    what_cannot_be_judged_is_unsupported
    every_level_and_selector_passes
    a_module_for_another_machine_is_read_for_this_one
}

fn with_cpu(target: Target, cpu: &str) -> LlvmBackend {
    LlvmBackend {
        options: CodegenOptions { target, cpu: cpu.into(), ..CodegenOptions::default() },
        ..llvm(target)
    }
}

#[test]
#[ignore = "needs qemu-x86_64, unless the processor has AVX2"]
fn wider_vector_units_pass() {
    ["x86-64-v2", "x86-64-v3"].into_iter().for_each(|cpu| assert_right(&with_cpu(Target::X86_64, cpu)));
}

#[test]
#[ignore = "needs an x86-64 processor without XOP"]
fn an_instruction_that_nothing_here_runs_is_inconclusive() {
    // Only the Bulldozer family has XOP, and qemu does not emulate it.
    let module = parse(
        "declare <4 x i32> @llvm.fshl.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)
         define <4 x i32> @f(<4 x i32> %a, <4 x i32> %n) {
           %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %a, <4 x i32> %a, <4 x i32> %n)
           ret <4 x i32> %r
         }",
    );
    let outcomes =
        Checker::default().check(&with_cpu(Target::X86_64, "bdver2"), &module, &["f"], &quick()).unwrap();
    assert!(
        matches!(&outcomes[..], [Outcome::Verdict(Verdict::Inconclusive(why))] if why.contains("qemu")),
        "{outcomes:?}"
    );
}

#[test]
fn a_misspelt_processor_or_function_is_an_error() {
    let (target, module) = (irref_lowering::host().unwrap(), parse("define void @f() {\nret void\n}"));
    let check = |cpu, name| Checker::default().check(&with_cpu(target, cpu), &module, &[name], &quick());
    assert!(matches!(check("abacus", "f"), Err(Error::Backend(why)) if why.contains("abacus")));
    assert!(matches!(check("", "g"), Err(Error::NoFunction(_))));
}

#[test]
#[ignore = "needs llc-15, llc-22 and qemu-user"]
fn old_and_new_llc_commands_pass() {
    for target in [Target::X86_64, Target::AArch64] {
        for llc in ["llc-15", "llc-22"] {
            let backend =
                CommandBackend::new(target, Command::parse(&format!("{llc} -filetype=obj")).unwrap());
            assert_all_tested(&backend, &parse(INTEGER_PROGRAMS), &quick());
        }
    }
}
