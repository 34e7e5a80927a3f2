//! Finds the values with which materials behave on one asset as they do on another.
//!
//! The loads of the two assets give a first answer ([`laws`]). If both scenarios have forces, a
//! short search then brings the mass that comes loose near to the reference's ([`walk`]).

mod laws;
mod shortfalls;
mod showing;
mod specimen;
mod survey;
mod walk;

use std::sync::Arc;

pub use shortfalls::changed_hits;

use blastlab_geometry::Progress;
pub(crate) use showing::Showing;

use self::{laws::Proposal, survey::Survey};
use super::{Case, ExperimentAxis, Runner};
use crate::{
    document::{Action, Flaw, RuleSet},
    material::{Material, Property},
    sim::SetupError,
};

/// Loose masses that differ by no more than this share count as the same behaviour.
const ALIKE: f64 = 0.1;

/// A material of the asset.
#[derive(Clone, Debug, PartialEq)]
pub struct Refit {
    /// In the library.
    pub position: usize,
    /// What the fit starts from: the material itself, or the parent of a variant.
    pub origin: Material,
    pub old: Material,
    /// `old` with other values.
    pub new: Material,
    /// The properties that the user has set by hand. They keep their `old` values.
    pub kept: Vec<Property>,
    /// What `new` would be if no value were kept.
    pub proposed: Material,
}

impl Refit {
    pub fn new(position: usize, old: Material, origin: Material, kept: Vec<Property>) -> Self {
        Self { position, origin, new: old.clone(), proposed: old.clone(), old, kept }
    }

    fn with_values(&self, values: &Material) -> Self {
        let mut proposed = self.old.with_values_of(values);
        // The thresholds that the fit is free to set must stay in order with those that it is not.
        if self.kept.contains(&Property::MinDamageThreshold) {
            proposed.max_damage_threshold =
                proposed.max_damage_threshold.max(self.old.min_damage_threshold);
        } else if self.kept.contains(&Property::MaxDamageThreshold) {
            proposed.min_damage_threshold =
                proposed.min_damage_threshold.min(self.old.max_damage_threshold);
        }
        let mut new = proposed.clone();
        for &property in &self.kept {
            new.set(property, self.old.get(property));
        }
        Self { new, proposed, ..self.clone() }
    }
}

/// What a fit has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    pub materials: Vec<Refit>,
    /// `None` if the reference has no outcome to compare with.
    pub reference: Option<Showing>,
    pub before: Showing,
    pub after: Showing,
    /// What could not be matched.
    pub shortfalls: Vec<String>,
}

impl Fitted {
    /// Whether the asset carries its own weight with the new values, on every seed that was tried.
    pub fn stands(&self) -> bool {
        self.after.stood == self.after.seeds
    }

    pub fn is_matched(&self) -> bool {
        let is_alike = |it: &Showing| (it.loose.median - self.after.loose.median).abs() <= ALIKE;
        self.stands() && self.reference.as_ref().is_none_or(is_alike)
    }
}

pub struct Fit<'a> {
    case: &'a Case,
    /// Without one, each material has its specimen.
    reference: Option<&'a Case>,
    /// Each with `new` still as `old` is.
    materials: Vec<Refit>,
    runner: Runner<'a>,
}

impl<'a> Fit<'a> {
    /// `case` has the rules to fit for. `start_of` gives the [`Refit`] of the material at a position.
    pub fn new(
        case: &'a Case,
        reference: Option<&'a Case>,
        start_of: impl Fn(usize) -> Refit,
        progress: &'a Progress,
    ) -> Self {
        let parts = case.scenario.family.kept_parts();
        let mut used =
            Vec::from_iter(parts.iter().filter_map(|it| it.material.position_in(&case.library)));
        used.sort_unstable();
        used.dedup();
        let materials = used.into_iter().map(start_of).collect();
        Self { case, reference, materials, runner: Runner::new(progress) }
    }

    /// The values that the loads call for, with no run to try them.
    pub fn estimate(&self) -> Result<Vec<Refit>, SetupError> {
        let (proposals, _) = self.propose(0.9)?;
        Ok(self.refits(&Vec::from_iter(proposals.into_iter().map(|it| it.values))))
    }

