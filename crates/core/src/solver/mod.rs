//! The one solver: proposes material values for a project's goals, and reviews them against all the others.
//!
//! A [`Solver`] works on a copy of the project. Each of its steps changes that copy: for the targets
//! (`targets`), for a scenario's expectations (`expectations`), or to fit an asset (`fitting`). Then
//! [`Solver::finish`] compares the copy with the project (`review`). Nothing is applied here.

mod conflicts;
mod doses;
mod expectations;
mod fitting;
mod model;
mod refit;
mod review;
mod search;
mod span;
mod targets;

use std::sync::Arc;

use blastlab_geometry::Progress;

pub use expectations::ValueQuest;
pub use review::Review;
pub use search::{PassMap, PropertySearch, SearchResult};
pub use span::SearchSpan;

use crate::{
    disk::ProjectFolder,
    material::{Library, Material, Property},
    project::variants::{HandSet, settle_variants},
    sim::{AssetCache, SetupError},
    study::{Fitted, ProjectGoals, Refit, Runner},
};

/// One material before and after.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialChange {
    /// For a new variant, this is the material whose place it takes.
    pub old: Material,
    pub new: Material,
    /// Each property that stays as the user has set it, with the value that a fit has for it.
    pub kept: Vec<(Property, f32)>,
}

impl MaterialChange {
    pub fn of_refit(refit: &Refit) -> Self {
        let kept = refit.kept.iter().map(|&property| (property, refit.proposed.get(property)));
        Self { old: refit.old.clone(), new: refit.new.clone(), kept: kept.collect() }
    }
}

/// Why a goal is still missed.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The name of the material or the scenario.
    pub subject: String,
    pub cause: String,
}

/// What the solver offers.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The project as it would be.
    pub goals: ProjectGoals,
    pub changes: Vec<MaterialChange>,
    /// The goals that are missed today, and would hold.
    pub gains: Vec<String>,
    pub conflicts: Vec<Conflict>,
    /// What a fit could not match.
    pub shortfalls: Vec<String>,
    /// The latest fit of an asset.
    pub fitted: Option<Fitted>,
    /// The latest search for a value, with the material that it has varied.
    pub search: Option<(Material, SearchResult)>,
    /// True if some variants were left because they may have values that were set by hand.
    pub needs_consent: bool,
    /// True if each fit has matched its reference.
    pub is_matched: bool,
    pub review: Review,
}

pub struct Solver<'a> {
    today: &'a ProjectGoals,
    /// Its `review` is empty until the end.
    proposal: Proposal,
    runner: Runner<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(today: &'a ProjectGoals, assets: AssetCache, progress: &'a Progress) -> Self {
        let proposal = Proposal {
            goals: today.clone(),
            changes: Vec::new(),
            gains: Vec::new(),
            conflicts: Vec::new(),
            shortfalls: Vec::new(),
            fitted: None,
            search: None,
            needs_consent: false,
            is_matched: true,
            review: Review::default(),
        };
        Self { today, proposal, runner: Runner::with_assets(progress, assets) }
    }

    /// Takes every step in turn. Only the asset of the scenario at `open` may get new variants.
    /// `is_shared` tells whether another scenario may use the material at a position.
    pub fn meet_every_goal(
        &mut self,
        open: Option<usize>,
        folder: &ProjectFolder,
        is_shared: impl Fn(usize) -> bool,
    ) -> Result<(), SetupError> {
        self.refit(folder, HandSet::Keep);
        if let Some(open) = open {
            self.make_stand(open, folder, is_shared)?;
        }
        self.meet_targets()?;
        self.meet_expectations()
    }

    pub fn finish(self) -> Result<Proposal, SetupError> {
        let review = Review::of(self.today, &self.proposal.goals, &self.runner)?;
        Ok(Proposal { review, ..self.proposal })
    }

    /// The project as the steps so far have left it.
    fn goals(&self) -> &ProjectGoals {
        &self.proposal.goals
    }

    /// The project with the six properties of `values` in the material of that id. Its variants follow.
    fn goals_with(&self, values: &[Material]) -> ProjectGoals {
        let before = &self.goals().library;
        let mut library = Library::clone(before);
        for material in &mut library.materials {
            if let Some(values) = values.iter().find(|values| values.id == material.id) {
                *material = material.with_values_of(values);
            }
        }
        settle_variants(before, &mut library);
        ProjectGoals { library: Arc::new(library), ..self.goals().clone() }
    }

    /// Goes on from `goals`, whose library has the same materials with other values.
    fn adopt(&mut self, goals: ProjectGoals) {
        let before = std::mem::replace(&mut self.proposal.goals, goals).library;
        let after = self.goals().library.clone();
        for (old, new) in before.materials.iter().zip(&after.materials) {
            if !old.behaves_like(new) {
                self.record(MaterialChange {
                    old: old.clone(),
                    new: new.clone(),
                    kept: Vec::new(),
                });
            }
        }
    }

    /// A material that several steps change is listed once.
    fn record(&mut self, change: MaterialChange) {
        let changes = &mut self.proposal.changes;
        match changes.iter_mut().find(|earlier| earlier.new.id == change.new.id) {
            Some(earlier) => earlier.new = change.new,
            None => changes.push(change),
        }
    }

    fn give_up_on(&mut self, subject: &str, cause: String) {
        self.proposal.conflicts.push(Conflict { subject: subject.to_owned(), cause });
    }
}
