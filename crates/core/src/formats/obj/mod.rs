//! Reads Wavefront OBJ with its MTL files. The format has no units, and usually has Y up.

mod mtl;
mod statements;
mod triangulation;

use blastlab_geometry::{Axis, MeshPart, MeshRole, Shading};
use glam::DAffine3;

use self::{
    mtl::ObjMaterial,
    statements::{ObjCorner, ObjFace, ObjFile, ObjObject},
    triangulation::Triangulator,
};
use super::mesh::{Conventions, MeshBuilder, part_in};
use crate::{
    diagnostic::FileError,
    disk::{DecodedText, Sources},
};

pub(super) fn read(
    bytes: &[u8],
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    // Only `o`, `g`, `usemtl` and `mtllib` hold names, so only they tell the encoding.
    let has_a_name =
        |line: &[u8]| matches!(line.trim_ascii_start(), [b'o' | b'g' | b'u' | b'm', ..]);
    let text = DecodedText::guessing_from(bytes, has_a_name).with_line_feeds();
    let file = ObjFile::parse(&text.text, builder)?;
    let materials = mtl::add_slots(&text.text, &file.material_names, builder, sources)?;
    builder.remarks.extend(text.encoding_warning());

    let mut triangulator = Triangulator::new(&file, builder)?;
    for object in &file.objects {
        let whole = part_in(&text, &object.name);
        for group in object.faces.chunk_by(|face, next| face.group == next.group) {
            let mut triangles = Vec::new();
            for face in group {
                let material = face.material.map(|index| &materials[index]);
                for corners in triangulator.triangles_of(face) {
                    let shading = shading_of(&file, corners, material);
                    triangles
                        .push(builder.with_material(shading, material.and_then(|used| used.slot)));
                }
            }
            builder.add(&part_of(&whole, object, group), DAffine3::IDENTITY, triangles)?;
        }
    }
    Ok(Conventions { metres_per_unit: None, up: Axis::PlusY, front: None })
}

/// The part that a run of faces in one group belongs to. `whole` is the part for all of `object`.
fn part_of(whole: &MeshPart, object: &ObjObject, faces: &[ObjFace]) -> MeshPart {
    let group = &*faces[0].group;
    let mut part = whole.clone();
    if part.role == MeshRole::Drawn {
        part.role = MeshRole::by_name(group);
    }
    // Blender gives each object a single group, with a name that nobody chose.
    let is_only_group = faces.len() == object.faces.len();
    if !is_only_group && !group.is_empty() {
        part.name = group.to_owned();
    }
    part
}

/// A triangle has normals, UVs or colours only if all three of its corners do.
fn shading_of(file: &ObjFile, corners: [ObjCorner; 3], material: Option<&ObjMaterial>) -> Shading {
    fn all_three<T>([a, b, c]: [Option<T>; 3]) -> Option<[T; 3]> {
        Some([a?, b?, c?])
    }
    let mut shading = Shading::flat(corners.map(|corner| file.position_of(corner)));
    if let Some(normals) = all_three(corners.map(|corner| file.normal_of(corner))) {
        shading.normals = normals;
    }
    if let Some(tints) = all_three(corners.map(|corner| file.tint_of(corner))) {
        shading.tints = tints;
    }
    let transform = material.map(|material| material.uv_transform).unwrap_or_default();
    let uvs = all_three(corners.map(|corner| file.uv_of(corner)));
    shading.uvs = uvs.map(|uvs| uvs.map(|uv| transform.apply(uv)));
    shading
}
