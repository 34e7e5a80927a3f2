//! Takes in what has been read in the background, and drafts that are brought back.

use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    document::AssetSource,
    project::{GeometryStore, is_fresh},
    report::counted,
};
use egui::Context;

use super::geometry::Use;
use crate::editor::{
    Command, Editor, Job, Opening, Prompt, scenario::renamed_parts::RenamedPartsPrompt,
};

impl Editor {
    /// What is to be done with a file that has just been read.
    pub fn opened_geometry(&mut self) -> Option<Command> {
        let result = Job::finish(&mut self.geometry.opening)?;
        let (path, purpose) = self.geometry.wanted.take()?;
        let link = result.unwrap_or_else(|crash| Err(FileError::new(&path, crash.to_string())));
        let link = link.map_err(|error| self.prompt = Some(Prompt::Error(error))).ok()?;
        Some(match purpose {
            Use::NewScenario => Opening::Geometry(link).into(),
            Use::Replacement => {
                let family = &self.workspace.scenario.content.family;
                family.with_asset(AssetSource::of_file(link, &family.asset)).into()
            }
        })
    }

    /// Reads the scenario's file if it has not been read, or has changed since.
    pub fn refresh_geometry(&mut self, context: &Context, files_changed: bool) {
        match Job::finish(&mut self.geometry.refreshing) {
            Some(Ok(link)) => {
                self.workspace.keep_geometry(link);
                self.follow_renamed_parts();
            }
            Some(Err(panic)) => self.preview.failure = Some(panic.to_string()),
            None => {}
        }
        let reader = &mut self.geometry;
        reader.is_in_doubt |= files_changed;
        let link = self.workspace.scenario.content.family.asset.link();
        let is_unread =
            link.is_some_and(|it| it.loaded.is_none()) && self.preview.failure.is_none();
        if reader.refreshing.is_none()
            && (std::mem::take(&mut reader.is_in_doubt) || is_unread)
            && let Some(mut link) = link.filter(|it| !is_fresh(it)).cloned()
        {
            reader.refreshing = Some(Job::spawn(context, move |_| {
                GeometryStore::default().load(&mut link);
                link
            }));
        }
    }

    /// Lists the parts that the mesh has renamed under their new names, and asks where that is not plain.
    fn follow_renamed_parts(&mut self) {
        let renames = self.workspace.scenario.content.family.renamed_parts().matched;
        if let Some((part, name)) = renames.first() {
            let more = match renames.len() - 1 {
                0 => String::new(),
                count => format!(", and so for {}", counted(count, "other part")),
            };
            let (former, material) = (&part.name, &part.material.name);
            self.view
                .status
                .tell(format!("{former} is now called {name} and stays {material}{more}"));
            self.workspace.edit_together("Follow the renamed parts", |workspace| {
                workspace.edit_scenario(None, |scenario| scenario.family.rename_parts(&renames));
            });
        }
        self.ask_about_unclear_parts();
    }

    pub fn ask_about_unclear_parts(&mut self) {
        if let Some(unclear) = self.workspace.scenario.content.family.unclear_parts() {
            self.prompt.get_or_insert(Prompt::RenamedParts(RenamedPartsPrompt::new(unclear)));
        }
    }

    pub fn restore(&mut self, file: &Path) -> Result<(), FileError> {
        let Some(recovery) = &mut self.recovery else { return Ok(()) };
        self.workspace = recovery.take_over(file)?;
        if recovery.offer().is_some() {
            self.view
                .status
                .tell("More unsaved edits wait under File > Bring back unsaved edits".to_owned());
        }
        self.show_afresh(true, true);
        Ok(())
    }
}
