use std::sync::OnceLock;

use glam::DVec3;

use super::{
    Bounds, ChunkId, MassProperties, PartId, Pattern, Polyhedron, Solid, Surface,
    collision::{Hull, hulls_of},
    surface::PolygonSource,
};

/// A node of an asset's tree. Its children fill it.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub part: PartId,
    pub parent: Option<ChunkId>,
    /// Whether bonds join it. On every way from a root to a leaf, exactly one chunk is.
    pub is_support: bool,
    /// In the engine, a piece that has all of a static chunk does not move.
    pub is_static: bool,
    /// Its bonds to the world and to others like it take no damage.
    pub is_unbreakable: bool,
    /// What it was cut by. `None` for a part that is kept whole, and for a chunk that came cut.
    pub pattern: Option<Pattern>,
    /// Where hits and the engine's solver take it to be, and how large. An engine's asset states
    /// them roughly; otherwise they are the true ones.
    pub node_center: DVec3,
    pub node_volume: f64,
    /// The convex solids that stand in for it in hits, wind and collisions.
    pub solids: Vec<Solid>,
    pub surface: Surface,
    /// At a density of 1.
    pub unit_mass: MassProperties,
    pub bounds: Bounds,
    hulls: OnceLock<Vec<Hull>>,
    thickness: OnceLock<f64>,
}

impl Chunk {
    /// A chunk whose solids are all that is known of it.
    pub fn new(part: PartId, solids: Vec<Solid>) -> Self {
        let unit_mass = MassProperties::sum(solids.iter().map(Solid::mass_properties));
        let faces = solids.iter().flat_map(|solid| solid.faces.clone());
        let surface = Surface::new(&Vec::from_iter(faces.map(|it| (it, PolygonSource::default()))));
        Self::with_surface(part, solids, surface, unit_mass)
    }

    /// A chunk above the support chunks. Those are drawn and collide in its place, so it has no
    /// shape of its own. There must be at least one.
    pub fn above<'a>(members: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let bounds = Bounds::around(members.clone().flat_map(|it| [it.bounds.min, it.bounds.max]));
        let unit_mass = MassProperties::sum(members.clone().map(|it| it.unit_mass));
        let part = members.map(|it| it.part).min().unwrap_or(PartId::at(0));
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

    /// What it collides with. They are made for the first run, and serve all later ones.
    pub fn hulls(&self) -> &[Hull] {
        self.hulls
            .get_or_init(|| hulls_of(&self.solids, self.centroid(), self.width(), self.thickness()))
    }

    /// Its solids, for an engine.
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

    /// The thickness of its thickest solid. For a shard of a pane it is far less than the width.
    pub fn thickness(&self) -> f64 {
        *self.thickness.get_or_init(|| self.solids.iter().map(Solid::thickness).fold(0.0, f64::max))
    }

    /// How far `point` is outside its solids, or negative inside, if that is less than `limit`.
    pub fn distance_within(&self, point: DVec3, limit: f64) -> Option<f64> {
        let distance = |solid: &Solid| match solid.height_of(point) {
            // Over an edge the planes alone give too little.
            height if 0.0 < height && height < limit => {
                solid.faces.iter().map(|face| face.distance_to(point)).fold(f64::MAX, f64::min)
            }
            height => height,
        };
        self.solids.iter().map(distance).reduce(f64::min).filter(|&it| it < limit)
    }
}
