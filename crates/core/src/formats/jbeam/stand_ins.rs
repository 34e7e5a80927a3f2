//! Makes up the axles that a mod leaves to the game. The game's wheels bring the axle's two nodes,
//! and the mod's hub has only beams that name them.

use std::collections::{BTreeSet, HashMap};

use blastlab_geometry::{AuthoredBeam, AuthoredVehicle, Bounds};
use glam::DVec3;

use super::{table::SectionTables, wheels::WheelRow};
use crate::diagnostic::FileError;

/// How far the wheel's centre is outside the hub, as a share of the hub's size.
const WHEEL_BEYOND_HUB: f64 = 0.2;
/// How far the axle reaches outwards and inwards from the wheel's centre, as shares of the hub's size.
/// Its ends lie well to each side of the hub, or the beams to them would lie in one plane and hold nothing.
const OUTER_REACH: f64 = 0.3;
const INNER_REACH: f64 = 0.8;

/// For the name of each missing node of an axle, the nodes that beams would hold it by.
pub(super) struct Hubs(HashMap<String, BTreeSet<u32>>);

impl Hubs {
    pub fn read(
        tables: &SectionTables<'_>,
        wheels: &[WheelRow],
        node_indices: &HashMap<String, u32>,
    ) -> Result<Self, FileError> {
        let names = wheels.iter().flat_map(|wheel| &wheel.axle);
        let missing = names.filter(|&name| !node_indices.contains_key(name));
        let mut hubs: HashMap<_, _> = missing.map(|name| (name.clone(), BTreeSet::new())).collect();
        if hubs.is_empty() {
            return Ok(Self(hubs));
        }
        tables.for_each_row("beams", |row| {
            // Other kinds of beam limit the wheel's travel, and come from far across the vehicle.
            let is_normal = matches!(row.get("beamType").text(), None | Some("|NORMAL"));
            let [first, second] =
                ["id1:", "id2:"].map(|end| row.get(end).text().unwrap_or_default());
            for (on_axle, on_hub) in [(first, second), (second, first)] {
                if is_normal && let Some(hub) = hubs.get_mut(on_axle) {
                    hub.extend(node_indices.get(on_hub));
                }
            }
            Ok(())
        })?;
        Ok(Self(hubs))
    }

    /// The nodes that hold both ends of an axle.
    pub fn nodes_at(&self, axle: &[String; 2]) -> impl Iterator<Item = u32> {
        let both = self.0.get(&axle[0]).zip(self.0.get(&axle[1]));
        both.into_iter().flat_map(|(first, second)| first.intersection(second).copied())
    }
}

pub(super) struct StandInAxle {
    /// The outer end comes first, as in the game's wheels.
    pub ends: [DVec3; 2],
    /// See [`WheelRow::offset`].
    pub wheel_offset: f64,
    /// In kg.
    pub node_weight: f64,
}

/// The axle for a hub whose nodes have these positions and weights, on a vehicle with this `center`.
/// It lies along X, as the game's do. `None` if the hub has too few nodes to hold one.
pub(super) fn axle_on(hub: &[(DVec3, f64)], center: DVec3) -> Option<StandInAxle> {
    let bounds = Bounds::around(hub.iter().map(|&(position, _)| position));
    let size = bounds.size().max_element();
    if hub.len() < 3 || size <= 0.0 {
        return None;
    }
    let outward = DVec3::X * (bounds.center().x - center.x).signum();
    let middle = bounds.center() + outward * (bounds.size().x / 2.0 + WHEEL_BEYOND_HUB * size);
    Some(StandInAxle {
        ends: [OUTER_REACH, -INNER_REACH].map(|reach| middle + outward * (reach * size)),
        wheel_offset: (OUTER_REACH - INNER_REACH) / 2.0 * size,
        // The hub's beams suit the weight of the hub's own nodes.
        node_weight: hub.iter().map(|&(_, weight)| weight).sum::<f64>() / hub.len() as f64,
    })
}

/// Joins the ends of each axle by a beam like those that hold it.
pub(super) fn join_axles(vehicle: &mut AuthoredVehicle, axles: &[[u32; 2]]) {
    for &ends in axles {
        let holding = vehicle.beams.iter().filter(|beam| beam.ends.contains(&ends[0]));
        if let Some(&stiffest) = holding.max_by(|a, b| a.spring.total_cmp(&b.spring)) {
            vehicle.beams.push(AuthoredBeam { ends, slack: None, ..stiffest });
        }
    }
}
