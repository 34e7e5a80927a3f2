//! Exports of several objects.

use blastlab_runtime::{ChunkId, ShockWave};

use super::{animation::played, *};
use crate::document::{Action, Force, Placement, SceneObject};

/// A wall, and a turned copy of it that a blast breaks.
fn two_walls() -> Case {
    let mut case = shape(Shape::Wall, Pattern::Voronoi, 12);
    let scenario = &mut case.scenario;
    let placement = Placement { position: dvec3(8.0, 2.0, 0.0), turn: 90.0, ..Default::default() };
    scenario.add_object(SceneObject { placement, ..scenario.object().clone() });
    scenario.activate(0);
    scenario.duration = 0.5;
    let center = dvec3(7.7, 2.0, 2.5);
    let blast = ShockWave { center, damage: 1e5, inner_radius: 2.0, outer_radius: 2.0, push: 3e3 };
    scenario.forces = vec![Force::new(0.1, Action::ShockWave(blast))];
    case
}

fn run_of_scene(case: &Case) -> SceneRecording {
    Runner::new(&Progress::default()).recording(case, Tick(u32::MAX), 1.0).unwrap()
}

/// The object and the chunk that a node is named after.
fn chunk_named(name: &str) -> Option<(usize, ChunkId)> {
    let (object, number) = name.split_once("_chunk_")?;
    Some((usize::from(object.ends_with("_2")), ChunkId::at(number.parse().ok()?)))
}

#[test]
fn a_glb_plays_each_object_where_the_run_has_it_and_copies_share_materials() {
    let case = two_walls();
    let run = run_of_scene(&case);
    assert!(run.objects[1].latest().totals.pieces > 1);
    let folder = tempfile::tempdir().unwrap();
    for bake in [Bake::Nodes, Bake::Bones] {
        let options = Options { bake, ..Options::default() };
        let package = export_with(&case, &folder.path().join("a.glb"), ANIMATED_GLB, options);
        let file = Gltf::from_slice(&package.files[0].bytes).unwrap();
        assert_eq!(file.materials().count(), 2);

        let mut chunk_count = 0;
        let poses = played(&file, 0.5);
        for node in file.nodes() {
            let Some((object, chunk)) = chunk_named(node.name().unwrap()) else { continue };
            let object = &run.objects[object];
            let expected_at = |tick: u32| {
                let pose = object.frame(Tick(tick)).pose_of(chunk);
                y_up(pose.to_world(object.asset.chunk(chunk).centroid())).as_vec3()
            };
            let (at_rest, ..) = node.transform().decomposed();
            assert!(Vec3::from(at_rest).distance(expected_at(0)) < 1e-4);
            assert!(poses[node.index()].translation.distance(expected_at(30)) < 1e-3);
            chunk_count += 1;
        }
        assert_eq!(chunk_count, package.chunk_count);
    }
}

#[test]
fn an_fbx_has_each_object_where_the_run_has_it() {
    let case = two_walls();
    let run = run_of_scene(&case);
    let folder = tempfile::tempdir().unwrap();
    for bake in [Bake::Nodes, Bake::Bones] {
        let options = Options { bake, ..Options::default() };
        let path = folder.path().join("a.fbx");
        let package = export_with(&case, &path, Format::AnimatedFbx, options);
        let file = ufbx::load_memory(&package.files[0].bytes, ufbx::LoadOpts::default()).unwrap();
        assert_eq!(file.skin_deformers.len(), if bake == Bake::Bones { 2 } else { 0 });

        let mut chunk_count = 0;
        for node in &file.nodes {
            let Some((object, chunk)) = chunk_named(&node.element.name) else { continue };
            let object = &run.objects[object];
            let centroid = object.asset.chunk(chunk).centroid();
            let expected = object.latest().pose_of(chunk).to_world(centroid);
            let played = ufbx::evaluate_transform(&file.anim, node, 0.5).translation;
            assert!(from_ufbx(played).distance(expected) < 1e-3);
            chunk_count += 1;
        }
        assert_eq!(chunk_count, package.chunk_count);
    }
}

#[test]
fn a_format_for_one_asset_takes_the_active_object_and_says_so() {
    let mut case = two_walls();
    case.scenario.activate(1);
    case.scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 20));
    let folder = tempfile::tempdir().unwrap();
    let package = export(&case, &folder.path().join("a.glb"), PLAIN_GLB);
    assert_eq!(package.chunk_count, 20);
    assert!(package.notes.iter().any(|note| note.contains("only Wall 2")), "{:?}", package.notes);
}
