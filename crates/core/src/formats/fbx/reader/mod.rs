//! Reads the meshes of an FBX, binary or text, in the pose that the file shows.

pub(super) mod materials;
pub(super) mod names;

use std::collections::HashSet;

use blastlab_geometry::{Axis, MeshPart, MeshRole, Shading};
use glam::{DAffine3, DVec3, dvec2, dvec3};
use ufbx::{
    AllocatorOpts, CoordinateAxis, ElementType, ErrorType, Face, FileFormat, IndexErrorHandling,
    LoadOpts, Material, Mesh, Node, Scene, SceneRoot,
};

use self::{
    materials::{UvTransform, has_color_map, tint_of_srgb},
    names::raw_name,
};
use crate::{
    diagnostic::FileError,
    disk::{DecodedText, Sources},
    formats::mesh::{Conventions, MeshBuilder},
};

/// In bytes. A damaged count or a compressed array could otherwise ask for any amount.
const MEMORY_LIMIT: usize = 2 << 30;
const DEEPEST_NODE: u32 = 256;
const MISSING_VERTEX: &str =
    "A face refers to a vertex that is not there; the file is damaged or cut off";

pub(in crate::formats) fn read(
    bytes: &[u8],
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let scene = load_fbx(bytes, builder)?;
    // The names are decoded together, as one name is too short to tell its encoding.
    let raw_names = Vec::from_iter(scene.nodes.iter().map(|node| raw_name(node))).join(&b'\n');
    let decoded = DecodedText::of(&raw_names);
    let names = Vec::from_iter(decoded.text.split('\n'));
    builder.remarks.extend(decoded.encoding_warning());
    materials::add_slots(&scene, builder, sources);

    // An FBX material does not say that vertex colours multiply its texture, and games often keep
    // masks in them. Only in Blastlab's own exports are they known to be colours.
    let tints_textures = scene.metadata.creator.starts_with("Blastlab");
    let mut masked_names = Vec::new();
    let roles = roles_of(&scene, &names);
    for ((node, &name), role) in scene.nodes.iter().zip(&names).zip(roles) {
        let Some(mesh) = &node.mesh else { continue };
        if !tints_textures && has_colors_under_a_texture(node, mesh) {
            masked_names.push(name);
        }
        let triangles = triangles_of(node, mesh, tints_textures, builder)?;
        let plain_name = node.element.name.to_string();
        let part = MeshPart { name: name.to_owned(), role, object_name: plain_name };
        builder.add(&part, transform_of(node, mesh), triangles)?;
    }
    if let Some(first) = masked_names.first() {
        let others = if masked_names.len() > 1 { " and others" } else { "" };
        builder.remarks.push(format!(
            "The vertex colours of {first}{others} are taken for masks, and left out where there \
             is a texture"
        ));
    }

    let settings = &scene.settings;
    Ok(Conventions {
        metres_per_unit: Some(settings.unit_meters).filter(|&unit| unit.is_finite() && unit > 0.0),
        up: axis_of(settings.axes.up).unwrap_or(Axis::PlusY),
        front: axis_of(settings.axes.front),
    })
}

fn load_fbx(bytes: &[u8], builder: &MeshBuilder<'_>) -> Result<SceneRoot, FileError> {
    let options = LoadOpts { file_format: FileFormat::Fbx, retain_dom: true, ..load_options() };
    if bytes.starts_with(b"Kaydara FBX Binary") {
        return load(bytes, options, builder);
    }
    // Without a byte-order mark the text stays bytes, so that only its names tell the encoding.
    let decoded = encoding_rs::Encoding::for_bom(bytes).map(|_| DecodedText::of(bytes).text);
    let text = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    if has_unclosed_block(text) {
        return Err(builder.error("The file is cut off"));
    }
    let with_line_feeds = text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte });
    load(&Vec::from_iter(with_line_feeds), options, builder)
}

