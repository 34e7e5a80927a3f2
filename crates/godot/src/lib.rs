//! Blastlab's add-on for Godot 4. It hosts [`blastlab_runtime`] on Godot's physics and renderer.
//!
//! Scripts see three classes. A `DestructibleAsset` is an exported file, a `Destructible3D` is one
//! copy of it in a scene, and a `DestructibleLevel` stands for all the copies in one world. Behind
//! each level is a [`space::Space`], which keeps Godot's bodies and meshes in step with the runtime.

// The entry point is an unsafe trait, and the macro drops an attribute on it.
#![allow(unsafe_code)]

mod asset;
mod convert;
mod editor;
mod error;
mod level;
mod model;
mod node;
mod settings;
mod space;

use godot::{init::InitStage, prelude::*};

struct Blastlab;

// SAFETY: the trait asks for nothing but that the game's scripts use the engine soundly.
#[gdextension]
unsafe impl ExtensionLibrary for Blastlab {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            settings::register();
            asset::register_loader();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            level::forget_all();
            asset::unregister_loader();
        }
    }
}
