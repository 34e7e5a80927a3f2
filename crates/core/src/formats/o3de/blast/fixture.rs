//! Small `.blast` files for the tests, as rough as other tools write them.

#![allow(clippy::unwrap_used, reason = "only tests call this code")]

use blastlab_geometry::{Bounds, Solid};
use glam::{DVec3, dvec3};

use super::blast_capnp::physics_asset;

fn floats(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

fn cooked(bounds: Bounds) -> Vec<u8> {
    let words = |all: &[u32]| -> Vec<u8> { all.iter().flat_map(|it| it.to_le_bytes()).collect() };
    let header = [b"NXS\x01CVXM", &*words(&[13, 0]), b"ICE\x01CLHL", &*words(&[9, 24, 12, 6, 24])];
    let mut bytes = header.concat();
    bytes.extend(Solid::cuboid(bounds).corners().flat_map(floats).flat_map(f32::to_le_bytes));
    bytes.extend((0..6).flat_map(|face| words(&[0, 0, 0, 0, (4 * face) | (4 << 16)])));
    bytes.extend(0..24);
    bytes
}

/// A static root of two unit cubes side by side along X, the second in two halves.
pub fn two_cubes(is_anchored: bool) -> Vec<u8> {
    two_cubes_with(is_anchored, [1; 5])
}

/// `hulls` says by chunk whether it has one.
pub(crate) fn two_cubes_with(is_anchored: bool, hulls: [u32; 5]) -> Vec<u8> {
    let none = u32::MAX;
    let boxes = [
        (none, [0.0, 0.0], [2.0, 1.0]),
        (0, [0.0, 0.0], [1.0, 1.0]),
        (0, [1.0, 0.0], [2.0, 1.0]),
        (2, [1.0, 0.0], [2.0, 0.5]),
        (2, [1.0, 0.5], [2.0, 1.0]),
    ]
    .map(|(parent, [x0, z0], [x1, z1])| {
        (parent, Bounds { min: dvec3(x0, 5.0, z0), max: dvec3(x1, 6.0, z1) })
    });
    // Small segments make far pointers, as real files have.
    let allocator = capnp::message::HeapAllocator::new().first_segment_words(16);
    let mut message = capnp::message::Builder::new(allocator);
    let mut root = message.init_root::<physics_asset::Builder<'_>>();
    root.set_base_bond_health(1.0);
    root.set_base_chunk_health(1.0);
    root.reborrow().init_chunks(5);
    root.reborrow().init_hulls(5);
    root.reborrow().init_toolkit().init_core().init_chunks(5);
    for (index, (parent, bounds)) in (0..).zip(boxes) {
        let mut physics = root.reborrow().get_chunks().unwrap().get(index);
        physics.set_first_hull(index);
        physics.set_hull_count(hulls[index as usize]);
        physics.set_is_static(index == 0);
        root.reborrow().get_hulls().unwrap().get(index).init_geometry().set_cooked(&cooked(bounds));
        let core = root.reborrow().get_toolkit().unwrap().get_core().unwrap();
        let mut chunk = core.get_chunks().unwrap().get(index);
        chunk.set_volume(bounds.size().element_product() as f32);
        chunk.set_parent(parent);
        chunk.set_centroid(&floats(bounds.center())).unwrap();
    }
    let mut core = root.get_toolkit().unwrap().get_core().unwrap();
    let mut bonds = core.reborrow().init_bonds(2);
    for (index, x, normal) in [(0, 1.0, DVec3::X), (1, 0.0, DVec3::NEG_X)] {
        let mut bond = bonds.reborrow().get(index);
        bond.set_area(1.0);
        bond.set_normal(&floats(normal)).unwrap();
        bond.set_centroid(&floats(dvec3(x, 5.5, 0.5))).unwrap();
    }
    let lists: [&[u32]; 4] = match is_anchored {
        true => [&[1, 2, none], &[0, 2, 3, 4], &[1, 2, 0, 0], &[0, 1, 0, 1]],
        false => [&[1, 2], &[0, 1, 2], &[1, 0], &[0, 0]],
    };
    let mut graph = core.init_graph();
    graph.set_chunks(lists[0]).unwrap();
    graph.set_starts(lists[1]).unwrap();
    graph.set_neighbours(lists[2]).unwrap();
    graph.set_bonds(lists[3]).unwrap();

    super::message::close(&message)
}
