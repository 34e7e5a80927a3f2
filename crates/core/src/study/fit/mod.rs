//! Finds the values with which materials behave on one asset as they do on another.
//!
//! The loads of the two assets give a first answer ([`laws`]). If both scenarios have forces, a
//! short search then brings the mass that comes loose near to the reference's ([`refinement`]).

mod laws;
mod refinement;
mod rounding;
mod same_hits;
mod seed_summary;
mod shortfalls;
mod specimen;
mod survey;

use std::sync::Arc;

use blastlab_geometry::Progress;

pub(crate) use seed_summary::SeedSummary;

use self::{
    laws::{Proposal, ReferenceMaterial},
    refinement::{Attempt, refine},
    rounding::round_or_keep,
    seed_summary::loose_masses,
    survey::LoadSurvey,
};
use super::{Case, Runner};
use crate::{
    diagnostic::Diagnostic,
    document::{Action, Flaw},
    material::{Material, Property, RuleSet},
    sim::SetupError,
};

/// Loose masses that differ by no more than this share of the whole count as the same behaviour.
const LOOSE_MASS_TOLERANCE: f64 = 0.1;

/// One of the asset's materials, before and after a fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Refit {
    /// The material's position in the library.
    pub position: usize,
    /// What the fit starts from: the material itself, or the parent of a variant.
    pub origin: Material,
    pub old: Material,
    /// `old` with the fitted values.
    pub new: Material,
    /// The properties that the user has set by hand. They keep their `old` values.
    pub kept: Vec<Property>,
    /// What `new` would be if no value were kept.
    pub proposed: Material,
    /// The least bearing with which the asset is safe to stand; see [`Material::load_capacity`].
    pub least_bearing: f64,
}

impl Refit {
    pub fn new(position: usize, old: Material, origin: Material, kept: Vec<Property>) -> Self {
        Self {
            position,
            origin,
            new: old.clone(),
            proposed: old.clone(),
            old,
            kept,
            least_bearing: 0.0,
        }
    }

    fn with_values(&self, values: &Material) -> Self {
        let mut proposed = self.old.with_values_of(values);
        // A threshold that the fit is free to set must stay in order with one that is kept.
        if self.kept.contains(&Property::MinDamageThreshold) {
            proposed.max_damage_threshold =
                proposed.max_damage_threshold.max(self.old.min_damage_threshold);
        } else if self.kept.contains(&Property::MaxDamageThreshold) {
            proposed.min_damage_threshold =
                proposed.min_damage_threshold.min(self.old.max_damage_threshold);
        }
        // Health × divider resists impacts, and in the engine carries the weight. The divider makes up
        // for a Health that is kept.
        let divider = values.load_capacity(RuleSet::O3de) / f64::from(self.old.health);
        if self.kept.contains(&Property::Health) && divider.is_normal() {
            proposed.force_divider = round_or_keep(values.force_divider, divider);
        }

        let mut new = proposed.clone();
        for &property in &self.kept {
            new.set(property, self.old.get(property));
        }
        Self { new, proposed, ..self.clone() }
    }
}

/// The result of a fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    pub materials: Vec<Refit>,
    /// How the reference behaves. `None` if it has no outcome to compare with.
    pub reference: Option<SeedSummary>,
    /// How the asset behaves with the old values.
    pub before: SeedSummary,
    /// How the asset behaves with the new values.
    pub after: SeedSummary,
    /// A warning for each thing that could not be matched.
    pub shortfalls: Vec<Diagnostic>,
}

impl Fitted {
    /// True if the asset carries its own weight with the new values, on every seed that was tried.
    pub fn stands(&self) -> bool {
        self.after.stood == self.after.seeds
    }

    /// True if the asset stands, and about as much comes loose as on the reference.
    pub fn is_matched(&self) -> bool {
        let is_alike = |reference: SeedSummary| {
            (reference.loose.median - self.after.loose.median).abs() <= LOOSE_MASS_TOLERANCE
        };
        self.stands() && self.reference.is_none_or(is_alike)
    }
}

/// The first answer of a fit, from the loads alone.
struct Estimate {
    /// One for each of the fit's materials.
    proposals: Vec<Proposal>,
    reference: Option<LoadSurvey>,
}

impl Estimate {
    fn with_bearings(&self, mut refits: Vec<Refit>) -> Vec<Refit> {
        for (refit, proposal) in refits.iter_mut().zip(&self.proposals) {
            refit.least_bearing = proposal.least_bearing;
        }
        refits
    }

    fn values(&self) -> Vec<Material> {
        self.proposals.iter().map(|proposal| proposal.values.clone()).collect()
    }
}

pub struct Fit<'a> {
    case: &'a Case,
    /// Without a reference, each material is compared with its own [`specimen`].
    reference: Option<&'a Case>,
    /// The materials to fit. In each, `new` still equals `old`.
    materials: Vec<Refit>,
    runner: Runner<'a>,
}

impl<'a> Fit<'a> {
    /// `case` has the rules to fit for. `start_of` gives the [`Refit`] of the material at a library position.
    pub fn new(
        case: &'a Case,
        reference: Option<&'a Case>,
        start_of: impl Fn(usize) -> Refit,
        progress: &'a Progress,
    ) -> Self {
        let parts = case.scenario.family().kept_parts();
        let mut used = Vec::from_iter(
            parts.iter().filter_map(|part| part.material.position_in(&case.library)),
        );
        used.sort_unstable();
        used.dedup();
        let materials = used.into_iter().map(start_of).collect();
        Self { case, reference, materials, runner: Runner::new(progress) }
    }

