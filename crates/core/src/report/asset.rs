//! Describes a mesh and the asset that was cut from it, and warns of what may be wrong with them.

use std::collections::BTreeSet;

use blastlab_geometry::{Asset, Import, Mesh, MeshRole};
use glam::DVec3;

use super::counted;
use crate::{
    document::{AssetSource, MeshAsset},
    figures::rounded,
};

/// A mesh whose longest side is outside this range, in metres, is likely in other units than it says.
const LIKELY_SIZE: std::ops::Range<f64> = 0.25..100.0;
/// A warning names at most this many parts that float.
const MOST_FLOATING_NAMES: usize = 4;
/// A warning names at most this many parts that are left out.
const MOST_LEFT_OUT_NAMES: usize = 12;

/// As in "4 × 1 × 4 m".
pub fn size_text(size: DVec3) -> String {
    let [x, y, z] = size.to_array().map(|side| rounded(side, 3));
    format!("{x} × {y} × {z} m")
}

/// As in "12 triangles, 1 part, 1 shell (closed)".
pub fn mesh_text(mesh: &Mesh) -> String {
    let openness = match mesh.open_shells {
        0 => "closed".to_owned(),
        open => format!("{open} open"),
    };
    format!(
        "{}, {}, {} ({openness})",
        counted(mesh.triangles.len(), "triangle"),
        counted(mesh.parts.len(), "part"),
        counted(mesh.shells, "shell")
    )
}

/// Warnings on what was odd about the file, and on the parts that are left out although the user did not ask.
pub fn mesh_remarks(mesh: &Mesh, import: &Import) -> Vec<String> {
    let mut left_out = Vec::new();
    for part in mesh.parts.iter().filter(|part| part.role != MeshRole::Drawn && !import.keeps(part))
    {
        // The name may end in its role already.
        let role = format!(" ({})", part.role.label());
        left_out.push(format!("{}{role}", part.name.trim_end_matches(&role)));
    }
    if left_out.len() > MOST_LEFT_OUT_NAMES {
        let more = left_out.split_off(MOST_LEFT_OUT_NAMES).len();
        left_out.push(format!("and {more} more"));
    }

    let mut remarks = mesh.remarks.clone();
    if !left_out.is_empty() {
        remarks.push(format!("Left out, as a game would not draw them: {}", left_out.join(", ")));
    }
    remarks
}

/// Why the mesh's size may be wrong. `None` once the user has set a size.
pub fn size_remark(mesh: &Mesh, import: &Import) -> Option<String> {
    if import.size.is_some() {
        return None;
    }
    let is_likely = LIKELY_SIZE.contains(&import.size_of(mesh).max_element());
    let remark = match (mesh.metres_per_unit, is_likely) {
        (None, true) => "The file has no units, so they are taken as metres",
        (None, false) => {
            "The file has no units, and as metres this is an unusual size; CAD files are often in millimetres"
        }
        (Some(_), false) => "That is an unusual size; the file's units may be wrong",
        (Some(_), true) => return None,
    };
    Some(remark.to_owned())
}

/// Counts the asset's chunks and bonds, or a JBeam vehicle's nodes, beams and triangles.
pub fn asset_text(asset: &Asset) -> String {
    if let Some(vehicle) = asset.jbeam_vehicle() {
        let wheels = match vehicle.wheels.len() {
            0 => String::new(),
            count => format!(", {}", counted(count, "wheel")),
        };
        return format!(
            "{}, {}, {}{wheels}",
            counted(vehicle.own_positions().len(), "node"),
            counted(vehicle.own_beam_count(), "beam"),
            counted(vehicle.own_triangles().count(), "triangle")
        );
    }
    format!(
        "{}, {} ({} to the world)",
        counted(asset.support_chunks().len(), "chunk"),
        counted(asset.bonds().len(), "bond"),
        asset.anchor_count()
    )
}

/// The number of chunks at each depth. `None` unless the asset is an engine's own, or has more than one level.
pub(super) fn chunks_by_depth(asset: &Asset) -> Option<Vec<usize>> {
    let counts = asset.depths();
    if asset.base_health.is_some() || counts.len() > 2 { Some(counts) } else { None }
}

/// As in "Chunks by depth: 1, 20, 100". `None` if the hierarchy is too plain to mention.
pub fn hierarchy_text(asset: &Asset) -> Option<String> {
    let counts: Vec<String> = chunks_by_depth(asset)?.iter().map(ToString::to_string).collect();
    let mut text = format!("Chunks by depth: {}", counts.join(", "));
    if asset.base_health.is_some() {
        text += &format!("; {} static", asset.static_groups().len());
    }
    Some(text)
}

