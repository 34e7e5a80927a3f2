//! What a fit has found, in words and as JSON.

use serde_json::{Map, Value, json};

use crate::{
    figures::{Spread, as_typed},
    material::{Material, Property},
    study::{Fitted, Refit, Showing, margin_text},
};

/// Each property that differs, with its old and its new value.
pub fn changed_values(old: &Material, new: &Material) -> Vec<(Property, f32, f32)> {
    let values = Property::ALL.iter().map(|&it| (it, old.get(it), new.get(it)));
    values.filter(|(_, old, new)| old != new).collect()
}

/// A line for each value that differs.
pub(super) fn changes_text(old: &Material, new: &Material) -> String {
    let line = |(property, old, new): (Property, f32, f32)| {
        format!("\n  {:<26}{old} → {new}", property.label())
    };
    let lines: String = changed_values(old, new).into_iter().map(line).collect();
    format!("{}{}", old.name, if lines.is_empty() { ": no change" } else { &lines })
}

/// As [`changes_text`], with the values that stay as the user has set them.
pub fn refit_text(refit: &Refit) -> String {
    let mut text = changes_text(&refit.old, &refit.new);
    for &property in &refit.kept {
        let (own, proposed) = (refit.old.get(property), refit.proposed.get(property));
        text += &format!(
            "\n  {:<26}{own}, kept as set by hand (the fit has {proposed})",
            property.label()
        );
    }
    text
}

pub(super) fn changes_json(old: &Material, new: &Material) -> Value {
    let values = |material: &Material| -> Map<String, Value> {
        Property::ALL
            .iter()
            .map(|&it| (it.key().to_owned(), as_typed(material.get(it)).into()))
            .collect()
    };
    json!({ "id": old.id, "name": old.name, "old": values(old), "new": values(new) })
}

/// The title, the standing and the loose mass of each outcome.
pub fn outcome_rows(fitted: &Fitted) -> Vec<[String; 3]> {
    let row = |(title, showing): (&str, Option<Showing>)| {
        let Showing { seeds, stood, margin, loose } = showing?;
        let margin =
            margin.median.is_finite().then(|| format!(", margin {}", margin_text(margin.median)));
        let [low, median, high] =
            [loose.low, loose.median, loose.high].map(|it| (100.0 * it).round());
        let range = (low != high).then(|| format!(" ({low} to {high})"));
        Some([
            title.to_owned(),
            format!("{stood} of {seeds}{}", margin.unwrap_or_default()),
            format!("{median} %{}", range.unwrap_or_default()),
        ])
    };
    let showings = [
        ("Reference", fitted.reference),
        ("Before", Some(fitted.before)),
        ("After", Some(fitted.after)),
    ];
    showings.into_iter().filter_map(row).collect()
}

pub fn fit_text(fitted: &Fitted) -> String {
    let mut blocks = Vec::from_iter(fitted.materials.iter().map(refit_text));
    let header = ["", "Seeds that stand", "Mass loose"].map(str::to_owned);
    let rows = std::iter::once(header).chain(outcome_rows(fitted));
    let lines = rows.map(|[title, stands, loose]| format!("{title:<11}{stands:<28}{loose}"));
    blocks.push(Vec::from_iter(lines).join("\n"));
    blocks.extend(
        fitted
            .shortfalls
            .iter()
            .map(|it| format!("Not matched: {it}."))
            .reduce(|a, b| a + "\n" + &b),
    );
    blocks.join("\n\n")
}

pub fn fit_json(fitted: &Fitted) -> Value {
    let spread = |Spread { low, median, high }: Spread| json!({ "median": median, "low": low, "high": high });
    let showing = |Showing { seeds, stood, margin, loose }: Showing| json!({ "seeds": seeds, "stood": stood, "margin": spread(margin), "mass_loose": spread(loose) });
    json!({
        "materials": fitted.materials.iter().map(|it| changes_json(&it.old, &it.new)).collect::<Value>(),
        "reference": fitted.reference.map(showing),
        "before": showing(fitted.before),
        "after": showing(fitted.after),
        "matched": fitted.is_matched(),
        "shortfalls": fitted.shortfalls,
    })
}
