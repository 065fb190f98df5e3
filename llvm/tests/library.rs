//! Drives real libLLVMs through their workers.

use irref_llvm::{CodegenOptions, Error, Limits, Llvm, OptLevel, Selector, Target};
use std::time::Duration;
use strum::VariantArray;

const SUM: &str = "define i32 @sum(i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %slot
  %new = add i32 %old, %i
  store i32 %new, ptr %slot
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}";

fn llvm() -> Llvm {
    Llvm::open(None).unwrap()
}

fn does_every_job(llvm: &Llvm) {
    let optimized = llvm.optimize(SUM, "default<O2>,instcombine").unwrap();
    assert!(!optimized.contains("alloca") && !optimized.contains("phi"), "{optimized}");

    let trace = llvm.trace(SUM, "default<O2>,instcombine").unwrap();
    assert_eq!(trace.output, optimized);
    assert_eq!(trace.stages.last().unwrap().ir.trim(), optimized.trim());
    assert_eq!(trace.stages.iter().find(|stage| !stage.ir.contains("alloca")).unwrap().pass, "sroa");
    for stage in &trace.stages {
        llvm.optimize(&stage.ir, &stage.pass).unwrap();
    }

    for &target in Target::VARIANTS {
        let compile = |&selector| {
            let options = CodegenOptions { target, selector, level: OptLevel::O1, ..Default::default() };
            llvm.compile(&format!("{SUM}\n{MIXED}"), &options).unwrap()
        };
        let objects: Vec<_> = Selector::VARIANTS.iter().map(compile).collect();
        assert!(objects.iter().all(|object| object.starts_with(b"\x7fELF")));
        assert!(objects[0] != objects[1] && objects[0] != objects[2] && objects[1] != objects[2]);
        assert_eq!(compile(&Selector::SelectionDag), objects[0], "a selector lingers");
    }

    let listing = llvm.disassemble(Target::X86_64, &[0x99, 0xf7, 0xfe, 0xc3]).unwrap();
    let lines: Vec<_> = listing.iter().map(|line| (line.offset, line.text.as_str())).collect();
    assert_eq!(lines, [(0, "cltd"), (1, "idivl %esi"), (3, "retq")]);
    assert_eq!(llvm.disassemble(Target::AArch64, &0xd65f03c0u32.to_le_bytes()).unwrap()[0].text, "ret");

    assert!(matches!(llvm.with_options(&["-slp-treshold=1"]), Err(Error::Usage(_))));
    let bad_value = llvm.with_options(&["-slp-threshold=many"]).unwrap().optimize(SUM, "sroa");
    assert!(matches!(bad_value, Err(Error::Usage(_))), "{bad_value:?}");
}

const MIXED: &str = "define i32 @mixed(i32 %x, i32 %y) {
  %a = mul i32 %x, 9
  %b = sub i32 %a, %a
  %c = udiv i32 %y, 7
  %d = add i32 %b, %c
  ret i32 %d
}";

#[test]
fn the_default_library_does_every_job() {
    does_every_job(&llvm());
}

#[test]
#[ignore = "needs LLVM 15, 16 and 19 installed"]
fn older_libraries_do_every_job() {
    let all: Vec<_> = irref_llvm::libraries().filter_map(|path| Llvm::open(Some(&path)).ok()).collect();
    for major in [15, 16, 19] {
        does_every_job(all.iter().find(|llvm| llvm.version().major == major).unwrap());
    }
}

#[test]
fn an_option_reaches_only_its_own_handle() {
    let ir = format!("{SUM}\ndefine i32 @f(i32 %n) {{\n  %r = call i32 @sum(i32 %n)\n  ret i32 %r\n}}");
    let ir = llvm().optimize(&ir, "mem2reg").unwrap();
    let plain = llvm();
    let reluctant = plain.with_options(&["-inline-threshold=-1000"]).unwrap();
    assert!(reluctant.optimize(&ir, "inline").unwrap().contains("call i32"));
    assert!(!plain.optimize(&ir, "inline").unwrap().contains("call i32"));
}

#[test]
fn each_failure_has_its_kind_and_the_handle_survives() {
    let llvm = llvm();
    assert!(matches!(llvm.optimize(SUM, "no-such-pass"), Err(Error::Usage(_))));
    assert!(matches!(llvm.optimize("define", "sroa"), Err(Error::Rejected(_))));
    let cyclic = "define i8 @f() {\n  %x = add i8 %x, 1\n  ret i8 %x\n}";
    assert!(matches!(llvm.optimize(cyclic, "sroa"), Err(Error::Rejected(_))));
    assert!(matches!(llvm.optimize(SUM, "trigger-verifier-error"), Err(Error::InvalidOutput(_))));

    let foreign = "declare void @llvm.aarch64.clrex()
        define void @f() {\n  call void @llvm.aarch64.clrex()\n  ret void\n}";
    assert!(matches!(llvm.compile(foreign, &CodegenOptions::default()), Err(Error::Crash(_))));
    for _ in 0..2 {
        let options = CodegenOptions { features: "+wings".into(), ..Default::default() };
        assert!(matches!(llvm.compile(SUM, &options), Err(Error::Usage(_))));
    }

    let hurried = llvm.with_limits(Limits { time: Duration::from_millis(5), ..Limits::default() });
    assert!(matches!(hurried.optimize(SUM, &["default<O3>"; 500].join(",")), Err(Error::Hang(_))));
    assert!(llvm.optimize(SUM, "sroa").is_ok());
}

#[test]
fn a_file_that_is_no_library_is_named() {
    let error = Llvm::open(Some("Cargo.toml".as_ref())).unwrap_err();
    assert!(error.to_string().starts_with("cannot use Cargo.toml as a libLLVM"), "{error}");
}

#[test]
fn a_worker_outlives_the_thread_that_started_it_and_its_time_is_counted() {
    let before = irref_llvm::cpu_time();
    let llvm = std::thread::spawn(llvm).join().unwrap();
    assert!(llvm.optimize(SUM, "default<O2>").is_ok());
    assert!(irref_llvm::cpu_time() > before);
}

#[test]
fn a_pass_that_deletes_its_loop_has_a_stage() {
    let idle = "define void @f() {\n br label %loop\nloop:\n br i1 false, label %loop, label %end\nend:\n ret void\n}";
    for (pipeline, expected) in [
        ("function(loop(loop-deletion))", &["loop-deletion"][..]),
        ("function(loop(loop-deletion),simplifycfg)", &["loop-deletion", "simplifycfg"]),
    ] {
        let stages = Llvm::open(None).unwrap().trace(idle, pipeline).unwrap().stages;
        assert_eq!(stages.iter().map(|stage| &stage.pass).collect::<Vec<_>>(), expected);
        assert!(stages[0].ir.contains("br label") && !stages[0].ir.contains("br i1"), "{}", stages[0].ir);
    }
}