/// Warnings on where the asset is not what its maker would expect.
pub fn asset_remarks(asset: &Asset, source: &AssetSource) -> Vec<String> {
    if let Some(vehicle) = asset.jbeam_vehicle() {
        return vehicle.remarks.clone();
    }

    let mut remarks = Vec::new();
    let mut is_prefractured = false;
    if let Some(mesh_asset) = source.mesh_asset()
        && let Ok(mesh) = mesh_asset.mesh()
    {
        is_prefractured = mesh.piece_count().is_some();
        remarks.extend(mesh_remarks(mesh, &mesh_asset.import));
        remarks.extend(floating_remark(asset, source));
        remarks.extend(cutting_remarks(asset, mesh_asset, mesh));
    } else {
        remarks.extend(floating_remark(asset, source));
    }

    if let Some(wanted) = source.wanted_chunks()
        && !is_prefractured
        && asset.support_chunks().len() as f64 > 1.2 * f64::from(wanted)
    {
        remarks.push(format!(
            "Its parts and separate pieces need more chunks than the {wanted} asked for"
        ));
    }
    remarks
}

fn floating_remark(asset: &Asset, source: &AssetSource) -> Option<String> {
    let floating = asset.floating_pieces();
    if floating.is_empty() {
        return None;
    }
    let parts: BTreeSet<usize> =
        floating.iter().flatten().map(|&chunk| asset.chunk(chunk).part.index()).collect();
    let names = source.part_names();
    let mut listed: Vec<&str> = parts
        .iter()
        .filter_map(|&part| names.get(part).copied())
        .take(MOST_FLOATING_NAMES)
        .collect();
    if parts.len() > MOST_FLOATING_NAMES {
        listed.push("…");
    }
    Some(format!(
        "{} {}, bonded to nothing, in: {}",
        counted(floating.len(), "piece"),
        if floating.len() == 1 { "floats" } else { "float" },
        listed.join(", ")
    ))
}

/// What the settings of a mesh have not done, or could do better.
fn cutting_remarks(asset: &Asset, source: &MeshAsset, mesh: &Mesh) -> Vec<String> {
    let mut remarks = Vec::new();
    match mesh.piece_count() {
        Some(pieces) if source.fracture.keeps_pieces_of(mesh) => remarks.push(format!(
            "The file is fractured already, so its {pieces} pieces are kept as they are; ask for more chunks to \
             cut them again"
        )),
        Some(pieces) => remarks.push(format!(
            "The file is fractured already, and is cut again; ask for {pieces} chunks to keep its pieces as \
             they are"
        )),
        None if source.import.hollow.is_none() && looks_like_a_solid_building(asset) => remarks.push(
            "It is solid, and of a building's size; if it is one, make it hollow (--hollow 0.2)".to_owned(),
        ),
        None => {}
    }

    if source.import.hollow.is_some() && !asset.is_hollowed {
        let cause = match mesh.piece_count() {
            Some(_) => "the file is fractured already",
            None => "nothing is thick enough for two such walls",
        };
        remarks.push(format!("Nothing is hollowed, as {cause}"));
    }

    for name in source.fracture.parts.keys() {
        let mut chunks = asset.support_chunks().iter();
        if !chunks.any(|chunk| mesh.parts[chunk.part.index()].name == *name) {
            remarks.push(format!(
                "The part {name:?} has a cut of its own, but is not in the asset as a solid by itself"
            ));
        }
    }
    remarks
}

/// True if the asset is large enough to hold a room, and on average thicker than any house's wall.
fn looks_like_a_solid_building(asset: &Asset) -> bool {
    /// The sides of the smallest room, in metres.
    const SMALLEST_ROOM: DVec3 = DVec3::new(2.5, 2.5, 2.2);
    /// In metres.
    const THICKEST_WALL: f64 = 0.8;

    if !asset.bounds().size().cmpge(SMALLEST_ROOM).all() {
        return false;
    }
    let areas = asset.support_chunks().iter().flat_map(|chunk| {
        chunk.surface.outside().map(|polygon| chunk.surface.face_of(polygon).area())
    });
    2.0 * asset.volume() / areas.sum::<f64>() > THICKEST_WALL
}

/// The names of the parts whose chunks all float.
pub fn loose_parts(asset: &Asset, source: &AssetSource) -> Vec<String> {
    let floating_chunks: BTreeSet<_> = asset.floating_pieces().into_iter().flatten().collect();
    let mut partly_floating = BTreeSet::new();
    let mut partly_held = BTreeSet::new();
    for chunk in asset.support_ids() {
        let part = asset.chunk(chunk).part.index();
        if floating_chunks.contains(&chunk) {
            partly_floating.insert(part);
        } else {
            partly_held.insert(part);
        }
    }

    let names = source.part_names();
    let loose = partly_floating.difference(&partly_held);
    loose.filter_map(|&part| names.get(part)).map(|&name| name.to_owned()).collect()
}
