//! Hollowed solids, and the openings that collision hulls leave free.

use glam::{DQuat, DVec3, dvec3};

use super::{meshes::assert_near, models::*, validator::assert_valid};
use crate::*;

fn hollowed(parts: &[Soup], wall: f64, chunks: u32, seed: u64) -> Asset {
    let import = Import { hollow: Some(wall), ..Import::default() };
    let asset = Fracture::new(Pattern::Voronoi, chunks).of_mesh(
        &mesh(parts),
        &import,
        seed,
        &Progress::default(),
    );
    asset.inspect(assert_valid).unwrap()
}

#[test]
fn a_block_becomes_a_shell_of_the_thickness_whichever_way_it_is_turned() {
    for (seed, scale, chunks, angle) in
        [(1, 1.0, 1, 0.0), (2, 1.0, 60, 0.5), (3, 20.0, 200, 0.0), (4, 0.1, 25, 1.0)]
    {
        let turned = |triangle: [DVec3; 3]| {
            triangle.map(|corner| DQuat::from_rotation_z(angle) * corner * scale)
        };
        let block = cuboid([0.0; 3], [6.0, 4.0, 3.0]).into_iter().map(turned).collect();
        let asset = hollowed(&[block], 0.25 * scale, chunks, seed);
        assert_near(asset.volume() / scale.powi(3), 6.0 * 4.0 * 3.0 - 5.5 * 3.5 * 2.5, 1e-3);
        assert_eq!(asset.piece_count(), 1);
    }
}

#[test]
fn what_stands_inside_stays_solid_and_what_is_thin_is_not_holed() {
    let house = cuboid([0.0; 3], [5.0, 4.0, 3.0]);
    let table = cuboid([2.0, 2.0, 0.1], [3.0, 3.0, 1.0]);
    let shell = 60.0 - 4.8 * 3.8 * 2.8;
    assert_near(hollowed(&[house.clone(), table.clone()], 0.1, 40, 1).volume(), shell + 0.9, 1e-3);
    assert_near(
        hollowed(&[[house.clone(), table.clone()].concat()], 0.1, 40, 2).volume(),
        shell + 0.9,
        1e-3,
    );
    let fence = cuboid([5.0, 0.0, 0.0], [9.0, 0.15, 2.0]);
    assert_near(hollowed(&[house.clone(), fence], 0.1, 40, 3).volume(), shell + 1.2, 1e-3);

    // A room's walls go behind its faces.
    let room = hollowed(&[inside_out(house), table], 0.1, 40, 4);
    assert_near(room.volume(), 5.2 * 4.2 * 3.2 - 60.0 + 0.9, 1e-3);
}

#[test]
fn a_curved_solid_is_hollowed_like_a_smaller_copy_of_it() {
    let outer = torus(3.0, 1.0);
    let inner = torus(3.0, 0.8);
    assert_near(
        hollowed(std::slice::from_ref(&outer), 0.2, 50, 1).volume(),
        volume_of(&outer) - volume_of(&inner),
        0.03,
    );
}

/// How near any hull comes to the line from `start` to `end`.
fn clearance(asset: &Asset, [start, end]: [DVec3; 2]) -> f64 {
    let points = (0..=40).map(|step| start.lerp(end, f64::from(step) / 40.0));
    let nearest = |point| {
        asset
            .support_chunks()
            .iter()
            .filter_map(move |chunk| chunk.shape().distance_within(point, 9.0))
    };
    points.flat_map(nearest).fold(f64::MAX, f64::min)
}

#[test]
fn hulls_stay_out_of_a_window_and_a_tube_at_any_count_and_seed() {
    // Four blocks round a window of 0.6 m, each by its lower left and its upper right corner.
    let blocks = [
        ([-2.0, 0.0], [-0.3, 3.0]),
        ([0.3, 0.0], [2.0, 3.0]),
        ([-0.3, 0.0], [0.3, 1.2]),
        ([-0.3, 1.8], [0.3, 3.0]),
    ];
    let wall: Soup = blocks
        .into_iter()
        .flat_map(|([x0, z0], [x1, z1])| cuboid([x0, -0.15, z0], [x1, 0.15, z1]))
        .collect();
    let ring = torus(1.0, 0.4);
    for (seed, chunks) in (1..).zip([1, 2, 5, 12, 40, 100, 100, 100, 300]) {
        let through_wall = [dvec3(0.0, -0.3, 1.5), dvec3(0.0, 0.3, 1.5)];
        let found = clearance(
            &cut(std::slice::from_ref(&wall), Pattern::Voronoi, chunks, seed),
            through_wall,
        );
        assert!(found > 0.3 - 0.07, "{found} in a wall of {chunks}");
        let found = clearance(
            &cut(std::slice::from_ref(&ring), Pattern::Voronoi, chunks, seed),
            [DVec3::ZERO, DVec3::Z],
        );
        assert!(found > 0.588 - 0.07, "{found} in a ring of {chunks}");
    }
}

#[test]
fn thick_walls_leave_a_small_cavity() {
    let cube = mesh(&[cuboid([0.0; 3], [10.0; 3])]);
    let import = Import { hollow: Some(4.0), ..Import::default() };
    let asset = Fracture::new(Pattern::Voronoi, 10).of_mesh(&cube, &import, 1, &Default::default());
    assert_near(asset.unwrap().volume(), 1000.0 - 8.0, 1e-6);
}
