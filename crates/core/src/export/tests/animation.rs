//! An animated GLB, played back as the glTF specification says and compared with its run.

use blastlab_geometry::MeshRole;
use blastlab_runtime::ChunkId;
use glam::{Quat, vec3};
use gltf::animation::{Interpolation, Property, util::ReadOutputs};

use super::*;
use crate::{
    export::{animation::ticks_of, dent_history::DentHistory, skin::most_shapes},
    formats::two_cubes,
    material::{Library, Material, RuleSet},
    sim::Folds,
};

pub(super) struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// The pose of each node, this many seconds into the file's animation.
pub(super) fn played(file: &Gltf, seconds: f32) -> Vec<NodePose> {
    let at_rest = |node: gltf::Node<'_>| {
        let (translation, rotation, scale) = node.transform().decomposed();
        let rotation = Quat::from_array(rotation);
        NodePose { translation: translation.into(), rotation, scale: scale.into() }
    };
    let mut poses = Vec::from_iter(file.nodes().map(at_rest));
    for channel in file.animations().flat_map(|clip| clip.channels()) {
        let reader = channel.reader(|_| file.blob.as_deref());
        let times = Vec::from_iter(reader.read_inputs().unwrap());
        let from = times.partition_point(|&time| time <= seconds) - 1;
        let to = (from + 1).min(times.len() - 1);
        let is_held = to == from || channel.sampler().interpolation() == Interpolation::Step;
        let share = if is_held { 0.0 } else { (seconds - times[from]) / (times[to] - times[from]) };
        let blend = |keys: Vec<[f32; 3]>| Vec3::from(keys[from]).lerp(keys[to].into(), share);

        let pose = &mut poses[channel.target().node().index()];
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => pose.translation = blend(keys.collect()),
            ReadOutputs::Scales(keys) => pose.scale = blend(keys.collect()),
            ReadOutputs::Rotations(keys) => {
                let keys = Vec::from_iter(keys.into_f32().map(Quat::from_array));
                assert!(keys[from].dot(keys[to]) >= 0.0);
                pose.rotation = keys[from].slerp(keys[to], share);
            }
            ReadOutputs::MorphTargetWeights(_) => {}
        }
    }
    poses
}

/// Returns the file's number of keyframes per chunk and tick.
fn assert_plays_as_simulated(case: &Case) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let file = Gltf::from_slice(&export(case, &path, ANIMATED_GLB).files[0].bytes).unwrap();
    let run = run_of(case);
    assert!(run.latest().totals.pieces > 1);
    assert_eq!(counts(&reopened(&path)), counts(&run.asset));

    let chunk_of = |node: &gltf::Node<'_>| {
        ChunkId::at(node.name().unwrap().rsplit('_').next().unwrap().parse().unwrap())
    };
    let in_file = |vector: DVec3| y_up(vector).as_vec3();
    for tick in ticks_of(&run) {
        let poses = played(&file, tick.seconds() as f32);
        let frame = run.frame(tick);
        assert!(poses.iter().all(|pose| pose.scale.element_product() > 0.0), "Godot inverts each");

        let is_visible = |node: &gltf::Node<'_>| poses[node.index()].scale == Vec3::ONE;
        let visible = Vec::from_iter(file.nodes().skip(1).filter(is_visible));
        assert!(
            visible.iter().map(chunk_of).eq(run.asset.chunk_ids().filter(|&id| frame.shows(id)))
        );
        for node in &visible {
            let id = chunk_of(node);
            let baked = &poses[node.index()];
            let simulated = frame.pose_of(id);
            let centroid = simulated.to_world(run.asset.chunk(id).centroid());
            assert!(
                baked.translation.distance(in_file(run.asset.place_in_source + centroid)) < 1e-3
            );
            for axis in DVec3::AXES {
                let turned = in_file(simulated.turn_to_world(axis));
                assert!((baked.rotation * in_file(axis)).distance(turned) < 0.5_f32.to_radians());
            }
        }
    }
    let samplers = file.animations().flat_map(|clip| clip.samplers());
    let keyframes: usize = samplers.map(|sampler| sampler.input().count()).sum();
    keyframes as f64 / f64::from(run.latest_tick().0) / run.asset.support_chunks().len() as f64
}

