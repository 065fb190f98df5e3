//! Reading, verifying and printing IR.

mod errors;
mod limits;
mod spellings;

use irref_ir::{Syntax, parse};

const EVERYTHING: &str = include_str!("everything.ll");

#[test]
fn a_module_prints_as_it_was_written() {
    assert_eq!(parse(EVERYTHING).unwrap().to_string(), EVERYTHING);
}

#[test]
fn what_is_printed_for_an_older_release_can_be_read_back() {
    let module = parse(EVERYTHING).unwrap();
    for release in 15..22 {
        let text = module.print(Syntax(release));
        assert_eq!(parse(&text).unwrap().print(Syntax(release)), text, "LLVM {release}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let clean = parse(EVERYTHING).unwrap();
    let variants = [
        format!("\u{feff}{EVERYTHING}"),
        EVERYTHING.replace('\n', "\r\n"),
        EVERYTHING.replace('\n', " ; é\r"),
        EVERYTHING.replace("\n  ", "\n\t/* note */"),
        EVERYTHING.trim_end().into(),
    ];
    variants.iter().for_each(|text| assert_eq!(parse(text).unwrap(), clean));
}

#[test]
fn a_damaged_module_is_refused_with_a_place_or_prints_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<_> = EVERYTHING.split_inclusive([' ', '\n', '(', ')']).collect();
    for _ in 0..1500 {
        let (mut damaged, at) = (words.clone(), random.usize(..words.len()));
        match random.u8(..4) {
            0 => damaged.truncate(at),
            1 => damaged[at] = "",
            _ => damaged[at] = words[random.usize(..words.len())],
        }
        let text = damaged.concat();
        match parse(&text) {
            Ok(module) => assert_eq!(parse(&module.to_string()), Ok(module), "{text}"),
            Err(error) => {
                assert!((1..=text.lines().count() + 1).contains(&(error.place.line as usize)), "{error}")
            }
        }
    }
}

#[test]
#[ignore = "needs llvm-as from LLVM 15, 16, 19 and 22"]
fn each_release_of_llvm_reads_what_is_printed_for_it() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let module = parse(EVERYTHING).unwrap();
    for release in [15, 16, 19, 22] {
        let mut command = Command::new(format!("llvm-as-{release}"));
        let mut child = command.arg("--disable-output").stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(module.print(Syntax(release)).as_bytes()).unwrap();
        assert!(child.wait().unwrap().success(), "LLVM {release}");
    }
}

#[test]
fn an_extracted_function_keeps_its_comdat_and_no_other() {
    let text = r#"
        $f = comdat any
        $"g h" = comdat any
        $shared = comdat any
        define void @f() comdat { ret void }
        define void @"g h"() comdat { ret void }
        define void @k() comdat($shared) { ret void }"#;
    let module = parse(text).unwrap();
    for (function, comdat) in [("f", "$f"), ("g h", "$\"g h\""), ("k", "$shared")] {
        assert_eq!(module.extract(function).other, [format!("{comdat} = comdat any").into()]);
    }
}
