//! A crumpling body: nodes and beams, with the asset's chunks as their skin.
//!
//! Nothing that comes off it acts on it again, so its motion depends on neither the seed nor the
//! chunk count. It is stepped on one thread.

mod alignment;
mod balls;
mod beams;
mod contacts;
mod corners;
mod dents;
mod folds;
mod gauges;
mod harm;
mod hits;
mod motion;
mod nodes;
mod structure;
#[cfg(test)]
mod tests;
mod tuning;
mod zones;

use glam::DVec3;

pub use dents::Dents;
pub use folds::Folds;

pub(super) use self::{
    balls::Missile,
    harm::{breaking_crush, full_health},
};
use blastlab_geometry::BondId;
pub(crate) use gauges::Readings;
pub(crate) use tuning::UNIT_STRENGTH;

use self::{
    contacts::Obstacle,
    harm::{Strikes, ZoneBonds},
    motion::Shell,
};
use super::{
    Arithmetic, Barrier, Cause, Reach, Source, Tick, VehicleTotals,
    bonds::Bonds,
    setup::Model,
    tuning::{QUIET, WHOLE_STRUCTURE},
};
use crate::{
    document::ForceId,
    sections::{Cell, Grid, Snapshot},
};

/// A zone's crush is entered once it has grown by this much, so that a body which has all but come
/// to rest does not make an impact of every last shiver.
const LEAST_CRUSH: f64 = 2e-5;

pub(super) struct Crumple {
    pub shell: Shell,
    grid: Grid,
    zone_bonds: ZoneBonds,
    strikes: Strikes,
    /// The force that has set it moving.
    mover: Option<ForceId>,
    collision: [f64; Cell::COUNT],
    sections: Snapshot,
    /// The latest tick in which those changed.
    last_damaged: Option<Tick>,
    /// Whether they may have, since they were counted.
    is_stale: bool,
}

impl Crumple {
    pub fn new(model: &Model, grid: Grid) -> Self {
        let shell = Shell::new(model, &grid);
        Self {
            zone_bonds: ZoneBonds::new(model, shell.structure.zones.len()),
            shell,
            grid,
            strikes: Strikes::default(),
            mover: None,
            collision: [0.0; _],
            sections: Snapshot::default(),
            last_damaged: None,
            is_stale: false,
        }
    }

    pub fn totals(&self) -> VehicleTotals {
        let readings = self.shell.gauges.readings;
        VehicleTotals {
            sections: self.sections,
            speed: readings.cabin[0].length().into(),
            readings: Some(readings),
        }
    }

    /// Sends it on its way to a crash, with a velocity and a spin.
    pub fn launch(&mut self, motion: [DVec3; 2], weightless: bool, crash: Option<ForceId>) {
        self.shell.carry(motion, weightless);
        (self.mover, self.last_damaged) = (crash, None);
    }

    fn stir(&mut self, cause: Cause) {
        if self.shell.is_asleep() {
            self.mover = cause.force;
        }
        self.shell.wake();
        self.is_stale = true;
    }

    fn count_collision(&mut self, place: DVec3, impulse: f64, cause: Cause) {
        self.collision[self.grid.cell_at(place.into()).index()] += impulse;
        self.strikes.add(cause, place, impulse);
    }

    /// Moves it and the `missiles` through a tick. The barrier comes with the crash that it is of.
    pub fn advance(
        &mut self,
        (model, bonds, tick): (&Model, &mut Bonds, Tick),
        (barrier, crash): (Option<Barrier>, Option<ForceId>),
        missiles: &mut [Missile],
    ) {
        let (before, was_asleep) = (self.shell.dents.clone(), self.shell.is_asleep());
        let pushes = self.shell.advance(barrier, missiles, !self.strikes.are_recent());
        if pushes.is_none() && !self.is_stale {
            return;
        }
        let patches = &model.asset.skeleton().patches;
        for Missile { force, struck, is_fast, .. } in missiles.iter() {
            let Some((patch, impulse)) = *struck else { continue };
            let cause = Cause { source: Source::Projectile, force: Some(*force) };
            match is_fast {
                true => self.count_collision(patches[patch].place, impulse.into(), cause),
                false => self.strikes.add(cause, patches[patch].place, impulse.into()),
            }
            self.mover = if was_asleep { Some(*force) } else { self.mover };
            bonds.land(*force, Reach::Bonds);
        }
        for (obstacle, patch, impulse) in pushes.into_iter().flatten() {
            let cause = match obstacle {
                Obstacle::Ground => Cause { source: Source::Ground, force: self.mover },
                Obstacle::Barrier => Cause { source: Source::Barrier, force: crash },
            };
            self.count_collision(patches[patch].place, impulse.into(), cause);
            cause.force.into_iter().for_each(|force| bonds.land(force, Reach::Bonds));
        }

        let sections = Snapshot::new(self.enter_crush(model, bonds), self.collision);
        if sections != self.sections {
            let last = self.last_damaged.replace(tick);
            if last.is_none_or(|it| tick.0 - it.0 > Tick::nearest(QUIET).0) {
                self.shell.gauges.set_zero(&before.moves);
            }
        }
        (self.sections, self.is_stale) = (sections, false);
        self.shell.gauges.measure(&self.shell.dents.moves);
        self.strikes.grow_older();
    }

    /// Moves the origin of the nodes, so it is for between ticks.
    pub fn keep_precise(&mut self) {
        if !self.shell.is_asleep() {
            self.shell.structure.nodes.move_origin_along();
        }
    }

    /// Wears the bonds by what has been crushed, and returns the beam damage by cell.
    fn enter_crush(&mut self, model: &Model, bonds: &mut Bonds) -> [f64; Cell::COUNT] {
        let structure = &mut self.shell.structure;
        for index in 0..structure.zones.len() {
            let (crush, zone) = (structure.crush_of(index), &mut structure.zones[index]);
            if crush > zone.crush + LEAST_CRUSH {
                self.zone_bonds.wear(
                    model,
                    bonds,
                    (index, zone),
                    crush,
                    &self.strikes.blame_in(zone),
                );
                zone.crush = crush;
            }
        }
        // Only a file's own beams break, and each of those is a zone and a bond.
        for beam in structure.beams.newly_broken.drain(..) {
            let blame = self.strikes.blame_in(&structure.zones[beam]);
            structure.zones[beam].health = 0.0;
            let strength = structure.beams.all[beam].breaks_at.into();
            bonds.wear(
                model,
                BondId::at(beam),
                f64::INFINITY,
                &blame,
                Arithmetic::Snap { strength },
            );
        }
        let mut damage = [0.0; _];
        structure.zones.iter().for_each(|it| it.count_into(&mut damage, WHOLE_STRUCTURE));
        damage
    }
}
