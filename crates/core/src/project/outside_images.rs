//! Tells the images that a project owns from those that its files merely name.
//!
//! A downloaded mesh or library can name any picture on the user's disk, and an export would pass that on.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use blastlab_geometry::Look;

use crate::{
    disk::{ProjectFolder, is_inside},
    document::AssetSource,
    formats::is_in_folders_of_mesh,
    study::Case,
};

/// Those of `images` that lie neither under the folder `home` nor in the folders of the source's mesh.
pub(crate) fn images_outside<'a>(
    images: impl Iterator<Item = &'a Path>,
    source: &AssetSource,
    home: Option<&ProjectFolder>,
) -> Vec<PathBuf> {
    let mesh = source.mesh_asset().map(|asset| &asset.file).or(source.link());
    let is_the_meshs =
        |image: &Path| mesh.is_some_and(|mesh| is_in_folders_of_mesh(&mesh.path, image));
    let mut outside = Vec::new();
    for image in BTreeSet::from_iter(images) {
        if !home.is_some_and(|home| is_inside(image, home.root())) && !is_the_meshs(image) {
            outside.push(image.to_owned());
        }
    }
    outside
}

/// Those of the images that the case's mesh and interiors name.
pub fn outside_images_of(case: &Case, home: Option<&ProjectFolder>) -> Vec<PathBuf> {
    let source = &case.scenario.family.asset;
    let mesh = source.mesh_asset().and_then(|asset| asset.mesh().ok());
    let of_mesh = mesh.into_iter().flat_map(|mesh| mesh.looks.iter()).flat_map(Look::image_files);
    let used = case.scenario.materials_in(&case.library).into_iter();
    let interiors =
        used.filter_map(|position| case.library.materials[position].interior.image.as_ref());
    images_outside(of_mesh.chain(interiors.map(|image| image.0.as_path())), source, home)
}
