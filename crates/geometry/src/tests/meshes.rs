//! What must hold of any fractured mesh, tried on generated ones.

use std::f64::consts::{PI, TAU};

use blastlab_runtime::ChunkId;
use glam::{DVec3, IVec3, dvec3, ivec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{anchored_area, centroids_of, models::*, validator::assert_valid, volume_of_part};
use crate::*;

fn unit_cube() -> Soup {
    cuboid([0.0; 3], [1.0; 3])
}

/// The area of all polygons that are drawn as `slot`.
fn area(asset: &Asset, slot: MaterialSlot) -> f64 {
    let of_chunk = |Chunk { surface, .. }: &Chunk| -> f64 {
        let polygons = surface.polygons.iter().filter(|polygon| polygon.slot == slot);
        polygons.map(|polygon| surface.face_of(polygon).area()).sum()
    };
    asset.support_chunks().iter().map(of_chunk).sum()
}

/// `tolerance` is a share of the expected value.
#[track_caller]
pub(super) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "found {found}, expected {expected}");
}

/// Asserts that every pattern makes a sound asset of `parts`, with this volume and this many loose pieces.
#[track_caller]
fn assert_solid(parts: &[Soup], volume: f64, pieces: usize) {
    for pattern in Pattern::ALL {
        let asset = cut(parts, pattern, 30, 1);
        assert_near(asset.volume(), volume, 0.002);
        assert_eq!(asset.piece_count(), pieces, "{pattern:?}");
        assert_sound(&asset);
    }
}

/// Asserts that the asset is valid, and that no hull reaches into another chunk's or into the ground.
#[track_caller]
fn assert_sound(asset: &Asset) {
    let size = asset.bounds().size().max_element();
    assert_valid(asset);
    for (index, chunk) in asset.support_chunks().iter().enumerate() {
        let corners: Vec<DVec3> = chunk.solids.iter().flat_map(Solid::corners).collect();
        for (other_index, other) in asset.support_chunks().iter().enumerate() {
            if other_index == index {
                continue;
            }
            assert!(
                corners
                    .iter()
                    .all(|&corner| other.shape().distance_within(corner, -1e-5 * size).is_none())
            );
        }
        assert!(corners.iter().all(|corner| corner.z > -1e-5 * size));
    }
}

#[test]
fn closed_shapes_keep_their_volume_surface_and_extents_in_every_pattern() {
    let mut random = Pcg64::seed_from_u64(4);
    for (seed, pattern) in (0..18).zip(Pattern::ALL.into_iter().cycle()) {
        let soup = blob(&mut random);
        let chunks = random.random_range(5..120);
        let asset = cut(std::slice::from_ref(&soup), pattern, chunks, seed);
        assert_near(asset.volume(), volume_of(&soup), 1e-4);
        let surface = soup.iter().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert_near(area(&asset, MaterialSlot::Bare), surface, 1e-3);
        assert_near(asset.support_chunks().len() as f64, chunks.into(), 0.2);
        assert!(asset.bounds().size().abs_diff_eq(Bounds::around(soup.concat()).size(), 1e-3));
        // Only slivers go without a bond, and each place has two faces.
        assert_near(
            asset.bonds().iter().map(|bond| 2.0 * bond.area).sum(),
            area(&asset, MaterialSlot::Interior),
            0.02,
        );
        assert_eq!(asset.piece_count(), 1);
        assert_sound(&asset);
    }
}

#[test]
fn a_hole_stays_open_to_the_eye_and_to_collisions() {
    for chunks in [1, 3, 40] {
        let asset = cut(&[torus(2.0, 0.5)], Pattern::Voronoi, chunks, 1);
        assert_eq!(asset.support_chunks().len(), chunks as usize);
        let through = Ray { origin: dvec3(0.01, 0.02, 5.0), direction: DVec3::NEG_Z };
        for chunk in asset.support_chunks() {
            assert!(chunk.surface.cast(through).is_none());
            assert!(chunk.shape().distance_within(DVec3::Z / 2.0, 0.5).is_none());
        }
    }
}

