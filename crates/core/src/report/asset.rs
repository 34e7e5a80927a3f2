//! What is worth knowing of a mesh and of the asset that was cut from it.

use std::collections::BTreeSet;

use blastlab_geometry::{Asset, Import, Mesh, MeshPart, Role};
use glam::DVec3;
use serde_json::{Value, json};

use super::counted;
use crate::{
    document::{AssetSource, MeshAsset},
    figures::rounded,
};

/// A mesh that is shorter or longer than this, in metres, is likely in other units than it says.
const LIKELY_SIZE: std::ops::Range<f64> = 0.25..100.0;
const MOST_NAMES: usize = 4;
const MOST_LEFT_OUT: usize = 12;

/// As in "4 × 1 × 4 m".
pub fn size_text(size: DVec3) -> String {
    let [x, y, z] = size.to_array().map(|side| rounded(side, 3));
    format!("{x} × {y} × {z} m")
}

pub fn mesh_text(mesh: &Mesh) -> String {
    let open = match mesh.open_shells {
        0 => "closed".to_owned(),
        open => format!("{open} open"),
    };
    let (triangles, parts) =
        (counted(mesh.triangles.len(), "triangle"), counted(mesh.parts.len(), "part"));
    format!("{triangles}, {parts}, {} ({open})", counted(mesh.shells, "shell"))
}

pub fn mesh_json(mesh: &Mesh, import: &Import) -> Value {
    json!({
        "size": import.size_of(mesh),
        "triangles": mesh.triangles.len(),
        "parts": mesh.parts.iter().map(|part| &part.name).collect::<Vec<_>>(),
        "left_out": mesh.parts.iter().filter(|it| !import.keeps(it)).map(|it| &it.name).collect::<Vec<_>>(),
        "warnings": mesh_remarks(mesh, import),
        "slots": mesh.looks.iter().skip(1).map(|it| &it.name).collect::<Vec<_>>(),
        "fractured_into": mesh.piece_count(),
        "shells": mesh.shells,
        "open_shells": mesh.open_shells,
        "metres_per_unit": mesh.metres_per_unit,
        "up": import.up_of(mesh).label().replace('−', "-"),
    })
}

/// What was odd about the file, and what is left out that the user did not ask for.
pub fn mesh_remarks(mesh: &Mesh, import: &Import) -> Vec<String> {
    let with_role = |part: &MeshPart| {
        let role = format!(" ({})", part.role.label());
        part.name.trim_end_matches(&role).to_owned() + &role
    };
    let extras = mesh.parts.iter().filter(|it| it.role != Role::Drawn && !import.keeps(it));
    let mut named: Vec<String> = extras.map(with_role).collect();
    if named.len() > MOST_LEFT_OUT {
        let more = named.split_off(MOST_LEFT_OUT).len();
        named.push(format!("and {more} more"));
    }
    let left_out = (!named.is_empty())
        .then(|| format!("Left out, as a game would not draw them: {}", named.join(", ")));
    mesh.remarks.iter().cloned().chain(left_out).collect()
}

/// Why the size may be wrong, until the user has set it.
pub fn size_remark(mesh: &Mesh, import: &Import) -> Option<String> {
    let is_likely = LIKELY_SIZE.contains(&import.size_of(mesh).max_element());
    let remark = match (mesh.metres_per_unit, is_likely) {
        (None, true) => "The file has no units, so they are taken as metres",
        (None, false) => {
            "The file has no units, and as metres this is an unusual size; CAD files are often in millimetres"
        }
        (Some(_), false) => "That is an unusual size; the file's units may be wrong",
        (Some(_), true) => return None,
    };
    import.size.is_none().then(|| remark.to_owned())
}

pub fn asset_text(asset: &Asset) -> String {
    if let Some(it) = asset.authored() {
        let counts = [
            (it.places.len(), "node"),
            (it.beams.len() - it.steering_beams, "beam"),
            (it.triangles.len(), "triangle"),
        ];
        return counts.map(|(count, noun)| counted(count, noun)).join(", ");
    }
    let (chunks, bonds) =
        (counted(asset.support_chunks().len(), "chunk"), counted(asset.bonds().len(), "bond"));
    format!("{chunks}, {bonds} ({} to the world)", asset.anchor_count())
}

/// `None` unless the asset is an engine's own, or has more than one level.
fn depths_of(asset: &Asset) -> Option<Vec<usize>> {
    Some(asset.depths()).filter(|it| asset.base_health.is_some() || it.len() > 2)
}

pub fn hierarchy_text(asset: &Asset) -> Option<String> {
    let depths: Vec<String> = depths_of(asset)?.iter().map(ToString::to_string).collect();
    let statics = asset.base_health.map(|_| format!("; {} static", asset.static_groups().len()));
    Some(format!("Chunks by depth: {}{}", depths.join(", "), statics.unwrap_or_default()))
}

