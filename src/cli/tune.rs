use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, correction},
    material::Property,
    report::{found_json, found_text, map_json, map_text},
    study::{Search, Span},
};

use super::{
    inputs::{Changes, FIXED_CHUNKS, Inputs, material_named},
    output::{Failure, Status, print, tell, with_progress},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario with expectations
    scenario: PathBuf,
    /// The property to search, as in health or health=100..5000; give two for a pass/fail map
    #[arg(long, value_name = "PROPERTY", required = true, value_parser = wanted)]
    vary: Vec<VariedProperty>,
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
struct VariedProperty {
    property: Property,
    span: Option<Span>,
    from_zero: bool,
}

fn wanted(text: &str) -> Result<VariedProperty, String> {
    let (key, range) = text.split_once('=').map_or((text, None), |(key, range)| (key, Some(range)));
    let property = *Property::ALL.iter().find(|it| it.key() == key.trim()).ok_or_else(|| {
        let keys: Vec<&str> = Property::ALL.iter().map(|it| it.key()).collect();
        format!("There is no property `{key}`; {}", correction(key, &keys))
    })?;
    let Some(range) = range else {
        return Ok(VariedProperty { property, span: None, from_zero: true });
    };
    let ranged = || {
        let (low, high) = range.split_once("..")?;
        let (low, high): (f32, f32) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
        // The steps are factors, so 0 is tried by itself.
        let span = Span { property, low: if low == 0.0 { high / 1e4 } else { low }, high };
        span.is_sound().then_some(VariedProperty {
            property,
            span: Some(span),
            from_zero: low == 0.0,
        })
    };
    Ok(ranged().ok_or("Write the range as LOW..HIGH, with LOW from 0 and below HIGH")?)
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let path = &arguments.scenario;
    let refuse = |cause: &dyn std::fmt::Display| FileError::new(path, cause.to_string());
    let prepared = Inputs::default().prepare(path, &arguments.changes)?;
    prepared.warn_of_outdated();
    let case = prepared.case;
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

    let only = arguments.of.as_ref().map(|_| first.name.as_str());
    if arguments.seeds > 1 && case.scenario.family.asset.is_authored() {
        tell(Diagnostic::warning(refuse(&FIXED_CHUNKS)));
    }

    let (json, text, any_holds) = with_progress(|progress| -> Result<_, Failure> {
        let search = Search::new(&case, materials.clone(), arguments.seeds, progress);
        match *arguments.vary.as_slice() {
            [VariedProperty { property, span, from_zero }] => {
                let found = search
                    .along(span.unwrap_or(Span::usual(property, first)), from_zero)
                    .map_err(|error| refuse(&error))?;
                Ok((found_json(&found), found_text(&found, only), !found.ranges().is_empty()))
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
