//! The playback controls, and the track with the time cursor and the forces.

use blastlab_core::{
    document::{Action, Force},
    figures::compact,
    sim::Tick,
};
use egui::{
    Align2, FontId, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, emath::remap_clamp, pos2,
    vec2,
};
use lucide_icons::Icon;

use super::{command::TimelineCommand, playback::Playback};
use crate::editor::{
    PanelContext, ScenarioCommand, Selection,
    shell::menus,
    theme::{GAP, ROW, palette},
    widgets::{form, paint_icon},
    words,
};

const READOUT_WIDTH: f32 = 84.0;
const MARKER: f32 = 18.0;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let Playback { playing, speed, .. } = panel.view.playback;
        let (icon, name) = if playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        panel.tool_button(ui, Icon::SkipBack, ["Reset", ""], false, TimelineCommand::Seek(Tick(0)));
        panel.tool_button(
            ui,
            Icon::ChevronLeft,
            ["Step back", ""],
            false,
            TimelineCommand::Step(-1),
        );
        panel.tool_button(ui, icon, [name, ""], true, TimelineCommand::PlayOrPause);
        panel.tool_button(
            ui,
            Icon::ChevronRight,
            ["Step forward", ""],
            false,
            TimelineCommand::Step(1),
        );
        ui.add_space(GAP);

        let speeds = || Playback::SPEEDS.map(|speed| (speed, format!("{speed}×"))).to_vec();
        let list = |ui: &mut Ui| {
            form::choice(ui, "Playback speed", format!("{speed}×"), Some(speed), speeds)
        };
        if let Some(speed) = ui.allocate_ui(vec2(72.0, ROW), list).inner {
            panel.send(TimelineCommand::SetSpeed(speed));
        }
        ui.add_space(GAP);

        track(ui, panel, ui.available_width() - READOUT_WIDTH);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.weak(format!(" / {} s", compact(panel.scenario().duration)));
            ui.label(format!("{:.2}", panel.view.playback.tick().seconds()));
        });
    });
}

/// Converts between seconds and places on the track.
struct Ruler {
    span: Rangef,
    duration: f32,
}

impl Ruler {
    fn place_of(&self, seconds: f64) -> f32 {
        remap_clamp(seconds as f32, 0.0..=self.duration, self.span)
    }

    fn seconds_at(&self, place: f32) -> f64 {
        remap_clamp(place, self.span, 0.0..=self.duration).into()
    }
}

fn track(ui: &mut Ui, panel: &mut PanelContext<'_>, width: f32) {
    let palette = palette(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(width.max(40.0), 30.0), Sense::click_and_drag());
    let now = panel.view.playback.tick().seconds();
    response.widget_info(|| WidgetInfo::slider(true, now, "Timeline"));
    let duration = Tick::of_event(panel.scenario().duration).seconds();
    let ruler = Ruler { span: rect.x_range().shrink(MARKER / 2.0), duration: duration as f32 };
    response.context_menu(|ui| menus::show(ui, panel, menus::time()));
    if let Some(pointer) = response.interact_pointer_pos() {
        panel.send(TimelineCommand::Seek(Tick::nearest(ruler.seconds_at(pointer.x))));
    }

    let level = rect.bottom() - 6.0;
    let bar = |until: f64| {
        Rect::from_x_y_ranges(ruler.span.min..=ruler.place_of(until), level - 2.0..=level + 2.0)
    };
    let recorded = panel.preview.progress().map_or(duration, |share| duration * f64::from(share));
    ui.painter().rect_filled(bar(duration), 2.0, palette.well);
    ui.painter().rect_filled(bar(recorded), 2.0, palette.control_hovered);
    ui.painter().rect_filled(bar(now), 2.0, palette.accent.gamma_multiply(0.75));
    ui.painter().circle_filled(pos2(ruler.place_of(now), level), 5.5, palette.accent);

    if let Some(tick) = panel.preview.shown.as_ref().and_then(|run| run.first_break()) {
        ui.painter().vline(
            ruler.place_of(tick.seconds()),
            level - 6.0..=level + 6.0,
            Stroke::new(2.0, palette.error),
        );
    }
    let mut places: Vec<f32> =
        panel.scenario().forces.iter().map(|it| ruler.place_of(it.time)).collect();
    places.sort_by(f32::total_cmp);
    for (index, force) in panel.scenario().forces.iter().enumerate() {
        let center = pos2(ruler.place_of(force.time), rect.top() + MARKER / 2.0);
        let up_to =
            |offset: f32| places.partition_point(|&it| it < center.x + offset * 0.8 * MARKER);
        // Forces at one time show as their number, and those at nearly one time as strokes.
        let twins = places.partition_point(|&it| it <= center.x) - up_to(0.0);
        let is_crowded = up_to(1.0) - up_to(-1.0) > twins;
        let selected = panel.view.scenario.selection == Some(Selection::Force(index));
        let color = if selected { palette.accent } else { palette.weak };
        if let (Action::Wind(wind), false) = (&force.action, force.muted) {
            let blowing = center.x + MARKER / 2.0
                ..=ruler.place_of(force.time + wind.duration).max(center.x + MARKER / 2.0);
            ui.painter().hline(blowing, center.y, Stroke::new(1.5, color.gamma_multiply(0.6)));
        }
        let marker = Rect::from_center_size(
            center,
            vec2(if is_crowded && !selected { 6.0 } else { MARKER }, MARKER),
        );
        if is_crowded && !selected {
            ui.painter().vline(center.x, marker.y_range().shrink(4.0), Stroke::new(1.5, color));
        } else if twins == 1 {
            paint_icon(ui, marker, panel.icon_of(force), 14.0, color);
        } else {
            let selection = panel.view.scenario.selected_force();
            let holds_selection =
                selection.is_some_and(|it| panel.scenario().forces[it].time == force.time);
            let color = if holds_selection { palette.accent } else { palette.weak };
            ui.painter().circle(center, 0.45 * MARKER, palette.well, Stroke::new(1.0, color));
            let font = FontId::proportional(10.0);
            ui.painter().text(center, Align2::CENTER_CENTER, twins, font, color);
        }

        let name = format!("{} at {:.2} s", words::of_force(force), force.time);
        let handle = ui.interact(marker, response.id.with(index), Sense::click_and_drag());
        handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        handle.context_menu(|ui| {
            menus::show(ui, panel, menus::selection(panel, Selection::Force(index)))
        });
        if handle.clicked() || handle.secondary_clicked() || handle.drag_started() {
            panel.send(ScenarioCommand::Select(Some(Selection::Force(index))));
            panel.view.scenario.reveal_force = true;
        }
        if handle.clicked() {
            panel.send(TimelineCommand::Seek(Tick::of_event(force.time)));
        }
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let time = (ruler.seconds_at(pointer.x) * 100.0).round() / 100.0;
            panel.send(ScenarioCommand::SetForce(index, Force { time, ..force.clone() }));
        }
        handle
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
            .on_hover_text(format!("{name}. Click to go there, or drag to retime it."));
    }
}
