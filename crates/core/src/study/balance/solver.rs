//! Finds a material's values for its targets, and tries them.

use super::{
    BalanceRow, Hits, Range, conflicts,
    model::{self, Strike},
    range::{Specimens, spot_on},
};
use crate::{
    document::Weapon,
    figures::{Spread, rounded},
    material::{Material, RuleSet},
    sim::{SetupError, loosening_falloff},
    study::runner::side_by_side,
};

/// How often the model is corrected by what the runs show, at most.
const ROUNDS: usize = 6;
/// The minimum stays this far above the heaviest load of the seeds.
const CLEARANCE: f64 = 1.02;
/// For a projectile the divider is halved or doubled up to so many times.
const DOUBLINGS: i32 = 12;

/// The nearest that a material can come to its targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub old: Material,
    pub row: BalanceRow,
    /// Why some targets are still missed.
    pub conflicts: Vec<String>,
    /// How cells without a target change.
    pub side_effects: Vec<String>,
}

impl Range<'_> {
    /// One for each row that misses a target, with that row's position.
    pub fn solve(&self, rows: &[BalanceRow]) -> Result<Vec<(usize, Solution)>, SetupError> {
        let missing =
            Vec::from_iter(rows.iter().enumerate().filter(|(_, it)| it.misses().next().is_some()));
        let steps = self.runner.progress.steps(missing.len(), 1.0);
        let solve = |&(index, row): &(usize, &BalanceRow)| {
            self.solve_one(row).map(|it| (index, it)).inspect(|_| steps.take_one())
        };
        side_by_side(&missing, solve).into_iter().collect()
    }

    fn solve_one(&self, start: &BalanceRow) -> Result<Solution, SetupError> {
        let old = &start.material;
        let specimens = self.specimens(old)?;
        let floor = self.floor(old, &specimens);
        // By weapon; a projectile has none.
        let strikes = self
            .weapons()
            .iter()
            .zip(&start.targets)
            .map(|(it, &target)| self.strike(it, target, &specimens));
        let strikes: Vec<Option<Strike>> = strikes.collect::<Result<_, _>>()?;

        let (mut best, mut corrected, mut tried) = (start.clone(), strikes.clone(), Vec::new());
        for _ in 0..ROUNDS {
            let (mut material, _) =
                model::nearest(old, &Vec::from_iter(corrected.iter().flatten().copied()), floor);
            // It holds impacts as it did, and under the engine's rules its weight too.
            let divider =
                f64::from(old.force_divider) * f64::from(old.health) / f64::from(material.health);
            if material.health != old.health && divider.is_normal() {
                material.force_divider = rounded(divider, 3) as f32;
            }
            if tried.contains(&material) || self.runner.progress.is_cancelled() {
                break;
            }
            tried.push(material.clone());
            let row = self.row_of(material, start)?;
            for (strike, tally) in corrected.iter_mut().zip(&row.tallies) {
                strike.iter_mut().for_each(|it| correct(it, &row.material, tally.median));
            }
            best = nearer(best, row);
        }
        best = self.with_projectiles_met(best, &strikes)?;
        let conflicts = conflicts::of(&best, self.weapons(), &strikes, floor);
        let cells = start.tallies.iter().zip(&best.tallies).zip(&start.targets).zip(self.weapons());
        let side_effects = cells
            .filter(|(((was, now), target), _)| target.is_none() && was.median != now.median)
            .map(|(((was, now), _), weapon)| {
                format!(
                    "{}, which has no target, goes from {} to {}",
                    weapon.name, was.median, now.median
                )
            })
            .collect();
        Ok(Solution { old: old.clone(), row: best, conflicts, side_effects })
    }

    fn row_of(&self, material: Material, like: &BalanceRow) -> Result<BalanceRow, SetupError> {
        let specimens = self.specimens(&material)?;
        let tallies =
            self.weapons().iter().map(|it| self.tally(&specimens, it)).collect::<Result<_, _>>()?;
        Ok(BalanceRow { material, tallies, targets: like.targets.clone() })
    }

    /// The least minimum threshold with which an asset that stands now goes on standing.
    fn floor(&self, material: &Material, specimens: &Specimens) -> f64 {
        let demands = specimens.0.iter().flat_map(|(_, stand)| &stand.demands).copied();
        match self.case.rules() {
            RuleSet::Documented if specimens.stand() => {
                (CLEARANCE * demands.fold(0.0, f64::max)).min(material.min_damage_threshold.into())
            }
            _ => 0.0,
        }
    }

    fn strike(
        &self,
        weapon: &Weapon,
        target: Option<Hits>,
        specimens: &Specimens,
    ) -> Result<Option<Strike>, SetupError> {
        let Some(damage) = weapon.force.anywhere().damage() else { return Ok(None) };
        let mut falloffs = Vec::new();
        for (case, _) in &specimens.0 {
            let asset = self.runner.asset(&case.scenario)?;
            let hit = weapon.force.aimed(spot_on(&asset));
            falloffs
                .push(loosening_falloff(asset, case.setup()?, &hit, |it| self.goal.is_reached(it)));
        }
        let median = Spread::of(falloffs.iter().copied()).median;
        let least = falloffs.into_iter().filter(|&it| it > 0.0).fold(1.0, f64::min);
        Ok(Some(match self.case.rules() {
            RuleSet::Documented => Strike {
                amount: damage * median,
                doubtful: [damage * least, damage],
                effect: 1.0,
                target,
            },
            // The engine applies its thresholds before the falloff.
            RuleSet::O3de => {
                Strike { amount: damage, doubtful: [damage; 2], effect: median, target }
            }
        }))
    }

    /// Impacts wear nothing down, so a projectile frees a piece at once or never. The divider decides.
    fn with_projectiles_met(
        &self,
        start: BalanceRow,
        strikes: &[Option<Strike>],
    ) -> Result<BalanceRow, SetupError> {
        let missed = |row: &BalanceRow| row.misses().find(|&(weapon, _)| strikes[weapon].is_none());
        let Some((weapon, target)) = missed(&start) else { return Ok(start) };
        let sign = if start.tallies[weapon].median < target { 1 } else { -1 };
        let mut best = start.clone();
        for doublings in (1..=DOUBLINGS).take_while(|_| !self.runner.progress.is_cancelled()) {
            let force_divider =
                rounded(f64::from(start.material.force_divider) * 2_f64.powi(sign * doublings), 3)
                    as f32;
            let row = self.row_of(Material { force_divider, ..start.material.clone() }, &start)?;
            if row.tallies[weapon].is_weightless && !start.tallies[weapon].is_weightless {
                break;
            }
            best = nearer(best, row);
            if missed(&best).is_none() {
                break;
            }
        }
        Ok(best)
    }
}

/// `known`, unless `new` misses by less.
fn nearer(known: BalanceRow, new: BalanceRow) -> BalanceRow {
    let miss = |row: &BalanceRow| {
        model::miss(row.tallies.iter().map(|it| it.median).zip(row.targets.iter().copied()))
    };
    if miss(&new) < miss(&known) { new } else { known }
}

/// Weight, thrown pieces and the engine's creeping stress help a weapon, which the model cannot see.
fn correct(strike: &mut Strike, material: &Material, counted: Hits) {
    match (strike.hits(material).number(), counted.number()) {
        (Some(foreseen), Some(counted)) => strike.effect *= (foreseen - 0.5) / (counted - 0.5),
        (None, Some(_)) => {
            strike.amount = strike.doubtful[1];
            strike.effect = if strike.effect > 0.0 { strike.effect } else { 1.0 };
        }
        (Some(_), None) => strike.amount *= 0.8,
        (None, None) => {}
    }
}
