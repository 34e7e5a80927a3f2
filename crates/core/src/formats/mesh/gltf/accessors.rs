//! Reads a glTF's lists of numbers, of whatever type they are stored in.

use std::{borrow::Cow, collections::HashMap, path::Path};

use base64::Engine;
use gltf::{
    Accessor, Document,
    accessor::DataType,
    buffer::{Source, View},
};

use super::packing;
use crate::{
    diagnostic::FileError,
    disk::{Sources, as_spelt_on_disk},
    formats::mesh::soup::MOST_TRIANGLES,
};

pub(super) struct Accessors<'a> {
    path: &'a Path,
    document: &'a Document,
    blob: Option<Cow<'a, [u8]>>,
    /// Each is read when it is first needed, so one with only textures may be missing.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// The bytes of buffer views that meshopt has packed, by their numbers.
    unpacked_views: HashMap<usize, Vec<u8>>,
    /// The numbers of the accessors of the latest primitive that Draco has packed.
    pub unpacked: HashMap<usize, Vec<f64>>,
    pub sources: &'a mut Sources,
}

impl<'a> Accessors<'a> {
    pub fn new(
        path: &'a Path,
        document: &'a Document,
        blob: Option<Cow<'a, [u8]>>,
        sources: &'a mut Sources,
    ) -> Self {
        let (buffers, (unpacked_views, unpacked)) =
            (vec![None; document.buffers().len()], Default::default());
        Self { path, document, blob, buffers, unpacked_views, unpacked, sources }
    }

