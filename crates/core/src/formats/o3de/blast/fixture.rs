//! Small `.blast` files for the tests, as rough as other tools write them.

#![allow(clippy::unwrap_used, reason = "only tests call this code")]

use blastlab_geometry::{Bounds, Solid};
use glam::{DVec3, dvec3};

use super::{
    blast_capnp::{core, physics_asset},
    message::{self, NONE, floats_of},
};

/// A static root of two unit cubes side by side along X, the second in two halves.
pub fn two_cubes(is_anchored: bool) -> Vec<u8> {
    two_cubes_with(is_anchored, [1; 5])
}

/// `hull_counts` is 1 for each chunk that has a hull, and else 0.
pub(crate) fn two_cubes_with(is_anchored: bool, hull_counts: [u32; 5]) -> Vec<u8> {
    let slab = |[x0, x1]: [f64; 2], [z0, z1]: [f64; 2]| Bounds {
        min: dvec3(x0, 5.0, z0),
        max: dvec3(x1, 6.0, z1),
    };
    let parents_and_boxes = [
        (NONE, slab([0.0, 2.0], [0.0, 1.0])),
        (0, slab([0.0, 1.0], [0.0, 1.0])),
        (0, slab([1.0, 2.0], [0.0, 1.0])),
        (2, slab([1.0, 2.0], [0.0, 0.5])),
        (2, slab([1.0, 2.0], [0.5, 1.0])),
    ];

    // Small segments make far pointers, as real files have.
    let allocator = capnp::message::HeapAllocator::new().first_segment_words(16);
    let mut message = capnp::message::Builder::new(allocator);
    let mut root = message.init_root::<physics_asset::Builder<'_>>();
    root.set_base_bond_health(1.0);
    root.set_base_chunk_health(1.0);
    root.reborrow().init_chunks(5);
    root.reborrow().init_hulls(5);
    root.reborrow().init_toolkit().init_core().init_chunks(5);
    for (index, (parent, bounds)) in (0..).zip(parents_and_boxes) {
        let mut physics = root.reborrow().get_chunks().unwrap().get(index);
        physics.set_first_hull(index);
        physics.set_hull_count(hull_counts[index as usize]);
        physics.set_is_static(index == 0);
        root.reborrow().get_hulls().unwrap().get(index).init_geometry().set_cooked(&cooked(bounds));

        let core = root.reborrow().get_toolkit().unwrap().get_core().unwrap();
        let mut chunk = core.get_chunks().unwrap().get(index);
        chunk.set_volume(bounds.size().element_product() as f32);
        chunk.set_parent(parent);
        chunk.set_centroid(&floats_of(bounds.center())).unwrap();
    }
    write_bonds(root.get_toolkit().unwrap().get_core().unwrap(), is_anchored).unwrap();
    message::encode(&message)
}

/// Bond 0 joins the cubes, and bond 1 joins the first to the world if the asset is anchored.
fn write_bonds(mut core: core::Builder<'_>, is_anchored: bool) -> capnp::Result<()> {
    let mut bonds = core.reborrow().init_bonds(2);
    for (index, x, normal) in [(0, 1.0, DVec3::X), (1, 0.0, DVec3::NEG_X)] {
        let mut bond = bonds.reborrow().get(index);
        bond.set_area(1.0);
        bond.set_normal(&floats_of(normal))?;
        bond.set_centroid(&floats_of(dvec3(x, 5.5, 0.5)))?;
    }
    let [chunks, starts, neighbours, bonds]: [&[u32]; 4] = if is_anchored {
        [&[1, 2, NONE], &[0, 2, 3, 4], &[1, 2, 0, 0], &[0, 1, 0, 1]]
    } else {
        [&[1, 2], &[0, 1, 2], &[1, 0], &[0, 0]]
    };
    let mut graph = core.init_graph();
    graph.set_chunks(chunks)?;
    graph.set_starts(starts)?;
    graph.set_neighbours(neighbours)?;
    graph.set_bonds(bonds)
}

/// A cooked box with only what the reader needs, and four vertices of its own for each face.
fn cooked(bounds: Bounds) -> Vec<u8> {
    let bytes_of = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let header =
        [b"NXS\x01CVXM", &*bytes_of(&[13, 0]), b"ICE\x01CLHL", &*bytes_of(&[9, 24, 12, 6, 24])];
    let mut bytes = header.concat();
    bytes.extend(Solid::cuboid(bounds).corners().flat_map(floats_of).flat_map(f32::to_le_bytes));
    bytes.extend((0..6).flat_map(|face| bytes_of(&[0, 0, 0, 0, (4 * face) | (4 << 16)])));
    bytes.extend(0..24);
    bytes
}