#[test]
fn islands_in_one_cell_are_chunks_of_their_own_with_no_bond() {
    let apart = [unit_cube(), cuboid([1.1, 0.0, 0.0], [2.1, 1.0, 1.0])].concat();
    let asset = cut(&[apart], Pattern::Voronoi, 1, 1);
    assert_eq!((asset.support_chunks().len(), asset.bonds().len()), (2, 0));
}

#[test]
fn overlapping_and_doubled_shells_count_once() {
    assert_solid(&[[unit_cube(), cuboid([0.5; 3], [1.5; 3])].concat()], 1.875, 1);
    assert_solid(&[[unit_cube(), unit_cube()].concat()], 1.0, 1);
}

#[test]
fn open_shells_are_closed() {
    assert_solid(&[unit_cube()[2..].to_vec()], 1.0, 1);
    assert_solid(&[unit_cube()[..8].to_vec()], 1.0, 1);
    assert_solid(&[[&unit_cube()[2..4], &unit_cube()[6..]].concat()], 1.0, 1);
}

#[test]
fn faces_with_cracks_between_them_make_one_solid() {
    let nudged = |(index, triangle): (usize, [DVec3; 3])| {
        triangle.map(|corner| corner + 1e-5 * (index / 2) as f64)
    };
    assert_solid(&[unit_cube().into_iter().enumerate().map(nudged).collect()], 1.0, 1);
}

#[test]
fn inside_out_shells_are_solid_unless_they_are_cavities() {
    let mut mixed = unit_cube();
    mixed[3].swap(0, 1);
    mixed[8].swap(0, 1);
    assert_solid(&[mixed], 1.0, 1);
    assert_solid(
        &[[unit_cube(), inside_out(cuboid([0.5; 3], [1.4; 3]))].concat()],
        1.0 + 0.729 - 0.125,
        1,
    );
    let hollow = [unit_cube(), inside_out(cuboid([0.25; 3], [0.75; 3]))].concat();
    assert_solid(std::slice::from_ref(&hollow), 0.875, 1);
    assert_solid(&[inside_out(hollow)], 0.875, 1);
}

#[test]
fn boxes_that_share_a_face_are_bonded_and_those_that_share_an_edge_are_not() {
    assert_solid(&[[unit_cube(), cuboid([1.0, 0.0, 0.0], [2.0, 1.0, 1.0])].concat()], 2.0, 1);
    assert_solid(&[[unit_cube(), cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0])].concat()], 2.0, 2);
}

#[test]
fn sheets_get_a_hundredth_of_their_length_as_thickness() {
    let pane = surface(3, |u, v| dvec3(2.0 * u, 0.0, v));
    assert_solid(std::slice::from_ref(&pane), 2.0 * 0.02, 1);
    assert_solid(&[[pane.clone(), inside_out(pane)].concat()], 2.0 * 0.02, 1);
    let arch = surface(24, |u, v| dvec3((u - 0.5).sin(), (u - 0.5).cos(), v));
    let asset = cut(&[arch], Pattern::Radial, 40, 1);
    assert_near(asset.volume(), 0.01, 0.02);
    assert_eq!(asset.piece_count(), 1);
}

#[test]
fn parts_keep_their_chunks_and_are_bonded_where_they_touch() {
    let set_in = cuboid([0.8, 0.25, 0.25], [1.3, 0.75, 0.75]);
    let nearly_on_top = cuboid([0.0, 0.0, 1.0002], [0.5, 0.5, 1.5002]);
    let floating = cuboid([-0.6, 0.0, 0.3], [-0.1, 0.5, 0.8]);
    let asset = cut(&[unit_cube(), set_in, nearly_on_top, floating], Pattern::Voronoi, 40, 2);
    let part_of = |chunk: ChunkId| asset.chunk(chunk).part.index();
    for (part, volume) in [0.95, 0.125, 0.125, 0.125].into_iter().enumerate() {
        assert_near(volume_of_part(&asset, part), volume, 0.01);
    }
    let to_the_top = asset
        .bonds()
        .iter()
        .filter(|bond| bond.chunks().filter(|&id| part_of(id) == 2).count() == 1);
    assert_near(to_the_top.map(|bond| bond.area).sum(), 0.25, 0.03);
    let floating = Anchors::base().apply(&asset).floating_pieces();
    assert!(floating.len() == 1 && floating[0].iter().all(|&chunk| part_of(chunk) == 3));
    assert_sound(&asset);
}

