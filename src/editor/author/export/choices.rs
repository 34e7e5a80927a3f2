//! Asks what the asset is to be exported as.

use blastlab_core::export::{ColliderPreset, Format, Request};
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

    /// A format without an extension is written into a folder.
    fn set_format(&mut self, format: Format) {
        let path = &self.request.path;
        self.request.path = match (self.request.format.extension(), format.extension()) {
            (Some(_), Some(extension)) => path.with_extension(extension),
            (None, Some(extension)) => path.join("asset").with_extension(extension),
            (Some(_), None) => path.with_file_name(""),
            (None, None) => path.clone(),
        };
        self.request.format = format;
    }
}

impl Dialog for FormatDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Export the asset");
        self.format_row(ui);
        if let Format::Glb { preset, animation } = &mut self.request.format {
            ui.add_enabled_ui(!*animation, |ui| {
                let help = "Each program takes colliders in another way. \
                            An animation has no bodies, and suits them all.";
                form::pick(
                    ui,
                    ["Colliders for", help],
                    preset,
                    ColliderPreset::VARIANTS,
                    preset_label,
                );
            });
            ui.checkbox(animation, "Bake the run as an animation");
        }
        dialog::confirm_or_cancel(ui, "Choose where…", || {
            PathPurpose::ExportAsset(self.request.clone())
        })
    }
}

fn format_label(format: Format) -> &'static str {
    match format {
        Format::Glb { .. } => "glTF (.glb)",
        Format::Fbx => "FBX (.fbx)",
        Format::Godot => "Into a Godot project",
        Format::Game => "For any game (.blastlab)",
        Format::Blast => "Blast asset (.blast)",
        Format::O3de => "Into an O3DE project",
    }
}

fn format_help(format: Format) -> &'static str {
    match format {
        Format::Glb { .. } => {
            "A node for each chunk, with its pivot at the centre of mass, its hulls and its mass, and the bonds. \
             Blastlab opens it again."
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
