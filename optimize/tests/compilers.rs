//! LLVM and outside commands as optimizers.

use irref_ir::{Module, parse};
use irref_llvm::Llvm;
use irref_optimize::{Optimizer, read, select};

fn source() -> Module {
    parse("define i8 @f(i8 %x) {\n  %y = sub i8 %x, %x\n  ret i8 %y\n}").unwrap()
}

fn open(passes: &str, command: Option<&str>) -> Box<dyn Optimizer> {
    select(passes, command, || Llvm::open(None)).unwrap()
}

fn folds_and_names_the_pass(optimizer: &dyn Optimizer) {
    let target = optimizer.optimize(&source()).unwrap();
    assert_eq!(target.functions[0].instructions().count(), 1);
    let [stage] = &optimizer.stages(&source()).unwrap()[..] else { panic!("one pass changes the module") };
    assert_eq!((&*stage.pass, &*stage.unit), ("instsimplify", "f"));
    assert_eq!(read(&stage.ir).unwrap().functions, target.functions);
}

#[test]
fn a_pipeline_runs_in_the_default_library() {
    let optimizer = open("sroa,instsimplify", None);
    folds_and_names_the_pass(&*optimizer);
    assert_eq!(optimizer.command().unwrap(), "opt -S -passes='sroa,instsimplify'");
}

#[test]
#[ignore = "needs opt-16"]
fn opt_may_write_text_or_bitcode() {
    for command in ["opt-16 -S -passes={passes}", "opt-16 -passes={passes}"] {
        folds_and_names_the_pass(&*open("sroa,instsimplify", Some(command)));
    }
}

#[test]
fn any_filter_is_an_optimizer_of_one_stage() {
    let stages = open("", Some("sed s/sub/xor/")).stages(&source()).unwrap();
    assert!(matches!(&stages[..], [stage] if stage.ir.contains("xor i8")));
    for broken in ["sed s/sub/subtract/", "true"] {
        assert!(open("", Some(broken)).optimize(&source()).unwrap_err().is_compiler_error());
    }
}

#[test]
fn built_in_passes_need_no_library() {
    assert!(select("builtin:dead-code", None, || Err(irref_llvm::Error::NotFound)).is_ok());
}
