use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::{
    command::Command,
    context::PanelContext,
    menus::{self, MENUS},
    view::Page,
};
use crate::editor::{scenario, theme::GAP, widgets};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for (name, contents) in MENUS {
            ui.menu_button(name, |ui| {
                let all = contents(ui.ctx(), panel);
                menus::show(ui, panel, all)
            });
        }
        ui.add_space(6.0 * GAP);
        ui.spacing_mut().button_padding.x = 2.5 * GAP;
        for (page, name) in Page::ALL {
            if ui.add(Button::selectable(panel.view.page == page, name)).clicked() {
                panel.send(Command::SetPage(page));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let workspace = panel.workspace;
            scenario::chooser(ui, panel);
            ui.add_space(GAP);
            if workspace.configuration.has_edits() {
                widgets::unsaved_marker(ui, "configuration");
            }
            let place =
                workspace.project.as_ref().map(|project| project.root().display().to_string());
            let text = RichText::new(format!(
                "{}  ·  {} rules",
                workspace.project_name(),
                panel.rules().key()
            ));
            ui.add(Label::new(text.weak()).truncate()).on_hover_text(
                place.unwrap_or("The built-in samples. Save them to make a project.".to_owned()),
            );
        });
    });
}
