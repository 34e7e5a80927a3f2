//! The lists of numbers in a GLB, and the accessors that describe them.

use std::sync::Arc;

use blastlab_geometry::Texture;
use image::ImageResult;
use serde::Serialize;
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

/// A position in the file's list of accessors.
#[derive(Clone, Copy, Serialize)]
pub(super) struct AccessorId(usize);

/// Lists of one kind share a buffer view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Vectors,
    Uvs,
    Colors,
    Indices,
    Keys,
    /// Each has a view to itself.
    Image,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    buffer_view: usize,
    byte_offset: usize,
    component_type: u32,
    count: usize,
    #[serde(rename = "type")]
    shape: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    max: Vec<f64>,
}

/// The bytes of one buffer view. They stay in separate lists until the file is made, since one list
/// that grew by doubling would take up to three times their size.
struct View {
    kind: Kind,
    lists: Vec<Vec<u8>>,
    /// An image is not copied until the file is made, as an asset's images can take 400 MB.
    image: Option<Arc<Texture>>,
    /// The sum of the lists' lengths, or the image's.
    length: usize,
}

#[derive(Default)]
pub(super) struct Buffer {
    views: Vec<View>,
    pub accessors: Vec<Accessor>,
}

impl Buffer {
    pub fn floats<const N: usize>(&mut self, kind: Kind, elements: &[[f32; N]]) -> AccessorId {
        let words =
            Vec::from_iter(elements.as_flattened().iter().map(|number| number.to_le_bytes()));
        self.add(kind, (FLOAT, N), elements.len(), words.into_flattened())
    }

    /// With the least and the greatest values, which positions and times must state.
    pub fn bounded<const N: usize>(&mut self, kind: Kind, elements: &[[f32; N]]) -> AccessorId {
        let id = self.floats(kind, elements);
        let bound = |pick: fn(f32, f32) -> f32| {
            let along = |axis: usize| elements.iter().map(|it| it[axis]).reduce(pick);
            (0..N).filter_map(along).map(f64::from).collect()
        };
        (self.accessors[id.0].min, self.accessors[id.0].max) = (bound(f32::min), bound(f32::max));
        id
    }

    /// Returns the number of its view.
    pub fn image(&mut self, texture: &Arc<Texture>) -> ImageResult<usize> {
        let (image, length) = (Some(texture.clone()), texture.encoded()?.1.len());
        self.views.push(View { kind: Kind::Image, lists: Vec::new(), image, length });
        Ok(self.views.len() - 1)
    }

    pub fn indices(&mut self, indices: &[u32]) -> AccessorId {
        // The greatest number of each type is reserved.
        if indices.iter().all(|&it| it < u16::MAX.into()) {
            let bytes = indices.iter().flat_map(|&it| (it as u16).to_le_bytes());
            self.add(Kind::Indices, (UNSIGNED_SHORT, 1), indices.len(), bytes.collect())
        } else {
            let bytes = indices.iter().flat_map(|it| it.to_le_bytes());
            self.add(Kind::Indices, (UNSIGNED_INT, 1), indices.len(), bytes.collect())
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        (component_type, components): (u32, usize),
        count: usize,
        mut bytes: Vec<u8>,
    ) -> AccessorId {
        let buffer_view =
            self.views.iter().position(|view| view.kind == kind).unwrap_or_else(|| {
                self.views.push(View { kind, lists: Vec::new(), image: None, length: 0 });
                self.views.len() - 1
            });
        let view = &mut self.views[buffer_view];
        let (byte_offset, shape) =
            (view.length, ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1]);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        view.length += bytes.len();
        view.lists.push(bytes);
        let (min, max) = Default::default();
        self.accessors.push(Accessor {
            buffer_view,
            byte_offset,
            component_type,
            count,
            shape,
            min,
            max,
        });
        AccessorId(self.accessors.len() - 1)
    }

    /// In bytes. Each view is padded to a multiple of 4.
    pub fn length(&self) -> usize {
        self.views.iter().map(|view| view.length.next_multiple_of(4)).sum()
    }

    /// The JSON of the buffer views.
    pub fn describe_views(&self) -> Vec<Value> {
        let mut descriptions = Vec::new();
        let mut offset = 0;
        for view in &self.views {
            let mut description =
                json!({ "buffer": 0, "byteOffset": offset, "byteLength": view.length });
            let stride = match view.kind {
                Kind::Uvs => Some(8),
                Kind::Vectors => Some(12),
                Kind::Colors => Some(16),
                Kind::Indices | Kind::Keys | Kind::Image => None,
            };
            if let Some(stride) = stride {
                description["target"] = VERTEX_DATA.into();
                description["byteStride"] = stride.into();
            } else if view.kind == Kind::Indices {
                description["target"] = INDEX_DATA.into();
            }
            descriptions.push(description);
            offset += view.length.next_multiple_of(4);
        }
        descriptions
    }

    /// Moves the bytes to the end of `file`, whose length must be a multiple of 4.
    pub fn append_to(self, file: &mut Vec<u8>) -> ImageResult<()> {
        for view in self.views {
            for list in view.lists {
                file.extend(list);
            }
            if let Some(image) = view.image {
                file.extend_from_slice(image.encoded()?.1);
            }
            file.resize(file.len().next_multiple_of(4), 0);
        }
        Ok(())
    }
}
