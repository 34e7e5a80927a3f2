//! The row for how one part of a mesh is cut.

use blastlab_core::document::{Parameter, fracture_settings};
use blastlab_geometry::{Fracture, PartCut, Pattern};
use egui::Ui;

use crate::editor::widgets::{
    form::{self, NumberField},
    split_row,
};

/// The share of the chunks that a part gets along with its first pattern, in percent.
const FIRST_PERCENT: f64 = 25.0;

pub(super) fn show(ui: &mut Ui, part: &str, fracture: &mut Fracture) {
    let Parameter { unit, range, step, help, .. } = fracture_settings::PERCENT;
    let other_cuts = fracture.parts.iter().filter(|(name, _)| *name != part);
    let taken: f64 = other_cuts.filter_map(|(_, &cut)| percent_of(cut)).sum();
    let most_percent = (100.0 - taken).max(*range.start());

    let before = fracture.parts.get(part).copied();
    let kind = before.map(without_percent);
    let mut percent = before.and_then(percent_of);
    let mut picked = None;

    let share_field = |ui: &mut Ui| {
        if let Some(percent) = &mut percent {
            let name = &format!("Share of {part}");
            let range = Some(*range.start()..=most_percent);
            NumberField { name, unit, range, step, whole: false, width: 92.0 }
                .show(ui, percent)
                .on_hover_text(help);
        }
    };
    split_row(ui, share_field, |ui| {
        picked = form::choice(ui, &format!("Cut of {part}"), label(before), Some(kind), options);
    });

    if picked.is_some() && percent.is_none() {
        percent = Some(FIRST_PERCENT.min(most_percent));
    }
    match picked.unwrap_or(kind) {
        Some(PartCut::Cut { pattern, .. }) => {
            fracture.parts.insert(part.to_owned(), PartCut::Cut { pattern, percent })
        }
        Some(cut) => fracture.parts.insert(part.to_owned(), cut),
        None => fracture.parts.remove(part),
    };
}

fn options() -> Vec<(Option<PartCut>, &'static str)> {
    let mut cuts = vec![None];
    cuts.extend(Pattern::ALL.map(|pattern| Some(PartCut::Cut { pattern, percent: None })));
    cuts.extend([Some(PartCut::Whole), Some(PartCut::Unbreakable)]);
    cuts.into_iter().map(|cut| (cut, label(cut))).collect()
}

fn label(cut: Option<PartCut>) -> &'static str {
    match cut {
        None => "Cut as the asset is",
        Some(PartCut::Cut { pattern, .. }) => pattern.label(),
        Some(PartCut::Whole) => "Stays whole",
        Some(PartCut::Unbreakable) => "Unbreakable",
    }
}

fn percent_of(cut: PartCut) -> Option<f64> {
    match cut {
        PartCut::Cut { percent, .. } => percent,
        PartCut::Whole | PartCut::Unbreakable => None,
    }
}

fn without_percent(cut: PartCut) -> PartCut {
    match cut {
        PartCut::Cut { pattern, .. } => PartCut::Cut { pattern, percent: None },
        PartCut::Whole | PartCut::Unbreakable => cut,
    }
}
