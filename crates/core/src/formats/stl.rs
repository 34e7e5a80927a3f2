//! Reads STL, binary and text. The format has no units, and CAD programs write it with Z up.

use blastlab_geometry::{Axis, MeshPart, Shading};
use glam::{DAffine3, DVec3, Vec3};

use super::mesh::{Conventions, MeshBuilder, part_in};
use crate::{diagnostic::FileError, disk::DecodedText};

/// A binary file opens with 80 bytes of comment and the number of its facets.
const HEADER_BYTES: usize = 84;
/// A binary facet has a normal and three corners of 12 bytes each, and two spare bytes.
const FACET_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8], builder: &mut MeshBuilder<'_>) -> Result<Conventions, FileError> {
    // A binary file may begin with "solid" too, but its count always has a zero byte.
    let is_text = !bytes.iter().take(HEADER_BYTES).any(|&byte| byte == 0);
    if is_text || encoding_rs::Encoding::for_bom(bytes).is_some() {
        read_text(&DecodedText::of(bytes).with_line_feeds(), builder)?;
    } else {
        read_binary(bytes, builder)?;
    }
    Ok(Conventions { metres_per_unit: None, up: Axis::PlusZ, front: None })
}

fn read_binary(bytes: &[u8], builder: &mut MeshBuilder<'_>) -> Result<(), FileError> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return Err(builder.error("The file is cut off in its header"));
    };
    let mut count = u32::from_le_bytes([a, b, c, d]) as usize;
    let (facets, leftover) = body.as_chunks::<FACET_BYTES>();
    if facets.len() < count {
        return Err(builder.error(format!(
            "The file is cut off: its header says {count} triangles, and it holds {}",
            facets.len()
        )));
    }

    // Some exporters never go back to fill in the count, and some pad the file.
    let is_padding = |facet: &[u8; FACET_BYTES]| facet[12..24] == facet[24..36];
    let filled = facets.iter().rposition(|facet| !is_padding(facet)).map_or(0, |last| last + 1);
    if filled > count && leftover.is_empty() {
        builder.remarks.push(format!(
            "Its header says {count} triangles, but it holds {filled}, which are all read"
        ));
        count = filled;
    } else if filled > count {
        builder.remarks.push(format!(
            "Its header says {count} triangles, and the bytes after those are not read"
        ));
    }

    builder.check_triangle_count(count)?;
    let triangles = facets[..count].iter().map(corners_of).map(Shading::flat);
    builder.add(&MeshPart::drawn(""), DAffine3::IDENTITY, triangles)
}

fn corners_of(facet: &[u8; FACET_BYTES]) -> [DVec3; 3] {
    let (floats, _) = facet.as_chunks::<4>();
    // The first three floats are the normal.
    [3, 6, 9].map(|first| {
        Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(floats[first + axis]))).as_dvec3()
    })
}

/// A trimmed line of a text file.
#[derive(Clone, Copy)]
struct StlLine<'a> {
    /// Counted from 1.
    number: usize,
    text: &'a str,
}

impl StlLine<'_> {
    /// Keywords come in any letter case.
    fn starts_with(self, keyword: &str) -> bool {
        self.text.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword))
    }

    /// Whether the line has these words and no others.
    fn is(self, keywords: &str) -> bool {
        let mut words = self.text.split_whitespace();
        let mut next_is =
            |wanted| words.next().is_some_and(|word| word.eq_ignore_ascii_case(wanted));
        keywords.split(' ').all(&mut next_is) && words.next().is_none()
    }
}

