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

use blastlab_geometry::Bounds;
use blastlab_runtime::{Bond, ChunkId, Pose, Tick};
use glam::DVec3;
use gltf_json::{Index, Material};
use serde_json::json;

pub use bodies::ColliderPreset;

use self::{
    clip::ClipBuilder,
    document::{GlbDocument, GlbNode, NodeExtras},
    merged::MergedMesh,
    meshes::ChunkMeshes,
    skeleton::Skeleton,
};
use super::extras::{
    AssetExtras, BondExtras, ChunkExtras, TextureAnimationExtras, WORLD, to_precise_y_up, to_y_up,
};
use crate::formats::{
    EncodeError,
    scene::{
        BakedAnimation, BakedObject, ExportScene, MorphSkin, Movers, Palette, Rig, SceneMaterial,
    },
};

/// A file with this generator opens again as a fractured asset.
const GENERATOR: &str = "Blastlab";
/// A file with a crumpling skin lacks most of its chunks, so it must open again as a plain mesh.
const GENERATOR_WITH_DENTS: &str = "Blastlab export with dents";
/// So must a file whose chunks are merged.
const GENERATOR_OF_MERGED: &str = "Blastlab export with merged chunks";
/// And one in which objects have places of their own.
const GENERATOR_OF_SCENE: &str = "Blastlab export of a scene";

// Each of the functions below takes a `receipt` for the file's header. It must begin with a blank
// seal, for the caller to fill in.

/// A GLB of the support chunks at rest, whose hulls are offered as `preset` asks.
pub(crate) fn encode_chunks(
    scene: &ExportScene<'_>,
    preset: ColliderPreset,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, preset)?;
    writer.add_chunks(scene.asset.support_ids().collect());
    writer.finish(receipt)
}

/// The GLB that a game draws while the runtime breaks the asset. The add-on for Godot finds its two
/// meshes by their names.
pub(crate) fn encode_for_game(
    scene: &ExportScene<'_>,
    rig: &Rig,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, ColliderPreset::Plain)?;
    writer.mark_as_plain_mesh(GENERATOR_OF_MERGED);
    let intact = writer.intact_node("intact".to_owned());
    let document = &mut writer.document;
    document.add_top_node(intact);
    Skeleton::at_origin(document, scene, rig).add_mesh(
        document,
        scene,
        rig,
        "chunks".to_owned(),
    )?;
    writer.finish(receipt)
}

/// A GLB of the intact asset, to which Godot gives a static body of the same shape.
pub(crate) fn encode_scenery(
    scene: &ExportScene<'_>,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, ColliderPreset::Plain)?;
    writer.mark_as_plain_mesh(GENERATOR_OF_MERGED);
    let node = writer.intact_node(format!("{}-col", scene.intact_name()));
    writer.document.add_node(writer.document.root, node);
    writer.finish(receipt)
}

/// A GLB that plays a run of at least one object. It has no physics bodies, which would fall and
/// fight the animation.
pub(crate) fn encode_animation(
    objects: &[BakedObject<'_>],
    movers: Movers,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let palette = Palette::of(objects.iter().map(|object| object.scene));
    let first = objects[0].scene;
    let mut writer = GlbWriter::with_materials(first, ColliderPreset::Plain, &palette.materials)?;
    let mut clip = ClipBuilder::new(to_y_up(first.base));
    for (BakedObject { scene, animation }, materials) in objects.iter().zip(&palette.indices) {
        let first_mesh = writer.document.meshes.len();
        writer.begin_object(scene);
        if objects.len() > 1 || scene.place != Pose::default() {
            writer.mark_as_plain_mesh(GENERATOR_OF_SCENE);
        }
        writer.add_animated(animation, movers, &mut clip)?;
        writer.add_hidden_intact();

        // The meshes were written with the numbers that the object has for its materials.
        let meshes = &mut writer.document.meshes[first_mesh..];
        let primitives = meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
        for material in primitives.filter_map(|primitive| primitive.material.as_mut()) {
            *material = Index::new(materials[material.value()] as u32);
        }
    }
    writer.document.animations.extend(clip.finish());
    writer.document.into_glb(writer.generator, receipt)
}

/// A GLB with the mesh that a shader moves by vertex animation textures. `bounds` holds the whole
/// run, with Y up.
///
/// A vertex's second UV has its chunk's place in the textures, and the tick from which it is seen.
pub(crate) fn encode_for_textures(
    scene: &ExportScene<'_>,
    animation: &BakedAnimation,
    bounds: Bounds,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let mut writer = GlbWriter::new(scene, ColliderPreset::Plain)?;
    writer.mark_as_plain_mesh(GENERATOR_OF_MERGED);
    let rig = &animation.rig;
    let frames = animation.last_tick.0 + 1;

    let mut uvs = Vec::from_iter((0..rig.chunks.len()).map(|place| [place as f32, 0.0]));
    for (&[chunk, _], opening) in rig.seams.iter().zip(&animation.seam_openings) {
        let first_frame = opening.map_or(frames, |tick| tick.0);
        uvs.push([rig.joint_of_chunk(chunk) as f32, first_frame as f32]);
    }
    let document = &mut writer.document;
    let primitives =
        MergedMesh::rigged(scene, rig).write_with_second_uvs(&uvs, &mut document.buffer);
    let extras = TextureAnimationExtras {
        chunks: rig.chunks.len() as u32,
        frames,
        frames_per_second: Tick::nearest(1.0).0,
        min: bounds.min.as_vec3(),
        max: bounds.max.as_vec3(),
    };
    let node = GlbNode {
        name: scene.merged_name(),
        mesh: Some(document.add_mesh(scene.merged_name(), primitives)),
        extras: Some(NodeExtras::TextureAnimation(extras)),
        ..GlbNode::default()
    };
    document.add_node(document.root, node);
    writer.finish(receipt)
}

struct GlbWriter<'a> {
    /// The object that is being added.
    scene: &'a ExportScene<'a>,
    preset: ColliderPreset,
    hull_material: Option<Index<Material>>,
    generator: &'static str,
    document: GlbDocument,
}

