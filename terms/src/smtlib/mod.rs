//! Handing a goal to any SMT-LIB solver.

mod reply;
mod script;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Duration;

use crate::{Answer, Moment, Term};

/// An outside solver.
pub trait Solver: Send + Sync {
    /// What the solver prints for an SMT-LIB 2 script, or `None` if it had not ended in time or
    /// could not be run. Its exit status does not matter: after `unsat`, asking for values is an error.
    fn run(&self, script: &str, time: Duration) -> Option<String>;
}

impl fmt::Debug for dyn Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Solver")
    }
}

/// What `solver` says of `goal` under the blocks `inner`, as in a [`Query`](crate::Query). A model is unchecked.
pub(crate) fn ask(solver: &dyn Solver, goal: Term, inner: &[Vec<Term>], deadline: Moment) -> Answer {
    if deadline.is_past() {
        return Answer::Unknown;
    }
    let script = script::write(goal, inner);
    let reply = Moment::waiting(|| solver.run(&script.text, deadline - Moment::now()));
    reply.and_then(|reply| reply::read(&reply, &script.inputs)).unwrap_or(Answer::Unknown)
}
