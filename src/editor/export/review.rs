//! Lists what an export will write, and what it cannot carry, before it does.

use std::sync::Arc;

use blastlab_core::{
    export::{Fate, Package, Request},
    report::{counted, file_size},
};
use egui::{Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::command::ExportCommand;
use crate::editor::{
    Answer,
    shell::answer::buttons,
    theme::{GAP, palette},
    widgets,
};

pub(crate) fn show(ui: &mut Ui, request: &Request, package: &Arc<Package>) -> Option<Answer> {
    ui.set_width(560.0);
    ui.heading(format!(
        "Export {} and {}",
        counted(package.chunks, "chunk"),
        counted(package.bonds, "bond")
    ));
    let folder = match request.format.extension() {
        Some(_) => request.path.parent().unwrap_or(&request.path),
        None => &request.path,
    };
    ui.add(Label::new(RichText::new(format!("To {}", folder.display())).weak()).truncate());
    widgets::growing_list(ui, 240.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        for file in &package.files {
            let (fate, color) = match file.fate {
                Fate::New => ("new", palette(ui).weak),
                Fate::Unchanged => ("unchanged", palette(ui).weak),
                Fate::Renewed => ("renews the last export", palette(ui).weak),
                Fate::Extended => ("gains a material", palette(ui).weak),
                Fate::Foreign => ("replaces other work", palette(ui).warning),
            };
            let name = file.path.strip_prefix(folder).unwrap_or(&file.path).display().to_string();
            widgets::split_row(
                ui,
                |ui| {
                    drop(ui.colored_label(
                        color,
                        format!("{}  ·  {fate}", file_size(file.bytes.len())),
                    ))
                },
                |ui| drop(ui.add(Label::new(name).truncate())),
            );
        }
        if !package.notes.is_empty() {
            ui.separator();
        }
        for note in &package.notes {
            widgets::note(ui, Icon::Info, palette(ui).weak, &format!("{note}."));
        }
    });
    let write = Answer::Do(ExportCommand::Write(request.clone(), package.clone()).into());
    if !package.outside_images.is_empty() {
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
    if package.foreign().is_some() {
        widgets::warning(
            ui,
            "A file is not from an earlier export of this, or has been changed since.",
        );
        buttons(ui, [("Cancel", Answer::Dismiss), ("Replace it", write)])
    } else if package.needs_consent() {
        buttons(ui, [("Cancel", Answer::Dismiss), ("Include them", write)])
    } else {
        buttons(ui, [("Write", write), ("Cancel", Answer::Dismiss)])
    }
}
