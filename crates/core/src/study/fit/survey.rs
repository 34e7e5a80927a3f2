//! Measures the lasting loads on an asset, weight and wind, over several seeds.

use blastlab_runtime::Stand;

use crate::{
    document::{Action, LONGEST_RUN},
    figures::MedianAndRange,
    material::RuleSet,
    sim::{Setup, SetupError},
    study::{Case, Runner, runner::parallel_map},
};

pub(super) struct LoadSurvey {
    pub case: Case,
    /// The verdict under weight alone on each seed, starting with the case's own.
    still: Vec<Stand>,
    /// The verdict under weight and wind on each seed. Empty if there is no wind.
    windy: Vec<Stand>,
}

impl LoadSurvey {
    pub fn of(
        case: Case,
        seeds: u32,
        runner: &Runner<'_>,
        progress_share: f64,
    ) -> Result<Self, SetupError> {
        let cases = case.on_seeds(seeds);
        let has_wind = case.rules() == RuleSet::Documented
            && case.actions().any(|action| matches!(action, Action::Wind(_)));
        let steps = runner.progress.steps(cases.len(), progress_share);
        let verdicts = parallel_map(&cases, |case| -> Result<_, SetupError> {
            let still = runner.stand_in_still_air(case)?;
            let mut windy = None;
            if has_wind {
                windy = Some(runner.stand(case, |setup| setup.at_rest(Setup::STANDING_TIME))?);
            }
            steps.take_one();
            Ok((still, windy))
        });

        let mut survey = Self { case, still: Vec::new(), windy: Vec::new() };
        for verdict in verdicts {
            let (still, windy) = verdict?;
            survey.still.push(still);
            survey.windy.extend(windy);
        }
        Ok(survey)
    }

    /// Under the engine's rules, follows the case's own seed for as long as the editor's verdict does.
    pub fn with_own_seed_followed_to_the_end(
        mut self,
        runner: &Runner<'_>,
    ) -> Result<Self, SetupError> {
        if self.case.rules() == RuleSet::O3de {
            self.still[0] = runner.stand(&self.case, |setup| setup.in_still_air(LONGEST_RUN))?;
        }
        Ok(self)
    }

    pub fn in_still_air(&self) -> &[Stand] {
        &self.still
    }

    /// The same as [`Self::in_still_air`] if there is no wind.
    pub fn in_wind(&self) -> &[Stand] {
        if self.windy.is_empty() { &self.still } else { &self.windy }
    }

    /// True if the asset carries its weight on at least half of the seeds.
    pub fn mostly_stands(&self) -> bool {
        mostly_hold(&self.still)
    }

    /// True if the asset mostly stands, but not in the wind.
    pub fn yields_to_wind(&self) -> bool {
        self.mostly_stands() && !mostly_hold(self.in_wind())
    }

    /// The bearing that `stands` demand of the material at `position` in the library. On each seed
    /// the most loaded part of that material counts.
    pub fn demand(&self, stands: &[Stand], position: usize) -> MedianAndRange {
        let parts = self.case.scenario.family().parts_by_id();
        let part_materials =
            Vec::from_iter(parts.iter().map(|part| part.material.position_in(&self.case.library)));
        let largest_demand = |stand: &Stand| {
            let parts = stand.demands.iter().zip(&part_materials);
            parts
                .filter(|&(_, &material)| material == Some(position))
                .map(|(&demand, _)| demand)
                .fold(0.0, f64::max)
        };
        MedianAndRange::of(stands.iter().map(largest_demand))
    }
}

fn mostly_hold(stands: &[Stand]) -> bool {
    2 * stands.iter().filter(|stand| stand.holds()).count() >= stands.len()
}
