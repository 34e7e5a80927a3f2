//! Turns the fragments that a fracture pattern cuts into chunks and bonds.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rstar::{
    RTree, RTreeObject,
    primitives::{GeomWithData, Rectangle},
};

use super::{
    Asset, Chunk, ChunkId, Face, PartId, Solid, Surface,
    bonding::{Interface, join_into_bonds},
};

/// Faces nearer to each other than this, in metres, touch.
const TOUCHING: f64 = 1e-7;
/// A chunk with less than this share of its part's average cell joins a neighbour.
pub(super) const SMALLEST_CHUNK: f64 = 0.12;

/// The fragments of one part that one cell of a pattern holds. They need not touch each other.
pub(super) struct Cell {
    pub part: PartId,
    pub solids: Vec<Solid>,
}

struct Fragment {
    cell: usize,
    part: PartId,
    solid: Solid,
    volume: f64,
}

#[derive(Clone, Copy)]
struct FaceRef {
    fragment: usize,
    face: usize,
}

/// Where a face lies against another one, or on the ground.
struct Contact {
    near: FaceRef,
    far: Option<FaceRef>,
    overlap: Face,
}

/// Builds the asset. Whatever stands on the ground is bonded to the world.
pub(super) fn assemble(cells: Vec<Cell>) -> Asset {
    let mut fragments: Vec<Fragment> = Vec::new();
    for (cell, Cell { part, solids }) in cells.into_iter().enumerate() {
        fragments.extend(solids.into_iter().map(|solid| Fragment {
            cell,
            part,
            volume: solid.mass_properties().mass,
            solid,
        }));
    }
    fragments.retain(|fragment| fragment.volume > TOUCHING.powi(2));

    let contacts = find_contacts(&fragments);
    let chunk_of = group_into_chunks(&fragments, &contacts);
    mark_covered_faces(&mut fragments, &contacts, &chunk_of);

    let mut grouped: BTreeMap<ChunkId, (PartId, Vec<Solid>)> = BTreeMap::new();
    for (fragment, &chunk) in fragments.into_iter().zip(&chunk_of) {
        grouped.entry(chunk).or_insert((fragment.part, Vec::new())).1.push(fragment.solid);
    }
    let chunks: Vec<Chunk> =
        grouped.into_values().map(|(part, solids)| Chunk::new(part, solids)).collect();
    let touches = contacts.iter().map(|contact| Interface {
        near: chunk_of[contact.near.fragment],
        far: contact.far.map(|far| chunk_of[far.fragment]),
        face: &contact.overlap,
    });
    let bonds = join_into_bonds(&chunks, touches);
    Asset::under_one_root(chunks, bonds)
}

fn find_contacts(fragments: &[Fragment]) -> Vec<Contact> {
    let boxes: Vec<_> = (fragments.iter().enumerate())
        .map(|(index, fragment)| {
            let bounds = fragment.solid.bounds().grown(TOUCHING);
            let corners = Rectangle::from_corners(bounds.min.to_array(), bounds.max.to_array());
            GeomWithData::new(corners, index)
        })
        .collect();
    let tree = RTree::bulk_load(boxes.clone());

    let contacts_of = |near: usize| {
        let mut neighbours: Vec<usize> = tree
            .locate_in_envelope_intersecting(boxes[near].envelope())
            .map(|found| found.data)
            .filter(|&far| far > near)
            .collect();
        neighbours.sort_unstable();

        let mut contacts = Vec::new();
        for (index, face) in fragments[near].solid.faces.iter().enumerate() {
            let near = FaceRef { fragment: near, face: index };
            if face.plane.normal.z < 0.0 && face.corners.iter().all(|c| c.z.abs() < TOUCHING) {
                contacts.push(Contact { near, far: None, overlap: face.clone() });
            }
            for &fragment in &neighbours {
                let mut faces = fragments[fragment].solid.faces.iter().enumerate();
                if let Some((index, facing)) =
                    faces.find(|(_, other)| face.is_back_to_back_with(other, TOUCHING))
                    && let Some(overlap) = face.overlap(facing)
                    && overlap.area() > TOUCHING.powi(2)
                {
                    let far = Some(FaceRef { fragment, face: index });
                    contacts.push(Contact { near, far, overlap });
                }
            }
        }
        contacts
    };
    (0..fragments.len()).into_par_iter().flat_map_iter(contacts_of).collect()
}

/// The chunk of each fragment: touching fragments of a cell are one, and crumbs join a neighbour.
fn group_into_chunks(fragments: &[Fragment], contacts: &[Contact]) -> Vec<ChunkId> {
    let mut pairs: Vec<(f64, usize, usize)> = contacts
        .iter()
        .filter_map(|c| Some((c.overlap.area(), c.near.fragment, c.far?.fragment)))
        .filter(|&(_, a, b)| fragments[a].part == fragments[b].part)
        .collect();
    // Within cells first; then the widest contacts, so that a crumb joins its closest neighbour.
    let crosses_cells = |&(_, a, b): &(f64, usize, usize)| fragments[a].cell != fragments[b].cell;
    pairs.sort_by(|x, y| crosses_cells(x).cmp(&crosses_cells(y)).then(y.0.total_cmp(&x.0)));

    let mut totals: BTreeMap<PartId, (f64, f64)> = BTreeMap::new();
    for cell in fragments.chunk_by(|a, b| a.cell == b.cell) {
        let (volume, cells) = totals.entry(cell[0].part).or_default();
        *volume += cell.iter().map(|fragment| fragment.volume).sum::<f64>();
        *cells += 1.0;
    }

    let mut groups = UnionFind::<usize>::new(fragments.len());
    let mut volumes: Vec<f64> = fragments.iter().map(|fragment| fragment.volume).collect();
    for pair @ (_, a, b) in pairs {
        let (volume, cells) = totals[&fragments[a].part];
        let [volume_a, volume_b] = [a, b].map(|fragment| volumes[groups.find_mut(fragment)]);
        let is_crumb = volume_a.min(volume_b) < SMALLEST_CHUNK * volume / cells;
        if (!crosses_cells(&pair) || is_crumb) && groups.union(a, b) {
            volumes[groups.find_mut(a)] = volume_a + volume_b;
        }
    }

    let mut ids: BTreeMap<usize, ChunkId> = BTreeMap::new();
    let id_of = |root: usize| {
        let next = ChunkId::at(ids.len());
        *ids.entry(root).or_insert(next)
    };
    groups.into_labeling().into_iter().map(id_of).collect()
}

/// Faces of the shape's blocks that lie wholly against other fragments are not its outside.
fn mark_covered_faces(fragments: &mut [Fragment], contacts: &[Contact], chunk_of: &[ChunkId]) {
    // For each face: the area against anything, and the area against its own chunk.
    let mut covered: BTreeMap<(usize, usize), (f64, f64)> = BTreeMap::new();
    for contact in contacts {
        let area = contact.overlap.area();
        let chunk = chunk_of[contact.near.fragment];
        let internal = contact.far.is_some_and(|far| chunk_of[far.fragment] == chunk);
        for side in std::iter::once(contact.near).chain(contact.far) {
            let (any, own) = covered.entry((side.fragment, side.face)).or_default();
            *any += area;
            *own += if internal { area } else { 0.0 };
        }
    }
    for ((fragment, face), (any, own)) in covered {
        let face = &mut fragments[fragment].solid.faces[face];
        let whole = face.area() * (1.0 - 1e-6);
        if own >= whole {
            face.surface = Surface::Buried;
        } else if any >= whole {
            face.surface = Surface::Cut;
        }
    }
}