#[test]
fn one_surface_in_two_parts_is_one_solid_of_both() {
    let ring = torus(2.0, 0.5);
    let (left, right) = ring.split_at(200);
    let asset = cut(&[left.to_vec(), right.to_vec()], Pattern::Voronoi, 60, 1);
    assert_near(asset.volume(), volume_of(&ring), 1e-4);
    assert_near(volume_of_part(&asset, 0), volume_of(&ring) * 200.0 / 512.0, 0.15);
}

#[test]
fn each_pattern_has_its_own_look() {
    let slab = [cuboid([0.0; 3], [4.0, 0.1, 3.0])];
    let focus = dvec3(0.0, 0.0, 1.5);
    for pattern in [Pattern::Clustered, Pattern::Radial] {
        let asset = cut(&slab, pattern, 200, 1);
        // The circle is 6.5 % of the slab.
        let near =
            asset.support_chunks().iter().filter(|chunk| chunk.centroid().distance(focus) < 0.5);
        assert!(near.count() > 50, "{pattern:?}");
    }
    let total_size = |pattern| {
        cut(&slab, pattern, 200, 1)
            .support_chunks()
            .iter()
            .map(|chunk| chunk.bounds.size())
            .sum::<DVec3>()
    };
    let [even, splinters, bricks] =
        [Pattern::Voronoi, Pattern::Splinters, Pattern::Bricks].map(total_size);
    assert_near(even.x, even.z, 0.15);
    assert!(splinters.x > 3.0 * splinters.z);
    assert_near(bricks.x, 2.2 * bricks.z, 0.15);
}

#[test]
fn the_seed_alone_decides_the_chunks_of_a_mesh() {
    for pattern in Pattern::ALL {
        let centroids = |seed| centroids_of(&cut(&[torus(2.0, 0.7)], pattern, 30, seed));
        assert_eq!(centroids(3), centroids(3));
        assert_ne!(centroids(3), centroids(4));
    }
}

#[test]
fn size_up_and_front_stand_a_mesh_up() {
    let mesh = mesh(&[cuboid([0.0; 3], [1.0, 2.0, 4.0]), cuboid([0.0, 0.0, 4.0], [1.0, 1.0, 5.0])]);
    let import = Import {
        size: Some(10.0),
        up: Some(Axis::PlusY),
        front: Some(Axis::PlusZ),
        ..Import::default()
    };
    let asset = Fracture::new(Pattern::Voronoi, 2)
        .of_mesh(&mesh, &import, 1, &Progress::default())
        .unwrap();
    assert!(asset.bounds().size().abs_diff_eq(dvec3(2.0, 10.0, 4.0), 1e-6));
    let nose = asset.support_chunks().iter().find(|chunk| chunk.part.index() == 1).unwrap();
    assert!(nose.centroid().abs_diff_eq(dvec3(0.0, -4.0, 1.0), 1e-6));
    let without = Import { leave_out: vec!["Part 1".to_owned()], ..import };
    assert!(without.size_of(&mesh).abs_diff_eq(dvec3(2.5, 10.0, 5.0), 1e-9));
}

