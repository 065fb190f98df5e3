//! The benchmark: irref beside its peers, and beside the limits that LLVM and the processor set.
//!
//! `cargo bench --bench peers -- --help` lists the options, and docs/performance.md gives the method.

mod agreement;
mod alive;
mod campaigns;
mod checking;
mod figure;
mod lanes;
mod libraries;
mod plot;
mod process;
mod programs;
mod scaling;

use clap::{Parser, ValueEnum};
use figure::Figure;
use process::{Invocation, Outcome};
use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Section {
    /// Time to a counterexample and to a proof, beside Alive2.
    Checking,
    /// A campaign's rate, memory and time to a finding.
    Campaigns,
    /// One long run, and parsing.
    Running,
    /// Evaluation on SIMD lanes, beside compiled loops.
    Lanes,
    /// The cost of ten times the input.
    Scaling,
    /// The matrix, and a campaign for each of its failing cells.
    Matrix,
    /// Verdicts beside Alive2's, and runs beside llubi's.
    Agreement,
    /// Verdicts, coverage and caught changes on the modules of `--modules`.
    Libraries,
}

/// Measures irref, and prints a Markdown table. A row whose peer is absent shows irref's side alone.
#[derive(Parser)]
struct Bench {
    /// What to measure [default: all]
    sections: Vec<Section>,
    /// Do a tenth of the work
    #[arg(long)]
    quick: bool,
    /// The irref to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_irref"))]
    irref: PathBuf,
    /// Alive2's `alive-tv`
    #[arg(long)]
    alive_tv: Option<PathBuf>,
    /// LLVM's `opt`, which feeds `alive-tv` in a campaign
    #[arg(long)]
    opt: Option<PathBuf>,
    /// The llubi interpreter
    #[arg(long)]
    llubi: Option<PathBuf>,
    /// LLVM's `llvm-as`
    #[arg(long)]
    llvm_as: Option<PathBuf>,
    /// An old libLLVM, to time the first finding in
    #[arg(long)]
    old_llvm: Option<PathBuf>,
    /// The `optimize` target, as `cargo fuzz build -s none` leaves it
    #[arg(long)]
    fuzz_target: Option<PathBuf>,
    /// Pairs to check in place of generated ones: JSON Lines with `args`, `peer_args` and `tags`
    #[arg(long)]
    cases: Vec<PathBuf>,
    /// A module with a `main`, for the long run in place of the benchmark's own
    #[arg(long)]
    program: Option<PathBuf>,
    /// A folder of unoptimized `.ll` files
    #[arg(long)]
    modules: Option<PathBuf>,
    /// Where to save the disagreements with peers, and the changes that were not caught
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Where to write a plot, as SVG
    #[arg(long)]
    plot: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// What `cargo bench` passes
    #[arg(long, hide = true)]
    bench: bool,
}

impl Bench {
    /// `full`, or a tenth of it in a quick run.
    fn amount(&self, full: usize) -> usize {
        if self.quick { full.div_ceil(10) } else { full }
    }

    fn irref(&self, command: &str) -> Invocation {
        Invocation::of(&self.irref).args([command, "--json"])
    }

    /// Saves files under `--keep`, in a folder of their own.
    fn keep(&self, folder: &str, files: &[(&str, String)]) -> Result<()> {
        let Some(folder) = self.keep.as_ref().map(|keep| keep.join(folder)) else { return Ok(()) };
        std::fs::create_dir_all(&folder)?;
        Ok(files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))?)
    }

    fn measure(&self, section: Section) -> Result<Vec<Figure>> {
        match section {
            Section::Checking => checking::measure(self),
            Section::Campaigns => campaigns::measure(self),
            Section::Running => scaling::measure_running(self),
            Section::Lanes => lanes::measure(),
            Section::Scaling => scaling::measure(self),
            Section::Matrix => campaigns::measure_matrix(self),
            Section::Agreement => agreement::measure(self),
            Section::Libraries => libraries::measure(self),
        }
    }
}

fn main() -> Result<()> {
    process::serve_if_asked()?;
    let bench = Bench::parse();
    let sections = if bench.sections.is_empty() { Section::value_variants() } else { &bench.sections };
    println!("{}", Figure::HEADING);
    let mut figures = Vec::new();
    for &section in sections {
        let measured = bench.measure(section).map_err(|error| format!("{section:?}: {error}"))?;
        measured.iter().for_each(|figure| println!("{figure}"));
        figures.extend(measured);
    }
    if let Some(path) = &bench.plot {
        std::fs::write(path, plot::svg(&figures))?;
    }
    Ok(())
}
