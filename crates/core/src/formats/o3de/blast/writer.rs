//! Writes a `.blast`. The engine's loader trusts every count, index and order in it.

use std::collections::{BTreeMap, VecDeque};

use blastlab_geometry::{Asset, Chunk, Polyhedron, Solid};
use blastlab_runtime::{Bond, ChunkId};
use glam::DVec3;
use rayon::prelude::*;

use super::{
    blast_capnp::{core, hull, physics_asset, vector},
    cooking::cook,
    message::{self, NONE, floats_of},
};
use crate::formats::EncodeError;

/// An asset, laid out for the engine.
pub struct BlastFile<'a> {
    asset: &'a Asset,
    /// Where the asset's own origin is in the file.
    base: DVec3,
    /// The chunks in the file's order: parents before children, siblings together, and all that is
    /// below the support chunks last.
    pub order: Vec<ChunkId>,
    /// Each chunk's index in `order`, indexed by `ChunkId`.
    file_indices: Vec<u32>,
    /// The index in `order` of the first chunk that is below a support chunk.
    first_below_support: usize,
    /// The hulls of each chunk of `order`.
    hulls: Vec<Vec<Polyhedron>>,
}

impl<'a> BlastFile<'a> {
    /// The engine's reader gives up on a file of more bytes.
    const LARGEST: usize = 64 << 20;

    pub fn new(asset: &'a Asset, base: DVec3) -> Self {
        let roots = asset.chunk_ids().filter(|&id| asset.chunk(id).parent.is_none());
        let mut order = Vec::new();
        let mut pending = VecDeque::from_iter(roots);
        let mut below = VecDeque::new();
        while let Some(id) = pending.pop_front() {
            order.push(id);
            let queue = if asset.chunk(id).is_support { &mut below } else { &mut pending };
            queue.extend(asset.children_of(id));
        }
        let first_below_support = order.len();
        while let Some(id) = below.pop_front() {
            order.push(id);
            below.extend(asset.children_of(id));
        }
        let mut file_indices = vec![NONE; order.len()];
        for (index, id) in (0..).zip(&order) {
            file_indices[id.index()] = index;
        }
        let hulls = order.par_iter().map(|&id| hulls_of(asset, id)).collect();
        Self { asset, base, order, file_indices, first_below_support, hulls }
    }

    /// How many times the asset's own volume the hulls of the intact asset take up.
    pub fn intact_hull_volume_ratio(&self) -> f64 {
        let root_count =
            self.order.iter().take_while(|&&id| self.asset.chunk(id).parent.is_none()).count();
        let hulls = self.hulls[..root_count].iter().flatten();
        hulls.map(|hull| hull.mass_properties().mass).sum::<f64>() / self.asset.volume()
    }

    pub fn encode(&self) -> Result<Vec<u8>, EncodeError> {
        let mut message = capnp::message::Builder::new_default();
        self.write(message.init_root())?;
        let bytes = message::encode(&message);
        if bytes.len() > Self::LARGEST {
            return Err(EncodeError::BlastTooLarge { size: bytes.len(), limit: Self::LARGEST });
        }
        Ok(bytes)
    }

    fn write(&self, mut root: physics_asset::Builder<'_>) -> capnp::Result<()> {
        let health = self.asset.base_health;
        root.set_base_bond_health(health.map_or(1.0, |health| health.bond as f32));
        root.set_base_chunk_health(health.map_or(1.0, |health| health.chunk as f32));

        let mut chunks = root.reborrow().init_chunks(self.order.len() as u32);
        let mut hull_count = 0;
        for ((index, &id), hulls) in (0..).zip(&self.order).zip(&self.hulls) {
            let mut chunk = chunks.reborrow().get(index);
            chunk.set_first_hull(hull_count);
            chunk.set_hull_count(hulls.len() as u32);
            let Chunk { is_static, is_unbreakable, .. } = *self.asset.chunk(id);
            // The engine can cut any bond to the world, but does not move a static chunk.
            chunk.set_is_static(is_static || is_unbreakable && self.asset.is_anchor(id));
            hull_count += hulls.len() as u32;
        }
        // The corners are moved, and not the hull's pose, which the engine does not scale with its entity.
        let cook_in_place = |hull: &Polyhedron| cook(&moved(hull, self.base));
        let cooked: Vec<Vec<u8>> =
            self.hulls.par_iter().flatten_iter().map(cook_in_place).collect();
        let mut hulls = root.reborrow().init_hulls(hull_count);
        for (index, cooked) in (0..).zip(&cooked) {
            write_hull(hulls.reborrow().get(index), cooked);
        }

        let mut toolkit = root.init_toolkit();
        toolkit.reborrow().init_joints(0);
        let mut core = toolkit.init_core();
        core.reborrow().init_id().set_bytes(&[0; 16]);
        self.write_tree(core.reborrow())?;
        self.write_graph(core)
    }

