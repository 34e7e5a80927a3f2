//! The solver against a dense direct solve, the equations of balance, and the statics of a beam.

use blastlab_geometry::{BuiltIn, Chunk, Fracture, Pattern, Shape};
use blastlab_runtime::{ChunkId, stress_solver::*};
use glam::{DVec3, dvec3};
use petgraph::unionfind::UnionFind;
use rapier3d::na::{DMatrix, DVector};

const LEVER: f64 = 0.3;

struct LoadedNetwork {
    centers: Vec<DVec3>,
    bonds: Vec<SolverBond>,
    /// The indices of the bonds that are not cut.
    intact: Vec<usize>,
    loads: Vec<Load>,
    solver: StressSolver,
}

impl LoadedNetwork {
    fn new(centers: Vec<DVec3>, bonds: Vec<SolverBond>, loads: Vec<Load>) -> Self {
        Self {
            solver: StressSolver::new(&centers, &bonds, LEVER),
            intact: (0..bonds.len()).collect(),
            centers,
            bonds,
            loads,
        }
    }

    /// A fractured shape with a load on its highest chunk. If the shape has no anchors, its first
    /// chunk gets the load that balances this one.
    fn of_shape(shape: Shape, chunk_count: u32) -> Self {
        let recipe = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, chunk_count));
        let asset = recipe.build(5, &Default::default()).unwrap();
        let centers: Vec<DVec3> = asset.support_chunks().iter().map(Chunk::centroid).collect();
        let bonds = asset.bonds().iter().map(|bond| SolverBond {
            near: bond.chunk.index(),
            far: bond.other.map(ChunkId::index),
            point: bond.centroid,
        });

        let top =
            (0..centers.len()).max_by(|&a, &b| centers[a].z.total_cmp(&centers[b].z)).unwrap();
        let load = Load { linear: dvec3(30.0, 100.0, -20.0), angular: dvec3(5.0, 0.0, 9.0) };
        let mut loads = vec![Load::default(); centers.len()];
        loads[top] = load;
        if asset.anchor_count() == 0 {
            loads[0].linear -= load.linear;
            loads[0].angular -= load.angular + (centers[top] - centers[0]).cross(load.linear);
        }
        Self::new(centers, bonds.collect(), loads)
    }

    /// Cuts every seventh bond, unless it is needed to keep the network connected.
    fn damage(&mut self) {
        let world = self.centers.len();
        let mut connected = UnionFind::new(world + 1);
        self.intact.retain(|&index| {
            let SolverBond { near, far, .. } = self.bonds[index];
            let is_in_spanning_tree = connected.union(near, far.unwrap_or(world));
            let stays = is_in_spanning_tree || index % 7 != 0;
            if !stays {
                self.solver.cut(index);
            }
            stays
        });
    }

    /// Returns the unknowns x: P and Q/ℓ of each intact bond.
    fn solve(&mut self, deflection: &mut Deflection, tolerance: f64) -> DVector<f64> {
        self.solver.solve(
            &self.loads,
            deflection,
            StoppingCriteria { tolerance, iteration_cap: 180 },
        );
        stacked(self.intact.iter().map(|&bond| self.solver.bond_load(bond, deflection)))
    }

    /// The matrix B of the balance equations, as the rules state them.
    fn balance_matrix(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(6 * self.centers.len(), 6 * self.intact.len());
        for (position, &index) in self.intact.iter().enumerate() {
            let bond = self.bonds[index];
            for (node, sign) in std::iter::once(bond.near).chain(bond.far).zip([1.0, -1.0]) {
                let arm = (bond.point - self.centers[node]) / LEVER;
                let mut block = matrix.view_mut((6 * node, 6 * position), (6, 6));
                block.fill_diagonal(sign);
                for (column, axis) in DVec3::AXES.into_iter().enumerate() {
                    for row in 0..3 {
                        block[(3 + row, column)] = sign * arm.cross(axis)[row];
                    }
                }
            }
        }
        matrix
    }

    /// The solution of least norm, by a Cholesky factorisation of B Bᵀ.
    fn direct_solution(&self) -> DVector<f64> {
        // Without an anchor, one node's balance follows from that of the others.
        let is_free = self.bonds.iter().all(|bond| bond.far.is_some());
        let redundant_rows = if is_free { 6 } else { 0 };
        let balance = self.balance_matrix().remove_rows(0, redundant_rows);
        let loads = stacked(self.loads.iter().copied()).remove_rows(0, redundant_rows);
        balance.transpose() * (&balance * balance.transpose()).cholesky().unwrap().solve(&loads)
    }
}

