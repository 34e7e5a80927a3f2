//! Shows the values that meet the targets, or come nearest, before they are applied.

use blastlab_core::{
    document::Weapon,
    material::Library,
    report::{counted, misses_text},
    study::Solution,
};
use egui::Ui;

use crate::editor::{
    author::library::{LibraryCommand, changes},
    shell::{Answer, Dialog, dialog},
    theme::GAP,
    widgets,
    workspace::Workspace,
};

pub(super) struct SolutionsDialog {
    /// Each solution comes with its material's position in the library.
    pub solutions: Vec<(usize, Solution)>,
}

impl Dialog for SolutionsDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        ui.set_width(520.0);
        let missed: usize =
            self.solutions.iter().map(|(_, solution)| solution.row.misses().count()).sum();
        ui.heading(match missed {
            0 => "These values meet every target".to_owned(),
            _ => format!("The nearest values miss {}", counted(missed, "target")),
        });
        widgets::growing_list(ui, 220.0).show(ui, |ui| {
            for (position, solution) in &self.solutions {
                show_solution(ui, *position, solution, workspace.configuration.content.weapons());
            }
        });

        if self.solutions.iter().all(|(_, solution)| solution.old == solution.row.material) {
            return dialog::dismiss_button(ui, "Close");
        }
        ui.weak("The materials change wherever they are used. Undo takes all of it back.");
        dialog::confirm_or_cancel(ui, "Apply", || {
            let mut library = Library::clone(&workspace.library.content);
            for (position, solution) in &self.solutions {
                library.materials[*position] = solution.row.material.clone();
            }
            LibraryCommand::Replace(library)
        })
    }
}

fn show_solution(ui: &mut Ui, position: usize, solution: &Solution, weapons: &[Weapon]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(position, |ui| changes::show(ui, &solution.old, &solution.row.material));
    ui.spacing_mut().item_spacing.y = GAP;
    ui.add_space(GAP);
    for miss in misses_text(&solution.row, weapons) {
        widgets::problem(ui, &format!("{miss}."));
    }
    for warning in solution.conflicts.iter().chain(&solution.side_effects) {
        widgets::warning(ui, &format!("{warning}."));
    }
}
