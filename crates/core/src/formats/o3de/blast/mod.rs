//! A `.blast` asset: its hierarchy of chunks, its bonds and its hulls.

#[rustfmt::skip]
#[allow(clippy::all, dead_code, reason = "it is generated")]
#[path = "../../../../../../assets/schema/blast_capnp.rs"]
mod blast_capnp;
mod cooking;
pub(crate) mod fixture;
mod hull;
mod message;
mod writer;

use std::path::Path;

use glam::DVec3;

use blastlab_geometry::{
    Asset, BaseHealth, Bond, Bounds, BuiltIn, Chunk, ChunkId, Locator, MaterialSlot, PartId, Solid,
};
pub(crate) use writer::BlastFile;

use self::{
    blast_capnp::{bond, chunk, graph, physics_asset},
    message::{NONE, Refusal, damaged, items, point},
};
use crate::diagnostic::FileError;

pub(crate) const EXTENSION: &str = "blast";
const DEEPEST: usize = 32;
const MOST_HULLS_PER_CHUNK: usize = 256;

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Asset, FileError> {
    let read = || asset_of(message::open(bytes)?.get_root()?);
    read().map_err(|Refusal(cause)| FileError::new(path, cause))
}

/// The chunks of the file, in its order. Parents come before their children.
struct Hierarchy<'a> {
    chunks: Vec<chunk::Reader<'a>>,
    children: Vec<Vec<usize>>,
}

impl<'a> Hierarchy<'a> {
    fn new(chunks: Vec<chunk::Reader<'a>>) -> Result<Self, Refusal> {
        let (mut children, mut depths) = (vec![Vec::new(); chunks.len()], Vec::<usize>::new());
        for (index, chunk) in chunks.iter().enumerate() {
            depths.push(match chunk.get_parent() {
                NONE => 0,
                parent => {
                    let depth = depths.get(parent as usize).filter(|&&depth| depth < DEEPEST);
                    let depth = depth.ok_or_else(|| {
                        damaged("a chunk comes before its parent, or is nested too deep")
                    })?;
                    children[parent as usize].push(index);
                    depth + 1
                }
            });
        }
        Ok(Self { chunks, children })
    }

    /// The nearest chunks at or under `start` that have an id.
    fn topmost(&self, start: usize, ids: &[Option<ChunkId>]) -> Vec<ChunkId> {
        let below =
            || self.children[start].iter().flat_map(|&child| self.topmost(child, ids)).collect();
        ids[start].map_or_else(below, |id| vec![id])
    }
}

fn asset_of(root: physics_asset::Reader<'_>) -> Result<Asset, Refusal> {
    let core = root.get_toolkit()?.get_core()?;
    let (hierarchy, graph) = (Hierarchy::new(items(core.get_chunks()?)?)?, core.get_graph()?);
    let (physics, hulls) = (items(root.get_chunks()?)?, items(root.get_hulls()?)?);

    // The support chunks in the order of their nodes, and then what is inside them.
    let node_chunks = Vec::from_iter(graph.get_chunks()?);
    let mut order: Vec<usize> =
        node_chunks.iter().take_while(|&&it| it != NONE).map(|&it| it as usize).collect();
    let support_chunks = order.len();
    if support_chunks == 0
        || node_chunks.len() > support_chunks + 1
        || physics.len() != hierarchy.chunks.len()
    {
        return Err(damaged("it has no support chunks, or its lists disagree"));
    } else if support_chunks > *BuiltIn::CHUNKS.end() as usize {
        return Err(Refusal(format!(
            "The asset has more than the limit of {} support chunks",
            BuiltIn::CHUNKS.end()
        )));
    }
    let mut ids: Vec<Option<ChunkId>> = vec![None; hierarchy.chunks.len()];
    for place in 0.. {
        let Some(&index) = order.get(place) else { break };
        let slot = ids
            .get_mut(index)
            .filter(|id| id.is_none())
            .ok_or_else(|| damaged("a node's chunk is missing or inside another's"))?;
        *slot = Some(ChunkId::at(place));
        order.extend(&hierarchy.children[index]);
    }

    let solids_of = |&index: &usize| -> Result<Vec<Solid>, Refusal> {
        let (first, count) =
            (physics[index].get_first_hull() as usize, physics[index].get_hull_count() as usize);
        if count == 0 {
            return Ok(vec![stand_in_for(hierarchy.chunks[index])?]);
        }
        let own = hulls.get(first..first + count).filter(|own| own.len() <= MOST_HULLS_PER_CHUNK);
        own.ok_or_else(|| {
            damaged(&format!("chunk {index} has hulls that are missing, or too many"))
        })?
        .iter()
        .map(|&it| hull::read(it))
        .collect()
    };
    let solids: Vec<Vec<Solid>> = order.iter().map(solids_of).collect::<Result<_, _>>()?;
    let bounds = Bounds::around(solids.iter().flatten().flat_map(Solid::corners));
    let offset = -bounds.center().with_z(bounds.min.z);
    let placed = |solids: Vec<Solid>| {
        Chunk::new(
            PartId::at(0),
            solids.into_iter().map(|it| it.moved(offset, DVec3::ONE)).collect(),
        )
    };
    let mut chunks = with_cut_faces(solids.into_iter().map(placed).collect(), support_chunks);

    // Then those above them, children first. One with nothing under it is no part of the asset.
    for index in (0..ids.len()).rev() {
        let members = hierarchy.topmost(index, &ids);
        if ids[index].is_none() && !members.is_empty() {
            ids[index] = Some(ChunkId::at(order.len()));
            order.push(index);
            chunks.push(Chunk::above(members.iter().map(|it| &chunks[it.index()])));
        }
    }
    for (place, (&index, chunk)) in order.iter().zip(&mut chunks).enumerate() {
        let record = hierarchy.chunks[index];
        chunk.parent = ids.get(record.get_parent() as usize).copied().flatten();
        chunk.is_support = place < support_chunks;
        chunk.is_static = physics[index].get_is_static();
        if !chunk.solids.is_empty() {
            chunk.node_center = point(record.get_centroid()?)? + offset;
            chunk.node_volume = volume_of(record).unwrap_or(chunk.volume());
        }
    }
    let [bond, chunk] = [root.get_base_bond_health(), root.get_base_chunk_health()].map(f64::from);
    if ![bond, chunk].iter().all(|it| it.is_finite() && *it >= 0.0) {
        return Err(damaged("a base health is negative or not a number"));
    }
    let mut asset =
        Asset::new(chunks, bonds_of(graph, &items(core.get_bonds()?)?, support_chunks, offset)?);
    asset.base_health = Some(BaseHealth { bond, chunk });
    asset.place_in_source = -offset;
    Ok(asset)
}

