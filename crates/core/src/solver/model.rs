//! Predicts the hits that a material takes without firing, and finds the values that meet the most targets.

use std::cmp::Ordering;

use super::doses::{Dose, DoseSpread, ungated_loss};
use crate::{
    document::{HitRange, Hits},
    figures::rounded,
    material::Material,
};

/// A target that holds today outweighs this many that do not.
const WEIGHT_OF_A_HELD_TARGET: u32 = 1000;
/// Where the spots differ, an untried one is taken to get down to this share of the weakest dose.
const UNTRIED_SHARE: f64 = 0.85;
/// The number of minimum thresholds for which the other values are worked out.
const MOST_MINIMUMS: usize = 8;

/// What the hits of one weapon do towards one goal.
#[derive(Clone, Debug)]
pub(super) struct WeaponModel {
    pub doses: DoseSpread,
    /// The weapon's damage before any falloff.
    pub full_damage: f64,
    /// The fewest and the most hits that the goal takes, for each hit that the first piece does.
    pub repeats: [f64; 2],
    pub target: Option<HitRange>,
    /// True if the target is met today.
    pub is_held: bool,
}

/// The health that `doses` take from a bond of `material`.
fn loss(doses: &[Dose], material: &Material) -> f64 {
    let loss_of = |dose: &Dose| f64::from(material.vector_damage(dose.amount as f32)) * dose.share;
    doses.iter().map(loss_of).sum()
}

impl WeaponModel {
    /// The hits until the first piece, at the best and at the worst spot.
    fn hits_per_piece(&self, material: &Material) -> [f64; 2] {
        let to_lose = f64::from(material.health) - material.bond_material().negligible_health();
        [&self.doses.strongest, &self.doses.weakest].map(|doses| {
            let loss = loss(doses, material);
            if loss > 0.0 { (to_lose / loss).ceil().max(1.0) } else { f64::INFINITY }
        })
    }

    fn predicted_hits(&self, material: &Material) -> [Hits; 2] {
        let per_piece = self.hits_per_piece(material);
        [0, 1].map(|end| Hits::from_number((self.repeats[end] * per_piece[end] - 1e-9).ceil()))
    }

    pub fn meets_target(&self, material: &Material) -> bool {
        let [fewest, most] = self.predicted_hits(material);
        self.target.is_none_or(|target| target.includes(HitRange { fewest, most }))
    }

    /// Moves the model towards the hits that were `counted`. It sees neither the weight that helps
    /// a weapon, nor how many pieces a hole takes.
    pub fn correct(&mut self, material: &Material, counted: HitRange, is_first_piece: bool) {
        let [best, worst] = self.hits_per_piece(material);
        if let Hits::Count(count) = counted.fewest
            && best.is_finite()
        {
            self.repeats[0] = f64::from(count) / best;
        }
        match counted.most {
            Hits::Count(count) if worst.is_finite() => self.repeats[1] = f64::from(count) / worst,
            Hits::Never if worst.is_finite() => {
                scale_amounts(&mut self.doses.weakest, UNTRIED_SHARE)
            }
            _ => {}
        }
        // The probes try more spots than a count does, so a narrower count proves nothing.
        if is_first_piece {
            self.repeats = [self.repeats[0].min(1.0), self.repeats[1].max(1.0)];
        }
    }

    /// The model with room for the spots and seeds that were not tried.
    fn widened(&self) -> Self {
        let mut wide = self.clone();
        if self.doses.weakest != self.doses.strongest {
            scale_amounts(&mut wide.doses.weakest, UNTRIED_SHARE);
            for dose in &mut wide.doses.strongest {
                dose.amount = (dose.amount / UNTRIED_SHARE).min(self.full_damage);
            }
        }
        wide
    }

    fn weight(&self) -> u32 {
        match self.target {
            None => 0,
            Some(_) if self.is_held => WEIGHT_OF_A_HELD_TARGET,
            Some(_) => 1,
        }
    }

    /// The Healths that meet the target under the material's thresholds: above the first figure, and
    /// up to the second.
    fn healths(&self, material: &Material) -> Option<[f64; 2]> {
        let HitRange { fewest, most } = self.target?;
        let best = loss(&self.doses.strongest, material);
        let worst = loss(&self.doses.weakest, material);

        let above = match fewest {
            _ if best == 0.0 => 0.0,
            Hits::Never => return None,
            _ => ((fewest.as_number() - 1.0) / self.repeats[0] + 1e-9).floor() * best,
        };
        let up_to = match most {
            Hits::Never => f64::INFINITY,
            _ if worst == 0.0 => return None,
            Hits::Beyond => f64::INFINITY,
            Hits::Count(count) => (f64::from(count) / self.repeats[1] + 1e-9).floor() * worst,
        };
        if above < up_to { Some([above, up_to]) } else { None }
    }

    /// The hits for the first piece that are in the middle of the target, if that asks for any.
    fn aimed_count(&self) -> Option<f64> {
        let HitRange { fewest, most } =
            self.target.filter(|target| target.fewest != Hits::Never)?;
        let fewest = fewest.as_number();
        let middle = fewest.midpoint(most.as_number().min(2.0 * fewest));
        Some((middle / self.repeats[0].midpoint(self.repeats[1])).max(1.0))
    }
}

