//! The result of a fit, as text.

use crate::{
    material::{Material, Property},
    study::{Fitted, Refit, SeedSummary, margin_text},
};

/// Each property that differs, with its old and its new value.
pub fn changed_values(old: &Material, new: &Material) -> Vec<(Property, f32, f32)> {
    let values =
        Property::ALL.iter().map(|&property| (property, old.get(property), new.get(property)));
    values.filter(|(_, old, new)| old != new).collect()
}

/// The material's name, and a line for each value that differs.
pub(super) fn changes_text(old: &Material, new: &Material) -> String {
    let changes = changed_values(old, new);
    if changes.is_empty() {
        return format!("{}: no change", old.name);
    }
    let mut text = old.name.clone();
    for (property, from, to) in changes {
        text += &format!("\n  {:<26}{from} → {to}", property.label());
    }
    text
}

/// The material's name, a line for each value that changes, and one for each that stays as the user has set it.
pub fn refit_text(refit: &Refit) -> String {
    let mut text = changes_text(&refit.old, &refit.new);
    for &property in &refit.kept {
        text += &format!(
            "\n  {:<26}{}, kept as set by hand (the fit has {})",
            property.label(),
            refit.old.get(property),
            refit.proposed.get(property)
        );
    }
    text
}

/// A row each for the reference, the old values and the new ones. The columns are the title, the
/// seeds that stand, and the loose mass.
pub fn outcome_rows(fitted: &Fitted) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    if let Some(reference) = fitted.reference {
        rows.push(outcome_row("Reference", reference));
    }
    rows.push(outcome_row("Before", fitted.before));
    rows.push(outcome_row("After", fitted.after));
    rows
}

fn outcome_row(
    title: &str,
    SeedSummary { seeds, stood, margin, loose }: SeedSummary,
) -> [String; 3] {
    let mut standing = format!("{stood} of {seeds}");
    if margin.median.is_finite() {
        standing += &format!(", margin {}", margin_text(margin.median));
    }

    let percent = |share: f64| (100.0 * share).round();
    let mut loose_mass = format!("{} %", percent(loose.median));
    if percent(loose.low) != percent(loose.high) {
        loose_mass += &format!(" ({} to {})", percent(loose.low), percent(loose.high));
    }
    [title.to_owned(), standing, loose_mass]
}

pub fn fit_text(fitted: &Fitted) -> String {
    let mut paragraphs = Vec::from_iter(fitted.materials.iter().map(refit_text));

    let header = ["", "Seeds that stand", "Mass loose"].map(str::to_owned);
    let rows = std::iter::once(header).chain(outcome_rows(fitted));
    let lines = rows.map(|[title, standing, loose]| format!("{title:<11}{standing:<28}{loose}"));
    paragraphs.push(Vec::from_iter(lines).join("\n"));

    if !fitted.shortfalls.is_empty() {
        let lines = fitted
            .shortfalls
            .iter()
            .map(|shortfall| format!("Not matched: {}.", shortfall.finding.cause()));
        paragraphs.push(Vec::from_iter(lines).join("\n"));
    }
    paragraphs.join("\n\n")
}
