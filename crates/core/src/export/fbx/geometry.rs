//! A chunk's polygons as FBX lists them.

use std::collections::BTreeSet;

use blastlab_geometry::{ChunkId, Tint};
use fbxcel::writer::v7400::binary::Result;
use glam::DVec3;

use super::writer::{
    Nodes,
    Value::{Int, Ints, Reals, Text},
};
use crate::{export::Scene, material::Color};

#[derive(Default)]
pub(super) struct Geometry {
    vertices: Vec<f64>,
    /// Each polygon's last is inverted.
    corners: Vec<i32>,
    normals: Vec<f64>,
    uvs: Vec<f64>,
    tints: Vec<Tint>,
    /// By polygon, a position in `paints`.
    slots: Vec<i32>,
    /// Those of the scene that it has.
    pub paints: Vec<usize>,
}

impl Geometry {
    pub fn of(scene: &Scene<'_>, id: ChunkId, pivot: DVec3) -> Self {
        let seen = Vec::from_iter(scene.asset.seen_of(id));
        let paints = BTreeSet::from_iter(seen.iter().map(|(chunk, it)| scene.paint_of(chunk, it)));
        let mut geometry = Self { paints: paints.into_iter().collect(), ..Self::default() };
        for polygons in seen.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let surface = &polygons[0].0.surface;
            let mut vertices: Vec<Option<i32>> = vec![None; surface.positions.len()];
            for &(chunk, polygon) in polygons {
                let (corners, paint) =
                    (surface.corners_of(polygon), scene.paint_of(chunk, polygon));
                // A polygon must not have one vertex twice, as it would where two corners are welded.
                let before = corners.iter().cycle().skip(corners.len() - 1);
                let distinct = corners
                    .iter()
                    .zip(before)
                    .filter(|(it, before)| it.position != before.position);
                if distinct.clone().count() < 3 {
                    continue;
                }
                for (corner, _) in distinct {
                    let vertex = vertices[corner.position as usize].get_or_insert_with(|| {
                        geometry.vertices.extend(
                            (surface.positions[corner.position as usize] - pivot).to_array(),
                        );
                        geometry.vertices.len() as i32 / 3 - 1
                    });
                    geometry.corners.push(*vertex);
                    geometry.normals.extend(corner.normal.as_dvec3().to_array());
                    geometry
                        .uvs
                        .extend((corner.uv * scene.paints[paint].uv_scale).as_dvec2().to_array());
                    geometry.tints.push(corner.tint);
                }
                geometry.corners.last_mut().into_iter().for_each(|last| *last = !*last);
                geometry.slots.push(geometry.paints.partition_point(|&it| it < paint) as i32);
            }
        }
        geometry
    }

    pub fn write(&self, nodes: &mut Nodes<'_>) -> Result<()> {
        nodes.fields([
            ("GeometryVersion", Int(124)),
            ("Vertices", Reals(&self.vertices)),
            ("PolygonVertexIndex", Ints(&self.corners)),
        ])?;
        let shown = |tint: &Tint| {
            let [red, green, blue, alpha] = tint.color().as_dvec4().to_array();
            [Color::to_shown(red), Color::to_shown(green), Color::to_shown(blue), alpha]
        };
        let is_tinted = self.tints.iter().any(|&it| it != Tint::WHITE);
        let colors = Vec::from_iter(self.tints.iter().take_while(|_| is_tinted).flat_map(shown));
        let mut layers = vec![
            (
                "LayerElementNormal",
                "",
                "ByPolygonVertex",
                "Direct",
                ("Normals", Reals(&self.normals)),
            ),
            ("LayerElementUV", "UVMap", "ByPolygonVertex", "Direct", ("UV", Reals(&self.uvs))),
            (
                "LayerElementMaterial",
                "",
                "ByPolygon",
                "IndexToDirect",
                ("Materials", Ints(&self.slots)),
            ),
        ];
        layers.extend(is_tinted.then_some((
            "LayerElementColor",
            "Color",
            "ByPolygonVertex",
            "Direct",
            ("Colors", Reals(&colors)),
        )));
        let kinds = Vec::from_iter(layers.iter().map(|it| it.0));
        for (kind, name, mapping, reference, list) in layers {
            nodes.node(kind, &[Int(0)], |nodes| {
                nodes.fields([
                    ("Version", Int(101)),
                    ("Name", Text(name)),
                    ("MappingInformationType", Text(mapping)),
                    ("ReferenceInformationType", Text(reference)),
                    list,
                ])
            })?;
        }
        nodes.node("Layer", &[Int(0)], |nodes| {
            nodes.leaf("Version", &[Int(100)])?;
            kinds.into_iter().try_for_each(|kind| {
                nodes.node("LayerElement", &[], |it| {
                    it.fields([("Type", Text(kind)), ("TypedIndex", Int(0))])
                })
            })
        })
    }
}
