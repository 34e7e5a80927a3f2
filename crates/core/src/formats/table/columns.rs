//! Recognises the header of a table of materials, however its titles are spelt.

use super::records::{DELIMITERS, HeaderPosition, TableRow, column_letter};
use crate::{
    diagnostic::misspelt,
    formats::LineFault,
    material::{MaterialField, Property},
};

/// The header is the row that names the most fields, and at least two.
pub(super) fn find_header(text: &str) -> Option<HeaderPosition> {
    HeaderPosition::find(text, DELIMITERS, 2, |row| {
        let titles = || row.cells.iter();
        match titles().filter(|title| field_titled(title).is_some()).count() {
            // One right title and misspelt ones still make a header, which is refused with a hint.
            1 => titles().filter(|title| all_fields().any(|field| resembles(title, field))).count(),
            exact => exact,
        }
    })
}

/// The field in each column, or `None` for a column that is not read.
pub(super) fn columns_of(header: &TableRow) -> Result<Vec<Option<MaterialField>>, LineFault> {
    let columns = Vec::from_iter(header.cells.iter().map(|title| field_titled(title)));
    for (index, (title, column)) in header.cells.iter().zip(&columns).enumerate() {
        let is_meant =
            |&field: &MaterialField| !columns.contains(&Some(field)) && resembles(title, field);
        let cause = match column {
            Some(field) if columns[..index].contains(column) => {
                format!("is a second column for `{}`; remove one", field.key())
            }
            None if let Some(field) = all_fields().find(is_meant) => {
                format!("is not known; did you mean `{}`?", field.key())
            }
            _ => continue,
        };
        return Err(header.fault(format!("Column {}, {title:?}, {cause}", column_letter(index))));
    }
    if !columns.contains(&Some(MaterialField::Id)) && !columns.contains(&Some(MaterialField::Name))
    {
        return Err(header.fault("There is no `name` or `id` column to tell the materials by"));
    }
    Ok(columns)
}

/// Only the letters and digits of `title`, in lower case.
pub(super) fn normalized(title: &str) -> String {
    title.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn all_fields() -> impl Iterator<Item = MaterialField> {
    [MaterialField::Id, MaterialField::Name]
        .into_iter()
        .chain(Property::ALL.iter().copied().map(MaterialField::Property))
}

fn titles_of(field: MaterialField) -> Vec<&'static str> {
    match field {
        MaterialField::Id => vec!["id", "uid", "uuid", "material id"],
        MaterialField::Name => vec!["name", "material name", "material"],
        MaterialField::Property(property) => {
            let others: &[&str] = match property {
                Property::ForceDivider => &["divider"],
                Property::MinDamageThreshold => &["min damage", "minimum threshold"],
                Property::MaxDamageThreshold => &["max damage", "maximum threshold"],
                _ => &[],
            };
            [&[property.key(), property.label(), property.short_label()], others].concat()
        }
    }
}

fn field_titled(title: &str) -> Option<MaterialField> {
    let title = normalized(title);
    all_fields().find(|&field| titles_of(field).into_iter().any(|known| normalized(known) == title))
}

/// True if `title` is one of the field's titles, or a misspelling of one.
fn resembles(title: &str, field: MaterialField) -> bool {
    let known = Vec::from_iter(titles_of(field).into_iter().map(normalized));
    misspelt(&normalized(title), known.iter().map(String::as_str)).is_some()
}
