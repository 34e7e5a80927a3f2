//! The table of materials against weapons, as text.

use crate::{
    document::{HitGoal, Hits},
    study::{HitCell, HitTable},
};

pub const WEIGHTLESS: &str =
    "An asset does not stand in this material, so its hits are counted without weight";

/// The footnote for a cell that is "never" at only some spots.
const NEVER_AT_SOME_SPOTS: &str = "Where a range ends in never, the hit is too weak at the farthest bond \
    of some chunks. A bullet, more chunks or a larger radius steady it.";

/// A grid for each goal with the footnotes, and then the targets' verdict.
pub fn balance_text(table: &HitTable) -> String {
    let mut goals = Vec::new();
    for cell in &table.cells {
        if !goals.contains(&cell.question.goal) {
            goals.push(cell.question.goal);
        }
    }
    let mut paragraphs = Vec::from_iter(goals.into_iter().map(|goal| grid_text(table, goal)));

    if table.cells.iter().any(|cell| cell.tally.is_weightless) {
        paragraphs.push(format!("* {WEIGHTLESS}."));
    }
    let first_pieces = table.cells.iter().filter(|cell| cell.question.goal.is_first_piece());
    let mut ranges = first_pieces.map(|cell| cell.tally.range());
    if ranges.any(|range| range.most == Hits::Never && range.fewest != Hits::Never) {
        paragraphs.push(NEVER_AT_SOME_SPOTS.to_owned());
    }
    paragraphs.extend(targets_text(table));
    paragraphs.join("\n\n")
}

/// A line for each miss, and the score. `None` if there are no targets.
pub(super) fn targets_text(table: &HitTable) -> Option<String> {
    let score = score_text(table)?;
    let miss_line = |cell: &HitCell| format!("MISSED  {}: {}", cell.title(), cell.observed());
    let mut lines = Vec::from_iter(table.misses().map(miss_line));
    lines.push(score);
    Some(lines.join("\n"))
}

/// As in "Targets met: 28 of 30". `None` if there are no targets.
pub fn score_text(table: &HitTable) -> Option<String> {
    let (met, total) = table.score();
    if total == 0 { None } else { Some(format!("Targets met: {met} of {total}")) }
}

/// A row for each material, whose counts are the range over all of its assets.
fn grid_text(table: &HitTable, goal: HitGoal) -> String {
    let cells = Vec::from_iter(table.cells.iter().filter(|cell| cell.question.goal == goal));
    let mut columns = Vec::from_iter(cells.iter().map(|cell| (cell.question.weapon, *cell)));
    columns.sort_by_key(|&(weapon, _)| weapon);
    columns.dedup_by_key(|&mut (weapon, _)| weapon);

    let mut header = vec![String::new()];
    header.extend(columns.iter().map(|(_, cell)| cell.weapon.clone()));
    header.push("Counted on".to_owned());
    let mut rows = vec![header];
    for row in cells.chunk_by(|a, b| a.position == b.position) {
        let mut texts = vec![row[0].material.clone()];
        for (_, column) in &columns {
            let range = table.range_of(row[0].position, column.question);
            texts.push(range.map(|range| range.to_string()).unwrap_or_default());
        }
        let asset_name = |asset: &[&HitCell]| {
            let footnote = if asset[0].tally.is_weightless { " *" } else { "" };
            format!("{}{footnote}", asset[0].scenario)
        };
        let assets = row.chunk_by(|a, b| a.scenario == b.scenario).map(asset_name);
        texts.push(Vec::from_iter(assets).join(", "));
        rows.push(texts);
    }
    format!("Hits until {goal}\n{}", aligned(&rows))
}

/// All rows have the same length.
fn aligned(rows: &[Vec<String>]) -> String {
    const COLUMN_GAP: usize = 3;

    let width_of = |column: usize| {
        rows.iter().map(|cells| cells[column].chars().count() + COLUMN_GAP).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..rows[0].len()).map(width_of));
    let mut lines = Vec::new();
    for cells in rows {
        let line: String =
            cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}
