//! Chooses the chunks that are bonded to the world.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Asset, Axis, Bond, Chunk, ChunkId};

/// Holds every chunk that comes within `depth` metres of one side of the asset's bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnchorPlane {
    pub side: Axis,
    #[serde(default)]
    pub depth: f64,
}

/// Chunks are picked by a point, so that the choice outlives another fracture.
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

    pub fn base() -> Self {
        Self { plane: Some(AnchorPlane { side: Axis::MinusZ, depth: 0.0 }), ..Self::default() }
    }

    /// The anchors that stand for the bonds which `asset` has to the world.
    pub fn of(asset: &Asset) -> Self {
        let (base, own) = (Self::base(), || asset.support_ids().filter(|&id| asset.is_anchor(id)));
        let is_at_base = |&id: &ChunkId| base.plane.is_some_and(|it| it.holds(asset, id));
        if asset.support_ids().filter(is_at_base).eq(own()) {
            base
        } else {
            Self { held: own().map(|id| point_for(asset.chunk(id))).collect(), ..Self::default() }
        }
    }

    /// The asset with these anchors in place of its own.
    pub fn apply(&self, asset: &Asset) -> Asset {
        let chunks_at = |points: &[DVec3]| -> Vec<ChunkId> {
            points.iter().filter_map(|&point| nearest_chunk(asset, point)).collect()
        };
        let (held, freed) = (chunks_at(&self.held), chunks_at(&self.freed));
        let mut bonds: Vec<Bond> =
            asset.bonds().iter().filter(|bond| bond.other.is_some()).cloned().collect();
        for id in asset.support_ids() {
            let chunk = asset.chunk(id);
            let by_plane = self.plane.filter(|_| !freed.contains(&id));
            let by_plane = by_plane.and_then(|plane| plane.bond_of(asset, id));
            let picked = || Bond {
                chunk: id,
                other: None,
                centroid: chunk.centroid().with_z(chunk.bounds.min.z),
                normal: DVec3::NEG_Z,
                area: chunk.width().powi(2),
            };
            bonds.extend(by_plane.or_else(|| held.contains(&id).then(picked)));
        }
        asset.with_bonds(bonds)
    }

    /// Holds these chunks of `asset`, or frees them.
    pub fn set(
        &mut self,
        asset: &Asset,
        chunks: &std::collections::BTreeSet<ChunkId>,
        is_held: bool,
    ) {
        for points in [&mut self.held, &mut self.freed] {
            points.retain(|&point| {
                nearest_chunk(asset, point).is_none_or(|it| !chunks.contains(&it))
            });
        }
        for &chunk in chunks {
            let point = point_for(asset.chunk(chunk));
            match (is_held, self.plane.is_some_and(|plane| plane.holds(asset, chunk))) {
                (false, true) => self.freed.push(point),
                (true, false) => self.held.push(point),
                _ => {}
            }
        }
    }
}

impl std::fmt::Display for Anchors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plane = self
            .plane
            .map_or("no plane".to_owned(), |it| format!("{} m at {}", it.depth, it.side.label()));
        write!(formatter, "{plane}, {} picked", self.held.len() + self.freed.len())
    }
}

impl AnchorPlane {
    /// How far along its side's direction it stands.
    pub fn offset(&self, asset: &Asset) -> f64 {
        let (bounds, outward) = (asset.bounds(), self.side.vector());
        outward.dot(bounds.min).max(outward.dot(bounds.max)) - self.depth
    }

    fn limit(&self, asset: &Asset) -> f64 {
        self.offset(asset) - Anchors::SLACK * self.side.vector().dot(asset.bounds().size()).abs()
    }

    fn holds(&self, asset: &Asset, id: ChunkId) -> bool {
        let (bounds, normal) = (asset.chunk(id).bounds, self.side.vector());
        normal.dot(bounds.min).max(normal.dot(bounds.max)) >= self.limit(asset)
    }

    fn bond_of(&self, asset: &Asset, id: ChunkId) -> Option<Bond> {
        self.holds(asset, id).then(|| {
            let normal = self.side.vector();
            let (area, centroid) = footprint(asset.chunk(id), normal, self.limit(asset));
            Bond { chunk: id, other: None, centroid, normal, area }
        })
    }
}

/// The area that a chunk shows along `normal` beyond `limit`, and its centroid.
fn footprint(chunk: &Chunk, normal: DVec3, limit: f64) -> (f64, DVec3) {
    let beyond = super::Plane { normal: -normal, offset: -limit };
    let (mut area, mut moment) = (0.0, DVec3::ZERO);
    let faces = chunk.surface.polygons.iter().map(|it| chunk.surface.face_of(it));
    for face in faces.filter_map(|face| face.below(beyond, &mut Vec::new())) {
        for (patch, centroid) in face.patches() {
            let shown = patch * face.plane.normal.dot(normal).max(0.0);
            (area, moment) = (area + shown, moment + centroid * shown);
        }
    }
    if area > 0.0 { (area, moment / area) } else { (chunk.width().powi(2), chunk.centroid()) }
}

/// Rounded, so that it is short in a file, and never -0.
fn point_for(chunk: &Chunk) -> DVec3 {
    (chunk.centroid() * 1e5).round() / 1e5 + 0.0
}

fn nearest_chunk(asset: &Asset, point: DVec3) -> Option<ChunkId> {
    let distance = |id: &ChunkId| asset.chunk(*id).centroid().distance_squared(point);
    asset.support_ids().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
