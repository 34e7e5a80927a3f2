//! Predicts the hits that a material takes without a run, and finds the values that give the wanted hits.
//!
//! A piece comes loose when the last of its bonds breaks, which is the one that the least of the
//! hit reaches. So each weapon comes down to one amount at one bond.

use super::Hits;
use crate::{figures::rounded, material::Material};

/// What one hit of a weapon does to the last bond.
#[derive(Clone, Copy, Debug)]
pub(super) struct WeaponModel {
    /// The amount that meets the thresholds: the median over the seeds.
    pub amount: f64,
    /// The least such amount on any seed. With a minimum threshold between this and `full_damage`,
    /// the seeds may disagree on whether the weapon does anything.
    pub least_amount: f64,
    /// The weapon's damage before any falloff.
    pub full_damage: f64,
    /// The health that is lost for each unit that passes the thresholds.
    pub multiplier: f64,
    pub target: Option<Hits>,
}

impl WeaponModel {
    fn damage_per_hit(&self, material: &Material) -> f64 {
        f64::from(material.vector_damage(self.amount as f32)) * self.multiplier
    }

    pub fn predicted_hits(&self, material: &Material) -> Hits {
        let health_to_lose =
            f64::from(material.health) - material.bond_material().negligible_health();
        let damage = self.damage_per_hit(material);
        if damage > 0.0 { Hits::from_number((health_to_lose / damage).ceil()) } else { Hits::Never }
    }

    /// `None` if there is no target, or the target is "never".
    fn target_count(&self) -> Option<f64> {
        self.target?.as_number()
    }
}

/// How far some counts are from their targets; 0 if all are met. Each miss adds at least 1, so it
/// weighs more than a slight difference between two misses.
pub(super) fn target_error(hits_and_targets: impl Iterator<Item = (Hits, Option<Hits>)>) -> f64 {
    let mut error = 0.0;
    for (hits, target) in hits_and_targets {
        if let Some(target) = target
            && target != hits
        {
            error += 1.0 + target.distance_to(hits);
        }
    }
    error
}

pub(super) struct BestValues {
    pub material: Material,
    /// See [`target_error`].
    pub error: f64,
}

/// Finds the Health and the thresholds with the lowest [`Cost`]. The minimum threshold stays at or
/// above `lowest_minimum`.
pub(super) fn best_values(
    old: &Material,
    weapons: &[WeaponModel],
    lowest_minimum: f64,
) -> BestValues {
    let mut best = old.clone();
    let mut lowest_cost: Option<Cost> = None;
    let mut trial = old.clone();
    for minimum in minimums_to_try(old, weapons, lowest_minimum) {
        let maximums = maximums_to_try(old, weapons).into_iter().chain([minimum]);
        for maximum in maximums.filter(|&maximum| maximum >= minimum) {
            trial.health = old.health;
            trial.min_damage_threshold = minimum;
            trial.max_damage_threshold = maximum;
            for candidate in healths_to_try(&trial, weapons) {
                trial.health = candidate.health;
                let cost = Cost::of(old, &trial, weapons, candidate.is_at_an_edge);
                if lowest_cost.is_none_or(|lowest| cost < lowest) {
                    lowest_cost = Some(cost);
                    best.health = candidate.health;
                    best.min_damage_threshold = minimum;
                    best.max_damage_threshold = maximum;
                }
            }
        }
    }
    BestValues { material: best, error: lowest_cost.map_or(f64::INFINITY, |cost| cost.error) }
}

/// How bad a set of values is. Costs compare field by field, so a later field only settles ties.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cost {
    /// See [`target_error`].
    error: f64,
    /// See [`HealthCandidate::is_at_an_edge`].
    is_at_an_edge: bool,
    /// The number of weapons with a target on which the seeds may disagree.
    uncertain_weapons: usize,
    /// How far the counts of the weapons without a target move.
    side_effects: f64,
    /// How far the values are from the old ones.
    distance: f64,
}

