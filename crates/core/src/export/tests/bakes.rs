//! The other ways to bake a run, each played back and compared with that run.

use blastlab_runtime::ChunkId;
use glam::{Affine3A, Mat4, Quat, Vec4};

use super::{animation::played, *};
use crate::{export::animation::ticks_of, sim::Folds};

fn baked(case: &Case, format: Format, options: Options) -> Package {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a").with_extension(format.extension().unwrap());
    export_with(case, &path, format, options)
}

fn as_bake(bake: Bake) -> Options {
    Options { bake, ..Options::default() }
}

fn bytes_of<'a>(package: &'a Package, name: &str) -> &'a [u8] {
    &package.files.iter().find(|file| file.path.ends_with(name)).unwrap().bytes
}

/// The chunk that a node is named for, and the neighbour if the node is a seam.
fn chunks_in(name: &str) -> (ChunkId, Option<ChunkId>) {
    let mut numbers = name.split('_').filter_map(|word| word.parse().ok()).map(ChunkId::at);
    (numbers.next().unwrap(), numbers.next())
}

fn is_broken(run: &Recording, tick: Tick, chunk: ChunkId, neighbour: ChunkId) -> bool {
    let (bond, _) = run.asset.neighbours_of(chunk).find(|&(_, other)| other == neighbour).unwrap();
    run.frame(tick).health[bond.index()] == 0.0
}

/// Asserts that a point of a chunk is within 1 mm and half a degree of the run. Both points have Y up.
#[track_caller]
fn assert_follows(run: &Recording, tick: Tick, chunk: ChunkId, at_rest: DVec3, played: DVec3) {
    let at_rest = dvec3(at_rest.x, -at_rest.z, at_rest.y);
    let simulated = y_up(run.frame(tick).pose_of(chunk).to_world(at_rest));
    let radius = at_rest.distance(run.asset.chunk(chunk).centroid());
    let error = played.distance(simulated);
    assert!(error < 1e-3 + radius * 0.5_f64.to_radians(), "{chunk:?} at {tick:?}: {error}");
}

#[test]
fn bones_follow_the_run_and_a_cut_in_glass_appears_when_its_bond_breaks() {
    let case = pane(25);
    let run = run_of(&case);
    let package = baked(&case, ANIMATED_GLB, as_bake(Bake::Bones));
    let file = Gltf::from_slice(&package.files[0].bytes).unwrap();
    assert_eq!(file.meshes().len(), 1);

    let node = node_named(&file, "test_chunks");
    let skin = node.skin().unwrap();
    let joints = Vec::from_iter(skin.joints());
    let inverse_binds = skin.reader(|_| file.blob.as_deref()).read_inverse_bind_matrices().unwrap();
    let inverse_binds =
        Vec::from_iter(inverse_binds.map(|matrix| Mat4::from_cols_array_2d(&matrix)));
    let mut vertices = Vec::new();
    for primitive in node.mesh().unwrap().primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let joints =
            reader.read_joints(0).unwrap().into_u16().map(|[joint, ..]| usize::from(joint));
        vertices.extend(reader.read_positions().unwrap().map(Vec3::from).zip(joints).step_by(3));
    }

    let mut open_seams = 0;
    for tick in ticks_of(&run) {
        let poses = played(&file, tick.seconds() as f32);
        let transform_of = |node: &gltf::Node<'_>| {
            let pose = &poses[node.index()];
            Affine3A::from_scale_rotation_translation(pose.scale, pose.rotation, pose.translation)
        };
        for &(vertex, joint) in &vertices {
            let (chunk, neighbour) = chunks_in(joints[joint].name().unwrap());
            let mut transform = transform_of(&joints[joint]);
            if let Some(neighbour) = neighbour {
                let is_seen = poses[joints[joint].index()].scale == Vec3::ONE;
                assert_eq!(is_seen, is_broken(&run, tick, chunk, neighbour));
                if !is_seen {
                    continue;
                }
                open_seams += 1;
                let parent = &joints[chunk.index()];
                assert!(parent.children().any(|child| child.index() == joints[joint].index()));
                transform = transform_of(parent) * transform;
            }
            let played = transform.transform_point3(inverse_binds[joint].transform_point3(vertex));
            assert_follows(&run, tick, chunk, vertex.as_dvec3(), played.as_dvec3());
        }
    }
    assert!(open_seams > 0);
}