/// One long vector, with each load's force and then its moment over ℓ.
fn stacked(loads: impl Iterator<Item = Load>) -> DVector<f64> {
    let vectors = loads.flat_map(|load| [load.linear, load.angular / LEVER]);
    DVector::from_vec(vectors.flat_map(|vector| vector.to_array()).collect())
}

#[test]
fn the_answer_is_the_least_one_that_a_direct_solve_gives_before_and_after_damage() {
    for shape in [Shape::Wall, Shape::Tower, Shape::Sedan] {
        let mut network = LoadedNetwork::of_shape(shape, 24);
        let mut deflection = Deflection::default();
        for _ in 0..2 {
            let least = network.direct_solution();
            let error = (network.solve(&mut deflection, 1e-9) - &least).norm() / least.norm();
            assert!(error < 1e-7, "{error} for {shape:?}");
            network.damage();
        }
        assert!(network.intact.len() < network.bonds.len());
    }
}

#[test]
fn the_residual_is_the_true_imbalance() {
    let mut network = LoadedNetwork::of_shape(Shape::Wall, 60);
    network.damage();
    let mut deflection = Deflection::default();
    let carried = network.solve(&mut deflection, 1e-3);

    let loads = stacked(network.loads.iter().copied());
    let imbalance = network.balance_matrix() * carried - &loads;
    assert!(deflection.residual < 1e-3 && deflection.residual > 1e-6);
    assert!((imbalance.norm() / loads.norm() / deflection.residual - 1.0).abs() < 1e-6);
}

#[test]
fn large_assets_take_few_iterations_and_give_the_same_bits_without_simd() {
    for shape in Shape::ALL {
        let mut network = LoadedNetwork::of_shape(shape, 2000);
        network.damage();
        let [with_simd, without_simd] = [true, false].map(|uses_simd| {
            network.solver.uses_simd = uses_simd;
            let mut deflection = Deflection::default();
            let answer = network.solve(&mut deflection, 1e-3);
            let iterations = deflection.iterations;
            assert!(deflection.residual < 1e-3 && iterations < 60, "{iterations} for {shape:?}");
            answer.map(f64::to_bits)
        });
        assert_eq!(with_simd, without_simd);
    }
}

/// A beam of 63 × 2 × 2 cubes along X, each with a weight of 1. Its first four bonds are its root.
fn cantilever() -> LoadedNetwork {
    const NODES: usize = 252;
    // Bit 0 of a node's index is its Y, bit 1 its Z, and the rest its layer.
    let center =
        |node: usize| dvec3((node / 4 + 1) as f64, (node % 2) as f64, (node / 2 % 2) as f64);
    let bond = |near: usize, far: Option<usize>, axis: DVec3| SolverBond {
        near,
        far,
        point: center(near) - axis / 2.0,
    };

    let mut bonds: Vec<SolverBond> =
        (0..NODES).map(|node| bond(node, node.checked_sub(4), DVec3::X)).collect();
    for (bit, axis) in [(1, DVec3::Y), (2, DVec3::Z)] {
        for node in (0..NODES).filter(|node| node & bit != 0) {
            bonds.push(bond(node, Some(node - bit), axis));
        }
    }
    let weight = Load { linear: DVec3::NEG_Z, angular: DVec3::ZERO };
    LoadedNetwork::new((0..NODES).map(center).collect(), bonds, vec![weight; NODES])
}

#[test]
fn a_long_cantilever_converges_on_the_statics() {
    let mut beam = cantilever();
    let mut deflection = Deflection::default();
    beam.solve(&mut deflection, 1e-6);

    let mut force = 0.0;
    let mut moment = 0.0;
    for root_bond in 0..4 {
        let load = beam.solver.bond_load(root_bond, &deflection);
        force += load.linear.z;
        moment += (load.angular + beam.bonds[root_bond].point.cross(load.linear)).y;
    }
    // The centre of mass is at X = 32.
    assert!((force / -252.0 - 1.0).abs() < 1e-5, "{force}");
    assert!((moment / (252.0 * 32.0) - 1.0).abs() < 1e-5, "{moment}");
}
