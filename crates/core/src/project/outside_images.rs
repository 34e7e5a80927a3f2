//! Tells the images that a project owns from those that its files merely name.
//!
//! A downloaded mesh or library can name any picture on the user's disk, and an export would pass that on.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use blastlab_geometry::SurfaceMaterial;

use crate::{
    disk::{ProjectFolder, is_inside},
    document::AssetSource,
    formats::is_in_folders_of_mesh,
    material::ImagePath,
    study::Case,
};

/// The `images` that lie neither under the folder `home` nor in the folders of the source's mesh.
pub(crate) fn images_outside<'a>(
    images: impl Iterator<Item = &'a Path>,
    source: &AssetSource,
    home: Option<&ProjectFolder>,
) -> Vec<PathBuf> {
    let mesh = source.mesh_asset().map(|asset| &asset.file).or(source.link());
    let is_beside_mesh =
        |image: &Path| mesh.is_some_and(|mesh| is_in_folders_of_mesh(&mesh.path, image));
    let mut outside = Vec::new();
    for image in BTreeSet::from_iter(images) {
        if !home.is_some_and(|home| is_inside(image, home.root())) && !is_beside_mesh(image) {
            outside.push(image.to_owned());
        }
    }
    outside
}

/// The images that the case's mesh and interiors name, and that lie outside both `home` and the
/// mesh's folders.
pub fn outside_images_of(case: &Case, home: Option<&ProjectFolder>) -> Vec<PathBuf> {
    let source = &case.scenario.family.asset;
    let mut images: Vec<&Path> = Vec::new();
    if let Some(asset) = source.mesh_asset()
        && let Ok(mesh) = asset.mesh()
    {
        images.extend(mesh.looks.iter().flat_map(SurfaceMaterial::image_files));
    }
    for position in case.scenario.materials_in(&case.library) {
        if let Some(ImagePath(image)) = &case.library.materials[position].interior.image {
            images.push(image);
        }
    }
    images_outside(images.into_iter(), source, home)
}
