//! Each figure's distance from its goal, as a bar on a logarithmic scale.

use crate::figure::{Figure, Goal};
use maud::html;

const ROW: f64 = 18.0;
const WIDTH: f64 = 940.0;
/// Where a figure that just meets its goal ends.
const GOAL_LINE: f64 = 640.0;
const DECADE: f64 = 130.0;

pub fn svg(figures: &[Figure]) -> String {
    let decades = |figure: &Figure| {
        let margin = match figure.goal? {
            Goal::AtLeast(goal) => figure.value? / goal,
            Goal::AtMost(goal) => goal / figure.value?,
        };
        (!margin.is_nan()).then(|| margin.log10().clamp(-1.3, 1.7))
    };
    let bars: Vec<_> =
        figures.iter().filter_map(|figure| Some((figure, (decades(figure)? * DECADE).round()))).collect();
    let height = ROW * (bars.len() + 2) as f64;
    let drawing = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } font-family="sans-serif" font-size="12" {
            rect width="100%" height="100%" fill="white" {}
            @for (decade, label) in [(-1.0, "10 times worse"), (0.0, "goal"), (1.0, "10 times better")] {
                @let x = GOAL_LINE + decade * DECADE;
                line x1=(x) x2=(x) y1=(ROW + 2.0) y2=(height) stroke=(if decade == 0.0 { "#444" } else { "#ddd" }) {}
                text x=(x) y=(ROW - 3.0) text-anchor="middle" { (label) }
            }
            @for (index, (figure, length)) in bars.iter().enumerate() {
                @let y = ROW * (index + 2) as f64;
                @let colour = if figure.is_met() == Some(true) { "#2b7bba" } else { "#d95f02" };
                text x="8" y=(y) { (figure.work.replace('`', "")) }
                rect x=(GOAL_LINE + length.min(0.0)) y=(y - 10.0) width=(length.abs().max(1.0)) height="12" fill=(colour) {}
                text x=(GOAL_LINE + length.max(0.0) + 6.0) y=(y) { (figure.result()) }
            }
        }
    };
    drawing.into_string().replace("<text", "\n<text") + "\n"
}
