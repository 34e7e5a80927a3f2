//! What acts on a JBeam vehicle's nodes beside its beams.

use super::{
    linkages::{BeamState, MovingLinkages},
    nodes::MassNodes,
    wedges::Wedges,
};

#[derive(Default)]
pub(super) struct Fittings {
    pub linkages: MovingLinkages,
    pub wedges: Wedges,
}

impl Fittings {
    /// Adds the forces for a step at `step_rate` steps a second, and adds what yields to the beams'
    /// `crush`. Returns the indices of the beams that must break.
    pub fn add_forces(
        &mut self,
        beam_at: impl Fn(usize) -> BeamState,
        crush: &mut [f32],
        nodes: &mut MassNodes,
        step_rate: f32,
    ) -> Vec<usize> {
        self.wedges.add_forces(&beam_at, crush, nodes, step_rate);
        self.linkages.add_forces(&beam_at, crush, nodes, step_rate)
    }

    /// Removes all that depended on a beam that has broken.
    pub fn forget_beam(&mut self, beam: usize) {
        self.linkages.forget_beam(beam);
        self.wedges.forget_beam(beam);
    }
}
