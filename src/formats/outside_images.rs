//! Tells the images that a project owns from those that its files merely name.
//!
//! A downloaded mesh or library can name any picture on the user's disk, and an export would pass that on.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::{ProjectFolder, is_in_folders_of_mesh, paths::is_inside};
use crate::project::AssetSource;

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