#[test]
fn the_animation_stays_within_a_millimetre_and_half_a_degree_with_few_keys() {
    for (name, duration) in [("wall", 2.0), ("car-front", 1.2)] {
        let mut case = sample(name, duration);
        let fracture = Fracture { chunks: 120, ..case.scenario.family().asset.fracture().unwrap() };
        case.scenario.family_mut().asset.set_fracture(fracture);
        case.scenario.family_mut().body = BodyKind::Fracturing;
        case.scenario.assign(case.library.by_name("Plaster").unwrap());
        // Unthinned, there would be 2: a translation and a rotation.
        assert!(assert_plays_as_simulated(&case) < 1.3, "{name}");
    }
}

#[test]
fn smaller_chunks_take_the_place_of_their_parent_when_the_engine_destroys_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = of_blast(&two_cubes(false), folder.path());
    let wave = "ShockWave((center: (0.5, 0.0, 0.5), damage: 1000.0,
        inner_radius: 5.0, outer_radius: 6.0, push: 0.0))";
    let wave_at = |time| ron::from_str(&format!("(time: {time}, action: {wave})")).unwrap();
    case.scenario.forces = [0.05, 0.1, 0.15].map(wave_at).into();
    case.scenario.duration = 0.5;
    case.configuration.rules = RuleSet::O3de;
    case.library = Library::new(vec![Material::new("Frail")]).into();
    case.scenario.assign(&case.library.materials[0]);
    assert_plays_as_simulated(&case);
    let bytes = export(&case, &folder.path().join("a.glb"), ANIMATED_GLB).files.remove(0).bytes;
    assert_eq!(Gltf::from_slice(&bytes).unwrap().nodes().len(), 1 + 2 + 2);

    // Once another program has saved the file, the hidden chunks are still no part of the mesh.
    let name_at = bytes.windows(8).position(|window| window == b"Blastlab").unwrap();
    let resaved = [&bytes[..name_at], b"Blender ", &bytes[name_at + 8..]].concat();
    std::fs::write(folder.path().join("b.glb"), resaved).unwrap();
    let link = open_geometry(&folder.path().join("b.glb")).unwrap();
    let Ok(LinkedContent::Mesh(mesh)) = link.target() else { panic!() };
    let roles = Vec::from_iter(mesh.parts.iter().map(|part| part.role));
    assert_eq!(roles, [MeshRole::Drawn, MeshRole::Drawn, MeshRole::Hidden, MeshRole::Hidden]);
}

#[test]
fn a_run_in_which_nothing_moves_has_no_clip_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = shape(Shape::Wall, Pattern::Voronoi, 9);
    case.scenario.duration = 0.2;
    case.scenario.family_mut().anchors = Some(Anchors::base());
    let package = export(&case, &folder.path().join("a.glb"), ANIMATED_GLB);
    assert_eq!(Gltf::from_slice(&package.files[0].bytes).unwrap().animations().len(), 0);
    assert!(package.notes[0].starts_with("Nothing moves"));
}

/// The keyframes of the file's morph weights: their times, and all their weights in one list.
fn morph_weights(file: &Gltf) -> (Vec<f32>, Vec<f32>) {
    let mut channels = file.animations().flat_map(|clip| clip.channels());
    let channel = channels
        .find(|channel| channel.target().property() == Property::MorphTargetWeights)
        .unwrap();
    let reader = channel.reader(|_| file.blob.as_deref());
    let Some(ReadOutputs::MorphTargetWeights(weights)) = reader.read_outputs() else { panic!() };
    (reader.read_inputs().unwrap().collect(), weights.into_f32().collect())
}

