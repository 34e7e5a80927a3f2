use blastlab_core::material::{ImagePath, Material};

use super::command::LibraryCommand;
use crate::editor::{Consent, Editor, Gesture, Prompt};

impl Editor {
    pub fn execute_library(&mut self, command: LibraryCommand, gesture: Option<Gesture>) {
        let (workspace, view) = (&mut self.workspace, &mut self.view);
        let (selected, count) = (view.library.material, workspace.library.content.materials.len());
        // So that Delete acts on what the user was last busy with.
        view.library_is_active |= !matches!(
            command,
            LibraryCommand::Set(..) | LibraryCommand::SetValues(..) | LibraryCommand::Replace(_)
        );
        match command {
            LibraryCommand::Select(index) => view.library.material = index,
            LibraryCommand::SelectBeside(step) => {
                let listed = view.library.listed(&workspace.library.content);
                let place = listed
                    .binary_search(&selected)
                    .map_or(0, |place| place.saturating_add_signed(step));
                view.library.material = listed.get(place).copied().unwrap_or(selected);
                view.library.reveal_material = true;
            }
            LibraryCommand::Set(index, material) if index < count => {
                workspace.edit_library(gesture, |library| library.materials[index] = material);
            }
            LibraryCommand::SetInteriorImage(path) => workspace.edit_library(None, |library| {
                let image = ImagePath(std::fs::canonicalize(&path).unwrap_or(path));
                if let Some(material) = library.materials.get_mut(selected) {
                    material.interior.image = Some(image);
                }
            }),
            LibraryCommand::SetValues(materials, values) => {
                workspace.edit_library(gesture, |library| {
                    for index in materials.into_iter().filter(|&index| index < count) {
                        values.iter().for_each(|&(property, value)| {
                            library.materials[index].set(property, value)
                        });
                    }
                })
            }
            LibraryCommand::Replace(new) => workspace.edit_library(None, |library| *library = new),
            LibraryCommand::Add => {
                let name = workspace.library.content.unused_name("Material");
                self.add_material(Material::new(name));
                self.view.library.start_renaming = true;
            }
            LibraryCommand::Duplicate if selected < count => {
                workspace.edit_library(None, |library| library.duplicate(selected));
                self.reveal_material(selected + 1);
                self.view.library.start_renaming = true;
            }
            LibraryCommand::Rename => view.library.start_renaming = true,
            LibraryCommand::Delete(consent) if selected < count => {
                let uses =
                    if consent == Consent::Ask { workspace.uses_of(selected) } else { Vec::new() };
                if uses.is_empty() {
                    workspace
                        .edit_library(None, |library| drop(library.materials.remove(selected)));
                } else {
                    let name = workspace.library.content.materials[selected].name.clone();
                    self.prompt = Some(Prompt::DeleteUsed { name, uses });
                }
            }
            LibraryCommand::Move { from, to } if from < count && to < count => {
                workspace.edit_library(None, |library| {
                    let material = library.materials.remove(from);
                    library.materials.insert(to, material);
                });
                (view.library.material, view.library.reveal_material) = (to, true);
            }
            LibraryCommand::Set(..)
            | LibraryCommand::Duplicate
            | LibraryCommand::Delete(_)
            | LibraryCommand::Move { .. } => {}
        }
    }

    /// Puts it at the end of the library, and selects it.
    pub fn add_material(&mut self, material: Material) {
        self.reveal_material(self.workspace.library.content.materials.len());
        self.workspace.edit_library(None, |library| library.materials.push(material));
    }

    fn reveal_material(&mut self, material: usize) {
        self.view.library.filter.clear();
        (self.view.library.material, self.view.library.reveal_material) = (material, true);
        self.view.library_is_active = true;
    }
}
