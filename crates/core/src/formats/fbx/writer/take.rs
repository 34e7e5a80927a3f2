//! An FBX's animation, which the format calls a take: a curve for each number that changes.

use blastlab_runtime::Tick;
use glam::{DVec3, Quat, Vec3};

use super::{
    blend_shapes::{BlendShapes, WEIGHT_PROPERTY},
    euler::angles_near,
    nodes::{
        self,
        FbxValue::{Floats, Int, Ints, Long, Longs, Real},
        NodeWriter, ObjectClass, WriteResult,
    },
};
use crate::formats::{
    gltf::extras::to_z_up,
    scene::{CLIP_NAME, HIDDEN_SCALE, Keyframe, NodeTrack},
};

/// An FBX counts 46 186 158 000 units in a second, and a tick is a sixtieth of that.
const TIME_PER_TICK: i64 = 769_769_300;

/// What a curve does between two keyframes, by the format's flags.
#[derive(Clone, Copy)]
enum Interpolation {
    Hold = 0x2,
    Linear = 0x4,
}

/// The curves of one property of one object.
struct AnimatedProperty {
    object: i64,
    name: &'static str,
    /// The name by which importers know the group of curves.
    label: &'static str,
    times: Vec<i64>,
    /// The name of each of the property's numbers, and its value at each time.
    curves: Vec<(String, Vec<f32>)>,
    interpolation: Interpolation,
}

pub(super) struct Take {
    properties: Vec<AnimatedProperty>,
    last_tick: Tick,
}

impl Take {
    pub fn new(last_tick: Tick) -> Self {
        Self { properties: Vec::new(), last_tick }
    }

    pub fn is_empty(&self) -> bool {
        self.properties.is_empty()
    }

    /// In the format's units.
    pub fn duration(&self) -> i64 {
        time_of(self.last_tick)
    }

    /// `model` is the id of the model that moves, and `base` is where the run's origin is in the file.
    pub fn add_track(&mut self, model: i64, track: &NodeTrack, base: DVec3) {
        let position = |position: Vec3| base + to_z_up(position.as_dvec3());
        self.add_vectors(
            model,
            ["Lcl Translation", "T"],
            &track.translation,
            Interpolation::Linear,
            position,
        );

        let mut angles = DVec3::ZERO;
        let degrees = |rotation: Quat| {
            angles = angles_near(angles, rotation);
            angles.map(f64::to_degrees)
        };
        self.add_vectors(
            model,
            ["Lcl Rotation", "R"],
            &track.rotation,
            Interpolation::Linear,
            degrees,
        );

        let scale = |is_visible| DVec3::splat(if is_visible { 1.0 } else { HIDDEN_SCALE.into() });
        self.add_vectors(
            model,
            ["Lcl Scaling", "S"],
            &track.visibility,
            Interpolation::Hold,
            scale,
        );
    }

    pub fn add_morph_weights(&mut self, &BlendShapes { skin, first_shape, .. }: &BlendShapes<'_>) {
        for target in 0..skin.target_count() {
            let per_cents = skin.weights.iter().map(|key| 100.0 * key.value[target]).collect();
            self.properties.push(AnimatedProperty {
                object: ObjectClass::ShapeChannel.id(first_shape + target),
                name: WEIGHT_PROPERTY,
                label: WEIGHT_PROPERTY,
                times: skin.weights.iter().map(|key| time_of(key.tick)).collect(),
                curves: vec![(format!("d|{WEIGHT_PROPERTY}"), per_cents)],
                interpolation: Interpolation::Linear,
            });
        }
    }

    /// `vector_of` is called for each keyframe in turn.
    fn add_vectors<T: Copy>(
        &mut self,
        object: i64,
        [name, label]: [&'static str; 2],
        keys: &[Keyframe<T>],
        interpolation: Interpolation,
        vector_of: impl FnMut(T) -> DVec3,
    ) {
        if keys.is_empty() {
            return;
        }
        let vectors = Vec::from_iter(keys.iter().map(|key| key.value).map(vector_of));
        let curve_of = |(axis, letter): (usize, char)| {
            (format!("d|{letter}"), vectors.iter().map(|vector| vector[axis] as f32).collect())
        };
        let curves = "XYZ".chars().enumerate().map(curve_of).collect();
        let times = keys.iter().map(|key| time_of(key.tick)).collect();
        self.properties.push(AnimatedProperty {
            object,
            name,
            label,
            times,
            curves,
            interpolation,
        });
    }

    pub fn counts(&self) -> [(ObjectClass, usize); 4] {
        let curves = self.properties.iter().map(|property| property.curves.len()).sum();
        [
            (ObjectClass::Take, 1),
            (ObjectClass::Layer, 1),
            (ObjectClass::CurveNode, self.properties.len()),
            (ObjectClass::Curve, curves),
        ]
    }

    pub fn write(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        nodes.object(ObjectClass::Take, 0, CLIP_NAME, |nodes| {
            nodes.node("Properties70", &[], |nodes| {
                nodes.property("LocalStop", nodes::TIME, [Long(self.duration())])?;
                nodes.property("ReferenceStop", nodes::TIME, [Long(self.duration())])
            })
        })?;
        nodes.object(ObjectClass::Layer, 0, CLIP_NAME, |nodes| {
            nodes.node("Properties70", &[], |nodes| {
                nodes.property("Weight", nodes::NUMBER, [Real(100.0)])
            })
        })?;

        let mut curve_index = 0;
        for (index, property) in self.properties.iter().enumerate() {
            nodes.object(ObjectClass::CurveNode, index, property.label, |nodes| {
                nodes.node("Properties70", &[], |nodes| {
                    for (name, values) in &property.curves {
                        nodes.property(name, nodes::NUMBER, [Real(values[0].into())])?;
                    }
                    Ok(())
                })
            })?;
            for (_, values) in &property.curves {
                nodes.object(ObjectClass::Curve, curve_index, "", |nodes| {
                    property.write_curve(nodes, values)
                })?;
                curve_index += 1;
            }
        }
        Ok(())
    }

    pub fn connect(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        let layer = ObjectClass::Layer.id(0);
        nodes.connect(layer, ObjectClass::Take.id(0))?;
        let mut curve_index = 0;
        for (index, property) in self.properties.iter().enumerate() {
            let curve_node = ObjectClass::CurveNode.id(index);
            nodes.connect(curve_node, layer)?;
            nodes.connect_to_property(curve_node, property.object, property.name)?;
            for (name, _) in &property.curves {
                nodes.connect_to_property(ObjectClass::Curve.id(curve_index), curve_node, name)?;
                curve_index += 1;
            }
        }
        Ok(())
    }
}

impl AnimatedProperty {
    fn write_curve(&self, nodes: &mut NodeWriter<'_>, values: &[f32]) -> WriteResult {
        nodes.field("Default", Real(values[0].into()))?;
        nodes.field("KeyVer", Int(4008))?;
        nodes.field("KeyTime", Longs(&self.times))?;
        nodes.field("KeyValueFloat", Floats(values))?;
        // All keyframes share one set of attributes, whose tangents are not used.
        nodes.field("KeyAttrFlags", Ints(&[self.interpolation as i32]))?;
        nodes.field("KeyAttrDataFloat", Floats(&[0.0; 4]))?;
        nodes.field("KeyAttrRefCount", Ints(&[values.len() as i32]))
    }
}

fn time_of(tick: Tick) -> i64 {
    i64::from(tick.0) * TIME_PER_TICK
}
