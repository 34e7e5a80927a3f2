//! The line plots of the HTML report, as SVG.

use maud::{Markup, html};

use crate::figures::compact;

/// The palette of Okabe and Ito, whose colours differ with any colour vision.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
/// A longer series is thinned out to about this many points.
const MOST_POINTS: usize = 400;

// The area inside the axes, in the units of the SVG's view box.
const LEFT: f64 = 46.0;
const TOP: f64 = 8.0;
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 150.0;

pub(super) struct PlotSeries {
    pub name: &'static str,
    /// Evenly spaced over the plot's duration. There is at least one value, and none is negative.
    pub values: Vec<f64>,
}

/// A vertical line where a force begins.
pub(super) struct PlotMark<'a> {
    /// In seconds.
    pub time: f64,
    pub name: &'a str,
}

/// Plots the series over `duration` seconds, with a legend.
pub(super) fn plot(duration: f64, series: &[PlotSeries], marks: &[PlotMark<'_>]) -> Markup {
    let values = series.iter().flat_map(|series| &series.values);
    let highest = values.copied().fold(f64::MIN_POSITIVE, f64::max);
    let value_step = axis_step(if highest > 1e-9 { highest } else { 1.0 });
    let ceiling = (highest / value_step - 1e-9).ceil().max(1.0) * value_step;

    let x_of = |time: f64| LEFT + WIDTH * time / duration;
    let colored = || series.iter().zip(COLORS.iter().cycle());
    html! {
        svg viewBox="0 0 460 180" role="img" {
            @for value in axis_marks(ceiling, value_step) {
                @let y = y_of(value, ceiling);
                path.grid d=(format!("M{LEFT} {y}h{WIDTH}")) {}
                text x="42" y=(y + 3.0) text-anchor="end" { (compact(value)) }
            }
            @for time in axis_marks(duration, axis_step(duration)) {
                text x=(x_of(time)) y="173" text-anchor="middle" { (compact(time)) " s" }
            }
            @for PlotMark { time, name } in marks.iter().filter(|mark| mark.time <= duration) {
                path.mark d=(format!("M{:.1} {TOP}v{HEIGHT}", x_of(*time))) {
                    title { (format!("{name} at {time} s")) }
                }
            }
            @for (series, color) in colored() {
                polyline stroke=(color) points=(polyline_points(&series.values, ceiling)) {}
            }
        }
        p.legend {
            @for (series, color) in colored() { span { i style={ "background:" (color) } {} (series.name) } }
        }
    }
}

/// `ceiling` is the value at the top of the plot.
fn y_of(value: f64, ceiling: f64) -> f64 {
    TOP + HEIGHT * (1.0 - value / ceiling)
}

fn polyline_points(values: &[f64], ceiling: f64) -> String {
    let last = values.len() - 1;
    let point = |index: usize| {
        let x = LEFT + WIDTH * index as f64 / last.max(1) as f64;
        format!("{x:.1},{:.1} ", y_of(values[index], ceiling))
    };
    (0..last).step_by(values.len().div_ceil(MOST_POINTS)).chain([last]).map(point).collect()
}

/// The smallest of 1, 2 or 5 times a power of ten that divides `span` into six steps at most.
fn axis_step(span: f64) -> f64 {
    let decade = 10_f64.powf((span / 6.0).log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| 6.0 * factor * decade >= span);
    decade * factor.unwrap_or(10.0)
}

/// The multiples of `step` from 0 up to `end`.
fn axis_marks(end: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..=(end / step + 1e-9) as u32).map(move |index| f64::from(index) * step)
}
