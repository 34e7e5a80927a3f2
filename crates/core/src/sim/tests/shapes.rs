//! Vector damage from hits.

use blastlab_runtime::{Capsule, ImpactSpread, Shear, Triangle};

use super::*;

/// Five cubes out from a wall, with bonds at x = -0.5 (the wall), 0.5, 1.5, 2.5 and 3.5.
fn lost_to(action: Action) -> Vec<f64> {
    Cubes::cantilever(5, material(1000.0, 0.0, 1000.0)).with(1, action).lost(1)
}

#[test]
fn the_thresholds_gate_each_amount_whatever_the_divider() {
    for force_divider in [0.01, 1.0, 1000.0] {
        let cube = Cubes::cantilever(1, Material { force_divider, ..material(100.0, 10.0, 40.0) });
        let lost = [5.0, 10.0, 25.0, 500.0]
            .map(|damage| cube.clone().with(1, everywhere(damage)).lost(1)[0]);
        assert_close(&lost, &[0.0, 0.0, 25.0, 40.0]);
    }
}

#[test]
fn the_third_capped_hit_breaks_a_fresh_bond() {
    let cube = Cubes::cantilever(1, material(100.0, 10.0, 40.0));
    let cube = (1..=3).fold(cube, |cube, tick| cube.with(tick, everywhere(500.0)));
    assert_eq!(cube.run(2).totals().bonds_broken, 0);
    assert_eq!(cube.run(3).totals().bonds_broken, 1);
    // Only the health that was there counts as damage.
    assert_eq!(cube.run(3).totals().damage.by(Source::ShockWave), 100.0);
}

#[test]
fn amounts_in_one_tick_pass_the_gate_each_on_its_own() {
    let cube = Cubes::cantilever(1, material(100.0, 10.0, 40.0));
    assert_close(&cube.clone().with(1, everywhere(8.0)).with(1, everywhere(8.0)).lost(1), &[0.0]);
    assert_close(&cube.with(1, everywhere(90.0)).with(1, everywhere(90.0)).lost(1), &[80.0]);
}

#[test]
fn an_amount_typed_the_same_as_the_minimum_is_ignored() {
    let cube = Cubes::cantilever(1, material(1.0, 0.7, 1.0)).with(1, everywhere(0.7));
    assert_eq!(cube.lost(1), [0.0]);
}

#[test]
fn a_shock_wave_falls_off_before_the_gate() {
    let center = ALOFT + DVec3::X / 2.0;
    let wave = ShockWave { center, damage: 100.0, inner_radius: 0.5, outer_radius: 2.5, push: 0.0 };
    assert_close(&lost_to(Action::ShockWave(wave.clone())), &[75.0, 100.0, 75.0, 25.0, 0.0]);

    let gated = Cubes::cantilever(5, material(1000.0, 30.0, 80.0)).with(1, Action::ShockWave(wave));
    assert_close(&gated.lost(1), &[75.0, 80.0, 75.0, 0.0, 0.0]);
}

