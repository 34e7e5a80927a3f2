//! One chunk of an asset, with its shape.

use std::{ops::Range, sync::OnceLock};

use blastlab_runtime::{ChunkId, ChunkNode, MassProperties, PartId};
use glam::DVec3;

use super::{
    Bounds, Pattern, Polyhedron, Ray, Solid, Surface,
    collision::{Hull, hulls_of},
    surface::{PolygonSource, SurfaceCrossing},
};

/// A node of an asset's tree. If it has children, they fill it exactly.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub part: PartId,
    pub parent: Option<ChunkId>,
    /// True if bonds join this chunk. Every path from a root to a leaf has one support chunk.
    pub is_support: bool,
    /// Under the engine's rules, a piece that contains all of a static chunk does not move.
    pub is_static: bool,
    /// True if the chunk's anchors, and its bonds to other unbreakable chunks, take no damage.
    pub is_unbreakable: bool,
    /// The pattern that cut the chunk. `None` if its part was kept whole, or came fractured.
    pub pattern: Option<Pattern>,
    /// The position and volume that hits and the engine's solver use. They are the true ones, except
    /// in an asset made for the engine, which states rough ones.
    pub node_center: DVec3,
    pub node_volume: f64,
    /// The convex solids that stand in for the chunk in hits, wind and collisions.
    pub solids: Vec<Solid>,
    /// What is drawn and exported.
    pub surface: Surface,
    /// The mass properties at a density of 1.
    pub unit_mass: MassProperties,
    pub bounds: Bounds,
    hulls: OnceLock<Vec<Hull>>,
    thickness: OnceLock<f64>,
}

impl Chunk {
    /// A chunk that takes its surface and its mass from its solids.
    pub fn new(part: PartId, solids: Vec<Solid>) -> Self {
        let unit_mass = MassProperties::sum(solids.iter().map(Solid::mass_properties));
        let faces = solids.iter().flat_map(|solid| solid.faces.clone());
        let polygons: Vec<_> = faces.map(|face| (face, PolygonSource::default())).collect();
        let surface = Surface::new(&polygons);
        Self::with_surface(part, solids, surface, unit_mass)
    }

    /// A chunk above the support chunks. Its `members` are drawn and collide in its place, so it
    /// has no shape of its own. There must be at least one member.
    pub fn above<'a>(members: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let bounds = Bounds::around(
            members.clone().flat_map(|member| [member.bounds.min, member.bounds.max]),
        );
        let unit_mass = MassProperties::sum(members.clone().map(|member| member.unit_mass));
        let part = members.map(|member| member.part).min().unwrap_or(PartId::at(0));
        let bare = Self::with_surface(part, Vec::new(), Surface::default(), unit_mass);
        Self { is_support: false, bounds, ..bare }
    }

    pub(super) fn with_surface(
        part: PartId,
        solids: Vec<Solid>,
        surface: Surface,
        unit_mass: MassProperties,
    ) -> Self {
        Self {
            part,
            parent: None,
            is_support: true,
            is_static: false,
            is_unbreakable: false,
            pattern: None,
            node_center: unit_mass.center,
            node_volume: unit_mass.mass,
            solids,
            bounds: Bounds::around(surface.positions.iter().copied()),
            surface,
            unit_mass,
            hulls: OnceLock::new(),
            thickness: OnceLock::new(),
        }
    }

    /// What the rules need to know about the chunk.
    pub(super) fn node(&self) -> ChunkNode {
        ChunkNode {
            part: self.part,
            parent: self.parent,
            is_support: self.is_support,
            is_unbreakable: self.is_unbreakable,
            center: self.node_center,
            unit_mass: self.unit_mass,
            surface_area: self.surface.area,
        }
    }

    /// The chunk's colliders. They are built for the first run, and shared by all later ones.
    pub fn hulls(&self) -> &[Hull] {
        self.hulls
            .get_or_init(|| hulls_of(&self.solids, self.centroid(), self.width(), self.thickness()))
    }

    /// The solids as indexed polyhedra, which is how engines take hulls.
    pub fn polyhedra(&self) -> Vec<Polyhedron> {
        self.solids.iter().filter_map(Polyhedron::of).collect()
    }

    pub fn is_a_brick(&self) -> bool {
        self.pattern == Some(Pattern::Bricks)
    }

    pub fn volume(&self) -> f64 {
        self.unit_mass.mass
    }

    pub fn centroid(&self) -> DVec3 {
        self.unit_mass.center
    }

    /// The side of a cube with the same volume.
    pub fn width(&self) -> f64 {
        self.volume().cbrt()
    }

    /// The thickness of the thickest solid. For a shard of a pane this is far less than the width.
    pub fn thickness(&self) -> f64 {
        *self.thickness.get_or_init(|| self.solids.iter().map(Solid::thickness).fold(0.0, f64::max))
    }

    /// The stretches of `ray` that lie inside the chunk, in order. They follow the surface, because
    /// the solids of a mesh's chunk may reach across an opening, and may leave out its small parts.
    pub fn spans_inside(&self, ray: Ray) -> Vec<Range<f64>> {
        // The sphere round the bounds rules most chunks out quickly.
        let to_center = self.bounds.center() - ray.origin;
        let off_the_ray = to_center.reject_from_normalized(ray.direction);
        if off_the_ray.length_squared() > self.bounds.size().length_squared() / 4.0 {
            return Vec::new();
        }

        let mut spans: Vec<Range<f64>> = Vec::new();
        let mut is_inside = false;
        for SurfaceCrossing { distance, is_entry } in self.surface.crossings(ray) {
            // A ray through an edge meets both of its polygons, and so enters or leaves twice.
            if is_entry {
                if !is_inside {
                    spans.push(distance..distance);
                }
            } else if let Some(span) = spans.last_mut() {
                span.end = distance;
            } else if self.bounds.distance_to(ray.origin) == 0.0 {
                spans.push(0.0..distance);
            }
            is_inside = is_entry;
        }
        spans
    }

    /// The distance from `point` to the solids, negative inside. `None` if it is `limit` or more.
    pub fn distance_within(&self, point: DVec3, limit: f64) -> Option<f64> {
        let distance = |solid: &Solid| match solid.height_of(point) {
            // Beyond an edge, the height above the faces' planes is less than the true distance.
            height if 0.0 < height && height < limit => {
                solid.faces.iter().map(|face| face.distance_to(point)).fold(f64::MAX, f64::min)
            }
            height => height,
        };
        self.solids.iter().map(distance).reduce(f64::min).filter(|&distance| distance < limit)
    }
}
