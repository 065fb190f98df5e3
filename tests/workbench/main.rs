//! The tour, dialects and the matrix, through the command line.

mod compilers;
mod matrix;

use serde_json::Value;
use std::process::Command;

/// The exit status of `irref ARGS`, its standard output and its standard error.
fn irref(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_irref")).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(args: &[&str]) -> Vec<Value> {
    let (_, output, errors) = irref(&[args, &["--json"]].concat());
    assert!(!output.is_empty(), "{errors}");
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `TRYCMD=overwrite` writes the present output into the pages.
#[test]
fn the_pages_show_what_their_commands_print() {
    trycmd::TestCases::new().case("docs/tour.md").case("docs/dialects.md");
}
