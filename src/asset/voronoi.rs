//! The irregular fracture pattern: each chunk is what lies nearest to one of many random sites.

use std::borrow::Cow;

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rstar::{PointDistance, RTree};

use super::{PartId, Plane, Solid, Surface, assemble::Cell, shapes::Block};

/// Each site is the loneliest of this many tries. One try gives slivers; many give a honeycomb.
pub(super) const TRIES_PER_SITE: usize = 3;
/// The share of a thin slab's thickness that its sites are spread over.
pub(super) const SLAB_SPREAD: f64 = 0.1;

/// Cuts each part on its own, into its share of `count` by volume times `fineness`.
pub(super) fn cells(
    blocks: &[Block],
    count: u32,
    fineness: impl Fn(PartId) -> f64,
    seed: u64,
) -> Vec<Cell> {
    let mut random = Pcg64::seed_from_u64(seed);
    let weight = |block: &Block| block.volume() * fineness(block.part);
    let total: f64 = blocks.iter().map(weight).sum();
    let mut cells = Vec::new();
    for part in blocks.chunk_by(|a, b| a.part == b.part) {
        let share = part.iter().map(weight).sum::<f64>() / total;
        let sites =
            scatter(part, ((f64::from(count) * share).round() as usize).max(1), &mut random);
        let tree = RTree::bulk_load(sites.iter().map(DVec3::to_array).collect());
        cells.par_extend(sites.par_iter().map(|&site| cell(site, &tree, part[0].part, part)));
    }
    cells
}

fn scatter(blocks: &[Block], count: usize, random: &mut Pcg64) -> Vec<DVec3> {
    let running_volumes = running_totals(blocks.iter().map(Block::volume));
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

fn cell(site: DVec3, sites: &RTree<[f64; 3]>, part: PartId, blocks: &[Block]) -> Cell {
    let mut solids: Vec<Cow<'_, Solid>> =
        blocks.iter().map(|block| Cow::Borrowed(&block.solid)).collect();
    let mut reach = f64::INFINITY;
    for neighbour in sites.nearest_neighbor_iter(site.to_array()).skip(1) {
        let neighbour = DVec3::from(*neighbour);
        if site.distance(neighbour) > 2.0 * reach {
            break;
        }
        let plane = Plane::through(site.midpoint(neighbour), (neighbour - site).normalize());
        solids =
            solids.into_iter().filter_map(|solid| Solid::cut(solid, plane, Surface::Cut)).collect();
        let corners = solids.iter().flat_map(|solid| solid.corners());
        reach = corners.map(|corner| corner.distance_squared(site)).fold(0.0, f64::max).sqrt();
    }
    Cell { part, solids: solids.into_iter().map(Cow::into_owned).collect() }
}

pub(super) fn running_totals(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let add = |total: &mut f64, value: f64| {
        *total += value;
        Some(*total)
    };
    values.scan(0.0, add).collect()
}
