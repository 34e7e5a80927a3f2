//! Lists polygons as an FBX `Geometry` does.

use std::{collections::BTreeSet, ops::Range};

use blastlab_geometry::{Chunk, Polygon, Tint};
use blastlab_runtime::ChunkId;
use glam::DVec3;

use super::nodes::{
    FbxValue::{self, Int, Ints, Reals, Text},
    NodeWriter, WriteResult,
};
use crate::{
    formats::scene::{ExportScene, MorphSkin, Rig},
    material::Color,
};

/// `normals`, `uvs` and `tints` have an entry for each of `corners`.
#[derive(Default)]
pub(super) struct FbxGeometry {
    /// Three coordinates for each vertex.
    vertices: Vec<f64>,
    /// The vertex of each corner. The last corner of a polygon has its bits inverted.
    corners: Vec<i32>,
    normals: Vec<f64>,
    uvs: Vec<f64>,
    tints: Vec<Tint>,
    /// For each polygon, an index into `materials`.
    material_slots: Vec<i32>,
    /// The indices of the scene's materials that the polygons use, in ascending order.
    pub materials: Vec<usize>,
}

/// One attribute of a mesh, such as its normals.
struct LayerElement<'a> {
    class: &'static str,
    name: &'static str,
    /// What each value belongs to.
    mapping: &'static str,
    /// Whether the values are the data, or indices of it.
    reference: &'static str,
    list_name: &'static str,
    list: FbxValue<'a>,
}

impl<'a> LayerElement<'a> {
    fn by_corner(class: &'static str, list_name: &'static str, list: &'a [f64]) -> Self {
        let list = Reals(list);
        Self { class, name: "", mapping: "ByPolygonVertex", reference: "Direct", list_name, list }
    }
}

impl FbxGeometry {
    /// A chunk above the support chunks has the visible polygons of those under it.
    pub fn of_chunk(scene: &ExportScene<'_>, id: ChunkId, pivot: DVec3) -> Self {
        let polygons = Vec::from_iter(scene.asset.visible_polygons(id));
        let mut geometry = Self::with_materials_of(scene, &polygons);
        geometry.add_chunks(scene, &polygons, pivot);
        geometry
    }

    /// What is seen of the asset while it is whole, in the file's own frame.
    pub fn intact(scene: &ExportScene<'_>) -> Self {
        let polygons = scene.intact_polygons();
        let mut geometry = Self::with_materials_of(scene, &polygons);
        geometry.add_chunks(scene, &polygons, -scene.base);
        geometry
    }

    /// All of a rig's chunks in the file's own frame, and the vertices of each of its joints.
    pub fn of_rig(scene: &ExportScene<'_>, rig: &Rig) -> (Self, Vec<Range<i32>>) {
        let mut by_joint = vec![Vec::new(); rig.joint_count()];
        for &id in &rig.chunks {
            let chunk = scene.asset.chunk(id);
            for polygon in &chunk.surface.polygons {
                by_joint[rig.joint_of(scene, id, polygon)].push((chunk, polygon));
            }
        }
        let mut geometry = Self::with_materials_of(scene, &by_joint.concat());
        let mut ranges = Vec::new();
        for polygons in &by_joint {
            let first = geometry.vertex_count();
            geometry.add_chunks(scene, polygons, -scene.base);
            ranges.push(first..geometry.vertex_count());
        }
        (geometry, ranges)
    }

