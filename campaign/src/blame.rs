//! Which pass of a pipeline breaks refinement.

use irref_ir::Module;
use irref_optimize::Optimizer;
use irref_semantics::{Inputs, Options, Subject, Verdict};

/// A pass, and the module on either side of it.
#[derive(Clone, Debug)]
pub struct Blame {
    pub pass: String,
    pub before: Module,
    pub after: Module,
    /// Always `fails`.
    pub verdict: Verdict,
}

/// The first pass whose output does not refine its input, in `function`.
///
/// `inputs` on which the whole pipeline is known to fail are tried at every pass before anything else, so
/// that the blame falls on the pass behind that failure.
pub fn blame(
    optimizer: &dyn Optimizer,
    module: &Module,
    function: &str,
    inputs: Option<&Inputs>,
    options: &Options,
) -> irref_optimize::Result<Option<Blame>> {
    let stages = optimizer.stages(module)?;
    for inputs in inputs.map(Some).into_iter().chain([None]) {
        let mut before = module.clone();
        for stage in &stages {
            let after = irref_optimize::read(&stage.ir)?;
            let sides = Subject::named(&before, function).zip(Subject::named(&after, function));
            let verdict = sides.map(|(source, target)| match inputs {
                Some(inputs) => irref_semantics::replay(source, target, inputs, options),
                None => irref_semantics::check(source, target, options),
            });
            if let Some(verdict @ Verdict::Fails(_)) = verdict {
                return Ok(Some(Blame { pass: stage.pass.clone(), before, after, verdict }));
            }
            before = after;
        }
    }
    Ok(None)
}
