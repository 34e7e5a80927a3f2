//! Works out whether an asset stands, without running it.
//!
//! Until a bond breaks, the loads change only when the wind does. So one solve for each stretch of
//! steady air is enough to find the first break.

use std::sync::Arc;

use super::{Settings, network::Networks, sustained::SustainedLoads};
use crate::{Air, BondId, DestructibleAsset, Fate, Instance, Stand, Tick};

/// The air from one tick on, until the next change.
#[derive(Clone, Debug)]
pub struct SteadyWind {
    /// The first tick with this air.
    pub start: Tick,
    /// The winds, of which there may be none.
    pub air: Air,
}

/// What weight and wind alone do to an intact, anchored asset under the documented rules.
///
/// `weather` is in rising order of its starts, the first of which is tick 1. The last air lasts for
/// ever. Once `is_cancelled` returns true, the rest of the weather is skipped.
pub fn forecast_stand(
    asset: &Arc<DestructibleAsset>,
    settings: &Settings,
    weather: &[SteadyWind],
    is_cancelled: impl Fn() -> bool,
) -> Stand {
    let graph = asset.graph();
    let initial = settings.initial_state(asset);
    let mut wear = Wear {
        full_health: initial.full_health.clone(),
        health: initial.full_health.clone(),
        highest_amounts: vec![0.0; graph.bonds().len()],
        first_break: None,
    };

    let mut instance = Instance::new(asset.clone(), initial);
    if let Some(bond) = graph.bond_ids().find(|&bond| !instance.bonds.is_intact(bond)) {
        wear.first_break = Some((0.0, bond));
    }

    let mut loads = SustainedLoads::new(settings);
    let mut networks = Networks::new();
    for (index, stretch) in weather.iter().enumerate() {
        if is_cancelled() {
            break;
        }
        loads.update(&mut instance, &mut networks, &stretch.air);
        let ticks = match weather.get(index + 1) {
            Some(next) => f64::from(next.start.0 - stretch.start.0),
            None => f64::INFINITY,
        };
        wear.add_stretch(asset, instance.bonds.loads(), stretch.start, ticks);
    }
    wear.into_stand(asset)
}

/// What the loads so far would have done to the bonds. The lists are indexed by `BondId`.
struct Wear {
    full_health: Vec<f64>,
    health: Vec<f64>,
    highest_amounts: Vec<f32>,
    /// The time in seconds, and the bond.
    first_break: Option<(f64, BondId)>,
}

impl Wear {
    /// Wears each bond by its amount in each of `ticks` ticks from `start` on.
    fn add_stretch(&mut self, asset: &DestructibleAsset, amounts: &[f32], start: Tick, ticks: f64) {
        let graph = asset.graph();
        for bond in graph.bond_ids().filter(|&bond| !graph.is_unbreakable(bond)) {
            let index = bond.index();
            self.highest_amounts[index] = amounts[index].max(self.highest_amounts[index]);

            let material = asset.bond_material(bond);
            let taken = f64::from(material.vector_damage(amounts[index]));
            if taken > 0.0 {
                let ticks_to_break =
                    ((self.health[index] - material.negligible_health()) / taken).ceil();
                let time = (f64::from(start.0 - 1) + ticks_to_break) * Tick::SECONDS;
                let is_earliest = self.first_break.is_none_or(|(earliest, _)| time < earliest);
                if (1.0..=ticks).contains(&ticks_to_break) && is_earliest {
                    self.first_break = Some((time, bond));
                }
                self.health[index] -= taken * ticks;
            }
        }
    }

    /// How many times as large a bond's highest load could be before it does harm.
    fn margin_of(&self, asset: &DestructibleAsset, bond: BondId) -> f64 {
        let material = asset.bond_material(bond);
        let amount = self.highest_amounts[bond.index()];
        if amount > 0.0 && material.max_damage_threshold > 0.0 {
            f64::from(material.min_damage_threshold / amount)
        } else {
            f64::INFINITY
        }
    }

    fn into_stand(self, asset: &DestructibleAsset) -> Stand {
        let lowest = |value_of: &dyn Fn(BondId) -> f64| {
            let values = asset.graph().bond_ids().map(|bond| (value_of(bond), bond));
            values.min_by(|(first, _), (second, _)| first.total_cmp(second))
        };
        let most_worn = lowest(&|bond| self.health[bond.index()] / self.full_health[bond.index()]);
        let tightest =
            lowest(&|bond| self.margin_of(asset, bond)).filter(|(margin, _)| margin.is_finite());

        let (fate, weakest) = match (self.first_break, most_worn) {
            (Some((time, bond)), _) => (Fate::Fails { time }, Some(bond)),
            (None, Some((left, bond))) if left < 1.0 => (Fate::Worn { left }, Some(bond)),
            _ => (Fate::Stands { checked: None }, tightest.map(|(_, bond)| bond)),
        };
        let margin = tightest.map_or(f64::INFINITY, |(margin, _)| margin);
        let amounts = self.highest_amounts.iter().copied().map(f64::from);
        let demands = asset.highest_by_part(asset.graph().bond_ids().zip(amounts));
        Stand { fate, margin, weakest, demands }
    }
}
