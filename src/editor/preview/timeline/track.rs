//! The timeline's track, with the time cursor and a marker for each force.

use blastlab_core::document::{Action, Force};
use blastlab_runtime::Tick;
use egui::{
    Align2, CursorIcon, FontId, Pos2, Rangef, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo,
    emath::remap_clamp, pos2, vec2,
};

use super::{command::TimelineCommand, jump_menu};
use crate::editor::{
    author::scenario::{self, ScenarioCommand, Selection},
    shell::{PanelContext, menu},
    theme::palette,
    widgets, words,
};

/// The side of a force's marker, in points.
const MARKER_SIZE: f32 = 18.0;

/// Converts between seconds and x on screen.
struct Ruler {
    span: Rangef,
    duration: f64,
}

impl Ruler {
    fn x_of(&self, seconds: f64) -> f32 {
        remap_clamp(seconds as f32, 0.0..=self.duration as f32, self.span)
    }

    fn seconds_at(&self, x: f32) -> f64 {
        remap_clamp(x, self.span, 0.0..=self.duration as f32).into()
    }
}

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, width: f32) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(width.max(40.0), 30.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, panel.now.seconds(), "Timeline"));
    response.context_menu(|ui| menu::show(ui, panel, jump_menu()));

    let ruler = Ruler {
        span: rect.x_range().shrink(MARKER_SIZE / 2.0),
        duration: Tick::of_event(panel.scenario().duration).seconds(),
    };
    if let Some(pointer) = response.interact_pointer_pos() {
        panel.send(TimelineCommand::Seek(Tick::nearest(ruler.seconds_at(pointer.x))));
    }
    paint_rail(ui, panel, &ruler, rect.bottom() - 6.0);

    let forces = &panel.scenario().forces;
    let mut sorted_xs: Vec<f32> = forces.iter().map(|force| ruler.x_of(force.time)).collect();
    sorted_xs.sort_by(f32::total_cmp);
    for (position, force) in forces.iter().enumerate() {
        let center = pos2(ruler.x_of(force.time), rect.top() + MARKER_SIZE / 2.0);
        let marker = paint_marker(ui, panel, &ruler, position, center, &sorted_xs);
        let handle = ui.interact(marker, response.id.with(position), Sense::click_and_drag());
        interact_with_marker(handle, panel, &ruler, position);
    }
}

/// Shows how far the run is recorded, where the time cursor is, and when the first bond breaks.
fn paint_rail(ui: &Ui, panel: &PanelContext<'_>, ruler: &Ruler, y: f32) {
    let palette = palette(ui);
    let painter = ui.painter();
    let bar_until = |seconds: f64| {
        Rect::from_x_y_ranges(ruler.span.min..=ruler.x_of(seconds), y - 2.0..=y + 2.0)
    };
    let now = panel.now.seconds();
    let recorded = ruler.duration * f64::from(panel.preview.progress().unwrap_or(1.0));

    painter.rect_filled(bar_until(ruler.duration), 2.0, palette.inset);
    painter.rect_filled(bar_until(recorded), 2.0, palette.control_hovered);
    painter.rect_filled(bar_until(now), 2.0, palette.accent.gamma_multiply(0.75));
    painter.circle_filled(pos2(ruler.x_of(now), y), 5.5, palette.accent);
    if let Some(tick) = panel.preview.first_break() {
        painter.vline(
            ruler.x_of(tick.seconds()),
            y - 6.0..=y + 6.0,
            Stroke::new(2.0, palette.error),
        );
    }
}

/// A force shows as its icon. Forces at one time show as their number, and those at nearly one time
/// as strokes. `sorted_xs` has the places of all forces. Returns the area that takes clicks.
fn paint_marker(
    ui: &Ui,
    panel: &PanelContext<'_>,
    ruler: &Ruler,
    position: usize,
    center: Pos2,
    sorted_xs: &[f32],
) -> Rect {
    let palette = palette(ui);
    let forces = &panel.scenario().forces;
    let force = &forces[position];
    let is_selected = panel.selected_force() == Some(position);
    let color = if is_selected { palette.accent } else { palette.weak };

    if let Action::Wind(wind) = &force.action
        && !force.muted
    {
        let start = center.x + MARKER_SIZE / 2.0;
        let end = ruler.x_of(force.time + wind.duration).max(start);
        ui.painter().hline(start..=end, center.y, Stroke::new(1.5, color.gamma_multiply(0.6)));
    }

    if !force.muted {
        // The marker stands for a burst's first round, and a dot for each later one.
        for time in force.round_times(panel.weapons()) {
            let x = ruler.x_of(time);
            if x > center.x + MARKER_SIZE / 2.0 && time <= panel.scenario().duration {
                ui.painter().circle_filled(Pos2::new(x, center.y), 1.5, color);
            }
        }
    }

    let count_left_of = |limit: f32| sorted_xs.partition_point(|&x| x < limit);
    let at_same_time = sorted_xs.partition_point(|&x| x <= center.x) - count_left_of(center.x);
    let nearby =
        count_left_of(center.x + 0.8 * MARKER_SIZE) - count_left_of(center.x - 0.8 * MARKER_SIZE);
    if nearby > at_same_time && !is_selected {
        let marker = Rect::from_center_size(center, vec2(6.0, MARKER_SIZE));
        ui.painter().vline(center.x, marker.y_range().shrink(4.0), Stroke::new(1.5, color));
        return marker;
    }

    let marker = Rect::from_center_size(center, vec2(MARKER_SIZE, MARKER_SIZE));
    if at_same_time == 1 {
        widgets::paint_icon(ui, marker, panel.icon_of(force), 14.0, color);
    } else {
        let has_selected =
            panel.selected_force().is_some_and(|selected| forces[selected].time == force.time);
        let color = if has_selected { palette.accent } else { palette.weak };
        ui.painter().circle(center, 0.45 * MARKER_SIZE, palette.inset, Stroke::new(1.0, color));
        ui.painter().text(
            center,
            Align2::CENTER_CENTER,
            at_same_time,
            FontId::proportional(10.0),
            color,
        );
    }
    marker
}

fn interact_with_marker(
    handle: Response,
    panel: &mut PanelContext<'_>,
    ruler: &Ruler,
    position: usize,
) {
    let force = &panel.scenario().forces[position];
    let selection = Selection::Force(position);
    let name = format!("{} at {:.2} s", words::of_force(force), force.time);
    handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    handle.context_menu(|ui| {
        menu::show(ui, panel, scenario::menus::selection(panel.scenario(), selection))
    });

    if handle.clicked() || handle.secondary_clicked() || handle.drag_started() {
        panel.send(ScenarioCommand::Select(Some(selection)));
        panel.send(ScenarioCommand::ScrollToSelected);
    }
    if handle.clicked() {
        panel.send(TimelineCommand::Seek(Tick::of_event(force.time)));
    }
    if handle.dragged()
        && let Some(pointer) = handle.interact_pointer_pos()
    {
        let time = (ruler.seconds_at(pointer.x) * 100.0).round() / 100.0;
        panel.send(ScenarioCommand::SetForce(position, Force { time, ..force.clone() }));
    }
    handle
        .on_hover_cursor(CursorIcon::ResizeHorizontal)
        .on_hover_text(format!("{name}. Click to go there, or drag to retime it."));
}
