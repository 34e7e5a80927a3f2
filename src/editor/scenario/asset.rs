//! Which shape or file the asset is, and how it is stood up.

use blastlab_core::{
    document::{AssetSource, BodyKind, Family, Front, Link, MeshAsset, Slot},
    figures,
    report::{mesh_text, size_remark, size_text},
};
use blastlab_geometry::{Axis, BuiltIn, Fracture, Mesh, PartsFrom, Pattern, Shape};
use egui::Ui;
use lucide_icons::Icon;

use super::textures;
use crate::editor::{
    PanelContext, PathPurpose,
    theme::palette,
    widgets::{self, form},
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let mut family = panel.scenario().family.clone();
    source(ui, panel, &mut family);
    match &mut family.asset {
        AssetSource::BuiltIn(shape) => {
            form::parameter(ui, &AssetSource::SIZE, Slot::Point(&mut shape.size));
        }
        AssetSource::Mesh(asset) => import(ui, asset),
        AssetSource::File { .. } => {}
    }
    if family.asset.part_names() != panel.scenario().family.asset.part_names() {
        family.parts = family.parts_by_id();
    }
    if let Some(Err(cause)) = family.asset.link().filter(|it| it.loaded.is_some()).map(Link::target)
    {
        widgets::problem(ui, &cause);
        if ui.button("Locate it…").clicked() {
            panel.send(PathPurpose::ReplaceAsset);
        }
    }
    textures::show(ui, panel);
    vehicle(ui, panel, &mut family);
    if family != panel.scenario().family {
        panel.send(family);
    }
}

fn source(ui: &mut Ui, panel: &mut PanelContext<'_>, family: &mut Family) {
    let (current, shown, fracture) = match &family.asset {
        AssetSource::BuiltIn(own) => {
            (Some(own.shape), own.shape.label().to_owned(), own.fracture())
        }
        other => (
            None,
            other.link().map(Link::name).unwrap_or_default(),
            Fracture::new(Pattern::Voronoi, 400),
        ),
    };
    let options = || {
        let shapes = Shape::ALL.map(|it| (Some(it), it.label()));
        shapes.into_iter().chain([(None, "A mesh or asset file…")]).collect()
    };
    let help = "A built-in shape, or a file. The scenario follows a file as it is exported again.";
    match form::row(ui, "Shape", help, |ui| {
        form::choice(ui, "Shape", shown, current.map(Some), options)
    }) {
        Some(Some(shape)) if Some(shape) != current => {
            family.set_shape(BuiltIn::new(shape, fracture), &panel.workspace.library.content)
        }
        Some(None) => panel.send(PathPurpose::ReplaceAsset),
        _ => {}
    }
}

fn import(ui: &mut Ui, asset: &mut MeshAsset) {
    let before = asset.clone();
    let Ok(mesh) = before.mesh() else { return };
    let (import, size) = (&mut asset.import, before.import.size_of(mesh));
    widgets::remark(ui, &format!("{} high\n{}", size_text(size), mesh_text(mesh)));

    let rounded = |value: f64| figures::rounded(value, 4);
    let mut longest = import.size.unwrap_or_else(|| rounded(size.max_element()));
    if form::parameter(ui, &MeshAsset::SIZE, Slot::Number(&mut longest)) {
        import.size = Some(longest);
    }
    if let Some(remark) = size_remark(mesh, import) {
        widgets::note(ui, Icon::Ruler, palette(ui).warning, &format!("{remark}."));
    }
    axes(ui, mesh, asset);
    let mut thickness =
        asset.import.thickness.unwrap_or_else(|| rounded(before.import.thickness_of(mesh)));
    if mesh.open_shells > 0
        && form::parameter(ui, &MeshAsset::THICKNESS, Slot::Number(&mut thickness))
    {
        asset.import.thickness = Some(thickness);
    }
    let (import, longest) = (&mut asset.import, size.max_element());
    let usual_wall = figures::rounded((longest / 30.0).min(0.3), 1);
    form::optional(ui, "Hollow", &MeshAsset::HOLLOW, &mut import.hollow, usual_wall);
    if mesh.shells > 1 || mesh.parts.len() > 1 {
        let usual_gap = figures::rounded(longest / 500.0, 1);
        form::optional(
            ui,
            "Bond gaps",
            &MeshAsset::BOND_DISTANCE,
            &mut import.bond_distance,
            usual_gap,
        );
    }
    // The first is for what has no material.
    if mesh.looks.len() > 2 || import.parts_from == PartsFrom::Slots {
        let label = |it: PartsFrom| ["Objects", "Material slots"][it as usize];
        let help = "Each part has a material and a cut of its own.";
        form::pick(
            ui,
            ["Parts from", help],
            &mut import.parts_from,
            &[PartsFrom::Objects, PartsFrom::Slots],
            label,
        );
        if import.parts_from != before.import.parts_from {
            asset.fracture.parts.clear();
        }
    }
}

