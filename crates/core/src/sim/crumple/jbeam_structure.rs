//! Gives a JBeam vehicle the masses and the beams that its files have.

use blastlab_geometry::{AuthoredVehicle, Bounds};
use blastlab_runtime::PartId;
use glam::Vec3A;

use super::{
    beams::{Beam, Beams},
    corners::Corners,
    nodes::MassNodes,
    structure::{BeamStructure, bare_beam},
    tuning::strength_of,
    zones::{Zone, ZoneBeam},
};
use crate::{sections::Grid, sim::model::ObjectModel};

/// The damage of a JBeam vehicle's beam is spread this far round it, in metres.
const BEAM_GIRTH: f64 = 0.02;

impl BeamStructure {
    /// The material scales the forces at which the file's beams yield and break.
    pub(super) fn of_jbeam(authored: &AuthoredVehicle, model: &ObjectModel, grid: &Grid) -> Self {
        let part = PartId::at(0);
        let strength = strength_of(model.runtime_asset.part_material(part));
        let positions_of = |ends: [u32; 2]| ends.map(|node| authored.positions[node as usize]);
        let length_of = |ends: [u32; 2]| {
            let [from, to] = positions_of(ends);
            from.distance(to).max(1e-4)
        };
        let total_length: f64 = authored.beams.iter().map(|beam| length_of(beam.ends)).sum();

        let mut beams = Vec::new();
        let mut zones = Vec::new();
        for (index, beam) in authored.beams.iter().enumerate() {
            let length = length_of(beam.ends);
            beams.push(Beam {
                stiffness: beam.spring as f32,
                damping: beam.damping as f32,
                breaking_force: (strength * beam.strength) as f32,
                slack_until: beam.slack.map(|share| ((1.0 + share) * length) as f32),
                ..bare_beam(beam.ends, length)
            });

            let bounds = Bounds::around(positions_of(beam.ends)).grown(BEAM_GIRTH);
            let mut zone = Zone::new(bounds, length / total_length, vec![(part, 1.0)], grid);
            zone.beams.push(ZoneBeam {
                beam: index,
                weight: 1.0,
                yield_force: (strength * beam.deform).min(1e30),
            });
            zones.push(zone);
        }

        let mut nodes = MassNodes::at_rest(&authored.positions, &authored.masses);
        nodes.fixed = authored.fixed_nodes.iter().copied().collect();
        Self {
            nodes,
            beams: Beams::new(beams),
            corners: Corners::new(Vec::new(), Vec3A::ONE),
            zones,
        }
    }
}
