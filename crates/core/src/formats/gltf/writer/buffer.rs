//! The binary chunk of a GLB, with the buffer views and accessors that describe it.

use std::sync::Arc;

use blastlab_geometry::Texture;
use gltf_json::{
    Accessor, Index,
    accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse},
    buffer::{Stride, Target, View},
    validation::{Checked::Valid, USize64},
};
use image::ImageResult;
use serde_json::Value;

/// What a buffer view holds. Most accessors of one kind share a view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ViewKind {
    /// Positions and normals.
    Vectors,
    Uvs,
    Colors,
    Joints,
    Weights,
    Matrices,
    Indices,
    Keyframes,
    /// The indices or the values of one sparse accessor. Godot wants a view of exactly their length.
    Sparse,
    /// Each image has a view to itself.
    Image,
}

/// The bytes of one buffer view.
struct ViewData {
    kind: ViewKind,
    /// The bytes of each accessor. They stay apart until the file is made, since one list that grew
    /// by doubling would take up to three times their size.
    lists: Vec<Vec<u8>>,
    /// An image is not copied until the file is made, as an asset's images can take 400 MB.
    image: Option<Arc<Texture>>,
    /// The sum of the lists' lengths, or the image's length.
    length: usize,
}

#[derive(Default)]
pub(super) struct GlbBuffer {
    views: Vec<ViewData>,
    pub accessors: Vec<Accessor>,
}

impl GlbBuffer {
    pub fn add_floats<const N: usize>(
        &mut self,
        kind: ViewKind,
        elements: &[[f32; N]],
    ) -> Index<Accessor> {
        let element_type = match N {
            1 => Type::Scalar,
            2 => Type::Vec2,
            3 => Type::Vec3,
            4 => Type::Vec4,
            _ => Type::Mat4,
        };
        self.add_accessor(kind, ComponentType::F32, element_type, bytes_of_floats(elements))
    }

    /// Also states the least and the greatest values, as glTF demands of positions and times.
    pub fn add_floats_with_bounds<const N: usize>(
        &mut self,
        kind: ViewKind,
        elements: &[[f32; N]],
    ) -> Index<Accessor> {
        let index = self.add_floats(kind, elements);
        self.state_bounds(index, elements)
    }

    /// Stores only the vectors that are not zero, where that takes less room.
    pub fn add_sparse_vectors(&mut self, vectors: &[[f32; 3]]) -> Index<Accessor> {
        let is_zero = |&index: &u32| vectors[index as usize] == [0.0; 3];
        let mut indices = Vec::from_iter((0..vectors.len() as u32).filter(|index| !is_zero(index)));
        // A sparse accessor must store something.
        if indices.is_empty() {
            indices.push(0);
        }
        let values = Vec::from_iter(indices.iter().map(|&index| vectors[index as usize]));
        let (index_type, index_bytes) = bytes_of_indices(&indices);
        if index_bytes.len() + size_of_val(values.as_slice()) >= size_of_val(vectors) {
            return self.add_floats_with_bounds(ViewKind::Vectors, vectors);
        }

        let sparse = sparse::Sparse {
            count: indices.len().into(),
            indices: sparse::Indices {
                buffer_view: self.add_sparse_view(index_bytes),
                byte_offset: USize64(0),
                component_type: Valid(IndexComponentType(index_type)),
                extensions: None,
                extras: None,
            },
            values: sparse::Values {
                buffer_view: self.add_sparse_view(bytes_of_floats(&values)),
                byte_offset: USize64(0),
                extensions: None,
                extras: None,
            },
            extensions: None,
            extras: None,
        };
        let zeros = zeros(ComponentType::F32, Type::Vec3, vectors.len());
        let index = Index::push(&mut self.accessors, Accessor { sparse: Some(sparse), ..zeros });
        self.state_bounds(index, vectors)
    }

    fn add_sparse_view(&mut self, bytes: Vec<u8>) -> Index<View> {
        let length = bytes.len();
        self.views.push(ViewData {
            kind: ViewKind::Sparse,
            lists: vec![bytes],
            image: None,
            length,
        });
        Index::new(self.views.len() as u32 - 1)
    }

