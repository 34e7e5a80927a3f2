//! One log: its heatmap at the time cursor, its timeline and its impacts.

use blastlab_core::{
    figures::compact,
    report::{Heatmap, Outlines, counted, location_name},
    sections::{Channel, Location, SeverityBands},
    study::{LogImpact, Scoring},
};
use egui::{
    Rect, RichText, ScrollArea, Sense, Stroke, Ui, WidgetInfo, emath::remap_clamp, pos2, vec2,
};
use lucide_icons::Icon;

use super::state::OpenLog;
use crate::editor::{
    heatmap::painting,
    theme::{ROW, palette, severity_color},
    widgets::{self, ListRow, Mark},
};

const WIDEST: f32 = 560.0;
/// Room for two lines.
const HEADLINE_HEIGHT: f32 = 30.0;

pub(super) fn show(ui: &mut Ui, open: &mut OpenLog, channel: Channel, bands: SeverityBands) {
    let scoring = Scoring::with_bands(bands);
    ui.set_max_width(ui.available_width().min(WIDEST));
    widgets::heading(ui, &open.path.file_name().unwrap_or_default().to_string_lossy(), |_| ());
    let alone = open.isolated_impact();
    let sections = alone.map_or(open.log.sample_at(open.time).sections, |it| it.sections);
    let severity = scoring.severity_of(&sections);
    let headline = open.log.headline_at(open.time, &scoring);
    ui.horizontal_wrapped(|ui| {
        widgets::swatch(ui, severity_color(ui, severity));
        ui.label(format!("{}, {}", severity.name(), compact(sections.total(Channel::Beam))));
        if let Some(impact) = alone {
            ui.label(location_name(impact.location(&scoring)));
            ui.weak("one impact alone");
        } else if !headline.has_several_impacts() {
            ui.label(headline.location.map_or("", Location::name));
        }
    });
    // Of a fixed height, so that the drawing stays put as the log plays.
    ui.allocate_ui(vec2(ui.available_width(), HEADLINE_HEIGHT), |ui| {
        ui.set_min_height(HEADLINE_HEIGHT);
        if alone.is_none() && headline.has_several_impacts() {
            ui.label(RichText::new(headline.to_string()).size(12.0));
        }
    });
    // By the end of the log, so that the colours mean the same throughout.
    let top = open.log.total().worst_cell(channel);
    painting::show(
        ui,
        &Heatmap::of(&sections, channel, top, Outlines::usual()),
        0.42 * ui.available_height(),
    );
    if open.log.impacts.is_some() {
        timeline(ui, open, &scoring);
        impacts(ui, open, &scoring);
    }
}

fn timeline(ui: &mut Ui, open: &mut OpenLog, scoring: &Scoring) {
    let ([start, end], palette) = (open.log.span(), palette(ui));
    if open.is_playing {
        open.time = end.min(open.time + f64::from(ui.input(|it| it.stable_dt)));
        (open.is_playing, open.isolated) = (open.time < end, None);
        ui.ctx().request_repaint();
    }
    ui.horizontal(|ui| {
        let (icon, name) = if open.is_playing {
            (Icon::Pause, "Pause the log")
        } else {
            (Icon::Play, "Play the log")
        };
        if widgets::small_button(ui, icon, name, true).clicked() {
            open.is_playing = !open.is_playing;
            if open.time >= end {
                open.time = start;
            }
        }
        let size = vec2(ui.available_width() - 64.0, ROW);
        let (rect, track) = ui.allocate_exact_size(size, Sense::click_and_drag());
        track.widget_info(|| WidgetInfo::slider(true, open.time, "Timeline of the log"));
        let (span, level) = (rect.x_range().shrink(6.0), rect.center().y);
        let length = (end - start).max(f64::MIN_POSITIVE);
        let place = |time: f64| egui::lerp(span, ((time - start) / length) as f32);
        if let Some(pointer) = track.interact_pointer_pos() {
            open.time = start + (end - start) * f64::from(remap_clamp(pointer.x, span, 0.0..=1.0));
            (open.is_playing, open.isolated) = (false, None);
        }
        let bar =
            |until: f64| Rect::from_x_y_ranges(span.min..=place(until), level - 2.0..=level + 2.0);
        ui.painter().rect_filled(bar(end), 2.0, palette.control_hovered);
        ui.painter().rect_filled(bar(open.time), 2.0, palette.accent.gamma_multiply(0.75));
        for impact in open.log.impacts.iter().flatten() {
            let stroke =
                Stroke::new(2.0, severity_color(ui, scoring.severity_of(&impact.sections)));
            ui.painter().vline(place(impact.time), level - 8.0..=level + 8.0, stroke);
        }
        ui.painter().circle_filled(pos2(place(open.time), level), 5.5, palette.accent);
        ui.add(egui::Label::new(format!("{:.2} s", open.time)).truncate());
    });
}

fn impacts(ui: &mut Ui, open: &mut OpenLog, scoring: &Scoring) {
    let Some(impacts) = &open.log.impacts else { return };
    let hint = if impacts.is_empty() { "" } else { "; click one to see it alone" };
    let repairs =
        (open.log.repairs > 0).then(|| format!("{}, ", counted(open.log.repairs, "repair")));
    widgets::remark(
        ui,
        &format!("{}{}{hint}", repairs.unwrap_or_default(), counted(impacts.len(), "impact")),
    );
    for warning in &open.warnings {
        widgets::warning(ui, warning);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt(&open.path).auto_shrink(false).show_rows(
        ui,
        ROW,
        impacts.len(),
        |ui, rows| {
            for index in rows {
                let impact @ LogImpact { time, end, speed, sections, .. } = &impacts[index];
                let (severity, selected) =
                    (scoring.severity_of(sections), open.isolated == Some(index));
                let speed = speed.map(|it| format!(", {it:.0} km/h")).unwrap_or_default();
                let row = ListRow {
                    mark: Mark::Swatch(severity_color(ui, severity)),
                    text: location_name(impact.location(scoring)),
                    detail: RichText::new(format!("{}, {time:.2} s{speed}", severity.name()))
                        .small()
                        .weak(),
                    selected,
                    sense: Sense::click(),
                };
                if row.show(ui).clicked() {
                    (open.isolated, open.time, open.is_playing) =
                        ((!selected).then_some(index), *end, false);
                }
            }
        },
    );
}
