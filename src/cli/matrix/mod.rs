//! `irref matrix`: its options, and the rows and columns that they ask for.

mod cells;
mod conflicts;

use super::options::{self, CompilerArgs};
use super::table::Table;
use super::{Status, console, dialect, input, parallel};
use anyhow::{Context, Result, bail, ensure};
use irref_campaign::Toolchain;
use irref_campaign::matrix::{Conflicts, Pair, Programs, Row};
use irref_ir::Syntax;
use irref_optimize::builtin::PASSES;
use irref_semantics::{Dialect, Options, PRESETS};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A module whose functions, after --passes, are the rows
    #[arg(requires = "passes", help_heading = "Rows")]
    file: Option<PathBuf>,
    /// A pipeline to judge in place of the built-in passes. A failing cell names the pass at fault
    #[arg(long, value_name = "PIPELINE", help_heading = "Rows")]
    passes: Option<String>,
    /// Add the @src/@tgt pairs in a folder's .ll files, or in one file
    #[arg(long, value_name = "DIR", help_heading = "Rows")]
    rewrites: Vec<PathBuf>,
    /// Keep only the rows of these names
    #[arg(long, value_name = "ROW,ROW", value_delimiter = ',', help_heading = "Rows")]
    only: Vec<String>,
    /// Leave out the built-in passes
    #[arg(long, requires = "rewrites", help_heading = "Rows")]
    no_builtin: bool,
    /// List the built-in passes
    #[arg(long, exclusive = true, help_heading = "Rows")]
    list: bool,

    /// A column; may be repeated [default: every preset, or llvm with --vary or --conflicts]
    #[arg(long = "dialect", value_name = "NAME|FILE.ron", help_heading = "Columns")]
    dialects: Vec<String>,
    /// Change one rule in every column
    #[arg(long, value_name = "RULE=VALUE", help_heading = "Columns")]
    set: Vec<String>,
    /// A column for each value of this rule. With --conflicts, a rule to search over [default: all]
    #[arg(long, value_name = "RULE,RULE", value_delimiter = ',', help_heading = "Columns")]
    vary: Vec<String>,
    /// No argument is undef
    #[arg(long, help_heading = "Columns")]
    no_undef_inputs: bool,
    /// No argument is poison
    #[arg(long, help_heading = "Columns")]
    no_poison_inputs: bool,

    /// Find the smallest sets of rows that no dialect allows together
    #[arg(long, conflicts_with = "out", help_heading = "Output")]
    conflicts: bool,
    /// Print each failing cell's reduced counterexample, or with --conflicts the dialects that allow the most
    #[arg(long, help_heading = "Output")]
    show: bool,
    /// Save each failing cell as a finding
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Print Markdown
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    markdown: bool,
    /// Print one JSON object for each cell or conflict, and nothing else
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// How many generated programs that a pass changes are checked, besides its sample [default: 20, or 0
    /// with --conflicts]
    #[arg(long, value_name = "N", help_heading = "Budget",
        value_parser = clap::value_parser!(u16).range(..=10_000))]
    programs: Option<u16>,
    /// Decides the generated programs
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Budget")]
    seed: u64,
    /// The budget for each function
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = options::seconds, help_heading = "Budget")]
    timeout: Duration,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    compiler: CompilerArgs,
}

