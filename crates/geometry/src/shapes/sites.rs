//! Scatters the Voronoi sites of a built-in shape through its blocks.
//!
//! A mesh gets its sites along random chords. A shape's blocks are known, which gives a better cut.
//! With chords, a quarter of a wall's chunks are wedges, and a coarse house loses its panes to the
//! walls. The severity ratings of the fracturing vehicles are calibrated on this cut too.

use blastlab_runtime::PartId;
use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rstar::{PointDistance, RTree};

use super::Block;
use crate::{
    Solid,
    fracture::{CANDIDATES_PER_SITE, SLAB_SPREAD, SLAB_THICKNESS, pick, running_totals},
};

/// The sites of each part. A part's share of `count` goes by its volume times its fineness.
/// `blocks` must be in the order of their parts.
pub(crate) fn sites_by_part(
    blocks: &[Block],
    count: u32,
    fineness_of: impl Fn(PartId) -> f64,
    seed: u64,
) -> Vec<Vec<DVec3>> {
    let mut random = Pcg64::seed_from_u64(seed);
    let weight_of = |block: &Block| volume_of(block) * fineness_of(block.part);
    let total_weight: f64 = blocks.iter().map(weight_of).sum();

    let mut sites = Vec::new();
    for part in blocks.chunk_by(|first, second| first.part == second.part) {
        let share = part.iter().map(weight_of).sum::<f64>() / total_weight;
        let site_count = (f64::from(count) * share).round() as usize;
        sites.push(scatter(part, site_count.max(1), &mut random));
    }
    sites
}

fn volume_of(block: &Block) -> f64 {
    block.solid.mass_properties().mass
}

/// Each site is the one of a few random candidates that is furthest from the earlier sites.
fn scatter(blocks: &[Block], count: usize, random: &mut Pcg64) -> Vec<DVec3> {
    let volumes = running_totals(blocks.iter().map(volume_of));
    let cell_width = (volumes[blocks.len() - 1] / count as f64).cbrt();

    let mut sites = Vec::with_capacity(count);
    let mut tree: RTree<[f64; 3]> = RTree::new();
    for _ in 0..count {
        let mut best = DVec3::ZERO;
        let mut best_room = f64::MIN;
        for _ in 0..CANDIDATES_PER_SITE {
            let block = &blocks[pick(&volumes, random.random())];
            let candidate = random_point_in(&block.solid, cell_width, random).to_array();
            let nearest = tree.nearest_neighbor(candidate);
            let room = nearest.map_or(0.0, |site| site.distance_2(&candidate));
            if room > best_room {
                best = candidate.into();
                best_room = room;
            }
        }
        tree.insert(best.to_array());
        sites.push(best);
    }
    sites
}

fn random_point_in(solid: &Solid, cell_width: f64, random: &mut Pcg64) -> DVec3 {
    let bounds = solid.bounds();
    let size = bounds.size();
    let mut spread = size;
    // In a slab one chunk thick, sites at different depths give wedges that lock each other in.
    if size.min_element() < SLAB_THICKNESS * cell_width {
        spread[size.min_position()] *= SLAB_SPREAD;
    }

    loop {
        let shares = DVec3::new(random.random(), random.random(), random.random());
        let point = bounds.center() + spread * (shares - 0.5);
        if solid.height_of(point) <= 0.0 {
            return point;
        }
    }
}
