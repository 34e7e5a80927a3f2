//! FBX, binary and text, in the pose that the file shows.

use std::collections::HashSet;

use blastlab_geometry::{Axis, MeshPart, Role, Shading, Tint};
use glam::{DAffine3, dvec3};
use ufbx::{
    AllocatorOpts, CoordinateAxis, ElementType, ErrorType, FileFormat, IndexErrorHandling,
    LoadOpts, Node, SceneRoot,
};

use super::{Conventions, Soup, fbx_looks};
use crate::{
    diagnostic::FileError,
    disk::{Sources, Text},
};

/// Bytes. A damaged count or a compressed array could otherwise ask for any amount.
const MEMORY_LIMIT: usize = 2 << 30;
const DEEPEST_NODE: u32 = 256;
const MISSING_VERTEX: &str =
    "A face refers to a vertex that is not there; the file is damaged or cut off";

pub(super) fn read(
    bytes: &[u8],
    soup: &mut Soup<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let scene = if bytes.starts_with(b"Kaydara FBX Binary") {
        load(bytes, FileFormat::Fbx, &[], soup)
    } else {
        // Its names stay bytes until they are decoded together, as those of a binary file are.
        let marked = encoding_rs::Encoding::for_bom(bytes).map(|_| Text::of(bytes).text);
        let text = marked.as_ref().map_or(bytes, |it| it.as_bytes());
        if is_left_open(text) {
            return Err(soup.error("The file is cut off"));
        }
        let text: Vec<u8> = text.iter().map(|&it| if it == b'\r' { b'\n' } else { it }).collect();
        load(&text, FileFormat::Fbx, &[], soup)
    }?;
    let names = scene.nodes.iter().map(|node| raw_name(node)).collect::<Vec<_>>().join(&b'\n');
    let names = Text::of(&names);
    soup.remarks.extend(names.remark());
    fbx_looks::add_slots(&scene, soup, sources);

    let layers = scene.display_layers.iter().filter(|layer| !layer.visible);
    let on_hidden_layers: HashSet<u32> =
        layers.flat_map(|layer| layer.nodes.iter().map(|node| node.element.typed_id)).collect();
    // An FBX material does not say that vertex colours multiply its texture, and games often keep
    // masks in them. Only in Blastlab's own exports are they known to be colours.
    let tints_textures = scene.metadata.creator.starts_with("Blastlab");
    let mut masked = Vec::new();
    // Parents come before their children.
    let mut roles = vec![Role::Drawn; scene.nodes.len()];
    for (node, name) in scene.nodes.iter().zip(names.text.split('\n')) {
        let id = node.element.typed_id;
        let own = match level_of_detail(node) {
            _ if !node.visible || is_off(node, "Show") || on_hidden_layers.contains(&id) => {
                Role::Hidden
            }
            Some(level) => Role::Detail(level),
            None => Role::by_name(name),
        };
        let parent =
            node.parent.as_ref().map_or(Role::Drawn, |it| roles[it.element.typed_id as usize]);
        let is_shown_alone = parent == Role::Hidden && is_off(node, "Visibility Inheritance");
        roles[id as usize] = if is_shown_alone { own } else { own.inside(parent) };

        let Some(mesh) = &node.mesh else { continue };
        soup.expect(mesh.num_triangles)?;
        let mut corners = Vec::with_capacity(mesh.num_triangles);
        if !tints_textures && has_colors_under_a_texture(node, mesh) {
            masked.push(name);
        }
        for face in 0..mesh.faces.len() {
            corners.extend(triangles_of(node, mesh, face, tints_textures, soup)?);
        }
        let m = &node.geometry_to_world;
        let columns =
            [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        let transform = if mesh.skinned_is_local {
            DAffine3::from_cols_array(&columns)
        } else {
            DAffine3::IDENTITY
        };
        let part = MeshPart {
            name: name.to_owned(),
            role: roles[id as usize],
            plain_name: node.element.name.to_string(),
        };
        soup.add(&part, transform, corners)?;
    }

    if let Some(first) = masked.first() {
        let others = if masked.len() > 1 { " and others" } else { "" };
        soup.remarks.push(format!(
            "The vertex colours of {first}{others} are taken for masks, and left out where there is a texture"
        ));
    }

    let settings = &scene.settings;
    Ok(Conventions {
        metres_per_unit: Some(settings.unit_meters).filter(|&unit| unit.is_finite() && unit > 0.0),
        up: axis(settings.axes.up).unwrap_or(Axis::PlusY),
        front: axis(settings.axes.front),
    })
}

/// `materials` is the text of an OBJ's MTL files.
pub(super) fn load(
    bytes: &[u8],
    file_format: FileFormat,
    materials: &[u8],
    soup: &Soup<'_>,
) -> Result<SceneRoot, FileError> {
    let limited = || AllocatorOpts { memory_limit: MEMORY_LIMIT, ..AllocatorOpts::default() };
    let options = LoadOpts {
        file_format,
        temp_allocator: limited(),
        result_allocator: limited(),
        node_depth_limit: DEEPEST_NODE,
        // A bad index of a normal or a UV does not matter. One of a position is caught later.
        index_error_handling: IndexErrorHandling::NoIndex,
        evaluate_skinning: true,
        retain_dom: file_format == FileFormat::Fbx,
        ignore_animation: true,
        // Blender keeps its metalness in a property that means something else to other programs.
        use_blender_pbr_material: true,
        obj_mtl_data: ufbx::BlobOpt::Ref(materials),
        ..LoadOpts::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| soup.error(explain(&error)))
}

fn has_colors_under_a_texture(node: &Node, mesh: &ufbx::Mesh) -> bool {
    mesh.vertex_color.values.iter().any(|color| color.x.min(color.y).min(color.z) < 1.0)
        && node.materials.iter().any(|material| fbx_looks::has_color_map(material))
}

/// `tints_textures` is whether vertex colours count on a material that has a colour map.
pub(super) fn triangles_of(
    node: &Node,
    mesh: &ufbx::Mesh,
    face: usize,
    tints_textures: bool,
    soup: &Soup<'_>,
) -> Result<Vec<Shading>, FileError> {
    let material = mesh.face_material.get(face).and_then(|&it| node.materials.get(it as usize));
    let (face, positions) = (mesh.faces[face], &mesh.skinned_position);
    let place = |corner: u32| {
        let point = positions.values.get(*positions.indices.get(corner as usize)? as usize)?;
        Some(dvec3(point.x, point.y, point.z))
    };
    if (face.index_begin..face.index_begin + face.num_indices).any(|corner| place(corner).is_none())
    {
        return Err(soup.error(MISSING_VERTEX));
    }
    let mut corners = Vec::new();
    if face.num_indices >= 3 {
        ufbx::triangulate_face_vec(&mut corners, mesh, face);
    }
    let shading = |corners: [u32; 3]| {
        let mut shading = Shading::flat(corners.map(|it| place(it).unwrap_or_default()));
        fbx_looks::shade(&mut shading, mesh, corners, material.map(|it| &**it));
        if !tints_textures && material.is_some_and(|material| fbx_looks::has_color_map(material)) {
            shading.tints = [Tint::WHITE; 3];
        }
        soup.dress(shading, material.map(|it| it.element.typed_id as usize))
    };
    Ok(corners.as_chunks::<3>().0.iter().copied().map(shading).collect())
}

/// The library has put a stand-in for each byte of a name that is not UTF-8, but keeps the record.
fn raw_name(node: &Node) -> Vec<u8> {
    let values = node.element.dom_node.iter().flat_map(|record| record.values.iter());
    let raw = values.map(|it| &it.value_blob[..]).find_map(|text| {
        text.strip_suffix(b"\0\x01Model").or_else(|| text.strip_prefix(b"Model::"))
    });
    let name = raw.filter(|it| !it.is_ascii()).unwrap_or(node.element.name.as_bytes());
    name.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect()
}

/// The library takes the end of the text for the end of every open block.
fn is_left_open(text: &[u8]) -> bool {
    let lines = text
        .split(|byte| b"\r\n".contains(byte))
        .filter(|it| !it.trim_ascii_start().starts_with(b";"));
    let unquoted = lines.flat_map(|line| line.split(|&byte| byte == b'"').step_by(2)).flatten();
    unquoted.map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum::<isize>() > 0
}

fn is_off(node: &Node, property: &str) -> bool {
    ufbx::find_prop(&node.element.props, property).is_some_and(|it| it.value_int == 0)
}

/// The children of a group of levels are its levels, in their order.
fn level_of_detail(node: &Node) -> Option<u32> {
    let group = node.parent.as_ref().filter(|it| it.attrib_type == ElementType::LodGroup)?;
    let is_it = |child: &ufbx::Ref<Node>| child.element.typed_id == node.element.typed_id;
    group.children.iter().position(is_it).map(|level| level as u32)
}

fn axis(axis: CoordinateAxis) -> Option<Axis> {
    Some(match axis {
        CoordinateAxis::PositiveX => Axis::PlusX,
        CoordinateAxis::NegativeX => Axis::MinusX,
        CoordinateAxis::PositiveY => Axis::PlusY,
        CoordinateAxis::NegativeY => Axis::MinusY,
        CoordinateAxis::PositiveZ => Axis::PlusZ,
        CoordinateAxis::NegativeZ => Axis::MinusZ,
        CoordinateAxis::Unknown => return None,
    })
}

fn explain(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => "The file is cut off".to_owned(),
        ErrorType::BadIndex => MISSING_VERTEX.to_owned(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            format!("Reading it would take more than the limit of {} GiB", MEMORY_LIMIT >> 30)
        }
        ErrorType::NodeDepthLimit => {
            format!("Its nodes are nested deeper than the limit of {DEEPEST_NODE}")
        }
        _ => format!("The file is damaged, cut off or of another format: {}", error.description),
    }
}
