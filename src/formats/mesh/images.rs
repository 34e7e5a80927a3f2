//! Reads the images that a mesh's materials name. One that cannot be had costs only a remark.

use std::{collections::HashMap, path::Path, sync::Arc};

use super::search;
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

    /// An image within the mesh's file. `bytes` is called only the first time that `name` is asked for.
    pub fn embedded(
        &mut self,
        name: &str,
        bytes: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Option<Arc<Texture>> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let texture = bytes().and_then(|bytes| texture::decode(bytes, name, &mut self.room));
        self.keep(name, texture)
    }

    /// An image in a file of its own.
    pub fn linked(&mut self, name: &str, sources: &mut Sources) -> Option<Arc<Texture>> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let texture = match search::find(self.mesh, name, sources) {
            Some(file) => texture::read(&file, sources, &mut self.room),
            None => Err("it is missing".to_owned()),
        };
        self.keep(name, texture)
    }

    fn keep(&mut self, name: &str, texture: Result<Texture, String>) -> Option<Arc<Texture>> {
        if let Err(cause) = &texture {
            self.remarks
                .push(format!("The texture {name} has a plain colour in its place, as {cause}"));
        }
        let texture = texture.ok().map(Arc::new);
        self.known.insert(name.to_owned(), texture.clone());
        texture
    }
}
