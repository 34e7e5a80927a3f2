//! Reads and writes the hits that materials are meant to take: a `material` column, and one for
//! each weapon.

use std::{fmt::Display, iter::once, path::Path};

use super::{
    cells::{escape_cell, file_bytes, join_rows, unescape_cell},
    records::{HeaderPosition, MOST_CELLS, TableRow, column_letter, has_too_many_cells},
};
use crate::{
    diagnostic::{FileError, correction, nearest_name},
    disk::{DecodedText, refuse_conflict},
    document::{HitGoal, HitRange, Targets, Weapon},
    formats::LineFault,
    material::{Library, Material},
};

/// The hits in one material's row, with an entry for each weapon. `None` is an empty cell.
type RowOfHits = Vec<Option<HitRange>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum TargetColumn {
    Material,
    /// Holds an index into the project's weapons.
    Weapon(usize),
    /// A column for people, which is not read.
    Notes,
    Untitled,
}

impl TargetColumn {
    fn titled(title: &str, weapons: &[Weapon]) -> Option<Self> {
        let weapon = weapons.iter().position(|weapon| weapon.is_called(unescape_cell(title)));
        match (title.to_lowercase().as_str(), weapon) {
            ("material", _) => Some(Self::Material),
            ("", _) => Some(Self::Untitled),
            (_, Some(index)) => Some(Self::Weapon(index)),
            ("note" | "notes" | "comment" | "comments" | "remark" | "remarks", _) => {
                Some(Self::Notes)
            }
            _ => None,
        }
    }

    fn is_read(self) -> bool {
        matches!(self, Self::Material | Self::Weapon(_))
    }
}

/// Reads a table into `targets`. Its cells are for the goal `until`, and an empty one changes nothing.
pub fn import_targets(
    path: &Path,
    (library, weapons): (&Library, &[Weapon]),
    until: HitGoal,
    targets: &mut Targets,
) -> Result<(), FileError> {
    let text = DecodedText::read(path)?.text;
    refuse_conflict(path, &text)?;
    if has_too_many_cells(&text) {
        let cause = format!("The table is past the limit of {MOST_CELLS} cells");
        return Err(FileError::new(path, cause));
    }
    for (position, row) in parse(&text, library, weapons).map_err(|fault| fault.in_file(path))? {
        for (weapon, hits) in weapons.iter().zip(row).filter(|(_, hits)| hits.is_some()) {
            targets.set((&library.materials[position], library), weapon, until, hits);
        }
    }
    Ok(())
}

fn parse(
    text: &str,
    library: &Library,
    weapons: &[Weapon],
) -> Result<Vec<(usize, RowOfHits)>, LineFault> {
    let known_titles = |row: &TableRow| {
        let columns = row.cells.iter().filter_map(|title| TargetColumn::titled(title, weapons));
        columns.filter(|column| column.is_read()).count()
    };
    let Some(position) = HeaderPosition::find(text, [b'\t', b',', b';'], 1, known_titles) else {
        let cause =
            "No header was found; a row must name the columns: `material`, and then weapons";
        return Err(LineFault::new(1, cause));
    };
    let (header, rows) = position.split(text);
    let columns = columns_of(&header, weapons)?;

    let mut found: Vec<(usize, RowOfHits)> = Vec::new();
    let mut target_count = 0;
    let mut line_of_material = vec![None; library.materials.len()];
    for row in rows {
        let (material, targets) = read_row(&row, &columns, library, weapons)?;
        if let Some(earlier) = line_of_material[material].replace(row.line) {
            let name = &library.materials[material].name;
            return Err(
                row.fault(format!("{name:?} has a row on line {earlier} already; remove one"))
            );
        }
        target_count += targets.iter().flatten().count();
        if target_count > Targets::MAX_COUNT {
            let cause = format!("There are more than the limit of {} targets", Targets::MAX_COUNT);
            return Err(row.fault(cause));
        }
        found.push((material, targets));
    }
    if target_count == 0 {
        return Err(header.fault("No cell holds a target, so there is nothing to check"));
    }
    Ok(found)
}

fn columns_of(header: &TableRow, weapons: &[Weapon]) -> Result<Vec<TargetColumn>, LineFault> {
    let titles = Vec::from_iter(once("material").chain(weapons.iter().map(|weapon| &*weapon.name)));
    let mut columns = Vec::new();
    for (index, title) in header.cells.iter().enumerate() {
        let fault = |cause: &str| {
            header.fault(format!("Column {}, {title:?}, {cause}", column_letter(index)))
        };
        let Some(column) = TargetColumn::titled(title, weapons) else {
            return Err(fault(&format!(
                "is no weapon of the project; {}",
                correction(title, &titles)
            )));
        };
        if column.is_read() && columns.contains(&column) {
            return Err(fault("is there twice; remove one"));
        }
        columns.push(column);
    }
    if !columns.contains(&TargetColumn::Material) {
        return Err(header.fault("There is no `material` column"));
    }
    Ok(columns)
}

/// Returns the index of the row's material, and its targets.
fn read_row(
    row: &TableRow,
    columns: &[TargetColumn],
    library: &Library,
    weapons: &[Weapon],
) -> Result<(usize, RowOfHits), LineFault> {
    row.refuse_open_quote()?;
    if columns.iter().skip(row.cells.len()).any(|column| column.is_read()) {
        return Err(row.fault(format!(
            "The header has {} cells, and this row has {}; leave a cell empty for no target",
            columns.len(),
            row.cells.len()
        )));
    }

    let mut material = None;
    let mut targets = vec![None; weapons.len()];
    for (index, cell) in row.filled_cells() {
        let fault = |cause: &dyn Display| {
            row.fault(format!("Cell {}{}, {cell:?}, {cause}", column_letter(index), row.line))
        };
        match columns.get(index).copied().unwrap_or(TargetColumn::Untitled) {
            TargetColumn::Material => {
                let name = unescape_cell(cell);
                let found =
                    library.by_name(name).and_then(|named| library.materials.element_offset(named));
                material = Some(found.ok_or_else(|| fault(&unknown_material(name, library)))?);
            }
            TargetColumn::Weapon(weapon) => {
                targets[weapon] =
                    Some(cell.parse::<HitRange>().map_err(|error| fault(&error.to_string()))?);
            }
            TargetColumn::Notes => {}
            TargetColumn::Untitled => return Err(fault(&"is in a column with no title")),
        }
    }
    Ok((material.ok_or_else(|| row.fault("This row names no material"))?, targets))
}

fn unknown_material(name: &str, library: &Library) -> String {
    match nearest_name(name, library.materials.iter().map(|material| &*material.name)) {
        Some(nearest) => format!("is no material of the library; did you mean {nearest:?}?"),
        None => "is no material of the library".to_owned(),
    }
}

/// A table that [`import_targets`] reads. `hits_of` gives the cell of a material and a weapon, by
/// their positions.
pub fn targets_csv(
    library: &Library,
    weapons: &[Weapon],
    hits_of: impl Fn(usize, usize) -> Option<HitRange>,
) -> Vec<u8> {
    let titles = weapons.iter().map(|weapon| escape_cell(&weapon.name));
    let header = once("material".to_owned()).chain(titles).collect();
    let row_of = |(position, material): (usize, &Material)| {
        let cell = |weapon: usize| hits_of(position, weapon).map(|hits| hits.to_string());
        let cells = (0..weapons.len()).map(|weapon| cell(weapon).unwrap_or_default());
        once(escape_cell(&material.name)).chain(cells).collect()
    };
    let rows = library.materials.iter().enumerate().map(row_of);
    file_bytes(&join_rows(once(header).chain(rows), b','))
}
