//! The choices that a host makes for a destructible.

use glam::DVec3;

use crate::{BondMaterial, Cohesion, DebrisBudget, DestructibleAsset, GRAVITY, InitialState};

/// How the documented rules treat one object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The acceleration of gravity in the asset's frame, in m/s². The default is [`GRAVITY`].
    pub gravity: DVec3,
    /// True if bonds bear the weight of the chunks that they hold up, as they do by default.
    pub self_weight: bool,
    /// The most iterations of the stress solver for one piece in one step. The default of 180 is
    /// O3DE's. Too few leave the stress far from a blow too low, and 0 turns stress damage off.
    pub iteration_cap: u32,
    /// The limits on loose pieces. By default there are none.
    pub debris: DebrisBudget,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: GRAVITY,
            self_weight: true,
            iteration_cap: 180,
            debris: DebrisBudget::default(),
        }
    }
}

impl Settings {
    pub(super) fn initial_state(&self, asset: &DestructibleAsset) -> InitialState {
        let health = unless_unbreakable(asset, |material| material.health);
        InitialState {
            full_health: health.into_iter().map(f64::from).collect(),
            cohesion: Cohesion::default(),
            debris: self.debris,
        }
    }
}

impl DestructibleAsset {
    /// The value of [`crate::Bonds::loads`] above which the documented rules harm each bond.
    pub fn load_limits(&self) -> Vec<f32> {
        unless_unbreakable(self, |material| material.min_damage_threshold)
    }
}

/// A value of each bond's material. An unbreakable bond gets the highest value that there is.
fn unless_unbreakable(asset: &DestructibleAsset, value: fn(&BondMaterial) -> f32) -> Vec<f32> {
    let graph = asset.graph();
    let value_of =
        |bond| if graph.is_unbreakable(bond) { f32::MAX } else { value(asset.bond_material(bond)) };
    graph.bond_ids().map(value_of).collect()
}
