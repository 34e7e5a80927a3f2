//! Scatters points through the inside of a mesh.

use std::f64::consts::TAU;

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rstar::{PointDistance, RTree};

use crate::{PartId, Ray, mesh::SolidMesh};

/// Each site is the loneliest of this many tries. One try gives slivers; many give a honeycomb.
const TRIES_PER_SITE: usize = 3;
/// The share of a thin slab's thickness that its sites are spread over.
const SLAB_SPREAD: f64 = 0.1;

/// A point inside the mesh.
struct Sample {
    point: DVec3,
    /// How much of the mesh it stands for.
    weight: f64,
    /// Across the surface that it was reached from.
    across: DVec3,
}

/// Points on chords that enter the mesh at random. Unlike points thrown into its bounds, they find
/// a thin sheet as quickly as a block.
pub(super) struct Pool {
    samples: Vec<Sample>,
    /// The part that they are in, if they are all in one.
    part: Option<PartId>,
    /// An estimate.
    pub volume: f64,
}

impl Pool {
    /// `None` if no chord finds anything solid.
    pub fn new(mesh: &SolidMesh, part: Option<PartId>, chords: usize, seed: u64) -> Option<Self> {
        let triangles: Vec<_> =
            mesh.triangles(part).map(|it| (it.corners, it.area_vector())).collect();
        let areas = running_totals(triangles.iter().map(|(_, area)| area.length()));
        let area = *areas.last()?;
        let mut random = Pcg64::seed_from_u64(seed);
        let draws: Vec<[f64; 6]> = (0..chords).map(|_| [(); 6].map(|()| random.random())).collect();

        let sample = |[which, u, v, spread, turn, along]: [f64; 6]| {
            let ([a, b, c], normal) = triangles[pick(&areas, which)];
            let inward = -normal.try_normalize()?;
            let (first, second) = inward.any_orthonormal_pair();
            let sideways = glam::DVec2::from_angle(TAU * turn) * spread.sqrt();
            let ray = Ray {
                origin: a.lerp(b.lerp(c, v), u.sqrt()) + inward * 1e-9,
                direction: first * sideways.x
                    + second * sideways.y
                    + inward * (1.0 - spread).sqrt(),
            };
            // A triangle that is buried in the solid is no way into it.
            let [_, length] = mesh.span(ray, part).filter(|[entry, _]| *entry > -1e-6)?;
            Some(Sample { point: ray.at(length * along), weight: length, across: inward })
        };
        let samples: Vec<Sample> = draws.into_par_iter().filter_map(sample).collect();
        // The mean chord of any solid is four times its volume over its area.
        let volume = samples.iter().map(|it| it.weight).sum::<f64>() / chords as f64 * area / 4.0;
        (volume > 0.0).then_some(Self { samples, part, volume })
    }

    /// About `count` sites, closer together where `density` is higher, and evenly spaced once they
    /// are multiplied by `scale`.
    pub fn scatter(
        &self,
        mesh: &SolidMesh,
        count: usize,
        density: impl Fn(DVec3) -> f64 + Sync,
        scale: DVec3,
        random: &mut Pcg64,
    ) -> Vec<DVec3> {
        let weights = running_totals(self.samples.iter().map(|it| it.weight * density(it.point)));
        let mean_density =
            weights[weights.len() - 1] / self.samples.iter().map(|it| it.weight).sum::<f64>();
        let cell_volume = |point: DVec3| self.volume / count as f64 * mean_density / density(point);

        let mut tree: RTree<[f64; 3]> = RTree::new();
        let mut chosen = Vec::with_capacity(count);
        for _ in 0..count {
            let mut best: (f64, _) = (0.0, None);
            for _ in 0..TRIES_PER_SITE {
                let sample = &self.samples[pick(&weights, random.random())];
                let place = (sample.point * scale).to_array();
                let closeness = density(sample.point).cbrt();
                // Finding any site that rules it out is much quicker than finding the nearest.
                if best.0 > 0.0
                    && tree
                        .locate_within_distance(place, (best.0 / closeness).powi(2))
                        .next()
                        .is_some()
                {
                    continue;
                }
                let room = closeness
                    * tree.nearest_neighbor(place).map_or(1.0, |it| it.distance_2(&place).sqrt());
                best = if room > best.0 { (room, Some(sample)) } else { best };
            }
            if let (_, Some(sample)) = best {
                tree.insert((sample.point * scale).to_array());
                chosen.push(sample);
            }
        }

        // In a slab one chunk thick, sites at different depths give wedges that lock each other in.
        let centred = |sample: &Sample| {
            let ray = Ray { origin: sample.point, direction: sample.across };
            match mesh.span(ray, self.part) {
                Some([back, ahead]) if ahead - back < 1.5 * cell_volume(sample.point).cbrt() => {
                    ray.at(back.midpoint(ahead) * (1.0 - SLAB_SPREAD))
                }
                _ => sample.point,
            }
        };
        chosen.into_par_iter().map(centred).collect()
    }
}

/// The position in a list of running totals at which `share` of the whole is reached.
fn pick(totals: &[f64], share: f64) -> usize {
    let wanted = share * totals[totals.len() - 1];
    totals.partition_point(|&upto| upto < wanted).min(totals.len() - 1)
}

fn running_totals(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let add = |total: &mut f64, value: f64| {
        *total += value;
        Some(*total)
    };
    values.scan(0.0, add).collect()
}
