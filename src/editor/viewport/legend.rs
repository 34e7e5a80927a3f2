//! What the colours of the 3D view mean, and the reading of the chunk under the pointer.

use blastlab_core::material::Color;
use blastlab_geometry::ChunkId;
use egui::{Align, Align2, FontId, Frame, Layout, Margin, Rect, Ui, UiBuilder, vec2};

use crate::{
    editor::{
        PanelContext,
        theme::{self, GAP, palette},
        widgets::{color_scale, swatch},
    },
    render::{Legend, Overlay, Picture},
};

const SCALE_WIDTH: f32 = 170.0;

/// `taken` is where the verdict is.
pub(super) fn show(
    ui: &mut Ui,
    panel: &PanelContext<'_>,
    view: Rect,
    taken: Rect,
    picture: &Picture,
    pointed: Option<ChunkId>,
) {
    let palette = palette(ui);
    let inside = view.shrink(2.0 * GAP);
    let backing = palette.bar.gamma_multiply(0.85);
    let figure = if picture.staging().has_figure { "  ·  figure 1.8 m" } else { "" };
    let scale_note = || format!("Grid {} m{figure}", picture.grid_step());
    let text = pointed.map_or_else(scale_note, |chunk| reading(picture, chunk));
    let text = ui.painter().layout_no_wrap(text, FontId::proportional(11.0), palette.text);
    let place = Align2::RIGHT_BOTTOM.align_size_within_rect(text.size(), inside.shrink(GAP));
    let is_in_the_way = place.expand(2.0 * GAP).intersects(taken);
    let place = if is_in_the_way {
        place.translate(vec2(0.0, taken.top() - 2.0 * GAP - place.bottom()))
    } else {
        place
    };
    ui.painter().rect_filled(place.expand2(vec2(1.5 * GAP, GAP)), 6.0, backing);
    ui.painter().galley(place.min, text, palette.text);

    // The heatmap beside the view has the legend of the sections.
    let materials = panel.preview.swatches.iter().map(|it| it.name.as_str());
    let Some(legend) = Legend::of(picture, materials, panel.rules()) else { return };
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(inside).layout(Layout::top_down(Align::Min)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let card = Frame::new().fill(backing).corner_radius(6).inner_margin(Margin::symmetric(8, 6));
    card.show(&mut ui, |ui| match &legend {
        Legend::Swatches(rows) => rows.iter().for_each(|(colors, text)| entry(ui, colors, text)),
        Legend::Scale { title, labels } => {
            let width = ui.label(*title).rect.width().max(SCALE_WIDTH);
            color_scale(ui, picture.overlay, width, labels.each_ref().map(String::as_str));
        }
    });
}

fn entry(ui: &mut Ui, colors: &[Color], text: &str) {
    ui.horizontal(|ui| {
        colors.iter().for_each(|&color| swatch(ui, theme::color(color)));
        ui.label(text);
    });
}

fn reading(Picture { asset, frame, .. }: &Picture, chunk: ChunkId) -> String {
    let bonds = asset.bonds_of(chunk);
    let intact = bonds.iter().filter(|bond| frame.health[bond.index()] > 0.0).count();
    let [health, stress, load] = [Overlay::Health, Overlay::Stress, Overlay::Load].map(|overlay| {
        match 100.0 * overlay.value(asset, frame, chunk).unwrap_or(0.0) {
            percent @ ..1000.0 => format!("{percent:.0}%"),
            _ => "over 1000%".to_owned(),
        }
    });
    format!(
        "{intact} of {} bonds  ·  health {health}  ·  stress {stress}  ·  load {load}",
        bonds.len()
    )
}
