//! The tab with the table of the 14 locations.

use blastlab_core::{
    figures::compact,
    sections::{Assessment, Location},
};
use egui::{
    Align2, Button, Color32, FontId, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder,
    WidgetInfo, vec2,
};

use super::{HeatmapPanel, LocationSorting, impacts};
use crate::editor::{
    shell::PanelContext,
    theme::{self, palette},
};

const LINE_HEIGHT: f32 = 18.0;

struct LocationColumn {
    title: &'static str,
    /// The column's share of the table's width.
    share: f32,
    help: &'static str,
}

const fn column(title: &'static str, share: f32, help: &'static str) -> LocationColumn {
    LocationColumn { title, share, help }
}

/// After the name come a location's metrics, in the order of their `values`.
const COLUMNS: [LocationColumn; 7] = [
    column("Location", 0.23, "Ranked by score. Left and right are the driver's."),
    column("Total", 0.115, "The sum of its cells"),
    column("Max", 0.11, "Its worst cell"),
    column("Average", 0.135, "The mean of its cells"),
    column("Variation", 0.145, "From 0, spread evenly, to 1, concentrated"),
    column("Intensity", 0.14, "The average over the worst cell"),
    column("Score", 0.125, "Intensity × total × average / 1 000 000"),
];

impl HeatmapPanel {
    pub fn locations_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(reading) = self.reading.clone() else { return };
        let room = impacts::show_at_the_right(ui, panel, &reading, self.detailed_cell());
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("locations").max_rect(room));

        let width = ui.available_width() - ui.spacing().scroll.allocated_width();
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, width);
        let rows = self.sorted_rows(&reading.assessment);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, (rank, location)) in rows.into_iter().enumerate() {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(width, LINE_HEIGHT), Sense::hover());
                let name = format!("{rank}. {}", location.name());
                response.widget_info(|| WidgetInfo::labeled(Role::Row, true, &name));
                if response.hovered() {
                    self.hovered_location = Some(location);
                }
                paint_row(ui, rect, name, &reading.assessment, location, index % 2 == 0);
            }
        });
    }

    fn header(&mut self, ui: &mut Ui, width: f32) {
        let palette = palette(ui);
        let (header, _) = ui.allocate_exact_size(vec2(width, LINE_HEIGHT), Sense::hover());
        for (column, rect) in cells_of(header).into_iter().enumerate() {
            let LocationColumn { title, help, .. } = COLUMNS[column];
            let sorting = self.sorting.filter(|sorting| sorting.column == column);
            let (arrow, color) = match sorting {
                Some(LocationSorting { is_reversed: true, .. }) => ("↑", palette.accent),
                Some(LocationSorting { is_reversed: false, .. }) => ("↓", palette.accent),
                None => ("", palette.weak),
            };
            let button =
                ui.place(rect, Button::new(RichText::new("")).frame(false).min_size(rect.size()));
            paint_cell(
                ui,
                rect,
                column,
                &format!("{arrow}{title}"),
                FontId::proportional(11.0),
                color,
            );
            if button.accessible_name(format!("Sort by {title}")).on_hover_text(help).clicked() {
                let is_reversed = sorting.is_some_and(|sorting| !sorting.is_reversed);
                self.sorting = Some(LocationSorting { column, is_reversed });
            }
        }
    }

    /// Each location with its rank. Names run from A, and figures from the largest.
    fn sorted_rows(&self, assessment: &Assessment) -> Vec<(usize, Location)> {
        let mut rows: Vec<(usize, Location)> = (1..).zip(assessment.ranking()).collect();
        let Some(LocationSorting { column, is_reversed }) = self.sorting else { return rows };
        if column == 0 {
            rows.sort_by_key(|(_, location)| location.name());
        } else {
            let value = |location| assessment.metrics(location).values()[column - 1];
            rows.sort_by(|&(_, a), &(_, b)| value(b).total_cmp(&value(a)));
        }
        if is_reversed {
            rows.reverse();
        }
        rows
    }
}

fn cells_of(row: Rect) -> [Rect; COLUMNS.len()] {
    let mut right = row.left();
    COLUMNS.map(|column| {
        let width = column.share * row.width();
        right += width;
        Rect::from_x_y_ranges(right - width..=right, row.y_range())
    })
}

fn paint_row(
    ui: &Ui,
    rect: Rect,
    name: String,
    assessment: &Assessment,
    location: Location,
    is_striped: bool,
) {
    let palette = palette(ui);
    let is_most_damaged = assessment.most_damaged() == Some(location);
    if is_most_damaged {
        ui.painter().rect_filled(rect, 3.0, palette.selection);
    } else if is_striped {
        ui.painter().rect_filled(rect, 3.0, palette.inset);
    }

    let metrics = assessment.metrics(location);
    let color = if metrics.total > 0.0 { palette.text } else { palette.weak };
    let font = if is_most_damaged { theme::bold(11.5) } else { FontId::proportional(11.5) };
    let texts = std::iter::once(name).chain(metrics.values().map(compact));
    for (column, (cell, text)) in cells_of(rect).into_iter().zip(texts).enumerate() {
        paint_cell(ui, cell, column, &text, font.clone(), color);
    }
}

fn paint_cell(ui: &Ui, cell: Rect, column: usize, text: &str, font: FontId, color: Color32) {
    let align = if column == 0 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    ui.painter().text(align.pos_in_rect(&cell.shrink2(vec2(4.0, 0.0))), align, text, font, color);
}
