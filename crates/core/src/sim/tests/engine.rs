//! The `o3de` rules, on the engine's reference values and on each way that it departs from its guide.

use blastlab_geometry::BaseHealth;
use blastlab_runtime::{Event, ImpactSpread, PieceId, Shear, Triangle};

use super::*;
use crate::{
    document::{Projectile, Wind},
    sim::model::ObjectId,
};

fn engine(cubes: Cubes) -> Cubes {
    Cubes { rules: RuleSet::O3de, ..cubes }
}

fn tough() -> Material {
    material(1e6, 0.0, 1e6)
}

/// A cube on an anchored one, under gravity.
fn stacked(material: Material, iteration_cap: u32) -> Cubes {
    Cubes { self_weight: true, iteration_cap, ..engine(Cubes::stack(2, material)) }
}

/// The stress of the last bond in each of the first ticks.
fn stresses(cubes: &Cubes, ticks: u32) -> Vec<f64> {
    let mut cubes = cubes.clone();
    // Frames follow the stress only to a thousandth of the health.
    cubes.materials[0].health =
        cubes.materials[0].health.min(13_000.0 * if cubes.self_weight { 1.0 } else { 0.01 });
    (1..=ticks).map(|tick| f64::from(*cubes.run(tick).frame().load.last().unwrap())).collect()
}

fn wave(damage: f64, distance: f64) -> Action {
    let center = dvec3(distance, 0.0, 1.0);
    Action::ShockWave(ShockWave { center, damage, inner_radius: 0.0, outer_radius: 1.0, push: 1e4 })
}

#[test]
fn free_cubes_give_the_reference_stresses() {
    let struck = |impulse: DVec3, iteration_cap| {
        Cubes { iteration_cap, ..engine(Cubes::row(ALOFT, DVec3::X, 2, tough())) }
            .with(1, blow(ALOFT, impulse))
    };
    assert_close(&stresses(&struck(DVec3::X * 100.0, 180), 2), &[50.0, 0.0]);
    assert_close(&stresses(&struck(DVec3::X * 100.0, 0), 3), &[25.0, 12.5, 6.25]);
    for iterations in [0, 180] {
        assert_close(&stresses(&struck(DVec3::Y * 100.0, iterations), 2), &[25.0, 0.0]);
    }
}

#[test]
fn gravity_gives_the_reference_stresses() {
    assert_close(&stresses(&stacked(tough(), 180), 1), &[9810.0]);
    assert_close(&stresses(&stacked(tough(), 0), 3), &[4905.0, 7357.5, 8583.75]);
    let mut beside = Cubes { self_weight: true, ..engine(Cubes::cantilever(2, tough())) };
    assert_close(&stresses(&beside, 1), &[12830.18]);
    beside.materials[0].stress_angular_factor = 0.0;
    assert_close(&stresses(&beside, 1), &[9810.0]);
}

#[test]
fn gravity_is_stress_which_breaks_late_or_never_and_ignores_the_thresholds() {
    let broken =
        |health, ticks| stacked(material(health, 1e6, 1e6), 0).run(ticks).totals().bonds_broken;
    assert_eq!([broken(8000.0, 2), broken(8000.0, 3), broken(10_000.0, 600)], [0, 1, 0]);
    assert_eq!(stacked(material(10_000.0, 0.0, 1e6), 0).lost(600), [0.0, 0.0]);
}

#[test]
fn stress_is_held_against_the_health_that_is_left() {
    let worn = stacked(material(12_000.0, 0.0, 1e6), 180).with(5, wave(3000.0, 0.0));
    assert_eq!([5, 6].map(|ticks| worn.run(ticks).totals().bonds_broken), [0, 1]);
}

#[test]
fn the_gate_comes_before_the_falloff() {
    let lost = |min, max, action| {
        engine(Cubes::stack(2, material(100.0, min, max))).with(1, action).lost(1)[1]
    };
    assert_close(
        &[lost(5.0, 100.0, wave(6.0, 0.9)), lost(0.0, 10.0, wave(100.0, 0.5))],
        &[0.6, 5.0],
    );
    assert_close(&[1.0, 1.01].map(|damage| lost(1.0, 1.0, wave(damage, 0.0))), &[0.0, 1.0]);
    assert_close(&[5.0, 11.0].map(|damage| lost(10.0, 1.0, wave(damage, 0.0))), &[0.0, 1.0]);
}

