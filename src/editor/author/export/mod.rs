//! Exporting the asset, and saving the 3D view as a picture or a clip.

mod choices;
mod command;
mod filming;
mod review;

use std::{collections::BTreeMap, path::Path, sync::Arc};

use blastlab_core::{
    diagnostic::FileError,
    export::{Format, Package, Request},
    project::Permission,
    study::Case,
};

use self::{choices::FormatDialog, review::ReviewDialog};
use crate::editor::{
    preview::run::Preview,
    shell::{Feature, HandlerContext},
    workspace::Workspace,
};

pub(crate) use self::{command::ExportCommand, filming::FilmSource};

pub(crate) struct Exporter {
    /// The last export of each scenario, by its file. These are kept in the preferences between starts.
    last_requests: BTreeMap<String, Request>,
}

impl Feature for Exporter {}

impl Exporter {
    pub fn new(last_requests: BTreeMap<String, Request>) -> Self {
        Self { last_requests }
    }

    pub fn last_requests(&self) -> &BTreeMap<String, Request> {
        &self.last_requests
    }

    pub fn handle(
        &mut self,
        command: ExportCommand,
        context: &mut HandlerContext<'_>,
        film_source: FilmSource<'_>,
    ) -> Result<(), FileError> {
        let key = scenario_key(context.workspace);
        match command {
            ExportCommand::Again if let Some(last) = self.last_requests.get(&key) => {
                prepare(last.clone(), Package::needs_consent, context)?;
            }
            ExportCommand::Begin | ExportCommand::Again => {
                let last = self.last_requests.get(&key).cloned();
                let request = last.unwrap_or_else(|| first_request(context.workspace));
                context.open_dialog(FormatDialog { request });
            }
            ExportCommand::Prepare(request) => {
                prepare(
                    request,
                    |package| package.needs_consent() || !package.notes.is_empty(),
                    context,
                )?;
            }
            ExportCommand::Review(request, package) => {
                context.open_dialog(ReviewDialog { request, package })
            }
            ExportCommand::Write(mut request, package) => {
                package.transaction().commit()?;
                context.status.tell_exported(&request.path);
                request.path = std::path::absolute(&request.path).unwrap_or(request.path);
                self.last_requests.insert(key, request);
            }

            ExportCommand::Film(medium, path) => {
                filming::start(medium, path, film_source, context)?
            }
            ExportCommand::Filmed { path, warning } => {
                context.status.tell_exported(&path);
                if let Some(warning) = warning {
                    context.status.raise_alert(warning);
                }
            }
        }
        Ok(())
    }
}

/// What the open scenario's last export is remembered under.
fn scenario_key(workspace: &Workspace) -> String {
    match workspace.scenario_or_mesh_file().map(std::path::absolute) {
        Some(Ok(file)) => file.display().to_string(),
        _ => workspace.scenario.name.clone(),
    }
}

/// What is suggested for a scenario that has not been exported before.
fn first_request(workspace: &Workspace) -> Request {
    let name = &workspace.scenario.name;
    let project = workspace.folder().absolute();
    let mut path = project.root().join(format!("{name}.glb"));
    // The mesh that the asset is cut from often has the scenario's name.
    if path.exists() {
        path = project.root().join(format!("{name}_fractured.glb"));
    }
    Request::new(path, Format::ALL[0])
}

fn prepare(
    request: Request,
    needs_review: fn(&Package) -> bool,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let case = case_to_export(context.preview, &request.path)?;
    let guard = context.workspace.guard("export", Permission::Unasked);
    let home = context.workspace.home_folder();
    context.run_with_progress(format!("Exporting {}", case.name), move |progress| {
        let package = Arc::new(request.prepare(&case, home.as_ref(), &guard, progress)?);
        if needs_review(&package) {
            Ok(ExportCommand::Review(request, package).into())
        } else {
            Ok(ExportCommand::Write(request, package).into())
        }
    });
    Ok(())
}

/// The preview makes do with a stand-in for a missing material, and an export must not.
fn case_to_export(preview: &Preview, path: &Path) -> Result<Arc<Case>, FileError> {
    if let Some(name) = preview.missing_materials().first() {
        return Err(FileError::new(path, format!("The library has no material {name:?}")));
    }
    if let Some(obstacle) = preview.obstacle() {
        return Err(FileError::new(path, obstacle.to_string()));
    }
    preview.case().cloned().ok_or_else(|| FileError::new(path, "The asset is still being read"))
}
