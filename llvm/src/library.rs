//! A handle on one libLLVM, and the pool of workers that have it loaded.

use crate::pipeline::{self, Trace};
use crate::process::text;
use crate::worker::Worker;
use crate::{CodegenOptions, Error, Limits, MachineInstruction, Result, Target, protocol};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// The first word of `text` that begins like `22.1.2`.
    pub fn find(text: &str) -> Option<Version> {
        text.split_whitespace().find_map(|word| {
            let mut numbers = word.split(|c: char| !c.is_ascii_digit()).map(|number| number.parse().ok());
            Some(Version { major: numbers.next()??, minor: numbers.next()??, patch: numbers.next()?? })
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// A libLLVM. Clones share its workers, and each thread that is using it has a worker to itself.
#[derive(Clone, Debug)]
pub struct Llvm {
    pool: Arc<Pool>,
    options: Vec<String>,
    limits: Limits,
}

#[derive(Debug)]
struct Pool {
    path: PathBuf,
    version: Version,
    /// The least recently used first.
    idle: Mutex<Vec<Worker>>,
    help: OnceLock<String>,
}

/// How many idle workers are kept for each core. Each set of options needs its own.
const IDLE_PER_CORE: usize = 3;

impl Llvm {
    /// Loads the library at `path`, or else the first of [`crate::libraries`] that works.
    pub fn open(path: Option<&Path>) -> Result<Llvm> {
        match path {
            Some(path) => Llvm::load(path),
            None => crate::libraries().find_map(|path| Llvm::load(&path).ok()).ok_or(Error::NotFound),
        }
    }

    fn load(path: &Path) -> Result<Llvm> {
        let unusable = |reason: String| Error::Unusable { path: path.into(), reason };
        let (path, limits) = (std::path::absolute(path)?, Limits::default());
        let mut worker = Worker::spawn(&path, &[], &limits)?;
        let greeting = text(worker.reply(&limits).map_err(|error| unusable(error.to_string()))?);
        let greeting = if greeting.is_empty() { Worker::inquire(&path, "-version")? } else { greeting };
        let version = Version::find(&greeting).filter(|version| version.major >= 15);
        let version = version.ok_or_else(|| unusable("it is older than LLVM 15".into()))?;
        let pool = Pool { path, version, idle: Mutex::new(vec![worker]), help: OnceLock::new() };
        Ok(Llvm { pool: Arc::new(pool), options: Vec::new(), limits })
    }

    pub fn version(&self) -> Version {
        self.pool.version
    }

    pub fn path(&self) -> &Path {
        &self.pool.path
    }

    pub fn options(&self) -> &[String] {
        &self.options
    }

    /// The same library under other caps.
    pub fn with_limits(&self, limits: Limits) -> Llvm {
        Llvm { limits, ..self.clone() }
    }

    /// The same library with more of LLVM's command-line options, each one word: `-slp-threshold=-100`.
    ///
    /// LLVM passes over an option that it does not know, so they are looked up in its help.
    pub fn with_options(&self, options: &[impl AsRef<str>]) -> Result<Llvm> {
        let mut llvm = self.clone();
        for option in options.iter().map(AsRef::as_ref) {
            if !self.knows(option)? {
                return Err(Error::Usage(format!("LLVM {} has no option `{option}`", self.version())));
            }
            llvm.options.push(option.into());
        }
        Ok(llvm)
    }

    fn knows(&self, option: &str) -> Result<bool> {
        fn name(word: &str) -> Option<&str> {
            word.strip_prefix('-')?.trim_start_matches('-').split(['=', '[', ' ']).next()
        }
        if self.pool.help.get().is_none() {
            let _ = self.pool.help.set(Worker::inquire(self.path(), "-help-list-hidden")?);
        }
        let mut known = self.pool.help.wait().lines().filter_map(|line| name(line.trim_start()));
        Ok(name(option).is_some_and(|wanted| known.any(|name| name == wanted)))
    }

    /// `pipeline` as it must be written for this version's `opt -passes=` to do what [`Llvm::optimize`] does.
    pub fn spell(&self, pipeline: &str) -> String {
        if self.version().major >= 18 { pipeline::without_fixpoint_check(pipeline) } else { pipeline.into() }
    }

    /// Runs `pipeline` as `opt -passes=` would, and verifies the result.
    pub fn optimize(&self, ir: &str, pipeline: &str) -> Result<String> {
        Ok(text(self.run_passes(ir, pipeline)?.0))
    }

    /// Like [`Llvm::optimize`], with the module after every pass that changed it.
    pub fn trace(&self, ir: &str, pipeline: &str) -> Result<Trace> {
        let mut printing = self.clone();
        printing.options.extend(pipeline::TRACE_OPTIONS.map(String::from));
        let (output, log) = printing.run_passes(ir, pipeline)?;
        Ok(Trace::new(&log, text(output)))
    }

    fn run_passes(&self, ir: &str, pipeline: &str) -> Result<(Vec<u8>, String)> {
        if pipeline.is_empty() {
            return Err(Error::Usage("the pipeline is empty".into()));
        }
        match self.ask(protocol::OPTIMIZE, &[ir.as_bytes(), self.spell(pipeline).as_bytes()]) {
            Err(Error::Usage(reason)) => Err(Error::Usage(format!("bad pipeline `{pipeline}`: {reason}"))),
            other => other,
        }
    }

    /// Reads bitcode, or text in an older spelling, verifies it, and prints it.
    pub fn to_text(&self, module: &[u8]) -> Result<String> {
        Ok(text(self.ask(protocol::OPTIMIZE, &[module, b""])?.0))
    }

    /// Compiles to an ELF object as `llc` would, with the target's own triple and data layout.
    pub fn compile(&self, ir: &str, options: &CodegenOptions) -> Result<Vec<u8>> {
        let (level, relocation) = ((options.level as u8).to_string(), (options.relocation as u8).to_string());
        let (triple, selector) = (options.target.triple(), options.selector.options());
        let fields = [ir, triple, &options.cpu, &options.features, &level, &relocation, selector];
        Ok(self.ask(protocol::COMPILE, &fields.map(str::as_bytes))?.0)
    }

    pub fn disassemble(&self, target: Target, code: &[u8]) -> Result<Vec<MachineInstruction>> {
        let listing = text(self.ask(protocol::DISASSEMBLE, &[target.triple().as_bytes(), code])?.0);
        let mut end = 0;
        let instruction = |line: &str| {
            let (length, text) = line.split_once(' ')?;
            let (offset, length) = (end, length.parse().ok()?);
            end += length;
            Some(MachineInstruction { offset, length, text: text.into() })
        };
        Ok(listing.lines().filter_map(instruction).collect())
    }

    /// The reply to a request, and what LLVM printed meanwhile.
    fn ask(&self, tag: &[u8], fields: &[&[u8]]) -> Result<(Vec<u8>, String)> {
        let mut worker = self.hire()?;
        let reply = worker.ask(tag, fields, &self.limits);
        let log = worker.take_log()?;
        // LLVM only warns of an unknown CPU or feature, once for each worker, and may crash on what is left.
        let said = if let Err(Error::Crash(message)) = &reply { message } else { &log };
        if let Some(warning) =
            said.lines().find(|line| line.starts_with('\'') && line.contains("not a recog"))
            && tag == protocol::COMPILE
        {
            return Err(Error::Usage(warning.split(" (ignoring").next().unwrap_or(warning).into()));
        }
        self.release(worker);
        Ok((reply?, log))
    }

    fn hire(&self) -> Result<Worker> {
        let mut idle = self.pool.idle.lock().unwrap();
        let suits = |worker: &Worker| worker.options == self.options && worker.memory == self.limits.memory;
        let found = idle.iter().rposition(suits).map(|index| idle.remove(index));
        drop(idle);
        if let Some(worker) = found.filter(Worker::is_fit) {
            return Ok(worker);
        }
        let mut worker = Worker::spawn(self.path(), &self.options, &self.limits)?;
        worker.reply(&Limits::default())?;
        match worker.take_log()?.lines().find(|line| line.contains(" option: ")) {
            Some(complaint) => Err(Error::Usage(complaint.into())),
            None => Ok(worker),
        }
    }

    fn release(&self, worker: Worker) {
        static CORES: OnceLock<usize> = OnceLock::new();
        let mut idle = self.pool.idle.lock().unwrap();
        idle.push(worker);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        if idle.len() > IDLE_PER_CORE && idle.len() > IDLE_PER_CORE * CORES.get_or_init(cores) {
            idle.remove(0);
        }
    }
}