    /// A crumpling body's skin, with the vertices of one primitive after those of the other.
    pub fn of_skin(skin: &MorphSkin) -> Self {
        let materials = skin.primitives.keys().copied().collect();
        let mut geometry = Self { materials, ..Self::default() };
        for (slot, primitive) in skin.primitives.values().enumerate() {
            let first = geometry.vertex_count();
            geometry
                .vertices
                .extend(primitive.vertices.iter().flat_map(|vertex| vertex.position.to_array()));
            for triangle in primitive.indices.as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|index| first + index as i32);
                geometry.corners.extend([a, b, !c]);
                geometry.material_slots.push(slot as i32);
                for vertex in triangle.map(|index| primitive.vertices[index as usize]) {
                    geometry.normals.extend(vertex.normal.as_dvec3().to_array());
                    geometry.uvs.extend(vertex.uv.as_dvec2().to_array());
                    geometry.tints.push(vertex.tint);
                }
            }
        }
        geometry
    }

    /// An empty geometry that is ready for `polygons`.
    fn with_materials_of(scene: &ExportScene<'_>, polygons: &[(&Chunk, &Polygon)]) -> Self {
        let materials = polygons.iter().map(|(chunk, polygon)| scene.material_of(chunk, polygon));
        Self { materials: BTreeSet::from_iter(materials).into_iter().collect(), ..Self::default() }
    }

    fn vertex_count(&self) -> i32 {
        self.vertices.len() as i32 / 3
    }

    fn add_chunks(
        &mut self,
        scene: &ExportScene<'_>,
        polygons: &[(&Chunk, &Polygon)],
        pivot: DVec3,
    ) {
        for of_one_chunk in polygons.chunk_by(|(one, _), (next, _)| std::ptr::eq(*one, *next)) {
            let (chunk, _) = of_one_chunk[0];
            let polygons = of_one_chunk.iter().map(|&(_, polygon)| polygon);
            self.add_polygons(scene, chunk, polygons, pivot);
        }
    }

    fn add_polygons<'a>(
        &mut self,
        scene: &ExportScene<'_>,
        chunk: &Chunk,
        polygons: impl Iterator<Item = &'a Polygon>,
        pivot: DVec3,
    ) {
        let surface = &chunk.surface;
        let mut vertex_of_position: Vec<Option<i32>> = vec![None; surface.positions.len()];
        for polygon in polygons {
            // A polygon must not have one vertex twice, as it would where two corners are welded.
            let corners = surface.corners_of(polygon);
            let previous = corners.iter().cycle().skip(corners.len() - 1);
            let distinct = corners
                .iter()
                .zip(previous)
                .filter(|(corner, previous)| corner.position != previous.position);
            if distinct.clone().count() < 3 {
                continue;
            }

            let material = scene.material_of(chunk, polygon);
            let uv_scale = scene.materials[material].uv_scale;
            for (corner, _) in distinct {
                let position = corner.position as usize;
                let vertex = vertex_of_position[position].get_or_insert_with(|| {
                    self.vertices.extend((surface.positions[position] - pivot).to_array());
                    self.vertex_count() - 1
                });
                self.corners.push(*vertex);
                self.normals.extend(corner.normal.as_dvec3().to_array());
                self.uvs.extend((corner.uv * uv_scale).as_dvec2().to_array());
                self.tints.push(corner.tint);
            }
            if let Some(last) = self.corners.last_mut() {
                *last = !*last;
            }
            self.material_slots
                .push(self.materials.partition_point(|&used| used < material) as i32);
        }
    }

    pub fn write(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        nodes.field("GeometryVersion", Int(124))?;
        nodes.field("Vertices", Reals(&self.vertices))?;
        nodes.field("PolygonVertexIndex", Ints(&self.corners))?;

        let colors = self.srgb_colors();
        let mut elements = vec![
            LayerElement::by_corner("LayerElementNormal", "Normals", &self.normals),
            LayerElement {
                name: "UVMap",
                ..LayerElement::by_corner("LayerElementUV", "UV", &self.uvs)
            },
            LayerElement {
                class: "LayerElementMaterial",
                name: "",
                mapping: "ByPolygon",
                reference: "IndexToDirect",
                list_name: "Materials",
                list: Ints(&self.material_slots),
            },
        ];
        if let Some(colors) = &colors {
            let element = LayerElement::by_corner("LayerElementColor", "Colors", colors);
            elements.push(LayerElement { name: "Color", ..element });
        }
        write_layer(nodes, elements)
    }

    /// Four numbers for each corner, or `None` if all corners are white.
    fn srgb_colors(&self) -> Option<Vec<f64>> {
        if self.tints.iter().all(|&tint| tint == Tint::WHITE) {
            return None;
        }
        let srgb = |tint: &Tint| {
            let [red, green, blue, alpha] = tint.color().as_dvec4().to_array();
            [Color::to_srgb(red), Color::to_srgb(green), Color::to_srgb(blue), alpha]
        };
        Some(self.tints.iter().flat_map(srgb).collect())
    }
}

/// Writes the elements, and then the layer that lists them.
fn write_layer(nodes: &mut NodeWriter<'_>, elements: Vec<LayerElement<'_>>) -> WriteResult {
    let classes = Vec::from_iter(elements.iter().map(|element| element.class));
    for element in elements {
        nodes.node(element.class, &[Int(0)], |nodes| {
            nodes.field("Version", Int(101))?;
            nodes.field("Name", Text(element.name))?;
            nodes.field("MappingInformationType", Text(element.mapping))?;
            nodes.field("ReferenceInformationType", Text(element.reference))?;
            nodes.field(element.list_name, element.list)
        })?;
    }
    nodes.node("Layer", &[Int(0)], |nodes| {
        nodes.field("Version", Int(100))?;
        for class in classes {
            nodes.node("LayerElement", &[], |nodes| {
                nodes.field("Type", Text(class))?;
                nodes.field("TypedIndex", Int(0))
            })?;
        }
        Ok(())
    })
}
