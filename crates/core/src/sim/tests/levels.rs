//! Chunks that fall into smaller ones, and bonds that cannot break.

use super::*;
use crate::document::Wind;

fn wave(damage: f64) -> Action {
    Action::ShockWave(ShockWave {
        center: ALOFT,
        damage,
        inner_radius: 50.0,
        outer_radius: 60.0,
        push: 0.0,
    })
}

fn stone() -> Material {
    Material { health: 100.0, max_damage_threshold: 1e6, ..Material::new("Stone") }
}

/// The first cube has two halves.
fn halved(cubes: &Cubes) -> Asset {
    let (whole, center) = (cubes.asset(), cubes.centers[0]);
    let half = |side: f64| {
        let mut half = Chunk::new(
            PartId::at(0),
            vec![Solid::cuboid(Bounds::around([
                center - dvec3(0.0, 0.5, 0.5),
                center + dvec3(side, 0.5, 0.5),
            ]))],
        );
        half.parent = Some(ChunkId::at(0));
        half.is_support = false;
        half
    };
    Asset::new([whole.support_chunks(), &[-0.5, 0.5].map(half)].concat(), whole.bonds().to_vec())
}

#[test]
fn a_loose_chunk_falls_apart_once_hits_have_taken_its_health() {
    for rules in [RuleSet::Documented, RuleSet::O3de] {
        let cube = Cubes { rules, ..Cubes::row(ALOFT, DVec3::X, 1, stone()) }
            .with(1, wave(60.0))
            .with(3, wave(60.0));
        assert_eq!(
            [2, 4].map(|ticks| cube.run_on(halved(&cube), ticks).totals().pieces),
            [1, 2],
            "{rules:?}"
        );
    }
}

#[test]
fn a_bonded_chunk_stays_whole_and_a_hit_that_frees_it_can_shatter_it() {
    let pieces = |damage: f64| {
        let beam = Cubes::cantilever(2, stone()).with(1, wave(damage));
        beam.run_on(halved(&beam), 2).totals().pieces
    };
    assert_eq!([99.0, 101.0].map(pieces), [1, 3]);
}

#[test]
fn a_wind_can_blow_after_a_chunk_has_crumbled() {
    let breeze = Action::Wind(Wind { direction: DVec3::Y, speed: 5.0, duration: 1.0 });
    let beam = Cubes::cantilever(2, stone()).with(1, wave(101.0)).with(3, breeze);
    // The two halves and the other cube.
    assert_eq!(beam.run_on(halved(&beam), 10).totals().pieces, 3);
}

#[test]
fn a_chunk_shatters_on_the_ground_if_it_falls_far_enough() {
    // 1000 kg land at 3.1 or at 9.9 m/s, and two halves share the impulse: 1570 or 4950 N·s each.
    let pieces = |height: f64| {
        let cube = Cubes::row(
            DVec3::Z * (0.5 + height),
            DVec3::X,
            1,
            Material { health: 2200.0, ..stone() },
        );
        cube.run_on(halved(&cube), 90).totals().pieces
    };
    assert_eq!([0.5, 5.0].map(pieces), [1, 2]);
}

#[test]
fn unbreakable_chunks_hold_to_each_other_and_the_world_but_not_to_the_rest() {
    for rules in [RuleSet::Documented, RuleSet::O3de] {
        let beam =
            Cubes { rules, self_weight: true, ..Cubes::cantilever(3, stone()) }.with(2, wave(1e6));
        let mut chunks = beam.asset().support_chunks().to_vec();
        chunks[0].is_unbreakable = true;
        chunks[1].is_unbreakable = true;
        let simulation = beam.run_on(Asset::new(chunks, beam.asset().bonds().to_vec()), 30);
        assert_eq!(*simulation.frame().health, [1.0, 1.0, 0.0], "{rules:?}");
    }
}
