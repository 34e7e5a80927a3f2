use std::path::PathBuf;

use serde_json::{Value, json};

use super::output::{Failure, Status, complain, counted, print};
use crate::{
    formats::{self, CONFIGURATION_FILE, Content},
    material::{Library, Material, Property},
    project::{Configuration, Flaw, Scenario},
    report::{assessment_json, assessment_text},
    sections::{Assessment, SeverityBands},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A RON file, an O3DE .blastmaterial, or a project's folder
    file: PathBuf,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

/// The same facts for people and for programs.
struct Description {
    text: String,
    json: Value,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let file = &arguments.file;
    let opened =
        formats::open(&if file.is_dir() { file.join(CONFIGURATION_FILE) } else { file.clone() })?;
    let Description { text, mut json } = match &opened.content {
        Content::Library(library) => describe_library(library)?,
        Content::Configuration(configuration) => describe_configuration(configuration),
        Content::Snapshot(snapshot) => {
            let assessment = Assessment::of_all_collisions(snapshot);
            Description {
                text: assessment_text(&assessment),
                json: assessment_json(&assessment, None),
            }
        }
        Content::Scenario(scenario) => {
            opened.refuse(scenario.flaws())?;
            describe_scenario(scenario)?
        }
    };

    let problems: Vec<String> = opened.problems().iter().map(ToString::to_string).collect();
    problems.iter().for_each(|problem| complain("warning", problem));
    json["kind"] = opened.content.kind().into();
    json["problems"] = problems.into();
    if arguments.json { print(&json) } else { print(&text) }?;
    Ok(Status::Fine)
}

fn describe_library(library: &Library) -> Result<Description, serde_json::Error> {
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
    let materials: Value = serde_json::from_str(&serde_json::to_string(&library.materials)?)?;
    Ok(Description { text, json: json!({ "materials": materials }) })
}

fn describe_configuration(configuration: &Configuration) -> Description {
    let Configuration { library, stress_solver_iterations: iterations, rules, severity_bands } =
        configuration;
    let (rules, SeverityBands { minor, moderate, severe }) = (rules.key(), severity_bands);
    let lines = [
        "Configuration".to_owned(),
        format!("  library     {library}"),
        format!("  iterations  {iterations}"),
        format!("  rules       {rules}"),
        format!(
            "  severity    minor above {minor}, moderate from {moderate}, severe from {severe}"
        ),
    ];
    let json = json!({
        "library": library,
        "stress_solver_iterations": iterations,
        "rules": rules,
        "severity_bands": severity_bands,
    });
    Description { text: lines.join("\n"), json }
}

fn describe_scenario(scenario: &Scenario) -> Result<Description, Flaw> {
    let asset = scenario.recipe().build()?;
    let (chunks, bonds, size) = (asset.chunks().len(), asset.bonds().len(), asset.bounds().size());
    let mass = scenario.family.mass_of(&asset);
    let mut lines = vec![
        format!(
            "Scenario of {} s, seed {}. {}",
            scenario.duration, scenario.seed, scenario.description
        ),
        format!(
            "  asset   {:.2} x {:.2} x {:.2} m, {mass:.0} kg, {}, {}",
            size.x,
            size.y,
            size.z,
            counted(chunks, "chunk"),
            counted(bonds, "bond"),
        ),
    ];
    let (mut parts, mut forces) = (Vec::new(), Vec::new());
    for part in &scenario.family.parts {
        let (name, material, density) = (&part.name, &part.material.name, part.density);
        lines.push(format!("  part    {name}: {material}, {density} kg/m³"));
        parts.push(json!({ "name": name, "material": material, "density": density }));
    }
    for force in &scenario.forces {
        lines.push(format!("  force   {} at {} s", force.action.label(), force.time));
        forces.push(json!({ "time": force.time, "action": force.action.label() }));
    }
    let expectations: Vec<String> = scenario.expectations.iter().map(ToString::to_string).collect();
    lines.extend(expectations.iter().map(|expectation| format!("  expect  {expectation}")));

    let json = json!({
        "description": scenario.description,
        "duration": scenario.duration,
        "seed": scenario.seed,
        "chunks": chunks,
        "bonds": bonds,
        "pieces": asset.piece_count(),
        "volume": asset.volume(),
        "mass": mass,
        "vehicle": scenario.family.front.is_some(),
        "size": size,
        "parts": parts,
        "forces": forces,
        "expectations": expectations,
    });
    Ok(Description { text: lines.join("\n"), json })
}
