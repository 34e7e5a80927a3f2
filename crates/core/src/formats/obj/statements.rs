//! Parses the statements of an OBJ that describe polygons, and skips all others.
//!
//! A fault that would change the shape is refused with its line. A bad UV, normal or colour is not.

use std::{borrow::Cow, collections::HashMap, ops::Range, rc::Rc, str::SplitWhitespace};

use blastlab_geometry::Tint;
use glam::{DVec2, DVec3, Vec3};

use super::mtl::escape_name;
use crate::{
    diagnostic::FileError,
    formats::{
        fbx::tint_of_srgb,
        mesh::{MOST_TRIANGLES, MeshBuilder},
    },
};

#[derive(Debug, thiserror::Error)]
enum StatementError {
    #[error("This line is cut off: it needs at least three values")]
    CutOff,
    #[error("The coordinate {0:?} is not a finite number")]
    BadCoordinate(String),
    #[error("The face refers to the vertex {corner:?}, and there are {count}")]
    MissingVertex { corner: String, count: usize },
    #[error("This is a curved surface, which is not read; export it as polygons")]
    CurvedSurface,
}

/// One corner of a face, as indices into the lists of its [`ObjFile`].
#[derive(Clone, Copy)]
pub(super) struct ObjCorner {
    position: u32,
    uv: Option<u32>,
    normal: Option<u32>,
}

pub(super) struct ObjFace {
    /// A range of [`ObjFile::corners`], with at least three.
    pub corners: Range<usize>,
    /// An index into [`ObjFile::material_names`].
    pub material: Option<usize>,
    /// The face's group within its object, or empty.
    pub group: Rc<str>,
}

/// The faces under one `o`. Until a file names an object, each `g` starts one.
pub(super) struct ObjObject {
    pub name: Rc<str>,
    pub faces: Vec<ObjFace>,
}

#[derive(Default)]
pub(super) struct ObjFile {
    positions: Vec<DVec3>,
    /// The vertex colours, indexed as `positions` is. The list ends with the last coloured vertex.
    tints: Vec<Option<Tint>>,
    uvs: Vec<DVec2>,
    normals: Vec<Vec3>,
    pub corners: Vec<ObjCorner>,
    pub objects: Vec<ObjObject>,
    /// In the order of their first `usemtl`, and escaped with [`escape_name`].
    pub material_names: Vec<String>,
}

impl ObjFile {
    pub fn parse(text: &str, builder: &MeshBuilder<'_>) -> Result<Self, FileError> {
        let totals = VertexCounts::in_text(text);
        let longest_list = totals.positions.max(totals.uvs).max(totals.normals);
        if longest_list > 3 * MOST_TRIANGLES {
            builder.check_triangle_count(longest_list)?;
        }

        let mut parser = ObjParser { totals, ..ObjParser::default() };
        for statement in statements_in(text) {
            let parsed = parser.add(&statement);
            parsed.map_err(|cause| builder.error(cause.to_string()).on_line(statement.line))?;
            builder.check_triangle_count(parser.triangle_count)?;
        }
        Ok(parser.file)
    }

    pub fn position_of(&self, corner: ObjCorner) -> DVec3 {
        self.positions[corner.position as usize]
    }

    pub fn tint_of(&self, corner: ObjCorner) -> Option<Tint> {
        *self.tints.get(corner.position as usize)?
    }

    pub fn uv_of(&self, corner: ObjCorner) -> Option<DVec2> {
        Some(self.uvs[corner.uv? as usize])
    }

    pub fn normal_of(&self, corner: ObjCorner) -> Option<Vec3> {
        Some(self.normals[corner.normal? as usize])
    }
}

/// A line, joined with the lines that continue it.
struct Statement<'a> {
    /// The number of the first line, counted from 1.
    line: usize,
    text: Cow<'a, str>,
    /// True if the file ends in this statement without a line break.
    is_unfinished: bool,
}

impl Statement<'_> {
    /// The keyword and its values, without any comment.
    fn words(&self) -> SplitWhitespace<'_> {
        self.text.split('#').next().unwrap_or_default().split_whitespace()
    }
}

fn statements_in(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines()).peekable();
    std::iter::from_fn(move || {
        let (line, first) = lines.next()?;
        let mut joined = Cow::from(first);
        // A path in a comment may end in a backslash too.
        while joined.ends_with('\\')
            && !joined.contains('#')
            && let Some((_, more)) = lines.next()
        {
            joined.to_mut().pop();
            joined.to_mut().extend([" ", more]);
        }
        let is_unfinished = lines.peek().is_none() && !text.ends_with('\n');
        Some(Statement { line, text: joined, is_unfinished })
    })
}

/// How many `v`, `vt` and `vn` statements a file has. A face may refer to one that comes after it.
#[derive(Default)]
struct VertexCounts {
    positions: usize,
    uvs: usize,
    normals: usize,
}

impl VertexCounts {
    fn in_text(text: &str) -> Self {
        let mut counts = Self::default();
        for statement in statements_in(text) {
            match statement.words().next() {
                Some("v") => counts.positions += 1,
                Some("vt") => counts.uvs += 1,
                Some("vn") => counts.normals += 1,
                _ => {}
            }
        }
        counts
    }
}

#[derive(Default)]
struct ObjParser {
    file: ObjFile,
    totals: VertexCounts,
    triangle_count: usize,
    material_indices: HashMap<String, usize>,
    // What the latest `o`, `g` and `usemtl` have set.
    object: Rc<str>,
    group: Rc<str>,
    material: Option<usize>,
    /// False until a face follows the statement that began the current object.
    is_object_listed: bool,
}

