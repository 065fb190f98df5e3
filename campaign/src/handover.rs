//! The files of a finding's folder.

use crate::store::{self, Files};
use crate::trial::{Case, Compiler, Ruling};
use crate::{Account, Blame, Finding, Recipe, Record, Result, Toolchain, demonstration};
use irref_ir::Syntax;
use irref_report::directive::Directive;
use irref_report::{Document, Style};

/// Every file that [`files`] may write besides `src.ll`.
pub(crate) const DERIVED: [&str; 9] = [
    Record::FILE,
    "report.txt",
    "tgt.ll",
    "tgt.s",
    "adapted.ll",
    "before.ll",
    "after.ll",
    "main.ll",
    "test.ll",
];

/// `path` is what the report calls the folder.
pub(crate) fn files(finding: &Finding, path: &str, toolchain: &Toolchain) -> Result<Files> {
    let Finding { case, target, ruling, blame, .. } = finding;
    let Case { source, function, recipe, options } = case;
    let compiler = match recipe {
        Recipe::Pair { .. } => None,
        _ => Some(toolchain.compiler(recipe, options.target_dialect.unwrap_or(options.dialect))?),
    };
    let syntax = compiler.as_ref().map_or(Syntax::LATEST, Compiler::syntax);
    let command = compiler.as_ref().and_then(Compiler::command);
    let record = record(finding, compiler.as_ref(), toolchain);
    let counterexample = ruling.counterexample();

    let plain = source.print(syntax);
    let directive =
        counterexample.and_then(|it| Directive::of_counterexample(function, it, &options.dialect));
    let source_text = directive.map(|line| format!("{line}\n\n")).unwrap_or_default() + &plain;
    let target_text = target.as_ref().map(|target| target.print(syntax));
    let adapted = match &compiler {
        Some(Compiler::Backend(backend)) => {
            irref_lowering::with_adapters(&**backend, source, function).map(|it| it.print(syntax))
        }
        _ => None,
    };
    let compiled = adapted.as_ref().unwrap_or(&plain);

    let mut account = Account::new(case, ruling, compiler.as_ref().map(Compiler::version));
    account.source = Document::parse("src.ll", source_text.clone()).ok();
    account.target = target_text.clone().and_then(|text| Document::parse("tgt.ll", text).ok());
    if let Some(Blame { pass, .. }) = blame {
        account.notes.push(("guilty", format!("{pass}, which turns before.ll into after.ll")));
    }
    account.notes.push(("cause", finding.cause.to_string()));
    if adapted.is_some() {
        account.notes.push((
            "adapters",
            "the fault may be in the code for one, which adapted.ll adds to src.ll".into(),
        ));
    }
    let input = if adapted.is_some() { "adapted.ll" } else { "src.ll" };
    account.notes.extend(command.as_ref().map(|command| ("command", format!("{command} < {input}"))));
    account.notes.extend(shlex::try_quote(path).ok().map(|path| ("replay", format!("irref replay {path}"))));

    let test = command.and_then(|command| match (ruling, compiler.as_ref()?) {
        (Ruling::Defect(_), _) => None,
        (Ruling::CompilerError(_), _) => Some(demonstration::crash_test(&command, compiled)),
        (_, Compiler::Optimizer(_)) => {
            Some(demonstration::optimizer_test(&command, &plain, &toolchain.output(recipe, &plain)?))
        }
        (_, Compiler::Backend(_)) => Some(demonstration::backend_test(
            &command.replace(" -filetype=obj", ""),
            compiled,
            &record.message,
        )),
    });
    let files = [
        (Record::FILE, Some(store::to_ron(&record))),
        ("report.txt", Some(account.report().text(Style::Plain))),
        ("src.ll", Some(source_text)),
        ("tgt.ll", target_text),
        ("tgt.s", counterexample.and(compiler).and_then(|compiler| listing(case, &compiler, toolchain))),
        ("adapted.ll", adapted),
        ("before.ll", blame.as_ref().map(|blame| blame.before.extract(function).print(syntax))),
        ("after.ll", blame.as_ref().map(|blame| blame.after.extract(function).print(syntax))),
        ("main.ll", counterexample.and_then(|it| demonstration::main(source.function(function)?, it))),
        ("test.ll", test),
    ];
    Ok(files.into_iter().filter_map(|(name, text)| Some((name.into(), text?.into_bytes()))).collect())
}

fn record(finding: &Finding, compiler: Option<&Compiler>, toolchain: &Toolchain) -> Record {
    let Case { function, recipe, options, .. } = &finding.case;
    let counterexample = finding.ruling.counterexample();
    Record {
        format: store::FORMAT,
        cause: finding.cause.clone(),
        message: match &finding.ruling {
            Ruling::CompilerError(message) | Ruling::Defect(message) => message.clone(),
            Ruling::Verdict(_) => counterexample.map(|it| it.message.clone()).unwrap_or_default(),
        },
        compiler: compiler.map(Compiler::version).unwrap_or_default(),
        command: toolchain.command_for(recipe).map(ToString::to_string),
        function: function.to_string(),
        recipe: recipe.clone(),
        dialect: options.dialect,
        target_dialect: options.target_dialect,
        undef_inputs: options.undef_inputs,
        poison_inputs: options.poison_inputs,
        inputs: counterexample.map(|counterexample| counterexample.inputs.clone()),
    }
}

/// The machine code, where there is some and a libLLVM to disassemble it.
fn listing(case: &Case, compiler: &Compiler, toolchain: &Toolchain) -> Option<String> {
    let Compiler::Backend(backend) = compiler else { return None };
    let lines =
        irref_lowering::listing(&**backend, &toolchain.llvm().ok()?, &case.source, &case.function).ok()?;
    Some(lines.iter().map(|line| format!("{line}\n")).collect())
}
