//! Gathers fragments into chunks, and bonds them.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{
    bonding::{Interfaces, join_into_bonds},
    fragments::{Fragment, FragmentId, Fragments},
    gaps::Gaps,
    hulls::HullBudget,
    outside::clip_from_triangles,
};
use crate::{
    Bond, Bounds, Chunk, ChunkId, Face, MassProperties, MaterialSlot, PartId, Solid, Surface,
    mesh::SolidMesh, surface::PolygonSource,
};

/// A fragment with less than this share of a usual one's volume joins a neighbour of its part.
const SMALLEST_CHUNK: f64 = 0.12;
/// A chunk with less than this share of the mean volume may join a chunk of another part.
const SPECK: f64 = 0.004;
/// What is left with less than this share of the mean volume is an error of rounding.
const DUST: f64 = 1e-6;

/// How fragments become chunks.
pub(super) struct Finishing<'a> {
    pub mesh: &'a SolidMesh,
    /// What the triangle with this shading passes on to its pieces, where the mesh is 1 long.
    pub source_of: &'a (dyn Fn(u32) -> PolygonSource + Sync),
    pub has_looks: bool,
    /// Chunks are joined until no more than so many are left.
    pub most: usize,
    pub gaps: Gaps,
    pub budget: HullBudget,
    /// A point goes into the asset shifted by `offset` and then multiplied by `length`. Without an
    /// offset the asset stands on the ground.
    pub length: f64,
    pub offset: Option<DVec3>,
    /// What the polygons of its neighbours call the first chunk.
    pub first_id: usize,
}

impl Fragments {
    pub fn chunk_count(&self) -> usize {
        self.group(usize::MAX).into_iter().flatten().max().map_or(0, |last| last.index() + 1)
    }

    /// The chunk of each fragment. Crumbs join a neighbour, and then the smallest chunks do until
    /// no more than `most` are left.
    fn group(&self, most: usize) -> Vec<Option<ChunkId>> {
        let mut groups = UnionFind::<usize>::new(self.all.len());
        let mut volumes: Vec<f64> = self.all.iter().map(|it| it.volume).collect();
        let mut part_volumes: BTreeMap<PartId, f64> = BTreeMap::new();
        self.all.iter().for_each(|it| *part_volumes.entry(it.part).or_default() += it.volume);
        let mean = volumes.iter().sum::<f64>() / self.cells.len() as f64;
        let mut count = volumes.iter().filter(|&&volume| volume > DUST * mean).count();

        // The widest first, so that a crumb joins its closest neighbour.
        let mut contacts: Vec<_> = self.contacts.iter().collect();
        contacts.sort_by(|a, b| b.1.total_cmp(a.1));
        let mut join_where = |is_due: &dyn Fn([FragmentId; 2], [f64; 2], usize) -> bool| {
            for &(&[a, b], _) in &contacts {
                let mut roots = [a, b].map(|it| groups.find_mut(it));
                roots.sort_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
                let sizes = roots.map(|root| volumes[root]);
                let pair = if roots[0] == groups.find_mut(a) { [a, b] } else { [b, a] };
                if is_due(pair, sizes, count) && groups.union(a, b) {
                    volumes[groups.find_mut(a)] = sizes[0] + sizes[1];
                    count = count.saturating_sub(usize::from(sizes[0] > DUST * mean));
                }
            }
            count
        };
        let usual =
            |it: FragmentId| self.part_sizes.get(&self.all[it].part).copied().unwrap_or(mean);
        let same_part = |[a, b]: [FragmentId; 2]| self.all[a].part == self.all[b].part;
        // Against its own neighbour, as chunks are meant to be small near a focus.
        let is_crumb = |pair: [FragmentId; 2], [small, _]: [f64; 2], _| {
            same_part(pair) && small < SMALLEST_CHUNK * self.all[pair[1]].volume.min(usual(pair[0]))
        };
        join_where(&is_crumb);
        let mut left = join_where(&|[near, _], [small, _], _| {
            small < SPECK * usual(near) && small < 0.1 * part_volumes[&self.all[near].part]
        });
        let mut limit = SMALLEST_CHUNK * mean;
        while left > most && limit < 4.0 * mean * self.cells.len() as f64 {
            left = join_where(&|pair, [small, _], count| {
                count > most && same_part(pair) && small < limit * (usual(pair[0]) / mean)
            });
            limit *= 1.3;
        }

        let mut ids: BTreeMap<usize, ChunkId> = BTreeMap::new();
        let id_of = |root: usize| {
            let next = ChunkId::at(ids.len());
            (volumes[root] > DUST * mean).then(|| *ids.entry(root).or_insert(next))
        };
        groups.into_labeling().into_iter().map(id_of).collect()
    }

