use blastlab_geometry::{Fracture, Pattern, Progress};
use glam::{DQuat, DVec3, Quat, Vec3, Vec3A, dvec3};

use blastlab_runtime::{GRAVITY, Pose};

use super::{
    alignment::{PointPair, best_pose},
    beams::{Beam, Beams},
    nodes::MassNodes,
    soft_body::SoftBody,
    structure::BeamStructure,
    tuning::RECOVERY,
};
use crate::{
    document::Front,
    project::Samples,
    sim::{Barrier, Setup, model::ObjectModel, physics::Launch},
};

const BEAM: Beam = Beam {
    ends: [0, 1],
    stiffness: 1e8,
    damping: 0.0,
    yield_force: 1000.0,
    tension_ratio: 1.0,
    give: 0.0,
    first_yield: f32::INFINITY,
    stiffening: 0.0,
    breaking_force: f32::INFINITY,
    slack_until: None,
    length: 1.0,
};

/// Two nodes of 10 kg, 1 m apart.
fn two_nodes() -> MassNodes {
    MassNodes::at_rest(&[DVec3::ZERO, DVec3::X], &[10.0; 2])
}

/// A beam between [`two_nodes`], a tenth of a second after they began to close at twice `speed`.
fn closing(beam: Beam, speed: f32) -> (Beams, MassNodes) {
    let mut beams = Beams::new(vec![beam]);
    let mut nodes = two_nodes();
    nodes.velocities = vec![Vec3A::X * speed, Vec3A::NEG_X * speed];
    for _ in 0..1000 {
        beams.add_forces(&mut nodes, 1e-4);
        nodes.step(1e-4);
    }
    (beams, nodes)
}

#[test]
fn a_beam_takes_the_energy_as_plastic_work_and_hardens() {
    // 250 J. Shortening to r takes 1000 × (1 / r − 1), so r is 0.8.
    let (beams, nodes) = closing(BEAM, 5.0);
    assert!((beams.crush[0] - 0.25).abs() < 0.003, "{}", beams.crush[0]);
    assert!((nodes.positions[0].distance(nodes.positions[1]) - 0.8).abs() < 0.003);
}

#[test]
fn a_beam_takes_back_its_give_and_only_the_rest_is_crush() {
    let rest_of = |speed: f32| {
        let mut beams = Beams::new(vec![Beam { give: 0.1, ..BEAM }]);
        let mut nodes = two_nodes();
        nodes.velocities = vec![Vec3A::X * speed, Vec3A::NEG_X * speed];
        let mut parting_speed = 0.0_f32;
        for _ in 0..10_000 {
            beams.add_forces(&mut nodes, 1e-4);
            nodes.step(1e-4);
            parting_speed = parting_speed.max(nodes.velocities[1].x);
        }
        (beams.crush[0], nodes.positions[0].distance(nodes.positions[1]), parting_speed)
    };

    // 40 J shorten it by 4 cm, and it returns the share RECOVERY of them.
    let (crush, length, parting_speed) = rest_of(2.0);
    assert!(crush == 0.0 && (length - 1.0).abs() < 0.003, "{crush} {length}");
    assert!((parting_speed / 2.0 - RECOVERY.sqrt()).abs() < 0.01, "{parting_speed}");

    // 250 J shorten it to 0.8 m, as without give. The first 0.1 m take 1000 × (1 / 0.9 − 1) = 111 J.
    let (crush, length, _) = rest_of(5.0);
    assert!((crush - 0.139).abs() < 0.003 && (length - 0.9).abs() < 0.003, "{crush} {length}");
}

#[test]
fn a_beam_breaks_at_its_strength_and_a_support_only_pushes() {
    let (beams, nodes) = closing(Beam { yield_force: 1e9, breaking_force: 500.0, ..BEAM }, -5.0);
    assert!(beams.newly_broken == [0] && nodes.velocities[1].x > 4.9);
    let support = Beam { slack_until: Some(3.0), ..BEAM };
    let (beams, nodes) = closing(support, -5.0);
    assert!(beams.newly_broken.is_empty() && nodes.velocities[1].x == 5.0);
    let (pushed, _) = closing(support, 5.0);
    assert!(pushed.crush[0] > 0.2);
    let (pulled_too_far, _) = closing(support, -20.0);
    assert_eq!(pulled_too_far.newly_broken, [0]);
}

#[test]
fn the_stability_limit_of_one_spring_is_two_over_its_frequency() {
    let limit = Beams::new(vec![BEAM]).stability_limit(&two_nodes());
    assert!((limit * (2.0 * 1e8 / 10.0_f64).sqrt() - 2.0).abs() < 1e-3);
}

#[test]
fn the_best_pose_of_a_rigid_move_is_that_move() {
    let turn = DQuat::from_axis_angle(dvec3(1.0, 2.0, 0.5).normalize(), 0.9);
    let shift = dvec3(3.0, -1.0, 2.0);
    let points =
        [dvec3(1.0, 2.0, 0.0), dvec3(-1.0, 2.0, 1.0), dvec3(0.5, -2.0, 0.0), dvec3(0.0, 0.0, 1.4)];
    let pose = best_pose(
        points.into_iter().map(|from| PointPair {
            from,
            to: turn * from + shift,
            weight: 1.0 + from.x.abs(),
        }),
        Pose::default(),
    );
    assert!(points.iter().all(|&point| pose.to_world(point).distance(turn * point + shift) < 1e-4));
}

