//! What the user asks to have exported.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::has_extension;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The file, or the folder of an O3DE project.
    pub path: PathBuf,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Glb {
        preset: Preset,
        animation: bool,
    },
    Fbx,
    /// With the FBX that draws it.
    Blast,
    O3de,
}

impl Format {
    pub const ALL: [Self; 4] =
        [Self::Glb { preset: Preset::Plain, animation: false }, Self::Fbx, Self::Blast, Self::O3de];

    pub fn of_file(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.extension().is_some_and(|it| has_extension(path, it)))
    }

    /// A project has none.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Glb { .. } => Some("glb"),
            Self::Fbx => Some("fbx"),
            Self::Blast => Some("blast"),
            Self::O3de => None,
        }
    }
}

/// How a GLB offers its colliders, which no two programs take alike.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray,
)]
pub enum Preset {
    /// Hulls are meshes that the extras name
    #[default]
    Plain,
    /// Each chunk is a body, by the OMI physics extensions
    Godot,
    /// Each chunk is a body, for version 0.5.4 of Blender's KHR_physics_rigid_bodies add-on
    Blender,
    /// Hulls are invisible children of their chunks
    Unity,
    /// Hulls are nodes named UCX_
    Unreal,
}
