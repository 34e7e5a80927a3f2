//! The lists of numbers in a GLB, and the accessors that describe them.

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

#[derive(Default)]
pub(super) struct Buffer {
    views: Vec<(Kind, Vec<u8>)>,
    pub accessors: Vec<Accessor>,
}

impl Buffer {
    pub fn floats<const N: usize>(&mut self, kind: Kind, elements: &[[f32; N]]) -> AccessorId {
        let bytes = elements.as_flattened().iter().flat_map(|it| it.to_le_bytes());
        self.add(kind, (FLOAT, N), elements.len(), bytes)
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
    pub fn image(&mut self, file: &[u8]) -> usize {
        self.views.push((Kind::Image, file.to_vec()));
        self.views.len() - 1
    }

    pub fn indices(&mut self, indices: &[u32]) -> AccessorId {
        // The greatest number of each type is reserved.
        if indices.iter().all(|&it| it < u16::MAX.into()) {
            let bytes = indices.iter().flat_map(|&it| (it as u16).to_le_bytes());
            self.add(Kind::Indices, (UNSIGNED_SHORT, 1), indices.len(), bytes)
        } else {
            let bytes = indices.iter().flat_map(|it| it.to_le_bytes());
            self.add(Kind::Indices, (UNSIGNED_INT, 1), indices.len(), bytes)
        }
    }

    fn add(
        &mut self,
        kind: Kind,
        (component_type, components): (u32, usize),
        count: usize,
        bytes: impl Iterator<Item = u8>,
    ) -> AccessorId {
        let buffer_view = self.views.iter().position(|it| it.0 == kind).unwrap_or_else(|| {
            self.views.push((kind, Vec::new()));
            self.views.len() - 1
        });
        let view = &mut self.views[buffer_view].1;
        let (byte_offset, shape) = (view.len(), ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1]);
        view.extend(bytes);
        view.resize(view.len().next_multiple_of(4), 0);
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

    /// The buffer views, and the bytes that they are of.
    pub fn views(&self) -> (Vec<Value>, Vec<u8>) {
        let mut all = Vec::with_capacity(self.views.iter().map(|it| it.1.len()).sum());
        let describe = |(kind, bytes): &(Kind, Vec<u8>)| {
            let mut view =
                json!({ "buffer": 0, "byteOffset": all.len(), "byteLength": bytes.len() });
            all.extend_from_slice(bytes);
            all.resize(all.len().next_multiple_of(4), 0);
            let stride = match kind {
                Kind::Uvs => 8,
                Kind::Vectors => 12,
                Kind::Colors => 16,
                Kind::Indices => {
                    view["target"] = INDEX_DATA.into();
                    return view;
                }
                Kind::Keys | Kind::Image => return view,
            };
            (view["target"], view["byteStride"]) = (VERTEX_DATA.into(), stride.into());
            view
        };
        (self.views.iter().map(describe).collect(), all)
    }
}
