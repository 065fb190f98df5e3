//! The comment lines that make an IR file a conformance test.
//!
//! ```text
//! ; run: @twice(poison) -> {0, -2}
//! ; run: @divide(1, 0) [java] -> {"about to divide\n" trap}
//! ; check: @plain => @with_nsw [signed_overflow=wrap] -> refines
//! ```

use irref_ir::{Constant, Name, Type};
use irref_semantics::{Behaviour, Counterexample, Dialect, End, Mismatch, RULES};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    pub claim: Claim,
    /// Dialects by name, settings as `RULE=VALUE`, and `no-undef-inputs` or `no-poison-inputs`.
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The function has exactly these behaviours, each as [`spell`] writes it.
    Run { function: Name, arguments: Vec<String>, behaviours: Vec<String> },
    /// The verdict is this one, or for `refines` either `proved` or `tested`.
    Check { source: Name, target: Name, verdict: String },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected `{0}`")]
pub struct Malformed(&'static str);

const RUN: Malformed = Malformed("; run: @NAME(ARGUMENTS) [RULES] -> {BEHAVIOURS}");
const CHECK: Malformed =
    Malformed("; check: @SOURCE => @TARGET [RULES] -> refines|proved|tested|fails|inconclusive|unsupported");

impl Directive {
    /// The directive on a line, if the line is meant as one.
    pub fn parse(line: &str) -> Option<Result<Directive, Malformed>> {
        match line.trim_start_matches('\u{feff}').trim().strip_prefix(';')?.trim_start().split_once(':')? {
            ("run", rest) => Some(parse_run(rest).ok_or(RUN)),
            ("check", rest) => Some(parse_check(rest).ok_or(CHECK)),
            _ => None,
        }
    }

    /// What the source does on a counterexample's arguments. `None` if more than constants went in, or if
    /// the source's set is not known in full.
    pub fn of_counterexample(
        function: &str,
        counterexample: &Counterexample,
        dialect: &Dialect,
    ) -> Option<Directive> {
        let Counterexample { mismatch, arguments, memory, world, source, .. } = counterexample;
        let is_plain =
            memory.is_empty() && world.is_empty() && arguments.iter().all(|it| !it.value.contains('&'));
        let is_listed = source.complete && source.behaviours.iter().all(|it| it.events.is_empty());
        let settings = RULES.iter().filter_map(|rule| {
            let setting = dialect.get(rule.name).ok().filter(|setting| *setting != rule.settings[0])?;
            Some(format!("{}={setting}", rule.name))
        });
        let arguments = arguments.iter().map(|it| it.value.clone()).collect();
        let claim = Claim::Run {
            function: function.into(),
            arguments,
            behaviours: source.behaviours.iter().map(spell).collect(),
        };
        (is_plain && is_listed && *mismatch != Mismatch::Signature)
            .then(|| Directive { claim, rules: settings.collect() })
    }
}

/// A behaviour as a directive states it: any output in quotes, any events, then the result or the end.
pub fn spell(behaviour: &Behaviour) -> String {
    let output = (!behaviour.output.is_empty()).then(|| format!("{:?}", behaviour.output));
    let end = match (behaviour.end, &behaviour.value) {
        (End::Return, value) => value.as_deref().unwrap_or("void").into(),
        (End::Exit, Some(status)) => format!("exit {status}"),
        (end, _) => end.to_string(),
    };
    let events = behaviour.events.iter().map(|event| format!("{event};"));
    output.into_iter().chain(events).chain([end]).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let global = |name: &Name| Constant::Global(name.clone()).print(&Type::PTR);
        let rules =
            if self.rules.is_empty() { String::new() } else { format!(" [{}]", self.rules.join(", ")) };
        match &self.claim {
            Claim::Run { function, arguments, behaviours } => {
                write!(
                    f,
                    "; run: {}({}){rules} -> {{{}}}",
                    global(function),
                    arguments.join(", "),
                    behaviours.join(", ")
                )
            }
            Claim::Check { source, target, verdict } => {
                write!(f, "; check: {} => {}{rules} -> {verdict}", global(source), global(target))
            }
        }
    }
}

