//! The tour's third story: what real compilers make of visible UB lies in the set that irref allows.

use crate::json;
use std::path::Path;
use std::process::Command;

const SOURCE: &str = "docs/tour/visible.c";

/// Calls `STORY` with the output unbuffered, so that a crash loses none of it.
const MAIN: &str = r#"#include <stdio.h>
#include <stdlib.h>
int STORY(int);
int main(int count, char **words) {
  setvbuf(stdout, 0, _IONBF, 0);
  fprintf(stderr, "%d", STORY(atoi(words[1])));
}
"#;

fn compile(compiler: &str, args: &[&str], output: &Path) {
    assert!(
        Command::new(compiler)
            .args(["-w", SOURCE])
            .args(args)
            .arg("-o")
            .arg(output)
            .status()
            .unwrap()
            .success()
    );
}

/// With `--nocapture` it prints each result.
#[test]
#[ignore = "needs gcc and clang-22"]
fn gcc_and_clang_stay_within_the_allowed_set() {
    let folder = tempfile::tempdir().unwrap();
    let [main, ir, program] = ["main.c", "visible.ll", "program"].map(|name| folder.path().join(name));
    std::fs::write(&main, MAIN).unwrap();
    compile("clang-22", &["-S", "-emit-llvm"], &ir);
    for (story, arguments) in [("share", &["0", "7"][..]), ("warn", &["1"]), ("peek", &["0", "1"])] {
        for (compiler, level) in [("gcc", "-O0"), ("gcc", "-O2"), ("clang-22", "-O0"), ("clang-22", "-O2")] {
            compile(compiler, &[level, &format!("-DSTORY={story}"), main.to_str().unwrap()], &program);
            for argument in arguments {
                let native = Command::new("timeout").arg("5").arg(&program).arg(argument).output().unwrap();
                let [output, value] =
                    [&native.stdout, &native.stderr].map(|bytes| String::from_utf8_lossy(bytes));
                println!(
                    "{story}({argument}), {compiler} {level}: prints {output:?}, returns {value:?}, {}",
                    native.status
                );

                // Under LLVM's rules, which allow less than C's: UB excuses only what comes after it.
                let set = &json(&["run", ir.to_str().unwrap(), "--fn", story, "--arg", argument])[0];
                let allows = |allowed: &serde_json::Value| match allowed["end"].as_str().unwrap() {
                    "ub" => output.starts_with(allowed["output"].as_str().unwrap()),
                    end => {
                        end == "return"
                            && native.status.success()
                            && allowed["output"] == *output
                            && allowed["value"] == *value
                    }
                };
                assert!(
                    set["complete"] == true && set["behaviours"].as_array().unwrap().iter().any(allows),
                    "{set}"
                );
            }
        }
    }
}
