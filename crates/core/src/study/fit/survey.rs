//! The lasting loads on an asset, over several of its fractures.

use super::seeded;
use crate::{
    document::{Action, LONGEST_RUN, RuleSet},
    figures::Spread,
    sim::{Setup, SetupError, Stand},
    study::{Case, Runner, runner::side_by_side},
};

pub(super) struct Survey {
    pub case: Case,
    /// By seed, the case's own first.
    still: Vec<Stand>,
    /// Empty without a wind.
    windy: Vec<Stand>,
}

impl Survey {
    /// It counts for `share` of the progress that is left.
    pub fn of(case: Case, seeds: u32, runner: &Runner<'_>, share: f64) -> Result<Self, SetupError> {
        let cases = seeded(&case, seeds);
        let has_wind = case.rules() == RuleSet::Documented
            && case.actions().any(|it| matches!(it, Action::Wind(_)));
        let steps = runner.progress.steps(cases.len(), share);
        let stands = side_by_side(&cases, |case| -> Result<_, SetupError> {
            let still = runner.stand(case, |it| it.in_still_air(Setup::STANDING_TIME))?;
            let windy = has_wind.then(|| runner.stand(case, |it| it.at_rest(Setup::STANDING_TIME)));
            steps.take_one();
            Ok((still, windy.transpose()?))
        });
        let (still, windy): (Vec<_>, Vec<_>) = stands.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { case, still, windy: windy.into_iter().flatten().collect() })
    }

    /// With its own seed followed for as long as the window's verdict follows it.
    pub fn followed_to_the_end(mut self, runner: &Runner<'_>) -> Result<Self, SetupError> {
        if self.case.rules() == RuleSet::O3de {
            self.still[0] = runner.stand(&self.case, |it| it.in_still_air(LONGEST_RUN))?;
        }
        Ok(self)
    }

    pub fn in_still_air(&self) -> &[Stand] {
        &self.still
    }

    pub fn in_wind(&self) -> &[Stand] {
        if self.windy.is_empty() { &self.still } else { &self.windy }
    }

    pub fn mostly_stands(&self) -> bool {
        mostly_hold(&self.still)
    }

    pub fn yields_to_wind(&self) -> bool {
        self.mostly_stands() && !mostly_hold(self.in_wind())
    }

    /// What `stands` ask of the material at `position` of the library.
    pub fn demand(&self, stands: &[Stand], position: usize) -> Spread {
        let parts = self.case.scenario.family.parts_by_id().into_iter();
        let is_of_it = Vec::from_iter(
            parts.map(|it| it.material.position_in(&self.case.library) == Some(position)),
        );
        let of_one = |stand: &Stand| {
            let demands = stand.demands.iter().zip(&is_of_it).filter(|(_, is_of_it)| **is_of_it);
            demands.map(|(demand, _)| *demand).fold(0.0, f64::max)
        };
        Spread::of(stands.iter().map(of_one))
    }
}

fn mostly_hold(stands: &[Stand]) -> bool {
    2 * stands.iter().filter(|it| it.holds()).count() >= stands.len()
}
