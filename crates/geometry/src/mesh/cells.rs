//! Recognises the cells of a fracture that have been joined into one object.
//!
//! They have no names to go by. What tells them from the shells of a model is the margin that a
//! fracture tool leaves: cells face each other across narrow gaps, and hardly touch.

use std::collections::HashMap;

use blastlab_runtime::PartId;
use foldhash::fast::FixedState;
use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    MeshPart, MeshRole, MeshTriangle,
    pieces::{ContactAreas, drawn_in_unit_space, probed_triangles, usual_gap},
    winding::{Crossing, TriangleTree},
};
use crate::Ray;

/// The fewest shells that count as cells. Two are more likely a wall and its cladding.
const MIN_CELLS: usize = 3;
/// Shells that are nearer to each other than this share of the mesh's length touch.
const TOUCHING: f64 = 2e-5;
/// Two faces face each other if the cosine between their normals is below this.
const FACING: f64 = -0.95;

/// How many cells the drawn parts consist of, if they are cells.
pub(super) fn count(parts: &[MeshPart], triangles: &[MeshTriangle]) -> Option<usize> {
    let mut triangles = drawn_in_unit_space(parts, triangles);
    let volumes = number_shells(&mut triangles);
    let whole: f64 = volumes.iter().sum();
    // A model with small things on it has one shell with most of the volume.
    let has_a_body = volumes.iter().any(|&volume| volume > whole / 2.0);
    let drawn = parts.iter().filter(|part| part.role == MeshRole::Drawn).count();
    if volumes.len() < MIN_CELLS || volumes.len() <= drawn || has_a_body {
        return None;
    }

    let gap = usual_gap(whole / volumes.len() as f64);
    let surfaces = TriangleTree::new(triangles);
    let mut areas = ContactAreas::default();
    let mut total_area = 0.0;
    let mut shell_areas = vec![0.0; volumes.len()];
    let mut faces_another = vec![false; volumes.len()];
    for triangle in probed_triangles(&surfaces) {
        let shell = triangle.part;
        let (normal, area) = triangle.area_vector().normalize_and_length();
        let ray = Ray { origin: triangle.centroid(), direction: normal };
        let is_facing_shell = |crossing: Crossing| {
            let other = &surfaces.triangles[crossing.triangle];
            crossing.distance <= gap
                && other.part != shell
                && other.area_vector().normalize_or_zero().dot(normal) < FACING
        };
        total_area += area;
        shell_areas[shell.index()] += area;
        if surfaces.parts_containing(ray.at(TOUCHING)).iter().any(|&other| other != shell) {
            // Cells have a margin, so touching counts against them as being buried does.
            areas.buried += area;
        } else if surfaces.crossings(ray, 0.0).any(is_facing_shell) {
            faces_another[shell.index()] = true;
            areas.add_facing(normal, area);
        }
    }

    let facing_shells = (0..volumes.len()).filter(|&shell| faces_another[shell]);
    let area_of_cells: f64 = facing_shells.map(|shell| shell_areas[shell]).sum();
    let are_cells = area_of_cells > 0.9 * total_area && areas.are_those_of_pieces(total_area);
    if are_cells { Some(volumes.len()) } else { None }
}

/// Makes a part of each group of triangles that share corners, turns those that are inside out, and
/// returns their volumes.
fn number_shells(triangles: &mut [MeshTriangle]) -> Vec<f64> {
    let mut groups = UnionFind::<usize>::new(triangles.len());
    let mut first_at: HashMap<(PartId, [u64; 3]), usize, FixedState> = HashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        for corner in triangle.corners {
            let key = (triangle.part, corner.to_array().map(f64::to_bits));
            groups.union(*first_at.entry(key).or_insert(index), index);
        }
    }

    let mut shell_of_root: HashMap<usize, usize, FixedState> = HashMap::default();
    // Each shell's volume is counted from a corner of its own, so that a hole spoils it little.
    let mut apexes: Vec<DVec3> = Vec::new();
    let mut volumes: Vec<f64> = Vec::new();
    for (triangle, root) in triangles.iter_mut().zip(groups.into_labeling()) {
        let shell = *shell_of_root.entry(root).or_insert_with(|| {
            apexes.push(triangle.corners[0]);
            volumes.push(0.0);
            volumes.len() - 1
        });
        triangle.part = PartId::at(shell);
        volumes[shell] += triangle.volume_over(apexes[shell]);
    }

    // A mirrored object is inside out.
    for triangle in triangles {
        if volumes[triangle.part.index()] < 0.0 {
            *triangle = triangle.flipped();
        }
    }
    volumes.into_iter().map(f64::abs).collect()
}
