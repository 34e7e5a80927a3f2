//! An artist's mesh, and the solid that it is meant to be.

mod caps;
mod cards;
mod cells;
mod decks;
mod hollow;
mod import;
mod pieces;
mod role;
mod sheets;
mod shells;
mod solid_mesh;
mod welded;
mod winding;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use glam::DVec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use self::welded::Welded;
use super::{Axis, Bounds, Look, MaterialSlot, PartId, Shading};

pub use import::{Import, PartsFrom};
pub use role::{Role, settle_roles};

pub(super) use self::{
    pieces::usual_gap, sheets::Thickness, shells::Closing, solid_mesh::SolidMesh,
};

/// Its corners run counter-clockwise, seen from outside, if the artist took care.
#[derive(Clone, Copy, Debug)]
pub struct MeshTriangle {
    pub corners: [DVec3; 3],
    pub part: PartId,
    /// An index into [`Mesh::shadings`].
    pub shading: Option<u32>,
}

impl MeshTriangle {
    pub fn new(corners: [DVec3; 3], part: PartId) -> Self {
        Self { corners, part, shading: None }
    }

    /// The normal, as long as the triangle's area.
    pub fn area_vector(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    fn centroid(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / 3.0
    }

    /// Its share of the volume of a closed surface, counted from `apex`.
    fn volume_over(&self, apex: DVec3) -> f64 {
        self.area_vector().dot(self.corners[0] - apex) / 3.0
    }

    fn flipped(self) -> Self {
        let [a, b, c] = self.corners;
        Self { corners: [a, c, b], ..self }
    }
}

pub(super) fn bounds_of(triangles: &[MeshTriangle]) -> Bounds {
    Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners))
}

/// The objects of one name and role in a file, or one of an object's groups.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshPart {
    pub name: String,
    pub role: Role,
    /// The name of the part that it is, or is in, in [`Mesh::plain`].
    pub plain_name: String,
}

impl MeshPart {
    pub fn drawn(name: &str) -> Self {
        Self { name: name.to_owned(), role: Role::Drawn, plain_name: name.to_owned() }
    }
}

/// The triangles of a file, in its own units and axes and with its node transforms applied.
#[derive(Debug)]
pub struct Mesh {
    /// By id.
    pub parts: Vec<MeshPart>,
    pub triangles: Vec<MeshTriangle>,
    /// A triangle without one is flat and bare.
    pub shadings: Arc<[Shading]>,
    /// One for each of the file's material slots.
    pub looks: Arc<[Look]>,
    /// `None` if the format has no units. They are then taken as metres.
    pub metres_per_unit: Option<f64>,
    /// As the file declares it, or as is usual for its format.
    pub up: Axis,
    /// If the file declares one.
    pub front: Option<Axis>,
    /// Where the file was not as it should be.
    pub remarks: Vec<String>,
    /// The image files that are missing or cannot be used, as the file names them.
    pub missing_textures: Vec<String>,
    /// The groups of triangles that share corners, and how many of those have holes.
    pub shells: usize,
    pub open_shells: usize,
    /// By part.
    bounds: Vec<Bounds>,
    plain: OnceLock<Option<Box<Self>>>,
    by_slots: OnceLock<Box<Self>>,
    /// See [`Self::piece_count`].
    pieces: OnceLock<Option<usize>>,
    digest: OnceLock<u64>,
}

impl Mesh {
    /// The corners must be finite, and not all in one place.
    pub fn new(
        parts: Vec<MeshPart>,
        triangles: Vec<MeshTriangle>,
        metres_per_unit: Option<f64>,
        up: Axis,
    ) -> Self {
        let mut bounds = vec![Bounds::around([]); parts.len()];
        for MeshTriangle { corners, part, .. } in &triangles {
            bounds[part.index()] =
                corners.iter().fold(bounds[part.index()], |it, &corner| it.with(corner));
        }
        let (shells, open_shells) = Welded::new(&triangles).count_shells();
        let (shadings, looks, front, remarks, plain, by_slots, pieces, digest) = Default::default();
        Self {
            shadings,
            looks,
            by_slots,
            pieces,
            parts,
            triangles,
            metres_per_unit,
            up,
            front,
            remarks,
            missing_textures: Vec::new(),
            shells,
            open_shells,
            bounds,
            plain,
            digest,
        }
    }

