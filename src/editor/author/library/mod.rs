//! Editing materials: the list, the properties and the table.

pub(crate) mod changes;
mod command;
mod dialogs;
mod filter;
mod interior;
mod list;
mod listing;
pub(crate) mod menus;
mod properties;
mod property_field;
mod response_curve;
mod table;

use std::{fs, path::Path};

use blastlab_core::{
    diagnostic::FileError,
    formats::{MaterialTable, parse_material_table, read_material_table},
    material::{ImagePath, Library, Material, MaterialField, MaterialId, Merge, Property},
    project::Samples,
};
use egui::Ui;

use self::{
    dialogs::{DeleteUsedDialog, ImportDialog},
    listing::listed_materials,
    table::TablePage,
};
use crate::editor::{
    shell::{Feature, HandlerContext, OpenScope, PanelContext},
    workspace::{Consent, Workspace},
};

pub(crate) use self::{command::LibraryCommand, filter::MaterialFilter};

#[derive(Default)]
pub(crate) struct LibraryEditor {
    /// The position in the library of the material whose properties are shown.
    selected: usize,
    filter: MaterialFilter,
    /// Asks the name field to take the keyboard when it is next drawn.
    starts_renaming: bool,
    /// Asks the list to scroll to the selected material when it is next drawn.
    scrolls_to_selected: bool,
    table: TablePage,
}

impl Feature for LibraryEditor {
    fn on_open(&mut self, _scope: OpenScope, workspace: &Workspace) {
        let first_part = workspace.scenario.content.family().parts.first();
        let in_use =
            first_part.and_then(|part| part.material.position_in(&workspace.library.content));
        self.reveal(in_use.unwrap_or(0));
        self.table = TablePage::default();
    }

    fn keep_valid(&mut self, workspace: &Workspace) {
        let last = workspace.library.content.materials.len().saturating_sub(1);
        self.selected = self.selected.min(last);
    }
}

impl LibraryEditor {
    /// The selected material's position. It is 0 in an empty library too.
    pub fn selected(&self) -> usize {
        self.selected
    }

    pub fn filter(&self) -> &MaterialFilter {
        &self.filter
    }

