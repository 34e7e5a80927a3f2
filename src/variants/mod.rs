//! Fitted materials in a project: making them, telling when they are out of date, and refitting.

mod digest;
mod plan;
mod refit;

#[cfg(feature = "gui")]
pub(crate) use self::refit::Renewal;
pub(crate) use self::{
    plan::{Plan, Planned},
    refit::refit_all,
};
use crate::{
    formats::Samples,
    material::{Library, Material, Reference},
    project::RuleSet,
    study::Case,
};

/// What has changed since a variant was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Outdated {
    #[error("its parent has changed")]
    Parent,
    #[error("it was fitted for the {} rules", .0.key())]
    Rules(RuleSet),
    #[error("it was fitted to another asset, or to another cut of this one")]
    Asset,
}

/// `None` for a plain material, and for a variant whose parent has been deleted.
pub(crate) fn parent_of<'a>(material: &Material, library: &'a Library) -> Option<&'a Material> {
    let id = material.variant.as_ref()?.parent;
    library.by_id(id).or_else(|| Samples::presets().iter().find(|it| it.id == id))
}

/// What the variants on the case's asset were fitted like, if it has any.
pub(crate) fn reference_of(case: &Case) -> Option<Reference> {
    let mut used = case.scenario.materials_in(&case.library).into_iter();
    used.find_map(|it| Some(case.library.materials[it].variant.as_ref()?.like.clone()))
}

/// Why a variant is out of date whatever it is put on.
pub(crate) fn outdated(material: &Material, library: &Library, rules: RuleSet) -> Option<Outdated> {
    let variant = material.variant.as_ref()?;
    if parent_of(material, library).is_some_and(|it| digest::of_values(it) != variant.parent_digest)
    {
        return Some(Outdated::Parent);
    }
    (variant.rules != rules).then_some(Outdated::Rules(variant.rules))
}

/// The variants on the case's asset that are out of date for it, by their positions in the library.
pub(crate) fn outdated_in(case: &Case) -> Vec<(usize, Outdated)> {
    let of = |position: usize| {
        let material = &case.library.materials[position];
        let fitted_to = &material.variant.as_ref()?.asset_digest;
        let of_asset = || (*fitted_to != digest::of_asset(case)?).then_some(Outdated::Asset);
        Some((position, outdated(material, &case.library, case.rules()).or_else(of_asset)?))
    };
    case.scenario.materials_in(&case.library).into_iter().filter_map(of).collect()
}

/// A warning for each of [`outdated_in`].
pub(crate) fn outdated_remarks(case: &Case) -> Vec<String> {
    let remark = |(position, cause): (usize, Outdated)| {
        let name = &case.library.materials[position].name;
        format!("The variant {name:?} is out of date, as {cause}; `blastlab refit` fits it again")
    };
    outdated_in(case).into_iter().map(remark).collect()
}
