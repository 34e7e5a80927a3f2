//! The table of materials against weapons, as text.

use super::fit::changes_text;
use crate::{
    document::Weapon,
    study::{BalanceRow, HitTally, Hits, Solution},
};

pub const WEIGHTLESS: &str =
    "The asset does not stand in this material, so its hits are counted without weight";

/// The footnote for a cell that is "never" on only some seeds.
const NEVER_ON_SOME_SEEDS: &str = "Where a range ends in never, the hit is too weak at the farthest bond of the \
    chunk on some seeds. More chunks or a larger radius steady it.";

/// The range of counts over the seeds. `None` if the seeds agree.
pub fn range_text(tally: &HitTally) -> Option<String> {
    if tally.low == tally.high { None } else { Some(format!("{} to {}", tally.low, tally.high)) }
}

/// A line for each target that is missed, with the count that the cell has instead.
pub fn misses_text(row: &BalanceRow, weapons: &[Weapon]) -> Vec<String> {
    let line = |(weapon, target): (usize, Hits)| {
        format!(
            "{} against {}: {}, not {target}",
            row.material.name, weapons[weapon].name, row.tallies[weapon].median
        )
    };
    row.misses().map(line).collect()
}

/// The table with its footnotes, the solutions' changes, and the targets that are missed.
pub fn balance_text(rows: &[BalanceRow], weapons: &[Weapon], solutions: &[Solution]) -> String {
    let mut paragraphs = vec![table_text(rows, weapons)];
    if rows.iter().any(is_weightless) {
        paragraphs.push(format!("* {WEIGHTLESS}."));
    }
    let mut tallies = rows.iter().flat_map(|row| &row.tallies);
    if tallies.any(|tally| tally.high == Hits::Never && tally.low != Hits::Never) {
        paragraphs.push(NEVER_ON_SOME_SEEDS.to_owned());
    }

    for Solution { old, row, conflicts, side_effects } in solutions {
        let mut text = changes_text(old, &row.material);
        for sentence in conflicts.iter().chain(side_effects) {
            text += &format!("\n  {sentence}.");
        }
        paragraphs.push(text);
    }

    let targets = rows.iter().flat_map(|row| &row.targets).flatten().count();
    if targets > 0 {
        let misses = rows.iter().flat_map(|row| misses_text(row, weapons));
        let mut lines = Vec::from_iter(misses.map(|miss| format!("MISSED  {miss}")));
        lines.push(format!("Targets met: {} of {targets}", targets - lines.len()));
        paragraphs.push(lines.join("\n"));
    }
    paragraphs.join("\n\n")
}

fn is_weightless(row: &BalanceRow) -> bool {
    row.tallies.iter().any(|tally| tally.is_weightless)
}

fn table_text(rows: &[BalanceRow], weapons: &[Weapon]) -> String {
    const COLUMN_GAP: usize = 3;

    let mut header = vec![String::new()];
    header.extend(weapons.iter().map(|weapon| weapon.name.clone()));
    let mut table = vec![header];
    for row in rows {
        let footnote = if is_weightless(row) { " *" } else { "" };
        let mut cells = vec![format!("{}{footnote}", row.material.name)];
        cells.extend(row.tallies.iter().map(|tally| match range_text(tally) {
            Some(range) => format!("{} ({range})", tally.median),
            None => tally.median.to_string(),
        }));
        table.push(cells);
    }

    let width_of = |column: usize| {
        table.iter().map(|cells| cells[column].chars().count() + COLUMN_GAP).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..=weapons.len()).map(width_of));
    let mut lines = Vec::new();
    for cells in &table {
        let line: String =
            cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}