impl Cost {
    fn of(old: &Material, new: &Material, weapons: &[WeaponModel], is_at_an_edge: bool) -> Self {
        let minimum = f64::from(new.min_damage_threshold);
        let is_uncertain = |weapon: &&WeaponModel| {
            weapon.target.is_some() && (weapon.least_amount..weapon.full_damage).contains(&minimum)
        };
        let untargeted = weapons.iter().filter(|weapon| weapon.target.is_none());
        let log_ratio =
            |from: f32, to: f32| libm::log((f64::from(to) + 1e-3) / (f64::from(from) + 1e-3)).abs();
        Self {
            error: target_error(
                weapons.iter().map(|weapon| (weapon.predicted_hits(new), weapon.target)),
            ),
            is_at_an_edge,
            uncertain_weapons: weapons.iter().filter(is_uncertain).count(),
            side_effects: untargeted
                .map(|weapon| weapon.predicted_hits(old).distance_to(weapon.predicted_hits(new)))
                .sum(),
            distance: log_ratio(old.health, new.health)
                + log_ratio(old.min_damage_threshold, new.min_damage_threshold)
                + log_ratio(old.max_damage_threshold, new.max_damage_threshold),
        }
    }
}

/// Rounds to the fewest significant figures, at least three, that keep the relative error within `tolerance`.
fn round_within(value: f64, tolerance: f64) -> f32 {
    let shortest = (3..8)
        .map(|figures| rounded(value, figures))
        .find(|candidate| (candidate - value).abs() <= tolerance * value);
    shortest.unwrap_or(value) as f32
}

/// The old minimum threshold, and two more for each weapon with a target: one well clear of the
/// weapon's amount and one close to it. They lie above the amount if the target is "never", else below.
fn minimums_to_try(old: &Material, weapons: &[WeaponModel], lowest_minimum: f64) -> Vec<f32> {
    let mut exact = Vec::new();
    for weapon in weapons {
        match weapon.target {
            Some(Hits::Never) => exact.extend([weapon.full_damage, 1.01 * weapon.amount]),
            Some(_) => exact.extend([0.8 * weapon.least_amount, 0.99 * weapon.amount]),
            None => {}
        }
    }
    exact.extend([1.25 * lowest_minimum, 1.01 * lowest_minimum]);

    let mut minimums = vec![old.min_damage_threshold];
    minimums.extend(exact.into_iter().map(|minimum| round_within(minimum, 1e-3)));
    minimums.retain(|&minimum| f64::from(minimum) >= lowest_minimum);
    minimums
}

/// The old maximum threshold, the caps that meet the hardest weapon's target at each likely Health,
/// and each weapon's own amount. A maximum that caps any weapon caps the hardest.
fn maximums_to_try(old: &Material, weapons: &[WeaponModel]) -> Vec<f32> {
    let counted =
        Vec::from_iter(weapons.iter().filter_map(|weapon| Some((weapon, weapon.target_count()?))));
    let hardest = counted.iter().max_by(|(a, _), (b, _)| a.amount.total_cmp(&b.amount));

    let mut maximums = Vec::new();
    if let Some(&(hardest, hardest_count)) = hardest {
        let healths =
            counted.iter().map(|(weapon, count)| weapon.amount * weapon.multiplier * (count - 0.5));
        for health in healths.chain([old.health.into()]) {
            let cap = health / (hardest.multiplier * (hardest_count - 0.5));
            maximums.push(round_within(cap, 0.05 / hardest_count));
        }
        maximums.extend(counted.iter().map(|(weapon, _)| round_within(weapon.amount, 1e-4)));
    }
    maximums.retain(|maximum| maximum.is_normal());
    maximums.insert(0, old.max_damage_threshold);
    maximums
}

struct HealthCandidate {
    health: f32,
    /// True if the value lies near one at which a count changes. That is less robust than the middle of
    /// an interval, but comes nearer to a target that has to be missed.
    is_at_an_edge: bool,
}

/// The material's own Health, and three values in each interval between two Healths at which some
/// target starts or stops being met under the material's thresholds.
fn healths_to_try(material: &Material, weapons: &[WeaponModel]) -> Vec<HealthCandidate> {
    let mut bounds = Vec::new();
    for weapon in weapons {
        if let Some(count) = weapon.target_count() {
            let damage = weapon.damage_per_hit(material);
            bounds.extend([(count - 1.0) * damage, count * damage]);
        }
    }
    bounds.sort_by(f64::total_cmp);
    bounds.dedup();

    let mut candidates = vec![HealthCandidate { health: material.health, is_at_an_edge: false }];
    for &[low, high] in bounds.array_windows() {
        for (share, is_at_an_edge) in [(0.5, false), (0.05, true), (0.95, true)] {
            let health = round_within(low + share * (high - low), (high - low) / high / 40.0);
            candidates.push(HealthCandidate { health, is_at_an_edge });
        }
    }
    candidates
}
