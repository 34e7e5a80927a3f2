//! The mesh's textures that are missing, and those that the user has located.

use std::{fs, path::Path};

use blastlab_core::{document::AssetSource, material::ImagePath};
use egui::{Align, Label, Layout, RichText, Ui};

use crate::editor::{
    author::files::PathPurpose, shell::PanelContext, theme::palette, workspace::Workspace,
};

/// Further missing textures get their turn when these are located. They are usually found along with the first.
const MOST_ROWS: usize = 6;

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let source = &panel.scenario().family().asset;
    let Some(asset) = source.mesh_asset() else { return };
    let Ok(mesh) = asset.mesh() else { return };

    let help = match source {
        AssetSource::Mesh(_) => "Choose the image. Other missing ones are looked for beside it.",
        _ => {
            "Choose the image. To keep the choice, the scenario takes over the asset file's settings."
        }
    };
    for name in mesh.missing_textures.iter().take(MOST_ROWS) {
        let text = RichText::new(format!("No image for {}", file_name_in(name)));
        if row(ui, text.color(palette(ui).warning), "Locate…", help) {
            panel.send(PathPurpose::LocateTexture(name.clone()));
        }
    }

    for (name, ImagePath(image)) in &asset.file.textures {
        if mesh.missing_textures.contains(name) {
            continue;
        }
        let text = RichText::new(format!("{} is located", file_name_in(name)));
        let help = format!("Choose another image than {}.", image.display());
        if row(ui, text.color(palette(ui).weak), "Change…", &help) {
            panel.send(PathPurpose::LocateTexture(name.clone()));
        }
    }
}

/// Returns whether the row's button was clicked.
fn row(ui: &mut Ui, text: RichText, button: &str, help: &str) -> bool {
    let contents = |ui: &mut Ui| {
        let is_clicked = ui.button(button).on_hover_text(help).clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(text).truncate())
        });
        is_clicked
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner).inner
}

/// The path may be from another system, whose separator `Path` does not know.
fn file_name_in(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Uses `image` for the texture that the scenario's mesh calls `name`.
pub(super) fn locate(name: String, image: &Path, workspace: &mut Workspace) {
    // The link is saved relative to the scenario's real folder, so the image's path must be real too.
    let image = fs::canonicalize(image).unwrap_or_else(|_| image.to_owned());
    workspace.edit_scenario(None, |scenario| {
        *scenario = scenario.with_own_fracture();
        if let AssetSource::Mesh(mesh) = &mut scenario.family_mut().asset {
            mesh.file.textures.insert(name, ImagePath(image));
            // This has the mesh read again.
            mesh.file.loaded = None;
        }
    });
}
