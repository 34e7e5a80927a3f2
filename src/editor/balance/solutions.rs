//! Shows the values that meet the targets, or come nearest, before they are applied.

use blastlab_core::{
    material::Library,
    report::{counted, misses_text},
    study::Solution,
};
use egui::Ui;

use crate::editor::{
    Answer, LibraryCommand, PanelContext, library::changes, shell::answer::buttons, theme::GAP,
    widgets,
};

pub(crate) fn show(
    ui: &mut Ui,
    panel: &PanelContext<'_>,
    solutions: &[(usize, Solution)],
) -> Option<Answer> {
    ui.set_width(520.0);
    let missed: usize = solutions.iter().map(|(_, it)| it.row.misses().count()).sum();
    ui.heading(match missed {
        0 => "These values meet every target".to_owned(),
        _ => format!("The nearest values miss {}", counted(missed, "target")),
    });
    widgets::growing_list(ui, 220.0).show(ui, |ui| {
        for (position, Solution { old, row, conflicts, side_effects }) in solutions {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.push_id(position, |ui| changes::show(ui, old, &row.material));
            ui.spacing_mut().item_spacing.y = GAP;
            ui.add_space(GAP);
            misses_text(row, panel.weapons())
                .iter()
                .for_each(|it| widgets::problem(ui, &format!("{it}.")));
            conflicts
                .iter()
                .chain(side_effects)
                .for_each(|it| widgets::warning(ui, &format!("{it}.")));
        }
    });
    if solutions.iter().all(|(_, it)| it.old == it.row.material) {
        return buttons(ui, [("Close", Answer::Dismiss)]);
    }
    ui.weak("The materials change wherever they are used. Undo takes all of it back.");
    if !buttons(ui, [("Apply", true), ("Cancel", false)])? {
        return Some(Answer::Dismiss);
    }
    let mut library = Library::clone(&panel.workspace.library.content);
    solutions
        .iter()
        .for_each(|(position, it)| library.materials[*position] = it.row.material.clone());
    Some(Answer::Do(LibraryCommand::Replace(library).into()))
}
