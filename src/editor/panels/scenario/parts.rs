//! What the asset's parts are made of.

use egui::{Checkbox, Label, RichText, Ui};

use crate::{
    editor::{
        panels::Desk,
        theme::{ROW, palette},
        widgets::{
            self, compact,
            form::{self, NumberField},
            split_row,
        },
    },
    project::{AssetSource, Family, MaterialRef, Parameter, Part},
    report::counted,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let before = &desk.scenario().family;
    let mut parts = before.parts_by_id();
    let mass = desk.preview.shown.as_ref().map_or(0.0, |run| before.mass_of(&run.stage.asset));
    let mass = if mass < 1e4 {
        format!("{mass:.1} kg").replace(".0 ", " ")
    } else {
        format!("{} t", if mass < 1e6 { compact(mass / 1e3) } else { format!("{:.0}", mass / 1e3) })
    };
    widgets::heading(ui, &format!("{}, {mass}", counted(parts.len(), "part")), |_| ());

    let (mut asset, mut changed) = (before.asset.clone(), false);
    let is_optional = parts.len() > 1;
    for (index, part) in parts.iter_mut().enumerate() {
        // A file can have thousands of parts.
        let room = egui::vec2(ui.available_width(), 2.0 * ROW);
        if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, room).expand(4.0 * ROW)) {
            ui.allocate_space(room);
            continue;
        }
        let left_out = match &mut asset {
            AssetSource::Mesh(mesh) if is_optional => Some(&mut mesh.import.leave_out),
            _ => None,
        };
        changed |= ui.push_id(index, |ui| rows(ui, desk, part, left_out)).inner;
    }
    if changed {
        desk.send(Family { asset, parts, ..before.clone() });
    }
}

/// Returns whether anything was changed.
fn rows(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    part: &mut Part,
    left_out: Option<&mut Vec<String>>,
) -> bool {
    let library = &desk.workspace.library.content;
    let current = part.material.position_in(library);
    let shown = match current {
        Some(index) => RichText::new(&library.materials[index].name),
        None => RichText::new(format!("{} (missing)", part.material.name)).color(palette(ui).error),
    };
    let options =
        || library.materials.iter().map(|material| material.name.as_str()).enumerate().collect();
    let was_kept = left_out.as_ref().is_none_or(|names| !names.contains(&part.name));
    let (mut is_kept, mut picked, mut is_resized) = (was_kept, None, false);
    let keep = |ui: &mut Ui| {
        if left_out.is_some() {
            let tick = ui
                .add(Checkbox::without_text(&mut is_kept))
                .accessible_name(format!("Keep {}", part.name));
            tick.on_hover_text("Untick to leave this part out of the asset");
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
            is_resized = field.show(ui, &mut part.density).on_hover_text(help).changed();
        };
        let name = format!("Material of {}", part.name);
        split_row(ui, density, |ui| picked = form::choice(ui, &name, shown, current, options));
    });
    if let Some(index) = picked {
        (part.material, desk.view.material) = (MaterialRef::to(&library.materials[index]), index);
    }
    if let Some(names) = left_out.filter(|_| is_kept != was_kept) {
        names.retain(|name| *name != part.name);
        names.extend((!is_kept).then(|| part.name.clone()));
    }
    is_resized || picked.is_some() || is_kept != was_kept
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
