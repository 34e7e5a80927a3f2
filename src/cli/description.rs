//! What `info` and `fracture` say of each kind of file.

use blastlab_core::{
    diagnostic::Diagnostic,
    document::{AssetFile, AssetSource, Configuration, Flaw, Front, Scenario},
    material::{Library, Material, Property},
    report::{
        asset_json, asset_remarks, asset_text, counted, hierarchy_text, mesh_json, mesh_text,
        size_remark, size_text,
    },
    sections::SeverityBands,
};
use blastlab_geometry::{Asset, Import, Mesh};
use serde_json::{Value, json};

use super::output::{tell, with_progress};

/// The same facts for people and for programs.
pub(super) struct FileDescription {
    pub text: String,
    pub json: Value,
}

pub(super) fn describe_library(library: &Library) -> Result<FileDescription, serde_json::Error> {
    let names = library.materials.iter().map(|material| material.name.chars().count());
    let width = names.max().unwrap_or(0).clamp("name".len(), 64);
    let row = |name: &str, cell: &dyn Fn(Property) -> String| {
        let cells =
            Property::ALL.iter().map(|&it| format!("  {:>1$}", cell(it), it.key().len().max(8)));
        format!("\n{name:width$}{}", cells.collect::<String>())
    };
    let mut text = format!("Library of {}", counted(library.materials.len(), "material"));
    text += &row("name", &|property| property.key().to_owned());
    let of_material = |it: &Material| row(&it.name, &|property| it.get(property).to_string());
    text.extend(library.materials.iter().map(of_material));

    // By way of text, so that the f32 0.1 is printed as 0.1 and not as the f64 nearest to it.
    let plain = library.materials.iter().map(|material| {
        let mut plain = material.clone();
        plain.o3de = None;
        plain
    });
    let materials: Value = serde_json::from_str(&serde_json::to_string(&Vec::from_iter(plain))?)?;
    Ok(FileDescription { text, json: json!({ "materials": materials }) })
}

pub(super) fn describe_configuration(configuration: &Configuration) -> FileDescription {
    let Configuration {
        library, stress_solver_iterations: iterations, rules, severity_bands, ..
    } = configuration;
    let library = Some(library).filter(|it| !it.is_empty());
    let (rules, SeverityBands { minor, moderate, severe }) = (rules.key(), severity_bands);
    let lines = [
        "Configuration".to_owned(),
        format!("  library     {}", library.map_or("none", String::as_str)),
        format!("  iterations  {iterations}"),
        format!("  rules       {rules}"),
        format!(
            "  severity    minor above {minor}, moderate from {moderate}, severe from {severe}"
        ),
        format!(
            "  weapons     {}",
            Vec::from_iter(configuration.weapons().iter().map(|it| &*it.name)).join(", ")
        ),
    ];
    let json = json!({
        "library": library,
        "stress_solver_iterations": iterations,
        "rules": rules,
        "severity_bands": severity_bands,
        "weapons": configuration.weapons(),
    });
    FileDescription { text: lines.join("\n"), json }
}

pub(super) fn describe_mesh(mesh: &Mesh, import: &Import) -> FileDescription {
    size_remark(mesh, import).iter().for_each(|remark| tell(Diagnostic::note(remark.as_str())));
    let mut text = format!(
        "Mesh of {}, with {} up\n  has     {}",
        size_text(import.size_of(mesh)),
        import.up_of(mesh).label(),
        mesh_text(mesh)
    );
    for part in &mesh.parts {
        text += &format!(
            "\n  part    {}{}",
            part.name,
            if import.keeps(part) { "" } else { ", left out" }
        );
    }
    text.extend(mesh.looks.iter().skip(1).map(|it| format!("\n  slot    {}", it.name)));
    FileDescription { text, json: mesh_json(mesh, import) }
}

pub(super) fn describe_asset(
    AssetFile { mesh: source, seed }: &AssetFile,
) -> Result<FileDescription, Flaw> {
    let asset = with_progress(|progress| source.build(*seed, progress))?;
    let mesh = describe_mesh(source.mesh()?, &source.import);
    let mut description = describe_chunks(&asset, &AssetSource::Mesh(source.clone()));
    description.text += &format!(", seed {seed}\n{}", mesh.text);
    (description.json["mesh"], description.json["seed"]) = (mesh.json, (*seed).into());
    Ok(description)
}

