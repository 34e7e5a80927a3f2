//! The structures that both solvers get, and the measure that both are judged by.

use blastlab_core::sim::stress_solver::{Load, SolverBond};
use glam::{DVec3, IVec3, dvec3};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64;

/// On each node; all weigh the same, since the peer takes them to.
pub const WEIGHT: DVec3 = dvec3(0.0, 0.0, -9.81);

pub struct Graph {
    pub name: &'static str,
    pub centers: Vec<DVec3>,
    pub links: Vec<SolverBond>,
}

impl Graph {
    /// Unit cubes, each moved by up to a quarter in every direction, without which all columns
    /// would be alike and the problem trivial. The first layer along `fixed_axis` is the world.
    pub fn lattice(name: &'static str, size: IVec3, fixed_axis: usize) -> Self {
        let mut random = Pcg64::seed_from_u64(1);
        let cells: Vec<IVec3> = (0..size.element_product())
            .map(|it| IVec3::new(it % size.x, it / size.x % size.y, it / (size.x * size.y)))
            .collect();
        let mut jitter = || DVec3::from([(); 3].map(|()| random.random_range(-0.25..0.25)));
        let points: Vec<DVec3> = cells.iter().map(|cell| cell.as_dvec3() + jitter()).collect();
        let (mut centers, mut links, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, cell) in cells.iter().enumerate() {
            let node = (cell[fixed_axis] > 0).then_some(centers.len());
            nodes.push(node);
            let Some(near) = node else { continue };
            centers.push(points[index]);
            for (_, stride) in
                [1, size.x, size.x * size.y].into_iter().enumerate().filter(|it| cell[it.0] > 0)
            {
                let other = index - stride as usize;
                links.push(SolverBond {
                    near,
                    far: nodes[other],
                    point: points[index].midpoint(points[other]),
                });
            }
        }
        Self { name, centers, links }
    }

    /// The mean distance from a node to its links.
    pub fn lever(&self) -> f64 {
        let arms = self
            .links
            .iter()
            .flat_map(|link| ends(link).map(|node| self.centers[node].distance(link.point)));
        arms.clone().sum::<f64>() / arms.count() as f64
    }

    /// One link in a hundred, in rising order, chosen so that every node keeps two at least.
    pub fn links_to_break(&self) -> Vec<usize> {
        let mut counts = vec![0; self.centers.len()];
        self.links.iter().flat_map(ends).for_each(|node| counts[node] += 1);
        let mut chosen: Vec<usize> = (0..self.links.len()).collect();
        chosen.shuffle(&mut Pcg64::seed_from_u64(2));
        chosen.retain(|&link| {
            let can_go = ends(&self.links[link]).all(|node| counts[node] > 2);
            ends(&self.links[link]).for_each(|node| counts[node] -= u32::from(can_go));
            can_go
        });
        chosen.truncate(self.links.len() / 100);
        chosen.sort_unstable();
        chosen
    }

    /// The net forces and moments on the nodes as a share of their weight, worked out from nothing
    /// but what each link is said to carry.
    pub fn residual(&self, carried: impl IntoIterator<Item = (usize, Load)>) -> f64 {
        let mut left = vec![Load { linear: WEIGHT, angular: DVec3::ZERO }; self.centers.len()];
        for (link, load) in carried {
            let link = &self.links[link];
            for (node, sign) in ends(link).zip([1.0, -1.0]) {
                left[node].linear -= load.linear * sign;
                left[node].angular -=
                    (load.angular + (link.point - self.centers[node]).cross(load.linear)) * sign;
            }
        }
        let lever = self.lever();
        let squares = left
            .iter()
            .map(|it| it.linear.length_squared() + (it.angular / lever).length_squared());
        (squares.sum::<f64>() / left.len() as f64).sqrt() / WEIGHT.length()
    }
}

fn ends(link: &SolverBond) -> impl Iterator<Item = usize> + Clone + use<> {
    std::iter::once(link.near).chain(link.far)
}
