//! An artist's mesh, and the solid that it is meant to be.

mod caps;
mod import;
mod role;
mod shells;
mod solid_mesh;
mod welded;
mod winding;

use std::{collections::HashMap, sync::OnceLock};

use glam::DVec3;
use xxhash_rust::xxh3::Xxh3;

use self::welded::Welded;
use super::{Axis, Bounds, PartId, Shading};

pub(super) use self::solid_mesh::SolidMesh;
pub(crate) use self::{
    import::Import,
    role::{Role, settle_roles},
};

/// Its corners run counter-clockwise, seen from outside, if the artist took care.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshTriangle {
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
pub(crate) struct MeshPart {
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
pub(crate) struct Mesh {
    /// By id.
    pub parts: Vec<MeshPart>,
    pub triangles: Vec<MeshTriangle>,
    /// A triangle without one is flat, and has the first material slot.
    pub shadings: Vec<Shading>,
    /// `None` if the format has no units. They are then taken as metres.
    pub metres_per_unit: Option<f64>,
    /// As the file declares it, or as is usual for its format.
    pub up: Axis,
    /// If the file declares one.
    pub front: Option<Axis>,
    /// Where the file was not as it should be.
    pub remarks: Vec<String>,
    /// The groups of triangles that share corners, and how many of those have holes.
    pub shells: usize,
    pub open_shells: usize,
    /// By part.
    bounds: Vec<Bounds>,
    plain: OnceLock<Option<Box<Self>>>,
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
        let (shadings, front, remarks, plain, digest) = Default::default();
        Self {
            shadings,
            parts,
            triangles,
            metres_per_unit,
            up,
            front,
            remarks,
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
    }

    /// As scenarios and assets of format version 1 have it: every object counts, an object's groups
    /// are one part, names are taken for UTF-8, and the file's front axis is not heeded.
    pub fn plain(&self) -> &Self {
        let plain = || {
            let (mut parts, mut ids) = (Vec::new(), HashMap::new());
            let id_of = |part: &MeshPart| {
                *ids.entry(part.plain_name.clone()).or_insert_with(|| {
                    parts.push(MeshPart::drawn(&part.plain_name));
                    PartId::at(parts.len() - 1)
                })
            };
            let ids: Vec<PartId> = self.parts.iter().map(id_of).collect();
            let moved = |it: &MeshTriangle| MeshTriangle { part: ids[it.part.index()], ..*it };
            let triangles = self.triangles.iter().map(moved).collect();
            let plain = Self::new(parts, triangles, self.metres_per_unit, self.up);
            Box::new(Self {
                remarks: self.remarks.clone(),
                shadings: self.shadings.clone(),
                ..plain
            })
        };
        self.plain.get_or_init(|| self.follows_conventions().then(plain)).as_deref().unwrap_or(self)
    }
}
