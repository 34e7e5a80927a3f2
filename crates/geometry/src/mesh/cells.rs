//! Recognises the cells of a fracture that have been joined into one object.
//!
//! They have no names to go by. What tells them from the shells of a model is the margin that a
//! fracture tool leaves: cells face each other across narrow gaps, and hardly touch.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    MeshPart, MeshTriangle,
    pieces::{MOST_PROBES, drawn_at_unit_length, lie_as_pieces, usual_gap},
    winding::Surfaces,
};
use crate::{PartId, Ray};

/// Two shells are more likely a wall and its cladding.
const FEWEST_CELLS: usize = 3;
/// Shells that are nearer to each other than this share of the mesh's length touch.
const TOUCHING: f64 = 2e-5;
/// The cosine of the angle between two faces that still face each other.
const FACING: f64 = -0.95;

/// How many cells the drawn parts consist of, if they are cells.
pub(super) fn count(parts: &[MeshPart], triangles: &[MeshTriangle]) -> Option<usize> {
    let mut triangles = drawn_at_unit_length(parts, triangles);
    let volumes = number_shells(&mut triangles);
    let whole: f64 = volumes.iter().sum();
    let has_a_body = volumes.iter().any(|&volume| volume > whole / 2.0);
    let drawn = parts.iter().filter(|part| part.role == super::Role::Drawn).count();
    if volumes.len() < FEWEST_CELLS || volumes.len() <= drawn || has_a_body {
        return None;
    }

    let gap = usual_gap(whole / volumes.len() as f64);
    let surfaces = Surfaces::new(triangles);
    let [mut probed, mut touching, mut square, mut askew] = [0.0; 4];
    // By shell: its probed area, and whether any of that faces another shell.
    let mut shells = vec![(0.0, false); volumes.len()];
    for triangle in
        surfaces.triangles.iter().step_by(surfaces.triangles.len().div_ceil(MOST_PROBES))
    {
        let (normal, area) = triangle.area_vector().normalize_and_length();
        let ray = Ray { origin: triangle.centroid(), direction: normal };
        let is_faced_by = |(distance, index, _): (f64, usize, i32)| {
            let other = &surfaces.triangles[index];
            distance <= gap
                && other.part != triangle.part
                && other.area_vector().normalize_or_zero().dot(normal) < FACING
        };
        probed += area;
        shells[triangle.part.index()].0 += area;
        if surfaces.parts_round(ray.at(TOUCHING)).iter().any(|&shell| shell != triangle.part) {
            touching += area;
        } else if surfaces.hits(ray, 0.0).any(is_faced_by) {
            shells[triangle.part.index()].1 = true;
            if normal.abs().max_element() > 0.999 {
                square += area;
            } else {
                askew += area;
            }
        }
    }
    let in_cells: f64 = shells.iter().filter(|(_, faces)| *faces).map(|(area, _)| area).sum();
    let are_cells = in_cells > 0.9 * probed
        && lie_as_pieces(touching / probed, square / probed, askew / probed);
    are_cells.then_some(volumes.len())
}

/// Makes a part of each group of triangles that share corners, and returns the parts' volumes.
fn number_shells(triangles: &mut [MeshTriangle]) -> Vec<f64> {
    let mut groups = UnionFind::<usize>::new(triangles.len());
    let mut first_at: HashMap<(PartId, [u64; 3]), usize, FixedState> = HashMap::default();
    for (index, triangle) in triangles.iter().enumerate() {
        for corner in triangle.corners {
            let key = (triangle.part, corner.to_array().map(f64::to_bits));
            groups.union(*first_at.entry(key).or_insert(index), index);
        }
    }
    let mut shell_of: HashMap<usize, usize, FixedState> = HashMap::default();
    // Each shell's volume is counted from a corner of its own, so that a hole spoils it little.
    let mut shells: Vec<(DVec3, f64)> = Vec::new();
    for (triangle, root) in triangles.iter_mut().zip(groups.into_labeling()) {
        let shell = *shell_of.entry(root).or_insert_with(|| {
            shells.push((triangle.corners[0], 0.0));
            shells.len() - 1
        });
        triangle.part = PartId::at(shell);
        shells[shell].1 += triangle.volume_over(shells[shell].0);
    }
    // A mirrored object is inside out.
    for triangle in triangles.iter_mut().filter(|triangle| shells[triangle.part.index()].1 < 0.0) {
        *triangle = triangle.flipped();
    }
    shells.into_iter().map(|(_, volume)| volume.abs()).collect()
}
