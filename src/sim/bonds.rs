use std::sync::Arc;

use super::{Source, frame::Damage, setup::Model};
use crate::asset::{BondId, ChunkId};

/// The health of every bond, and what has become of the rest of it.
pub(super) struct Bonds {
    health: Vec<f64>,
    /// By chunk, how many of its bonds are unbroken.
    connected: Vec<u32>,
    newly_broken: Vec<BondId>,
    pub broken: usize,
    pub damage: Damage,
    /// The three lists that frames share; see [`super::Frame`].
    pub shares: Arc<Vec<f32>>,
    pub stress: Arc<Vec<f32>>,
    pub load: Arc<Vec<f32>>,
    /// Whether any health has changed since this was last cleared.
    pub changed: bool,
}

impl Bonds {
    pub fn new(model: &Model) -> Self {
        let asset = &model.asset;
        let count = asset.bonds().len();
        let mut bonds = Self {
            health: asset
                .bonds()
                .iter()
                .map(|bond| model.material_of(bond).health.into())
                .collect(),
            connected: asset.chunk_ids().map(|id| asset.bonds_of(id).len() as u32).collect(),
            newly_broken: Vec::new(),
            broken: 0,
            damage: Damage::default(),
            shares: Arc::new(vec![1.0; count]),
            stress: Arc::new(vec![0.0; count]),
            load: Arc::new(vec![0.0; count]),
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

    /// Passes an amount of vector damage through the thresholds and subtracts what is left.
    pub fn wear(&mut self, model: &Model, bond: BondId, amount: f64, source: Source) {
        let material = model.material_of(model.asset.bond(bond));
        let damage = f64::from(material.vector_damage(amount as f32));
        if damage <= 0.0 || !self.holds(bond) {
            return;
        }
        let left = self.health(bond) - damage;
        if left <= material.negligible_health() {
            return self.sever(model, bond, source);
        }
        self.damage.add(source, damage);
        self.health[bond.index()] = left;
        // A share that rounded to 0 would read as broken.
        let share = (left / f64::from(material.health)) as f32;
        Arc::make_mut(&mut self.shares)[bond.index()] = share.max(f32::MIN_POSITIVE);
        self.changed = true;
    }

    /// Breaks an unbroken bond outright.
    pub fn sever(&mut self, model: &Model, bond: BondId, source: Source) {
        self.damage.add(source, self.health(bond));
        self.mark_broken(model, bond);
    }

    fn mark_broken(&mut self, model: &Model, bond: BondId) {
        self.health[bond.index()] = 0.0;
        Arc::make_mut(&mut self.shares)[bond.index()] = 0.0;
        for chunk in model.asset.bond(bond).chunks() {
            self.connected[chunk.index()] -= 1;
        }
        self.newly_broken.push(bond);
        self.broken += 1;
        self.changed = true;
    }

    pub fn note_stress(&mut self, bond: BondId, share_of_health: f32) {
        if share_of_health > self.stress[bond.index()] {
            Arc::make_mut(&mut self.stress)[bond.index()] = share_of_health;
        }
    }

    /// The bonds that broke since the last call.
    pub fn take_newly_broken(&mut self) -> Vec<BondId> {
        std::mem::take(&mut self.newly_broken)
    }
}
