//! The plots of the run: health and bonds over time, damage by its cause, and a histogram.

use std::{collections::BTreeMap, sync::Arc};

use blastlab_core::{
    document::{Force, Weapon},
    figures::compact,
    sim::{Effect, Frame, Source, Tick, Totals},
};
use egui::{Button, Color32, RichText, Ui};
use egui_plot::{AxisHints, Bar, BarChart};

use super::{
    over_time::{PlottedValue, Series, over_time},
    pinned::Pinned,
};
use crate::{
    editor::{
        PanelContext, Run,
        theme::{self, palette, source_color},
        weapons::look::WeaponLook,
        widgets::{plot, title_text},
        words,
    },
    render::Overlay,
};

/// For the worn bonds, each a tenth of full health wide.
const BINS: usize = 10;
/// Narrower plots have legends of two lines, and all keep the room for that so that they line up.
const WIDTH_FOR_ONE_LINE: f32 = 300.0;
/// The largest sources. The rest are named when their lines are pointed at.
const MOST_IN_LEGEND: usize = 3;

/// More lines than this cannot be told apart.
const MOST_LINES: usize = 12;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.take_available_space();
    let (Some(run), Some(frame)) = (&panel.preview.shown, panel.frame()) else {
        ui.weak("The plots appear when there is a run.");
        return;
    };
    ui.spacing_mut().item_spacing = egui::vec2(12.0, 2.0);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.columns_const(|[left, middle, right]| {
        health(left, panel, run, frame);
        damage(middle, panel, run, frame);
        histogram(right, frame);
    });
}

fn header(ui: &mut Ui, title: &str, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.label(title_text(ui, title));
    legend(ui, entries);
}

fn legend(ui: &mut Ui, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.vertical(|ui| {
        ui.set_min_height(if ui.available_width() < WIDTH_FOR_ONE_LINE { 28.0 } else { 14.0 });
        plot::legend(ui, entries);
    });
}

fn health(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &Run, frame: &Frame) {
    let [mean, weakest, intact] = palette(ui).series;
    let series = [
        Series::new("Mean", mean, |it| 100.0 * it.mean_health),
        Series::new("Weakest", weakest, |it| 100.0 * it.weakest_health),
        Series::new("Bonds intact", intact, |it| 100.0 - it.percent_broken()),
    ];
    let now = &frame.totals;
    let entry = |it: &Series<'_>| (it.color, format!("{} {:.0}%", it.name, (it.value)(now)));
    let count = (intact, format!("Intact {} of {}", now.bonds_intact(), now.bonds));
    header(ui, "Bond health", series[..2].iter().map(entry).chain([count]));
    over_time(ui, panel, run, ("Bond health over time", "%", 100.0), &series);
}

fn damage(ui: &mut Ui, panel: &mut PanelContext<'_>, run: &Run, frame: &Frame) {
    let [shown, other] =
        if panel.view.plots_by_source { ["source", "force"] } else { ["force", "source"] };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.label(title_text(ui, &format!("Damage by {shown}")));
        let link = RichText::new(format!("Show {other}s")).small().color(palette(ui).accent);
        panel.view.plots_by_source ^= ui.add(Button::new(link).frame(false)).clicked();
    });

    let (effects, pinned) = (run.effects(), panel.studies.pinned.as_ref());
    let of_source = |source: Source| {
        Series::new(words::of_kind(source.label()), source_color(source), move |it| {
            it.damage.by(source)
        })
    };
    let mut series = match panel.view.plots_by_source {
        true => Source::ALL.map(of_source).into(),
        false => by_force(&panel.scenario().forces, panel.weapons(), &effects, pinned),
    };
    let end = |it: &Series<'_>| {
        let pinned = pinned.and_then(|run| run.history.last()).map_or(0.0, it.of_pinned());
        (it.value)(&run.frame(run.setup.last_tick).totals).max(pinned)
    };
    series.retain(|it| end(it) > 0.0);
    series.sort_by(|a, b| end(b).total_cmp(&end(a)));
    series.truncate(MOST_LINES);
    // Forces of one kind would all have its colour.
    for index in 1..series.len() {
        let is_free = |color: &Color32| series[..index].iter().all(|it| it.color != *color);
        let mut choices = [series[index].color].into_iter().chain(Source::ALL.map(source_color));
        series[index].color = choices.find(is_free).unwrap_or(series[index].color);
    }

    let entry =
        |it: &Series<'_>| (it.color, format!("{} {}", it.name, compact((it.value)(&frame.totals))));
    let nothing = series.is_empty().then(|| (palette(ui).line, "No damage in this run".to_owned()));
    legend(ui, series.iter().take(MOST_IN_LEGEND).map(entry).chain(nothing));
    let top = series.first().map_or(1.0, end);
    over_time(ui, panel, run, (&format!("Damage by {shown} over time"), "", top), &series);
}

/// A line for the forces of each name, as `NoDamage` counts them, and one for all that is left.
fn by_force<'a>(
    forces: &'a [Force],
    weapons: &[Weapon],
    effects: &'a [Arc<Vec<Effect>>],
    pinned: Option<&'a Pinned>,
) -> Vec<Series<'a>> {
    let by_title = |forces: &'a [Force]| {
        let mut ids: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        forces.iter().enumerate().for_each(|(id, it)| ids.entry(it.title()).or_default().push(id));
        ids
    };
    let then = |effects: &'a [Arc<Vec<Effect>>], totals: &Totals| {
        effects.get(Tick::nearest(totals.time).0 as usize).map_or(&[][..], |it| it.as_slice())
    };
    let done_by = |effects: &'a [Arc<Vec<Effect>>], ids: Vec<usize>| -> PlottedValue<'a> {
        Box::new(move |it| {
            ids.iter().filter_map(|&id| then(effects, it).get(id)).map(|it| it.damage).sum()
        })
    };
    let rest = |effects: &'a [Arc<Vec<Effect>>]| -> PlottedValue<'a> {
        Box::new(move |it| {
            let rest =
                it.damage.total() - then(effects, it).iter().map(|it| it.damage).sum::<f64>();
            // The two sums round differently.
            if rest > 1e-9 * it.damage.total() { rest } else { 0.0 }
        })
    };

    let pinned_ids = pinned.map(|it| by_title(&it.case.scenario.forces)).unwrap_or_default();
    let of_title = |(name, ids): (&'a str, Vec<usize>)| Series {
        name: words::of_force(&forces[ids[0]]),
        color: forces[ids[0]].weapon_in(weapons).map_or_else(
            || source_color(forces[ids[0]].action.source()),
            |weapon| weapon.icon.color(),
        ),
        value: done_by(effects, ids),
        pinned: pinned
            .map(|it| done_by(&it.effects, pinned_ids.get(name).cloned().unwrap_or_default())),
    };
    let weight = Series {
        name: "Own weight",
        color: source_color(Source::Gravity),
        value: rest(effects),
        pinned: pinned.map(|it| rest(&it.effects)),
    };
    by_title(forces).into_iter().map(of_title).chain([weight]).collect()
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
