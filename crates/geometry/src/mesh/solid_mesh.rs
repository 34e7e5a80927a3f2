//! Tells what is inside a mesh.

use std::{cmp::Ordering, collections::BTreeMap};

use blastlab_runtime::PartId;
use glam::DVec3;
use rstar::{RTree, primitives::GeomWithData};

use super::{
    MeshTriangle, bounds_of,
    cards::Cards,
    hollow::Cavity,
    shells::{self, ClosedMesh, Closing},
    winding::{Crossing, TriangleTree},
};
use crate::{Bounds, Face, Plane, Ray, ids::TriangleId};

/// The centroid of a triangle, with the part that the triangle has in the file.
type PartMarker = GeomWithData<[f64; 3], PartId>;

/// The solid that a mesh stands for, in unit space.
pub(crate) struct SolidMesh {
    /// All surfaces, with the linings of the cavities.
    surfaces: TriangleTree,
    /// `None` if there are no cavities.
    hollowing: Option<Hollowing>,
    pub bounds: Bounds,
    pub is_hollowed: bool,
    /// `None` unless the mesh has cut-out sheets.
    pub cards: Option<Cards>,
    /// The volume of each part, as if no other part overlapped it.
    pub volumes: BTreeMap<PartId, f64>,
    part_bounds: BTreeMap<PartId, Bounds>,
    /// A shell that spans several parts is filed under one of them. For each such part, this tells
    /// where the shell's real parts are.
    part_markers: BTreeMap<PartId, RTree<PartMarker>>,
}

struct Hollowing {
    /// The surfaces without the linings of the cavities.
    outsides: TriangleTree,
    cavities: Vec<Cavity>,
}

impl SolidMesh {
    /// Mends and closes `triangles`, which must be in unit space.
    pub fn new(triangles: Vec<MeshTriangle>, closing: &Closing) -> Self {
        Self::index(shells::close(triangles, closing))
    }

    /// The solid of `triangles` that are closed already and face outwards.
    pub fn of_closed(triangles: Vec<MeshTriangle>) -> Self {
        Self::index(ClosedMesh { triangles, ..ClosedMesh::default() })
    }

    fn index(closed: ClosedMesh) -> Self {
        let ClosedMesh { mut triangles, multi_part_triangles, cavities, has_rooms, cards } = closed;
        let bounds = bounds_of(&triangles);
        let mut hollowing = None;
        if !cavities.is_empty() {
            let outsides = TriangleTree::new(triangles.clone());
            triangles.extend(cavities.iter().flat_map(Cavity::faces));
            hollowing = Some(Hollowing { outsides, cavities });
        }

        let mut volumes: BTreeMap<PartId, f64> = BTreeMap::new();
        let mut part_bounds: BTreeMap<PartId, Bounds> = BTreeMap::new();
        for triangle in &triangles {
            *volumes.entry(triangle.part).or_default() += triangle.volume_over(DVec3::ZERO);
            let own = part_bounds.entry(triangle.part).or_insert(Bounds::around([]));
            *own = triangle.corners.into_iter().fold(*own, Bounds::with);
        }

        let mut markers: BTreeMap<PartId, Vec<PartMarker>> = BTreeMap::new();
        for (shell_part, triangle) in multi_part_triangles {
            let marker = PartMarker::new(triangle.centroid().to_array(), triangle.part);
            markers.entry(shell_part).or_default().push(marker);
        }

        Self {
            surfaces: TriangleTree::new(triangles),
            is_hollowed: has_rooms || hollowing.is_some(),
            hollowing,
            bounds,
            cards,
            volumes,
            part_bounds,
            part_markers: markers
                .into_iter()
                .map(|(part, markers)| (part, RTree::bulk_load(markers)))
                .collect(),
        }
    }

    /// The sum of [`Self::volumes`].
    pub fn volume(&self) -> f64 {
        self.volumes.values().sum()
    }

    /// The bounds of the triangles of one part, or of all parts.
    pub fn bounds_of(&self, only: Option<PartId>) -> Bounds {
        Bounds::around(self.triangles(only).flat_map(|triangle| triangle.corners))
    }

