//! Finds the values with which a material meets its targets, and checks them with runs.

use super::{
    BalanceRow, HitCounter, Hits,
    conflicts::explain_conflicts,
    hit_counter::{Specimen, aim_at, all_stand},
    model::{self, WeaponModel},
};
use crate::{
    document::Weapon,
    figures::{MedianAndRange, rounded},
    material::{Material, RuleSet},
    sim::{SetupError, loosening_falloff},
    study::runner::parallel_map,
};

/// How often the weapons' models are corrected by what the runs show, at most.
const MOST_ROUNDS: usize = 6;
/// The minimum threshold stays this factor above the heaviest load on any seed.
const LOAD_CLEARANCE: f64 = 1.02;
/// To meet a projectile's target, the divider is halved or doubled up to this many times.
const MOST_DOUBLINGS: i32 = 12;

/// The nearest that a material can come to its targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub old: Material,
    /// The material with its new values, and the hits that it takes.
    pub row: BalanceRow,
    /// Sentences on why some targets are still missed.
    pub conflicts: Vec<String>,
    /// A sentence for each weapon without a target whose count changes.
    pub side_effects: Vec<String>,
}

impl HitCounter<'_> {
    /// Solves each row that misses a target. Each solution comes with the position of its row.
    pub fn solve(&self, rows: &[BalanceRow]) -> Result<Vec<(usize, Solution)>, SetupError> {
        let unmet = Vec::from_iter(rows.iter().enumerate().filter(|(_, row)| !row.meets_targets()));
        let steps = self.runner.progress.steps(unmet.len(), 1.0);
        let solutions = parallel_map(&unmet, |&(position, row)| {
            let solution = self.solve_row(row)?;
            steps.take_one();
            Ok((position, solution))
        });
        solutions.into_iter().collect()
    }

    fn solve_row(&self, start: &BalanceRow) -> Result<Solution, SetupError> {
        let specimens = self.specimens(&start.material)?;
        let lowest_minimum = self.lowest_minimum(&start.material, &specimens);
        let mut models = Vec::new();
        for (weapon, &target) in self.weapons().iter().zip(&start.targets) {
            models.push(self.model_of(weapon, target, &specimens)?);
        }

        let best = self.meet_vector_targets(start, models.clone(), lowest_minimum)?;
        let best = self.meet_projectile_targets(best, &models)?;
        Ok(Solution {
            old: start.material.clone(),
            conflicts: explain_conflicts(&best, self.weapons(), &models, lowest_minimum),
            side_effects: side_effects(start, &best, self.weapons()),
            row: best,
        })
    }

    /// Takes turns at solving the models and correcting them by runs, and returns the best row that was run.
    fn meet_vector_targets(
        &self,
        start: &BalanceRow,
        mut models: Vec<Option<WeaponModel>>,
        lowest_minimum: f64,
    ) -> Result<BalanceRow, SetupError> {
        let old = &start.material;
        let mut best = start.clone();
        let mut tried = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let vector_weapons = Vec::from_iter(models.iter().flatten().copied());
            let mut material = model::best_values(old, &vector_weapons, lowest_minimum).material;

            // With Health × divider unchanged, the material holds impacts as it did, and under the
            // engine's rules its weight too.
            let divider =
                f64::from(old.force_divider) * f64::from(old.health) / f64::from(material.health);
            if material.health != old.health && divider.is_normal() {
                material.force_divider = rounded(divider, 3) as f32;
            }
            if tried.contains(&material) || self.runner.progress.is_cancelled() {
                break;
            }
            tried.push(material.clone());

            let row = self.count_row(material, &start.targets)?;
            for (model, tally) in models.iter_mut().zip(&row.tallies) {
                if let Some(model) = model {
                    correct_model(model, &row.material, tally.median);
                }
            }
            best = better_row(best, row);
        }
        Ok(best)
    }

    fn count_row(
        &self,
        material: Material,
        targets: &[Option<Hits>],
    ) -> Result<BalanceRow, SetupError> {
        let specimens = self.specimens(&material)?;
        let tallies = self.weapons().iter().map(|weapon| self.tally(&specimens, weapon));
        let tallies = tallies.collect::<Result<_, _>>()?;
        Ok(BalanceRow { material, tallies, targets: targets.to_vec() })
    }

    /// The lowest minimum threshold with which an asset that stands now goes on standing.
    fn lowest_minimum(&self, material: &Material, specimens: &[Specimen]) -> f64 {
        if self.case.rules() != RuleSet::Documented || !all_stand(specimens) {
            return 0.0;
        }
        let demands = specimens.iter().flat_map(|specimen| &specimen.stand.demands);
        let heaviest = demands.copied().fold(0.0, f64::max);
        (LOAD_CLEARANCE * heaviest).min(material.min_damage_threshold.into())
    }

    /// `None` for a projectile, which deals no vector damage.
    fn model_of(
        &self,
        weapon: &Weapon,
        target: Option<Hits>,
        specimens: &[Specimen],
    ) -> Result<Option<WeaponModel>, SetupError> {
        let Some(damage) = weapon.force.anywhere().damage() else { return Ok(None) };

        let mut falloffs = Vec::new();
        for Specimen { case, .. } in specimens {
            let asset = self.runner.asset(&case.scenario)?;
            let hit = weapon.force.aimed(aim_at(&asset));
            let is_enough = |loose| self.goal.is_reached(loose);
            falloffs.push(loosening_falloff(asset, case.setup()?, &hit, is_enough));
        }
        let median_falloff = MedianAndRange::of(falloffs.iter().copied()).median;
        let least_falloff =
            falloffs.into_iter().filter(|&falloff| falloff > 0.0).fold(1.0, f64::min);

        Ok(Some(match self.case.rules() {
            RuleSet::Documented => WeaponModel {
                amount: damage * median_falloff,
                least_amount: damage * least_falloff,
                full_damage: damage,
                multiplier: 1.0,
                target,
            },
            // The engine applies its thresholds before the falloff.
            RuleSet::O3de => WeaponModel {
                amount: damage,
                least_amount: damage,
                full_damage: damage,
                multiplier: median_falloff,
                target,
            },
        }))
    }

    /// Impacts wear nothing down, so a projectile frees a piece at once or never. The divider decides which.
    fn meet_projectile_targets(
        &self,
        start: BalanceRow,
        models: &[Option<WeaponModel>],
    ) -> Result<BalanceRow, SetupError> {
        let missed_projectile =
            |row: &BalanceRow| row.misses().find(|&(weapon, _)| models[weapon].is_none());
        let Some((weapon, target)) = missed_projectile(&start) else { return Ok(start) };
        let sign = if start.tallies[weapon].median < target { 1 } else { -1 };

        let mut best = start.clone();
        for doublings in 1..=MOST_DOUBLINGS {
            if self.runner.progress.is_cancelled() {
                break;
            }
            let divider = f64::from(start.material.force_divider) * 2_f64.powi(sign * doublings);
            let mut material = start.material.clone();
            material.force_divider = rounded(divider, 3) as f32;

            let row = self.count_row(material, &start.targets)?;
            let stops_standing =
                row.tallies[weapon].is_weightless && !start.tallies[weapon].is_weightless;
            if stops_standing {
                break;
            }
            best = better_row(best, row);
            if missed_projectile(&best).is_none() {
                break;
            }
        }
        Ok(best)
    }
}

