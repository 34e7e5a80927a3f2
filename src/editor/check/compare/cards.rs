//! A card for each run of a batch: how the run ends, and its main figures.

use blastlab_core::{
    figures::compact,
    report::{counted, crash_summary},
    sections::Channel,
};
use egui::{
    Color32, FontId, Rect, Response, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, pos2,
    text::{LayoutJob, TextWrapping},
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

const NARROWEST_CARD: f32 = 200.0;
const CAPTION_HEIGHT: f32 = 56.0;
const CAPTION_LINE_HEIGHT: f32 = 16.5;

pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    batch: &Batch,
    selected: &mut usize,
    judging: Judging,
) {
    let entries = batch.entries();
    color_scales(ui, entries);

    ui.spacing_mut().item_spacing = vec2(2.0 * GAP, 2.0 * GAP);
    let columns = ((ui.available_width() / (NARROWEST_CARD + 2.0 * GAP)) as usize)
        .clamp(1, entries.len().max(2));
    let width = (ui.available_width() - 2.0 * GAP * columns as f32) / columns as f32;
    let [thumbnail_width, thumbnail_height] = THUMBNAIL_SIZE;
    let size =
        vec2(width, width * thumbnail_height as f32 / thumbnail_width as f32 + CAPTION_HEIGHT);

    let list = ScrollArea::vertical().id_salt(batch.number()).auto_shrink(false);
    list.show_rows(ui, size.y, entries.len().div_ceil(columns), |ui, rows| {
        for row in rows {
            ui.horizontal(|ui| {
                for (position, entry) in
                    entries.iter().enumerate().skip(row * columns).take(columns)
                {
                    let response = card(ui, entry, size, position == *selected, judging);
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
    for channel in Channel::ALL {
        let scales = entries.iter().filter_map(|entry| entry.scale);
        let top = scales
            .filter(|scale| scale.channel == channel)
            .map(|scale| scale.top)
            .fold(0.0, f64::max);
        if top == 0.0 {
            continue;
        }
        ui.horizontal(|ui| {
            ui.label(RichText::new(SectionScale::title_of(channel)).small().weak());
            let labels = [0.0, 0.5, 1.0].map(|share| compact(share * top));
            widgets::color_scale(
                ui,
                Overlay::Sections,
                220.0,
                labels.each_ref().map(String::as_str),
            );
        });
    }
}

fn card(
    ui: &mut Ui,
    entry: &BatchEntry,
    size: egui::Vec2,
    is_selected: bool,
    judging: Judging,
) -> Response {
    let palette = palette(ui);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(
            egui::Role::ListBoxOption,
            true,
            is_selected,
            format!("Run {}", entry.name),
        )
    });

    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    ui.painter().rect_filled(rect, 6.0, palette.inset);
    if let Some(texture) = &entry.thumbnail {
        egui::Image::new(texture)
            .corner_radius(egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 })
            .paint_at(ui, picture);
    }
    paint_caption(ui, caption, entry, judging);

    if is_selected || response.hovered() || response.has_focus() {
        let color = if is_selected { palette.accent } else { palette.weak };
        ui.painter().rect_stroke(rect, 6.0, Stroke::new(1.5, color), StrokeKind::Inside);
    }
    response
}

fn paint_caption(ui: &Ui, caption: Rect, entry: &BatchEntry, judging: Judging) {
    let palette = palette(ui);
    let passes = entry.passes(judging.tolerance);
    let (icon, verdict_color) = judging.mark(ui, passes);
    if entry.is_judged() {
        widgets::paint_icon(
            ui,
            Rect::from_pos(caption.right_top() + vec2(-14.0, 13.0)),
            icon,
            14.0,
            verdict_color,
        );
    }

    let paint_line = |line: u8, text: String, font: FontId, color: Color32| {
        // The first line leaves room for the icon.
        let margin = if line == 0 { 34.0 } else { 14.0 };
        let mut job = LayoutJob::simple_singleline(text, font, color);
        job.wrap = TextWrapping::truncate_at_width(caption.width() - margin);
        let start =
            pos2(caption.left() + 8.0, caption.top() + 5.0 + CAPTION_LINE_HEIGHT * f32::from(line));
        ui.painter().galley(start, ui.painter().layout_job(job), color);
    };
    let [result, verdict] = caption_lines(entry, judging);
    paint_line(0, entry.name.clone(), theme::bold(12.0), palette.text);
    paint_line(1, result, FontId::proportional(11.0), palette.weak);
    paint_line(
        2,
        verdict,
        FontId::proportional(11.0),
        if passes { palette.weak } else { verdict_color },
    );
}

/// The run's main result, and under it a verdict or else a second result.
fn caption_lines(entry: &BatchEntry, judging: Judging) -> [String; 2] {
    let outcome = match &entry.outcome {
        Ok(outcome) => outcome,
        Err(error) => return ["It cannot be run".to_owned(), error.to_string()],
    };
    let end = outcome.end();
    let broken = format!("{:.0} % broken, {}", end.percent_broken(), counted(end.pieces, "piece"));
    let [first, second] = match (crash_summary(outcome), outcome.first_break()) {
        (Some(crash), _) => [crash, broken],
        (None, Some(tick)) => [broken, format!("First break at {:.2} s", tick.seconds())],
        (None, None) => [broken, "Nothing breaks".to_owned()],
    };
    if !judging.is_current {
        return [first, second];
    }

    if let Some((expectation, finding)) =
        outcome.findings.iter().find(|(_, finding)| !finding.passed())
    {
        let verdict = if finding.is_fragile { "Fragile" } else { "Fails" };
        [first, format!("{verdict}: {expectation}")]
    } else if let Some(comparison) = &entry.comparison {
        [first, comparison.summary(judging.tolerance)]
    } else {
        [first, second]
    }
}
