//! Line charts, as inline SVG.

use maud::{Markup, html};

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 220.0;
const LEFT: f64 = 56.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 40.0;

/// Round numbers from 0 to `highest` or just beyond.
fn ticks(highest: f64) -> Vec<f64> {
    let highest = highest.clamp(1.0, 1e15);
    let unit = 10f64.powf((highest / 5.0).log10().floor()).max(1.0);
    let step = [1.0, 2.0, 5.0].map(|factor| factor * unit).into_iter().find(|step| highest / step <= 5.0);
    let step = step.unwrap_or(10.0 * unit);
    (0..=(highest / step).ceil() as u32).map(|index| f64::from(index) * step).collect()
}

/// A chart of each of `lines` against CPU seconds.
pub fn chart(caption: &str, lines: &[Vec<(f64, f64)>]) -> Markup {
    let highest =
        |coordinate: fn(&(f64, f64)) -> f64| lines.iter().flatten().map(coordinate).fold(0.0, f64::max);
    let (across, up) = (ticks(highest(|point| point.0)), ticks(highest(|point| point.1)));
    let x = |value: f64| (LEFT + value / across[across.len() - 1] * (RIGHT - LEFT)).round();
    let y = |value: f64| (BOTTOM - value / up[up.len() - 1] * (BOTTOM - TOP)).round();
    html! {
        figure {
            figcaption { (caption) }
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(caption) {
                @for &tick in &up {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(tick)) y2=(y(tick)) {}
                    text x=(LEFT - 8.0) y=(y(tick) + 4.0) text-anchor="end" { (tick) }
                }
                @for &tick in &across {
                    text x=(x(tick)) y=(BOTTOM + 17.0) text-anchor="middle" { (tick) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { "CPU seconds" }
                @for line in lines {
                    polyline points={ @for &(at, value) in line { (x(at)) "," (y(value)) " " } } {}
                }
            }
        }
    }
}
