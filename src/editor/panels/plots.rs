//! The plots of the run: health and bonds over time, damage by source, and a histogram.

use egui::{Color32, Ui};
use egui_plot::{
    AxisHints, Bar, BarChart, HoverPosition, Line, LineStyle, MarkerShape, Points, VLine,
};

use super::Desk;
use crate::{
    editor::{
        command::ViewCommand,
        preview::Run,
        studies::Pinned,
        theme::{self, palette, source_color},
        widgets::{compact, plot, title_text},
    },
    render::Overlay,
    sim::{Frame, Source, Tick, Totals},
};

/// A line has no more points than this, however long the run is.
const MOST_POINTS: usize = 900;
/// For the worn bonds, each a tenth of full health wide.
const BINS: usize = 10;
/// The legends take two lines, so that the plots line up.
const LEGEND_HEIGHT: f32 = 28.0;
/// The largest sources. The rest are named when their lines are pointed at.
const MOST_IN_LEGEND: usize = 4;

struct Series<'a> {
    name: &'a str,
    color: Color32,
    value: Box<dyn Fn(&Totals) -> f64>,
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.take_available_space();
    let (Some(run), Some(frame)) = (&desk.preview.shown, desk.frame()) else {
        ui.weak("The plots appear when there is a run.");
        return;
    };
    ui.spacing_mut().item_spacing = egui::vec2(12.0, 2.0);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.columns_const(|[left, middle, right]| {
        health(left, desk, run, frame);
        damage(middle, desk, run, frame);
        histogram(right, frame);
    });
}

fn header(ui: &mut Ui, title: &str, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.label(title_text(ui, title));
    ui.vertical(|ui| {
        ui.set_min_height(LEGEND_HEIGHT);
        plot::legend(ui, entries);
    });
}

fn health(ui: &mut Ui, desk: &mut Desk<'_>, run: &Run, frame: &Frame) {
    let [mean, weakest, intact] = palette(ui).series;
    let series = [
        Series { name: "Mean", color: mean, value: Box::new(|it| 100.0 * it.mean_health) },
        Series { name: "Weakest", color: weakest, value: Box::new(|it| 100.0 * it.weakest_health) },
        Series {
            name: "Bonds intact",
            color: intact,
            value: Box::new(|it| 100.0 - it.percent_broken()),
        },
    ];
    let now = &frame.totals;
    let entry = |it: &Series<'_>| (it.color, format!("{} {:.0}%", it.name, (it.value)(now)));
    let count = (intact, format!("Bonds intact {} of {}", now.bonds_intact(), now.bonds));
    header(ui, "Bond health", series[..2].iter().map(entry).chain([count]));
    over_time(ui, desk, run, ("Bond health over time", "%", 100.0), &series);
}

fn damage(ui: &mut Ui, desk: &mut Desk<'_>, run: &Run, frame: &Frame) {
    let (own, pinned) = (
        run.frame(run.last_tick).totals.damage,
        desk.studies.pinned.as_ref().and_then(|it| it.history.last()),
    );
    let end = |source: Source| own.by(source).max(pinned.map_or(0.0, |it| it.damage.by(source)));
    let mut sources = Source::ALL;
    sources.sort_by(|&a, &b| end(b).total_cmp(&end(a)));
    let series: Vec<Series<'_>> = (sources.into_iter())
        .filter(|&source| end(source) > 0.0)
        .map(|source| Series {
            name: source.label(),
            color: source_color(source),
            value: Box::new(move |it| it.damage.by(source)),
        })
        .collect();
    let entry =
        |it: &Series<'_>| (it.color, format!("{} {}", it.name, compact((it.value)(&frame.totals))));
    let nothing = series.is_empty().then(|| (palette(ui).line, "No damage in this run".to_owned()));
    header(ui, "Damage by source", series.iter().take(MOST_IN_LEGEND).map(entry).chain(nothing));
    let most = Source::ALL.map(end).into_iter().fold(0.0, f64::max);
    over_time(
        ui,
        desk,
        run,
        ("Damage by source over time", "", if most > 0.0 { most } else { 1.0 }),
        &series,
    );
}

