//! What the solver proposes, as text.

use crate::{
    material::{Material, Property},
    solver::{MaterialChange, Proposal, Review},
};

/// Each property that differs, with its old and its new value.
pub fn changed_values(old: &Material, new: &Material) -> Vec<(Property, f32, f32)> {
    let values =
        Property::ALL.iter().map(|&property| (property, old.get(property), new.get(property)));
    values.filter(|(_, old, new)| old != new).collect()
}

/// The material's name, a line for each value that changes, and one for each that stays as the user has set it.
pub fn change_text(MaterialChange { old, new, kept }: &MaterialChange) -> String {
    let changes = changed_values(old, new);
    let mut text =
        if changes.is_empty() { format!("{}: no change", old.name) } else { old.name.clone() };
    for (property, from, to) in changes {
        text += &format!("\n  {:<26}{from} → {to}", property.label());
    }
    for &(property, fitted) in kept {
        let (label, own) = (property.label(), old.get(property));
        text += &format!("\n  {label:<26}{own}, kept as set by hand (the fit has {fitted})");
    }
    text
}

/// A paragraph for each material that changes, those on what is now met and still missed, and the review.
pub fn proposal_paragraphs(proposal: &Proposal) -> Vec<String> {
    let mut paragraphs = Vec::from_iter(proposal.changes.iter().map(change_text));
    paragraphs.extend(listed("Now met", proposal.gains.iter().cloned()));
    let conflicts = proposal.conflicts.iter();
    paragraphs.extend(listed(
        "Still missed",
        conflicts.map(|conflict| format!("{}: {}", conflict.subject, conflict.cause)),
    ));
    paragraphs.extend(review_paragraphs(&proposal.review));
    paragraphs
}

pub fn review_paragraphs(review: &Review) -> Vec<String> {
    let side_effects = listed("Also changes", review.side_effects.iter().cloned());
    let broken = listed("BREAKS goals that hold today", review.broken.iter().cloned());
    side_effects.into_iter().chain(broken).collect()
}

/// `None` if there are no sentences.
fn listed(title: &str, sentences: impl Iterator<Item = String>) -> Option<String> {
    let lines: String = sentences.map(|sentence| format!("\n  {sentence}.")).collect();
    if lines.is_empty() { None } else { Some(format!("{title}{lines}")) }
}