    pub fn run(&self) -> Result<Fitted, SetupError> {
        let estimate = self.estimate_from_loads()?;
        let comparable =
            estimate.reference.as_ref().filter(|survey| self.is_comparable_with(survey));
        let tried = match comparable {
            Some(_) => self.with_comparable_forces(self.case),
            None => self.case.clone(),
        };
        let loose_with = |values: &[Material], progress_share: f64| {
            loose_masses(&self.made_of(&tried, values), &self.runner, progress_share)
        };

        let values = estimate.values();
        let mut best = Attempt { loose: loose_with(&values, 0.15)?, values };
        let mut reference = None;
        if let Some(survey) = comparable {
            let reference_case = self.with_comparable_forces(&survey.case);
            let wanted = loose_masses(&reference_case, &self.runner, 0.15)?;
            let measure = |values: &[Material]| loose_with(values, 0.15);
            best = refine(best, &wanted, &tried, &estimate.proposals, measure)?;
            reference = Some(SeedSummary::new(survey.in_still_air(), &wanted));
        }

        let old_values = Vec::from_iter(self.materials.iter().map(|refit| refit.old.clone()));
        let old = Attempt { loose: loose_with(&old_values, 0.5)?, values: old_values };
        let before = SeedSummary::new(self.survey_of(&old)?.in_still_air(), &old.loose);
        let survey = self.survey_of(&best)?;
        let after = SeedSummary::new(survey.in_still_air(), &best.loose);

        let materials = estimate.with_bearings(self.refits(&best.values));
        let mut fitted = Fitted { materials, reference, before, after, shortfalls: Vec::new() };
        fitted.shortfalls =
            shortfalls::of(&fitted, &estimate.proposals, &survey, estimate.reference.as_ref());
        Ok(fitted)
    }

    /// Surveys the loads with an attempt's values, on the seeds that the attempt was run on.
    fn survey_of(&self, attempt: &Attempt) -> Result<LoadSurvey, SetupError> {
        let case = self.made_of(self.case, &attempt.values);
        LoadSurvey::of(case, attempt.loose.len() as u32, &self.runner, 0.3)
    }

    fn estimate_from_loads(&self) -> Result<Estimate, SetupError> {
        let progress_share = 0.25;
        let is_scene = |case: &Case| case.scenario.is_scene();
        if is_scene(self.case) || self.reference.is_some_and(is_scene) {
            let cause = "A fit is of one asset; fit it in a scenario of its own, and give its variant to the object";
            return Err(Flaw::at("objects", cause).into());
        }
        let crumples = |case: &Case| case.scenario.family().crumples();
        if crumples(self.case) || self.reference.is_some_and(crumples) {
            let cause = "A crumpling body needs no fit, as its strength depends on neither its chunks nor the rules";
            return Err(Flaw::at("body", cause).into());
        }

        let mut reference = None;
        if let Some(case) = self.reference {
            let seeds = seed_count(case);
            reference =
                Some(LoadSurvey::of(case.clone(), seeds, &self.runner, progress_share / 3.0)?);
        }
        let mut sources = Vec::new();
        for refit in &self.materials {
            sources.push(match &reference {
                Some(survey) => ReferenceMaterial::find(refit, survey, &self.runner)?,
                None => specimen::as_reference(refit, self.case, &self.runner)?,
            });
        }

        // Under the engine's rules the loads depend on the stress factors, which come from the reference.
        let source_values = Vec::from_iter(sources.iter().map(|source| source.material.clone()));
        let case = self.made_of(self.case, &source_values);
        // The asset must also stand on seeds that are not run, and a solve costs far less than a run.
        let seeds = 2 * seed_count(self.case);
        let own = LoadSurvey::of(case, seeds, &self.runner, progress_share)?
            .with_own_seed_followed_to_the_end(&self.runner)?;

        let asset = self.runner.asset(&self.case.scenario)?;
        let pairs = self.materials.iter().zip(sources);
        let proposals = pairs.map(|(refit, source)| source.carry_to(&own, refit.position, &asset));
        Ok(Estimate { proposals: proposals.collect(), reference })
    }

    /// True if both scenarios have forces, and the reference does not collapse by itself.
    fn is_comparable_with(&self, reference: &LoadSurvey) -> bool {
        let has_forces =
            |case: &Case| !self.with_comparable_forces(case).scenario.forces.is_empty();
        reference.mostly_stands() && has_forces(self.case) && has_forces(&reference.case)
    }

    /// Drops the forces that mean nothing to the comparison. Between two rule sets only hits count:
    /// the engine has no wind, and resists impacts with what also holds the asset up.
    fn with_comparable_forces(&self, case: &Case) -> Case {
        let mut compared = case.clone();
        let forces = &mut compared.scenario.forces;
        forces.retain(|force| !force.muted);
        if self.reference.is_some_and(|reference| reference.rules() != self.case.rules()) {
            let weapons = case.configuration.weapons();
            forces.retain(|force| force.action_with(weapons).damage().is_some());
        } else if case.rules() == RuleSet::O3de {
            forces.retain(|force| !matches!(force.action, Action::Wind(_)));
        }
        compared
    }

    /// A copy of `case` in which each of the fit's materials has its entry of `values`.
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

/// How many seeds are run. A large asset gets fewer, as its fractures are slow and all stay in memory.
fn seed_count(case: &Case) -> u32 {
    let is_large = case.scenario.family().asset.wanted_chunks().is_some_and(|chunks| chunks > 3000);
    if is_large { 2 } else { 6 }
}