fn side_effects(before: &BalanceRow, after: &BalanceRow, weapons: &[Weapon]) -> Vec<String> {
    let mut sentences = Vec::new();
    let tallies = before.tallies.iter().zip(&after.tallies);
    for ((weapon, target), (old, new)) in weapons.iter().zip(&before.targets).zip(tallies) {
        if target.is_none() && old.median != new.median {
            sentences.push(format!(
                "{}, which has no target, goes from {} to {}",
                weapon.name, old.median, new.median
            ));
        }
    }
    sentences
}

/// The row that comes nearer to its targets. A tie goes to `known`.
fn better_row(known: BalanceRow, new: BalanceRow) -> BalanceRow {
    let error = |row: &BalanceRow| {
        let medians = row.tallies.iter().map(|tally| tally.median);
        model::target_error(medians.zip(row.targets.iter().copied()))
    };
    if error(&new) < error(&known) { new } else { known }
}

/// Moves the model towards the hits that were `counted`. Weight, thrown pieces and the engine's
/// creeping stress all help a weapon, and the model cannot see them.
fn correct_model(model: &mut WeaponModel, material: &Material, counted: Hits) {
    match (model.predicted_hits(material).as_number(), counted.as_number()) {
        (Some(predicted), Some(counted)) => model.multiplier *= (predicted - 0.5) / (counted - 0.5),
        (None, Some(_)) => {
            model.amount = model.full_damage;
            model.multiplier = if model.multiplier > 0.0 { model.multiplier } else { 1.0 };
        }
        (Some(_), None) => model.amount *= 0.8,
        (None, None) => {}
    }
}
