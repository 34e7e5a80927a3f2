//! OBJ, which has no units, and usually Y up. The FBX library reads it too.

use std::collections::HashSet;

use blastlab_geometry::{Axis, MeshPart, Role};
use glam::DAffine3;
use ufbx::FileFormat;

use super::{
    Conventions, Soup, fbx, fbx_looks, mtl,
    soup::{MOST_TRIANGLES, part_in},
};
use crate::{
    diagnostic::FileError,
    disk::{Sources, Text},
};

pub(super) fn read(
    bytes: &[u8],
    soup: &mut Soup<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let is_a_name =
        |line: &[u8]| matches!(line.trim_ascii_start(), [b'o' | b'g' | b'u' | b'm', ..]);
    let text = Text::going_by(bytes, is_a_name).with_line_feeds();
    let (checked, materials) = (checked(&text.text, soup)?, mtl::read(&text.text, soup, sources));
    let load = |materials: &str| {
        fbx::load(checked.as_bytes(), FileFormat::Obj, materials.as_bytes(), soup)
    };
    let scene = match load(&materials) {
        Ok(scene) => scene,
        Err(_) => load("").inspect(|_| {
            soup.remarks.push("Its MTL file is damaged, and is passed over".to_owned())
        })?,
    };
    fbx_looks::add_slots(&scene, soup, sources);
    soup.remarks.extend(text.remark());
    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        let mut object = part_in(&text, &node.element.name);
        // Blender gives each object a single group, with a name that nobody chose.
        let has_groups = mesh.face_group.iter().collect::<HashSet<_>>().len() > 1;
        if let (false, Role::Drawn, Some(&only)) =
            (has_groups, object.role, mesh.face_group.first())
        {
            object.role = Role::by_name(&mesh.face_groups[only as usize].name);
        }
        let faces: Vec<_> = mesh.faces.iter().enumerate().collect();
        let group_of = |index: usize| mesh.face_group.get(index).filter(|_| has_groups);
        for run in faces.chunk_by(|a, b| group_of(a.0) == group_of(b.0)) {
            let name =
                group_of(run[0].0).map(|&group| mesh.face_groups[group as usize].name.as_ref());
            let part = name.filter(|name| !name.is_empty()).map_or(object.clone(), |name: &str| {
                MeshPart {
                    name: name.to_owned(),
                    role: if object.role == Role::Drawn {
                        Role::by_name(name)
                    } else {
                        object.role
                    },
                    ..object.clone()
                }
            });
            let mut corners = Vec::new();
            for &(face, _) in run {
                corners.extend(fbx::triangles_of(node, mesh, face, true, soup)?);
            }
            soup.add(&part, DAffine3::IDENTITY, corners)?;
        }
    }
    Ok(Conventions { metres_per_unit: None, up: Axis::PlusY, front: None })
}

/// Checks the statements that are used, and leaves out all others. The library refuses a file for
/// faults that do not matter, passes over some that do, and gives no line for any.
fn checked(text: &str, soup: &Soup<'_>) -> Result<String, FileError> {
    let count =
        |kind: &str| text.lines().filter(|it| it.split_whitespace().next() == Some(kind)).count();
    let (all_vertices, all_others) = (count("v"), ["vt", "vn"].map(count));
    let is_a_number = |word: &&str| word.parse().is_ok_and(f64::is_finite);
    // How many UVs and normals there have been so far.
    let mut others = [0; 2];
    if all_vertices > 3 * MOST_TRIANGLES {
        soup.expect(all_vertices)?;
    }
    let (mut shape, mut vertices, mut triangles) = (String::new(), 0, 0);
    let mut names = HashSet::new();
    let mut lines = (1..).zip(text.lines()).peekable();
    while let Some((number, line)) = lines.next() {
        let mut line = std::borrow::Cow::from(line);
        // A path in a comment may end in a backslash too.
        while line.ends_with('\\')
            && !line.contains('#')
            && let Some((_, more)) = lines.next()
        {
            line.to_mut().pop();
            line.to_mut().extend([" ", more]);
        }
        let refuse = |cause: String| Err(soup.error(cause).on_line(number));
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let is_unfinished = lines.peek().is_none() && !text.ends_with('\n');
        match (words.next(), words.clone().count()) {
            (Some("v"), ..3) => return refuse(CUT_OFF.to_owned()),
            (Some("f" | "fo"), ..3) if is_unfinished => return refuse(CUT_OFF.to_owned()),
            (Some("v"), _) => {
                shape.push('v');
                for word in words.by_ref().take(3) {
                    if !is_a_number(&word) {
                        return refuse(format!("The coordinate {word:?} is not a finite number"));
                    }
                    shape.extend([" ", word]);
                }
                let color = Vec::from_iter(words.take(3).filter(is_a_number));
                shape
                    .extend(color.iter().filter(|_| color.len() == 3).flat_map(|word| [" ", word]));
                vertices += 1;
            }
            (Some(kind @ ("vt" | "vn")), _) => {
                let numbers =
                    words.map(|it| Some(it).filter(is_a_number).unwrap_or("0")).chain(["0"; 3]);
                let which = usize::from(kind == "vn");
                shape.push_str(kind);
                shape.extend(numbers.take(2 + which).flat_map(|word| [" ", word]));
                others[which] += 1;
            }
            (Some("usemtl"), 1..) => shape.push_str(&mtl::escape_name(&line)),
            // With fewer corners it is an edge or a point, which has no volume.
            (Some("f" | "fo"), corners @ 3..) => {
                triangles += corners - 2;
                soup.expect(triangles)?;
                shape.push('f');
                for word in words {
                    let position = word.split('/').next().unwrap_or_default();
                    let count = if position.starts_with('-') { vertices } else { all_vertices };
                    if !position
                        .parse()
                        .is_ok_and(|it: isize| (1..=count).contains(&it.unsigned_abs()))
                    {
                        return refuse(format!(
                            "The face refers to the vertex {word:?}, and there are {count}"
                        ));
                    }
                    shape.extend([" ", position.trim_start_matches('+')]);
                    let [uv, normal] = [0, 1].map(|which| {
                        let index = word
                            .split('/')
                            .nth(1 + which)
                            .unwrap_or_default()
                            .trim_start_matches('+');
                        let count =
                            if index.starts_with('-') { others[which] } else { all_others[which] };
                        if index
                            .parse()
                            .is_ok_and(|it: isize| (1..=count).contains(&it.unsigned_abs()))
                        {
                            index
                        } else {
                            ""
                        }
                    });
                    shape.push_str(format!("/{uv}/{normal}").trim_end_matches('/'));
                }
            }
            (Some("o" | "g"), _) => {
                // An object and its one group may have two names.
                names.insert(line.to_string());
                soup.expect_parts(names.len() / 2)?;
                shape.push_str(&line);
            }
            (Some("surf"), _) => {
                return refuse(
                    "This is a curved surface, which is not read; export it as polygons".to_owned(),
                );
            }
            _ => continue,
        }
        shape.push('\n');
    }
    Ok(shape + "\n")
}

const CUT_OFF: &str = "This line is cut off: it needs at least three values";
