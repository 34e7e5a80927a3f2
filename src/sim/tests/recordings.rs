//! The engine's rules against figures recorded from the Blast library; see tests/recordings.

use petgraph::unionfind::UnionFind;
use serde_json::Value;

use super::*;
use crate::{
    asset::BondId,
    project::{Capsule, ForceId, Shear},
    sim::rules::{
        o3de::{
            calls,
            solver::{EngineSolver, SolverNode, spin_load},
        },
        stress_damage,
    },
};

fn recordings(kind: &str) -> Vec<Value> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings/blast");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().unwrap() == "json");
    let all =
        files.map(|path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap());
    all.filter(|it| it["kind"] == kind).collect()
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

/// For each node, a number that it shares with the nodes of its piece.
fn pieces(case: &Value, health: &[f64]) -> Vec<usize> {
    let mut groups = UnionFind::<usize>::new(list(&case["nodes"]).len());
    for (bond, _) in list(&case["bonds"]).iter().zip(health).filter(|(_, health)| **health > 0.0) {
        groups.union(ends(bond)[0], ends(bond)[1]);
    }
    groups.into_labeling()
}

fn loads(case: &Value, tick: &Value, pieces: &[usize]) -> Vec<DVec3> {
    let nodes = list(&case["nodes"]);
    let place = |node: usize| vector(&nodes[node]["position"]);
    let on = |node: usize, load: &Value| {
        let (mass, value) = (number(&nodes[node]["mass"]), vector(&load["value"]));
        let fellows: Vec<usize> =
            (0..nodes.len()).filter(|&it| pieces[it] == pieces[node]).collect();
        let nearest = || {
            (0..nodes.len()).min_by(|&a, &b| {
                let [a, b] = [a, b].map(|it| place(it).distance(vector(&load["position"])));
                a.total_cmp(&b)
            })
        };
        match load["type"].as_str().unwrap() {
            "gravity"
                if fellows.len() > 1 && fellows.iter().any(|&it| nodes[it]["fixed"] == true) =>
            {
                value * mass
            }
            "node_impulse" if load["node"] == node => value,
            "node_velocity" if load["node"] == node => value * mass,
            "point_impulse" if nearest() == Some(node) => value,
            "spin" if fellows.len() > 1 => {
                spin_load(value, place(node) - vector(&load["center"])) * mass
            }
            _ => DVec3::ZERO,
        }
    };
    (0..nodes.len())
        .map(|node| list(&tick["loads"]).iter().map(|load| on(node, load)).sum())
        .collect()
}

