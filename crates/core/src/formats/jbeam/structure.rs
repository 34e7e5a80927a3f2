//! Reads the nodes, beams and triangles from a vehicle's tables, with the game's defaults.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use blastlab_geometry::{AuthoredBeam, AuthoredVehicle, Bounds, Linkages};
use glam::DVec3;

use super::{
    configuration::PartConfiguration,
    left_out::LeftOut,
    linkages,
    nodes::{JbeamNode, NodeTable},
    stand_ins,
    table::{SectionRow, SectionTables},
    warnings::VehicleWarnings,
    wheel_rings, wheels,
};
use crate::diagnostic::FileError;

const MOST_BEAMS_OR_TRIANGLES: usize = 100_000;
/// The least length of a vehicle, in metres.
const SMALLEST: f64 = 0.05;

/// A vehicle without its meshes, and what is needed to place those.
pub(super) struct VehicleStructure {
    /// It is still without its `parts` and `remarks`.
    pub vehicle: AuthoredVehicle,
    /// Where the vehicle's origin is in its files.
    pub origin: DVec3,
    /// The nodes of each group, the wheels' included.
    pub groups: HashMap<String, Vec<u32>>,
}

struct StructureBuilder<'a> {
    warnings: &'a VehicleWarnings,
    left_out: LeftOut,
    nodes: NodeTable,
    beams: Vec<AuthoredBeam>,
    linkages: Linkages,
    triangles: Vec<[u32; 3]>,
    non_colliding_triangles: BTreeSet<usize>,
    /// The `ref` and `back` nodes of `refNodes`.
    reference: Option<[u32; 2]>,
    /// How many rows name a node that is not there, and are not marked as optional.
    dropped_rows: usize,
}

/// `path` is the one that the user gave.
pub(super) fn read(
    path: &Path,
    tables: &SectionTables<'_>,
    configuration: &PartConfiguration,
    warnings: &VehicleWarnings,
) -> Result<VehicleStructure, FileError> {
    let mut structure = StructureBuilder {
        warnings,
        left_out: LeftOut::of_sections(tables),
        nodes: NodeTable::default(),
        beams: Vec::new(),
        linkages: Linkages::default(),
        triangles: Vec::new(),
        non_colliding_triangles: BTreeSet::new(),
        reference: None,
        dropped_rows: 0,
    };
    tables.for_each_row("nodes", |row| {
        structure.left_out.add_options_of(row);
        structure.nodes.add(row, warnings)
    })?;
    let bounds = Bounds::around(structure.nodes.all.iter().map(|node| node.position));
    if bounds.size().max_element() < SMALLEST {
        let cause = format!("The vehicle has no nodes, or all lie within {SMALLEST} m");
        return Err(FileError::new(path, cause));
    }
    let own_nodes = structure.nodes.all.len() as u32;
    let mut wheel_rows = wheels::read(tables, configuration, warnings);
    let stand_in_axles = structure.nodes.add_missing_axles(tables, &mut wheel_rows, bounds)?;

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
    structure.linkages.slide_nodes =
        linkages::slide_nodes(tables, &structure.nodes.indices, warnings);
    structure.nodes.refuse_light_nodes(&structure.beams)?;

    let node_indices = std::mem::take(&mut structure.nodes.indices);
    let mut groups = std::mem::take(&mut structure.nodes.groups);
    let mut vehicle = structure.finish(own_nodes, plain_beams);
    stand_ins::join_axles(&mut vehicle, &stand_in_axles);
    wheel_rings::add_wheels(&mut vehicle, &wheel_rows, &node_indices, &mut groups, warnings);

    // The middle of the vehicle's base becomes the origin.
    let origin = bounds.center().with_z(vehicle.bounds().min.z);
    let wheel_centers = vehicle.wheels.iter_mut().map(|wheel| &mut wheel.center);
    for position in vehicle.positions.iter_mut().chain(wheel_centers) {
        *position -= origin;
    }
    Ok(VehicleStructure { vehicle, origin, groups })
}

impl StructureBuilder<'_> {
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
            if let Some(index) = self.nodes.indices.get(name)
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
        let mut beam = AuthoredBeam {
            ends,
            spring: non_negative("beamSpring", 4.3e6)?,
            damping: non_negative("beamDamp", 580.0)?,
            deform: non_negative("beamDeform", 2.2e5)?,
            strength: non_negative("beamStrength", f64::INFINITY)?,
            slack: if only_pushes { Some(non_negative("beamLongBound", 1.0)?) } else { None },
        };
        let [from, to] = ends.map(|node| self.nodes.all[node as usize].position);
        linkages::add_for_beam(
            &mut self.linkages,
            row,
            self.beams.len(),
            &mut beam,
            from.distance(to),
        );
        self.beams.push(beam);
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

    /// The nodes after the first `own_nodes` are stand-ins, and the beams after the first `plain_beams` are hydros.
    fn finish(mut self, own_nodes: u32, plain_beams: usize) -> AuthoredVehicle {
        let mass = self.nodes.all.iter().map(|node| node.weight).sum();
        if linkages::drop_alignments(&mut self.linkages, mass) {
            self.left_out.add("the precompression of stiff beams");
        }
        let Self { warnings, nodes: NodeTable { all: nodes, .. }, .. } = self;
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
            own_nodes,
            steering_beams: self.beams[plain_beams..]
                .iter()
                .filter(|beam| beam.ends.iter().all(|&end| end < own_nodes))
                .count(),
            linkages: self.linkages,
            beams: self.beams,
            triangles: self.triangles,
            non_colliding_triangles: self.non_colliding_triangles,
            forward: self
                .reference
                .map(|[own, back]| nodes[own as usize].position - nodes[back as usize].position),
            ..AuthoredVehicle::default()
        }
    }
}
