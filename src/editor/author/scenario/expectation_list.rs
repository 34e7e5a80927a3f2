//! The list of expectations, and those that are offered to be added.

use std::collections::BTreeSet;

use blastlab_core::{
    document::{CrashFigure, Expectation, Force},
    sections::{Assessment, Cell, Location, SeverityBands},
    sim::Totals,
    study::{VehicleImpact, check_expectation},
};
use egui::{Popup, Ui};
use lucide_icons::Icon;

use super::{
    command::{ScenarioCommand, Selection},
    selectable_row,
};
use crate::editor::{
    preview::heatmap::HeatmapPanel,
    shell::PanelContext,
    theme::palette,
    widgets::{self, RowMark, small_button},
    words,
};

/// "Does no damage" is offered for this many names of forces.
const MOST_HITS_OFFERED: usize = 12;

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, heatmap: &HeatmapPanel) {
    widgets::heading(ui, "Expectations", |ui| {
        Popup::menu(&small_button(ui, Icon::Plus, "Add expectation", true))
            .show(|ui| add_menu(ui, panel, heatmap));
    });
    let expectations = &panel.scenario().expectations;
    if expectations.is_empty() {
        widgets::remark(
            ui,
            "Add what should hold, such as “stands until 2 s”. Solve finds the values for it.",
        );
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let palette = palette(ui);
    for (position, expectation) in expectations.iter().enumerate() {
        let finding =
            panel.evidence().and_then(|evidence| check_expectation(expectation, &evidence));
        let (mark, verdict) = match finding {
            Some(finding) if finding.passed() => (
                RowMark::Icon(Icon::CircleCheck, palette.good),
                format!("Holds: {}", finding.observed),
            ),
            Some(finding) => (
                RowMark::Icon(Icon::CircleX, palette.error),
                format!("Fails: {}", finding.observed),
            ),
            None => (RowMark::Icon(Icon::CircleDashed, palette.weak), "Not known yet".to_owned()),
        };
        let text = words::of_expectation(expectation);
        selectable_row::show(ui, panel, Selection::Expectation(position), mark, &text, "")
            .on_hover_text(format!("{text}\n{verdict}"));
    }
}

/// Offers one expectation of each kind, set to what the run shows at the time cursor.
fn add_menu(ui: &mut Ui, panel: &mut PanelContext<'_>, heatmap: &HeatmapPanel) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    if panel.scenario().object().is_fixed {
        widgets::remark(ui, "Scenery cannot be damaged. Select another object.");
        return;
    }
    let totals = panel.frame().map(|frame| frame.totals).unwrap_or_default();
    let time = (totals.time * 100.0).round() / 100.0;

    let mut offers = offers_for_any_asset(&totals, time);
    offers.extend(offers_for_a_vehicle(
        &totals,
        time,
        panel.configuration().severity_bands,
        heatmap,
    ));
    if let Some(crush) =
        heatmap.reading().and_then(|reading| crush_expectation(&reading.impacts, time))
    {
        offers.push(("Crush, or another crash figure", crush));
    }
    for (label, expectation) in offers {
        panel.menu_item(ui, label, ScenarioCommand::AddExpectation(expectation));
    }

    let titles: BTreeSet<&str> = panel.scenario().forces.iter().map(Force::title).collect();
    for title in titles.into_iter().take(MOST_HITS_OFFERED) {
        let expectation = Expectation::NoDamage { hit: title.to_owned() };
        panel.menu_item(
            ui,
            &words::of_expectation(&expectation),
            ScenarioCommand::AddExpectation(expectation),
        );
    }
}

/// Each expectation comes with its label in the menu.
fn offers_for_any_asset(totals: &Totals, time: f64) -> Vec<(&'static str, Expectation)> {
    // Shares get 10 points of room either way.
    let least = |percent: f64| (percent - 10.0).max(0.0);
    let most = |percent: f64| (percent + 10.0).min(100.0);
    let loose = (100.0 * totals.mass_loose).round();
    let cover = (100.0 * totals.cover_left.unwrap_or(1.0)).round();
    let broken = totals.percent_broken().round();
    let pieces = totals.pieces as u32;
    vec![
        ("Stands until now", Expectation::StandsUntil { time }),
        (
            "Mass loose by now",
            Expectation::MassLoose { time, min_percent: least(loose), max_percent: most(loose) },
        ),
        (
            "Cover left by now",
            Expectation::CoverLeft { time, min_percent: least(cover), max_percent: most(cover) },
        ),
        (
            "Bonds broken by now",
            Expectation::BondsBroken {
                time,
                min_percent: least(broken),
                max_percent: most(broken),
            },
        ),
        (
            "Pieces by now",
            Expectation::Pieces { time, min: pieces.div_ceil(2), max: pieces + pieces / 2 },
        ),
    ]
}

fn offers_for_a_vehicle(
    totals: &Totals,
    time: f64,
    bands: SeverityBands,
    heatmap: &HeatmapPanel,
) -> Vec<(&'static str, Expectation)> {
    let Some(vehicle) = totals.vehicle else { return Vec::new() };
    let severity = bands.severity_of(vehicle.overall_damage());
    let location =
        Assessment::of_all_damage(&vehicle.sections).most_damaged().unwrap_or(Location::Front);

    // The section is the one that is selected in the heatmap, or else the worst.
    let channel = heatmap.last_channel();
    let damage_of = |cell: Cell| vehicle.sections.get(channel, cell);
    let worst_cell = || Cell::all().max_by(|&a, &b| damage_of(a).total_cmp(&damage_of(b)));
    let cell = heatmap.selected_cell().or_else(worst_cell);
    let damage = cell.map_or(0.0, damage_of);
    let section = Expectation::Section {
        time,
        cell: cell.map_or(0, |cell| cell.index() as u32),
        channel,
        min: (0.8 * damage).floor(),
        max: (1.2 * damage).ceil(),
    };
    vec![
        ("Severity by now", Expectation::Severity { time, is: severity }),
        ("Most damaged location by now", Expectation::MostDamaged { time, is: location }),
        ("A section's damage by now", section),
    ]
}

/// Expects the deepest crush so far, within 15 %.
fn crush_expectation(impacts: &[VehicleImpact], time: f64) -> Option<Expectation> {
    let so_far = impacts.iter().filter(|impact| impact.first.seconds() <= time);
    let crush = so_far
        .filter_map(|impact| impact.figures.as_ref()?.get(CrashFigure::Crush))
        .reduce(f64::max)?;
    Some(Expectation::Impact {
        time,
        since: 0.0,
        figure: CrashFigure::Crush,
        min: (85.0 * crush).floor() / 100.0,
        max: (115.0 * crush).ceil() / 100.0,
    })
}
