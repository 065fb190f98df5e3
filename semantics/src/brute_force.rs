//! The cross-check of terms, lanes and solver: on tiny widths, every input and every choice one by one.

use crate::choice::Policy;
use crate::machine::{Arguments, Setup, execute};
use crate::program::{Program, Scene};
use crate::world::World;
use crate::{Dialect, End, Options, PRESETS, Side, Subject, Verdict, check, run};
use irref_ir::{Constant, Module, parse};
use irref_terms::{Budget, Moment, scope};
use quickcheck::{Arbitrary, Gen, QuickCheck};
use std::collections::BTreeSet;
use std::time::Duration;

type Set = BTreeSet<(End, Option<String>)>;

/// Operations on `i2`, in which `A` and `B` stand for earlier values and `R` for the result.
const OPERATIONS: &[&str] = &[
    "R = add nsw i2 A, B",
    "R = sub nuw i2 A, B",
    "R = mul i2 A, B",
    "R = and i2 A, B",
    "R = or disjoint i2 A, B",
    "R = xor i2 A, B",
    "R = shl i2 A, B",
    "R = ashr exact i2 A, B",
    "R = udiv i2 A, B",
    "R = srem i2 A, B",
    "R = freeze i2 A",
    "R = freeze i2 B",
    "R = call i2 @llvm.smax.i2(i2 A, i2 B)",
    "R.c = icmp samesign ult i2 A, B\n R = select i1 R.c, i2 B, i2 1",
    "R.c = icmp slt i2 A, B\n br i1 R.c, label R.t, label R.e\nL.t:\n R.d = udiv i2 1, B\n br label R.j\nL.e:\n br label R.j\n\
     L.j:\n R = phi i2 [R.d, R.t], [A, R.e]",
    "br label R.p\nL.p:\n br label R.h\nL.h:\n R.i = phi i2 [A, R.p], [R, R.h]\n R = add i2 R.i, B\n R.c = icmp eq i2 R, 0\n \
     br i1 R.c, label R.x, label R.h\nL.x:",
];

/// The operations of a function of two arguments, each with its two operands.
#[derive(Clone, Debug)]
struct Sketch(Vec<[u8; 3]>);

impl Arbitrary for Sketch {
    fn arbitrary(g: &mut Gen) -> Sketch {
        Sketch((0..=u8::arbitrary(g) % 4).map(|_| [(); 3].map(|()| u8::arbitrary(g))).collect())
    }
}

impl Sketch {
    fn module(&self) -> Module {
        let mut values = ["1", "poison", "%x", "%y", "%x"].map(String::from).to_vec();
        let mut text = "define i2 @f(i2 %x, i2 %y) {\n".to_owned();
        for (i, &[operation, a, b]) in self.0.iter().enumerate() {
            let [a, b] =
                [a, b].map(|it| &values[if it < 96 { values.len() - 1 } else { it as usize % values.len() }]);
            let line = OPERATIONS[operation as usize % OPERATIONS.len()].replace('A', a).replace('B', b);
            text += &(line.replace('R', &format!("%v{i}")).replace('L', &format!("v{i}")) + "\n");
            values.push(format!("%v{i}"));
        }
        parse(&format!("{text} ret i2 {}\n}}", values[values.len() - 1])).unwrap()
    }
}

fn inputs() -> impl Iterator<Item = [Constant; 2]> {
    let values = || (0..4).map(|it| Constant::Int(it.into())).chain([Constant::Poison]);
    values().flat_map(move |x| values().map(move |y| [x.clone(), y]))
}

/// Every behaviour, by one run for each list of choices.
fn brute_force(module: &Module, arguments: &[Constant], rules: Dialect) -> Set {
    let program = Program::new(Subject::named(module, "f").unwrap(), None);
    let (scene, mut set, mut script) = (Scene::closed(&program), Set::new(), Vec::new());
    loop {
        let widths = scope(|| {
            let (world, deadline) = (World::symbolic(&scene, 1), Moment::now() + Duration::from_secs(600));
            let policy = Policy::Script(script.clone());
            let setup = Setup { policy, fuel: 10_000, ..Setup::new(rules, 0, deadline) };
            let outcome = execute(&program, &world, setup, Arguments::Constants(arguments));
            let found =
                outcome.behaviours(&program, Side::Source, 2, &Budget::within(Duration::from_secs(600)));
            assert!(
                found.complete && found.behaviours.len() == 1,
                "a scripted run has one behaviour: {found:?}"
            );
            set.extend(found.behaviours.into_iter().map(|it| (it.end, it.value)));
            outcome.memory.choices.scripted_widths()
        });
        script.resize(widths.len(), 0);
        let Some(last) = script.iter().zip(&widths).rposition(|(value, width)| value + 1 < 1 << width) else {
            return set;
        };
        script.truncate(last + 1);
        script[last] += 1;
    }
}

fn options(preset: u8) -> Options {
    let dialect = Dialect::preset(PRESETS[preset as usize % 4]).unwrap();
    Options { dialect, undef_inputs: false, timeout: Duration::from_secs(600), ..Options::default() }
}

fn hold<F: quickcheck::Testable>(tests: u64, property: F) {
    QuickCheck::new().rng(Gen::from_size_and_seed(100, 1)).tests(tests).quickcheck(property);
}

#[test]
fn a_run_lists_what_brute_force_finds() {
    fn property(sketch: Sketch, preset: u8) {
        let (module, options) = (sketch.module(), options(preset));
        for arguments in inputs() {
            let listed = run(Subject::named(&module, "f").unwrap(), &arguments, &options).unwrap();
            let expected = brute_force(&module, &arguments, options.dialect);
            let set: Set = listed.behaviours.into_iter().map(|it| (it.end, it.value)).collect();
            assert!(
                if listed.complete { set == expected } else { set.is_subset(&expected) },
                "{module}{arguments:?}: {set:?}"
            );
        }
    }
    hold(100, property as fn(Sketch, u8));
}

#[test]
fn a_check_agrees_with_brute_force() {
    fn property(source: Sketch, change: [u8; 3], preset: u8) {
        let (mut target, options) = (source.clone(), options(preset));
        target.0[change[0] as usize % source.0.len()][change[1] as usize % 3] = change[2];
        let [source, target] = [source, target].map(|sketch| sketch.module());
        let refines = inputs().all(|arguments| {
            let [allowed, actual] =
                [&source, &target].map(|module| brute_force(module, &arguments, options.dialect));
            let is_poison = allowed.contains(&(End::Return, Some("poison".into())));
            allowed.contains(&(End::Ub, None))
                || actual.iter().all(|it| allowed.contains(it) || is_poison && it.0 == End::Return)
        });
        let [before, after] = [&source, &target].map(|module| Subject::named(module, "f").unwrap());
        let verdict = check(before, after, &options);
        let agrees = match &verdict {
            Verdict::Proved { .. } | Verdict::Tested(_) => refines,
            Verdict::Fails(_) => !refines,
            // The source may have UB, or fail to end, on every input that was tried.
            Verdict::Inconclusive(_) => refines,
            Verdict::Unsupported(_) => false,
        };
        assert!(agrees, "{source}{target}{verdict:?}");
    }
    hold(300, property as fn(Sketch, [u8; 3], u8));
}
