//! Gravity and wind.

use super::*;
use crate::{document::Wind, sim::stand_of};

fn heavy_stack(min: f32) -> Cubes {
    Cubes { self_weight: true, ..Cubes::stack(3, material(5000.0, min, 1000.0)) }
}

fn wind(direction: DVec3, speed: f64, ticks: u32) -> Action {
    Action::Wind(Wind { direction, speed, duration: Tick(ticks).seconds() })
}

#[test]
fn each_bond_takes_the_weight_above_it_every_tick() {
    assert_close(&heavy_stack(0.0).lost(1), &[490.5, 327.0, 163.5]);
    assert_close(&heavy_stack(0.0).lost(2), &[981.0, 654.0, 327.0]);
}

#[test]
fn gravity_does_not_depend_on_the_iteration_setting() {
    assert_close(&Cubes { iteration_cap: 0, ..heavy_stack(0.0) }.lost(1), &[490.5, 327.0, 163.5]);
}

#[test]
fn a_load_under_the_minimum_threshold_stands_for_ever() {
    let simulation = heavy_stack(500.0).run(36_000);
    assert_eq!(simulation.totals().mean_health, 1.0);
    let load: Vec<f64> = simulation
        .asset()
        .bond_ids()
        .map(|bond| simulation.frame().load_share(bond).into())
        .collect();
    assert_close(&load, &[0.981, 0.654, 0.327]);
}

#[test]
fn without_a_minimum_threshold_the_bottom_bond_breaks_in_tick_11() {
    assert_eq!(heavy_stack(0.0).run(10).totals().bonds_broken, 0);
    let frame = heavy_stack(0.0).run(11).frame();
    assert_eq!((frame.health[0], frame.totals.bonds_broken), (0.0, 1));
}

#[test]
fn a_piece_that_has_come_loose_wears_no_further() {
    assert_eq!(heavy_stack(0.0).lost(11), heavy_stack(0.0).lost(100));
}

#[test]
fn the_load_moves_to_the_bonds_that_are_left() {
    // A cube between two walls puts half of its 163.5 on each, and all on one when the other goes.
    let cube = Cubes::cantilever(1, material(1000.0, 100.0, 1000.0)).anchored(0, DVec3::X);
    let center = ALOFT + DVec3::X / 2.0;
    let cut = ShockWave { center, damage: 1e3, inner_radius: 0.1, outer_radius: 0.1, push: 0.0 };
    let cube = Cubes { self_weight: true, ..cube }.with(5, Action::ShockWave(cut));
    assert_close(&cube.lost(4), &[0.0, 0.0]);
    assert_close(&cube.lost(7), &[327.0, 1000.0]);
}

#[test]
fn wind_pushes_on_the_area_that_a_chunk_shows() {
    let cube = Cubes::stack(1, material(100.0, 0.0, 100.0));
    assert_close(&cube.clone().with(1, wind(DVec3::X, 30.0, 60)).lost(1), &[11.025]);
    let diagonal = cube.with(1, wind(dvec3(1.0, 1.0, 0.0), 30.0, 60));
    assert_close(&diagonal.lost(1), &[11.025 * 2_f64.sqrt()]);
}

#[test]
fn wind_blows_only_for_its_duration() {
    let cube = Cubes::stack(1, material(100.0, 0.0, 100.0)).with(5, wind(DVec3::X, 30.0, 3));
    assert_close(&cube.lost(4), &[0.0]);
    assert_close(&[cube.run(20).totals().damage.by(Source::Wind)], &[3.0 * 11.025]);
}

#[test]
fn wind_and_weight_add_as_vectors() {
    let cube = Cubes { self_weight: true, ..Cubes::stack(1, material(1000.0, 0.0, 1000.0)) };
    assert_close(&cube.with(1, wind(DVec3::X, 90.0, 9)).lost(1), &[163.5_f64.hypot(99.225)]);
}

#[test]
fn a_chunk_is_sheltered_until_the_one_upwind_comes_loose() {
    let posts = Cubes::row(ALOFT, DVec3::X * 3.0, 2, material(20.0, 0.0, 100.0));
    let posts = posts.anchored(0, DVec3::Z).anchored(1, DVec3::Z).with(1, wind(DVec3::X, 30.0, 60));
    assert_close(&posts.lost(2), &[20.0, 0.0]);
    assert_close(&posts.lost(3), &[20.0, 11.025]);
}

#[test]
fn a_part_that_nothing_holds_up_falls_and_one_that_lies_on_something_does_not() {
    use blastlab_runtime::Fate;
    let sturdy = material(1e9, 1e9, 1e9);
    // On the ground, on the plinth with a gap too wide for a bond, and in the air.
    for (center, falls) in [
        (dvec3(3.0, 0.0, 0.5), false),
        (dvec3(0.0, 0.0, 1.501), false),
        (dvec3(3.0, 0.0, 0.6), true),
    ] {
        let mut cubes =
            Cubes { materials: vec![sturdy.clone(); 2], ..Cubes::stack(1, sturdy.clone()) };
        cubes.centers.push(center);
        let fallen = falls.then_some(PartId::at(1));
        assert_eq!(cubes.run(120).totals().fallen, fallen);
        let stand = stand_of(cubes.asset().into(), cubes.setup(0), &Default::default());
        assert_eq!(stand.fate == Fate::Falls { part: PartId::at(1) }, falls);
    }
}

#[test]
fn a_small_part_falls_beside_a_large_one_and_lies_on_top_of_it() {
    for (corner, falls) in [(dvec3(11.0, 0.0, 0.2), true), (dvec3(4.0, 4.0, 10.001), false)] {
        let cube = |min: DVec3, side: f64| {
            Chunk::new(PartId::at(0), vec![Solid::cuboid(Bounds { min, max: min + side })])
        };
        let asset = Asset::new(vec![cube(DVec3::ZERO, 10.0), cube(corner, 1.0)], Vec::new());
        let run = Cubes::stack(1, material(1.0, 0.0, 1.0)).run_on(asset, 60);
        assert_eq!(run.totals().fallen.is_some(), falls);
    }
}
