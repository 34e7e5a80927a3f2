//! The solver's step for a scenario's expectations: a search along one property, and the choice of a
//! value from it.

use super::{
    PassMap, PropertySearch, SearchResult, SearchSpan, Solver,
    review::{broken_in_scenarios, keeps_targets},
};
use crate::{
    material::{Material, Property},
    sim::SetupError,
    study::{Case, ProjectGoals, parallel_map},
};

/// A value that is offered has also held on this many seeds that the search did not try.
const UNTRIED_SEEDS: u32 = 6;
/// The number of values whose hits are counted against the targets, and of those that are then run.
const MOST_COUNTED: usize = 24;
const MOST_RUN: usize = 4;
/// The properties that are searched for an expectation that fails, the most promising first.
const PROPERTIES: [Property; 4] = [
    Property::Health,
    Property::MinDamageThreshold,
    Property::MaxDamageThreshold,
    Property::ForceDivider,
];

/// What a search varies, and for which scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueQuest {
    /// The scenario's position in the project's list.
    pub scenario: usize,
    /// The library positions of the materials that take the values. There is at least one.
    pub materials: Vec<usize>,
    /// A value must hold on this many consecutive seeds, starting with the scenario's.
    pub seeds: u32,
}

impl ValueQuest {
    pub const USUAL_SEEDS: u32 = 4;
}

/// A value that meets the scenario's expectations, and the project with it.
struct Offer {
    value: f32,
    goals: ProjectGoals,
    keeps_other_goals: bool,
}

impl Solver<'_> {
    /// Searches one property, and takes the safest value that keeps the project's other goals, or failing
    /// that the safest of all. With `from_zero`, 0 is tried too if the rules allow it.
    pub fn find_value(
        &mut self,
        quest: &ValueQuest,
        span: SearchSpan,
        from_zero: bool,
    ) -> Result<SearchResult, SetupError> {
        let case = self.goals().case(quest.scenario);
        let material = case.library.materials[quest.materials[0]].clone();
        let mut found = self.search_for(quest, &case).search_one(span, from_zero)?;

        let label = span.property.label();
        if !found.always_holds() {
            match self.best_offer(quest, &case, &found)? {
                Some(offer) => {
                    found.offered = Some(offer.value);
                    self.take(offer, &case)?;
                }
                None if found.ranges().is_empty() => {
                    self.give_up_on(
                        &case.name,
                        format!("No {label} that was tried meets the expectations on every seed"),
                    );
                }
                None => {
                    let cause = format!(
                        "Each {label} at which the expectations hold fails them on another seed; widen them"
                    );
                    self.give_up_on(&case.name, cause);
                }
            }
        }
        self.proposal.search = Some((material, found.clone()));
        Ok(found)
    }

    /// Tries a coarse grid of two properties. This proposes nothing.
    pub fn map_values(
        &self,
        quest: &ValueQuest,
        spans: [SearchSpan; 2],
    ) -> Result<PassMap, SetupError> {
        self.search_for(quest, &self.goals().case(quest.scenario)).map_two(spans)
    }

    /// Mends each scenario whose expectations fail today, if one value does that and keeps all else.
    pub(super) fn meet_expectations(&mut self) -> Result<(), SetupError> {
        let fails = |case: &Case| {
            !case.scenario.expectations.is_empty()
                && self.runner.first_miss(case).is_ok_and(|miss| miss.is_some())
        };
        let fails_today = parallel_map(&Vec::from_iter(self.today.cases()), fails);
        for scenario in (0..fails_today.len()).filter(|&scenario| fails_today[scenario]) {
            self.mend(scenario)?;
        }
        Ok(())
    }

    fn mend(&mut self, scenario: usize) -> Result<(), SetupError> {
        let case = self.goals().case(scenario);
        if self.runner.first_miss(&case)?.is_none() {
            self.proposal.gains.push(format!("The expectations of {} hold", case.name));
            return Ok(());
        }
        for property in PROPERTIES {
            for position in case.scenario.materials_in(&case.library) {
                let quest = ValueQuest {
                    scenario,
                    materials: vec![position],
                    seeds: ValueQuest::USUAL_SEEDS,
                };
                let span = SearchSpan::around(property, &case.library.materials[position]);
                let found = self.search_for(&quest, &case).search_one(span, false)?;
                if let Some(offer) = self.best_offer(&quest, &case, &found)?
                    && offer.keeps_other_goals
                {
                    let material = case.library.materials[position].clone();
                    self.proposal.search =
                        Some((material, SearchResult { offered: Some(offer.value), ..found }));
                    return self.take(offer, &case);
                }
            }
        }
        let cause = "No one value meets its expectations on every seed and keeps the other goals";
        self.give_up_on(&case.name, cause.to_owned());
        Ok(())
    }

    fn take(&mut self, offer: Offer, case: &Case) -> Result<(), SetupError> {
        if self.runner.first_miss(case)?.is_some() {
            self.proposal.gains.push(format!("The expectations of {} hold", case.name));
        }
        self.adopt(offer.goals);
        Ok(())
    }

    fn search_for<'b>(&'b self, quest: &ValueQuest, case: &'b Case) -> PropertySearch<'b> {
        PropertySearch::new(case, quest.materials.clone(), quest.seeds, &self.runner)
    }

    fn best_offer(
        &self,
        quest: &ValueQuest,
        case: &Case,
        found: &SearchResult,
    ) -> Result<Option<Offer>, SetupError> {
        let goals_with = |value: f32| {
            let with_value = |&position: &usize| {
                let mut material = case.library.materials[position].clone();
                material.set(found.span.property, value);
                material
            };
            let values: Vec<Material> = quest.materials.iter().map(with_value).collect();
            (value, self.goals_with(&values))
        };
        let safest = found.safest_values();
        let candidates = || safest.iter().take(MOST_COUNTED).copied().map(goals_with);

        let keeping =
            candidates().filter(|(_, goals)| keeps_targets(self.goals(), goals, &self.runner));
        for (value, goals) in keeping.take(MOST_RUN) {
            if self.holds_on_untried_seeds(&goals, quest)?
                && broken_in_scenarios(self.goals(), &goals, &self.runner)?.is_empty()
            {
                return Ok(Some(Offer { value, goals, keeps_other_goals: true }));
            }
        }
        for (value, goals) in candidates().take(MOST_RUN) {
            if self.holds_on_untried_seeds(&goals, quest)? {
                return Ok(Some(Offer { value, goals, keeps_other_goals: false }));
            }
        }
        Ok(None)
    }

    fn holds_on_untried_seeds(
        &self,
        goals: &ProjectGoals,
        quest: &ValueQuest,
    ) -> Result<bool, SetupError> {
        let mut cases = goals.case(quest.scenario).on_seeds(quest.seeds + UNTRIED_SEEDS);
        cases.drain(..cases.len().min(quest.seeds as usize));
        let misses = parallel_map(&cases, |case| self.runner.first_miss(case));
        Ok(misses.into_iter().collect::<Result<Vec<_>, _>>()?.iter().all(Option::is_none))
    }
}
