//! Brings rows from a spreadsheet into a library.

use std::collections::HashMap;

use super::{Library, LibraryProblem, Material, MaterialId, Property, library::comparable_name};

/// What a table says of one material. A value that the row leaves empty stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MergeRow {
    pub line: usize,
    pub id: Option<MaterialId>,
    pub name: Option<String>,
    pub values: Vec<(Property, f32)>,
}

impl MergeRow {
    /// The row as a new material, whose id is nil if the row has none.
    pub fn material(&self) -> Material {
        let mut material = Material {
            id: self.id.unwrap_or_default(),
            name: self.name.clone().unwrap_or_default(),
            ..Material::unnamed()
        };
        for &(property, value) in &self.values {
            material.set(property, value);
        }
        material
    }
}

/// One thing that a merge changes in the library.
#[derive(Clone, Debug, PartialEq)]
pub enum MergeChange {
    Added { name: String },
    Renamed { from: String, to: String },
    Value { name: String, property: Property, from: f32, to: f32 },
}

/// A library with a table's rows merged into it, and an account of what that has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Merge {
    pub library: Library,
    pub changes: Vec<MergeChange>,
    /// How many rows say what the library says already.
    pub unchanged: usize,
    /// What is wrong with the materials that the rows are for.
    pub faults: Vec<String>,
}

impl Merge {
    /// Merges each row into the material with its id, else into the one with its name, else into a
    /// new one. An error has the line of the row and the cause.
    pub fn new(before: &Library, rows: &[MergeRow]) -> Result<Self, (usize, String)> {
        let mut by_id = HashMap::new();
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        let mut renames: HashMap<MaterialId, &String> =
            rows.iter().filter_map(|row| row.id.zip(row.name.as_ref())).collect();
        for (index, material) in before.materials.iter().enumerate() {
            by_id.entry(material.id).or_insert(index);
            // A name that the table takes from one material is free for another.
            let name = renames.remove(&material.id).unwrap_or(&material.name);
            by_name.entry(comparable_name(name)).or_default().push(index);
        }
        let mut merge =
            Self { library: before.clone(), changes: Vec::new(), unchanged: 0, faults: Vec::new() };
        let mut line_by_material: HashMap<usize, usize> = HashMap::new();
        for row in rows {
            let name = row.name.as_deref().unwrap_or_default();
            let with_id = row.id.and_then(|id| by_id.get(&id).copied());
            let index = match (with_id, by_name.get(&comparable_name(name)).map(Vec::as_slice)) {
                (Some(index), _) | (None, Some(&[index])) => index,
                (None, Some(_)) => {
                    return Err((
                        row.line,
                        format!("Several materials are called {name:?}; give this row an id"),
                    ));
                }
                (None, None) => {
                    let id = row.id.unwrap_or_else(MaterialId::random);
                    let index = merge.library.materials.len();
                    merge.library.materials.push(Material { id, ..row.material() });
                    merge.changes.push(MergeChange::Added { name: name.to_owned() });
                    by_id.insert(id, index);
                    by_name.insert(comparable_name(name), vec![index]);
                    line_by_material.insert(index, row.line);
                    continue;
                }
            };
            if let Some(line) = line_by_material.insert(index, row.line) {
                let name = &merge.library.materials[index].name;
                return Err((
                    row.line,
                    format!(
                        "This row and the one on line {line} are both {name:?}; \
                         for a copy, clear its id and give it another name"
                    ),
                ));
            }
            merge.update(index, row, with_id.is_some());
        }

        for LibraryProblem { index, fault } in merge.library.problems() {
            if line_by_material.contains_key(&index) {
                merge.faults.push(format!("{}: {fault}", merge.library.materials[index].name));
            }
        }
        Ok(merge)
    }

    fn update(&mut self, index: usize, row: &MergeRow, may_rename: bool) {
        let material = &mut self.library.materials[index];
        let changes_before = self.changes.len();
        if may_rename
            && let Some(to) = &row.name
            && *to != material.name
        {
            let from = std::mem::replace(&mut material.name, to.clone());
            self.changes.push(MergeChange::Renamed { from, to: to.clone() });
        }
        for &(property, to) in &row.values {
            let from = material.get(property);
            if from.to_bits() != to.to_bits() {
                material.set(property, to);
                self.changes.push(MergeChange::Value {
                    name: material.name.clone(),
                    property,
                    from,
                    to,
                });
            }
        }
        if self.changes.len() == changes_before {
            self.unchanged += 1;
        }
    }
}
