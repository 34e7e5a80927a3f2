//! Reads a glTF's accessors as `f64`, whatever type they are stored in, and loads its buffers.

use std::{borrow::Cow, collections::HashMap, path::Path};

use base64::Engine;
use gltf::{
    Accessor, Buffer, Document,
    accessor::{DataType, sparse::IndexType},
    buffer::{Source, View},
};
use serde::Deserialize;
use serde_json::Value;

use super::meshopt::{self, CompressedView};
use crate::{
    diagnostic::FileError,
    disk::{Sources, as_spelt_on_disk},
    formats::mesh::MOST_TRIANGLES,
};

/// The most that a Draco primitive, or all meshopt views together, may decode to.
pub(super) const MOST_DECODED_BYTES: usize = 1 << 30;

pub(super) struct Accessors<'a> {
    path: &'a Path,
    document: &'a Document,
    /// The binary chunk of a GLB, until it is moved into `buffers`.
    binary_chunk: Option<Cow<'a, [u8]>>,
    /// A buffer is loaded when it is first needed, so one with only textures may be missing.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// The decoded bytes of meshopt's buffer views, keyed by the view's index.
    meshopt_views: HashMap<usize, Vec<u8>>,
    /// The decoded values of the current Draco primitive, keyed by the accessor's index.
    pub draco_values: HashMap<usize, Vec<f64>>,
    pub sources: &'a mut Sources,
}

/// Where and how a run of elements is stored.
struct ElementLayout<'a> {
    view: View<'a>,
    /// In bytes from the start of the view.
    offset: usize,
    count: usize,
    data_type: DataType,
    /// See [`normalizing_divisor`].
    divisor: Option<f64>,
}

