//! The plots of the run: health and bonds over time, damage by source, and a histogram.

use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, HoverPosition, Line, LineStyle, MarkerShape, Points, VLine};

use super::Desk;
use crate::{
    editor::{
        command::ViewCommand,
        preview::Run,
        theme::{self, palette, source_color},
        widgets::{compact, plot, title_text},
    },
    render::Overlay,
    sim::{Frame, Source, Tick, Totals},
};

/// A line has no more points than this, however long the run is.
const MOST_POINTS: usize = 900;
/// For the unbroken bonds, each a tenth of full health wide.
const BINS: usize = 10;
/// The legends take two lines, so that the plots line up.
const LEGEND_HEIGHT: f32 = 30.0;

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
    let end = run.frame(run.last_tick).totals.damage;
    let series: Vec<Series<'_>> = (Source::ALL.into_iter())
        .filter(|&source| end.by(source) > 0.0)
        .map(|source| Series {
            name: source.label(),
            color: source_color(source),
            value: Box::new(move |it| it.damage.by(source)),
        })
        .collect();
    let entry =
        |it: &Series<'_>| (it.color, format!("{} {}", it.name, compact((it.value)(&frame.totals))));
    let nothing = series.is_empty().then(|| (palette(ui).line, "No damage in this run".to_owned()));
    header(ui, "Damage by source", series.iter().map(entry).chain(nothing));
    let most = Source::ALL.map(|source| end.by(source)).into_iter().fold(0.0, f64::max);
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
    let forces = &desk.scenario().forces;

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
            let (label, color) = (force.action.label(), palette.weak);
            let line = VLine::new(label, force.time).color(color.gamma_multiply(0.6));
            plot.vline(line.style(LineStyle::dashed_dense()).allow_hover(false));
            plot.points(
                Points::new(label, [force.time, 1.1 * top])
                    .shape(MarkerShape::Down)
                    .radius(4.5)
                    .color(color),
            );
        }
        for Series { name, color, value } in series {
            for (part, color) in [(future, color.gamma_multiply(0.3)), (past, *color)] {
                let samples = part.iter().step_by(stride).chain(part.last());
                let points: Vec<[f64; 2]> =
                    samples.map(|totals| [totals.time, value(totals)]).collect();
                plot.line(Line::new(*name, points).allow_band(false).color(color).width(1.8));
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
    let mut counts = [0_u32; BINS];
    for &share in frame.health.iter().filter(|&&share| share > 0.0) {
        counts[((share * BINS as f32).ceil() as usize).clamp(1, BINS) - 1] += 1;
    }
    let (broken, broken_color) = (frame.totals.bonds_broken, palette(ui).error);
    let untouched = frame.health.iter().filter(|&&share| share >= 1.0).count();
    let color = |share: f32| theme::color(Overlay::Health.color_of(share));
    let worn = frame.health.len() - broken - untouched;
    let entries = [
        (broken_color, "Broken", broken),
        (color(0.4), "Worn", worn),
        (color(1.0), "Whole", untouched),
    ];
    header(
        ui,
        "Bonds by health",
        entries.map(|(color, name, count)| (color, format!("{name} {count}"))),
    );

    let width = 100.0 / BINS as f64;
    let bar = |center: f64, count: f64, name: String, color: Color32| {
        Bar::new(center, count)
            .width(0.86 * width)
            .name(name)
            .fill(color)
            .stroke(egui::Stroke::NONE)
    };
    let mut bars = vec![bar(-0.7 * width, broken as f64, "Broken".to_owned(), broken_color)];
    bars.extend((0_u8..).zip(counts).map(|(bin, count)| {
        let low = f64::from(bin) * width;
        let center = low + width / 2.0;
        bar(
            center,
            count.into(),
            format!("{low} to {}%", low + width),
            color(center as f32 / 100.0),
        )
    }));
    let top = frame.health.len().max(1) as f64;
    let chart = BarChart::new("Bonds", bars)
        .element_formatter(Box::new(|bar, _| format!("{}: {} bonds", bar.name, bar.value)));
    let shown = plot::fixed(ui, "histogram", "%", "").show(ui, |plot| {
        plot.set_plot_bounds_x(-1.4 * width..=108.0);
        plot.set_plot_bounds_y(-0.04 * top..=1.16 * top);
        plot.bar_chart(chart);
    });
    shown.response.accessible_name("Histogram of bond health");
}
