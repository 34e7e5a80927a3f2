//! The health of every bond, and the account of where the lost health went.

use std::sync::Arc;

use crate::{
    Arithmetic, Blame, BondGraph, BondId, ChunkId, Damage, Effect, ForceId, LedgerEntry, Reach,
    Stress,
};

/// Stress that breaks nothing goes into the ledger once it is this share of the bond's health.
const NOTABLE_STRESS: f32 = 0.02;
/// Such stress goes in again only when it is this many times the highest that went in before.
const NOTABLE_RISE: f32 = 1.05;

/// The state of one object's bonds. Every loss of health goes through here with its [`Blame`].
///
/// The lists are in `Arc`s so that a host can keep those of every tick. A list is copied only in a
/// tick that changes it.
#[derive(Clone)]
pub struct Bonds {
    graph: Arc<BondGraph>,
    /// Each bond's health before any damage, indexed by `BondId`.
    full_health: Vec<f64>,
    health: Vec<f64>,
    /// The number of each chunk's unbroken bonds, indexed by `ChunkId`.
    intact_counts: Vec<u32>,
    /// The bonds that have broken since the pieces were last regrouped, each with the force that
    /// is most to blame.
    newly_broken: Vec<(BondId, Option<ForceId>)>,
    broken_count: usize,
    damage: Damage,
    health_shares: Arc<Vec<f32>>,
    peak_stress: Arc<Vec<f32>>,
    loads: Arc<Vec<f32>>,
    effects: Arc<Vec<Effect>>,
    /// The entries of this tick, or `None` if no ledger is kept.
    ledger: Option<Vec<LedgerEntry>>,
    /// The highest stress that each bond has had in the ledger, as a share of its health.
    logged_stress: Vec<f32>,
    has_changed: bool,
}

impl Bonds {
    /// `full_health` is each bond's health before any damage. A bond with none starts broken.
    pub fn new(graph: Arc<BondGraph>, full_health: Vec<f64>) -> Self {
        let count = full_health.len();
        let mut bonds = Self {
            health: full_health.clone(),
            full_health,
            intact_counts: graph
                .chunk_ids()
                .map(|chunk| graph.bonds_of(chunk).len() as u32)
                .collect(),
            newly_broken: Vec::new(),
            broken_count: 0,
            damage: Damage::default(),
            health_shares: Arc::new(vec![1.0; count]),
            peak_stress: Arc::new(vec![0.0; count]),
            loads: Arc::new(vec![0.0; count]),
            effects: Arc::default(),
            ledger: None,
            logged_stress: vec![0.0; count],
            has_changed: true,
            graph,
        };
        for bond in bonds.graph.bond_ids() {
            if !bonds.is_intact(bond) {
                bonds.mark_broken(bond);
            }
        }
        bonds
    }

    /// The health that a bond has left.
    #[inline]
    pub fn health(&self, bond: BondId) -> f64 {
        self.health[bond.index()]
    }

    /// The health that a bond had before any damage.
    #[inline]
    pub fn full_health(&self, bond: BondId) -> f64 {
        self.full_health[bond.index()]
    }

    /// True if the bond has any health left.
    #[inline]
    pub fn is_intact(&self, bond: BondId) -> bool {
        self.health(bond) > 0.0
    }

    /// The number of a chunk's unbroken bonds.
    #[inline]
    pub fn intact_count(&self, chunk: ChunkId) -> u32 {
        self.intact_counts[chunk.index()]
    }

    /// A chunk's unbroken bonds.
    pub fn intact_bonds_of(&self, chunk: ChunkId) -> impl Iterator<Item = BondId> {
        self.graph.bonds_of(chunk).iter().copied().filter(|&bond| self.is_intact(bond))
    }

    /// The unbroken bonds of which a chunk is the near end. Over all chunks, each bond comes once.
    pub(crate) fn intact_bonds_from(
        &self,
        graph: &BondGraph,
        chunk: ChunkId,
    ) -> impl Iterator<Item = BondId> {
        self.intact_bonds_of(chunk).filter(move |&bond| graph.bond(bond).chunk == chunk)
    }

    /// The number of bonds with no health left.
    pub fn broken_count(&self) -> usize {
        self.broken_count
    }

