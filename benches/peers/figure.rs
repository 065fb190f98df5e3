//! One row of the benchmark's table.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

pub struct Figure {
    pub work: String,
    /// The measurements behind the value.
    pub detail: String,
    /// `None` where a peer is absent.
    pub value: Option<f64>,
    pub unit: &'static str,
    pub goal: Option<Goal>,
}

impl Figure {
    pub const HEADING: &str = "| work | measured | result | goal | met |\n| --- | --- | --- | --- | --- |";

    pub fn new(work: impl Into<String>, detail: impl Into<String>) -> Figure {
        Figure { work: work.into(), detail: detail.into(), value: None, unit: "", goal: None }
    }

    /// Adds the value. One that is not finite, such as a mean of nothing, is no value.
    pub fn of(self, value: impl Into<Option<f64>>, unit: &'static str) -> Figure {
        Figure { value: value.into().filter(|value| value.is_finite()), unit, ..self }
    }

    pub fn at_least(self, goal: f64) -> Figure {
        Figure { goal: Some(Goal::AtLeast(goal)), ..self }
    }

    pub fn at_most(self, goal: f64) -> Figure {
        Figure { goal: Some(Goal::AtMost(goal)), ..self }
    }

    pub fn is_met(&self) -> Option<bool> {
        Some(match (self.value?, self.goal?) {
            (value, Goal::AtLeast(goal)) => value >= goal,
            (value, Goal::AtMost(goal)) => value <= goal,
        })
    }

    pub fn result(&self) -> String {
        self.value.map_or("-".into(), |value| number(value) + self.unit)
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let goal = match self.goal {
            Some(Goal::AtLeast(goal)) => format!("≥ {}{}", number(goal), self.unit),
            Some(Goal::AtMost(goal)) => format!("≤ {}{}", number(goal), self.unit),
            None => "-".into(),
        };
        let met = self.is_met().map_or("-", |met| if met { "yes" } else { "**no**" });
        write!(f, "| {} | {} | {} | {goal} | {met} |", self.work, self.detail, self.result())
    }
}

/// Two or three significant digits.
pub fn number(value: f64) -> String {
    let digits = [10.0, 1.0].iter().take_while(|&&bound| value < bound).count();
    let text = format!("{value:.digits$}");
    if digits == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

pub fn time(seconds: f64) -> String {
    if seconds < 1.0 { number(seconds * 1e3) + " ms" } else { number(seconds) + " s" }
}

/// `irref`'s measurement, and the peer's if there is one.
pub fn beside(ours: String, peer: &str, theirs: Option<String>) -> String {
    theirs.map_or(format!("irref {ours}"), |theirs| format!("irref {ours}, {peer} {theirs}"))
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}
