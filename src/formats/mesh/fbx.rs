//! FBX, binary and text, and OBJ, which the same library reads. OBJ has no units, and usually Y up.

use glam::{DAffine3, DVec3, dvec3};
use ufbx::{AllocatorOpts, CoordinateAxis, ErrorType, FileFormat, IndexErrorHandling, LoadOpts};

use super::{Conventions, Soup};
use crate::{
    asset::Axis,
    formats::{FileError, has_extension},
};

/// Bytes. A damaged count or a compressed array could otherwise ask for any amount.
const MEMORY_LIMIT: usize = 2 << 30;
const DEEPEST_NODE: u32 = 256;

pub(super) fn read(bytes: &[u8], soup: &mut Soup<'_>) -> Result<Conventions, FileError> {
    let is_obj = has_extension(soup.path, "obj");
    if is_obj {
        check_obj(&String::from_utf8_lossy(bytes), soup)?;
    }
    let limited = || AllocatorOpts { memory_limit: MEMORY_LIMIT, ..AllocatorOpts::default() };
    let options = LoadOpts {
        file_format: if is_obj { FileFormat::Obj } else { FileFormat::Fbx },
        temp_allocator: limited(),
        result_allocator: limited(),
        node_depth_limit: DEEPEST_NODE,
        index_error_handling: IndexErrorHandling::AbortLoading,
        ignore_animation: true,
        ignore_embedded: true,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| soup.error(explain(&error)))?;

    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        soup.expect(mesh.num_triangles)?;
        let (mut corners, mut indices) = (Vec::with_capacity(mesh.num_triangles), Vec::new());
        for &face in &mesh.faces {
            ufbx::triangulate_face_vec(&mut indices, mesh, face);
            let place = |index: u32| point(mesh.vertex_position[index as usize]);
            corners.extend(indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(place)));
        }
        let m = &node.geometry_to_world;
        let columns =
            [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        soup.add(&node.element.name, DAffine3::from_cols_array(&columns), corners)?;
    }

    let up = match scene.settings.axes.up {
        CoordinateAxis::PositiveX => Axis::PlusX,
        CoordinateAxis::NegativeX => Axis::MinusX,
        CoordinateAxis::PositiveY | CoordinateAxis::Unknown => Axis::PlusY,
        CoordinateAxis::NegativeY => Axis::MinusY,
        CoordinateAxis::PositiveZ => Axis::PlusZ,
        CoordinateAxis::NegativeZ => Axis::MinusZ,
    };
    let unit =
        Some(scene.settings.unit_meters).filter(|&unit| !is_obj && unit.is_finite() && unit > 0.0);
    Ok(Conventions { metres_per_unit: unit, up })
}

fn point(vector: ufbx::Vec3) -> DVec3 {
    dvec3(vector.x, vector.y, vector.z)
}

fn explain(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::TruncatedFile => "The file is cut off".to_owned(),
        ErrorType::BadIndex => {
            "A face refers to a vertex that is not there; the file is damaged or cut off".to_owned()
        }
        ErrorType::MemoryLimit => {
            format!("Reading it would take more than the limit of {} GiB", MEMORY_LIMIT >> 30)
        }
        ErrorType::NodeDepthLimit => {
            format!("Its nodes are nested deeper than the limit of {DEEPEST_NODE}")
        }
        _ => format!("The file is damaged, cut off or of another format: {}", error.description),
    }
}

/// The library passes over some faults of an OBJ and gives no line for the others.
fn check_obj(text: &str, soup: &Soup<'_>) -> Result<(), FileError> {
    let vertices = text.lines().filter(|line| line.split_whitespace().next() == Some("v")).count();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.ends_with('\\')) {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let (keyword, words): (_, Vec<&str>) = (words.next(), words.collect());
        let is_known = |word: &&str| {
            let index = word.split('/').next().and_then(|index| index.parse::<isize>().ok());
            index.is_some_and(|index| (1..=vertices).contains(&index.unsigned_abs()))
        };
        let cause = match keyword {
            Some("v" | "f") if words.len() < 3 => {
                "This line is cut off: it needs at least three values".to_owned()
            }
            Some("v")
                if let Some(word) =
                    words[..3].iter().find(|it| !it.parse().is_ok_and(f64::is_finite)) =>
            {
                format!("The coordinate {word:?} is not a finite number")
            }
            Some("f") if let Some(word) = words.iter().find(|it| !is_known(it)) => {
                format!("The face refers to the vertex {word:?}, and there are {vertices}")
            }
            _ => continue,
        };
        return Err(soup.error(cause).on_line(number));
    }
    Ok(())
}
