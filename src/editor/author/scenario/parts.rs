//! The form for what the asset's parts are made of.

use blastlab_core::{
    document::{AssetSource, CarPart, Family, Parameter, Part},
    figures::compact,
    material::RuleSet,
    report::counted,
};
use blastlab_geometry::{Fracture, Import, MeshPart, MeshRole};
use egui::{Checkbox, Label, Rect, RichText, Ui, vec2};

use super::{AssetView, command::ScenarioCommand, part_cut};
use crate::editor::{
    shell::PanelContext,
    theme::{ROW, palette},
    widgets::{
        self,
        form::{self, NumberField},
        split_row,
    },
};

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: &mut AssetView) {
    let before = panel.scenario().family();
    let mut parts = before.parts_by_id();
    let mut asset = before.asset.clone();
    let mass = panel.preview.shown().map_or(0.0, |run| before.mass_of(&run.asset));
    widgets::heading(ui, &format!("{}, {}", counted(parts.len(), "part"), mass_text(mass)), |_| ());

    // Only one of several parts can be left out, cut in a way of its own, or act as a wheel.
    let has_several = parts.len() > 1;
    let mesh = match &before.asset {
        AssetSource::Mesh(mesh_asset) if has_several => mesh_asset.mesh().ok(),
        _ => None,
    };
    let has_roles = has_several && before.crumples();
    let has_cuts = has_several && !before.crumples() && matches!(asset, AssetSource::Mesh(_));
    let part_height = if has_cuts || has_roles { 3.0 } else { 2.0 } * ROW;

    let mut is_changed = false;
    for (index, part) in parts.iter_mut().enumerate() {
        // A file can have thousands of parts, so those out of sight only take their room.
        let room = vec2(ui.available_width(), part_height);
        if !ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, room).expand(4.0 * ROW)) {
            ui.allocate_space(room);
            continue;
        }
        let mesh_part = mesh.and_then(|mesh| mesh.parts.get(index));
        let in_mesh = match (&mut asset, mesh_part) {
            (AssetSource::Mesh(mesh_asset), Some(part)) => {
                Some(PartInMesh { part, import: &mut mesh_asset.import })
            }
            _ => None,
        };
        is_changed |= ui.push_id(index, |ui| name_and_material(ui, panel, part, in_mesh)).inner;

        if has_cuts && let AssetSource::Mesh(mesh_asset) = &mut asset {
            let is_kept = mesh_part.is_some_and(|part| mesh_asset.import.keeps(part));
            let is_recut = ui
                .push_id((index, "cut"), |ui| {
                    cut(ui, &part.name, &mut mesh_asset.fracture, is_kept)
                })
                .inner;
            is_changed |= is_recut;
            view.shows_seams |= is_recut;
        }
        if has_roles {
            is_changed |= ui.push_id((index, "acts as"), |ui| car_part_choice(ui, part)).inner;
        }
    }

    if panel.rules() == RuleSet::O3de {
        for remark in before.engine_warnings(panel.library()) {
            widgets::warning(ui, &format!("{remark}."));
        }
    }
    if is_changed {
        panel.send(Family { asset, parts, ..before.clone() });
    }
}

fn mass_text(kilograms: f64) -> String {
    if kilograms < 1e4 {
        format!("{kilograms:.1} kg").replace(".0 ", " ")
    } else if kilograms < 1e6 {
        format!("{} t", compact(kilograms / 1e3))
    } else {
        format!("{:.0} t", kilograms / 1e3)
    }
}

/// A part that can be left out of its mesh, and the settings that say whether it is.
struct PartInMesh<'a> {
    part: &'a MeshPart,
    import: &'a mut Import,
}

