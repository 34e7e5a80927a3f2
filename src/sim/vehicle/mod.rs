//! What a run adds for a vehicle: the rig that crashes it, and the count of its damage by section.

mod rig;

pub(crate) use self::rig::Barrier;
pub(super) use self::rig::Rig;
use super::{bonds::Bonds, impacts::Blow, setup::Model};
use crate::sections::{Cell, Channel, Grid, Snapshot};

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
    beam: [f64; Cell::COUNT],
    collision: [f64; Cell::COUNT],
}

impl Tally {
    pub fn new(model: &Model, grid: Grid) -> Self {
        let cells =
            model.asset.bonds().iter().map(|bond| grid.cell_at(bond.centroid.into())).collect();
        Self { grid, cells, beam: [0.0; _], collision: [0.0; _] }
    }

    /// Counts the share of a blow that was not given back.
    pub fn count_blow(&mut self, blow: &Blow, kept: f64) {
        self.collision[self.grid.cell_at(blow.point.into()).index()] +=
            blow.impulse.length() * kept;
    }

    pub fn count_bonds(&mut self, model: &Model, bonds: &Bonds) {
        self.beam = [0.0; _];
        for (id, cell) in model.asset.bond_ids().zip(&self.cells) {
            self.beam[cell.index()] += bonds.lost(id);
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
