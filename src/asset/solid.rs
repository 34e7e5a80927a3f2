//! Convex solids, and the cutting of them by planes.

use std::borrow::Cow;

use glam::{BVec3, DMat3, DVec3};

use super::{MassProperties, mass::outer_square};

/// Points nearer to a plane than this, in metres, lie on it.
const ON_PLANE: f64 = 1e-9;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |bounds, point| Self {
            min: bounds.min.min(point),
            max: bounds.max.max(point),
        })
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let high = |corner: u8| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        (0..8).map(move |corner| DVec3::select(high(corner), self.max, self.min))
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The points with `normal · point = offset`. The normal has unit length and faces outwards.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Has unit length.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surface {
    /// Seen on the intact asset.
    Outer,
    /// Seen once the chunk comes away from its neighbour.
    Cut,
    /// Between two solids of one chunk, so never seen.
    Buried,
}

/// A convex polygon whose corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub corners: Vec<DVec3>,
    pub plane: Plane,
    pub surface: Surface,
}

impl Face {
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let count = self.corners.len();
        (0..count).map(move |index| [self.corners[index], self.corners[(index + 1) % count]])
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    /// The area and the centroid of each triangle.
    pub fn patches(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.triangles().map(|[a, b, c]| ((b - a).cross(c - a).length() / 2.0, (a + b + c) / 3.0))
    }

    pub fn area(&self) -> f64 {
        self.patches().map(|(area, _)| area).sum()
    }

    /// The part that lies over `other`, which must be in the same plane.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let mut overlap = self.clone();
        for [start, end] in other.edges() {
            // The direction of a very short edge is mostly rounding.
            if start.distance(end) > 100.0 * ON_PLANE {
                let outward = (end - start).cross(other.plane.normal).normalize();
                overlap = overlap.below(Plane::through(start, outward), &mut Vec::new())?;
            }
        }
        Some(overlap)
    }

    /// The part below `plane`. The corners that end up on the plane are added to `rim`.
    fn below(&self, plane: Plane, rim: &mut Vec<DVec3>) -> Option<Self> {
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for [start, end] in self.edges() {
            let (from, to) = (plane.height_of(start), plane.height_of(end));
            if from <= ON_PLANE {
                corners.push(start);
            }
            if from.abs() <= ON_PLANE {
                rim.push(start);
            } else if to.abs() > ON_PLANE && (from < 0.0) != (to < 0.0) {
                let crossing = start.lerp(end, from / (from - to));
                corners.push(crossing);
                rim.push(crossing);
            }
        }
        (corners.len() >= 3).then_some(Self { corners, ..*self })
    }

    /// The face through `points`, which lie on `plane` in any order and may repeat.
    fn spanning(mut points: Vec<DVec3>, plane: Plane, surface: Surface) -> Option<Self> {
        let center = points.iter().sum::<DVec3>() / points.len() as f64;
        let across = plane.normal.any_orthonormal_vector();
        let up = plane.normal.cross(across);
        let angle = |point: &DVec3| (*point - center).dot(up).atan2((*point - center).dot(across));
        points.sort_by(|a, b| angle(a).total_cmp(&angle(b)));

        let mut corners: Vec<DVec3> = Vec::new();
        for point in points {
            if corners.iter().all(|corner| corner.distance(point) > 10.0 * ON_PLANE) {
                corners.push(point);
            }
        }
        (corners.len() >= 3).then_some(Self { corners, plane, surface })
    }
}

/// A closed convex polyhedron.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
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
                faces.push(Face {
                    corners: vec![start, start + first, start + first + second, start + second],
                    plane: Plane::through(start, normal),
                    surface: Surface::Outer,
                });
            }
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

    /// What is left below `plane`, closed by a new face. It is borrowed if nothing was cut off.
    pub fn below(&self, plane: Plane, surface: Surface) -> Option<Cow<'_, Self>> {
        if self.corners().all(|corner| plane.height_of(corner) <= ON_PLANE) {
            return Some(Cow::Borrowed(self));
        }
        if self.corners().all(|corner| plane.height_of(corner) >= -ON_PLANE) {
            return None;
        }
        let mut rim = Vec::new();
        let mut faces: Vec<Face> =
            self.faces.iter().filter_map(|face| face.below(plane, &mut rim)).collect();
        faces.extend(Face::spanning(rim, plane, surface));
        (faces.len() >= 4).then_some(Cow::Owned(Self { faces }))
    }

    /// What is left below all of `planes`.
    pub fn within(
        &self,
        planes: impl IntoIterator<Item = Plane>,
        surface: Surface,
    ) -> Option<Self> {
        let mut rest = self.clone();
        for plane in planes {
            if let Cow::Owned(smaller) = rest.below(plane, surface)? {
                rest = smaller;
            }
        }
        Some(rest)
    }

    /// Shifted by `offset`, and then stretched by `scale` along each axis.
    pub fn moved(mut self, offset: DVec3, scale: DVec3) -> Self {
        for face in &mut self.faces {
            face.corners.iter_mut().for_each(|corner| *corner = (*corner + offset) * scale);
            let (normal, length) = (face.plane.normal / scale).normalize_and_length();
            face.plane = Plane { normal, offset: -face.plane.height_of(-offset) / length };
        }
        self
    }

    /// The solid with every face moved inwards, unless that leaves nothing.
    pub fn inset(&self, distance: f64) -> Option<Self> {
        let moved = |face: &Face| Plane { offset: face.plane.offset - distance, ..face.plane };
        self.within(self.faces.iter().map(moved), Surface::Cut)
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
        let apex = self.faces[0].corners[0];
        let (mut volume, mut moment, mut spread) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle in self.faces.iter().flat_map(Face::triangles) {
            let [a, b, c] = triangle.map(|corner| corner - apex);
            let share = a.dot(b.cross(c)) / 6.0;
            volume += share;
            moment += (a + b + c) * (share / 4.0);
            spread += [a, b, c, a + b + c].map(outer_square).iter().sum::<DMat3>() * (share / 20.0);
        }
        let center = if volume > 0.0 { moment / volume } else { DVec3::ZERO };
        let spread = spread - outer_square(center) * volume;
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        MassProperties {
            mass: volume,
            center: apex + center,
            inertia: DMat3::IDENTITY * trace - spread,
        }
    }
}
