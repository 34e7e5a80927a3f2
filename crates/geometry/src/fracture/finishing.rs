//! Turns fragments into chunks and bonds, in the asset's frame.

use blastlab_runtime::{Bond, ChunkId, MassProperties, PartId};
use glam::DVec3;
use rayon::prelude::*;

use super::{
    bonding::Interfaces,
    fragments::{Fragment, FragmentFace, Fragments},
    gaps::{Gaps, NearMiss},
    hulls::HullBudget,
    outside::clip_from_triangles,
};
use crate::{
    Bounds, Chunk, Face, MaterialSlot, Solid, Surface, mass::mass_enclosed_by, mesh::SolidMesh,
    surface::PolygonSource, unit_space::AssetPlacement,
};

/// The settings by which fragments become chunks.
pub(super) struct Finishing<'a> {
    pub mesh: &'a SolidMesh,
    /// What a triangle with this shading index passes on to its pieces, in unit space.
    pub source_of: &'a (dyn Fn(u32) -> PolygonSource + Sync),
    /// Whether the source mesh has looks of its own.
    pub has_looks: bool,
    /// Chunks are merged until no more than this many are left.
    pub max_chunks: usize,
    pub gaps: Gaps,
    pub budget: HullBudget,
    /// See [`AssetPlacement::length`].
    pub length: f64,
    /// See [`AssetPlacement::offset`]. With `None`, the asset stands on the ground, centred on the origin.
    pub offset: Option<DVec3>,
    /// The id that the first chunk will have in the asset. Polygons name their neighbours by such ids.
    pub first_id: usize,
}

pub(super) struct Finished {
    pub chunks: Vec<Chunk>,
    pub bonds: Vec<Bond>,
    /// How the chunks and bonds were moved out of unit space.
    pub placement: AssetPlacement,
}

impl Fragments {
    /// `None` if nothing is solid.
    pub fn into_chunks(self, finishing: &Finishing<'_>) -> Option<Finished> {
        let chunk_of = self.assign_chunks(finishing.max_chunks);
        let chunk_count = chunk_of.iter().flatten().max()?.index() + 1;

        let mut interfaces = Interfaces::default();
        for NearMiss { near, far, face } in self.near_misses(finishing.gaps) {
            if let (Some(near), Some(far)) = (chunk_of[near], chunk_of[far]) {
                interfaces.add(near, far, &face);
            }
        }
        // This also frees the cells' BSP trees, on all threads.
        let cells: Vec<Solid> = self.cells.into_par_iter().map(|cell| cell.carved.solid).collect();
        let part_of: Vec<PartId> = self.all.iter().map(|fragment| fragment.part).collect();

        let mut members: Vec<Vec<Fragment>> = (0..chunk_count).map(|_| Vec::new()).collect();
        let mut bounds = Bounds::around([]);
        for (fragment, &chunk) in self.all.into_iter().zip(&chunk_of) {
            let Some(chunk) = chunk else { continue };
            for FragmentFace { neighbour, face } in &fragment.faces {
                match neighbour.and_then(|neighbour| chunk_of[neighbour]) {
                    Some(other) if other > chunk => interfaces.add(chunk, other, face),
                    Some(_) => {}
                    None => bounds = face.corners.iter().copied().fold(bounds, Bounds::with),
                }
            }
            members[chunk.index()].push(fragment);
        }

        let offset = finishing.offset.unwrap_or(-bounds.center().with_z(bounds.min.z));
        let placement = AssetPlacement { offset, length: finishing.length };
        let builder = ChunkBuilder {
            finishing,
            cells: &cells,
            chunk_of: &chunk_of,
            part_of: &part_of,
            placement,
        };
        let chunks: Vec<Chunk> = members
            .into_par_iter()
            .enumerate()
            .map(|(index, fragments)| builder.build(ChunkId::at(index), fragments))
            .collect::<Option<_>>()?;
        let bonds = interfaces.into_bonds(&chunks, placement);
        Some(Finished { chunks, bonds, placement })
    }
}

