//! The nodes that a crumpling body moves by, and how its skin hangs on them.

mod authored;
mod lattice;
mod patch;

use std::sync::OnceLock;

use glam::DVec3;

pub use authored::{Authored, AuthoredBeam};
pub use lattice::Lattice;
pub use patch::{Binding, Patch};

use super::{Bounds, BoxGrid, Chunk};

/// How many cells a lattice's box has. They are 0.3 m wide in a sedan; eight times as many change
/// the damage by about 6 %.
const CELLS: f64 = 440.0;
/// The skin is felt and folded in boxes this many times smaller.
const FINENESS: u32 = 3;

#[derive(Debug)]
pub enum Build {
    Lattice(Lattice),
    Authored(Authored),
}

#[derive(Debug)]
pub struct Skeleton {
    /// Where each is on the undamaged vehicle.
    pub nodes: Vec<DVec3>,
    pub build: Build,
    pub patches: Vec<Patch>,
    /// The boxes whose corners carry the skin.
    pub skin_grid: BoxGrid,
    skin_bindings: OnceLock<Vec<Binding>>,
}

impl Skeleton {
    /// It goes by the shapes of the parts alone, so neither the seed nor the chunk count changes it.
    pub(super) fn of_chunks(chunks: &[Chunk], bounds: Bounds) -> Self {
        let grid = BoxGrid::filling(bounds, CELLS);
        let (lattice, nodes, patches) = Lattice::of(chunks, grid, FINENESS);
        let (build, skin_grid) = (Build::Lattice(lattice), grid.finer(FINENESS));
        Self { nodes, build, patches, skin_grid, skin_bindings: OnceLock::new() }
    }

    pub(super) fn of_authored(authored: Authored) -> Self {
        let skin_grid = BoxGrid::filling(authored.bounds(), CELLS).finer(FINENESS);
        Self {
            nodes: authored.places.clone(),
            patches: authored.patches(skin_grid.step.max_element()),
            build: Build::Authored(authored),
            skin_grid,
            skin_bindings: OnceLock::new(),
        }
    }

    pub fn authored(&self) -> Option<&Authored> {
        if let Build::Authored(authored) = &self.build { Some(authored) } else { None }
    }

    /// The nodes that a point of the undamaged vehicle moves with.
    pub fn bind(&self, point: DVec3) -> Binding {
        match &self.build {
            Build::Lattice(lattice) => lattice.bind(point),
            Build::Authored(authored) => authored.bind(point),
        }
    }

    /// By corner of [`Self::skin_grid`].
    pub fn skin_bindings(&self) -> &[Binding] {
        let corners = self.skin_grid.of_corners();
        let bind = || corners.boxes().map(|it| self.bind(corners.bounds_of(it).min)).collect();
        self.skin_bindings.get_or_init(bind)
    }
}
