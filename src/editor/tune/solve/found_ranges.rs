//! The ranges that a search has found, for as long as they hold.

use blastlab_core::{
    material::{MaterialId, Property},
    study::Case,
};

use super::command::AcceptedProposal;

pub(super) struct FoundRanges {
    /// The documents that were searched.
    case: Case,
    material: MaterialId,
    property: Property,
    ranges: Vec<[f32; 2]>,
}

impl FoundRanges {
    pub fn of(accepted: &AcceptedProposal) -> Option<Self> {
        let (material, found) = accepted.proposal.search.as_ref()?;
        let case = accepted.before.clone();
        Some(Self {
            case,
            material: material.id,
            property: found.span.property,
            ranges: found.ranges(),
        })
    }

    /// The ranges, if they are for this property of the material at `position`, and nothing else that
    /// decides the run has changed since.
    pub fn ranges_in(
        &self,
        now: &Case,
        position: usize,
        property: Property,
    ) -> Option<Vec<[f32; 2]>> {
        if property != self.property || now.library.materials.get(position)?.id != self.material {
            return None;
        }
        let then = &self.case;
        let mut searched = now.clone();
        let library = std::sync::Arc::make_mut(&mut searched.library);
        library.materials[position].set(property, then.library.by_id(self.material)?.get(property));

        let is_same_run = searched.setup().ok() == then.setup().ok()
            && now.scenario.recipe() == then.scenario.recipe()
            && now.scenario.expectations == then.scenario.expectations;
        is_same_run.then(|| self.ranges.clone())
    }
}
