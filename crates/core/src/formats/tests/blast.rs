//! Reading a `.blast`.

use blastlab_geometry::Asset;
use blastlab_runtime::ChunkId;
use glam::dvec3;

use super::*;
use crate::formats::o3de::blast;

fn read(bytes: &[u8]) -> Result<Asset, FileError> {
    blast::parse("x.blast".as_ref(), bytes)
}

#[test]
fn an_asset_has_its_hierarchy_bonds_and_hulls_and_is_stood_on_the_ground() {
    let asset = read(&two_cubes(true)).unwrap();
    blastlab_geometry::test_support::validator::assert_valid(&asset);
    assert_eq!(
        (asset.support_chunks().len(), asset.bonds().len(), asset.anchor_count()),
        (2, 2, 1)
    );
    assert_eq!((asset.volume() as f32, asset.bounds().min), (2.0, dvec3(-1.0, -0.5, 0.0)));
    assert_eq!(asset.bonds()[0].centroid, dvec3(0.0, 0.0, 0.5));
    assert_eq!((asset.depths(), asset.static_groups()[0].len()), (vec![1, 2, 2], 2));
    let halves = asset.children_of(ChunkId::at(1)).iter().map(|&half| asset.node_center(half).z);
    assert_eq!(halves.collect::<Vec<_>>(), [0.25, 0.75]);
    assert_eq!(read(&two_cubes(false)).unwrap().anchor_count(), 0);
}

#[test]
fn other_encodings_and_objects_are_refused_by_name() {
    for (place, name) in [(101, "RAW "), (101, "JSON"), (96, "TKAS"), (96, "LLAS"), (96, "LLFA")] {
        let mut bytes = two_cubes(false);
        bytes[place..place + 4].copy_from_slice(name.as_bytes());
        assert!(read(&bytes).unwrap_err().cause().contains(name.trim()), "{name}");
    }
    let bytes = two_cubes(false);
    assert!(
        (1..bytes.len())
            .step_by(7)
            .all(|end| read(&bytes[..end]).unwrap_err().cause().contains("cut off"))
    );
}

#[test]
fn a_chunk_without_a_hull_keeps_its_place_and_its_mass_in_the_graph() {
    let asset = read(&blast::fixture::two_cubes_with(true, [1, 0, 1, 1, 0])).unwrap();
    assert_eq!((asset.support_chunks().len(), asset.bonds().len()), (2, 2));
    assert_eq!(asset.support_chunks()[0].node_volume, 1.0);
    assert_eq!(asset.node_center(ChunkId::at(0)).distance(asset.node_center(ChunkId::at(1))), 1.0);
}
