//! The skin as other bodies meet it: a small tile on each patch, which turns and stretches with the nodes.

use blastlab_geometry::{Bounds, BoxGrid, NodeWeights, Skeleton, SkinPatch};
use glam::{DMat3, DVec3, IVec3, Vec3A};

use super::nodes::MassNodes;

/// Half a tile's side, over the root of its patch's area. With a little more than ½, tiles overlap.
const HALF_SIDE: f64 = 0.55;
/// A tile stretches to at most this many times its size. Beyond that the skin is torn.
const MOST_STRETCH: f32 = 2.0;
/// The number of buckets along each axis. Space wraps round, so a node that flies off needs no more.
const BUCKETS: IVec3 = IVec3::new(32, 32, 16);
const NO_TILE: u32 = u32::MAX;

/// A parallelogram of skin, relative to the origin of the nodes.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub center: Vec3A,
    /// From the centre to the middles of two sides.
    pub edges: [Vec3A; 2],
    /// The outward normal. It is zero, as the edges are, for a node that has no surface.
    pub normal: Vec3A,
}

/// How a tile follows the nodes.
pub(super) struct TileBinding {
    /// The index of the tile's patch.
    pub patch: usize,
    pub center: NodeWeights,
    /// For each edge, the weights of the nodes of `center`. They add up to 0.
    edges: [[f32; 8]; 2],
    longest_edge: f32,
}

pub(super) struct Tiles {
    /// This and the next two are indexed alike.
    pub bindings: Vec<TileBinding>,
    pub all: Vec<Tile>,
    next_in_bucket: Vec<u32>,
    first_in_bucket: Vec<u32>,
    /// The distance between neighbouring patches of the undamaged skin, in metres.
    pub spacing: f32,
    min: Vec3A,
    max: Vec3A,
}

/// Where a body's skin is. It is worked out only once something is near, and kept while the body sleeps.
#[derive(Default)]
pub(super) struct Outline {
    bounds: Option<Bounds>,
    tiles: Option<Tiles>,
    are_tiles_placed: bool,
}

impl Outline {
    /// Call this when the nodes have moved.
    pub fn forget(&mut self) {
        self.bounds = None;
        self.are_tiles_placed = false;
    }

    /// The box round the nodes, in the world.
    pub fn bounds(&mut self, nodes: &MassNodes) -> Bounds {
        let in_world = nodes.positions.iter().map(|position| nodes.origin + position.as_dvec3());
        *self.bounds.get_or_insert_with(|| Bounds::around(in_world))
    }

    pub fn place_tiles(&mut self, skeleton: &Skeleton, nodes: &MassNodes) {
        if !self.are_tiles_placed {
            self.tiles.get_or_insert_with(|| Tiles::new(skeleton)).follow(&nodes.positions);
            self.are_tiles_placed = true;
        }
    }

    /// `None` unless [`Self::place_tiles`] has been called since the nodes moved.
    pub fn tiles(&self) -> Option<&Tiles> {
        self.tiles.as_ref().filter(|_| self.are_tiles_placed)
    }
}

impl Tile {
    /// How far the tile reaches from its centre along a unit `direction`.
    #[inline]
    pub fn reach_along(&self, direction: Vec3A) -> f32 {
        self.edges[0].dot(direction).abs() + self.edges[1].dot(direction).abs()
    }
}

impl Tiles {
    /// The tiles have no places until [`Self::follow`] is called.
    fn new(skeleton: &Skeleton) -> Self {
        let grid = skeleton.skin_grid;
        let spacing = grid.step.max_element();
        let mut has_skin = vec![false; grid.box_count()];
        for patch in &skeleton.patches {
            has_skin[grid.index(grid.box_at(patch.position))] = true;
        }

        let mut bindings = Vec::new();
        for (index, patch) in skeleton.patches.iter().enumerate() {
            if is_exposed(patch, grid, &has_skin) {
                bindings.push(TileBinding::new(index, patch, &skeleton.nodes, spacing));
            }
        }
        Self {
            all: vec![Tile::default(); bindings.len()],
            next_in_bucket: vec![NO_TILE; bindings.len()],
            first_in_bucket: vec![NO_TILE; BUCKETS.element_product() as usize],
            bindings,
            spacing: spacing as f32,
            min: Vec3A::ZERO,
            max: Vec3A::ZERO,
        }
    }

    /// Puts the tiles where the nodes have them.
    fn follow(&mut self, positions: &[Vec3A]) {
        self.first_in_bucket.fill(NO_TILE);
        self.min = Vec3A::MAX;
        self.max = Vec3A::MIN;
        for index in 0..self.all.len() {
            let tile = self.bindings[index].tile_at(positions);
            let bucket = bucket_of(self.cell_at(tile.center));
            self.next_in_bucket[index] = self.first_in_bucket[bucket];
            self.first_in_bucket[bucket] = index as u32;
            self.min = self.min.min(tile.center);
            self.max = self.max.max(tile.center);
            self.all[index] = tile;
        }
    }

