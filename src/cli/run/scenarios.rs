//! Finds and loads the scenarios that `run` is given, and sorts their runs into outcomes and errors.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Listing, ProjectFolder},
    document::Scenario,
    formats::Content,
    project::open_as,
    project::{open, variants::Outdated},
    report::OutdatedVariant,
    sim::SetupError,
    study::{Case, HitTable, Outcome, Trial, TrialError, number_duplicates},
};

use crate::cli::{
    loader::{CaseChanges, CaseLoader, file_stem},
    output::tell,
};

struct ListedScenario {
    path: PathBuf,
    /// The name that its runs go by. No other scenario of the set has it.
    name: String,
    /// The name of each variant on its asset that is out of date, and why it is. Loading fills this in.
    outdated: Vec<(String, Outdated)>,
}

pub(super) struct ScenarioSet {
    /// In the order of the experiment's subjects.
    scenarios: Vec<ListedScenario>,
    /// The folders that could not be listed, or that have no scenarios.
    pub unreadable: Vec<FileError>,
    /// The first scenario, or the first argument if there is none. The reports are of this file's project.
    pub first_path: PathBuf,
    pub has_a_folder: bool,
}

impl ScenarioSet {
    /// `arguments` are files and folders. There is at least one.
    pub fn list(arguments: &[PathBuf]) -> Self {
        let mut scenarios = Vec::new();
        let mut unreadable = Vec::new();
        for argument in arguments {
            let listing = scenarios_at(argument);
            unreadable.extend(listing.unreadable);
            for path in listing.files {
                let name = ProjectFolder::scenario_name(&path);
                scenarios.push(ListedScenario { path, name, outdated: Vec::new() });
            }
        }
        number_duplicates(scenarios.iter_mut().map(|scenario| &mut scenario.name));

        let first_path = scenarios.first().map_or(&arguments[0], |scenario| &scenario.path).clone();
        let has_a_folder = arguments.iter().any(|path| path.is_dir());
        Self { scenarios, unreadable, first_path, has_a_folder }
    }

    /// Reads each scenario, prints its warnings, and returns the subjects of the experiment.
    pub fn load(
        &mut self,
        loader: &mut CaseLoader,
        changes: &CaseChanges,
        runs_crashes: bool,
    ) -> Vec<(String, Result<Case, FileError>)> {
        loader.prefers_vehicles = runs_crashes;
        let mut subjects = Vec::new();
        for scenario in &mut self.scenarios {
            let loaded = loader.load(&scenario.path, changes);
            if let Ok(loaded) = &loaded {
                loaded.warn_of_outdated();
                scenario.outdated.clone_from(&loaded.outdated);
                if runs_crashes && !self.has_a_folder && loaded.case.scenario.is_scene() {
                    let title = loaded.case.scenario.object().title();
                    let note =
                        format!("--crashes tests {title:?} by itself; --object chooses another");
                    tell(Diagnostic::note(FileError::new(&scenario.path, note)));
                }
                if runs_crashes
                    && !self.has_a_folder
                    && !loaded.case.scenario.expectations.is_empty()
                {
                    let note = "Its expectations are about its own forces, so --crashes does not check them";
                    tell(Diagnostic::note(FileError::new(&scenario.path, note)));
                }
            }
            let case = loaded.map(|loaded| loaded.case);
            subjects.push((scenario.name.clone(), case));
        }
        subjects
    }

    /// The scenarios' names, if a folder was given and could be listed in full.
    pub fn names_if_whole_folder(&self) -> Option<Vec<String>> {
        if !self.has_a_folder || !self.unreadable.is_empty() {
            return None;
        }
        Some(self.scenarios.iter().map(|scenario| scenario.name.clone()).collect())
    }
}

/// A file stands for itself, a project for its scenarios, and any other folder for the scenarios among its RON files.
fn scenarios_at(path: &Path) -> Listing {
    if !path.is_dir() {
        return Listing { files: vec![path.to_owned()], unreadable: Vec::new() };
    }

    let folder = ProjectFolder::at(path);
    let mut listing = folder.scenarios();
    if listing.is_empty() && !folder.configuration_path().is_file() {
        // A file that cannot be read stays in the list, so that its error is reported.
        let is_another_kind = |file: &Path| {
            open(file).is_ok_and(|opened| !matches!(opened.content, Content::Scenario(_)))
        };
        listing = Listing::of(path).with_extension("ron");
        listing.files.retain(|file| !is_another_kind(file));
    }
    if listing.is_empty() {
        listing.files = folder.scenario_files();
    }
    if listing.is_empty() {
        listing.unreadable.push(FileError::new(path, "This folder has no scenarios"));
    }
    listing
}

/// Why a run could not be made.
pub(super) struct RunError {
    /// The run's name, or that of the file which is at fault.
    pub run: String,
    /// The message names the file.
    pub message: String,
}

impl RunError {
    pub fn of_file(error: &FileError) -> Self {
        Self { run: file_stem(error.path()), message: error.to_string() }
    }
}

#[derive(Default)]
pub(super) struct RunResults {
    pub outcomes: Vec<Outcome>,
    pub outdated: Vec<OutdatedVariant>,
    pub errors: Vec<RunError>,
    pub targets: HitTable,
}

impl RunResults {
    pub fn add(&mut self, trial: Trial<Outcome>, set: &ScenarioSet) {
        let scenario = &set.scenarios[trial.subject];
        let message = match trial.result {
            Ok(outcome) => {
                for (variant, cause) in &scenario.outdated {
                    self.outdated.push(OutdatedVariant {
                        run: trial.name.clone(),
                        name: variant.clone(),
                        cause: cause.to_string(),
                    });
                }
                return self.outcomes.push(outcome);
            }
            Err(TrialError::Unreadable(error)) => error.to_string(),
            // Some flaws show only once the assets are cut, and then need their line found.
            Err(TrialError::Setup(SetupError::Flaw(flaw)))
                if let Ok(opened) = open_as::<Scenario>(&scenario.path) =>
            {
                opened.locate_one(flaw).to_string()
            }
            Err(TrialError::Setup(error)) => {
                FileError::new(&scenario.path, error.to_string()).to_string()
            }
        };
        self.errors.push(RunError { run: trial.name, message });
    }
}
