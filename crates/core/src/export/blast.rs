//! Adds a `.blast` to a package, with the FBX and the images from which O3DE draws it.

use std::{collections::HashSet, path::Path};

use glam::DVec3;

use super::{Package, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    formats::{
        BlastFile,
        fbx::{self, FbxImages, FbxModel, ImageStorage},
    },
};

/// A hull with this many times the asset's volume has closed an opening that can be seen.
const BULKY_HULL: f64 = 1.25;
/// In metres. Further out, single precision rounds the corners of hulls by more than 0.06 mm.
const FURTHEST_ORIGIN: f64 = 1000.0;

/// `add_more` is given the names of the FBX's nodes. It adds any further files that the receipt is
/// to list, which must be done before the FBX is encoded.
pub(super) fn add_to(
    package: &mut Package,
    built: &CaseScene<'_>,
    path: &Path,
    receipt: &mut Receipt,
    add_more: impl FnOnce(&mut Package, &mut Receipt, &[String]),
) -> Result<(), FileError> {
    let scene = &built.scene;
    let mut base = scene.base;
    if base.length() > FURTHEST_ORIGIN {
        let DVec3 { x, y, z } = base;
        package.note(format!(
            "The source's origin is too far away for the single precision of a .blast, so the \
             origin is the middle of the asset's base; place the entity at ({x:.3}, {y:.3}, {z:.3})"
        ));
        base = DVec3::ZERO;
    }
    let file = BlastFile::new(scene.asset, base);
    package.add_listed(path, file.encode().map_err(|error| error.at(path))?, receipt);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = node_names(&stem, file.order.len());
    add_more(package, receipt, &names);

    // No release of O3DE that has the Blast gem reads the images inside an FBX.
    let images = FbxImages::new(&scene.materials, &stem).map_err(|error| error.at(path))?;
    for image in &images.files {
        package.add_listed(&path.with_file_name(&image.name), image.bytes.to_vec(), receipt);
    }
    // The engine draws its nth mesh for the nth chunk, in the frame of the `.blast`.
    let model_of = |(name, &chunk)| FbxModel { name, chunk, pivot: -base };
    let models = Vec::from_iter(names.into_iter().zip(&file.order).map(model_of));
    let meshes = fbx::encode(scene, &models, &images, ImageStorage::SideFiles, &receipt.text);
    package.add_sealed(&path.with_extension("fbx"), meshes.map_err(|error| error.at(path))?);

    note_what_is_lost(package, built, &file);
    Ok(())
}

fn note_what_is_lost(package: &mut Package, built: &CaseScene<'_>, file: &BlastFile<'_>) {
    if file.intact_hull_volume_ratio() > BULKY_HULL {
        package.note(
            "Until something breaks off, the engine collides with one hull round the whole asset, \
             which closes its openings",
        );
    }
    if built.scene.asset.support_chunks().iter().any(|chunk| chunk.is_unbreakable) {
        package.note(
            "A .blast has no unbreakable bonds; an unbreakable part that is anchored is static \
             there, and any other can come loose",
        );
    }
    if built.blast_materials.len() > 1 {
        let names = Vec::from_iter(built.blast_materials.iter().map(|material| &*material.name));
        package.note(format!(
            "An entity has one material and one density, so the differences between {} are not \
             carried",
            names.join(", ")
        ));
    }
}

/// What O3DE calls the model that it makes of a node.
pub(super) fn model_name(stem: &str, node: &str) -> String {
    format!("{stem}_fbx_{node}")
}

/// O3DE knows each product of a model by 24 bits of a checksum of its name, and refuses the whole
/// FBX if two are alike, as they would be in most files of 1000 chunks. So some names get an ending.
pub(super) fn node_names(stem: &str, count: usize) -> Vec<String> {
    let mut taken: HashSet<u32> = HashSet::new();
    let mut names = Vec::new();
    for index in 0..count {
        let mut name = format!("chunk{index:06}");
        for attempt in 1.. {
            let ids = product_ids(&model_name(stem, &name));
            if ids.len() == PRODUCT_ENDINGS.len() && taken.is_disjoint(&ids) {
                taken.extend(ids);
                break;
            }
            name = format!("chunk{index:06}_{attempt}");
        }
        names.push(name);
    }
    names
}

/// What follows a model's name in the names of the assets that O3DE makes of it.
const PRODUCT_ENDINGS: [&str; 8] = [
    "",
    "_lod0",
    "_lod0_index",
    "_lod0_position0",
    "_lod0_normal0",
    "_lod0_tangent0",
    "_lod0_bitangent0",
    "_lod0_uv0",
];

fn product_ids(model: &str) -> HashSet<u32> {
    let model = model.to_ascii_lowercase();
    let id_of = |ending: &str| crc32fast::hash(format!("{model}{ending}").as_bytes()) & 0xff_ffff;
    HashSet::from(PRODUCT_ENDINGS.map(id_of))
}
