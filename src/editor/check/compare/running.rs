//! Makes a batch's runs. All of this happens off the window's thread.

use std::{collections::HashMap, sync::Arc};

use blastlab_core::{
    diagnostic::FileError,
    document::Scenario,
    project::{self, GeometryStore, Samples},
    sections::Channel,
    study::{Case, Experiment, HitTable, Outcome, Runner, Trial},
};
use blastlab_geometry::Progress;

use super::{
    command::BatchKind,
    entry::{BatchEntry, EntryOrigin, picture_of},
    settings::BatchSettings,
};
use crate::{
    editor::{
        job::JobError,
        tune::goal_source::GoalSource,
        workspace::{Opening, ScenarioEntry},
    },
    render::Picture,
};

/// All that a batch is run from.
pub(super) struct BatchOrder {
    /// The open documents, with their unsaved edits.
    pub open_case: Arc<Case>,
    /// The project's scenarios. This is empty for variations on the open one.
    pub scenarios: Vec<ScenarioEntry>,
    /// What the targets are counted on. `None` unless the whole project is run.
    pub goal_source: Option<GoalSource>,
    pub settings: BatchSettings,
    pub selected_material: usize,
    /// Whether the thumbnails are for the dark theme.
    pub is_dark: bool,
}

impl BatchOrder {
    /// Gives each run to `deliver` as it ends. Returns new pictures for the vehicles whose scale has
    /// changed, by their runs' positions, and the counts for the targets of a whole project.
    pub fn run(
        &self,
        progress: &Progress,
        deliver: impl Fn(BatchEntry) + Sync,
    ) -> (HashMap<usize, Picture>, HitTable) {
        let origins: Vec<EntryOrigin> = self
            .scenarios
            .iter()
            .map(|scenario| EntryOrigin::new(scenario.opening.clone()))
            .collect();

        let take = |position: usize, Trial { name, subject, result }: Trial<Outcome>| {
            let outcome = result.map(Arc::new).map_err(JobError::from);
            let ended = outcome.as_ref().ok().cloned();
            let origin = origins.get(subject).cloned();
            deliver(BatchEntry {
                position,
                origin,
                ..BatchEntry::new(name, outcome, self.is_dark)
            });
            Some((position, ended?))
        };
        // A report may be asked for once the runs have ended.
        let runner = Runner::new(progress).with_cover_history();
        let results = self.experiment().run_each(&runner, take).unwrap_or_default();
        let ended: Vec<(usize, Arc<Outcome>)> = results.into_iter().flatten().collect();
        (self.pictures_on_shared_scales(&ended), self.count_targets(&runner))
    }

    fn count_targets(&self, runner: &Runner<'_>) -> HitTable {
        let source = self
            .goal_source
            .as_ref()
            .filter(|_| !self.open_case.configuration.targets.list.is_empty());
        source.map(|source| HitTable::count(&source.goals(), None, runner)).unwrap_or_default()
    }

    fn experiment(&self) -> Experiment {
        let open = &*self.open_case;
        let mut geometry = GeometryStore::default();
        let mut subjects = Vec::new();
        for entry in &self.scenarios {
            let scenario = if entry.is_open {
                Ok(open.scenario.clone())
            } else {
                read(&entry.opening, &mut geometry)
            };
            let case = scenario.map(|scenario| Case { scenario, ..open.clone() });
            // The runs are named as the command line names them, so that a baseline serves both.
            subjects.push((entry.name.clone(), case));
        }
        if self.scenarios.iter().all(|entry| !entry.is_open) {
            subjects.push((open.name.clone(), Ok(open.clone())));
        }

        let mut experiment = Experiment::new(subjects, self.settings.axis().as_slice());
        if self.settings.kind == BatchKind::Vehicles {
            experiment.retain_distinct_vehicles();
        }
        if self.settings.kind == BatchKind::Project {
            experiment.seeds = self.settings.required_seeds;
            if self.settings.only_users {
                experiment.retain(|case| {
                    case.scenario.materials_in(&case.library).contains(&self.selected_material)
                });
            }
        }
        experiment
    }

    /// The vehicles that show one channel share its scale, which is known only once all runs have ended.
    fn pictures_on_shared_scales(
        &self,
        ended: &[(usize, Arc<Outcome>)],
    ) -> HashMap<usize, Picture> {
        let mut pictures = HashMap::new();
        for channel in Channel::ALL {
            let on_channel =
                || ended.iter().filter(|(_, outcome)| outcome.usual_channel() == channel);
            let top =
                on_channel().map(|(_, outcome)| outcome.top_of_scale(channel)).fold(0.0, f64::max);
            for (position, outcome) in on_channel() {
                let own_top = outcome.top_of_scale(channel);
                if own_top > 0.0 && own_top < top {
                    pictures.insert(*position, picture_of(outcome, top, self.is_dark));
                }
            }
        }
        pictures
    }
}

fn read(opening: &Opening, geometry: &mut GeometryStore) -> Result<Scenario, FileError> {
    match opening {
        Opening::Path(path) => Ok(project::open(path)?.with_links(geometry).narrow()?.content),
        Opening::SampleScenario(name) => Ok(Samples::scenario(name)?.content),
        _ => Err(FileError::new("".as_ref(), "This is not a scenario")),
    }
}