#[test]
fn equal_radii_leave_out_a_bond_exactly_on_them() {
    let center = ALOFT + DVec3::X / 2.0;
    let wave = ShockWave { center, damage: 100.0, inner_radius: 1.0, outer_radius: 1.0, push: 0.0 };
    assert_close(&lost_to(Action::ShockWave(wave)), &[0.0, 100.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_capsule_falls_off_from_its_segment() {
    let (start, end) = (ALOFT + dvec3(0.5, 0.0, 0.0), ALOFT + dvec3(1.5, 0.0, 0.0));
    let capsule = Capsule { start, end, damage: 100.0, inner_radius: 0.0, outer_radius: 4.0 };
    assert_close(&lost_to(Action::Capsule(capsule.clone())), &[75.0, 100.0, 100.0, 75.0, 50.0]);
    let point = Capsule { end: start, ..capsule };
    assert_close(&lost_to(Action::Capsule(point)), &[75.0, 100.0, 75.0, 50.0, 25.0]);
}

#[test]
fn a_triangle_cuts_only_between_the_chunks_that_it_parts() {
    let blade = |y: f64| {
        let [a, b, c] =
            [(-1.0, -1.0), (1.0, -1.0), (0.0, 1.0)].map(|(u, v)| ALOFT + dvec3(1.2, y + u, v));
        Action::Triangle(Triangle { a, b, c, damage: 100.0 })
    };
    assert_close(&lost_to(blade(0.0)), &[0.0, 0.0, 100.0, 0.0, 0.0]);
    assert_close(&lost_to(blade(0.6)), &[0.0; 5]);
}

#[test]
fn shear_wears_the_faces_that_would_slide() {
    let shear = |direction| {
        let center = ALOFT + DVec3::X;
        Action::Shear(Shear {
            center,
            direction,
            damage: 100.0,
            inner_radius: 0.0,
            outer_radius: 5.0,
        })
    };
    // Across the row only the struck cube's two bonds slide; along it none does.
    assert_close(&lost_to(shear(DVec3::Z)), &[0.0, 90.0, 90.0, 0.0, 0.0]);
    assert_close(&lost_to(shear(DVec3::X)), &[0.0; 5]);
    // At a slant the walk goes down the row, and each bond gets 1 - 0.6 of its falloff, once.
    assert_close(&lost_to(shear(dvec3(3.0, 0.0, 4.0))), &[0.0, 36.0, 36.0, 28.0, 20.0]);
}

#[test]
fn impact_spread_travels_through_bonds_and_detaches_nothing() {
    let spread = |center| {
        Action::ImpactSpread(ImpactSpread {
            center,
            damage: 100.0,
            inner_radius: 0.0,
            outer_radius: 4.0,
        })
    };
    assert_close(&lost_to(spread(ALOFT)), &[75.0, 75.0, 50.0, 25.0, 0.0]);
    assert_close(&lost_to(spread(ALOFT + DVec3::Y * 9.0)), &[0.0; 5]);
    // From a distance it starts at the cube that is straight ahead. Past a corner the way is longer.
    assert_close(&lost_to(spread(ALOFT + dvec3(2.0, 2.0, 0.0))), &[25.0, 50.0, 75.0, 75.0, 50.0]);
    assert_close(&lost_to(spread(ALOFT + dvec3(2.0, 3.5, 3.5))), &[0.0; 5]);

    // Round a corner the way is longer than the straight line.
    let mut hook = Cubes::cantilever(2, material(1000.0, 0.0, 1000.0)).with(1, spread(ALOFT));
    hook.centers.extend([dvec3(1.0, 1.0, 0.0), dvec3(1.0, 2.0, 0.0)].map(|offset| ALOFT + offset));
    assert_close(&hook.lost(1), &[75.0, 75.0, 50.0, 25.0]);
}

#[test]
fn a_hit_finds_a_piece_where_it_has_fallen_to() {
    let pair = Cubes::row(ALOFT, DVec3::X, 2, material(1000.0, 0.0, 1000.0));
    let wave = |center| {
        Action::ShockWave(ShockWave {
            center,
            damage: 100.0,
            inner_radius: 1.0,
            outer_radius: 1.0,
            push: 0.0,
        })
    };
    assert_close(&pair.clone().with(61, wave(ALOFT)).lost(61), &[0.0]);
    assert_close(&pair.with(61, wave(ALOFT - DVec3::Z * 9.81 / 2.0)).lost(61), &[100.0]);
}

#[test]
fn a_bond_between_two_materials_is_of_the_one_with_less_health() {
    for weak_cube in [0, 1] {
        let mut pair =
            Cubes::row(ALOFT, DVec3::X, 2, material(900.0, 0.0, 1.0)).with(1, everywhere(50.0));
        pair.materials.insert(weak_cube, material(100.0, 0.0, 30.0));
        assert_close(&[pair.run(1).totals().mean_health], &[0.7]);
    }
}

#[test]
fn with_equal_health_a_bond_is_of_the_first_part_whichever_chunk_that_is() {
    let mut pair =
        Cubes::row(ALOFT, DVec3::X, 2, material(100.0, 0.0, 30.0)).with(1, everywhere(50.0));
    pair.materials.push(material(100.0, 0.0, 1.0));
    let plain = pair.asset();
    let swapped = Bond {
        chunk: ChunkId::at(1),
        other: Some(ChunkId::at(0)),
        normal: DVec3::NEG_X,
        ..plain.bonds()[0]
    };
    for asset in [Asset::new(plain.support_chunks().to_vec(), vec![swapped]), plain] {
        assert_close(&[pair.run_on(asset, 1).totals().mean_health], &[0.7]);
    }
}
