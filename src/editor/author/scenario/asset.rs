//! The form for which shape or file the asset is, how it is stood up, and whether it is a vehicle.

use blastlab_core::{
    document::{AssetSource, BodyKind, Family, Front, Link, MeshAsset, ParameterValue},
    figures::rounded,
    report::{mesh_text, size_remark, size_text},
};
use blastlab_geometry::{Axis, BuiltIn, Fracture, Import, Mesh, PartsFrom, Pattern, Shape};
use egui::Ui;
use lucide_icons::Icon;

use super::textures;
use crate::editor::{
    author::files::PathPurpose,
    shell::PanelContext,
    theme::palette,
    widgets::{self, form},
};

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let before = panel.scenario().family();
    let mut family = before.clone();

    shape_choice(ui, panel, &mut family);
    match &mut family.asset {
        AssetSource::BuiltIn(shape) => {
            form::parameter(ui, &AssetSource::SIZE, ParameterValue::Point(&mut shape.size));
        }
        AssetSource::Mesh(asset) => import_settings(ui, asset),
        AssetSource::File { .. } => {}
    }
    if family.asset.part_names() != before.asset.part_names() {
        family.parts = family.parts_by_id();
    }

    if let Some(link) = family.asset.link()
        && link.loaded.is_some()
        && let Err(cause) = link.target()
    {
        widgets::problem(ui, &cause);
        if ui.button("Locate it…").clicked() {
            panel.send(PathPurpose::ReplaceAsset);
        }
    }
    textures::show(ui, panel);

    vehicle_choice(ui, panel, &mut family);
    if family.front.is_some() && family.asset.jbeam_vehicle().is_none() {
        body_kind_choice(ui, &mut family.body);
    }

    if family != *before {
        panel.send(family);
    }
}

fn shape_choice(ui: &mut Ui, panel: &mut PanelContext<'_>, family: &mut Family) {
    let built_in = match &family.asset {
        AssetSource::BuiltIn(built_in) => Some(built_in),
        _ => None,
    };
    let current = built_in.map(|built_in| built_in.shape);
    let shown = match current {
        Some(shape) => shape.label().to_owned(),
        None => family.asset.link().map(Link::name).unwrap_or_default(),
    };
    // `None` stands for a file. It is never marked as current, so that another file can be picked.
    let options = || {
        let shapes = Shape::ALL.map(|shape| (Some(shape), shape.label()));
        shapes.into_iter().chain([(None, "A mesh or asset file…")]).collect()
    };
    let help = "A built-in shape, or a file. The scenario follows a file as it is exported again.";
    match form::row(ui, "Shape", help, |ui| {
        form::choice(ui, "Shape", shown, current.map(Some), options)
    }) {
        Some(Some(shape)) if Some(shape) != current => {
            let fracture =
                built_in.map_or_else(|| Fracture::new(Pattern::Voronoi, 400), BuiltIn::fracture);
            family.set_shape(BuiltIn::new(shape, fracture), panel.library());
        }
        Some(None) => panel.send(PathPurpose::ReplaceAsset),
        _ => {}
    }
}

fn import_settings(ui: &mut Ui, asset: &mut MeshAsset) {
    let before = asset.clone();
    let Ok(mesh) = before.mesh() else { return };
    let import = &mut asset.import;
    let size = before.import.size_of(mesh);
    let longest = size.max_element();
    widgets::remark(ui, &format!("{} high\n{}", size_text(size), mesh_text(mesh)));

    let mut wanted_size = import.size.unwrap_or_else(|| rounded(longest, 4));
    if form::parameter(ui, &MeshAsset::SIZE, ParameterValue::Number(&mut wanted_size)) {
        import.size = Some(wanted_size);
    }
    if let Some(remark) = size_remark(mesh, import) {
        widgets::note(ui, Icon::Ruler, palette(ui).warning, &format!("{remark}."));
    }
    axes(ui, mesh, import);

    if mesh.open_shells > 0 {
        let mut thickness =
            import.thickness.unwrap_or_else(|| rounded(before.import.thickness_of(mesh), 4));
        if form::parameter(ui, &MeshAsset::THICKNESS, ParameterValue::Number(&mut thickness)) {
            import.thickness = Some(thickness);
        }
    }
    let usual_wall = rounded((longest / 30.0).min(0.3), 1);
    form::optional(ui, "Hollow", &MeshAsset::HOLLOW, &mut import.hollow, usual_wall);
    if mesh.shells > 1 || mesh.parts.len() > 1 {
        let usual_gap = rounded(longest / 500.0, 1);
        form::optional(
            ui,
            "Bond gaps",
            &MeshAsset::BOND_DISTANCE,
            &mut import.bond_distance,
            usual_gap,
        );
    }

    if import.ignore_file_front || mesh.front.is_some() {
        ui.checkbox(&mut import.ignore_file_front, "Ignore the file's front")
            .on_hover_text("The front axis that the file declares does not count.");
    }
    if import.ignore_pieces || mesh.piece_count().is_some() {
        ui.checkbox(&mut import.ignore_pieces, "Ignore pieces")
            .on_hover_text("Fracture it like any mesh, although a tool has cut it already.");
    }

    // The first look is for faces without a material, so more than two means several material slots.
    if mesh.looks.len() > 2 || import.parts_from != PartsFrom::Objects {
        parts_from_choice(ui, &mut import.parts_from);
        if import.parts_from != before.import.parts_from {
            asset.fracture.parts.clear();
        }
    }
}

