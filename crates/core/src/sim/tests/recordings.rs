//! The engine's rules against figures recorded from the Blast library; see tests/recordings.

use blastlab_runtime::{
    AtRest, Blow, BondId, Capsule, GRAVITY, Hit, InitialState, Instance, Shear,
};
use glam::DQuat;
use serde_json::Value;

use super::*;
use crate::{
    document::engine_sweeps,
    sim::{
        model::ObjectModel,
        o3de::{
            self, EngineFamily, calls,
            solver::{EngineSolver, spin_load},
        },
    },
};

fn recordings(kind: &str) -> Vec<Value> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/recordings/blast");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().unwrap() == "json");
    let all =
        files.map(|path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap());
    all.filter(|case| case["kind"] == kind).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| number(&value[axis])))
}

fn ends(bond: &Value) -> [usize; 2] {
    [0, 1].map(|end| number(&bond["nodes"][end]) as usize)
}

/// The recorded nodes as cubes and their bonds, turned by `turn`. Each node is a part of its own.
fn asset_of(case: &Value, turn: DQuat) -> Asset {
    let chunk = |(index, node): (usize, &Value)| {
        let half = node["volume"].as_f64().unwrap_or(1.0).cbrt() / 2.0;
        let cube = Bounds::around([turn * vector(&node["position"])]).grown(half);
        Chunk::new(PartId::at(index), vec![Solid::cuboid(cube)])
    };
    let bond = |[a, b]: [Option<usize>; 2], of: &Value| {
        let [centroid, normal] =
            ["centroid", "normal"].map(|key| of.get(key).map_or(DVec3::Z, vector));
        Bond {
            chunk: ChunkId::at(a.unwrap()),
            other: b.map(ChunkId::at),
            centroid,
            normal,
            area: 1.0,
        }
    };
    let nodes = list(&case["nodes"]).iter().enumerate();
    let fixed = nodes.clone().filter(|(_, node)| case["kind"] == "stress" && node["fixed"] == true);
    let anchors = fixed.map(|(index, node)| bond([Some(index), None], node));
    let bonds =
        list(&case["bonds"]).iter().map(|recorded| bond(ends(recorded).map(Some), recorded));
    Asset::new(nodes.map(chunk).collect(), bonds.chain(anchors).collect())
}

/// A tick's loads other than gravity, as blows in the recording's own axes.
fn blows(case: &Value, tick: &Value) -> Vec<(DVec3, DVec3)> {
    let nodes = list(&case["nodes"]);
    let of_load = |load: &Value| {
        let value = vector(&load["value"]);
        let at = |node: &Value, impulse| (vector(&node["position"]), impulse);
        let node = || &nodes[number(&load["node"]) as usize];
        let spun =
            |node: &Value| spin_load(value, vector(&node["position"]) - vector(&load["center"]));
        match load["type"].as_str().unwrap() {
            "gravity" => Vec::new(),
            "node_impulse" => vec![at(node(), value)],
            "node_velocity" => vec![at(node(), value * number(&node()["mass"]))],
            "point_impulse" => vec![(vector(&load["position"]), value)],
            _ => nodes.iter().map(|node| at(node, spun(node) * number(&node["mass"]))).collect(),
        }
    };
    list(&tick["loads"]).iter().flat_map(of_load).collect()
}