struct ChunkBuilder<'a> {
    finishing: &'a Finishing<'a>,
    cells: &'a [Solid],
    /// Indexed by fragment.
    chunk_of: &'a [Option<ChunkId>],
    /// Indexed by fragment.
    part_of: &'a [PartId],
    placement: AssetPlacement,
}

impl ChunkBuilder<'_> {
    /// The chunk that is made of `members`. `None` if there are none.
    fn build(&self, id: ChunkId, members: Vec<Fragment>) -> Option<Chunk> {
        let AssetPlacement { offset, length } = self.placement;
        let main_part = members.iter().max_by(|a, b| a.volume.total_cmp(&b.volume))?.part;

        let mut masses = Vec::new();
        let mut hulls = Vec::new();
        let mut faces = Vec::new();
        for mut fragment in members {
            masses.push(mass_enclosed_by(fragment.faces.iter().map(|side| &side.face)));
            hulls.extend(fragment.hulls.drain(..).map(|hull| (hull.mass_properties().mass, hull)));
            self.add_faces(id, fragment, &mut faces);
        }
        for (face, _) in &mut faces {
            self.placement.apply(face);
        }

        // If there are too many hulls, the largest are kept.
        hulls.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        hulls.truncate(self.finishing.budget.max_hulls());
        let solids = hulls.into_iter().map(|(_, hull)| hull.moved(offset, self.placement.scale()));

        let mass = MassProperties::sum(masses.into_iter());
        let mut chunk = Chunk::with_surface(
            self.finishing.mesh.nearest_part(main_part, mass.center),
            solids.collect(),
            Surface::new(&faces),
            mass.moved(offset, length),
        );
        // Every chunk needs something to collide with.
        if chunk.solids.is_empty() {
            let speck = Bounds::around([chunk.centroid()]).grown(chunk.width() / 20.0);
            chunk.solids.push(Solid::cuboid(speck));
        }
        Some(chunk)
    }

    /// Adds the faces of `fragment` that are on the surface of its chunk, which is `id`.
    fn add_faces(&self, id: ChunkId, fragment: Fragment, faces: &mut Vec<(Face, PolygonSource)>) {
        let Finishing { mesh, source_of, has_looks, first_id, .. } = *self.finishing;
        let cell = &self.cells[fragment.cell];
        let transform = self.placement.transform();
        let triangle_of = |face: &Face| face.triangle.map(|triangle| mesh.triangle(triangle));
        let placed_source = |face: &Face| {
            let shading_index = triangle_of(face).and_then(|triangle| triangle.shading);
            let source = shading_index.map(source_of).unwrap_or_default();
            PolygonSource {
                shading: source.shading.map(|shading| shading.moved(transform)),
                ..source
            }
        };

        let mut outside = Vec::new();
        for FragmentFace { neighbour, face } in fragment.faces {
            // Dust is in no chunk, and counts as air.
            let beyond =
                neighbour.and_then(|other| Some((self.chunk_of[other]?, self.part_of[other])));
            let Some((other_chunk, other_part)) = beyond else {
                outside.push(face);
                continue;
            };
            if other_chunk == id {
                continue;
            }
            let neighbour = Some(ChunkId::at(first_id + other_chunk.index()));
            if !has_looks || other_part == fragment.part {
                faces.push((face, PolygonSource { shading: None, neighbour }));
                continue;
            }
            // Where two parts only touch, each has a face of its own, and keeps its look.
            for face in clip_from_triangles(mesh, cell, vec![face]) {
                let is_own =
                    triangle_of(&face).is_some_and(|triangle| triangle.part == fragment.part);
                let shading = placed_source(&face).shading.filter(|shading| {
                    is_own && matches!(shading.drawn_as, MaterialSlot::Source(_))
                });
                faces.push((face, PolygonSource { shading, neighbour }));
            }
        }
        for face in clip_from_triangles(mesh, cell, outside) {
            let source = placed_source(&face);
            faces.push((face, source));
        }
    }
}
