//! The asset and what its parts are made of.

use egui::{CollapsingHeader, RichText, Ui};
use lucide_icons::Icon;

use crate::{
    asset::{BuiltIn, Pattern, Shape},
    editor::{
        command::ScenarioCommand,
        panels::Desk,
        theme::{GAP, ROW, palette},
        widgets::{
            self,
            form::{self, NumberField},
            small_button,
        },
    },
    project::{AssetSource, Family, Front, MaterialRef, Part, Slot},
};

pub(super) fn asset(ui: &mut Ui, desk: &mut Desk<'_>) {
    let scenario = desk.scenario();
    let AssetSource::BuiltIn(original) = &scenario.family.asset;
    let mut recipe = original.clone();

    form::row(ui, "Asset", "A built-in shape, and how it is cut into chunks.", |ui| {
        ui.columns(2, |halves| {
            let shapes = || Shape::ALL.map(|it| (it, it.label())).to_vec();
            let shape = form::choice(
                &mut halves[0],
                "Shape",
                recipe.shape.label(),
                Some(recipe.shape),
                shapes,
            );
            if let Some(shape) = shape.filter(|&shape| shape != recipe.shape) {
                recipe = BuiltIn { shape, size: shape.usual_size(), ..recipe };
            }
            let patterns = || Pattern::ALL.map(|it| (it, it.label())).to_vec();
            let pattern = form::choice(
                &mut halves[1],
                "Pattern",
                recipe.pattern.label(),
                Some(recipe.pattern),
                patterns,
            );
            recipe.pattern = pattern.unwrap_or(recipe.pattern);
        });
    });
    form::parameter(ui, &AssetSource::SIZE, Slot::Point(&mut recipe.size));
    form::parameter(ui, &AssetSource::CHUNKS, Slot::Count(&mut recipe.chunks));
    if recipe != *original {
        let mut family = scenario.family.clone();
        family.set_shape(recipe, &desk.workspace.library.content);
        desk.send(ScenarioCommand::SetFamily(family));
    }

    form::row(ui, "Seed", "Each seed gives another fracture of the same shape.", |ui| {
        let mut seed = scenario.seed as f64;
        let (range, width) =
            (Some(0.0..=f64::from(u32::MAX)), ui.available_width() - ROW - 1.5 * GAP);
        let field = NumberField { name: "Seed", unit: "", range, step: 0.1, whole: true, width };
        if field.show(ui, &mut seed).changed() {
            desk.send(ScenarioCommand::SetSeed(seed as u64));
        }
        if small_button(ui, Icon::Dices, "Next seed", true).clicked() {
            desk.send(ScenarioCommand::SetSeed(scenario.seed.wrapping_add(1)));
        }
    });

    let label = |front: Option<Front>| {
        front.map_or("No".to_owned(), |it| format!("Front is {}", it.label()))
    };
    let options =
        || std::iter::once(None).chain(Front::ALL.map(Some)).map(|it| (it, label(it))).collect();
    let current = scenario.family.front;
    let help = "A vehicle stands free, can be crashed, and has its damage counted in 27 sections. Choosing No removes the crashes.";
    if let Some(front) = form::row(ui, "Vehicle", help, |ui| {
        form::choice(ui, "Vehicle", label(current), Some(current), options)
    }) {
        desk.send(ScenarioCommand::SetFamily(Family { front, ..scenario.family.clone() }));
    }
}

pub(super) fn parts(ui: &mut Ui, desk: &mut Desk<'_>) {
    let family = &desk.scenario().family;
    if family.parts.len() <= 2 {
        return part_rows(ui, desk);
    }
    // So many would push the forces out of sight.
    let mass = desk.preview.shown.as_ref().map_or(0.0, |run| family.mass_of(&run.stage.asset));
    let title = widgets::title_text(ui, &format!("{} parts, {mass:.0} kg", family.parts.len()));
    CollapsingHeader::new(title).id_salt("parts").show_unindented(ui, |ui| part_rows(ui, desk));
}

fn part_rows(ui: &mut Ui, desk: &mut Desk<'_>) {
    let library = &desk.workspace.library.content;
    let mut family = desk.scenario().family.clone();
    for part in &mut family.parts {
        let current = part.material.position_in(library);
        let shown = match current {
            Some(index) => RichText::new(&library.materials[index].name),
            None => {
                RichText::new(format!("{} (missing)", part.material.name)).color(palette(ui).error)
            }
        };
        let name = format!("Material of {}", part.name);
        let options = || {
            library.materials.iter().map(|material| material.name.as_str()).enumerate().collect()
        };
        let help = "The material of this part.";
        if let Some(index) =
            form::row(ui, &part.name, help, |ui| form::choice(ui, &name, shown, current, options))
        {
            part.material = MaterialRef::to(&library.materials[index]);
            desk.view.material = index;
        }
        form::parameter(ui, &Part::DENSITY, Slot::Number(&mut part.density));
    }
    if family != desk.scenario().family {
        desk.send(ScenarioCommand::SetFamily(family));
    }
}
