//! Parts that are cut in ways of their own, and chunks within chunks.

use super::{meshes::assert_near, models::*, validator::assert_valid};
use crate::{Progress, *};

/// A wall, a pane of 1 cm on it, and a post beside it.
fn cut_so(cuts: &[(usize, PartCut)], chunks: u32, levels: u32, seed: u64) -> Asset {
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

fn of_part(asset: &Asset, part: usize) -> Vec<&Chunk> {
    asset.support_chunks().iter().filter(|it| it.part.index() == part).collect()
}

#[test]
fn each_part_has_its_own_pattern_and_share() {
    for (seed, chunks) in [(1, 80), (2, 200), (3, 500)] {
        let radial = PartCut::Cut { pattern: Pattern::Radial, percent: Some(40.0) };
        let asset = cut_so(&[(1, radial), (2, PartCut::Whole)], chunks, 1, seed);
        assert_near(asset.support_chunks().len() as f64, chunks.into(), 0.2);
        assert_near(of_part(&asset, 1).len() as f64, 0.4 * f64::from(chunks), 0.3);
        assert_eq!(of_part(&asset, 2).len(), 1);
        let is_a_box =
            |it: &&Chunk| (it.bounds.size().element_product() / it.volume() - 1.0).abs() < 1e-6;
        let boxes = |part| {
            of_part(&asset, part).into_iter().filter(is_a_box).count() as f64
                / of_part(&asset, part).len() as f64
        };
        assert!(boxes(0) > 0.9 && boxes(1) == 0.0);
        // Shards are smallest round the middle of their own pane, which is 2.5 m up.
        let smallest = of_part(&asset, 1)
            .into_iter()
            .min_by(|a, b| a.volume().total_cmp(&b.volume()))
            .unwrap();
        assert!((smallest.centroid().z - 2.5).abs() < 0.25);
    }
}

#[test]
fn only_the_bonds_of_unbreakable_parts_to_each_other_and_the_world_are_unbreakable() {
    let asset =
        Anchors::base().apply(&cut_so(&[(2, PartCut::Unbreakable), (1, PartCut::Whole)], 30, 1, 1));
    let unbreakable = Vec::from_iter(
        asset.bond_ids().filter(|&it| asset.is_unbreakable(it)).map(|it| asset.bond(it)),
    );
    assert!(
        matches!(unbreakable[..], [Bond { other: None, chunk, .. }] if asset.chunk(*chunk).part.index() == 2)
    );
}

#[test]
fn a_second_level_fills_the_first_and_changes_nothing_of_it() {
    for (seed, chunks) in [(1, 6), (2, 40)] {
        let [one, two] = [1, 2].map(|levels| cut_so(&[(2, PartCut::Whole)], chunks, levels, seed));
        let centroids =
            |it: &Asset| Vec::from_iter(it.support_chunks().iter().map(Chunk::centroid));
        assert_eq!((centroids(&one), one.bonds().len()), (centroids(&two), two.bonds().len()));
        for id in two.support_ids() {
            let (parent, children) = (two.chunk(id), two.children_of(id));
            assert!(if parent.part.index() == 2 {
                children.is_empty()
            } else {
                (3..=6).contains(&children.len())
            });
            let outside = |it: &Chunk| {
                it.surface.outside().map(|polygon| it.surface.face_of(polygon).area()).sum::<f64>()
            };
            let of_children: f64 = children.iter().map(|&it| outside(two.chunk(it))).sum();
            assert!(children.is_empty() || (of_children - outside(parent)).abs() < 1e-5);
            let neighbours = children
                .iter()
                .flat_map(|&it| &two.chunk(it).surface.polygons)
                .filter_map(|it| it.neighbour);
            assert!(
                neighbours.map(|it| two.chunk(it)).all(|it| it.is_support || it.parent == Some(id))
            );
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
    assert!(asset.support_ids().all(|it| asset.children_of(it).len() >= 2));
}
