//! What is worth knowing of a mesh and of the asset that was cut from it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::counted;
use crate::{
    asset::{Asset, Import, Mesh},
    figures::rounded,
    project::AssetSource,
};

/// A mesh that is shorter or longer than this, in metres, is likely in other units than it says.
const LIKELY_SIZE: std::ops::Range<f64> = 0.25..100.0;
const MOST_NAMES: usize = 4;

/// As in "4 × 1 × 4 m".
pub(crate) fn size_text(size: glam::DVec3) -> String {
    let [x, y, z] = size.to_array().map(|side| rounded(side, 3));
    format!("{x} × {y} × {z} m")
}

pub(crate) fn mesh_text(mesh: &Mesh) -> String {
    let open = match mesh.open_shells {
        0 => "closed".to_owned(),
        open => format!("{open} open"),
    };
    let (triangles, parts) =
        (counted(mesh.triangles.len(), "triangle"), counted(mesh.parts.len(), "part"));
    format!("{triangles}, {parts}, {} ({open})", counted(mesh.shells, "shell"))
}

pub(crate) fn mesh_json(mesh: &Mesh, import: &Import) -> Value {
    json!({
        "size": import.size_of(mesh),
        "triangles": mesh.triangles.len(),
        "parts": mesh.parts,
        "shells": mesh.shells,
        "open_shells": mesh.open_shells,
        "metres_per_unit": mesh.metres_per_unit,
        "up": import.up_of(mesh).label().replace('−', "-"),
    })
}

/// Why the size may be wrong, until the user has set it.
pub(crate) fn size_remark(mesh: &Mesh, import: &Import) -> Option<String> {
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

pub(crate) fn asset_text(asset: &Asset) -> String {
    let (chunks, bonds) =
        (counted(asset.chunks().len(), "chunk"), counted(asset.bonds().len(), "bond"));
    format!("{chunks}, {bonds} ({} to the world)", asset.anchor_count())
}

/// Of an engine's asset.
pub(crate) fn hierarchy_text(asset: &Asset) -> Option<String> {
    let authored = asset.authored()?;
    let depths: Vec<String> = authored.depths.iter().map(ToString::to_string).collect();
    Some(format!("Chunks by depth: {}; {} static", depths.join(", "), authored.pinned.len()))
}

pub(crate) fn asset_json(asset: &Asset) -> Value {
    json!({
        "chunks": asset.chunks().len(),
        "bonds": asset.bonds().len(),
        "anchors": asset.anchor_count(),
        "pieces": asset.piece_count(),
        "chunks_by_depth": asset.authored().map(|it| &it.depths),
            "floating": asset.floating_pieces().len(),
        "volume": asset.volume(),
        "size": asset.bounds().size(),
    })
}

/// Where the asset is not what its maker would expect.
pub(crate) fn asset_remarks(asset: &Asset, source: &AssetSource) -> Vec<String> {
    let (floating, names) = (asset.floating_pieces(), source.part_names());
    let mut remarks = Vec::new();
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
    if let Some(wanted) = source.wanted_chunks()
        && asset.chunks().len() as f64 > 1.2 * f64::from(wanted)
    {
        remarks.push(format!(
            "Its parts and separate pieces need more chunks than the {wanted} asked for"
        ));
    }
    remarks
}

/// The names of the parts of which everything floats.
pub(crate) fn loose_parts(asset: &Asset, source: &AssetSource) -> Vec<String> {
    let floating: BTreeSet<_> = asset.floating_pieces().into_iter().flatten().collect();
    let parts = |is_floating: bool| -> BTreeSet<usize> {
        let chunks = asset.chunk_ids().filter(|id| floating.contains(id) == is_floating);
        chunks.map(|id| asset.chunk(id).part.index()).collect()
    };
    let names = source.part_names();
    parts(true)
        .difference(&parts(false))
        .filter_map(|&part| Some((*names.get(part)?).to_owned()))
        .collect()
}
