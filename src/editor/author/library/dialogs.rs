//! The questions before a material in use is deleted, and before a table is merged into the library.

use blastlab_core::{
    material::{Merge, MergeChange},
    report::counted,
};
use egui::{RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::command::LibraryCommand;
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    theme::{GAP, ROW, palette},
    widgets::{self, ListRow, RowMark},
    workspace::{Consent, Workspace},
};

const MOST_FAULTS_SHOWN: usize = 3;

pub(super) struct DeleteUsedDialog {
    pub name: String,
    /// The scenarios and parts that are made of the material.
    pub uses: Vec<String>,
}

impl Dialog for DeleteUsedDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading(format!("Delete “{}”?", self.name));
        ui.label("It is in use. These will have no material until you give them another:");
        ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            for place in &self.uses {
                ui.weak(place);
            }
        });
        let delete = Answer::send(LibraryCommand::Delete(Consent::Given));
        dialog::buttons(ui, [("Keep it", Answer::Dismiss), ("Delete anyway", delete)])
    }
}

/// Shows what rows from a spreadsheet would change, before they do.
pub(super) struct ImportDialog {
    pub merge: Merge,
    /// Anything doubtful in how the table was read.
    pub remark: Option<String>,
}

impl ImportDialog {
    fn warnings(&self, ui: &mut Ui) {
        for warning in self.remark.iter().chain(self.merge.faults.iter().take(MOST_FAULTS_SHOWN)) {
            widgets::warning(ui, &format!("{warning}."));
        }
    }
}

impl Dialog for ImportDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        let Merge { library, changes, unchanged, .. } = &self.merge;
        let unchanged_rows = counted(*unchanged, "row");
        ui.set_width(520.0);
        if changes.is_empty() {
            ui.heading("Nothing would change");
            ui.label(format!("The library has what is in the {unchanged_rows} already."));
            self.warnings(ui);
            return dialog::dismiss_button(ui, "OK");
        }

        ui.heading(format!("Make {} to the library?", counted(changes.len(), "change")));
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().max_height(12.5 * ROW).show_rows(
                ui,
                ROW,
                changes.len(),
                |ui, rows| {
                    for change in &changes[rows] {
                        change_row(ui, change);
                    }
                },
            );
        });
        self.warnings(ui);
        ui.weak(format!(
            "{unchanged_rows} the same. Nothing is deleted, and Undo takes all of it back."
        ));
        dialog::confirm_or_cancel(ui, "Import", || LibraryCommand::Replace(library.clone()))
    }
}

fn change_row(ui: &mut Ui, change: &MergeChange) {
    let icon = if matches!(change, MergeChange::Added { .. }) { Icon::Plus } else { Icon::Pencil };
    let (text, detail) = match change {
        MergeChange::Added { name } => (name.clone(), "new".to_owned()),
        MergeChange::Renamed { from, to } => (from.clone(), format!("renamed to {to}")),
        MergeChange::Value { name, property, from, to } => {
            (format!("{name}: {}", property.label()), format!("{from} → {to}"))
        }
    };
    let row = ListRow {
        mark: RowMark::Icon(icon, palette(ui).accent),
        text: &text,
        detail: RichText::new(detail),
        selected: false,
        sense: Sense::hover(),
    };
    row.show(ui);
}
