//! Zones: the regions by which a crumpling body's damage is counted. A zone is a cell of a lattice,
//! or one beam of a JBeam vehicle.

use blastlab_geometry::Bounds;
use blastlab_runtime::PartId;
use glam::DVec3;

use crate::sections::{Cell, Grid};

/// The overall damage of a body that is wholly crushed. Overall damage is in parts per million.
const WHOLLY_CRUSHED: f64 = 1e6;

/// A zone's part in one beam. Neighbouring cells of a lattice share beams.
pub(super) struct ZoneBeam {
    /// The beam's index.
    pub beam: usize,
    /// The beam's weight in the zone's crush. The weights of a zone add up to 1.
    pub weight: f64,
    /// What the zone adds to the beam's yield force at full health, in newtons.
    pub yield_force: f64,
}

pub(super) struct Zone {
    /// On the undamaged vehicle.
    pub bounds: Bounds,
    /// The zone's share of the whole structure.
    pub share: f64,
    /// The parts that the zone is made of, with shares that add up to 1.
    pub parts: Vec<(PartId, f64)>,
    pub beams: Vec<ZoneBeam>,
    /// Roughly the share by which the zone is crushed, as far as that has been counted as damage.
    pub counted_crush: f64,
    /// The share of its health that hits have left the zone. A beam that has broken has none.
    pub health: f64,
    /// The vehicle's sections that the zone lies in, with the share of it that lies in each.
    sections: Vec<(Cell, f64)>,
}

impl Zone {
    pub fn new(bounds: Bounds, share: f64, parts: Vec<(PartId, f64)>, grid: &Grid) -> Self {
        let sections = sections_of(bounds, grid);
        Self { bounds, share, parts, beams: Vec::new(), counted_crush: 0.0, health: 1.0, sections }
    }

    /// The part that stands for the zone where one material is needed.
    pub fn first_part(&self) -> PartId {
        let (part, _) = self.parts[0];
        part
    }

    /// Adds the zone's beam damage to each cell's. `without_health` is the overall damage of a body
    /// that has no health left.
    pub fn add_damage_to(&self, cells: &mut [f64; Cell::COUNT], without_health: f64) {
        let damage = self.share
            * (self.counted_crush * WHOLLY_CRUSHED + (1.0 - self.health) * without_health);
        for &(cell, share) in &self.sections {
            cells[cell.index()] += damage * share;
        }
    }
}

/// Where a box is in the vehicle, as shares of its width, length and height.
pub(super) fn shares_of_vehicle(bounds: Bounds, grid: &Grid) -> Bounds {
    let shares_at = |corner: DVec3| grid.to_local(corner) / DVec3::from(grid.size()) + 0.5;
    Bounds::around([bounds.min, bounds.max].map(shares_at))
}

/// Shares a box among the sections by overlap. Its centre would not do, as many lie right on a boundary.
fn sections_of(bounds: Bounds, grid: &Grid) -> Vec<(Cell, f64)> {
    let local = Bounds::around([bounds.min, bounds.max].map(|corner| grid.to_local(corner)));
    // For each axis, the share of the box that lies below one of the grid's planes.
    let share_below = |plane: usize| {
        let position = DVec3::from([0, 1, 2].map(|axis| grid.planes(axis)[plane]));
        ((position - local.min) / local.size()).clamp(DVec3::ZERO, DVec3::ONE)
    };
    let in_thirds = [share_below(1), share_below(2) - share_below(1), 1.0 - share_below(2)];

    let overlap = |cell: Cell| -> f64 {
        (0..3).map(|axis| in_thirds[cell.coordinates()[axis]][axis]).product()
    };
    Cell::all().map(|cell| (cell, overlap(cell))).filter(|&(_, share)| share > 1e-6).collect()
}
