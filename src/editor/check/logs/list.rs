//! The logs of the open folders, a row for each.

use std::{cmp::Ordering, path::Path};

use blastlab_core::{
    figures::compact, report::location_name, sections::Location, study::LogSummary,
};
use egui::{Button, Label, Response, RichText, Role, ScrollArea, Sense, Shape, Ui, WidgetInfo};
use strum::{IntoStaticStr, VariantArray};

use super::{command::LogCommand, folder::OpenLogFolder};
use crate::editor::{
    shell::PanelContext,
    theme::{self, ROW, palette},
    widgets,
};

const WIDTHS: [f32; LogColumn::VARIANTS.len()] = [0.0, 150.0, 120.0, 80.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
enum LogColumn {
    File,
    #[default]
    #[strum(serialize = "Overall damage")]
    Damage,
    #[strum(serialize = "Worst impact")]
    Location,
    Impacts,
}

impl LogColumn {
    /// Names run from A, and figures from the largest.
    fn order(self, first: &LogSummary, second: &LogSummary) -> Ordering {
        let location = |log: &LogSummary| log.headline.location.map(Location::name);
        match self {
            Self::File => first.path.cmp(&second.path),
            Self::Damage => second.overall_damage().total_cmp(&first.overall_damage()),
            Self::Location => location(first).cmp(&location(second)),
            Self::Impacts => second.impacts.cmp(&first.impacts),
        }
    }
}

/// The positions of a row's folder among the open ones, and of its log in that folder.
#[derive(Clone, Copy)]
pub(super) struct LogRow {
    pub folder: usize,
    pub log: usize,
}

#[derive(Default)]
pub(super) struct LogList {
    sorted_by: LogColumn,
    is_reversed: bool,
    rows: Vec<LogRow>,
}

impl LogList {
    #[cfg(test)]
    pub fn rows(&self) -> &[LogRow] {
        &self.rows
    }

    /// To be called whenever the folders have changed.
    pub fn list_rows(&mut self, folders: &[OpenLogFolder]) {
        self.rows.clear();
        for (position, folder) in folders.iter().enumerate() {
            self.rows
                .extend((0..folder.summary.logs.len()).map(|log| LogRow { folder: position, log }));
        }
        let log_of = |row: &LogRow| &folders[row.folder].summary.logs[row.log];
        self.rows.sort_by(|a, b| self.sorted_by.order(log_of(a), log_of(b)));
        if self.is_reversed {
            self.rows.reverse();
        }
    }

    /// `playing` is the path of the log in the player.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        folders: &[OpenLogFolder],
        playing: Option<&Path>,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll.floating = true;
        widgets::table_row(ui, WIDTHS, |ui, index| {
            self.column_title(ui, LogColumn::VARIANTS[index], folders)
        });

        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            self.rows.len(),
            |ui, rows| {
                for row in &self.rows[rows] {
                    let folder = &folders[row.folder];
                    let log = &folder.summary.logs[row.log];
                    let path = folder.path.join(&log.path);
                    let name = match folders.len() {
                        1 => log.path.display().to_string(),
                        _ => format!("{}/{}", folder.name(), log.path.display()),
                    };
                    if show_row(ui, log, &name, &path, playing == Some(&path)).clicked() {
                        panel.send(LogCommand::Open(path));
                    }
                }
            },
        );
    }

    /// A second click reverses the order.
    fn column_title(&mut self, ui: &mut Ui, column: LogColumn, folders: &[OpenLogFolder]) {
        let title: &str = column.into();
        let is_sorted = column == self.sorted_by;
        let text = if is_sorted {
            let arrow = if self.is_reversed { '↑' } else { '↓' };
            RichText::new(format!("{title} {arrow}")).color(palette(ui).accent)
        } else {
            RichText::new(title).weak()
        };
        if ui
            .add(Button::new(text).frame(false))
            .accessible_name(format!("Sort by {title}"))
            .clicked()
        {
            self.is_reversed = is_sorted && !self.is_reversed;
            self.sorted_by = column;
            self.list_rows(folders);
        }
    }
}

fn show_row(ui: &mut Ui, log: &LogSummary, name: &str, path: &Path, is_playing: bool) -> Response {
    // The background is filled in once it is known whether the pointer is on the row.
    let background = ui.painter().add(Shape::Noop);
    let rect = widgets::table_row(ui, WIDTHS, |ui, index| {
        let text = match LogColumn::VARIANTS[index] {
            LogColumn::File => name.to_owned(),
            LogColumn::Damage => {
                widgets::swatch(ui, theme::severity_color(ui, log.severity));
                format!("{}, {}", log.severity.name(), compact(log.overall_damage()))
            }
            LogColumn::Location => location_name(log.headline.location).to_owned(),
            LogColumn::Impacts => log.impacts.map(|count| count.to_string()).unwrap_or_default(),
        };
        ui.add(Label::new(text).selectable(false));
    });

    let response = ui.interact(rect, ui.make_persistent_id(path), Sense::click());
    response
        .widget_info(|| WidgetInfo::selected(Role::Row, true, is_playing, format!("Log {name}")));
    if is_playing || response.hovered() || response.has_focus() {
        let fill = if is_playing { palette(ui).selection } else { palette(ui).control };
        ui.painter().set(background, Shape::rect_filled(rect, 4.0, fill));
    }

    let mut story = vec![log.headline.to_string()];
    story.extend(log.warnings.clone());
    response.on_hover_text(story.join("\n"))
}