    /// Returns `index` again.
    fn state_bounds<const N: usize>(
        &mut self,
        index: Index<Accessor>,
        elements: &[[f32; N]],
    ) -> Index<Accessor> {
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            let along = |axis: usize| elements.iter().map(|element| element[axis]).reduce(pick);
            (0..N).filter_map(along).map(f64::from).collect()
        };
        let accessor = &mut self.accessors[index.value()];
        accessor.min = Some(bound(f32::min));
        accessor.max = Some(bound(f32::max));
        index
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        let (component_type, bytes) = bytes_of_indices(indices);
        self.add_accessor(ViewKind::Indices, component_type, Type::Scalar, bytes)
    }

    /// The joints and the weights of vertices that each follow only one of `joints`.
    pub fn add_sole_joints(&mut self, joints: &[u32]) -> [Index<Accessor>; 2] {
        let numbers = joints.iter().flat_map(|&joint| [joint as u16, 0, 0, 0]);
        let numbers = numbers.flat_map(u16::to_le_bytes).collect();
        let numbers = self.add_accessor(ViewKind::Joints, ComponentType::U16, Type::Vec4, numbers);

        let weights = [u8::MAX, 0, 0, 0].repeat(joints.len());
        let weights = self.add_accessor(ViewKind::Weights, ComponentType::U8, Type::Vec4, weights);
        self.accessors[weights.value()].normalized = true;
        [numbers, weights]
    }

    pub fn add_image(&mut self, texture: &Arc<Texture>) -> ImageResult<Index<View>> {
        let (_, file) = texture.encoded()?;
        self.views.push(ViewData {
            kind: ViewKind::Image,
            lists: Vec::new(),
            image: Some(texture.clone()),
            length: file.len(),
        });
        Ok(Index::new(self.views.len() as u32 - 1))
    }

    fn add_accessor(
        &mut self,
        kind: ViewKind,
        component_type: ComponentType,
        element_type: Type,
        mut bytes: Vec<u8>,
    ) -> Index<Accessor> {
        let view_index =
            self.views.iter().position(|view| view.kind == kind).unwrap_or_else(|| {
                self.views.push(ViewData { kind, lists: Vec::new(), image: None, length: 0 });
                self.views.len() - 1
            });
        let view = &mut self.views[view_index];
        let count = bytes.len() / (component_type.size() * element_type.multiplicity());
        let accessor = Accessor {
            buffer_view: Some(Index::new(view_index as u32)),
            byte_offset: Some(view.length.into()),
            ..zeros(component_type, element_type, count)
        };

        bytes.resize(bytes.len().next_multiple_of(4), 0);
        view.length += bytes.len();
        view.lists.push(bytes);
        Index::push(&mut self.accessors, accessor)
    }

    /// In bytes. Each view is padded to a multiple of 4.
    pub fn length(&self) -> usize {
        self.views.iter().map(|view| view.length.next_multiple_of(4)).sum()
    }

    pub fn views(&self) -> Vec<View> {
        let mut views = Vec::new();
        let mut offset = 0;
        for view in &self.views {
            let (target, stride) = match view.kind {
                ViewKind::Weights => (Some(Target::ArrayBuffer), Some(4)),
                ViewKind::Uvs | ViewKind::Joints => (Some(Target::ArrayBuffer), Some(8)),
                ViewKind::Vectors => (Some(Target::ArrayBuffer), Some(12)),
                ViewKind::Colors => (Some(Target::ArrayBuffer), Some(16)),
                ViewKind::Indices => (Some(Target::ElementArrayBuffer), None),
                ViewKind::Matrices | ViewKind::Keyframes | ViewKind::Sparse | ViewKind::Image => {
                    (None, None)
                }
            };
            views.push(View {
                buffer: Index::new(0),
                byte_offset: Some(offset.into()),
                byte_length: view.length.into(),
                byte_stride: stride.map(Stride),
                target: target.map(Valid),
                name: None,
                extensions: None,
                extras: None,
            });
            offset += view.length.next_multiple_of(4);
        }
        views
    }

    /// Moves the bytes to the end of `file`, whose length must be a multiple of 4.
    pub fn append_to(self, file: &mut Vec<u8>) -> ImageResult<()> {
        for view in self.views {
            for list in view.lists {
                file.extend(list);
            }
            if let Some(image) = view.image {
                let (_, bytes) = image.encoded()?;
                file.extend_from_slice(bytes);
            }
            file.resize(file.len().next_multiple_of(4), 0);
        }
        Ok(())
    }
}

/// An accessor that has no view, and so reads as zeros.
fn zeros(component_type: ComponentType, element_type: Type, count: usize) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component_type)),
        type_: Valid(element_type),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: None,
    }
}

fn bytes_of_floats<const N: usize>(elements: &[[f32; N]]) -> Vec<u8> {
    let words = Vec::from_iter(elements.as_flattened().iter().map(|float| float.to_le_bytes()));
    words.into_flattened()
}

/// Uses 16 bits for each index if that is enough.
fn bytes_of_indices(indices: &[u32]) -> (ComponentType, Vec<u8>) {
    // The greatest number of each type is reserved for restarting a strip.
    if indices.iter().all(|&index| index < u16::MAX.into()) {
        (
            ComponentType::U16,
            indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect(),
        )
    } else {
        (ComponentType::U32, indices.iter().flat_map(|index| index.to_le_bytes()).collect())
    }
}
