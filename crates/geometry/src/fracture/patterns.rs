//! The convex cells of each pattern. Together they fill a box round the mesh.

use std::f64::consts::TAU;

use blastlab_runtime::PartId;
use glam::{DVec2, DVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::{FractureError, bricks, sites::SitePool, voronoi, zones::PatternZone};
use crate::{Bounds, Pattern, Plane, Solid, mesh::SolidMesh};

/// A splinter is this many times as long as it is wide.
const SPLINTER_ASPECT: f64 = 6.0;
/// A clustered cell's width goes with its distance from the focus plus this, in unit space.
const CLUSTER_CORE: f64 = 0.06;
/// How far a slicing plane may be out of place, in cell widths.
const SLICE_SHIFT: f64 = 0.15;
/// How far a slicing plane may lean, as a slope.
const SLICE_LEAN: f64 = 0.12;
/// Bricks and slices fill the empty parts of the box too, and get no finer than this many cells.
const MAX_CELLS: f64 = 250_000.0;

/// The cells reach this far beyond the mesh, so that none of its faces lies on their outside.
const MARGIN: f64 = 1e-4;

/// How finely a pattern cuts.
#[derive(Clone, Copy)]
pub(super) struct Resolution {
    /// About this many cells would hold the whole mesh. A zone gets its share of them.
    pub cell_count: f64,
    /// Bricks are this many times as long as usual.
    pub brick_stretch: f64,
}

impl Resolution {
    pub fn new(cell_count: f64) -> Self {
        Self { cell_count, brick_stretch: 1.0 }
    }
}

/// A zone's pattern, ready to give cells at any resolution.
pub(super) struct CellPattern<'a> {
    mesh: &'a SolidMesh,
    pub zone: PatternZone,
    /// The box that the cells fill.
    bounds: Bounds,
    pool: SitePool,
    seed: u64,
}

impl<'a> CellPattern<'a> {
    /// A pattern for each zone that has an inside. `chunks` is the count for the whole mesh.
    pub fn for_zones(
        mesh: &'a SolidMesh,
        zones: Vec<PatternZone>,
        chunks: u32,
        seed: u64,
    ) -> Result<Vec<Self>, FractureError> {
        let patterns: Vec<Self> =
            zones.into_par_iter().filter_map(|zone| Self::new(mesh, zone, chunks, seed)).collect();
        if patterns.is_empty() { Err(FractureError::NothingSolid) } else { Ok(patterns) }
    }

    fn new(mesh: &'a SolidMesh, zone: PatternZone, chunks: u32, seed: u64) -> Option<Self> {
        // Patterns without sites need chords only to estimate the zone's volume.
        let chords_per_chunk = match zone.pattern {
            Pattern::Clustered => 20.0,
            Pattern::Voronoi | Pattern::Splinters => 4.0,
            Pattern::Radial | Pattern::Slices | Pattern::Bricks => 0.0,
        };
        let chords = if zone.sites.is_empty() {
            zone.share.sqrt() * 2000.0 + zone.share * chords_per_chunk * f64::from(chunks)
        } else {
            0.0
        };

        let seed = seed ^ (zone.part.map_or(0, PartId::index) as u64).rotate_left(48);
        let pool = SitePool::new(mesh, zone.part, chords.max(200.0) as usize, seed)?;
        Some(Self { mesh, bounds: mesh.bounds_of(zone.part).grown(MARGIN), zone, pool, seed })
    }

    /// A pattern for the few children of one chunk, whose surface is `mesh`. It needs few chords.
    pub fn for_one_chunk(mesh: &'a SolidMesh, pattern: Pattern, seed: u64) -> Option<Self> {
        let zone = PatternZone { pattern, share: 1.0, ..PatternZone::default() };
        let pool = SitePool::new(mesh, None, 60, seed)?;
        Some(Self { mesh, zone, bounds: mesh.bounds.grown(MARGIN), pool, seed })
    }

