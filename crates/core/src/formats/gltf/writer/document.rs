//! The JSON of a GLB that is being built, and the container round it.
//!
//! All objects are `gltf_json`'s but two. Its `Node` has a translation in single precision, which
//! would move the chunks of an asset that is far from its origin. Its `Root` writes the accessors
//! first, whereas an export is recognised, and its seal found, by how the file begins.

use blastlab_runtime::ChunkId;
use glam::{DVec3, Quat, Vec3};
use gltf_json::{
    Accessor, Animation, Image, Index, Material, Mesh, Skin, Texture, buffer, mesh, texture,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::buffer::GlbBuffer;
use crate::formats::{
    EncodeError,
    gltf::extras::{
        AssetExtras, ChunkExtras, TextureAnimationExtras, to_precise_y_up, turn_to_y_up,
    },
    scene::{ExportScene, HIDDEN_SCALE},
};

#[derive(Default, Serialize)]
pub(super) struct GlbNode {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skin: Option<Index<Skin>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<Quat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Vec3>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<NodeExtras>,
}

impl GlbNode {
    /// An empty node at a point of the asset, turned as the asset is.
    pub fn at(scene: &ExportScene<'_>, point: DVec3, name: String) -> Self {
        let turn = scene.place.rotation;
        Self {
            name,
            translation: Some(to_precise_y_up(scene.at_rest(point))),
            rotation: if turn == Quat::IDENTITY { None } else { Some(turn_to_y_up(turn)) },
            ..Self::default()
        }
    }

    /// An empty node at the chunk's centre of mass. A chunk that is still inside a larger one is hidden.
    pub fn of_chunk(scene: &ExportScene<'_>, id: ChunkId) -> Self {
        let chunk = scene.asset.chunk(id);
        Self {
            scale: if chunk.is_support { None } else { Some(Vec3::splat(HIDDEN_SCALE)) },
            ..Self::at(scene, chunk.centroid(), scene.chunk_name(id))
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum NodeExtras {
    Asset(AssetExtras),
    Chunk(ChunkExtras),
    TextureAnimation(TextureAnimationExtras),
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GlbDocument {
    pub nodes: Vec<GlbNode>,
    pub meshes: Vec<Mesh>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Texture>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samplers: Vec<texture::Sampler>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<Animation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extensions_used: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Value>,
    /// The indices of the nodes that have no parent.
    #[serde(skip)]
    top_nodes: Vec<usize>,
    /// The index of the node above the chunks of the object that is being added.
    #[serde(skip)]
    pub root: usize,
    #[serde(skip)]
    pub buffer: GlbBuffer,
}

/// The whole JSON. `asset` must stay the first field, and `generator` the first of that.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct GlbRoot<'a> {
    asset: GlbHeader<'a>,
    scene: usize,
    scenes: Value,
    #[serde(flatten)]
    document: &'a GlbDocument,
    accessors: &'a [Accessor],
    buffer_views: Vec<buffer::View>,
    buffers: Value,
}

#[derive(Serialize)]
struct GlbHeader<'a> {
    generator: &'a str,
    version: &'static str,
    extras: Value,
}

impl GlbDocument {
    /// Begins an object, with a node that has no parent.
    pub fn add_root(&mut self, node: GlbNode) {
        self.root = self.nodes.len();
        self.add_top_node(node);
    }

    /// Adds a node that has no parent.
    pub fn add_top_node(&mut self, node: GlbNode) {
        self.top_nodes.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// Returns the new node's index.
    pub fn add_node(&mut self, parent: usize, node: GlbNode) -> usize {
        let index = self.nodes.len();
        self.nodes[parent].children.push(index);
        self.nodes.push(node);
        index
    }

    /// Returns the new mesh's index.
    pub fn add_mesh(&mut self, name: String, primitives: Vec<mesh::Primitive>) -> u32 {
        let name = Some(name);
        self.meshes.push(Mesh { name, primitives, weights: None, extensions: None, extras: None });
        self.meshes.len() as u32 - 1
    }

    /// `seal` must have a blank seal near its start, for the caller to fill in.
    pub fn into_glb(self, generator: &str, seal: &str) -> Result<Vec<u8>, EncodeError> {
        const VERSION: u32 = 2;
        /// The header of the file, and those of its two chunks.
        const HEADER_BYTES: usize = 12 + 8 + 8;

        let binary_length = self.buffer.length();
        let mut json = serde_json::to_vec(&GlbRoot {
            asset: GlbHeader { generator, version: "2.0", extras: json!({ "seal": seal }) },
            scene: 0,
            scenes: json!([{ "nodes": self.top_nodes }]),
            document: &self,
            accessors: &self.buffer.accessors,
            buffer_views: self.buffer.views(),
            buffers: json!([{ "byteLength": binary_length }]),
        })?;
        json.resize(json.len().next_multiple_of(4), b' ');

        let length = HEADER_BYTES + json.len() + binary_length;
        let stated_length = u32::try_from(length).map_err(|_| EncodeError::GlbTooLarge)?;
        let mut file = Vec::with_capacity(length);
        file.extend(b"glTF");
        file.extend(VERSION.to_le_bytes());
        file.extend(stated_length.to_le_bytes());

        file.extend((json.len() as u32).to_le_bytes());
        file.extend(b"JSON");
        file.extend(json);

        file.extend((binary_length as u32).to_le_bytes());
        file.extend(b"BIN\0");
        self.buffer.append_to(&mut file)?;
        Ok(file)
    }
}
