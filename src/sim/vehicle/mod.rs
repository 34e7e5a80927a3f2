//! What a run adds for a vehicle: the rig that crashes it, and the count of its damage by section.

mod rig;

pub(crate) use self::rig::Barrier;
pub(super) use self::rig::Rig;
use super::{bonds::Bonds, impacts::Blow, setup::Model};
use crate::{
    asset::Bond,
    sections::{Cell, Channel, Grid, Snapshot},
};

/// The overall damage of a vehicle with every bond broken. On this scale the built-in vehicles
/// reach the default severity bands at the speeds that the manual gives.
pub(super) const WHOLE_STRUCTURE: f64 = 360_000.0;
/// What a seam between two parts counts for, against a bond of the same area inside one. A bumper
/// that comes off whole has not used up much of the structure.
const SEAM: f64 = 0.25;

/// The state of a vehicle at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct VehicleTotals {
    pub sections: Snapshot,
    /// Of the main body as it went into the tick, in m/s.
    pub speed: f64,
}

pub(super) struct Tally {
    grid: Grid,
    /// By bond, the cell that it started in.
    cells: Vec<Cell>,
    /// By bond, its part of [`WHOLE_STRUCTURE`].
    worth: Vec<f64>,
    beam: [f64; Cell::COUNT],
    collision: [f64; Cell::COUNT],
}

impl Tally {
    pub fn new(model: &Model, grid: Grid) -> Self {
        let cells =
            model.asset.bonds().iter().map(|bond| grid.cell_at(bond.centroid.into())).collect();
        let asset = &model.asset;
        // The bonds of an engine's asset may have no area, and then count alike.
        let weight = |bond: &Bond| {
            let is_seam =
                bond.chunks().any(|it| asset.chunk(it).part != asset.chunk(bond.chunk).part);
            bond.area.max(1e-12) * if is_seam { SEAM } else { 1.0 }
        };
        let whole: f64 = asset.bonds().iter().map(weight).sum();
        let worth = asset.bonds().iter().map(|it| weight(it) / whole * WHOLE_STRUCTURE).collect();
        Self { grid, cells, worth, beam: [0.0; _], collision: [0.0; _] }
    }

    /// Counts the share of a blow that was not given back.
    pub fn count_blow(&mut self, blow: &Blow, kept: f64) {
        self.collision[self.grid.cell_at(blow.point.into()).index()] +=
            blow.impulse.length() * kept;
    }

    /// Each bond counts by its area and by the share of its own health that it has lost, so that
    /// neither a higher Health nor more chunks make the same wreck rate worse.
    pub fn count_bonds(&mut self, bonds: &Bonds) {
        self.beam = [0.0; _];
        for ((&left, cell), worth) in bonds.shares.iter().zip(&self.cells).zip(&self.worth) {
            self.beam[cell.index()] += (1.0 - f64::from(left)) * worth;
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.beam, self.collision)
    }
}

impl VehicleTotals {
    pub fn overall_damage(&self) -> f64 {
        self.sections.total(Channel::Beam)
    }
}