    /// Empty if there is no `index`.
    pub fn read_numbered<const N: usize>(
        &mut self,
        index: Option<u64>,
    ) -> Result<Vec<[f64; N]>, FileError> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = self.document.accessors().nth(index as usize);
        let missing = || {
            FileError::new(
                self.path,
                format!("A node refers to accessor {index}, which is not there"),
            )
        };
        self.read(&accessor.ok_or_else(missing)?)
    }

    /// Each element must have `N` numbers.
    pub fn read<const N: usize>(
        &mut self,
        accessor: &Accessor<'_>,
    ) -> Result<Vec<[f64; N]>, FileError> {
        let (count, kind) = (accessor.count(), (accessor.data_type(), accessor.normalized()));
        if accessor.dimensions().multiplicity() != N {
            let cause = format!(
                "Accessor {} is of a type that glTF does not allow there",
                accessor.index()
            );
            return Err(FileError::new(self.path, cause));
        } else if count > 3 * MOST_TRIANGLES || count * N > 12 * MOST_TRIANGLES {
            let cause = format!(
                "The mesh has more than the limit of {MOST_TRIANGLES} triangles; simplify it"
            );
            return Err(FileError::new(self.path, cause));
        }
        if let Some(numbers) = self.unpacked.get(&accessor.index()) {
            return Ok(numbers.as_chunks().0.to_vec());
        }
        let mut elements = match accessor.view() {
            Some(view) => self.elements(&view, accessor.offset(), count, kind)?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let whole = match indices.index_type().size() {
                1 => DataType::U8,
                2 => DataType::U16,
                _ => DataType::U32,
            };
            let changed = sparse.count().min(count);
            let indices =
                self.elements::<1>(&indices.view(), indices.offset(), changed, (whole, false))?;
            for ([index], value) in indices.into_iter().zip(self.elements(
                &values.view(),
                values.offset(),
                changed,
                kind,
            )?) {
                *elements.get_mut(index as usize).ok_or_else(|| past_the_end(self.path))? = value;
            }
        }
        Ok(elements)
    }

    fn elements<const N: usize>(
        &mut self,
        view: &View<'_>,
        offset: usize,
        count: usize,
        (kind, is_normalized): (DataType, bool),
    ) -> Result<Vec<[f64; N]>, FileError> {
        let (path, size) = (self.path, kind.size());
        let bytes = self.view(view.index())?.get(offset..).ok_or_else(|| past_the_end(path))?;
        let stride = view.stride().unwrap_or(N * size);
        let element = |index: usize| {
            let own = bytes
                .get(index * stride..index * stride + N * size)
                .ok_or_else(|| past_the_end(path))?;
            Ok(std::array::from_fn(|place| number(&own[place * size..], kind, is_normalized)))
        };
        (0..count).map(element).collect()
    }

    pub fn accessor(&self, index: Option<u64>) -> Option<Accessor<'a>> {
        self.document.accessors().nth(index? as usize)
    }

    /// The bytes of the buffer view with this number.
    pub fn view(&mut self, index: usize) -> Result<&[u8], FileError> {
        let (path, document) = (self.path, self.document);
        let view = document.views().nth(index).ok_or_else(|| past_the_end(path))?;
        let Some(packing) = packing::MESHOPT.iter().find_map(|it| view.extension_value(it)) else {
            let bytes = self.buffer(&view.buffer())?.get(view.offset()..);
            return bytes.and_then(|it| it.get(..view.length())).ok_or_else(|| past_the_end(path));
        };
        if !self.unpacked_views.contains_key(&index) {
            let buffer =
                packing["buffer"].as_u64().and_then(|it| document.buffers().nth(it as usize));
            let room =
                packing::LARGEST.saturating_sub(self.unpacked_views.values().map(Vec::len).sum());
            let bytes = packing::meshopt(
                packing,
                self.buffer(&buffer.ok_or_else(|| past_the_end(path))?)?,
                room,
            );
            let cause = || {
                format!("Buffer view {index} is packed with meshopt, and is damaged or too large")
            };
            self.unpacked_views.insert(index, bytes.ok_or_else(|| FileError::new(path, cause()))?);
        }
        Ok(&self.unpacked_views[&index])
    }

    fn buffer(&mut self, buffer: &::gltf::Buffer<'_>) -> Result<&[u8], FileError> {
        let data = match (self.buffers[buffer.index()].take(), buffer.source()) {
            (Some(known), _) => known,
            (None, Source::Bin) => self
                .blob
                .take()
                .ok_or_else(|| FileError::new(self.path, "The file's binary buffer is missing"))?,
            (None, Source::Uri(uri)) => self.fetch(uri)?.into(),
        };
        let (found, needed) = (data.len(), buffer.length());
        if found < needed {
            return Err(FileError::new(
                self.path,
                format!("A buffer is cut off: it has {found} of its {needed} bytes"),
            ));
        }
        Ok(self.buffers[buffer.index()].insert(data))
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, FileError> {
        if let Some(decoded) = embedded_in(uri) {
            return decoded.map_err(|error| {
                FileError::new(self.path, format!("A buffer in the file is damaged: {error}"))
            });
        }
        let name = file_name_in(uri);
        self.sources.read(&as_spelt_on_disk(&self.path.with_file_name(&name))).map_err(|error| {
            FileError::new(
                self.path,
                format!("Its buffer {name} is missing or unreadable ({})", error.cause()),
            )
        })
    }
}

/// `None` unless it is a data URI.
pub(super) fn embedded_in(uri: &str) -> Option<Result<Vec<u8>, base64::DecodeError>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(";base64,")?;
    Some(base64::engine::general_purpose::STANDARD.decode(data))
}

pub(super) fn file_name_in(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}

fn past_the_end(path: &Path) -> FileError {
    FileError::new(path, "A mesh reaches past the end of its buffer; the file is damaged")
}

/// A normalized whole number stands for its share of the largest that its type holds.
fn number(bytes: &[u8], kind: DataType, is_normalized: bool) -> f64 {
    let (two, four) = (|| [bytes[0], bytes[1]], || [bytes[0], bytes[1], bytes[2], bytes[3]]);
    let (value, largest): (f64, f64) = match kind {
        DataType::F32 => return f32::from_le_bytes(four()).into(),
        DataType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        DataType::U8 => (bytes[0].into(), u8::MAX.into()),
        DataType::I16 => (i16::from_le_bytes(two()).into(), i16::MAX.into()),
        DataType::U16 => (u16::from_le_bytes(two()).into(), u16::MAX.into()),
        DataType::U32 => (u32::from_le_bytes(four()).into(), u32::MAX.into()),
    };
    if is_normalized { (value / largest).max(-1.0) } else { value }
}
