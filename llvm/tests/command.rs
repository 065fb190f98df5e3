//! Runs outside commands in the place of compilers.

use irref_llvm::{Command, Error, Limits, Llvm};
use std::time::Duration;

fn command(line: &str) -> Command {
    Command::parse(line).unwrap()
}

#[test]
fn words_are_split_and_filled_in_without_a_shell() {
    let output = command("printf '%s|' 'a b' $HOME -p={passes}").optimize("", "x; y<O2>").unwrap();
    assert_eq!(output, b"a b|$HOME|-p=x; y<O2>|");
    assert!(matches!(Command::parse("opt 'open"), Err(Error::Usage(_))));
    assert!(matches!(Command::parse(" "), Err(Error::Usage(_))));
}

#[test]
fn a_large_input_passes_through() {
    let input = vec![b'x'; 5 << 20];
    assert!(command("cat").run(&input).unwrap() == input);
}

#[test]
fn each_failure_has_its_kind() {
    assert!(matches!(command("no-such-compiler").run(b""), Err(Error::Usage(_))));
    let crash = command("sh -c 'echo oops >&2; kill -SEGV $$'").run(b"");
    assert!(matches!(crash, Err(Error::Crash(message)) if message.contains("oops")));
    let limits = Limits { time: Duration::from_millis(1), ..Limits::default() };
    assert!(matches!(command("sleep 100").with_limits(limits).run(b""), Err(Error::Hang(_))));
}

#[test]
#[ignore = "needs opt-22"]
fn opt_is_traced_and_its_refusals_are_no_crashes() {
    let ir = "define i8 @f(i8 %x) {\n  %y = sub i8 %x, %x\n  ret i8 %y\n}";
    let opt = command("opt-22 -S -passes={passes}");
    assert_eq!(opt.version().unwrap().major, 22);
    assert_eq!(opt.trace(ir, "sroa,instcombine").unwrap().stages[0].pass, "instcombine");
    assert!(matches!(opt.optimize(ir, "no-such-pass"), Err(Error::Usage(_))));
    assert!(matches!(opt.optimize(ir, "sroa,no-such-pass"), Err(Error::Usage(_))));
    assert!(matches!(opt.optimize("define", "sroa"), Err(Error::Rejected(_))));

    let bitcode = command("opt-22").run(ir.as_bytes()).unwrap();
    assert!(Llvm::open(None).unwrap().to_text(&bitcode).unwrap().contains("%y = sub i8 %x, %x"));
}

/// Runs itself as the parent, whose compiler starts a long-lived child and then kills that parent.
#[test]
fn compilers_and_their_children_die_with_their_parent() {
    const NAME: &str = "compilers_and_their_children_die_with_their_parent";
    if std::env::var_os(NAME).is_some() {
        let _ = command("sh -c 'exec 9>/proc/$PPID/fd/1; sleep 600 & kill -KILL $PPID; wait'").run(b"");
        return;
    }
    let mut parent = std::process::Command::new(std::env::current_exe().unwrap());
    // This returns once every holder of the parent's standard output, `sleep` among them, is gone.
    let status = parent.args(["--exact", NAME]).env(NAME, "parent").output().unwrap().status;
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&status), Some(9));
}