    /// The Table page.
    pub fn table_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        self.table.ui(ui, panel, &self.filter);
    }

    pub fn handle(
        &mut self,
        command: LibraryCommand,
        context: &mut HandlerContext<'_>,
    ) -> Result<(), FileError> {
        let workspace = &mut *context.workspace;
        match command {
            LibraryCommand::Select(position) | LibraryCommand::Highlight(position) => {
                self.selected = position
            }
            LibraryCommand::SelectBeside(step) => {
                self.select_beside(step, &workspace.library.content)
            }
            LibraryCommand::Reveal(position) => self.reveal(position),
            LibraryCommand::ScrollToSelected => self.scrolls_to_selected = true,

            LibraryCommand::Add => self.add(new_material(workspace), workspace),
            LibraryCommand::AddCopyOf(material) => self.add(material, workspace),
            LibraryCommand::Duplicate => self.duplicate(workspace),
            LibraryCommand::Rename => self.starts_renaming = true,
            LibraryCommand::Delete(consent) => self.delete(consent, context),
            LibraryCommand::Move { from, to } => self.move_material(from, to, workspace),

            LibraryCommand::Set(position, material) => {
                workspace.edit_library(context.gesture, |library| {
                    if let Some(edited) = library.materials.get_mut(position) {
                        *edited = material;
                    }
                })
            }
            LibraryCommand::SetInteriorImage(path) => workspace.edit_library(None, |library| {
                if let Some(material) = library.materials.get_mut(self.selected) {
                    material.interior.image =
                        Some(ImagePath(fs::canonicalize(&path).unwrap_or(path)));
                }
            }),
            LibraryCommand::SetValues { materials, values } => {
                workspace.edit_library(context.gesture, |library| {
                    set_values(library, &materials, &values)
                });
            }
            LibraryCommand::Replace(new) => workspace.edit_library(None, |library| *library = new),

            LibraryCommand::ImportTable(path) => {
                offer_import(&path, read_material_table(&path)?, context)?
            }
            LibraryCommand::PasteRows(text) => {
                let source = Path::new("The pasted text");
                // Rows that are pasted without a header have the columns of the Table page.
                let mut columns = vec![MaterialField::Name];
                columns.extend(Property::ALL.iter().copied().map(MaterialField::Property));
                offer_import(
                    source,
                    parse_material_table(source, &text, Some(&columns))?,
                    context,
                )?;
            }
        }
        Ok(())
    }

    fn reveal(&mut self, position: usize) {
        self.selected = position;
        self.filter = MaterialFilter::default();
        self.scrolls_to_selected = true;
    }

    fn select_beside(&mut self, step: isize, library: &Library) {
        let listed = listed_materials(library, &self.filter);
        let selected_row = listed.iter().position(|row| row.position == self.selected);
        if let Some(row) = listed.get(selected_row.map_or(0, |row| row.saturating_add_signed(step)))
        {
            self.selected = row.position;
        }
        self.scrolls_to_selected = true;
    }

    /// Adds the material at the end, with an id and a name of its own, and starts to rename it.
    fn add(&mut self, mut material: Material, workspace: &mut Workspace) {
        material.id = MaterialId::random();
        material.name = workspace.library.content.unused_name(&material.name);
        self.starts_renaming = true;
        self.reveal(workspace.library.content.materials.len());
        workspace.edit_library(None, |library| library.materials.push(material));
    }

    fn duplicate(&mut self, workspace: &mut Workspace) {
        if workspace.material(self.selected).is_some() {
            workspace.edit_library(None, |library| library.duplicate(self.selected));
            self.reveal(self.selected + 1);
            self.starts_renaming = true;
        }
    }

    fn delete(&self, consent: Consent, context: &mut HandlerContext<'_>) {
        let Some(material) = context.workspace.material(self.selected) else { return };
        if consent == Consent::Ask {
            let uses = context.workspace.uses_of(self.selected);
            if !uses.is_empty() {
                context.open_dialog(DeleteUsedDialog { name: material.name.clone(), uses });
                return;
            }
        }
        let before = context.workspace.library.content.clone();
        let deleted = &before.materials[self.selected];
        let takes_targets = context.workspace.library_is_the_projects;
        context.workspace.edit_together("Remove material", |workspace| {
            workspace.edit_library(None, |library| _ = library.materials.remove(self.selected));
            workspace.edit_configuration(None, |configuration| {
                configuration
                    .targets
                    .list
                    .retain(|target| !(takes_targets && target.is_for(deleted, &before)));
            });
        });
    }

    fn move_material(&mut self, from: usize, to: usize, workspace: &mut Workspace) {
        if from.max(to) >= workspace.library.content.materials.len() {
            return;
        }
        workspace.edit_library(None, |library| {
            let material = library.materials.remove(from);
            library.materials.insert(to, material);
        });
        self.selected = to;
        self.scrolls_to_selected = true;
    }
}

/// A material with the six values of the one on the asset, which suit that asset and the rules in
/// force. O3DE's defaults would let any wall fall down.
fn new_material(workspace: &Workspace) -> Material {
    let parts = &workspace.scenario.content.family().parts;
    let on_the_asset = parts.iter().find_map(|part| part.material.find(&workspace.library.content));
    let concrete = || Samples::presets().iter().find(|preset| preset.name == "Concrete");

    let mut material = Material::new("Material");
    if let Some(model) = on_the_asset.or_else(concrete) {
        for &property in Property::ALL {
            material.set(property, model.get(property));
        }
    }
    material
}

fn set_values(library: &mut Library, positions: &[usize], values: &[(Property, f32)]) {
    for &position in positions {
        let Some(material) = library.materials.get_mut(position) else { continue };
        for &(property, value) in values {
            material.set(property, value);
        }
    }
}

fn offer_import(
    source: &Path,
    table: MaterialTable,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let merge = Merge::new(&context.workspace.library.content, &table.rows)
        .map_err(|(line, cause)| FileError::new(source, cause).on_line(line))?;
    context.open_dialog(ImportDialog { merge, remark: table.warning });
    Ok(())
}
