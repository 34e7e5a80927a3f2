use blastlab_geometry::{Fracture, Pattern, Progress};
use glam::{DQuat, DVec3, Vec3, Vec3A, dvec3};

use super::{
    alignment::best_pose,
    beams::{Beam, Beams},
    motion::Shell,
    nodes::Nodes,
};
use crate::{
    document::Front,
    project::Samples,
    sim::{Barrier, GRAVITY, Pose, Setup, setup::Model},
};

const BEAM: Beam = Beam {
    ends: [0, 1],
    stiffness: 1e8,
    damping: 0.0,
    yields_at: 1000.0,
    tautness: 1.0,
    breaks_at: f32::INFINITY,
    slack_until: None,
    length: 1.0,
};

/// Two nodes of 10 kg that close at twice `speed`, after a tenth of a second.
fn closing(beam: Beam, speed: f32) -> (Beams, Nodes) {
    let (mut beams, mut nodes) =
        (Beams::new(vec![beam]), Nodes::at_rest(&[DVec3::ZERO, DVec3::X], &[10.0; 2]));
    nodes.velocities = vec![Vec3A::X * speed, Vec3A::NEG_X * speed];
    for _ in 0..1000 {
        beams.pull(&mut nodes, 1e-4);
        nodes.step(1e-4);
    }
    (beams, nodes)
}

#[test]
fn a_beam_takes_the_energy_as_plastic_work_and_hardens() {
    // 250 J. Shortening to r takes 1000 × (1 / r − 1), so r is 0.8.
    let (beams, nodes) = closing(BEAM, 5.0);
    assert!((beams.crush[0] - 0.25).abs() < 0.003, "{}", beams.crush[0]);
    assert!((nodes.places[0].distance(nodes.places[1]) - 0.8).abs() < 0.003);
}

#[test]
fn a_beam_breaks_at_its_strength_and_a_support_only_pushes() {
    let (beams, nodes) = closing(Beam { yields_at: 1e9, breaks_at: 500.0, ..BEAM }, -5.0);
    assert!(beams.newly_broken == [0] && nodes.velocities[1].x > 4.9);
    let support = Beam { slack_until: Some(3.0), ..BEAM };
    let (beams, nodes) = closing(support, -5.0);
    assert!(beams.newly_broken.is_empty() && nodes.velocities[1].x == 5.0);
    assert!(
        closing(support, 5.0).0.crush[0] > 0.2 && closing(support, -20.0).0.newly_broken == [0]
    );
}

#[test]
fn the_stability_limit_of_one_spring_is_two_over_its_frequency() {
    let (beams, nodes) =
        (Beams::new(vec![BEAM]), Nodes::at_rest(&[DVec3::ZERO, DVec3::X], &[10.0; 2]));
    assert!((beams.stability_limit(&nodes) * (2.0 * 1e8 / 10.0_f64).sqrt() - 2.0).abs() < 1e-3);
}

#[test]
fn the_best_pose_of_a_rigid_move_is_that_move() {
    let (turn, shift) =
        (DQuat::from_axis_angle(dvec3(1.0, 2.0, 0.5).normalize(), 0.9), dvec3(3.0, -1.0, 2.0));
    let points =
        [dvec3(1.0, 2.0, 0.0), dvec3(-1.0, 2.0, 1.0), dvec3(0.5, -2.0, 0.0), dvec3(0.0, 0.0, 1.4)];
    let pose = best_pose(
        points.into_iter().map(|it| ([it, turn * it + shift], 1.0 + it.x.abs())),
        Pose::default(),
    );
    assert!(points.iter().all(|&it| pose.to_world(it).distance(turn * it + shift) < 1e-4));
}

/// The most kinetic and potential energy that the sedan has in any tick after meeting a wall or a
/// pole, over what it had before.
fn most_energy(kilometres_an_hour: f64, is_pole: bool, strength: f32) -> f64 {
    let (mut scenario, mut library) =
        (Samples::scenario("car-front").unwrap().content, Samples::library().unwrap().content);
    scenario.family.asset.set_fracture(Fracture::new(Pattern::Voronoi, 10));
    library.materials.iter_mut().for_each(|it| it.health *= strength);
    let setup = Setup::new(&scenario, &library, &Default::default()).unwrap();
    let model = Model::new(scenario.build_asset(&Progress::default()).unwrap().into(), setup);
    let mut shell = Shell::new(&model, &Front::MinusY.grid(model.asset.bounds()));
    shell.carry([DVec3::NEG_Y * kilometres_an_hour / 3.6, DVec3::ZERO], false);
    let half_size = if is_pole { Vec3::splat(0.127) } else { Vec3::new(3.0, 0.4, 1.0) };
    let pose = Pose { translation: Vec3::new(0.2, -2.3 - half_size.y, 1.0), ..Pose::default() };
    let barrier = Barrier { pose, half_size, rounding: 0.1, is_pole };

    let energy = |Shell { structure, .. }: &Shell| -> f64 {
        let Nodes { places, velocities, masses, .. } = &structure.nodes;
        let of_node = |node: usize| {
            velocities[node].as_dvec3().length_squared() / 2.0
                - GRAVITY.dot(places[node].as_dvec3())
        };
        (0..masses.len()).map(|it| f64::from(masses[it]) * of_node(it)).sum()
    };
    let before = energy(&shell);
    let shares = (0..20).map(|_| {
        shell.advance(Some(barrier), &mut [], false);
        energy(&shell) / before
    });
    shares.inspect(|it| assert!(it.is_finite())).fold(0.0, f64::max)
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