    /// The health lost so far, by source.
    pub fn damage(&self) -> Damage {
        self.damage
    }

    /// Each bond's health as a share of its full health, indexed by [`BondId`].
    pub fn health_shares(&self) -> &Arc<Vec<f32>> {
        &self.health_shares
    }

    /// Each bond's highest stress so far, as a share of the health that it had at that moment.
    pub fn peak_stress(&self) -> &Arc<Vec<f32>> {
        &self.peak_stress
    }

    /// The lasting load on each bond. Under the documented rules this is the impulse of weight and
    /// wind in one tick.
    pub fn loads(&self) -> &Arc<Vec<f32>> {
        &self.loads
    }

    /// Lets a rule set replace [`Self::loads`].
    pub fn set_loads(&mut self, loads: Vec<f32>) {
        self.loads = Arc::new(loads);
    }

    /// True if any health has changed since [`Self::clear_changed`].
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Tells the bonds that the host's totals are up to date.
    pub fn clear_changed(&mut self) {
        self.has_changed = false;
    }

    pub(crate) fn mark_changed(&mut self) {
        self.has_changed = true;
    }

    /// Starts to keep an [`Effect`] for each force whose index is below `force_count`. By default
    /// none are kept, so that a game can tag its hits with any numbers.
    pub fn track_effects(&mut self, force_count: usize) {
        self.effects = Arc::new(vec![Effect::default(); force_count]);
    }

    /// What each tracked force has done, indexed by [`ForceId`].
    pub fn effects(&self) -> &Arc<Vec<Effect>> {
        &self.effects
    }

    /// Starts to keep a ledger.
    pub fn keep_ledger(&mut self) {
        self.ledger = Some(Vec::new());
    }

    /// The ledger's entries for the current tick, or `None` if no ledger is kept.
    pub fn ledger(&self) -> Option<&[LedgerEntry]> {
        self.ledger.as_deref()
    }

    pub(crate) fn clear_ledger(&mut self) {
        if let Some(ledger) = &mut self.ledger {
            ledger.clear();
        }
    }

    /// True if the force is tracked, and has not come as far as `reach` yet.
    pub(crate) fn has_yet_to_reach(&self, force: ForceId, reach: Reach) -> bool {
        self.effects.get(force.index()).is_some_and(|effect| effect.reach < reach)
    }

    /// Records what a force has touched, whether or not it did harm.
    pub fn record_reach(&mut self, force: ForceId, reach: Reach) {
        if self.has_yet_to_reach(force, reach) {
            Arc::make_mut(&mut self.effects)[force.index()].reach = reach;
        }
    }

    /// Records that a force has touched a chunk.
    pub fn record_hit(&mut self, force: ForceId, chunk: ChunkId) {
        let reach = if self.intact_count(chunk) > 0 { Reach::Bonds } else { Reach::Rubble };
        self.record_reach(force, reach);
    }

    /// Takes `damage` from a bond's health, and enters the calculation in the ledger. A bond that is
    /// broken already is left alone.
    pub fn apply_damage(
        &mut self,
        bond: BondId,
        damage: f64,
        blame: &Blame,
        arithmetic: Arithmetic,
    ) {
        if self.is_intact(bond) {
            let health_before = self.health(bond);
            self.apply_unlogged_damage(bond, damage, blame);
            self.log(bond, health_before, blame, arithmetic);
        }
    }

    pub(crate) fn apply_unlogged_damage(&mut self, bond: BondId, damage: f64, blame: &Blame) {
        if damage <= 0.0 || !self.is_intact(bond) || self.graph.is_unbreakable(bond) {
            return;
        }
        let health = self.health(bond);
        let full_health = self.full_health[bond.index()];

        // A rounding remainder counts as no health; see `BondMaterial::negligible_health`.
        if health - damage <= full_health * f64::from(f32::EPSILON) {
            self.attribute_damage(blame, health);
            self.newly_broken.push((bond, blame.main_cause().force));
            self.mark_broken(bond);
            return;
        }

        self.attribute_damage(blame, damage);
        self.set_health(bond, health - damage);
    }

