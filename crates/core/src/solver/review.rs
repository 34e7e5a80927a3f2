//! What a change of materials does to the goals of every scenario.

use std::ops::Range;

use crate::{
    document::{HitGoal, HitRange},
    material::Material,
    sim::{Setup, SetupError},
    study::{
        Case, HitCell, HitTable, ProjectGoals, Runner, TABLE_SEEDS, count_hits, parallel_map,
        stand_text,
    },
};

/// The seeds that no step has solved on, counted from each scenario's own.
const UNTRIED_SEEDS: Range<u32> = 8..12;

/// Each entry is a sentence.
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
            review.compare_hits(before, after, position, runner);
            review.try_further_seeds(after, position, runner);
        }
        review.broken.extend(broken_in_scenarios(before, after, runner)?);
        Ok(review)
    }

    /// Compares the row of the material at `position` of `after` with the row that it had.
    fn compare_hits(
        &mut self,
        before: &ProjectGoals,
        after: &ProjectGoals,
        position: usize,
        runner: &Runner<'_>,
    ) {
        let shown = Some(HitGoal::FirstPiece);
        let Some(former) = former_position(&after.library.materials[position], before) else {
            return;
        };
        let old_row = row(before, former, shown, TABLE_SEEDS, runner);
        let new_row = row(after, position, shown, TABLE_SEEDS, runner);
        self.broken.extend(lost_targets(&old_row, &new_row));

        let mut changes: Vec<(String, Vec<&str>)> = Vec::new();
        for (old, new) in pairs(&old_row, &new_row) {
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

    fn try_further_seeds(&mut self, after: &ProjectGoals, position: usize, runner: &Runner<'_>) {
        let tried = row(after, position, None, TABLE_SEEDS, runner);
        let untried = row(after, position, None, UNTRIED_SEEDS, runner);
        for lost in lost_targets(&tried, &untried) {
            self.side_effects.push(format!("{lost}, on seeds that the table does not cover"));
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
        let new_row = row(after, position, None, TABLE_SEEDS, runner);
        new_row.misses().next().is_none()
            || lost_targets(&row(before, position, None, TABLE_SEEDS, runner), &new_row).is_empty()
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

fn row(
    goals: &ProjectGoals,
    position: usize,
    shown: Option<HitGoal>,
    seeds: Range<u32>,
    runner: &Runner<'_>,
) -> HitTable {
    let mut table = HitTable::default();
    let questions = goals.questions(position, shown);
    if !questions.is_empty() {
        let subjects = goals.subjects(position);
        let tallies = count_hits(&subjects, &questions, seeds, runner);
        table.add_row(goals, position, &questions, subjects.iter().zip(tallies));
    }
    table
}

/// Each cell of `new` that `old` has too, after that one.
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
    let is_affected =
        |(old, new): &(Case, Case)| old.setup().is_ok_and(|setup| new.setup().ok() != Some(setup));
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
    let in_still_air = |setup: &Setup| setup.in_still_air(Setup::STANDING_TIME);
    let name = &new.name;
    let mut broken = Vec::new();

    // An asset that cannot be cut has no goal that holds.
    let Ok(stand) = runner.stand(new, in_still_air) else { return Ok(broken) };
    if !stand.holds() && runner.stand(old, in_still_air)?.holds() {
        broken.push(format!("{name}: {}", stand_text(&stand, &new.scenario.family)));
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
