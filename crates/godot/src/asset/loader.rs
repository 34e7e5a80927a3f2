//! Lets Godot load a `.blastlab` file as it is, with no import.

use std::cell::RefCell;

use godot::{
    classes::{FileAccess, IResourceFormatLoader, ResourceLoader},
    global::Error,
    prelude::*,
};

use super::DestructibleAsset;

const EXTENSION: &str = "blastlab";
const RESOURCE_TYPE: &str = "DestructibleAsset";

thread_local! {
    static LOADER: RefCell<Option<Gd<DestructibleAssetLoader>>> = const { RefCell::new(None) };
}

pub fn register_loader() {
    let loader = DestructibleAssetLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader));
}

pub fn unregister_loader() {
    if let Some(loader) = LOADER.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// Godot calls this on any thread.
#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct DestructibleAssetLoader;

#[godot_api]
impl IResourceFormatLoader for DestructibleAssetLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(EXTENSION)].into()
    }

    fn handles_type(&self, type_name: StringName) -> bool {
        type_name == RESOURCE_TYPE || type_name == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { RESOURCE_TYPE } else { "" }.into()
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        if !FileAccess::file_exists(&path) {
            return Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let mut asset = DestructibleAsset::new_gd();
        let read = asset.bind_mut().read(FileAccess::get_file_as_bytes(&path).as_slice());
        match read {
            Ok(()) => asset.to_variant(),
            Err(error) => {
                godot_error!("{path} cannot be used: {error}. Export it again from Blastlab.");
                Error::ERR_FILE_CORRUPT.to_variant()
            }
        }
    }
}
