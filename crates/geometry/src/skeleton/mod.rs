//! The nodes that a crumpling body moves by, and how its skin hangs on them.

mod authored;
mod lattice;
mod patch;

use std::sync::OnceLock;

use glam::DVec3;

pub use authored::{AuthoredBeam, AuthoredVehicle};
pub use lattice::Lattice;
pub use patch::{NodeWeights, SkinPatch};

use self::lattice::BuiltLattice;
use super::{Bounds, BoxGrid, Chunk};

/// About how many cells fill a vehicle's bounds. They are 0.3 m wide in a sedan; eight times as many
/// change the damage by about 6 %.
const CELLS: f64 = 440.0;
/// The skin collides and bends in boxes whose sides are this many times shorter than a cell's.
const FINENESS: u32 = 3;

/// Where a skeleton's nodes come from.
#[derive(Debug)]
pub enum NodeSource {
    /// They are the corners of cells that fill the vehicle's shape.
    Lattice(Lattice),
    /// They are read from the vehicle's file.
    Authored(Box<AuthoredVehicle>),
}

/// The nodes of a crumpling body, and the skin that they carry.
#[derive(Debug)]
pub struct Skeleton {
    /// Where each node is on the undamaged vehicle.
    pub nodes: Vec<DVec3>,
    pub node_source: NodeSource,
    pub patches: Vec<SkinPatch>,
    /// The boxes whose corners carry the skin.
    pub skin_grid: BoxGrid,
    skin_bindings: OnceLock<Vec<NodeWeights>>,
}

impl Skeleton {
    /// A lattice that fills `chunks`. Only the shapes of the parts count, so neither the seed nor the
    /// chunk count changes it.
    pub(super) fn of_chunks(chunks: &[Chunk], bounds: Bounds) -> Self {
        let grid = BoxGrid::filling(bounds, CELLS);
        let BuiltLattice { lattice, nodes, patches } = Lattice::build(chunks, grid, FINENESS);
        Self {
            nodes,
            node_source: NodeSource::Lattice(lattice),
            patches,
            skin_grid: grid.finer(FINENESS),
            skin_bindings: OnceLock::new(),
        }
    }

    pub(super) fn of_authored(authored: AuthoredVehicle) -> Self {
        let skin_grid = BoxGrid::filling(authored.bounds(), CELLS).finer(FINENESS);
        Self {
            nodes: authored.positions.clone(),
            patches: authored.patches(skin_grid.step.max_element()),
            node_source: NodeSource::Authored(Box::new(authored)),
            skin_grid,
            skin_bindings: OnceLock::new(),
        }
    }

    pub fn authored(&self) -> Option<&AuthoredVehicle> {
        if let NodeSource::Authored(authored) = &self.node_source { Some(authored) } else { None }
    }

    /// The nodes that a point of the undamaged vehicle moves with.
    pub fn bind(&self, point: DVec3) -> NodeWeights {
        match &self.node_source {
            NodeSource::Lattice(lattice) => lattice.bind(point),
            NodeSource::Authored(authored) => authored.bind(point),
        }
    }

    /// The binding of each corner of [`Self::skin_grid`], in the order of [`BoxGrid::corner_grid`].
    pub fn skin_bindings(&self) -> &[NodeWeights] {
        let corners = self.skin_grid.corner_grid();
        let bind =
            || corners.boxes().map(|corner| self.bind(corners.bounds_of(corner).min)).collect();
        self.skin_bindings.get_or_init(bind)
    }
}
