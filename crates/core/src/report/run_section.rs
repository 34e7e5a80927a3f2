//! The section of the HTML report that shows one run.

use base64::{Engine, engine::general_purpose::STANDARD};
use blastlab_runtime::Source;
use maud::{Markup, html};

use super::{
    Heatmap, Outlines, counted, damage_sentence, location_name,
    plot::{PlotMark, PlotSeries, plot},
    run_text::fate_text,
};
use crate::{
    document::CrashFigure,
    material::{Material, Property},
    sections::Channel,
    sim::Totals,
    study::{Comparison, CrashFigures, Outcome, Scoring, SectionChange, VehicleImpact, impacts_in},
};

/// The table of differences has at most this many rows. The JSON has them all.
const MOST_DIFFERENCES: usize = 15;

/// `None` stands for a run with nothing to pass or fail.
pub(super) fn verdict_cell(passed: impl Into<Option<bool>>) -> Markup {
    html! {
        td.verdict {
            @match passed.into() {
                Some(true) => span.pass { "✓ Pass" },
                Some(false) => span.fail { "✗ Fail" },
                None => span.weak { "No check" },
            }
        }
    }
}

pub(super) fn header_row<'a>(titles: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { tr { @for title in titles { th { (title) } } } }
}

/// `pictures` are the PNGs of the run's start and end.
pub(super) fn run_section(
    outcome: &Outcome,
    comparison: Option<&Comparison>,
    tolerance: f64,
    pictures: Option<[Vec<u8>; 2]>,
) -> Markup {
    let impacts = impacts_in(&outcome.history);
    let hardest = VehicleImpact::hardest(&impacts).and_then(VehicleImpact::crash_figures);
    let is_another_damaged_vehicle = |other: &Outcome| {
        other.case.scenario.active() != outcome.case.scenario.active()
            && other.end().vehicle.is_some_and(|vehicle| vehicle.overall_damage() > 0.0)
    };
    html! {
        h2 { (outcome.name()) }
        @if outcome.case.scenario.is_scene() {
            (objects_table(outcome))
            h3 { (outcome.case.scenario.object().title()) }
        }
        @if let (Some(headline), Some(sections)) = (outcome.headline(), outcome.end().sections()) {
            @let scoring = Scoring::with_bands(outcome.case.configuration.severity_bands);
            p { b { (damage_sentence(&headline, sections, &scoring)) } }
        }
        @if !impacts.is_empty() { (losses_table(&impacts)) }
        (inputs_and_expectations(outcome))
        @if let Some(comparison) = comparison { (differences(comparison, tolerance)) }
        @if hardest.is_some() { (crash_table(&impacts)) }
        (heatmaps(outcome, comparison))
        div.figures {
            @if let Some([start, end]) = pictures {
                (picture("At the start", &start))
                (picture("At the end", &end))
            }
            @if let Some(figures) = hardest { (pulse_plot(figures)) }
            (history_plots(outcome))
        }
        @for other in outcome.by_object().filter(is_another_damaged_vehicle) { (vehicle_section(&other)) }
    }
}

fn objects_table(outcome: &Outcome) -> Markup {
    html! {
        table {
            (header_row(["Object", "At the end"]))
            @for object in outcome.by_object() {
                tr { td { (object.case.scenario.object().title()) } td { (fate_text(&object)) } }
            }
        }
    }
}

/// The impacts and heatmaps of a vehicle in a scene, other than the one that the section is about.
fn vehicle_section(vehicle: &Outcome) -> Markup {
    let impacts = impacts_in(&vehicle.history);
    html! {
        h3 { (vehicle.case.scenario.object().title()) }
        (losses_table(&impacts))
        @if vehicle.setup.crumples() { (crash_table(&impacts)) }
        (heatmaps(vehicle, None))
    }
}

fn inputs_and_expectations(outcome: &Outcome) -> Markup {
    let mut materials: Vec<&Material> = Vec::new();
    for material in outcome.scene.objects.iter().flat_map(|object| object.setup.materials()) {
        if !materials.contains(&material) {
            materials.push(material);
        }
    }
    let property_labels = Property::ALL.iter().map(|property| property.label());
    html! {
        p { (outcome.case.scenario.description) }
        p.weak {
            (outcome.case.conditions()) ", "
            (counted(outcome.asset.support_chunks().len(), "chunk")) ", "
            (counted(outcome.end().bonds, "bond")) (format!(", hash {:016x}", outcome.latest().hash))
        }
        @if !outcome.findings.is_empty() {
            table {
                (header_row(["", "Expectation", "Observed"]))
                @for (expectation, result) in &outcome.findings {
                    tr { (verdict_cell(result.passed())) td { (expectation) } td { (result.observed) } }
                }
            }
        }
        table {
            (header_row(std::iter::once("Material").chain(property_labels)))
            @for material in materials {
                tr {
                    td { (material.name) }
                    @for &property in Property::ALL { td { (material.get(property).to_string()) } }
                }
            }
        }
    }
}

