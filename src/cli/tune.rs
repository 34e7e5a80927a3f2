use std::path::PathBuf;

use serde_json::{Value, json};

use super::{
    inputs::{Changes, material_named, prepare},
    output::{Failure, Status, print, with_progress},
};
use crate::{
    formats::{FileError, nearest_name},
    material::Property,
    report::counted,
    study::{Found, Map, Miss, Search, Span},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario with expectations
    scenario: PathBuf,
    /// The property to search, as in health or health=100..5000; give two for a pass/fail map
    #[arg(long, value_name = "PROPERTY", required = true, value_parser = wanted)]
    vary: Vec<Wanted>,
    /// Vary only this material [default: each one that the scenario uses]
    #[arg(long, value_name = "NAME")]
    of: Option<String>,
    /// A value must hold for this many fracture seeds, from the scenario's own on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Search::MOST_SEEDS)))]
    seeds: u32,
    #[command(flatten)]
    changes: Changes,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct Wanted {
    property: Property,
    span: Option<Span>,
    from_zero: bool,
}

fn wanted(text: &str) -> Result<Wanted, String> {
    let (key, range) = text.split_once('=').map_or((text, None), |(key, range)| (key, Some(range)));
    let keys = || Property::ALL.iter().map(|it| it.key());
    let property =
        *Property::ALL.iter().find(|it| it.key() == key.trim()).ok_or_else(
            || match nearest_name(key, keys()) {
                Some(nearest) => format!("There is no property `{key}`; did you mean `{nearest}`?"),
                None => format!(
                    "There is no property `{key}`; use one of {}",
                    keys().collect::<Vec<_>>().join(", ")
                ),
            },
        )?;
    let Some(range) = range else { return Ok(Wanted { property, span: None, from_zero: true }) };
    let ranged = || {
        let (low, high) = range.split_once("..")?;
        let (low, high): (f32, f32) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
        // The steps are factors, so 0 is tried by itself.
        let span = Span { property, low: if low == 0.0 { high / 1e4 } else { low }, high };
        span.is_sound().then_some(Wanted { property, span: Some(span), from_zero: low == 0.0 })
    };
    Ok(ranged().ok_or("Write the range as LOW..HIGH, with LOW from 0 and below HIGH")?)
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let path = &arguments.scenario;
    let refuse = |cause: &dyn std::fmt::Display| FileError::new(path, cause.to_string());
    let case = prepare(path, &arguments.changes, &[])?;
    if case.scenario.expectations.is_empty() {
        return Err(refuse(
            &"The scenario has no expectations, so there is nothing to tune for; add some",
        )
        .into());
    }
    let mut materials = case.scenario.materials_in(&case.library);
    if let Some(name) = &arguments.of {
        let wanted =
            case.library.materials.element_offset(material_named(&case.library, name, path)?);
        materials.retain(|&index| Some(index) == wanted);
    }
    let first = &case.library.materials[*materials
        .first()
        .ok_or_else(|| refuse(&"No part of the asset is made of that material"))?];

    let (json, text, any_holds) = with_progress(|progress| -> Result<_, Failure> {
        let search = Search::new(&case, materials.clone(), arguments.seeds, progress)
            .map_err(|error| refuse(&error))?;
        match *arguments.vary.as_slice() {
            [Wanted { property, span, from_zero }] => {
                let found = search
                    .along(span.unwrap_or(Span::usual(property, first)), from_zero)
                    .map_err(|error| refuse(&error))?;
                Ok((found_json(&found), found_text(&found), !found.ranges().is_empty()))
            }
            [a, b] if a.property != b.property => {
                let spans = [a, b].map(|it| it.span.unwrap_or(Span::around(it.property, first)));
                let map = search.across(spans).map_err(|error| refuse(&error))?;
                Ok((map_json(&map), map_text(&map), map.misses.contains(&None)))
            }
            _ => Err("Give --vary once, or twice with different properties".into()),
        }
    })?;
    if arguments.json { print(&json) } else { print(&text) }?;
    Ok(if any_holds { Status::Fine } else { Status::Failed })
}

/// By way of text, so that the f32 0.1 is printed as 0.1.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().unwrap_or_default().into()
}

fn found_json(found: &Found) -> Value {
    json!({
        "property": found.span.property.key(),
        "searched": ([found.samples.first().map_or(found.span.low, |it| it.0), found.span.high].map(number)),
        "ranges": found.ranges().into_iter().map(|range| json!(range.map(number))).collect::<Value>(),
        "suggested": found.choices().into_iter().map(number).collect::<Value>(),
        "samples": found.samples.iter().map(|&(value, miss)| json!({ "value": number(value), "passed": miss.is_none() })).collect::<Value>(),
    })
}

fn found_text(found: &Found) -> String {
    let Span { property, low, high } = found.span;
    let (key, low) = (property.key(), found.samples.first().map_or(low, |it| it.0));
    let mut text =
        format!("Tried {} of {key} from {low} to {high}", counted(found.samples.len(), "value"));
    if found.always_holds() {
        return text + "\n  the expectations hold at all of them, so it can stay as it is";
    }
    for ([from, to], choice) in found.ranges().into_iter().zip(found.choices()) {
        let beyond = if to == high { ", where the search ends" } else { "" };
        text += &format!("\n  holds from {from} to {to}{beyond}; try --set {key}={choice}");
    }
    if found.ranges().is_empty() {
        text + "\n  the expectations hold at none of them"
    } else {
        text
    }
}

fn map_json(Map { properties, values, misses }: &Map) -> Value {
    json!({
        "properties": properties.map(Property::key),
        "values": values.iter().map(|it| it.iter().map(|&value| number(value)).collect::<Value>()).collect::<Value>(),
        "passed": misses.chunks(values[0].len()).map(|row| row.iter().map(Option::is_none).collect::<Value>()).collect::<Value>(),
    })
}

fn map_text(Map { properties: [across, up], values, misses }: &Map) -> String {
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