fn parts_from_choice(ui: &mut Ui, parts_from: &mut PartsFrom) {
    let label = |source: PartsFrom| match source {
        PartsFrom::Objects => "Objects",
        PartsFrom::WholeObjects => "Whole objects",
        PartsFrom::Slots => "Material slots",
    };
    let help = "Each part has a material and a cut of its own.";
    form::pick(
        ui,
        ["Parts from", help],
        parts_from,
        &[PartsFrom::Objects, PartsFrom::WholeObjects, PartsFrom::Slots],
        label,
    );
}

fn axes(ui: &mut Ui, mesh: &Mesh, import: &mut Import) {
    let up = import.up_of(mesh);
    let front = import.front_of(mesh);

    let all_axes = || Axis::ALL.map(|axis| (axis, axis.label())).to_vec();
    let help = "The axis of the file that points up. Blastlab stands it along its own Z.";
    let picked = form::row(ui, "Up in the file", help, |ui| {
        form::choice(ui, "Up axis", up.label(), Some(up), all_axes)
    });
    if let Some(new_up) = picked {
        import.up = Some(new_up);
        import.front.take_if(|front| !front.is_across(new_up));
    }

    let level_axes = || all_axes().into_iter().filter(|(axis, _)| axis.is_across(up)).collect();
    let help = "The axis of the file that points to the front.";
    let picked = form::row(ui, "Front in the file", help, |ui| {
        form::choice(ui, "Front axis", front.label(), Some(front), level_axes)
    });
    if picked.is_some() {
        import.front = picked;
    }
}

fn vehicle_choice(ui: &mut Ui, panel: &PanelContext<'_>, family: &mut Family) {
    let is_mesh = matches!(family.asset, AssetSource::Mesh(_));
    let is_jbeam = family.asset.jbeam_vehicle().is_some();
    let label = |front: Option<Front>| match front {
        None => "No".to_owned(),
        Some(Front::MinusY) if is_mesh => "Yes".to_owned(),
        Some(front) => format!("Front is {}", front.label()),
    };
    let options = || {
        // A JBeam file is always a vehicle, and a mesh has been turned to face -Y already.
        let mut fronts = if is_jbeam { Vec::new() } else { vec![None] };
        if is_mesh {
            fronts.push(Some(Front::MinusY));
        } else {
            fronts.extend(Front::ALL.map(Some));
        }
        fronts.into_iter().map(|front| (front, label(front))).collect()
    };
    let help = "A vehicle stands free, can be crashed, and has its damage counted in 27 sections. \
                A mesh gets the library's car materials. Choosing No removes the crashes.";
    let current = family.front;
    let picked = form::row(ui, "Vehicle", help, |ui| {
        form::choice(ui, "Vehicle", label(current), Some(current), options)
    });

    let Some(front) = picked else { return };
    if front.is_none() {
        family.front = None;
        family.body = BodyKind::Fracturing;
    } else if current.is_some() {
        family.front = front;
    } else if is_mesh {
        family.make_vehicle(panel.library(), panel.preview.current().map(|run| &*run.asset));
    } else {
        family.front = front;
        family.body = BodyKind::Crumpling;
    }
}

fn body_kind_choice(ui: &mut Ui, body: &mut BodyKind) {
    let help = "Crumpling: nodes and beams under a skin, which dents as a car does.\n\
                Fracturing: chunks and bonds, as Blast has them.";
    let label = |kind: BodyKind| match kind {
        BodyKind::Fracturing => "Fracturing",
        BodyKind::Crumpling => "Crumpling",
    };
    form::pick(ui, ["Body kind", help], body, &BodyKind::ALL, label);
}
