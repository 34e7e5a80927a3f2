//! The baselines that `run` compares with and saves.

use std::{collections::HashMap, path::Path, sync::Arc};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, Transaction},
    formats::save_baseline,
    project::{Project, load_baseline},
    report::{baseline_json, counted},
    study::{Baseline, RunRecord},
};

use crate::cli::output::tell;

/// The names of a baseline's runs that the command does not make.
#[derive(Default)]
pub(super) struct MissingRuns {
    /// The runs whose scenarios are gone from the project.
    pub vanished: Vec<String>,
    /// The other runs, such as crashes that were not asked for.
    pub not_run: Vec<String>,
}

impl MissingRuns {
    pub fn tell(&self) {
        for name in &self.vanished {
            tell(Diagnostic::error(format!(
                "The baseline has {name:?}, but there is no such scenario; if it is meant to be gone, run again \
                 with --save-baseline and --replace"
            )));
        }
        for name in &self.not_run {
            tell(Diagnostic::warning(format!("The baseline has {name:?}, which was not run")));
        }
    }
}

/// What the command was asked to run.
pub(super) struct RunScope {
    /// The project of the first scenario, if that can be read.
    pub project: Option<Arc<Project>>,
    /// The names of the scenarios, if they are all those of a folder. Missing runs are reported only
    /// then, because a user who names single files knows that there are others.
    pub whole_folder: Option<Vec<String>>,
    /// The names of the runs of all shards.
    pub runs: Vec<String>,
}

impl RunScope {
    /// Reads the baseline to compare with, and gives its runs the names that they go by now.
    pub fn read_baseline(&self, path: &Path) -> Result<Baseline, FileError> {
        if !path.exists() {
            let cause = "There is no such baseline; make one with --save-baseline";
            return Err(FileError::new(path, cause));
        }
        let mut baseline = load_baseline(path)?;
        self.rename_runs(&mut baseline);
        if baseline.lacks_repeats_and_inputs() {
            let note = "It records no spread and no inputs, so noise may fail a run and no cause is \
                        given; renew it with --save-baseline";
            tell(Diagnostic::note(FileError::new(path, note)));
        }
        Ok(baseline)
    }

    /// Returns the new name for each old one.
    fn rename_runs(&self, baseline: &mut Baseline) -> HashMap<String, String> {
        match &self.project {
            Some(project) => project.rename_runs(baseline),
            None => HashMap::new(),
        }
    }

    pub fn missing_from(&self, baseline: &Baseline) -> MissingRuns {
        let Some(mut scenarios) = self.whole_folder.clone() else { return MissingRuns::default() };
        // The folder may be only a part of its project.
        if let Some(project) = &self.project
            && let Some(folder) = &project.folder
        {
            let files = folder.scenarios().files;
            scenarios.extend(files.iter().map(|file| ProjectFolder::scenario_name(file)));
        }

        let runs: Vec<&str> = self.runs.iter().map(String::as_str).collect();
        let missing = baseline.not_among(&runs).into_iter();
        let (vanished, not_run) =
            missing.partition(|name| Baseline::has_vanished(name, &scenarios));
        MissingRuns { vanished, not_run }
    }

    /// Adds the runs to the baseline at `path`. With `drops_vanished`, the runs of scenarios that are gone
    /// are taken out.
    pub fn save_baseline(
        &self,
        path: &Path,
        runs: &[RunRecord],
        drops_vanished: bool,
        transaction: &mut Transaction,
    ) {
        // A stream, such as standard output, must not be read.
        let mut stored = if path.is_file() {
            load_baseline(path).unwrap_or_default()
        } else {
            Baseline::default()
        };
        let renamed = self.rename_runs(&mut stored);
        let dropped = if drops_vanished { self.missing_from(&stored).vanished } else { Vec::new() };

        let made: Vec<&str> = runs.iter().map(RunRecord::name).collect();
        let kept = stored.not_among(&made).len() - dropped.len();
        if kept > 0 {
            let others = counted(kept, "other run");
            let note = format!("It keeps {others} from before; delete the file to start afresh");
            tell(Diagnostic::note(FileError::new(path, note)));
        }
        let runs = runs.iter().map(baseline_json);
        save_baseline(transaction, path, runs.collect(), renamed, dropped);
    }
}
