//! The plot of the damage over time, with a line for each force or for each source.

use std::collections::BTreeMap;

use blastlab_core::{
    document::{Force, Weapon},
    figures::compact,
    sim::Totals,
};
use blastlab_runtime::{Effect, Source, Tick};
use egui::{Button, RichText, Ui};

use super::{
    Plots, legend,
    over_time::{PlotSeries, PlottedValue, TimePlot},
    pinned::PinnedRun,
};
use crate::editor::{
    preview::run::{EffectHistory, PreviewRun},
    shell::PanelContext,
    theme::{palette, source_color},
    tune::weapons::WeaponLook,
    widgets, words,
};

/// The legend has the largest lines. The rest are named when they are pointed at.
const MOST_IN_LEGEND: usize = 3;
/// More lines than this cannot be told apart.
const MOST_LINES: usize = 12;

impl Plots {
    pub(super) fn damage_plot(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        run: &PreviewRun,
    ) {
        let (grouping, other_grouping) =
            if self.is_by_source { ("source", "force") } else { ("force", "source") };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.label(widgets::title_text(ui, &format!("Damage by {grouping}")));
            let link =
                RichText::new(format!("Show {other_grouping}s")).small().color(palette(ui).accent);
            if ui.add(Button::new(link).frame(false)).clicked() {
                self.is_by_source = !self.is_by_source;
            }
        });

        let effects = run.effects();
        let pinned = self.pinned.as_ref();
        let unforced_name =
            if panel.scenario().is_scene() { "Weight and other objects" } else { "Own weight" };
        let mut all_series = if self.is_by_source {
            Source::ALL.map(series_of_source).into()
        } else {
            series_by_force(
                &panel.scenario().forces,
                panel.weapons(),
                &effects,
                pinned,
                unforced_name,
            )
        };
        let final_value = |series: &PlotSeries<'_>| {
            let pinned_end =
                pinned.and_then(|run| run.history.last()).map_or(0.0, series.pinned_value());
            (series.value)(&run.frame(run.setup.last_tick).totals).max(pinned_end)
        };
        all_series.retain(|series| final_value(series) > 0.0);
        all_series.sort_by(|a, b| final_value(b).total_cmp(&final_value(a)));
        all_series.truncate(MOST_LINES);
        make_colors_distinct(&mut all_series);

        if all_series.is_empty() {
            legend::show(ui, [(palette(ui).line, "No damage in this run".to_owned())]);
        } else {
            let now = &run.frame(panel.now).totals;
            let entry = |series: &PlotSeries<'_>| {
                (series.color, format!("{} {}", series.name, compact((series.value)(now))))
            };
            legend::show(ui, all_series.iter().take(MOST_IN_LEGEND).map(entry));
        }

        let plot = TimePlot {
            name: &format!("Damage by {grouping} over time"),
            unit: "",
            top: all_series.first().map_or(1.0, final_value),
            series: &all_series,
            pinned,
        };
        plot.show(ui, panel, run, &mut self.zoomed_span);
    }
}

fn series_of_source<'a>(source: Source) -> PlotSeries<'a> {
    PlotSeries::new(words::of_source(source), source_color(source), move |totals| {
        totals.damage.by(source)
    })
}

/// Forces of one kind would all have its colour, so the later ones borrow those of other sources.
fn make_colors_distinct(all_series: &mut [PlotSeries<'_>]) {
    let mut taken = Vec::new();
    for series in all_series {
        if taken.contains(&series.color)
            && let Some(free) =
                Source::ALL.map(source_color).into_iter().find(|color| !taken.contains(color))
        {
            series.color = free;
        }
        taken.push(series.color);
    }
}

/// A line for the forces of each title, as `NoDamage` counts them, and one for the rest of the damage.
fn series_by_force<'a>(
    forces: &'a [Force],
    weapons: &[Weapon],
    effects: &'a EffectHistory,
    pinned: Option<&'a PinnedRun>,
    unforced_name: &'a str,
) -> Vec<PlotSeries<'a>> {
    let mut pinned_groups =
        pinned.map(|run| positions_by_title(&run.case.scenario.forces)).unwrap_or_default();
    let mut all_series = Vec::new();
    for (title, positions) in positions_by_title(forces) {
        let first = &forces[positions[0]];
        let color = match first.weapon_in(weapons) {
            Some(weapon) => weapon.icon.color(),
            None => source_color(first.action.source()),
        };
        all_series.push(PlotSeries {
            name: words::of_force(first),
            color,
            value: damage_by(effects, positions),
            pinned: pinned.map(|run| {
                damage_by(&run.effects, pinned_groups.remove(title).unwrap_or_default())
            }),
        });
    }
    all_series.push(PlotSeries {
        name: unforced_name,
        color: source_color(Source::Gravity),
        value: damage_by_no_force(effects),
        pinned: pinned.map(|run| damage_by_no_force(&run.effects)),
    });
    all_series
}

fn positions_by_title(forces: &[Force]) -> BTreeMap<&str, Vec<usize>> {
    let mut groups: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (position, force) in forces.iter().enumerate() {
        groups.entry(force.title()).or_default().push(position);
    }
    groups
}

/// Each force's effect at the time of `totals`.
fn effects_at<'a>(effects: &'a EffectHistory, totals: &Totals) -> &'a [Effect] {
    let Tick(tick) = Tick::nearest(totals.time);
    effects.get(tick as usize).map_or(&[], |by_force| by_force.as_slice())
}

fn damage_by(effects: &EffectHistory, forces: Vec<usize>) -> PlottedValue<'_> {
    Box::new(move |totals| {
        let by_force = effects_at(effects, totals);
        forces.iter().filter_map(|&force| by_force.get(force)).map(|effect| effect.damage).sum()
    })
}

fn damage_by_no_force(effects: &EffectHistory) -> PlottedValue<'_> {
    Box::new(move |totals| {
        let total = totals.damage.total();
        let rest =
            total - effects_at(effects, totals).iter().map(|effect| effect.damage).sum::<f64>();
        // The two sums round differently.
        if rest > 1e-9 * total { rest } else { 0.0 }
    })
}