    fn write_tree(&self, mut core: core::Builder<'_>) -> capnp::Result<()> {
        let Self { asset, order, file_indices, .. } = self;
        // How many leaves each chunk has under it. Children come later, so they are counted first.
        let mut leaves = vec![0; order.len()];
        let mut chunks = core.reborrow().init_chunks(order.len() as u32);
        for (index, &id) in order.iter().enumerate().rev() {
            let chunk = asset.chunk(id);
            let mut record = chunks.reborrow().get(index as u32);
            let children = || asset.children_of(id).iter().map(|child| file_indices[child.index()]);
            leaves[index] = children().map(|child| leaves[child as usize]).sum::<u32>().max(1);
            record.set_volume(chunk.node_volume as f32);
            record.set_centroid(&floats_of(self.base + chunk.node_center))?;
            record.set_parent(chunk.parent.map_or(NONE, |parent| file_indices[parent.index()]));
            record.set_first_child(children().min().unwrap_or(NONE));
            record.set_end_of_children(children().max().map_or(NONE, |last| last + 1));
        }
        core.set_chunk_count(order.len() as u32);
        core.set_leaf_count(
            order.iter().filter(|&&id| asset.children_of(id).is_empty()).count() as u32
        );
        core.set_first_below_support(self.first_below_support as u32);
        core.set_leaves_under(&leaves[..])
    }

    fn write_graph(&self, mut core: core::Builder<'_>) -> capnp::Result<()> {
        let Self { asset, order, file_indices, .. } = self;
        let is_support = |&index: &u32| asset.chunk(order[index as usize]).is_support;
        let mut chunks = Vec::from_iter((0..order.len() as u32).filter(is_support));
        let mut nodes = vec![NONE; order.len()];
        for (node, &index) in (0..).zip(&chunks) {
            nodes[index as usize] = node;
        }
        let world = chunks.len() as u32;
        if asset.anchor_count() > 0 {
            chunks.push(NONE);
        }

        // Bonds between one pair of nodes are merged, as a pair that is bonded twice never comes apart.
        let mut bonds: BTreeMap<[u32; 2], Bond> = BTreeMap::new();
        let node_of = |id: ChunkId| nodes[file_indices[id.index()] as usize];
        for bond in asset.bonds() {
            let near = node_of(bond.chunk);
            let far = bond.other.map_or(world, node_of);
            let normal = if near < far { bond.normal } else { -bond.normal };
            let first = Bond { normal, area: 0.0, ..*bond };
            bonds.entry([near.min(far), near.max(far)]).or_insert(first).area += bond.area;
        }

        // For each node, its neighbours and the bonds to them.
        let mut adjacency = vec![Vec::new(); chunks.len()];
        let mut records = core.reborrow().init_bonds(bonds.len() as u32);
        for (index, (&[lower, higher], bond)) in (0..).zip(&bonds) {
            adjacency[lower as usize].push((higher, index));
            adjacency[higher as usize].push((lower, index));
            let mut record = records.reborrow().get(index);
            record.set_area(bond.area as f32);
            record.set_normal(&floats_of(bond.normal))?;
            record.set_centroid(&floats_of(self.base + bond.centroid))?;
        }
        core.set_bond_count(bonds.len() as u32);
        core.set_nodes(&nodes[..])?;

        let mut starts = vec![0];
        for entries in &adjacency {
            starts.push(starts[starts.len() - 1] + entries.len() as u32);
        }
        let (neighbours, indices): (Vec<u32>, Vec<u32>) = adjacency.into_iter().flatten().unzip();
        let mut graph = core.init_graph();
        graph.set_node_count(chunks.len() as u32);
        graph.set_chunks(&chunks[..])?;
        graph.set_starts(&starts[..])?;
        graph.set_neighbours(&neighbours[..])?;
        graph.set_bonds(&indices[..])
    }
}

/// A chunk above the support chunks gets a single hull, though that closes its openings: the engine
/// deals a blast's damage once for each hull in range.
fn hulls_of(asset: &Asset, id: ChunkId) -> Vec<Polyhedron> {
    if !asset.chunk(id).solids.is_empty() {
        return asset.chunk(id).polyhedra();
    }
    let faces = asset.visible_polygons(id).map(|(chunk, polygon)| chunk.surface.face_of(polygon));
    Vec::from_iter(Polyhedron::of(&Solid::enclosing(&Vec::from_iter(faces))))
}

fn moved(hull: &Polyhedron, offset: DVec3) -> Polyhedron {
    let mut hull = hull.clone();
    for vertex in &mut hull.vertices {
        *vertex += offset;
    }
    for side in &mut hull.sides {
        side.plane.offset += side.plane.normal.dot(offset);
    }
    hull
}

/// Writes an identity pose and scale too, as a field that is left out would read as zeros.
fn write_hull(mut hull: hull::Builder<'_>, cooked: &[u8]) {
    let set = |mut vector: vector::Builder<'_>, xyz: f32, w: f32| {
        vector.set_x(xyz);
        vector.set_y(xyz);
        vector.set_z(xyz);
        vector.set_w(w);
    };
    let mut pose = hull.reborrow().init_pose();
    set(pose.reborrow().init_rotation(), 0.0, 1.0);
    set(pose.init_position(), 0.0, 0.0);
    let mut geometry = hull.init_geometry();
    geometry.set_cooked(cooked);
    let mut scale = geometry.init_scale();
    set(scale.reborrow().init_factors(), 1.0, 0.0);
    set(scale.init_axes(), 0.0, 1.0);
}
