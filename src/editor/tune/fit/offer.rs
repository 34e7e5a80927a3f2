//! Tells when the asset is no longer the one that its materials were made for.

use std::sync::Arc;

use blastlab_core::{
    document::Family,
    material::Reference,
    project::variants::{Outdated, outdated_in, reference_of},
    study::Case,
};

use crate::editor::workspace::Workspace;

pub(super) struct FitOffer {
    case: Arc<Case>,
    /// Saving changes no case, but it does change what the scenario was before.
    had_edits: bool,
    /// The variants on the asset that are out of date, by their positions in the library.
    outdated: Vec<(usize, Outdated)>,
    /// Why a fit is due, if one is.
    pub reason: Option<String>,
}

impl FitOffer {
    pub fn new(case: &Arc<Case>, workspace: &Workspace) -> Self {
        let outdated = outdated_in(case, &workspace.folder());
        let reason = reason_to_fit(case, &outdated, workspace);
        Self { case: case.clone(), had_edits: workspace.has_edits(), outdated, reason }
    }

    pub fn is_for(&self, case: &Arc<Case>, workspace: &Workspace) -> bool {
        Arc::ptr_eq(&self.case, case) && self.had_edits == workspace.has_edits()
    }

    pub fn why_outdated(&self, material: usize) -> Option<Outdated> {
        let (_, cause) = self.outdated.iter().find(|(position, _)| *position == material)?;
        Some(*cause)
    }
}

fn reason_to_fit(
    case: &Case,
    outdated: &[(usize, Outdated)],
    workspace: &Workspace,
) -> Option<String> {
    let family = case.scenario.family();
    if family.crumples() || case.scenario.is_scene() {
        return None;
    }
    if let Some((position, cause)) = outdated.first() {
        return Some(format!(
            "{} is out of date: {cause}.",
            case.library.materials[*position].name
        ));
    }
    let is_fitted_already = reference_of(case).is_some();
    if is_fitted_already {
        return None;
    }

    let is_imported = family.asset.link().is_some() && workspace.scenario.path.is_none();
    let is_another_shape =
        workspace.scenario.saved().is_some_and(|saved| !is_same_shape(saved.family(), family));
    if is_imported || is_another_shape {
        Some("The materials were not made for this asset.".to_owned())
    } else if saved_reference(workspace).is_some() {
        Some("The materials were made for another cut of the asset, or for other rules.".to_owned())
    } else {
        None
    }
}

/// Whether the two differ at most in how they are cut.
fn is_same_shape(former: &Family, now: &Family) -> bool {
    let mut recut = former.asset.clone();
    if let Some(fracture) = now.asset.fracture() {
        recut.set_fracture(fracture);
    }
    recut == now.asset
}

/// The scenario as it was last saved, if its cut or the rules have changed since and its shape has not.
pub(in crate::editor::tune) fn saved_reference(workspace: &Workspace) -> Option<Reference> {
    let former = &workspace.scenario.saved()?.family();
    let now = workspace.scenario.content.family();
    let fracture = former.asset.fracture();
    let rules = workspace.configuration.saved()?.rules;

    let has_changed =
        fracture != now.asset.fracture() || rules != workspace.configuration.content.rules;
    // Nothing was tuned for the cut that an import starts with.
    let was_tuned = workspace.scenario.path.is_some() || now.asset.link().is_none();
    if has_changed && was_tuned && is_same_shape(former, now) {
        Some(Reference::Itself { fracture, rules })
    } else {
        None
    }
}
