//! Reads a vehicle's nodes, and keeps their names and groups.

use std::collections::HashMap;

use blastlab_geometry::{AuthoredBeam, Bounds};
use glam::{DVec3, dvec3};

use super::{
    placement::PlacementKind,
    stand_ins::{self, Hubs},
    table::{SectionRow, SectionTables},
    value::Value,
    warnings::{VehicleWarnings, WarningKind},
    wheels::WheelRow,
};
use crate::diagnostic::FileError;

const MOST_NODES: usize = 20_000;
/// The furthest that a node may be from the origin along any axis, in metres.
const FURTHEST: f64 = 1000.0;
/// The quickest that a node may swing on its beams, in radians a second. The game's own step allows
/// about 4000.
const HIGHEST_FREQUENCY: f64 = 5e4;

pub(super) struct JbeamNode {
    pub position: DVec3,
    /// In kg.
    pub weight: f64,
    pub is_fixed: bool,
    pub collides: bool,
    /// The error, located at this node, to give if its beams turn out to be too stiff for its weight.
    too_light: FileError,
}

#[derive(Default)]
pub(super) struct NodeTable {
    pub all: Vec<JbeamNode>,
    /// Each node's index, by its name.
    pub indices: HashMap<String, u32>,
    /// The nodes of each group.
    pub groups: HashMap<String, Vec<u32>>,
}

impl NodeTable {
    pub fn add(
        &mut self,
        row: &SectionRow<'_>,
        warnings: &VehicleWarnings,
    ) -> Result<(), FileError> {
        let name = row.get("id").text().ok_or_else(|| row.error("A node needs a name"))?;
        let position = Self::position_of(row, warnings)?;
        if !position.abs().cmple(DVec3::splat(FURTHEST)).all() {
            return Err(
                row.error(format!("The node is further out than the limit of {FURTHEST} m"))
            );
        }
        let weight = row.number("nodeWeight", Some(25.0))?;
        if !(1e-6..=1e9).contains(&weight) {
            return Err(
                row.error(format!("`nodeWeight` is {weight}; it must be from 1e-6 to 1e9 kg"))
            );
        }
        let is_off = |key: &str| *row.get(key) == Value::Bool(false);
        let node = JbeamNode {
            position,
            weight,
            is_fixed: *row.get("fixed") == Value::Bool(true),
            // The ground and the barriers are what the game calls static.
            collides: !is_off("collision") && !is_off("staticCollision"),
            too_light: row.error(format!(
                "The node {name:?} is far too light for its beams, and would shake the vehicle apart"
            )),
        };
        let index = self.indices.get(name).copied().unwrap_or(self.all.len() as u32);
        for group in row.get("group").texts() {
            self.groups.entry(group.to_owned()).or_default().push(index);
        }
        // A later node takes the place of an earlier one with its name.
        if let Some(&index) = self.indices.get(name) {
            self.all[index as usize] = node;
        } else if self.all.len() < MOST_NODES {
            self.indices.insert(name.to_owned(), self.all.len() as u32);
            self.all.push(node);
        } else {
            return Err(row.error(format!("There are more than the limit of {MOST_NODES} nodes")));
        }
        Ok(())
    }

    /// The node's position, after the options that move it.
    fn position_of(row: &SectionRow<'_>, warnings: &VehicleWarnings) -> Result<DVec3, FileError> {
        let mut position =
            dvec3(row.number("posX", None)?, row.number("posY", None)?, row.number("posZ", None)?);
        let side = f64::from(position.x > 0.0) - f64::from(position.x < 0.0);
        for (placement, key) in row.placements() {
            if placement.kind == PlacementKind::Offset && row.get("ignoreNodeOffset").is_true() {
                continue;
            }
            match placement.apply(row.get(key), position, side) {
                Some(moved) => position = moved,
                None => {
                    let cause = format!(
                        "`{key}` lacks a number for x, y or z, so it is ignored as in the game"
                    );
                    warnings.add_at(WarningKind::IgnoredOptions, &row.part_error(cause));
                }
            }
        }
        Ok(position)
    }

    /// Makes the two nodes of each axle that a part of the game's would have brought, so that the
    /// hub's beams find them. Returns those pairs of nodes. `bounds` is the box of all other nodes.
    pub fn add_missing_axles(
        &mut self,
        tables: &SectionTables<'_>,
        wheels: &mut [WheelRow],
        bounds: Bounds,
    ) -> Result<Vec<[u32; 2]>, FileError> {
        let hubs = Hubs::read(tables, wheels, &self.indices)?;
        let mut axles = Vec::new();
        for wheel in wheels {
            let hub = hubs.nodes_at(&wheel.axle).map(|node| &self.all[node as usize]);
            let hub: Vec<(DVec3, f64)> = hub.map(|node| (node.position, node.weight)).collect();
            let is_missing = wheel.axle.iter().all(|name| !self.indices.contains_key(name));
            if !is_missing {
                continue;
            }
            let Some(axle) = stand_ins::axle_on(&hub, bounds.center()) else { continue };

            let first = self.all.len() as u32;
            for (name, position) in wheel.axle.iter().zip(axle.ends) {
                self.indices.insert(name.clone(), self.all.len() as u32);
                self.all.push(JbeamNode {
                    position,
                    weight: axle.node_weight,
                    is_fixed: false,
                    collides: false,
                    too_light: wheel.error("The hub is far too light for the beams to its axle"),
                });
            }
            wheel.offset = axle.wheel_offset;
            wheel.is_a_stand_in = true;
            axles.push([first, first + 1]);
        }
        Ok(axles)
    }

    /// Refuses a node that would swing on its beams faster than [`HIGHEST_FREQUENCY`].
    pub fn refuse_light_nodes(&self, beams: &[AuthoredBeam]) -> Result<(), FileError> {
        let mut stiffnesses = vec![0.0; self.all.len()];
        for beam in beams {
            for end in beam.ends {
                stiffnesses[end as usize] += beam.spring + beam.damping * HIGHEST_FREQUENCY;
            }
        }
        for (node, stiffness) in self.all.iter().zip(stiffnesses) {
            if stiffness > node.weight * HIGHEST_FREQUENCY * HIGHEST_FREQUENCY {
                return Err(node.too_light.clone());
            }
        }
        Ok(())
    }
}
