//! Parts that are cut in ways of their own, and chunks within chunks.

use blastlab_runtime::BondId;

use super::{centroids_of, chunks_of, meshes::assert_near, models::*, validator::assert_valid};
use crate::*;

// The indices of the parts.
const WALL: usize = 0;
const PANE: usize = 1;
const POST: usize = 2;

/// Fractures a wall, a pane of 1 cm on it, and a post beside it. A part without a cut gets bricks.
fn cut_by_part(cuts: &[(usize, PartCut)], chunks: u32, levels: u32, seed: u64) -> Asset {
    let parts = [
        cuboid([0.0; 3], [4.0, 0.3, 2.0]),
        cuboid([1.0, 0.1, 2.0], [2.0, 0.11, 3.0]),
        cuboid([4.0, 0.0, 0.0], [4.3, 0.3, 3.0]),
    ];
    let cuts = cuts.iter().map(|&(part, cut)| (format!("Part {part}"), cut)).collect();
    let fracture = Fracture { parts: cuts, levels, ..Fracture::new(Pattern::Bricks, chunks) };
    let asset =
        fracture.of_mesh(&mesh(&parts), &Import::default(), seed, &Progress::default()).unwrap();
    assert_valid(&asset);
    assert_near(asset.volume(), 2.4 + 0.01 + 0.27, 1e-6);
    assert_eq!(asset.piece_count(), 1);
    asset
}

#[test]
fn each_part_has_its_own_pattern_and_share() {
    for (seed, chunks) in [(1, 80), (2, 200), (3, 500)] {
        let radial = PartCut::Cut { pattern: Pattern::Radial, percent: Some(40.0) };
        let asset = cut_by_part(&[(PANE, radial), (POST, PartCut::Whole)], chunks, 1, seed);
        assert_near(asset.support_chunks().len() as f64, chunks.into(), 0.2);
        assert_near(chunks_of(&asset, PANE).len() as f64, 0.4 * f64::from(chunks), 0.3);
        assert_eq!(chunks_of(&asset, POST).len(), 1);

        let is_a_box = |chunk: &Chunk| {
            (chunk.bounds.size().element_product() / chunk.volume() - 1.0).abs() < 1e-6
        };
        let share_of_boxes = |part| {
            let chunks = chunks_of(&asset, part);
            chunks.iter().filter(|chunk| is_a_box(chunk)).count() as f64 / chunks.len() as f64
        };
        assert!(share_of_boxes(WALL) > 0.9 && share_of_boxes(PANE) == 0.0);

        // Shards are smallest round the middle of their own pane, which is 2.5 m up.
        let smallest = chunks_of(&asset, PANE)
            .into_iter()
            .min_by(|a, b| a.volume().total_cmp(&b.volume()))
            .unwrap();
        assert!((smallest.centroid().z - 2.5).abs() < 0.25);
    }
}

#[test]
fn only_the_bonds_of_unbreakable_parts_to_each_other_and_the_world_are_unbreakable() {
    let asset = Anchors::base().apply(&cut_by_part(
        &[(POST, PartCut::Unbreakable), (PANE, PartCut::Whole)],
        30,
        1,
        1,
    ));
    let unbreakable: Vec<BondId> =
        asset.bond_ids().filter(|&id| asset.is_unbreakable(id)).collect();
    assert_eq!(unbreakable.len(), 1);
    let bond = asset.bond(unbreakable[0]);
    assert_eq!(bond.other, None);
    assert_eq!(asset.chunk(bond.chunk).part.index(), POST);
}

#[test]
fn a_second_level_fills_the_first_and_changes_nothing_of_it() {
    for (seed, chunks) in [(1, 6), (2, 40)] {
        let [one, two] =
            [1, 2].map(|levels| cut_by_part(&[(POST, PartCut::Whole)], chunks, levels, seed));
        assert_eq!(centroids_of(&one), centroids_of(&two));
        assert_eq!(one.bonds().len(), two.bonds().len());

        let outside_area = |Chunk { surface, .. }: &Chunk| -> f64 {
            surface.outside().map(|polygon| surface.face_of(polygon).area()).sum()
        };
        for id in two.support_ids() {
            let parent = two.chunk(id);
            let children: Vec<&Chunk> =
                two.children_of(id).iter().map(|&child| two.chunk(child)).collect();
            if parent.part.index() == POST {
                assert!(children.is_empty());
                continue;
            }
            assert!((3..=6).contains(&children.len()));
            let of_children: f64 = children.iter().map(|child| outside_area(child)).sum();
            assert!((of_children - outside_area(parent)).abs() < 1e-5);

            let polygons = children.iter().flat_map(|child| &child.surface.polygons);
            for neighbour in polygons.filter_map(|polygon| polygon.neighbour) {
                let neighbour = two.chunk(neighbour);
                assert!(neighbour.is_support || neighbour.parent == Some(id));
            }
        }
    }
}

#[test]
fn curved_and_concave_chunks_get_children_too() {
    let fracture = Fracture { levels: 2, ..Fracture::new(Pattern::Voronoi, 12) };
    let asset = fracture
        .of_mesh(&mesh(&[torus(1.0, 0.4)]), &Import::default(), 3, &Progress::default())
        .unwrap();
    assert_valid(&asset);
    assert!(asset.support_ids().all(|id| asset.children_of(id).len() >= 2));
}