#[test]
fn a_zero_divider_deals_one_and_breaks_under_any_load() {
    let mut cubes = engine(Cubes::stack(2, material(100.0, 0.0, 100.0))).with(1, wave(50.0, 0.0));
    cubes.materials[0].force_divider = 0.0;
    assert_close(&cubes.lost(3), &[0.0, 1.0]);
    assert_eq!(Cubes { self_weight: true, ..cubes }.run(1).totals().bonds_broken, 1);
}

#[test]
fn nothing_splits_at_no_health_and_nothing_is_pushed_or_blown() {
    assert_eq!(
        stacked(material(0.0, 0.0, 100.0), 180).with(1, wave(100.0, 0.0)).run(5).totals().pieces,
        1
    );
    let gale = Action::Wind(Wind { direction: DVec3::X, speed: 500.0, duration: 1.0 });
    let run = engine(Cubes::stack(2, material(1.0, 0.0, 100.0)))
        .with(1, gale)
        .with(3, wave(100.0, 0.2))
        .run(30);
    assert_eq!((run.totals().bonds_broken, run.totals().damage.by(Source::Wind)), (1, 0.0));
    assert!(run.frame().pose_of(ChunkId::at(1)).translation.truncate().length() < 0.01);
}

#[test]
fn spread_and_shear_cut_the_nearest_chunk_loose_whatever_its_health() {
    let row = engine(Cubes::cantilever(5, material(1000.0, 0.0, 100.0)));
    let center = ALOFT + dvec3(4.0, 0.1, 0.0);
    let spread = ImpactSpread { center, damage: 100.0, inner_radius: 0.0, outer_radius: 4.0 };
    assert_close(
        &row.clone().with(1, Action::ImpactSpread(spread)).lost(1),
        &[0.0, 0.0, 0.25, 0.5, 1000.0],
    );
    let shear =
        Shear { center, direction: DVec3::Y, damage: 2.0, inner_radius: 0.0, outer_radius: 0.2 };
    assert_close(&row.with(1, Action::Shear(shear)).lost(1), &[0.0, 0.0, 0.0, 0.0, 1000.0]);
}

#[test]
fn calls_in_one_tick_cut_both_ends_loose_in_either_order() {
    let shear = |x: f64| {
        let center = ALOFT + dvec3(x, 0.1, 0.0);
        Action::Shear(Shear {
            center,
            direction: DVec3::Y,
            damage: 2.0,
            inner_radius: 0.0,
            outer_radius: 0.2,
        })
    };
    for [first, second] in [[0.0, 4.0], [4.0, 0.0]] {
        let row = engine(Cubes::row(ALOFT, DVec3::X, 5, material(1000.0, 0.0, 100.0)));
        let lost = row.with(1, shear(first)).with(1, shear(second)).lost(1);
        assert_close(&lost, &[1000.0, 0.0, 0.0, 1000.0]);
    }
}

#[test]
fn a_turning_piece_is_stressed_by_its_spin() {
    let mut run = engine(Cubes::row(ALOFT, DVec3::X, 2, material(5000.0, 0.0, 1.0))).run(1);
    let push = Event::Pushed { piece: PieceId::MAIN, point: ALOFT, impulse: DVec3::Y * 5000.0 };
    let asset = run.asset().clone();
    run.physics.apply_events(ObjectId::at(0), &asset, vec![push]);
    run.step();
    // Inertia 2000 × (4 + 1) / 12, so 3 rad/s; each cube needs 1000 × 3² × 0.5.
    assert!((run.frame().load[0] / 4500.0 - 1.0).abs() < 0.01);
}

/// A cube on an anchored one, whose bond carries all of a blow along the row. Returns the sum of its
/// stress over the ticks.
fn load_from(arm: Cubes, ticks: u32) -> f64 {
    let mut run = arm.run(1);
    (0..ticks)
        .map(|_| {
            run.step();
            f64::from(run.frame().load[1])
        })
        .sum()
}

