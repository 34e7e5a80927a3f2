//! What a search has found.

use serde_json::{Value, json};

use super::counted;
use crate::{
    figures::as_typed,
    material::Property,
    study::{Found, Map, Miss, Span},
};

pub fn found_json(found: &Found) -> Value {
    json!({
        "property": found.span.property.key(),
        "searched": ([found.samples.first().map_or(found.span.low, |it| it.0), found.span.high].map(as_typed)),
        "ranges": found.ranges().into_iter().map(|range| json!(range.map(as_typed))).collect::<Value>(),
        "suggested": found.choices().into_iter().map(as_typed).collect::<Value>(),
        "samples": found.samples.iter().map(|&(value, miss)| json!({ "value": as_typed(value), "passed": miss.is_none() })).collect::<Value>(),
    })
}

/// `only` names the material, if the others kept their values.
pub fn found_text(found: &Found, only: Option<&str>) -> String {
    let Span { property, low, high } = found.span;
    let (key, low) = (property.key(), found.samples.first().map_or(low, |it| it.0));
    let mut text =
        format!("Tried {} of {key} from {low} to {high}", counted(found.samples.len(), "value"));
    if found.always_holds() {
        return text + "\n  the expectations hold at all of them, so it can stay as it is";
    }
    for ([from, to], choice) in found.ranges().into_iter().zip(found.choices()) {
        let beyond = if to == high { ", where the search ends" } else { "" };
        let advice = match only {
            Some(name) => format!("set {key} of {name:?} to {choice}"),
            None => format!("try --set {key}={choice}"),
        };
        text += &format!("\n  holds from {from} to {to}{beyond}; {advice}");
    }
    if found.ranges().is_empty() {
        text + "\n  the expectations hold at none of them"
    } else {
        text
    }
}

pub fn map_json(Map { properties, values, misses }: &Map) -> Value {
    json!({
        "properties": properties.map(Property::key),
        "values": values.iter().map(|it| it.iter().map(|&value| as_typed(value)).collect::<Value>()).collect::<Value>(),
        "passed": misses.chunks(values[0].len()).map(|row| row.iter().map(Option::is_none).collect::<Value>()).collect::<Value>(),
    })
}

pub fn map_text(Map { properties: [across, up], values, misses }: &Map) -> String {
    let sign = |miss: &Option<Miss>| match miss {
        None => " #",
        Some(Miss::TooMuchDamage) => " +",
        Some(Miss::TooLittleDamage) => " -",
        Some(Miss::Other) => " ?",
    };
    let rows = values[1].iter().zip(misses.chunks(values[0].len())).rev();
    let rows: String = rows
        .map(|(value, row)| format!("\n{value:>12}{}", row.iter().map(sign).collect::<String>()))
        .collect();
    let columns: Vec<String> = values[0].iter().map(f32::to_string).collect();
    format!(
        "{}{rows}\n{} from left to right: {}\n# holds, + too much damage, - too little, ? fails otherwise",
        up.key(),
        across.key(),
        columns.join(", ")
    )
}