#[test]
fn anchors_follow_the_plane_and_the_picks() {
    let asset = cut(&[cuboid([0.0; 3], [2.0, 1.0, 3.0])], Pattern::Voronoi, 60, 1);
    let footprint = |anchors: &Anchors| anchored_area(&anchors.apply(&asset));
    assert_near(footprint(&Anchors::base()), 2.0, 0.03);
    let mut anchors = Anchors {
        plane: Some(AnchorPlane { side: Axis::PlusX, depth: 0.0 }),
        ..Anchors::default()
    };
    assert_near(footprint(&anchors), 3.0, 0.03);
    for original in [Anchors::base(), Anchors::default(), anchors.clone()] {
        let anchored = original.apply(&asset);
        let again = Anchors::of(&anchored).apply(&anchored);
        assert!(asset.support_ids().all(|id| again.is_anchor(id) == anchored.is_anchor(id)));
    }

    // Toggling a chunk changes that chunk alone, and toggling it back restores the anchors.
    let before = anchors.clone();
    for chunk in asset.support_ids() {
        let was = anchors.apply(&asset);
        anchors.set(&was, &[chunk].into(), !was.is_anchor(chunk));
        let now = anchors.apply(&asset);
        assert!(
            asset.support_ids().all(|id| (now.is_anchor(id) != was.is_anchor(id)) == (id == chunk))
        );
        anchors.set(&now, &[chunk].into(), was.is_anchor(chunk));
        assert_eq!(anchors, before);
    }
}

#[test]
fn a_cancelled_fracture_stops() {
    let progress = Progress::default();
    progress.cancel();
    let result = Fracture::new(Pattern::Voronoi, 50).of_mesh(
        &mesh(&[unit_cube()]),
        &Import::default(),
        1,
        &progress,
    );
    assert_eq!(result.err(), Some(FractureError::Cancelled));
    for pattern in Pattern::ALL {
        let result = BuiltIn::new(Shape::Tower, Fracture::new(pattern, 50)).build(1, &progress);
        assert_eq!(result.err(), Some(FractureError::Cancelled));
    }
}

#[test]
fn normals_uvs_colours_and_slots_survive_the_cutting_and_the_standing_up() {
    // A ball's normals, and UVs and slots that follow from the place, in a file with Y up.
    let cube = cuboid([-1.0; 3], [1.0; 3]);
    let ball = surface(10, |u, v| {
        let around = u * TAU;
        let down = v * PI;
        dvec3(around.cos() * down.sin(), around.sin() * down.sin(), -down.cos())
    });
    for (soup, pattern) in [cube.clone(), inside_out(cube), ball].into_iter().zip(Pattern::ALL) {
        let mut mesh = mesh(&[soup]);
        let shading = |(index, triangle): (u32, &mut MeshTriangle)| {
            let corners = triangle.corners;
            triangle.shading = Some(index);
            Shading {
                normals: corners.map(|corner| corner.as_vec3()),
                uvs: Some(corners.map(|DVec3 { x, y, z }| glam::dvec2(x + 2.0 * y, z).as_vec2())),
                tints: corners.map(|corner| Tint::of((corner.as_vec3() / 2.0 + 0.5).extend(1.0))),
                drawn_as: MaterialSlot::Source(index),
                ..Shading::flat(corners)
            }
        };
        mesh.shadings = (0..).zip(&mut mesh.triangles).map(shading).collect();
        let import = Import { size: Some(6.0), up: Some(Axis::PlusY), ..Import::default() };
        let asset =
            Fracture::new(pattern, 12).of_mesh(&mesh, &import, 1, &Progress::default()).unwrap();
        let mut areas = vec![0.0; mesh.triangles.len()];
        for Chunk { surface, .. } in asset.support_chunks() {
            for polygon in
                surface.outside().filter(|polygon| surface.face_of(polygon).area() > 1e-6)
            {
                let MaterialSlot::Source(slot) = polygon.slot else {
                    panic!("{polygon:?} has lost its look")
                };
                areas[slot as usize] += surface.face_of(polygon).area() / 9.0;
                for (corner, point) in
                    surface.corners_of(polygon).iter().zip(surface.points_of(polygon))
                {
                    let out = (point - asset.bounds().center()).as_vec3() / 3.0;
                    assert!(corner.normal.distance(out.normalize()) < 1e-3, "{corner:?} at {out}");
                    assert!(corner.uv.distance(glam::vec2(out.x + 2.0 * out.z, -out.y)) < 1e-3);
                    assert!((corner.tint.color().x - (out.x / 2.0 + 0.5)).abs() < 1e-3);
                }
            }
            // Each position of a closed surface is on several polygons.
            let corners: usize =
                surface.polygons.iter().map(|polygon| surface.corners_of(polygon).len()).sum();
            assert!(corners >= 2 * surface.positions.len());
        }
        for (area, triangle) in areas.iter().zip(&mesh.triangles) {
            assert!((area - triangle.area_vector().length()).abs() < 1e-4);
        }
    }
}

