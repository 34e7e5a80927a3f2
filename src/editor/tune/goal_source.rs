//! Gathers the project's goals from the open documents and the other scenarios' files.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use blastlab_core::{
    disk::ProjectFolder,
    project::{GeometryStore, Samples},
    study::{Case, NamedScenario, ProjectGoals, number_duplicates},
};

use crate::editor::workspace::Workspace;

/// The scenarios besides the open one. They are read by the first job that needs them, and clones
/// share the reading.
#[derive(Clone, Default)]
pub(in crate::editor) struct OtherScenarios(Arc<OnceLock<Vec<NamedScenario>>>);

/// What the window's thread hands to a job, which then reads the rest.
#[derive(Clone)]
pub(in crate::editor) struct GoalSource {
    /// The open documents, with their unsaved edits.
    pub open: Case,
    /// False if the open scenario only shows a cell or a card, and so is none of the project's.
    pub includes_open: bool,
    open_file: Option<PathBuf>,
    /// `None` while the samples stand in for a project.
    project: Option<ProjectFolder>,
    others: OtherScenarios,
}

impl GoalSource {
    pub fn new(case: &Case, workspace: &Workspace, others: OtherScenarios) -> Self {
        let open_file = workspace.scenario.path.clone();
        let name =
            open_file.as_deref().map_or_else(|| case.name.clone(), ProjectFolder::scenario_name);
        Self {
            open: Case { name, ..case.clone() },
            includes_open: !workspace.scenario.is_variation,
            open_file,
            project: workspace.project.clone(),
            others,
        }
    }

    /// The open scenario comes last, if it is included. This may read files.
    pub fn goals(&self) -> ProjectGoals {
        let Case { name, scenario, library, configuration } = self.open.clone();
        let mut scenarios = self.others.0.get_or_init(|| self.read_others()).clone();
        if self.includes_open {
            scenarios.push(NamedScenario { name, scenario });
        }
        number_duplicates(scenarios.iter_mut().map(|named| &mut named.name));
        ProjectGoals::new(library, configuration, scenarios)
    }

    /// A scenario that cannot be read has no goal that holds, and says so when it is opened.
    fn read_others(&self) -> Vec<NamedScenario> {
        if let Some(project) = &self.project {
            return project
                .read_scenarios(self.open_file.as_slice())
                .into_iter()
                .flatten()
                .collect();
        }
        let mut geometry = GeometryStore::default();
        let read = |name: &str| {
            let mut scenario = Samples::scenario(name).ok()?.content;
            geometry.load_assets_of(&mut scenario);
            Some(NamedScenario { name: name.to_owned(), scenario })
        };
        Samples::scenario_names().filter(|&name| name != self.open.name).filter_map(read).collect()
    }
}
