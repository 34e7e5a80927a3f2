//! Reads a `.blast` as an asset that stands on the ground, with its support chunks first.

use std::path::Path;

use blastlab_geometry::{Asset, BaseHealth, Bounds, BuiltIn, Chunk, Locator, MaterialSlot, Solid};
use blastlab_runtime::{Bond, ChunkId, PartId};
use glam::DVec3;

use super::{
    blast_capnp::{self, bond, chunk, graph, physics_asset, physics_chunk},
    error::BlastError::{self, Damaged},
    hull,
    message::{self, NONE, read_list, read_point},
};
use crate::diagnostic::FileError;

/// The most levels of chunks under a root.
const DEEPEST: usize = 32;
const MOST_HULLS_PER_CHUNK: usize = 256;

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Asset, FileError> {
    let read = || asset_of(message::decode(bytes)?.get_root()?);
    read().map_err(|error: BlastError| FileError::new(path, error.to_string()))
}

fn asset_of(root: physics_asset::Reader<'_>) -> Result<Asset, BlastError> {
    let core = root.get_toolkit()?.get_core()?;
    let records = read_list(core.get_chunks()?)?;
    let children = children_of_each(&records)?;
    let graph = core.get_graph()?;
    let physics = read_list(root.get_chunks()?)?;
    let hulls = read_list(root.get_hulls()?)?;
    let file = FileChunks { records, children, physics, hulls };

    let support = file.support_chunks(graph)?;
    let support_count = support.len();
    let mut order = ChunkOrder::with_descendants(support, &file.children)?;
    let solids = order.file_indices.iter().map(|&index| file.solids_of(index));
    let solids: Vec<Vec<Solid>> = solids.collect::<Result<_, _>>()?;

    // The middle of the asset's base becomes the origin.
    let bounds = Bounds::around(solids.iter().flatten().flat_map(Solid::corners));
    let offset = -bounds.center().with_z(bounds.min.z);
    let chunk_of = |solids: Vec<Solid>| {
        let moved = solids.into_iter().map(|solid| solid.moved(offset, DVec3::ONE));
        Chunk::new(PartId::at(0), moved.collect())
    };
    let mut chunks = Vec::from_iter(solids.into_iter().map(chunk_of));
    mark_cut_faces(&mut chunks, support_count);
    order.add_ancestors(&file.children, &mut chunks);

    for (id, (&index, chunk)) in order.file_indices.iter().zip(&mut chunks).enumerate() {
        let record = file.records[index];
        chunk.parent = order.ids.get(record.get_parent() as usize).copied().flatten();
        chunk.is_support = id < support_count;
        chunk.is_static = file.physics[index].get_is_static();
        if !chunk.solids.is_empty() {
            chunk.node_center = read_point(record.get_centroid()?)? + offset;
            chunk.node_volume = volume_of(record).unwrap_or(chunk.volume());
        }
    }
    let base_health = base_health_of(root)?;
    let bonds = bonds_of(graph, &read_list(core.get_bonds()?)?, support_count, offset)?;
    let mut asset = Asset::new(chunks, bonds);
    asset.base_health = Some(base_health);
    asset.place_in_source = -offset;
    Ok(asset)
}

/// The file's chunks. All lists but `hulls` are indexed by a chunk's index in the file.
struct FileChunks<'a> {
    records: Vec<chunk::Reader<'a>>,
    children: Vec<Vec<usize>>,
    physics: Vec<physics_chunk::Reader<'a>>,
    hulls: Vec<blast_capnp::hull::Reader<'a>>,
}

/// Parents must come before their children, which rules out cycles.
fn children_of_each(records: &[chunk::Reader<'_>]) -> Result<Vec<Vec<usize>>, BlastError> {
    let mut children = vec![Vec::new(); records.len()];
    let mut depths: Vec<usize> = Vec::new();
    for (index, record) in records.iter().enumerate() {
        if record.get_parent() == NONE {
            depths.push(0);
            continue;
        }
        let parent = record.get_parent() as usize;
        let Some(&depth @ ..DEEPEST) = depths.get(parent) else {
            return Err(Damaged("a chunk comes before its parent, or is nested too deep"));
        };
        depths.push(depth + 1);
        children[parent].push(index);
    }
    Ok(children)
}

impl FileChunks<'_> {
    /// The chunk of each node of the bond graph. The world's node, if there is one, is the last.
    fn support_chunks(&self, graph: graph::Reader<'_>) -> Result<Vec<usize>, BlastError> {
        let nodes = graph.get_chunks()?;
        let of_chunks = nodes.iter().take_while(|&chunk| chunk != NONE);
        let support = Vec::from_iter(of_chunks.map(|chunk| chunk as usize));
        if support.is_empty()
            || nodes.len() as usize > support.len() + 1
            || self.physics.len() != self.records.len()
        {
            return Err(Damaged("it has no support chunks, or its lists disagree"));
        }
        let limit = *BuiltIn::CHUNKS.end();
        if support.len() > limit as usize {
            return Err(BlastError::TooManyChunks { limit });
        }
        Ok(support)
    }

    fn solids_of(&self, chunk: usize) -> Result<Vec<Solid>, BlastError> {
        let first = self.physics[chunk].get_first_hull() as usize;
        let count = self.physics[chunk].get_hull_count() as usize;
        if count == 0 {
            return Ok(vec![stand_in_for(self.records[chunk])?]);
        }
        match self.hulls.get(first..first + count) {
            Some(hulls) if count <= MOST_HULLS_PER_CHUNK => {
                hulls.iter().copied().map(hull::read).collect()
            }
            _ => Err(BlastError::BadHullRange { chunk }),
        }
    }
}

