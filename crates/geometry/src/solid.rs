//! Convex solids, and the cutting of them by planes.

use std::borrow::Cow;

use glam::DVec3;

use super::{Axis, Bounds, Face, MassProperties, Plane, Ray, face::ON_PLANE};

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
            let (across, up) = (across * bounds.size(), up * bounds.size());
            for (start, normal, first, second) in
                [(bounds.min, -normal, up, across), (bounds.max, normal, -across, -up)]
            {
                let corners = vec![start, start + first, start + first + second, start + second];
                faces.push(Face::new(corners, Plane::through(start, normal)));
            }
        }
        Self { faces }
    }

    /// Planes that just touch `corners`: along the largest of the faces whose normals, as long as
    /// their areas, are `outside`, and across the axes, so that no hull reaches into the ground.
    pub fn planes_round(
        corners: impl Iterator<Item = DVec3>,
        mut outside: Vec<DVec3>,
    ) -> Vec<Plane> {
        /// A hull follows this many of the directions in which the surface faces, no two of them
        /// closer than the angle with this cosine.
        const MOST_FACETS: usize = 10;
        const DISTINCT: f64 = 0.92;
        outside.sort_by_cached_key(|it| std::cmp::Reverse(it.length_squared().to_bits()));
        let mut normals: Vec<DVec3> = Vec::new();
        for normal in outside.into_iter().filter_map(DVec3::try_normalize) {
            if normals.len() == MOST_FACETS {
                break;
            } else if normals.iter().all(|it| it.dot(normal) < DISTINCT) {
                normals.push(normal);
            }
        }
        normals.extend(Axis::ALL.map(Axis::vector));
        // Laid out by axis and for all planes at once, so that the compiler takes several at a time.
        let along = |axis: usize| -> [f64; MOST_FACETS + 6] {
            std::array::from_fn(|it| normals.get(it).map_or(0.0, |normal| normal[axis]))
        };
        let ([xs, ys, zs], mut offsets) = ([0, 1, 2].map(along), [f64::MIN; MOST_FACETS + 6]);
        corners.for_each(|corner| {
            for (plane, offset) in offsets.iter_mut().enumerate() {
                let height = corner.x * xs[plane] + corner.y * ys[plane] + corner.z * zs[plane];
                *offset = if height > *offset { height } else { *offset };
            }
        });
        normals.into_iter().zip(offsets).map(|(normal, offset)| Plane { normal, offset }).collect()
    }

    /// One solid of few faces that holds all of `faces`.
    pub fn round(faces: &[Face]) -> Self {
        let corners = faces.iter().flat_map(|it| it.corners.iter().copied());
        let outside = faces.iter().map(|it| it.plane.normal * it.area()).collect();
        let cuboid = Self::cuboid(Bounds::around(corners.clone()));
        cuboid.within(Self::planes_round(corners, outside)).unwrap_or(cuboid)
    }

    /// The solid with these faces, whose corners may be a little off their planes.
    pub fn of_rounded(mut faces: Vec<Face>) -> Self {
        let corners = Vec::from_iter(faces.iter().flat_map(|it| it.corners.iter().copied()));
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
        let (mut faces, mut rim) = (solid.into_owned().faces, Vec::with_capacity(16));
        faces.retain_mut(|face| {
            face.corners.iter().all(|&corner| plane.height_of(corner) < -ON_PLANE)
                || face.below(plane, &mut rim).map(|rest| *face = rest).is_some()
        });
        faces.extend(Face::spanning(rim, plane));
        (faces.len() >= 4).then_some(Cow::Owned(Self { faces }))
    }

    /// What is left below all of `planes`.
    pub fn within(&self, planes: impl IntoIterator<Item = Plane>) -> Option<Self> {
        let rest =
            planes.into_iter().try_fold(Cow::Borrowed(self), |rest, plane| Self::cut(rest, plane));
        rest.map(Cow::into_owned)
    }

    /// Shifted by `offset`, and then stretched by `scale` along each axis.
    pub fn moved(mut self, offset: DVec3, scale: DVec3) -> Self {
        self.faces.iter_mut().for_each(|face| face.move_by(offset, scale));
        self
    }

    /// The solid with every face moved inwards, unless that leaves nothing.
    pub fn inset(&self, distance: f64) -> Option<Self> {
        let moved = |face: &Face| Plane { offset: face.plane.offset - distance, ..face.plane };
        self.within(self.faces.iter().map(moved))
    }

    /// Its least extent at a right angle to a face.
    pub fn thickness(&self) -> f64 {
        let depth =
            |plane: Plane| self.corners().map(|it| -plane.height_of(it)).fold(0.0, f64::max);
        self.planes().map(depth).fold(f64::MAX, f64::min)
    }

    /// How far `point` is above the face that it is furthest above; negative inside.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.faces.iter().map(|face| face.plane.height_of(point)).fold(f64::MIN, f64::max)
    }

    /// The distance along `ray` at which it enters, and the normal there. A ray that starts
    /// inside enters at 0.
    pub fn cast(&self, ray: Ray) -> Option<(f64, DVec3)> {
        let (mut entry, mut exit, mut normal) = (0.0, f64::INFINITY, -ray.direction);
        for Face { plane, .. } in &self.faces {
            let (height, rise) = (plane.height_of(ray.origin), plane.normal.dot(ray.direction));
            if rise.abs() < 1e-12 {
                if height > ON_PLANE {
                    return None;
                }
            } else if rise > 0.0 {
                exit = exit.min(-height / rise);
            } else if -height / rise > entry {
                (entry, normal) = (-height / rise, plane.normal);
            }
        }
        (entry <= exit).then_some((entry, normal))
    }

    /// At a density of 1, so that the mass is the volume.
    pub fn mass_properties(&self) -> MassProperties {
        crate::mass::mass_enclosed_by(&self.faces)
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.faces.iter().map(|face| face.plane)
    }
}