#[test]
fn a_ball_loads_with_its_bounce_and_however_slow_it_is() {
    // Above 2 m/s it comes back at half its speed.
    for (mass, speed, load) in [(10.0, 10.0, 150.0), (100.0, 1.5, 150.0), (1e5, 0.45, 45_000.0)] {
        let target = ALOFT + DVec3::X * 1.5;
        let ball = Projectile { target, direction: DVec3::NEG_X, speed, mass, radius: 0.1 };
        let material =
            Material { stress_angular_factor: 0.0, ..material(10.0 * load as f32, 0.0, 1.0) };
        let found =
            load_from(engine(Cubes::cantilever(2, material)).with(3, Action::Projectile(ball)), 6);
        assert!((found / load - 1.0).abs() < 0.03, "{found} at {speed} m/s");
    }
}

#[test]
fn debris_loads_its_own_family_twice() {
    // 1000 kg falls 1.27 m, and so lands at 5 m/s: 7500 N·s with its bounce.
    let mut column = engine(Cubes::stack(2, material(1e5, 0.0, 1.0)));
    column.centers.push(DVec3::Z * (2.5 + 1.254));
    let found = load_from(column, 40);
    assert!((found / 15_000.0 - 1.0).abs() < 0.06, "{found}");
}

#[test]
fn all_that_is_anchored_is_one_actor_so_a_spread_at_a_cut_frees_one_chunk() {
    let center = ALOFT + DVec3::X * 2.5;
    let cut = ShockWave { center, damage: 1e3, inner_radius: 0.1, outer_radius: 0.1, push: 0.0 };
    let spread = ImpactSpread { center, damage: 100.0, inner_radius: 0.0, outer_radius: 0.9 };
    let beam = engine(Cubes::cantilever(6, material(1000.0, 0.0, 1e3))).anchored(5, DVec3::X);
    let run = beam.with(1, Action::ShockWave(cut)).with(3, Action::ImpactSpread(spread)).run(3);
    assert_eq!(run.totals().pieces, 3);
}

#[test]
fn a_shear_walk_goes_on_through_the_world() {
    let center = ALOFT - DVec3::X * 0.1;
    let shear =
        Shear { center, direction: DVec3::X, damage: 7.0, inner_radius: 9.0, outer_radius: 9.0 };
    // The first cube's bond to the world lies ahead, and the second cube is joined only by the world.
    let mut posts = Cubes::row(ALOFT, DVec3::X * 3.0, 2, material(100.0, 0.0, 100.0));
    posts = posts.anchored(0, DVec3::X).anchored(1, DVec3::Z).with(1, Action::Shear(shear));
    assert_close(&posts.lost(1)[1..], &[0.0]);
    // Once from the world, and once from the second cube.
    assert_close(&engine(posts).lost(1)[1..], &[14.0]);
}

/// Two cubes under a static root. The second has two halves inside it, which come after it.
fn authored(cubes: &Cubes) -> Asset {
    authored_with(cubes, [1, 1], 0.5)
}

fn authored_with(cubes: &Cubes, parents_of_halves: [usize; 2], bond_health: f64) -> Asset {
    let plain = cubes.asset();
    let half = |low: f64| {
        let min = ALOFT + dvec3(0.5, -0.5, low);
        Chunk::new(
            PartId::at(0),
            vec![Solid::cuboid(Bounds { min, max: min + dvec3(1.0, 1.0, 0.5) })],
        )
    };
    let mut chunks = plain.support_chunks().to_vec();
    chunks.extend([half(-0.5), half(0.0), Chunk::above(plain.support_chunks().iter())]);
    for (index, parent) in [4, 4].into_iter().chain(parents_of_halves).enumerate() {
        chunks[index].parent = Some(ChunkId::at(parent));
        chunks[index].is_support = index < 2;
    }
    chunks[4].is_static = true;
    let mut asset = Asset::new(chunks, plain.bonds().to_vec());
    asset.base_health = Some(BaseHealth { bond: bond_health, chunk: 2.0 });
    asset
}

