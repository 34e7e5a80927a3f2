//! Scatters Voronoi sites through the inside of a mesh.

use std::f64::consts::TAU;

use blastlab_runtime::PartId;
use glam::{DVec2, DVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rstar::{PointDistance, RTree};

use crate::{MeshTriangle, Ray, mesh::SolidMesh};

/// Each site is the one of this many candidates that is furthest from the earlier sites. One
/// candidate gives slivers; many give a honeycomb.
pub(crate) const CANDIDATES_PER_SITE: usize = 3;
/// The mesh is a slab where it is thinner than this many cell widths.
pub(crate) const SLAB_THICKNESS: f64 = 1.5;
/// The share of a slab's thickness that its sites are spread over.
pub(crate) const SLAB_SPREAD: f64 = 0.1;

/// A random point on a random chord through the mesh.
struct ChordSample {
    point: DVec3,
    /// The chord's length, which is how much of the mesh the point stands for.
    weight: f64,
    /// The inward normal of the triangle through which the chord enters.
    inward: DVec3,
}

/// The random numbers that decide one [`ChordSample`], each from 0 to 1.
struct ChordDraw {
    triangle: f64,
    /// How far the entry is from the triangle's first corner, and where along the opposite edge.
    from_corner: f64,
    along_edge: f64,
    /// How far the chord leans away from the normal, and to which side.
    lean: f64,
    turn: f64,
    /// Where on the chord the point is.
    along_chord: f64,
}

impl ChordDraw {
    fn new(random: &mut Pcg64) -> Self {
        Self {
            triangle: random.random(),
            from_corner: random.random(),
            along_edge: random.random(),
            lean: random.random(),
            turn: random.random(),
            along_chord: random.random(),
        }
    }

    /// The sample on the chord that enters through `triangle`. `None` if that leads into nothing solid.
    fn sample(
        &self,
        mesh: &SolidMesh,
        part: Option<PartId>,
        triangle: &MeshTriangle,
    ) -> Option<ChordSample> {
        let [a, b, c] = triangle.corners;
        let inward = -triangle.area_vector().try_normalize()?;
        // Directions are weighted by their cosine to the normal, as those of random lines are.
        let (first, second) = inward.any_orthonormal_pair();
        let sideways = DVec2::from_angle(TAU * self.turn) * self.lean.sqrt();
        let ray = Ray {
            origin: a.lerp(b.lerp(c, self.along_edge), self.from_corner.sqrt()) + inward * 1e-9,
            direction: first * sideways.x + second * sideways.y + inward * (1.0 - self.lean).sqrt(),
        };
        // A triangle that is buried in the solid is no way into it.
        let [_, length] = mesh.span(ray, part).filter(|[entry, _]| *entry > -1e-6)?;
        Some(ChordSample { point: ray.at(length * self.along_chord), weight: length, inward })
    }
}

/// The points that sites are chosen from. They lie on chords that enter the mesh at random. Unlike
/// points thrown into the mesh's bounds, chords find a thin sheet as quickly as a block.
pub(super) struct SitePool {
    samples: Vec<ChordSample>,
    /// The part that the samples are in, or `None` for the whole mesh.
    part: Option<PartId>,
    /// The volume that the samples are in, as estimated from the chords.
    pub volume: f64,
}

impl SitePool {
    /// `None` if no chord finds anything solid.
    pub fn new(mesh: &SolidMesh, part: Option<PartId>, chords: usize, seed: u64) -> Option<Self> {
        let triangles: Vec<&MeshTriangle> = mesh.triangles(part).collect();
        let areas =
            running_totals(triangles.iter().map(|triangle| triangle.area_vector().length()));
        let area = *areas.last()?;

        // All numbers are drawn first, so that the threads cannot change their order.
        let mut random = Pcg64::seed_from_u64(seed);
        let draws: Vec<ChordDraw> = (0..chords).map(|_| ChordDraw::new(&mut random)).collect();
        let samples: Vec<ChordSample> = draws
            .into_par_iter()
            .filter_map(|draw| draw.sample(mesh, part, triangles[pick(&areas, draw.triangle)]))
            .collect();

        // The mean chord of any solid is four times its volume over its area.
        let volume = total_weight(&samples) / chords as f64 * area / 4.0;
        if volume > 0.0 { Some(Self { samples, part, volume }) } else { None }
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
        let weights =
            running_totals(self.samples.iter().map(|sample| sample.weight * density(sample.point)));
        let mean_density = weights[weights.len() - 1] / total_weight(&self.samples);

        let mut tree: RTree<[f64; 3]> = RTree::new();
        let mut chosen = Vec::with_capacity(count);
        for _ in 0..count {
            // A candidate's room is its distance to the nearest site, corrected for the density.
            let mut best = None;
            let mut best_room: f64 = 0.0;
            for _ in 0..CANDIDATES_PER_SITE {
                let sample = &self.samples[pick(&weights, random.random())];
                let place = (sample.point * scale).to_array();
                let closeness = density(sample.point).cbrt();
                // Finding any site that rules the candidate out is much quicker than finding the nearest.
                let reach_squared = (best_room / closeness).powi(2);
                if best_room > 0.0
                    && tree.locate_within_distance(place, reach_squared).next().is_some()
                {
                    continue;
                }
                let nearest = tree.nearest_neighbor(place);
                let room = closeness * nearest.map_or(1.0, |site| site.distance_2(&place).sqrt());
                if room > best_room {
                    best_room = room;
                    best = Some(sample);
                }
            }
            if let Some(sample) = best {
                tree.insert((sample.point * scale).to_array());
                chosen.push(sample);
            }
        }

        let site_of = |sample: &ChordSample| {
            let cell_volume = self.volume / count as f64 * mean_density / density(sample.point);
            let across = Ray { origin: sample.point, direction: sample.inward };
            centered_in_slab(mesh, self.part, across, cell_volume.cbrt()).unwrap_or(sample.point)
        };
        chosen.into_par_iter().map(site_of).collect()
    }
}

/// The ray's origin, moved most of the way to the middle of the slab that the ray crosses. `None`
/// if the solid is too thick there to be a slab.
///
/// In a slab that is one chunk thick, sites at different depths give wedges that lock each other in.
fn centered_in_slab(
    mesh: &SolidMesh,
    part: Option<PartId>,
    across: Ray,
    cell_width: f64,
) -> Option<DVec3> {
    let [back, ahead] = mesh.span(across, part)?;
    let is_slab = ahead - back < SLAB_THICKNESS * cell_width;
    if is_slab { Some(across.at(back.midpoint(ahead) * (1.0 - SLAB_SPREAD))) } else { None }
}

fn total_weight(samples: &[ChordSample]) -> f64 {
    samples.iter().map(|sample| sample.weight).sum()
}

/// The index in a list of running totals at which `share` of the whole is reached.
pub(crate) fn pick(totals: &[f64], share: f64) -> usize {
    let wanted = share * totals[totals.len() - 1];
    totals.partition_point(|&total| total < wanted).min(totals.len() - 1)
}

pub(crate) fn running_totals(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut totals = Vec::new();
    let mut total = 0.0;
    for value in values {
        total += value;
        totals.push(total);
    }
    totals
}
