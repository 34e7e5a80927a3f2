//! The colours, names and captions that both kinds of result are drawn with. An outcome is how the
//! expectations were missed, or `None` if they hold.

use blastlab_core::study::Miss;
use egui::{Align2, Color32, FontId, Pos2, Ui};

use crate::editor::{theme::palette, widgets::plot};

const ALL: [Option<Miss>; 4] =
    [None, Some(Miss::TooMuchDamage), Some(Miss::TooLittleDamage), Some(Miss::Other)];

pub(super) fn label(outcome: Option<Miss>) -> &'static str {
    match outcome {
        None => "Holds",
        Some(Miss::TooMuchDamage) => "Too much damage",
        Some(Miss::TooLittleDamage) => "Too little damage",
        Some(Miss::Other) => "Fails otherwise",
    }
}

/// Failures are dim, so that what holds stands out with any colour vision.
pub(super) fn color(ui: &Ui, outcome: Option<Miss>) -> Color32 {
    let palette = palette(ui);
    match outcome {
        None => palette.good,
        Some(Miss::TooMuchDamage) => palette.panel.lerp_to_gamma(palette.accent, 0.3),
        Some(Miss::TooLittleDamage) => palette.panel.lerp_to_gamma(palette.series[0], 0.25),
        Some(Miss::Other) => palette.control_hovered,
    }
}

/// Lists "Holds", and the failures that have `occurred`.
pub(super) fn legend(ui: &mut Ui, occurred: &[Option<Miss>]) {
    let listed = ALL.into_iter().filter(|outcome| outcome.is_none() || occurred.contains(outcome));
    let entries: Vec<_> =
        listed.map(|outcome| (color(ui, outcome), label(outcome).to_owned())).collect();
    plot::legend(ui, entries);
}

pub(super) fn caption(ui: &Ui, place: Pos2, align: Align2, text: &str) {
    ui.painter().text(place, align, text, FontId::proportional(10.5), palette(ui).weak);
}
