//! The output of `balance --json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{material::MaterialChangeJson, review::ReviewJson};
use crate::{
    document::{HitGoal, HitRange, Hits},
    solver::Proposal,
    study::{HitCell, HitTable},
};

/// The hits of each weapon that each material takes.
#[derive(Serialize, JsonSchema)]
pub struct BalanceJson<'a> {
    /// One cell for each material, asset and weapon. After solving, the hits are those of the new values.
    cells: Vec<HitsCellJson<'a>>,
    /// The materials that solving has changed. It is empty without `--output` or `--apply`.
    materials: Vec<MaterialChangeJson<'a>>,
    /// Why some targets are still missed after solving.
    conflicts: Vec<ConflictJson<'a>>,
    #[serde(flatten)]
    review: ReviewJson<'a>,
    /// True if every target is met.
    passed: bool,
}

/// The hits of one weapon that one material takes on one asset. A count is 1001 for more than 1000
/// hits, and `null` if no number of hits is enough.
#[derive(Serialize, JsonSchema)]
pub(super) struct HitsCellJson<'a> {
    /// The material's name.
    material: &'a str,
    /// The weapon's name.
    weapon: &'a str,
    /// The name of the scenario whose asset was fired at.
    scenario: &'a str,
    /// What the hits were counted until.
    until: GoalJson,
    /// The median count over the spots and seeds.
    hits: Option<u32>,
    /// The lowest count at any spot, on any seed.
    low: Option<u32>,
    /// The highest count at any spot, on any seed.
    high: Option<u32>,
    /// The count that is wanted, or `null` if the cell has no target.
    target: Option<TargetJson>,
    /// Whether `low` and `high` are both within the target, or `null` if the cell has no target.
    met: Option<bool>,
    /// True if the hits were counted without weight, because the asset does not stand in this material.
    weightless: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum GoalJson {
    /// The first piece is loose.
    FirstPiece,
    /// There is a hole of this diameter, in metres.
    Hole(f64),
    /// This percentage of the cover is gone.
    CoverGone(f64),
    /// This percentage of the mass is loose.
    MassLoose(f64),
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
    /// The lowest and the highest count that will do. The highest is `null` if that may be never.
    #[serde(untagged)]
    Range([Option<u32>; 2]),
}

#[derive(Serialize, JsonSchema)]
struct ConflictJson<'a> {
    /// The material's name.
    material: &'a str,
    /// Which target cannot be met, and why, in words.
    cause: &'a str,
}

impl<'a> BalanceJson<'a> {
    /// `proposal` is `None` if nothing was solved for.
    pub fn of(table: &'a HitTable, proposal: Option<&'a Proposal>) -> Self {
        let changes = proposal.iter().flat_map(|proposal| &proposal.changes);
        let conflicts = proposal.iter().flat_map(|proposal| &proposal.conflicts);
        Self {
            cells: table.cells.iter().map(HitsCellJson::of).collect(),
            materials: changes
                .map(|change| MaterialChangeJson::of(&change.old, &change.new))
                .collect(),
            conflicts: conflicts
                .map(|conflict| ConflictJson {
                    material: &conflict.subject,
                    cause: &conflict.cause,
                })
                .collect(),
            review: proposal.map(|proposal| ReviewJson::of(&proposal.review)).unwrap_or_default(),
            passed: table.passed(),
        }
    }
}

impl<'a> HitsCellJson<'a> {
    pub fn of(cell: &'a HitCell) -> Self {
        let counted = cell.tally.range();
        Self {
            material: &cell.material,
            weapon: &cell.weapon,
            scenario: &cell.scenario,
            until: match cell.question.goal {
                HitGoal::FirstPiece => GoalJson::FirstPiece,
                HitGoal::Hole(diameter) => GoalJson::Hole(diameter),
                HitGoal::CoverGone(percent) => GoalJson::CoverGone(percent),
                HitGoal::MassLoose(percent) => GoalJson::MassLoose(percent),
            },
            hits: count_of(cell.tally.median()),
            low: count_of(counted.fewest),
            high: count_of(counted.most),
            target: cell.target.map(TargetJson::of),
            met: cell.is_met(),
            weightless: cell.tally.is_weightless,
        }
    }
}

impl TargetJson {
    fn of(HitRange { fewest, most }: HitRange) -> Self {
        if fewest == most {
            count_of(fewest).map_or(Self::Never, Self::Count)
        } else {
            Self::Range([fewest, most].map(count_of))
        }
    }
}

fn count_of(hits: Hits) -> Option<u32> {
    match hits {
        Hits::Count(count) => Some(count),
        Hits::Beyond => Some(Hits::MOST + 1),
        Hits::Never => None,
    }
}
