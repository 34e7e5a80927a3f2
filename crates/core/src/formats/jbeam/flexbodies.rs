//! Reads the rows of `flexbodies`, each of which puts a visible mesh on some groups of nodes.

use blastlab_geometry::Bounds;
use glam::{DAffine3, DMat3, DVec3};

use super::{
    placement::{PlacementKind, turned},
    structure::VehicleStructure,
    table::{SectionRow, SectionTables},
    warnings::VehicleWarnings,
};

const MOST_FLEXBODIES: usize = 2000;

pub(super) struct Flexbody {
    /// The name of an object in one of the `.dae` files.
    pub mesh: String,
    /// From the object's frame to the vehicle's.
    pub transform: DAffine3,
    /// True if the row has a `pos`.
    pub is_placed: bool,
    /// The box of the nodes that the mesh hangs on.
    pub node_bounds: Bounds,
    /// The index of the wheel that most of those nodes are in.
    pub wheel: Option<usize>,
}

/// The flexbodies that have nodes to hang on. The game does not draw the others.
pub(super) fn read(
    tables: &SectionTables<'_>,
    structure: &VehicleStructure,
    warnings: &VehicleWarnings,
) -> Vec<Flexbody> {
    let VehicleStructure { vehicle, origin, groups } = structure;
    let mut flexbodies = Vec::new();
    tables.for_each_sound_row("flexbodies", warnings, |row| {
        let Some(mesh) = row.get("mesh").text() else { return Ok(()) };
        if flexbodies.len() >= MOST_FLEXBODIES {
            return Err(row.part_error(format!("A mesh is past the limit of {MOST_FLEXBODIES}")));
        }
        let mut names: Vec<&str> = row.get("[group]:").texts().collect();
        names.sort_unstable();
        names.dedup();
        let nodes: Vec<u32> =
            names.into_iter().filter_map(|name| groups.get(name)).flatten().copied().collect();
        if nodes.is_empty() {
            return Ok(());
        }

        let wheel = nodes.iter().find_map(|&node| vehicle.wheel_of(node)).filter(|&wheel| {
            let in_wheel = nodes.iter().filter(|node| vehicle.wheels[wheel].nodes.contains(node));
            2 * in_wheel.count() > nodes.len()
        });
        flexbodies.push(Flexbody {
            mesh: mesh.to_owned(),
            transform: DAffine3::from_translation(-origin) * transform_of(row),
            is_placed: row.get("pos").is_table(),
            node_bounds: Bounds::around(nodes.iter().map(|&node| vehicle.positions[node as usize])),
            wheel,
        });
        Ok(())
    });
    flexbodies
}

/// The row's `scale`, `rot` and `pos`, and then the options that move its part's nodes.
fn transform_of(row: &SectionRow<'_>) -> DAffine3 {
    let vector = |key: &str, default: f64| {
        DVec3::from(["x", "y", "z"].map(|axis| row.get(key).get(axis).number().unwrap_or(default)))
    };
    let position = vector("pos", 0.0);
    let side = f64::from(position.x > 0.0) - f64::from(position.x < 0.0);
    let place = |mut point: DVec3| {
        point *= vector("scale", 1.0);
        // Turns about the mesh's own Z, X and Y are turns about the fixed axes in the opposite order.
        for axis in [1, 0, 2] {
            point = turned(point, axis, vector("rot", 0.0)[axis]);
        }
        point += position;
        for (placement, key) in row.placements() {
            if placement.kind != PlacementKind::Offset || !row.get("ignoreNodeOffset").is_true() {
                point = placement.apply(row.get(key), point, side).unwrap_or(point);
            }
        }
        point
    };
    let translation = place(DVec3::ZERO);
    let [x, y, z] = DVec3::AXES.map(|axis| place(axis) - translation);
    DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), translation)
}
