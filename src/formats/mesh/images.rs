//! Finds the images that a mesh's materials name. One that cannot be had costs only a remark.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    asset::Texture,
    formats::{sources::Sources, texture},
};

pub(super) struct Images<'a> {
    mesh: &'a Path,
    known: HashMap<String, Option<Arc<Texture>>>,
    room: u64,
    pub remarks: Vec<String>,
}

impl<'a> Images<'a> {
    pub fn of(mesh: &'a Path) -> Self {
        Self { mesh, known: HashMap::new(), room: texture::MOST_PIXELS, remarks: Vec::new() }
    }

    /// `bytes` is called only the first time that `name` is asked for.
    pub fn get(
        &mut self,
        name: &str,
        bytes: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Option<Arc<Texture>> {
        let decode = || {
            let texture = bytes().and_then(|it| texture::decode(&it, name, &mut self.room));
            let remark =
                |cause| format!("The texture {name} has a plain colour in its place, as {cause}");
            texture.map_err(|cause| self.remarks.push(remark(cause))).ok().map(Arc::new)
        };
        self.known.entry(name.to_owned()).or_insert_with(decode).clone()
    }

    pub fn beside(&mut self, name: &str, sources: &mut Sources) -> Option<Arc<Texture>> {
        let mesh = self.mesh;
        self.get(name, || read_beside(mesh, name, sources))
    }
}

/// Exporters write the path that a file had on the artist's machine, so it is also looked for where
/// people put it when they pass a mesh on.
pub(super) fn read_beside(
    mesh: &Path,
    name: &str,
    sources: &mut Sources,
) -> Result<Vec<u8>, String> {
    let name = PathBuf::from(name.trim_matches('"').replace('\\', "/"));
    let (folder, file) = (mesh.with_file_name(""), name.file_name().unwrap_or_default());
    let folders = [
        folder.clone(),
        folder.join("textures"),
        folder.join("Textures"),
        mesh.with_extension("fbm"),
    ];
    let places = std::iter::once(folder.join(&name)).chain(folders.map(|it| it.join(file)));
    let exact = places.clone().find(|it| it.is_file());
    let Some(place) =
        exact.or_else(|| places.filter_map(|it| in_any_case(&it)).find(|it| it.is_file()))
    else {
        // So that it is read once it is put there.
        sources.note(&folder.join(file));
        return Err("it is missing".to_owned());
    };
    sources.read(&place).map_err(|error| format!("it cannot be read ({})", error.cause()))
}

/// What Windows, where most art is made, would find at `path`.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.iter().try_fold(PathBuf::new(), |folder, step| {
        Some(folder.join(step)).filter(|it| it.exists()).or_else(|| {
            let entries = folder.read_dir().ok()?.flatten();
            entries.filter(|it| it.file_name().eq_ignore_ascii_case(step)).map(|it| it.path()).min()
        })
    })
}
