//! Keeps a JBeam vehicle from folding through itself.
//!
//! The game has collision between a vehicle's own nodes and triangles for that. Beams alone let a
//! roof swing down past the doors without any of them getting shorter. A *wedge* is the space between
//! three beams that leave a node nearly at right angles, and resists being flattened as the corner of
//! a lattice's cell does.

use glam::Vec3A;

use super::{linkages::BeamState, nodes::MassNodes};

/// A wedge begins to resist when it is flattened to this share of its volume. With much less, a roof
/// is on the doors before anything holds it. With more, a nose is so stiff that the cabin folds instead.
const ONSET: f32 = 0.5;
/// A wedge below this share may reach the onset before it is next looked at.
const WATCHED: f32 = 0.75;
/// How many wedges a node has, if its beams allow. It is as many as meet at a node of a lattice.
const WEDGES_PER_NODE: usize = 8;
/// A wedge does not yield below this share of its volume.
const DENSEST: f32 = 0.05;
/// Three beams make a wedge only if they span this share of what they would at right angles.
const LEAST_SQUARENESS: f32 = 0.5;
/// A node's wedges are sought among this many of its shortest beams.
const MOST_CANDIDATES: usize = 14;
/// The wedges that may soon resist are looked for once in this many steps.
const STEPS_BETWEEN_SEARCHES: u32 = 16;
/// The share of its overshoot that a wedge undoes in one step. Many can act on one node.
const FIRMNESS: f32 = 0.05;

struct Wedge {
    /// The node, and the far ends of the three beams.
    nodes: [usize; 4],
    beams: [usize; 3],
    /// One over the undamaged triple product of the beams.
    inverse_volume: f32,
    /// How readily the undamaged wedge's volume gives to a pressure: its nodes' squared gradients
    /// over their masses.
    mobility: f32,
    /// The share of its volume below which the wedge resists. Yielding lowers it.
    limit: f32,
}

#[derive(Default)]
pub(super) struct Wedges {
    all: Vec<Wedge>,
    /// The indices of the wedges that are flat enough to need looking at in every step.
    watched: Vec<usize>,
    steps: u32,
}

impl Wedge {
    fn edges(&self, positions: &[Vec3A]) -> [Vec3A; 3] {
        [1, 2, 3].map(|end| positions[self.nodes[end]] - positions[self.nodes[0]])
    }

    /// The share of its volume that the wedge has left.
    fn volume_left(&self, positions: &[Vec3A]) -> f32 {
        let [a, b, c] = self.edges(positions);
        a.dot(b.cross(c)) * self.inverse_volume
    }

    /// How that share changes as each of the four nodes moves.
    fn gradients(&self, positions: &[Vec3A]) -> [Vec3A; 4] {
        let [a, b, c] = self.edges(positions);
        let [a, b, c] = [b.cross(c), c.cross(a), a.cross(b)].map(|face| face * self.inverse_volume);
        [-(a + b + c), a, b, c]
    }

    fn mobility_at(&self, gradients: &[Vec3A; 4], masses: &[f32]) -> f32 {
        let terms = gradients.iter().zip(self.nodes);
        terms.map(|(gradient, node)| gradient.length_squared() / masses[node]).sum()
    }
}

impl Wedges {
    /// `beams` has the index and the ends of each beam that is part of the structure.
    pub fn new(beams: impl Iterator<Item = (usize, [u32; 2])>, nodes: &MassNodes) -> Self {
        let mut neighbours = vec![Vec::new(); nodes.positions.len()];
        for (beam, ends) in beams {
            let [from, to] = ends.map(|node| node as usize);
            neighbours[from].push((beam, to));
            neighbours[to].push((beam, from));
        }
        let mut all = Vec::new();
        for (node, neighbours) in neighbours.into_iter().enumerate() {
            all.extend(wedges_at(node, neighbours, nodes));
        }
        Self { all, ..Self::default() }
    }

    /// Removes the wedges of a beam that has broken.
    pub fn forget_beam(&mut self, beam: usize) {
        self.all.retain(|wedge| !wedge.beams.contains(&beam));
        self.watched.clear();
        self.steps = 0;
    }

