//! The outline of an asset, and the cover that is left of it.

use std::ops::ControlFlow;

use blastlab_geometry::{
    Fracture, Import, Pattern, Progress,
    test_support::models::{Soup, cuboid, mesh},
};
use glam::DQuat;

use super::*;
use crate::sim::{Keep, Outline, Recording};

fn fractured(soup: Soup, chunks: u32) -> Asset {
    let fracture = Fracture::new(Pattern::Voronoi, chunks);
    fracture.of_mesh(&mesh(&[soup]), &Import::default(), 1, &Progress::default()).unwrap()
}

/// In m².
fn area_of(outline: &Outline) -> f64 {
    outline.blocked_lines().count() as f64 * outline.cell_size().powi(2)
}

fn recorded(cubes: &Cubes, ticks: u32, keep: Keep) -> Recording {
    let go_on = |_: &Recording| ControlFlow::<()>::Continue(());
    Recording::run(cubes.asset().into(), cubes.setup(ticks), keep, go_on).0
}

/// A shock wave that breaks the bonds at one point, and pushes nothing.
fn cut_at(center: DVec3) -> Action {
    let wave = ShockWave { center, damage: 9.0, inner_radius: 0.1, outer_radius: 0.2, push: 0.0 };
    Action::ShockWave(wave)
}

#[test]
fn a_doorway_is_no_part_of_the_outline_however_the_wall_is_turned() {
    // A wall of 4 m by 3 m, less a doorway of 1 m by 2 m.
    let wall = [
        cuboid([-2.0, -0.15, 0.0], [-0.5, 0.15, 2.0]),
        cuboid([0.5, -0.15, 0.0], [2.0, 0.15, 2.0]),
        cuboid([-2.0, -0.15, 2.0], [2.0, 0.15, 3.0]),
    ]
    .concat();
    for degrees in [0.0_f64, 30.0, 90.0, 140.0] {
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        let turned = wall.iter().map(|triangle| triangle.map(|corner| turn * corner)).collect();
        let outline = Outline::of(&fractured(turned, 60));

        assert!(outline.direction().dot(turn * DVec3::Y).abs() > 0.9999, "{degrees}°");
        assert!((area_of(&outline) - 10.0).abs() < 0.15, "{degrees}°: {}", area_of(&outline));
        let in_the_doorway = outline.line_at(outline.columns() / 2, outline.rows() / 3);
        assert_eq!(outline.crossings(in_the_doorway), []);
    }
}

#[test]
fn a_floor_is_seen_from_above() {
    let outline = Outline::of(&fractured(cuboid([0.0; 3], [4.0, 3.0, 0.2]), 30));
    assert_eq!(outline.direction(), DVec3::NEG_Z);
    assert!((area_of(&outline) - 12.0).abs() < 0.15, "{}", area_of(&outline));
}

#[test]
fn each_line_lists_the_chunks_that_a_ray_meets_in_their_order() {
    let asset = fractured(cuboid([-1.0, -0.4, 0.0], [1.0, 0.4, 1.5]), 80);
    let outline = Outline::of(&asset);
    assert_eq!(outline.blocked_lines().count(), outline.columns() * outline.rows());

    for line in outline.blocked_lines().step_by(37) {
        let ray = outline.ray(line);
        let cast = |chunk: ChunkId| Some((chunk, asset.chunk(chunk).surface.cast(ray)?.0));
        let mut expected: Vec<(ChunkId, f64)> = asset.support_ids().filter_map(cast).collect();
        expected.sort_by(|(_, first), (_, second)| first.total_cmp(second));

        let found = outline.crossings(line);
        assert_eq!(found.len(), expected.len(), "line {line}");
        for (crossing, (chunk, distance)) in found.iter().zip(expected) {
            assert_eq!(crossing.chunk, chunk, "line {line}");
            assert!((crossing.distance - distance).abs() < 1e-6, "line {line}");
        }
    }
}

#[test]
fn cover_goes_as_a_piece_falls_out_of_the_outline() {
    // Three of four cubes drop. After 20 ticks they have fallen ½ g t² = 0.545 m of their 1 m.
    let beam =
        Cubes::cantilever(4, material(1.0, 0.0, 9.0)).with(1, cut_at(ALOFT + DVec3::X / 2.0));
    let run = recorded(&beam, 60, Keep::CoverHistory);
    let cover_at = |tick: usize| run.history[tick].cover_left.unwrap();
    assert_eq!([cover_at(0), cover_at(60)], [1.0, 0.25]);
    assert!((cover_at(20) - (0.25 + 0.75 * 0.455)).abs() < 0.02, "{}", cover_at(20));

    let unmeasured = recorded(&beam, 60, Keep::FirstAndLatest);
    assert_eq!(unmeasured.latest().totals.cover_left, None);
    assert_eq!((unmeasured.measure_cover(), unmeasured.latest().hash), (0.25, run.latest().hash));
}

#[test]
fn loose_chunks_give_cover_until_they_fade() {
    let stack = Cubes::stack(2, material(1.0, 0.0, 9.0)).with(1, cut_at(DVec3::Z));
    let resting = recorded(&stack, 90, Keep::FirstAndLatest);
    assert_eq!(resting.latest().totals.mass_loose, 0.5);
    assert!(resting.measure_cover() > 0.97, "{}", resting.measure_cover());

    let debris = DebrisBudget { lifetime: Some(0.2), ..DebrisBudget::default() };
    let faded = recorded(&Cubes { debris, ..stack }, 90, Keep::FirstAndLatest).measure_cover();
    assert!((faded - 0.5).abs() < 0.01, "{faded}");
}
