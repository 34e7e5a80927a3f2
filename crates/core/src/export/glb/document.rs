//! The parts of glTF that an export uses, and the file that holds them.

use glam::{DVec3, Vec3};
use serde::Serialize;
use serde_json::{Value, json};

use super::buffer::{Accessor, AccessorId, Buffer};
use crate::{
    disk::BLANK_SEAL,
    formats::extras::{AssetExtras, ChunkExtras},
};

#[derive(Default, Serialize)]
pub(super) struct Node {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Vec3>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Extras>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Extras {
    Asset(AssetExtras),
    Chunk(ChunkExtras),
}

#[derive(Serialize)]
pub(super) struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
}

#[derive(Serialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<AccessorId>,
    /// OpenGL's code for how the vertices are drawn. `None` for triangles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Attributes>,
}

#[derive(Clone, Serialize)]
pub(super) struct Attributes {
    #[serde(rename = "POSITION")]
    pub positions: AccessorId,
    #[serde(rename = "NORMAL", skip_serializing_if = "Option::is_none")]
    pub normals: Option<AccessorId>,
    #[serde(rename = "TEXCOORD_0", skip_serializing_if = "Option::is_none")]
    pub uvs: Option<AccessorId>,
    #[serde(rename = "COLOR_0", skip_serializing_if = "Option::is_none")]
    pub tints: Option<AccessorId>,
}

/// Its first node is the root of its scene.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samplers: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extensions_used: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Value>,
    #[serde(skip)]
    pub buffer: Buffer,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Root<'a> {
    /// First, as an export is known by how it opens.
    asset: Origin<'a>,
    scene: usize,
    scenes: Value,
    #[serde(flatten)]
    document: &'a Document,
    accessors: &'a [Accessor],
    buffer_views: Vec<Value>,
    buffers: Value,
}

/// glTF's `asset`. The generator comes first, as an export is known by how it opens.
#[derive(Serialize)]
struct Origin<'a> {
    generator: &'a str,
    version: &'static str,
    extras: Value,
}

impl Document {
    /// Returns its number.
    pub fn add_node(&mut self, parent: usize, node: Node) -> usize {
        let number = self.nodes.len();
        self.nodes[parent].children.push(number);
        self.nodes.push(node);
        number
    }

    /// Returns its number.
    pub fn add_mesh(&mut self, name: String, primitives: Vec<Primitive>) -> u32 {
        self.meshes.push(Mesh { name, primitives });
        self.meshes.len() as u32 - 1
    }

    pub fn into_glb(self, generator: &str) -> Result<Vec<u8>, String> {
        const VERSION: u32 = 2;
        /// The file's own, and those of its two sections.
        const HEADERS: usize = 12 + 8 + 8;
        let binary_length = self.buffer.length();
        let root = Root {
            asset: Origin { generator, version: "2.0", extras: json!({ "seal": BLANK_SEAL }) },
            scene: 0,
            scenes: json!([{ "nodes": [0] }]),
            document: &self,
            accessors: &self.buffer.accessors,
            buffer_views: self.buffer.describe_views(),
            buffers: json!([{ "byteLength": binary_length }]),
        };
        let mut text = serde_json::to_vec(&root).map_err(|error| error.to_string())?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = u32::try_from(HEADERS + text.len() + binary_length)
            .map_err(|_| "It would be past the 4 GiB that a GLB can hold; use fewer chunks")?;
        let mut file = Vec::with_capacity(length as usize);
        file.extend(b"glTF");
        for number in [VERSION, length, text.len() as u32] {
            file.extend(number.to_le_bytes());
        }
        file.extend(b"JSON");
        file.extend(text);
        file.extend((binary_length as u32).to_le_bytes());
        file.extend(b"BIN\0");
        self.buffer.append_to(&mut file).map_err(|error| error.to_string())?;
        Ok(file)
    }
}
