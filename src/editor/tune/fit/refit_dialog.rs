//! Shows what a refit of all variants would change, before it is applied.

use blastlab_core::{project::variants::RefitReport, report::counted, study::Refit};
use egui::Ui;
use lucide_icons::Icon;

use super::command::FitCommand;
use crate::editor::{
    author::library::changes,
    shell::{Answer, Dialog, dialog},
    theme::{GAP, palette},
    widgets,
    workspace::Workspace,
};

pub(super) struct RefitDialog {
    pub renewal: RefitReport,
}

impl Dialog for RefitDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        let RefitReport { renewed, shortfalls, errors: left, needs_consent, .. } = &self.renewal;
        ui.set_width(520.0);
        if !renewed.is_empty() {
            ui.heading(format!("Fit {} again?", counted(renewed.len(), "variant")));
        } else if left.is_empty() {
            ui.heading("Every variant in use is up to date");
        } else {
            ui.heading("No variant can be fitted again");
        }

        widgets::growing_list(ui, 240.0).show(ui, |ui| {
            for refit in renewed {
                show_refit(ui, refit);
            }
            ui.spacing_mut().item_spacing.y = GAP;
            for cause in left {
                widgets::problem(ui, &format!("{cause}."));
            }
            for shortfall in shortfalls {
                widgets::warning(ui, &format!("{shortfall}."));
            }
        });

        let help = "Shows what the refit gives if it may replace your own values too.";
        if *needs_consent && ui.button("Fit every value…").on_hover_text(help).clicked() {
            return Some(Answer::send(FitCommand::RefitAllValues));
        }
        if renewed.is_empty() {
            return dialog::dismiss_button(ui, "OK");
        }
        dialog::confirm_or_cancel(ui, "Apply", || FitCommand::ApplyRefit(self.renewal.clone()))
    }
}

/// Shows one material's old and new values, and those that stay as the user has set them.
pub(super) fn show_refit(ui: &mut Ui, refit: &Refit) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(refit.position, |ui| changes::show(ui, &refit.old, &refit.new));
    for &property in &refit.kept {
        let own = refit.old.get(property);
        let proposed = refit.proposed.get(property);
        let text =
            format!("{} stays {own}, as you set it. The fit has {proposed}.", property.label());
        widgets::note(ui, Icon::Pin, palette(ui).weak, &text);
    }
    ui.add_space(GAP);
}
