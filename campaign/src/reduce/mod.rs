//! Shrinking a module while it goes on failing.

mod steps;
mod tidy;

use irref_ir::{Module, Name};
use steps::{Edit, STEPS, Step};
pub(crate) use tidy::renumber;
use tidy::{drop_unused_params, tidy};

/// The smallest module found that `still_fails`, with the function `name` and what it needs.
///
/// `still_fails` sees valid modules only, and at most `attempts` of them. The result depends on its answers
/// and on nothing else.
pub fn reduce(
    module: &Module,
    name: &str,
    attempts: usize,
    still_fails: impl FnMut(&Module) -> bool,
) -> Module {
    let mut reducer = Reducer { cost: cost(module), best: module.clone(), name, attempts, still_fails };
    reducer.attempt(module.clone());
    loop {
        let before = reducer.cost;
        for step in STEPS {
            let functions: Vec<_> =
                reducer.best.definitions().map(|function| function.name().clone()).collect();
            functions.iter().for_each(|function| reducer.exhaust(step, function));
        }
        reducer.attempt(Module { triple: None, data_layout: None, ..reducer.best.clone() });
        if reducer.cost == before {
            return reducer.best;
        }
    }
}

/// Gives short names to the values and blocks of the function `name`, and to the function itself if a
/// campaign numbered it. Returns its name.
pub(crate) fn rename(module: &mut Module, name: &Name) -> Name {
    let is_numbered = name.strip_prefix('f').is_some_and(|number| number.parse::<u32>().is_ok());
    let is_free = module.symbols().all(|symbol| &*symbol.name != "f");
    let Some(function) = module.function_mut(name) else { return name.clone() };
    let params = function.params.len();
    let results: Vec<_> = function.instructions().filter_map(|instruction| instruction.result).collect();
    for (index, local) in function.locals.iter_mut().enumerate().take(params) {
        let letter = ["x", "y", "z", "w"].get(index);
        local.name = Some(letter.map_or_else(|| format!("a{index}").into(), |&letter| letter.into()));
    }
    for (index, id) in results.into_iter().enumerate() {
        function.locals[id.index()].name = Some(format!("v{index}").into());
    }
    if function.blocks.len() > 1 {
        (0..)
            .zip(&mut function.blocks)
            .for_each(|(index, block)| block.name = Some(format!("b{index}").into()));
    }
    if is_numbered && is_free {
        function.symbol.name = "f".into();
    }
    function.name().clone()
}

/// The number of instructions in a module.
pub fn size(module: &Module) -> usize {
    module.functions.iter().map(|function| function.instructions().count()).sum()
}

/// What every accepted step makes smaller, so that reduction ends.
type Cost = (usize, usize, usize);

fn cost(module: &Module) -> Cost {
    let params = module.definitions().map(|function| function.params.len()).sum();
    (size(module), params, module.to_string().len())
}

struct Reducer<'a, F> {
    best: Module,
    cost: Cost,
    name: &'a str,
    attempts: usize,
    still_fails: F,
}

impl<F: FnMut(&Module) -> bool> Reducer<'_, F> {
    fn attempt(&mut self, candidate: Module) -> bool {
        let candidate = candidate.extract(self.name);
        let is_defined = candidate.function(self.name).is_some_and(|function| !function.is_declaration());
        if self.attempts == 0 || !is_defined || candidate.verify().is_err() {
            return false;
        }
        let cost = cost(&candidate);
        if cost >= self.cost {
            return false;
        }
        self.attempts -= 1;
        let fails = (self.still_fails)(&candidate);
        if fails {
            (self.best, self.cost) = (candidate, cost);
        }
        fails
    }

    /// Tries each edit that `step` lists. After one that works, the list is made anew, and since its
    /// entries have moved up, taken up again at the same position.
    fn exhaust(&mut self, step: Step, name: &str) {
        let mut position = 0;
        while let Some(function) =
            self.best.function(name).filter(|function| !function.is_declaration()).cloned()
        {
            let works = |edit: &Edit| {
                if self.attempts == 0 {
                    return false;
                }
                let (mut candidate, mut edited) = (self.best.clone(), function.clone());
                edit(&mut candidate, &mut edited);
                tidy(&mut edited);
                if name == self.name {
                    drop_unused_params(&mut edited);
                }
                // A call through another type would be valid, but undefined.
                (name == self.name || edited.ty() == function.ty()) && {
                    *candidate.function_mut(name).expect("edits remove no function") = edited;
                    self.attempt(candidate)
                }
            };
            match step(&function).iter().skip(position).position(works) {
                Some(offset) => position += offset,
                None => return,
            }
        }
    }
}
