//! The pipelines in the `RUN:` lines of one of LLVM's lit tests.
//!
//! Nothing that a test names is run or loaded. Of an `opt` command only the pipeline, the target and
//! plain tuning options are taken.

use irref_ir::{Attribute, Module};

/// What one `opt` command asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub passes: String,
    /// Options of LLVM's own, such as `-force-vector-width=4`.
    pub options: Vec<String>,
    /// Words that bear on the result, or may, and are not taken.
    pub ignored: Vec<String>,
    triple: Option<String>,
    data_layout: Option<String>,
    /// `target-cpu` and `target-features`.
    attributes: Vec<(&'static str, String)>,
}

/// The options that say only where the output goes, or what else is printed.
const ABOUT_OUTPUT: [&str; 13] = [
    "S",
    "o",
    "f",
    "disable-output",
    "verify",
    "debug",
    "print",
    "pass-remarks",
    "stats",
    "time-passes",
    "opaque-pointers",
    "preserve-",
    "disable-verify",
];

/// Parts of the names of options that load code, run commands or write files.
const NOT_TAKEN: [&str; 12] = [
    "load",
    "plugin",
    "exec",
    "file",
    "path",
    "dir",
    "dot",
    "dump",
    "view",
    "output",
    "print",
    "aa-pipeline",
];

/// Each distinct `opt` command that names a pipeline and is meant to succeed.
pub fn runs(text: &str) -> Vec<Run> {
    let lines = text.lines().filter(|line| line.trim_start_matches('\u{feff}').trim_start().starts_with(';'));
    let script: String =
        lines.filter_map(|line| Some(format!("{}\n", line.split_once("RUN:")?.1.trim()))).collect();
    let mut runs = Vec::new();
    for words in script.replace("\\\n", " ").lines().filter_map(shlex::split) {
        // A later `opt` in a pipe reads what the first one wrote, which is not this file.
        let command =
            words.split(|word| matches!(word.as_str(), "|" | "||" | "&&" | ";")).next().unwrap_or_default();
        if let [program, arguments @ ..] = command
            && program.trim_start_matches('%') == "opt"
            && let Some(run) = Run::of(arguments).filter(|run| !runs.contains(run))
        {
            runs.push(run);
        }
    }
    runs
}

impl Run {
    fn of(arguments: &[String]) -> Option<Run> {
        let (mut run, mut words) = (Run::default(), arguments.iter().peekable());
        while let Some(word) = words.next() {
            let Some(option) =
                word.strip_prefix('-').map(|rest| rest.trim_start_matches('-')).filter(|it| !it.is_empty())
            else {
                continue;
            };
            let is_value =
                |next: &&String| !next.starts_with(['-', '<', '>', '%']) && !next.starts_with("2>");
            let (name, value) = match option.split_once('=') {
                Some((name, value)) => (name, Some(value.to_owned())),
                None => (option, words.next_if(is_value).cloned()),
            };
            let is_plain = |value: &String| {
                value.chars().all(|it| it.is_ascii_alphanumeric() || "-_,".contains(it))
                    || value.parse::<f64>().is_ok()
            };
            let written =
                format!("-{name}{}", value.as_ref().map(|value| format!("={value}")).unwrap_or_default());
            match name {
                "passes" | "p" => run.passes = value?,
                "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => run.passes = format!("default<{name}>"),
                "mtriple" => run.triple = value,
                "data-layout" => run.data_layout = value,
                "mcpu" => run.attributes.push(("target-cpu", value?)),
                "mattr" => run.attributes.push(("target-features", value?)),
                _ if ABOUT_OUTPUT
                    .iter()
                    .any(|start| name == *start || start.len() > 1 && name.starts_with(start)) => {}
                _ if NOT_TAKEN
                    .iter()
                    .any(|part| name.split('-').any(|word| word == *part) || name == *part)
                    || !value.iter().all(is_plain) =>
                {
                    run.ignored.push(written);
                }
                _ => run.options.push(written),
            }
        }
        (!run.passes.is_empty()).then_some(run)
    }

    /// Gives the module the target that the command names, as `opt` would.
    pub fn retarget(&self, module: &mut Module) {
        module.triple = self.triple.as_deref().map(Into::into).or(module.triple.take());
        module.data_layout = self.data_layout.as_deref().map(Into::into).or(module.data_layout.take());
        for (key, value) in &self.attributes {
            for function in &mut module.functions {
                let own = function.attributes.iter_mut().find_map(|attribute| match attribute {
                    Attribute::Text(other, Some(own)) if &**other == *key => Some(own),
                    _ => None,
                });
                match own {
                    Some(own) if *key == "target-features" => *own = format!("{own},{value}").into(),
                    Some(_) => {}
                    None => {
                        function.attributes.push(Attribute::Text((*key).into(), Some(value.as_str().into())))
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_pipeline_is_found_once() {
        let text = "; RUN: opt < %s -passes='loop(licm),gvn' -S | FileCheck %s\r\n\
                    ; RUN: opt -S -p instcombine \\\n; RUN:   -o - %s | FileCheck %s\n\
                    ; RUN: opt --passes instcombine -S < %s 2>&1 | FileCheck %s --check-prefix=OTHER\n\
                    ; RUN: opt -O2 -S %s\n; RUN: not opt -passes=bad %s\n; RUN: llc -O2 < %s";
        let passes: Vec<_> = runs(text).into_iter().map(|run| run.passes).collect();
        assert_eq!(passes, ["loop(licm),gvn", "instcombine", "default<O2>"]);
    }

    #[test]
    fn tuning_options_are_taken_and_those_that_reach_outside_are_not() {
        let text = "; RUN: opt -passes=slp -slp-threshold=-9 -force-vector-width 4 -verify-each -load-pass-plugin=p.so \
                    -exec-on-ir-change=touch -any=../x -S %s";
        let [run] = &runs(text)[..] else { panic!("there is one command") };
        assert_eq!(run.options, ["-slp-threshold=-9", "-force-vector-width=4"]);
        assert_eq!(run.ignored, ["-load-pass-plugin=p.so", "-exec-on-ir-change=touch", "-any=../x"]);
    }

    #[test]
    fn the_target_goes_into_the_module() {
        let text = "; RUN: opt -passes=gvn -mtriple=aarch64 -mattr=+sve %s\ndeclare void @f() \"target-features\"=\"+neon\"";
        let mut module = irref_ir::parse(text).unwrap();
        runs(text)[0].retarget(&mut module);
        assert_eq!(
            module.to_string(),
            "target triple = \"aarch64\"\n\ndeclare void @f() \"target-features\"=\"+neon,+sve\"\n"
        );
    }
}