fn texels_of(file: &[u8]) -> Vec<Vec4> {
    use exr::prelude::*;
    let image = read()
        .no_deep_data()
        .largest_resolution_level()
        .rgba_channels(
            |size, _| vec![vec![Vec4::ZERO; size.width()]; size.height()],
            |rows, at, texel: (f32, f32, f32, f32)| rows[at.y()][at.x()] = texel.into(),
        )
        .first_valid_layer()
        .all_attributes()
        .from_buffered(std::io::Cursor::new(file));
    image.unwrap().layer_data.channel_data.pixels.concat()
}

#[test]
fn textures_that_are_read_as_the_manual_says_follow_the_run() {
    let case = pane(25);
    let run = run_of(&case);
    let package = baked(&case, ANIMATED_GLB, as_bake(Bake::Textures));
    let file = Gltf::from_slice(bytes_of(&package, "a.glb")).unwrap();
    let [positions, rotations] =
        ["a_positions.exr", "a_rotations.exr"].map(|name| texels_of(bytes_of(&package, name)));
    let chunk_count = run.asset.support_ids().len();

    let mut first_frames = Vec::new();
    for primitive in node_named(&file, "test_chunks").mesh().unwrap().primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let uvs = reader.read_tex_coords(1).unwrap().into_f32();
        for (vertex, [chunk, first_frame]) in
            reader.read_positions().unwrap().map(Vec3::from).zip(uvs)
        {
            let chunk = chunk as usize;
            first_frames.push(first_frame as u32);
            for tick in ticks_of(&run).step_by(3) {
                let texel = (tick.0 as usize + 1) * chunk_count + chunk;
                assert_eq!(positions[texel].w, 1.0);
                let turned =
                    Quat::from_vec4(rotations[texel]) * (vertex - positions[chunk].truncate());
                let played = positions[texel].truncate() + turned;
                assert_follows(
                    &run,
                    tick,
                    ChunkId::at(chunk),
                    vertex.as_dvec3(),
                    played.as_dvec3(),
                );
            }
        }
    }
    // The outside is there from the start, and the first cut from the first break between two chunks.
    assert!(first_frames.contains(&0));
    let first_cut = first_frames.into_iter().filter(|&frame| frame > 0).min();
    let has_a_crack = |&tick: &Tick| {
        let mut bonds = run.asset.bonds().iter().zip(run.frame(tick).health.iter());
        bonds.any(|(bond, &health)| bond.other.is_some() && health == 0.0)
    };
    assert_eq!(first_cut.map(Tick), ticks_of(&run).find(has_a_crack));
}

#[test]
fn each_broken_bond_has_one_event_at_the_time_of_its_break() {
    let case = pane(25);
    let run = run_of(&case);
    let package = baked(&case, ANIMATED_GLB, Options { events: true, ..Options::default() });
    let file: Value = serde_json::from_slice(bytes_of(&package, "a.events.json")).unwrap();
    let events = file["events"].as_array().unwrap();
    for totals in &run.history {
        let is_past = |event: &&Value| event["time"].as_f64().unwrap() < totals.time + 1e-4;
        assert_eq!(events.iter().take_while(is_past).count(), totals.bonds_broken);
    }

    // Nothing has moved before the first break.
    let first = &events[0];
    let position: DVec3 = serde_json::from_value(first["position"].clone()).unwrap();
    let mut bonds = run.asset.bonds().iter();
    let bond = bonds.find(|bond| y_up(bond.centroid).distance(position) < 1e-4).unwrap();
    assert_eq!(
        (&first["chunk"], &first["material"]),
        (&json!(bond.chunk.index()), &json!("Glass"))
    );
    assert!((first["area"].as_f64().unwrap() - bond.area).abs() < 1e-6);
}