    pub fn run(&self) -> Result<Fitted, SetupError> {
        let (proposals, surveyed) = self.propose(0.25)?;
        let paired = surveyed.as_ref().filter(|it| self.is_comparable_with(it));
        let tried = if paired.is_some() { self.as_compared(self.case) } else { self.case.clone() };
        let loose_with = |values: &[Material], share: f64| {
            showing::loose_masses(&self.made_of(&tried, values), &self.runner, share)
        };

        let mut values = Vec::from_iter(proposals.iter().map(|it| it.values.clone()));
        let mut loose = loose_with(&values, 0.15)?;
        let mut reference = None;
        if let Some(survey) = paired {
            let case = self.as_compared(&survey.case);
            let wanted = showing::loose_masses(&case, &self.runner, 0.15)?;
            let measure = |values: &[Material]| loose_with(values, 0.15);
            (values, loose) = walk::towards(&wanted, &tried, &proposals, loose, measure)?;
            reference = Some(Showing::new(survey.in_still_air(), &wanted));
        }

        let showing = |values: &[Material], loose: &[f64]| -> Result<_, SetupError> {
            let case = self.made_of(self.case, values);
            let survey = Survey::of(case, loose.len() as u32, &self.runner, 0.3)?;
            Ok((Showing::new(survey.in_still_air(), loose), survey))
        };
        let old = Vec::from_iter(self.materials.iter().map(|it| it.old.clone()));
        let (before, _) = showing(&old, &loose_with(&old, 0.5)?)?;
        let (after, survey) = showing(&values, &loose)?;
        let materials = self.refits(&values);
        let mut fitted = Fitted { materials, reference, before, after, shortfalls: Vec::new() };
        fitted.shortfalls = shortfalls::of(&fitted, &proposals, &survey, surveyed.as_ref());
        Ok(fitted)
    }

    /// Returns the survey of the reference too. They count for `share` of the progress that is left.
    fn propose(&self, share: f64) -> Result<(Vec<Proposal>, Option<Survey>), SetupError> {
        if self.reference.into_iter().chain([self.case]).any(|it| it.scenario.family.crumples()) {
            let cause = "A crumpling body needs no fit, as its strength depends on neither its chunks nor the rules";
            return Err(Flaw::at("body", cause).into());
        }
        let survey_of =
            |it: &Case| Survey::of(it.clone(), seeds_for(it), &self.runner, share / 3.0);
        let reference = self.reference.map(survey_of).transpose()?;
        let model_of = |refit: &Refit| match &reference {
            Some(survey) => laws::Model::in_reference(refit, survey, &self.runner),
            None => specimen::model_of(refit, self.case, &self.runner),
        };
        let models = self.materials.iter().map(model_of).collect::<Result<Vec<_>, _>>()?;

        // Under the engine's rules the loads depend on the stress factors, which the models bring.
        let starts = Vec::from_iter(models.iter().map(|it| it.material.clone()));
        let case = self.made_of(self.case, &starts);
        // Standing must hold on seeds that were not tried, and a solve costs far less than a run.
        let own = Survey::of(case, 2 * seeds_for(self.case), &self.runner, share)?
            .followed_to_the_end(&self.runner)?;
        let asset = self.runner.asset(&self.case.scenario)?;
        let proposals = self.materials.iter().zip(models);
        let proposals = proposals.map(|(it, model)| model.carried_to(&own, it.position, &asset));
        Ok((proposals.collect(), reference))
    }

    /// Whether there is an outcome on both sides, and the reference's is not that of a collapse.
    fn is_comparable_with(&self, reference: &Survey) -> bool {
        let has_forces = |case: &Case| !self.as_compared(case).scenario.forces.is_empty();
        reference.mostly_stands() && has_forces(self.case) && has_forces(&reference.case)
    }

    /// From one rule set to the other only hits carry: the engine has no wind, and resists impacts
    /// with what also holds the asset up.
    fn as_compared(&self, case: &Case) -> Case {
        let mut compared = case.clone();
        compared.scenario.forces.retain(|it| !it.muted);
        if self.reference.is_some_and(|it| it.rules() != self.case.rules()) {
            let mut actions = case.actions();
            compared
                .scenario
                .forces
                .retain(|_| actions.next().is_some_and(|it| it.damage().is_some()));
        } else if case.rules() == RuleSet::O3de {
            compared.scenario.forces.retain(|it| !matches!(it.action, Action::Wind(_)));
        }
        compared
    }

    fn made_of(&self, case: &Case, values: &[Material]) -> Case {
        let mut case = case.clone();
        for Refit { position, new, .. } in self.refits(values) {
            Arc::make_mut(&mut case.library).materials[position] = new;
        }
        case
    }

    fn refits(&self, values: &[Material]) -> Vec<Refit> {
        self.materials.iter().zip(values).map(|(refit, values)| refit.with_values(values)).collect()
    }
}

/// How many fractures are run. Those of a large asset are slow, and all are kept in memory.
fn seeds_for(case: &Case) -> u32 {
    if case.scenario.family.asset.wanted_chunks().is_some_and(|it| it > 3000) { 2 } else { 6 }
}

/// The case with each of so many seeds, its own first.
fn seeded(case: &Case, count: u32) -> Vec<Case> {
    ExperimentAxis::Seeds(count).cases(case)
}