#[test]
fn the_solver_matches_every_recording() {
    let cases = recordings("stress");
    assert_eq!(cases.len(), 12);
    for case in cases {
        let (name, settings, ticks) = (&case["name"], &case["settings"], list(&case["ticks"]));
        let node = |it: &Value| {
            SolverNode::new(
                vector(&it["position"]),
                number(&it["mass"]),
                number(&it["volume"]),
                it["fixed"] == true,
            )
        };
        let bonds = list(&case["bonds"])
            .iter()
            .enumerate()
            .map(|(index, it)| (BondId::at(index), ends(it)));
        let mut solver = EngineSolver::new(list(&case["nodes"]).iter().map(node).collect(), bonds);
        let mut material = material(1.0, 0.0, 1.0);
        [material.force_divider, material.stress_linear_factor, material.stress_angular_factor] =
            ["hardness", "linear_factor", "angular_factor"]
                .map(|key| number(&settings[key]) as f32);
        let impulses =
            ticks.iter().flat_map(|tick| [list(&tick["linear"]), list(&tick["angular"])].concat());
        let impulse_limit =
            2e-4 * impulses.map(|it| vector(&it).abs().max_element()).fold(0.0, f64::max);
        let stress_limit = 2e-4
            * ticks.iter().flat_map(|tick| list(&tick["stress"])).map(number).fold(0.0, f64::max);

        let mut health: Vec<f64> =
            list(&case["bonds"]).iter().map(|it| number(&it["health"])).collect();
        let count =
            |health: &[f64]| std::collections::BTreeSet::from_iter(pieces(&case, health)).len();
        for tick in ticks {
            if tick["reset"] == true {
                solver
                    .joints
                    .iter_mut()
                    .for_each(|it| (it.linear, it.angular) = Default::default());
            }
            let sweeps = solver.solve(
                &loads(&case, tick, &pieces(&case, &health)),
                number(&settings["iterations"]) as u32,
            );
            assert!(
                tick["sweeps"] == sweeps && tick["solver_bonds"] == solver.joints.len(),
                "{name}"
            );
            let (before, mut errors) = (count(&health), [0.0; 2]);
            for joint in &solver.joints {
                let (bond, stress) = (
                    joint.bond.index(),
                    stress_damage(&material, joint.linear.length(), joint.angular.length(), 1),
                );
                assert_eq!(tick["in_solver"][bond], true, "{name}");
                assert!(
                    joint.linear.abs_diff_eq(vector(&tick["linear"][bond]), impulse_limit),
                    "{name}"
                );
                assert!(
                    joint.angular.abs_diff_eq(vector(&tick["angular"][bond]), impulse_limit),
                    "{name}"
                );
                assert!((stress - number(&tick["stress"][bond])).abs() <= stress_limit, "{name}");
                health[bond] = if stress > health[bond] { 0.0 } else { health[bond] };
                errors = [0, 1].map(|it| errors[it] + joint.mismatch(&solver.nodes)[it].length());
            }
            for (error, key) in errors.into_iter().zip(["error_linear", "error_angular"]) {
                assert!((error - number(&tick[key])).abs() <= impulse_limit, "{name}");
            }
            assert!(
                list(&tick["health"])
                    .iter()
                    .zip(&health)
                    .all(|(it, own)| (number(it) - own).abs() < 1e-5),
                "{name}"
            );
            assert_eq!(tick["pieces"], count(&health), "{name}");
            if count(&health) > before {
                solver.prune(|bond| health[bond.index()] > 0.0);
            }
        }
    }
}

/// A count of commands, and their sum.
type Given = (i32, f64);

/// What a call gives each bond, and the chunks that it damages.
fn call(case: &Value, action: Action) -> (Vec<Given>, Vec<(ChunkId, f64)>) {
    let chunk = |it: &Value| {
        Chunk::new(
            PartId::at(0),
            vec![Solid::cuboid(Bounds::around([vector(&it["position"])]).grown(0.5))],
        )
    };
    let bond = |it: &Value| {
        let [a, b] = ends(it).map(ChunkId::at);
        Bond {
            chunk: a,
            other: Some(b),
            centroid: vector(&it["centroid"]),
            normal: vector(&it["normal"]),
            area: 1.0,
        }
    };
    let asset = Asset::new(
        list(&case["nodes"]).iter().map(chunk).collect(),
        list(&case["bonds"]).iter().map(bond).collect(),
    );
    let cubes =
        Cubes { rules: RuleSet::O3de, ..Cubes::stack(1, material(1.0, 0.0, 1e6)) }.with(1, action);
    let effects = calls::effects(&cubes.run_on(asset, 0).world, ForceId::at(0));
    let mut given = vec![(0, 0.0); list(&case["bonds"]).len()];
    for (bond, amount, _) in effects.bonds {
        given[bond.index()] = (given[bond.index()].0 + 1, given[bond.index()].1 + amount);
    }
    (given, effects.chunks)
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
                Action::ShockWave(ShockWave {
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
                Action::Capsule(Capsule {
                    start: point("position0"),
                    end: point("position1"),
                    damage,
                    inner_radius,
                    outer_radius,
                }),
            ),
            "shear" => call(
                case,
                Action::Shear(Shear {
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
        let recorded = hit["chunk_damage"].as_object().filter(|it| number(&it["damage"]) > 0.0);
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
            (calls::gate(&material, amount.into()) - number(&row["normalized"])).abs() < 1e-5,
            "{row}"
        );
    }
}
