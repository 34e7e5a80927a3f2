//! Computes the Voronoi cells of a set of sites.

use std::borrow::Cow;

use glam::DVec3;
use rayon::prelude::*;
use rstar::RTree;

use crate::{Bounds, Plane, Solid};

/// The cells of `sites`, which together fill `bounds`. Distances are measured in a space that is
/// multiplied by `scale`, so the cells are longer along an axis with a smaller scale.
pub(super) fn cells(sites: &[DVec3], bounds: Bounds, scale: DVec3) -> Vec<Solid> {
    let sites: Vec<[f64; 3]> = sites.iter().map(|&site| (site * scale).to_array()).collect();
    let tree = RTree::bulk_load(sites.clone());
    let room = Solid::cuboid(bounds).moved(DVec3::ZERO, scale);
    let cells = sites.into_par_iter().filter_map(|site| cell_of(site.into(), &tree, &room));
    cells.map(|cell| cell.moved(DVec3::ZERO, scale.recip())).collect()
}

/// The part of `room` that is nearer to `site` than to any other of `sites`.
fn cell_of(site: DVec3, sites: &RTree<[f64; 3]>, room: &Solid) -> Option<Solid> {
    /// This many of the nearest sites cut the cell without any check. They finish most cells.
    const FIRST_NEIGHBOURS: usize = 18;
    let cut = |cell, other: DVec3| {
        Solid::cut(cell, Plane::through(site.midpoint(other), (other - site).try_normalize()?))
    };

    let mut cell = Cow::Borrowed(room);
    // No further site can cut off a corner that is within this distance of `site`.
    let mut safe_radius = 0.0;
    for &other in sites.nearest_neighbor_iter(site.to_array()).skip(1).take(FIRST_NEIGHBOURS) {
        cell = cut(cell, other.into())?;
        safe_radius = site.distance(other.into()) / 2.0;
    }

    // A cell at the edge reaches far out. It is checked corner by corner, and not against every
    // site within its reach.
    let mut checked: Vec<DVec3> = Vec::new();
    loop {
        let needs_check = |corner: &DVec3| {
            corner.distance(site) > safe_radius
                && checked.iter().all(|known| known.distance_squared(*corner) > 1e-20)
        };
        let Some(corner) = cell.corners().find(needs_check) else { return Some(cell.into_owned()) };
        checked.push(corner);
        // Most corners have no nearer site, which is quicker to find out than which one is nearest.
        let mut nearer =
            sites.locate_within_distance(corner.to_array(), corner.distance_squared(site) - 1e-13);
        if nearer.next().is_some() {
            cell = cut(cell, (*sites.nearest_neighbor(corner.to_array())?).into())?;
        }
    }
}
