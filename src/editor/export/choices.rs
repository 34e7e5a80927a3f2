//! Asks what the asset is to be exported as.

use blastlab_core::export::{Format, Preset, Request};
use egui::Ui;
use strum::VariantArray;

use crate::editor::{Answer, PathPurpose, shell::answer::buttons, widgets::form};

/// Its label, and what the user gets.
fn about_format(format: Format) -> [&'static str; 2] {
    match format {
        Format::Glb { .. } => [
            "glTF (.glb)",
            "A node for each chunk, with its pivot at the centre of mass, its hulls and its mass, and the bonds. Blastlab opens it again.",
        ],
        Format::Fbx => {
            ["FBX (.fbx)", "A mesh for each chunk, with its pivot at the centre of mass."]
        }
        Format::Blast => [
            "Blast asset (.blast)",
            "The chunks, bonds, anchors and hulls for PhysX Blast, and beside it the .fbx that draws them.",
        ],
        Format::O3de => [
            "Into an O3DE project",
            "The asset, its meshes, their manifest and a material fitted for the engine. You see the list of files first.",
        ],
    }
}

fn preset_label(preset: Preset) -> &'static str {
    ["Any program", "Godot", "Blender", "Unity", "Unreal"][preset as usize]
}

/// `request` has the path that is to be suggested.
pub(crate) fn show(ui: &mut Ui, request: &mut Request) -> Option<Answer> {
    ui.heading("Export the asset");
    let [label, help] = about_format(request.format);
    let options = || Format::ALL.map(|it| (it.extension(), about_format(it)[0])).into();
    let current = request.format.extension();
    let picked = form::row(ui, "Format", help, |ui| {
        form::choice(ui, "Format", label, Some(current), options)
    });
    if let Some(format) = Format::ALL
        .into_iter()
        .find(|it| Some(it.extension()) == picked && it.extension() != current)
    {
        request.path = match (current, format.extension()) {
            (Some(_), Some(extension)) => request.path.with_extension(extension),
            (None, Some(extension)) => request.path.join("asset").with_extension(extension),
            (_, None) => request.path.with_file_name(""),
        };
        request.format = format;
    }
    ui.weak(help);
    if let Format::Glb { preset, animation } = &mut request.format {
        ui.add_enabled_ui(!*animation, |ui| {
            let help = "Each program takes colliders in another way. An animation has no bodies, and suits them all.";
            form::pick(ui, ["Colliders for", help], preset, Preset::VARIANTS, preset_label);
        });
        ui.checkbox(animation, "Bake the run as an animation");
    }
    let is_wanted = buttons(ui, [("Choose where…", true), ("Cancel", false)])?;
    Some(if is_wanted {
        Answer::Do(PathPurpose::ExportAsset(request.clone()).into())
    } else {
        Answer::Dismiss
    })
}
