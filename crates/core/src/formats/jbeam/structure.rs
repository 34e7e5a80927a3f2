//! Reads the nodes, beams and triangles from a vehicle's tables, with the game's defaults.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use blastlab_geometry::{AuthoredBeam, AuthoredVehicle, Bounds};
use glam::{DVec3, dvec3};

use super::{
    left_out::LeftOut,
    placement::PlacementKind,
    table::{SectionRow, SectionTables},
    value::Value,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::diagnostic::FileError;

const MOST_NODES: usize = 20_000;
const MOST_BEAMS_OR_TRIANGLES: usize = 100_000;
/// The furthest that a node may be from the origin along any axis, in metres.
const FURTHEST: f64 = 1000.0;
/// The least length of a vehicle, in metres.
const SMALLEST: f64 = 0.05;
/// The quickest that a node may swing on its beams, in radians a second. The game's own step allows
/// about 4000.
const HIGHEST_FREQUENCY: f64 = 5e4;

struct JbeamNode {
    position: DVec3,
    /// In kg.
    weight: f64,
    is_fixed: bool,
    collides: bool,
    /// The error, located at this node, to give if its beams turn out to be too stiff for its weight.
    too_light: FileError,
}

struct StructureBuilder<'a> {
    warnings: &'a VehicleWarnings,
    left_out: LeftOut,
    nodes: Vec<JbeamNode>,
    node_indices: HashMap<String, u32>,
    beams: Vec<AuthoredBeam>,
    triangles: Vec<[u32; 3]>,
    non_colliding_triangles: BTreeSet<usize>,
    /// The `ref` and `back` nodes of `refNodes`.
    reference: Option<[u32; 2]>,
    /// How many rows name a node that is not there, and are not marked as optional.
    dropped_rows: usize,
}

/// The vehicle, still without its `parts` and `remarks`. `path` is the one that the user gave.
pub(super) fn read(
    path: &Path,
    tables: &SectionTables<'_>,
    warnings: &VehicleWarnings,
) -> Result<AuthoredVehicle, FileError> {
    let mut structure = StructureBuilder {
        warnings,
        left_out: LeftOut::of_sections(tables),
        nodes: Vec::new(),
        node_indices: HashMap::new(),
        beams: Vec::new(),
        triangles: Vec::new(),
        non_colliding_triangles: BTreeSet::new(),
        reference: None,
        dropped_rows: 0,
    };
    tables.for_each_row("nodes", |row| structure.add_node(row))?;
    let bounds = Bounds::around(structure.nodes.iter().map(|node| node.position));
    if bounds.size().max_element() < SMALLEST {
        let cause = format!("The vehicle has no nodes, or all lie within {SMALLEST} m");
        return Err(FileError::new(path, cause));
    }
    // The middle of the vehicle's base becomes the origin.
    for node in &mut structure.nodes {
        node.position -= bounds.center().with_z(bounds.min.z);
    }

    tables.for_each_row("beams", |row| structure.add_beam(row))?;
    let plain_beams = structure.beams.len();
    tables.for_each_row("hydros", |row| structure.add_beam(row))?;
    tables.for_each_row("triangles", |row| {
        match structure.nodes_in(row, ["id1:", "id2:", "id3:"])? {
            Some(corners) => structure.add_triangle(row, corners),
            None => Ok(()),
        }
    })?;
    tables.for_each_row("quads", |row| {
        if let Some([a, b, c, d]) = structure.nodes_in(row, ["id1:", "id2:", "id3:", "id4:"])? {
            structure.add_triangle(row, [a, b, c])?;
            structure.add_triangle(row, [c, d, a])?;
        }
        Ok(())
    })?;
    tables.for_each_row("refNodes", |row| {
        let ends = structure.nodes_in(row, ["ref:", "back:"])?;
        structure.reference = structure.reference.or(ends);
        Ok(())
    })?;
    structure.refuse_light_nodes()?;
    Ok(structure.finish(plain_beams))
}

