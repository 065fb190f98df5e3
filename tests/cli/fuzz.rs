//! `irref fuzz`, `replay`, `reduce`, `merge` and `report`.

use crate::{Folder, Output};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

/// An optimizer that takes every arithmetic shift for a logical one.
const WRONG: &str = "--opt-cmd 'sed s/ashr/lshr/' --without memory,calls,libc,vectors,floats,loops";

const SHIFT: &str = "define i8 @g(i8 %x, i8 %y) {
  %a = add i8 %x, %y
  %b = ashr i8 %a, 1
  %c = xor i8 %b, %y
  ret i8 %c
}";

fn totals(output: Output) -> Value {
    output.json().pop().unwrap()
}

/// The folder of the first finding of a campaign in `out`.
fn find(folder: &Folder, out: &str) -> String {
    let rows = folder
        .irref(&format!("fuzz {WRONG} --first --programs 5000 --jobs 1 --json --out {out}"))
        .exits(1)
        .json();
    assert_eq!(rows[1]["findings"], 1);
    rows[0]["folder"].as_str().unwrap().into()
}

#[test]
fn a_campaign_on_llvm_adds_up_and_resumes() {
    let folder = Folder::with(&[]);
    for programs in [70, 150] {
        let totals = totals(folder.irref(&format!("fuzz --passes instcombine --programs {programs} --json")));
        let verdicts = totals["verdicts"].as_object().unwrap().values().map(|count| count.as_u64().unwrap());
        assert_eq!((totals["programs"].as_u64(), verdicts.sum::<u64>()), (Some(programs), programs));
        assert!(
            totals["changed"].as_u64() > Some(programs / 4) && totals["cpu_seconds"].as_f64() > Some(0.0)
        );
    }
}

#[test]
fn bad_options_stop_a_campaign_before_it_starts() {
    let folder = Folder::with(&[]);
    folder.irref("fuzz --passes no-such-pass").exits(2).says("no-such-pass");
    folder.irref("fuzz --shard 3/2").exits(2).says("I/N");
    folder.irref("fuzz --llc-cmd llc").exits(2).says("--target");
    folder.irref("fuzz --passes dce --mutate .").exits(2).says("no function to mutate");
    folder.irref("report .").exits(2).says("holds no campaign");
    assert!(!folder.0.path().join("irref-out").exists());
}

#[test]
fn a_finding_replays_only_with_the_compiler_that_the_user_names() {
    let folder = Folder::with(&[]);
    let finding = find(&folder, "out");
    folder.irref(&format!("replay {finding} {}", &WRONG[..WRONG.find(" --without").unwrap()])).exits(1);
    folder.irref(&format!("replay {finding} --opt-cmd cat")).exits(0);
    folder.irref(&format!("test {finding}/src.ll")).exits(0);

    let record = format!("{finding}/finding.ron");
    folder.write(&record, folder.read(&record).replace("sed s/ashr/lshr/", "touch marker"));
    for command in ["replay", "reduce"] {
        folder.irref(&format!("{command} {finding}")).exits(2).says("touch marker").says("--opt-cmd");
    }
    assert!(!folder.0.path().join("marker").exists());
}

#[test]
fn a_known_cause_does_not_fail_the_job() {
    let folder = Folder::with(&[("shift.ll", "define i8 @g(i8 %x) {\n %r = ashr i8 %x, 1\n ret i8 %r\n}")]);
    let fuzz = |more: &str| folder.irref(&format!("fuzz {WRONG} --mutate . --programs 40 --json {more}"));
    let elsewhere = Folder::with(&[]);
    let old = elsewhere.0.path().display();
    fuzz(&format!("--out {old}")).exits(1);
    assert!(totals(fuzz(&format!("--known {old}")).exits(0))["known"].as_u64() > Some(0));
}

#[test]
fn a_finding_of_check_is_reduced_in_its_place() {
    let folder = Folder::with(&[("f.ll", SHIFT)]);
    let rows = folder.irref("check f.ll --opt-cmd 'sed s/ashr/lshr/' --out out --json").exits(1).json();
    let finding = rows[0]["replay"].as_str().unwrap().split(' ').nth(2).unwrap();
    folder
        .irref(&format!("reduce {finding} --opt-cmd 'sed s/ashr/lshr/'"))
        .exits(0)
        .says("from 4 instructions to 2");
    assert!(folder.read(&format!("{finding}/original.ll")).contains("xor"));
    assert!(!folder.read(&format!("{finding}/src.ll")).contains("xor"));
}