#[test]
fn a_static_root_holds_the_asset_until_its_first_split() {
    let cubes = Cubes {
        self_weight: true,
        ..engine(Cubes::row(ALOFT, DVec3::X, 2, material(10.0, 0.0, 100.0)))
    }
    .with(30, everywhere(5.0));
    let drop = |ticks| {
        [0, 1].map(|cube| {
            -cubes.run_on(authored(&cubes), ticks).frame().pose_of(ChunkId::at(cube)).translation.z
        })
    };
    assert_eq!(drop(29), [0.0, 0.0]);
    assert!(drop(60).iter().all(|&drop| drop > 1.0));
}

#[test]
fn a_loose_chunk_falls_into_its_children_when_its_own_health_is_used_up() {
    let loose =
        engine(Cubes::row(ALOFT, DVec3::X, 2, material(10.0, 0.0, 100.0))).with(1, everywhere(5.0));
    let level = |x: f64, y: f64| ALOFT + dvec3(x, y, 0.1);
    let blade = Action::Triangle(Triangle {
        a: level(0.6, -2.0),
        b: level(0.6, 2.0),
        c: level(4.0, 0.0),
        damage: 20.0,
    });
    for (action, pieces) in [(everywhere(19.0), 2), (everywhere(20.0), 3), (blade, 3)] {
        let cubes = loose.clone().with(2, action);
        let frame = cubes.run_on(authored(&cubes), 20).frame();
        assert_eq!(frame.totals.pieces, pieces);
        assert_eq!(
            [0, 1, 2, 3].map(|chunk| frame.shows(ChunkId::at(chunk))),
            [true, pieces == 2, pieces == 3, pieces == 3]
        );
    }
}

#[test]
fn a_chunk_inside_one_that_dead_bonds_still_hold_does_not_crumble() {
    let center = ALOFT + DVec3::X;
    let spread = ImpactSpread { center, damage: 100.0, inner_radius: 0.0, outer_radius: 4.0 };
    let cubes = engine(Cubes::row(ALOFT, DVec3::X, 2, material(10.0, 0.0, 100.0)))
        .with(1, Action::ImpactSpread(spread));
    let frame = cubes.run_on(authored_with(&cubes, [1, 2], 0.0), 2).frame();
    assert_eq!(
        [0, 1, 2, 3].map(|chunk| frame.shows(ChunkId::at(chunk))),
        [true, true, false, false]
    );
}

#[test]
#[ignore = "needs O3DE's files in BLASTLAB_TEST_DATA"]
fn the_engines_own_assets_give_the_reference_stresses() {
    let peak = |name: &str, node: usize, impulse: DVec3, iteration_cap: u32| {
        let folder = std::path::PathBuf::from(std::env::var_os("BLASTLAB_TEST_DATA").unwrap());
        let link = crate::project::open_geometry(&folder.join("o3de").join(name)).unwrap();
        let Ok(crate::document::LinkedContent::Fractured(asset, _)) = link.target() else {
            panic!()
        };
        let cubes = Cubes {
            iteration_cap,
            self_weight: true,
            ..engine(Cubes::stack(1, material(100.0, 0.0, 1.0)))
        };
        let run = cubes
            .with(1, blow(asset.node_center(ChunkId::at(node)), impulse))
            .run_on(Asset::clone(asset), 1);
        let highest = run.frame().stress.iter().copied().fold(0.0, f32::max);
        ((asset.support_chunks().len(), asset.bonds().len()), 100.0 * f64::from(highest))
    };
    for (node, stress) in [(0, 68.11), (1, 31.89)] {
        assert_close(&[peak("box_2_chunks.blast", node, DVec3::Z * -100.0, 180).1], &[stress]);
    }
    for (iterations, stress) in
        [(0, 23.25), (1053, 23.25), (1054, 24.84), (18_000, 26.24), (50_000, 26.23)]
    {
        let (counts, found) = peak("cinder_wall_complex.blast", 63, DVec3::Y * 100.0, iterations);
        assert_eq!(counts, (135, 526));
        assert_close(&[found], &[stress]);
    }
}
