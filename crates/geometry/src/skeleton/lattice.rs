//! Fills a vehicle's skin with cells, whose corners are its nodes.

use std::collections::BTreeMap;

use blastlab_runtime::PartId;
use glam::{DVec3, UVec3};

use super::{NodeWeights, SkinPatch};
use crate::{Bounds, BoxGrid, Chunk, Polygon};

/// A cell that the skin only grazes is still this full, or its nodes would weigh next to nothing.
const MIN_FILL: f64 = 0.15;

/// A box of the lattice's grid that holds some of the vehicle.
#[derive(Debug)]
pub struct LatticeCell {
    /// The cell's coordinates in the grid.
    at: UVec3,
    pub bounds: Bounds,
    /// The nodes at the cell's corners, in the order of [`BoxGrid::corner_weights`].
    pub nodes: [u32; 8],
    /// The share of the cell that is inside the skin. The room for the passengers counts.
    pub fill: f64,
    /// The parts that the cell is made of, in shares that add up to 1.
    pub parts: Vec<(PartId, f64)>,
}

/// The cells that fill a vehicle.
#[derive(Debug)]
pub struct Lattice {
    pub grid: BoxGrid,
    pub cells: Vec<LatticeCell>,
    /// The index of the cell in each box of the grid, if the box has one.
    cell_in: Vec<Option<usize>>,
}

pub(super) struct BuiltLattice {
    pub lattice: Lattice,
    /// Where each node is.
    pub nodes: Vec<DVec3>,
    pub patches: Vec<SkinPatch>,
}

/// The skin in one box of the fine grid. The vectors are sums, weighted by area.
#[derive(Clone, Copy, Default)]
struct SkinInBox {
    area: f64,
    place: DVec3,
    normal: DVec3,
    /// The normals of only the faces that look away from the vehicle's middle. They serve for a
    /// sheet, whose two sides cancel out in `normal`.
    outward: DVec3,
}

impl Lattice {
    /// The lattice that fills `chunks`. There are `fineness` patches of skin along a cell's side.
    pub(super) fn build(chunks: &[Chunk], grid: BoxGrid, fineness: u32) -> BuiltLattice {
        let fine_grid = grid.finer(fineness);
        let skin = skin_by_box(chunks, fine_grid);
        let mut fills = vec![0.0; grid.box_count()];
        for at in enclosed_boxes(fine_grid, &skin) {
            fills[grid.index(at / fineness)] += 1.0 / f64::from(fineness.pow(3));
        }

        let corners = grid.corner_grid();
        let mut nodes = Vec::new();
        let mut node_by_corner = vec![None; corners.box_count()];
        let mut node_at = |corner: UVec3| {
            *node_by_corner[corners.index(corner)].get_or_insert_with(|| {
                nodes.push(corners.bounds_of(corner).min);
                nodes.len() as u32 - 1
            })
        };
        let mut lattice = Self { grid, cells: Vec::new(), cell_in: vec![None; grid.box_count()] };
        for ((at, fill), parts) in grid.boxes().zip(fills).zip(parts_by_box(chunks, grid)) {
            if fill > 0.0 {
                let bounds = grid.bounds_of(at);
                let nodes = grid.corner_weights(at, bounds.min).map(|(corner, _)| node_at(corner));
                lattice.cell_in[grid.index(at)] = Some(lattice.cells.len());
                lattice.cells.push(LatticeCell {
                    at,
                    bounds,
                    nodes,
                    fill: fill.max(MIN_FILL),
                    parts,
                });
            }
        }

        let patches = skin.into_iter().flatten().map(|skin| lattice.patch_of(skin)).collect();
        BuiltLattice { lattice, nodes, patches }
    }

    fn patch_of(&self, skin: SkinInBox) -> SkinPatch {
        let place = skin.place / skin.area;
        let mean_normal = skin.normal / skin.area;
        let normal = if mean_normal.length() > 0.3 { mean_normal } else { skin.outward };
        SkinPatch {
            position: place,
            normal: normal.normalize_or_zero(),
            area: skin.area,
            binding: self.bind(place),
        }
    }

