//! Gathers a project's goals round the scenarios that a command was given.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::ProjectFolder,
    project::Project,
    study::{Case, NamedScenario, ProjectGoals, number_duplicates},
};

use super::{loader::LoadedCase, output::tell};

/// The goals of the project that `loaded` is in. Its scenario comes first, as `case` has it.
pub(super) fn goals_around(loaded: &LoadedCase, case: &Case) -> ProjectGoals {
    let path = &loaded.scenario.path;
    let mut goals = ProjectGoals::of_case(case);
    goals.scenarios[0].name = ProjectFolder::scenario_name(path);
    add_other_scenarios(&mut goals, path, std::slice::from_ref(path));
    goals
}

/// Adds the scenarios of the project round `inside`, except for those in the files `known`. Outside a
/// project, those in the same folder count, as they share the built-in library.
pub(super) fn add_other_scenarios(goals: &mut ProjectGoals, inside: &Path, known: &[PathBuf]) {
    for scenario in ProjectFolder::home_of(inside).read_scenarios(known) {
        match scenario {
            Ok(scenario) => goals.scenarios.push(scenario),
            Err(error) => {
                let cause = format!("Its goals are not checked. {}", error.cause());
                tell(Diagnostic::warning(
                    FileError::new(error.path(), cause).on_line(error.line()),
                ));
            }
        }
    }
    number_duplicates(goals.scenarios.iter_mut().map(|NamedScenario { name, .. }| name));
}

/// Refuses a stored target or test asset that names what the project does not have, at its line.
pub(super) fn check_targets(project: &Project, goals: &ProjectGoals) -> Result<(), FileError> {
    let stored = &project.configuration.content.targets;
    let names = Vec::from_iter(goals.scenarios.iter().map(|named| named.name.as_str()));
    project.configuration.refuse(stored.flaws_with(&goals.library))?;
    project.configuration.refuse(stored.missing_test_assets(&names))
}
