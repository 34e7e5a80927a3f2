//! Files that are fractured already.

use glam::DVec3;

use super::{meshes::assert_near, models::*, validator::assert_valid};
use crate::{Progress, *};

fn wall(scale: f64) -> Soup {
    cuboid([-scale, -0.15 * scale, 0.0], [scale, 0.15 * scale, 1.5 * scale])
}

/// Each chunk as a tool saves it, set back by `margin` and in single precision.
fn cells(asset: &Asset, margin: f64) -> Vec<Soup> {
    let rounded = |corners: [DVec3; 3]| corners.map(|corner| corner.as_vec3().as_dvec3());
    let cell = |chunk: &Chunk| {
        let solid = Solid::cuboid(chunk.bounds.grown(1.0))
            .clipped(chunk.surface.polygons.iter().map(|polygon| polygon.plane))
            .unwrap();
        solid.inset(margin).unwrap().faces.iter().flat_map(Face::triangles).map(rounded).collect()
    };
    asset.support_chunks().iter().map(cell).collect()
}

fn refracture(mesh: &Mesh, chunks: usize, bond_distance: Option<f64>) -> Asset {
    let import = Import { bond_distance, ..Import::default() };
    Fracture::new(Pattern::Voronoi, chunks as u32)
        .of_mesh(mesh, &import, 9, &Progress::default())
        .unwrap()
}

#[test]
fn pieces_are_kept_and_bonded_as_they_were_with_or_without_a_margin() {
    for (seed, (scale, count, margin)) in
        (1..).zip([(1.0, 12, 0.0), (1.0, 40, 0.001), (0.25, 20, 0.001), (8.0, 90, 0.001)])
    {
        let first = cut(&[wall(scale)], Pattern::Voronoi, count, seed);
        let pieces = first.support_chunks().len();
        let mesh = mesh(&cells(&first, margin));
        assert_eq!(mesh.piece_count(), Some(pieces));
        for chunks in [1, pieces] {
            let asset = refracture(&mesh, chunks, None);
            assert_valid(&asset);
            assert_eq!((asset.support_chunks().len(), asset.piece_count()), (pieces, 1));
            assert_near(asset.bonds().len() as f64, first.bonds().len() as f64, 0.1);
        }
        assert!(refracture(&mesh, 3 * pieces, None).support_chunks().len() > 2 * pieces);
        assert_eq!(mesh.without_pieces().piece_count(), None);
    }
}

#[test]
fn the_bonding_distance_decides_which_gaps_are_bridged() {
    let blocks = mesh(&[cuboid([0.0; 3], [1.0; 3]), cuboid([1.05, 0.0, 0.0], [3.0, 1.0, 1.0])]);
    let bonds = |distance| {
        Vec::from_iter(refracture(&blocks, 1, distance).bonds().iter().map(|bond| bond.area as f32))
    };
    assert_eq!([None, Some(0.04), Some(0.06)].map(bonds), [vec![], vec![], vec![1.0]]);
}

#[test]
fn the_numbered_parts_of_a_model_are_no_pieces() {
    let leg = |x: f64, y: f64| cuboid([x, y, 0.0], [x + 0.1, y + 0.1, 0.7]);
    let table = [
        leg(0.0, 0.0),
        leg(1.4, 0.0),
        leg(0.0, 0.8),
        leg(1.4, 0.8),
        cuboid([0.0, 0.0, 0.7], [1.5, 0.9, 0.75]),
    ];
    let overlapping = [0.0, 0.5, 1.0]
        .map(|x| cuboid([x, 0.1 * x, 0.1 * x], [x + 1.0, 1.0 - 0.1 * x, 1.0 - 0.1 * x]));
    assert_eq!((mesh(&table).piece_count(), mesh(&overlapping).piece_count()), (None, None));
}

