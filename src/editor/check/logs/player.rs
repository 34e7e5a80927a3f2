//! One log: its heatmap at the time cursor, its timeline and its impacts.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    figures::compact,
    formats::OpenedLog,
    report::{Heatmap, Outlines, counted, location_name},
    sections::{Channel, Location, Snapshot},
    study::{DamageLog, LogImpact, Scoring},
};
use egui::{
    Label, Rect, Response, RichText, ScrollArea, Sense, Stroke, Ui, WidgetInfo, emath::remap_clamp,
    pos2, vec2,
};
use lucide_icons::Icon;

use crate::editor::{
    preview::heatmap::painting,
    theme::{self, ROW, palette},
    widgets::{self, ListRow, RowMark, small_button},
};

const MOST_WIDTH: f32 = 560.0;
/// Two lines. The height is fixed, so that the drawing stays put as the log plays.
const HEADLINE_HEIGHT: f32 = 30.0;

pub(super) struct LogPlayer {
    path: PathBuf,
    log: DamageLog,
    /// What was doubtful in the file.
    warnings: Vec<FileError>,
    /// The channel that shows the log's worst impact.
    headline_channel: Channel,
    /// The time cursor, in seconds by the log's clock.
    time: f64,
    is_playing: bool,
    /// The position of the impact that is shown alone.
    isolated: Option<usize>,
}

impl LogPlayer {
    /// The player starts at the log's end, where all of its damage shows.
    pub fn new(path: PathBuf, OpenedLog { log, warnings: remarks }: OpenedLog) -> Self {
        let [_, end] = log.span();
        Self {
            path,
            warnings: remarks,
            headline_channel: log.headline(&Scoring::default()).channel,
            log,
            time: end,
            is_playing: false,
            isolated: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The channel that shows the damage on show best.
    pub fn suitable_channel(&self) -> Channel {
        self.isolated_impact().map_or(self.headline_channel, |impact| impact.channel)
    }

    fn isolated_impact(&self) -> Option<&LogImpact> {
        self.log.impacts.as_ref()?.get(self.isolated?)
    }

    pub fn ui(&mut self, ui: &mut Ui, channel: Channel, scoring: &Scoring) {
        ui.set_max_width(ui.available_width().min(MOST_WIDTH));
        widgets::heading(ui, &self.path.file_name().unwrap_or_default().to_string_lossy(), |_| ());
        let sections = match self.isolated_impact() {
            Some(impact) => impact.sections,
            None => self.log.sample_at(self.time).sections,
        };
        self.summary(ui, &sections, scoring);

        // The scale goes by the end of the log, so that the colours mean the same throughout.
        let top = self.log.total().worst_cell(channel);
        painting::show(
            ui,
            &Heatmap::of(&sections, channel, top, Outlines::usual()),
            0.42 * ui.available_height(),
        );

        // A single snapshot has neither times nor impacts.
        if self.log.impacts.is_some() {
            self.play_on(ui);
            ui.horizontal(|ui| {
                self.play_button(ui);
                self.track(ui, scoring);
                ui.add(Label::new(format!("{:.2} s", self.time)).truncate());
            });
            self.impact_list(ui, scoring);
        }
    }

    fn summary(&self, ui: &mut Ui, sections: &Snapshot, scoring: &Scoring) {
        let severity = scoring.severity_of(sections);
        let headline = self.log.headline_at(self.time, scoring);
        let isolated = self.isolated_impact();
        ui.horizontal_wrapped(|ui| {
            widgets::swatch(ui, theme::severity_color(ui, severity));
            ui.label(format!("{}, {}", severity.name(), compact(sections.total(Channel::Beam))));
            if let Some(impact) = isolated {
                ui.label(location_name(impact.location(scoring)));
                ui.weak("one impact alone");
            } else if !headline.has_several_impacts() {
                ui.label(headline.location.map_or("", Location::name));
            }
        });
        ui.allocate_ui(vec2(ui.available_width(), HEADLINE_HEIGHT), |ui| {
            ui.set_min_height(HEADLINE_HEIGHT);
            if isolated.is_none() && headline.has_several_impacts() {
                ui.label(RichText::new(headline.to_string()).size(12.0));
            }
        });
    }

    fn play_on(&mut self, ui: &Ui) {
        if !self.is_playing {
            return;
        }
        let [_, end] = self.log.span();
        self.time = end.min(self.time + f64::from(ui.input(|input| input.stable_dt)));
        self.is_playing = self.time < end;
        self.isolated = None;
        ui.ctx().request_repaint();
    }

    fn play_button(&mut self, ui: &mut Ui) {
        let (icon, name) = if self.is_playing {
            (Icon::Pause, "Pause the log")
        } else {
            (Icon::Play, "Play the log")
        };
        if small_button(ui, icon, name, true).clicked() {
            self.is_playing = !self.is_playing;
            let [start, end] = self.log.span();
            if self.time >= end {
                self.time = start;
            }
        }
    }

    fn track(&mut self, ui: &mut Ui, scoring: &Scoring) {
        let [start, end] = self.log.span();
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width() - 64.0, ROW), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, self.time, "Timeline of the log"));
        let span = rect.x_range().shrink(6.0);
        if let Some(pointer) = response.interact_pointer_pos() {
            self.time = start + (end - start) * f64::from(remap_clamp(pointer.x, span, 0.0..=1.0));
            self.is_playing = false;
            self.isolated = None;
        }

