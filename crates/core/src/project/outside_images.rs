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
    document::{AssetSource, Family},
    formats::is_in_folders_of_mesh,
    material::{ImagePath, Library},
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

/// The images that the case's meshes and interiors name, and that lie outside both `home` and the
/// meshes' folders.
pub fn outside_images_of(case: &Case, home: Option<&ProjectFolder>) -> Vec<PathBuf> {
    let of_family = |family| outside_images_in(family, &case.library, home);
    Vec::from_iter(BTreeSet::from_iter(case.scenario.families().flat_map(of_family)))
}

fn outside_images_in(
    family: &Family,
    library: &Library,
    home: Option<&ProjectFolder>,
) -> Vec<PathBuf> {
    let source = &family.asset;
    let mut images: Vec<&Path> = Vec::new();
    if let Some(asset) = source.mesh_asset()
        && let Ok(mesh) = asset.mesh()
    {
        images.extend(mesh.looks.iter().flat_map(SurfaceMaterial::image_files));
    }
    for material in family.parts_by_id().iter().filter_map(|part| part.material.find(library)) {
        if let Some(ImagePath(image)) = &material.interior.image {
            images.push(image);
        }
    }
    images_outside(images.into_iter(), source, home)
}
