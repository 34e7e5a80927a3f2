//! A GLB with one root, and under it a node for each chunk.

mod bodies;
mod buffer;
mod clip;
mod document;
mod materials;
mod meshes;
mod morphs;

use blastlab_geometry::{Bond, ChunkId};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use self::{
    clip::Clip,
    document::{Document, Extras, Node},
    meshes::ChunkMeshes,
};
use super::{
    Preset, Scene,
    animation::{METRES, Track, tracks_of},
    skin::Skin,
};
use crate::{
    formats::extras::{
        self, AssetExtras, BondExtras, ChunkExtras, HIDDEN_SCALE, to_precise_y_up, to_y_up,
    },
    sim::Recording,
};

/// In place of the usual name in a file with dents, which opens again as a mesh and not as chunks.
const GENERATOR_OF_DENTS: &str = "Blastlab export with dents";

/// What it cannot hold goes to `notes`.
pub(super) fn encode(
    scene: &Scene<'_>,
    preset: Preset,
    run: Option<&Recording>,
    notes: &mut Vec<String>,
) -> Result<Vec<u8>, String> {
    let animation = run.map(tracks_of);
    // Bodies would fall by themselves, and fight the animation.
    let preset = if animation.is_some() { Preset::Plain } else { preset };
    let chunks: Vec<ChunkId> = match &animation {
        Some(tracks) => tracks.iter().map(|it| it.0).collect(),
        None => scene.asset.support_ids().collect(),
    };
    let mut document = Document { nodes: vec![root_of(scene)], ..Document::default() };
    materials::add_all(&mut document, &scene.paints).map_err(|error| error.to_string())?;
    let hull_material = preset.hull_material().map(|it| {
        document.materials.push(it);
        scene.paints.len()
    });

    let meshes: Vec<ChunkMeshes> =
        chunks.par_iter().map(|&id| ChunkMeshes::of(scene, id)).collect();
    let mut clip = Clip::new(to_y_up(scene.base));
    for (index, (&id, ChunkMeshes { drawn, hulls })) in chunks.iter().zip(&meshes).enumerate() {
        let (chunk, name) = (scene.asset.chunk(id), scene.chunk_name(id));
        let drawn =
            drawn.iter().map(|(&paint, it)| it.write(Some(paint), &mut document.buffer)).collect();
        let node = Node {
            mesh: Some(document.add_mesh(name.clone(), drawn)),
            translation: Some(to_precise_y_up(scene.base + chunk.centroid())),
            scale: (!chunk.is_support).then_some(Vec3::splat(HIDDEN_SCALE)),
            name: name.clone(),
            ..Node::default()
        };
        let node = document.add_node(0, node);
        let colliders = hulls.iter().enumerate().map(|(number, hull)| {
            let primitive = hull.write(hull_material, &mut document.buffer);
            document.add_mesh(format!("{name}_hull_{number}"), vec![primitive])
        });
        let extras = extras_of(scene, id, colliders.collect());
        preset.add_body(&mut document, node, &extras);
        document.nodes[node].extras = Some(Extras::Chunk(extras));
        animation.iter().for_each(|it| clip.add(node, &it[index].1, &mut document.buffer));
    }
    let skin = run.map(|run| Skin::of(run, scene)).transpose()?.flatten();
    let generator = if skin.is_some() { GENERATOR_OF_DENTS } else { "Blastlab" };
    if let Some((skin, run)) = skin.zip(run) {
        let (name, primitives) =
            (format!("{}_skin", scene.name), morphs::primitives_of(&skin, &mut document.buffer));
        let node = Node {
            mesh: Some(document.add_mesh(name.clone(), primitives)),
            translation: Some(to_precise_y_up(scene.base)),
            name,
            ..Node::default()
        };
        let node = document.add_node(0, node);
        clip.add(node, &Track::of_main_piece(run), &mut document.buffer);
        clip.add_shapes(node, &skin, &mut document.buffer);
        // The bonds are between chunks, most of which it does not have.
        document.nodes[0].extras = None;
        notes.extend((skin.error > METRES).then(|| {
            format!(
                "To keep to {} shapes, the dents are within {:.0} mm of the run",
                skin.shapes.len(),
                (1e3 * skin.error).ceil()
            )
        }));
    }
    document.animations.extend(clip.finish());

    notes.extend(match animation {
        Some(_) if document.animations.is_empty() => {
            Some("Nothing moves in the run, so there is no animation".to_owned())
        }
        Some(_) => None,
        None => scene.finer_chunks_note(),
    });
    document.into_glb(generator)
}

fn root_of(scene: &Scene<'_>) -> Node {
    let Scene { asset, setup, .. } = *scene;
    let bond = |bond: &Bond| BondExtras {
        chunk: bond.chunk.index() as u32,
        other: bond.other.map_or(extras::WORLD, |it| it.index() as i32),
        area: bond.area as f32,
        centroid: to_precise_y_up(scene.base + bond.centroid),
        normal: to_y_up(bond.normal),
        health: setup.material(setup.part_of(asset, bond)).health,
    };
    let (parts, bonds) = (scene.part_names.clone(), asset.bonds().iter().map(bond).collect());
    let base = (scene.base != DVec3::ZERO).then(|| to_precise_y_up(scene.base));
    let extras = Extras::Asset(AssetExtras::new(base, parts, bonds));
    // The root has no transform of its own, as engines overwrite that when they place the asset.
    Node { name: scene.root_name(), extras: Some(extras), ..Node::default() }
}

fn extras_of(scene: &Scene<'_>, id: ChunkId, colliders: Vec<u32>) -> ChunkExtras {
    let chunk = scene.asset.chunk(id);
    ChunkExtras {
        chunk: id.index() as u32,
        parent: chunk.parent.filter(|_| !chunk.is_support).map(|it| it.index() as u32),
        part: chunk.part.index() as u32,
        material: scene.setup.material(chunk.part).name.clone(),
        mass: scene.mass_of(chunk) as f32,
        anchored: scene.asset.is_anchor(id),
        is_static: chunk.is_static,
        unbreakable: chunk.is_unbreakable,
        colliders,
    }
}
