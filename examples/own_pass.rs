//! Checks a pass of one's own on a given function, and then fuzzes it.

use irref::campaign::{Aim, Campaign, Shelf, Steps, Toolchain};
use irref::ir::{BinaryOp, Module, Op};
use irref::optimize::{self, Optimizer};
use irref::{Comparison, Options};
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Takes every signed shift for an unsigned one, which is wrong for negative numbers.
struct UnsignedShifts;

impl Optimizer for UnsignedShifts {
    fn name(&self) -> String {
        "unsigned-shifts".into()
    }

    fn version(&self) -> String {
        "example 1.0".into()
    }

    fn optimize(&self, module: &Module) -> optimize::Result<Module> {
        let mut module = module.clone();
        for instruction in module.functions.iter_mut().flat_map(|function| function.instructions_mut()) {
            if let Op::Binary { op: op @ BinaryOp::AShr, .. } = &mut instruction.op {
                *op = BinaryOp::LShr;
            }
        }
        Ok(module)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let source = irref::parse("define i8 @halve(i8 %x) {\n  %r = ashr i8 %x, 1\n  ret i8 %r\n}")?;
    let comparison = Comparison::new(&source, &UnsignedShifts.optimize(&source)?, &Options::default())?;
    print!("{comparison}");
    assert!(comparison.verdicts[0].1.counterexample().is_some());

    let toolchain = Toolchain { optimizer: Some(Arc::new(UnsignedShifts)), ..Toolchain::default() };
    let aim =
        Aim { steps: Steps::Optimize, passes: Some(UnsignedShifts.name()), toolchain, ..Aim::default() };
    let out = tempfile::tempdir()?;
    let campaign = Campaign { programs: Some(5000), first: true, ..Campaign::new(aim, out.path()) };
    let tally = campaign.run(&AtomicBool::new(false), &|_| {})?.tally;
    println!("the fuzzer found it within {} programs", tally.programs);
    assert!(tally.causes_on(Shelf::Findings) > 0);
    Ok(())
}

#[test]
fn the_wrong_pass_is_caught() -> Result<(), Box<dyn Error>> {
    main()
}
