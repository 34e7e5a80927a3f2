//! glTF and GLB, which are in metres with Y up. Images are never opened.

use std::borrow::Cow;

use ::gltf::{
    Accessor, Document, Gltf, Node, Primitive, Semantic,
    accessor::{DataType, Dimensions},
    buffer::Source,
    mesh::Mode,
};
use base64::Engine;
use glam::{DAffine3, DVec3, Mat4, Vec3};

use super::{Conventions, Soup};
use crate::{
    asset::Axis,
    formats::{FileError, links::Sources},
};

/// Without these a file's geometry cannot be read. Other extensions only change how it looks.
const COMPRESSIONS: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];

pub(super) fn read(
    bytes: &[u8],
    soup: &mut Soup<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let (document, blob) = parse(bytes, soup)?;
    let mut buffers: Vec<Cow<'_, [u8]>> = Vec::new();
    for buffer in document.buffers() {
        let data = match buffer.source() {
            Source::Bin => blob
                .as_deref()
                .map(Cow::Borrowed)
                .ok_or_else(|| soup.error("The file's binary buffer is missing"))?,
            Source::Uri(uri) => fetch(uri, soup, sources)?.into(),
        };
        if data.len() < buffer.length() {
            let (found, needed) = (data.len(), buffer.length());
            return Err(
                soup.error(format!("A buffer is cut off: it has {found} of its {needed} bytes"))
            );
        }
        buffers.push(data);
    }

    let scene = document.default_scene().or_else(|| document.scenes().next());
    let mut is_child = vec![false; document.nodes().len()];
    document
        .nodes()
        .flat_map(|node| node.children())
        .for_each(|child| is_child[child.index()] = true);
    let roots: Vec<Node<'_>> = match scene {
        Some(scene) => scene.nodes().collect(),
        None => document.nodes().filter(|node| !is_child[node.index()]).collect(),
    };
    let mut pending: Vec<_> =
        roots.into_iter().rev().map(|node| (node, DAffine3::IDENTITY)).collect();
    let mut seen = vec![false; is_child.len()];
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(soup
                .error(format!("Node {} has two parents, or is its own ancestor", node.index())));
        }
        let transform = parent
            * DAffine3::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4());
        for (mesh, primitive) in
            node.mesh().iter().flat_map(|mesh| mesh.primitives().map(move |it| (mesh, it)))
        {
            let triangles = triangles_of(&primitive, &buffers, soup)?;
            soup.add(node.name().or(mesh.name()).unwrap_or_default(), transform, triangles)?;
        }
        let children: Vec<Node<'_>> = node.children().collect();
        pending.extend(children.into_iter().rev().map(|child| (child, transform)));
    }
    Ok(Conventions { metres_per_unit: Some(1.0), up: Axis::PlusY })
}

fn parse(bytes: &[u8], soup: &Soup<'_>) -> Result<(Document, Option<Vec<u8>>), FileError> {
    let declared =
        bytes.strip_prefix(b"glTF").map(|rest| rest.get(4..8).and_then(|it| it.try_into().ok()));
    if declared.is_some_and(|length| {
        length.map(u32::from_le_bytes).is_none_or(|it| it < 20 || it as usize > bytes.len())
    }) {
        return Err(soup.error("The file is cut off: it is shorter than its header says"));
    }
    let explain = |error: ::gltf::Error| match error {
        ::gltf::Error::Deserialize(error) if error.is_eof() => {
            soup.error("The file is cut off").on_line(error.line())
        }
        ::gltf::Error::Deserialize(error) => {
            soup.error(format!("This is not valid glTF: {error}")).on_line(error.line())
        }
        other => soup.error(format!("This is not valid glTF: {other}")),
    };
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(explain)?;
    let mut json = document.into_json();
    if let Some(name) =
        json.extensions_required.iter().find(|it| COMPRESSIONS.contains(&it.as_str()))
    {
        return Err(soup.error(format!(
            "The mesh is packed with {name}, which is not read; export it uncompressed"
        )));
    }
    // Faults in what is not used are no reason to refuse the mesh.
    (json.extensions_required, json.animations, json.materials) = Default::default();
    (json.textures, json.images, json.samplers) = Default::default();
    for primitive in json.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.material = None;
        if let Some(index) =
            primitive.attributes.values().find(|it| it.value() >= json.accessors.len())
        {
            return Err(
                soup.error(format!("A mesh refers to accessor {index}, which is not there"))
            );
        }
    }
    for accessor in &mut json.accessors {
        for bound in [&mut accessor.min, &mut accessor.max] {
            *bound = Some([0, 0, 0].into());
        }
    }
    Ok((Document::from_json(json).map_err(explain)?, blob))
}

fn fetch(uri: &str, soup: &Soup<'_>, sources: &mut Sources) -> Result<Vec<u8>, FileError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"))
    {
        let decoded = base64::engine::general_purpose::STANDARD.decode(data);
        return decoded
            .map_err(|error| soup.error(format!("A buffer in the file is damaged: {error}")));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let read = sources.read(&soup.path.with_file_name(&name));
    read.map_err(|error| {
        soup.error(format!("Its buffer {name} is missing or unreadable ({})", error.cause()))
    })
}

fn triangles_of(
    primitive: &Primitive<'_>,
    buffers: &[Cow<'_, [u8]>],
    soup: &Soup<'_>,
) -> Result<Vec<[DVec3; 3]>, FileError> {
    let is_surface =
        matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) =
        primitive.get(&Semantic::Positions).filter(|it| is_surface && it.count() > 0)
    else {
        return Ok(Vec::new());
    };
    let is_whole = |it: &Accessor<'_>| {
        it.dimensions() == Dimensions::Scalar
            && matches!(it.data_type(), DataType::U8 | DataType::U16 | DataType::U32)
    };
    if (positions.data_type(), positions.dimensions()) != (DataType::F32, Dimensions::Vec3)
        || !primitive.indices().iter().all(is_whole)
    {
        return Err(
            soup.error("A mesh's positions or indices are of a type that glTF does not allow")
        );
    }
    let index_count = primitive.indices().map(|indices| indices.count());
    soup.expect(positions.count().max(index_count.unwrap_or(0)) / 3)?;
    if index_count == Some(0) {
        return Ok(Vec::new());
    }

    let past_the_end =
        || soup.error("A mesh reaches past the end of its buffer; the file is damaged");
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(AsRef::as_ref));
    let points = reader.read_positions().ok_or_else(past_the_end)?;
    let mut points: Vec<DVec3> = points.map(|point| Vec3::from(point).as_dvec3()).collect();
    if index_count.is_some() {
        let indices = reader.read_indices().ok_or_else(past_the_end)?.into_u32();
        let indexed: Option<Vec<DVec3>> =
            indices.map(|index| points.get(index as usize).copied()).collect();
        points =
            indexed.ok_or_else(|| soup.error("A face refers to a vertex that is not there"))?;
    }
    let triples = points.array_windows::<3>();
    Ok(match primitive.mode() {
        Mode::TriangleStrip => triples
            .enumerate()
            .map(|(at, &[a, b, c])| if at % 2 == 0 { [a, b, c] } else { [b, a, c] })
            .collect(),
        Mode::TriangleFan => triples.map(|&[_, b, c]| [points[0], b, c]).collect(),
        _ => points.as_chunks::<3>().0.to_vec(),
    })
}