fn axes(ui: &mut Ui, mesh: &Mesh, MeshAsset { import, .. }: &mut MeshAsset) {
    let (up, front) = (import.up_of(mesh), import.front_of(mesh));
    let all = || Axis::ALL.map(|it| (it, it.label())).to_vec();
    let help = "The axis of the file that points up. Blastlab stands it along its own Z.";
    if let Some(up) = form::row(ui, "Up in the file", help, |ui| {
        form::choice(ui, "Up axis", up.label(), Some(up), all)
    }) {
        (import.up, import.front) = (Some(up), import.front.filter(|it| it.is_across(up)));
    }
    let level = || all().into_iter().filter(|(it, _)| it.is_across(up)).collect();
    let help = "The axis of the file that points to the front.";
    import.front = form::row(ui, "Front in the file", help, |ui| {
        form::choice(ui, "Front axis", front.label(), Some(front), level)
    })
    .or(import.front);
}

fn vehicle(ui: &mut Ui, panel: &PanelContext<'_>, family: &mut Family) {
    let (is_mesh, has_own_beams) =
        (matches!(family.asset, AssetSource::Mesh(_)), family.asset.authored().is_some());
    let label = |front: Option<Front>| match front {
        None => "No".to_owned(),
        Some(Front::MinusY) if is_mesh => "Yes".to_owned(),
        Some(front) => format!("Front is {}", front.label()),
    };
    // A mesh has been turned to face -Y already.
    let fronts = &Front::ALL[..if is_mesh { 1 } else { Front::ALL.len() }];
    let options = || {
        std::iter::once(None)
            .filter(|_| !has_own_beams)
            .chain(fronts.iter().copied().map(Some))
            .map(|it| (it, label(it)))
            .collect()
    };
    let help = "A vehicle stands free, can be crashed, and has its damage counted in 27 sections. A mesh gets the library's car materials. Choosing No removes the crashes.";
    let current = family.front;
    match form::row(ui, "Vehicle", help, |ui| {
        form::choice(ui, "Vehicle", label(current), Some(current), options)
    }) {
        Some(Some(_)) if is_mesh && current.is_none() => {
            let asset = panel.preview.current().map(|run| &*run.asset);
            family.make_vehicle(&panel.workspace.library.content, asset)
        }
        Some(front @ Some(_)) if current.is_none() => {
            (family.front, family.body) = (front, BodyKind::Crumpling)
        }
        Some(None) => (family.front, family.body) = (None, BodyKind::Fracturing),
        picked => family.front = picked.unwrap_or(current),
    }
    if family.front.is_some() && family.asset.authored().is_none() {
        let help = "Crumpling: nodes and beams under a skin, which dents as a car does.\nFracturing: chunks and bonds, as Blast has them.";
        let label = |it: BodyKind| ["Fracturing", "Crumpling"][it as usize];
        form::pick(ui, ["Body kind", help], &mut family.body, &BodyKind::ALL, label);
    }
}