/// How the asset numbers the file's chunks: the support chunks in the order of their nodes, then the
/// chunks below them, and then those above them.
struct ChunkOrder {
    /// The index in the file of each of the asset's chunks.
    file_indices: Vec<usize>,
    /// The id of each of the file's chunks, once it has one.
    ids: Vec<Option<ChunkId>>,
}

impl ChunkOrder {
    fn with_descendants(support: Vec<usize>, children: &[Vec<usize>]) -> Result<Self, BlastError> {
        let mut file_indices = support;
        let mut ids = vec![None; children.len()];
        let mut next = 0;
        while let Some(&index) = file_indices.get(next) {
            let Some(id @ None) = ids.get_mut(index) else {
                return Err(Damaged("a node's chunk is missing or inside another's"));
            };
            *id = Some(ChunkId::at(next));
            file_indices.extend(&children[index]);
            next += 1;
        }
        Ok(Self { file_indices, ids })
    }

    /// Appends the chunks above the support chunks, children first. A chunk with nothing under it is
    /// no part of the asset.
    fn add_ancestors(&mut self, children: &[Vec<usize>], chunks: &mut Vec<Chunk>) {
        for index in (0..self.ids.len()).rev() {
            let members =
                Vec::from_iter(children[index].iter().filter_map(|&child| self.ids[child]));
            if self.ids[index].is_none() && !members.is_empty() {
                self.ids[index] = Some(ChunkId::at(chunks.len()));
                self.file_indices.push(index);
                chunks.push(Chunk::above(members.iter().map(|id| &chunks[id.index()])));
            }
        }
    }
}

fn base_health_of(root: physics_asset::Reader<'_>) -> Result<BaseHealth, BlastError> {
    let [bond, chunk] = [root.get_base_bond_health(), root.get_base_chunk_health()].map(f64::from);
    if [bond, chunk].iter().all(|health| (0.0..f64::INFINITY).contains(health)) {
        Ok(BaseHealth { bond, chunk })
    } else {
        Err(Damaged("a base health is negative or not a number"))
    }
}

fn volume_of(chunk: chunk::Reader<'_>) -> Option<f64> {
    Some(f64::from(chunk.get_volume())).filter(|&volume| volume.is_finite() && volume > 0.0)
}

/// The shape of a chunk without a hull, which the engine keeps in the graph with its mass. Every
/// chunk here needs a shape, so this is a cube at its centre that is too small to be in the way.
fn stand_in_for(chunk: chunk::Reader<'_>) -> Result<Solid, BlastError> {
    const SHARE_OF_CHUNK_WIDTH: f64 = 0.2;
    let center = read_point(chunk.get_centroid()?)?;
    let half = SHARE_OF_CHUNK_WIDTH * volume_of(chunk).unwrap_or(1e-3).cbrt() / 2.0;
    Ok(Solid::cuboid(Bounds { min: center - half, max: center + half }))
}

/// The bonds in the order of the engine's solver: by the lower node, and then as that node lists
/// them. `world` is the number of the world's node, which follows those of the support chunks.
fn bonds_of(
    graph: graph::Reader<'_>,
    records: &[bond::Reader<'_>],
    world: usize,
    offset: DVec3,
) -> Result<Vec<Bond>, BlastError> {
    // Each node has a range of entries in `neighbours` and `indices`, which begins at its start.
    let [starts, neighbours, indices] =
        [graph.get_starts()?, graph.get_neighbours()?, graph.get_bonds()?].map(Vec::from_iter);
    if starts.len() <= world
        || !starts.is_sorted()
        || neighbours.len() != indices.len()
        || neighbours.iter().any(|&node| node as usize > world)
    {
        return Err(Damaged("its bond graph contradicts itself"));
    }

    let mut bonds = Vec::new();
    for node in 0..world {
        for entry in starts[node] as usize..starts[node + 1] as usize {
            let record = indices.get(entry).and_then(|&index| records.get(index as usize));
            let (Some(record), Some(&other)) = (record, neighbours.get(entry)) else {
                return Err(Damaged("a bond is missing"));
            };
            let other = other as usize;
            // Both of a bond's nodes list it.
            if other <= node {
                continue;
            }
            let area = f64::from(record.get_area());
            bonds.push(Bond {
                chunk: ChunkId::at(node),
                other: if other == world { None } else { Some(ChunkId::at(other)) },
                centroid: read_point(record.get_centroid()?)? + offset,
                normal: read_point(record.get_normal()?)?.normalize_or(DVec3::Z),
                area: if area.is_finite() { area } else { 0.0 },
            });
        }
    }
    Ok(bonds)
}

/// Hulls do not say which faces are cuts, so a face with a support chunk in front counts as one.
fn mark_cut_faces(chunks: &mut [Chunk], support_count: usize) {
    let whole = Asset::new(chunks[..support_count].to_vec(), Vec::new());
    let locator = Locator::new(&whole);
    let step = 0.03 * whole.chunk_width();
    for Chunk { surface, .. } in chunks {
        for index in 0..surface.polygons.len() {
            let face = surface.face_of(&surface.polygons[index]);
            if let Some(neighbour) = locator.chunk_at(face.middle() + face.plane.normal * step) {
                let polygon = &mut surface.polygons[index];
                polygon.slot = MaterialSlot::Interior;
                polygon.neighbour = Some(neighbour);
            }
        }
    }
}