    /// Adds the forces for a step at `step_rate` steps a second. A wedge that yields adds to its
    /// beams' `crush`.
    pub fn add_forces(
        &mut self,
        beam_at: impl Fn(usize) -> BeamState,
        crush: &mut [f32],
        nodes: &mut MassNodes,
        step_rate: f32,
    ) {
        if self.steps.is_multiple_of(STEPS_BETWEEN_SEARCHES) {
            let is_flat = |&wedge: &usize| self.all[wedge].volume_left(&nodes.positions) < WATCHED;
            self.watched = (0..self.all.len()).filter(is_flat).collect();
        }
        self.steps = self.steps.wrapping_add(1);

        for &index in &self.watched {
            let wedge = &mut self.all[index];
            let overshoot = wedge.limit - wedge.volume_left(&nodes.positions);
            if overshoot <= 0.0 {
                continue;
            }
            let gradients = wedge.gradients(&nodes.positions);
            let mobility = wedge.mobility_at(&gradients, &nodes.masses).max(wedge.mobility);
            let stiffness = FIRMNESS * step_rate * step_rate / mobility;

            // The wedge is as strong as its weakest beam, and hardens as a beam does.
            let beams = wedge.beams.map(&beam_at);
            let works = beams.iter().map(|beam| beam.yield_force * beam.length);
            let strength = works.fold(f32::MAX, f32::min);
            let hardening = (ONSET / wedge.limit).powi(2);
            let excess = overshoot - strength * hardening / stiffness;
            let yielded = excess.min(wedge.limit - DENSEST).max(0.0);
            wedge.limit -= yielded;
            for beam in wedge.beams {
                crush[beam] += yielded * hardening / 3.0;
            }

            let pressure = stiffness * (overshoot - yielded);
            for (node, gradient) in wedge.nodes.into_iter().zip(gradients) {
                nodes.forces[node] += gradient * pressure;
            }
        }
    }
}

/// The squarest wedges at a node. `neighbours` has each of its beams, with the node at the far end.
fn wedges_at(node: usize, mut neighbours: Vec<(usize, usize)>, nodes: &MassNodes) -> Vec<Wedge> {
    let edge_to = |other: usize| nodes.positions[other] - nodes.positions[node];
    neighbours.sort_by(|a, b| edge_to(a.1).length().total_cmp(&edge_to(b.1).length()));
    neighbours.truncate(MOST_CANDIDATES);

    let mut candidates = Vec::new();
    for third in 0..neighbours.len() {
        for second in 0..third {
            for first in 0..second {
                let chosen = [first, second, third].map(|index| neighbours[index]);
                let [a, b, c] = chosen.map(|(_, other)| edge_to(other));
                let volume = a.dot(b.cross(c));
                let squareness = volume.abs() / (a.length() * b.length() * c.length());
                if squareness >= LEAST_SQUARENESS {
                    let wedge = Wedge {
                        nodes: [node, chosen[0].1, chosen[1].1, chosen[2].1],
                        beams: chosen.map(|(beam, _)| beam),
                        inverse_volume: volume.recip(),
                        mobility: 0.0,
                        limit: ONSET,
                    };
                    candidates.push((squareness, wedge));
                }
            }
        }
    }
    candidates.sort_by(|(a, _), (b, _)| b.total_cmp(a));

    // Wedges that tie with the last one are kept too, or a symmetric vehicle would lean to one side.
    let least =
        candidates.get(WEDGES_PER_NODE - 1).map_or(0.0, |(squareness, _)| squareness - 1e-5);
    let kept = candidates
        .into_iter()
        .take(2 * WEDGES_PER_NODE)
        .filter(|&(squareness, _)| squareness >= least);
    kept.map(|(_, wedge)| {
        let mobility = wedge.mobility_at(&wedge.gradients(&nodes.positions), &nodes.masses);
        Wedge { mobility, ..wedge }
    })
    .collect()
}
