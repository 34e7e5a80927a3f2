//! The regions of a body that its damage is counted by: a lattice's cells, or a file's own beams.

use blastlab_geometry::{Bounds, PartId};
use glam::DVec3;

use crate::sections::{Cell, Grid};

/// What a zone has of one beam.
pub(super) struct Member {
    pub beam: usize,
    /// Those of a zone add up to 1.
    pub weight: f64,
    /// What it adds to the beam's yield force, at full health.
    pub yields_at: f64,
}

pub(super) struct Zone {
    pub bounds: Bounds,
    /// Of the whole structure.
    pub share: f64,
    /// What it is made of, in shares that add up to 1.
    pub parts: Vec<(PartId, f64)>,
    pub members: Vec<Member>,
    /// About the share by which it is crushed, as far as that has been entered.
    pub crush: f64,
    /// The share of its health that hits have left. A beam that has broken has none.
    pub health: f64,
    sections: Vec<(Cell, f64)>,
}

impl Zone {
    /// Overall damage is the crushed share of the body in parts per million.
    const CRUSHED: f64 = 1e6;

    pub fn new(bounds: Bounds, share: f64, parts: Vec<(PartId, f64)>, grid: &Grid) -> Self {
        let local = Bounds::around([bounds.min, bounds.max].map(|it| grid.to_local(it)));
        // By overlap, as many lie right on the cuts.
        let below = |plane: usize| {
            let place = DVec3::from([0, 1, 2].map(|axis| grid.planes(axis)[plane]));
            ((place - local.min) / local.size()).clamp(DVec3::ZERO, DVec3::ONE)
        };
        let thirds = [below(1), below(2) - below(1), 1.0 - below(2)];
        let overlap =
            |cell: Cell| (0..3).map(|axis| thirds[cell.coordinates()[axis]][axis]).product();
        let sections = Cell::all().map(|it| (it, overlap(it))).filter(|it| it.1 > 1e-6).collect();
        Self { bounds, share, parts, members: Vec::new(), crush: 0.0, health: 1.0, sections }
    }

    /// Adds its beam damage to `sections`, which is by cell. `whole` is that of a body with no health left.
    pub fn count_into(&self, sections: &mut [f64; Cell::COUNT], whole: f64) {
        let damage = self.share * (self.crush * Self::CRUSHED + (1.0 - self.health) * whole);
        self.sections.iter().for_each(|&(cell, share)| sections[cell.index()] += damage * share);
    }
}
