//! Tells when the asset is no longer the one that its materials were made for.

use std::sync::Arc;

use blastlab_core::{
    document::Family,
    material::Reference,
    project::variants::{Outdated, outdated_in, reference_of},
    study::Case,
};

use crate::editor::Workspace;

#[derive(Default)]
pub(crate) struct FitOffer {
    followed: Option<(Arc<Case>, bool)>,
    /// The variants on the asset that are out of date, by their positions in the library.
    outdated: Vec<(usize, Outdated)>,
    /// Why a fit is due, if one is.
    pub cause: Option<String>,
}

impl FitOffer {
    pub fn follow(&mut self, case: Option<&Arc<Case>>, workspace: &Workspace) {
        let Some(case) = case else { return *self = Self::default() };
        // Saving changes no case, but it does change what the scenario was before.
        let has_edits = workspace.has_edits();
        if self.followed.as_ref().is_some_and(|it| Arc::ptr_eq(&it.0, case) && it.1 == has_edits) {
            return;
        }
        (self.followed, self.outdated) =
            (Some((case.clone(), has_edits)), outdated_in(case, &workspace.folder()));
        let family = &case.scenario.family;
        let is_imported = family.asset.link().is_some() && workspace.scenario.path.is_none();
        let is_another =
            workspace.scenario.saved().is_some_and(|it| !is_the_same_shape(&it.family, family));
        self.cause = match self.outdated.first() {
            _ if family.crumples() => None,
            Some((position, cause)) => {
                Some(format!("{} is out of date: {cause}.", case.library.materials[*position].name))
            }
            None if reference_of(case).is_some() => None,
            None if is_imported || is_another => {
                Some("The materials were not made for this asset.".to_owned())
            }
            None => as_saved(workspace).map(|_| {
                "The materials were made for another cut of the asset, or for other rules."
                    .to_owned()
            }),
        };
    }

    /// Why the material at `position` of the workspace's library is out of date, if it is.
    pub fn outdated(&self, position: usize, workspace: &Workspace) -> Option<Outdated> {
        let (library, rules) = (&workspace.library.content, workspace.configuration.content.rules);
        let on_the_asset = || self.outdated.iter().find(|it| it.0 == position).map(|it| it.1);
        blastlab_core::project::variants::outdated(workspace.material(position)?, library, rules)
            .or_else(on_the_asset)
    }
}

/// Whether the two differ at most in how they are cut.
fn is_the_same_shape(former: &Family, now: &Family) -> bool {
    let mut asset = former.asset.clone();
    now.asset.fracture().into_iter().for_each(|it| asset.set_fracture(it));
    asset == now.asset
}

/// The scenario as it was last saved, if its cut or the rules have changed since and its shape has not.
pub(super) fn as_saved(workspace: &Workspace) -> Option<Reference> {
    let (former, now) = (&workspace.scenario.saved()?.family, &workspace.scenario.content.family);
    let (fracture, rules) = (former.asset.fracture(), workspace.configuration.saved()?.rules);
    let differs =
        (&fracture, rules) != (&now.asset.fracture(), workspace.configuration.content.rules);
    // Nothing was tuned for the cut that an import starts with.
    let was_tuned = workspace.scenario.path.is_some() || now.asset.link().is_none();
    (differs && was_tuned && is_the_same_shape(former, now))
        .then_some(Reference::Itself { fracture, rules })
}
