//! The options that choose a code generator.

use anyhow::{Result, ensure};
use irref_campaign::Toolchain;
use irref_llvm::{CodegenOptions, Command, OptLevel, Selector, Target};
use irref_lowering::Backend;
use irref_semantics::Dialect;
use std::sync::Arc;

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackendKind {
    /// LLVM's, from a libLLVM or from --llc-cmd
    #[default]
    Llvm,
    /// irref's own, which honours the dialect
    Builtin,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Code generator")]
pub struct BackendArgs {
    #[arg(long, value_enum, default_value_t)]
    pub backend: BackendKind,
    /// A compiler that reads IR on standard input and writes an ELF object to standard output
    #[arg(long, value_name = "CMD", value_parser = Command::parse)]
    pub llc_cmd: Option<Command>,
    /// The processor, as for `llc -mcpu`
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,
    /// Its features, as for `llc -mattr`: +avx2,-bmi
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub features: Option<String>,
    /// The optimization level [default: O2]
    #[arg(long, value_parser = one_of::<OptLevel>())]
    pub level: Option<OptLevel>,
    /// The instruction selector [default: selection-dag]
    #[arg(long, value_parser = one_of::<Selector>())]
    pub selector: Option<Selector>,
}

/// Parses a word of an enum, and lists them all in the help and in errors.
pub fn one_of<T>() -> impl clap::builder::TypedValueParser<Value = T>
where
    T: strum::VariantArray + ToString + Copy + Send + Sync,
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string))
        .map(|word| *T::VARIANTS.iter().find(|it| it.to_string() == word).expect("it is one of them"))
}

impl BackendArgs {
    pub fn is_builtin(&self) -> bool {
        self.backend == BackendKind::Builtin
    }

    /// Whether any option of the libLLVM's code generator is given.
    pub fn names_codegen(&self) -> bool {
        self.cpu.is_some() || self.features.is_some() || self.level.is_some() || self.selector.is_some()
    }

    /// Fails for options that would have no effect.
    pub fn codegen(&self, target: Target) -> Result<CodegenOptions> {
        ensure!(
            !self.is_builtin() || self.llc_cmd.is_none(),
            "--llc-cmd cannot be used with `--backend builtin`"
        );
        ensure!(
            !self.names_codegen() || !self.is_builtin() && self.llc_cmd.is_none(),
            "--cpu, --features, --level and --selector are for a libLLVM, not for --llc-cmd or `--backend builtin`"
        );
        Ok(CodegenOptions {
            target,
            cpu: self.cpu.clone().unwrap_or_default(),
            features: self.features.clone().unwrap_or_default(),
            level: self.level.unwrap_or_default(),
            selector: self.selector.unwrap_or_default(),
            ..CodegenOptions::default()
        })
    }

    /// `toolchain` supplies the libLLVM. The built-in back end compiles by the rules of `dialect`.
    pub fn backend(
        &self,
        toolchain: &Toolchain,
        target: Target,
        dialect: Dialect,
    ) -> Result<Arc<dyn Backend>> {
        let toolchain = Toolchain { llc_command: self.llc_cmd.clone(), ..toolchain.clone() };
        Ok(toolchain.backend(self.is_builtin(), &self.codegen(target)?, dialect)?)
    }
}