pub fn asset_json(asset: &Asset) -> Value {
    json!({
        "chunks": asset.support_chunks().len(),
        "bonds": asset.bonds().len(),
        "anchors": asset.anchor_count(),
        "pieces": asset.piece_count(),
        "chunks_by_depth": depths_of(asset),
        "floating": asset.floating_pieces().len(),
        "volume": asset.volume(),
        "size": asset.bounds().size(),
    })
}

/// Where the asset is not what its maker would expect.
pub fn asset_remarks(asset: &Asset, source: &AssetSource) -> Vec<String> {
    if let Some(authored) = asset.authored() {
        return authored.remarks.clone();
    }
    let (floating, names) = (asset.floating_pieces(), source.part_names());
    let mesh = source.mesh_asset().and_then(|it| Some(mesh_remarks(it.mesh().ok()?, &it.import)));
    let mut remarks = mesh.unwrap_or_default();
    if !floating.is_empty() {
        let parts: BTreeSet<usize> =
            floating.iter().flatten().map(|&id| asset.chunk(id).part.index()).collect();
        let mut listed: Vec<&str> =
            parts.iter().filter_map(|&part| names.get(part).copied()).take(MOST_NAMES).collect();
        listed.extend((parts.len() > MOST_NAMES).then_some("…"));
        let verb = if floating.len() == 1 { "floats" } else { "float" };
        remarks.push(format!(
            "{} {verb}, bonded to nothing, in: {}",
            counted(floating.len(), "piece"),
            listed.join(", ")
        ));
    }
    remarks.extend(source.mesh_asset().into_iter().flat_map(|it| cutting_remarks(asset, it)));
    if let Some(wanted) = source.wanted_chunks()
        && source.mesh_asset().and_then(|it| it.mesh().ok()?.piece_count()).is_none()
        && asset.support_chunks().len() as f64 > 1.2 * f64::from(wanted)
    {
        remarks.push(format!(
            "Its parts and separate pieces need more chunks than the {wanted} asked for"
        ));
    }
    remarks
}

/// What the settings of a mesh have not done, or could do better.
fn cutting_remarks(asset: &Asset, source: &MeshAsset) -> Vec<String> {
    /// Metres: the sides of the smallest room, and a wall thicker than any house has.
    const ROOM: DVec3 = DVec3::new(2.5, 2.5, 2.2);
    const THICKEST_WALL: f64 = 0.8;
    let (Ok(mesh), mut remarks) = (source.mesh(), Vec::new()) else { return Vec::new() };
    let areas = asset
        .support_chunks()
        .iter()
        .flat_map(|it| it.surface.outside().map(|polygon| it.surface.face_of(polygon).area()));
    let is_massive = |walls: f64| 2.0 * asset.volume() / areas.sum::<f64>() > walls;
    match (mesh.piece_count(), source.import.hollow) {
        (Some(pieces), _) if source.fracture.keeps_pieces_of(mesh) => remarks.push(format!(
            "The file is fractured already, so its {pieces} pieces are kept as they are; ask for more chunks to cut them again"
        )),
        (Some(pieces), _) => remarks.push(format!(
            "The file is fractured already, and is cut again; ask for {pieces} chunks to keep its pieces as they are"
        )),
        (None, None) if asset.bounds().size().cmpge(ROOM).all() && is_massive(THICKEST_WALL) => remarks.push(
            "It is solid, and of a building's size; if it is one, make it hollow (--hollow 0.2)".to_owned(),
        ),
        (None, _) => {}
    }
    if source.import.hollow.is_some() && !asset.is_hollowed {
        remarks.push(match mesh.piece_count() {
            Some(_) => "Nothing is hollowed, as the file is fractured already".to_owned(),
            None => "Nothing is hollowed, as nothing is thick enough for two such walls".to_owned(),
        });
    }
    for name in source.fracture.parts.keys() {
        if !asset.support_chunks().iter().any(|it| mesh.parts[it.part.index()].name == *name) {
            remarks.push(format!("The part {name:?} has a cut of its own, but is not in the asset as a solid by itself"));
        }
    }
    remarks
}

/// The names of the parts of which everything floats.
pub fn loose_parts(asset: &Asset, source: &AssetSource) -> Vec<String> {
    let floating: BTreeSet<_> = asset.floating_pieces().into_iter().flatten().collect();
    let parts = |is_floating: bool| -> BTreeSet<usize> {
        let chunks = asset.support_ids().filter(|id| floating.contains(id) == is_floating);
        chunks.map(|id| asset.chunk(id).part.index()).collect()
    };
    let names = source.part_names();
    parts(true)
        .difference(&parts(false))
        .filter_map(|&part| Some((*names.get(part)?).to_owned()))
        .collect()
}
