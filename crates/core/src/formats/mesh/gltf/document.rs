//! Parses a glTF's JSON, and refuses it only for what would change its shape.

use std::borrow::Cow;

use gltf::{
    Document, Glb,
    json::{self, validation::Validate},
};
use serde_json::{Value, json};

use super::Soup;
use crate::{diagnostic::FileError, disk::Text};

/// A file may require these: they are understood, or have no bearing on the shape at rest.
const HARMLESS_EXTENSIONS: [&str; 17] = [
    "KHR_draco_mesh_compression",
    "_meshopt_compression",
    "MSFT_lod",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_animation_pointer",
    "KHR_interactivity",
    "KHR_techniques_",
    "KHR_audio",
    "KHR_xmp",
    "_materials_",
    "_texture_",
    "_lights_",
    "KHR_physics_",
];

/// In the JSON. Each takes hundreds of bytes once it is parsed.
const MOST_OBJECTS: usize = 500_000;
const MOST_VALUES: usize = 5_000_000;

/// The binary buffer of a GLB.
pub(super) type Blob<'a> = Option<Cow<'a, [u8]>>;

fn invalid(cause: &dyn std::fmt::Display, soup: &Soup<'_>) -> FileError {
    soup.error(format!("This is not valid glTF: {cause}"))
}

pub(super) fn split<'a>(
    bytes: &'a [u8],
    soup: &mut Soup<'_>,
) -> Result<(Value, Blob<'a>), FileError> {
    let (json, blob) = match bytes.strip_prefix(b"glTF") {
        Some(header) => {
            let length = header.get(4..8).and_then(|it| it.try_into().ok()).map(u32::from_le_bytes);
            let whole = length.filter(|&it| it >= 20).and_then(|it| bytes.get(..it as usize));
            let whole = whole.ok_or_else(|| {
                soup.error("The file is cut off: it is shorter than its header says")
            })?;
            Glb::from_slice(whole)
                .map(|it| (it.json, it.bin))
                .map_err(|error| invalid(&error, soup))?
        }
        None => (bytes.into(), None),
    };
    let has_more =
        |marks: &[u8], most: usize| json.iter().filter(|it| marks.contains(it)).nth(most).is_some();
    if has_more(b"{", MOST_OBJECTS) || has_more(b",[", MOST_VALUES) {
        return Err(soup.error(format!(
            "Its JSON is past the limit of {MOST_OBJECTS} objects or {MOST_VALUES} values"
        )));
    }
    let text = Text::of(&json);
    soup.remarks.extend(text.remark());
    // Some exporters pad the JSON with zeros.
    let json: Value = serde_json::from_str(text.text.trim_end_matches('\0')).map_err(|error| {
        if error.is_eof() { soup.error("The file is cut off") } else { invalid(&error, soup) }
            .on_line(error.line())
    })?;
    Ok((json, blob))
}

pub(super) fn of(json: &Value, soup: &Soup<'_>) -> Result<Document, FileError> {
    let required =
        json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for name in required {
        if !HARMLESS_EXTENSIONS.iter().any(|known| name.contains(known)) {
            return Err(soup.error(format!(
                "The file requires {name}, which is not understood and may change its shape; export it without"
            )));
        }
    }
    let mut json = json.clone();
    keep_only_the_shape(&mut json);
    let root: json::Root = serde_json::from_value(json).map_err(|error| invalid(&error, soup))?;

    // The crate's own check takes these for granted.
    let attributes =
        root.meshes.iter().flat_map(|it| &it.primitives).flat_map(|it| it.attributes.values());
    if let Some(index) = attributes.into_iter().find(|it| it.value() >= root.accessors.len()) {
        return Err(soup.error(format!("A mesh refers to accessor {index}, which is not there")));
    }
    let mut faults = Vec::new();
    root.validate(&root, json::Path::new, &mut |place, fault| faults.push((place(), fault)));
    // An accessor without a view is all zeros, and a primitive without positions is not drawn.
    faults.retain(|(place, fault)| {
        *fault != json::validation::Error::Missing
            || !(place.0.ends_with("bufferView") || place.0.contains("POSITION"))
    });
    match faults.first() {
        Some((place, fault)) => Err(invalid(&format!("{place}: {fault}"), soup)),
        None => Ok(Document::from_json_without_validation(root)),
    }
}

pub(super) fn packed_with(extension: &str, soup: &Soup<'_>) -> FileError {
    soup.error(format!(
        "The mesh is packed with {extension}, which is not read; export it uncompressed"
    ))
}

/// The crate is stricter than the specification, and a fault in what is not used is no reason to
/// refuse the mesh.
fn keep_only_the_shape(root: &mut Value) {
    const USED: [&str; 9] = [
        "asset",
        "scene",
        "scenes",
        "nodes",
        "meshes",
        "skins",
        "accessors",
        "bufferViews",
        "buffers",
    ];
    fn objects<'a>(
        parent: &'a mut Value,
        key: &str,
    ) -> impl Iterator<Item = &'a mut serde_json::Map<String, Value>> + use<'a> {
        parent
            .get_mut(key)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
    }
    root.as_object_mut()
        .into_iter()
        .for_each(|it| it.retain(|key, _| USED.contains(&key.as_str())));
    objects(root, "scenes").for_each(|scene| _ = scene.entry("nodes").or_insert(json!([])));
    objects(root, "nodes").for_each(|node| _ = node.remove("camera"));
    objects(root, "bufferViews").for_each(|view| _ = view.remove("target"));
    for accessor in objects(root, "accessors") {
        accessor.extend(["min", "max"].map(|bound| (bound.to_owned(), json!([0, 0, 0]))));
    }
    let meshes = root.get_mut("meshes").and_then(Value::as_array_mut).into_iter().flatten();
    for primitive in meshes.flat_map(|mesh| objects(mesh, "primitives")) {
        primitive.remove("material");
        if let Some(attributes) = primitive.get_mut("attributes").and_then(Value::as_object_mut) {
            attributes.retain(|name, _| {
                ["POSITION", "JOINTS_", "WEIGHTS_"].iter().any(|it| name.starts_with(it))
            });
        }
    }
}
