//! Shows what rows from a spreadsheet would change, before they do.

use blastlab_core::{
    material::{Change, Merge},
    report::counted,
};
use egui::{RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::command::LibraryCommand;
use crate::editor::{
    Answer,
    shell::answer::buttons,
    theme::{ROW, palette},
    widgets::{self, ListRow, Mark},
};

pub(crate) fn show(
    ui: &mut Ui,
    Merge { library, changes, unchanged, faults }: &Merge,
    remark: Option<&str>,
) -> Option<Answer> {
    ui.set_width(520.0);
    let warnings = |ui: &mut Ui| {
        let faults = faults.iter().take(3).map(String::as_str);
        remark.into_iter().chain(faults).for_each(|it| widgets::warning(ui, &format!("{it}.")));
    };
    if changes.is_empty() {
        ui.heading("Nothing would change");
        ui.label(format!("The library has what is in the {} already.", counted(*unchanged, "row")));
        warnings(ui);
        return buttons(ui, [("OK", Answer::Dismiss)]);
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
                    let (icon, text, detail) = match change {
                        Change::Added { name } => (Icon::Plus, name.clone(), "new".to_owned()),
                        Change::Renamed { from, to } => {
                            (Icon::Pencil, from.clone(), format!("renamed to {to}"))
                        }
                        Change::Value { name, property, from, to } => (
                            Icon::Pencil,
                            format!("{name}: {}", property.label()),
                            format!("{from} → {to}"),
                        ),
                    };
                    let mark = Mark::Icon(icon, palette(ui).accent);
                    ListRow {
                        mark,
                        text: &text,
                        detail: RichText::new(detail),
                        selected: false,
                        sense: Sense::hover(),
                    }
                    .show(ui);
                }
            },
        );
    });
    warnings(ui);
    ui.weak(format!(
        "{} the same. Nothing is deleted, and Undo takes all of it back.",
        counted(*unchanged, "row")
    ));
    let is_wanted = buttons(ui, [("Import", true), ("Cancel", false)])?;
    Some(if is_wanted {
        Answer::Do(LibraryCommand::Replace(library.clone()).into())
    } else {
        Answer::Dismiss
    })
}