        let palette = palette(ui);
        let painter = ui.painter();
        let y = rect.center().y;
        let length = (end - start).max(f64::MIN_POSITIVE);
        let x_of = |time: f64| egui::lerp(span, ((time - start) / length) as f32);
        let bar_until = |time: f64| Rect::from_x_y_ranges(span.min..=x_of(time), y - 2.0..=y + 2.0);
        painter.rect_filled(bar_until(end), 2.0, palette.control_hovered);
        painter.rect_filled(bar_until(self.time), 2.0, palette.accent.gamma_multiply(0.75));
        for impact in self.log.impacts.iter().flatten() {
            let color = theme::severity_color(ui, scoring.severity_of(&impact.sections));
            painter.vline(x_of(impact.time), y - 8.0..=y + 8.0, Stroke::new(2.0, color));
        }
        painter.circle_filled(pos2(x_of(self.time), y), 5.5, palette.accent);
    }

    fn impact_list(&mut self, ui: &mut Ui, scoring: &Scoring) {
        let Some(impacts) = &self.log.impacts else { return };
        let repairs = match self.log.repairs {
            0 => String::new(),
            count => format!("{}, ", counted(count, "repair")),
        };
        let hint = if impacts.is_empty() { "" } else { "; click one to see it alone" };
        widgets::remark(ui, &format!("{repairs}{}{hint}", counted(impacts.len(), "impact")));
        for warning in &self.warnings {
            widgets::warning(ui, warning.cause());
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().id_salt(&self.path).auto_shrink(false);
        list.show_rows(ui, ROW, impacts.len(), |ui, rows| {
            for index in rows {
                let is_isolated = self.isolated == Some(index);
                if impact_row(ui, &impacts[index], scoring, is_isolated).clicked() {
                    self.isolated = if is_isolated { None } else { Some(index) };
                    self.time = impacts[index].end;
                    self.is_playing = false;
                }
            }
        });
    }
}

fn impact_row(ui: &mut Ui, impact: &LogImpact, scoring: &Scoring, selected: bool) -> Response {
    let severity = scoring.severity_of(&impact.sections);
    let speed = impact.speed.map(|speed| format!(", {speed:.0} km/h")).unwrap_or_default();
    let row = ListRow {
        mark: RowMark::Swatch(theme::severity_color(ui, severity)),
        text: location_name(impact.location(scoring)),
        detail: RichText::new(format!("{}, {:.2} s{speed}", severity.name(), impact.time))
            .small()
            .weak(),
        selected,
        sense: Sense::click(),
    };
    row.show(ui)
}