impl<'a> GlbWriter<'a> {
    /// Starts a GLB that has only the object of `scene`.
    fn new(scene: &'a ExportScene<'a>, preset: ColliderPreset) -> Result<Self, EncodeError> {
        let mut writer = Self::with_materials(scene, preset, &scene.materials)?;
        writer.begin_object(scene);
        Ok(writer)
    }

    /// A writer that has no nodes yet.
    fn with_materials(
        scene: &'a ExportScene<'a>,
        preset: ColliderPreset,
        materials: &[SceneMaterial],
    ) -> Result<Self, EncodeError> {
        let mut document = GlbDocument::default();
        materials::add_all(&mut document, materials)?;
        let hull_material = if preset.puts_hulls_in_scene() {
            Some(Index::push(&mut document.materials, materials::invisible()))
        } else {
            None
        };
        Ok(Self { scene, preset, hull_material, generator: GENERATOR, document })
    }

    fn begin_object(&mut self, scene: &'a ExportScene<'a>) {
        self.scene = scene;
        self.document.add_root(root_of(scene));
    }

    /// Keeps Blastlab from opening the file as a fractured asset, and drops the bonds from it.
    fn mark_as_plain_mesh(&mut self, generator: &'static str) {
        self.generator = generator;
        let root = self.document.root;
        self.document.nodes[root].extras = None;
    }

    fn finish(mut self, receipt: &str) -> Result<Vec<u8>, EncodeError> {
        self.add_hidden_intact();
        self.document.into_glb(self.generator, receipt)
    }

    /// Adds the intact mesh, if it is asked for. It lies exactly on the chunks, so it is hidden until a
    /// game swaps the two.
    fn add_hidden_intact(&mut self) {
        const VISIBILITY: &str = "KHR_node_visibility";
        if !self.scene.includes_intact {
            return;
        }
        let extensions = Some(json!({ VISIBILITY: { "visible": false } }));
        let node = GlbNode { extensions, ..self.intact_node(self.scene.intact_name()) };
        if !self.document.extensions_used.contains(&VISIBILITY) {
            self.document.extensions_used.push(VISIBILITY);
        }
        self.document.add_top_node(node);
    }

    /// Adds the object's chunks and its skin, and their tracks to `clip`.
    fn add_animated(
        &mut self,
        animation: &BakedAnimation,
        movers: Movers,
        clip: &mut ClipBuilder,
    ) -> Result<(), EncodeError> {
        let (scene, rig) = (self.scene, &animation.rig);
        let nodes = if movers == Movers::Nodes || rig.chunks.is_empty() {
            self.add_chunks(rig.chunks.clone())
        } else {
            self.mark_as_plain_mesh(GENERATOR_OF_MERGED);
            let skeleton = Skeleton::at_centers(&mut self.document, scene, rig);
            skeleton.add_mesh(&mut self.document, scene, rig, scene.merged_name())?;
            skeleton.nodes
        };

        // Chunks that are nodes have no joints for their seams, whose tracks come last.
        for (&node, track) in nodes.iter().zip(animation.joint_tracks()) {
            clip.add_track(node, &track, &mut self.document.buffer);
        }
        if let Some(skin) = &animation.skin {
            self.mark_as_plain_mesh(GENERATOR_WITH_DENTS);
            let node = self.add_skin(skin);
            clip.add_track(node, &skin.track, &mut self.document.buffer);
            clip.add_morph_weights(node, skin, &mut self.document.buffer);
        }
        Ok(())
    }

    /// Returns the index of each chunk's node.
    fn add_chunks(&mut self, ids: Vec<ChunkId>) -> Vec<usize> {
        ChunkMeshes::of_each(self.scene, ids).iter().map(|meshes| self.add_chunk(meshes)).collect()
    }

    fn add_chunk(&mut self, meshes: &ChunkMeshes) -> usize {
        let Self { scene, document, .. } = self;
        let name = scene.chunk_name(meshes.id);

        let mut primitives = Vec::new();
        for (&material, builder) in &meshes.surface {
            primitives.push(builder.write(Some(Index::new(material as u32)), &mut document.buffer));
        }
        let mesh = Some(document.add_mesh(name.clone(), primitives));
        let node = document
            .add_node(document.root, GlbNode { mesh, ..GlbNode::of_chunk(scene, meshes.id) });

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

    /// Adds the intact mesh, and returns a node for it.
    fn intact_node(&mut self, name: String) -> GlbNode {
        let primitives = MergedMesh::intact(self.scene).write_rigid(&mut self.document.buffer);
        let mesh = Some(self.document.add_mesh(name.clone(), primitives));
        if self.scene.place == Pose::default() {
            GlbNode { name, mesh, ..GlbNode::default() }
        } else {
            GlbNode { mesh, ..GlbNode::at(self.scene, DVec3::ZERO, name) }
        }
    }

    /// Returns the index of the skin's node.
    fn add_skin(&mut self, skin: &MorphSkin) -> usize {
        let name = self.scene.skin_name();
        let primitives = morphs::primitives_of(skin, &mut self.document.buffer);
        let node = GlbNode {
            mesh: Some(self.document.add_mesh(name.clone(), primitives)),
            ..GlbNode::at(self.scene, DVec3::ZERO, name)
        };
        self.document.add_node(self.document.root, node)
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
