//! The export for games: a `.blastlab`, and the GLB that draws it.

use std::collections::BTreeSet;

use blastlab_runtime::{ChunkId, GameAsset};
use glam::Mat4;

use super::*;
use crate::formats::godot::{TexturePlayerFiles, refers_to, texture_player_scene};

fn exported(case: &Case) -> (GameAsset, Gltf) {
    let folder = tempfile::tempdir().unwrap();
    let files = export(case, &folder.path().join("a.blastlab"), Format::Game).files;
    (GameAsset::from_bytes(&files[0].bytes).unwrap(), Gltf::from_slice(&files[1].bytes).unwrap())
}

/// Each vertex of the skinned mesh, with its joint.
fn jointed_vertices(file: &Gltf) -> Vec<(DVec3, usize)> {
    let mut vertices = Vec::new();
    for primitive in node_named(file, "chunks").mesh().unwrap().primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let mut weights = reader.read_weights(0).unwrap().into_f32();
        assert!(weights.all(|weights| weights == [1.0, 0.0, 0.0, 0.0]));
        let positions = reader.read_positions().unwrap().map(|point| Vec3::from(point).as_dvec3());
        let joints = reader.read_joints(0).unwrap().into_u16().map(|[joint, ..]| joint.into());
        vertices.extend(positions.zip(joints));
    }
    vertices
}

fn has_corner(asset: &Asset, chunk: ChunkId, vertex: DVec3) -> bool {
    asset.chunk(chunk).surface.positions.iter().any(|&corner| y_up(corner).distance(vertex) < 1e-4)
}

#[test]
fn each_chunk_of_both_levels_follows_the_joint_with_its_number() {
    let mut case = shape(Shape::Wall, Pattern::Voronoi, 8);
    case.scenario
        .family_mut()
        .asset
        .set_fracture(Fracture { levels: 2, ..Fracture::new(Pattern::Voronoi, 8) });
    let asset = asset_of(&case);
    let (_, file) = exported(&case);

    let node = node_named(&file, "chunks");
    assert_eq!(node.mesh().unwrap().primitives().len(), 2, "the outside and the inside");
    let skin = node.skin().unwrap();
    assert_eq!(skin.joints().count(), asset.chunk_ids().len());
    let mut inverse_binds =
        skin.reader(|_| file.blob.as_deref()).read_inverse_bind_matrices().unwrap();
    assert!(inverse_binds.all(|matrix| matrix == Mat4::IDENTITY.to_cols_array_2d()));

    let vertices = jointed_vertices(&file);
    assert!(vertices.iter().all(|&(vertex, joint)| has_corner(&asset, ChunkId::at(joint), vertex)));
    // Only the root has no shape.
    let used = BTreeSet::from_iter(vertices.iter().map(|&(_, joint)| joint));
    assert_eq!(used.len(), asset.chunk_ids().len() - 1);
    assert!(used.len() > asset.support_ids().len());
    assert!((area_of(&file, &node_named(&file, "intact")) / box_area(&asset) - 1.0).abs() < 1e-4);
}

#[test]
fn glass_has_a_joint_for_each_side_of_each_bond_and_no_cuts_while_intact() {
    let case = pane(15);
    let asset = asset_of(&case);
    let (for_runtime, file) = exported(&case);
    let pairs = asset.bonds().iter().filter_map(|bond| Some([bond.chunk, bond.other?]));
    let sides = BTreeSet::from_iter(pairs.flat_map(|[one, other]| [[one, other], [other, one]]));
    let seams = &for_runtime.contents().seams;
    assert_eq!(BTreeSet::from_iter(seams.iter().copied()), sides);

    let mut used = BTreeSet::new();
    for (vertex, joint) in jointed_vertices(&file) {
        if let Some(seam) = joint.checked_sub(asset.chunk_ids().len()) {
            assert!(seams[seam].iter().all(|&chunk| has_corner(&asset, chunk, vertex)));
            used.insert(seam);
        }
    }
    assert_eq!(used.len(), seams.len());
    assert!((area_of(&file, &node_named(&file, "intact")) / box_area(&asset) - 1.0).abs() < 1e-4);
}

#[test]
fn the_intact_house_shows_its_walls_where_they_meet_the_glass() {
    let mut case = sample("house", 1.0);
    let fracture = Fracture { chunks: 60, ..case.scenario.family().asset.fracture().unwrap() };
    case.scenario.family_mut().asset.set_fracture(fracture);
    let (asset, setup) = (asset_of(&case), case.setup().unwrap());
    let is_glass =
        |chunk: ChunkId| setup.material(asset.chunk(chunk).part).name.starts_with("Glass");

    let (mut outside, mut against_glass) = (0.0, 0.0);
    for id in asset.support_ids() {
        let surface = &asset.chunk(id).surface;
        for polygon in &surface.polygons {
            let area = surface.face_of(polygon).area();
            match polygon.neighbour {
                None => outside += area,
                Some(other) if is_glass(other) && !is_glass(id) => against_glass += area,
                Some(_) => {}
            }
        }
    }
    let (_, file) = exported(&case);
    let area = area_of(&file, &node_named(&file, "intact"));
    assert!(
        against_glass > 0.1 && (area - outside - against_glass).abs() < 0.01,
        "{against_glass}"
    );
    assert!(file.images().any(|image| image.name() == Some("Brick_inside_normal")));
}

#[test]
fn a_name_of_any_kind_stays_text_in_a_scene() {
    let name = "a\"]\n[node name=\"b\\";
    let file = || name.to_owned();
    let files = TexturePlayerFiles {
        model: file(),
        positions: file(),
        rotations: file(),
        shader: file(),
        script: file(),
    };
    let scene = texture_player_scene(name, &files);
    assert_eq!(scene.lines().filter(|line| line.starts_with("[node")).count(), 1);
    assert!(scene.contains(r#"path="a\"]\n[node name=\"b\\" id="1"]"#), "{scene}");
    assert!(refers_to(&scene, name) && !refers_to(&scene, "a"));
}