impl<'a> Accessors<'a> {
    pub fn new(
        path: &'a Path,
        document: &'a Document,
        binary_chunk: Option<Cow<'a, [u8]>>,
        sources: &'a mut Sources,
    ) -> Self {
        Self {
            path,
            document,
            binary_chunk,
            buffers: vec![None; document.buffers().len()],
            meshopt_views: HashMap::new(),
            draco_values: HashMap::new(),
            sources,
        }
    }

    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(self.path, cause)
    }

    pub fn get(&self, index: u64) -> Option<Accessor<'a>> {
        self.document.accessors().nth(index as usize)
    }

    /// Reads the accessor whose index is a value in the JSON. Without an index the list is empty.
    pub fn read_at<const N: usize>(&mut self, index: &Value) -> Result<Vec<[f64; N]>, FileError> {
        let Some(index) = index.as_u64() else { return Ok(Vec::new()) };
        match self.get(index) {
            Some(accessor) => self.read(&accessor),
            None => {
                Err(self.error(format!("A node refers to accessor {index}, which is not there")))
            }
        }
    }

    /// Reads an accessor whose elements must have `N` components.
    pub fn read<const N: usize>(
        &mut self,
        accessor: &Accessor<'_>,
    ) -> Result<Vec<[f64; N]>, FileError> {
        let index = accessor.index();
        let count = accessor.count();
        if accessor.dimensions().multiplicity() != N {
            let cause = format!("Accessor {index} is of a type that glTF does not allow there");
            return Err(self.error(cause));
        }
        if count > 3 * MOST_TRIANGLES || count * N > 12 * MOST_TRIANGLES {
            return Err(self.error(format!(
                "The mesh has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
            )));
        }
        if let Some(values) = self.draco_values.get(&index) {
            let (elements, _) = values.as_chunks();
            return Ok(elements.to_vec());
        }

        let mut elements = match accessor.view() {
            Some(view) => self.elements(&ElementLayout {
                view,
                offset: accessor.offset(),
                count,
                data_type: accessor.data_type(),
                divisor: normalizing_divisor(accessor),
            })?,
            None => vec![[0.0; N]; count],
        };
        self.apply_sparse_values(accessor, &mut elements)?;
        Ok(elements)
    }

    fn apply_sparse_values<const N: usize>(
        &mut self,
        accessor: &Accessor<'_>,
        elements: &mut [[f64; N]],
    ) -> Result<(), FileError> {
        let Some(sparse) = accessor.sparse() else { return Ok(()) };
        let count = sparse.count().min(elements.len());
        let indices = self.elements(&ElementLayout {
            view: sparse.indices().view(),
            offset: sparse.indices().offset(),
            count,
            data_type: match sparse.indices().index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            },
            divisor: None,
        })?;
        let values = self.elements(&ElementLayout {
            view: sparse.values().view(),
            offset: sparse.values().offset(),
            count,
            data_type: accessor.data_type(),
            divisor: normalizing_divisor(accessor),
        })?;
        for ([index], value) in indices.into_iter().zip(values) {
            *elements.get_mut(index as usize).ok_or_else(|| past_the_end(self.path))? = value;
        }
        Ok(())
    }

    fn elements<const N: usize>(
        &mut self,
        layout: &ElementLayout<'_>,
    ) -> Result<Vec<[f64; N]>, FileError> {
        let path = self.path;
        let size = layout.data_type.size();
        let stride = layout.view.stride().unwrap_or(N * size);
        let bytes = self.view(layout.view.index())?;
        let bytes = bytes.get(layout.offset..).ok_or_else(|| past_the_end(path))?;

        let element = |index: usize| {
            let start = index * stride;
            let element = bytes.get(start..start + N * size).ok_or_else(|| past_the_end(path))?;
            Ok(std::array::from_fn(|component| {
                let stored = number_at(&element[component * size..], layout.data_type);
                layout.divisor.map_or(stored, |divisor| (stored / divisor).max(-1.0))
            }))
        };
        (0..layout.count).map(element).collect()
    }

    /// The bytes of the buffer view with this index, decoded if meshopt has compressed them.
    pub fn view(&mut self, index: usize) -> Result<&[u8], FileError> {
        let path = self.path;
        let view = self.document.views().nth(index).ok_or_else(|| past_the_end(path))?;
        let compression = meshopt::EXTENSIONS.iter().find_map(|name| view.extension_value(name));
        let Some(compression) = compression else {
            let rest = self.buffer(&view.buffer())?.get(view.offset()..);
            return rest
                .and_then(|rest| rest.get(..view.length()))
                .ok_or_else(|| past_the_end(path));
        };
        if !self.meshopt_views.contains_key(&index) {
            let bytes = self.decode_meshopt(index, compression)?;
            self.meshopt_views.insert(index, bytes);
        }
        Ok(&self.meshopt_views[&index])
    }

    fn decode_meshopt(&mut self, view: usize, extension: &Value) -> Result<Vec<u8>, FileError> {
        let path = self.path;
        let damaged = || {
            let cause =
                format!("Buffer view {view} is packed with meshopt, and is damaged or too large");
            FileError::new(path, cause)
        };
        let compressed = CompressedView::deserialize(extension).map_err(|_| damaged())?;
        let buffer = self.document.buffers().nth(compressed.buffer);
        let buffer = buffer.ok_or_else(|| past_the_end(path))?;
        let decoded_so_far = self.meshopt_views.values().map(Vec::len).sum();
        let room = MOST_DECODED_BYTES.saturating_sub(decoded_so_far);
        compressed.decode(self.buffer(&buffer)?, room).ok_or_else(damaged)
    }

    fn buffer(&mut self, buffer: &Buffer<'_>) -> Result<&[u8], FileError> {
        let bytes = match (self.buffers[buffer.index()].take(), buffer.source()) {
            (Some(loaded), _) => loaded,
            (None, Source::Uri(uri)) => self.load_buffer(uri)?.into(),
            (None, Source::Bin) => match self.binary_chunk.take() {
                Some(chunk) => chunk,
                None => return Err(self.error("The file's binary buffer is missing")),
            },
        };
        if bytes.len() < buffer.length() {
            return Err(self.error(format!(
                "A buffer is cut off: it has {} of its {} bytes",
                bytes.len(),
                buffer.length()
            )));
        }
        Ok(self.buffers[buffer.index()].insert(bytes))
    }

    fn load_buffer(&mut self, uri: &str) -> Result<Vec<u8>, FileError> {
        if let Some(decoded) = decode_data_uri(uri) {
            return decoded
                .map_err(|error| self.error(format!("A buffer in the file is damaged: {error}")));
        }
        let name = file_name_in(uri);
        let file = as_spelt_on_disk(&self.path.with_file_name(&name));
        self.sources.read(&file).map_err(|error| {
            self.error(format!("Its buffer {name} is missing or unreadable ({})", error.cause()))
        })
    }
}

/// Returns `None` for any other kind of URI.
pub(super) fn decode_data_uri(uri: &str) -> Option<Result<Vec<u8>, base64::DecodeError>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(base64::engine::general_purpose::STANDARD.decode(data))
}

pub(super) fn file_name_in(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}

fn past_the_end(path: &Path) -> FileError {
    FileError::new(path, "A mesh reaches past the end of its buffer; the file is damaged")
}

/// The stored number that stands for 1, if the accessor holds normalized integers.
pub(super) fn normalizing_divisor(accessor: &Accessor<'_>) -> Option<f64> {
    if !accessor.normalized() {
        return None;
    }
    match accessor.data_type() {
        DataType::I8 => Some(i8::MAX.into()),
        DataType::U8 => Some(u8::MAX.into()),
        DataType::I16 => Some(i16::MAX.into()),
        DataType::U16 => Some(u16::MAX.into()),
        DataType::U32 => Some(u32::MAX.into()),
        DataType::F32 => None,
    }
}

/// The number that `bytes` begins with.
fn number_at(bytes: &[u8], data_type: DataType) -> f64 {
    match data_type {
        DataType::I8 => bytes[0].cast_signed().into(),
        DataType::U8 => bytes[0].into(),
        DataType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        DataType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        DataType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        DataType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    }
}
