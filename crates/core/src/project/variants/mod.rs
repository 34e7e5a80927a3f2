//! Fitted materials in a project: making them, following their parents, and telling when they are
//! out of date.

mod digest;
mod following;
mod hand_set;
mod plan;

pub use plan::{FinishedFit, FitPlan, HandSet};

pub(crate) use following::follow_parents;
pub(crate) use plan::Doubt;

use crate::{
    disk::ProjectFolder,
    material::{Library, Material, Property, Reference, RuleSet},
    project::Samples,
    study::Case,
};

/// What has changed since a variant was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Outdated {
    #[error("its parent has changed")]
    Parent,
    #[error("it was fitted for the {} rules", .0.key())]
    Rules(RuleSet),
    #[error("it was fitted to another asset, or to another cut of this one")]
    Asset,
    #[error("the scenario that it was fitted like has changed")]
    Reference,
}

/// The material or preset that a variant was fitted from. `None` for a plain material, and for a
/// variant whose parent has been deleted.
pub fn parent_of<'a>(material: &Material, library: &'a Library) -> Option<&'a Material> {
    let id = material.variant.as_ref()?.parent;
    library.by_id(id).or_else(|| Samples::presets().iter().find(|preset| preset.id == id))
}

/// Completes an edit that has turned `before` into `after`: the variants that it has changed note
/// which values are now the user's, and the others follow their parents.
pub fn settle_variants(before: &Library, after: &mut Library) {
    hand_set::note_hand_edits(before, after);
    follow_parents(after);
}

/// What the variants on the case's asset were fitted like, if it has any.
pub fn reference_of(case: &Case) -> Option<Reference> {
    let mut used = case.scenario.materials_in(&case.library).into_iter();
    used.find_map(|position| Some(case.library.materials[position].variant.as_ref()?.like.clone()))
}

/// Why a variant is out of date whatever it is put on.
pub fn outdated(material: &Material, library: &Library, rules: RuleSet) -> Option<Outdated> {
    let variant = material.variant.as_ref()?;
    if parent_of(material, library)
        .is_some_and(|parent| digest::of_values(parent) != variant.parent_digest)
    {
        return Some(Outdated::Parent);
    }
    if variant.rules != rules { Some(Outdated::Rules(variant.rules)) } else { None }
}

/// The variants on the case's asset that are out of date for it, by their positions in the library.
pub fn outdated_in(case: &Case, project: &ProjectFolder) -> Vec<(usize, Outdated)> {
    let cause_for = |material: &Material| {
        let variant = material.variant.as_ref()?;
        if let Some(cause) = outdated(material, &case.library, case.rules()) {
            return Some(cause);
        }
        if digest::of_asset(case).is_some_and(|now| now != variant.asset_digest) {
            return Some(Outdated::Asset);
        }
        // A reference that cannot be read gives no reason to fit again.
        let former = variant.reference_digest.as_ref()?;
        let now = plan::reference_digest(&variant.like, &with_parents_as_fitted(case), project)?;
        if now != *former { Some(Outdated::Reference) } else { None }
    };
    let mut found = Vec::new();
    for position in case.scenario.materials_in(&case.library) {
        if let Some(cause) = cause_for(&case.library.materials[position]) {
            found.push((position, cause));
        }
    }
    found
}

/// The case in which the parent of each of its variants has the values that it had at the fit. A
/// variant follows its parent, so a reference that is made of the parent has not changed with it.
fn with_parents_as_fitted(case: &Case) -> Case {
    let mut library = Library::clone(&case.library);
    for position in case.scenario.materials_in(&case.library) {
        let Some(variant) = &case.library.materials[position].variant else { continue };
        let parent = library.materials.iter_mut().find(|material| material.id == variant.parent);
        if let (Some(parent), Some(basis)) = (parent, &variant.basis) {
            for (&property, value) in Property::ALL.iter().zip(basis.parent) {
                parent.set(property, value);
            }
        }
    }
    Case { library: library.into(), ..case.clone() }
}

impl Outdated {
    /// The warning for the variant called `name`.
    pub fn remark(self, name: &str) -> String {
        format!("The variant {name:?} is out of date, as {self}; `blastlab refit` fits it again")
    }
}