struct Column {
    name: String,
    dialect: Dialect,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        if self.list {
            let passes = PASSES.iter().map(|pass| vec![pass.name.into(), pass.summary.into()]);
            return console::print(&Table(passes.collect()).terminal(str::to_string))
                .map(|()| Status::Success);
        }
        ensure!(self.passes.is_some() || self.compiler.opt_cmd.is_none(), "--opt-cmd needs --passes");
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get));
        threads.stack_size(parallel::STACK_BYTES).build()?.install(|| self.compute())
    }

    fn compute(&self) -> Result<Status> {
        let options = Options {
            timeout: self.timeout,
            undef_inputs: !self.no_undef_inputs,
            poison_inputs: !self.no_poison_inputs,
            ..Options::default()
        };
        let toolchain = self.compiler.toolchain()?;
        if self.conflicts {
            ensure!(self.dialects.len() <= 1, "--conflicts starts from one dialect");
            let (rules, dialect) = (dialect::rules_named(&self.vary)?, self.bases()?[0].dialect);
            let found = Conflicts::find(&self.rows(&toolchain)?, &rules, &Options { dialect, ..options });
            return conflicts::print(self, &found);
        }
        let columns = self.columns()?;
        cells::print(self, &self.rows(&toolchain)?, &columns, &options, &toolchain)
    }

    /// The dialects that are named, or else the default ones, with `--set`.
    fn bases(&self) -> Result<Vec<Column>> {
        let defaults = if self.vary.is_empty() { PRESETS } else { &PRESETS[..1] };
        let defaults = defaults.iter().filter(|_| self.dialects.is_empty()).map(ToString::to_string);
        let column = |name: String| {
            let dialect =
                options::DialectArgs { dialect: Some(name.clone()), set: self.set.clone() }.dialect()?;
            Ok(Column { name, dialect })
        };
        defaults.chain(self.dialects.iter().cloned()).map(column).collect()
    }

    fn columns(&self) -> Result<Vec<Column>> {
        let bases = self.bases()?;
        if self.vary.is_empty() {
            return Ok(bases);
        }
        let (rules, mut columns) = (dialect::rules_named(&self.vary)?, Vec::new());
        for (base, rule) in bases.iter().flat_map(|base| rules.iter().map(move |rule| (base, rule))) {
            for setting in rule.settings {
                let mut column = Column { name: setting.to_string(), dialect: base.dialect };
                column.dialect.set(rule.name, &column.name)?;
                if rules.len() > 1 {
                    column.name = format!("{}={}", rule.name, column.name);
                }
                if bases.len() > 1 {
                    column.name = format!("{},{}", base.name, column.name);
                }
                columns.push(column);
            }
        }
        Ok(columns)
    }

    fn rows(&self, toolchain: &Toolchain) -> Result<Vec<Row>> {
        let mut written = Vec::new();
        for path in &self.rewrites {
            written.extend(self.rewrites_in(path)?);
        }
        let is_wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|only| only == name);
        let count = self.programs.unwrap_or(if self.conflicts { 0 } else { 20 });
        let programs = |syntax: Syntax| Programs::generate(self.seed, count.into(), syntax.0);
        let optimizer = self.passes.as_ref().map(|passes| toolchain.optimizer(passes, false)).transpose()?;
        let (mut rows, mut names) = (Vec::new(), Vec::new());
        match (optimizer, &self.file) {
            (Some(optimizer), Some(file)) => {
                rows = Row::functions(optimizer, input::document(file, &self.compiler.library)?.module)?
            }
            (Some(optimizer), None) => {
                rows.push(Row::pipeline(optimizer.clone(), &programs(optimizer.syntax()))?)
            }
            (None, _) if self.no_builtin => {}
            (None, _) => {
                let (wanted, others): (Vec<_>, Vec<_>) = PASSES.iter().partition(|pass| is_wanted(pass.name));
                names.extend(others.iter().map(|pass| pass.name.to_string()));
                rows = Row::passes(&wanted, &programs(Syntax::LATEST))?;
            }
        }
        rows.extend(written);
        names.extend(rows.iter().map(|row| row.name.clone()));
        if let Some(unknown) = self.only.iter().find(|only| !names.contains(only)) {
            names.sort();
            bail!("there is no row `{unknown}`; the rows are {}", names.join(", "));
        }
        rows.retain(|row| is_wanted(&row.name));
        ensure!(!rows.is_empty(), "there is no function to judge");
        Ok(rows)
    }

    /// The row of `@srcX` and `@tgtX` in `NAME.ll` is called `NAME:X`, or `NAME` if X is empty.
    fn rewrites_in(&self, path: &Path) -> Result<Vec<Row>> {
        let mut files = vec![path.to_path_buf()];
        if path.is_dir() {
            let entries =
                path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            files = entries.with_context(|| format!("cannot read {}", path.display()))?;
            files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
            files.sort();
        }
        let mut rows = Vec::new();
        for file in files {
            let module = Arc::new(input::document(&file, &self.compiler.library)?.module);
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let pairs = crate::Pair::within(&module);
            if pairs.is_empty() && path.is_dir() {
                console::warn(&format!("{} holds no @src/@tgt pair", file.display()));
            }
            for (source, target) in pairs.iter().filter_map(|pair| Some((pair.source, pair.target?))) {
                let names = [source, target].map(|subject| subject.function.name().clone());
                let name = match names[0]["src".len()..].trim_start_matches(['_', '.']) {
                    "" => stem.to_string(),
                    suffix => format!("{stem}:{suffix}"),
                };
                rows.push(Row::rewrite(name, Pair { source: module.clone(), target: module.clone(), names }));
            }
        }
        ensure!(!rows.is_empty(), "{} holds no @src/@tgt pair", path.display());
        Ok(rows)
    }
}
