//! The table of the 14 locations.

use blastlab_core::{figures::compact, sections::Location};
use egui::{
    Align2, Button, FontId, Rect, RichText, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
    vec2,
};

use super::{impacts, reading::Reading};
use crate::editor::{
    PanelContext,
    theme::{self, palette},
};

const LINE: f32 = 18.0;
/// Each with its share of the width and its help. All but the first are metrics, in their order.
const COLUMNS: [(&str, f32, &str); 7] = [
    ("Location", 0.23, "Ranked by score. Left and right are the driver's."),
    ("Total", 0.115, "The sum of its cells"),
    ("Max", 0.11, "Its worst cell"),
    ("Average", 0.135, "The mean of its cells"),
    ("Variation", 0.145, "From 0, spread evenly, to 1, concentrated"),
    ("Intensity", 0.14, "The average over the worst cell"),
    ("Score", 0.125, "Intensity × total × average / 1 000 000"),
];

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let room = impacts::beside(ui, panel, reading);
    table(&mut ui.new_child(UiBuilder::new().id_salt("locations").max_rect(room)), panel, reading);
}

fn table(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let width = ui.available_width() - ui.spacing().scroll.allocated_width();
    let columns = |row: Rect| {
        let mut left = row.left();
        COLUMNS.map(|(_, share, _)| {
            left += share * width;
            Rect::from_x_y_ranges(left - share * width..=left, row.y_range())
        })
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    let sorting = &mut panel.view.heatmap.sorting;
    let (header, _) = ui.allocate_exact_size(vec2(width, LINE), Sense::hover());
    for (column, (rect, (name, _, help))) in columns(header).into_iter().zip(COLUMNS).enumerate() {
        let direction =
            sorting.filter(|&(sorted, _)| sorted == column).map(|(_, reversed)| reversed);
        let color = if direction.is_some() { palette(ui).accent } else { palette(ui).weak };
        let arrow = direction.map_or("", |reversed| if reversed { "↑" } else { "↓" });
        let button =
            ui.place(rect, Button::new(RichText::new("")).frame(false).min_size(rect.size()));
        text(ui, rect, column, &format!("{arrow}{name}"), FontId::proportional(11.0), color);
        if button.accessible_name(format!("Sort by {name}")).on_hover_text(help).clicked() {
            *sorting = Some((column, direction == Some(false)));
        }
    }

    let assessment = &reading.assessment;
    let mut rows: Vec<(usize, Location)> = (1..).zip(assessment.ranking()).collect();
    if let Some((column, reversed)) = *sorting {
        let value = |location| assessment.metrics(location).values()[column - 1];
        rows.sort_by(|&(_, a), &(_, b)| {
            if column == 0 { a.name().cmp(b.name()) } else { value(b).total_cmp(&value(a)) }
        });
        if reversed {
            rows.reverse();
        }
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (place, (rank, location)) in rows.into_iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(width, LINE), Sense::hover());
            let metrics = assessment.metrics(location);
            let name = format!("{rank}. {}", location.name());
            response.widget_info(|| WidgetInfo::labeled(Role::Row, true, &name));
            if response.hovered() {
                panel.view.heatmap.hovered_location = Some(location);
            }
            let first = assessment.most_damaged() == Some(location);
            if first || place % 2 == 0 {
                ui.painter().rect_filled(
                    rect,
                    3.0,
                    if first { palette(ui).selection } else { palette(ui).well },
                );
            }
            let color = if metrics.total > 0.0 { palette(ui).text } else { palette(ui).weak };
            let font = if first { theme::bold(11.5) } else { FontId::proportional(11.5) };
            let cells = std::iter::once(name).chain(metrics.values().map(compact));
            for (column, (rect, cell)) in columns(rect).into_iter().zip(cells).enumerate() {
                text(ui, rect, column, &cell, font.clone(), color);
            }
        }
    });
}

fn text(ui: &Ui, cell: Rect, column: usize, text: &str, font: FontId, color: egui::Color32) {
    let align = if column == 0 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    ui.painter().text(align.pos_in_rect(&cell.shrink2(vec2(4.0, 0.0))), align, text, font, color);
}
