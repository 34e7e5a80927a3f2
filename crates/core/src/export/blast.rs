//! A `.blast`, and the FBX and the images from which O3DE draws it.

use std::{collections::HashSet, path::Path};

use glam::DVec3;

use super::{
    Package, Receipt, Scene,
    fbx::{self, ImagePlace, Images, Model},
};
use crate::{diagnostic::FileError, formats::BlastFile};

/// A hull that is so much larger than the asset has closed something that can be seen.
const BULKY: f64 = 1.25;
/// Metres. Beyond it, single precision rounds the corners of hulls by more than 0.06 mm.
const FURTHEST_ORIGIN: f64 = 1000.0;

/// `add_more` is given the names of the FBX's nodes, and adds what the receipt is to list too.
pub(super) fn add_to(
    package: &mut Package,
    scene: &Scene<'_>,
    path: &Path,
    receipt: &mut Receipt,
    add_more: impl FnOnce(&mut Package, &mut Receipt, &[String]),
) -> Result<(), FileError> {
    let base = if scene.base.length() <= FURTHEST_ORIGIN {
        scene.base
    } else {
        let [x, y, z] = scene.base.to_array();
        package.notes.push(format!(
            "The source's origin is too far away for the single precision of a .blast, so the origin is the middle of the asset's base; place the entity at ({x:.3}, {y:.3}, {z:.3})"
        ));
        DVec3::ZERO
    };
    let failed = |cause: String| FileError::new(path, cause);
    let file = BlastFile::new(scene.asset, base);
    package.add_listed(path, file.bytes().map_err(failed)?, receipt);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let names = node_names(&stem, file.order.len());
    add_more(package, receipt, &names);

    // No release of O3DE that has the Blast gem reads the images inside an FBX.
    let images = Images::of(&scene.paints, &stem).map_err(failed)?;
    for image in &images.files {
        package.add_listed(&path.with_file_name(&image.name), image.bytes.to_vec(), receipt);
    }
    // The engine draws its nth mesh for the nth chunk, in the frame of the `.blast`.
    let model = |(name, &chunk)| Model { name, chunk, pivot: -base, translation: DVec3::ZERO };
    let models = Vec::from_iter(names.into_iter().zip(&file.order).map(model));
    let meshes = fbx::encode(scene, &models, &images, ImagePlace::Beside, &receipt.creator)
        .map_err(failed)?;
    package.add_sealed(&path.with_extension("fbx"), meshes);

    if file.bulk_while_intact() > BULKY {
        package.notes.push(
            "Until something breaks off, the engine collides with one hull round the whole asset, which closes its openings"
                .to_owned(),
        );
    }
    if scene.asset.support_chunks().iter().any(|it| it.is_unbreakable) {
        package.notes.push(
            "A .blast has no unbreakable bonds; an unbreakable part that is anchored is static there, and any other can come loose"
                .to_owned(),
        );
    }
    if let [_, _, ..] = *scene.materials {
        let names = Vec::from_iter(scene.materials.iter().map(|it| it.name.as_str())).join(", ");
        package.notes.push(format!(
            "An entity has one material and one density, so the differences between {names} are not carried"
        ));
    }
    Ok(())
}

/// What O3DE calls the model that it makes of a node.
pub(super) fn model_name(stem: &str, node: &str) -> String {
    format!("{stem}_fbx_{node}")
}

/// O3DE knows each product of a model by 24 bits of a checksum of its name, and refuses the whole
/// FBX if two are alike, as they would be in most files of 1000 chunks. So some names get an ending.
pub(super) fn node_names(stem: &str, count: usize) -> Vec<String> {
    const PRODUCTS: [&str; 8] = [
        "",
        "_lod0",
        "_lod0_index",
        "_lod0_position0",
        "_lod0_normal0",
        "_lod0_tangent0",
        "_lod0_bitangent0",
        "_lod0_uv0",
    ];
    let mut taken: HashSet<u32> = HashSet::new();
    let mut claim = |name: &String| {
        let model = model_name(stem, name).to_ascii_lowercase();
        let id =
            |product: &str| crc32fast::hash(format!("{model}{product}").as_bytes()) & 0xff_ffff;
        let ids = HashSet::from(PRODUCTS.map(id));
        let is_free = ids.len() == PRODUCTS.len() && taken.is_disjoint(&ids);
        taken.extend(ids.into_iter().filter(|_| is_free));
        is_free
    };
    let name = |place: usize| {
        let others = (1..).map(|attempt| format!("chunk{place:06}_{attempt}"));
        std::iter::once(format!("chunk{place:06}"))
            .chain(others)
            .find(&mut claim)
            .unwrap_or_default()
    };
    (0..count).map(name).collect()
}
