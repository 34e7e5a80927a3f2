//! Keeps a lattice's cells from turning inside out, which their beams alone would let them do.

use glam::Vec3A;

use super::nodes::Nodes;

/// The share of its volume at which a corner begins to resist, and the least that it yields to.
const ONSET: f32 = 0.3;
const DENSEST: f32 = 0.05;
/// A cell with a corner below this share may reach the onset before it is next looked at.
const WATCHED: f32 = 0.55;

pub(super) struct CellCorners {
    nodes: [u32; 8],
    /// Each in joules for the whole of a corner's volume.
    stiffness: f32,
    pub yields_at: f32,
    /// By corner, the share of its volume below which it resists.
    limits: [f32; 8],
    /// As [`super::beams::Beams::crush`].
    pub crush: f32,
}

pub(super) struct Corners {
    pub cells: Vec<CellCorners>,
    /// Of every cell.
    size: Vec3A,
    watched: Vec<usize>,
}

impl CellCorners {
    pub fn new(nodes: [u32; 8], stiffness: f64, yields_at: f64) -> Self {
        let (stiffness, yields_at) = (stiffness as f32, yields_at as f32);
        Self { nodes, stiffness, yields_at, limits: [ONSET; 8], crush: 0.0 }
    }
}

/// The three edges that meet at a corner, each along the way that its axis points.
#[inline]
fn edges_at(places: &[Vec3A; 8], corner: usize) -> [Vec3A; 3] {
    let edge = |bit: usize| places[corner | bit] - places[corner & !bit];
    [edge(1), edge(2), edge(4)]
}

impl Corners {
    pub fn new(cells: Vec<CellCorners>, size: Vec3A) -> Self {
        Self { cells, size, watched: Vec::new() }
    }

    pub fn look_for_squeezed(&mut self, nodes: &Nodes) {
        let least = WATCHED * self.size.element_product();
        let is_squeezed = |&cell: &usize| {
            let places = self.cells[cell].nodes.map(|it| nodes.places[it as usize]);
            (0..8).map(|it| edges_at(&places, it)).any(|[x, y, z]| x.dot(y.cross(z)) < least)
        };
        self.watched = (0..self.cells.len()).filter(is_squeezed).collect();
    }

    /// Adds their forces.
    pub fn push(&mut self, nodes: &mut Nodes) {
        let per_volume = self.size.element_product().recip();
        for &cell in &self.watched {
            let cell = &mut self.cells[cell];
            let places = cell.nodes.map(|it| nodes.places[it as usize]);
            for (corner, limit) in cell.limits.iter_mut().enumerate() {
                let [x, y, z] = edges_at(&places, corner);
                let share = x.dot(y.cross(z)) * per_volume;
                if share >= *limit {
                    continue;
                }
                let slopes = [y.cross(z), z.cross(x), x.cross(y)].map(|it| it * per_volume);
                // A cell that is spread wide would be too stiff for the step.
                let spread =
                    Vec3A::from(slopes.map(Vec3A::length_squared)).dot(self.size * self.size) / 3.0;
                let stiffness = cell.stiffness / spread.max(1.0);
                // It yields at a pressure that grows with how far it has yielded.
                let balanced =
                    (stiffness * share + cell.yields_at * ONSET) / (stiffness + cell.yields_at);
                let lowered = balanced.max(DENSEST).min(*limit);
                cell.crush += (ONSET - lowered) * (*limit - lowered);
                *limit = lowered;
                for (bit, slope) in [1, 2, 4].into_iter().zip(slopes) {
                    let force = slope * (stiffness * (lowered - share));
                    nodes.forces[cell.nodes[corner | bit] as usize] += force;
                    nodes.forces[cell.nodes[corner & !bit] as usize] -= force;
                }
            }
        }
    }
}
