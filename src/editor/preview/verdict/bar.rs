//! The line in the 3D view that says which rules are in force, and whether the asset stands under them.

use blastlab_core::{
    document::Family,
    study::{LedgerSubject, stand_text},
};
use blastlab_geometry::Anchors;
use blastlab_runtime::{Fate, Stand};
use egui::{Align, Button, Frame, Layout, Margin, Popup, Rect, RichText, Ui, UiBuilder};
use lucide_icons::Icon;

use super::VerdictBar;
use crate::editor::{
    author::configuration,
    preview::why::WhyCommand,
    shell::{PanelContext, menu},
    theme::{GAP, palette},
    tune::solve::SolverTask,
    widgets,
};

const HELP: &str = "Under gravity and wind alone. The margin is how many times as large the load could be.\n\
    A bond's strength does not follow its area, so more chunks share the load and give a wider margin.\n\
    Click for the weakest bond.";

impl VerdictBar {
    /// Shows the line at the bottom left of `view`, and returns the area that it takes. `fit_reason`
    /// says why the materials should be fitted to the asset, if they should.
    pub fn ui(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        view: Rect,
        fit_reason: Option<&str>,
    ) -> Rect {
        let inside = view.shrink(2.0 * GAP);
        let place = inside.with_min_y(inside.bottom() - 24.0);
        let mut ui = ui.new_child(
            UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center)),
        );
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        ui.spacing_mut().interact_size.y = 18.0;

        let card = Frame::new()
            .fill(palette(&ui).bar.gamma_multiply(0.85))
            .corner_radius(6)
            .inner_margin(Margin::symmetric(8, 3));
        let card = card.show(&mut ui, |ui| {
            rules_button(ui, panel);
            if panel.scenario().is_scene() {
                ui.strong(panel.scenario().object().title());
            }
            if let Some(stand) = &self.stand {
                let is_current = self.is_current() && panel.preview.current().is_some();
                ui.add_enabled_ui(is_current, |ui| verdict(ui, panel, stand, fit_reason));
            }
        });
        card.response.rect
    }
}

fn rules_button(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let rules = panel.rules();
    let button = ui.add(Button::new(format!("{} rules", rules.key())).frame(false));
    let button = button.accessible_name("Rules in force").on_hover_text(rules.summary());
    Popup::menu(&button).show(|ui| menu::show(ui, panel, configuration::rules_menu(rules)));
}

fn verdict(ui: &mut Ui, panel: &mut PanelContext<'_>, stand: &Stand, fit_reason: Option<&str>) {
    let palette = palette(ui);
    let family = panel.scenario().family();
    let text = stand_text(stand, family);
    if panel.scenario().object().is_fixed {
        ui.weak("Fixed scenery");
        return;
    }
    // In a scene, an object without anchors is most often there to be knocked over.
    if stand.fate == Fate::Unanchored && panel.scenario().is_scene() && family.front.is_none() {
        ui.weak("Stands free");
        return;
    }
    // A vehicle is meant to stand free.
    if stand.fate == Fate::Unanchored && family.front.is_some() {
        ui.weak(text);
        return;
    }

    let (icon, color) = match stand.fate {
        Fate::Stands { .. } => (Icon::CircleCheck, palette.good),
        Fate::Unanchored | Fate::Worn { .. } => (Icon::TriangleAlert, palette.warning),
        Fate::Fails { .. } | Fate::Falls { .. } => (Icon::CircleX, palette.error),
    };
    ui.label(widgets::icon(icon).size(12.0).color(color));
    if ui
        .add(Button::new(RichText::new(text).color(color)).frame(false))
        .on_hover_text(HELP)
        .clicked()
    {
        panel.send(match stand.weakest {
            Some(bond) => WhyCommand::Inspect(LedgerSubject::Bond(bond)),
            None => WhyCommand::FollowSelection,
        });
    }

    if stand.fate == Fate::Unanchored
        && ui.button("Anchor it").on_hover_text("Bond its base to the world").clicked()
    {
        panel.send(Family { anchors: Some(Anchors::base()), ..family.clone() });
    }
    // A fit is of one asset, in a scenario of its own.
    if panel.scenario().is_scene() {
        return;
    }
    if matches!(stand.fate, Fate::Fails { .. }) {
        fit_button(ui, panel, "Make it stand", "The materials are too weak for this asset.");
    } else if let Some(reason) = fit_reason {
        fit_button(ui, panel, "Fit to asset", reason);
    }
}

fn fit_button(ui: &mut Ui, panel: &mut PanelContext<'_>, label: &str, reason: &str) {
    let help =
        format!("{reason}\nFits variants of the materials to it. No other scenario changes.");
    if ui.button(RichText::new(label).color(palette(ui).accent)).on_hover_text(help).clicked() {
        panel.send(SolverTask::Fit);
    }
}
