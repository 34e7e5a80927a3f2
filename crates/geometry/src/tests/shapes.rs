//! Convex solids, and the built-in shapes that are made of them.

use std::collections::BTreeSet;

use glam::{DMat3, DVec3, dvec3};

use super::{
    anchored_area, centroids_of, chunks_of, meshes::assert_near, validator::assert_valid,
    volume_of_part,
};
use crate::*;

/// The patterns that the samples use.
const USUAL_PATTERNS: [Pattern; 2] = [Pattern::Voronoi, Pattern::Bricks];

fn recipe(shape: Shape, pattern: Pattern, chunks: u32) -> BuiltIn {
    BuiltIn::new(shape, Fracture::new(pattern, chunks))
}

/// Every shape in each of the usual patterns.
fn every_kind(chunks: u32) -> impl Iterator<Item = BuiltIn> {
    Shape::ALL
        .into_iter()
        .flat_map(move |shape| USUAL_PATTERNS.map(|pattern| recipe(shape, pattern, chunks)))
}

#[test]
fn a_box_has_its_textbook_mass_properties() {
    let solid = Solid::cuboid(Bounds { min: dvec3(1.0, 1.0, 1.0), max: dvec3(3.0, 4.0, 5.0) });
    let found = solid.mass_properties();
    assert!((found.mass - 24.0).abs() < 1e-12);
    assert!(found.center.abs_diff_eq(dvec3(2.0, 2.5, 3.0), 1e-12));
    // m (b² + c²) / 12 about each axis.
    assert!(found.inertia.abs_diff_eq(DMat3::from_diagonal(dvec3(50.0, 40.0, 26.0)), 1e-10));
}

#[test]
fn a_cut_through_three_corners_leaves_a_sixth_of_a_cube() {
    let cube = Solid::cuboid(Bounds { min: DVec3::ZERO, max: DVec3::ONE });
    let plane = Plane::through(DVec3::X, DVec3::ONE.normalize());
    let corner = cube.clipped([plane]).unwrap();
    assert_eq!(corner.faces.len(), 4);
    assert!((corner.mass_properties().mass - 1.0 / 6.0).abs() < 1e-12);
}

#[test]
#[ignore = "a long sweep"]
fn chunks_fill_the_shape_and_hold_together() {
    let others = Shape::ALL.into_iter().zip(Pattern::ALL[1..5].iter().cycle());
    let others = others.map(|(shape, &pattern)| recipe(shape, pattern, 120));
    for (seed, recipe) in (0..).zip(every_kind(150).chain(others)) {
        let asset = recipe.build(seed, &Progress::default()).unwrap();
        let blocks = recipe.shape.blocks(recipe.size);
        let volume: f64 = blocks.iter().map(|block| block.solid.mass_properties().mass).sum();
        assert_valid(&asset);
        assert_eq!(Anchors::of(&asset), Anchors::base(), "{recipe:?}");
        assert!((asset.volume() / volume - 1.0).abs() < 1e-6, "{recipe:?}");
        assert!(asset.bounds().size().abs_diff_eq(recipe.size, 1e-6), "{recipe:?}");
        assert_eq!(asset.piece_count(), 1, "{recipe:?}");
        assert!(asset.bonds().iter().any(|bond| bond.other.is_none()), "{recipe:?}");
    }
}

#[test]
#[ignore = "a long sweep"]
fn the_chunk_count_is_near_the_one_asked_for() {
    for recipe in every_kind(400).chain(every_kind(1500)) {
        let made = recipe.build(1, &Progress::default()).unwrap().support_chunks().len() as f64;
        assert!((made / f64::from(recipe.chunks) - 1.0).abs() < 0.2, "{made} for {recipe:?}");
    }
}

#[test]
fn bricks_reach_the_count_where_one_more_leaf_would_double_it() {
    for (depth, chunks) in [(0.25, 2000), (0.25, 2300), (0.5, 500), (1.0, 130), (0.25, 7)] {
        let wall = BuiltIn {
            size: dvec3(6.0, depth, 3.0),
            ..recipe(Shape::Wall, Pattern::Bricks, chunks)
        };
        let made = wall.build(1, &Progress::default()).unwrap().support_chunks().len() as f64;
        assert!((made / f64::from(chunks) - 1.0).abs() < 0.2, "{made} for {wall:?}");
    }
}

#[test]
fn bonds_lie_on_both_their_chunks() {
    for pattern in USUAL_PATTERNS {
        let asset = recipe(Shape::Wall, pattern, 200).build(7, &Progress::default()).unwrap();
        for bond in asset.bonds() {
            for chunk in bond.chunks() {
                assert!(
                    asset.chunk(chunk).shape().distance_within(bond.centroid, 1e-6).is_some(),
                    "{bond:?}"
                );
            }
            assert!(bond.normal.dot(bond.centroid - asset.chunk(bond.chunk).centroid()) > 0.0);
        }
    }
}

