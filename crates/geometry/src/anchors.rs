//! Chooses the chunks that are bonded to the world.

use std::{collections::BTreeSet, fmt};

use blastlab_runtime::{Bond, ChunkId};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Asset, Axis, Chunk, Plane};

/// Holds every chunk that comes within `depth` metres of one side of the asset's bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnchorPlane {
    pub side: Axis,
    #[serde(default)]
    pub depth: f64,
}

/// Which chunks are bonded to the world. Single chunks are picked by a point, so that the choice
/// still holds when the asset is fractured again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Anchors {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plane: Option<AnchorPlane>,
    /// The chunks nearest to these points are held too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<DVec3>,
    /// The chunks nearest to these points are not held by the plane.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub freed: Vec<DVec3>,
}

impl Anchors {
    /// Feet that are not quite level still count as standing, within this share of the height.
    const SLACK: f64 = 0.004;

    /// Anchors that hold the chunks which stand on the ground.
    pub fn base() -> Self {
        Self { plane: Some(AnchorPlane::GROUND), ..Self::default() }
    }

    /// The anchors that stand for the bonds which `asset` has to the world.
    pub fn of(asset: &Asset) -> Self {
        let anchored = || asset.support_ids().filter(|&id| asset.is_anchor(id));
        let on_the_ground = asset.support_ids().filter(|&id| AnchorPlane::GROUND.holds(asset, id));
        if on_the_ground.eq(anchored()) {
            return Self::base();
        }
        Self { held: anchored().map(|id| point_for(asset.chunk(id))).collect(), ..Self::default() }
    }

    /// The asset with these anchors in place of its own.
    pub fn apply(&self, asset: &Asset) -> Asset {
        let chunks_at = |points: &[DVec3]| -> Vec<ChunkId> {
            points.iter().filter_map(|&point| nearest_chunk(asset, point)).collect()
        };
        let held = chunks_at(&self.held);
        let freed = chunks_at(&self.freed);

        let mut bonds: Vec<Bond> =
            asset.bonds().iter().filter(|bond| bond.other.is_some()).cloned().collect();
        for id in asset.support_ids() {
            if let Some(plane) = self.plane
                && !freed.contains(&id)
                && plane.holds(asset, id)
            {
                bonds.push(plane.bond_to(asset, id));
            } else if held.contains(&id) {
                let chunk = asset.chunk(id);
                bonds.push(Bond {
                    chunk: id,
                    other: None,
                    centroid: chunk.centroid().with_z(chunk.bounds.min.z),
                    normal: DVec3::NEG_Z,
                    area: chunk.width().powi(2),
                });
            }
        }
        asset.with_bonds(bonds)
    }

    /// Holds these chunks of `asset`, or frees them.
    pub fn set(&mut self, asset: &Asset, chunks: &BTreeSet<ChunkId>, is_held: bool) {
        for points in [&mut self.held, &mut self.freed] {
            points.retain(|&point| {
                nearest_chunk(asset, point).is_none_or(|chunk| !chunks.contains(&chunk))
            });
        }
        for &chunk in chunks {
            let point = point_for(asset.chunk(chunk));
            let is_held_by_plane = self.plane.is_some_and(|plane| plane.holds(asset, chunk));
            if is_held && !is_held_by_plane {
                self.held.push(point);
            } else if !is_held && is_held_by_plane {
                self.freed.push(point);
            }
        }
    }
}

impl fmt::Display for Anchors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plane = match self.plane {
            Some(plane) => format!("{} m at {}", plane.depth, plane.side.label()),
            None => "no plane".to_owned(),
        };
        write!(formatter, "{plane}, {} picked", self.held.len() + self.freed.len())
    }
}

impl AnchorPlane {
    const GROUND: Self = Self { side: Axis::MinusZ, depth: 0.0 };

    /// The plane's distance from the origin, along the direction of its side.
    pub fn offset(&self, asset: &Asset) -> f64 {
        let bounds = asset.bounds();
        let outward = self.side.vector();
        outward.dot(bounds.min).max(outward.dot(bounds.max)) - self.depth
    }

    /// The offset that a chunk must reach to be held.
    fn limit(&self, asset: &Asset) -> f64 {
        self.offset(asset) - Anchors::SLACK * self.side.vector().dot(asset.bounds().size()).abs()
    }

    fn holds(&self, asset: &Asset, id: ChunkId) -> bool {
        let bounds = asset.chunk(id).bounds;
        let normal = self.side.vector();
        normal.dot(bounds.min).max(normal.dot(bounds.max)) >= self.limit(asset)
    }

    /// The bond between the world and a chunk that the plane holds.
    fn bond_to(&self, asset: &Asset, id: ChunkId) -> Bond {
        let normal = self.side.vector();
        let (area, centroid) = footprint(asset.chunk(id), normal, self.limit(asset));
        Bond { chunk: id, other: None, centroid, normal, area }
    }
}

/// The area that a chunk shows along `normal` beyond `limit`, and its centroid.
fn footprint(chunk: &Chunk, normal: DVec3, limit: f64) -> (f64, DVec3) {
    let beyond = Plane { normal: -normal, offset: -limit };
    let mut area = 0.0;
    let mut moment = DVec3::ZERO;
    let faces = chunk.surface.polygons.iter().map(|polygon| chunk.surface.face_of(polygon));
    for face in faces.filter_map(|face| face.below(beyond, &mut Vec::new())) {
        for (triangle_area, centroid) in face.triangle_areas_and_centroids() {
            let shown = triangle_area * face.plane.normal.dot(normal).max(0.0);
            area += shown;
            moment += centroid * shown;
        }
    }
    if area > 0.0 { (area, moment / area) } else { (chunk.width().powi(2), chunk.centroid()) }
}

/// The point that picks `chunk`. It is rounded to be short in a file, and adding 0 turns -0 into 0.
fn point_for(chunk: &Chunk) -> DVec3 {
    (chunk.centroid() * 1e5).round() / 1e5 + 0.0
}

fn nearest_chunk(asset: &Asset, point: DVec3) -> Option<ChunkId> {
    let distance = |id: &ChunkId| asset.chunk(*id).centroid().distance_squared(point);
    asset.support_ids().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
