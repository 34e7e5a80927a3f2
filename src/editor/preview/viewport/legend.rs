//! What the colours of the 3D view mean, and the reading of the chunk under the pointer.

use blastlab_core::material::Color;
use blastlab_runtime::ChunkId;
use egui::{Align, Align2, Color32, FontId, Frame, Layout, Margin, Rect, Ui, UiBuilder, vec2};

use super::lens::DrawnScene;
use crate::{
    editor::{
        shell::PanelContext,
        theme::{self, GAP, palette},
        widgets,
    },
    render::{Legend, ObjectPicture, Overlay, Picture},
};

const SCALE_WIDTH: f32 = 170.0;

/// Shows the pointed chunk's figures, or else the size of the grid, at the bottom right of `view`.
/// The text moves up if `verdict_area` is in its way.
pub(super) fn show_reading(ui: &Ui, scene: &DrawnScene, view: Rect, verdict_area: Rect) {
    let picture = &scene.picture;
    let text = match &scene.picked {
        Some(pick) => chunk_text(picture, pick.chunk),
        None if picture.staging().has_figure => {
            format!("Grid {} m  ·  figure 1.8 m", picture.grid_step())
        }
        None => format!("Grid {} m", picture.grid_step()),
    };
    let color = palette(ui).text;
    let text = ui.painter().layout_no_wrap(text, FontId::proportional(11.0), color);

    let mut place =
        Align2::RIGHT_BOTTOM.align_size_within_rect(text.size(), view.shrink(3.0 * GAP));
    if place.expand(2.0 * GAP).intersects(verdict_area) {
        place = place.translate(vec2(0.0, verdict_area.top() - 2.0 * GAP - place.bottom()));
    }
    ui.painter().rect_filled(place.expand2(vec2(1.5 * GAP, GAP)), 6.0, backing(ui));
    ui.painter().galley(place.min, text, color);
}

/// Shows the overlay's legend at the top left of `view`. The sections have theirs in the heatmap instead.
pub(super) fn show_colors(ui: &mut Ui, panel: &PanelContext<'_>, picture: &Picture, view: Rect) {
    let materials = panel.preview.swatches().iter().map(|swatch| swatch.name.as_str());
    let Some(legend) = Legend::of(picture, materials, panel.rules()) else { return };

    let mut ui = ui.new_child(
        UiBuilder::new().max_rect(view.shrink(2.0 * GAP)).layout(Layout::top_down(Align::Min)),
    );
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let card =
        Frame::new().fill(backing(&ui)).corner_radius(6).inner_margin(Margin::symmetric(8, 6));
    card.show(&mut ui, |ui| match &legend {
        Legend::Swatches(rows) => {
            for (colors, text) in rows {
                swatch_row(ui, colors, text);
            }
        }
        Legend::Scale { title, labels } => {
            let width = ui.label(*title).rect.width().max(SCALE_WIDTH);
            widgets::color_scale(ui, picture.overlay, width, labels.each_ref().map(String::as_str));
        }
    });
}

fn backing(ui: &Ui) -> Color32 {
    palette(ui).bar.gamma_multiply(0.85)
}

fn swatch_row(ui: &mut Ui, colors: &[Color], text: &str) {
    ui.horizontal(|ui| {
        for &color in colors {
            widgets::swatch(ui, theme::color(color));
        }
        ui.label(text);
    });
}

fn chunk_text(ObjectPicture { asset, frame, .. }: &ObjectPicture, chunk: ChunkId) -> String {
    let percent_of = |overlay: Overlay| {
        let percent = 100.0 * overlay.value(asset, frame, chunk).unwrap_or(0.0);
        if percent < 1000.0 { format!("{percent:.0}%") } else { "over 1000%".to_owned() }
    };
    let bonds = asset.bonds_of(chunk);
    let intact = bonds.iter().filter(|bond| frame.health[bond.index()] > 0.0).count();
    format!(
        "{intact} of {} bonds  ·  health {}  ·  stress {}  ·  load {}",
        bonds.len(),
        percent_of(Overlay::Health),
        percent_of(Overlay::Stress),
        percent_of(Overlay::Load)
    )
}
