use std::{path::PathBuf, sync::Arc};

use blastlab_core::{
    diagnostic::FileError,
    disk::{Permission, ProjectFolder},
    export::{Format, Package, Request},
};
use egui::Context;

use super::{command::ExportCommand, filming::Filming};
use crate::{
    editor::{Editor, Prompt, Reading, Waiting},
    film::{Film, Medium},
    render::{Picture, SectionScale},
};

impl Editor {
    pub fn execute_export(
        &mut self,
        context: &Context,
        command: ExportCommand,
    ) -> Result<(), FileError> {
        let key = self.export_key();
        match (command, self.preferences.exports.get(&key).cloned()) {
            (ExportCommand::Again, Some(last)) => {
                self.prepare(context, last, Package::needs_consent)?
            }
            (ExportCommand::Begin | ExportCommand::Again, last) => {
                let (name, folder) = (&self.workspace.scenario.name, self.workspace.folder());
                let called =
                    |ending: &str| folder.absolute().root().join(format!("{name}{ending}"));
                // The mesh that the asset is cut from often has the scenario's name.
                let path = Some(called(".glb")).filter(|it| !it.exists());
                let path = path.unwrap_or_else(|| called("_fractured.glb"));
                self.prompt =
                    Some(Prompt::Export(last.unwrap_or(Request { path, format: Format::ALL[0] })));
            }
            (ExportCommand::Prepare(request), _) => {
                self.prepare(context, request, |it| it.needs_consent() || !it.notes.is_empty())?;
            }
            (ExportCommand::Review(request, package), _) => {
                self.prompt = Some(Prompt::ExportReview(request, package))
            }
            (ExportCommand::Write(mut request, package), _) => {
                package.transaction().commit()?;
                self.confirm_export(&request.path);
                request.path = std::path::absolute(&request.path).unwrap_or(request.path);
                self.preferences.exports.insert(key, request);
            }
            (ExportCommand::Film(medium, path), _) => self.film(context, medium, path)?,
            (ExportCommand::Filmed(path, warning), _) => {
                self.confirm_export(&path);
                if warning.is_some() {
                    self.view.status.alert = warning;
                }
            }
        }
        Ok(())
    }

    /// The folder whose images go into an export unasked: the project's, or else the scenario's or the mesh's.
    pub(in crate::editor) fn home(&self) -> Option<ProjectFolder> {
        let scenario = &self.workspace.scenario;
        let mesh = scenario.content.family.asset.link().map(|link| &link.path);
        let of_a_file = scenario.path.as_ref().or(mesh).map(|file| ProjectFolder::home_of(file));
        self.workspace.project.clone().or(of_a_file)
    }

    /// What the open asset's last export is remembered under.
    fn export_key(&self) -> String {
        let scenario = &self.workspace.scenario;
        let file =
            scenario.path.as_ref().or(scenario.content.family.asset.link().map(|it| &it.path));
        let file = file.and_then(|it| std::path::absolute(it).ok());
        file.map_or(scenario.name.clone(), |it| it.display().to_string())
    }

    fn prepare(
        &mut self,
        context: &Context,
        request: Request,
        needs_review: fn(&Package) -> bool,
    ) -> Result<(), FileError> {
        let obstacle = match &self.preview.missing[..] {
            [name, ..] => Some(format!("The library has no material {name:?}")),
            [] => self.preview.obstacle.clone(),
        };
        let case = self.preview.case.clone().filter(|_| obstacle.is_none()).ok_or_else(|| {
            FileError::new(
                &request.path,
                obstacle.as_deref().unwrap_or("The asset is still being read"),
            )
        })?;
        let guard = self.workspace.guard("export", Permission::Unasked);
        let (title, home) = (format!("Exporting {}", case.name), self.home());
        self.prompt = Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
            let package = Arc::new(
                request
                    .prepare(&case, home.as_ref(), &guard, progress)
                    .map_err(|it| it.to_string())?,
            );
            let next =
                if needs_review(&package) { ExportCommand::Review } else { ExportCommand::Write };
            Ok(next(request, package).into())
        })));
        Ok(())
    }

    fn film(&mut self, context: &Context, medium: Medium, path: PathBuf) -> Result<(), FileError> {
        let failed = |cause: &str| FileError::new(&path, cause);
        self.graphics.as_ref().map_err(|cause| failed(cause))?;
        // A dialog asks about replacing a file, but not about what is in a folder.
        let permission =
            if medium == Medium::Frames { Permission::Unasked } else { Permission::Dialog };
        let mut guard = self.workspace.guard("render", permission);
        medium.reserve(&path, &mut guard)?;
        let shown = self.preview.shown.as_ref().zip(self.view.scene.picture.as_ref());
        let (run, picture) = shown
            .filter(|(run, picture)| Arc::ptr_eq(&run.asset, &picture.asset))
            .ok_or_else(|| failed("There is no picture yet; look at the Preview page first"))?;
        let now = self.view.playback.tick();
        let last = match medium {
            Medium::Png => now,
            _ if run.is_finished() => run.latest_tick(),
            _ => return Err(failed("The run has not ended yet; try again when it has")),
        };
        let scale =
            Reading::of(&self.workspace, &self.preview, &self.view.heatmap, now).and_then(|it| {
                Some(SectionScale {
                    grid: it.vehicle.as_ref()?.grid,
                    channel: it.assessment.channel(),
                    before: it.old,
                    top: it.top,
                    title: it.scale_title(),
                })
            });
        let look = Picture { highlights: Vec::new(), ..picture.clone() };
        let names = Vec::from_iter(self.preview.swatches.iter().map(|it| it.name.as_str()));
        let film = Film::new(run, (&look, &names), scale, medium, last);
        self.prompt =
            Some(Prompt::Filming(Filming::start(context, film, medium.usual_size(), path, guard)));
        Ok(())
    }
}
