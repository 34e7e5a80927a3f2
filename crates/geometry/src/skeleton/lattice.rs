//! Fills a vehicle's skin with cells, whose corners are its nodes.

use std::collections::BTreeMap;

use glam::{DVec3, UVec3};

use super::{Binding, Patch};
use crate::{Bounds, BoxGrid, Chunk, PartId};

/// A cell that the skin only grazes is still this full, or its nodes would weigh next to nothing.
const LEAST_FILL: f64 = 0.15;

#[derive(Debug)]
pub struct LatticeCell {
    at: UVec3,
    pub bounds: Bounds,
    /// In the order of [`BoxGrid::blend`].
    pub nodes: [u32; 8],
    /// The share of it that is inside the skin. The room for the passengers counts.
    pub fill: f64,
    /// What it is made of, in shares that add up to 1.
    pub parts: Vec<(PartId, f64)>,
}

#[derive(Debug)]
pub struct Lattice {
    pub grid: BoxGrid,
    pub cells: Vec<LatticeCell>,
    /// By box of the grid.
    cell_in: Vec<Option<usize>>,
}

/// The skin in one small box. The vectors are sums, weighed by area.
#[derive(Clone, Copy, Default)]
struct SkinInBox {
    area: f64,
    place: DVec3,
    normal: DVec3,
    /// Of the faces that look away from the middle, for a sheet whose two sides cancel out.
    outward: DVec3,
}

impl Lattice {
    /// With its nodes and its patches, of which there are `fineness` along a cell's side.
    pub(super) fn of(
        chunks: &[Chunk],
        grid: BoxGrid,
        fineness: u32,
    ) -> (Self, Vec<DVec3>, Vec<Patch>) {
        let (fine, corners) = (grid.finer(fineness), grid.of_corners());
        let skin = skin_by_box(chunks, fine);
        let mut fills = vec![0.0; grid.box_count()];
        for at in enclosed(fine, &skin) {
            fills[grid.index(at / fineness)] += 1.0 / f64::from(fineness.pow(3));
        }

        let (mut nodes, mut node_at) = (Vec::new(), vec![None; corners.box_count()]);
        let mut lattice = Self { grid, cells: Vec::new(), cell_in: vec![None; grid.box_count()] };
        for ((at, fill), parts) in grid.boxes().zip(fills).zip(parts_by_box(chunks, grid)) {
            let node = |(corner, _)| {
                *node_at[corners.index(corner)].get_or_insert_with(|| {
                    nodes.push(corners.bounds_of(corner).min);
                    nodes.len() as u32 - 1
                })
            };
            if fill > 0.0 {
                let (bounds, fill) = (grid.bounds_of(at), fill.max(LEAST_FILL));
                let nodes = grid.blend(at, bounds.min).map(node);
                lattice.cell_in[grid.index(at)] = Some(lattice.cells.len());
                lattice.cells.push(LatticeCell { at, bounds, nodes, fill, parts });
            }
        }
        let patch = |SkinInBox { area, place, normal, outward }| {
            let (place, normal) = (place / area, normal / area);
            let normal = if normal.length() > 0.3 { normal } else { outward }.normalize_or_zero();
            Patch { place, normal, area, binding: lattice.bind(place) }
        };
        let patches = skin.into_iter().flatten().map(patch).collect();
        (lattice, nodes, patches)
    }

