//! How one part of a mesh is cut.

use blastlab_core::document::{Parameter, fracture_settings};
use blastlab_geometry::{Fracture, PartCut, Pattern};
use egui::Ui;

use crate::editor::widgets::{
    form::{self, NumberField},
    split_row,
};

/// Of the chunks, for a part that has just been given a pattern.
const FIRST_PERCENT: f64 = 25.0;

fn label(cut: Option<PartCut>) -> &'static str {
    match cut {
        None => "Cut as the asset is",
        Some(PartCut::Cut { pattern, .. }) => pattern.label(),
        Some(PartCut::Whole) => "Stays whole",
        Some(PartCut::Unbreakable) => "Unbreakable",
    }
}

/// Returns whether it was changed.
pub(super) fn show(ui: &mut Ui, part: &str, fracture: &mut Fracture) -> bool {
    let percent_of =
        |cut: &PartCut| if let PartCut::Cut { percent, .. } = *cut { percent } else { None };
    let others = fracture.parts.iter().filter(|it| it.0 != part).filter_map(|it| percent_of(it.1));
    let left = (100.0 - others.sum::<f64>()).max(*fracture_settings::PERCENT.range.start());
    let before = fracture.parts.get(part).copied();
    let (mut percent, mut picked) = (before.as_ref().and_then(percent_of), None);

    let share = |ui: &mut Ui| {
        let Parameter { unit, range, step, help, .. } = fracture_settings::PERCENT;
        let (name, range) = (&format!("Share of {part}"), Some(*range.start()..=left));
        if let Some(percent) = &mut percent {
            NumberField { name, unit, range, step, whole: false, width: 92.0 }
                .show(ui, percent)
                .on_hover_text(help);
        }
    };
    let options = || {
        let patterns = Pattern::ALL.map(|pattern| PartCut::Cut { pattern, percent: None });
        let cuts = patterns.into_iter().chain([PartCut::Whole, PartCut::Unbreakable]).map(Some);
        std::iter::once(None).chain(cuts).map(|it| (it, label(it))).collect()
    };
    let kind = before.map(|it| {
        if let PartCut::Cut { pattern, .. } = it {
            PartCut::Cut { pattern, percent: None }
        } else {
            it
        }
    });
    split_row(ui, share, |ui| {
        picked = form::choice(ui, &format!("Cut of {part}"), label(before), Some(kind), options)
    });

    let after = match picked.unwrap_or(kind) {
        Some(PartCut::Cut { pattern, .. }) => Some(PartCut::Cut {
            pattern,
            percent: percent.or(picked.map(|_| FIRST_PERCENT.min(left))),
        }),
        other => other,
    };
    fracture.parts.remove(part);
    fracture.parts.extend(after.map(|it| (part.to_owned(), it)));
    after != before
}
