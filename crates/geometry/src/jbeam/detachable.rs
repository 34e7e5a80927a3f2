//! Cuts a JBeam vehicle's glass and bumpers into the pieces that can come off.

use std::collections::BTreeMap;

use glam::{DVec3, UVec3};

use super::elements::{SkinKind, SkinMesh};
use crate::{BoxGrid, Face, Shading, Solid};

/// About how wide a shard of glass is, in metres.
const SHARD_WIDTH: f64 = 0.25;
/// The most shards along one side of a pane.
const MOST_SHARDS: f64 = 6.0;
/// Half the thickness that a piece collides with, in metres. The meshes have none.
const HALF_THICKNESS: f64 = 0.005;
/// A piece with less area, in m², is a sliver that is not worth a body.
const LEAST_AREA: f64 = 1e-4;

/// A shard of a pane, or a whole bumper.
pub(super) struct DetachablePiece {
    /// The shard's place in the grid that has cut its pane.
    cell: UVec3,
    pub faces: Vec<(Face, Shading)>,
}

impl DetachablePiece {
    pub fn all_of(mesh: &SkinMesh) -> Vec<Self> {
        let bounds = mesh.bounds().grown(HALF_THICKNESS);
        let counts = match mesh.kind {
            SkinKind::Glass => (bounds.size() / SHARD_WIDTH).ceil().min(DVec3::splat(MOST_SHARDS)),
            _ => DVec3::ONE,
        };
        let grid =
            BoxGrid { origin: bounds.min, step: bounds.size() / counts, counts: counts.as_uvec3() };

        let mut pieces = BTreeMap::new();
        for &triangle in &mesh.triangles {
            let Some(face) = Face::through(triangle.corners.into()) else { continue };
            for (cell, face) in grid.dice(face) {
                let piece =
                    pieces.entry(grid.index(cell)).or_insert(Self { cell, faces: Vec::new() });
                piece.faces.push((face, triangle));
            }
        }
        let area = |piece: &Self| piece.faces.iter().map(|(face, _)| face.area()).sum::<f64>();
        pieces.into_values().filter(|piece| area(piece) >= LEAST_AREA).collect()
    }

    /// True if two shards of one pane lie side by side.
    pub fn is_beside(&self, other: &Self) -> bool {
        self.cell.manhattan_distance(other.cell) == 1
    }

    /// The solid that the piece collides as, once it is loose.
    pub fn solid(&self) -> Solid {
        let mut sides = Vec::new();
        for (face, _) in &self.faces {
            for mut side in [face.clone(), face.clone().flipped()] {
                for corner in &mut side.corners {
                    *corner += side.plane.normal * HALF_THICKNESS;
                }
                sides.push(side);
            }
        }
        Solid::enclosing(&sides)
    }
}