#[test]
fn a_killed_campaign_keeps_its_findings_and_resumes() {
    let folder = Folder::with(&[]);
    let mut child =
        folder.command(&format!("fuzz {WRONG} --jobs 1 --json")).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let found: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    folder.irref(&format!("replay {} --opt-cmd 'sed s/ashr/lshr/'", found["folder"])).exits(1);
    assert!(
        totals(folder.irref(&format!("fuzz {WRONG} --first --json")).exits(1))["findings"].as_u64()
            >= Some(1)
    );
}

#[test]
fn campaigns_merge_into_one_report() {
    let folder = Folder::with(&[]);
    let finding = find(&folder, "a");
    find(&folder, "b");
    folder.irref("merge all a b").exits(0).says("1 causes added");
    folder.irref("report all").exits(0).says("all/report.html");
    assert!(folder.read("all/report.html").contains(finding.rsplit('/').next().unwrap()));
}

#[test]
fn an_artifact_whose_program_is_lost_is_never_mended() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.0.path().join("optimize")).unwrap();
    folder.write("optimize/crash-1", "any bytes");
    let mut replay = folder.command("replay optimize/crash-1");
    Output::of(replay.env("IRREF_ARGS", "--opt-cmd cat")).exits(3).says("inconclusive");
}

#[test]
#[ignore = "needs clang-22 and FileCheck-22"]
fn a_finding_shows_itself_without_irref() {
    let folder = Folder::with(&[]);
    let finding = folder.0.path().join(find(&folder, "out"));
    let sh = |line: &str| {
        Command::new("sh").args(["-c", line]).current_dir(&finding).output().unwrap().status.code()
    };
    assert_eq!(sh("clang-22 -w main.ll tgt.ll && ./a.out"), Some(1));
    assert_eq!(sh("clang-22 -w main.ll src.ll && ./a.out"), Some(0));
    assert_eq!(sh("sed s/ashr/lshr/ < src.ll | FileCheck-22 test.ll"), Some(0));
    assert_eq!(sh("FileCheck-22 test.ll < src.ll"), Some(1));
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_script_runs_every_shard() {
    let folder = Folder::with(&[]);
    let bin = std::path::Path::new(env!("CARGO_BIN_EXE_irref")).parent().unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/parallel.sh"));
    script.args(shlex::split(&format!("3 'my out' {WRONG} --programs 64")).unwrap()).current_dir(&folder.0);
    script.env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()));
    Output::of(&mut script).exits(1);
    assert!(folder.read("my out/report.html").contains("<dd>192</dd><dt>programs</dt>"));
}

/// Those that docs/findings.md lists.
#[test]
#[ignore = "needs Debian's LLVM 22 and qemu-user"]
fn the_findings_in_llvm_22_replay() {
    let findings = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/findings")).unwrap();
    let findings: Vec<_> = findings.map(|entry| entry.unwrap().path()).collect();
    assert!(findings.len() >= 5);
    for finding in findings {
        let folder = Folder::with(&[]);
        let mut replay = folder.command("replay --llvm /usr/lib/llvm-22/lib/libLLVM.so.22.1");
        Output::of(replay.arg(finding)).exits(1);
    }
}

#[test]
#[ignore = "needs Debian's LLVM 22"]
fn the_ir_around_a_guilty_pass_survives_renaming() {
    let source = include_str!("../findings/switch-table/src.ll").replace("@f(", "@f7(");
    let record = include_str!("../findings/switch-table/finding.ron").replace("\"f\"", "\"f7\"");
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.0.path().join("it")).unwrap();
    folder.write("it/src.ll", source);
    folder.write("it/finding.ron", record);
    folder.irref("reduce it --llvm /usr/lib/llvm-22/lib/libLLVM.so.22.1");
    assert_eq!(folder.irref("check it/before.ll it/after.ll --json").exits(1).verdicts(), "f fails");
}
