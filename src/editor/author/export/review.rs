//! Lists what an export will write, and what it cannot carry, before it does.

use std::{path::Path, sync::Arc};

use blastlab_core::{
    export::{FileState, Package, Request},
    report::{counted, file_size},
};
use egui::{Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::command::ExportCommand;
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    theme::{GAP, palette},
    widgets::{self, split_row},
    workspace::Workspace,
};

pub(super) struct ReviewDialog {
    pub request: Request,
    pub package: Arc<Package>,
}

impl Dialog for ReviewDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        let Self { request, package } = self;
        ui.set_width(560.0);
        ui.heading(format!(
            "Export {} and {}",
            counted(package.chunk_count, "chunk"),
            counted(package.bond_count, "bond")
        ));
        let folder = match request.format.extension() {
            Some(_) => request.path.parent().unwrap_or(&request.path),
            None => &request.path,
        };
        ui.add(Label::new(RichText::new(format!("To {}", folder.display())).weak()).truncate());
        widgets::growing_list(ui, 240.0).show(ui, |ui| files_and_notes(ui, package, folder));
        outside_images(ui, package);

        // Where consent is needed, Enter cancels.
        let write = Answer::send(ExportCommand::Write(request.clone(), package.clone()));
        if package.first_foreign_file().is_some() {
            widgets::warning(
                ui,
                "A file is not from an earlier export of this, or has been changed since.",
            );
            dialog::buttons(ui, [("Cancel", Answer::Dismiss), ("Replace it", write)])
        } else if package.needs_consent() {
            dialog::buttons(ui, [("Cancel", Answer::Dismiss), ("Include them", write)])
        } else {
            dialog::buttons(ui, [("Write", write), ("Cancel", Answer::Dismiss)])
        }
    }
}

fn files_and_notes(ui: &mut Ui, package: &Package, folder: &Path) {
    let palette = palette(ui);
    ui.spacing_mut().item_spacing.y = GAP;
    for file in &package.files {
        let (fate, color) = match file.state {
            FileState::New => ("new", palette.weak),
            FileState::Unchanged => ("unchanged", palette.weak),
            FileState::Renewed => ("renews the last export", palette.weak),
            FileState::Extended => ("gains a material", palette.weak),
            FileState::Foreign => ("replaces other work", palette.warning),
        };
        let name = file.path.strip_prefix(folder).unwrap_or(&file.path).display().to_string();
        let detail = format!("{}  ·  {fate}", file_size(file.bytes.len()));
        split_row(
            ui,
            |ui| _ = ui.colored_label(color, detail),
            |ui| _ = ui.add(Label::new(name).truncate()),
        );
    }

    if !package.notes.is_empty() {
        ui.separator();
    }
    for note in &package.notes {
        widgets::note(ui, Icon::Info, palette.weak, &format!("{note}."));
    }
}

fn outside_images(ui: &mut Ui, package: &Package) {
    if package.outside_images.is_empty() {
        return;
    }
    widgets::warning(
        ui,
        "These images are outside the project and the mesh's folders. Whoever gets the export gets them too:",
    );
    ScrollArea::vertical().id_salt("outside images").max_height(120.0).show(ui, |ui| {
        for image in &package.outside_images {
            ui.weak(image.display().to_string());
        }
    });
}
