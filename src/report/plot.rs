//! The plots and heatmaps of the HTML report.

use crate::{formats::escape, material::Color, sections::Cell, study::figure};

/// Those of Okabe and Ito, which differ with any colour vision.
const SERIES: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const MOST_POINTS: usize = 400;

/// Each series has a value for every tick. `marks` are the times of forces, with their titles.
pub(super) fn plot(
    title: &str,
    duration: f64,
    series: &[(&str, Vec<f64>)],
    marks: &[(f64, &str)],
) -> String {
    let [left, top, width, height] = [46.0, 8.0, 400.0, 150.0];
    let highest =
        series.iter().flat_map(|(_, values)| values).copied().fold(f64::MIN_POSITIVE, f64::max);
    let decade = 10_f64.powf(highest.log10().floor());
    let ceiling = if highest > 1e-9 { (highest / decade - 1e-9).ceil() * decade } else { 1.0 };
    let mut svg = format!(
        "<figure><figcaption>{}</figcaption><svg viewBox=\"0 0 460 180\" role=\"img\">",
        escape(title)
    );
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (x, y) = (left + width * share, top + height * (1.0 - share));
        svg += &format!(
            r#"<path class="grid" d="M{left} {y}h{width}"/><text x="42" y="{}" text-anchor="end">{}</text>"#,
            y + 3.0,
            figure(ceiling * share)
        );
        svg += &format!(
            r#"<text x="{x}" y="173" text-anchor="middle">{} s</text>"#,
            figure(duration * share)
        );
    }
    for (time, name) in marks.iter().filter(|(time, _)| *time <= duration) {
        svg += &format!(
            r#"<path class="mark" d="M{:.1} {top}v{height}"><title>{} at {time} s</title></path>"#,
            left + width * time / duration,
            escape(name)
        );
    }
    let mut legend = String::new();
    for ((name, values), color) in series.iter().zip(SERIES.iter().cycle()) {
        let last = values.len() - 1;
        let place = |tick: usize| {
            format!(
                "{:.1},{:.1} ",
                left + width * tick as f64 / last.max(1) as f64,
                top + height * (1.0 - values[tick] / ceiling)
            )
        };
        let points: String = (0..last)
            .step_by(values.len().div_ceil(MOST_POINTS))
            .chain([last])
            .map(place)
            .collect();
        svg += &format!(r#"<polyline stroke="{color}" points="{points}"/>"#);
        legend += &format!(r#"<span><i style="background:{color}"></i>{}</span>"#, escape(name));
    }
    format!("{svg}</svg><p class=\"legend\">{legend}</p></figure>")
}

/// The three layers side by side, each with its nose up and the driver's left on the left. Values
/// of both signs get a diverging scale.
pub(super) fn heatmap(title: &str, values: &[f64; Cell::COUNT], is_signed: bool) -> String {
    let top = values.iter().map(|it| it.abs()).fold(0.0, f64::max);
    let color =
        |share: f64| if is_signed { Color::diverging(share) } else { Color::heat(share as f32) };
    let mut svg = format!(
        "<figure><figcaption>{}</figcaption><svg viewBox=\"0 0 460 180\" role=\"img\">",
        escape(title)
    );
    for (layer, name) in ["Bottom", "Middle", "Top"].into_iter().enumerate() {
        svg += &format!(
            r#"<text x="{}" y="10" text-anchor="middle">{name}: front up, left on the left</text>"#,
            155 * layer + 73
        );
    }
    for cell in Cell::all() {
        let ([across, along, layer], value) = (cell.coordinates(), values[cell.index()]);
        let (x, y) = (155 * layer + 49 * (2 - across), 16 + 46 * along);
        let fill = if value == 0.0 { Color([232, 234, 238]) } else { color(value / top) };
        svg += &format!(
            r#"<rect x="{x}" y="{y}" width="47" height="44" rx="3" fill="{}"><title>{cell}: {}</title></rect>"#,
            String::from(fill),
            figure(value)
        );
        if value != 0.0 {
            let (ink, text) = (
                if fill.is_light() { "#000" } else { "#fff" },
                if is_signed { format!("{value:+.0}") } else { format!("{value:.0}") },
            );
            svg += &format!(
                r#"<text x="{}" y="{}" text-anchor="middle" style="fill:{ink}">{text}</text>"#,
                x + 23,
                y + 26
            );
        }
    }
    let lowest = if is_signed { -1.0 } else { 0.0 };
    for step in 0..40 {
        let fill = String::from(color(lowest + (1.0 - lowest) * f64::from(step) / 39.0));
        svg += &format!(
            r#"<rect x="{}" y="163" width="6" height="9" fill="{fill}"/>"#,
            130 + 5 * step
        );
    }
    let (low, high) = (figure(lowest * top), figure(top));
    format!(
        r#"{svg}<text x="125" y="171" text-anchor="end">{low}</text><text x="336" y="171">{high}</text></svg></figure>"#
    )
}