/// The sample sedan, with every material's Health multiplied by `strength`.
fn sedan(strength: f32) -> SoftBody {
    let mut scenario = Samples::scenario("car-front").unwrap().content;
    let mut library = Samples::library().unwrap().content;
    scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, 10));
    for material in &mut library.materials {
        material.health *= strength;
    }
    let setup = Setup::new(&scenario, &library, &Default::default()).unwrap();
    let model = ObjectModel::new(scenario.build_asset(&Progress::default()).unwrap().into(), setup);
    SoftBody::new(&model, &Front::MinusY.grid(model.asset.bounds()))
}

/// The most kinetic and potential energy that the sedan has in any tick after meeting a wall or a
/// pole, over what it had before.
fn most_energy(kilometres_an_hour: f64, is_pole: bool, strength: f32) -> f64 {
    let mut body = sedan(strength);
    let velocity = DVec3::NEG_Y * kilometres_an_hour / 3.6;
    body.launch(Launch { velocity, spin: DVec3::ZERO, is_weightless: false });
    let half_size = if is_pole { Vec3::splat(0.127) } else { Vec3::new(3.0, 0.4, 1.0) };
    let pose = Pose { translation: Vec3::new(0.2, -2.3 - half_size.y, 1.0), ..Pose::default() };
    let barrier = Barrier { pose, half_size, rounding: 0.1, is_pole };

    let energy = |SoftBody { structure, .. }: &SoftBody| -> f64 {
        let MassNodes { positions, velocities, masses, .. } = &structure.nodes;
        let of_node = |node: usize| {
            velocities[node].as_dvec3().length_squared() / 2.0
                - GRAVITY.dot(positions[node].as_dvec3())
        };
        (0..masses.len()).map(|node| f64::from(masses[node]) * of_node(node)).sum()
    };
    let before = energy(&body);
    let shares = (0..20).map(|_| {
        body.advance(Some(barrier), &mut [], false);
        energy(&body) / before
    });
    shares.inspect(|share| assert!(share.is_finite())).fold(0.0, f64::max)
}

#[test]
fn a_crash_gains_no_energy() {
    for (speed, strength) in [(5.0, 1.0), (56.0, 1.0), (56.0, 1e6), (200.0, 1.0)] {
        assert!(most_energy(speed, false, strength) < 1.0, "{speed} {strength}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn no_speed_up_to_the_limit_gains_energy() {
    for (speed, strength) in [(400.0, 1.0), (900.0, 1e6), (2000.0, 1.0), (2000.0, 1e-6)] {
        for is_pole in [false, true] {
            assert!(most_energy(speed, is_pole, strength) < 1.0, "{speed} {is_pole} {strength}");
        }
    }
}

/// Presses a plate onto the front left edge of the sedan's roof, as FMVSS 216a does, with the sills
/// held still. Returns how far the plate has gone, in metres, when it bears `times` the car's weight.
fn travel_of_roof_plate(times: f32) -> f32 {
    /// In m/s, at which the body's inertia plays next to no part.
    const PLATE_SPEED: f32 = 0.2;
    const PLATE_WIDTH: f32 = 0.762;
    /// In N/m, for each patch of the skin.
    const PLATE_STIFFNESS: f32 = 2e6;
    const SILL_HEIGHT: f32 = 0.35;

    let SoftBody { skeleton, structure, .. } = sedan(1.0);
    let BeamStructure { mut nodes, mut beams, mut corners, .. } = structure;
    let is_held = |&node: &u32| nodes.positions[node as usize].z < SILL_HEIGHT;
    nodes.fixed = (0..nodes.masses.len() as u32).filter(is_held).collect();
    let load = times * (nodes.total_mass() * GRAVITY.length()) as f32;
    let seconds = 0.5 * beams.stability_limit(&nodes) as f32;

    // The plate is rolled by 25° and pitched by 5°, and centred across where it first touches.
    let tilt =
        Quat::from_rotation_x(5_f32.to_radians()) * Quat::from_rotation_y(25_f32.to_radians());
    let (normal, across) = (tilt * Vec3A::Z, tilt * Vec3A::X);
    let points = skeleton.patches.iter().map(|patch| patch.position.as_vec3a());
    let touch = points.max_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal))).unwrap();
    let mut under_plate = skeleton.patches.clone();
    under_plate.retain(|patch| {
        let offset = patch.position.as_vec3a() - touch;
        offset.dot(across).abs() < PLATE_WIDTH / 2.0 && offset.dot(normal) > -0.3
    });

    let mut travel = 0.0;
    // The push is averaged over about 10 ms, so that no ringing passes for strength.
    let mut mean_push = 0.0;
    while mean_push < load && travel < 0.3 {
        travel += PLATE_SPEED * seconds;
        let mut push = 0.0;
        for patch in &under_plate {
            let depth = (patch.binding.blend(&nodes.positions) - touch).dot(normal) + travel;
            let force = PLATE_STIFFNESS * depth.max(0.0);
            patch.binding.spread(-normal * force, &mut nodes.forces);
            push += force;
        }
        mean_push += (push - mean_push) * seconds / 0.01;
        beams.add_forces(&mut nodes, seconds);
        corners.look_for_squeezed(&nodes);
        corners.add_forces(&mut nodes);
        nodes.step(seconds);
    }
    travel
}

/// The other ranges of the public record are in `sim::tests::crash_record`.
#[test]
fn the_roof_bears_three_times_the_weight_within_127_mm() {
    let travel = travel_of_roof_plate(3.0);
    assert!(travel < 0.127, "{travel}");
}
