use std::sync::Arc;

use blastlab_geometry::{BondId, ChunkId};

use super::{
    Arithmetic, Effect, LedgerEntry, Reach, Stress, blame::Blame, ledger::Damage, setup::Model,
};
use crate::document::ForceId;

/// Stress that breaks nothing is entered in the ledger when it is at least this share of the
/// bond's health, and this many times its highest so far.
const NOTABLE_STRESS: f32 = 0.02;
const NOTABLE_RISE: f32 = 1.05;

/// The health of every bond, and what has become of the rest of it.
pub(super) struct Bonds {
    full: Vec<f64>,
    health: Vec<f64>,
    /// By chunk, how many of its bonds are unbroken.
    connected: Vec<u32>,
    /// Each with the force that is most to blame.
    newly_broken: Vec<(BondId, Option<ForceId>)>,
    pub broken: usize,
    pub damage: Damage,
    /// The lists that frames share; see [`super::Frame`].
    pub shares: Arc<Vec<f32>>,
    pub stress: Arc<Vec<f32>>,
    pub load: Arc<Vec<f32>>,
    pub effects: Arc<Vec<Effect>>,
    /// The entries of this tick; `None` if no ledger is kept.
    pub ledger: Option<Vec<LedgerEntry>>,
    /// By bond, the share of its health that the stress last entered for it was.
    entered_stress: Vec<f32>,
    /// Whether any health has changed since this was last cleared.
    pub changed: bool,
}

impl Bonds {
    /// `full` is the health that each bond starts with.
    pub fn new(model: &Model, full: Vec<f64>) -> Self {
        let (asset, count) = (&model.asset, full.len());
        let mut bonds = Self {
            health: full.clone(),
            full,
            connected: asset.chunk_ids().map(|id| asset.bonds_of(id).len() as u32).collect(),
            newly_broken: Vec::new(),
            broken: 0,
            damage: Damage::default(),
            shares: Arc::new(vec![1.0; count]),
            stress: Arc::new(vec![0.0; count]),
            load: Arc::new(vec![0.0; count]),
            effects: Arc::new(vec![Effect::default(); model.setup.forces.len()]),
            ledger: None,
            entered_stress: vec![0.0; count],
            changed: true,
        };
        // A material with no Health at all starts in pieces.
        for id in asset.bond_ids() {
            if !bonds.holds(id) {
                bonds.mark_broken(model, id);
            }
        }
        bonds
    }

    pub fn health(&self, bond: BondId) -> f64 {
        self.health[bond.index()]
    }

    pub fn holds(&self, bond: BondId) -> bool {
        self.health(bond) > 0.0
    }

    pub fn connected(&self, chunk: ChunkId) -> u32 {
        self.connected[chunk.index()]
    }

