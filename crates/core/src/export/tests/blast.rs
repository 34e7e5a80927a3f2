//! A `.blast`, and the FBX that goes with it.

use std::collections::HashSet;

use blastlab_geometry::{Chunk, Polyhedron};
use blastlab_runtime::ChunkId;

use super::*;
use crate::{
    export::blast::node_names,
    formats::{BlastFile, two_cubes},
};

#[test]
fn a_blast_reads_back_with_its_counts_and_its_fbx_has_a_mesh_for_each_chunk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.blast");
    for case in [
        shape(Shape::Wall, Pattern::Voronoi, 1),
        shape(Shape::Bridge, Pattern::Bricks, 60),
        shape(Shape::Pickup, Pattern::Voronoi, 50),
        of_blast(&two_cubes(true), folder.path()),
    ] {
        let package = export(&case, &path, Format::Blast);
        let asset = asset_of(&case);
        let again = reopened(&path);
        assert_eq!((counts(&again), again.depths()), (counts(&asset), asset.depths()));
        assert_eq!(again.static_groups(), asset.static_groups());
        let area = |asset: &Asset| asset.bonds().iter().map(|bond| bond.area).sum::<f64>();
        assert!((area(&again) / area(&asset) - 1.0).abs() < 1e-6);

        let fbx = package.files.iter().find(|file| file.path.ends_with("a.fbx")).unwrap();
        let scene = ufbx::load_memory(&fbx.bytes, Default::default()).unwrap();
        assert_eq!(scene.meshes.len(), asset.chunk_ids().len());
        let root = scene.meshes[0].vertices.iter().copied().map(from_ufbx);
        let bounds = blastlab_geometry::Bounds::around(root);
        let [min, max] =
            [asset.bounds().min, asset.bounds().max].map(|end| end + asset.place_in_source);
        assert!(bounds.min.distance(min) + bounds.max.distance(max) < 1e-6);
    }
}

#[test]
fn what_an_entity_cannot_hold_is_said() {
    let folder = tempfile::tempdir().unwrap();
    let notes = |kind| {
        export(&shape(kind, Pattern::Voronoi, 30), &folder.path().join("a.blast"), Format::Blast)
            .notes
    };
    assert_eq!(notes(Shape::Wall), [""; 0]);
    let notes = notes(Shape::Bridge);
    assert!(
        notes[0].contains("closes its openings") && notes[1].contains("Stone, Concrete"),
        "{notes:?}"
    );
}

#[test]
fn support_chunks_at_any_depth_come_before_all_that_is_below_one() {
    // 5 is the root, over 0 and 4; 4 is over 1; and the support chunk 0 is over 2 and 3.
    let model = asset_of(&shape(Shape::Wall, Pattern::Voronoi, 1)).support_chunks()[0].clone();
    let chunk = |(parent, is_support): (Option<usize>, bool)| -> Chunk {
        let mut chunk = model.clone();
        chunk.parent = parent.map(ChunkId::at);
        chunk.is_support = is_support;
        chunk
    };
    let tree = [
        (Some(5), true),
        (Some(4), true),
        (Some(0), false),
        (Some(0), false),
        (Some(5), false),
        (None, false),
    ];
    let asset = Asset::new(tree.map(chunk).into(), Vec::new());
    assert_eq!(BlastFile::new(&asset, DVec3::ZERO).order, [5, 0, 4, 1, 2, 3].map(ChunkId::at));
}

#[test]
fn every_solid_becomes_a_polyhedron_of_its_own_volume() {
    for (kind, pattern) in [
        (Shape::Wall, Pattern::Radial),
        (Shape::Bridge, Pattern::Voronoi),
        (Shape::Van, Pattern::Splinters),
    ] {
        let asset = asset_of(&shape(kind, pattern, 150));
        for chunk in asset.support_chunks() {
            for solid in &chunk.solids {
                let volume = Polyhedron::of(solid).unwrap().mass_properties().mass;
                assert!((volume - solid.mass_properties().mass).abs() < 0.005 * chunk.volume());
            }
        }
    }
}

#[test]
fn no_two_products_of_a_large_fbx_share_an_id_in_the_engine() {
    // The checksum's own check value, so that this is the one that the engine uses.
    assert_eq!(crc32fast::hash(b"123456789"), 0xcbf4_3926);
    let names = node_names("Wall", 5000);
    let endings = ["index", "position0", "normal0", "tangent0", "bitangent0", "uv0"]
        .map(|buffer| format!("_lod0_{buffer}"));
    let endings = [&endings[..], &[String::new(), "_lod0".to_owned()]].concat();
    let products = names
        .iter()
        .flat_map(|name| endings.iter().map(move |ending| format!("wall_fbx_{name}{ending}")));
    let ids: HashSet<u32> =
        products.map(|product| crc32fast::hash(product.as_bytes()) << 8).collect();
    assert_eq!(ids.len(), 8 * 5000);
    assert!(names.iter().any(|name| name.ends_with("_1")) && names.is_sorted());
}
