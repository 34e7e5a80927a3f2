//! One chunk of an asset, with its shape.

use std::sync::{Arc, OnceLock};

use blastlab_runtime::{ChunkId, ChunkNode, ChunkShape, Facets, MassProperties, PartId};
use glam::{DVec3, Vec3};

use super::{
    Bounds, Pattern, Polyhedron, Solid, Surface,
    collision::{Hull, corners_of, hulls_of},
    surface::PolygonSource,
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
    shape: OnceLock<Arc<ChunkShape>>,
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
            shape: OnceLock::new(),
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

    /// The corners of each of [`Self::hulls`], in the asset's frame. A chunk above the support chunks
    /// has none.
    pub fn hull_corners(&self) -> Vec<Vec<Vec3>> {
        if self.solids.is_empty() && !self.is_support {
            return Vec::new();
        }
        self.hulls().iter().map(corners_of).collect()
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

    /// The solids and the surface as the rules see them. It is built on first use.
    pub fn shape(&self) -> &Arc<ChunkShape> {
        self.shape.get_or_init(|| {
            let mut solids = vec![Facets::default(); self.solids.len()];
            for (facets, solid) in solids.iter_mut().zip(&self.solids) {
                for face in &solid.faces {
                    facets.add_polygon(face.plane, &face.corners);
                }
            }
            let mut surface = Facets::new(self.surface.positions.clone());
            for polygon in &self.surface.polygons {
                let corners = self.surface.corners_of(polygon);
                surface.add(polygon.plane, corners.iter().map(|corner| corner.position));
            }
            Arc::new(ChunkShape::new(solids, surface))
        })
    }
}
