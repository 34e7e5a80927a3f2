//! The Find the value page: the search's settings, and under them its result.

use blastlab_core::{
    document::{Parameter, ParameterValue},
    figures::as_typed,
    material::Property,
    report::counted,
    study::{PropertySearch, SearchSpan},
};
use egui::Ui;

use super::{
    FindPage,
    command::FindCommand,
    map, ranges,
    search::{FinishedSearch, SearchSettings, ValueSearch},
};
use crate::editor::{
    author::library::LibraryCommand,
    shell::PanelContext,
    theme::GAP,
    widgets::{
        self,
        form::{self, NumberField},
        split_row,
    },
};

const COLUMN_WIDTH: f32 = 310.0;
const SEEDS: Parameter = Parameter {
    key: "seeds",
    label: "Seeds",
    unit: "",
    range: 1.0..=PropertySearch::MOST_SEEDS as f64,
    step: 0.05,
    help: "A value must hold for this many fractures of the asset, from the scenario's seed on.",
};

impl FindPage {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        // The case has the stand-in for any missing material.
        let in_use = panel
            .preview
            .case()
            .map(|case| case.scenario.materials_in(panel.library()))
            .unwrap_or_default();
        let spans = match panel.workspace.material(panel.selected_material) {
            Some(material) if in_use.contains(&panel.selected_material) => {
                self.settings.spans(material)
            }
            _ => Vec::new(),
        };
        let obstacle = why_not_ready(panel, &spans);

        self.header(ui, panel, obstacle.is_none());
        ui.add_space(GAP);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 1.5 * GAP;
            let width = COLUMN_WIDTH.min(ui.available_width() / 2.0 - 3.0 * GAP);
            for axis in 0..2 {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    ui.push_id(axis, |ui| self.column(ui, panel, axis, &in_use, spans.get(axis)));
                });
                ui.add_space(3.0 * GAP);
            }
        });
        if let Some(obstacle) = &obstacle {
            widgets::warning(ui, obstacle);
        }
        ui.separator();
        self.result(ui, panel);
    }

    fn progress(&self) -> Option<f32> {
        self.search.as_ref()?.progress()
    }

    fn header(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, can_search: bool) {
        let title = match panel.scenario().expectations.len() {
            0 | 1 => "Where do the expectations hold?".to_owned(),
            count => format!("Where do all {} hold?", counted(count, "expectation")),
        };
        let search_button =
            |ui: &mut Ui| match widgets::work_button(ui, "Search", can_search, self.progress()) {
                Some(true) => panel.send(FindCommand::Search),
                Some(false) => panel.send(FindCommand::Cancel),
                None => {}
            };
        split_row(ui, search_button, |ui| _ = ui.heading(title));
    }

    /// The settings of the first property on `axis` 0, and of the second on 1.
    fn column(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        axis: usize,
        in_use: &[usize],
        span: Option<&SearchSpan>,
    ) {
        let settings = &mut self.settings;
        let before = *settings;
        if axis == 0 {
            material_choice(ui, panel, in_use);
            let help = "The value that is searched.";
            form::pick(
                ui,
                ["Property", help],
                &mut settings.property,
                Property::ALL,
                Property::label,
            );
        } else {
            // An asset that comes fractured has no seed.
            ui.add_enabled_ui(!panel.scenario().family.asset.is_prefractured(), |ui| {
                form::parameter(ui, &SEEDS, ParameterValue::Count(&mut settings.seeds))
            });
            second_property_choice(ui, settings);
        }

        if settings.property != before.property || settings.second != before.second {
            settings.second.take_if(|second| *second == settings.property);
            settings.limits = [None; 2];
        } else if let Some(span) = span
            && let Some(limits) = limit_fields(ui, span)
        {
            settings.limits[axis] = Some(limits);
        }
    }

    fn result(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(search @ ValueSearch { result: Some(result), .. }) = &self.search else {
            ui.weak(if self.progress().is_some() {
                "Running the scenario with one value after another…"
            } else {
                "The scenario is run across the whole range, and again more closely wherever the outcome turns. \
                 With a second property it draws a map."
            });
            return;
        };
        if !search.is_current {
            widgets::warning(
                ui,
                "Other things have changed since this search. Search again to be sure.",
            );
        }
        match (result, search.material_in(panel.library())) {
            (Err(error), _) => widgets::problem(ui, &error.to_string()),
            (Ok(FinishedSearch::Ranges(found)), Some(material)) => {
                ranges::show(ui, panel, found, material)
            }
            (Ok(FinishedSearch::Map(found)), Some(material)) => {
                map::show(ui, panel, found, material)
            }
            (Ok(_), None) => {
                ui.weak("The material that was searched is no longer in the library.");
            }
        }
    }
}

/// `spans` is empty unless the asset is made of the selected material.
fn why_not_ready(panel: &PanelContext<'_>, spans: &[SearchSpan]) -> Option<String> {
    if let Some(obstacle) = panel.preview.obstacle() {
        Some(format!("{obstacle}."))
    } else if panel.scenario().expectations.is_empty() {
        Some("Say what to look for first: add an expectation under Forces and checks.".to_owned())
    } else if spans.is_empty() {
        Some("Choose one of the materials that the asset is made of.".to_owned())
    } else if !spans.iter().all(SearchSpan::is_valid) {
        Some("A range must go from above 0 to something larger.".to_owned())
    } else {
        None
    }
}

fn material_choice(ui: &mut Ui, panel: &mut PanelContext<'_>, in_use: &[usize]) {
    let materials = &panel.library().materials;
    let selected = panel.selected_material;
    let options =
        || in_use.iter().map(|&position| (position, materials[position].name.as_str())).collect();
    let shown = materials.get(selected).map_or("", |material| &material.name);
    let help = "The material whose value is searched. The others stay as they are.";
    let picked = form::row(ui, "Material", help, |ui| {
        form::choice(ui, "Material to search", shown, Some(selected), options)
    });
    if let Some(position) = picked {
        panel.send(LibraryCommand::Select(position));
    }
}

fn second_property_choice(ui: &mut Ui, settings: &mut SearchSettings) {
    let mut options = vec![None];
    options.extend(
        Property::ALL.iter().copied().filter(|&property| property != settings.property).map(Some),
    );
    let label = |second: Option<Property>| second.map_or("Nothing", Property::label);
    form::pick(
        ui,
        ["Against", "A second property, for a map of both."],
        &mut settings.second,
        &options,
        label,
    );
}

/// Returns the lowest and the highest value, if the user has changed either.
fn limit_fields(ui: &mut Ui, span: &SearchSpan) -> Option<[f32; 2]> {
    let before = [span.low, span.high];
    let mut limits = before.map(as_typed);
    form::row(ui, "From, to", "The values that are tried.", |ui| {
        let width = ui.available_width() / 2.0 - GAP;
        for (end, limit) in ["from", "to"].into_iter().zip(&mut limits) {
            let name = format!("{} {end}", span.property.label());
            NumberField::of_a_material(&name, *limit, width).show(ui, limit);
        }
    });
    let limits = limits.map(|limit| limit as f32);
    if limits == before { None } else { Some(limits) }
}
