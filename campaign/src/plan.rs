//! What a campaign is aimed at, and what one batch makes of that.

use crate::breed::Breeder;
use crate::generate::{Features, Mix, Repertoire};
use crate::{Corpus, Dice, Recipe, Result, Toolchain, pipelines};
use irref_ir::Module;
use irref_llvm::{CodegenOptions, OptLevel, Selector, Target};
use irref_semantics::{Effort, Options};

/// Which steps programs go through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Steps {
    Optimize,
    Lower,
    /// Optimize, then lower the result.
    Both,
    /// Each batch takes one of the other three.
    #[default]
    Any,
}

/// What a campaign tests. Whatever is left open is drawn anew for each batch.
#[derive(Clone, Default)]
pub struct Aim {
    pub steps: Steps,
    pub passes: Option<String>,
    /// Those to choose from. With none, nothing is lowered.
    pub targets: Vec<Target>,
    pub builtin_backend: bool,
    pub cpu: Option<String>,
    pub features: Option<String>,
    pub level: Option<OptLevel>,
    pub selector: Option<Selector>,
    /// What programs may not contain.
    pub without: Features,
    /// Functions to vary, in place of new ones.
    pub corpus: Option<Corpus>,
    /// Each batch chooses its own effort.
    pub options: Options,
    pub toolchain: Toolchain,
}

/// The compilers, rules and programs of one batch.
pub(crate) struct Plan {
    /// One or two, in the order in which they run.
    pub recipes: Vec<Recipe>,
    pub options: Options,
    pub breeder: Breeder,
}

/// How many of a file's functions one batch varies.
const PARENTS_FROM_A_FILE: usize = 16;

impl Aim {
    /// All that decides which programs are tried and how they are judged, as text.
    pub(crate) fn describe(&self) -> String {
        let Aim { steps, passes, targets, builtin_backend, cpu, features, level, selector, without, .. } =
            self;
        let Options { dialect, target_dialect, undef_inputs, poison_inputs, .. } = &self.options;
        let Toolchain { opt_command, llc_command, llvm_options, .. } = &self.toolchain;
        let commands = [opt_command, llc_command].map(|command| command.as_ref().map(ToString::to_string));
        let corpus = self.corpus.as_ref().map(|corpus| &corpus.digest);
        let memory = if self.options.poison_memory { "" } else { " without poison in memory" };
        format!(
            "{:?} {:?} {:?}{memory}",
            (steps, passes, targets, builtin_backend, cpu, features, level, selector, without.bits(), corpus),
            (dialect, target_dialect, undef_inputs, poison_inputs),
            (commands, llvm_options),
        )
    }

    /// One recipe for each compiler that the campaign uses.
    pub(crate) fn samples(&self) -> Vec<Recipe> {
        let dice = &mut Dice::seeded(0);
        let optimize = (self.steps != Steps::Lower).then(|| self.draw_passes(dice).0);
        let lower = self.targets.iter().filter(|_| self.steps != Steps::Optimize);
        optimize.into_iter().chain(lower.map(|&target| self.draw_backend(target, dice))).collect()
    }

    /// The plan of batch number `turn`, for compilers that read LLVM `llvm`'s IR.
    pub(crate) fn plan(&self, turn: u64, llvm: u32, dice: &mut Dice) -> Result<Plan> {
        use Steps::*;
        // In turn and not by chance, so that even a short campaign covers everything. A back end takes
        // about five times as long over a program as a single pass does.
        const TURNS: [Steps; 11] = [
            Optimize, Lower, Lower, Optimize, Optimize, Optimize, Both, Optimize, Optimize, Optimize,
            Optimize,
        ];
        let steps = match self.steps {
            _ if self.targets.is_empty() => Optimize,
            Any => TURNS[(turn % TURNS.len() as u64) as usize],
            steps => steps,
        };
        let mut repertoire = Repertoire { llvm, ..Repertoire::ALL.without(self.without) };
        let (mut recipes, mut wanted) = (Vec::new(), Features::empty());
        if steps != Lower {
            let (recipe, wants) = self.draw_passes(dice);
            recipes.push(recipe);
            wanted = wants;
        }
        let (mut stock, parents) = match &self.corpus {
            Some(corpus) => corpus.draw(PARENTS_FROM_A_FILE, dice)?,
            None => (Module::default(), Vec::new()),
        };
        let (triple, layout) = if steps == Optimize {
            let needs_target = recipes[0].to_string().contains("vector");
            pipelines::draw_platform(needs_target, dice)
        } else {
            let target = match self.steps {
                Any => self.targets[(turn % self.targets.len() as u64) as usize],
                _ => dice.pick(&self.targets),
            };
            recipes.push(self.draw_backend(target, dice));
            if llvm < 19 {
                repertoire = repertoire.without(Features::RECENT_FLOATS);
            }
            if self.builtin_backend {
                repertoire.features &= Repertoire::BUILTIN.features;
            }
            (Some(target.triple()), Some(irref_lowering::data_layout(target, irref_ir::Syntax(llvm))))
        };
        if steps != Optimize || self.corpus.is_none() {
            (stock.triple, stock.data_layout) = (triple.map(Into::into), layout.map(Into::into));
        }
        let mix = Mix::favouring(wanted, repertoire, dice);
        // Undef inputs cost more than all the others together, and what they find is mostly well known.
        let undef_inputs = self.options.undef_inputs && mix.has(Features::UNDEF);
        // The lanes find nearly all that the solver does, in a fraction of the time. Not so where it takes a
        // rare layout to show a fault.
        let is_thorough =
            dice.chance(3) || recipes[0].to_string().starts_with(irref_optimize::builtin::PREFIX);
        let effort = if is_thorough { Effort::Campaign } else { Effort::Glance };
        let options = Options { undef_inputs, effort, ..self.options.clone() };
        Ok(Plan { recipes, options, breeder: Breeder::new(mix, stock, parents) })
    }

    fn draw_passes(&self, dice: &mut Dice) -> (Recipe, Features) {
        let command = self.toolchain.opt_command.as_ref();
        let is_fixed = self.toolchain.optimizer.is_some() || command.is_some_and(|it| !it.takes_passes());
        let (passes, wants) = match &self.passes {
            Some(passes) => (passes.as_str(), pipelines::wanted_by(passes, dice)),
            None if is_fixed => ("", Features::empty()),
            None => {
                let pipeline = pipelines::draw_pipeline(dice);
                (pipeline.passes, pipeline.wants)
            }
        };
        let vectorizes = ["vectorize", "default<O2>", "default<O3>"].iter().any(|name| passes.contains(name));
        let eager_vectorizers = dice.chance(60) && vectorizes && command.is_none();
        (Recipe::Optimize { passes: passes.into(), eager_vectorizers }, wants)
    }

    fn draw_backend(&self, target: Target, dice: &mut Dice) -> Recipe {
        let drawn = match self.builtin_backend || self.toolchain.llc_command.is_some() {
            true => CodegenOptions { target, ..CodegenOptions::default() },
            false => pipelines::draw_codegen(target, dice),
        };
        let codegen = CodegenOptions {
            cpu: self.cpu.clone().unwrap_or(drawn.cpu),
            features: self.features.clone().unwrap_or(drawn.features),
            level: self.level.unwrap_or(drawn.level),
            selector: self.selector.unwrap_or(drawn.selector),
            ..drawn
        };
        Recipe::Lower { builtin: self.builtin_backend, codegen }
    }
}
