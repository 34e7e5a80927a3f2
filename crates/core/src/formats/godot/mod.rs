//! The text files of Godot 4: a project's settings, import settings, scenes, and the scripts and the
//! shader that exports bring with them.

mod import;
mod project;
mod scenes;
mod syntax;

pub(crate) use import::{DATA_TEXTURE_IMPORT, ImportSetting, model_import};
pub(crate) use project::{PROJECT_FILE, selects_jolt};
pub(crate) use scenes::{
    SceneInstance, TexturePlayerFiles, destructible_scene, level_scene, refers_to,
    texture_player_scene,
};

pub(crate) const FREEZING_SCRIPT: &str = include_str!("freeze_bodies.gd");
pub(crate) const TEXTURE_PLAYER_SCRIPT: &str = include_str!("texture_player.gd");
pub(crate) const TEXTURE_PLAYER_SHADER: &str = include_str!("texture_player.gdshader");
