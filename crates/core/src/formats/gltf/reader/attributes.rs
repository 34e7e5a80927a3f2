//! Reads the normals, UVs and colours of a primitive. A faulty list counts as an absent one.

use blastlab_geometry::{Shading, Tint};
use glam::{DVec3, DVec4, Vec2, Vec3, vec2};
use serde_json::Value;

use super::{
    accessors::Accessors,
    materials::{UvMapping, element_at},
};

/// What a primitive has besides positions. Each list is indexed by vertex, and may be empty.
pub(super) struct VertexAttributes {
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    tints: Vec<Tint>,
    /// An index into the file's materials.
    pub material: Option<usize>,
}

impl VertexAttributes {
    /// `json` is the whole file's, and `primitive` the primitive's own.
    pub fn read(json: &Value, primitive: &Value, accessors: &mut Accessors<'_>) -> Self {
        let attributes = &primitive["attributes"];
        let mapping = UvMapping::of_material(element_at(json, "materials", &primitive["material"]));
        let normals = accessors.read_at::<3>(&attributes["NORMAL"]).unwrap_or_default();
        let uv_accessor = &attributes[format!("TEXCOORD_{}", mapping.set)];
        let uvs = accessors.read_at::<2>(uv_accessor).unwrap_or_default();
        let colors = accessors.read_at::<4>(&attributes["COLOR_0"]).unwrap_or_else(|_| {
            let opaque = accessors.read_at::<3>(&attributes["COLOR_0"]).unwrap_or_default();
            opaque.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
        });

        // glTF's V runs downwards, and Blastlab's upwards.
        let upright = |[u, v]: [f64; 2]| {
            let uv = mapping.transform.transform_point2(vec2(u as f32, v as f32));
            vec2(uv.x, 1.0 - uv.y)
        };
        Self {
            normals: normals.into_iter().map(|normal| DVec3::from(normal).as_vec3()).collect(),
            uvs: uvs.into_iter().map(upright).collect(),
            tints: colors.into_iter().map(|color| Tint::of(DVec4::from(color).as_vec4())).collect(),
            material: primitive["material"].as_u64().map(|index| index as usize),
        }
    }

    /// The shading of the triangle that has these `vertices`, which lie at `corners`.
    pub fn shading(&self, vertices: [usize; 3], corners: [DVec3; 3]) -> Shading {
        fn values_at<T: Copy>(list: &[T], [a, b, c]: [usize; 3]) -> Option<[T; 3]> {
            Some([*list.get(a)?, *list.get(b)?, *list.get(c)?])
        }
        let flat = Shading::flat(corners);
        Shading {
            normals: values_at(&self.normals, vertices).unwrap_or(flat.normals),
            uvs: values_at(&self.uvs, vertices),
            tints: values_at(&self.tints, vertices).unwrap_or(flat.tints),
            ..flat
        }
    }
}
