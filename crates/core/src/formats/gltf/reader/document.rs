//! Parses a glTF's JSON, and refuses it only for faults that would change the mesh's shape.

use std::{borrow::Cow, fmt::Display};

use gltf::{Document, Glb};
use gltf_json::validation::{self, Validate};
use serde_json::{Map, Value, json};

use crate::{diagnostic::FileError, disk::DecodedText, formats::mesh::MeshBuilder};

/// A file may require an extension whose name contains one of these. Each is understood, or has no
/// bearing on the shape at rest.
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

/// The most objects in the JSON. Each takes hundreds of bytes once it is parsed.
const MOST_OBJECTS: usize = 500_000;
const MOST_VALUES: usize = 5_000_000;

/// The contents of a `.gltf` or a `.glb`.
pub(super) struct Container<'a> {
    pub json: Value,
    /// Only a GLB has one.
    pub binary_chunk: Option<Cow<'a, [u8]>>,
}

impl<'a> Container<'a> {
    pub fn parse(bytes: &'a [u8], builder: &mut MeshBuilder<'_>) -> Result<Self, FileError> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: parse_json(bytes, builder)?, binary_chunk: None });
        }
        let Some(whole) = stated_extent(bytes) else {
            return Err(builder.error("The file is cut off: it is shorter than its header says"));
        };
        let glb = Glb::from_slice(whole).map_err(|error| invalid(error, builder))?;
        Ok(Self { json: parse_json(&glb.json, builder)?, binary_chunk: glb.bin })
    }
}

/// As much of a GLB as its header says that it has. The `gltf` crate trusts that length.
fn stated_extent(glb: &[u8]) -> Option<&[u8]> {
    /// The file's header and the JSON chunk's.
    const SHORTEST: usize = 20;
    let length = u32::from_le_bytes(*glb.get(8..)?.first_chunk()?) as usize;
    if length < SHORTEST { None } else { glb.get(..length) }
}

fn parse_json(bytes: &[u8], builder: &mut MeshBuilder<'_>) -> Result<Value, FileError> {
    let count = |marks: &[u8]| bytes.iter().filter(|byte| marks.contains(byte)).count();
    if count(b"{") > MOST_OBJECTS || count(b",[") > MOST_VALUES {
        return Err(builder.error(format!(
            "Its JSON is past the limit of {MOST_OBJECTS} objects or {MOST_VALUES} values"
        )));
    }
    let text = DecodedText::of(bytes);
    builder.remarks.extend(text.encoding_warning());
    // Some exporters pad the JSON with zeros.
    serde_json::from_str(text.text.trim_end_matches('\0')).map_err(|error| {
        let fault = if error.is_eof() {
            builder.error("The file is cut off")
        } else {
            invalid(&error, builder)
        };
        fault.on_line(error.line())
    })
}

fn invalid(cause: impl Display, builder: &MeshBuilder<'_>) -> FileError {
    builder.error(format!("This is not valid glTF: {cause}"))
}

/// The validated nodes, meshes, skins and buffers. Materials are read from `json` itself.
pub(super) fn shape_document(
    json: &Value,
    builder: &MeshBuilder<'_>,
) -> Result<Document, FileError> {
    let required = json["extensionsRequired"].as_array().into_iter().flatten();
    for name in required.filter_map(Value::as_str) {
        if !HARMLESS_EXTENSIONS.iter().any(|known| name.contains(known)) {
            return Err(builder.error(format!(
                "The file requires {name}, which is not understood and may change its shape; \
                 export it without"
            )));
        }
    }
    let mut json = json.clone();
    if let Some(root) = json.as_object_mut() {
        keep_only_the_shape(root);
    }
    let root = serde_json::from_value(json).map_err(|error| invalid(error, builder))?;
    validate(&root, builder)?;
    Ok(Document::from_json_without_validation(root))
}

fn validate(root: &gltf_json::Root, builder: &MeshBuilder<'_>) -> Result<(), FileError> {
    // The crate's own validation panics on such an index.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = primitives.flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(builder.error(format!("A mesh refers to accessor {index}, which is not there")));
    }

    let mut faults = Vec::new();
    root.validate(root, gltf_json::Path::new, &mut |place, fault| faults.push((place(), fault)));
    for (place, fault) in faults {
        // An accessor without a view is all zeros, and a primitive without positions is not drawn.
        let is_optional =
            place.as_str().ends_with("bufferView") || place.as_str().contains("POSITION");
        if !(is_optional && fault == validation::Error::Missing) {
            return Err(invalid(format!("{place}: {fault}"), builder));
        }
    }
    Ok(())
}

/// The `gltf` crate is stricter than the specification, and a fault in something that is not used
/// is no reason to refuse the mesh.
fn keep_only_the_shape(root: &mut Map<String, Value>) {
    const USED_KEYS: [&str; 9] = [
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
    const USED_ATTRIBUTES: [&str; 3] = ["POSITION", "JOINTS_", "WEIGHTS_"];

    root.retain(|key, _| USED_KEYS.contains(&key.as_str()));
    for scene in objects_in(root, "scenes") {
        scene.entry("nodes").or_insert(json!([]));
    }
    for node in objects_in(root, "nodes") {
        node.remove("camera");
    }
    for view in objects_in(root, "bufferViews") {
        view.remove("target");
    }
    // The crate demands bounds on positions. They are not used, and exporters get them wrong.
    for accessor in objects_in(root, "accessors") {
        accessor.insert("min".to_owned(), json!([0, 0, 0]));
        accessor.insert("max".to_owned(), json!([0, 0, 0]));
    }
    for primitive in objects_in(root, "meshes").flat_map(|mesh| objects_in(mesh, "primitives")) {
        primitive.remove("material");
        if let Some(Value::Object(attributes)) = primitive.get_mut("attributes") {
            attributes.retain(|name, _| USED_ATTRIBUTES.iter().any(|used| name.starts_with(used)));
        }
    }
}

/// The objects in the list that `parent` has under `key`.
fn objects_in<'a>(
    parent: &'a mut Map<String, Value>,
    key: &str,
) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
    let list = parent.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}
