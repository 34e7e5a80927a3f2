//! Turns Collada's `triangles`, `polylist` and `polygons` into triangles.

use std::{collections::HashMap, rc::Rc};

use blastlab_geometry::Shading;
use glam::{Vec2, Vec3};

use super::document::ColladaDocument;
use crate::formats::{LineFault, xml::Element};

/// One attribute of a primitive's corners, such as their positions.
struct Input {
    /// Which of a corner's indices is this attribute's.
    offset: usize,
    numbers: Rc<[f32]>,
    /// How many of the numbers each index stands for.
    stride: usize,
}

impl Input {
    /// The value for a corner with these indices. `None` if they lead to no finite numbers.
    fn at<const N: usize>(&self, corner: &[u32]) -> Option<[f32; N]> {
        let start = (*corner.get(self.offset)? as usize).checked_mul(self.stride)?;
        let values: [f32; N] = *self.numbers.get(start..)?.first_chunk()?;
        if values.iter().all(|value| value.is_finite()) { Some(values) } else { None }
    }
}

pub(super) struct TriangleReader<'a> {
    document: &'a ColladaDocument<'a>,
    /// The arrays that have been parsed, by where they begin in the text. Primitives share them.
    arrays: HashMap<usize, Rc<[f32]>>,
    triangles_left: usize,
    /// How many more bytes of indices may be parsed. A file could use one list any number of times.
    index_bytes_left: usize,
}

impl<'a> TriangleReader<'a> {
    pub fn new(document: &'a ColladaDocument<'a>, most_triangles: usize) -> Self {
        /// Three corners with eight indices of seven digits, and their spaces.
        const BYTES_PER_TRIANGLE: usize = 192;
        Self {
            document,
            arrays: HashMap::new(),
            triangles_left: most_triangles,
            index_bytes_left: most_triangles * BYTES_PER_TRIANGLE,
        }
    }

    /// The triangles of a mesh's child, each with `slot`. Sources and lines have none.
    pub fn read(&mut self, primitive: &Element, slot: u32) -> Result<Vec<Shading>, LineFault> {
        if !matches!(&*primitive.tag, "triangles" | "polylist" | "polygons") {
            return Ok(Vec::new());
        }
        let fault = |cause: &str| LineFault::new(primitive.line, cause);
        let too_many = || fault("The mesh is past the limit of triangles for one vehicle");
        self.index_bytes_left =
            self.index_bytes_left.checked_sub(primitive.content.len()).ok_or_else(too_many)?;
        let positions =
            self.input(primitive, "POSITION")?.ok_or_else(|| fault("The mesh has no positions"))?;
        let normals = self.input(primitive, "NORMAL")?;
        let uvs = self.input(primitive, "TEXCOORD")?;
        let offsets = primitive.children_named("input").map(offset_of);
        let per_corner = offsets.max().unwrap_or(0).saturating_add(1);

        let mut triangles = Vec::new();
        let mut counts = match primitive.at_path(&["vcount"]) {
            Some(counts) => self.document.numbers::<usize>(counts)?.into_iter(),
            None => Vec::new().into_iter(),
        };
        for list in primitive.children_named("p") {
            let indices: Vec<u32> = self.document.numbers(list)?;
            let mut rest = indices.as_slice();
            while !rest.is_empty() {
                let count = match &*primitive.tag {
                    "triangles" => Some(3),
                    "polylist" => counts.next(),
                    _ => Some(rest.len().div_ceil(per_corner)),
                };
                let polygon = count
                    .and_then(|count| rest.split_off(..count.saturating_mul(per_corner)))
                    .ok_or_else(|| fault("The indices do not come out at whole polygons"))?;

                let corner = |index: usize| &polygon[index * per_corner..][..per_corner];
                for last in 2..polygon.len() / per_corner {
                    self.triangles_left =
                        self.triangles_left.checked_sub(1).ok_or_else(too_many)?;
                    let corners = [0, last - 1, last].map(corner);
                    let points = values_at(Some(&positions), corners)
                        .ok_or_else(|| fault("A corner's index leads to no finite position"))?;
                    let normals = values_at(normals.as_ref(), corners).unwrap_or_default();
                    triangles.push(Shading {
                        normals: normals.map(Vec3::from),
                        uvs: values_at(uvs.as_ref(), corners).map(|uvs| uvs.map(Vec2::from)),
                        slot,
                        ..Shading::flat(points.map(|point| Vec3::from(point).as_dvec3()))
                    });
                }
            }
        }
        Ok(triangles)
    }

    /// The primitive's first input with this meaning. It may be among those of its `vertices`.
    fn input(&mut self, primitive: &Element, semantic: &str) -> Result<Option<Input>, LineFault> {
        let is_wanted = |input: &&Element| input.attribute("semantic") == Some(semantic);
        for outer in primitive.children_named("input") {
            let inner = match outer.attribute("semantic") {
                Some("VERTEX") => {
                    self.document.linked(outer, "source")?.children_named("input").find(is_wanted)
                }
                _ => Some(outer).filter(is_wanted),
            };
            let Some(inner) = inner else { continue };

            let source = self.document.linked(inner, "source")?;
            let Some(array) = source.at_path(&["float_array"]) else { continue };
            let numbers = match self.arrays.get(&array.content.start) {
                Some(numbers) => numbers.clone(),
                None => self.document.numbers(array)?.into(),
            };
            self.arrays.insert(array.content.start, numbers.clone());
            let accessor = source.at_path(&["technique_common", "accessor"]);
            let stride = accessor.and_then(|accessor| accessor.attribute("stride")?.parse().ok());
            let usual_stride = if semantic == "TEXCOORD" { 2 } else { 3 };
            let stride = stride.unwrap_or(usual_stride);
            return Ok(Some(Input { offset: offset_of(outer), numbers, stride }));
        }
        Ok(None)
    }
}

fn offset_of(input: &Element) -> usize {
    input.attribute("offset").and_then(|offset| offset.trim().parse().ok()).unwrap_or(0)
}

/// An attribute's values at a triangle's corners, if it has them at all three.
fn values_at<const N: usize>(input: Option<&Input>, corners: [&[u32]; 3]) -> Option<[[f32; N]; 3]> {
    let [a, b, c] = corners.map(|corner| input?.at(corner));
    Some([a?, b?, c?])
}
