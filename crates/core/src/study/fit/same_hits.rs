//! Keeps a fit from changing the number of hits that each weapon needs.

use super::laws::round_or_keep;
use crate::{
    material::{Material, RuleSet},
    study::Case,
};

/// A value stays this share inside the edge at which a count would change.
const CLEARANCE: f64 = 0.02;

/// Pulls `values` back until a bond takes as many hits of each of the case's weapons as one of
/// `reference` does. Only standing weighs more: the bearing never falls below `least_bearing`.
pub(super) fn keep_hits(
    values: &mut Material,
    reference: &Material,
    case: &Case,
    least_bearing: f64,
) {
    let weapons = case.configuration.weapons().iter();
    let damages = Vec::from_iter(weapons.filter_map(|weapon| weapon.force.anywhere().damage()));
    let least_minimum = if case.rules() == RuleSet::Documented { least_bearing } else { 0.0 };
    keep_weapons_apart(values, reference, &damages, least_minimum);
    keep_counts(values, reference, &damages);
}

/// The minimum threshold shuts out the weapons that the reference's does, and no others.
fn keep_weapons_apart(values: &mut Material, reference: &Material, damages: &[f64], least: f64) {
    let gate = f64::from(reference.min_damage_threshold);
    let mut minimum = f64::from(values.min_damage_threshold);
    for &damage in damages {
        if damage <= gate {
            minimum = minimum.max((damage * (1.0 + CLEARANCE)).min(gate));
        } else if damage > least * (1.0 + CLEARANCE) {
            minimum = minimum.min((damage * (1.0 - CLEARANCE)).max(gate));
        }
    }
    values.min_damage_threshold = round_or_keep(values.min_damage_threshold, minimum);
    values.max_damage_threshold = values.max_damage_threshold.max(values.min_damage_threshold);
}

/// Health stays where each weapon that is felt needs its former count. The divider makes up for it.
fn keep_counts(values: &mut Material, reference: &Material, damages: &[f64]) {
    let has_same_counts = |material: &Material| {
        damages.iter().all(|&damage| {
            let count = material.hits_to_break(damage as f32);
            count.is_none() || count == reference.hits_to_break(damage as f32)
        })
    };
    if has_same_counts(values) {
        return;
    }

    let mut above = 0.0_f64;
    let mut up_to = f64::INFINITY;
    for &damage in damages {
        let loss = f64::from(values.vector_damage(damage as f32));
        if loss > 0.0
            && let Some(count) = reference.hits_to_break(damage as f32)
        {
            above = above.max((count as f64 - 1.0) * loss);
            up_to = up_to.min(count as f64 * loss);
        }
    }
    let wanted =
        f64::from(values.health).max(above * (1.0 + CLEARANCE)).min(up_to * (1.0 - CLEARANCE));
    for health in [round_or_keep(values.health, wanted), reference.health] {
        let mut kept = values.clone();
        kept.health = health;
        if has_same_counts(&kept) {
            let divider = values.load_capacity(RuleSet::O3de) / f64::from(health);
            kept.force_divider = round_or_keep(values.force_divider, divider);
            *values = kept;
            return;
        }
    }
}
