//! Runs of some cases along some axes. Comparisons, batches, baselines and searches are all made so.

use std::collections::HashMap;

use blastlab_geometry::Steps;

use super::{
    Case, ExperimentAxis, Miss, Outcome,
    runner::{Runner, side_by_side},
};
use crate::sim::{SetupError, Tick};

/// One run of an experiment: what it is made from, or what came of it.
pub struct Trial<T> {
    pub name: String,
    /// The position of the subject that it varies.
    pub subject: usize,
    pub result: Result<T, TrialError>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum TrialError {
    /// The message names the file.
    #[error("{0}")]
    Unreadable(String),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

pub struct Experiment {
    trials: Vec<Trial<Case>>,
    /// On how many seeds each expectation must hold, from the scenario's own on.
    pub seeds: u32,
}

impl Experiment {
    /// Each subject is a name, with its case or why there is none. The first axis varies slowest.
    pub fn new(subjects: Vec<(String, Result<Case, String>)>, axes: &[ExperimentAxis]) -> Self {
        let trial = |(subject, (name, case)): (usize, (String, Result<Case, String>))| Trial {
            name,
            subject,
            result: case.map_err(TrialError::Unreadable),
        };
        let mut trials: Vec<Trial<Case>> = subjects.into_iter().enumerate().map(trial).collect();
        for axis in axes {
            let is_alone = trials.len() == 1;
            let vary = |trial: Trial<Case>| {
                let Ok(case) = &trial.result else { return vec![trial] };
                let named = |case: Case| Trial {
                    name: if is_alone {
                        case.name.clone()
                    } else {
                        format!("{}, {}", trial.name, case.name)
                    },
                    subject: trial.subject,
                    result: Ok(case),
                };
                axis.cases(case).into_iter().map(named).collect()
            };
            trials = trials.into_iter().flat_map(vary).collect();
        }
        tell_apart(trials.iter_mut().map(|trial| &mut trial.name));
        for Trial { name, result, .. } in &mut trials {
            result.iter_mut().for_each(|case| case.name.clone_from(name));
        }
        Self { trials, seeds: 1 }
    }

    pub fn of(case: &Case, axes: &[ExperimentAxis]) -> Self {
        Self::new(vec![(case.name.clone(), Ok(case.clone()))], axes)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.trials.iter().filter_map(|trial| trial.result.as_ref().ok())
    }

    /// Keeps the cases that `keep` picks, and the subjects that could not be read.
    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.trials.retain(|trial| trial.result.as_ref().map_or(true, &keep));
    }

    pub fn names(&self) -> Vec<&str> {
        self.trials.iter().map(|it| it.name.as_str()).collect()
    }

    /// Keeps the trials whose positions `keep` picks.
    pub fn retain_positions(&mut self, keep: impl Fn(usize) -> bool) {
        let mut positions = 0..;
        self.trials.retain(|_| positions.next().is_some_and(&keep));
    }

    /// Runs each to its end. `None` if it was cancelled.
    pub fn run(&self, runner: &Runner<'_>) -> Option<Vec<Trial<Outcome>>> {
        self.run_each(runner, |_, trial| trial)
    }

    /// As [`Self::run`], but hands each trial to `take` as soon as it has ended, with its position.
    pub fn run_each<T: Send>(
        &self,
        runner: &Runner<'_>,
        take: impl Fn(usize, Trial<Outcome>) -> T + Sync,
    ) -> Option<Vec<T>> {
        let ticks_of = |case: &Case| {
            (Tick::of_event(case.scenario.duration).0 as usize + 1) * (self.others(case).len() + 1)
        };
        let ticks = runner.progress.steps(self.cases().map(ticks_of).sum(), 1.0);
        let run = |&(position, Trial { name, subject, result }): &(usize, &Trial<Case>)| {
            let case = result.as_ref().map_err(Clone::clone);
            let result = case.and_then(|it| Ok(self.outcome(it, runner, &ticks)?));
            let trial = Trial { name: name.clone(), subject: *subject, result };
            (!runner.progress.is_cancelled()).then(|| take(position, trial))
        };
        side_by_side(&Vec::from_iter(self.trials.iter().enumerate()), run).into_iter().collect()
    }

    /// The case on each further seed that its expectations are required on.
    fn others(&self, case: &Case) -> Vec<Case> {
        let seeds = if case.scenario.expectations.is_empty() { 1 } else { self.seeds };
        ExperimentAxis::Seeds(seeds).cases(case).into_iter().skip(1).collect()
    }

    fn outcome(
        &self,
        case: &Case,
        runner: &Runner<'_>,
        ticks: &Steps<'_>,
    ) -> Result<Outcome, SetupError> {
        let mut outcome = runner.outcome(case, Some(ticks))?;
        let findings =
            |it: &Case| Ok((it.scenario.seed, runner.outcome(it, Some(ticks))?.findings));
        let others: Result<Vec<_>, SetupError> = self.others(case).iter().map(findings).collect();
        outcome.require_on(&others?);
        Ok(outcome)
    }

    /// How each case first fails its expectations along `across`, if it does. They count for `share`
    /// of the progress that is left.
    pub(super) fn misses(
        &self,
        across: &ExperimentAxis,
        runner: &Runner<'_>,
        share: f64,
    ) -> Result<Vec<Option<Miss>>, SetupError> {
        let cases: Vec<&Case> = self.cases().collect();
        let steps = runner.progress.steps(cases.len(), share);
        let miss = |case: &&Case| {
            let first = across.cases(case).iter().find_map(|it| runner.first_miss(it).transpose());
            steps.take_one();
            first.transpose()
        };
        side_by_side(&cases, miss).into_iter().collect()
    }
}

/// Numbers the names that an earlier one has, as baselines and reports go by name.
pub fn tell_apart<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for name in names {
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name += &format!(" ({count})");
        }
    }
}