fn scale_amounts(doses: &mut [Dose], factor: f64) {
    for dose in doses {
        dose.amount *= factor;
    }
}

/// How low the minimum threshold may go before an asset falls.
#[derive(Clone, Debug, Default)]
pub(super) struct LoadLimits {
    /// For the assets that are made of the material. The solver never goes below this.
    pub required: f64,
    /// The name of the scenario that `required` comes from.
    pub scenario: String,
    /// For the assets that the material is only tried on. A target weighs more than this.
    pub preferred: f64,
}

/// How bad a set of values is. Costs compare field by field, so a later field only settles ties.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Cost {
    /// The weight of the targets that are missed.
    missed: u32,
    /// True if an asset that the material is only tried on would fall.
    falls: bool,
    /// The number of targets that an untried spot may miss.
    fragile: usize,
    /// How far the counts of the weapons without a target move.
    side_effects: f64,
    /// How far the values are from the old ones.
    distance: f64,
}

/// Finds the Health and the thresholds that meet the most targets, and are nearest to `old`. The
/// targets that must be missed have no say in them.
pub(super) fn best_values(
    old: &Material,
    weapons: &[WeaponModel],
    limits: &LoadLimits,
) -> Material {
    let best = cheapest_values(old, weapons, limits);
    if weapons.iter().all(|weapon| weapon.meets_target(&best)) {
        return best;
    }
    let mut reachable = weapons.to_vec();
    for weapon in reachable.iter_mut().filter(|weapon| !weapon.meets_target(&best)) {
        weapon.target = None;
    }
    cheapest_values(old, &reachable, limits)
}

fn cheapest_values(old: &Material, weapons: &[WeaponModel], limits: &LoadLimits) -> Material {
    let widened = Vec::from_iter(weapons.iter().map(WeaponModel::widened));
    let old_hits = Vec::from_iter(weapons.iter().map(|weapon| weapon.predicted_hits(old)));
    let log_ratio =
        |from: f32, to: f32| libm::log((f64::from(to) + 1e-3) / (f64::from(from) + 1e-3)).abs();
    let cost_of = |new: &Material| {
        let mut side_effects = 0.0;
        for (weapon, before) in
            weapons.iter().zip(&old_hits).filter(|(own, _)| own.target.is_none())
        {
            side_effects += before[0].distance_to(weapon.predicted_hits(new)[0]);
        }
        Cost {
            missed: weapons
                .iter()
                .filter(|own| !own.meets_target(new))
                .map(WeaponModel::weight)
                .sum(),
            falls: f64::from(new.min_damage_threshold) < limits.preferred,
            fragile: widened.iter().filter(|wide| !wide.meets_target(new)).count(),
            side_effects,
            distance: log_ratio(old.health, new.health)
                + log_ratio(old.min_damage_threshold, new.min_damage_threshold)
                + log_ratio(old.max_damage_threshold, new.max_damage_threshold),
        }
    };

    let mut best = (cost_of(old), old.clone());
    let mut trial = old.clone();
    let maximums = maximums_to_try(old, weapons);
    for minimum in minimums_to_try(old, weapons, limits) {
        trial.min_damage_threshold = minimum;
        for &maximum in maximums.iter().filter(|&&maximum| maximum >= minimum) {
            trial.max_damage_threshold = maximum;
            trial.health = best_health(&trial, old.health, weapons, &widened);
            let cost = cost_of(&trial);
            if cost < best.0 {
                best = (cost, trial.clone());
            }
        }
    }
    best.1
}

/// Sweeps over the Healths at which a target starts or stops being met under the material's
/// thresholds. Of the best stretches, the nearest to `old` gives `old` itself or else its middle.
fn best_health(
    material: &Material,
    old: f32,
    weapons: &[WeaponModel],
    widened: &[WeaponModel],
) -> f32 {
    /// From `health` upwards, this weight of targets more is met, and this many more safely.
    struct Edge {
        health: f64,
        gain: [i64; 2],
    }

    let mut edges =
        vec![Edge { health: 0.0, gain: [0; 2] }, Edge { health: f64::INFINITY, gain: [0; 2] }];
    for (weapon, wide) in weapons.iter().zip(widened) {
        let stretches = [(weapon, [i64::from(weapon.weight()), 0]), (wide, [0, 1])];
        for (model, gain) in stretches {
            if let Some([above, up_to]) = model.healths(material) {
                edges.push(Edge { health: above, gain });
                edges.push(Edge { health: up_to, gain: gain.map(|gain| -gain) });
            }
        }
    }
    edges.sort_by(|a, b| a.health.total_cmp(&b.health));

    let old_health = f64::from(old);
    let mut score = [0; 2];
    let mut best: Option<([i64; 2], f64, [f64; 2])> = None;
    for [low, high] in edges.array_windows() {
        score = [score[0] + low.gain[0], score[1] + low.gain[1]];
        // A stretch that rounding could leave is no stretch.
        if high.health <= low.health * (1.0 + 1e-5) {
            continue;
        }
        let nearness = -libm::log(old_health.clamp(low.health, high.health) / old_health).abs();
        if best.is_none_or(|(top, near, _)| {
            (score, nearness).partial_cmp(&(top, near)) == Some(Ordering::Greater)
        }) {
            best = Some((score, nearness, [low.health, high.health]));
        }
    }

    match best {
        Some((.., [low, high])) if old_health <= low || old_health > high => {
            let high = high.min(if low > 0.0 { 1.5 * low } else { f64::INFINITY });
            let low = low.max(high / 1.5);
            round_within(low.midpoint(high), (high - low) / high / 4.0)
        }
        _ => old,
    }
}