#[test]
fn an_intact_original_is_left_out_and_insides_join_their_outsides() {
    let first = cut(&[wall(1.0)], Pattern::Voronoi, 10, 1);
    let mut soups = vec![wall(1.0)];
    let mut names = vec!["Wall".to_owned()];
    for (number, Chunk { surface, .. }) in first.support_chunks().iter().enumerate() {
        for (is_inside, word) in [(false, "outside"), (true, "inside")] {
            let polygons =
                surface.polygons.iter().filter(|polygon| polygon.neighbour.is_some() == is_inside);
            soups.push(
                polygons
                    .flat_map(|polygon| Vec::from_iter(surface.face_of(polygon).triangles()))
                    .collect(),
            );
            names.push(format!("Wall_{word}.{number:03}"));
        }
    }
    let mut saved = mesh(&soups);
    saved.parts = names.iter().map(|name| MeshPart::drawn(name)).collect();
    let sorted = saved.with_pieces_sorted_out();
    assert_eq!(
        (sorted.parts[0].role, sorted.parts[1].name.as_str()),
        (MeshRole::Original, "Wall_000")
    );
    let asset = refracture(&sorted, 1, None);
    assert_eq!(
        (asset.support_chunks().len(), asset.bonds().len()),
        (first.support_chunks().len(), first.bonds().len())
    );
    assert_near(asset.volume(), 0.9, 1e-6);

    let whole_objects = sorted.by_whole_objects().parts.iter().map(|part| (&part.name, part.role));
    assert!(whole_objects.eq(names.iter().map(|name| (name, MeshRole::Drawn))));
}

#[test]
fn a_piece_that_reaches_round_others_is_no_original() {
    // Four blocks of a chequerboard, and the other four as pieces of their own.
    let block = |[x, y, z]: [f64; 3]| cuboid([x, y, z], [x + 1.0, y + 1.0, z + 1.0]);
    let even = [[0.0; 3], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0]];
    let mut parts = vec![even.into_iter().flat_map(block).collect()];
    parts.extend(even.map(|[x, y, z]| block([1.0 - x, y, z])));
    assert!(
        mesh(&parts).with_pieces_sorted_out().parts.iter().all(|part| part.role == MeshRole::Drawn)
    );
}

#[test]
fn cells_that_are_joined_into_one_object_are_pieces_as_they_were_apart() {
    let block =
        |corner: DVec3| cuboid((corner / 2.0 + 0.002).into(), (corner / 2.0 + 0.498).into());
    let blocks = Bounds { min: DVec3::ZERO, max: DVec3::ONE }.corners().map(block).collect();
    let shards = cells(&cut(&[wall(1.0)], Pattern::Voronoi, 20, 3), 0.002);
    for apart in [blocks, shards] {
        let joined = mesh(&[apart.concat()]);
        assert_eq!(
            (joined.piece_count(), joined.without_pieces().piece_count()),
            (Some(apart.len()), None)
        );
        let [joined, apart] = [joined, mesh(&apart)].map(|mesh| refracture(&mesh, 8, None));
        assert_valid(&joined);
        let bonded_area = |asset: &Asset| asset.bonds().iter().map(|bond| bond.area).sum();
        assert_near(bonded_area(&joined), bonded_area(&apart), 1e-3);
        assert_eq!(
            (joined.piece_count(), joined.support_chunks().len(), joined.bonds().len()),
            (1, apart.support_chunks().len(), apart.bonds().len())
        );
    }
}

#[test]
fn the_shells_of_a_model_in_one_object_are_no_cells() {
    let row = |step: f64| {
        (0..4).flat_map(move |number| {
            let x = step * f64::from(number);
            cuboid([x, 0.01 * x, 0.01 * x], [x + 0.5, 1.0, 1.0])
        })
    };
    // With these steps the blocks overlap, touch, and stand far apart.
    for step in [0.4, 0.5, 0.8] {
        assert_eq!(mesh(&[row(step).collect()]).piece_count(), None, "{step}");
    }
    let clad = [[-0.11, -0.01], [0.0, 0.5], [0.51, 0.61]]
        .map(|[left, right]| cuboid([left, 0.0, 0.0], [right, 2.0, 2.0]));
    assert_eq!(mesh(&[clad.concat()]).piece_count(), None);
}