    pub fn cells(&self, resolution: Resolution) -> Vec<Solid> {
        if !self.zone.sites.is_empty() {
            return voronoi::cells(&self.zone.sites, self.bounds, DVec3::ONE);
        }

        let wanted = resolution.cell_count * self.zone.share;
        if wanted <= 1.0 {
            return vec![Solid::cuboid(self.bounds)];
        }

        let random = &mut Pcg64::seed_from_u64(!self.seed);
        let size = self.bounds.size();
        let count = wanted.min(MAX_CELLS).round() as usize;
        let min_volume = size.element_product() / MAX_CELLS;
        let cell_volume = (self.pool.volume / wanted).max(min_volume);
        match self.zone.pattern {
            Pattern::Voronoi => self.voronoi(count, |_| 1.0, DVec3::ONE, random),
            Pattern::Clustered => {
                let density =
                    |point: DVec3| (point.distance(self.zone.focus) + CLUSTER_CORE).powi(-3);
                self.voronoi(count, density, DVec3::ONE, random)
            }
            Pattern::Splinters => {
                let mut squash = DVec3::ONE;
                squash[size.max_position()] /= SPLINTER_ASPECT;
                self.voronoi(count, |_| 1.0, squash, random)
            }
            Pattern::Radial => self.radial(count, random),
            Pattern::Slices => self.slices(cell_volume.cbrt(), random),
            Pattern::Bricks if self.zone.shares_bricks => {
                let volume = self.shared_brick_volume(wanted).max(min_volume);
                self.bricks(volume, resolution.brick_stretch)
            }
            Pattern::Bricks => self.bricks(cell_volume, resolution.brick_stretch),
        }
    }

    /// The volume of a brick in a building whose parts all have bricks of one size. This zone is to
    /// get `wanted` of them.
    fn shared_brick_volume(&self, wanted: f64) -> f64 {
        let volume = self.mesh.volume();
        let area: f64 =
            self.mesh.triangles(None).map(|triangle| triangle.area_vector().length()).sum();
        let mean_thickness = 2.0 * volume / area;
        bricks::uncut_volume(volume * self.zone.share / wanted, mean_thickness)
    }

    fn bricks(&self, volume: f64, stretch: f64) -> Vec<Solid> {
        let building = self.mesh.bounds.grown(MARGIN);
        let walls = if self.zone.walls.is_empty() { &[self.bounds][..] } else { &self.zone.walls };
        walls
            .iter()
            .flat_map(|&wall| bricks::lay(building, wall, volume, stretch, self.seed))
            .collect()
    }

    /// See [`SitePool::scatter`] for `density` and `scale`.
    fn voronoi(
        &self,
        count: usize,
        density: impl Fn(DVec3) -> f64 + Sync,
        scale: DVec3,
        random: &mut Pcg64,
    ) -> Vec<Solid> {
        let sites = self.pool.scatter(self.mesh, count, density, scale, random);
        voronoi::cells(&sites, self.bounds, scale)
    }

    /// Cracks that run out from the focus in the plane of the pane, and rings across them.
    fn radial(&self, count: usize, random: &mut Pcg64) -> Vec<Solid> {
        let thin_axis = self.bounds.size().min_position();
        let heading = |angle: f64| {
            let flat = DVec2::from_angle(angle);
            DVec3::AXES[(thin_axis + 1) % 3] * flat.x + DVec3::AXES[(thin_axis + 2) % 3] * flat.y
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
            let Some(wedge) = Solid::cuboid(self.bounds).clipped(sides) else {
                continue;
            };
            let outward = (heading(*angle) + heading(angles[(spoke + 1) % spokes])).normalize();
            let reach = wedge
                .corners()
                .map(|corner| outward.dot(corner - self.zone.focus))
                .fold(0.0, f64::max);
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
                    let tilt =
                        DVec3::from(std::array::from_fn(|_| random.random_range(-1.0..1.0))) * lean;
                    Plane::through(point, (DVec3::AXES[axis] + tilt).normalize())
                };
                peel(cell, (1..count as usize).map(cut))
            };
            cells = cells.into_iter().flat_map(slice).collect();
        }
        cells
    }
}

/// Cuts a solid into cells, by taking off what is below each plane in turn.
fn peel(mut rest: Solid, planes: impl Iterator<Item = Plane>) -> Vec<Solid> {
    let mut cells = Vec::new();
    for plane in planes {
        cells.extend(rest.clipped([plane]));
        match rest.clipped([plane.flipped()]) {
            Some(above) => rest = above,
            None => return cells,
        }
    }
    cells.push(rest);
    cells
}
