//! The text in which `info` and `fracture` describe each kind of file.

use blastlab_core::{
    diagnostic::Diagnostic,
    document::{
        AssetFile, AssetSource, Configuration, Flaw, Front, Placement, Scenario, SceneObject,
        debris_settings,
    },
    material::{Library, Property},
    report::{
        asset_remarks, asset_text, counted, hierarchy_text,
        json::{AssetJson, MeshJson},
        mesh_text, size_remark, size_text,
    },
    sections::SeverityBands,
};
use blastlab_geometry::{Asset, Import, Mesh};

use super::output::{tell, with_progress};

/// A table of the materials and their six properties.
pub(super) fn describe_library(library: &Library) -> String {
    let name_lengths = library.materials.iter().map(|material| material.name.chars().count());
    let name_width = name_lengths.max().unwrap_or(0).clamp("name".len(), 64);
    let row = |name: &str, cell: &dyn Fn(Property) -> String| {
        let mut row = format!("\n{name:name_width$}");
        for &property in Property::ALL {
            let width = property.key().len().max(8);
            row += &format!("  {:>width$}", cell(property));
        }
        row
    };

    let mut text = format!("Library of {}", counted(library.materials.len(), "material"));
    text += &row("name", &|property| property.key().to_owned());
    for material in &library.materials {
        text += &row(&material.name, &|property| material.get(property).to_string());
    }
    text
}

pub(super) fn describe_configuration(configuration: &Configuration) -> String {
    let library = if configuration.library.is_empty() { "none" } else { &configuration.library };
    let SeverityBands { minor, moderate, severe } = configuration.severity_bands;
    let weapons = Vec::from_iter(configuration.weapons().iter().map(|weapon| weapon.name.as_str()));
    let lines = [
        "Configuration".to_owned(),
        format!("  library     {library}"),
        format!("  iterations  {}", configuration.stress_solver_iterations),
        format!("  rules       {}", configuration.rules.key()),
        format!(
            "  severity    minor above {minor}, moderate from {moderate}, severe from {severe}"
        ),
        format!("  weapons     {}", weapons.join(", ")),
    ];
    lines.join("\n")
}

/// Also prints a note if the mesh's size is doubtful.
pub(super) fn describe_mesh(mesh: &Mesh, import: &Import) -> String {
    if let Some(remark) = size_remark(mesh, import) {
        tell(Diagnostic::note(remark));
    }
    let mut text = format!(
        "Mesh of {}, with {} up\n  has     {}",
        size_text(import.size_of(mesh)),
        import.up_of(mesh).label(),
        mesh_text(mesh)
    );
    for part in &mesh.parts {
        let left_out = if import.keeps(part) { "" } else { ", left out" };
        text += &format!("\n  part    {}{left_out}", part.name);
    }
    // The first look is that of the faces without a slot.
    for look in mesh.looks.iter().skip(1) {
        text += &format!("\n  slot    {}", look.name);
    }
    text
}

/// Fractures the file's mesh, prints the warnings, and returns the description as text and as JSON.
pub(super) fn describe_asset_file(file: &AssetFile) -> Result<(String, AssetJson<'_>), Flaw> {
    let AssetFile { mesh: source, seed } = file;
    let asset = with_progress(|progress| source.build(*seed, progress))?;
    let mesh = source.mesh()?;
    let mesh_description = describe_mesh(mesh, &source.import);
    let warnings = warn_of_asset(&asset, &AssetSource::Mesh(source.clone()));

    let text = format!("{}, seed {seed}\n{mesh_description}", describe_asset(&asset));
    let json = AssetJson::of_cut_mesh(&asset, warnings, MeshJson::of(mesh, &source.import), *seed);
    Ok((text, json))
}

/// Prints the asset's warnings, and returns them for the JSON.
pub(super) fn warn_of_asset(asset: &Asset, source: &AssetSource) -> Vec<String> {
    let remarks = asset_remarks(asset, source);
    for remark in &remarks {
        tell(Diagnostic::warning(remark.as_str()));
    }
    remarks
}

/// For a fractured asset or a JBeam vehicle.
pub(super) fn describe_asset(asset: &Asset) -> String {
    if let Some(vehicle) = asset.jbeam_vehicle() {
        return format!(
            "JBeam vehicle of {} and {:.0} kg in {}, facing {:?}: {}",
            size_text(vehicle.bounds().size()),
            vehicle.mass(),
            counted(vehicle.parts.len(), "part"),
            Front::of_jbeam(vehicle),
            asset_text(asset)
        );
    }
    let mut text = format!(
        "Asset of {} and {:.4} m³ in {}: {}",
        size_text(asset.bounds().size()),
        asset.volume(),
        counted(asset.piece_count(), "piece"),
        asset_text(asset)
    );
    if let Some(hierarchy) = hierarchy_text(asset) {
        text += &format!("\n  {hierarchy}");
    }
    text
}

/// `asset` is that of the scenario's first object.
pub(super) fn describe_scenario(scenario: &Scenario, asset: &Asset) -> String {
    let Scenario { duration, seed, description, .. } = scenario;
    let family = scenario.family();
    let size = size_text(asset.bounds().size());
    let owner = if scenario.is_scene() { scenario.object().title() + ": " } else { String::new() };
    let mass = family.mass_of(asset);
    let mut lines = vec![
        format!("Scenario of {duration} s, seed {seed}. {description}"),
        format!("  asset   {owner}{size}, {mass:.0} kg, {}", asset_text(asset)),
    ];
    for part in family.parts_by_id() {
        lines.push(format!(
            "  part    {}: {}, {} kg/m³",
            part.name, part.material.name, part.density
        ));
    }
    if !scenario.has_short_form() {
        lines.extend(scenario.objects.iter().map(describe_object));
    }
    for force in &scenario.forces {
        let muted = if force.muted { ", muted" } else { "" };
        lines.push(format!("  force   {} at {} s{muted}", force.title(), force.time));
    }
    if !scenario.debris.is_off() {
        lines.push(format!("  debris  {}", debris_settings::describe(&scenario.debris)));
    }
    for expectation in &scenario.expectations {
        lines.push(format!("  expect  {expectation}"));
    }
    lines.join("\n")
}

fn describe_object(object: &SceneObject) -> String {
    let Placement { position, turn, .. } = object.placement;
    let asset = object.family.asset.summary();
    let mut line = format!("  object  {}: {asset}, at {position}", object.title());
    if turn != 0.0 {
        line += &format!(", turned by {turn}°");
    }
    if object.is_fixed {
        line += ", fixed";
    } else if object.speed() > 0.0 {
        line += &format!(", at {:.0} km/h", object.speed());
    }
    line
}