    /// The lowest and the highest corner of the box round the tiles' centres.
    pub fn extent(&self) -> (Vec3A, Vec3A) {
        (self.min, self.max)
    }

    fn cell_at(&self, point: Vec3A) -> IVec3 {
        (point * (0.5 / self.spacing)).floor().as_ivec3()
    }

    /// Calls `visit` with each tile whose centre is in a box, and with its index.
    pub fn visit_within(&self, min: Vec3A, max: Vec3A, mut visit: impl FnMut(usize, &Tile)) {
        let (min, max) = (min.max(self.min), max.min(self.max));
        if !min.cmple(max).all() {
            return;
        }
        let first = self.cell_at(min);
        let last = self.cell_at(max).min(first.saturating_add(BUCKETS - 1));
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    let mut index = self.first_in_bucket[bucket_of(IVec3::new(x, y, z))];
                    while let Some(tile) = self.all.get(index as usize) {
                        if (tile.center.cmpge(min) & tile.center.cmple(max)).all() {
                            visit(index as usize, tile);
                        }
                        index = self.next_in_bucket[index as usize];
                    }
                }
            }
        }
    }
}

#[inline]
fn bucket_of(cell: IVec3) -> usize {
    let IVec3 { x, y, z } = cell & (BUCKETS - 1);
    (x + BUCKETS.x * (y + BUCKETS.y * z)) as usize
}

impl TileBinding {
    fn new(index: usize, patch: &SkinPatch, rest_positions: &[DVec3], spacing: f64) -> Self {
        let half_side = HALF_SIDE * patch.area.sqrt().min(spacing);
        // The edges follow the vehicle's axes as far as they can, as the rows of patches do.
        let across = DVec3::AXES[patch.normal.abs().min_position()];
        let first = patch.normal.cross(across).normalize_or_zero() * half_side;
        let edges = [first, patch.normal.cross(first)];
        Self {
            patch: index,
            center: patch.binding,
            edges: edges.map(|edge| weights_of_vector(edge, &patch.binding, rest_positions)),
            longest_edge: MOST_STRETCH * half_side as f32,
        }
    }

    #[inline]
    fn tile_at(&self, positions: &[Vec3A]) -> Tile {
        let mut center = Vec3A::ZERO;
        let mut first = Vec3A::ZERO;
        let mut second = Vec3A::ZERO;
        for (slot, &(node, weight)) in self.center.0.iter().enumerate() {
            let position = positions[node as usize];
            center += position * weight;
            first += position * self.edges[0][slot];
            second += position * self.edges[1][slot];
        }
        Tile {
            center,
            edges: [
                first.clamp_length_max(self.longest_edge),
                second.clamp_length_max(self.longest_edge),
            ],
            normal: first.cross(second).normalize_or_zero(),
        }
    }
}

/// The weights with which the nodes of `binding` give `vector`, however they are turned or stretched.
///
/// They come from a weighted linear regression. In a lattice's cell that is the derivative of the
/// binding, and on a triangle it is exact for any vector in the triangle's plane.
fn weights_of_vector(vector: DVec3, binding: &NodeWeights, rest_positions: &[DVec3]) -> [f32; 8] {
    let nodes =
        binding.0.map(|(node, weight)| (rest_positions[node as usize], f64::from(weight.abs())));
    let total: f64 = nodes.iter().map(|&(_, weight)| weight).sum();
    let mean = nodes.iter().map(|&(position, weight)| position * weight).sum::<DVec3>() / total;

    let mut covariance = DMat3::ZERO;
    for (position, weight) in nodes {
        let arm = position - mean;
        covariance += DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z) * weight;
    }
    let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
    // Nodes in one plane have no spread across it, which would leave the matrix without an inverse.
    let slope = (covariance + DMat3::IDENTITY * (1e-6 * trace)).inverse() * vector;
    if !slope.is_finite() {
        return [0.0; 8];
    }
    nodes.map(|(position, weight)| (weight * slope.dot(position - mean)) as f32)
}

/// True if a patch can be seen from outside the vehicle, straight on or at a slant. The inside of a
/// cabin gets no tiles: they would trap what got in, and glue two crushed cars together.
fn is_exposed(patch: &SkinPatch, grid: BoxGrid, has_skin: &[bool]) -> bool {
    if patch.normal == DVec3::ZERO {
        return true;
    }
    let (first, second) = patch.normal.any_orthonormal_pair();
    // The boxes of the patch's own surface reach this far from it.
    let own_depth = grid.step.dot(patch.normal.abs());
    let end = grid.origin + grid.step * grid.counts.as_dvec3();

    [DVec3::ZERO, first, -first, second, -second].into_iter().any(|slant| {
        let direction = patch.normal + slant;
        let mut point = patch.position + direction * (1.1 * own_depth);
        // Each step is half a box along the axis on which the ray gains most boxes.
        let step = direction * (0.5 / (direction / grid.step).abs().max_element());
        while point.cmpgt(grid.origin).all() && point.cmplt(end).all() {
            if has_skin[grid.index(grid.box_at(point))] {
                return false;
            }
            point += step;
        }
        true
    })
}
