//! The text files of Godot 4: a project's settings, import settings and scenes.

mod import;
mod project;
mod scenes;

pub(crate) use import::{ImportSetting, import_file};
pub(crate) use project::{PROJECT_FILE, selects_jolt};
pub(crate) use scenes::{destructible_scene, refers_to};