    /// The position of the cell that a point is in, or is nearest to.
    pub fn cell_at(&self, point: DVec3) -> usize {
        let distance = |cell: &usize| self.cells[*cell].bounds.distance_to(point);
        let nearest = || (0..self.cells.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        self.cell_in[self.grid.index(self.grid.box_at(point))].or_else(nearest).unwrap_or(0)
    }

    pub(super) fn bind(&self, point: DVec3) -> Binding {
        let cell = &self.cells[self.cell_at(point)];
        Binding::of(cell.nodes.into_iter().zip(self.grid.blend(cell.at, point).map(|it| it.1)))
    }
}

fn skin_by_box(chunks: &[Chunk], grid: BoxGrid) -> Vec<Option<SkinInBox>> {
    let mut skin = vec![SkinInBox::default(); grid.box_count()];
    let middle = grid.origin + grid.step * grid.counts.as_dvec3() / 2.0;
    for Chunk { surface, .. } in chunks {
        for (at, piece) in surface.outside().flat_map(|it| grid.dice(surface.face_of(it))) {
            let sum = &mut skin[grid.index(at)];
            for (area, centroid) in piece.patches() {
                sum.area += area;
                sum.place += centroid * area;
                sum.normal += piece.plane.normal * area;
                sum.outward +=
                    piece.plane.normal * area * f64::from(piece.plane.height_of(middle) < 0.0);
            }
        }
    }
    // Rounding leaves slivers on one side of a car and not on the other.
    let least = 1e-3 * skin.iter().map(|it| it.area).fold(0.0, f64::max);
    skin.into_iter().map(|it| Some(it).filter(|it| it.area > least)).collect()
}

/// The boxes that have skin, or lie between some along two of the three axes. That fills a cabin
/// whatever its windows are like, and leaves the room under the floor.
fn enclosed(grid: BoxGrid, skin: &[Option<SkinInBox>]) -> impl Iterator<Item = UVec3> {
    let line_of = move |mut at: UVec3, axis: usize| {
        at[axis] = 0;
        grid.index(at)
    };
    let mut spans = vec![[(u32::MAX, 0); 3]; grid.box_count()];
    for at in grid.boxes().filter(|&at| skin[grid.index(at)].is_some()) {
        for axis in 0..3 {
            let (first, last) = &mut spans[line_of(at, axis)][axis];
            (*first, *last) = (at[axis].min(*first), at[axis].max(*last));
        }
    }
    grid.boxes().filter(move |&at| {
        let is_between = |&axis: &usize| {
            let (first, last) = spans[line_of(at, axis)][axis];
            (first..=last).contains(&at[axis])
        };
        (0..3).filter(is_between).count() >= 2
    })
}

/// By box, each part's share of what is solid there. An empty one is made like the whole vehicle.
fn parts_by_box(chunks: &[Chunk], grid: BoxGrid) -> Vec<Vec<(PartId, f64)>> {
    /// The share of every box that counts as made like the whole.
    const TRACE: f64 = 0.01;
    let mut wholes: BTreeMap<PartId, f64> = BTreeMap::new();
    chunks.iter().for_each(|it| *wholes.entry(it.part).or_default() += it.volume());
    let trace = TRACE * grid.step.element_product() / wholes.values().sum::<f64>();
    let mut volumes = BTreeMap::from_iter(
        wholes.into_iter().map(|(part, whole)| (part, vec![trace * whole; grid.box_count()])),
    );
    // A closed surface holds the columns under its upper faces, less those under its lower ones.
    for Chunk { surface, part, .. } in chunks {
        let Some(volumes) = volumes.get_mut(part) else { continue };
        let polygons = surface.polygons.iter();
        let bounding =
            polygons.filter(|it| it.neighbour.is_none_or(|it| chunks[it.index()].part != *part));
        for (at, piece) in bounding.flat_map(|it| grid.dice(surface.face_of(it))) {
            for (area, centroid) in piece.patches() {
                let shadow = area * piece.plane.normal.z;
                volumes[grid.index(at)] += shadow * (centroid.z - grid.bounds_of(at).min.z);
                (0..at.z).for_each(|z| volumes[grid.index(at.with_z(z))] += shadow * grid.step.z);
            }
        }
    }
    let shares = |index: usize| {
        let present = volumes.iter().map(|(&part, it)| (part, it[index].max(f64::MIN_POSITIVE)));
        let whole: f64 = present.clone().map(|it| it.1).sum();
        present.map(|(part, volume)| (part, volume / whole)).collect()
    };
    (0..grid.box_count()).map(shares).collect()
}
