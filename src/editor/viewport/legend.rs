//! What the colours of the 3D view mean, and the reading of the chunk under the pointer.

use egui::{Align, Align2, FontId, Frame, Layout, Margin, Rect, Ui, UiBuilder, vec2};

use crate::{
    asset::ChunkId,
    editor::{
        PanelContext,
        theme::{self, GAP, palette},
        widgets::{color_scale, swatch},
    },
    material::Color,
    render::{ANCHOR_COLORS, Overlay, Picture, piece_color},
    sim::PieceId,
};

const SCALE_WIDTH: f32 = 170.0;
const MOST_MATERIALS: usize = 8;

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
    if picture.overlay == Overlay::Sections {
        return;
    }
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(inside).layout(Layout::top_down(Align::Min)));
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let card = Frame::new().fill(backing).corner_radius(6).inner_margin(Margin::symmetric(8, 6));
    card.show(&mut ui, |ui| match picture.overlay {
        Overlay::Material | Overlay::Sections => {
            let swatches = &panel.preview.swatches;
            let firsts =
                (0..swatches.len()).filter(|&part| !swatches[..part].contains(&swatches[part]));
            firsts
                .take(MOST_MATERIALS)
                .for_each(|part| entry(ui, &[swatches[part].color], &swatches[part].name));
        }
        Overlay::Pieces => {
            entry(ui, &[piece_color(PieceId::MAIN)], "The main piece");
            let others = format!("Other pieces: {}", picture.frame.totals.pieces - 1);
            entry(ui, &[1, 2, 3].map(|index| piece_color(PieceId::at(index))), &others);
        }
        Overlay::Anchors => {
            ANCHOR_COLORS.iter().for_each(|&(color, text)| entry(ui, &[color], text))
        }
        Overlay::Health => scale(ui, Overlay::Health, "Mean health of a chunk's bonds", "100%"),
        Overlay::Stress => {
            scale(ui, Overlay::Stress, "Highest stress so far, of the limit", "100%: breaks")
        }
        Overlay::Load => {
            let [title, top] = panel.rules().load_legend();
            scale(ui, Overlay::Load, title, top)
        }
        Overlay::Bonds => scale(ui, Overlay::Bonds, "Bond health; thick bonds are anchors", "100%"),
    });
}

fn entry(ui: &mut Ui, colors: &[Color], text: &str) {
    ui.horizontal(|ui| {
        colors.iter().for_each(|&color| swatch(ui, theme::color(color)));
        ui.label(text);
    });
}

fn scale(ui: &mut Ui, overlay: Overlay, title: &str, top: &str) {
    let width = ui.label(title).rect.width().max(SCALE_WIDTH);
    color_scale(ui, overlay, width, ["0", "50%", top]);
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