fn parse_run(text: &str) -> Option<Directive> {
    let (function, rest) = name(text)?;
    let (arguments, rest) = list(rest, '(', ')')?;
    let (rules, rest) = rules(rest)?;
    let (behaviours, rest) = list(rest, '{', '}')?;
    rest.trim()
        .is_empty()
        .then_some(Directive { claim: Claim::Run { function, arguments, behaviours }, rules })
}

fn parse_check(text: &str) -> Option<Directive> {
    let (source, rest) = name(text)?;
    let (target, rest) = name(rest.trim_start().strip_prefix("=>")?)?;
    let (rules, verdict) = rules(rest)?;
    let verdict = CHECK.0.rsplit(' ').next()?.split('|').find(|known| *known == verdict.trim())?.into();
    Some(Directive { claim: Claim::Check { source, target, verdict }, rules })
}

/// `@name`, and the text after it.
fn name(text: &str) -> Option<(Name, &str)> {
    let text = text.trim_start();
    let end = match text.strip_prefix("@\"") {
        Some(quoted) => quoted.find('"')? + 3,
        None => text.find(|next: char| next.is_whitespace() || "([=".contains(next))?,
    };
    match irref_ir::parse_constant(&text[..end], &Type::PTR) {
        Ok(Constant::Global(name)) => Some((name, &text[end..])),
        _ => None,
    }
}

/// Any rules in brackets, and the text after the arrow that follows.
fn rules(text: &str) -> Option<(Vec<String>, &str)> {
    let (rules, rest) = list(text, '[', ']').unwrap_or((Vec::new(), text));
    Some((rules, rest.trim_start().strip_prefix("->")?))
}

/// The items between `open` and `close`, and the text after them. Items may hold brackets and strings.
fn list(text: &str, open: char, close: char) -> Option<(Vec<String>, &str)> {
    let text = text.trim_start().strip_prefix(open)?;
    let (mut items, mut start, mut depth, mut in_string) = (Vec::new(), 0, 0u32, false);
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '"' => in_string = !in_string,
            '\\' if in_string => drop(characters.next()),
            _ if in_string => {}
            _ if depth == 0 && (character == ',' || character == close) => {
                items.extend(
                    Some(text[start..offset].trim()).filter(|item| !item.is_empty()).map(String::from),
                );
                start = offset + 1;
                if character == close {
                    return Some((items, &text[start..]));
                }
            }
            '(' | '[' | '{' | '<' => depth += 1,
            ')' | ']' | '}' | '>' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_prints_as_it_was_read() {
        for line in [
            r#"; run: @"a (b)"(<i8 1, i8 poison>, -1) [java, tbaa=on] -> {"x, \"}\n" ub, { i8 1, i1 true }}"#,
            "; run: @f() -> {void}",
            "; check: @a => @b.c [no-undef-inputs] -> fails",
        ] {
            assert_eq!(Directive::parse(line).unwrap().unwrap().to_string(), line);
        }
    }

    #[test]
    fn items_are_split_at_the_outer_commas_only() {
        let directive = Directive::parse(r#";run: @f(<i8 1, i8 2>,3)->{"a,b" 1 , trap}"#).unwrap().unwrap();
        let Claim::Run { arguments, behaviours, .. } = directive.claim else { panic!("it is a run") };
        assert_eq!(arguments, ["<i8 1, i8 2>", "3"]);
        assert_eq!(behaviours, [r#""a,b" 1"#, "trap"]);
    }

    #[test]
    fn a_mistyped_directive_is_an_error_and_other_comments_are_none() {
        assert_eq!(Directive::parse("; run: @f(1) -> 2"), Some(Err(RUN)));
        assert_eq!(Directive::parse("; check: @f => @g -> good"), Some(Err(CHECK)));
        assert_eq!(Directive::parse("; RUN: opt < %s"), None);
        assert_eq!(Directive::parse("; CHECK: ret"), None);
    }
}
