//! Runs of some cases along some axes. Comparisons, batches, baselines and searches are all made so.

use std::collections::HashMap;

use super::{
    Case, ExperimentAxis, Miss, Outcome,
    runner::{Runner, side_by_side},
};
use crate::sim::SetupError;

/// One run of an experiment: what it is made from, or what came of it.
pub(crate) struct Trial<T> {
    pub name: String,
    /// The position of the subject that it varies.
    pub subject: usize,
    pub result: Result<T, TrialError>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum TrialError {
    /// The message names the file.
    #[error("{0}")]
    Unreadable(String),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

pub(crate) struct Experiment(Vec<Trial<Case>>);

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
        Self(trials)
    }

    pub fn of(case: &Case, axes: &[ExperimentAxis]) -> Self {
        Self::new(vec![(case.name.clone(), Ok(case.clone()))], axes)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.0.iter().filter_map(|trial| trial.result.as_ref().ok())
    }

    /// Keeps the cases that `keep` picks, and the subjects that could not be read.
    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        self.0.retain(|trial| trial.result.as_ref().map_or(true, &keep));
    }

    /// Runs each to its end. `None` if it was cancelled.
    pub fn run(&self, runner: &Runner<'_>) -> Option<Vec<Trial<Outcome>>> {
        let ticks = runner.expect_ticks(self.cases());
        let run = |Trial { name, subject, result }: &Trial<Case>| Trial {
            name: name.clone(),
            subject: *subject,
            result: result
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|it| Ok(runner.outcome(it, &ticks)?)),
        };
        let trials = side_by_side(&self.0, run);
        (!runner.progress.is_cancelled()).then_some(trials)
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
pub(crate) fn tell_apart<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for name in names {
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name += &format!(" ({count})");
        }
    }
}
