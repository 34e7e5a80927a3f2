use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use glam::dvec3;
use rapier3d::na::{DMatrix, DVector};

use crate::sim::stress_solver::*;
use glam::DVec3;

const LEVER: f64 = 0.3;

struct Problem {
    centers: Vec<DVec3>,
    links: Vec<SolverBond>,
    /// Those that are not cut.
    whole: Vec<usize>,
    loads: Vec<Load>,
    network: StressSolver,
}

impl Problem {
    /// The highest chunk is struck. On a free shape, the first one is struck back.
    fn new(shape: Shape, chunks: u32) -> Self {
        let asset = BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, chunks))
            .build(5, &Default::default())
            .unwrap();
        let centers: Vec<DVec3> = asset.support_chunks().iter().map(|it| it.centroid()).collect();
        let links = asset.bonds().iter().map(|it| SolverBond {
            near: it.chunk.index(),
            far: it.other.map(|it| it.index()),
            point: it.centroid,
        });
        let top =
            (0..centers.len()).max_by(|&a, &b| centers[a].z.total_cmp(&centers[b].z)).unwrap();
        let mut loads = vec![Load::default(); centers.len()];
        let Load { linear, angular } =
            Load { linear: dvec3(30.0, 100.0, -20.0), angular: dvec3(5.0, 0.0, 9.0) };
        loads[top] = Load { linear, angular };
        if asset.anchor_count() == 0 {
            loads[0].linear -= linear;
            loads[0].angular -= angular + (centers[top] - centers[0]).cross(linear);
        }
        Self::of(centers, links.collect(), loads)
    }

    fn of(centers: Vec<DVec3>, links: Vec<SolverBond>, loads: Vec<Load>) -> Self {
        Self {
            network: StressSolver::new(&centers, &links, LEVER),
            whole: (0..links.len()).collect(),
            centers,
            links,
            loads,
        }
    }

    /// Cuts every seventh link that is not the last way between its ends.
    fn damage(&mut self) {
        let mut joined = petgraph::unionfind::UnionFind::new(self.centers.len() + 1);
        self.whole.retain(|&link| {
            let SolverBond { near, far, .. } = self.links[link];
            let stays = joined.union(near, far.unwrap_or(self.centers.len())) || link % 7 != 0;
            if !stays {
                self.network.cut(link);
            }
            stays
        });
    }

    fn solve(&mut self, deflection: &mut Deflection, tolerance: f64) -> DVector<f64> {
        self.network.solve(&self.loads, deflection, Effort { tolerance, iteration_cap: 180 });
        flat(self.whole.iter().map(|&link| self.network.carried(link, deflection)))
    }

    /// The balance equations as the rules state them, for the unknowns P and Q/ℓ of each link.
    fn balance(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(6 * self.centers.len(), 6 * self.whole.len());
        for (index, link) in self.whole.iter().map(|&link| self.links[link]).enumerate() {
            for (node, sign) in std::iter::once(link.near).chain(link.far).zip([1.0, -1.0]) {
                let arm = (link.point - self.centers[node]) / LEVER;
                let mut block = matrix.view_mut((6 * node, 6 * index), (6, 6));
                block.fill_diagonal(sign);
                for (column, axis) in DVec3::AXES.into_iter().enumerate() {
                    (0..3).for_each(|row| block[(3 + row, column)] = sign * arm.cross(axis)[row]);
                }
            }
        }
        matrix
    }

    fn direct_answer(&self) -> DVector<f64> {
        // On a free shape, one node's balance follows from the others'.
        let implied = if self.links.iter().all(|it| it.far.is_some()) { 6 } else { 0 };
        let (balance, loads) = (
            self.balance().remove_rows(0, implied),
            flat(self.loads.iter().copied()).remove_rows(0, implied),
        );
        balance.transpose() * (&balance * balance.transpose()).cholesky().unwrap().solve(&loads)
    }
}

fn flat(loads: impl Iterator<Item = Load>) -> DVector<f64> {
    DVector::from_vec(
        loads.flat_map(|it| [it.linear, it.angular / LEVER]).flat_map(|it| it.to_array()).collect(),
    )
}

#[test]
fn the_answer_is_the_least_one_that_a_direct_solve_gives_before_and_after_damage() {
    for shape in [Shape::Wall, Shape::Tower, Shape::Sedan] {
        let (mut problem, mut deflection) = (Problem::new(shape, 24), Deflection::default());
        for _ in 0..2 {
            let least = problem.direct_answer();
            let error = (problem.solve(&mut deflection, 1e-9) - &least).norm() / least.norm();
            assert!(error < 1e-7, "{error} for {shape:?}");
            problem.damage();
        }
        assert!(problem.whole.len() < problem.links.len());
    }
}

#[test]
fn the_residual_is_the_true_imbalance() {
    let (mut problem, mut deflection) = (Problem::new(Shape::Wall, 60), Deflection::default());
    problem.damage();
    let (carried, loads) =
        (problem.solve(&mut deflection, 1e-3), flat(problem.loads.iter().copied()));
    let left = problem.balance() * carried - &loads;
    assert!(deflection.residual < 1e-3 && deflection.residual > 1e-6);
    assert!((left.norm() / loads.norm() / deflection.residual - 1.0).abs() < 1e-6);
}

#[test]
fn large_assets_take_few_iterations_and_give_the_same_bits_without_wide_instructions() {
    for shape in Shape::ALL {
        let mut problem = Problem::new(shape, 2000);
        problem.damage();
        let answers = [true, false].map(|is_wide| {
            problem.network.is_wide = is_wide;
            let mut deflection = Deflection::default();
            let answer = problem.solve(&mut deflection, 1e-3);
            assert!(
                deflection.residual < 1e-3 && deflection.iterations < 60,
                "{} for {shape:?}",
                deflection.iterations
            );
            answer.map(f64::to_bits)
        });
        assert_eq!(answers[0], answers[1]);
    }
}

#[test]
fn a_long_cantilever_converges_on_the_statics() {
    let at = |node: usize| dvec3((node / 4 + 1) as f64, (node % 2) as f64, (node / 2 % 2) as f64);
    let link = |near: usize, far: Option<usize>, step: DVec3| SolverBond {
        near,
        far,
        point: at(near) - step / 2.0,
    };
    let along = (0..252).map(|node| link(node, usize::checked_sub(node, 4), DVec3::X));
    let across = [(1, DVec3::Y), (2, DVec3::Z)].into_iter().flat_map(|(bit, step)| {
        (0..252)
            .filter(move |node| node & bit != 0)
            .map(move |node| link(node, Some(node - bit), step))
    });
    let weight = Load { linear: DVec3::NEG_Z, angular: DVec3::ZERO };
    let mut problem =
        Problem::of((0..252).map(at).collect(), along.chain(across).collect(), vec![weight; 252]);
    let mut deflection = Deflection::default();
    problem.solve(&mut deflection, 1e-6);

    let root = (0..4).map(|it| (problem.links[it].point, problem.network.carried(it, &deflection)));
    let (force, moment) = root.fold((0.0, 0.0), |(force, moment), (point, load)| {
        (force + load.linear.z, moment + (load.angular + point.cross(load.linear)).y)
    });
    assert!(
        (force / -252.0 - 1.0).abs() < 1e-5 && (moment / (252.0 * 32.0) - 1.0).abs() < 1e-5,
        "{force} {moment}"
    );
}
