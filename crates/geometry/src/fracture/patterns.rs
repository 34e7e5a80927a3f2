//! The convex cells of each pattern. Together they fill a box round the mesh.

use std::{borrow::Cow, f64::consts::TAU};

use glam::{DVec2, DVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use rstar::RTree;

use super::{bricks, sites::Pool, zones::Zone};
use crate::{Bounds, PartId, Pattern, Plane, Solid, mesh::SolidMesh};

/// A splinter is this many times as long as it is wide.
const GRAIN: f64 = 6.0;
/// A clustered pattern's cells grow with their distance from this far behind the focus.
const CLUSTER_CORE: f64 = 0.06;
/// How far a slice may be out of place, in cell widths, and how far it may lean.
const SLICE_SHIFT: f64 = 0.15;
const SLICE_LEAN: f64 = 0.12;
/// Bricks and slices fill the empty parts of the box too, and get no finer than this many cells.
const MOST_CELLS: f64 = 250_000.0;

/// The cells reach this far beyond the mesh, so that none of its faces lies on their outside.
const MARGIN: f64 = 1e-4;

pub(super) struct CellPattern<'a> {
    mesh: &'a SolidMesh,
    pub zone: Zone,
    bounds: Bounds,
    pool: Pool,
    seed: u64,
}

impl<'a> CellPattern<'a> {
    /// `None` if the zone has no inside.
    pub fn new(mesh: &'a SolidMesh, chunks: u32, zone: Zone, seed: u64) -> Option<Self> {
        let chords_per_chunk = match zone.pattern {
            Pattern::Clustered => 20.0,
            Pattern::Voronoi | Pattern::Splinters => 4.0,
            Pattern::Radial | Pattern::Slices | Pattern::Bricks => 0.0,
        };
        let chords = zone.share.sqrt() * 2000.0 + zone.share * chords_per_chunk * f64::from(chunks);
        let seed = seed ^ (zone.part.map_or(0, PartId::index) as u64).rotate_left(48);
        Some(Self {
            pool: Pool::new(mesh, zone.part, chords.max(200.0) as usize, seed)?,
            mesh,
            bounds: Bounds::around(mesh.triangles(zone.part).flat_map(|it| it.corners))
                .grown(MARGIN),
            zone,
            seed,
        })
    }

    /// With few chords, for the few cells of one chunk.
    pub fn small(mesh: &'a SolidMesh, zone: Zone, seed: u64) -> Option<Self> {
        let pool = Pool::new(mesh, None, 60, seed)?;
        Some(Self { mesh, zone, bounds: mesh.bounds.grown(MARGIN), pool, seed })
    }

    /// Its share of the cells of which about `fineness` would hold the mesh. Bricks are `stretch`
    /// times as long as usual.
    pub fn cells(&self, fineness: f64, stretch: f64) -> Vec<Solid> {
        let random = &mut Pcg64::seed_from_u64(!self.seed);
        let (size, fineness) = (self.bounds.size(), fineness * self.zone.share);
        let count = fineness.min(MOST_CELLS).round() as usize;
        let least_volume = size.element_product() / MOST_CELLS;
        let cell_volume = (self.pool.volume / fineness).max(least_volume);
        match self.zone.pattern {
            _ if fineness <= 1.0 => vec![Solid::cuboid(self.bounds)],
            Pattern::Voronoi => self.voronoi(count, |_| 1.0, DVec3::ONE, random),
            Pattern::Clustered => {
                let density =
                    |point: DVec3| (point.distance(self.zone.focus) + CLUSTER_CORE).powi(-3);
                self.voronoi(count, density, DVec3::ONE, random)
            }
            Pattern::Splinters => {
                let mut squash = DVec3::ONE;
                squash[size.max_position()] /= GRAIN;
                self.voronoi(count, |_| 1.0, squash, random)
            }
            Pattern::Radial => self.radial(count, random),
            Pattern::Slices => self.slices(cell_volume.cbrt(), random),
            Pattern::Bricks => {
                // The parts of one building have bricks of one size.
                let of_all = || {
                    let whole: f64 = self.mesh.volumes.values().sum();
                    let area: f64 =
                        self.mesh.triangles(None).map(|it| it.area_vector().length()).sum();
                    bricks::uncut_volume(whole * self.zone.share / fineness, 2.0 * whole / area)
                };
                let volume =
                    if self.zone.shares_bricks { of_all().max(least_volume) } else { cell_volume };
                let building = self.mesh.bounds.grown(MARGIN);
                let whole = self.zone.walls.is_empty().then_some(&self.bounds);
                let walls = self.zone.walls.iter().chain(whole);
                walls
                    .flat_map(|&it| bricks::lay(building, it, volume, stretch, self.seed))
                    .collect()
            }
        }
    }

    /// The cells are found in a space that is multiplied by `scale`.
    fn voronoi(
        &self,
        count: usize,
        density: impl Fn(DVec3) -> f64 + Sync,
        scale: DVec3,
        random: &mut Pcg64,
    ) -> Vec<Solid> {
        let sites = self.pool.scatter(self.mesh, count, density, scale, random);
        let sites: Vec<[f64; 3]> = sites.iter().map(|&site| (site * scale).to_array()).collect();
        let tree = RTree::bulk_load(sites.clone());
        let room = Solid::cuboid(self.bounds).moved(DVec3::ZERO, scale);
        let cells =
            sites.into_par_iter().filter_map(|site| voronoi_cell(site.into(), &tree, &room));
        cells.map(|cell| cell.moved(DVec3::ZERO, scale.recip())).collect()
    }

