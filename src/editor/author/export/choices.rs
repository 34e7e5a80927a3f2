//! Asks what the asset is to be exported as.

use std::num::NonZeroU32;

use blastlab_core::{
    document::Parameter,
    export::{Bake, ColliderPreset, Format, Request},
};
use egui::Ui;
use strum::VariantArray;

use crate::editor::{
    author::files::PathPurpose,
    shell::{Answer, Dialog, dialog},
    widgets::form,
    workspace::Workspace,
};

pub(super) struct FormatDialog {
    /// Its path is the one that will be suggested.
    pub request: Request,
}

impl FormatDialog {
    fn format_row(&mut self, ui: &mut Ui) {
        // Formats are told apart by their labels, as that of glTF also holds its options.
        let current = self.request.format;
        let label = format_label(current);
        let options = || Format::ALL.map(|format| (format, format_label(format))).into();
        let listed = Format::ALL.into_iter().find(|&format| format_label(format) == label);
        let picked = form::row(ui, "Format", format_help(current), |ui| {
            form::choice(ui, "Format", label, listed, options)
        });
        if let Some(format) = picked
            && picked != listed
        {
            self.set_format(format);
        }
        ui.weak(format_help(current));
    }

    /// The choices for a GLB or an FBX.
    fn model_rows(&mut self, ui: &mut Ui) {
        let Request { format, options, .. } = &mut self.request;
        let mut is_animated = format.is_animated();
        ui.checkbox(&mut is_animated, "Bake the run as an animation");
        *format = format.with_animation(is_animated);

        if is_animated {
            bake_row(ui, *format, &mut options.bake);
            ui.checkbox(&mut options.events, "List the breaks in a file beside it")
                .on_hover_text("The time, place and material of each break, for sound and dust.");
        } else if let Format::Glb { preset, .. } = format {
            let help = "Each program takes colliders in another way.";
            form::pick(ui, ["Colliders for", help], preset, ColliderPreset::VARIANTS, preset_label);
            hulls_row(ui, &mut options.most_hulls);
        }
        ui.checkbox(&mut options.intact, "Include the intact mesh").on_hover_text(
            "A hidden node without the cuts, for a game to show until the first break.",
        );
    }

    /// A format without an extension is written into a folder.
    fn set_format(&mut self, format: Format) {
        let path = &self.request.path;
        self.request.path = match (self.request.format.extension(), format.extension()) {
            (Some(_), Some(extension)) => path.with_extension(extension),
            (None, Some(extension)) => path.join("asset").with_extension(extension),
            (Some(_), None) => path.with_file_name(""),
            (None, None) => path.clone(),
        };
        self.request.format = format.with_animation(self.request.format.is_animated());
    }
}

impl Dialog for FormatDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Export the asset");
        self.format_row(ui);
        if self.request.format.is_model() {
            self.model_rows(ui);
        }
        dialog::confirm_or_cancel(ui, "Choose where…", || {
            PathPurpose::ExportAsset(self.request.clone())
        })
    }
}

fn bake_row(ui: &mut Ui, format: Format, bake: &mut Bake) {
    let choices = match format {
        Format::AnimatedFbx => &[Bake::Nodes, Bake::Bones],
        _ => Bake::VARIANTS,
    };
    if !choices.contains(bake) {
        *bake = Bake::Bones;
    }
    form::pick(ui, ["Bake as", bake_help(*bake)], bake, choices, bake_label);
    ui.weak(bake_help(*bake));
}

fn hulls_row(ui: &mut Ui, most_hulls: &mut Option<NonZeroU32>) {
    const LIMIT: Parameter = Parameter {
        key: "max_hulls",
        label: "Most hulls",
        unit: "",
        range: 1.0..=256.0,
        step: 0.05,
        help: "Merges each chunk's hulls until it has no more than this. Fewer are quicker to \
               simulate, but can reach across openings.",
    };
    let mut most = most_hulls.map(|most| f64::from(most.get()));
    form::optional(ui, LIMIT.label, &LIMIT, &mut most, 1.0);
    *most_hulls = most.and_then(|most| NonZeroU32::new(most.round() as u32));
}

fn bake_label(bake: Bake) -> &'static str {
    match bake {
        Bake::Nodes => "Nodes",
        Bake::Bones => "Bones",
        Bake::Textures => "Textures",
    }
}

fn bake_help(bake: Bake) -> &'static str {
    match bake {
        Bake::Nodes => {
            "Each chunk is an object that you can edit, and costs draw calls of its own."
        }
        Bake::Bones => "One skinned mesh, with a draw call for each material.",
        Bake::Textures => {
            "One mesh that a shader moves, for thousands of chunks. It comes with a scene for Godot."
        }
    }
}

fn format_label(format: Format) -> &'static str {
    match format {
        Format::Glb { .. } => "glTF (.glb)",
        Format::Fbx | Format::AnimatedFbx => "FBX (.fbx)",
        Format::Godot => "Into a Godot project",
        Format::Game => "For any game (.blastlab)",
        Format::Blast => "Blast asset (.blast)",
        Format::O3de => "Into an O3DE project",
    }
}

fn format_help(format: Format) -> &'static str {
    match format {
        Format::Glb { animation: false, .. } => {
            "A node for each chunk, with its pivot at the centre of mass, its hulls and its mass, and the bonds. \
             Blastlab opens it again."
        }
        Format::Glb { animation: true, .. } | Format::AnimatedFbx => {
            "The run exactly as you see it here, for a game to play without physics."
        }
        Format::Fbx => "A mesh for each chunk, with its pivot at the centre of mass.",
        Format::Godot => {
            "A scene that stands until it is hit, and then breaks as it does here. \
             It needs Blastlab's add-on."
        }
        Format::Game => {
            "The chunks, bonds, materials and weapons for Blastlab's runtime, and beside it the .glb that draws them."
        }
        Format::Blast => {
            "The chunks, bonds, anchors and hulls for PhysX Blast, and beside it the .fbx that draws them."
        }
        Format::O3de => {
            "The asset, its meshes, their manifest and a material fitted for the engine. \
             You see the list of files first."
        }
    }
}

fn preset_label(preset: ColliderPreset) -> &'static str {
    match preset {
        ColliderPreset::Plain => "Any program",
        ColliderPreset::Godot => "Godot",
        ColliderPreset::Blender => "Blender",
        ColliderPreset::Unity => "Unity",
        ColliderPreset::Unreal => "Unreal",
    }
}