#[test]
fn the_rules_load_break_and_prune_as_in_every_recording() {
    let cases = recordings("stress");
    assert_eq!(cases.len(), 12);
    for case in cases {
        let (name, settings, ticks) = (&case["name"], &case["settings"], list(&case["ticks"]));
        // Our gravity is fixed, so the structure is turned to it and its masses make up the strength.
        let gravity = list(&ticks[0]["loads"]).iter().find(|load| load["type"] == "gravity");
        let pull = gravity.map_or(GRAVITY, |load| vector(&load["value"]));
        let turn = DQuat::from_rotation_arc(pull.normalize(), DVec3::NEG_Z);
        let mut material = material(1.0, 0.0, 1.0);
        [material.force_divider, material.stress_linear_factor, material.stress_angular_factor] =
            ["hardness", "linear_factor", "angular_factor"]
                .map(|key| number(&settings[key]) as f32);
        let part = |node: &Value| PartSetup {
            car_part: Default::default(),
            material: material.clone(),
            density: number(&node["mass"]) / number(&node["volume"]) * pull.length()
                / GRAVITY.length(),
        };
        let setup = Setup {
            parts: list(&case["nodes"]).iter().map(part).collect(),
            self_weight: gravity.is_some(),
            iteration_cap: number(&settings["iterations"]) as u32,
            rules: RuleSet::O3de,
            ..Cubes::stack(1, material.clone()).setup(0)
        };
        let model = ObjectModel::new(asset_of(&case, turn).into(), setup);
        let health = |bond: BondId| case["bonds"][bond.index()]["health"].as_f64().unwrap_or(1.0);
        let full_health = model.asset.bond_ids().map(health).collect();
        let mut family =
            EngineFamily::new(&model, InitialState { full_health, ..o3de::initial_state(&model) });

        let all = |key| ticks.iter().flat_map(move |tick: &Value| list(&tick[key]));
        let impulses =
            all("linear").chain(all("angular")).map(|impulse| vector(impulse).abs().max_element());
        let impulse_limit = 2e-4 * impulses.fold(0.0, f64::max);
        let stress_limit = 2e-4 * all("stress").map(number).fold(0.0, f64::max);
        for tick in ticks {
            if tick["reset"] == true {
                family.solver = family.solver.unloaded();
            }
            let blow = |(point, impulse): (DVec3, DVec3)| {
                let away = |chunk: &ChunkId| model.asset.node_center(*chunk).distance(turn * point);
                let chunk = model.asset.support_ids().min_by(|a, b| away(a).total_cmp(&away(b)));
                Blow {
                    chunk: chunk.unwrap(),
                    point: turn * point,
                    impulse: turn * impulse,
                    cause: Source::Impulse.into(),
                }
            };
            let direct: Vec<Blow> = blows(&case, tick).into_iter().map(blow).collect();
            family.begin_tick(&[]);
            family.finish_tick(&model, direct, &AtRest);

            let EngineSolver { joints, nodes } = &family.solver;
            assert_eq!(tick["solver_bonds"], joints.len(), "{name}");
            assert_eq!(tick["sweeps"], engine_sweeps(model.setup.iteration_cap, joints.len()));
            let mut errors = [0.0; 2];
            for joint in joints {
                let bond = joint.bond.index();
                assert_eq!(tick["in_solver"][bond], true, "{name}");
                for (key, impulse) in [("linear", joint.linear), ("angular", joint.angular)] {
                    let recorded = vector(&tick[key][bond]);
                    assert!(
                        (turn.inverse() * impulse).abs_diff_eq(recorded, impulse_limit),
                        "{name}"
                    );
                }
                let stress = material.bond_material().stress(
                    joint.linear.length(),
                    joint.angular.length(),
                    1,
                );
                assert!((stress - number(&tick["stress"][bond])).abs() <= stress_limit, "{name}");
                errors = [0, 1].map(|side| errors[side] + joint.mismatch(nodes)[side].length());
            }
            for (error, key) in errors.into_iter().zip(["error_linear", "error_angular"]) {
                // They are velocities, so they go with the strength of gravity.
                let error = error * pull.length() / GRAVITY.length();
                assert!((error - number(&tick[key])).abs() <= impulse_limit, "{name}");
            }
            for (bond, recorded) in model.asset.bond_ids().zip(list(&tick["health"])) {
                assert!(
                    (number(recorded) - family.instance.bonds().health(bond)).abs() < 1e-5,
                    "{name}"
                );
            }
            assert_eq!(tick["pieces"], family.instance.pieces().count(), "{name}");
        }
    }
}

/// A count of commands, and their sum.
type Given = (i32, f64);