#[test]
fn a_mesh_with_every_triangle_twice_is_a_solid_if_closed_and_a_sheet_if_open() {
    let two_sided = |soup: Soup| [soup.clone(), inside_out(soup)].concat();
    assert_solid(&[two_sided(unit_cube())], 1.0, 1);
    // Five sides of 1 m², at a hundredth of its length.
    let open = cut(&[two_sided(unit_cube()[2..].to_vec())], Pattern::Voronoi, 20, 1);
    assert_near(open.volume(), 0.05, 0.05);
    assert_eq!(open.piece_count(), 1);
}

#[test]
fn in_a_heap_of_boxes_each_place_belongs_to_the_smallest_that_is_there() {
    for (seed, chunks) in [(0, 5), (1, 40), (2, 150)] {
        // The boxes are on a grid of tenths, so that counting its cells gives each part's volume.
        let mut random = Pcg64::seed_from_u64(seed);
        let mut boxes = Vec::new();
        for length in 3..7 {
            for depth in 7..10 {
                let min = IVec3::from(std::array::from_fn(|_| random.random_range(0..6)));
                boxes.push([min, min + ivec3(length, depth, 11)]);
            }
        }
        let mut expected = vec![0.0; boxes.len()];
        for cell in (0..8000).map(|index| ivec3(index % 20, index / 20 % 20, index / 400)) {
            let smallest = (0_usize..)
                .zip(&boxes)
                .filter(|&(_, &[min, max])| cell.cmpge(min).all() && cell.cmplt(max).all())
                .min_by_key(|&(_, &[min, max])| (max - min).element_product());
            if let Some((part, _)) = smallest {
                expected[part] += 0.001;
            }
        }

        let in_metres = |corner: IVec3| (corner.as_dvec3() / 10.0).to_array();
        let parts: Vec<Soup> =
            boxes.iter().map(|&[min, max]| cuboid(in_metres(min), in_metres(max))).collect();
        let asset = cut(&parts, Pattern::Voronoi, chunks, seed);
        assert_near(asset.volume(), expected.iter().sum(), 1e-4);
        for (part, expected) in expected.into_iter().enumerate() {
            let found = volume_of_part(&asset, part);
            assert!((found - expected).abs() < 0.002, "part {part}: {found}, not {expected}");
        }
    }
}

#[test]
fn finely_divided_shells_keep_their_volume_and_lose_what_is_buried() {
    let ball = |center: DVec3| {
        surface(60, move |round, up| {
            let turn = TAU * round;
            let rise = PI * (up - 0.5);
            center + dvec3(turn.cos() * rise.cos(), turn.sin() * rise.cos(), rise.sin())
        })
    };
    let one = volume_of(&ball(DVec3::ZERO)).abs();
    // Two balls of radius 1, a radius apart, share 5/16 of one's volume.
    for (soup, volume) in [
        (ball(DVec3::ZERO), one),
        ([ball(DVec3::ZERO), ball(DVec3::X)].concat(), one * 27.0 / 16.0),
    ] {
        let asset = cut(&[soup], Pattern::Voronoi, 8, 1);
        assert_near(asset.volume(), volume, 2e-3);
        assert_sound(&asset);
    }
}
