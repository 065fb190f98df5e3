//! The rules of LangRef, "Well-Formedness", that the grammar cannot enforce.
//!
//! The verifier also takes modules that were built or edited in memory, so it trusts no index.

/// Returns a formatted message as the error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($format:tt)*) => {
        if !$condition {
            return Err(format!($($format)*));
        }
    };
}

mod claims;
mod flow;
mod intrinsics;
mod types;

use crate::print::Identifier;
use crate::*;
use rustc_hash::FxHashMap;
pub(crate) use types::check_types;

impl Module {
    /// Checks that the module is well formed. [`parse`] has done so for what it returns.
    pub fn verify(&self) -> Result<(), Error> {
        let mut symbols = FxHashMap::default();
        for symbol in self.symbols() {
            if symbols.insert(&*symbol.name, None).is_some() {
                return Err(about(symbol)("is defined twice".into()));
            }
        }
        symbols.extend(self.functions.iter().map(|function| (&**function.name(), Some(function))));
        for global in &self.globals {
            check_variable(global).map_err(about(&global.symbol))?;
        }
        let aliases = self.aliases.iter().map(|alias| (&*alias.symbol.name, &alias.target)).collect();
        for alias in &self.aliases {
            check_alias(&alias.target, &aliases, 0).map_err(about(&alias.symbol))?;
        }
        for function in &self.functions {
            check_header(function).map_err(about(&function.symbol))?;
            claims::check_function(function).map_err(at(function.symbol.place))?;
            for instruction in function.instructions() {
                self.check_instruction(instruction, &symbols).map_err(at(instruction.place))?;
            }
            flow::check(function)?;
        }
        Ok(())
    }

    /// `symbols` holds every name, with its function if it is one.
    fn check_instruction(
        &self,
        instruction: &Instruction,
        symbols: &FxHashMap<&str, Option<&Function>>,
    ) -> Result<(), String> {
        check_types(&instruction.op)?;
        if let Some(call) = instruction.op.call() {
            claims::check_call(call)?;
            if let Some(name) = call.callee_name() {
                let Some(callee) = symbols.get(&**name) else {
                    return Err(format!("`@{}` is not defined", Identifier(name)));
                };
                if let Some(callee) = callee.filter(|_| name.starts_with("llvm.")) {
                    intrinsics::check_call(call, callee)?;
                }
            }
        }
        claims::check_attachments(self, instruction)
    }
}

fn at(place: Place) -> impl Fn(String) -> Error {
    move |message| Error { place, message }
}

/// Makes an error of a predicate whose subject is the symbol.
fn about(symbol: &Symbol) -> impl Fn(String) -> Error {
    |predicate| at(symbol.place)(format!("`@{}` {predicate}", Identifier(&symbol.name)))
}

fn check_linkage(linkage: Linkage, is_declaration: bool) -> Result<(), String> {
    if is_declaration {
        ensure!(
            matches!(linkage, Linkage::External | Linkage::ExternWeak),
            "is `{linkage}`, and so needs a definition"
        );
    } else {
        ensure!(linkage != Linkage::ExternWeak, "is `extern_weak`, and so cannot have a definition");
    }
    Ok(())
}

fn check_variable(global: &Global) -> Result<(), String> {
    let (ty, is_declaration) = (&global.ty, global.initializer.is_none());
    let can_be_stored = ty.is_sized() || is_declaration && matches!(ty, Type::Struct(_) | Type::Array(_));
    ensure!(can_be_stored && !ty.is_scalable(), "cannot have the type `{ty}`");
    ensure!(
        global.symbol.linkage != Linkage::Common || !global.constant,
        "cannot be both `common` and `constant`"
    );
    ensure!(global.symbol.linkage != Linkage::Appending || matches!(ty, Type::Array(_)), "must be an array");
    check_linkage(global.symbol.linkage, is_declaration)
}

/// Follows an alias to the object that it points into.
fn check_alias(target: &Constant, aliases: &FxHashMap<&str, &Constant>, depth: u32) -> Result<(), String> {
    ensure!(depth < limits::NESTING, "is an alias that leads to no object");
    let next = match target {
        Constant::Global(name) => aliases.get(&**name).copied(),
        Constant::Expr(op) => op.operands().next().and_then(Operand::as_constant),
        _ => None,
    };
    next.map_or(Ok(()), |next| check_alias(next, aliases, depth + 1))
}

fn check_header(function: &Function) -> Result<(), String> {
    let linkage = function.symbol.linkage;
    ensure!(function.locals.len() >= function.params.len(), "lacks a local for a parameter");
    ensure!(
        !matches!(linkage, Linkage::Common | Linkage::Appending),
        "is a function, and so cannot be `{linkage}`"
    );
    if function.name().starts_with("llvm.") {
        ensure!(function.is_declaration(), "is an intrinsic, and so cannot have a body");
    } else {
        ensure!(
            function.param_types().all(|ty| *ty != Type::Metadata),
            "is no intrinsic, and so cannot take metadata"
        );
    }
    check_linkage(linkage, function.is_declaration())
}