    /// The unbroken bonds of a chunk.
    pub fn of_chunk<'a>(
        &'a self,
        model: &'a Model,
        chunk: ChunkId,
    ) -> impl Iterator<Item = BondId> {
        model.asset.bonds_of(chunk).iter().copied().filter(|&bond| self.holds(bond))
    }

    /// Notes how far a force has come, whether or not it does harm.
    pub fn land(&mut self, force: ForceId, reach: Reach) {
        if self.effects[force.index()].reach < reach {
            Arc::make_mut(&mut self.effects)[force.index()].reach = reach;
        }
    }

    pub fn land_on(&mut self, force: ForceId, chunk: ChunkId) {
        self.land(force, if self.connected(chunk) > 0 { Reach::Bonds } else { Reach::Rubble });
    }

    /// Subtracts `damage` from an unbroken bond, and enters how it came about.
    pub fn wear(
        &mut self,
        model: &Model,
        bond: BondId,
        damage: f64,
        blame: &Blame,
        arithmetic: Arithmetic,
    ) {
        let before = self.health(bond);
        if self.holds(bond) {
            self.wear_unentered(model, bond, damage, blame);
            self.enter(bond, before, blame, arithmetic);
        }
    }

    pub fn wear_unentered(&mut self, model: &Model, bond: BondId, damage: f64, blame: &Blame) {
        if damage <= 0.0 || !self.holds(bond) || model.asset.is_unbreakable(bond) {
            return;
        }
        let (before, full) = (self.health(bond), self.full[bond.index()]);
        // What is only a rounding remainder counts as nothing; see `Material::negligible_health`.
        let breaks = before - damage <= full * f64::from(f32::EPSILON);
        let taken = if breaks { before } else { damage };
        self.charge(blame, taken);
        if breaks {
            self.newly_broken.push((bond, blame.main().force));
            return self.mark_broken(model, bond);
        }
        self.health[bond.index()] = before - damage;
        // A share that rounded to 0 would read as broken.
        let share = (self.health(bond) / full) as f32;
        Arc::make_mut(&mut self.shares)[bond.index()] = share.max(f32::MIN_POSITIVE);
        self.changed = true;
    }

    /// Counts lost health against its causes.
    pub fn charge(&mut self, blame: &Blame, taken: f64) {
        for &(cause, share) in blame.shares() {
            self.damage.add(cause.source, taken * share);
            if let Some(force) = cause.force {
                Arc::make_mut(&mut self.effects)[force.index()].damage += taken * share;
            }
        }
        self.changed = true;
    }

    /// The most damage that leaves a bond a hundredth of its health.
    pub fn unbroken_limit(&self, bond: BondId) -> f64 {
        (self.health(bond) - 0.01 * self.full[bond.index()]).max(0.0)
    }

    pub fn enter(&mut self, bond: BondId, before: f64, blame: &Blame, arithmetic: Arithmetic) {
        let after = self.health(bond);
        if let Some(ledger) = &mut self.ledger {
            let entry =
                |&(cause, share)| LedgerEntry { bond, cause, share, arithmetic, before, after };
            ledger.extend(blame.shares().iter().map(entry));
        }
    }

    pub fn share_of(&self, bond: BondId, stress: f64) -> f32 {
        as_compared(stress / self.health(bond))
    }

    /// Breaks an unbroken bond whose stress is above its health. Other stress does no harm, and is
    /// entered only if it is notable or `is_wanted`. `blame` is given the bond's health.
    pub fn strain(
        &mut self,
        model: &Model,
        bond: BondId,
        stress: Stress,
        is_wanted: bool,
        blame: impl FnOnce(f64) -> Blame,
    ) {
        let share = self.share_of(bond, stress.stress);
        if share > self.stress[bond.index()] {
            Arc::make_mut(&mut self.stress)[bond.index()] = share;
        }
        let entered = &mut self.entered_stress[bond.index()];
        let is_notable = is_wanted || share > NOTABLE_STRESS.max(*entered * NOTABLE_RISE);
        if share > 1.0 || is_notable && self.ledger.is_some() {
            *entered = share.max(*entered);
            let damage = if share > 1.0 { f64::INFINITY } else { 0.0 };
            self.wear(model, bond, damage, &blame(self.health(bond)), Arithmetic::Stress(stress));
        }
    }

    fn mark_broken(&mut self, model: &Model, bond: BondId) {
        self.health[bond.index()] = 0.0;
        Arc::make_mut(&mut self.shares)[bond.index()] = 0.0;
        for chunk in model.asset.bond(bond).chunks() {
            self.connected[chunk.index()] -= 1;
        }
        self.broken += 1;
        self.changed = true;
    }

    /// The bonds that broke since the last call.
    pub fn take_newly_broken(&mut self) -> Vec<(BondId, Option<ForceId>)> {
        std::mem::take(&mut self.newly_broken)
    }
}

/// A stress as a share of health, in the precision that Health is given in, so that a stress equal
/// to it is not above it.
pub(super) fn as_compared(share: f64) -> f32 {
    (share as f32).min(f32::MAX)
}
