use std::sync::OnceLock;

use glam::DVec3;

use super::{
    Bounds, ChunkId, Face, MassProperties, PartId, Ray, Solid, Surface,
    collision::{Hull, hulls_of},
};

/// A node of an asset's tree. Its children fill it.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub part: PartId,
    pub parent: Option<ChunkId>,
    /// Whether bonds join it. On every way from a root to a leaf, exactly one chunk is.
    pub is_support: bool,
    /// In the engine, a piece that has all of a static chunk does not move.
    pub is_static: bool,
    /// Where hits and the engine's solver take it to be, and how large. An engine's asset states
    /// them roughly; otherwise they are the true ones.
    pub node_center: DVec3,
    pub node_volume: f64,
    /// Convex solids that make up the chunk, or that stand in for it if it has a skin.
    pub solids: Vec<Solid>,
    /// The exact, closed surface of a chunk of a mesh.
    skin: Option<Vec<Face>>,
    /// At a density of 1.
    pub unit_mass: MassProperties,
    pub bounds: Bounds,
    hulls: OnceLock<Vec<Hull>>,
    thickness: OnceLock<f64>,
}

impl Chunk {
    pub fn new(part: PartId, solids: Vec<Solid>) -> Self {
        let each: Vec<_> = solids.iter().map(Solid::mass_properties).collect();
        let bounds = Bounds::around(solids.iter().flat_map(Solid::corners));
        Self::of(part, solids, None, MassProperties::sum(each.iter().copied()), bounds)
    }

    pub(super) fn with_skin(part: PartId, skin: Vec<Face>, solids: Vec<Solid>) -> Self {
        let bounds = Bounds::around(skin.iter().flat_map(|face| face.corners.iter().copied()));
        let unit_mass = MassProperties::enclosed_by(&skin);
        Self::of(part, solids, Some(skin), unit_mass, bounds)
    }

    /// A chunk above the support chunks. Those are drawn and collide in its place, so it has no
    /// shape of its own. There must be at least one.
    pub fn above<'a>(members: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let bounds = Bounds::around(members.clone().flat_map(|it| [it.bounds.min, it.bounds.max]));
        let unit_mass = MassProperties::sum(members.clone().map(|it| it.unit_mass));
        let part = members.map(|it| it.part).min().unwrap_or(PartId::at(0));
        Self { is_support: false, ..Self::of(part, Vec::new(), None, unit_mass, bounds) }
    }

    fn of(
        part: PartId,
        solids: Vec<Solid>,
        skin: Option<Vec<Face>>,
        unit_mass: MassProperties,
        bounds: Bounds,
    ) -> Self {
        Self {
            part,
            parent: None,
            is_support: true,
            is_static: false,
            node_center: unit_mass.center,
            node_volume: unit_mass.mass,
            solids,
            skin,
            unit_mass,
            bounds,
            hulls: OnceLock::new(),
            thickness: OnceLock::new(),
        }
    }

    /// What it collides with. They are made for the first run, and serve all later ones.
    pub fn hulls(&self) -> &[Hull] {
        self.hulls
            .get_or_init(|| hulls_of(&self.solids, self.centroid(), self.width(), self.thickness()))
    }

    pub fn has_skin(&self) -> bool {
        self.skin.is_some()
    }

    /// All that can ever be seen of it.
    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        let solids = self.solids.iter().filter(|_| !self.has_skin());
        let faces = self.skin.iter().flatten().chain(solids.flat_map(|solid| &solid.faces));
        faces.filter(|face| face.surface != Surface::Buried)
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

    /// That of its thickest solid. For a shard of a pane it is far less than the width.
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

    /// The distance along `ray` at which it first meets the chunk, and the normal there.
    pub fn cast(&self, ray: Ray) -> Option<(f64, DVec3)> {
        let hits = self.faces().filter_map(|face| Some((face.cast(ray)?, face.plane.normal)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