/// Rounds to the fewest significant figures, at least two, that keep the relative error within `tolerance`.
fn round_within(value: f64, tolerance: f64) -> f32 {
    let shortest = (2..8)
        .map(|figures| rounded(value, figures))
        .find(|candidate| (candidate - value).abs() <= tolerance * value);
    shortest.unwrap_or(value) as f32
}

/// The old minimum threshold, and some above each weapon that is to be shut out and below each that
/// is to be felt. Those that treat the most weapons rightly are kept.
fn minimums_to_try(old: &Material, weapons: &[WeaponModel], limits: &LoadLimits) -> Vec<f32> {
    let mut minimums = vec![old.min_damage_threshold];
    for weapon in weapons {
        match weapon.target {
            Some(target) if target.fewest == Hits::Never => {
                let amounts = weapon.doses.strongest.iter().map(|dose| dose.amount);
                let clear_of = |amount: f64| round_within(1.02 * amount, 0.015);
                minimums.extend(amounts.chain([weapon.full_damage]).map(clear_of));
                minimums.push(weapon.full_damage as f32);
            }
            Some(_) => {
                for dose in &weapon.doses.weakest {
                    minimums.push(round_within(0.8 * dose.amount, 0.02));
                    minimums.push(round_within(0.99 * dose.amount, 0.005));
                }
            }
            None => {}
        }
    }
    for limit in [limits.required, limits.preferred] {
        minimums.push(round_within(1.01 * limit, 0.005));
    }
    minimums.retain(|&minimum| f64::from(minimum) >= limits.required);
    minimums.sort_by(f32::total_cmp);
    minimums.dedup();

    let mut trial = old.clone();
    trial.max_damage_threshold = f32::MAX;
    minimums.sort_by_cached_key(|&minimum| {
        trial.min_damage_threshold = minimum;
        let is_barred = |weapon: &&WeaponModel| weapon.healths(&trial).is_none();
        let is_gated_wrongly = |weapon: &&WeaponModel| match weapon.target {
            Some(target) if target.fewest != Hits::Never => {
                target.most != Hits::Never && loss(&weapon.doses.weakest, &trial) == 0.0
            }
            _ => is_barred(weapon),
        };
        let lost: u32 = weapons.iter().filter(is_gated_wrongly).map(WeaponModel::weight).sum();
        (lost, (minimum - old.min_damage_threshold).abs().to_bits())
    });
    minimums.truncate(MOST_MINIMUMS);
    minimums
}

/// The old maximum threshold, the caps that meet the hardest weapon's target at each likely Health,
/// and those around each weapon's own amount. A cap under a blast's weakest dose makes all spots alike.
fn maximums_to_try(old: &Material, weapons: &[WeaponModel]) -> Vec<f32> {
    let counted = Vec::from_iter(weapons.iter().filter_map(|own| Some((own, own.aimed_count()?))));
    let strength = |weapon: &WeaponModel| ungated_loss(&weapon.doses.weakest);

    let mut maximums = Vec::new();
    if let Some(&(hardest, hardest_count)) =
        counted.iter().max_by(|(a, _), (b, _)| strength(a).total_cmp(&strength(b)))
    {
        let shares: f64 = hardest.doses.weakest.iter().map(|dose| dose.share).sum();
        let healths = counted.iter().map(|(weapon, count)| strength(weapon) * (count - 0.5));
        for health in healths.chain([old.health.into()]) {
            let cap = health / (shares * (hardest_count - 0.5));
            maximums.push(round_within(cap, 0.05 / hardest_count));
        }
        maximums.push(round_within(hardest.full_damage, 1e-4));
    }
    for dose in counted.iter().flat_map(|(weapon, _)| &weapon.doses.weakest) {
        maximums.push(round_within(dose.amount, 1e-4));
        maximums.push(round_within(0.8 * dose.amount, 0.02));
    }
    // A minimum that shuts a weapon out needs a maximum that is not below it.
    let shut_out =
        weapons.iter().filter(|weapon| weapon.target.is_some() && weapon.aimed_count().is_none());
    let above_old = shut_out
        .map(|weapon| 1.04 * weapon.full_damage)
        .filter(|&cap| cap > old.max_damage_threshold.into());
    maximums.extend(above_old.map(|cap| round_within(cap, 0.002)));

    maximums.retain(|maximum| maximum.is_normal());
    maximums.push(old.max_damage_threshold);
    maximums.sort_by(f32::total_cmp);
    maximums.dedup();
    maximums
}
