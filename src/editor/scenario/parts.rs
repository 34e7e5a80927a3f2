//! What the asset's parts are made of.

use blastlab_core::{
    document::{AssetSource, CarPart, Family, Parameter, Part, RuleSet},
    figures::compact,
    report::counted,
};
use blastlab_geometry::{Import, MeshPart, Role};
use egui::{Checkbox, Label, RichText, ScrollArea, Sense, Ui};

use super::{command::ScenarioCommand, part_cut};
use crate::editor::{
    Answer, PanelContext,
    shell::answer::buttons,
    theme::{self, ROW, palette},
    widgets::{
        self, ListRow, Mark,
        form::{self, NumberField},
        split_row,
    },
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let before = &panel.scenario().family;
    let mut parts = before.parts_by_id();
    let mass = panel.preview.shown.as_ref().map_or(0.0, |run| before.mass_of(&run.asset));
    let mass = if mass < 1e4 {
        format!("{mass:.1} kg").replace(".0 ", " ")
    } else {
        format!("{} t", if mass < 1e6 { compact(mass / 1e3) } else { format!("{:.0}", mass / 1e3) })
    };
    widgets::heading(ui, &format!("{}, {mass}", counted(parts.len(), "part")), |_| ());

    let (mut asset, mut changed, mut assigned) = (before.asset.clone(), false, None);
    let (is_optional, mesh) =
        (parts.len() > 1, before.asset.mesh_asset().and_then(|it| it.mesh().ok()));
    let has_cuts = is_optional && matches!(asset, AssetSource::Mesh(_)) && !before.crumples();
    let has_a_third_row = has_cuts || is_optional && before.crumples();
    for (index, part) in parts.iter_mut().enumerate() {
        // A file can have thousands of parts.
        let room = egui::vec2(ui.available_width(), if has_a_third_row { 3.0 } else { 2.0 } * ROW);
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, room).expand(4.0 * ROW)) {
            ui.allocate_space(room);
            continue;
        }
        let mesh_part = mesh.filter(|_| is_optional).and_then(|it| it.parts.get(index));
        let tick = match &mut asset {
            AssetSource::Mesh(own) => mesh_part.map(|it| (it, &mut own.import)),
            _ => None,
        };
        let (is_changed, picked) = ui.push_id(index, |ui| rows(ui, panel, part, tick)).inner;
        changed |= is_changed;
        if let (AssetSource::Mesh(own), true) = (&mut asset, has_cuts) {
            let is_kept = mesh_part.is_some_and(|it| own.import.keeps(it));
            let cut = |ui: &mut Ui| {
                ui.add_enabled_ui(is_kept, |ui| part_cut::show(ui, &part.name, &mut own.fracture))
                    .inner
            };
            let is_recut = ui.push_id((index, "cut"), cut).inner;
            (changed, panel.view.scenario.shows_seams) =
                (changed | is_recut, panel.view.scenario.shows_seams | is_recut);
        }
        if is_optional && before.crumples() {
            changed |= ui.push_id((index, "acts as"), |ui| car_part(ui, part)).inner;
        }
        assigned = assigned.or(picked.map(|material| (material, part.name.clone())));
    }
    if panel.rules() == RuleSet::O3de {
        for remark in before.engine_remarks(&panel.workspace.library.content) {
            widgets::warning(ui, &format!("{remark}."));
        }
    }
    if changed {
        panel.send(Family { asset, parts, ..before.clone() });
    }
    if let Some((material, part)) = assigned {
        panel.view.library.material = material;
        panel.send(ScenarioCommand::AssignSelectedTo(Some(part)));
    }
}

/// Returns whether it was changed.
fn car_part(ui: &mut Ui, part: &mut Part) -> bool {
    const OPTIONS: [(CarPart, &str); 4] = [
        (CarPart::Panel, "Panel: dents"),
        (CarPart::Wheel, "Wheel: keeps its shape"),
        (CarPart::Glass, "Glass: breaks"),
        (CarPart::Bumper, "Bumper: can come off"),
    ];
    let (now, name) = (part.car_part(), format!("What {} acts as", part.name));
    let picked = form::choice(ui, &name, OPTIONS[now as usize].1, Some(now), || OPTIONS.into());
    picked
        .inspect(|&it| part.acts_as = Some(it).filter(|&it| it != CarPart::by_name(&part.name)))
        .is_some()
}

