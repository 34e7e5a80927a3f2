//! STL, binary and text. It has no units, and CAD programs have Z up.

use std::io::Cursor;

use blastlab_geometry::{Axis, MeshPart};
use glam::{DAffine3, Vec3};

use super::{Conventions, Soup, soup::part_in};
use crate::{diagnostic::FileError, disk::Text};

const HEADER: usize = 84;
const RECORD: usize = 50;

pub(super) fn read(bytes: &[u8], soup: &mut Soup<'_>) -> Result<Conventions, FileError> {
    // Binary files may begin with "solid" too, but their count always has a zero byte.
    let is_text = !bytes.iter().take(HEADER).any(|&byte| byte == 0);
    if is_text || encoding_rs::Encoding::for_bom(bytes).is_some() {
        text(&Text::of(bytes).with_line_feeds(), soup)
    } else {
        binary(bytes, soup)
    }?;
    Ok(Conventions { metres_per_unit: None, up: Axis::PlusZ, front: None })
}

fn binary(bytes: &[u8], soup: &mut Soup<'_>) -> Result<(), FileError> {
    let count = bytes.get(HEADER - 4..).and_then(|rest| rest.first_chunk().copied());
    let count = count
        .map(u32::from_le_bytes)
        .ok_or_else(|| soup.error("The file is cut off in its header"))?;
    let present = (bytes.len() - HEADER) / RECORD;
    if present < count as usize {
        return Err(soup.error(format!(
            "The file is cut off: its header says {count} triangles, and it holds {present}"
        )));
    }
    // Some exporters never go back to fill in the count, and some pad the file.
    let (records, rest) = bytes[HEADER..].as_chunks::<RECORD>();
    let has_two_corners = |record: &[u8; RECORD]| record[12..24] != record[24..36];
    let filled = records.iter().rposition(has_two_corners).map_or(0, |last| last + 1);
    let mut count = count as usize;
    if filled > count {
        soup.remarks.push(match rest {
            [] => format!(
                "Its header says {count} triangles, but it holds {filled}, which are all read"
            ),
            _ => {
                format!("Its header says {count} triangles, and the bytes after those are not read")
            }
        });
        count = if rest.is_empty() { filled } else { count };
    }
    soup.expect(count)?;
    let whole =
        [&[0; HEADER - 4][..], &(count as u32).to_le_bytes(), records[..count].as_flattened()];
    add(&MeshPart::drawn(""), &whole.concat(), soup).map_err(|(_, error)| error)
}

/// A file may hold several solids, each of which becomes a part.
fn text(text: &Text<'_>, soup: &mut Soup<'_>) -> Result<(), FileError> {
    soup.remarks.extend(text.remark());
    // C programs leave a zero at the end, and DOS its own mark.
    let lines = text.text.trim_end_matches(|it: char| it.is_control() || it == ' ').lines();
    let mut lines = (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty());
    let starts_with = |line: &str, word: &str| {
        line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    while let Some((first, title)) = lines.next() {
        if !starts_with(title, "solid") {
            return Err(soup
                .error("This is not an STL file: `solid` was expected here")
                .on_line(first));
        }
        let (mut solid, mut numbers) = ("solid \n".to_owned(), vec![first]);
        for (number, line) in lines.by_ref().filter(|(_, line)| !starts_with(line, "color")) {
            soup.expect(numbers.len() / 7)?;
            // Exporters write NaN for the normal of a flat triangle, and normals are not needed.
            solid += &if starts_with(line, "facet ") {
                "facet normal 0 0 0".to_owned()
            } else {
                line.to_ascii_lowercase()
            };
            solid.push('\n');
            numbers.push(number);
            if starts_with(line, "endsolid") {
                break;
            }
        }
        let last = numbers.last().copied();
        if !solid.lines().last().is_some_and(|line| starts_with(line, "endsolid")) {
            return Err(soup.error("The file is cut off: `endsolid` is missing").on_line(last));
        }
        // A facet takes seven lines.
        let located = |(facets, error): (usize, FileError)| {
            error.on_line(numbers.get(1 + 7 * facets).copied().or(last))
        };
        add(&part_in(text, title["solid".len()..].trim()), solid.as_bytes(), soup)
            .map_err(located)?;
    }
    Ok(())
}

/// An error comes with the number of facets before it.
fn add(part: &MeshPart, bytes: &[u8], soup: &mut Soup<'_>) -> Result<(), (usize, FileError)> {
    let (mut cursor, mut corners) = (Cursor::new(bytes), Vec::new());
    let explain = |error: std::io::Error| match error.to_string() {
        cause if cause.contains("finite") => {
            soup.error("A coordinate of this facet is not a finite number")
        }
        cause => soup.error(format!("This facet cannot be read: {cause}")),
    };
    for facet in stl_io::create_stl_reader(&mut cursor).map_err(|error| (0, explain(error)))? {
        let facet = facet.map_err(|error| (corners.len(), explain(error)))?;
        corners.push(facet.vertices.map(|vertex| Vec3::from(vertex.0).as_dvec3()));
    }
    soup.add(part, DAffine3::IDENTITY, corners.into_iter().map(blastlab_geometry::Shading::flat))
        .map_err(|error| (0, error))
}
