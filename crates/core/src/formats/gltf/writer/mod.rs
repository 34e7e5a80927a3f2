//! Writes a GLB that has a node for each chunk, or all chunks in one mesh.

mod bodies;
mod buffer;
mod clip;
mod document;
mod materials;
mod merged;
mod meshes;
mod morphs;
mod skeleton;

use blastlab_runtime::{Bond, ChunkId};
use glam::{DVec3, Vec3};
use gltf_json::{Index, Material};

pub use bodies::ColliderPreset;

use self::{
    clip::ClipBuilder,
    document::{GlbDocument, GlbNode, NodeExtras, ROOT},
    merged::MergedMesh,
    meshes::ChunkMeshes,
};
use super::extras::{
    AssetExtras, BondExtras, ChunkExtras, HIDDEN_SCALE, WORLD, to_precise_y_up, to_y_up,
};
use crate::{
    disk::BLANK_SEAL,
    formats::{
        EncodeError,
        scene::{BakedAnimation, ExportScene, MorphSkin, Rig},
    },
};

/// A file with this generator opens again as a fractured asset.
const GENERATOR: &str = "Blastlab";
/// A file with a crumpling skin lacks most of its chunks, so it must open again as a plain mesh.
const GENERATOR_WITH_DENTS: &str = "Blastlab export with dents";
/// So must a file whose chunks are merged.
const GENERATOR_OF_MERGED: &str = "Blastlab export with merged chunks";

/// A GLB of the support chunks at rest, whose hulls are offered as `preset` asks.
pub(crate) fn encode_chunks(
    scene: &ExportScene<'_>,
    preset: ColliderPreset,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, preset)?;
    for meshes in ChunkMeshes::of_each(scene, scene.asset.support_ids().collect()) {
        writer.add_chunk(&meshes);
    }
    writer.document.into_glb(GENERATOR, BLANK_SEAL)
}

/// The GLB that a game draws while the runtime breaks the asset. The add-on for Godot finds its two
/// meshes by their names. `receipt` takes the place of the blank seal, which it must begin with.
pub(crate) fn encode_for_game(
    scene: &ExportScene<'_>,
    rig: &Rig,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, ColliderPreset::Plain)?;
    // The bonds are in the runtime's own file.
    writer.document.nodes[ROOT].extras = None;
    writer.add_intact("intact".to_owned());
    skeleton::add_skinned_chunks(&mut writer.document, scene, rig, "chunks".to_owned())?;
    writer.document.into_glb(GENERATOR_OF_MERGED, receipt)
}

/// A GLB that plays a run. It has no physics bodies, which would fall and fight the animation.
pub(crate) fn encode_animation(
    scene: &ExportScene<'_>,
    animation: &BakedAnimation,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, ColliderPreset::Plain)?;
    let mut clip = ClipBuilder::new(to_y_up(scene.base));
    let ids = animation.chunks.iter().map(|&(id, _)| id).collect();
    for (meshes, (_, track)) in ChunkMeshes::of_each(scene, ids).iter().zip(&animation.chunks) {
        let node = writer.add_chunk(meshes);
        clip.add_track(node, track, &mut writer.document.buffer);
    }

    let mut generator = GENERATOR;
    if let Some(skin) = &animation.skin {
        let node = writer.add_skin(skin);
        clip.add_track(node, &skin.track, &mut writer.document.buffer);
        clip.add_morph_weights(node, skin, &mut writer.document.buffer);
        // The root's extras list bonds between chunks that have become the skin.
        writer.document.nodes[ROOT].extras = None;
        generator = GENERATOR_WITH_DENTS;
    }
    // glTF allows no animation without channels.
    if !animation.is_still() {
        writer.document.animations.push(clip.finish());
    }
    writer.document.into_glb(generator, BLANK_SEAL)
}

struct GlbWriter<'a> {
    scene: &'a ExportScene<'a>,
    preset: ColliderPreset,
    hull_material: Option<Index<Material>>,
    document: GlbDocument,
}

