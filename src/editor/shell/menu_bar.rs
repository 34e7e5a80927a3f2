//! The bar at the top: the menus, the pages, and the names of the project and the scenario.

use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};
use strum::VariantArray;

use super::{
    context::PanelContext,
    editor::Screen,
    layout::{LayoutCommand, Page},
    menu,
    menus::MainMenu,
};
use crate::editor::{author::scenario, theme::GAP, widgets};

pub(super) fn show(ui: &mut Ui, screen: &mut Screen<'_>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        for &main_menu in MainMenu::VARIANTS {
            ui.menu_button(main_menu.label(), |ui| {
                let items = main_menu.items(ui.ctx(), screen);
                menu::show(ui, &mut screen.panel, items);
            });
        }

        ui.add_space(6.0 * GAP);
        ui.spacing_mut().button_padding.x = 2.5 * GAP;
        for &page in Page::VARIANTS {
            if ui.add(Button::selectable(screen.layout.page() == page, page.label())).clicked() {
                screen.panel.send(LayoutCommand::SetPage(page));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            scenario::chooser::show(ui, &mut screen.panel);
            ui.add_space(GAP);
            project_name(ui, &screen.panel);
        });
    });
}

fn project_name(ui: &mut Ui, panel: &PanelContext<'_>) {
    let workspace = panel.workspace;
    if workspace.configuration.has_edits() {
        widgets::unsaved_marker(ui, "configuration");
    }
    let text = format!("{}  ·  {} rules", workspace.project_name(), panel.rules().key());
    let place = match &workspace.project {
        Some(project) => project.root().display().to_string(),
        None => "The built-in samples. Save them to make a project.".to_owned(),
    };
    ui.add(Label::new(RichText::new(text).weak()).truncate()).on_hover_text(place);
}