    /// The part that `point` belongs to, or `None` for air.
    pub fn part_at(&self, point: DVec3) -> Option<PartId> {
        self.parts_containing(point).into_iter().min_by(|&a, &b| self.by_precedence(a, b))
    }

    /// All parts that contain `point`. There are several where parts overlap.
    pub fn parts_containing(&self, point: DVec3) -> Vec<PartId> {
        let Some(Hollowing { outsides, cavities }) = &self.hollowing else {
            return self.surfaces.parts_containing(point);
        };
        let hollowed = cavities.iter().filter(|cavity| cavity.contains(point));
        outsides.parts_containing_less(point, hollowed.map(|cavity| cavity.part))
    }

    /// Whether `point` is within the part's bounds, which is quick to tell.
    pub fn may_reach(&self, part: PartId, point: DVec3) -> bool {
        self.part_bounds[&part].distance_to(point) <= 0.0
    }

    /// Where parts overlap, the smaller one comes first: it is taken to be set into the larger.
    pub fn by_precedence(&self, a: PartId, b: PartId) -> Ordering {
        self.volumes[&a].total_cmp(&self.volumes[&b]).then(a.cmp(&b))
    }

    /// If a shell that spans several parts is filed under `part`, the one of those whose surface is
    /// nearest to `point`. Otherwise `part` itself.
    pub fn nearest_part(&self, part: PartId, point: DVec3) -> PartId {
        let nearest =
            self.part_markers.get(&part).and_then(|tree| tree.nearest_neighbor(point.to_array()));
        nearest.map_or(part, |marker| marker.data)
    }

    /// The triangles that may reach into `bounds`, and below all of `planes`. With `only`, just
    /// those that can bound that part: its own, and those of smaller parts.
    pub fn faces_near(
        &self,
        bounds: Bounds,
        planes: &[Plane],
        only: Option<PartId>,
    ) -> impl Iterator<Item = Face> {
        let reaches_in = move |&id: &TriangleId| {
            let corners = self.triangle(id).corners;
            planes.iter().all(|plane| corners.iter().any(|&corner| plane.height_of(corner) < 0.0))
        };
        let can_bound = move |&id: &TriangleId| {
            only.is_none_or(|part| self.volumes[&self.triangle(id).part] <= self.volumes[&part])
        };
        let near = self.surfaces.tree.touching(bounds).into_iter().map(TriangleId::at);
        near.filter(reaches_in).filter(can_bound).filter_map(|id| self.face(id))
    }

    pub fn triangle(&self, id: TriangleId) -> &MeshTriangle {
        &self.surfaces.triangles[id.index()]
    }

    /// A triangle as a face. `None` if it has no area.
    pub fn face(&self, id: TriangleId) -> Option<Face> {
        let [a, b, c] = self.triangle(id).corners;
        let plane = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
        Some(Face { corners: vec![a, b, c], plane, triangle: Some(id) })
    }

    /// The triangles of one part, or of all parts.
    pub fn triangles(&self, only: Option<PartId>) -> impl Iterator<Item = &MeshTriangle> {
        let triangles = self.surfaces.triangles.iter();
        triangles.filter(move |triangle| only.is_none_or(|part| triangle.part == part))
    }

    /// The distances along `ray` at which it enters and leaves the solid, or one part, round its
    /// origin. The first is not positive. `None` if the origin is outside.
    pub fn span(&self, ray: Ray, only: Option<PartId>) -> Option<[f64; 2]> {
        /// This far back along any ray is outside the whole mesh.
        const OUTSIDE: f64 = -3.0;
        let mut crossings: Vec<Crossing> = self.surfaces.crossings(ray, OUTSIDE).collect();
        crossings.retain(|crossing| only.is_none_or(|part| crossing.part == part));
        crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));

        let mut winding = 0;
        let mut entry = 0.0;
        for Crossing { distance, sign, .. } in crossings {
            let was_inside = winding > 0;
            winding -= sign;
            let is_inside = winding > 0;
            if is_inside && !was_inside {
                entry = distance;
            } else if was_inside && !is_inside && distance >= 0.0 {
                return if entry <= 0.0 { Some([entry, distance]) } else { None };
            }
        }
        None
    }
}