    /// Also returns the offset that they were shifted by. `None` if nothing is solid.
    pub fn into_chunks(self, finishing: &Finishing<'_>) -> Option<(Vec<Chunk>, Vec<Bond>, DVec3)> {
        let chunk_of = self.group(finishing.most);
        let count = chunk_of.iter().flatten().max()?.index() + 1;
        let mut interfaces = Interfaces::default();
        for (near, far, face) in self.near_misses(finishing.gaps) {
            chunk_of[near]
                .zip(chunk_of[far])
                .inspect(|&(near, far)| interfaces.add(near, far, &face));
        }
        let cells: Vec<Solid> = self.cells.into_par_iter().map(|(_, carved)| carved.cell).collect();

        let parts = Vec::from_iter(self.all.iter().map(|it| it.part));
        let mut members: Vec<Vec<Fragment>> = (0..count).map(|_| Vec::new()).collect();
        let mut bounds = Bounds::around([]);
        for (fragment, &chunk) in self.all.into_iter().zip(&chunk_of) {
            let Some(chunk) = chunk else { continue };
            for (far, face) in &fragment.faces {
                match far.and_then(|far| chunk_of[far]) {
                    Some(far) if far > chunk => interfaces.add(chunk, far, face),
                    Some(_) => {}
                    None => {
                        bounds = face.corners.iter().fold(bounds, |it, &corner| it.with(corner))
                    }
                }
            }
            members[chunk.index()].push(fragment);
        }

        let offset = finishing.offset.unwrap_or(-bounds.center().with_z(bounds.min.z));
        let maker =
            ChunkMaker { finishing, cells: &cells, chunk_of: &chunk_of, parts: &parts, offset };
        let chunks =
            members.into_par_iter().enumerate().map(|(id, it)| maker.chunk(ChunkId::at(id), it));
        let chunks: Vec<Chunk> = chunks.collect::<Option<_>>()?;
        let bonds = join_into_bonds(&chunks, interfaces, offset, finishing.length);
        Some((chunks, bonds, offset))
    }
}

struct ChunkMaker<'a> {
    finishing: &'a Finishing<'a>,
    cells: &'a [Solid],
    /// By fragment.
    chunk_of: &'a [Option<ChunkId>],
    /// By fragment.
    parts: &'a [PartId],
    offset: DVec3,
}

impl ChunkMaker<'_> {
    fn chunk(&self, id: ChunkId, members: Vec<Fragment>) -> Option<Chunk> {
        let Finishing { mesh, length, .. } = *self.finishing;
        let scale = DVec3::splat(length);
        let largest = members.iter().max_by(|a, b| a.volume.total_cmp(&b.volume))?.part;
        let (mut masses, mut faces, mut solids) = (Vec::new(), Vec::new(), Vec::new());
        for mut fragment in members {
            masses.push(crate::mass::mass_enclosed_by(fragment.faces.iter().map(|it| &it.1)));
            solids.extend(fragment.hulls.drain(..).map(|hull| (hull.mass_properties().mass, hull)));
            self.add_faces(id, fragment, &mut faces);
        }
        faces.iter_mut().for_each(|(face, _)| face.move_by(self.offset, scale));
        solids.sort_by(|a, b| b.0.total_cmp(&a.0));
        let solids = solids
            .into_iter()
            .take(self.finishing.budget.most_hulls())
            .map(|it| it.1.moved(self.offset, scale));
        let mass = MassProperties::sum(masses.into_iter());
        let mut chunk = Chunk::with_surface(
            mesh.nearest_part(largest, mass.center),
            solids.collect(),
            Surface::new(&faces),
            mass.moved(self.offset, length),
        );
        if chunk.solids.is_empty() {
            let speck = Bounds::around([chunk.centroid()]).grown(chunk.width() / 20.0);
            chunk.solids.push(Solid::cuboid(speck));
        }
        Some(chunk)
    }

    fn add_faces(&self, id: ChunkId, fragment: Fragment, faces: &mut Vec<(Face, PolygonSource)>) {
        let Finishing { mesh, source_of, has_looks, length, first_id, .. } = *self.finishing;
        let placing =
            DAffine3::from_scale(DVec3::splat(length)) * DAffine3::from_translation(self.offset);
        let triangle_of = |face: &Face| face.triangle.map(|it| mesh.triangle(it));
        let source = |face: &Face| {
            let source =
                triangle_of(face).and_then(|it| it.shading).map(source_of).unwrap_or_default();
            PolygonSource { shading: source.shading.map(|it| it.moved(placing)), ..source }
        };
        let (cell, mut outside) = (&self.cells[fragment.cell], Vec::new());
        for (far, face) in fragment.faces {
            match far.and_then(|far| Some((self.chunk_of[far]?, self.parts[far]))) {
                Some((neighbour, _)) if neighbour == id => {}
                Some((neighbour, part)) => {
                    let neighbour = Some(ChunkId::at(first_id + neighbour.index()));
                    if !has_looks || part == fragment.part {
                        faces.push((face, PolygonSource { shading: None, neighbour }));
                        continue;
                    }
                    // Where two parts only touch, each has a face of its own, and keeps its look.
                    for face in clip_from_triangles(mesh, cell, vec![face]) {
                        let is_its_own =
                            triangle_of(&face).is_some_and(|it| it.part == fragment.part);
                        let shading = source(&face).shading.filter(|it| {
                            is_its_own && matches!(it.drawn_as, MaterialSlot::Source(_))
                        });
                        faces.push((face, PolygonSource { shading, neighbour }));
                    }
                }
                None => outside.push(face),
            }
        }
        for face in clip_from_triangles(mesh, cell, outside) {
            let source = source(&face);
            faces.push((face, source));
        }
    }
}