/// Returns whether the part's density, or whether it is kept, has changed.
fn name_and_material(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    part: &mut Part,
    in_mesh: Option<PartInMesh<'_>>,
) -> bool {
    let was_kept = in_mesh.as_ref().is_none_or(|in_mesh| in_mesh.import.keeps(in_mesh.part));
    let mut is_kept = was_kept;
    let keep_checkbox = |ui: &mut Ui| {
        let Some(in_mesh) = &in_mesh else { return };
        ui.add(Checkbox::without_text(&mut is_kept))
            .accessible_name(format!("Keep {}", part.name))
            .on_hover_text("Whether this part is in the asset");
        if in_mesh.part.role != MeshRole::Drawn {
            ui.label(RichText::new(in_mesh.part.role.label()).small().weak());
        }
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    split_row(ui, keep_checkbox, |ui| {
        ui.add(Label::new(RichText::new(shortened(&part.name)).weak()).truncate())
            .on_hover_text(&part.name);
    });

    // A JBeam vehicle weighs what its nodes do.
    let has_density = panel.scenario().family().asset.jbeam_vehicle().is_none();
    let mut density = part.density;
    let mut is_density_changed = false;
    ui.add_enabled_ui(was_kept, |ui| {
        split_row(
            ui,
            |ui| is_density_changed = has_density && density_field(ui, &part.name, &mut density),
            |ui| material_choice(ui, panel, part),
        );
    });
    part.density = density;

    if let Some(PartInMesh { part, import }) = in_mesh
        && is_kept != was_kept
    {
        import.set_kept(part, is_kept);
    }
    is_density_changed || is_kept != was_kept
}

/// Returns whether the density has changed.
fn density_field(ui: &mut Ui, part_name: &str, density: &mut f64) -> bool {
    let Parameter { unit, range, step, help, .. } = Part::DENSITY;
    let name = &format!("Density of {part_name}");
    let field = NumberField { name, unit, range: Some(range), step, whole: false, width: 92.0 };
    field.show(ui, density).on_hover_text(help).changed()
}

fn material_choice(ui: &mut Ui, panel: &mut PanelContext<'_>, part: &Part) {
    let library = panel.library();
    let current = part.material.position_in(library);
    let shown = match current {
        Some(position) => RichText::new(&library.materials[position].name),
        None => RichText::new(format!("{} (missing)", part.material.name)).color(palette(ui).error),
    };
    let options =
        || library.materials.iter().map(|material| material.name.as_str()).enumerate().collect();
    if let Some(material) =
        form::choice(ui, &format!("Material of {}", part.name), shown, current, options)
    {
        panel.send(ScenarioCommand::Assign { material, part: Some(part.name.clone()) });
    }
}

/// Returns whether the part's cut has changed.
fn cut(ui: &mut Ui, part_name: &str, fracture: &mut Fracture, is_kept: bool) -> bool {
    let before = fracture.parts.get(part_name).copied();
    ui.add_enabled_ui(is_kept, |ui| part_cut::show(ui, part_name, fracture));
    fracture.parts.get(part_name).copied() != before
}

/// Returns whether something was picked.
fn car_part_choice(ui: &mut Ui, part: &mut Part) -> bool {
    let label = |car_part: CarPart| match car_part {
        CarPart::Panel => "Panel: dents",
        CarPart::Wheel => "Wheel: keeps its shape",
        CarPart::Glass => "Glass: breaks",
        CarPart::Bumper => "Bumper: can come off",
    };
    let all = [CarPart::Panel, CarPart::Wheel, CarPart::Glass, CarPart::Bumper];
    let options = || all.map(|car_part| (car_part, label(car_part))).into();
    let current = part.car_part();
    let name = format!("What {} acts as", part.name);
    let Some(picked) = form::choice(ui, &name, label(current), Some(current), options) else {
        return false;
    };

    // What the part's name implies is not stored.
    part.acts_as = if picked == CarPart::by_name(&part.name) { None } else { Some(picked) };
    true
}

/// Cuts out the middle of a long name, as exporters tell parts apart by the ends of their names.
fn shortened(name: &str) -> String {
    const KEPT: usize = 14;
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= 2 * KEPT + 1 {
        return name.to_owned();
    }
    letters[..KEPT].iter().chain(&['…']).chain(&letters[letters.len() - KEPT..]).collect()
}
