//! Reading a solver's reply.

use num_bigint::BigUint;

use crate::{Answer, Model, Term};

/// The terms whose values a script asks for on behalf of one input: its arguments, then itself.
pub(super) fn questions(input: Term) -> Vec<Term> {
    let mut terms = if input.is_variable() { Vec::new() } else { input.node().arguments() };
    terms.push(input);
    terms
}

/// The answer, unless the reply is anything but a plain one. An error before it voids an `unsat`.
pub(super) fn read(reply: &str, inputs: &[Term]) -> Option<Answer> {
    let mut words =
        reply.split(|c: char| c.is_whitespace() || "()\u{feff}".contains(c)).filter(|word| !word.is_empty());
    match words.next()? {
        "unsat" => return Some(Answer::Unsat),
        "sat" => {}
        _ => return None,
    }
    let mut model = Model::default();
    for &input in inputs {
        let mut value = |term: Term| {
            if term.is_const() {
                return Some(term);
            }
            let _name = words.next()?;
            let (digits, radix) = match words.next()? {
                "_" => (words.next()?.strip_prefix("bv")?, words.next().map(|_width| 10)?),
                word => word
                    .strip_prefix("#x")
                    .map(|digits| (digits, 16))
                    .or(word.strip_prefix("#b").zip(Some(2)))?,
            };
            Some(Term::big(term.width(), &BigUint::parse_bytes(digits.as_bytes(), radix)?))
        };
        let mut values: Vec<Term> = questions(input).into_iter().map(&mut value).collect::<Option<_>>()?;
        let result = values.pop()?;
        model.assign(input, values, result);
    }
    Some(Answer::Sat(model))
}
