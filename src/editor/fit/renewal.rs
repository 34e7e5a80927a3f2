//! Shows what a refit of all variants would change, before it does.

use blastlab_core::{project::variants::Renewal, report::counted, study::Refit};
use egui::Ui;
use lucide_icons::Icon;

use super::command::FitCommand;
use crate::editor::{
    Answer,
    library::changes,
    shell::answer::buttons,
    theme::{GAP, palette},
    widgets,
};

pub(crate) fn show(ui: &mut Ui, renewal: &Renewal) -> Option<Answer> {
    let Renewal { renewed, shortfalls, left, .. } = renewal;
    ui.set_width(520.0);
    ui.heading(match (renewed.len(), left.len()) {
        (0, 0) => "Every variant in use is up to date".to_owned(),
        (0, _) => "No variant can be fitted again".to_owned(),
        (count, _) => format!("Fit {} again?", counted(count, "variant")),
    });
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
    if renewed.is_empty() {
        return buttons(ui, [("OK", Answer::Dismiss)]);
    }
    if !buttons(ui, [("Apply", true), ("Cancel", false)])? {
        return Some(Answer::Dismiss);
    }
    Some(Answer::Do(FitCommand::ApplyRefit(renewal.clone()).into()))
}

/// One material's old and new values, and those that stay as the user has set them.
pub(super) fn show_refit(ui: &mut Ui, refit: &Refit) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(refit.position, |ui| changes::show(ui, &refit.old, &refit.new));
    for &property in &refit.kept {
        let (own, proposed) = (refit.old.get(property), refit.proposed.get(property));
        let text =
            format!("{} stays {own}, as you set it. The fit has {proposed}.", property.label());
        widgets::note(ui, Icon::Pin, palette(ui).weak, &text);
    }
    ui.add_space(GAP);
}
