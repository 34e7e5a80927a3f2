//! Tells which scenarios would not stand if their materials were taken to O3DE as they are.

use blastlab_geometry::Progress;

use super::{Case, Runner, runner::parallel_map};
use crate::{
    material::RuleSet,
    sim::{Setup, SetupError, stand_of},
};

/// A sentence for each case that falls under the engine's rules, or that cannot be tried.
pub(crate) fn falls_in_the_engine(cases: &[Case], progress: &Progress) -> Vec<String> {
    let runner = Runner::new(progress);
    let steps = progress.steps(cases.len(), 1.0);
    let verdicts = parallel_map(cases, |case| {
        let stands = stands_in_the_engine(case, &runner);
        steps.take_one();
        stands
    });

    let mut sentences = Vec::new();
    for (Case { name, .. }, stands) in cases.iter().zip(verdicts) {
        match stands {
            Ok(true) => {}
            Ok(false) => {
                sentences.push(format!("The scenario {name} does not stand under O3DE's rules"));
            }
            Err(error) => sentences
                .push(format!("The scenario {name} cannot be tried under O3DE's rules: {error}")),
        }
    }
    sentences
}

fn stands_in_the_engine(case: &Case, runner: &Runner<'_>) -> Result<bool, SetupError> {
    // A vehicle has no anchors, so it has no weight to carry.
    let structures = case.by_distinct_object().into_iter();
    for mut case in structures.filter(|case| !case.scenario.object().is_vehicle()) {
        case.configuration.rules = RuleSet::O3de;
        let setup = case.setup()?.in_still_air(Setup::STANDING_TIME);
        if !stand_of(runner.asset(&case.scenario)?, setup, &runner.progress.silent()).holds() {
            return Ok(false);
        }
    }
    Ok(true)
}