fn opened_fbx(package: &Package) -> ufbx::SceneRoot {
    let scene = ufbx::load_memory(&package.files[0].bytes, ufbx::LoadOpts::default()).unwrap();
    assert_eq!(scene.anim_stacks.len(), 1);
    scene
}

/// The scene at a tick, with its skins and blend shapes applied.
fn fbx_at(scene: &ufbx::Scene, tick: Tick) -> ufbx::SceneRoot {
    let options = ufbx::EvaluateOpts { evaluate_skinning: true, ..Default::default() };
    ufbx::evaluate_scene(scene, &scene.anim_stacks[0].anim, tick.seconds() + 1e-7, options).unwrap()
}

#[test]
fn an_fbx_follows_the_run_with_nodes_and_with_bones() {
    let mut case = pane(25);
    case.scenario.assign(case.library.by_name("Plaster").unwrap());
    let run = run_of(&case);
    assert!(run.latest().totals.pieces > 5);

    let nodes = opened_fbx(&baked(&case, Format::AnimatedFbx, as_bake(Bake::Nodes)));
    let bones = opened_fbx(&baked(&case, Format::AnimatedFbx, as_bake(Bake::Bones)));
    assert_eq!([nodes.meshes.len(), bones.meshes.len()], [run.asset.support_ids().len(), 1]);
    for tick in ticks_of(&run) {
        for node in fbx_at(&nodes, tick).nodes.iter().filter(|node| node.mesh.is_some()) {
            let (chunk, _) = chunks_in(&node.element.name);
            let vertex = node.mesh.as_ref().unwrap().vertices[0];
            let at_rest = run.asset.chunk(chunk).centroid() + from_ufbx(vertex);
            let played = from_ufbx(ufbx::transform_position(&node.geometry_to_world, vertex));
            assert_follows(&run, tick, chunk, y_up(at_rest), y_up(played));
        }

        let scene = fbx_at(&bones, tick);
        let mesh = &scene.meshes[0];
        for cluster in &mesh.skin_deformers[0].clusters {
            let (chunk, _) = chunks_in(&cluster.bone_node.as_ref().unwrap().element.name);
            let vertex = cluster.vertices[0] as usize;
            let [at_rest, played] = [mesh.vertices[vertex], mesh.skinned_position.values[vertex]];
            assert_follows(&run, tick, chunk, y_up(from_ufbx(at_rest)), y_up(from_ufbx(played)));
        }
    }
}

#[test]
fn an_fbx_has_a_vehicles_dents_as_blend_shapes() {
    let mut case = sample("car-front", 0.75);
    case.scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 30));
    let run = run_of(&case);
    let file = opened_fbx(&baked(&case, Format::AnimatedFbx, as_bake(Bake::Bones)));

    let mut deepest = 0.0_f64;
    for tick in (34..=run.latest_tick().0).step_by(3).map(Tick) {
        let scene = fbx_at(&file, tick);
        let skin = scene.find_node("test_skin").unwrap().mesh.as_ref().unwrap();
        let folds = Folds::of(run.frame(tick).dents.as_ref().unwrap());
        for (&at_rest, &played) in
            skin.vertices.iter().zip(&skin.skinned_position.values).step_by(11)
        {
            let dent = from_ufbx(played) - from_ufbx(at_rest);
            assert!(dent.distance(folds.displacement_at(from_ufbx(at_rest)).as_dvec3()) < 1e-3);
            deepest = deepest.max(dent.length());
        }
    }
    assert!(deepest > 0.3);
}
