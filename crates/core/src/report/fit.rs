//! The result of a fit, as text.

use super::change_text;
use crate::{
    solver::MaterialChange,
    study::{Fitted, SeedSummary, margin_text},
};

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
    let mut paragraphs = Vec::from_iter(
        fitted.materials.iter().map(|refit| change_text(&MaterialChange::of_refit(refit))),
    );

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
