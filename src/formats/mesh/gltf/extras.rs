//! What an exported GLB says beyond its shapes. Like those, it is in metres with Y up.

use glam::{DVec3, Vec3, dvec3, vec3};
use serde::{Deserialize, Serialize};

/// How its JSON begins. Any other program that saves the file puts its own name there, and may have
/// renumbered what the extras point at.
pub(crate) const OPENING: &str = r#"{"asset":{"generator":"Blastlab","#;
/// Of the extras.
pub(crate) const VERSION: u32 = 1;
/// In place of a chunk's number.
pub(crate) const WORLD: i32 = -1;

/// `start` needs only the first hundred bytes of the file.
pub(crate) fn is_an_export(start: &[u8]) -> bool {
    const JSON_AT: usize = 20;
    start.starts_with(b"glTF")
        && start.get(JSON_AT..).is_some_and(|it| it.starts_with(OPENING.as_bytes()))
}

pub(crate) fn to_y_up(vector: DVec3) -> Vec3 {
    vec3(vector.x as f32, vector.z as f32, -vector.y as f32)
}

pub(super) fn to_z_up(vector: DVec3) -> DVec3 {
    dvec3(vector.x, -vector.z, vector.y)
}

/// On the root node.
#[derive(Serialize, Deserialize)]
pub(crate) struct AssetExtras {
    pub version: u32,
    pub parts: Vec<String>,
    pub bonds: Vec<BondExtras>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BondExtras {
    pub chunk: u32,
    pub other: i32,
    pub area: f32,
    pub centroid: Vec3,
    /// Points away from `chunk`.
    pub normal: Vec3,
    pub health: f32,
}

/// On each child of the root.
#[derive(Serialize, Deserialize)]
pub(crate) struct ChunkExtras {
    pub chunk: u32,
    /// Only for a chunk that comes out of a larger one in the animation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<u32>,
    pub part: u32,
    pub material: String,
    pub mass: f32,
    /// Whether it is bonded to the world.
    pub anchored: bool,
    #[serde(rename = "static")]
    pub is_static: bool,
    pub unbreakable: bool,
    /// The numbers of the meshes that are its convex hulls.
    pub colliders: Vec<u32>,
}

/// On each material that is not the source's own, as `made_for`.
pub(crate) const MADE_FOR_OUTSIDES: &str = "outside";
pub(crate) const MADE_FOR_CUTS: &str = "inside";
pub(crate) const MADE_FOR_BLANKS: &str = "blank";
