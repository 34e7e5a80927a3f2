//! The plots of the HTML report, as SVG.

use maud::{Markup, html};

use crate::figures::compact;

/// The palette of Okabe and Ito, whose colours differ with any colour vision.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const MOST_POINTS: usize = 400;

/// Each series has a value for every tick. `marks` are the times of forces, with their titles.
pub(super) fn plot(duration: f64, series: &[(&str, Vec<f64>)], marks: &[(f64, &str)]) -> Markup {
    let [left, top, width, height] = [46.0, 8.0, 400.0, 150.0];
    let highest =
        series.iter().flat_map(|(_, values)| values).copied().fold(f64::MIN_POSITIVE, f64::max);
    let rise = tick_step(if highest > 1e-9 { highest } else { 1.0 });
    let ceiling = (highest / rise - 1e-9).ceil().max(1.0) * rise;
    let points = |values: &[f64]| -> String {
        let last = values.len() - 1;
        let place = |tick: usize| {
            let x = left + width * tick as f64 / last.max(1) as f64;
            format!("{x:.1},{:.1} ", top + height * (1.0 - values[tick] / ceiling))
        };
        (0..last).step_by(values.len().div_ceil(MOST_POINTS)).chain([last]).map(place).collect()
    };
    let colored = || series.iter().zip(COLORS.iter().cycle());
    html! {
        svg viewBox="0 0 460 180" role="img" {
            @for value in ticks(ceiling, rise) {
                @let y = top + height * (1.0 - value / ceiling);
                path.grid d=(format!("M{left} {y}h{width}")) {}
                text x="42" y=(y + 3.0) text-anchor="end" { (compact(value)) }
            }
            @for time in ticks(duration, tick_step(duration)) {
                text x=(left + width * time / duration) y="173" text-anchor="middle" { (compact(time)) " s" }
            }
            @for (time, name) in marks.iter().filter(|(time, _)| *time <= duration) {
                path.mark d=(format!("M{:.1} {top}v{height}", left + width * time / duration)) {
                    title { (format!("{name} at {time} s")) }
                }
            }
            @for ((_, values), color) in colored() { polyline stroke=(color) points=(points(values)) {} }
        }
        p.legend { @for ((name, _), color) in colored() { span { i style={ "background:" (color) } {} (name) } } }
    }
}

/// The smallest of 1, 2 or 5 times a power of ten that parts `span` into six steps at most.
fn tick_step(span: f64) -> f64 {
    let decade = 10_f64.powf((span / 6.0).log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|it| 6.0 * it * decade >= span).unwrap_or(10.0)
}

fn ticks(end: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..=(end / step + 1e-9) as u32).map(move |it| f64::from(it) * step)
}