#[derive(Debug, thiserror::Error)]
enum FacetError {
    #[error("This facet cannot be read: `{0}` was expected")]
    Expected(&'static str),
    #[error("This facet cannot be read: {0:?} is not a number")]
    NotANumber(String),
    #[error("A coordinate of this facet is not a finite number")]
    NotFinite,
}

/// A file may hold several solids, each of which becomes a part.
fn read_text(text: &DecodedText<'_>, builder: &mut MeshBuilder<'_>) -> Result<(), FileError> {
    builder.remarks.extend(text.encoding_warning());
    // C programs leave a zero at the end, and DOS its own mark.
    let trimmed = text.text.trim_end_matches(|letter: char| letter.is_control() || letter == ' ');
    let mut lines = (1..)
        .zip(trimmed.lines())
        .map(|(number, text)| StlLine { number, text: text.trim() })
        .filter(|line| !line.text.is_empty());

    while let Some(title) = lines.next() {
        if !title.starts_with("solid") {
            let cause = "This is not an STL file: `solid` was expected here";
            return Err(builder.error(cause).on_line(title.number));
        }
        let triangles = read_solid(title, &mut lines, builder)?;
        let part = part_in(text, title.text["solid".len()..].trim());
        builder.add(&part, DAffine3::IDENTITY, triangles.into_iter().map(Shading::flat))?;
    }
    Ok(())
}

/// Reads the facets after `title`, and takes the `endsolid` too.
fn read_solid<'a>(
    title: StlLine<'_>,
    lines: &mut impl Iterator<Item = StlLine<'a>>,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<[DVec3; 3]>, FileError> {
    let mut last_line = title.number;
    let mut is_closed = false;
    let mut body = lines
        .filter(|line| !line.starts_with("color"))
        .take_while(|line| {
            last_line = line.number;
            is_closed = line.starts_with("endsolid");
            !is_closed
        })
        .fuse();

    let mut triangles = Vec::new();
    let mut fault = None;
    while let Some(first) = body.next() {
        builder.check_triangle_count(triangles.len() + 1)?;
        match read_facet(first, &mut body) {
            Ok(corners) => triangles.push(corners),
            Err(cause) => {
                fault = Some(builder.error(cause.to_string()).on_line(first.number));
                break;
            }
        }
    }

    // A cut usually spoils the last facet too, and is the better thing to report.
    body.last();
    if !is_closed {
        return Err(builder.error("The file is cut off: `endsolid` is missing").on_line(last_line));
    }
    match fault {
        Some(error) => Err(error),
        None => Ok(triangles),
    }
}

fn read_facet<'a>(
    first: StlLine<'_>,
    lines: &mut impl Iterator<Item = StlLine<'a>>,
) -> Result<[DVec3; 3], FacetError> {
    // The normal is not read: it is not needed, and exporters write NaN for a flat triangle's.
    if !first.starts_with("facet") {
        return Err(FacetError::Expected("facet normal"));
    }
    expect_keywords(lines.next(), "outer loop")?;
    let mut corners = [DVec3::ZERO; 3];
    for corner in &mut corners {
        *corner = read_vertex(lines.next())?;
    }
    expect_keywords(lines.next(), "endloop")?;
    expect_keywords(lines.next(), "endfacet")?;
    Ok(corners)
}

fn expect_keywords(line: Option<StlLine<'_>>, keywords: &'static str) -> Result<(), FacetError> {
    match line {
        Some(line) if line.is(keywords) => Ok(()),
        _ => Err(FacetError::Expected(keywords)),
    }
}

fn read_vertex(line: Option<StlLine<'_>>) -> Result<DVec3, FacetError> {
    // Single precision, so that a text file gives the same mesh as its binary twin.
    let coordinate = |word: &str| match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(f64::from(number)),
        Ok(_) => Err(FacetError::NotFinite),
        Err(_) => Err(FacetError::NotANumber(word.to_owned())),
    };
    let mut words = line.map_or("", |line| line.text).split_whitespace();
    match std::array::from_fn(|_| words.next()) {
        [Some(keyword), Some(x), Some(y), Some(z), None]
            if keyword.eq_ignore_ascii_case("vertex") =>
        {
            Ok(DVec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
        }
        _ => Err(FacetError::Expected("vertex x y z")),
    }
}
