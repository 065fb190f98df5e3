//! Handing a goal to any SMT-LIB solver.

mod reply;
mod script;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Instant;

use crate::{Answer, Term};

/// An outside solver.
pub trait Solver: Send + Sync {
    /// What the solver prints for an SMT-LIB 2 script, or `None` if it had not ended by the deadline or
    /// could not be run. Its exit status does not matter: after `unsat`, asking for values is an error.
    fn run(&self, script: &str, deadline: Instant) -> Option<String>;
}

impl fmt::Debug for dyn Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Solver")
    }
}

/// What `solver` says of `goal` under the blocks `inner`, as in a [`Query`](crate::Query). A model is unchecked.
pub(crate) fn ask(solver: &dyn Solver, goal: Term, inner: &[Vec<Term>], deadline: Instant) -> Answer {
    if Instant::now() > deadline {
        return Answer::Unknown;
    }
    let script = script::write(goal, inner);
    let reply = solver.run(&script.text, deadline);
    reply.and_then(|reply| reply::read(&reply, &script.inputs)).unwrap_or(Answer::Unknown)
}
