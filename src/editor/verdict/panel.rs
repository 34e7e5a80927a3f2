//! The line that says which rules are in force, and whether the asset stands under them.

use blastlab_core::{
    document::Family,
    sim::{Fate, Stand},
    study::{Subject, stand_text},
};
use blastlab_geometry::Anchors;
use egui::{Align, Button, Frame, Layout, Margin, Popup, Rect, RichText, Ui, UiBuilder};
use lucide_icons::Icon;

use crate::editor::{
    FitCommand, PanelContext,
    shell::menus,
    theme::{GAP, palette},
    widgets,
};

/// Returns where it is.
pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: Rect) -> Rect {
    let inside = view.shrink(2.0 * GAP);
    let place = inside.with_min_y(inside.bottom() - 24.0);
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    let card = Frame::new().fill(palette(&ui).bar.gamma_multiply(0.85)).corner_radius(6);
    let card = card.inner_margin(Margin::symmetric(8, 3)).show(&mut ui, |ui| {
        let rules = ui
            .add(Button::new(format!("{} rules", panel.rules().key())).frame(false))
            .accessible_name("Rules in force");
        Popup::menu(&rules.on_hover_text(panel.rules().summary()))
            .show(|ui| menus::show(ui, panel, menus::rules(panel)));
        if let Some(stand) = &panel.studies.verdict.stand {
            let is_current =
                panel.studies.verdict.is_current() && panel.preview.current().is_some();
            ui.add_enabled_ui(is_current, |ui| verdict(ui, panel, stand));
        }
    });
    card.response.rect
}

fn verdict(ui: &mut Ui, panel: &mut PanelContext<'_>, stand: &Stand) {
    let (palette, Some(run)) = (palette(ui), &panel.preview.shown) else { return };
    let family = &panel.scenario().family;
    if stand.fate == Fate::Unanchored && family.front.is_some() {
        ui.weak(stand_text(stand, family));
        return;
    }
    let (icon, color) = match stand.fate {
        Fate::Stands { .. } => (Icon::CircleCheck, palette.good),
        Fate::Unanchored | Fate::Worn { .. } => (Icon::TriangleAlert, palette.warning),
        Fate::Fails { .. } | Fate::Falls { .. } => (Icon::CircleX, palette.error),
    };
    ui.label(widgets::icon(icon).size(12.0).color(color));
    let help = "Under gravity and wind alone. The margin is how many times as large the load could be.\n\
        A bond's strength does not follow its area, so more chunks share the load and give a wider margin.\n\
        Click for the weakest bond.";
    if ui
        .add(Button::new(RichText::new(stand_text(stand, family)).color(color)).frame(false))
        .on_hover_text(help)
        .clicked()
    {
        panel.view.inspect(stand.weakest.map(|bond| (Subject::Bond(bond), &run.asset)));
    }
    if stand.fate == Fate::Unanchored
        && ui.button("Anchor it").on_hover_text("Bond its base to the world").clicked()
    {
        panel.send(Family { anchors: Some(Anchors::base()), ..panel.scenario().family.clone() });
    }
    offer_a_fit(ui, panel, stand);
}

fn offer_a_fit(ui: &mut Ui, panel: &mut PanelContext<'_>, stand: &Stand) {
    let (label, cause) = match (stand.fate, &panel.studies.fit_offer.cause) {
        (Fate::Fails { .. }, _) => ("Make it stand", "The materials are too weak for this asset."),
        (_, Some(cause)) => ("Fit to asset", cause.as_str()),
        _ => return,
    };
    let help = format!("{cause}\nFits variants of the materials to it. No other scenario changes.");
    let button = ui.button(RichText::new(label).color(palette(ui).accent));
    if button.on_hover_text(help).clicked() {
        panel.send(FitCommand::Begin);
    }
}
