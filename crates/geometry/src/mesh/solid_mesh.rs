//! Tells what is inside a mesh.

use std::{cmp::Ordering, collections::BTreeMap};

use glam::DVec3;
use rstar::{RTree, primitives::GeomWithData};

use super::{
    MeshTriangle, bounds_of,
    cards::Cards,
    hollow::Cavity,
    shells::{self, Closed, Closing},
    winding::Surfaces,
};
use crate::{Bounds, Face, PartId, Plane, Ray, ids::TriangleId};

/// The solid that a mesh stands for, scaled to be about 1 long.
pub(crate) struct SolidMesh {
    /// With the linings of the cavities.
    surfaces: Surfaces,
    /// The surfaces without those, if there are any.
    hollow: Option<(Surfaces, Vec<Cavity>)>,
    pub bounds: Bounds,
    pub is_hollowed: bool,
    /// `None` unless it has cut-out sheets.
    pub cards: Option<Cards>,
    pub volumes: BTreeMap<PartId, f64>,
    part_bounds: BTreeMap<PartId, Bounds>,
    /// For each part that a shell of several parts goes by: its triangles' places and own parts.
    shared: BTreeMap<PartId, RTree<GeomWithData<[f64; 3], PartId>>>,
}

impl SolidMesh {
    /// `triangles` must be 1 long.
    pub fn new(triangles: Vec<MeshTriangle>, closing: &Closing) -> Self {
        Self::of(shells::close(triangles, closing))
    }

    /// For `triangles` that need no mending.
    pub fn of_closed(triangles: Vec<MeshTriangle>) -> Self {
        Self::of(Closed { triangles, ..Closed::default() })
    }

    fn of(Closed { mut triangles, shared, cavities, has_rooms, cards }: Closed) -> Self {
        let bounds = bounds_of(&triangles);
        let outsides = (!cavities.is_empty()).then(|| Surfaces::new(triangles.clone()));
        triangles.extend(cavities.iter().flat_map(Cavity::faces));
        let mut volumes: BTreeMap<PartId, f64> = BTreeMap::new();
        let mut part_bounds: BTreeMap<PartId, Bounds> = BTreeMap::new();
        for triangle in &triangles {
            *volumes.entry(triangle.part).or_default() += triangle.volume_over(DVec3::ZERO);
            let own = part_bounds.entry(triangle.part).or_insert(Bounds::around([]));
            *own = triangle.corners.into_iter().fold(*own, Bounds::with);
        }
        let mut places: BTreeMap<PartId, Vec<_>> = BTreeMap::new();
        for (host, triangle) in shared {
            places
                .entry(host)
                .or_default()
                .push(GeomWithData::new(triangle.centroid().to_array(), triangle.part));
        }
        Self {
            bounds,
            cards,
            is_hollowed: has_rooms || !cavities.is_empty(),
            hollow: outsides.map(|it| (it, cavities)),
            surfaces: Surfaces::new(triangles),
            volumes,
            part_bounds,
            shared: places
                .into_iter()
                .map(|(host, places)| (host, RTree::bulk_load(places)))
                .collect(),
        }
    }

    pub fn part_at(&self, point: DVec3) -> Option<PartId> {
        self.parts_round(point).into_iter().min_by(|&a, &b| self.by_precedence(a, b))
    }

    /// Those that would have `point` if they were alone.
    pub fn parts_round(&self, point: DVec3) -> Vec<PartId> {
        match &self.hollow {
            Some((outsides, cavities)) => outsides.parts_round_but(
                point,
                cavities.iter().filter(|it| it.holds(point)).map(|it| it.part),
            ),
            None => self.surfaces.parts_round(point),
        }
    }

    /// Whether `point` is within the part's bounds, which is quick to tell.
    pub fn may_reach(&self, part: PartId, point: DVec3) -> bool {
        self.part_bounds[&part].distance_to(point) <= 0.0
    }

    /// Where parts overlap, the smaller one comes first: it is taken to be set into the larger.
    pub fn by_precedence(&self, a: PartId, b: PartId) -> Ordering {
        self.volumes[&a].total_cmp(&self.volumes[&b]).then(a.cmp(&b))
    }

    /// Where one shell spans several parts, the one whose surface is nearest to `point`.
    pub fn nearest_part(&self, part: PartId, point: DVec3) -> PartId {
        let nearest =
            self.shared.get(&part).and_then(|tree| tree.nearest_neighbor(point.to_array()));
        nearest.map_or(part, |it| it.data)
    }

    /// The triangles that may reach into `bounds`, and below all of `planes`. With `only`, those that
    /// can bound that part.
    pub fn faces_near(
        &self,
        (bounds, planes): (Bounds, &[Plane]),
        only: Option<PartId>,
    ) -> impl Iterator<Item = Face> {
        let reaches_in = |&id: &TriangleId| {
            let corners = self.triangle(id).corners;
            planes.iter().all(|plane| corners.iter().any(|&it| plane.height_of(it) < 0.0))
        };
        let near = self.surfaces.tree.touching(bounds).into_iter().map(TriangleId::at);
        let near = Vec::from_iter(near.filter(reaches_in)).into_iter();
        let can_bound = move |&id: &TriangleId| {
            only.is_none_or(|part| self.volumes[&self.triangle(id).part] <= self.volumes[&part])
        };
        near.filter(can_bound).filter_map(|id| self.face(id))
    }

    pub fn triangle(&self, id: TriangleId) -> &MeshTriangle {
        &self.surfaces.triangles[id.index()]
    }

    /// `None` for a triangle with no area.
    pub fn face(&self, id: TriangleId) -> Option<Face> {
        let [a, b, c] = self.triangle(id).corners;
        let plane = Plane::through(a, (b - a).cross(c - a).try_normalize()?);
        Some(Face { corners: vec![a, b, c], plane, triangle: Some(id) })
    }

    /// The triangles of one part, or of all parts.
    pub fn triangles(&self, only: Option<PartId>) -> impl Iterator<Item = &MeshTriangle> {
        self.surfaces.triangles.iter().filter(move |it| only.is_none_or(|part| it.part == part))
    }

    /// How far back and ahead along `ray` the solid, or one part, reaches, if its origin is inside.
    pub fn span(&self, ray: Ray, only: Option<PartId>) -> Option<[f64; 2]> {
        let mut crossings: Vec<_> = self.surfaces.crossings(ray, -3.0).collect();
        crossings.retain(|&(_, part, _)| only.is_none_or(|it| it == part));
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut winding, mut entry) = (0, 0.0);
        for (distance, _, sign) in crossings {
            let was_inside = winding > 0;
            winding -= sign;
            match (was_inside, winding > 0) {
                (false, true) => entry = distance,
                (true, false) if distance >= 0.0 => {
                    return (entry <= 0.0).then_some([entry, distance]);
                }
                _ => {}
            }
        }
        None
    }
}