/// What is past the time cursor is drawn faintly. A click or a drag moves the cursor.
fn over_time(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    run: &Run,
    (name, unit, top): (&str, &str, f64),
    series: &[Series<'_>],
) {
    let palette = palette(ui);
    let cursor = desk.view.playback.tick().min(run.latest_tick());
    let (past, future) = (&run.history[..=cursor.0 as usize], &run.history[cursor.0 as usize..]);
    let stride = run.history.len().div_ceil(MOST_POINTS);
    let (forces, pinned) = (&desk.scenario().forces, &desk.studies.pinned);
    // Among many hits, lines would hide the plot.
    let is_crowded = forces.len() > 8;

    let label = |hover: &HoverPosition<'_>| match hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } if position.y > top => {
            Some(format!("{plot_name} at {:.2} s", position.x))
        }
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}: {}{unit} at {:.2} s", compact(position.y), position.x))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let shown = plot::fixed(ui, name, " s", unit).label_formatter(label).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=run.last_tick.seconds() * 1.02);
        plot.set_plot_bounds_y(-0.04 * top..=1.16 * top);
        for force in forces {
            let (label, color) = (force.title(), palette.weak);
            let line = VLine::new(label, force.time).color(color.gamma_multiply(0.6));
            if !is_crowded {
                plot.vline(line.style(LineStyle::dashed_dense()).allow_hover(false));
            }
            plot.points(
                Points::new(label, [force.time, 1.1 * top])
                    .shape(MarkerShape::Down)
                    .radius(if is_crowded { 2.5 } else { 4.5 })
                    .color(color),
            );
        }
        for (place, Series { name, color, value }) in series.iter().enumerate() {
            // The first is wider, so that it still shows where another lies on it.
            let width = if place == 0 { 3.2 } else { 1.6 };
            if let Some(Pinned { history, .. }) = pinned {
                let points = plot::thinned(history, history.len().div_ceil(MOST_POINTS), value);
                plot.line(
                    Line::new(format!("{name}, pinned"), points)
                        .allow_band(false)
                        .color(*color)
                        .width(1.4)
                        .style(LineStyle::Dashed { length: 5.0 }),
                );
            }
            for (part, color) in [(future, color.gamma_multiply(0.3)), (past, *color)] {
                let points = plot::thinned(part, stride, value);
                plot.line(Line::new(*name, points).allow_band(false).color(color).width(width));
            }
        }
        plot.vline(VLine::new("Now", cursor.seconds()).color(palette.text).allow_hover(false));
    });
    if let Some(pointer) = shown.response.interact_pointer_pos() {
        desk.send(ViewCommand::Seek(Tick::nearest(shown.transform.value_from_position(pointer).x)));
    }
    shown.response.accessible_name(name);
}

fn histogram(ui: &mut Ui, frame: &Frame) {
    let mut worn = [0_u32; BINS];
    for &share in frame.health.iter().filter(|&&share| share > 0.0 && share < 1.0) {
        worn[((share * BINS as f32) as usize).min(BINS - 1)] += 1;
    }
    let (broken, all_worn) = (frame.totals.bonds_broken as u32, worn.iter().sum::<u32>());
    let whole = frame.health.len() as u32 - broken - all_worn;
    let color = |share: f32| theme::color(Overlay::Health.color_of(share));
    let entries = [(0.0, "Broken", broken), (0.5, "Worn", all_worn), (1.0, "Whole", whole)];
    header(
        ui,
        "Bonds by health",
        entries.map(|(share, name, count)| (color(share), format!("{name} {count}"))),
    );

    // Heights are square roots, or the few worn bonds would vanish beside the many whole ones.
    let width = 100.0 / BINS as f64;
    let bar = |center: f64, count: u32, name: &str| {
        let bar = Bar::new(center, f64::from(count).sqrt()).name(format!("{name}: {count} bonds"));
        bar.width(0.86 * width).fill(color(center as f32 / 100.0)).stroke(egui::Stroke::NONE)
    };
    let mut bars =
        vec![bar(-0.8 * width, broken, "Broken"), bar(100.0 + 0.8 * width, whole, "Whole")];
    bars.extend((0_u8..).zip(worn).map(|(bin, count)| {
        let low = f64::from(bin) * width;
        bar(low + width / 2.0, count, &format!("{low} to {}%", low + width))
    }));
    let top = (frame.health.len().max(1) as f64).sqrt();
    let chart = BarChart::new("Bonds", bars).element_formatter(Box::new(|bar, _| bar.name.clone()));
    let counts =
        plot::axis(ui, AxisHints::new_y(), |height| compact(height * height)).min_thickness(32.0);
    let shown =
        plot::fixed(ui, "histogram", "%", "").custom_y_axes(vec![counts]).show(ui, |plot| {
            plot.set_plot_bounds_x(-1.5 * width..=100.0 + 1.5 * width);
            plot.set_plot_bounds_y(-0.04 * top..=1.08 * top);
            plot.bar_chart(chart);
        });
    shown.response.accessible_name("Histogram of bond health");
}
