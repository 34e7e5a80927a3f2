//! What the user asks to have exported.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{disk::has_extension, formats::gltf::ColliderPreset};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The file, or the folder of a Godot or an O3DE project.
    pub path: PathBuf,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Glb {
        preset: ColliderPreset,
        animation: bool,
    },
    Fbx,
    /// A `.blast`, with the FBX that draws it.
    Blast,
    /// A `.blast` with its FBX and its material, inside an O3DE project.
    O3de,
    /// A `.blastlab` for the runtime, with the GLB that draws it.
    Game,
    /// The same two files and a scene, inside a Godot project.
    Godot,
}

impl Format {
    /// Each format once, with the default settings of a GLB.
    pub const ALL: [Self; 6] = [
        Self::Glb { preset: ColliderPreset::Plain, animation: false },
        Self::Fbx,
        Self::Godot,
        Self::Game,
        Self::Blast,
        Self::O3de,
    ];

    /// The format that a path's extension asks for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let fits = |extension| has_extension(path, extension);
        Self::ALL.into_iter().find(|format| format.extension().is_some_and(fits))
    }

    /// `None` for an engine's project, which is a folder.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Glb { .. } => Some("glb"),
            Self::Fbx => Some("fbx"),
            Self::Blast => Some("blast"),
            Self::Game => Some("blastlab"),
            Self::Godot | Self::O3de => None,
        }
    }
}