/// What a call gives each bond, and the chunks that it damages.
fn call(case: &Value, hit: Hit) -> (Vec<Given>, Vec<(ChunkId, f64)>) {
    let mut cubes = Cubes { rules: RuleSet::O3de, ..Cubes::stack(1, material(1.0, 0.0, 1e6)) };
    cubes.materials = vec![cubes.materials[0].clone(); list(&case["nodes"]).len()];
    let asset = asset_of(case, DQuat::IDENTITY);
    let model = ObjectModel::new(asset.into(), cubes.setup(0));
    let instance = Instance::new(model.runtime_asset.clone(), o3de::initial_state(&model));
    let commands = calls::damage_commands(&instance, &hit, &AtRest);
    let mut given = vec![(0, 0.0); list(&case["bonds"]).len()];
    for command in commands.bonds {
        let (count, sum) = &mut given[command.bond.index()];
        *count += 1;
        *sum += command.damage;
    }
    (given, commands.chunks)
}

#[test]
fn the_shapes_match_every_recording() {
    let cases = recordings("damage");
    assert_eq!(cases.len(), 4);
    for (case, hit) in
        cases.iter().flat_map(|case| list(&case["hits"]).iter().map(move |hit| (case, hit)))
    {
        let input = &hit["input"];
        let [damage, inner_radius, outer_radius] =
            ["damage", "min_radius", "max_radius"].map(|key| number(&input[key]));
        let point = |key: &str| vector(&input[key]);
        let radial = |inner_radius, outer_radius| {
            call(
                case,
                Hit::ShockWave(ShockWave {
                    center: point("position"),
                    damage,
                    inner_radius,
                    outer_radius,
                    push: 0.0,
                }),
            )
        };
        let (given, chunks) = match input["shader"].as_str().unwrap() {
            "radial" => radial(inner_radius, outer_radius),
            "capsule" => call(
                case,
                Hit::Capsule(Capsule {
                    start: point("position0"),
                    end: point("position1"),
                    damage,
                    inner_radius,
                    outer_radius,
                }),
            ),
            "shear" => call(
                case,
                Hit::Shear(Shear {
                    center: point("position"),
                    direction: point("normal"),
                    damage,
                    inner_radius,
                    outer_radius,
                }),
            ),
            // O3DE has no cutter. It is a ball with a hard edge, less a smaller one.
            _ => {
                let [outer, inner] =
                    [outer_radius, inner_radius].map(|radius| radial(radius, radius).0);
                (outer.iter().zip(inner).map(|(a, b)| (a.0 - b.0, a.1 - b.1)).collect(), Vec::new())
            }
        };
        for (bond, (commands, damage)) in given.into_iter().enumerate() {
            assert_eq!(hit["commands"][bond], commands, "{input}");
            assert!((number(&hit["damage"][bond]) - damage).abs() < 1e-5, "{input}");
        }
        let recorded =
            hit["chunk_damage"].as_object().filter(|recorded| number(&recorded["damage"]) > 0.0);
        assert_eq!(chunks.len(), recorded.iter().len(), "{input}");
        for ((chunk, damage), recorded) in chunks.into_iter().zip(recorded) {
            assert!(
                recorded["node"] == chunk.index()
                    && (number(&recorded["damage"]) - damage).abs() < 1e-5,
                "{input}"
            );
        }
    }
}

#[test]
fn the_gate_matches_the_recording() {
    for row in list(&recordings("material")[0]["rows"]) {
        let [divider, min, max, raw] = ["divider", "min_threshold", "max_threshold", "raw"]
            .map(|key| number(&row[key]) as f32);
        let mut material = material(1.0, min, max);
        material.force_divider = divider;
        // The engine multiplies an amount by the divider before the library divides it again.
        let amount = if divider > 0.0 { raw / divider } else { raw };
        assert!(
            (calls::gate(&material.bond_material(), amount.into()) - number(&row["normalized"]))
                .abs()
                < 1e-5,
            "{row}"
        );
    }
}
