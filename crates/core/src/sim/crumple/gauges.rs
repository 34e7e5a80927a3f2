//! What a crash test would measure: the cabin's motion, and how far things are pushed in.

use blastlab_geometry::{Bounds, NodeWeights, Skeleton};
use glam::{DVec3, Vec3, Vec3A, dvec3};

use super::{beams::Beams, nodes::MassNodes};
use crate::sections::Grid;

/// The cabin, as shares of the vehicle's width, length and height. No mesh says where its cabin is.
const CABIN: Bounds = Bounds { min: dvec3(0.08, 0.3, 0.25), max: dvec3(0.92, 0.7, 0.92) };
/// The stretch of the vehicle's length whose mean motion counts as the cabin's.
const SEATS: std::ops::RangeInclusive<f64> = 0.4..=0.72;
/// Each wall of the cabin has this many probes along each of its sides.
const PROBES_PER_SIDE: u8 = 7;
/// A patch is at a side of the vehicle's box if it is further from the middle than this share of the size.
const OUTERMOST: f64 = 0.47;

/// The readings of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    /// The cabin's velocity as the tick begins, and after each of its rounds, in m/s.
    pub cabin: [Vec3; Readings::ROUNDS + 1],
    /// The deepest dent in the skin since the latest impact began, in metres.
    pub crush: f32,
    /// What will stay of it. A bumper that still leans on an obstacle has yet to spring back.
    pub lasting_crush: f32,
    /// As `crush`, for the walls of the cabin.
    pub intrusion: f32,
    /// A count that grows whenever the vehicle is sent on its way to a crash, which ends the impact before.
    pub launches: u32,
}

impl Readings {
    /// The number of equal parts of a tick.
    pub const ROUNDS: usize = 10;
}

/// A point at which the depth of a dent is measured.
struct DepthProbe {
    binding: NodeWeights,
    inward: Vec3A,
}

pub(super) struct Gauges {
    pub readings: Readings,
    /// The index of each node at the seats, with its share of those nodes' mass.
    seat_nodes: Vec<(usize, f32)>,
    skin_probes: Vec<DepthProbe>,
    cabin_probes: Vec<DepthProbe>,
    /// The direction of the vehicle's rear, and how far each node lies that way from the middle.
    rearward: Vec3A,
    node_offsets: Vec<f32>,
    /// The vehicle's length. No dent is deeper, although a node that is torn off may fly further.
    deepest_dent: f32,
    /// Each node's displacement when the latest impact began.
    zero: Vec<Vec3A>,
}

impl Gauges {
    pub fn new(skeleton: &Skeleton, nodes: &MassNodes, grid: &Grid) -> Self {
        Self {
            readings: Readings::default(),
            seat_nodes: seat_nodes(skeleton, nodes, grid),
            skin_probes: skin_probes(skeleton, grid),
            cabin_probes: cabin_probes(skeleton, grid),
            rearward: grid.axes().y_axis.as_vec3a(),
            node_offsets: skeleton.nodes.iter().map(|&node| grid.to_local(node).y as f32).collect(),
            deepest_dent: DVec3::from(grid.size()).max_element() as f32,
            zero: vec![Vec3A::ZERO; nodes.masses.len()],
        }
    }

    /// Records the cabin's velocity after `round` rounds of the tick.
    pub fn sample_cabin(&mut self, round: usize, nodes: &MassNodes) {
        let terms = self.seat_nodes.iter().map(|&(node, share)| nodes.velocities[node] * share);
        self.readings.cabin[round] = terms.sum::<Vec3A>().into();
    }

    /// Measures from these displacements of the nodes from now on.
    pub fn set_zero(&mut self, displacements: &[Vec3A]) {
        self.zero.copy_from_slice(displacements);
    }

