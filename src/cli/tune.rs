//! `blastlab tune`: finds the values of a property at which a scenario's expectations hold.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{FileError, correction},
    material::Property,
    report::{found_text, json::TuneJson, map_text, review_paragraphs},
    sim::{AssetCache, SetupError},
    solver::{SearchSpan, Solver, ValueQuest},
    study::{Case, Experiment},
};

use super::{
    goals::goals_around,
    loader::{CaseChanges, CaseLoader, SEEDS_CHANGE_NOTHING, material_named},
    output::{CommandError, ExitStatus, print, print_json, warn_about, with_progress},
    overrides::{property_by_key, property_keys},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario with expectations
    scenario: PathBuf,
    /// The property to search, as in health or health=100..5000; give two for a pass/fail map
    #[arg(long, value_name = "PROPERTY", required = true, value_parser = parse_varied)]
    vary: Vec<VariedProperty>,
    /// Vary only this material [default: each one that the scenario uses]
    #[arg(long, value_name = "NAME")]
    of: Option<String>,
    /// A value must hold for this many fracture seeds, from the scenario's own on [default: 4]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Experiment::MOST_SEEDS)))]
    seeds: Option<u32>,
    #[command(flatten)]
    changes: CaseChanges,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
struct VariedProperty {
    property: Property,
    /// `None` if the user gave no range.
    span: Option<SearchSpan>,
    /// True if 0 is tried too.
    from_zero: bool,
}

/// Why the value of `--vary` cannot be read.
#[derive(Debug, thiserror::Error)]
enum VaryError {
    #[error("There is no property `{key}`; {}", correction(key, &property_keys()))]
    UnknownProperty { key: String },
    #[error("Write the range as LOW..HIGH, with LOW from 0 and below HIGH")]
    BadRange,
}

fn parse_varied(text: &str) -> Result<VariedProperty, VaryError> {
    let (key, range) = match text.split_once('=') {
        Some((key, range)) => (key, Some(range)),
        None => (text, None),
    };
    let Some(property) = property_by_key(key.trim()) else {
        return Err(VaryError::UnknownProperty { key: key.to_owned() });
    };
    let Some(range) = range else {
        return Ok(VariedProperty { property, span: None, from_zero: true });
    };

    let (low, high) = range.split_once("..").ok_or(VaryError::BadRange)?;
    let low: f32 = low.trim().parse().map_err(|_| VaryError::BadRange)?;
    let high: f32 = high.trim().parse().map_err(|_| VaryError::BadRange)?;
    // The search steps by factors, so it starts above 0, and 0 is tried by itself.
    let from_zero = low == 0.0;
    let span = SearchSpan { property, low: if from_zero { high / 1e4 } else { low }, high };
    if !span.is_valid() {
        return Err(VaryError::BadRange);
    }
    Ok(VariedProperty { property, span: Some(span), from_zero })
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.scenario;
    let loaded = CaseLoader::default().load(path, &arguments.changes)?;
    loaded.warn_of_outdated();
    let case = &loaded.case;
    if case.scenario.expectations.is_empty() {
        let cause = "The scenario has no expectations, so there is nothing to tune for; add some";
        return Err(FileError::new(path, cause).into());
    }
    let materials = materials_to_vary(case, arguments)?;
    // Where the user gave no range, it goes by the first material's value.
    let first = &case.library.materials[materials[0]];
    if arguments.seeds > Some(1) && case.scenario.is_prefractured() {
        warn_about(path, [SEEDS_CHANGE_NOTHING]);
    }

    let goals = goals_around(&loaded, case);
    let seeds = arguments.seeds.unwrap_or(ValueQuest::USUAL_SEEDS);
    let quest = ValueQuest { scenario: 0, materials, seeds };
    let in_the_scenario = |error: SetupError| FileError::new(path, error.to_string());
    let show = |json: TuneJson<'_>, text: String| {
        if arguments.json { print_json(&json) } else { print(&text) }
    };
    match *arguments.vary.as_slice() {
        [VariedProperty { property, span, from_zero }] => {
            let span = span.unwrap_or(SearchSpan::usual(property, first));
            let (found, proposal) = with_progress(|progress| {
                let mut solver = Solver::new(&goals, AssetCache::default(), progress);
                Ok((solver.find_value(&quest, span, from_zero)?, solver.finish()?))
            })
            .map_err(in_the_scenario)?;

            let only_material = arguments.of.as_ref().map(|_| first.name.as_str());
            let mut paragraphs = vec![found_text(&found, only_material)];
            paragraphs.extend(review_paragraphs(&proposal.review));
            show(TuneJson::of_search(&found, &proposal.review), paragraphs.join("\n\n"))?;
            Ok(ExitStatus::of_check(!found.ranges().is_empty()))
        }
        [columns, rows] if columns.property != rows.property => {
            let spans = [columns, rows]
                .map(|varied| varied.span.unwrap_or(SearchSpan::around(varied.property, first)));
            let map = with_progress(|progress| {
                Solver::new(&goals, AssetCache::default(), progress).map_values(&quest, spans)
            })
            .map_err(in_the_scenario)?;
            show(TuneJson::of_map(&map), map_text(&map))?;
            Ok(ExitStatus::of_check(map.misses.contains(&None)))
        }
        _ => Err(CommandError::Usage("Give --vary once, or twice with different properties")),
    }
}

/// The library positions of the materials that take the values. There is at least one.
fn materials_to_vary(case: &Case, arguments: &Arguments) -> Result<Vec<usize>, FileError> {
    let path = &arguments.scenario;
    let mut materials = case.scenario.materials_in(&case.library);
    if let Some(name) = &arguments.of {
        let chosen =
            case.library.materials.element_offset(material_named(&case.library, name, path)?);
        materials.retain(|&position| Some(position) == chosen);
    }
    if materials.is_empty() {
        return Err(FileError::new(path, "No part of the asset is made of that material"));
    }
    Ok(materials)
}