    /// The index of the cell that a point is in, or is nearest to.
    pub fn cell_at(&self, point: DVec3) -> usize {
        if let Some(cell) = self.cell_in[self.grid.index(self.grid.box_at(point))] {
            return cell;
        }
        let distance = |cell: usize| self.cells[cell].bounds.distance_to(point);
        (0..self.cells.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    pub(super) fn bind(&self, point: DVec3) -> NodeWeights {
        let cell = &self.cells[self.cell_at(point)];
        let weights = self.grid.corner_weights(cell.at, point).map(|(_, weight)| weight);
        NodeWeights::of(cell.nodes.into_iter().zip(weights))
    }
}

/// The skin in each box of `grid`, if the box has any.
fn skin_by_box(chunks: &[Chunk], grid: BoxGrid) -> Vec<Option<SkinInBox>> {
    let mut boxes = vec![SkinInBox::default(); grid.box_count()];
    let middle = grid.origin + grid.step * grid.counts.as_dvec3() / 2.0;
    for Chunk { surface, .. } in chunks {
        for (at, piece) in surface.outside().flat_map(|polygon| grid.dice(surface.face_of(polygon)))
        {
            let skin = &mut boxes[grid.index(at)];
            let faces_outward = piece.plane.height_of(middle) < 0.0;
            for (area, centroid) in piece.triangle_areas_and_centroids() {
                skin.area += area;
                skin.place += centroid * area;
                skin.normal += piece.plane.normal * area;
                if faces_outward {
                    skin.outward += piece.plane.normal * area;
                }
            }
        }
    }
    // Slivers are dropped, as rounding leaves them on one side of a car and not on the other.
    let sliver = 1e-3 * boxes.iter().map(|skin| skin.area).fold(0.0, f64::max);
    boxes.into_iter().map(|skin| if skin.area > sliver { Some(skin) } else { None }).collect()
}

/// The boxes that have skin, or lie between some along two of the three axes. That fills a cabin
/// whatever its windows are like, and leaves the room under the floor empty.
fn enclosed_boxes(grid: BoxGrid, skin: &[Option<SkinInBox>]) -> impl Iterator<Item = UVec3> {
    // A row of boxes along an axis is known by the index of its first box.
    let row_of = move |mut at: UVec3, axis: usize| {
        at[axis] = 0;
        grid.index(at)
    };
    // The first and the last box with skin, by row and axis.
    let mut spans = vec![[(u32::MAX, 0); 3]; grid.box_count()];
    for at in grid.boxes().filter(|&at| skin[grid.index(at)].is_some()) {
        for axis in 0..3 {
            let (first, last) = &mut spans[row_of(at, axis)][axis];
            *first = at[axis].min(*first);
            *last = at[axis].max(*last);
        }
    }
    grid.boxes().filter(move |&at| {
        let is_between = |&axis: &usize| {
            let (first, last) = spans[row_of(at, axis)][axis];
            (first..=last).contains(&at[axis])
        };
        (0..3).filter(is_between).count() >= 2
    })
}

/// For each box, each part's share of what is solid there. An empty box is made like the whole vehicle.
fn parts_by_box(chunks: &[Chunk], grid: BoxGrid) -> Vec<Vec<(PartId, f64)>> {
    /// The share of every box that counts as made like the whole.
    const TRACE: f64 = 0.01;
    let mut part_volumes: BTreeMap<PartId, f64> = BTreeMap::new();
    for chunk in chunks {
        *part_volumes.entry(chunk.part).or_default() += chunk.volume();
    }
    let trace = TRACE * grid.step.element_product() / part_volumes.values().sum::<f64>();
    // Each part's volume in each box.
    let mut volumes: BTreeMap<PartId, Vec<f64>> = part_volumes
        .into_iter()
        .map(|(part, volume)| (part, vec![trace * volume; grid.box_count()]))
        .collect();

    // A closed surface holds the columns under its upper faces, less those under its lower ones.
    for Chunk { surface, part, .. } in chunks {
        let Some(volumes) = volumes.get_mut(part) else { continue };
        let bounds_the_part = |polygon: &&Polygon| {
            polygon.neighbour.is_none_or(|other| chunks[other.index()].part != *part)
        };
        let polygons = surface.polygons.iter().filter(bounds_the_part);
        for (at, piece) in polygons.flat_map(|polygon| grid.dice(surface.face_of(polygon))) {
            for (area, centroid) in piece.triangle_areas_and_centroids() {
                let shadow = area * piece.plane.normal.z;
                volumes[grid.index(at)] += shadow * (centroid.z - grid.bounds_of(at).min.z);
                for z in 0..at.z {
                    volumes[grid.index(at.with_z(z))] += shadow * grid.step.z;
                }
            }
        }
    }

    let shares_in = |index: usize| {
        let present =
            volumes.iter().map(|(&part, by_box)| (part, by_box[index].max(f64::MIN_POSITIVE)));
        let total: f64 = present.clone().map(|(_, volume)| volume).sum();
        present.map(|(part, volume)| (part, volume / total)).collect()
    };
    (0..grid.box_count()).map(shares_in).collect()
}
