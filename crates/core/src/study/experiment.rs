//! Runs of some cases along some axes. Comparisons, batches, baselines and searches are all experiments.

use std::collections::HashMap;

use blastlab_geometry::ProgressSteps;
use blastlab_runtime::Tick;

use super::{
    Case, ExperimentAxis, Miss, Outcome,
    outcome::SeedFindings,
    runner::{Runner, parallel_map},
};
use crate::{diagnostic::FileError, sim::SetupError};

/// One run of an experiment. `T` is its [`Case`] before the run, and its [`Outcome`] afterwards.
pub struct Trial<T> {
    pub name: String,
    /// The position, among the experiment's subjects, of the case that this trial varies.
    pub subject: usize,
    pub result: Result<T, TrialError>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum TrialError {
    /// The subject's files could not be read.
    #[error(transparent)]
    Unreadable(FileError),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

pub struct Experiment {
    trials: Vec<Trial<Case>>,
    /// Each expectation must hold on this many consecutive seeds, starting with the scenario's.
    pub seeds: u32,
}

impl Experiment {
    /// The most seeds that expectations can be required on.
    pub const MOST_SEEDS: u32 = 32;

    /// Makes a trial for every subject at every combination of the axes' values. The first axis varies
    /// slowest. A subject is a name, with its case or the reason why that could not be read.
    pub fn new(subjects: Vec<(String, Result<Case, FileError>)>, axes: &[ExperimentAxis]) -> Self {
        let mut trials = Vec::new();
        for (subject, (name, case)) in subjects.into_iter().enumerate() {
            trials.push(Trial { name, subject, result: case.map_err(TrialError::Unreadable) });
        }
        for axis in axes {
            trials = expand_along(axis, trials);
        }

        number_duplicates(trials.iter_mut().map(|trial| &mut trial.name));
        for trial in &mut trials {
            if let Ok(case) = &mut trial.result {
                case.name.clone_from(&trial.name);
            }
        }
        Self { trials, seeds: 1 }
    }

    /// An experiment with one subject.
    pub fn of(case: &Case, axes: &[ExperimentAxis]) -> Self {
        Self::new(vec![(case.name.clone(), Ok(case.clone()))], axes)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.trials.iter().filter_map(|trial| trial.result.as_ref().ok())
    }

    pub fn names(&self) -> Vec<&str> {
        self.trials.iter().map(|trial| trial.name.as_str()).collect()
    }

    /// Keeps the cases that `keep` picks, and the subjects that could not be read.
    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.trials.retain(|trial| match &trial.result {
            Ok(case) => keep(case),
            Err(_) => true,
        });
    }

    /// Keeps the trials of the first subject with each vehicle, and the subjects that could not be read.
    /// If there is no vehicle, one trial is kept, so that it says so.
    pub fn retain_distinct_vehicles(&mut self) {
        let mut vehicles = Vec::new();
        let mut subjects = Vec::new();
        for trial in &self.trials {
            let Ok(case) = &trial.result else { continue };
            let family = case.scenario.family();
            if family.front.is_some() && !vehicles.contains(&family) {
                vehicles.push(family);
                subjects.push(trial.subject);
            }
        }
        if subjects.is_empty() {
            self.trials.truncate(1);
        } else {
            self.trials.retain(|trial| trial.result.is_err() || subjects.contains(&trial.subject));
        }
    }

    /// Keeps the trials whose positions `keep` picks.
    pub fn retain_positions(&mut self, keep: impl Fn(usize) -> bool) {
        for (position, trial) in std::mem::take(&mut self.trials).into_iter().enumerate() {
            if keep(position) {
                self.trials.push(trial);
            }
        }
    }

    /// Runs every trial to its end. Returns `None` if the work was cancelled.
    pub fn run(&self, runner: &Runner<'_>) -> Option<Vec<Trial<Outcome>>> {
        self.run_each(runner, |_, trial| trial)
    }

    /// Like [`Self::run`], but hands each trial and its position to `on_end` as soon as it has ended.
    pub fn run_each<T: Send>(
        &self,
        runner: &Runner<'_>,
        on_end: impl Fn(usize, Trial<Outcome>) -> T + Sync,
    ) -> Option<Vec<T>> {
        let ticks_of = |case: &Case| {
            let ticks_per_run = Tick::of_event(case.scenario.duration).0 as usize + 1;
            ticks_per_run * (self.on_further_seeds(case).len() + 1)
        };
        let ticks = runner.progress.steps(self.cases().map(ticks_of).sum(), 1.0);

        let numbered = Vec::from_iter(self.trials.iter().enumerate());
        let results = parallel_map(&numbered, |&(position, trial)| {
            let result = match &trial.result {
                Ok(case) => self.outcome(case, runner, &ticks).map_err(TrialError::Setup),
                Err(error) => Err(error.clone()),
            };
            if runner.progress.is_cancelled() {
                return None;
            }
            let ended = Trial { name: trial.name.clone(), subject: trial.subject, result };
            Some(on_end(position, ended))
        });
        results.into_iter().collect()
    }

    /// The case on each seed after its own that its expectations must hold on.
    fn on_further_seeds(&self, case: &Case) -> Vec<Case> {
        let seeds = if case.scenario.expectations.is_empty() { 1 } else { self.seeds };
        case.on_seeds(seeds).into_iter().skip(1).collect()
    }

    fn outcome(
        &self,
        case: &Case,
        runner: &Runner<'_>,
        ticks: &ProgressSteps<'_>,
    ) -> Result<Outcome, SetupError> {
        let mut outcome = runner.outcome(case, Some(ticks))?;
        let mut other_seeds = Vec::new();
        for other in self.on_further_seeds(case) {
            let findings = runner.outcome(&other, Some(ticks))?.findings;
            other_seeds.push(SeedFindings { seed: other.scenario.seed, findings });
        }
        outcome.fail_fragile_expectations(&other_seeds);
        Ok(outcome)
    }

    /// For each case, the first way in which it fails an expectation on any of `seeds` consecutive
    /// seeds, or `None` if it passes.
    pub(crate) fn first_misses(
        &self,
        seeds: u32,
        runner: &Runner<'_>,
        progress_share: f64,
    ) -> Result<Vec<Option<Miss>>, SetupError> {
        let first_miss = |case: &Case| {
            for seeded in case.on_seeds(seeds) {
                if let Some(miss) = runner.first_miss(&seeded)? {
                    return Ok(Some(miss));
                }
            }
            Ok(None)
        };

        let cases: Vec<&Case> = self.cases().collect();
        let steps = runner.progress.steps(cases.len(), progress_share);
        let misses = parallel_map(&cases, |case| {
            let miss = first_miss(case);
            steps.take_one();
            miss
        });
        misses.into_iter().collect()
    }
}

/// Replaces each readable trial with one for every value of the axis.
fn expand_along(axis: &ExperimentAxis, trials: Vec<Trial<Case>>) -> Vec<Trial<Case>> {
    let is_only_trial = trials.len() == 1;
    let mut expanded = Vec::new();
    for trial in trials {
        let Ok(case) = &trial.result else {
            expanded.push(trial);
            continue;
        };
        for varied in axis.cases(case) {
            let name = if is_only_trial {
                varied.name.clone()
            } else {
                format!("{}, {}", trial.name, varied.name)
            };
            expanded.push(Trial { name, subject: trial.subject, result: Ok(varied) });
        }
    }
    expanded
}

/// Appends " (2)", " (3)" and so on to repeated names, because baselines and reports identify runs by name.
pub fn number_duplicates<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for name in names {
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name += &format!(" ({count})");
        }
    }
}
