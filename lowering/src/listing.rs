//! The disassembly of a function.

use crate::harness::{self, Harness};
use crate::object::Symbol;
use crate::{Backend, CompileError};
use irref_ir::{Module, Name};
use irref_llvm::Llvm;

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// From the start of the function.
    pub offset: usize,
    pub text: String,
    /// The symbol that the linker would fill in.
    pub symbol: Option<Name>,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Line { offset, text, symbol } = self;
        let (mnemonic, operands) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let symbol = symbol.as_ref().map(|symbol| format!("  <{symbol}>")).unwrap_or_default();
        f.write_str(format!("{offset:4}  {mnemonic:7} {}{symbol}", operands.trim()).trim_end())
    }
}

/// The instructions that `backend` makes of the function `name`, as `llvm` disassembles them.
pub fn listing(
    backend: &dyn Backend,
    llvm: &Llvm,
    module: &Module,
    name: &str,
) -> Result<Vec<Line>, CompileError> {
    let (target, source) = (backend.target(), harness::source(backend, module, &[name]));
    let object = backend
        .compile(&Harness::new(target, &source, &[name]).map_err(CompileError::Unsupported)?.module)?;
    if let Some(omitted) = object.omitted.get(name) {
        return Err(CompileError::Unsupported(omitted.construct.clone()));
    }
    let body = |symbol: &Symbol| {
        let (section, start) = symbol.definition?;
        let section = object.sections.get(section)?;
        Some((section, start, section.bytes.get(start as usize..)?.get(..symbol.size as usize)?))
    };
    let symbol = object.find(name).or_else(|| object.find(&harness::symbol(name)));
    let (section, start, code) =
        symbol.and_then(body).ok_or_else(|| CompileError::Failed("its object lacks the function".into()))?;
    let symbols: std::collections::BTreeMap<_, _> = section
        .relocations
        .iter()
        .filter_map(|it| Some((it.offset, &object.symbols.get(it.symbol)?.name)))
        .collect();
    let line = |instruction: irref_llvm::MachineInstruction| {
        let first = start + instruction.offset as u64;
        let symbol =
            symbols.range(first..first + instruction.length as u64).map(|(_, &name)| name.clone()).next();
        Line {
            offset: instruction.offset,
            text: instruction.text,
            symbol: symbol.filter(|name| !name.is_empty()),
        }
    };
    Ok(llvm.disassemble(target, code)?.into_iter().map(line).collect())
}