impl StructureBuilder<'_> {
    fn add_node(&mut self, row: &SectionRow<'_>) -> Result<(), FileError> {
        let name = row.get("id").text().ok_or_else(|| row.error("A node needs a name"))?;
        let position = self.position_of(row)?;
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
        self.left_out.add_options_of(row);
        // A later node takes the place of an earlier one with its name.
        if let Some(&index) = self.node_indices.get(name) {
            self.nodes[index as usize] = node;
        } else if self.nodes.len() < MOST_NODES {
            self.node_indices.insert(name.to_owned(), self.nodes.len() as u32);
            self.nodes.push(node);
        } else {
            return Err(row.error(format!("There are more than the limit of {MOST_NODES} nodes")));
        }
        Ok(())
    }

    /// The node's position, after the options that move it.
    fn position_of(&self, row: &SectionRow<'_>) -> Result<DVec3, FileError> {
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
                    self.warnings.add_at(WarningKind::IgnoredOptions, &row.part_error(cause));
                }
            }
        }
        Ok(position)
    }

    /// The nodes that a row names in `columns`, or `None` if one is missing or is named twice.
    fn nodes_in<const N: usize>(
        &mut self,
        row: &SectionRow<'_>,
        columns: [&str; N],
    ) -> Result<Option<[u32; N]>, FileError> {
        let mut nodes = Vec::new();
        for column in columns {
            let Some(name) = row.get(column).text() else {
                return Err(row.error(format!("`{column}` must be the name of a node")));
            };
            if let Some(index) = self.node_indices.get(name)
                && !nodes.contains(index)
            {
                nodes.push(*index);
            }
        }
        if nodes.len() == N {
            self.left_out.add_options_of(row);
        } else if !row.get("optional").is_true() {
            self.dropped_rows += 1;
        }
        Ok(nodes.try_into().ok())
    }

    fn add_beam(&mut self, row: &SectionRow<'_>) -> Result<(), FileError> {
        let Some(ends) = self.nodes_in(row, ["id1:", "id2:"])? else { return Ok(()) };
        if self.beams.len() >= MOST_BEAMS_OR_TRIANGLES {
            return Err(row.error(format!(
                "There are more than the limit of {MOST_BEAMS_OR_TRIANGLES} beams"
            )));
        }
        let non_negative = |key: &str, default: f64| match row.number(key, Some(default))? {
            number @ 0.0.. => Ok(number),
            number => Err(row.error(format!("`{key}` is {number}; it cannot be negative"))),
        };
        let only_pushes = row.get("beamType").text() == Some("|SUPPORT");
        self.beams.push(AuthoredBeam {
            ends,
            spring: non_negative("beamSpring", 4.3e6)?,
            damping: non_negative("beamDamp", 580.0)?,
            deform: non_negative("beamDeform", 2.2e5)?,
            strength: non_negative("beamStrength", f64::INFINITY)?,
            slack: if only_pushes { Some(non_negative("beamLongBound", 1.0)?) } else { None },
        });
        Ok(())
    }

    fn add_triangle(&mut self, row: &SectionRow<'_>, corners: [u32; 3]) -> Result<(), FileError> {
        if self.triangles.len() >= MOST_BEAMS_OR_TRIANGLES {
            return Err(row.error(format!(
                "There are more than the limit of {MOST_BEAMS_OR_TRIANGLES} triangles"
            )));
        }
        if matches!(row.get("triangleType").text(), Some("NONCOLLIDABLE" | "|NONCOLLIDABLE")) {
            self.non_colliding_triangles.insert(self.triangles.len());
        }
        self.triangles.push(corners);
        Ok(())
    }

    /// Refuses a node that would swing on its beams faster than [`HIGHEST_FREQUENCY`].
    fn refuse_light_nodes(&self) -> Result<(), FileError> {
        let mut stiffnesses = vec![0.0; self.nodes.len()];
        for beam in &self.beams {
            for end in beam.ends {
                stiffnesses[end as usize] += beam.spring + beam.damping * HIGHEST_FREQUENCY;
            }
        }
        for (node, stiffness) in self.nodes.iter().zip(stiffnesses) {
            if stiffness > node.weight * HIGHEST_FREQUENCY * HIGHEST_FREQUENCY {
                return Err(node.too_light.clone());
            }
        }
        Ok(())
    }

    /// The beams after the first `plain_beams` are hydros.
    fn finish(self, plain_beams: usize) -> AuthoredVehicle {
        let Self { warnings, nodes, .. } = self;
        let indices_of = |is_wanted: fn(&JbeamNode) -> bool| -> BTreeSet<u32> {
            (0..).zip(&nodes).filter(|(_, node)| is_wanted(node)).map(|(index, _)| index).collect()
        };
        let fixed_nodes = indices_of(|node| node.is_fixed);
        let mut non_colliding_nodes = indices_of(|node| !node.collides);

        warnings.add(self.left_out.into_warning());
        if self.dropped_rows > 0 {
            warnings.add(format!(
                "Rows that name a missing node, or one node twice, are dropped as in the game: {}",
                self.dropped_rows
            ));
        }
        if self.triangles.is_empty() {
            warnings.add(
                "It has no triangles, so only its nodes collide; the bond graph shows its beams",
            );
        }
        if !fixed_nodes.is_empty() {
            warnings.add(format!(
                "It has fixed nodes ({}), which never move in the game. Here they hold until a \
                 crash, which throws the whole vehicle",
                fixed_nodes.len()
            ));
        }
        if non_colliding_nodes.len() == nodes.len() {
            warnings.add(
                "`collision` is off for every node. That is left out, or the vehicle would fall \
                 through the ground",
            );
            non_colliding_nodes.clear();
        }
        AuthoredVehicle {
            positions: nodes.iter().map(|node| node.position).collect(),
            masses: nodes.iter().map(|node| node.weight).collect(),
            fixed_nodes,
            non_colliding_nodes,
            steering_beams: self.beams.len() - plain_beams,
            beams: self.beams,
            triangles: self.triangles,
            non_colliding_triangles: self.non_colliding_triangles,
            forward: self
                .reference
                .map(|[own, back]| nodes[own as usize].position - nodes[back as usize].position),
            parts: Vec::new(),
            remarks: Vec::new(),
        }
    }
}
