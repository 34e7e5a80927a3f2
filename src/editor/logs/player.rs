//! One log: its heatmap at the time cursor, its timeline and its impacts.

use egui::{
    Rect, RichText, ScrollArea, Sense, Stroke, Ui, WidgetInfo, emath::remap_clamp, pos2, vec2,
};
use lucide_icons::Icon;

use super::state::OpenLog;
use crate::{
    editor::{
        heatmap::painting,
        theme::{ROW, palette, severity_color},
        widgets::{self, ListRow, Mark},
    },
    figures::compact,
    report::{Heatmap, Outlines, counted, location_name},
    sections::{Channel, SeverityBands, Snapshot},
    study::{LogImpact, Scoring},
};

const WIDEST: f32 = 560.0;

pub(super) fn show(ui: &mut Ui, open: &mut OpenLog, channel: Channel, bands: SeverityBands) {
    let scoring = Scoring { channel, bands, ..Scoring::default() };
    ui.set_max_width(ui.available_width().min(WIDEST));
    widgets::heading(ui, &open.path.file_name().unwrap_or_default().to_string_lossy(), |_| ());
    let alone = open.isolated.and_then(|it| open.log.impacts.as_ref()?.get(it));
    let sections = alone.map_or(open.log.sample_at(open.time).sections, |it| it.sections);
    let assessment = scoring.assess(&Snapshot::default(), &sections);
    let severity = scoring.severity_of(assessment.rises());
    ui.horizontal(|ui| {
        widgets::swatch(ui, severity_color(ui, severity));
        ui.label(format!(
            "{}, {}",
            severity.name(),
            compact(assessment.rises().total(Channel::Beam))
        ));
        ui.label(assessment.most_damaged().map_or("", |it| it.name()));
        ui.weak(if alone.is_some() { "one impact alone" } else { "" });
    });
    // By the end of the log, so that the colours mean the same throughout.
    let top = open.log.total().worst_cell(channel);
    painting::show(
        ui,
        &Heatmap::of(assessment.rises(), channel, top, Outlines::usual()),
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
    if let Some(caveat) = open.log.caveat() {
        widgets::remark(ui, caveat);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt(&open.path).auto_shrink(false).show_rows(
        ui,
        ROW,
        impacts.len(),
        |ui, rows| {
            for index in rows {
                let impact @ LogImpact { time, end, speed, sections } = &impacts[index];
                let (severity, selected) =
                    (scoring.severity_of(sections), open.isolated == Some(index));
                let speed = speed.map(|it| format!(", {it:.0} km/h")).unwrap_or_default();
                let row = ListRow {
                    mark: Mark::Swatch(severity_color(ui, severity)),
                    text: location_name(impact.location()),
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