impl<'a> GlbWriter<'a> {
    fn new(scene: &'a ExportScene<'a>, preset: ColliderPreset) -> Result<Self, EncodeError> {
        let mut document = GlbDocument::default();
        document.add_top_node(root_of(scene));
        materials::add_all(&mut document, &scene.materials)?;
        let hull_material = if preset.puts_hulls_in_scene() {
            Some(Index::push(&mut document.materials, materials::invisible()))
        } else {
            None
        };
        Ok(Self { scene, preset, hull_material, document })
    }

    /// Returns the index of the chunk's node.
    fn add_chunk(&mut self, meshes: &ChunkMeshes) -> usize {
        let Self { scene, document, .. } = self;
        let chunk = scene.asset.chunk(meshes.id);
        let name = scene.chunk_name(meshes.id);

        let mut primitives = Vec::new();
        for (&material, builder) in &meshes.surface {
            primitives.push(builder.write(Some(Index::new(material as u32)), &mut document.buffer));
        }
        let node = GlbNode {
            name: name.clone(),
            mesh: Some(document.add_mesh(name.clone(), primitives)),
            translation: Some(to_precise_y_up(scene.base + chunk.centroid())),
            scale: if chunk.is_support { None } else { Some(Vec3::splat(HIDDEN_SCALE)) },
            ..GlbNode::default()
        };
        let node = document.add_node(ROOT, node);

        let mut colliders = Vec::new();
        for (number, hull) in meshes.hulls.iter().enumerate() {
            let primitive = hull.write(self.hull_material, &mut document.buffer);
            colliders.push(document.add_mesh(format!("{name}_hull_{number}"), vec![primitive]));
        }
        let extras = extras_of(scene, meshes.id, colliders);
        self.preset.add_body(document, node, &extras);
        document.nodes[node].extras = Some(NodeExtras::Chunk(extras));
        node
    }

    fn add_intact(&mut self, name: String) {
        let primitives = MergedMesh::intact(self.scene).write(&mut self.document.buffer);
        let mesh = Some(self.document.add_mesh(name.clone(), primitives));
        self.document.add_top_node(GlbNode { name, mesh, ..GlbNode::default() });
    }

    /// Returns the index of the skin's node.
    fn add_skin(&mut self, skin: &MorphSkin) -> usize {
        let name = format!("{}_skin", self.scene.name);
        let primitives = morphs::primitives_of(skin, &mut self.document.buffer);
        let node = GlbNode {
            mesh: Some(self.document.add_mesh(name.clone(), primitives)),
            translation: Some(to_precise_y_up(self.scene.base)),
            name,
            ..GlbNode::default()
        };
        self.document.add_node(ROOT, node)
    }
}

/// The root has no transform of its own, as engines overwrite that when they place the asset.
fn root_of(scene: &ExportScene<'_>) -> GlbNode {
    let extras_of_bond = |(bond, &health): (&Bond, &f32)| BondExtras {
        chunk: bond.chunk.index() as u32,
        other: bond.other.map_or(WORLD, |other| other.index() as i32),
        area: bond.area as f32,
        centroid: to_precise_y_up(scene.base + bond.centroid),
        normal: to_y_up(bond.normal),
        health,
    };
    let bonds = scene.asset.bonds().iter().zip(&scene.bond_healths).map(extras_of_bond).collect();
    let base = if scene.base == DVec3::ZERO { None } else { Some(to_precise_y_up(scene.base)) };
    let extras = NodeExtras::Asset(AssetExtras::new(base, scene.part_names.clone(), bonds));
    GlbNode { name: scene.root_name(), extras: Some(extras), ..GlbNode::default() }
}

fn extras_of(scene: &ExportScene<'_>, id: ChunkId, colliders: Vec<u32>) -> ChunkExtras {
    let chunk = scene.asset.chunk(id);
    let parent = if chunk.is_support { None } else { chunk.parent };
    ChunkExtras {
        chunk: id.index() as u32,
        parent: parent.map(|parent| parent.index() as u32),
        part: chunk.part.index() as u32,
        material: scene.parts[chunk.part.index()].blast_material.clone(),
        mass: scene.mass_of(chunk) as f32,
        anchored: scene.asset.is_anchor(id),
        is_static: chunk.is_static,
        unbreakable: chunk.is_unbreakable,
        colliders,
    }
}
