//! What a change of materials does to the goals of every scenario.

use std::ops::Range;

use crate::{
    document::{HitGoal, HitRange},
    material::Material,
    sim::SetupError,
    study::{Case, HitCell, HitTable, ProjectGoals, Runner, TABLE_SEEDS, parallel_map, stand_text},
};

/// The seeds that no step has solved on, counted from each scenario's own.
const UNTRIED_SEEDS: Range<u32> = 8..12;

/// What a proposal would cost, as sentences for the user.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// The goals that hold today, and would not.
    pub broken: Vec<String>,
    /// The counts without a target that change, and the targets that further seeds miss.
    pub side_effects: Vec<String>,
}

impl Review {
    pub(super) fn of(
        before: &ProjectGoals,
        after: &ProjectGoals,
        runner: &Runner<'_>,
    ) -> Result<Self, SetupError> {
        let mut review = Self::default();
        for position in changed_materials(before, after) {
            let shown = Some(HitGoal::FirstPiece);
            let new_row = HitTable::count_row(after, position, shown, TABLE_SEEDS, runner);
            if let Some(former) = former_position(&after.library.materials[position], before) {
                let old_row = HitTable::count_row(before, former, shown, TABLE_SEEDS, runner);
                review.compare_hits(&old_row, &new_row);
            }

            let untried = HitTable::count_row(after, position, None, UNTRIED_SEEDS, runner);
            for lost in lost_targets(&new_row, &untried) {
                review.side_effects.push(format!("{lost}, on seeds that the table does not cover"));
            }
        }
        review.broken.extend(broken_in_scenarios(before, after, runner)?);
        Ok(review)
    }

    /// Compares a material's row of the table with the row that it had.
    fn compare_hits(&mut self, old_row: &HitTable, new_row: &HitTable) {
        self.broken.extend(lost_targets(old_row, new_row));

        let mut changes: Vec<(String, Vec<&str>)> = Vec::new();
        for (old, new) in pairs(old_row, new_row) {
            let HitCell { material, weapon, scenario, .. } = new;
            if new.tally.is_weightless && !old.tally.is_weightless {
                let change = format!("{material} no longer carries its own weight");
                add_scenario(&mut changes, change, scenario);
            }
            if new.target.is_none() && old.tally.median() != new.tally.median() {
                let (from, to) = (old.tally.median(), new.tally.median());
                let change = format!("{material} against {weapon} goes from {from} to {to}");
                add_scenario(&mut changes, change, scenario);
            }
        }
        for (change, scenarios) in changes {
            self.side_effects.push(format!("{change}, on {}", scenarios.join(", ")));
        }
    }
}

/// Whether every target that `before` meets is met by `after` too.
pub(super) fn keeps_targets(
    before: &ProjectGoals,
    after: &ProjectGoals,
    runner: &Runner<'_>,
) -> bool {
    changed_materials(before, after).all(|position| {
        let row_in = |goals| HitTable::count_row(goals, position, None, TABLE_SEEDS, runner);
        let new_row = row_in(after);
        new_row.misses().next().is_none() || lost_targets(&row_in(before), &new_row).is_empty()
    })
}

/// The positions in `after` of the materials that are new, or have other values.
fn changed_materials(before: &ProjectGoals, after: &ProjectGoals) -> impl Iterator<Item = usize> {
    (0..after.library.materials.len()).filter(|&position| {
        let new = &after.library.materials[position];
        before.library.by_id(new.id).is_none_or(|old| !old.behaves_like(new))
    })
}

/// A new variant is compared with its parent.
fn former_position(material: &Material, before: &ProjectGoals) -> Option<usize> {
    let library = &before.library;
    let parent = || library.by_id(material.variant.as_ref()?.parent);
    library.materials.element_offset(library.by_id(material.id).or_else(parent)?)
}

/// The old and the new cell of each asset and question that both tables have.
fn pairs<'a>(
    old: &'a HitTable,
    new: &'a HitTable,
) -> impl Iterator<Item = (&'a HitCell, &'a HitCell)> {
    new.cells.iter().filter_map(|cell| {
        let is_same =
            |own: &&HitCell| own.question == cell.question && own.scenario == cell.scenario;
        Some((old.cells.iter().find(is_same)?, cell))
    })
}

fn lost_targets(old: &HitTable, new: &HitTable) -> Vec<String> {
    let was_met = |old: &HitCell, target: HitRange| target.includes(old.tally.range());
    pairs(old, new)
        .filter(|(old, new)| {
            new.is_met() == Some(false) && new.target.is_some_and(|target| was_met(old, target))
        })
        .map(|(_, new)| format!("{}: {}", new.title(), new.observed()))
        .collect()
}

fn add_scenario<'a>(changes: &mut Vec<(String, Vec<&'a str>)>, change: String, scenario: &'a str) {
    match changes.iter_mut().find(|(known, _)| *known == change) {
        Some((_, scenarios)) if scenarios.contains(&scenario) => {}
        Some((_, scenarios)) => scenarios.push(scenario),
        None => changes.push((change, vec![scenario])),
    }
}

/// The assets that would no longer stand, and the expectations that would no longer hold.
pub(super) fn broken_in_scenarios(
    before: &ProjectGoals,
    after: &ProjectGoals,
    runner: &Runner<'_>,
) -> Result<Vec<String>, SetupError> {
    // A scenario that cannot be run today has no goal that holds.
    let is_affected = |(old, new): &(Case, Case)| {
        old.setups().is_ok_and(|setups| new.setups().ok() != Some(setups))
    };
    let affected = Vec::from_iter(before.cases().zip(after.cases()).filter(is_affected));
    let steps = runner.progress.steps(affected.len(), 0.9);
    let by_scenario = parallel_map(&affected, |(old, new)| {
        let broken = broken_in(old, new, runner);
        steps.take_one();
        broken
    });
    Ok(by_scenario.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

fn broken_in(old: &Case, new: &Case, runner: &Runner<'_>) -> Result<Vec<String>, SetupError> {
    let name = &new.name;
    let mut broken = Vec::new();

    // A scenario whose objects cannot be cut or placed has no goal that holds.
    if runner.objects(new).is_err() {
        return Ok(broken);
    }
    for object in new.by_distinct_object() {
        let stand = runner.stand_in_still_air(&object)?;
        let before = old.with_active(object.scenario.active());
        if !stand.holds() && runner.stand_in_still_air(&before)?.holds() {
            let verdict = stand_text(&stand, object.scenario.family());
            broken.push(format!("{}: {verdict}", object.name_with_object()));
        }
    }

    if !new.scenario.expectations.is_empty() && runner.first_miss(new)?.is_some() {
        let findings_before = runner.outcome(old, None)?.findings;
        for (expectation, result) in runner.outcome(new, None)?.findings {
            let has_held =
                findings_before.iter().any(|(own, then)| *own == expectation && then.passed());
            if has_held && !result.passed() {
                broken.push(format!("{name}: {expectation} ({})", result.observed));
            }
        }
    }
    Ok(broken)
}
