//! The body of the cargo-fuzz targets, and the way back from their artifacts.
//!
//! An artifact is bytes, whose meaning changes with the generator and with the options. So a target that
//! fails also saves the program, in a folder beside the artifact that is named for its bytes.

use crate::batch::try_programs;
use crate::plan::{Aim, Plan, Steps};
use crate::trial::Court;
use crate::{Cause, Dice, Finding, Result, store};
use arbitrary::Unstructured;
use irref_llvm::Target;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// An input holds as many programs as it has bytes for, since starting a compiler costs more than one does.
const MAX_PROGRAMS: usize = 32;

/// The cargo-fuzz targets that put a compiler on trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum FuzzTarget {
    Optimize,
    #[strum(serialize = "lower_x86_64")]
    LowerX86_64,
    #[strum(serialize = "lower_aarch64")]
    LowerAArch64,
    Pipeline,
}

impl FuzzTarget {
    /// `aim`, narrowed to what this target tests.
    pub fn narrow(self, aim: Aim) -> Aim {
        match self {
            FuzzTarget::Optimize => Aim { steps: Steps::Optimize, ..aim },
            FuzzTarget::LowerX86_64 => Aim { steps: Steps::Lower, targets: vec![Target::X86_64], ..aim },
            FuzzTarget::LowerAArch64 => Aim { steps: Steps::Lower, targets: vec![Target::AArch64], ..aim },
            FuzzTarget::Pipeline => Aim { steps: Steps::Both, ..aim },
        }
    }
}

pub struct Fuzzer<'a> {
    aim: &'a Aim,
    court: Court<'a>,
    llvm: u32,
    known: BTreeSet<Cause>,
    /// How many have been compiled and checked.
    pub programs: u64,
}

impl<'a> Fuzzer<'a> {
    /// Failures with a `known` cause are passed over.
    pub fn new(aim: &'a Aim, known: BTreeSet<Cause>) -> Result<Fuzzer<'a>> {
        let mut court = Court::new(&aim.toolchain);
        let (llvm, _) = court.survey(&aim.samples())?;
        Ok(Fuzzer { aim, court, llvm, known, programs: 0 })
    }

    /// The first failure among the programs that `bytes` stand for, reduced.
    pub fn try_bytes(&mut self, bytes: &[u8]) -> Result<Option<Finding>> {
        let mut bytes = Unstructured::new(bytes);
        let dice = &mut Dice::Bytes(&mut bytes);
        let Plan { recipes, options, mut breeder } = self.aim.plan(0, self.llvm, dice)?;
        let mut names = vec![breeder.write(dice)];
        while names.len() < MAX_PROGRAMS && !dice.is_spent() {
            names.push(breeder.write(dice));
        }
        self.programs += names.len() as u64;
        let source = Rc::new(breeder.module(&names));
        let results = try_programs(&mut self.court, &recipes, source, &names, &options, &|| false)?;
        for (name, steps) in names.iter().zip(results) {
            if let Some(finding) = steps.last().and_then(|step| step.finding(name, &options)) {
                let finding = self.court.triage_briefly(finding, &|| false)?;
                if !self.known.contains(&finding.cause) {
                    return Ok(Some(finding));
                }
            }
        }
        Ok(None)
    }

    /// Keeps what `bytes` gave among `artifacts`, and returns its folder.
    pub fn keep(&self, bytes: &[u8], finding: &Finding, artifacts: &Path) -> Result<PathBuf> {
        finding.save_as(artifacts, &program_of(bytes), &self.aim.toolchain)?;
        Ok(artifacts.join(program_of(bytes)))
    }

    /// Files a finding by its cause in the campaign `out`, and returns its folder.
    pub fn file(&self, finding: &Finding, out: &Path) -> Result<PathBuf> {
        finding.save_as(out, &finding.path_by_cause(), &self.aim.toolchain)?;
        Ok(out.join(finding.path_by_cause()))
    }
}

fn program_of(bytes: &[u8]) -> String {
    format!("programs/{}", store::digest(bytes))
}

/// A file that libFuzzer wrote.
pub struct Artifact {
    pub bytes: Vec<u8>,
    /// The folder of the finding that was saved with it, if it is still there.
    pub finding: Option<PathBuf>,
    /// The name of its folder, which cargo-fuzz names for the target.
    pub target: String,
}

impl Artifact {
    pub fn open(path: &Path) -> Result<Artifact> {
        let bytes = std::fs::read(path).map_err(store::at(path))?;
        let absolute = std::path::absolute(path).map_err(store::at(path))?;
        let target = absolute.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
        let finding = Some(path.with_file_name(program_of(&bytes))).filter(|folder| folder.is_dir());
        Ok(Artifact { bytes, finding, target })
    }
}

/// The property of the `parse` target: what parses, prints as text that parses and prints the same.
pub fn reprint(bytes: &[u8]) -> Result<(), String> {
    let Ok(module) = irref_ir::parse(&irref_ir::decode(bytes.to_vec())) else { return Ok(()) };
    let text = module.to_string();
    match irref_ir::parse(&text) {
        Ok(again) if again.to_string() == text => Ok(()),
        Ok(again) => Err(format!("printed IR changes when it is read back, from\n{text}\nto\n{again}")),
        Err(error) => Err(format!("printed IR does not parse: {error}\n{text}")),
    }
}
