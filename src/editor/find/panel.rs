//! The search for the values at which the expectations hold.

use blastlab_core::{
    document::{Parameter, Slot},
    figures::as_typed,
    material::Property,
    report::counted,
    study::{Search, Span},
};
use egui::Ui;

use super::{command::FindCommand, finder::FindResult, results};
use crate::editor::{
    LibraryCommand, PanelContext,
    theme::GAP,
    widgets::{self, form, split_row},
};

const FORM_WIDTH: f32 = 310.0;
const SEEDS: Parameter = Parameter {
    key: "seeds",
    label: "Seeds",
    unit: "",
    range: 1.0..=Search::MOST_SEEDS as f64,
    step: 0.05,
    help: "A value must hold for this many fractures of the asset, from the scenario's seed on.",
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (scenario, library, finder) =
        (panel.scenario(), &panel.workspace.library.content, &panel.studies.finder);
    let used =
        panel.preview.case.as_ref().map(|it| it.scenario.materials_in(library)).unwrap_or_default();
    let material = panel
        .workspace
        .material(panel.view.library.material)
        .filter(|_| used.contains(&panel.view.library.material));
    let spans = material.map(|it| panel.view.find.spans(it)).unwrap_or_default();
    let obstacle = match (&panel.preview.obstacle, material) {
        (Some(cause), _) => Some(format!("{cause}.")),
        _ if scenario.expectations.is_empty() => Some(
            "Say what to look for first: add an expectation under Forces and checks.".to_owned(),
        ),
        (_, None) => Some("Choose one of the materials that the asset is made of.".to_owned()),
        _ => (!spans.iter().all(Span::is_sound))
            .then(|| "A range must go from above 0 to something larger.".to_owned()),
    };

    let button = |ui: &mut Ui| match widgets::work_button(
        ui,
        "Search",
        obstacle.is_none(),
        finder.job.as_ref().map(|it| it.progress.share()),
    ) {
        Some(true) => panel.send(FindCommand::Find),
        Some(false) => panel.send(FindCommand::Cancel),
        None => {}
    };
    let title = format!(
        "Where do {} hold?",
        if scenario.expectations.len() > 1 {
            format!("all {}", counted(scenario.expectations.len(), "expectation"))
        } else {
            "the expectations".to_owned()
        }
    );
    split_row(ui, button, |ui| drop(ui.heading(title)));
    ui.add_space(GAP);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 1.5 * GAP;
        let width = FORM_WIDTH.min(ui.available_width() / 2.0 - 3.0 * GAP);
        for axis in 0..2 {
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.push_id(axis, |ui| column(ui, panel, axis, &used, spans.get(axis)));
            });
            ui.add_space(3.0 * GAP);
        }
    });
    obstacle.iter().for_each(|cause| widgets::warning(ui, cause));
    ui.separator();

    if finder.result.is_some() && !finder.is_current {
        widgets::warning(
            ui,
            "Other things have changed since this search. Search again to be sure.",
        );
    }
    match (&finder.result, finder.material_in(library)) {
        (Some(FindResult::Found(found)), Some(material)) => results::ranges(ui, panel, found, material),
        (Some(FindResult::Map(map)), Some(material)) => results::map(ui, panel, map, material),
        (Some(FindResult::Failed(cause)), _) => widgets::problem(ui, cause),
        (Some(_), None) => drop(ui.weak("The material that was searched is no longer in the library.")),
        _ if finder.job.is_some() => drop(ui.weak("Running the scenario with one value after another…")),
        _ => drop(ui.weak("The scenario is run across the whole range, and again more closely wherever the outcome turns. With a second property it draws a map.")),
    }
}

fn column(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    axis: usize,
    used: &[usize],
    span: Option<&Span>,
) {
    let (materials, before) = (&panel.workspace.library.content.materials, panel.view.find);
    let mut settings = before;
    if axis == 0 {
        let options =
            || used.iter().map(|&index| (index, materials[index].name.as_str())).collect();
        let shown = materials.get(panel.view.library.material).map_or("", |it| &it.name);
        let help = "The material whose value is searched. The others stay as they are.";
        let picked = form::row(ui, "Material", help, |ui| {
            form::choice(
                ui,
                "Material to search",
                shown,
                Some(panel.view.library.material),
                options,
            )
        });
        picked.into_iter().for_each(|index| panel.send(LibraryCommand::Select(index)));
        form::pick(
            ui,
            ["Property", "The value that is searched."],
            &mut settings.property,
            Property::ALL,
            Property::label,
        );
    } else {
        ui.add_enabled_ui(!panel.scenario().family.asset.is_authored(), |ui| {
            form::parameter(ui, &SEEDS, Slot::Count(&mut settings.seeds))
        });
        let others: Vec<Option<Property>> = std::iter::once(None)
            .chain(Property::ALL.iter().filter(|&&it| it != settings.property).map(|&it| Some(it)))
            .collect();
        form::pick(
            ui,
            ["Against", "A second property, for a map of both."],
            &mut settings.second,
            &others,
            |it| it.map_or("Nothing", Property::label),
        );
    }
    if (settings.property, settings.second) != (before.property, before.second) {
        (settings.second, settings.limits) =
            (settings.second.filter(|&it| it != settings.property), [None; 2]);
    } else if let Some(span) = span {
        form::row(ui, "From, to", "The values that are tried.", |ui| {
            let (mut limits, width) =
                ([span.low, span.high].map(as_typed), ui.available_width() / 2.0 - GAP);
            for (name, limit) in ["from", "to"].into_iter().zip(&mut limits) {
                form::NumberField::of_a_material(
                    &format!("{} {name}", span.property.label()),
                    *limit,
                    width,
                )
                .show(ui, limit);
            }
            let limits = limits.map(|it| it as f32);
            settings.limits[axis] =
                (limits != [span.low, span.high]).then_some(limits).or(settings.limits[axis]);
        });
    }
    panel.view.find = settings;
}