/// The prompt that asks which part the selected material goes on.
pub(crate) fn choose(ui: &mut Ui, panel: &PanelContext<'_>) -> Option<Answer> {
    let Some(material) = panel.workspace.material(panel.view.library.material) else {
        return Some(Answer::Dismiss);
    };
    let put_on = |part: Option<String>| Answer::Do(ScenarioCommand::AssignSelectedTo(part).into());
    ui.heading(format!("Put “{}” on which part?", material.name));
    let (parts, mut chosen) = (panel.scenario().family.kept_parts(), None);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(12.0 * ROW).show_rows(ui, ROW, parts.len(), |ui, rows| {
            for part in &parts[rows] {
                let now = part.material.find(&panel.workspace.library.content);
                let row = ListRow {
                    mark: Mark::Swatch(
                        now.map_or(palette(ui).error, |it| theme::color(it.preview_color())),
                    ),
                    text: &part.name,
                    detail: RichText::new(now.map_or(&part.material.name, |it| &it.name))
                        .small()
                        .weak(),
                    selected: false,
                    sense: Sense::click(),
                };
                if row.show(ui).clicked() {
                    chosen = Some(put_on(Some(part.name.clone())));
                }
            }
        })
    });
    buttons(ui, [("All parts", put_on(None)), ("Cancel", Answer::Dismiss)]).or(chosen)
}

/// Returns whether its settings were changed, and the position of any material that was picked.
fn rows(
    ui: &mut Ui,
    panel: &PanelContext<'_>,
    part: &mut Part,
    of_a_mesh: Option<(&MeshPart, &mut Import)>,
) -> (bool, Option<usize>) {
    let library = &panel.workspace.library.content;
    let current = part.material.position_in(library);
    let shown = match current {
        Some(index) => RichText::new(&library.materials[index].name),
        None => RichText::new(format!("{} (missing)", part.material.name)).color(palette(ui).error),
    };
    let options =
        || library.materials.iter().map(|material| material.name.as_str()).enumerate().collect();
    let was_kept = of_a_mesh.as_ref().is_none_or(|(part, import)| import.keeps(part));
    let role = of_a_mesh.as_ref().map(|(part, _)| part.role).filter(|&role| role != Role::Drawn);
    let (mut is_kept, mut picked, mut is_resized) = (was_kept, None, false);
    let keep = |ui: &mut Ui| {
        if of_a_mesh.is_some() {
            let tick = ui
                .add(Checkbox::without_text(&mut is_kept))
                .accessible_name(format!("Keep {}", part.name));
            tick.on_hover_text("Whether this part is in the asset");
            role.iter().for_each(|role| drop(ui.label(RichText::new(role.label()).small().weak())));
        }
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    split_row(ui, keep, |ui| {
        drop(
            ui.add(Label::new(RichText::new(both_ends(&part.name)).weak()).truncate())
                .on_hover_text(&part.name),
        )
    });
    ui.add_enabled_ui(was_kept, |ui| {
        let density = |ui: &mut Ui| {
            let Parameter { unit, range, step, help, .. } = Part::DENSITY;
            let name = &format!("Density of {}", part.name);
            let field =
                NumberField { name, unit, range: Some(range), step, whole: false, width: 92.0 };
            // A JBeam vehicle weighs what its nodes do.
            if panel.scenario().family.asset.authored().is_none() {
                is_resized = field.show(ui, &mut part.density).on_hover_text(help).changed();
            }
        };
        let name = format!("Material of {}", part.name);
        split_row(ui, density, |ui| picked = form::choice(ui, &name, shown, current, options));
    });
    if let Some((part, import)) = of_a_mesh.filter(|_| is_kept != was_kept) {
        import.set_kept(part, is_kept);
    }
    (is_resized || is_kept != was_kept, picked)
}

/// Exporters tell parts apart by the ends of long names.
fn both_ends(name: &str) -> String {
    const KEPT: usize = 14;
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= 2 * KEPT + 1 {
        return name.to_owned();
    }
    letters[..KEPT].iter().chain(&['…']).chain(&letters[letters.len() - KEPT..]).collect()
}
