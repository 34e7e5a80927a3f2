//! The Voronoi sites of a built-in shape.
//!
//! They are thrown into its blocks, where a mesh's are found along chords. That is quicker, and a
//! saved seed goes on giving the chunks that its scenario was tuned on.

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rstar::{PointDistance, RTree};

use super::Block;
use crate::{
    PartId, Solid,
    fracture::{SLAB_SPREAD, TRIES_PER_SITE, running_totals},
};

/// By part: its share of `count`, by volume times `fineness`. The blocks come part by part.
pub(crate) fn sites(
    blocks: &[Block],
    count: u32,
    fineness: impl Fn(PartId) -> f64,
    seed: u64,
) -> Vec<Vec<DVec3>> {
    let mut random = Pcg64::seed_from_u64(seed);
    let weight = |block: &Block| volume_of(block) * fineness(block.part);
    let total: f64 = blocks.iter().map(weight).sum();
    let of_part = |part: &[Block]| {
        let share = part.iter().map(weight).sum::<f64>() / total;
        scatter(part, ((f64::from(count) * share).round() as usize).max(1), &mut random)
    };
    blocks.chunk_by(|a, b| a.part == b.part).map(of_part).collect()
}

fn volume_of(block: &Block) -> f64 {
    block.solid.mass_properties().mass
}

fn scatter(blocks: &[Block], count: usize, random: &mut Pcg64) -> Vec<DVec3> {
    let running_volumes = running_totals(blocks.iter().map(volume_of));
    let volume = running_volumes[blocks.len() - 1];

    let cell_width = (volume / count as f64).cbrt();
    let mut sites = Vec::with_capacity(count);
    let mut tree: RTree<[f64; 3]> = RTree::new();
    while sites.len() < count {
        let mut best = (f64::MIN, DVec3::ZERO);
        for _ in 0..TRIES_PER_SITE {
            let pick = random.random::<f64>() * volume;
            let block = running_volumes.partition_point(|&upto| upto < pick).min(blocks.len() - 1);
            let point = point_in(&blocks[block].solid, cell_width, random).to_array();
            let room = tree.nearest_neighbor(point).map_or(0.0, |site| site.distance_2(&point));
            if room > best.0 {
                best = (room, point.into());
            }
        }
        tree.insert(best.1.to_array());
        sites.push(best.1);
    }
    sites
}

fn point_in(solid: &Solid, cell_width: f64, random: &mut Pcg64) -> DVec3 {
    let size = solid.bounds().size();
    let mut spread = size;
    // In a slab one chunk thick, sites at different depths give wedges that lock each other in.
    if size.min_element() < 1.5 * cell_width {
        spread[size.min_position()] *= SLAB_SPREAD;
    }
    let center = solid.bounds().center();
    loop {
        let point = center + spread * (DVec3::from([(); 3].map(|()| random.random())) - 0.5);
        if solid.height_of(point) <= 0.0 {
            return point;
        }
    }
}
