//! Counts a vehicle's damage by section.

use std::sync::Arc;

use blastlab_geometry::Bond;

use crate::{
    sections::{Cell, Grid, Snapshot},
    sim::{
        PieceId, Totals, VehicleTotals,
        attachment::Attachment,
        bodies::Body,
        bonds::Bonds,
        impacts::{Blow, Impact, ImpactKind},
        setup::Model,
        tuning::WHOLE_STRUCTURE,
        world::World,
    },
};

/// What a seam between two parts counts for, against a bond of the same area inside one. A bumper
/// that comes off whole has not used up much of the structure.
const SEAM: f64 = 0.25;

pub(super) struct Tally {
    grid: Grid,
    /// By bond, the cell that it started in.
    cells: Vec<Cell>,
    /// By bond, its part of [`WHOLE_STRUCTURE`].
    worth: Vec<f64>,
    beam: [f64; Cell::COUNT],
    collision: [f64; Cell::COUNT],
    /// By chunk, before the latest step. What that tore off was still part of the vehicle when it
    /// was struck.
    piece_of: Arc<Vec<PieceId>>,
    /// See [`VehicleTotals::speed`].
    speed: f64,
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
        Self {
            grid,
            cells,
            worth,
            beam: [0.0; _],
            collision: [0.0; _],
            piece_of: Arc::default(),
            speed: 0.0,
        }
    }

    /// Each bond counts by its area and by the share of its own health that it has lost, so that
    /// neither a higher Health nor more chunks make the same wreck rate worse.
    fn count_bonds(&mut self, bonds: &Bonds) {
        self.beam = [0.0; _];
        for ((&left, cell), worth) in bonds.shares.iter().zip(&self.cells).zip(&self.worth) {
            self.beam[cell.index()] += (1.0 - f64::from(left)) * worth;
        }
    }
}

impl Attachment for Tally {
    fn before_motion(&mut self, world: &mut World) {
        self.speed = world.bodies.motion(Body::Piece(PieceId::MAIN)).velocity.length();
        self.piece_of = world.pieces.piece_of.clone();
    }

    /// Counts the share of each blow that was not given back.
    fn after_motion(&mut self, world: &World, direct: &[Blow], impacts: &[Impact]) {
        let of_impacts = (impacts.iter().filter(|it| it.kind != ImpactKind::Touch))
            .flat_map(|it| it.blows(&world.bodies).map(|blow| (blow, it.kept)));
        for (blow, kept) in direct.iter().map(|&blow| (blow, 1.0)).chain(of_impacts) {
            if self.piece_of[blow.chunk.index()] == PieceId::MAIN {
                let cell = self.grid.cell_at(blow.point.into());
                self.collision[cell.index()] += blow.impulse.length() * kept;
            }
        }
        self.piece_of = world.pieces.piece_of.clone();
    }

    fn report(&mut self, world: &World, totals: &mut Totals) {
        if world.bonds.changed {
            self.count_bonds(&world.bonds);
        }
        let sections = Snapshot::new(self.beam, self.collision);
        totals.vehicle = Some(VehicleTotals { sections, speed: self.speed, readings: None });
    }
}
