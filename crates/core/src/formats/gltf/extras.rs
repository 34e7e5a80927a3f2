//! The `extras` in which an exported GLB describes its chunks and bonds. Like the meshes, they are in
//! metres with Y up.

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use serde::{Deserialize, Serialize};

use crate::formats::scene::MadeFor;

/// How an export's JSON begins. Any other program that saves the file puts its own name there, and
/// may have renumbered what the extras point at.
const OPENING: &str = r#"{"asset":{"generator":"Blastlab","#;
/// The newest version of the extras. Version 2 adds [`AssetExtras::base`].
pub(super) const VERSION: u32 = 2;
/// [`BondExtras::other`] of a bond to the world.
pub(crate) const WORLD: i32 = -1;

/// True for a GLB as Blastlab wrote it. `start` needs only the first hundred bytes of the file.
pub(crate) fn is_an_export(start: &[u8]) -> bool {
    /// The length of the file's header and of the JSON chunk's.
    const JSON_OFFSET: usize = 20;
    start.starts_with(b"glTF")
        && start.get(JSON_OFFSET..).is_some_and(|json| json.starts_with(OPENING.as_bytes()))
}

pub(crate) fn to_y_up(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.z as f32, -vector.y as f32)
}

pub(crate) fn turn_to_y_up(rotation: Quat) -> Quat {
    Quat::from_vec4(to_y_up(rotation.xyz().as_dvec3()).extend(rotation.w)).normalize()
}

/// As [`to_y_up`], for the JSON, where a point that is far from the origin can keep its precision.
/// The point is rounded to the nanometre, so that its text is short. Adding 0 turns −0 into 0.
pub(crate) fn to_precise_y_up(point: DVec3) -> DVec3 {
    (dvec3(point.x, point.z, -point.y) * 1e9).round() / 1e9 + 0.0
}

pub(crate) fn to_z_up(vector: DVec3) -> DVec3 {
    dvec3(vector.x, -vector.z, vector.y)
}

/// The extras of the root node.
#[derive(Serialize, Deserialize)]
pub struct AssetExtras {
    version: u32,
    /// The middle of the asset's base, which a run puts on the ground. `None` if that is the origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<DVec3>,
    pub parts: Vec<String>,
    pub bonds: Vec<BondExtras>,
}

impl AssetExtras {
    /// Uses the oldest version that can hold the values, so that older releases open what they can.
    pub fn new(base: Option<DVec3>, parts: Vec<String>, bonds: Vec<BondExtras>) -> Self {
        Self { version: if base.is_some() { VERSION } else { 1 }, base, parts, bonds }
    }
}

#[derive(Serialize, Deserialize)]
pub struct BondExtras {
    pub chunk: u32,
    /// The other chunk's number, or [`WORLD`].
    pub other: i32,
    /// In m².
    pub area: f32,
    pub centroid: DVec3,
    /// Points away from `chunk`.
    pub normal: Vec3,
    pub health: f32,
}

/// The extras of each chunk's node, which is a child of the root.
#[derive(Serialize, Deserialize)]
pub struct ChunkExtras {
    pub chunk: u32,
    /// Set only for a chunk that comes out of a larger one in the animation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    pub part: u32,
    pub material: String,
    /// In kg.
    pub mass: f32,
    /// Whether the chunk is bonded to the world.
    pub anchored: bool,
    #[serde(rename = "static")]
    pub is_static: bool,
    pub unbreakable: bool,
    /// The numbers of the meshes that are the chunk's convex hulls.
    pub colliders: Vec<u32>,
}

/// The extras of the node whose mesh is moved by vertex animation textures.
#[derive(Serialize)]
pub(crate) struct TextureAnimationExtras {
    /// The number of texels in each frame.
    pub chunks: u32,
    pub frames: u32,
    pub frames_per_second: u32,
    /// The corners of a box that holds the mesh throughout the animation.
    pub min: Vec3,
    pub max: Vec3,
}

/// The extras of each material that Blastlab made, as against one of the source mesh's own.
#[derive(Serialize, Deserialize)]
pub(crate) struct MaterialExtras {
    pub made_for: MadeFor,
}
