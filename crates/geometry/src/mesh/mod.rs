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

use blastlab_runtime::PartId;
use glam::DVec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use self::welded::Welded;
use super::{Axis, Bounds, MaterialSlot, Shading, SurfaceMaterial};

pub use import::{Import, PartsFrom};
pub use role::{MeshRole, settle_roles};

pub(super) use self::{
    pieces::usual_gap, sheets::Thickness, shells::Closing, solid_mesh::SolidMesh,
};

/// A triangle of a mesh. Its corners run counter-clockwise seen from outside, if the artist took
/// care.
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

    /// The triangle's share of the volume of a closed surface, counted from `apex`.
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
    pub role: MeshRole,
    /// The name of the object that holds this part, with its bytes taken for UTF-8. It names the
    /// part in [`Mesh::by_whole_objects`].
    pub object_name: String,
}

impl MeshPart {
    pub fn drawn(name: &str) -> Self {
        Self { name: name.to_owned(), role: MeshRole::Drawn, object_name: name.to_owned() }
    }
}

/// The triangles of a file, in its own units and axes and with its node transforms applied.
#[derive(Debug)]
pub struct Mesh {
    /// Indexed by [`PartId`].
    pub parts: Vec<MeshPart>,
    pub triangles: Vec<MeshTriangle>,
    /// The normals, UVs and material slots of triangles. A triangle without a shading is flat and
    /// bare.
    pub shadings: Arc<[Shading]>,
    /// The look of each of the file's material slots.
    pub looks: Arc<[SurfaceMaterial]>,
    /// `None` if the format has no units, in which case they are taken as metres.
    pub metres_per_unit: Option<f64>,
    /// The up axis that the file declares, or the usual one of its format.
    pub up: Axis,
    /// The front axis, if the file declares one.
    pub front: Option<Axis>,
    /// Warnings about faults in the file that did not stop it from being read.
    pub remarks: Vec<String>,
    /// The image files that are missing or cannot be used, as the file names them.
    pub missing_textures: Vec<String>,
    /// The number of groups of triangles that share corners.
    pub shells: usize,
    /// The number of shells that have holes.
    pub open_shells: usize,
    /// The bounds of each part, indexed by [`PartId`].
    bounds: Vec<Bounds>,
    cache: Cache,
}