/// Has ufbx parse OBJ statements, with the materials that the text of an MTL describes.
pub(in crate::formats) fn load_obj(
    obj: &str,
    mtl: &str,
    builder: &MeshBuilder<'_>,
) -> Result<SceneRoot, FileError> {
    let obj_mtl_data = ufbx::BlobOpt::Ref(mtl.as_bytes());
    let options = LoadOpts { file_format: FileFormat::Obj, obj_mtl_data, ..load_options() };
    load(obj.as_bytes(), options, builder)
}

fn load_options<'a>() -> LoadOpts<'a> {
    let limited = || AllocatorOpts { memory_limit: MEMORY_LIMIT, ..AllocatorOpts::default() };
    LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        node_depth_limit: DEEPEST_NODE,
        // A bad index of a normal or a UV does not matter. `triangles_of` refuses a position's.
        index_error_handling: IndexErrorHandling::NoIndex,
        evaluate_skinning: true,
        ignore_animation: true,
        // Blender keeps its metalness in a property that means something else to other programs.
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

fn load(
    bytes: &[u8],
    options: LoadOpts<'_>,
    builder: &MeshBuilder<'_>,
) -> Result<SceneRoot, FileError> {
    ufbx::load_memory(bytes, options).map_err(|error| builder.error(explain(&error)))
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

/// ufbx would not notice a cut, as it takes the end of the text for the end of every open block.
fn has_unclosed_block(text: &[u8]) -> bool {
    let is_comment = |line: &[u8]| line.trim_ascii_start().starts_with(b";");
    let lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !is_comment(line));
    let unquoted = lines.flat_map(|line| line.split(|&byte| byte == b'"').step_by(2)).flatten();
    unquoted.map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum::<isize>() > 0
}

/// The role of each node of the scene. `names` are the nodes' decoded names.
fn roles_of(scene: &Scene, names: &[&str]) -> Vec<MeshRole> {
    let hidden_layers = scene.display_layers.iter().filter(|layer| !layer.visible);
    let on_hidden_layers: HashSet<u32> = hidden_layers
        .flat_map(|layer| layer.nodes.iter().map(|node| node.element.typed_id))
        .collect();

    let mut roles = vec![MeshRole::Drawn; scene.nodes.len()];
    // Parents come before their children.
    for (node, name) in scene.nodes.iter().zip(names) {
        let id = node.element.typed_id;
        let own = if !node.visible || is_off(node, "Show") || on_hidden_layers.contains(&id) {
            MeshRole::Hidden
        } else if let Some(level) = level_of_detail(node) {
            MeshRole::Detail(level)
        } else {
            MeshRole::by_name(name)
        };
        let inherited = match &node.parent {
            Some(parent) => roles[parent.element.typed_id as usize],
            None => MeshRole::Drawn,
        };
        let ignores_parent =
            inherited == MeshRole::Hidden && is_off(node, "Visibility Inheritance");
        roles[id as usize] = if ignores_parent { own } else { own.inside(inherited) };
    }
    roles
}

fn is_off(node: &Node, property: &str) -> bool {
    ufbx::find_prop(&node.element.props, property).is_some_and(|flag| flag.value_int == 0)
}

/// The children of a LOD group are its levels, in their order.
fn level_of_detail(node: &Node) -> Option<u32> {
    let group =
        node.parent.as_ref().filter(|parent| parent.attrib_type == ElementType::LodGroup)?;
    let id = node.element.typed_id;
    let level = group.children.iter().position(|child| child.element.typed_id == id)?;
    Some(level as u32)
}

/// From the mesh's frame to the scene's. Skinning has already put a skinned mesh into the scene's.
fn transform_of(node: &Node, mesh: &Mesh) -> DAffine3 {
    if !mesh.skinned_is_local {
        return DAffine3::IDENTITY;
    }
    let matrix = &node.geometry_to_world;
    DAffine3::from_cols(
        dvec3(matrix.m00, matrix.m10, matrix.m20),
        dvec3(matrix.m01, matrix.m11, matrix.m21),
        dvec3(matrix.m02, matrix.m12, matrix.m22),
        dvec3(matrix.m03, matrix.m13, matrix.m23),
    )
}

fn has_colors_under_a_texture(node: &Node, mesh: &Mesh) -> bool {
    mesh.vertex_color.values.iter().any(|color| color.x.min(color.y).min(color.z) < 1.0)
        && node.materials.iter().any(|material| has_color_map(material))
}

/// `tints_textures` is whether vertex colours count on a material that has a colour map.
fn triangles_of(
    node: &Node,
    mesh: &Mesh,
    tints_textures: bool,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<Shading>, FileError> {
    builder.check_triangle_count(mesh.num_triangles)?;
    let mut triangles = Vec::with_capacity(mesh.num_triangles);
    for (index, &face) in mesh.faces.iter().enumerate() {
        let mut corners = face.index_begin..face.index_begin + face.num_indices;
        if corners.any(|corner| position_of(mesh, corner).is_none()) {
            return Err(builder.error(MISSING_VERTEX));
        }
        let slot = mesh.face_material.get(index);
        let material = slot.and_then(|&slot| node.materials.get(slot as usize).map(|used| &**used));
        let is_tinted = tints_textures || !material.is_some_and(has_color_map);
        let material_number = material.map(|material| material.element.typed_id as usize);
        for corners in triangulate(mesh, face) {
            let shading = shading_of(mesh, corners, material, is_tinted);
            triangles.push(builder.with_material(shading, material_number));
        }
    }
    Ok(triangles)
}

/// The face's triangles, as indices of the mesh's corners. All its corners must have positions.
pub(in crate::formats) fn triangulate(mesh: &Mesh, face: Face) -> Vec<[u32; 3]> {
    let mut corners = Vec::new();
    if face.num_indices >= 3 {
        ufbx::triangulate_face_vec(&mut corners, mesh, face);
    }
    let (triangles, _) = corners.as_chunks();
    triangles.to_vec()
}

fn position_of(mesh: &Mesh, corner: u32) -> Option<DVec3> {
    let positions = &mesh.skinned_position;
    let point = positions.values.get(*positions.indices.get(corner as usize)? as usize)?;
    Some(dvec3(point.x, point.y, point.z))
}

/// A triangle has normals, UVs or colours only if all three of its corners do.
fn shading_of(
    mesh: &Mesh,
    corners: [u32; 3],
    material: Option<&Material>,
    is_tinted: bool,
) -> Shading {
    fn values_at<T: Copy>(values: &[T], indices: &[u32], corners: [u32; 3]) -> Option<[T; 3]> {
        let value = |corner: u32| values.get(*indices.get(corner as usize)? as usize).copied();
        let [a, b, c] = corners.map(value);
        Some([a?, b?, c?])
    }
    let positions = corners.map(|corner| position_of(mesh, corner).unwrap_or_default());
    let mut shading = Shading::flat(positions);

    let normals = &mesh.skinned_normal;
    if let Some(normals) = values_at(&normals.values, &normals.indices, corners) {
        shading.normals = normals.map(|normal| dvec3(normal.x, normal.y, normal.z).as_vec3());
    }

    let texture = material.and_then(|material| material.pbr.base_color.texture.as_deref());
    let uv_set =
        texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
    let uvs = uv_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
    let transform = material.map(UvTransform::of).unwrap_or_default();
    shading.uvs = values_at(&uvs.values, &uvs.indices, corners)
        .map(|uvs| uvs.map(|uv| transform.apply(dvec2(uv.x, uv.y))));

    let colors = &mesh.vertex_color;
    if is_tinted && let Some(colors) = values_at(&colors.values, &colors.indices, corners) {
        shading.tints = colors.map(|color| tint_of_srgb([color.x, color.y, color.z]));
    }
    shading
}

fn axis_of(axis: CoordinateAxis) -> Option<Axis> {
    match axis {
        CoordinateAxis::PositiveX => Some(Axis::PlusX),
        CoordinateAxis::NegativeX => Some(Axis::MinusX),
        CoordinateAxis::PositiveY => Some(Axis::PlusY),
        CoordinateAxis::NegativeY => Some(Axis::MinusY),
        CoordinateAxis::PositiveZ => Some(Axis::PlusZ),
        CoordinateAxis::NegativeZ => Some(Axis::MinusZ),
        CoordinateAxis::Unknown => None,
    }
}