#[test]
fn anchors_cover_the_footprint() {
    // The ground holds what is within 0.4 % of the wall's height of 3 m.
    let top_of_foot = Plane { normal: DVec3::Z, offset: 0.012 };
    let shadow_of_foot = |solid: &Solid| -> f64 {
        let foot = solid.clipped([top_of_foot]).unwrap();
        foot.faces.iter().map(|face| face.area() * face.plane.normal.z.max(0.0)).sum()
    };
    for seed in 5..=7 {
        let wall =
            |pattern| recipe(Shape::Wall, pattern, 200).build(seed, &Progress::default()).unwrap();
        assert_near(anchored_area(&wall(Pattern::Bricks)), 6.0 * 0.25, 1e-9);

        // Where cuts lean, the shadows of neighbours overlap, and add up to more than the footprint.
        let asset = wall(Pattern::Voronoi);
        let mut on_the_ground = 0.0;
        for bond in asset.bonds().iter().filter(|bond| bond.other.is_none()) {
            let Chunk { solids, surface, .. } = asset.chunk(bond.chunk);
            let soles = surface.outside().filter(|polygon| polygon.plane.normal.z < -0.5);
            on_the_ground += soles.map(|polygon| surface.face_of(polygon).area()).sum::<f64>();
            // A chunk that has taken in a crumb has several solids, whose shadows can overlap too.
            if let [solid] = &solids[..] {
                assert_near(bond.area, shadow_of_foot(solid), 1e-6);
            }
        }
        assert_near(on_the_ground, 6.0 * 0.25, 1e-9);
    }
}

#[test]
fn the_seed_alone_decides_the_pattern() {
    for pattern in USUAL_PATTERNS {
        let centroids = |seed| {
            centroids_of(
                &recipe(Shape::Wall, pattern, 60).build(seed, &Progress::default()).unwrap(),
            )
        };
        assert_eq!(centroids(3), centroids(3));
        assert_ne!(centroids(3), centroids(4));
    }
}

#[test]
#[ignore = "a long sweep"]
fn extreme_proportions_still_give_one_sound_piece() {
    let long = *BuiltIn::SIDE.end();
    let thin = long / BuiltIn::MAX_ASPECT;
    for corner in 0..8 {
        let size = DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { thin } else { long }));
        for recipe in every_kind(1).chain(every_kind(50)) {
            let recipe = BuiltIn { size, ..recipe };
            let asset = recipe.build(2, &Progress::default()).unwrap();
            assert_eq!(asset.piece_count(), 1, "{recipe:?}");
            assert!(asset.bounds().size().cmplt(size + 1e-3 * long).all(), "{recipe:?} has grown");
            assert!(
                asset.support_chunks().len() < 500,
                "{} for {recipe:?}",
                asset.support_chunks().len()
            );
            assert!(
                asset.support_chunks().iter().all(|chunk| chunk.centroid().is_finite()),
                "{recipe:?}"
            );
        }
    }
}

#[test]
fn a_wall_is_cut_straight_through_into_even_chunks() {
    for seed in 1..=3 {
        let asset =
            recipe(Shape::Wall, Pattern::Voronoi, 400).build(seed, &Progress::default()).unwrap();
        let chunks = asset.support_chunks();
        let count = chunks.len() as f64;

        // A prism has its centroid in the middle of the wall, and a wedge does not.
        let wedges = chunks.iter().filter(|chunk| chunk.centroid().y.abs() > 0.05 * 0.25).count();
        assert!((wedges as f64) < 0.03 * count, "{wedges} wedges, seed {seed}");

        // The areas of Voronoi cells round purely random points vary by 0.53 of their mean.
        let mean = asset.volume() / count;
        let variance =
            chunks.iter().map(|chunk| (chunk.volume() / mean - 1.0).powi(2)).sum::<f64>() / count;
        assert!(variance.sqrt() < 0.4, "{}, seed {seed}", variance.sqrt());
        assert!(chunks.iter().all(|chunk| chunk.volume() > 0.1 * mean), "seed {seed}");
    }
}

#[test]
fn a_part_gets_chunks_by_its_volume_and_its_fineness() {
    let asset = recipe(Shape::Sedan, Pattern::Voronoi, 500).build(1, &Progress::default()).unwrap();
    let mean_volume = |part| volume_of_part(&asset, part) / chunks_of(&asset, part).len() as f64;
    // The bumpers are five times as fine as the frame.
    assert!((3.5..7.0).contains(&(mean_volume(1) / mean_volume(3))));
}

#[test]
fn the_towers_bricks_run_along_each_of_its_walls() {
    let asset = recipe(Shape::Tower, Pattern::Bricks, 500).build(1, &Progress::default()).unwrap();
    let shaft = chunks_of(&asset, 0);
    for along in 0..2 {
        // The bricks in the middle of the two walls that run along this axis.
        let bricks = shaft.iter().filter(|brick| brick.centroid()[along].abs() < 0.4);
        let joints: BTreeSet<i64> =
            bricks.clone().map(|brick| (brick.bounds.min[along] * 1e3) as i64).collect();
        // In stack bond every course would have the same few joints.
        assert!(joints.len() > 15, "{joints:?}");
        for brick in bricks {
            assert!((brick.bounds.size()[1 - along] - 0.36).abs() < 1e-6);
        }
    }
}

#[test]
fn a_seed_gives_the_chunks_that_release_0_1_gave() {
    // The expected counts are what that release's `info` says of the samples, less their anchors.
    let chunks_and_inner_bonds = |recipe: BuiltIn| {
        let asset = recipe.build(1, &Progress::default()).unwrap();
        (asset.support_chunks().len(), asset.bonds().len() - asset.anchor_count())
    };
    assert_eq!(
        chunks_and_inner_bonds(recipe(Shape::Wall, Pattern::Voronoi, 400)),
        (400, 1142 - 24)
    );
    assert_eq!(
        chunks_and_inner_bonds(recipe(Shape::Bridge, Pattern::Voronoi, 500)),
        (500, 2364 - 34)
    );
}
