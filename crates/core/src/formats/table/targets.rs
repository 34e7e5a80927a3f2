//! The hits that materials are meant to take: a `material` column, and one for each weapon.

use std::path::Path;

use super::{
    as_text, from_text,
    records::{
        DELIMITERS, LONGEST_PREAMBLE, MOST_CELLS, OPEN_QUOTE, TableRow, column_letter,
        has_too_many_cells, records,
    },
    with_mark, write_rows,
};
use crate::{
    diagnostic::{FileError, correction, nearest_name},
    disk::{Text, refuse_conflict},
    document::Weapon,
    material::{Library, Material},
    study::{Hits, Targets},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Material,
    Weapon(usize),
    /// For people, and not read.
    Notes,
    Untitled,
}

/// Each material that has a row, by its position in `library`. There is at least one target.
pub fn read_targets(
    path: &Path,
    library: &Library,
    weapons: &[Weapon],
) -> Result<Vec<(usize, Targets)>, FileError> {
    let text = Text::read(path)?.text;
    let at = |line: usize, cause: String| FileError::new(path, cause).on_line(line);
    refuse_conflict(path, &text)?;
    if has_too_many_cells(&text) {
        return Err(FileError::new(
            path,
            format!("The table is past the limit of {MOST_CELLS} cells"),
        ));
    }
    let (place, delimiter) = find_header(&text, weapons).ok_or_else(|| {
        at(
            1,
            "No header was found; a row must name the columns: `material`, and then weapons"
                .to_owned(),
        )
    })?;
    let mut rows = records(&text, delimiter).skip(place);
    let header = rows.next().unwrap_or_default();
    let columns = columns_of(&header, weapons).map_err(|cause| at(header.line, cause))?;

    let mut found: Vec<(usize, Targets)> = Vec::new();
    let mut lines: Vec<Option<usize>> = vec![None; library.materials.len()];
    for row in rows.filter(|it| it.cells != header.cells) {
        let (position, targets) =
            row_of(&row, &columns, library, weapons).map_err(|cause| at(row.line, cause))?;
        if let Some(earlier) = lines[position].replace(row.line) {
            let name = &library.materials[position].name;
            return Err(at(
                row.line,
                format!("{name:?} has a row on line {earlier} already; remove one"),
            ));
        }
        found.push((position, targets));
    }
    if found.iter().flat_map(|(_, targets)| targets).all(Option::is_none) {
        return Err(at(
            header.line,
            "No cell holds a target, so there is nothing to check".to_owned(),
        ));
    }
    Ok(found)
}

fn column_called(title: &str, weapons: &[Weapon]) -> Option<Column> {
    let weapon = weapons.iter().position(|it| it.is_called(from_text(title))).map(Column::Weapon);
    match title.to_lowercase().as_str() {
        "material" => Some(Column::Material),
        "" => Some(Column::Untitled),
        "note" | "notes" | "comment" | "comments" | "remark" | "remarks" => {
            weapon.or(Some(Column::Notes))
        }
        _ => weapon,
    }
}

/// Its place among the records, and the delimiter: where the most titles are known.
fn find_header(text: &str, weapons: &[Weapon]) -> Option<(usize, u8)> {
    let is_known = |title: &&String| {
        matches!(column_called(title, weapons), Some(Column::Material | Column::Weapon(_)))
    };
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let rows = records(text, delimiter).take(LONGEST_PREAMBLE).enumerate();
        rows.map(move |(place, row)| {
            (row.cells.iter().filter(is_known).count(), std::cmp::Reverse(place), delimiter)
        })
    });
    candidates.max().filter(|it| it.0 > 0).map(|(_, place, delimiter)| (place.0, delimiter))
}

fn columns_of(header: &TableRow, weapons: &[Weapon]) -> Result<Vec<Column>, String> {
    let names = Vec::from_iter(
        std::iter::once("material").chain(weapons.iter().map(|it| it.name.as_str())),
    );
    let mut columns = Vec::new();
    for (index, title) in header.cells.iter().enumerate() {
        let fault = |cause: String| format!("Column {}, {title:?}, {cause}", column_letter(index));
        let column = column_called(title, weapons).ok_or_else(|| {
            fault(format!("is no weapon of the project; {}", correction(title, &names)))
        })?;
        if matches!(column, Column::Material | Column::Weapon(_)) && columns.contains(&column) {
            return Err(fault("is there twice; remove one".to_owned()));
        }
        columns.push(column);
    }
    let has_names = columns.contains(&Column::Material);
    has_names.then_some(columns).ok_or_else(|| "There is no `material` column".to_owned())
}

fn row_of(
    row: &TableRow,
    columns: &[Column],
    library: &Library,
    weapons: &[Weapon],
) -> Result<(usize, Targets), String> {
    let needed = columns.iter().rposition(|it| matches!(it, Column::Material | Column::Weapon(_)));
    if row.has_open_quote {
        return Err(OPEN_QUOTE.to_owned());
    } else if needed.is_some_and(|last| row.cells.len() <= last) {
        let (wanted, had) = (columns.len(), row.cells.len());
        return Err(format!(
            "The header has {wanted} cells, and this row has {had}; leave a cell empty for no target"
        ));
    }
    let (mut position, mut targets) = (None, vec![None; weapons.len()]);
    for (index, cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let fault =
            |cause: String| format!("Cell {}{}, {cell:?}, {cause}", column_letter(index), row.line);
        match columns.get(index).copied().unwrap_or(Column::Untitled) {
            Column::Material => {
                position = Some(position_of(from_text(cell), library).map_err(fault)?)
            }
            Column::Weapon(weapon) => targets[weapon] = Some(cell.parse().map_err(fault)?),
            Column::Notes => {}
            Column::Untitled => return Err(fault("is in a column with no title".to_owned())),
        }
    }
    Ok((position.ok_or("This row names no material")?, targets))
}

fn position_of(name: &str, library: &Library) -> Result<usize, String> {
    let found = library.by_name(name).and_then(|it| library.materials.element_offset(it));
    found.ok_or_else(|| {
        let nearest = nearest_name(name, library.materials.iter().map(|it| it.name.as_str()));
        format!(
            "is no material of the library{}",
            nearest.map(|it| format!("; did you mean {it:?}?")).unwrap_or_default()
        )
    })
}

/// A table that [`read_targets`] reads.
pub fn targets_csv<'a>(
    weapons: &[Weapon],
    rows: impl Iterator<Item = (&'a Material, Targets)>,
) -> Vec<u8> {
    let header =
        std::iter::once("material".to_owned()).chain(weapons.iter().map(|it| as_text(&it.name)));
    let row = |(material, targets): (&Material, Targets)| {
        let cells =
            targets.into_iter().map(|it| it.as_ref().map(Hits::to_string).unwrap_or_default());
        std::iter::once(as_text(&material.name)).chain(cells).collect()
    };
    with_mark(&write_rows(std::iter::once(header.collect()).chain(rows.map(row)), b','))
}
