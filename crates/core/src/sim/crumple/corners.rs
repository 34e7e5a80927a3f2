//! Keeps a lattice's cells from turning inside out, which their beams alone would let them do.

use glam::Vec3A;

use super::nodes::MassNodes;

/// A corner begins to resist when it is squeezed to this share of its volume.
const ONSET: f32 = 0.3;
/// A corner does not yield below this share of its volume.
const DENSEST: f32 = 0.05;
/// A cell with a corner below this share may reach the onset before it is next looked at.
const WATCHED: f32 = 0.55;

/// The eight corners of one cell. The volume of a corner is that which its three edges span.
pub(super) struct CellCorners {
    nodes: [u32; 8],
    /// This and the next are pressures times the whole of a corner's volume, in joules.
    stiffness: f32,
    yield_energy: f32,
    /// For each corner, the share of its volume below which it resists. Yielding lowers it.
    limits: [f32; 8],
    /// The corners' plastic work, on the scale of [`super::beams::Beams::crush`].
    pub crush: f32,
}

pub(super) struct Corners {
    pub cells: Vec<CellCorners>,
    /// The undamaged size, which all cells share.
    size: Vec3A,
    /// The indices of the cells that are squeezed enough to need looking at in every step.
    watched: Vec<usize>,
}

impl CellCorners {
    pub fn new(nodes: [u32; 8], stiffness: f64, yield_energy: f64) -> Self {
        Self {
            nodes,
            stiffness: stiffness as f32,
            yield_energy: yield_energy as f32,
            limits: [ONSET; 8],
            crush: 0.0,
        }
    }
}

/// The three edges that meet at a corner, each along the way that its axis points.
#[inline]
fn edges_at(positions: &[Vec3A; 8], corner: usize) -> [Vec3A; 3] {
    let edge = |bit: usize| positions[corner | bit] - positions[corner & !bit];
    [edge(1), edge(2), edge(4)]
}

impl Corners {
    pub fn new(cells: Vec<CellCorners>, size: Vec3A) -> Self {
        Self { cells, size, watched: Vec::new() }
    }

    pub fn look_for_squeezed(&mut self, nodes: &MassNodes) {
        let least = WATCHED * self.size.element_product();
        let is_squeezed = |&cell: &usize| {
            let positions = self.cells[cell].nodes.map(|node| nodes.positions[node as usize]);
            (0..8)
                .map(|corner| edges_at(&positions, corner))
                .any(|[x, y, z]| x.dot(y.cross(z)) < least)
        };
        self.watched = (0..self.cells.len()).filter(is_squeezed).collect();
    }

    /// Adds the squeezed corners' forces to the nodes.
    pub fn add_forces(&mut self, nodes: &mut MassNodes) {
        let per_volume = self.size.element_product().recip();
        for &cell in &self.watched {
            let cell = &mut self.cells[cell];
            let positions = cell.nodes.map(|node| nodes.positions[node as usize]);
            for (corner, limit) in cell.limits.iter_mut().enumerate() {
                let [x, y, z] = edges_at(&positions, corner);
                let share = x.dot(y.cross(z)) * per_volume;
                if share >= *limit {
                    continue;
                }

                // How the share of the volume changes with each of the three edges.
                let gradients =
                    [y.cross(z), z.cross(x), x.cross(y)].map(|gradient| gradient * per_volume);
                // A cell that is spread wide would be too stiff for the step.
                let spread = Vec3A::from(gradients.map(Vec3A::length_squared))
                    .dot(self.size * self.size)
                    / 3.0;
                let stiffness = cell.stiffness / spread.max(1.0);

                // The corner yields at a pressure that grows with how far it has yielded.
                let balanced = (stiffness * share + cell.yield_energy * ONSET)
                    / (stiffness + cell.yield_energy);
                let lowered = balanced.max(DENSEST).min(*limit);
                cell.crush += (ONSET - lowered) * (*limit - lowered);
                *limit = lowered;

                for (bit, gradient) in [1, 2, 4].into_iter().zip(gradients) {
                    let force = gradient * (stiffness * (lowered - share));
                    nodes.forces[cell.nodes[corner | bit] as usize] += force;
                    nodes.forces[cell.nodes[corner & !bit] as usize] -= force;
                }
            }
        }
    }
}
