//! The structures that both solvers get, and the residual that both are judged by.

use blastlab_runtime::stress_solver::{Load, SolverBond};
use glam::{DVec3, IVec3, dvec3};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64;

/// The load on each node. All nodes weigh the same, since the peer assumes that they do.
pub const WEIGHT: Load = Load { linear: dvec3(0.0, 0.0, -9.81), angular: DVec3::ZERO };

pub struct BondNetwork {
    pub name: &'static str,
    pub centers: Vec<DVec3>,
    pub bonds: Vec<SolverBond>,
}

impl BondNetwork {
    /// A lattice of unit cubes, whose first layer along `fixed_axis` is the world.
    ///
    /// Each cube is moved by up to a quarter in every direction. Otherwise all columns would be
    /// alike, and the problem trivial.
    pub fn lattice(name: &'static str, size: IVec3, fixed_axis: usize) -> Self {
        let strides = [1, size.x, size.x * size.y];
        let cell_at = |index: i32| {
            IVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
        };
        let cells: Vec<IVec3> = (0..size.element_product()).map(cell_at).collect();
        let mut random = Pcg64::seed_from_u64(1);
        let mut jitter = || DVec3::from(std::array::from_fn(|_| random.random_range(-0.25..0.25)));
        let points: Vec<DVec3> = cells.iter().map(|cell| cell.as_dvec3() + jitter()).collect();

        let mut centers = Vec::new();
        let mut bonds = Vec::new();
        // A cell of the world has no node.
        let mut node_of_cell = vec![None; cells.len()];
        for (index, cell) in cells.iter().enumerate() {
            if cell[fixed_axis] == 0 {
                continue;
            }
            let near = centers.len();
            node_of_cell[index] = Some(near);
            centers.push(points[index]);
            for axis in (0..3).filter(|&axis| cell[axis] > 0) {
                let other = index - strides[axis] as usize;
                bonds.push(SolverBond {
                    near,
                    far: node_of_cell[other],
                    point: points[index].midpoint(points[other]),
                });
            }
        }
        Self { name, centers, bonds }
    }

    /// The mean distance from a node to its bonds.
    pub fn lever(&self) -> f64 {
        let arms = self
            .bonds
            .iter()
            .flat_map(|bond| nodes_of(bond).map(|node| self.centers[node].distance(bond.point)));
        arms.clone().sum::<f64>() / arms.count() as f64
    }

    /// One bond in a hundred, in rising order, chosen so that every node keeps at least two.
    pub fn bonds_to_break(&self) -> Vec<usize> {
        let mut degrees = vec![0_u32; self.centers.len()];
        for node in self.bonds.iter().flat_map(nodes_of) {
            degrees[node] += 1;
        }

        let mut candidates: Vec<usize> = (0..self.bonds.len()).collect();
        candidates.shuffle(&mut Pcg64::seed_from_u64(2));
        let mut chosen = Vec::new();
        for index in candidates {
            let bond = &self.bonds[index];
            if nodes_of(bond).all(|node| degrees[node] > 2) {
                chosen.push(index);
                for node in nodes_of(bond) {
                    degrees[node] -= 1;
                }
            }
        }
        chosen.truncate(self.bonds.len() / 100);
        chosen.sort_unstable();
        chosen
    }

    /// The root mean square of the nodes' imbalance, as a share of their weight. It is worked out from
    /// nothing but the load that a solver gives for each bond, by the bond's index.
    pub fn residual(&self, carried: impl IntoIterator<Item = (usize, Load)>) -> f64 {
        let mut imbalances = vec![WEIGHT; self.centers.len()];
        for (index, load) in carried {
            let bond = &self.bonds[index];
            for (node, sign) in nodes_of(bond).zip([1.0, -1.0]) {
                let arm = bond.point - self.centers[node];
                imbalances[node].linear -= load.linear * sign;
                imbalances[node].angular -= (load.angular + arm.cross(load.linear)) * sign;
            }
        }
        let lever = self.lever();
        let squares = imbalances
            .iter()
            .map(|load| load.linear.length_squared() + (load.angular / lever).length_squared());
        (squares.sum::<f64>() / imbalances.len() as f64).sqrt() / WEIGHT.linear.length()
    }
}

/// The bond's near node, and then its far one unless that is the world.
fn nodes_of(bond: &SolverBond) -> impl Iterator<Item = usize> + Clone + use<> {
    std::iter::once(bond.near).chain(bond.far)
}