fn differences(comparison: &Comparison, tolerance: f64) -> Markup {
    html! {
        @if !comparison.causes.is_empty() { ul { @for cause in &comparison.causes { li { (cause) } } } }
        @if !comparison.differences.is_empty() {
            table {
                (header_row(["", "Against the baseline", "Was", "Is", "Change"]))
                @for difference in comparison.differences.iter().take(MOST_DIFFERENCES) {
                    tr {
                        (verdict_cell(difference.change <= tolerance))
                        td { (difference.what) }
                        td { (difference.old) }
                        td { (difference.new) }
                        td { (difference.signed_change().unwrap_or_default()) }
                    }
                }
            }
        }
    }
}

fn losses_table(impacts: &[VehicleImpact]) -> Markup {
    html! {
        table {
            (header_row(["Impact", "Where", "What was lost"]))
            @for impact in impacts {
                tr {
                    td.verdict { (format!("{:.2} s", impact.first.seconds())) }
                    td.verdict { (location_name(impact.location())) }
                    td { (impact.lost) }
                }
            }
        }
    }
}

fn crash_table(impacts: &[VehicleImpact]) -> Markup {
    html! {
        table {
            (header_row(std::iter::once("Impact").chain(CrashFigure::ALL.map(CrashFigure::label))))
            @for impact in impacts {
                tr {
                    td { (format!("{:.2} s, {:.0} km/h", impact.first.seconds(), impact.speed)) }
                    @for figure in CrashFigure::ALL { td { (impact.figure_text(figure)) } }
                }
            }
        }
    }
}

/// A vehicle's damage on each channel. If the run differs from its baseline, the old damage and the
/// change are shown too, first on the channel that has changed more. Empty for any other asset.
fn heatmaps(outcome: &Outcome, comparison: Option<&Comparison>) -> Markup {
    let (Some(sections), Some(front)) = (outcome.end().sections(), outcome.setup.front()) else {
        return html! {};
    };
    let outlines = Outlines::new(&outcome.asset, front);
    let changes: Vec<&SectionChange> = match comparison {
        Some(comparison) if comparison.is_identical == Some(false) => {
            comparison.sections_by_change()
        }
        _ => Vec::new(),
    };
    html! {
        @for change in &changes {
            @let channel = change.channel;
            @let top = change.largest().max(outcome.top_of_scale(channel));
            div.heatmaps {
                (heatmap_figure("Before", channel, Heatmap::new(change.old.clone(), top, &outlines)))
                (heatmap_figure("After", channel, Heatmap::new(change.new.clone(), top, &outlines)))
                (heatmap_figure("Change", channel, Heatmap::of_change(change, &outlines)))
            }
        }
        @if changes.is_empty() {
            div.heatmaps {
                @for channel in Channel::ALL {
                    @let top = outcome.top_of_scale(channel);
                    (heatmap_figure("Sections", channel, Heatmap::of(sections, channel, top, &outlines)))
                }
            }
        }
    }
}

fn captioned(caption: &str, content: Markup) -> Markup {
    html! { figure { figcaption { (caption) } (content) } }
}

fn heatmap_figure(title: &str, channel: Channel, heatmap: Heatmap<'_>) -> Markup {
    captioned(&format!("{title}: {} damage", channel.name()), heatmap.svg([320.0, 400.0]))
}

fn picture(caption: &str, png: &[u8]) -> Markup {
    captioned(
        caption,
        html! { img alt=(caption) src={ "data:image/png;base64," (STANDARD.encode(png)) }; },
    )
}

fn pulse_plot(figures: &CrashFigures) -> Markup {
    let pulse = figures.main_pulse();
    let [duration, _] = pulse[pulse.len() - 1];
    let values = pulse.iter().map(|[_, deceleration]| deceleration.max(0.0)).collect();
    let cabin = PlotSeries { name: "Cabin", values };
    captioned("Deceleration in the hardest impact, g", plot(duration, &[cabin], &[]))
}

fn history_plots(outcome: &Outcome) -> Markup {
    let end = outcome.end();
    let series = |name: &'static str, value: &dyn Fn(&Totals) -> f64| PlotSeries {
        name,
        values: outcome.history.iter().map(value).collect(),
    };
    let health = [
        series("Mean", &|totals| 100.0 * totals.mean_health),
        series("Weakest", &|totals| 100.0 * totals.weakest_health),
        series("Bonds intact", &|totals| 100.0 - totals.percent_broken()),
    ];
    let cover = [
        series("Cover left", &Totals::percent_cover_left),
        series("Mass loose", &|totals| 100.0 * totals.mass_loose),
    ];
    let mut damage = Vec::new();
    for source in Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0) {
        damage.push(series(source.label(), &|totals| totals.damage.by(source)));
    }

    let forces = outcome.case.scenario.unmuted_forces();
    let marks =
        Vec::from_iter(forces.map(|force| PlotMark { time: force.time, name: force.title() }));
    html! {
        (captioned("Bond health, %", plot(end.time, &health, &marks)))
        (captioned("Damage by source", plot(end.time, &damage, &marks)))
        @if end.cover_left.is_some() && end.vehicle.is_none() {
            (captioned("Cover, %", plot(end.time, &cover, &marks)))
        }
    }
}