    /// Updates the crush and the intrusion.
    pub fn measure(&mut self, displacements: &[Vec3A], beams: &Beams) {
        let mut since_zero: Vec<Vec3A> =
            displacements.iter().zip(&self.zero).map(|(now, zero)| now - zero).collect();
        self.readings.crush = self.deepest(&self.skin_probes, &since_zero);
        self.readings.intrusion = self.deepest(&self.cabin_probes, &since_zero);

        // Each beam along the vehicle will push its outer node back by what it regains.
        for (beam, regained) in beams.given_way() {
            let [from, to] = beam.ends.map(|node| self.node_offsets[node as usize]);
            if (to - from).abs() > 0.99 * beam.length {
                let outer = beam.ends[usize::from(to.abs() > from.abs())];
                since_zero[outer as usize] += self.rearward * (from + to).signum() * regained;
            }
        }
        self.readings.lasting_crush =
            self.deepest(&self.skin_probes, &since_zero).min(self.readings.crush);
    }

    fn deepest(&self, probes: &[DepthProbe], displacements: &[Vec3A]) -> f32 {
        let depth_at = |probe: &DepthProbe| probe.binding.blend(displacements).dot(probe.inward);
        probes.iter().map(depth_at).fold(0.0, f32::max).min(self.deepest_dent)
    }
}

/// The nodes at the seats, or all nodes if none is there, each with its share of their mass.
fn seat_nodes(skeleton: &Skeleton, nodes: &MassNodes, grid: &Grid) -> Vec<(usize, f32)> {
    let length = grid.size()[1];
    let is_at_the_seats = |&node: &usize| {
        nodes.masses[node] > 0.0
            && SEATS.contains(&(grid.to_local(skeleton.nodes[node]).y / length + 0.5))
    };
    let mut chosen: Vec<usize> = (0..nodes.masses.len()).filter(is_at_the_seats).collect();
    if chosen.is_empty() {
        chosen.extend(0..nodes.masses.len());
    }

    let total_mass: f32 = chosen.iter().map(|&node| nodes.masses[node]).sum();
    chosen.into_iter().map(|node| (node, nodes.masses[node] / total_mass)).collect()
}

/// A square grid of probes on each of the cabin's six walls.
fn cabin_probes(skeleton: &Skeleton, grid: &Grid) -> Vec<DepthProbe> {
    let share_at = |step: u8| (f64::from(step) + 0.5) / f64::from(PROBES_PER_SIDE);
    let mut probes = Vec::new();
    for axis in 0..3 {
        for end in [0.0, 1.0] {
            let inward = (grid.axes().col(axis) * (1.0 - 2.0 * end)).as_vec3a();
            for step in 0..PROBES_PER_SIDE * PROBES_PER_SIDE {
                let mut in_cabin = DVec3::splat(end);
                in_cabin[(axis + 1) % 3] = share_at(step % PROBES_PER_SIDE);
                in_cabin[(axis + 2) % 3] = share_at(step / PROBES_PER_SIDE);
                let point = grid.to_world(
                    (CABIN.min + CABIN.size() * in_cabin - 0.5) * DVec3::from(grid.size()),
                );
                probes.push(DepthProbe { binding: skeleton.bind(point), inward });
            }
        }
    }
    probes
}

/// A probe against the normal of every patch. Patches at the sides, ends and top of the vehicle's box
/// are also measured straight inwards, because a pointed nose has no patch that faces the front.
fn skin_probes(skeleton: &Skeleton, grid: &Grid) -> Vec<DepthProbe> {
    let mut probes = Vec::new();
    for patch in &skeleton.patches {
        let mut add_probe = |outward: DVec3| {
            probes.push(DepthProbe { binding: patch.binding, inward: -outward.as_vec3a() })
        };
        // The lower limit on Z leaves out the underside.
        let from_middle =
            (grid.to_local(patch.position) / DVec3::from(grid.size())).max(dvec3(-1.0, -1.0, 0.0));
        for axis in 0..3 {
            if from_middle[axis].abs() > OUTERMOST {
                add_probe(grid.axes().col(axis) * from_middle[axis].signum());
            }
        }
        add_probe(patch.normal);
    }
    probes
}
