//! Sums up the comparisons of many runs in plain words: what has changed most, and why.

use super::{
    Comparison, Difference,
    figures::{BONDS_BROKEN, OVERALL_DAMAGE},
    inputs::InputChange,
};
use crate::{
    figures::capitalised,
    study::standard_batch::{BatchRunName, StandardTest},
};

/// The summary spells out this many kinds of run, and counts the other runs.
const MOST_GROUPS: usize = 2;
/// It names this many changed inputs, and counts the others.
const MOST_CAUSES: usize = 2;

/// Runs whose changes the summary reports together, as in "Roof drops do more damage".
#[derive(Clone, Copy, PartialEq)]
enum RunGroup<'a> {
    /// One test of the standard batch, at all of its speeds.
    Test { scenario: Option<&'a str>, test: StandardTest },
    /// Any other run, by its name.
    Single(&'a str),
}

impl<'a> RunGroup<'a> {
    fn of(name: &'a str) -> Self {
        match BatchRunName::parse(name) {
            Some(BatchRunName { scenario, test, .. }) => Self::Test { scenario, test },
            None => Self::Single(name),
        }
    }
}

/// As in "Roof drops do 12 to 20 % more damage, because Car body's Health fell from 90 to 70."
/// `runs` has each run's name and comparison. Returns `None` if there are none.
pub fn comparison_summary(runs: &[(&str, &Comparison)], tolerance: f64) -> Option<String> {
    let (mut compared, uncompared): (Vec<_>, Vec<_>) =
        runs.iter().copied().partition(|(_, comparison)| comparison.is_identical.is_some());
    compared.sort_by(|(_, a), (_, b)| a.rank_against(b, tolerance));

    let mut sentences = Vec::new();
    if compared.iter().any(|(_, comparison)| !comparison.is_within(tolerance)) {
        sentences.push(changes_sentence(&compared, tolerance));
    } else if !compared.is_empty() {
        sentences.push(no_change_sentence(&compared, tolerance));
    }

    let missing = uncompared.iter().filter(|(_, comparison)| !comparison.is_later_test).count();
    match missing {
        0 => {}
        1 => sentences.push("One run is not in the baseline.".to_owned()),
        _ => sentences.push(format!("{missing} runs are not in the baseline.")),
    }
    if missing < uncompared.len() {
        sentences
            .push("The baseline has no shots or blasts; save it again to check those.".to_owned());
    }
    if sentences.is_empty() { None } else { Some(sentences.join(" ")) }
}

fn no_change_sentence(runs: &[(&str, &Comparison)], tolerance: f64) -> String {
    let is_identical = runs.iter().all(|(_, comparison)| comparison.is_identical == Some(true));
    let statement = if is_identical {
        "Nothing differs from the baseline".to_owned()
    } else {
        format!("Nothing differs from the baseline by more than its scatter and {tolerance} %")
    };
    match causes_text(runs.iter().map(|(_, comparison)| *comparison)) {
        Some(causes) => format!("{statement}, although {causes}."),
        None => format!("{statement}."),
    }
}

/// `runs` begins with the change that matters most.
fn changes_sentence(runs: &[(&str, &Comparison)], tolerance: f64) -> String {
    let changed = || runs.iter().filter(|(_, comparison)| !comparison.is_within(tolerance));
    let mut groups = Vec::new();
    for group in changed().map(|(name, _)| RunGroup::of(name)) {
        if groups.len() < MOST_GROUPS && !groups.contains(&group) {
            groups.push(group);
        }
    }

    let mut clauses = Vec::new();
    let mut spoken_of = Vec::new();
    for &group in &groups {
        let members = runs.iter().filter(|(name, _)| RunGroup::of(name) == group);
        let members = Vec::from_iter(members.map(|(_, comparison)| *comparison));
        let (change, changed_so) = group_change(&members, tolerance);
        // A side effect is worth words only if nothing plainer has changed.
        if matches!(change, GroupChange::Other(_)) && !clauses.is_empty() {
            continue;
        }
        let clause = clause_of(group, &change, changed_so.len(), members.len());
        // A scenario's name keeps its own spelling.
        let needs_capital = clauses.is_empty() && matches!(group, RunGroup::Test { .. });
        clauses.push(if needs_capital { capitalised(&clause) } else { clause });
        spoken_of.extend(changed_so);
    }

    let mut sentence = clauses.join(" and ");
    if let Some(causes) = causes_text(spoken_of.iter().copied()) {
        sentence += &format!(", because {causes}");
    }
    match changed().count() - spoken_of.len() {
        0 => sentence + ".",
        1 => sentence + ". One other run differs too.",
        others => format!("{sentence}. Another {others} runs differ too."),
    }
}

/// How a group has changed.
enum GroupChange<'a> {
    /// The new overall damage over the old, for each run in which it has changed.
    Damage(Vec<f64>),
    /// The new number of broken bonds over the old.
    Bonds(f64),
    /// Neither of those has changed. This is what has changed most.
    Other(&'a Difference),
}

/// Also returns the runs that have changed in that way. The first of `members` must have changed.
fn group_change<'a>(
    members: &[&'a Comparison],
    tolerance: f64,
) -> (GroupChange<'a>, Vec<&'a Comparison>) {
    let ratio_of = |comparison: &Comparison, what: &str| {
        comparison.beyond(tolerance).find(|difference| difference.what == what)?.ratio()
    };
    let (ratios, damaged): (Vec<f64>, Vec<&Comparison>) = members
        .iter()
        .filter_map(|&comparison| Some((ratio_of(comparison, OVERALL_DAMAGE)?, comparison)))
        .unzip();
    if !ratios.is_empty() {
        return (GroupChange::Damage(ratios), damaged);
    }

    let first = members[0];
    let is_vehicle = !first.sections.is_empty();
    let change = match ratio_of(first, BONDS_BROKEN) {
        Some(ratio) if !is_vehicle => GroupChange::Bonds(ratio),
        _ => GroupChange::Other(first.beyond(tolerance).next().unwrap_or(&first.differences[0])),
    };
    (change, vec![first])
}

/// `changed` of the group's `total` runs have changed in this way.
fn clause_of(
    group: RunGroup<'_>,
    change: &GroupChange<'_>,
    changed: usize,
    total: usize,
) -> String {
    let (subject, verb, object) = match group {
        RunGroup::Single(name) => (name.to_owned(), "takes", String::new()),
        RunGroup::Test { scenario, test } => {
            let object = scenario.map(|name| format!(" to {name}")).unwrap_or_default();
            match changed {
                _ if changed == total => (test.plural().to_owned(), "do", object),
                1 => (format!("one of {total} {}", test.plural()), "does", object),
                _ => (format!("{changed} of {total} {}", test.plural()), "do", object),
            }
        }
    };
    match change {
        GroupChange::Damage(ratios) => format!("{subject} {verb} {}{object}", damage_text(ratios)),
        GroupChange::Bonds(0.0) => format!("{subject} no longer breaks"),
        GroupChange::Bonds(f64::INFINITY) => format!("{subject} now breaks"),
        GroupChange::Bonds(ratio) => {
            let direction = if *ratio > 1.0 { "more" } else { "fewer" };
            format!("{subject} breaks {} % {direction} bonds", percent(*ratio))
        }
        GroupChange::Other(difference) => {
            let verb = if verb == "do" { "differ" } else { "differs" };
            format!(
                "{subject}{} {verb} in {}",
                object.replacen(" to ", " of ", 1),
                difference.in_words()
            )
        }
    }
}

/// As in "12 to 20 % more damage". Each ratio is a new damage over an old one.
fn damage_text(ratios: &[f64]) -> String {
    let lowest = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    let highest = ratios.iter().copied().fold(0.0, f64::max);
    let range = |near: f64, far: f64| {
        let [near, far] = [near, far].map(percent);
        if near == far { near } else { format!("{near} to {far}") }
    };
    if highest == 0.0 {
        "no damage any more".to_owned()
    } else if highest == f64::INFINITY {
        "damage where there was none".to_owned()
    } else if lowest > 1.0 {
        format!("{} % more damage", range(lowest, highest))
    } else if highest < 1.0 {
        format!("{} % less damage", range(highest, lowest))
    } else {
        format!("from {} % less to {} % more damage", percent(lowest), percent(highest))
    }
}

/// How far a ratio is from 1, in whole percent unless that would read 0.
fn percent(ratio: f64) -> String {
    let percent = 100.0 * (ratio - 1.0).abs();
    if percent < 1.0 {
        crate::figures::rounded(percent, 1).to_string()
    } else {
        format!("{percent:.0}")
    }
}

/// The inputs of these runs that have changed, with the materials first. `None` if none has.
fn causes_text<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Option<String> {
    let mut changes: Vec<&InputChange> = Vec::new();
    for change in comparisons.flat_map(|comparison| &comparison.changed_inputs) {
        if !changes.contains(&change) {
            changes.push(change);
        }
    }
    changes.sort_by_key(|change| !change.is_of_a_material());

    let (first, others) = changes.split_first()?;
    if changes.len() > MOST_CAUSES {
        return Some(format!("{} and {} other inputs changed", first.in_words(), others.len()));
    }
    Some(Vec::from_iter(changes.iter().map(|change| change.in_words())).join(" and "))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::study::baseline::{Baseline, RunRecord};

    /// A vehicle's run with this overall damage, or a wall's if there is none.
    fn record(name: &str, damage: Option<f64>, broken: u32, health: u32) -> RunRecord {
        let cell = json!({ "sectionBeamDamage": 0, "sectionCollisionDamage": 0 });
        let assessment = damage.map(|damage| json!({ "sections": vec![cell; 27], "overallDamage": damage, "damageName": "Minor" }));
        let run = json!({
            "scenario": name, "bonds_broken": broken, "pieces": 1, "mean_health": 1,
            "hash": format!("{damage:?} {broken}"), "assessment": assessment,
            "inputs": { "Material Car body": { "Health": health.to_string() } },
        });
        serde_json::from_value(run).unwrap()
    }

    /// A run's name, and its overall damage and its broken bonds before and after the edit.
    type EditedRun = (&'static str, Option<[f64; 2]>, [u32; 2]);

    fn summary(runs: &[EditedRun]) -> String {
        let records = |side: usize, health: u32| {
            Vec::from_iter(runs.iter().map(|(name, damage, broken)| {
                record(name, damage.map(|damage| damage[side]), broken[side], health)
            }))
        };
        let baseline = Baseline { runs: records(0, 90) };
        let comparisons = Vec::from_iter(records(1, 70).iter().map(|new| baseline.compare(new)));
        let names = runs.iter().map(|&(name, ..)| name);
        comparison_summary(&Vec::from_iter(names.zip(&comparisons)), 5.0).unwrap()
    }

    #[test]
    fn a_kind_of_crash_is_told_with_its_range_and_its_cause() {
        let roofs = [
            ("Roof drop, 15 km/h", Some([100.0, 112.0]), [0, 0]),
            ("Roof drop, 50 km/h", Some([1000.0, 1200.0]), [0, 0]),
            ("Rear, 50 km/h", Some([1000.0, 1010.0]), [0, 0]),
        ];
        assert_eq!(
            summary(&roofs),
            "Roof drops do 12 to 20 % more damage, because Car body's Health fell from 90 to 70."
        );
        assert_eq!(
            summary(&roofs[2..]),
            "Nothing differs from the baseline by more than its scatter and 5 %, although Car body's Health fell from 90 to 70."
        );
    }

    #[test]
    fn damage_outranks_a_larger_change_in_a_figure_that_no_player_sees() {
        let runs = [
            ("van, Pole, 15 km/h", Some([100.0, 100.0]), [1, 2]),
            ("van, Rear, 15 km/h", Some([100.0, 100.0]), [0, 0]),
            ("van, Rear, 50 km/h", Some([1000.0, 900.0]), [0, 0]),
        ];
        let text = summary(&runs);
        assert!(
            text.starts_with("One of 2 rear crashes does 10 % less damage to van, because"),
            "{text}"
        );
        let alone = summary(&runs[..1]);
        assert!(
            alone.starts_with("Pole crashes of van differ in bonds broken (1 → 2),"),
            "{alone}"
        );
    }

    #[test]
    fn other_assets_are_told_by_their_bonds_and_further_runs_are_counted() {
        let runs =
            [("fence", None, [100, 90]), ("wall", None, [100, 130]), ("house", None, [0, 4])];
        let text = summary(&runs);
        assert!(
            text.starts_with("house now breaks and wall breaks 30 % more bonds, because"),
            "{text}"
        );
        assert!(text.ends_with(". One other run differs too."), "{text}");
    }
}
