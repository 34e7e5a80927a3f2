//! Gives a JBeam vehicle the masses and the beams that its files have.

use blastlab_geometry::{AuthoredVehicle, Bounds};
use blastlab_runtime::{ChunkId, GRAVITY, PartId};
use glam::Vec3A;

use super::{
    beams::{Beam, Beams},
    corners::Corners,
    fittings::Fittings,
    linkages::MovingLinkages,
    nodes::MassNodes,
    structure::{BeamStructure, bare_beam},
    tuning::strength_of,
    wedges::Wedges,
    zones::{Zone, ZoneBeam},
};
use crate::{sections::Grid, sim::model::ObjectModel};

/// The damage of a JBeam vehicle's beam is spread this far round it, in metres.
const BEAM_GIRTH: f64 = 0.02;

/// The most strain that a beam of the frame takes without yielding. The game's step allows only soft
/// springs between light nodes, so a mod's beams reach `beamDeform` at strains of 2 to 25 %, or never.
/// As springs they would give a crash back, and show no damage. The strongest steel in a car has this.
const ELASTIC_STRAIN: f64 = 0.005;
/// No beam yields early until those across the vehicle together carry this many times its weight,
/// which is the peak of a real car's crash at 56 km/h. So a few sound beams keep their strength.
const CARRIED_WEIGHTS: f64 = 40.0;
/// Nor does a beam yield early under this share of the weight, which a suspension's arm may have to carry.
const LEAST_CARRIED: f64 = 0.15;
/// The share of its stiffness with which a beam hardens from its first yield to its `beamDeform`.
const STIFFENING: f64 = 0.01;

impl BeamStructure {
    /// The material scales the forces at which the file's beams yield and break.
    pub(super) fn of_jbeam(authored: &AuthoredVehicle, model: &ObjectModel, grid: &Grid) -> Self {
        let positions_of = |ends: [u32; 2]| ends.map(|node| authored.positions[node as usize]);
        let length_of = |ends: [u32; 2]| {
            let [from, to] = positions_of(ends);
            from.distance(to).max(1e-4)
        };
        let frame = frame_beams(authored);
        let frame_length: f64 =
            frame.iter().map(|&beam| length_of(authored.beams[beam].ends)).sum();
        let beams_across = libm::cbrt(frame.len() as f64).powi(2);
        let weight = authored.mass() * GRAVITY.length();
        let carried = weight * (CARRIED_WEIGHTS / beams_across).max(LEAST_CARRIED);

        let mut beams = Vec::new();
        let mut zones = Vec::new();
        for (index, beam) in authored.beams.iter().enumerate() {
            let length = length_of(beam.ends);
            // A beam of a wheel begins at one of the wheel's own nodes.
            let part = model.asset.chunk(ChunkId::at(beam.ends[0] as usize)).part;
            let strength = strength_of(model.runtime_asset.part_material(part));
            let mut built = Beam {
                stiffness: beam.spring as f32,
                damping: beam.damping as f32,
                breaking_force: (strength * beam.strength) as f32,
                slack_until: beam.slack.map(|share| ((1.0 + share) * length) as f32),
                ..bare_beam(beam.ends, length)
            };
            // Only the frame counts as damage. Wheels and stops would water it down.
            let mut share = 0.0;
            if frame.binary_search(&index).is_ok() {
                let elastic_limit = (beam.spring * ELASTIC_STRAIN * length).max(carried);
                built.first_yield = (strength * elastic_limit) as f32;
                built.stiffening = (STIFFENING * beam.spring) as f32;
                share = length / frame_length;
            }
            beams.push(built);

            let bounds = Bounds::around(positions_of(beam.ends)).grown(BEAM_GIRTH);
            let mut zone = Zone::new(bounds, share, vec![(part, 1.0)], grid);
            zone.beams.push(ZoneBeam {
                beam: index,
                weight: 1.0,
                yield_force: (strength * beam.deform).min(1e30),
            });
            zones.push(zone);
        }
        add_mountings(&mut zones, authored, &frame, model, grid);

        let mut nodes = MassNodes::at_rest(&authored.positions, &authored.masses);
        nodes.fixed = authored.fixed_nodes.iter().copied().collect();
        let mut beams = Beams::new(beams);
        beams.fittings = Fittings {
            linkages: MovingLinkages::new(authored, &nodes),
            wedges: Wedges::new(
                frame.iter().map(|&beam| (beam, authored.beams[beam].ends)),
                &nodes,
            ),
        };
        Self { nodes, beams, corners: Corners::new(Vec::new(), Vec3A::ONE), zones }
    }
}

/// The indices of the beams that give the body its shape, in rising order. Springs, dampers, stops and wheels do not.
fn frame_beams(authored: &AuthoredVehicle) -> Vec<usize> {
    /// A beam that is softer than this share of the median is a spring or a damper.
    const SOFTEST: f64 = 0.05;
    let mut frame: Vec<usize> = (0..authored.beams.len()).collect();
    frame.retain(|&index| {
        let beam = &authored.beams[index];
        beam.slack.is_none() && beam.spring > 0.0 && authored.are_own(&beam.ends)
    });
    let mut springs: Vec<f64> = frame.iter().map(|&index| authored.beams[index].spring).collect();
    springs.sort_by(f64::total_cmp);
    let median = springs.get(springs.len() / 2).copied().unwrap_or(0.0);
    frame.retain(|&index| authored.beams[index].spring >= SOFTEST * median);
    frame
}

/// Adds a zone for each bond that holds glass or a bumper. Such a zone is no share of the structure.
/// It only follows the crush of the `frame` beams at the node that is nearest to the bond.
fn add_mountings(
    zones: &mut Vec<Zone>,
    authored: &AuthoredVehicle,
    frame: &[usize],
    model: &ObjectModel,
    grid: &Grid,
) {
    for bond in &model.asset.bonds()[authored.beams.len()..] {
        let distance = |&node: &u32| authored.positions[node as usize].distance(bond.centroid);
        let nodes = frame.iter().flat_map(|&beam| authored.beams[beam].ends);
        let node = nodes.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut nearest = frame.to_vec();
        nearest.retain(|&beam| node.is_some_and(|node| authored.beams[beam].ends.contains(&node)));

        let bounds = Bounds::around([bond.centroid]).grown(BEAM_GIRTH);
        let mut zone = Zone::new(bounds, 0.0, vec![(PartId::at(0), 1.0)], grid);
        let weight = 1.0 / nearest.len() as f64;
        zone.beams.extend(nearest.into_iter().map(|beam| ZoneBeam {
            beam,
            weight,
            yield_force: 0.0,
        }));
        zones.push(zone);
    }
}
