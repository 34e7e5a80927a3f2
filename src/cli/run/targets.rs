//! Decides whether `run` checks a project's targets, and gathers what they are counted on.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, is_same_file},
    study::{Experiment, ProjectGoals},
};

use super::Arguments;
use crate::cli::{goals::check_targets, loader::CaseLoader, output::tell};

/// The goals of the project that is run as a whole, if it has targets. Of several shards, the first
/// checks them.
pub(super) fn goals_to_check(
    arguments: &Arguments,
    experiment: &Experiment,
    loader: &mut CaseLoader,
) -> Result<Option<ProjectGoals>, FileError> {
    let is_whole_project = |path: &&PathBuf| {
        ProjectFolder::containing(path).is_some_and(|folder| {
            [folder.root(), &folder.scenario_folder()].iter().any(|whole| is_same_file(whole, path))
        })
    };
    let Some(path) = arguments.scenario.iter().find(is_whole_project) else { return Ok(None) };
    // If no scenario can be loaded, that is reported in the runs' place.
    let Some(case) = experiment.cases().next() else { return Ok(None) };
    let project = loader.project_around(path)?;
    let has_targets = !project.configuration.content.targets.list.is_empty();
    if !has_targets || arguments.shard.is_some_and(|shard| !shard.has(0)) {
        return Ok(None);
    }
    if arguments.changes.overrides_materials() || arguments.crashes.is_some() {
        let note = "Its targets are about the stored materials and assets, so they are not checked with these flags";
        tell(Diagnostic::note(FileError::new(path, note)));
        return Ok(None);
    }

    let (project, library) = loader.load_project(path, &arguments.changes)?;
    let mut configuration = project.configuration.content.clone();
    configuration.rules = case.rules();
    // The scenarios that cannot be read are reported with the runs.
    let scenarios = project.root().read_scenarios(&[]).into_iter().flatten().collect();
    let goals = ProjectGoals::new(library.content.clone().into(), configuration, scenarios);
    check_targets(&project, &goals)?;
    Ok(Some(goals))
}
