//! The table of materials against weapons, in words and as JSON.

use serde_json::{Value, json};

use super::fit::{changes_json, changes_text};
use crate::{
    document::Weapon,
    study::{BalanceRow, Hits, Solution, Tally},
};

pub const WEIGHTLESS: &str =
    "The asset does not stand in this material, so its hits are counted without weight";

const SPLIT: &str = "Where a range ends in never, the hit is too weak at the farthest bond of the chunk on some seeds. \
                     More chunks or a larger radius steady it.";

/// The range over the seeds, unless they agree.
pub fn range_text(tally: &Tally) -> Option<String> {
    (tally.low != tally.high).then(|| format!("{} to {}", tally.low, tally.high))
}

/// Each target that is missed, with what the cell has instead.
pub fn misses_text(row: &BalanceRow, weapons: &[Weapon]) -> Vec<String> {
    let miss = |(weapon, target): (usize, Hits)| {
        format!(
            "{} against {}: {}, not {target}",
            row.material.name, weapons[weapon].name, row.tallies[weapon].median
        )
    };
    row.misses().map(miss).collect()
}

pub fn balance_text(rows: &[BalanceRow], weapons: &[Weapon], solutions: &[Solution]) -> String {
    let is_weightless = |row: &BalanceRow| row.tallies.iter().any(|it| it.is_weightless);
    let cell = |tally: &Tally| {
        format!(
            "{}{}",
            tally.median,
            range_text(tally).map(|it| format!(" ({it})")).unwrap_or_default()
        )
    };
    let line = |row: &BalanceRow| -> Vec<String> {
        let name = format!("{}{}", row.material.name, if is_weightless(row) { " *" } else { "" });
        std::iter::once(name).chain(row.tallies.iter().map(cell)).collect()
    };
    let header =
        std::iter::once(String::new()).chain(weapons.iter().map(|it| it.name.clone())).collect();
    let lines: Vec<Vec<String>> = std::iter::once(header).chain(rows.iter().map(line)).collect();
    let widths =
        Vec::from_iter((0..=weapons.len()).map(|column| {
            lines.iter().map(|it| it[column].chars().count() + 3).max().unwrap_or(0)
        }));
    let padded = |cells: &Vec<String>| {
        let line: String =
            cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}")).collect();
        line.trim_end().to_owned()
    };

    let mut blocks = vec![Vec::from_iter(lines.iter().map(padded)).join("\n")];
    blocks.extend(rows.iter().any(is_weightless).then(|| format!("* {WEIGHTLESS}.")));
    let is_split = |it: &Tally| it.high == Hits::Never && it.low != Hits::Never;
    blocks.extend(rows.iter().flat_map(|it| &it.tallies).any(is_split).then(|| SPLIT.to_owned()));
    for Solution { old, row, conflicts, side_effects } in solutions {
        let conflicts: String =
            conflicts.iter().chain(side_effects).map(|it| format!("\n  {it}.")).collect();
        blocks.push(changes_text(old, &row.material) + &conflicts);
    }
    let targets = rows.iter().flat_map(|it| &it.targets).flatten().count();
    if targets > 0 {
        let misses = Vec::from_iter(rows.iter().flat_map(|it| misses_text(it, weapons)));
        let listed: String = misses.iter().map(|it| format!("MISSED  {it}\n")).collect();
        blocks.push(format!("{listed}Targets met: {} of {targets}", targets - misses.len()));
    }
    blocks.join("\n\n")
}

/// One more than the limit stands for any count past it.
fn hits_json(hits: Hits) -> Value {
    match hits {
        Hits::Count(count) => count.into(),
        Hits::Beyond => (Hits::MOST + 1).into(),
        Hits::Never => Value::Null,
    }
}

pub fn balance_json(rows: &[BalanceRow], weapons: &[Weapon], solutions: &[Solution]) -> Value {
    let mut cells = Vec::new();
    for BalanceRow { material, tallies, targets } in rows {
        for ((weapon, tally), target) in weapons.iter().zip(tallies).zip(targets) {
            cells.push(json!({
                "material": material.name,
                "weapon": weapon.name,
                "hits": hits_json(tally.median),
                "low": hits_json(tally.low),
                "high": hits_json(tally.high),
                // Here `null` is taken for a cell with no target.
                "target": target.map(|it| if it == Hits::Never { "never".into() } else { hits_json(it) }),
                "met": target.map(|it| it == tally.median),
                "weightless": tally.is_weightless,
            }));
        }
    }
    let conflicts = solutions.iter().flat_map(|it| {
        it.conflicts.iter().map(|cause| json!({ "material": it.old.name, "cause": cause }))
    });
    json!({
        "cells": cells,
        "materials": solutions.iter().map(|it| changes_json(&it.old, &it.row.material)).collect::<Value>(),
        "conflicts": conflicts.collect::<Value>(),
        "passed": rows.iter().all(|it| it.misses().next().is_none()),
    })
}
