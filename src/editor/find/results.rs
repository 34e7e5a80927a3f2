//! What a search found: ranges along one property, or a map of two.

use blastlab_core::{
    figures::{as_typed, compact},
    report::counted,
    study::{Found, Map, Miss},
};
use egui::{
    Align2, Color32, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use crate::editor::{
    LibraryCommand, PanelContext,
    theme::{GAP, palette},
    widgets::{self, plot, split_row},
};

const OUTCOMES: [(Option<Miss>, &str); 4] = [
    (None, "Holds"),
    (Some(Miss::TooMuchDamage), "Too much damage"),
    (Some(Miss::TooLittleDamage), "Too little damage"),
    (Some(Miss::Other), "Fails otherwise"),
];

/// Failures are dim, so that what holds stands out with any colour vision.
fn color_of(ui: &Ui, miss: Option<Miss>) -> Color32 {
    let palette = palette(ui);
    match miss {
        None => palette.good,
        Some(Miss::TooMuchDamage) => palette.panel.lerp_to_gamma(palette.accent, 0.3),
        Some(Miss::TooLittleDamage) => palette.panel.lerp_to_gamma(palette.series[0], 0.25),
        Some(Miss::Other) => palette.control_hovered,
    }
}

fn name_of(miss: Option<Miss>) -> &'static str {
    OUTCOMES.iter().find(|it| it.0 == miss).map_or("", |it| it.1)
}

fn legend(ui: &mut Ui, misses: impl Iterator<Item = Option<Miss>> + Clone) {
    let present =
        OUTCOMES.iter().filter(|it| it.0.is_none() || misses.clone().any(|miss| miss == it.0));
    plot::legend(
        ui,
        present.map(|&(miss, name)| (color_of(ui, miss), name.to_owned())).collect::<Vec<_>>(),
    );
}

fn caption(ui: &Ui, place: egui::Pos2, align: Align2, text: &str) {
    ui.painter().text(place, align, text, FontId::proportional(10.5), palette(ui).weak);
}

pub(crate) fn ranges(ui: &mut Ui, panel: &mut PanelContext<'_>, found: &Found, material: usize) {
    let (span, palette) = (found.span, palette(ui));
    let now = panel.workspace.material(material).map(|it| it.get(span.property));
    ui.label(widgets::title_text(
        ui,
        &format!("{}: {} tried", span.property.label(), counted(found.samples.len(), "value")),
    ));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 78.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Outcome by value"));
    let bar =
        Rect::from_x_y_ranges(rect.x_range().shrink(14.0), rect.top() + 18.0..=rect.top() + 54.0);
    let place = |value: f32| {
        egui::lerp(bar.x_range(), (value / span.low).log(span.high / span.low).clamp(0.0, 1.0))
    };
    for (index, &(value, miss)) in found.samples.iter().enumerate() {
        let edge = |other: Option<&(f32, Option<Miss>)>| {
            other.map_or(place(value), |it| place(it.0).midpoint(place(value)))
        };
        let [left, right] =
            [index.wrapping_sub(1), index + 1].map(|it| edge(found.samples.get(it)));
        ui.painter().rect_filled(bar.with_min_x(left).with_max_x(right), 0.0, color_of(ui, miss));
        ui.painter().vline(place(value), bar.bottom()..=bar.bottom() + 4.0, (1.0, palette.weak));
    }
    // A thin range must not vanish.
    for [from, to] in found.ranges() {
        ui.painter().rect_filled(
            bar.with_min_x(place(from) - 1.0).with_max_x(place(to) + 1.0),
            0.0,
            palette.good,
        );
    }
    let decades = (span.low.log10().ceil() as i32..=span.high.log10().floor() as i32)
        .map(|power| 10_f32.powi(power));
    let mut labels: Vec<f32> = decades.collect();
    labels = if labels.len() < 2 {
        vec![span.low, span.high]
    } else {
        labels.iter().copied().step_by(labels.len().div_ceil(12)).collect()
    };
    labels.into_iter().for_each(|it| {
        caption(ui, pos2(place(it), bar.bottom() + 7.0), Align2::CENTER_TOP, &compact(as_typed(it)))
    });
    if let Some(now) = now.filter(|it| it.is_finite()) {
        ui.painter().vline(place(now), bar.y_range().expand(2.0), (2.0, palette.text));
        caption(ui, pos2(place(now), bar.top() - 3.0), Align2::CENTER_BOTTOM, "now");
    }
    legend(ui, found.samples.iter().map(|it| it.1));
    ui.add_space(2.0 * GAP);

    if found.ranges().is_empty() {
        widgets::warning(
            ui,
            "The expectations hold at none of these values. Try another property, or two together.",
        );
    }
    if found.always_holds() {
        ui.label("The expectations hold at every value, so this one can stay as it is.");
        return;
    }
    egui::ScrollArea::vertical().show(ui, |ui| {
        for ([from, to], choice) in found.ranges().into_iter().zip(found.choices()) {
            let apply = |ui: &mut Ui| {
                if ui
                    .add_enabled(now != Some(choice), egui::Button::new(format!("Use {choice}")))
                    .clicked()
                {
                    panel.send(LibraryCommand::SetValues(
                        vec![material],
                        vec![(span.property, choice)],
                    ));
                }
            };
            split_row(ui, apply, |ui| {
                ui.label(widgets::icon(Icon::CircleCheck).color(palette.good));
                ui.label(format!(
                    "Holds from {from} to {to}{}",
                    if to == span.high { ", where the search ends" } else { "" }
                ));
            });
        }
    });
}

pub(crate) fn map(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    Map { properties, values, misses }: &Map,
    material: usize,
) {
    ui.label(widgets::title_text(
        ui,
        &format!(
            "{} upwards, {} across. Click a square to use it.",
            properties[1].label(),
            properties[0].label()
        ),
    ));
    legend(ui, misses.iter().copied());
    let (rect, whole) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let area = Rect::from_min_max(rect.min + vec2(48.0, GAP), rect.max - vec2(GAP, 20.0));
    let size = area.size() / vec2(values[0].len() as f32, values[1].len() as f32);
    let now =
        panel.workspace.material(material).map(|it| properties.map(|property| it.get(property)));
    for (index, &miss) in misses.iter().enumerate() {
        let (column, row) = (index % values[0].len(), index / values[0].len());
        let pair = [values[0][column], values[1][row]];
        let square = Rect::from_min_size(
            area.left_bottom() + size * vec2(column as f32, -1.0 - row as f32),
            size,
        )
        .shrink(1.0);
        ui.painter().rect_filled(square, 2.0, color_of(ui, miss));
        let name = format!(
            "{} {}, {} {}: {}",
            properties[0].label(),
            pair[0],
            properties[1].label(),
            pair[1],
            name_of(miss)
        );
        let response = ui.interact(square, whole.id.with(index), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        if now == Some(pair) || response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(
                square,
                2.0,
                Stroke::new(2.0, palette(ui).text),
                StrokeKind::Inside,
            );
        }
        if response.on_hover_text(name).clicked() {
            panel.send(LibraryCommand::SetValues(
                vec![material],
                properties.iter().copied().zip(pair).collect(),
            ));
        }
        let [across, up] = pair.map(|it| compact(as_typed(it)));
        if row == 0 {
            caption(ui, square.center_bottom() + vec2(0.0, GAP), Align2::CENTER_TOP, &across);
        }
        if column == 0 {
            caption(ui, square.left_center() - vec2(1.5 * GAP, 0.0), Align2::RIGHT_CENTER, &up);
        }
    }
}
