//! Shows a proposal: the old and the new values, what they gain, and what they would cost.

use blastlab_core::{
    report::outcome_rows,
    solver::{MaterialChange, Proposal},
    study::Fitted,
};
use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::outcome_bar;
use crate::editor::{
    author::library::changes,
    theme::{GAP, palette},
    widgets,
};

const OUTCOME_TITLES: [&str; 3] = ["", "Seeds that stand", "Mass loose: median (range)"];
const OUTCOME_WIDTHS: [f32; 3] = [96.0, 0.0, 190.0];

/// The sentence that the review opens with.
pub(super) fn headline(proposal: &Proposal) -> &'static str {
    let has_all = proposal.conflicts.is_empty() && proposal.is_matched;
    match (proposal.changes.is_empty(), has_all) {
        (true, true) => "The materials need no change",
        (true, false) => "No values were found",
        _ if !proposal.review.broken.is_empty() => "These values would break other goals",
        (false, true) => "These values keep every goal",
        (false, false) => "These values go part of the way",
    }
}

/// What is lost comes first, so that it is not scrolled out of sight.
pub(super) fn show(ui: &mut Ui, proposal: &Proposal) {
    let palette = palette(ui);
    ui.spacing_mut().item_spacing.y = GAP;
    for broken in &proposal.review.broken {
        widgets::note(ui, Icon::CircleX, palette.error, &format!("Breaks {broken}."));
    }
    for conflict in &proposal.conflicts {
        widgets::warning(ui, &format!("{}: {}.", conflict.subject, conflict.cause));
    }
    if let Some((material, found)) = &proposal.search {
        outcome_bar::show(ui, found, material);
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    for change in &proposal.changes {
        ui.push_id(change.new.id, |ui| show_change(ui, change));
    }
    if let Some(fitted) = &proposal.fitted {
        ui.separator();
        outcome_table(ui, fitted);
    }

    ui.spacing_mut().item_spacing.y = GAP;
    ui.add_space(GAP);
    for caution in proposal.shortfalls.iter().chain(&proposal.review.side_effects) {
        widgets::warning(ui, &format!("{caution}."));
    }
    for gain in &proposal.gains {
        widgets::note(ui, Icon::CircleCheck, palette.good, &format!("{gain}."));
    }
}

/// Shows one material's old and new values, and those that stay as the user has set them.
fn show_change(ui: &mut Ui, MaterialChange { old, new, kept }: &MaterialChange) {
    changes::show(ui, old, new);
    for &(property, fitted) in kept {
        let (label, own) = (property.label(), old.get(property));
        let text = format!("{label} stays {own}, as you set it. The fit has {fitted}.");
        widgets::note(ui, Icon::Pin, palette(ui).weak, &text);
    }
    ui.add_space(GAP);
}

/// The last row has the outcome with the fitted values, and is marked by whether that matches.
fn outcome_table(ui: &mut Ui, fitted: &Fitted) {
    widgets::table_row(ui, OUTCOME_WIDTHS, |ui, column| {
        _ = ui.label(RichText::new(OUTCOME_TITLES[column]).small().weak())
    });

    let (icon, color) = widgets::verdict_mark(ui, fitted.is_matched());
    let rows = outcome_rows(fitted);
    for (index, row) in rows.iter().enumerate() {
        let is_last = index + 1 == rows.len();
        let cell = |ui: &mut Ui, column: usize| {
            let text = RichText::new(&row[column]);
            ui.label(if is_last { text.color(color) } else { text });
            if is_last && column == 0 {
                ui.label(widgets::icon(icon).color(color));
            }
        };
        ui.push_id(index, |ui| widgets::table_row(ui, OUTCOME_WIDTHS, cell));
    }
}
