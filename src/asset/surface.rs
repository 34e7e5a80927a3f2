//! What is seen of a chunk: an indexed mesh of convex polygons.

use std::{collections::HashMap, ops::Range};

use foldhash::fast::FixedState;
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::{Bounds, ChunkId, Face, Plane};

use super::Ray;

/// Corners within this share of a chunk's size have one position.
const SAME_POSITION: f64 = 1e-7;

/// Which material a polygon is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MaterialSlot {
    /// One of the source mesh's, by its number. It is seen on the intact asset.
    Source(u32),
    /// A cut, which is seen once the chunk comes away from its neighbour.
    Interior,
}

/// How a source triangle looks, by corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shading {
    pub corners: [DVec3; 3],
    pub normals: [Vec3; 3],
    pub uvs: [Vec2; 3],
    pub slot: u32,
}

impl Shading {
    /// `transform` must scale all axes alike.
    pub(super) fn transformed(self, transform: DAffine3) -> Self {
        Self {
            corners: self.corners.map(|it| transform.transform_point3(it)),
            normals: self.normals.map(|it| transform.transform_vector3(it.as_dvec3()).as_vec3()),
            ..self
        }
    }

    /// The normal and the UV at a point in or over the triangle.
    fn at(&self, point: DVec3) -> (Vec3, Vec2) {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        let across = (b - a).cross(c - a);
        let weights = [b.cross(c), c.cross(a), a.cross(b)]
            .map(|area| (area.dot(across) / across.length_squared().max(f64::MIN_POSITIVE)) as f32);
        let normal = (0..3).map(|corner| self.normals[corner] * weights[corner]).sum();
        (normal, (0..3).map(|corner| self.uvs[corner] * weights[corner]).sum())
    }
}

/// What a polygon is made from.
pub(super) enum PolygonSource {
    /// A piece of the source mesh, or of what closes it.
    Outside(Option<Shading>),
    Cut {
        neighbour: ChunkId,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    /// An index into [`Surface::positions`].
    pub position: u32,
    pub normal: Vec3,
    /// The source triangle's, or else metres along the polygon's plane. V runs upwards.
    pub uv: Vec2,
}

/// It is convex, and its corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    corners: Range<u32>,
    pub plane: Plane,
    pub slot: MaterialSlot,
    /// The support chunk that lies against a cut.
    pub neighbour: Option<ChunkId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    pub positions: Vec<DVec3>,
    corners: Vec<Corner>,
    pub polygons: Vec<Polygon>,
    pub area: f64,
}

impl Surface {
    pub(super) fn new(faces: &[(Face, PolygonSource)]) -> Self {
        let bounds = Bounds::around(faces.iter().flat_map(|(it, _)| it.corners.iter().copied()));
        let step = SAME_POSITION * bounds.size().max_element();
        let (mut surface, mut known) = (
            Self::default(),
            HashMap::with_capacity_and_hasher(2 * faces.len(), FixedState::default()),
        );
        surface.polygons.reserve_exact(faces.len());
        surface.corners.reserve_exact(faces.iter().map(|(face, _)| face.corners.len()).sum());
        for (face, origin) in faces {
            let (slot, neighbour, shading) = match *origin {
                PolygonSource::Outside(shading) => {
                    (MaterialSlot::Source(shading.map_or(0, |it| it.slot)), None, shading)
                }
                PolygonSource::Cut { neighbour } => (MaterialSlot::Interior, Some(neighbour), None),
            };
            let (flat, (across, up)) =
                (face.plane.normal.as_vec3(), texture_axes(face.plane.normal, slot));
            let first = surface.corners.len() as u32;
            for &point in &face.corners {
                let cell = ((point - bounds.min) / step + 0.5).as_uvec3();
                let position = *known.entry(cell).or_insert_with(|| {
                    surface.positions.push(point);
                    surface.positions.len() as u32 - 1
                });
                let planar = Vec2::new(point.dot(across) as f32, point.dot(up) as f32);
                let (normal, uv) = shading.map_or((flat, planar), |it| it.at(point));
                // The triangle may have been turned round, or be the back of a sheet.
                let normal = (normal * normal.dot(flat).signum()).normalize_or(flat);
                surface.corners.push(Corner { position, normal, uv });
            }
            let corners = first..surface.corners.len() as u32;
            surface.polygons.push(Polygon { corners, plane: face.plane, slot, neighbour });
            surface.area += face.area();
        }
        surface
    }

    pub fn corners_of(&self, polygon: &Polygon) -> &[Corner] {
        &self.corners[polygon.corners.start as usize..polygon.corners.end as usize]
    }

    pub fn points_of(&self, polygon: &Polygon) -> impl Iterator<Item = DVec3> + Clone {
        self.corners_of(polygon).iter().map(|corner| self.positions[corner.position as usize])
    }

    pub fn edges_of(&self, polygon: &Polygon) -> impl Iterator<Item = [DVec3; 2]> {
        let points = self.points_of(polygon);
        points.clone().zip(points.cycle().skip(1)).map(Into::into)
    }

    pub fn face_of(&self, polygon: &Polygon) -> Face {
        Face::new(self.points_of(polygon).collect(), polygon.plane)
    }

    /// The polygons that are seen on the intact asset.
    #[cfg(any(feature = "gui", test))]
    pub fn outside(&self) -> impl Iterator<Item = &Polygon> {
        self.polygons.iter().filter(|polygon| polygon.slot != MaterialSlot::Interior)
    }

    /// The distance along `ray` at which it first meets the surface from outside, and the normal there.
    pub fn cast(&self, ray: Ray) -> Option<(f64, DVec3)> {
        let hit = |polygon: &Polygon| {
            let normal = polygon.plane.normal;
            let rise = normal.dot(ray.direction);
            let distance = -polygon.plane.height_of(ray.origin) / rise;
            let is_within = |[start, end]: [DVec3; 2]| {
                (end - start).cross(ray.at(distance) - start).dot(normal) >= 0.0
            };
            (rise < 0.0 && distance >= 0.0 && self.edges_of(polygon).all(is_within))
                .then_some((distance, normal))
        };
        self.polygons.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// To the right and upwards along a plane, so that courses of bricks lie level. The two sides of a
/// cut have the same, and so show the same grain.
fn texture_axes(normal: DVec3, slot: MaterialSlot) -> (DVec3, DVec3) {
    /// No pattern's cuts run along it, so rounding does not decide which side of one is its front.
    const ASKEW: DVec3 = DVec3::new(0.31, -0.83, 0.47);
    const LEVEL: f64 = 0.9999;
    let is_back = slot == MaterialSlot::Interior && normal.dot(ASKEW) < 0.0;
    let normal = if is_back { -normal } else { normal };
    let upright = if normal.z.abs() < LEVEL { DVec3::Z } else { DVec3::Y };
    let across = upright.cross(normal).normalize();
    (across, normal.cross(across))
}
