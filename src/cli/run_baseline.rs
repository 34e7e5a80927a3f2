//! The baselines that `run` compares with and saves.

use std::path::Path;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, Transaction},
    formats::save_baseline,
    project::{Project, load_baseline},
    report::{self, counted},
    study::{Baseline, Outcome, RunRecord},
};

use super::output::tell;

/// What the command was asked to run.
pub(super) struct Scope<'a> {
    /// The project of the first scenario, if that can be read.
    pub project: Option<&'a Project>,
    /// The names of the scenarios, if they are all those of a folder. A user who names files knows that
    /// there are others, so no run counts as vanished then.
    pub whole_folder: Option<&'a [String]>,
    /// The names of the runs, in all shards.
    pub runs: Vec<String>,
}

impl Scope<'_> {
    pub fn read(&self, path: &Path) -> Result<Baseline, FileError> {
        if !path.exists() {
            let cause = "There is no such baseline; make one with --save-baseline";
            return Err(FileError::new(path, cause));
        }
        let mut baseline = load_baseline(path)?;
        if let Some(project) = self.project {
            project.rename_runs(&mut baseline);
        }
        if baseline.wants_renewing() {
            let note = "It records no spread and no inputs, so noise may fail a run and no cause is \
                        given; renew it with --save-baseline";
            tell(Diagnostic::note(FileError::new(path, note)));
        }
        Ok(baseline)
    }

    /// The baseline's runs whose scenarios are gone, and its other runs that are not made.
    pub fn missing_from(&self, baseline: &Baseline) -> (Vec<String>, Vec<String>) {
        let Some(mut scenarios) = self.whole_folder.map(<[String]>::to_vec) else {
            return Default::default();
        };
        // The folder may be only a part of its project.
        if let Some(project) = self.project.and_then(|project| project.folder.as_ref()) {
            let files = project.scenarios().files;
            scenarios.extend(files.iter().map(|file| ProjectFolder::scenario_name(file)));
        }
        let runs: Vec<&str> = self.runs.iter().map(String::as_str).collect();
        baseline
            .not_among(&runs)
            .into_iter()
            .partition(|name| Baseline::has_vanished(name, &scenarios))
    }

    /// Adds the runs to the baseline at `path`. With `drops_vanished`, the runs of scenarios that are gone
    /// are taken out.
    pub fn save(
        &self,
        path: &Path,
        runs: &[(&Outcome, &RunRecord)],
        drops_vanished: bool,
        transaction: &mut Transaction,
    ) {
        let stored = path.is_file().then(|| load_baseline(path).ok()).flatten();
        let mut stored = stored.unwrap_or(Baseline { runs: Vec::new() });
        let renamed = self.project.map(|project| project.rename_runs(&mut stored));
        let dropped = if drops_vanished { self.missing_from(&stored).0 } else { Vec::new() };

        let made: Vec<&str> = runs.iter().map(|(outcome, _)| outcome.name()).collect();
        let kept = stored.not_among(&made).len() - dropped.len();
        if kept > 0 {
            let others = counted(kept, "other run");
            let note = format!("It keeps {others} from before; delete the file to start afresh");
            tell(Diagnostic::note(FileError::new(path, note)));
        }
        let runs = runs.iter().map(|(outcome, record)| report::baseline_json(outcome, record));
        save_baseline(transaction, path, runs.collect(), renamed.unwrap_or_default(), dropped);
    }
}
