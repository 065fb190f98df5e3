//! Files that show a finding without irref: a `main` that prints the wrong result, and a lit test.

use crate::edit;
use irref_ir::{Attr, Attribute, Function, Type};
use irref_semantics::{Counterexample, End, Mismatch};
use std::fmt::Write;

/// A module whose `main` calls `function` on the counterexample's arguments, prints the result's bits, and
/// exits with 1 if they are the wrong ones. There is none unless numbers go in and a wrong number comes out.
pub(crate) fn main(function: &Function, counterexample: &Counterexample) -> Option<String> {
    let Counterexample { mismatch, arguments, target, source, world, memory, .. } = counterexample;
    let is_plain = |value: &str| !["poison", "undef", "any", "&"].iter().any(|word| value.contains(word));
    let is_number = |ty: &Type| edit::is_number(ty) && !ty.is_scalable();
    let wrong =
        target.value.as_deref().filter(|_| *mismatch == Mismatch::Value && target.end == End::Return)?;
    let stands_alone =
        world.is_empty() && memory.is_empty() && target.events.is_empty() && &**function.name() != "main";
    let is_numeric = function.param_types().chain([&function.result]).all(is_number) && !function.variadic;
    (stands_alone && is_numeric && is_plain(wrong) && arguments.len() == function.params.len())
        .then_some(())?;

    let extension = |attributes: &[Attribute]| {
        let has = |flag: Attr| attributes.contains(&flag.into());
        [Attr::SignExt, Attr::ZeroExt]
            .into_iter()
            .find(|&flag| has(flag))
            .map_or(String::new(), |it| format!(" {it}"))
    };
    let params: Vec<String> = function
        .param_types()
        .zip(&function.params)
        .map(|(ty, list)| format!("{ty}{}", extension(list)))
        .collect();
    let args: Vec<String> =
        params.iter().zip(arguments).map(|(param, arg)| format!("{param} {}", arg.value)).collect();
    let (ty, name) =
        (&function.result, irref_ir::Constant::Global(function.name().clone()).print(&Type::PTR));
    let convention = function.convention.as_ref().map_or(String::new(), |it| format!(" {it}"));
    let callee = format!("{convention}{} {ty} {name}", extension(&function.result_attributes));
    let width = edit::width(ty) * edit::lanes(ty);
    let words = width / 64 + 1;
    let wide = format!("i{}", 64 * words + 64);

    let allowed: Vec<&str> = source.behaviours.iter().filter_map(|it| it.value.as_deref()).take(8).collect();
    let mut text = format!(
        "; Prints the bits of the result, and exits with 1 if it is the wrong one.\n\
         ; expected: {}\n; actual:   {wrong}\n\n\
         @word = private constant [8 x i8] c\"%016llx\\00\"\n\n\
         declare{callee}({})\ndeclare i32 @printf(ptr, ...)\ndeclare i32 @putchar(i32)\n\n\
         define i32 @main() {{\n  %result = call{callee}({})\n  %bits = bitcast {ty} %result to i{width}\n  \
         %wide = zext i{width} %bits to {wide}\n",
        allowed.join(" or "),
        params.join(", "),
        args.join(", "),
    );
    for word in (0..width.div_ceil(64)).rev() {
        let _ = write!(
            text,
            "  %high{word} = lshr {wide} %wide, {}\n  %word{word} = trunc {wide} %high{word} to i64\n  \
             call i32 (ptr, ...) @printf(ptr @word, i64 %word{word})\n",
            64 * word
        );
    }
    let _ = write!(
        text,
        "  call i32 @putchar(i32 10)\n  %wrong = bitcast {ty} {wrong} to i{width}\n  \
         %is_wrong = icmp eq i{width} %bits, %wrong\n  %status = zext i1 %is_wrong to i32\n  ret i32 %status\n}}\n"
    );
    Some(text)
}

/// A lit test of `source` that fails for as long as the command `opt` writes the definitions in `wrong`.
pub(crate) fn optimizer_test(opt: &str, source: &str, wrong: &str) -> String {
    let mut text = format!("; RUN: {} < %s > %t\n; RUN: not FileCheck %s < %t\n\n", escaped(opt));
    text += "; This is the wrong output, so the test passes once the output is anything else.\n";
    let mut is_inside = false;
    for line in wrong.lines().filter(|line| !line.trim().is_empty()) {
        is_inside |= line.starts_with("define ");
        if is_inside {
            let _ = writeln!(text, "; CHECK{{LITERAL}}: {line}");
        }
        is_inside &= line != "}";
    }
    format!("{text}\n{source}")
}

/// A lit test of `source` that fails for as long as `command` does.
pub(crate) fn crash_test(command: &str, source: &str) -> String {
    format!("; RUN: {} < %s > %t\n\n{source}", escaped(command))
}

/// A lit test of `source` for the command `llc`, in the form that LLVM's script fills in with the assembly.
pub(crate) fn backend_test(llc: &str, source: &str, message: &str) -> String {
    format!(
        "; RUN: {} < %s | FileCheck %s\n\n; FIXME: {}\n\
         ; To write the assertions, run llvm/utils/update_llc_test_checks.py on this file.\n\n{source}",
        escaped(llc),
        escaped(message),
    )
}

/// Text as one line in which lit substitutes nothing.
fn escaped(text: &str) -> String {
    text.replace('%', "%%").replace(['\n', '\r'], " ")
}