/// The results of a mesh's methods of the same names, each computed on first use.
#[derive(Debug, Default)]
struct Cache {
    /// `None` if the mesh itself is that view.
    by_whole_objects: OnceLock<Option<Box<Mesh>>>,
    by_slots: OnceLock<Box<Mesh>>,
    without_pieces: OnceLock<Box<Mesh>>,
    piece_count: OnceLock<Option<usize>>,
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
            let part_bounds = &mut bounds[part.index()];
            for &corner in corners {
                *part_bounds = part_bounds.with(corner);
            }
        }
        let (shells, open_shells) = Welded::new(&triangles).count_shells();
        Self {
            parts,
            triangles,
            shadings: Arc::default(),
            looks: Arc::default(),
            metres_per_unit,
            up,
            front: None,
            remarks: Vec::new(),
            missing_textures: Vec::new(),
            shells,
            open_shells,
            bounds,
            cache: Cache::default(),
        }
    }

    /// A hash of the triangles and their parts alone, so it stays the same when the file is only saved
    /// again. Variants and baselines store it, so what goes into it must not change.
    pub fn digest(&self) -> u64 {
        *self.cache.digest.get_or_init(|| {
            let mut hash = Xxh3::new();
            for MeshTriangle { corners, part, .. } in &self.triangles {
                let bytes = corners.map(|corner| corner.to_array().map(f64::to_le_bytes));
                hash.update(bytes.as_flattened().as_flattened());
                hash.update(&(part.index() as u64).to_le_bytes());
            }
            hash.digest()
        })
    }

    /// The mesh with a drawn part for each object of the file, whatever its groups and its role.
    pub fn by_whole_objects(&self) -> &Self {
        let regrouped = self.cache.by_whole_objects.get_or_init(|| {
            let is_whole =
                |part: &MeshPart| part.role == MeshRole::Drawn && part.name == part.object_name;
            if self.parts.iter().all(is_whole) { None } else { Some(self.regrouped_by_objects()) }
        });
        regrouped.as_deref().unwrap_or(self)
    }

    fn regrouped_by_objects(&self) -> Box<Self> {
        let part_of = |triangle: &MeshTriangle| {
            MeshPart::drawn(&self.parts[triangle.part.index()].object_name)
        };
        Box::new(self.regrouped(part_of))
    }

    /// The mesh with a part for each material slot, and no pieces. Parts that a game would not draw
    /// stay as they are.
    pub fn by_slots(&self) -> &Self {
        self.cache.by_slots.get_or_init(|| {
            let mut regrouped = self.regrouped(|triangle| self.slot_part_of(triangle));
            regrouped.cache.piece_count = OnceLock::from(None);
            Box::new(regrouped)
        })
    }

    fn slot_part_of(&self, triangle: &MeshTriangle) -> MeshPart {
        let part = &self.parts[triangle.part.index()];
        if part.role != MeshRole::Drawn {
            return part.clone();
        }
        let slot = triangle.shading.map(|index| self.shadings[index as usize].slot);
        match slot.and_then(|slot| self.looks.get(slot as usize)) {
            Some(look) if !look.name.trim().is_empty() => MeshPart::drawn(look.name.trim()),
            _ => MeshPart::drawn("No material"),
        }
    }

    /// The same mesh, but not taken to be pre-fractured: its [`Self::piece_count`] is `None`.
    pub fn without_pieces(&self) -> &Self {
        if self.piece_count().is_none() {
            return self;
        }
        self.cache.without_pieces.get_or_init(|| {
            let mut copy = self.with_parts(self.parts.clone(), self.triangles.clone());
            copy.cache.piece_count = OnceLock::from(None);
            Box::new(copy)
        })
    }

    /// The number of pieces, if a fracture tool has cut the mesh already.
    pub fn piece_count(&self) -> Option<usize> {
        *self.cache.piece_count.get_or_init(|| {
            let as_objects = pieces::count(&self.parts, &self.triangles);
            let may_be_joined = self.shells > 1 && 2 * self.open_shells < self.shells;
            if as_objects.is_none() && may_be_joined {
                return cells::count(&self.parts, &self.triangles);
            }
            as_objects
        })
    }

    /// For each of [`Self::shadings`], whether the texture has holes within its triangle.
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
            // Joining loses the objects' names, so that view is made beforehand.
            let by_whole_objects = self.regrouped_by_objects();
            self = self.regrouped(|triangle| parts[triangle.part.index()].clone());
            self.cache.by_whole_objects = OnceLock::from(Some(by_whole_objects));
        }
        for original in pieces::originals(&self.parts, &self.bounds, &self.triangles) {
            self.parts[original.index()].role = MeshRole::Original;
        }
        self
    }

    /// The same triangles in other parts. Parts of one name are merged, and are numbered in the
    /// order of their first triangles.
    fn regrouped(&self, part_of: impl Fn(&MeshTriangle) -> MeshPart) -> Self {
        let mut parts = Vec::new();
        let mut ids = HashMap::new();
        let moved = |triangle: &MeshTriangle| {
            let part = part_of(triangle);
            let part = *ids.entry(part.name.clone()).or_insert_with(|| {
                parts.push(part);
                PartId::at(parts.len() - 1)
            });
            MeshTriangle { part, ..*triangle }
        };
        let triangles = self.triangles.iter().map(moved).collect();
        self.with_parts(parts, triangles)
    }

    /// A mesh with this one's looks, axes and remarks.
    fn with_parts(&self, parts: Vec<MeshPart>, triangles: Vec<MeshTriangle>) -> Self {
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
