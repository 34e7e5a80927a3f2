//! Gives the rim and the cuts of a cut-out sheet the sheet's own look.
//!
//! A leaf or a wire fence is a card whose texture is mostly clear. The card becomes a slab, whose rim
//! and cuts would otherwise hang in the air as an opaque frame. With the card's texture drawn through
//! the slab, they show only where the card does.

use glam::{DAffine3, DVec3};

use super::{MeshTriangle, winding::Surfaces};
use crate::{
    Bounds, Face, Look, MaterialSlot, Plane, Shading, Surface, box_tree::BoxTree, face::Clipped,
    surface::PolygonSource,
};

/// A face that is no further than this outside a slab lies on it, where the mesh is 1 long.
const SLACK: f64 = 2e-6;

/// The part of a slab that lies behind one cut-out triangle.
pub(super) struct Card {
    /// It is below all of them.
    planes: [Plane; 5],
    bounds: Bounds,
    shading: u32,
}

impl Card {
    /// `are_rim` is by edge. `None` if it has no volume.
    pub fn new(
        front: [DVec3; 3],
        back: [DVec3; 3],
        are_rim: [bool; 3],
        shading: u32,
    ) -> Option<Self> {
        let corners = || front.into_iter().chain(back);
        let around = |normal: DVec3| {
            let plane = Plane::touching(corners(), normal);
            Plane { offset: plane.offset + SLACK, ..plane }
        };
        let side = |from: usize| {
            let to = (from + 1) % 3;
            // The neighbour across this edge gets the same plane, so no gap is left between the two.
            let forwards = (front[from] - back[from]) + (front[to] - back[to]);
            let normal = (front[to] - front[from]).cross(forwards).try_normalize()?;
            Some(if are_rim[from] { around(normal) } else { Plane::through(front[from], normal) })
        };
        let normal = (front[1] - front[0]).cross(front[2] - front[0]).try_normalize()?;
        Some(Self {
            planes: [side(0)?, side(1)?, side(2)?, around(normal), around(-normal)],
            bounds: Bounds::around(corners()),
            shading,
        })
    }

    /// The piece of `face` that is within it. All that is not goes to `outside`.
    fn take(&self, face: Face, outside: &mut Vec<Face>) -> Option<Face> {
        let (mut within, mut beside) = (face.clone(), Vec::new());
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

/// All the cards of a mesh that is 1 long.
pub(crate) struct Cards {
    cards: Vec<Card>,
    tree: BoxTree,
    /// What is solid without any sheet. A leaf that is stuck into a trunk makes no slit in its cuts.
    solids: Surfaces,
}

impl Cards {
    /// `None` if there are no cards.
    pub(super) fn new(cards: Vec<Card>, solids: &[MeshTriangle]) -> Option<Self> {
        (!cards.is_empty()).then(|| Self {
            tree: BoxTree::new(cards.iter().map(|card| card.bounds), 1.0),
            solids: Surfaces::new(solids.to_vec()),
            cards,
        })
    }

    /// A chunk's surface with the cards' looks, or `None` if it has nothing of any card.
    ///
    /// A point of the mesh goes into the chunk shifted by `offset` and then multiplied by `length`.
    /// `shading_of` gives a triangle's shading where the mesh is 1 long.
    pub fn dress(
        &self,
        surface: &Surface,
        offset: DVec3,
        length: f64,
        looks: &[Look],
        shading_of: impl Fn(u32) -> Shading,
    ) -> Option<Surface> {
        let scale = DVec3::splat(length);
        let placing = DAffine3::from_scale(scale) * DAffine3::from_translation(offset);
        let of_card = |index: u32| through_the_card(shading_of(index).moved(placing), looks);
        let (mut faces, mut has_a_card) = (Vec::new(), false);
        for polygon in &surface.polygons {
            let own = PolygonSource {
                shading: surface.shading_of(polygon),
                neighbour: polygon.neighbour,
            };
            let mut pieces = Vec::new();
            if !matches!(polygon.slot, MaterialSlot::Source(_)) {
                let mut face = surface.face_of(polygon);
                face.move_by(-offset * length, scale.recip());
                pieces = self.share_out(face);
            }
            if pieces.iter().all(|(_, shading)| shading.is_none()) {
                faces.push((surface.face_of(polygon), own));
                continue;
            }
            has_a_card = true;
            for (mut piece, shading) in pieces {
                piece.move_by(offset, scale);
                faces.push((
                    piece,
                    PolygonSource { shading: shading.map(of_card).or(own.shading), ..own },
                ));
            }
        }
        has_a_card.then(|| Surface::new(&faces))
    }

    /// Cuts `face` into pieces, each with the shading of the card that it is in.
    fn share_out(&self, face: Face) -> Vec<(Face, Option<u32>)> {
        let near = self.tree.touching(Bounds::around(face.corners.iter().copied()));
        let (mut pieces, mut rest) = (Vec::new(), vec![face]);
        for card in near.into_iter().map(|index| &self.cards[index]) {
            for face in std::mem::take(&mut rest) {
                if let Some(piece) = card.take(face, &mut rest) {
                    let behind = piece.middle() - piece.plane.normal * SLACK;
                    let is_in_a_solid = !self.solids.parts_round(behind).is_empty();
                    pieces.push((piece, (!is_in_a_solid).then_some(card.shading)));
                }
            }
        }
        pieces.extend(rest.into_iter().map(|face| (face, None)));
        pieces
    }
}

/// How a card's triangle shades the faces that stand across it.
fn through_the_card(mut shading: Shading, looks: &[Look]) -> Shading {
    // Without normals, each face is lit by its own plane.
    shading.normals = Default::default();
    if let MaterialSlot::Source(slot) = shading.drawn_as
        && let Some(map) = &looks[slot as usize].color_map
    {
        shading.uvs = shading.uvs.map(|uvs| map.inset(uvs));
    }
    shading
}