#[test]
fn the_dents_play_within_a_millimetre_as_morph_targets() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let mut case = sample("car-front-left", 0.9);
    case.scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 30));
    let file = Gltf::from_slice(&export(&case, &path, ANIMATED_GLB).files[0].bytes).unwrap();
    let run = run_of(&case);

    let skin = file.nodes().find(|node| node.name() == Some("test_skin")).unwrap();
    let primitive = skin.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let at_rest = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
    let offsets = reader.read_morph_targets().map(|(positions, _, _)| positions.unwrap());
    let targets = Vec::from_iter(offsets.map(|offsets| Vec::from_iter(offsets.map(Vec3::from))));
    let turns = reader.read_morph_targets().map(|(_, normals, _)| normals.unwrap());
    let turns = Vec::from_iter(turns.map(|turns| Vec::from_iter(turns.map(Vec3::from))));
    let normals = Vec::from_iter(reader.read_normals().unwrap().map(Vec3::from));
    let (times, weights) = morph_weights(&file);
    assert!(weights.iter().all(|weight| (0.0..=1.0).contains(weight)), "Blender clamps them");
    let changes = targets.iter().chain(&turns).flatten();
    assert!(2 * changes.clone().filter(|&&change| change != Vec3::ZERO).count() < changes.count());
    assert!(targets.len() < 20 && weights.len() == times.len() * targets.len());

    let mut deepest = 0.0_f32;
    for tick in (0..run.latest_tick().0).map(Tick) {
        let seconds = tick.seconds() as f32;
        let frame = run.frame(tick);
        let key = times.partition_point(|&time| time <= seconds) - 1;
        let share = (seconds - times[key]) / (times[key + 1] - times[key]);
        let weight_of = |target: usize| {
            let [from, to] = [key, key + 1].map(|key| weights[key * targets.len() + target]);
            from + (to - from) * share
        };
        let folds = Folds::of(frame.dents.as_ref().unwrap());
        for (vertex, rest) in at_rest.iter().enumerate().step_by(7) {
            let weighted = |target: usize| targets[target][vertex] * weight_of(target);
            let baked: Vec3 = (0..targets.len()).map(weighted).sum();
            let real = folds.displacement_at(vec3(rest.x, -rest.z, rest.y).as_dvec3());
            assert!(baked.distance(vec3(real.x, real.z, -real.y)) < 1e-3, "{tick:?}");
            deepest = deepest.max(baked.length());

            if share == 0.0 {
                let z_up = |vector: Vec3| vec3(vector.x, -vector.z, vector.y);
                let weighted = |target: usize| turns[target][vertex] * weight_of(target);
                let baked = normals[vertex] + (0..turns.len()).map(weighted).sum::<Vec3>();
                let real =
                    folds.folded_normal(z_up(*rest).as_dvec3(), z_up(normals[vertex]).into());
                assert!(z_up(baked).distance(real.into()) < 1.1_f32.to_radians(), "{tick:?}");
            }
        }
        let body = frame.poses[0].translation;
        let baked = played(&file, seconds)[skin.index()].translation;
        assert!(baked.distance(vec3(body.x, body.z, -body.y)) < 1e-3);
    }
    assert!(deepest > 0.7);
    assert_eq!(export(&case, &path, PLAIN_GLB).files[0].state, FileState::Foreign);
}

#[test]
fn a_detailed_skin_gets_fewer_shapes_and_one_with_no_room_for_them_is_refused() {
    // 384 MiB are 16 777 216 times the 24 bytes of a vertex in a shape.
    assert_eq!([10_000, 1_600_000, 4_194_304].map(most_shapes), [Ok(48), Ok(10), Ok(4)]);
    assert!(most_shapes(4_194_305).unwrap_err().to_string().contains("is 4194304"));
}

#[test]
fn a_history_that_is_short_of_room_keeps_within_the_error_that_it_states() {
    let mut case = sample("car-front-left", 0.7);
    case.scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 30));
    let run = run_of(&case);
    let dents =
        Vec::from_iter(ticks_of(&run).map(|tick| run.frame(tick).dents.as_deref().unwrap()));
    let corners = Vec::from_iter((0..Folds::of(dents[0]).corners.len()).step_by(5));
    let room_for_four = 4 * 16 * corners.len();
    let history = DentHistory::new(&dents, &corners, room_for_four);
    let (keys, error) = history.keyframes(48);
    assert!(keys.iter().all(|key| key.value < 4) && (0.002..0.6).contains(&error), "{error}");

    for &pair in keys.array_windows() {
        let [start, end] = pair.map(|key| key.tick.0);
        let [from, to] = pair.map(|key| Folds::of(history.dents_of(key.value)).corners);
        for tick in start..=end {
            let share = (tick - start) as f32 / (end - start) as f32;
            let real = Folds::of(dents[tick as usize]).corners;
            for &corner in &corners {
                let played = from[corner].lerp(to[corner], share);
                assert!((played - real[corner]).truncate().length() <= error);
            }
        }
    }
}