impl ObjParser {
    fn add(&mut self, statement: &Statement<'_>) -> Result<(), StatementError> {
        let mut words = statement.words();
        match words.next() {
            Some("v") => self.add_vertex(words)?,
            Some("vt") => self.file.uvs.push(numbers_or_zeros(words).into()),
            Some("vn") => self.file.normals.push(DVec3::from(numbers_or_zeros(words)).as_vec3()),
            Some("f" | "fo") => self.add_face(words, statement.is_unfinished)?,
            Some("o") => self.start_object(name_in(&statement.text)),
            Some("g") => self.start_group(name_in(&statement.text)),
            Some("usemtl") if words.next().is_some() => {
                self.use_material(name_in(&escape_name(&statement.text)));
            }
            Some("surf") => return Err(StatementError::CurvedSurface),
            _ => {}
        }
        Ok(())
    }

    fn add_vertex(&mut self, mut words: SplitWhitespace<'_>) -> Result<(), StatementError> {
        let (Some(x), Some(y), Some(z)) = (words.next(), words.next(), words.next()) else {
            return Err(StatementError::CutOff);
        };
        let coordinate = |word: &str| {
            finite_number(word).ok_or_else(|| StatementError::BadCoordinate(word.to_owned()))
        };
        let position = DVec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?);

        let color = std::array::from_fn(|_| words.next().and_then(finite_number));
        if let [Some(red), Some(green), Some(blue)] = color {
            self.file.tints.resize(self.file.positions.len(), None);
            self.file.tints.push(Some(tint_of_srgb([red, green, blue])));
        }
        self.file.positions.push(position);
        Ok(())
    }

    fn add_face(
        &mut self,
        words: SplitWhitespace<'_>,
        is_unfinished: bool,
    ) -> Result<(), StatementError> {
        let corner_count = words.clone().count();
        if corner_count < 3 {
            // A whole line like this is an edge or a point, which has no volume.
            return if is_unfinished { Err(StatementError::CutOff) } else { Ok(()) };
        }
        self.triangle_count += corner_count - 2;
        if self.triangle_count > MOST_TRIANGLES {
            // The caller refuses the file, so the corners need no memory.
            return Ok(());
        }

        let first = self.file.corners.len();
        for word in words {
            let corner = self.corner(word)?;
            self.file.corners.push(corner);
        }
        let (name, group) = if self.object.is_empty() {
            (&self.group, &self.object)
        } else {
            (&self.object, &self.group)
        };
        let corners = first..self.file.corners.len();
        let face = ObjFace { corners, material: self.material, group: group.clone() };
        match self.file.objects.last_mut() {
            Some(object) if self.is_object_listed => object.faces.push(face),
            _ => self.file.objects.push(ObjObject { name: name.clone(), faces: vec![face] }),
        }
        self.is_object_listed = true;
        Ok(())
    }

    /// Parses `position/uv/normal`, of which the last two may be left out.
    fn corner(&self, word: &str) -> Result<ObjCorner, StatementError> {
        let Self { file, totals, .. } = self;
        let mut fields = word.split('/');
        let mut next_index = |so_far, total| index_in(fields.next()?, so_far, total);
        let Some(position) = next_index(file.positions.len(), totals.positions) else {
            let count = if word.starts_with('-') { file.positions.len() } else { totals.positions };
            return Err(StatementError::MissingVertex { corner: word.to_owned(), count });
        };
        let uv = next_index(file.uvs.len(), totals.uvs);
        let normal = next_index(file.normals.len(), totals.normals);
        Ok(ObjCorner { position, uv, normal })
    }

    fn start_object(&mut self, name: &str) {
        if !name.is_empty() {
            self.object = name.into();
            self.is_object_listed = false;
        }
    }

    fn start_group(&mut self, name: &str) {
        self.group = name.into();
        if self.object.is_empty() {
            self.is_object_listed = false;
        }
    }

    fn use_material(&mut self, name: &str) {
        if name.is_empty() {
            return;
        }
        let names = &mut self.file.material_names;
        let index = self.material_indices.entry(name.to_owned()).or_insert_with(|| {
            names.push(name.to_owned());
            names.len() - 1
        });
        self.material = Some(*index);
    }
}

fn finite_number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The first `N` words as numbers, with 0 for any that is missing or unusable.
fn numbers_or_zeros<const N: usize>(mut words: SplitWhitespace<'_>) -> [f64; N] {
    std::array::from_fn(|_| words.next().and_then(finite_number).unwrap_or(0.0))
}

/// Converts an OBJ's index to one that counts from 0. A positive index counts from 1 through all
/// `total` entries. A negative one counts back from the last of the entries read `so_far`.
fn index_in(field: &str, so_far: usize, total: usize) -> Option<u32> {
    let index = match field.parse::<isize>().ok()? {
        back @ ..=-1 => so_far.checked_add_signed(back)?,
        number @ 1.. if number as usize <= total => number as usize - 1,
        _ => return None,
    };
    Some(index as u32)
}

/// The text after a statement's keyword. It ends before the first word that starts with `#`.
fn name_in(statement: &str) -> &str {
    const BLANKS: [char; 3] = [' ', '\t', '\r'];
    let after_keyword =
        statement.trim_start().trim_start_matches(|letter| !BLANKS.contains(&letter));
    let mut hashes = after_keyword.match_indices('#').map(|(offset, _)| offset);
    let comment = hashes.find(|&offset| after_keyword[..offset].ends_with(BLANKS));
    after_keyword[..comment.unwrap_or(after_keyword.len())].trim_matches(BLANKS)
}
