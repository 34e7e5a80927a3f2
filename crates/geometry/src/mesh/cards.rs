//! Gives the rim and the cuts of a cut-out sheet the sheet's own look.
//!
//! A leaf or a wire fence is a card whose texture is mostly clear. The card becomes a slab, whose rim
//! and cuts would otherwise hang in the air as an opaque frame. With the card's texture drawn through
//! the slab, they show only where the card does.

use glam::DVec3;
use rayon::prelude::*;

use super::{MeshTriangle, winding::TriangleTree};
use crate::{
    Bounds, Chunk, Face, MaterialSlot, Plane, Shading, Surface, SurfaceMaterial, box_tree::BoxTree,
    face::Clipped, surface::PolygonSource, unit_space::AssetPlacement,
};

/// A face that is no further than this outside a slab lies on it, in unit space.
const SLACK: f64 = 2e-6;

/// The part of a slab that lies behind one cut-out triangle.
pub(super) struct Card {
    /// The card is what is below all of these: three sides, the front and the back.
    planes: [Plane; 5],
    bounds: Bounds,
    /// The index of the triangle's shading.
    shading: u32,
}

impl Card {
    /// The card between two triangles. `are_rim` tells for each edge whether the sheet ends there.
    /// `None` if the card has no volume.
    pub fn new(
        front: [DVec3; 3],
        back: [DVec3; 3],
        are_rim: [bool; 3],
        shading: u32,
    ) -> Option<Self> {
        let corners = || front.into_iter().chain(back);
        let just_outside = |normal: DVec3| {
            let plane = Plane::touching(corners(), normal);
            Plane { offset: plane.offset + SLACK, ..plane }
        };
        let side = |from: usize| {
            let to = (from + 1) % 3;
            // The neighbour across this edge gets the same plane, so no gap is left between the two.
            let forwards = (front[from] - back[from]) + (front[to] - back[to]);
            let normal = (front[to] - front[from]).cross(forwards).try_normalize()?;
            Some(if are_rim[from] {
                just_outside(normal)
            } else {
                Plane::through(front[from], normal)
            })
        };
        let normal = (front[1] - front[0]).cross(front[2] - front[0]).try_normalize()?;
        Some(Self {
            planes: [side(0)?, side(1)?, side(2)?, just_outside(normal), just_outside(-normal)],
            bounds: Bounds::around(corners()),
            shading,
        })
    }

    /// The piece of `face` that is within the card. The rest of the face is added to `outside`.
    fn take(&self, face: Face, outside: &mut Vec<Face>) -> Option<Face> {
        let mut within = face.clone();
        let mut beside = Vec::new();
        for plane in self.planes {
            match within.split(plane, SLACK / 2.0) {
                Clipped::Below(piece) | Clipped::On(piece) => within = piece,
                Clipped::Both { above, below } => {
                    beside.push(above);
                    within = below;
                }
                Clipped::Above(_) => {
                    outside.push(face);
                    return None;
                }
            }
        }
        outside.append(&mut beside);
        Some(within)
    }
}

/// All the cards of a mesh, in unit space.
pub(crate) struct Cards {
    cards: Vec<Card>,
    tree: BoxTree,
    /// What is solid without any sheet. A leaf that is stuck into a trunk makes no slit in its cuts.
    solids: TriangleTree,
}

impl Cards {
    /// `None` if there are no cards.
    pub(super) fn new(cards: Vec<Card>, solids: &[MeshTriangle]) -> Option<Self> {
        if cards.is_empty() {
            return None;
        }
        Some(Self {
            tree: BoxTree::new(cards.iter().map(|card| card.bounds), 1.0),
            solids: TriangleTree::new(solids.to_vec()),
            cards,
        })
    }

    /// Gives the cards' looks to the rims and cuts that `chunks` have within them. The chunks have
    /// been moved by `placement`, and `shading_of` gives a triangle's shading in unit space.
    pub fn apply(
        &self,
        chunks: &mut [Chunk],
        placement: AssetPlacement,
        looks: &[SurfaceMaterial],
        shading_of: &(dyn Fn(u32) -> Shading + Sync),
    ) {
        let transform = placement.transform();
        let card_shading = |index: u32| through_the_card(shading_of(index).moved(transform), looks);
        chunks.par_iter_mut().for_each(|chunk| {
            if let Some(surface) = self.reshaded(&chunk.surface, placement, card_shading) {
                chunk.surface = surface;
            }
        });
    }

    /// A chunk's surface with the cards' looks, or `None` if it has nothing of any card.
    fn reshaded(
        &self,
        surface: &Surface,
        placement: AssetPlacement,
        card_shading: impl Fn(u32) -> Shading,
    ) -> Option<Surface> {
        let mut faces = Vec::new();
        let mut has_a_card = false;
        for polygon in &surface.polygons {
            let own = PolygonSource {
                shading: surface.shading_of(polygon),
                neighbour: polygon.neighbour,
            };
            // A polygon that has a look of the source's keeps it.
            let mut pieces = Vec::new();
            if !matches!(polygon.slot, MaterialSlot::Source(_)) {
                let mut face = surface.face_of(polygon);
                placement.undo(&mut face);
                pieces = self.split_by_card(face);
            }
            if pieces.iter().all(|(_, shading)| shading.is_none()) {
                faces.push((surface.face_of(polygon), own));
                continue;
            }
            has_a_card = true;
            for (mut piece, shading) in pieces {
                placement.apply(&mut piece);
                let shading = shading.map(&card_shading).or(own.shading);
                faces.push((piece, PolygonSource { shading, ..own }));
            }
        }
        if has_a_card { Some(Surface::new(&faces)) } else { None }
    }

    /// Cuts `face` into pieces, each with the shading index of the card that it is in, if any.
    fn split_by_card(&self, face: Face) -> Vec<(Face, Option<u32>)> {
        let near = self.tree.touching(face.bounds());
        let mut pieces = Vec::new();
        let mut rest = vec![face];
        for card in near.into_iter().map(|index| &self.cards[index]) {
            for face in std::mem::take(&mut rest) {
                if let Some(piece) = card.take(face, &mut rest) {
                    let behind = piece.middle() - piece.plane.normal * SLACK;
                    let shading =
                        if self.solids.contains(behind) { None } else { Some(card.shading) };
                    pieces.push((piece, shading));
                }
            }
        }
        pieces.extend(rest.into_iter().map(|face| (face, None)));
        pieces
    }
}

/// How a card's triangle shades the faces that stand across it.
fn through_the_card(mut shading: Shading, looks: &[SurfaceMaterial]) -> Shading {
    // Without normals, each face is lit by its own plane.
    shading.normals = Default::default();
    if let MaterialSlot::Source(slot) = shading.drawn_as
        && let Some(map) = &looks[slot as usize].color_map
    {
        shading.uvs = shading.uvs.map(|uvs| map.inset(uvs));
    }
    shading
}