    /// Of its shape alone, so it stays the same when the file is only saved again.
    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let mut hash = Xxh3::new();
            for MeshTriangle { corners, part, .. } in &self.triangles {
                hash.update(
                    corners
                        .map(|it| it.to_array().map(f64::to_le_bytes))
                        .as_flattened()
                        .as_flattened(),
                );
                hash.update(&(part.index() as u64).to_le_bytes());
            }
            hash.digest()
        })
    }

    /// Whether [`Self::plain`] is any different.
    pub fn follows_conventions(&self) -> bool {
        let usual_front = if Axis::PlusZ.is_across(self.up) { Axis::PlusZ } else { Axis::MinusY };
        self.front.is_some_and(|front| front != usual_front)
            || self
                .parts
                .iter()
                .any(|part| part.role != Role::Drawn || part.name != part.plain_name)
            || self.plain.get().is_some_and(Option::is_some)
            || self.piece_count().is_some()
    }

    /// As scenarios and assets of format version 1 have it: every object counts, an object's groups
    /// are one part, names are taken for UTF-8, the file's front axis is not heeded, and nothing is
    /// taken to be fractured already.
    pub fn plain(&self) -> &Self {
        let plain = || self.follows_conventions().then(|| self.made_plain());
        self.plain.get_or_init(plain).as_deref().unwrap_or(self)
    }

    fn made_plain(&self) -> Box<Self> {
        let plain = self.regrouped(|it| MeshPart::drawn(&self.parts[it.part.index()].plain_name));
        Box::new(Self { front: None, pieces: None.into(), ..plain })
    }

    /// With a part for each material slot. What a game would not draw stays as it is.
    pub fn by_slots(&self) -> &Self {
        let part_of = |triangle: &MeshTriangle| match &self.parts[triangle.part.index()] {
            part if part.role != Role::Drawn => part.clone(),
            _ => {
                let look = triangle
                    .shading
                    .and_then(|it| self.looks.get(self.shadings[it as usize].slot as usize));
                MeshPart::drawn(
                    look.map(|it| it.name.trim())
                        .filter(|it| !it.is_empty())
                        .unwrap_or("No material"),
                )
            }
        };
        self.by_slots
            .get_or_init(|| Box::new(Self { pieces: None.into(), ..self.regrouped(part_of) }))
    }

    /// How many pieces it is in, if a fracture tool has cut it already.
    pub fn piece_count(&self) -> Option<usize> {
        *self.pieces.get_or_init(|| {
            let as_objects = pieces::count(&self.parts, &self.triangles);
            let may_be_joined = self.shells > 1 && 2 * self.open_shells < self.shells;
            if as_objects.is_none() && may_be_joined {
                return cells::count(&self.parts, &self.triangles);
            }
            as_objects
        })
    }

    /// By shading, whether the triangle's texture has holes in it.
    pub(super) fn cut_outs(&self) -> Vec<bool> {
        let is_cut_out = |shading: &Shading| match (shading.drawn_as, shading.uvs) {
            (MaterialSlot::Source(slot), Some(uvs)) => {
                self.looks.get(slot as usize).is_some_and(|look| look.has_holes_within(uvs))
            }
            _ => false,
        };
        self.shadings.par_iter().map(is_cut_out).collect()
    }

    /// Makes one part of each piece that a fracture tool has saved as an outside and an inside, and
    /// marks the intact objects that it has left beside the pieces.
    pub fn with_pieces_sorted_out(mut self) -> Self {
        if let Some(parts) = pieces::joined(&self.parts) {
            let joined = self.regrouped(|it| parts[it.part.index()].clone());
            self = Self { plain: Some(self.made_plain()).into(), ..joined };
        }
        for original in pieces::originals(&self.parts, &self.bounds, &self.triangles) {
            self.parts[original.index()].role = Role::Original;
        }
        self
    }

    /// The same triangles in other parts. Those of one name are one, in the order of their first triangles.
    fn regrouped(&self, part_of: impl Fn(&MeshTriangle) -> MeshPart) -> Self {
        let (mut parts, mut ids) = (Vec::new(), HashMap::new());
        let moved = |triangle: &MeshTriangle| {
            let part = part_of(triangle);
            let part = *ids.entry(part.name.clone()).or_insert_with(|| {
                parts.push(part);
                PartId::at(parts.len() - 1)
            });
            MeshTriangle { part, ..*triangle }
        };
        let triangles = self.triangles.iter().map(moved).collect();
        Self {
            front: self.front,
            remarks: self.remarks.clone(),
            missing_textures: self.missing_textures.clone(),
            shadings: self.shadings.clone(),
            looks: self.looks.clone(),
            ..Self::new(parts, triangles, self.metres_per_unit, self.up)
        }
    }
}
