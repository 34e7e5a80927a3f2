//! `blastlab info`: describes any file that Blastlab reads.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, Level},
    disk::ProjectFolder,
    document::{AssetSource, Link, LinkedContent, PathStep},
    formats::{Content, OpenedLog},
    material::Library,
    project::{self, GeometryStore, Opened, Project},
    report::{
        counted,
        json::{ConfigurationJson, FileJson, InfoJson, MeshJson},
        log_text, mesh_remarks,
    },
    study::{DamageLog, RunRecord, Scoring},
};
use blastlab_geometry::Import;

use super::{
    assess::severity_bands_for,
    description::{
        describe_asset, describe_asset_file, describe_configuration, describe_library,
        describe_mesh, describe_scenario, warn_of_asset,
    },
    output::{CommandError, ExitStatus, print, print_json, tell, with_progress},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A RON file, a mesh, a file of O3DE's, a JBeam vehicle, a game's snapshot or log, or a project's folder
    file: PathBuf,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

/// The same facts for people and for programs.
struct FileDescription<'a> {
    text: String,
    json: FileJson<'a>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.file;
    if let Some(series) = project::open_series(path) {
        let opened = series?;
        for remark in &opened.warnings {
            tell(Diagnostic::warning(remark.clone()));
        }
        return print_description(describe_log(path, &opened), Vec::new(), arguments);
    }

    // A project's folder stands for its configuration, and also shows its library.
    let folder = ProjectFolder::at(path);
    let configuration = folder.configuration_path();
    let file = if configuration.is_file() { &configuration } else { path };
    let opened = project::open(file)?.with_links(&mut GeometryStore::default());
    let mut project_library = None;
    if path.is_dir() && matches!(opened.content, Content::Configuration(_)) {
        project_library = library_of(&folder, &opened)?;
    }
    let description = describe(&opened, project_library.as_ref())?;

    let mut problems = Vec::new();
    for diagnostic in opened.all_diagnostics() {
        tell(diagnostic.tolerated());
        if diagnostic.severity == Level::Error {
            problems.push(diagnostic.finding.to_string());
        }
    }
    print_description(description, problems, arguments)
}

fn print_description(
    description: FileDescription<'_>,
    problems: Vec<String>,
    arguments: &Arguments,
) -> Result<ExitStatus, CommandError> {
    if arguments.json {
        print_json(&InfoJson { file: description.json, problems })?;
    } else {
        print(&description.text)?;
    }
    Ok(ExitStatus::Fine)
}

/// The library of the project with this configuration. If it cannot be read, that is only a warning.
fn library_of(
    folder: &ProjectFolder,
    configuration: &Opened<Content>,
) -> Result<Option<Library>, FileError> {
    match Project::configured_by(folder, configuration.clone().narrow()?).library() {
        Ok(library) => Ok(Some(library.content.clone())),
        Err(error) => {
            tell(Diagnostic::warning(error));
            Ok(None)
        }
    }
}

fn describe<'a>(
    opened: &'a Opened<Content>,
    project_library: Option<&'a Library>,
) -> Result<FileDescription<'a>, CommandError> {
    Ok(match &opened.content {
        Content::Library(library) => {
            FileDescription { text: describe_library(library), json: FileJson::of_library(library) }
        }
        Content::Configuration(configuration) => {
            let mut text = describe_configuration(configuration);
            if let Some(library) = project_library {
                text += &format!("\n{}", describe_library(library));
            }
            let json =
                FileJson::Configuration(ConfigurationJson::of(configuration, project_library));
            FileDescription { text, json }
        }
        Content::Snapshot(snapshot) => {
            let log = DamageLog::of_snapshot(**snapshot);
            describe_log(&opened.path, &OpenedLog { log, warnings: Vec::new() })
        }
        Content::Scenario(scenario) => {
            opened.refuse(scenario.flaws())?;
            let asset = with_progress(|progress| scenario.build_asset(progress))
                .map_err(|flaw| opened.locate_one(flaw))?;
            let warnings = warn_of_asset(&asset, &scenario.family().asset);
            FileDescription {
                text: describe_scenario(scenario, &asset),
                json: FileJson::of_scenario(scenario, &asset, warnings),
            }
        }
        Content::AssetFile(file) => {
            let (text, json) = describe_asset_file(file)
                .map_err(|flaw| opened.locate_one(flaw.inside(&[PathStep::Key("mesh")])))?;
            FileDescription { text, json: FileJson::Asset(json) }
        }
        Content::Baseline(baseline) => {
            let names = Vec::from_iter(baseline.runs.iter().map(RunRecord::name));
            FileDescription {
                text: format!("Baseline of {}: {}", counted(names.len(), "run"), names.join(", ")),
                json: FileJson::of_baseline(baseline),
            }
        }
        Content::Link(link) => describe_geometry(link)?,
    })
}

/// For a file that a scenario would link to: a mesh, an engine's asset or a JBeam vehicle.
fn describe_geometry(link: &Link) -> Result<FileDescription<'_>, CommandError> {
    Ok(match link.target().map_err(CommandError::other)? {
        LinkedContent::Mesh(mesh) => {
            let import = Import::default();
            for remark in mesh_remarks(mesh, &import) {
                tell(Diagnostic::warning(remark));
            }
            let json = FileJson::Mesh(MeshJson::of(mesh, &import));
            FileDescription { text: describe_mesh(mesh, &import), json }
        }
        LinkedContent::Asset(file) => {
            let (text, json) = describe_asset_file(file)?;
            FileDescription { text, json: FileJson::Asset(json) }
        }
        LinkedContent::Fractured(asset, _) => {
            let warnings = warn_of_asset(asset, &AssetSource::File { file: link.clone() });
            FileDescription {
                text: describe_asset(asset),
                json: FileJson::of_fractured(asset, warnings),
            }
        }
    })
}

/// A snapshot or a series, as `assess` reports it.
fn describe_log(path: &Path, opened: &OpenedLog) -> FileDescription<'static> {
    let scoring = Scoring::with_bands(severity_bands_for(path));
    let mut text = log_text(&opened.log, &scoring);
    if opened.log.impacts.is_some() {
        let [start, end] = opened.log.span();
        text = format!("A game's log, from {start} to {end} s\n{text}");
    }
    FileDescription { text, json: FileJson::of_log(opened, &scoring) }
}
