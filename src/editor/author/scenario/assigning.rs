//! Puts a material on the asset, or on one of its parts.

use blastlab_core::{document::Part, material::Library};
use egui::{Response, RichText, ScrollArea, Sense, Ui};

use super::command::ScenarioCommand;
use crate::editor::{
    author::library::LibraryCommand,
    shell::{Answer, Dialog, HandlerContext, dialog},
    theme::{self, ROW, palette},
    widgets::{ListRow, RowMark},
    workspace::Workspace,
};

pub(super) fn assign_selected(context: &mut HandlerContext<'_>) {
    let material = context.selected_material;
    if context.workspace.material(material).is_none() {
        return;
    }
    if context.workspace.scenario.content.family().kept_parts().len() > 1 {
        context.open_dialog(ChoosePartDialog { material });
    } else {
        assign(material, None, context);
    }
}

/// Without a `part`, the whole asset is made of the material at `position`, and may take its pattern.
pub(super) fn assign(position: usize, part: Option<&str>, context: &mut HandlerContext<'_>) {
    let library = context.workspace.library.content.clone();
    let Some(material) = library.materials.get(position) else { return };
    context.send(LibraryCommand::Highlight(position));

    let former_fracture = context.workspace.scenario.content.family().asset.fracture();
    context.workspace.edit_scenario(None, |scenario| match part {
        Some(_) => scenario.family_mut().assign(material, part),
        None => scenario.family_mut().remake_of(material, &library),
    });

    let family = context.workspace.scenario.content.family();
    let mut message = format!("{} is now {}", part.unwrap_or("The asset"), material.name);
    if let Some(density) = material.density
        && family.front.is_none()
    {
        message += &format!(", at {} kg/m³", f64::from(density));
    }
    if let Some(fracture) = family.asset.fracture()
        && Some(&fracture) != former_fracture.as_ref()
    {
        message += &format!(", cut as {}", fracture.pattern.label());
    }
    context.status.tell(message);
}

/// Asks which part a material goes on.
struct ChoosePartDialog {
    /// The material's position in the library.
    material: usize,
}

impl Dialog for ChoosePartDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        let Some(material) = workspace.material(self.material) else {
            return Some(Answer::Dismiss);
        };
        let put_on = |part| Answer::send(ScenarioCommand::Assign { material: self.material, part });
        ui.heading(format!("Put “{}” on which part?", material.name));

        let parts = workspace.scenario.content.family().kept_parts();
        let mut chosen = None;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().max_height(12.0 * ROW).show_rows(
                ui,
                ROW,
                parts.len(),
                |ui, rows| {
                    for part in &parts[rows] {
                        if part_row(ui, part, &workspace.library.content).clicked() {
                            chosen = Some(put_on(Some(part.name.clone())));
                        }
                    }
                },
            );
        });
        dialog::buttons(ui, [("All parts", put_on(None)), ("Cancel", Answer::Dismiss)]).or(chosen)
    }
}

fn part_row(ui: &mut Ui, part: &Part, library: &Library) -> Response {
    let (color, material_name) = match part.material.find(library) {
        Some(material) => (theme::color(material.preview_color()), &material.name),
        None => (palette(ui).error, &part.material.name),
    };
    let row = ListRow {
        mark: RowMark::Swatch(color),
        text: &part.name,
        detail: RichText::new(material_name).small().weak(),
        selected: false,
        sense: Sense::click(),
    };
    row.show(ui)
}
