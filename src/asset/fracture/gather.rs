//! Gathers fragments into chunks, and bonds them.

use std::collections::BTreeMap;

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{
    fragments::{FragmentId, Fragments},
    hulls::hulls,
};
use crate::asset::{
    Asset, Bounds, Chunk, ChunkId, Face, PartId, Solid, Surface,
    assemble::SMALLEST_CHUNK,
    bonding::{Interface, join_into_bonds},
    mesh::SolidMesh,
};

/// A chunk with less than this share of the mean volume may join a chunk of another part.
const SPECK: f64 = 0.004;
/// What is left with less than this share of the mean volume is an error of rounding.
const DUST: f64 = 1e-6;
const MOST_HULLS: usize = 16;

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
        let same_part = |[a, b]: [FragmentId; 2]| self.all[a].part == self.all[b].part;
        // Against its own neighbour, as chunks are meant to be small near a focus.
        let is_crumb = |pair: [FragmentId; 2], [small, _]: [f64; 2], _| {
            same_part(pair) && small < SMALLEST_CHUNK * self.all[pair[1]].volume.min(mean)
        };
        join_where(&is_crumb);
        let mut left = join_where(&|[near, _], [small, _], _| {
            small < SPECK * mean && small < 0.1 * part_volumes[&self.all[near].part]
        });
        let mut limit = SMALLEST_CHUNK * mean;
        while left > most && limit < 4.0 * mean * self.cells.len() as f64 {
            left = join_where(&|pair, [small, _], count| {
                count > most && same_part(pair) && small < limit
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

    /// Scales it all up to `length` metres and stands it on the ground. `None` if nothing is solid.
    pub fn into_asset(self, body: &SolidMesh, most: usize, length: f64) -> Option<Asset> {
        let chunk_of = self.group(most);
        let count = chunk_of.iter().flatten().max()?.index() + 1;
        let mut touches: Vec<(ChunkId, ChunkId, Face)> = (self.near_misses().into_iter())
            .filter_map(|(near, far, face)| Some((chunk_of[near]?, chunk_of[far]?, face)))
            .collect();
        let hulls: Vec<Vec<Solid>> =
            self.cells.par_iter().flat_map_iter(|(_, cell)| hulls(cell)).collect();

        let mut drafts = vec![Draft::default(); count];
        for ((fragment, hulls), &chunk) in self.all.into_iter().zip(hulls).zip(&chunk_of) {
            let Some(chunk) = chunk else { continue };
            let draft = &mut drafts[chunk.index()];
            if draft.largest.is_none_or(|(volume, _)| fragment.volume > volume) {
                draft.largest = Some((fragment.volume, fragment.part));
            }
            draft.hulls.extend(hulls);
            for (far, face) in fragment.faces {
                match far.and_then(|far| chunk_of[far]) {
                    Some(far) if far == chunk => {}
                    Some(far) => {
                        touches.extend((far > chunk).then(|| (chunk, far, face.clone())));
                        draft.skin.push(Face { surface: Surface::Cut, ..face });
                    }
                    None => draft.skin.push(Face { surface: Surface::Outer, ..face }),
                }
            }
        }

        let corners =
            drafts.iter().flat_map(|it| &it.skin).flat_map(|face| face.corners.iter().copied());
        let bounds = Bounds::around(corners);
        let (offset, scale) = (-bounds.center().with_z(bounds.min.z), DVec3::splat(length));
        touches.iter_mut().for_each(|(.., face)| face.move_by(offset, scale));
        let mut chunks: Vec<Chunk> = drafts
            .into_par_iter()
            .map(|draft| draft.finish(offset, scale))
            .collect::<Option<_>>()?;
        for chunk in &mut chunks {
            chunk.part = body.nearest_part(chunk.part, chunk.centroid() / length - offset);
        }
        let touches = touches.iter().map(|(near, far, face)| Interface {
            near: *near,
            far: Some(*far),
            face,
        });
        let bonds = join_into_bonds(&chunks, touches);
        Some(Asset::under_one_root(chunks, bonds))
    }
}

#[derive(Clone, Default)]
struct Draft {
    /// The volume and the part of its largest fragment.
    largest: Option<(f64, PartId)>,
    skin: Vec<Face>,
    hulls: Vec<Solid>,
}

impl Draft {
    fn finish(mut self, offset: DVec3, scale: DVec3) -> Option<Chunk> {
        self.skin.iter_mut().for_each(|face| face.move_by(offset, scale));
        let mut hulls: Vec<(f64, Solid)> =
            self.hulls.into_iter().map(|hull| (hull.mass_properties().mass, hull)).collect();
        hulls.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hulls = hulls.into_iter().take(MOST_HULLS).map(|(_, hull)| hull.moved(offset, scale));
        let mut chunk = Chunk::with_skin(self.largest?.1, self.skin, hulls.collect());
        if chunk.solids.is_empty() {
            let speck = Bounds::around([chunk.centroid()]).grown(chunk.width() / 20.0);
            chunk.solids.push(Solid::cuboid(speck));
        }
        Some(chunk)
    }
}
