//! Writes small `.blast` files for the tests, from the published layout.

use capnp::{
    Word,
    private::layout::{ElementSize, PointerBuilder, StructBuilder, StructSize},
    traits::FromPointerBuilder,
};
use glam::DVec3;

use crate::asset::{Bounds, Solid};

enum Value {
    Null,
    /// Four-byte fields, and pointers.
    Record(Vec<u32>, Vec<Value>),
    Records(Vec<Value>),
    Wholes(Vec<u32>),
    Bytes(Vec<u8>),
}
use Value::*;

struct Root<'a>(PointerBuilder<'a>);

impl<'a> FromPointerBuilder<'a> for Root<'a> {
    fn init_pointer(builder: PointerBuilder<'a>, _: u32) -> Self {
        Self(builder)
    }

    fn get_from_pointer(builder: PointerBuilder<'a>, _: Option<&'a [Word]>) -> capnp::Result<Self> {
        Ok(Self(builder))
    }
}

impl Value {
    fn size(&self) -> StructSize {
        let Record(data, pointers) = self else { panic!("not a record") };
        StructSize { data: data.len().div_ceil(2) as u16, pointers: pointers.len() as u16 }
    }

    fn fill(&self, mut record: StructBuilder<'_>) {
        let Record(data, pointers) = self else { panic!("not a record") };
        data.iter().enumerate().for_each(|(place, &value)| record.set_data_field(place, value));
        pointers
            .iter()
            .enumerate()
            .for_each(|(place, it)| it.write(record.reborrow().get_pointer_field(place)));
    }

    fn write(&self, mut pointer: PointerBuilder<'_>) {
        match self {
            Null => {}
            Record(..) => self.fill(pointer.init_struct(self.size())),
            Records(all) => {
                let mut list =
                    capnp::struct_list::Builder::<super::any_struct::AnyStruct>::init_pointer(
                        pointer,
                        all.len() as u32,
                    );
                (0..).zip(all).for_each(|(index, it)| it.fill(list.reborrow().get(index).0));
            }
            Wholes(all) => {
                let mut list = pointer.init_list(ElementSize::FourBytes, all.len() as u32);
                for (index, value) in (0..).zip(all) {
                    capnp::private::layout::PrimitiveElement::set(&list.reborrow(), index, *value);
                }
            }
            Bytes(bytes) => pointer.set_data(bytes),
        }
    }
}

fn bits(vector: DVec3) -> Vec<u32> {
    vector.as_vec3().to_array().map(f32::to_bits).to_vec()
}

fn hull(bounds: Bounds) -> Value {
    let faces = Solid::cuboid(bounds).faces;
    let wholes = |all: &[u32]| -> Vec<u8> { all.iter().flat_map(|it| it.to_le_bytes()).collect() };
    let mut bytes = [
        b"NXS\x01CVXM".to_vec(),
        wholes(&[13, 0]),
        b"ICE\x01CLHL".to_vec(),
        wholes(&[9, 24, 12, 6, 24]),
    ]
    .concat();
    bytes.extend(
        faces.iter().flat_map(|face| &face.corners).flat_map(|&corner| wholes(&bits(corner))),
    );
    bytes.extend((0..6).flat_map(|face| wholes(&[0, 0, 0, 0, (4 * face) | (4 << 16)])));
    bytes.extend(0..24);
    let turn = || Record(vec![0, 0, 0, 1_f32.to_bits()], vec![]);
    let pose = Record(vec![], vec![turn(), Record(bits(DVec3::ZERO), vec![])]);
    let scale = Record(vec![], vec![Record(bits(DVec3::ONE), vec![]), turn()]);
    Record(vec![], vec![pose, Record(vec![0], vec![scale, Bytes(bytes)])])
}

/// A static root of two unit cubes side by side along X, the second in two halves.
pub(crate) fn two_cubes(is_anchored: bool) -> Vec<u8> {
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
        (parent, Bounds { min: DVec3::new(x0, 5.0, z0), max: DVec3::new(x1, 6.0, z1) })
    });
    let chunk = |&(parent, bounds): &(u32, Bounds)| {
        Record(
            vec![(bounds.size().element_product() as f32).to_bits(), parent, 0, 0, 0],
            vec![Wholes(bits(bounds.center()))],
        )
    };
    let bond = |x: f64, normal: DVec3| {
        Record(
            vec![1_f32.to_bits()],
            vec![Wholes(bits(normal)), Wholes(bits(DVec3::new(x, 5.5, 0.5)))],
        )
    };
    let lists = match is_anchored {
        true => [vec![1, 2, none], vec![0, 2, 3, 4], vec![1, 2, 0, 0], vec![0, 1, 0, 1]],
        false => [vec![1, 2], vec![0, 1, 2], vec![1, 0], vec![0, 0]],
    };
    let graph = Record(vec![lists[0].len() as u32], lists.map(Wholes).into());
    let bonds = Records(vec![bond(1.0, DVec3::X), bond(0.0, DVec3::NEG_X)]);
    let core = Record(
        vec![5, 3, 3, 2],
        vec![Null, Null, graph, Records(boxes.iter().map(chunk).collect()), bonds],
    );
    let physics = Records(
        (0..5)
            .map(|index| Record(vec![index, hulls[index as usize], u32::from(index == 0)], vec![]))
            .collect(),
    );
    let root = Record(
        vec![1_f32.to_bits(); 2],
        vec![Record(vec![], vec![core]), physics, Records(boxes.map(|it| hull(it.1)).into())],
    );

    // Small segments make far pointers, as real files have.
    let allocator = capnp::message::HeapAllocator::new().first_segment_words(16);
    let mut message = capnp::message::Builder::new(allocator);
    root.write(message.init_root::<Root<'_>>().0);
    let payload = capnp::serialize::write_message_to_words(&message);
    let header = format!(
        "NVidia(r) GameWorks Blast(tm) v.{:64}PXAS CPNB {:016X}     \n",
        "1",
        payload.len()
    );
    [header.into_bytes(), payload].concat()
}
