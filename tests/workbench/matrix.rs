//! What the pages do not show of `irref matrix`: JSON, Markdown, findings, generated programs and mistakes.

use crate::{irref, json};
use serde_json::json;

#[test]
fn a_failing_cell_leads_to_a_small_counterexample_that_replays() {
    let out = tempfile::tempdir().unwrap();
    let out = out.path().to_str().unwrap();
    let cells = json(&[
        "matrix",
        "--only=hoist-invariant",
        "--dialect=llvm",
        "--dialect=c",
        "--programs=10",
        "--out",
        out,
    ]);
    let [holds, fails] = &cells[..] else { panic!("{cells:?}") };
    assert_eq!((&holds["verdict"], &fails["verdict"]), (&json!("tested"), &json!("fails")));
    assert!(holds["checked"].as_u64().unwrap() > 2, "generated programs are checked besides the sample");

    let source = irref_ir::parse(fails["source"].as_str().unwrap()).unwrap();
    assert!(irref_campaign::reduce::size(&source) <= 6, "{source}");
    assert_eq!(irref(&["replay", fails["finding"].as_str().unwrap()]).0, 1);
}

/// `@src` is `x + y` with `nsw`, and `@tgt` has `flag` instead.
fn sums(suffix: &str, flag: &str) -> String {
    let function = |name, flag| {
        format!(
            "define i8 @\"{name}{suffix}\"(i8 %x, i8 %y) {{\n  %r = add {flag} i8 %x, %y\n  ret i8 %r\n}}\n"
        )
    };
    function("src", "nsw") + &function("tgt", flag)
}

#[test]
fn rewrites_are_rows_whose_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a|b.ll"), sums("", "") + &sums("_<i>", "nuw")).unwrap();
    let rewrites = folder.path().to_str().unwrap();
    let (status, table, _) =
        irref(&["matrix", "--rewrites", rewrites, "--no-builtin", "--dialect=llvm", "--markdown"]);
    assert_eq!(table, "|  | llvm |\n| --- | --- |\n| a\\|b | proved |\n| a\\|b:\\<i\\> | **fails** |\n");
    assert_eq!(status, 1);
}

#[test]
fn a_rewrite_of_ones_own_takes_part_in_conflicts() {
    // Only where overflow wraps is `nsw` free to add, and there `cancel-term` is wrong.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("add-nsw.ll");
    std::fs::write(
        &file,
        sums("", "").replace("@\"src", "@\"old").replace("@\"tgt", "@\"src").replace("@\"old", "@\"tgt"),
    )
    .unwrap();
    let found = json(&[
        "matrix",
        "--conflicts",
        "--programs=0",
        "--only=cancel-term,add-nsw",
        "--rewrites",
        file.to_str().unwrap(),
    ]);
    assert_eq!(found[0]["conflict"], json!(["cancel-term", "add-nsw"]));
    assert!(
        found.contains(&json!({"set": {"signed_overflow": "wrap"}, "forbids": ["cancel-term"]})),
        "{found:?}"
    );
}

#[test]
fn a_mistake_gets_the_right_words() {
    for (args, expected) in [
        (&["matrix", "--only=gvn"][..], "gvn-integers, gvn-pointers"),
        (&["matrix", "--vary=overflow"], "the rules are signed_overflow"),
        (&["matrix", "--rewrites=docs/tour/branch.ll"], "holds no @src/@tgt pair"),
        (&["dialect", "arm"], "the dialects are llvm, c, java"),
        (&["dialect", "--set=tbaa=no"], "its values are on, off"),
        (&["dialect", "docs/tour/branch.ll"], "docs/tour/branch.ll:1:1: "),
    ] {
        let (status, _, errors) = irref(args);
        assert!(status == 2 && errors.contains(expected), "{args:?}: {errors}");
    }
}
