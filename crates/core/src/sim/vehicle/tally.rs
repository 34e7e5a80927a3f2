//! Counts a fracturing vehicle's damage by section.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{Blow, Bond, Bonds, Instance, PieceId};

use crate::{
    sections::{Cell, Grid, Snapshot},
    sim::{
        VehicleTotals,
        impacts::{Impact, ImpactKind},
        model::ObjectId,
        physics::Physics,
        tuning::WHOLE_STRUCTURE,
    },
};

/// What a seam between two parts counts for, against a bond of the same area inside one part. A
/// bumper that comes off whole has not used up much of the structure.
const SEAM_WEIGHT: f64 = 0.25;

pub(in crate::sim) struct SectionTally {
    grid: Grid,
    /// The cell that each bond started in, indexed by `BondId`.
    bond_cells: Vec<Cell>,
    /// Each bond's part of [`WHOLE_STRUCTURE`], indexed by `BondId`.
    bond_worths: Vec<f64>,
    /// The two channels, indexed by cell.
    beam: [f64; Cell::COUNT],
    collision: [f64; Cell::COUNT],
    /// The piece of each chunk before the latest step. A chunk that the step tore off was still part
    /// of the vehicle when it was struck.
    pieces_before_step: Arc<Vec<PieceId>>,
    /// See [`VehicleTotals::speed`].
    speed: f64,
}

impl SectionTally {
    pub fn new(asset: &Asset, grid: Grid) -> Self {
        let weight_of = |bond: &Bond| {
            let is_seam =
                bond.chunks().any(|chunk| asset.chunk(chunk).part != asset.chunk(bond.chunk).part);
            // The bonds of an engine's asset may have no area, and then count alike.
            bond.area.max(1e-12) * if is_seam { SEAM_WEIGHT } else { 1.0 }
        };
        let total_weight: f64 = asset.bonds().iter().map(weight_of).sum();

        Self {
            grid,
            bond_cells: asset
                .bonds()
                .iter()
                .map(|bond| grid.cell_at(bond.centroid.into()))
                .collect(),
            bond_worths: asset
                .bonds()
                .iter()
                .map(|bond| weight_of(bond) / total_weight * WHOLE_STRUCTURE)
                .collect(),
            beam: [0.0; _],
            collision: [0.0; _],
            pieces_before_step: Arc::default(),
            speed: 0.0,
        }
    }

    /// `speed` is that of the vehicle's body, in m/s.
    pub fn before_motion(&mut self, instance: &Instance, speed: f64) {
        self.speed = speed;
        self.pieces_before_step = instance.pieces().by_chunk().clone();
    }

    /// Adds one step's blows on the vehicle's body to the collision channel. An impact counts with
    /// the share that was not given back.
    pub fn count_blows(
        &mut self,
        vehicle: ObjectId,
        instance: &Instance,
        exact_blows: &[Blow],
        impacts: &[Impact],
        physics: &Physics,
    ) {
        for blow in exact_blows {
            self.count_blow(blow, 1.0);
        }
        for impact in impacts.iter().filter(|impact| impact.kind != ImpactKind::Touch) {
            for blow in impact.blows_on(vehicle, physics) {
                self.count_blow(&blow, impact.kept_share);
            }
        }
        self.pieces_before_step = instance.pieces().by_chunk().clone();
    }

    fn count_blow(&mut self, blow: &Blow, share: f64) {
        if self.pieces_before_step[blow.chunk.index()] == PieceId::MAIN {
            let cell = self.grid.cell_at(blow.point.into());
            self.collision[cell.index()] += blow.impulse.length() * share;
        }
    }

    /// Each bond counts by its area, and by the share of its own health that it has lost. So neither
    /// a higher Health nor more chunks make the same wreck rate worse.
    pub fn update_totals(&mut self, bonds: &Bonds) -> VehicleTotals {
        if bonds.has_changed() {
            self.beam = [0.0; _];
            for (bond, &health_share) in bonds.health_shares().iter().enumerate() {
                self.beam[self.bond_cells[bond].index()] +=
                    (1.0 - f64::from(health_share)) * self.bond_worths[bond];
            }
        }
        VehicleTotals {
            sections: Snapshot::new(self.beam, self.collision),
            speed: self.speed,
            readings: None,
        }
    }
}