    /// Takes a bond down to a health that was worked out elsewhere. Nothing is blamed for that.
    pub(crate) fn lower_health(&mut self, bond: BondId, health: f64) {
        if health >= self.health(bond) || !self.is_intact(bond) {
            return;
        }
        if health > 0.0 {
            self.set_health(bond, health);
        } else {
            self.newly_broken.push((bond, None));
            self.mark_broken(bond);
        }
    }

    fn set_health(&mut self, bond: BondId, health: f64) {
        self.health[bond.index()] = health;
        // A share that rounded to 0 would read as broken.
        let share = ((health / self.full_health(bond)) as f32).max(f32::MIN_POSITIVE);
        Arc::make_mut(&mut self.health_shares)[bond.index()] = share;
    }

    /// Counts lost health against its causes, without taking it from any bond.
    pub fn attribute_damage(&mut self, blame: &Blame, lost_health: f64) {
        for &(cause, share) in blame.shares() {
            self.damage.add(cause.source, lost_health * share);
            if let Some(force) = cause.force
                && force.index() < self.effects.len()
            {
                Arc::make_mut(&mut self.effects)[force.index()].damage += lost_health * share;
            }
        }
        self.has_changed = true;
    }

    /// The most damage that still leaves a bond a hundredth of its full health.
    pub fn damage_short_of_breaking(&self, bond: BondId) -> f64 {
        (self.health(bond) - 0.01 * self.full_health[bond.index()]).max(0.0)
    }

    /// Adds a ledger entry for each cause, if a ledger is kept.
    pub(crate) fn log(&mut self, bond: BondId, before: f64, blame: &Blame, arithmetic: Arithmetic) {
        let after = self.health(bond);
        if let Some(ledger) = &mut self.ledger {
            for &(cause, share) in blame.shares() {
                ledger.push(LedgerEntry { bond, cause, share, arithmetic, before, after });
            }
        }
    }

    /// A stress as a share of the health that the bond has left.
    #[inline]
    pub fn stress_share(&self, bond: BondId, stress: f64) -> f32 {
        in_health_precision(stress / self.health(bond))
    }

    /// Breaks an unbroken bond if `stress` is above its health. Lower stress does no harm, and goes
    /// into the ledger only if it is notable or `always_log` is set.
    ///
    /// Blame can be costly to find, so `find_blame` is called only when needed. It is given the
    /// bond's health.
    pub fn apply_stress(
        &mut self,
        bond: BondId,
        stress: Stress,
        always_log: bool,
        find_blame: impl FnOnce(f64) -> Blame,
    ) {
        let share = self.stress_share(bond, stress.stress);
        if share > self.peak_stress[bond.index()] {
            Arc::make_mut(&mut self.peak_stress)[bond.index()] = share;
        }

        let logged = &mut self.logged_stress[bond.index()];
        let breaks = share > 1.0;
        let is_notable = always_log || share > NOTABLE_STRESS.max(*logged * NOTABLE_RISE);
        if breaks || (is_notable && self.ledger.is_some()) {
            *logged = share.max(*logged);
            let damage = if breaks { f64::INFINITY } else { 0.0 };
            let blame = find_blame(self.health(bond));
            self.apply_damage(bond, damage, &blame, Arithmetic::Stress(stress));
        }
    }

    fn mark_broken(&mut self, bond: BondId) {
        self.health[bond.index()] = 0.0;
        Arc::make_mut(&mut self.health_shares)[bond.index()] = 0.0;
        for chunk in self.graph.bond(bond).chunks() {
            self.intact_counts[chunk.index()] -= 1;
        }
        self.broken_count += 1;
        self.has_changed = true;
    }

    pub(crate) fn take_newly_broken(&mut self) -> Vec<(BondId, Option<ForceId>)> {
        std::mem::take(&mut self.newly_broken)
    }
}

/// True if a stress that is `share` of a bond's health breaks the bond.
#[inline]
pub fn exceeds_health(share: f64) -> bool {
    in_health_precision(share) > 1.0
}

/// Rounds stress ÷ health to `f32`, in which Health is given. A stress that equals the Health that
/// the user typed is then not above it.
#[inline]
fn in_health_precision(share: f64) -> f32 {
    (share as f32).min(f32::MAX)
}
