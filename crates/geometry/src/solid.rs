//! Convex solids, and the cutting of them by planes.

use std::{borrow::Cow, cmp::Reverse};

use blastlab_runtime::MassProperties;
use glam::DVec3;

use super::{Axis, Bounds, Face, Plane, Ray, face::ON_PLANE};
use crate::mass::mass_enclosed_by;

/// A closed convex polyhedron.
#[derive(Clone, Debug)]
pub struct Solid {
    pub faces: Vec<Face>,
}

impl Solid {
    pub fn cuboid(bounds: Bounds) -> Self {
        let mut faces = Vec::new();
        for axis in 0..3 {
            let [normal, across, up] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
            let across = across * bounds.size();
            let up = up * bounds.size();
            for (start, normal, first, second) in
                [(bounds.min, -normal, up, across), (bounds.max, normal, -across, -up)]
            {
                let corners = vec![start, start + first, start + first + second, start + second];
                faces.push(Face::new(corners, Plane::through(start, normal)));
            }
        }
        Self { faces }
    }

    /// Planes that just touch `corners` and enclose them.
    ///
    /// `area_vectors` are the normals of a surface's faces, each as long as its face's area. The
    /// planes follow the largest of these faces. They also follow the six axes, so that no hull
    /// reaches into the ground.
    pub fn enclosing_planes(
        corners: impl Iterator<Item = DVec3>,
        mut area_vectors: Vec<DVec3>,
    ) -> Vec<Plane> {
        /// The most planes that follow faces.
        const MAX_FACETS: usize = 10;
        const MAX_PLANES: usize = MAX_FACETS + Axis::ALL.len();
        /// Two normals count as one direction if the cosine between them is at least this.
        const SAME_DIRECTION: f64 = 0.92;

        area_vectors.sort_by_cached_key(|vector| Reverse(vector.length_squared().to_bits()));
        let mut normals: Vec<DVec3> = Vec::new();
        for normal in area_vectors.into_iter().filter_map(DVec3::try_normalize) {
            if normals.len() == MAX_FACETS {
                break;
            }
            if normals.iter().all(|known| known.dot(normal) < SAME_DIRECTION) {
                normals.push(normal);
            }
        }
        normals.extend(Axis::ALL.map(Axis::vector));

        // With one array of fixed length for each axis, the compiler vectorises the loop over planes.
        let components = |axis: usize| -> [f64; MAX_PLANES] {
            std::array::from_fn(|plane| normals.get(plane).map_or(0.0, |normal| normal[axis]))
        };
        let [xs, ys, zs] = [0, 1, 2].map(components);
        let mut offsets = [f64::MIN; MAX_PLANES];
        // Callers pass flattened iterators, over which `for_each` is quicker than `for`.
        corners.for_each(|corner| {
            for (plane, offset) in offsets.iter_mut().enumerate() {
                let height = corner.x * xs[plane] + corner.y * ys[plane] + corner.z * zs[plane];
                *offset = if height > *offset { height } else { *offset };
            }
        });
        normals.into_iter().zip(offsets).map(|(normal, offset)| Plane { normal, offset }).collect()
    }

    /// A solid with few faces that encloses all of `faces`.
    pub fn enclosing(faces: &[Face]) -> Self {
        let corners = faces.iter().flat_map(|face| face.corners.iter().copied());
        let area_vectors = faces.iter().map(|face| face.plane.normal * face.area()).collect();
        let cuboid = Self::cuboid(Bounds::around(corners.clone()));
        cuboid.clipped(Self::enclosing_planes(corners, area_vectors)).unwrap_or(cuboid)
    }

    /// The solid with these faces, whose corners rounding may have moved off their planes. Each
    /// plane is shifted to touch the outermost corner.
    pub fn from_inexact_faces(mut faces: Vec<Face>) -> Self {
        let corners: Vec<DVec3> = faces.iter().flat_map(|face| &face.corners).copied().collect();
        for Face { plane, .. } in &mut faces {
            *plane = Plane::touching(corners.iter().copied(), plane.normal);
        }
        Self { faces }
    }

    /// Each corner, once for every face that it is on.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flat_map(|face| face.corners.iter().copied())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }

    /// What is left of `solid` below `plane`, closed by a new face. It is copied only if it is cut.
    pub fn cut(solid: Cow<'_, Self>, plane: Plane) -> Option<Cow<'_, Self>> {
        if solid.corners().all(|corner| plane.height_of(corner) <= ON_PLANE) {
            return Some(solid);
        }
        if solid.corners().all(|corner| plane.height_of(corner) >= -ON_PLANE) {
            return None;
        }

        let mut faces = solid.into_owned().faces;
        let mut rim = Vec::with_capacity(16);
        faces.retain_mut(|face| {
            if face.corners.iter().all(|&corner| plane.height_of(corner) < -ON_PLANE) {
                return true;
            }
            let Some(rest) = face.below(plane, &mut rim) else { return false };
            *face = rest;
            true
        });
        faces.extend(Face::spanning(rim, plane));
        if faces.len() < 4 {
            return None;
        }
        Some(Cow::Owned(Self { faces }))
    }

    /// What is left of the solid below all of `planes`.
    pub fn clipped(&self, planes: impl IntoIterator<Item = Plane>) -> Option<Self> {
        let mut rest = Cow::Borrowed(self);
        for plane in planes {
            rest = Self::cut(rest, plane)?;
        }
        Some(rest.into_owned())
    }

    /// The solid shifted by `offset`, and then stretched by `scale` along each axis.
    pub fn moved(mut self, offset: DVec3, scale: DVec3) -> Self {
        for face in &mut self.faces {
            face.move_by(offset, scale);
        }
        self
    }

    /// The solid with every face moved inwards, unless that leaves nothing.
    pub fn inset(&self, distance: f64) -> Option<Self> {
        let moved = |face: &Face| Plane { offset: face.plane.offset - distance, ..face.plane };
        self.clipped(self.faces.iter().map(moved))
    }

    /// The solid's least extent along the normal of any of its faces.
    pub fn thickness(&self) -> f64 {
        let depth = |plane: Plane| {
            self.corners().map(|corner| -plane.height_of(corner)).fold(0.0, f64::max)
        };
        self.planes().map(depth).fold(f64::MAX, f64::min)
    }

    /// The greatest height of `point` above any face's plane. It is negative inside the solid.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.faces.iter().map(|face| face.plane.height_of(point)).fold(f64::MIN, f64::max)
    }

    /// See [`Ray::entry_into`].
    pub fn cast(&self, ray: Ray) -> Option<(f64, DVec3)> {
        ray.entry_into(self.planes())
    }

    /// The mass properties at a density of 1, so that the mass is the volume.
    pub fn mass_properties(&self) -> MassProperties {
        mass_enclosed_by(&self.faces)
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.faces.iter().map(|face| face.plane)
    }
}