pub(super) fn describe_chunks(asset: &Asset, source: &AssetSource) -> FileDescription {
    let remarks = asset_remarks(asset, source);
    remarks.iter().for_each(|remark| tell(Diagnostic::warning(remark.as_str())));
    if let Some(authored) = asset.authored() {
        let front = Front::of_authored(authored);
        let json = json!({
            "kind": "vehicle",
            "front": front,
            "nodes": authored.places.len(),
            "beams": authored.beams.len() - authored.steering_beams,
            "hydros": authored.steering_beams,
            "triangles": authored.triangles.len(),
            "mass": authored.mass(),
            "size": authored.bounds().size(),
            "parts": authored.parts,
            "warnings": remarks,
        });
        let (size, parts) =
            (size_text(authored.bounds().size()), counted(authored.parts.len(), "part"));
        let text = format!(
            "JBeam vehicle of {size} and {:.0} kg in {parts}, facing {front:?}: {}",
            authored.mass(),
            asset_text(asset)
        );
        return FileDescription { text, json };
    }
    let mut json = asset_json(asset);
    json["warnings"] = remarks.into();
    json["kind"] = "asset".into();
    let (size, pieces) = (size_text(asset.bounds().size()), counted(asset.piece_count(), "piece"));
    FileDescription {
        text: format!(
            "Asset of {size} and {:.4} m³ in {pieces}: {}",
            asset.volume(),
            asset_text(asset)
        ) + &hierarchy_text(asset).map(|it| format!("\n  {it}")).unwrap_or_default(),
        json,
    }
}

pub(super) fn describe_scenario(scenario: &Scenario) -> Result<FileDescription, Flaw> {
    let asset = with_progress(|progress| scenario.build_asset(progress))?;
    let FileDescription { mut json, .. } = describe_chunks(&asset, &scenario.family.asset);
    let mass = scenario.family.mass_of(&asset);
    let mut lines = vec![
        format!(
            "Scenario of {} s, seed {}. {}",
            scenario.duration, scenario.seed, scenario.description
        ),
        format!(
            "  asset   {}, {mass:.0} kg, {}",
            size_text(asset.bounds().size()),
            asset_text(&asset)
        ),
    ];
    let (mut parts, mut forces) = (Vec::new(), Vec::new());
    for part in &scenario.family.parts_by_id() {
        let (name, material, density) = (&part.name, &part.material.name, part.density);
        lines.push(format!("  part    {name}: {material}, {density} kg/m³"));
        parts.push(json!({ "name": name, "material": material, "density": density }));
    }
    for force in &scenario.forces {
        let muted = if force.muted { ", muted" } else { "" };
        lines.push(format!("  force   {} at {} s{muted}", force.title(), force.time));
        forces.push(
            json!({ "time": force.time, "name": force.title(), "action": force.action.label(), "muted": force.muted }),
        );
    }
    lines.extend((!scenario.debris.is_off()).then(|| {
        format!(
            "  debris  {}",
            blastlab_core::document::debris_settings::describe(&scenario.debris)
        )
    }));
    let expectations: Vec<String> = scenario.expectations.iter().map(ToString::to_string).collect();
    lines.extend(expectations.iter().map(|expectation| format!("  expect  {expectation}")));

    let own = [
        ("kind", json!("scenario")),
        ("description", json!(scenario.description)),
        ("duration", json!(scenario.duration)),
        ("debris", json!(scenario.debris)),
        ("seed", json!(scenario.seed)),
        ("mass", json!(mass)),
        ("vehicle", json!(scenario.family.front.is_some())),
        ("body", json!(scenario.family.front.map(|_| scenario.family.body.key()))),
        ("parts", parts.into()),
        ("forces", forces.into()),
        ("expectations", expectations.into()),
    ];
    own.into_iter().for_each(|(key, value)| json[key] = value);
    Ok(FileDescription { text: lines.join("\n"), json })
}
