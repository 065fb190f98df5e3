//! Laws that the judge must obey, on generated programs.

use crate::wrong::{self, apply, commute, drop_flags, forget_sign};
use arbitrary::{Arbitrary, Unstructured};
use irref_campaign::Dice;
use irref_campaign::generate::{Program, Repertoire};
use irref_ir::{Constant, Module, Operand, Type};
use irref_semantics::{End, Options, Subject, Verdict, check, run};
use quickcheck::{Gen, QuickCheck, TestResult, Testable};

fn holds(tests: u64, property: impl Testable) {
    let mut quickcheck = QuickCheck::new().rng(Gen::from_size_and_seed(400, 1));
    quickcheck = quickcheck.tests(tests).max_tests(20 * tests).min_tests_passed(tests);
    quickcheck.quickcheck(property);
}

fn subject(module: &Module) -> Subject<'_> {
    Subject::named(module, Program::FUNCTION).unwrap()
}

fn verdict(source: &Module, target: &Module) -> Verdict {
    check(subject(source), subject(target), &wrong::options())
}

fn assert_refines(source: &Module, target: &Module) {
    let verdict = verdict(source, target);
    assert!(verdict.counterexample().is_none(), "{source}\n{target}\n{verdict:?}");
}

#[test]
fn printing_and_then_parsing_changes_nothing() {
    fn property(bytes: Vec<u8>) -> bool {
        let Program(module) = Program::arbitrary(&mut Unstructured::new(&bytes)).unwrap();
        let parsed = irref_ir::parse(&module.to_string()).unwrap_or_else(|error| panic!("{error}\n{module}"));
        irref_ir::parse(&parsed.to_string()).unwrap() == parsed && parsed.to_string() == module.to_string()
    }
    holds(1000, property as fn(_) -> _);
}

/// The operands are commuted, so that the check cannot stop at comparing the IR.
#[test]
fn refinement_is_reflexive() {
    fn property(seed: u64) {
        let Program(module) = Program::draw(Repertoire::ALL, &mut Dice::seeded(seed));
        let commuted = apply(module.clone(), commute).unwrap();
        assert!(verdict(&module, &module).holds(), "{module}");
        assert_refines(&module, &commuted);
        assert_refines(&commuted, &module);
    }
    holds(400, property as fn(_));
}

#[test]
fn refinement_is_transitive() {
    fn property(seed: u64, wrong_first: bool) -> TestResult {
        let Program(first) = Program::draw(Repertoire::INTEGERS, &mut Dice::seeded(seed));
        let rewrites: [wrong::Rewrite; 2] =
            if wrong_first { [forget_sign, drop_flags] } else { [drop_flags, forget_sign] };
        let second = apply(first.clone(), rewrites[0]).unwrap();
        let third = apply(second.clone(), rewrites[1]).unwrap();
        let is_proved = |source, target| matches!(verdict(source, target), Verdict::Proved { .. });
        if first == third || !is_proved(&first, &second) || !is_proved(&second, &third) {
            return TestResult::discard();
        }
        assert_refines(&first, &third);
        TestResult::passed()
    }
    holds(100, property as fn(_, _) -> _);
}

/// A concrete run gives some result for some arguments. The check, in which the arguments are unknown, must
/// then accept a function that gives that result there, and reject one that gives another.
#[test]
fn symbolic_and_concrete_runs_agree() {
    fn property(seed: u64, number: i8) -> TestResult {
        let Program(program) = Program::draw(Repertoire::INTEGERS, &mut Dice::seeded(seed));
        let function = subject(&program).function;
        let argument = |(index, ty): (usize, &Type)| match *ty {
            Type::Int(width) => Operand::int(width, i64::from(number) * (index as i64 + 1)),
            _ => unreachable!("the repertoire has only integers"),
        };
        let arguments: Vec<Operand> = function.param_types().enumerate().map(argument).collect();
        let constants: Vec<Constant> = arguments.iter().filter_map(Operand::as_constant).cloned().collect();
        let set = run(subject(&program), &constants, &Options::default()).unwrap();
        let ([behaviour], true, None) = (&set.behaviours[..], set.complete, &set.count) else {
            return TestResult::discard();
        };
        let is_number = |value: &&String| behaviour.end == End::Return && !value.contains(['p', 'y']);
        let Some(result) = behaviour.value.as_ref().filter(is_number) else { return TestResult::discard() };

        let typed = |operand: &Operand| {
            format!("{} {}", operand.ty, operand.as_constant().unwrap().print(&operand.ty))
        };
        let params = |suffix: &str| {
            let params =
                arguments.iter().enumerate().map(|(index, it)| format!("{}{suffix} %p{index}", it.ty));
            params.collect::<Vec<_>>().join(", ")
        };
        let assumptions: String = (0..)
            .zip(&arguments)
            .map(|(index, it)| {
                format!(
                    "%e{index} = icmp eq {}, %p{index}\ncall void @llvm.assume(i1 %e{index})\n",
                    typed(it)
                )
            })
            .collect();
        let (ty, declared) = (&function.result, program.function("llvm.assume").is_some());
        let wrapper = |name: &str, body: String| {
            format!("define {ty} @{name}({}) {{\n{assumptions}{body}\nret {ty} %r\n}}\n", params(" noundef"))
        };
        let text = [
            program.to_string(),
            if declared { String::new() } else { "declare void @llvm.assume(i1)\n".into() },
            wrapper("symbolic", format!("%r = call {ty} @f({})", params(""))),
            wrapper("same", format!("%r = xor {ty} {result}, 0")),
            wrapper("other", format!("%r = xor {ty} {result}, 1")),
        ];
        let module = irref_ir::parse(&text.concat()).unwrap();
        let against = |name| {
            let [source, target] = ["symbolic", name].map(|name| Subject::named(&module, name).unwrap());
            check(source, target, &Options::default())
        };
        assert!(against("same").holds(), "{module}\n{:?}", against("same"));
        assert_eq!(against("other").name(), "fails", "{module}");
        TestResult::passed()
    }
    holds(150, property as fn(_, _) -> _);
}
