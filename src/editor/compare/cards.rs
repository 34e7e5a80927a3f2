//! A card for each run of a batch: how it ends, and its main figures.

use blastlab_core::{
    figures::compact,
    report::{counted, crash_summary},
    sections::Channel,
};
use egui::{
    Color32, FontId, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::{
    batch::{Entry, THUMBNAIL},
    command::CompareCommand,
};
use crate::{
    editor::{
        PanelContext,
        theme::{self, GAP, palette},
        widgets,
    },
    render::{Overlay, SectionScale},
};

const NARROWEST: f32 = 200.0;
const CAPTION_HEIGHT: f32 = 56.0;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, is_current: bool) {
    let entries = &panel.studies.batch.entries;
    legend(ui, entries);
    ui.spacing_mut().item_spacing = vec2(2.0 * GAP, 2.0 * GAP);
    let columns =
        ((ui.available_width() / (NARROWEST + 2.0 * GAP)) as usize).clamp(1, entries.len().max(2));
    let width = (ui.available_width() - 2.0 * GAP * columns as f32) / columns as f32;
    let size = vec2(width, width * THUMBNAIL[1] as f32 / THUMBNAIL[0] as f32 + CAPTION_HEIGHT);
    ScrollArea::vertical().id_salt(panel.studies.batch.number).auto_shrink(false).show_rows(
        ui,
        size.y,
        entries.len().div_ceil(columns),
        |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for (index, entry) in
                        entries.iter().enumerate().skip(row * columns).take(columns)
                    {
                        card(ui, panel, index, entry, size, is_current);
                    }
                });
            }
        },
    );
}

/// The pictures of vehicles share one scale for each channel.
fn legend(ui: &mut Ui, entries: &[Entry]) {
    for channel in Channel::ALL {
        let scales = entries.iter().filter_map(|entry| entry.scale);
        let top =
            scales.filter(|scale| scale.0 == channel).map(|scale| scale.1).fold(0.0, f64::max);
        if top == 0.0 {
            continue;
        }
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new(SectionScale::title_of(channel)).small().weak());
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
    panel: &mut PanelContext<'_>,
    index: usize,
    entry: &Entry,
    size: egui::Vec2,
    is_current: bool,
) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let (palette, selected, tolerance) =
        (palette(ui), panel.view.entry == index, panel.view.batch.tolerance);
    response.widget_info(|| {
        WidgetInfo::selected(Role::ListBoxOption, true, selected, format!("Run {}", entry.name))
    });
    let (picture, caption) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    ui.painter().rect_filled(rect, 6.0, palette.well);
    if let Some(texture) = &entry.thumbnail {
        egui::Image::new(texture)
            .corner_radius(egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 })
            .paint_at(ui, picture);
    }
    let (icon, color) = widgets::verdict_mark(ui, is_current.then(|| entry.passes(tolerance)));
    if entry.is_judged() {
        widgets::paint_icon(
            ui,
            Rect::from_pos(caption.right_top() + vec2(-14.0, 13.0)),
            icon,
            14.0,
            color,
        );
    }
    let line = |number: f32, text: String, font: FontId, color: Color32| {
        let mut job = LayoutJob::simple_singleline(text, font, color);
        job.wrap = TextWrapping::truncate_at_width(
            caption.width() - if number == 0.0 { 34.0 } else { 14.0 },
        );
        ui.painter().galley(
            pos2(caption.left() + 8.0, caption.top() + 5.0 + 16.5 * number),
            ui.painter().layout_job(job),
            color,
        );
    };
    line(0.0, entry.name.clone(), theme::bold(12.0), palette.text);
    let [first, second] = figures(entry, tolerance, is_current);
    line(1.0, first, FontId::proportional(11.0), palette.weak);
    line(
        2.0,
        second,
        FontId::proportional(11.0),
        if entry.passes(tolerance) { palette.weak } else { color },
    );

    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            rect,
            6.0,
            Stroke::new(1.5, if selected { palette.accent } else { palette.weak }),
            StrokeKind::Inside,
        );
    }
    if response.clicked() {
        panel.view.entry = index;
    }
    if response.double_clicked() {
        panel.send(CompareCommand::OpenEntry(index));
    }
}

fn figures(entry: &Entry, tolerance: f64, is_current: bool) -> [String; 2] {
    let outcome = match &entry.outcome {
        Ok(outcome) => outcome,
        Err(cause) => return ["It cannot be run".to_owned(), cause.clone()],
    };
    let end = outcome.end();
    let broken = format!("{:.0} % broken, {}", end.percent_broken(), counted(end.pieces, "piece"));
    let vehicle = crash_summary(outcome);
    let failed =
        outcome.findings.iter().find(|(_, finding)| !finding.passed()).map(|(it, finding)| {
            format!("{}: {it}", if finding.is_fragile { "Fragile" } else { "Fails" })
        });
    let first_break = outcome.first_break().map_or("Nothing breaks".to_owned(), |tick| {
        format!("First break at {:.2} s", tick.seconds())
    });
    let compared = entry.comparison.as_ref().map(|it| it.summary(tolerance));
    let plain = if vehicle.is_some() { broken.clone() } else { first_break };
    [vehicle.unwrap_or(broken), failed.or(compared).filter(|_| is_current).unwrap_or(plain)]
}
