//! Writes the morph targets of a crumpling body as an FBX's blend shapes.

use std::collections::BTreeMap;

use glam::Vec3;

use super::nodes::{
    self,
    FbxValue::{Int, Ints, Real, Reals},
    NodeWriter, ObjectClass, WriteResult,
};
use crate::formats::scene::MorphSkin;

/// The property that holds a shape's weight, in per cent.
pub(super) const WEIGHT_PROPERTY: &str = "DeformPercent";

pub(super) struct BlendShapes<'a> {
    pub skin: &'a MorphSkin,
    /// The index of the skin's model.
    pub model: usize,
    /// The number of shapes that the file has before these.
    pub first_shape: usize,
}

/// What a shape adds to one vertex.
#[derive(Default)]
struct ShapeVertex {
    position: Vec3,
    normal: Vec3,
}

impl BlendShapes<'_> {
    pub fn counts(&self) -> [(ObjectClass, usize); 3] {
        let count = self.skin.target_count();
        [
            (ObjectClass::BlendShape, 1),
            (ObjectClass::ShapeChannel, count),
            (ObjectClass::Shape, count),
        ]
    }

    pub fn write(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        nodes.object(ObjectClass::BlendShape, self.model, "dents", |nodes| {
            nodes.field("Version", Int(100))
        })?;
        for target in 0..self.skin.target_count() {
            let name = format!("dent_{target:02}");
            let changes = self.changes_in(target);
            let list_of = |pick: fn(&ShapeVertex) -> Vec3| {
                Vec::from_iter(
                    changes.values().flat_map(|vertex| pick(vertex).as_dvec3().to_array()),
                )
            };
            nodes.object(ObjectClass::Shape, self.first_shape + target, &name, |nodes| {
                nodes.field("Version", Int(100))?;
                nodes.field("Indexes", Ints(&Vec::from_iter(changes.keys().copied())))?;
                nodes.field("Vertices", Reals(&list_of(|vertex| vertex.position)))?;
                nodes.field("Normals", Reals(&list_of(|vertex| vertex.normal)))
            })?;
            nodes.object(ObjectClass::ShapeChannel, self.first_shape + target, &name, |nodes| {
                nodes.field("Version", Int(100))?;
                nodes.node("Properties70", &[], |nodes| {
                    nodes.property(WEIGHT_PROPERTY, nodes::NUMBER, [Real(0.0)])
                })?;
                nodes.field(WEIGHT_PROPERTY, Real(0.0))?;
                nodes.field("FullWeights", Reals(&[100.0]))
            })?;
        }
        Ok(())
    }

    /// Keyed by vertex. The mesh has the vertices of all primitives, one primitive after the other.
    fn changes_in(&self, target: usize) -> BTreeMap<i32, ShapeVertex> {
        let mut changes: BTreeMap<i32, ShapeVertex> = BTreeMap::new();
        let mut first = 0;
        for primitive in self.skin.primitives.values() {
            for moved in &primitive.targets[target].positions {
                changes.entry(first + moved.vertex as i32).or_default().position = moved.change;
            }
            for turned in &primitive.targets[target].normals {
                changes.entry(first + turned.vertex as i32).or_default().normal = turned.change;
            }
            first += primitive.vertices.len() as i32;
        }
        changes
    }

    pub fn connect(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        let deformer = ObjectClass::BlendShape.id(self.model);
        nodes.connect(deformer, ObjectClass::Geometry.id(self.model))?;
        for target in self.first_shape..self.first_shape + self.skin.target_count() {
            nodes.connect(ObjectClass::ShapeChannel.id(target), deformer)?;
            nodes.connect(ObjectClass::Shape.id(target), ObjectClass::ShapeChannel.id(target))?;
        }
        Ok(())
    }
}
