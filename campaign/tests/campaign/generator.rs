//! The generator, the mutator and the reducer keep to valid IR.

use arbitrary::{Arbitrary, Unstructured};
use irref_campaign::generate::{self, Mix, Program, Repertoire};
use irref_campaign::{Dice, mutate, reduce};
use irref_ir::{Module, Syntax, Type};
use irref_llvm::Llvm;

fn with_mutants(seed: u64, repertoire: Repertoire) -> Module {
    let mut module = generate::module(seed, 10, repertoire);
    let dice = &mut Dice::seeded(seed);
    let mix = Mix::draw(repertoire, dice);
    for index in 0..10 {
        let original = module.function(&format!("f{index}")).unwrap().clone();
        mutate::add_mutant(&mut module, &original, &format!("m{index}"), &mix, dice);
    }
    module
}

fn assert_accepted(llvm: &Llvm, seeds: u64) {
    let major = llvm.version().major.min(22);
    for seed in 0..seeds {
        let module = with_mutants(seed, Repertoire { llvm: major, ..Repertoire::ALL });
        assert!(module.definitions().filter(|function| function.name().starts_with('m')).count() >= 5);
        if let Err(error) = module.verify() {
            panic!("seed {seed}: {error}\n{module}");
        }
        if let Err(error) = llvm.to_text(module.print(Syntax(major)).as_bytes()) {
            panic!("LLVM {major}, seed {seed}: {error}");
        }
    }
}

#[test]
fn llvm_accepts_programs_and_mutants() {
    assert_accepted(&Llvm::open(None).unwrap(), 400);
}

#[test]
#[ignore = "needs older LLVMs"]
fn every_installed_llvm_accepts_them() {
    let llvms: Vec<Llvm> = irref_llvm::libraries().filter_map(|path| Llvm::open(Some(&path)).ok()).collect();
    assert!(llvms.iter().any(|llvm| llvm.version().major < 20));
    llvms.iter().for_each(|llvm| assert_accepted(llvm, 400));
}

#[test]
fn the_builtin_repertoire_has_scalar_integers_only() {
    for seed in 0..200 {
        let module = generate::module(seed, 10, Repertoire::BUILTIN);
        for operand in module.definitions().flat_map(|f| f.instructions()).flat_map(|it| it.op.operands()) {
            assert!(!matches!(operand.ty, Type::Vector(_) | Type::Float(_) | Type::Int(65..)), "{module}");
        }
    }
}

#[test]
fn the_reducer_keeps_only_what_the_predicate_needs() {
    let mut reduced = 0;
    for seed in 0..150 {
        let module = generate::module(seed, 3, Repertoire::ALL);
        for opcode in ["select", "store", "mul"] {
            let has = |module: &Module| {
                module.function("f1").unwrap().instructions().any(|it| it.op.opcode() == opcode)
            };
            if has(&module) {
                let small = reduce::reduce(&module, "f1", 10_000, has);
                assert!(has(&small) && reduce::size(&small) <= 3, "{module}\n{small}");
                reduced += 1;
            }
        }
    }
    assert!(reduced > 50);
}

#[test]
fn bytes_that_run_out_or_repeat_give_a_valid_program() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..4000 {
        let mut bytes: Vec<u8> =
            (0..rng.usize(..64)).map(|_| if rng.bool() { 0 } else { rng.u8(..) }).collect();
        bytes.resize(bytes.len() + rng.usize(..2) * 512, rng.u8(..));
        let Program(module) = Program::arbitrary(&mut Unstructured::new(&bytes)).unwrap();
        assert_eq!(module.verify(), Ok(()), "{module}");
    }
}
