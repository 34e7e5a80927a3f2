//! The impulses that the runtime solves for, against those of textbook collisions.

use blastlab_runtime::{
    glam::{DMat3, DVec3, dvec3, uvec3},
    *,
};

use crate::game::*;

fn point_mass(x: f64, mass: f64, speed: f64) -> ImpactBody {
    ImpactBody {
        center: DVec3::X * x,
        velocity: DVec3::X * speed,
        inverse_mass: 1.0 / mass,
        ..ImpactBody::FIXED
    }
}

fn touching(bodies: [usize; 2], point: DVec3, depth: f64) -> Manifold {
    let mut manifold = Manifold::new(bodies, DVec3::X);
    manifold.add_point(point, depth);
    manifold
}

fn impulses(bodies: &[ImpactBody], manifolds: &[Manifold]) -> Vec<f64> {
    let mut impulses = vec![0.0; manifolds.len()];
    for impact in solve_impacts(bodies, manifolds, Tick::SECONDS) {
        impulses[impact.manifold] = impact.impulse;
    }
    impulses
}

#[test]
fn two_free_bodies_meet_with_their_reduced_mass() {
    let bodies = [point_mass(0.0, 30.0, 10.0), point_mass(1.0, 10.0, -2.0)];
    let found = impulses(&bodies, &[touching([0, 1], DVec3::X * 0.5, 0.0)]);
    assert!((found[0] - 7.5 * 12.0).abs() < 1e-9);
}

#[test]
fn the_end_of_a_rod_strikes_with_a_quarter_of_its_mass() {
    // The rod weighs 12 kg and is 2 m long, so its inertia is 4 kg·m².
    let rod = ImpactBody { inverse_inertia: DMat3::IDENTITY / 4.0, ..point_mass(0.0, 12.0, 5.0) };
    let found = impulses(&[rod, ImpactBody::FIXED], &[touching([0, 1], DVec3::Y, 0.0)]);
    assert!((found[0] - 3.0 * 5.0).abs() < 1e-9);
}

#[test]
fn a_wedged_chunk_passes_the_whole_blow_on() {
    let bodies = [point_mass(0.0, 20.0, 10.0), point_mass(1.0, 20.0, 0.0), ImpactBody::FIXED];
    let manifolds = [touching([0, 1], DVec3::X * 0.5, 0.0), touching([1, 2], DVec3::X * 1.5, 0.0)];
    assert!(impulses(&bodies, &manifolds).iter().all(|impulse| (impulse - 200.0).abs() < 0.5));
}

#[test]
fn a_pebble_does_not_turn_a_settling_slab_into_an_impact() {
    let bodies = [point_mass(0.0, 1.0, 5.4), point_mass(1.0, 5000.0, 0.4), ImpactBody::FIXED];
    let manifolds = [touching([0, 1], DVec3::X * 0.5, 0.0), touching([1, 2], DVec3::X * 1.5, 0.0)];
    assert!(impulses(&bodies, &manifolds).iter().all(|&impulse| impulse <= 5.0));
    assert_eq!(impulses(&bodies, &manifolds[1..]), [0.0]);
}

#[test]
fn a_gap_that_the_step_would_not_close_is_no_impact() {
    let bodies = [point_mass(0.0, 10.0, 0.6), ImpactBody::FIXED];
    assert_eq!(impulses(&bodies, &[touching([0, 1], DVec3::X, -0.011)]), [0.0]);
    assert!((impulses(&bodies, &[touching([0, 1], DVec3::X, -0.009)])[0] - 6.0).abs() < 1e-9);
}

#[test]
fn a_flat_face_shares_its_impulse_among_the_chunks_that_it_meets() {
    let wall = ImpactBody { give: 0.05, ..ImpactBody::FIXED };
    let manifolds = [-1.0, 0.0, 1.0].map(|y| touching([0, 1], dvec3(1.0, y, 0.0), 0.0));
    let found = impulses(&[point_mass(0.0, 90.0, 10.0), wall], &manifolds);
    assert!(found.iter().all(|impulse| (impulse - 300.0).abs() < 1e-9), "{found:?}");
}

/// A ball of 100 kg at 10 m/s, which the host's physics has stopped at the one cube of an object.
fn stop_a_ball(game: &mut Game, cube: ObjectHandle) -> Vec<LevelEvent> {
    let after = BodyMotion { center: dvec3(-0.7, 0.5, 0.0), ..BodyMotion::default() };
    let before = BodyMotion { velocity: DVec3::X * 10.0, ..after };
    let ball =
        HostBody { id: 7, inverse_mass: 0.01, inverse_inertia: DMat3::IDENTITY, before, after };
    let sides = [Touched::Host(7), Touched::Chunk(cube, ChunkId::at(0))];
    let contact = Contact { sides, point: dvec3(-0.5, 0.5, 0.0), normal: DVec3::X, depth: 0.0 };
    game.try_step(Tick::SECONDS, &[ball], &[contact]).expect("the step is sound")
}

#[test]
fn a_ball_keeps_the_speed_that_the_bond_did_not_take() {
    // With no angular factor, the one anchor's stress is the impulse: 1000.
    let cube_with = |health| {
        let material = BondMaterial { stress_angular_factor: 0.0, ..with_health(health) };
        Game::with(&cubes(uvec3(1, 1, 1), material, WEIGHTLESS), Transform::default())
    };

    let (mut game, strong) = cube_with(1001.0);
    let events = stop_a_ball(&mut game, strong);
    let [LevelEvent::Impact { impulse, speed, .. }] = events[..] else { panic!("{events:?}") };
    assert!((impulse - 1000.0).abs() < 1e-6 && speed == 10.0);

    let (mut game, weak) = cube_with(125.0);
    let given_back = stop_a_ball(&mut game, weak).into_iter().find_map(|event| match event {
        LevelEvent::Accelerated { body: BodyHandle::Host(7), velocity_change, .. } => {
            Some(velocity_change)
        }
        _ => None,
    });
    assert!(given_back.unwrap().distance(DVec3::X * 8.75) < 0.01);
    assert_eq!(game.loose_count(), 1);

    let (mut game, on_a_client) = cube_with(125.0);
    game.level.set_client(true);
    stop_a_ball(&mut game, on_a_client);
    assert_eq!(game.healths(on_a_client), [125.0]);
}
