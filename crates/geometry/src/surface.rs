//! What is seen of a chunk: an indexed mesh of convex polygons.

use std::{collections::HashMap, ops::Range};

use foldhash::fast::FixedState;
use glam::{DVec3, Vec2, Vec3};

use super::{Bounds, BoxGrid, ChunkId, Face, MaterialSlot, Plane, Ray, Shading, Tint};

/// Corners within this share of a chunk's size have one position.
const SAME_POSITION: f64 = 1e-7;

/// What a polygon is made from.
#[derive(Clone, Copy, Default)]
pub struct PolygonSource {
    /// That of the triangle that it is a piece of.
    pub shading: Option<Shading>,
    /// See [`Polygon::neighbour`].
    pub neighbour: Option<ChunkId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// An index into [`Surface::positions`].
    pub position: u32,
    pub normal: Vec3,
    /// The source triangle's, or else metres along the polygon's plane. V runs upwards.
    pub uv: Vec2,
    pub tint: Tint,
}

/// It is convex, and its corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub struct Polygon {
    corners: Range<u32>,
    pub plane: Plane,
    pub slot: MaterialSlot,
    /// The chunk that lies against it: a support chunk, or one with the same parent.
    pub neighbour: Option<ChunkId>,
}

#[derive(Clone, Debug, Default)]
pub struct Surface {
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
        for &(ref face, PolygonSource { ref shading, neighbour }) in faces {
            let bare =
                if neighbour.is_some() { MaterialSlot::Interior } else { MaterialSlot::Bare };
            let slot = shading.as_ref().map_or(bare, |it| it.drawn_as);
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
                let (normal, uv, tint) =
                    shading.as_ref().map_or((flat, None, Tint::WHITE), |it| it.at(point));
                // The triangle may have been turned round, or be the back of a sheet.
                let normal = (normal * normal.dot(flat).signum()).normalize_or(flat);
                surface.corners.push(Corner { position, normal, uv: uv.unwrap_or(planar), tint });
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

    /// That of the largest triangle of the polygon's fan, which gives all of its UVs.
    pub(super) fn shading_of(&self, polygon: &Polygon) -> Option<Shading> {
        let (first, rest) = self.corners_of(polygon).split_first()?;
        let shadings = rest.array_windows().map(|[b, c]| [first, b, c]).map(|corners| Shading {
            corners: corners.map(|it| self.positions[it.position as usize]),
            normals: corners.map(|it| it.normal),
            uvs: Some(corners.map(|it| it.uv)),
            tints: corners.map(|it| it.tint),
            drawn_as: polygon.slot,
            slot: 0,
        });
        let area = |&Shading { corners: [a, b, c], .. }: &Shading| (b - a).cross(c - a).length();
        shadings.max_by(|a, b| area(a).total_cmp(&area(b)))
    }

    /// With the polygons that `is_seen` cut along a grid, so that they can bend.
    pub fn diced(&self, grid: &BoxGrid, is_seen: impl Fn(&Polygon) -> bool) -> Self {
        let pieces = |polygon: &Polygon| {
            let face = self.face_of(polygon);
            let source =
                PolygonSource { shading: self.shading_of(polygon), neighbour: polygon.neighbour };
            match is_seen(polygon) {
                true => grid.dice(face).into_iter().map(|(_, piece)| (piece, source)).collect(),
                false => vec![(face, source)],
            }
        };
        Self::new(&Vec::from_iter(self.polygons.iter().flat_map(pieces)))
    }

    /// The polygons that are seen on the intact asset.
    pub fn outside(&self) -> impl Iterator<Item = &Polygon> {
        self.polygons.iter().filter(|polygon| polygon.neighbour.is_none())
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
