//! The visible surface of a chunk: an indexed mesh of convex polygons.

use std::{collections::HashMap, ops::Range};

use blastlab_runtime::ChunkId;
use foldhash::fast::FixedState;
use glam::{DVec3, Vec2, Vec3};

use super::{
    Bounds, BoxGrid, Face, MaterialSlot, Plane, Ray, Shading, Tint, shading::PointShading,
};

/// Corners within this share of a chunk's size have one position.
const SAME_POSITION: f64 = 1e-7;

/// What a face needs, besides its shape, to become a [`Polygon`].
#[derive(Clone, Copy, Default)]
pub struct PolygonSource {
    /// The shading of the mesh triangle that the face is a piece of.
    pub shading: Option<Shading>,
    /// See [`Polygon::neighbour`].
    pub neighbour: Option<ChunkId>,
}

/// One corner of a [`Polygon`], with what is needed to draw it.
#[derive(Clone, Copy, Debug)]
pub struct PolygonCorner {
    /// An index into [`Surface::positions`].
    pub position: u32,
    pub normal: Vec3,
    /// The source triangle's UV, or else metres along the polygon's plane. V runs upwards.
    pub uv: Vec2,
    pub tint: Tint,
}

/// A convex polygon of a [`Surface`]. Its corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub struct Polygon {
    /// A range of the surface's corners.
    corners: Range<u32>,
    pub plane: Plane,
    pub slot: MaterialSlot,
    /// The chunk that lies against the polygon: a support chunk, or a sibling of the polygon's chunk.
    pub neighbour: Option<ChunkId>,
}

/// The polygons of one chunk, which share their positions.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub positions: Vec<DVec3>,
    corners: Vec<PolygonCorner>,
    pub polygons: Vec<Polygon>,
    pub area: f64,
}

impl Surface {
    pub(super) fn new(faces: &[(Face, PolygonSource)]) -> Self {
        let points = faces.iter().flat_map(|(face, _)| face.corners.iter().copied());
        let bounds = Bounds::around(points);
        let weld_step = SAME_POSITION * bounds.size().max_element();
        let mut position_in_cell =
            HashMap::with_capacity_and_hasher(2 * faces.len(), FixedState::default());

        let mut surface = Self::default();
        surface.polygons.reserve_exact(faces.len());
        surface.corners.reserve_exact(faces.iter().map(|(face, _)| face.corners.len()).sum());
        for &(ref face, PolygonSource { ref shading, neighbour }) in faces {
            let slot = match (shading, neighbour) {
                (Some(shading), _) => shading.drawn_as,
                (None, Some(_)) => MaterialSlot::Interior,
                (None, None) => MaterialSlot::Bare,
            };
            let flat = face.plane.normal.as_vec3();
            let (across, up) = texture_axes(face.plane.normal, slot);

            let first = surface.corners.len() as u32;
            for &point in &face.corners {
                let cell = ((point - bounds.min) / weld_step + 0.5).as_uvec3();
                let position = *position_in_cell.entry(cell).or_insert_with(|| {
                    surface.positions.push(point);
                    surface.positions.len() as u32 - 1
                });
                let planar = Vec2::new(point.dot(across) as f32, point.dot(up) as f32);
                let PointShading { normal, uv, tint } = match shading {
                    Some(shading) => shading.at(point),
                    None => PointShading { normal: flat, uv: None, tint: Tint::WHITE },
                };
                // The triangle may have been turned round, or be the back of a sheet.
                let normal = (normal * normal.dot(flat).signum()).normalize_or(flat);
                surface.corners.push(PolygonCorner {
                    position,
                    normal,
                    uv: uv.unwrap_or(planar),
                    tint,
                });
            }
            let corners = first..surface.corners.len() as u32;
            surface.polygons.push(Polygon { corners, plane: face.plane, slot, neighbour });
            surface.area += face.area();
        }
        surface
    }

    pub fn corners_of(&self, polygon: &Polygon) -> &[PolygonCorner] {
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

    /// The shading of the largest triangle of the polygon's fan. UVs are linear across a polygon, so
    /// that one triangle gives them all.
    pub(super) fn shading_of(&self, polygon: &Polygon) -> Option<Shading> {
        let (first, rest) = self.corners_of(polygon).split_first()?;
        let shadings = rest.array_windows().map(|[b, c]| [first, b, c]).map(|corners| Shading {
            corners: corners.map(|corner| self.positions[corner.position as usize]),
            normals: corners.map(|corner| corner.normal),
            uvs: Some(corners.map(|corner| corner.uv)),
            tints: corners.map(|corner| corner.tint),
            drawn_as: polygon.slot,
            slot: 0,
        });
        let area = |&Shading { corners: [a, b, c], .. }: &Shading| (b - a).cross(c - a).length();
        shadings.max_by(|a, b| area(a).total_cmp(&area(b)))
    }

    /// A copy in which the polygons that `is_seen` accepts are cut along a grid, so that they can bend.
    pub fn diced(&self, grid: &BoxGrid, is_seen: impl Fn(&Polygon) -> bool) -> Self {
        let mut faces = Vec::new();
        for polygon in &self.polygons {
            let face = self.face_of(polygon);
            let source =
                PolygonSource { shading: self.shading_of(polygon), neighbour: polygon.neighbour };
            if is_seen(polygon) {
                faces.extend(grid.dice(face).into_iter().map(|(_, piece)| (piece, source)));
            } else {
                faces.push((face, source));
            }
        }
        Self::new(&faces)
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
            let is_hit = rise < 0.0 && distance >= 0.0 && self.edges_of(polygon).all(is_within);
            if is_hit { Some((distance, normal)) } else { None }
        };
        self.polygons.iter().filter_map(hit).min_by(|(a, _), (b, _)| a.total_cmp(b))
    }
}

/// The directions of U and V in a plane: to the right and upwards, so that courses of bricks lie
/// level. The two sides of a cut get the same directions, and so show the same grain.
fn texture_axes(normal: DVec3, slot: MaterialSlot) -> (DVec3, DVec3) {
    /// The front of a cut faces this way. No pattern's cuts run along it, so rounding never decides.
    const ASKEW: DVec3 = DVec3::new(0.31, -0.83, 0.47);
    /// A plane is level if its normal has at least this much of Z.
    const LEVEL: f64 = 0.9999;
    let is_back = slot == MaterialSlot::Interior && normal.dot(ASKEW) < 0.0;
    let normal = if is_back { -normal } else { normal };
    let upright = if normal.z.abs() < LEVEL { DVec3::Z } else { DVec3::Y };
    let across = upright.cross(normal).normalize();
    (across, normal.cross(across))
}
