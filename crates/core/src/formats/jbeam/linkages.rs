//! Reads what a suspension needs besides plain beams: bounds, precompression and slide nodes.

use std::collections::HashMap;

use blastlab_geometry::{AuthoredBeam, BeamPreload, BeamStop, Linkages, SlideNode};
use blastlab_runtime::GRAVITY;

use super::{
    table::{SectionRow, SectionTables},
    value::Value,
    warnings::VehicleWarnings,
};

const MOST_SLIDE_NODES: usize = 1000;
/// The most nodes in one rail.
const LONGEST_RAIL: usize = 100;

/// Adds the stop and the preload of the beam at `index`, whose nodes are `length` apart.
pub(super) fn add_for_beam(
    linkages: &mut Linkages,
    row: &SectionRow<'_>,
    index: usize,
    beam: &mut AuthoredBeam,
    length: f64,
) {
    let free_length = match row.finite("precompressionRange") {
        Some(range) => length + range,
        None => length * row.finite("beamPrecompression").unwrap_or(1.0),
    };

    if beam.slack.is_some() {
        // A support that is shorter than its place is a stop: it does nothing until the gap has closed.
        if free_length < length {
            linkages.stops.push(BeamStop {
                beam: index,
                shortest: free_length,
                longest: f64::INFINITY,
                spring: std::mem::take(&mut beam.spring),
                damping: std::mem::take(&mut beam.damping),
            });
        }
        return;
    }

    let push = beam.spring * (free_length - length);
    if push != 0.0 {
        linkages.preloads.push(BeamPreload { beam: index, push });
    }
    if row.get("beamType").text() == Some("|BOUNDED")
        && let Some(spring) = row.finite("beamLimitSpring").filter(|&spring| spring > 0.0)
    {
        // A range is in metres from the length as built, and a bound is a share of the free length.
        let limit = |range: &str, bound: &str, sign: f64| match row.finite(range) {
            Some(range) => length + sign * range.max(0.0),
            None => free_length * (1.0 + sign * row.get(bound).number().unwrap_or(1.0).max(0.0)),
        };
        linkages.stops.push(BeamStop {
            beam: index,
            // A beam that is built beyond its bounds would strike its nodes as the run begins.
            shortest: limit("shortBoundRange", "beamShortBound", -1.0).min(length),
            longest: limit("longBoundRange", "beamLongBound", 1.0).max(length),
            spring,
            damping: row.finite("beamLimitDamp").unwrap_or(0.0).max(0.0),
        });
    }
}

/// Keeps only the preloads of springs, which are less than the weight of the vehicle's `mass`.
/// A stiff beam is precompressed to align a wheel or a panel, which the game lets settle before
/// anything happens. Here it would be a blow. Returns true if any preload was dropped.
pub(super) fn drop_alignments(linkages: &mut Linkages, mass: f64) -> bool {
    let count = linkages.preloads.len();
    linkages.preloads.retain(|preload| preload.push.abs() < mass * GRAVITY.length());
    linkages.preloads.len() < count
}

/// The slide nodes that begin on a rail. Those whose node or rail is missing are dropped, as in the game.
pub(super) fn slide_nodes(
    tables: &SectionTables<'_>,
    node_indices: &HashMap<String, u32>,
    warnings: &VehicleWarnings,
) -> Vec<SlideNode> {
    let mut rails: HashMap<String, Vec<u32>> = HashMap::new();
    let mut add_rail = |name: &str, links: &Value| {
        let nodes = links.texts().map(|node| node_indices.get(node).copied());
        if let Some(nodes) = nodes.collect::<Option<Vec<u32>>>() {
            rails.insert(name.to_owned(), nodes);
        }
    };
    for (name, rail) in tables.entries_of("rails") {
        add_rail(name, rail.get("links:"));
    }
    tables.for_each_sound_row("rails2", warnings, |row| {
        add_rail(row.get("id").text().unwrap_or_default(), row.get("links:"));
        Ok(())
    });

    let mut slide_nodes = Vec::new();
    tables.for_each_sound_row("slidenodes", warnings, |row| {
        let node = row.get("id:").text().and_then(|name| node_indices.get(name));
        let rail = row.get("railName").text().and_then(|name| rails.get(name));
        let (Some(&node), Some(rail)) = (node, rail) else { return Ok(()) };
        if *row.get("attached") == Value::Bool(false) || rail.len() < 2 || rail.contains(&node) {
            return Ok(());
        }
        if slide_nodes.len() >= MOST_SLIDE_NODES || rail.len() > LONGEST_RAIL {
            return Err(row.error(format!(
                "The slide node is past the limit of {MOST_SLIDE_NODES}, on rails of \
                 {LONGEST_RAIL} nodes"
            )));
        }
        slide_nodes.push(SlideNode {
            node,
            rail: rail.clone(),
            spring: row.number("spring", Some(4.3e6))?.max(0.0),
            strength: row.number("strength", Some(f64::INFINITY))?.max(0.0),
        });
        Ok(())
    });
    slide_nodes
}
