//! The output of `balance --json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::material::MaterialChangeJson;
use crate::{
    document::Weapon,
    study::{BalanceRow, Hits, Solution},
};

/// The hits of each weapon that each material takes.
#[derive(Serialize, JsonSchema)]
pub struct BalanceJson<'a> {
    /// One cell for each material and weapon. With `--output`, the hits are those of the solved values.
    cells: Vec<HitsCellJson<'a>>,
    /// The materials that were solved for, because they missed a target. It is empty without `--output`.
    materials: Vec<MaterialChangeJson<'a>>,
    /// Why some targets are still missed after solving. It is empty without `--output`.
    conflicts: Vec<ConflictJson<'a>>,
    /// True if every target is met.
    passed: bool,
}

/// The hits of one weapon that one material takes. A count is 1001 for more than 1000 hits, and
/// `null` if no number of hits is enough.
#[derive(Serialize, JsonSchema)]
struct HitsCellJson<'a> {
    /// The material's name.
    material: &'a str,
    /// The weapon's name.
    weapon: &'a str,
    /// The median count over the seeds.
    hits: Option<u32>,
    /// The lowest count on any seed.
    low: Option<u32>,
    /// The highest count on any seed.
    high: Option<u32>,
    /// The count that is wanted, or `null` if the cell has no target.
    target: Option<TargetJson>,
    /// Whether `hits` equals the target, or `null` if the cell has no target.
    met: Option<bool>,
    /// True if the hits were counted without weight, because the asset does not stand in this material.
    weightless: bool,
}

// "Never" cannot be `null` as it is in a count, because here that means no target.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TargetJson {
    /// No number of hits should be enough.
    Never,
    /// This number of hits. 1001 stands for more than 1000.
    #[serde(untagged)]
    Count(u32),
}

#[derive(Serialize, JsonSchema)]
struct ConflictJson<'a> {
    /// The material's name.
    material: &'a str,
    /// Which targets cannot be met, and why, in words.
    cause: &'a str,
}

impl<'a> BalanceJson<'a> {
    pub fn of(rows: &'a [BalanceRow], weapons: &'a [Weapon], solutions: &'a [Solution]) -> Self {
        let mut cells = Vec::new();
        for BalanceRow { material, tallies, targets } in rows {
            for ((weapon, tally), target) in weapons.iter().zip(tallies).zip(targets) {
                cells.push(HitsCellJson {
                    material: &material.name,
                    weapon: &weapon.name,
                    hits: count_of(tally.median),
                    low: count_of(tally.low),
                    high: count_of(tally.high),
                    target: target
                        .map(|hits| count_of(hits).map_or(TargetJson::Never, TargetJson::Count)),
                    met: target.map(|hits| hits == tally.median),
                    weightless: tally.is_weightless,
                });
            }
        }

        let mut materials = Vec::new();
        let mut conflicts = Vec::new();
        for solution in solutions {
            materials.push(MaterialChangeJson::of(&solution.old, &solution.row.material));
            for cause in &solution.conflicts {
                conflicts.push(ConflictJson { material: &solution.old.name, cause });
            }
        }
        Self { cells, materials, conflicts, passed: rows.iter().all(BalanceRow::meets_targets) }
    }
}

fn count_of(hits: Hits) -> Option<u32> {
    match hits {
        Hits::Count(count) => Some(count),
        Hits::Beyond => Some(Hits::MOST + 1),
        Hits::Never => None,
    }
}
