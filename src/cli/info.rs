use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, Severity},
    disk::ProjectFolder,
    document::{AssetSource, Step, Target},
    formats::{self, Content, OpenedLog},
    project::{self, GeometryStore, Project},
    report::{counted, log_json, log_text, mesh_remarks},
    study::{DamageLog, Scoring},
};
use blastlab_geometry::Import;
use serde_json::json;

use super::{
    description::{
        FileDescription, describe_asset, describe_chunks, describe_configuration, describe_library,
        describe_mesh, describe_scenario,
    },
    output::{Failure, Status, print, tell},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A RON file, a mesh, a file of O3DE's, a JBeam vehicle, a game's snapshot or log, or a project's folder
    file: PathBuf,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    if let Some(series) = formats::open_series(&arguments.file) {
        let opened = series?;
        for remark in &opened.remarks {
            tell(Diagnostic::warning(remark.clone()));
        }
        let FileDescription { text, mut json } = describe_log(&arguments.file, &opened);
        json["problems"] = json!([]);
        if arguments.json { print(&json) } else { print(&text) }?;
        return Ok(Status::Fine);
    }
    let configuration =
        Some(ProjectFolder::at(&arguments.file).configuration_path()).filter(|it| it.is_file());
    let opened = project::open(configuration.as_ref().unwrap_or(&arguments.file))?
        .with_links(&mut GeometryStore::default());
    let FileDescription { text, mut json } = match &opened.content {
        Content::Library(library) => describe_library(library)?,
        Content::Configuration(configuration) => {
            let mut description = describe_configuration(configuration);
            if arguments.file.is_dir() {
                let folder = ProjectFolder::at(&arguments.file);
                match Project::configured_by(&folder, opened.clone().narrow()?).library() {
                    Ok(library) => {
                        let FileDescription { text, mut json } =
                            describe_library(&library.content)?;
                        description.text += &format!("\n{text}");
                        description.json["materials"] = json["materials"].take();
                    }
                    Err(error) => tell(Diagnostic::warning(error)),
                }
            }
            description
        }
        Content::Snapshot(snapshot) => {
            let log = DamageLog::of_snapshot(**snapshot);
            describe_log(&opened.path, &OpenedLog { log, remarks: Vec::new() })
        }
        Content::Scenario(scenario) => {
            opened.refuse(scenario.flaws())?;
            describe_scenario(scenario).map_err(|flaw| opened.locate_one(flaw))?
        }
        Content::AssetFile(file) => describe_asset(file)
            .map_err(|flaw| opened.locate_one(flaw.inside(&[Step::Key("mesh")])))?,
        Content::Baseline(baseline) => {
            let names: Vec<&str> = baseline.runs.iter().map(|run| run.scenario.as_str()).collect();
            FileDescription {
                text: format!("Baseline of {}: {}", counted(names.len(), "run"), names.join(", ")),
                json: json!({ "scenarios": names }),
            }
        }
        Content::Link(link) => match link.target()? {
            Target::Mesh(mesh) => {
                mesh_remarks(mesh, &Import::default())
                    .into_iter()
                    .for_each(|remark| tell(Diagnostic::warning(remark)));
                describe_mesh(mesh, &Import::default())
            }
            Target::Asset(file) => describe_asset(file)?,
            Target::Fractured(asset, _) => {
                describe_chunks(asset, &AssetSource::File { file: *link.clone() })
            }
        },
    };

    let mut problems = Vec::new();
    for diagnostic in opened.all_diagnostics() {
        tell(diagnostic.tolerated());
        if diagnostic.severity == Severity::Error {
            problems.push(diagnostic.finding.to_string());
        }
    }
    if json["kind"].is_null() {
        json["kind"] = opened.content.kind().into();
    }
    json["problems"] = problems.into();
    if arguments.json { print(&json) } else { print(&text) }?;
    Ok(Status::Fine)
}

/// A snapshot or a series, as `assess` reports it.
fn describe_log(path: &Path, opened: &OpenedLog) -> FileDescription {
    let scoring = Scoring::with_bands(super::assess::bands_for(path));
    let (mut text, mut json) = (log_text(&opened.log, &scoring), log_json(opened, &scoring));
    if opened.log.impacts.is_some() {
        let [start, end] = opened.log.span();
        text = format!("A game's log, from {start} to {end} s\n{text}");
        (json["kind"], json["start"], json["end"]) = (json!("log"), json!(start), json!(end));
    }
    FileDescription { text, json }
}