fn volume_of(chunk: chunk::Reader<'_>) -> Option<f64> {
    Some(f64::from(chunk.get_volume())).filter(|it| it.is_finite() && *it > 0.0)
}

/// For a chunk without a hull, which the engine keeps in the graph with its mass. Every chunk here
/// needs a shape, so it is a cube at its centre that is too small to be in the way.
fn stand_in_for(chunk: chunk::Reader<'_>) -> Result<Solid, Refusal> {
    const SHARE_OF_ITS_WIDTH: f64 = 0.2;
    let volume = volume_of(chunk).unwrap_or(1e-3);
    let (center, half) = (point(chunk.get_centroid()?)?, SHARE_OF_ITS_WIDTH * volume.cbrt() / 2.0);
    Ok(Solid::cuboid(Bounds { min: center - half, max: center + half }))
}

/// In the order of the engine's solver: by the lower node, and then as that node lists them.
fn bonds_of(
    graph: graph::Reader<'_>,
    records: &[bond::Reader<'_>],
    world: usize,
    offset: DVec3,
) -> Result<Vec<Bond>, Refusal> {
    let [starts, neighbours, indices] =
        [graph.get_starts()?, graph.get_neighbours()?, graph.get_bonds()?].map(Vec::from_iter);
    if starts.len() <= world
        || !starts.is_sorted()
        || neighbours.len() != indices.len()
        || neighbours.iter().any(|&it| it as usize > world)
    {
        return Err(damaged("its bond graph contradicts itself"));
    }
    let mut bonds = Vec::new();
    for node in 0..world {
        for place in (starts[node]..starts[node + 1]).map(|place| place as usize) {
            let found = indices
                .get(place)
                .and_then(|&index| records.get(index as usize))
                .zip(neighbours.get(place));
            let (record, other) = found
                .map(|(record, &other)| (record, other as usize))
                .ok_or_else(|| damaged("a bond is missing"))?;
            if other > node {
                bonds.push(Bond {
                    chunk: ChunkId::at(node),
                    other: (other < world).then(|| ChunkId::at(other)),
                    centroid: point(record.get_centroid()?)? + offset,
                    normal: point(record.get_normal()?)?.normalize_or(DVec3::Z),
                    area: Some(f64::from(record.get_area()))
                        .filter(|it| it.is_finite())
                        .unwrap_or(0.0),
                });
            }
        }
    }
    Ok(bonds)
}

/// Hulls do not say which faces are cuts, so those with another support chunk in front are taken to be.
fn with_cut_faces(mut chunks: Vec<Chunk>, support_chunks: usize) -> Vec<Chunk> {
    let whole = Asset::new(chunks[..support_chunks].to_vec(), Vec::new());
    let (locator, step) = (Locator::new(&whole), 0.03 * whole.chunk_width());
    for Chunk { surface, .. } in &mut chunks {
        for index in 0..surface.polygons.len() {
            let face = surface.face_of(&surface.polygons[index]);
            if let Some(neighbour) = locator.chunk_at(face.middle() + face.plane.normal * step) {
                let polygon = &mut surface.polygons[index];
                (polygon.slot, polygon.neighbour) = (MaterialSlot::Interior, Some(neighbour));
            }
        }
    }
    chunks
}
