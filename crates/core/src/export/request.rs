//! What the user asks to have exported.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{disk::has_extension, formats::gltf::ColliderPreset};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// The file, or the folder of a Godot or an O3DE project.
    pub path: PathBuf,
    pub format: Format,
    #[serde(default)]
    pub options: Options,
}

impl Request {
    /// A request with the default options.
    pub fn new(path: PathBuf, format: Format) -> Self {
        Self { path, format, options: Options::default() }
    }
}

/// The choices that several formats share. A format passes over those that are not for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// How an animation moves the chunks.
    pub bake: Bake,
    /// True to give a GLB or an FBX the intact mesh too.
    pub intact: bool,
    /// True to write the list of break events beside an animation.
    pub events: bool,
    /// The most hulls that a GLB without an animation gives one chunk.
    pub most_hulls: Option<NonZeroU32>,
}

/// How a file moves the chunks of a baked run.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray,
)]
pub enum Bake {
    /// Each chunk is a node with a mesh of its own.
    #[default]
    Nodes,
    /// All chunks are one skinned mesh.
    Bones,
    /// All chunks are one mesh, which a shader moves by vertex animation textures.
    Textures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Glb {
        preset: ColliderPreset,
        animation: bool,
    },
    Fbx,
    AnimatedFbx,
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
    /// Each format once, without an animation and with the default preset.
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

    /// True for a GLB or an FBX, which other programs read without any help from Blastlab or Blast.
    pub fn is_model(self) -> bool {
        matches!(self, Self::Glb { .. } | Self::Fbx | Self::AnimatedFbx)
    }

    pub fn is_animated(self) -> bool {
        matches!(self, Self::Glb { animation: true, .. } | Self::AnimatedFbx)
    }

    /// True if the format holds all objects of a scene. Any other holds only the active one.
    pub fn takes_a_scene(self) -> bool {
        self.is_animated() || self == Self::Godot
    }

    /// The same format with or without the baked run. Only a model can have that.
    pub fn with_animation(self, animation: bool) -> Self {
        match self {
            Self::Glb { preset, .. } => Self::Glb { preset, animation },
            Self::Fbx | Self::AnimatedFbx if animation => Self::AnimatedFbx,
            Self::AnimatedFbx => Self::Fbx,
            other => other,
        }
    }

    /// `None` for an engine's project, which is a folder.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Glb { .. } => Some("glb"),
            Self::Fbx | Self::AnimatedFbx => Some("fbx"),
            Self::Blast => Some("blast"),
            Self::Game => Some("blastlab"),
            Self::Godot | Self::O3de => None,
        }
    }
}