    /// Cracks that run out from the focus in the plane of the pane, and rings across them.
    fn radial(&self, count: usize, random: &mut Pcg64) -> Vec<Solid> {
        let thin = self.bounds.size().min_position();
        let heading = |angle: f64| {
            let flat = DVec2::from_angle(angle);
            DVec3::AXES[(thin + 1) % 3] * flat.x + DVec3::AXES[(thin + 2) % 3] * flat.y
        };
        let spokes = ((2.0 * count as f64).sqrt().round() as usize).max(4);
        let angles: Vec<f64> = (0..spokes)
            .map(|spoke| TAU * (spoke as f64 + random.random_range(-0.3..0.3)) / spokes as f64)
            .collect();
        let crack = |spoke: usize| {
            Plane::through(self.zone.focus, heading(angles[spoke % spokes] + TAU / 4.0))
        };

        let mut cells = Vec::new();
        for (spoke, angle) in angles.iter().enumerate() {
            let sides = [crack(spoke).flipped(), crack(spoke + 1)];
            let Some(wedge) = Solid::cuboid(self.bounds).within(sides) else {
                continue;
            };
            let outward = (heading(*angle) + heading(angles[(spoke + 1) % spokes])).normalize();
            let reach =
                wedge.corners().map(|it| outward.dot(it - self.zone.focus)).fold(0.0, f64::max);
            let rings = (count + spoke) / spokes;
            let ring = |number: usize| {
                let share = (number as f64 + random.random_range(-0.3..0.3)) / rings as f64;
                Plane::through(self.zone.focus + outward * reach * share * share.sqrt(), outward)
            };
            cells.extend(peel(wedge, (1..rings).map(ring)));
        }
        cells
    }

    /// Slabs across the longest axis, each sliced on its own across the next, and so on.
    fn slices(&self, width: f64, random: &mut Pcg64) -> Vec<Solid> {
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| self.bounds.size()[b].total_cmp(&self.bounds.size()[a]));
        let mut cells = vec![Solid::cuboid(self.bounds)];
        for axis in axes {
            let slice = |cell: Solid| {
                let bounds = cell.bounds();
                let count = (bounds.size()[axis] / width + random.random_range(0.25..0.75)).floor();
                let step = bounds.size()[axis] / count;
                // Long cuts lean less, so that they stay clear of each other.
                let lean = (SLICE_LEAN * 2.0 * step / bounds.size()).min(DVec3::splat(SLICE_LEAN));
                let cut = |number: usize| {
                    let mut point = bounds.center();
                    point[axis] = bounds.min[axis]
                        + step * (number as f64 + random.random_range(-SLICE_SHIFT..SLICE_SHIFT));
                    let tilt = DVec3::from([(); 3].map(|()| random.random_range(-1.0..1.0))) * lean;
                    Plane::through(point, (DVec3::AXES[axis] + tilt).normalize())
                };
                peel(cell, (1..count as usize).map(cut))
            };
            cells = cells.into_iter().flat_map(slice).collect();
        }
        cells
    }
}

/// Takes off what is below each plane in turn.
fn peel(mut rest: Solid, planes: impl Iterator<Item = Plane>) -> Vec<Solid> {
    let mut cells = Vec::new();
    for plane in planes {
        cells.extend(rest.within([plane]));
        match rest.within([plane.flipped()]) {
            Some(above) => rest = above,
            None => return cells,
        }
    }
    cells.push(rest);
    cells
}

/// What of `room` is nearer to `site` than to any other. A cell at the edge reaches far out, so it
/// is checked corner by corner and not against every site within its reach.
fn voronoi_cell(site: DVec3, sites: &RTree<[f64; 3]>, room: &Solid) -> Option<Solid> {
    const FIRST_NEIGHBOURS: usize = 18;
    let cut = |cell, other: DVec3| {
        Solid::cut(cell, Plane::through(site.midpoint(other), (other - site).try_normalize()?))
    };
    let (mut cell, mut safe) = (Cow::Borrowed(room), 0.0);
    for &other in sites.nearest_neighbor_iter(site.to_array()).skip(1).take(FIRST_NEIGHBOURS) {
        cell = cut(cell, other.into())?;
        safe = site.distance(other.into()) / 2.0;
    }
    let mut checked: Vec<DVec3> = Vec::new();
    loop {
        let is_new = |corner: &DVec3| {
            corner.distance(site) > safe
                && checked.iter().all(|it| it.distance_squared(*corner) > 1e-20)
        };
        let Some(corner) = cell.corners().find(is_new) else { return Some(cell.into_owned()) };
        checked.push(corner);
        // Most corners have no nearer site, which is quicker to find out than which one is nearest.
        let mut nearer =
            sites.locate_within_distance(corner.to_array(), corner.distance_squared(site) - 1e-13);
        if nearer.next().is_some() {
            cell = cut(cell, (*sites.nearest_neighbor(corner.to_array())?).into())?;
        }
    }
}
