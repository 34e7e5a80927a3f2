//! A card for each run of a batch: how the run ends, and its main figures.

use std::sync::Arc;

use blastlab_core::{figures::compact, sections::Channel};
use egui::{
    FontId, Galley, Rect, Response, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo,
    text::{LayoutJob, TextFormat},
    vec2,
};

use super::{
    batch::Batch,
    command::CompareCommand,
    entry::{BatchEntry, THUMBNAIL_SIZE},
    settings::Judging,
};
use crate::{
    editor::{
        shell::PanelContext,
        theme::{self, GAP, palette},
        widgets,
    },
    render::{Overlay, SectionScale},
};

const NARROWEST_CARD: f32 = 180.0;
/// The room round a card's words, across and down.
const CAPTION_MARGIN: egui::Vec2 = vec2(8.0, 6.0);

pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    batch: &Batch,
    selected: &mut usize,
    judging: Judging,
) {
    let entries = batch.entries();
    if entries.iter().any(|entry| entry.scale.is_some_and(|scale| scale.top > 0.0)) {
        color_scales(ui, entries);
    }

    ui.spacing_mut().item_spacing = vec2(2.0 * GAP, 2.0 * GAP);
    let columns = ((ui.available_width() / (NARROWEST_CARD + 2.0 * GAP)) as usize)
        .clamp(1, entries.len().max(2));
    let width = (ui.available_width() - 2.0 * GAP * columns as f32) / columns as f32;
    let [thumbnail_width, thumbnail_height] = THUMBNAIL_SIZE;
    let picture = vec2(width, width * thumbnail_height as f32 / thumbnail_width as f32);

    ScrollArea::vertical().id_salt(batch.number()).auto_shrink(false).show(ui, |ui| {
        for (row, entries) in entries.chunks(columns).enumerate() {
            // A row is as tall as its longest caption, so that no reason is cut off.
            let captions =
                Vec::from_iter(entries.iter().map(|entry| caption(ui, entry, width, judging)));
            let tallest = captions.iter().map(|caption| caption.size().y).fold(0.0, f32::max);
            let caption_height = tallest + 2.0 * CAPTION_MARGIN.y;
            ui.horizontal(|ui| {
                for (position, (entry, caption)) in
                    (row * columns..).zip(entries.iter().zip(captions))
                {
                    let card =
                        Card { entry, caption, caption_height, is_selected: position == *selected };
                    let response = card.show(ui, picture, judging);
                    if response.clicked() {
                        *selected = position;
                    }
                    if response.double_clicked() {
                        panel.send(CompareCommand::OpenEntry(position));
                    }
                }
            });
        }
    });
}

/// The pictures of vehicles share one scale for each channel.
fn color_scales(ui: &mut Ui, entries: &[BatchEntry]) {
    ui.horizontal(|ui| {
        for channel in Channel::ALL {
            let scales = entries.iter().filter_map(|entry| entry.scale);
            let top = scales
                .filter(|scale| scale.channel == channel)
                .map(|scale| scale.top)
                .fold(0.0, f64::max);
            if top == 0.0 {
                continue;
            }
            ui.label(RichText::new(SectionScale::title_of(channel)).small().weak());
            let labels = [0.0, 0.5, 1.0].map(|share| compact(share * top));
            widgets::color_scale(
                ui,
                Overlay::Sections,
                180.0,
                labels.each_ref().map(String::as_str),
            );
            ui.add_space(3.0 * GAP);
        }
    });
}

struct Card<'a> {
    entry: &'a BatchEntry,
    caption: Arc<Galley>,
    caption_height: f32,
    is_selected: bool,
}

impl Card<'_> {
    fn show(self, ui: &mut Ui, picture_size: egui::Vec2, judging: Judging) -> Response {
        let Self { entry, caption, caption_height, is_selected } = self;
        let palette = palette(ui);
        let (rect, response) =
            ui.allocate_exact_size(picture_size + vec2(0.0, caption_height), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(
                egui::Role::ListBoxOption,
                true,
                is_selected,
                format!("Run {}", caption.text()),
            )
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }

        let (picture, below) = rect.split_top_bottom_at_y(rect.bottom() - caption_height);
        ui.painter().rect_filled(rect, 6.0, palette.inset);
        if let Some(texture) = &entry.thumbnail {
            egui::Image::new(texture)
                .corner_radius(egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 })
                .paint_at(ui, picture);
        }
        ui.painter().galley(below.min + CAPTION_MARGIN, caption, palette.text);
        if entry.is_judged() {
            let (icon, color) = judging.mark(ui, entry.passes(judging.tolerance));
            let place = picture.right_top() + vec2(-15.0, 15.0);
            ui.painter().circle_filled(place, 10.0, palette.inset);
            widgets::paint_icon(ui, Rect::from_pos(place), icon, 15.0, color);
        }

        if is_selected || response.hovered() || response.has_focus() {
            let color = if is_selected { palette.accent } else { palette.weak };
            ui.painter().rect_stroke(rect, 6.0, Stroke::new(1.5, color), StrokeKind::Inside);
        }
        response
    }
}

/// The run's name, its results, and its verdict if it has one, wrapped to a card of this width.
fn caption(ui: &Ui, entry: &BatchEntry, width: f32, judging: Judging) -> Arc<Galley> {
    let palette = palette(ui);
    let mut job = LayoutJob::default();
    job.wrap.max_width = width - 2.0 * CAPTION_MARGIN.x;
    job.append(&entry.name, 0.0, TextFormat::simple(theme::bold(12.0), palette.text));
    let mut add_line = |text: &str, color| {
        let format = TextFormat::simple(FontId::proportional(11.0), color);
        job.append(&format!("\n{text}"), 0.0, TextFormat { line_height: Some(15.0), ..format });
    };

    for line in entry.results.iter().flat_map(|results| &results.lines) {
        add_line(line, palette.weak);
    }
    if let Some(verdict) = verdict_line(entry, judging) {
        let passes = entry.passes(judging.tolerance);
        let (_, color) = judging.mark(ui, passes);
        add_line(&verdict, if passes { palette.weak } else { color });
    }
    ui.painter().layout_job(job)
}

/// Why the run fails, or how well it matches its baseline.
fn verdict_line(entry: &BatchEntry, judging: Judging) -> Option<String> {
    let outcome = match &entry.outcome {
        Ok(outcome) => outcome,
        Err(error) => return Some(format!("It cannot be run: {error}")),
    };
    if !judging.is_current {
        return None;
    }
    if let Some((expectation, finding)) =
        outcome.findings.iter().find(|(_, finding)| !finding.passed())
    {
        let verdict = if finding.is_fragile { "Fragile" } else { "Fails" };
        return Some(format!("{verdict}: {expectation}"));
    }
    let comparison = entry.comparison.as_ref()?;
    match comparison.beyond(judging.tolerance).next() {
        Some(first) => Some(first.brief()),
        None => Some(comparison.summary(judging.tolerance)),
    }
}
