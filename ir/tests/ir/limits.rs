//! Input at a limit is read, and input past it is refused.

use irref_ir::{limits, parse};

#[track_caller]
fn holds_up_to(limit: usize, message: &str, text: impl Fn(usize) -> String) {
    parse(&text(limit)).unwrap();
    let error = parse(&text(2 * limit)).unwrap_err();
    assert!(error.message.contains(message), "{error}");
}

#[test]
fn nesting() {
    let holds = |text: fn(usize) -> String| holds_up_to(limits::NESTING as usize - 1, "nests deeper", text);
    holds(|n| format!("@g = external global {}i8{}", "[1 x ".repeat(n), "]".repeat(n)));
    holds(|n| format!("!0 = {}{}", "!{".repeat(n), "}".repeat(n)));
    holds(|n| format!("@g = global i8 {}1{}", "add (i8 1, i8 ".repeat(n), ")".repeat(n)));
    holds(|n| {
        (0..n)
            .map(|i| format!("%t{i} = type {{ %t{} }}\n", i + 1))
            .chain([format!("%t{n} = type {{}}")])
            .collect()
    });
    holds(|n| {
        (0..n).fold("%t0 = type {}".into(), |text, i| format!("{text}\n%t{} = type {{ %t{i} }}", i + 1))
    });
}

#[test]
fn widths_and_lengths() {
    holds_up_to(limits::INT_WIDTH as usize, "bits", |n| format!("@g = global i{n} -1"));
    holds_up_to(limits::INT_WIDTH as usize, "bits", |n| format!("@g = global i8 {}", "9".repeat(n)));
    holds_up_to(limits::VECTOR_LENGTH as usize, "elements", |n| format!("@g = global <{n} x i1> poison"));
}

#[test]
fn short_texts_that_stand_for_much() {
    holds_up_to(limits::TYPE_PARTS.ilog2() as usize - 2, "more parts", |n| {
        (0..n)
            .fold("%t0 = type {}".into(), |text, i| format!("{text}\n%t{} = type {{ %t{i}, %t{i} }}", i + 1))
    });
    holds_up_to(limits::ATTRIBUTES / 2, "more attributes", |n| {
        format!("declare void @f() {}\nattributes #0 = {{ cold nounwind }}", "#0 ".repeat(n))
    });
}
