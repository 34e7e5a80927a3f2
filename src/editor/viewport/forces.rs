//! The forces, drawn over the 3D view.

use blastlab_core::{
    document::{Action, Force},
    sim::Tick,
};
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};
use glam::DVec3;

use super::Lens;
use crate::editor::{PanelContext, Selection, Tool, theme::palette, widgets::paint_icon};

/// How long a hit stays lit after it lands, in seconds.
const AFTERGLOW: f64 = 0.4;
/// Among many forces, only those that are due within this many seconds get a marker.
const SOON: f64 = 0.35;
const MARKER_RADIUS: f32 = 10.0;
const FLASH: Color32 = Color32::from_rgb(255, 176, 72);

pub(super) fn of_scenario(ui: &Ui, panel: &PanelContext<'_>, lens: Lens) {
    let (now, palette) = (panel.view.playback.tick().seconds(), palette(ui));
    let is_sparse = panel.scenario().forces.len() <= 8;
    let is_in_reach = ui.rect_contains_pointer(lens.rect) && !panel.view.playback.playing;
    for (index, force) in
        panel.scenario().forces.iter().enumerate().filter(|(_, it)| it.flaws().is_empty())
    {
        let age = now - Tick::of_event(force.time).seconds();
        let selected = panel.view.scenario.selection == Some(Selection::Force(index));
        let action = force.action_with(panel.weapons());
        match &action {
            _ if force.muted => {}
            Action::Wind(wind) if (0.0..wind.duration).contains(&age) => {
                streaks(ui, panel, lens, wind.direction, age * wind.speed / 4.0, palette.text);
            }
            Action::Wind(_) | Action::Projectile(_) => {}
            action if (0.0..AFTERGLOW).contains(&age) => {
                flash(ui, panel, lens, action, (age / AFTERGLOW) as f32)
            }
            _ => {}
        }
        if selected {
            outline(
                ui,
                panel,
                lens,
                &action,
                if force.muted { palette.weak } else { palette.accent },
            );
            if panel.view.scene.tool != Tool::Select {
                heading(ui, lens, &action, palette.accent);
            }
        }
        // Markers show what is still to come, and leave the picture of the outcome clear until the
        // pointer comes to take one.
        let is_shown = selected || is_in_reach || (age < 0.0 && (is_sparse || age > -SOON));
        if let Some(center) = marker(force, lens).filter(|_| is_shown) {
            let opacity = if age < 0.0 || selected { 0.85 } else { 0.5 };
            ui.painter().circle_filled(center, MARKER_RADIUS, palette.bar.gamma_multiply(opacity));
            let color = if selected { palette.accent } else { palette.text };
            paint_icon(ui, Rect::from_pos(center), panel.icon_of(force), 12.0, color);
        }
    }
}

fn marker(force: &Force, lens: Lens) -> Option<Pos2> {
    Some(lens.project(force.action.focus()?)?.0)
}

/// The force that happens under `pointer`.
pub(super) fn marker_at(forces: &[Force], lens: Lens, pointer: Pos2) -> Option<usize> {
    forces.iter().rposition(|force| {
        marker(force, lens).is_some_and(|it| it.distance(pointer) <= MARKER_RADIUS + 2.0)
    })
}

/// The way that an action goes, if it has a place and a direction.
pub(super) fn heading(ui: &Ui, lens: Lens, action: &Action, color: Color32) {
    const LENGTH: f32 = 70.0;
    let Some((tip, direction)) = action.focus().zip(action.direction()) else { return };
    let Some((head, scale)) = lens.project(tip) else { return };
    if let Some((tail, _)) =
        lens.project(tip - direction.normalize_or_zero() * f64::from(LENGTH / scale))
    {
        ui.painter().arrow(tail, head - tail, Stroke::new(1.5, color));
    }
}

/// The reach of an action.
pub(super) fn outline(
    ui: &Ui,
    panel: &PanelContext<'_>,
    lens: Lens,
    action: &Action,
    color: Color32,
) {
    let stroke = Stroke::new(1.5, color);
    let ends = match action {
        Action::Capsule(capsule) => Some([capsule.start, capsule.end]),
        other => other.focus().map(|focus| [focus; 2]),
    };
    if let (Some(ends), Some([inner, outer])) = (ends, action.radii()) {
        for (radius, opacity) in [(outer, 0.07), (inner, 0.14)] {
            ui.painter().extend(
                capsule(lens, ends, radius)
                    .map(|it| Shape::convex_polygon(it, color.gamma_multiply(opacity), stroke)),
            );
        }
    }
    match action {
        Action::Projectile(ball) => {
            ui.painter().extend(
                capsule(lens, [ball.target; 2], ball.radius)
                    .map(|it| Shape::closed_line(it, stroke)),
            );
        }
        Action::Triangle(blade) => {
            if let Some(corners) = lens.project_all([blade.a, blade.b, blade.c]) {
                ui.painter().add(Shape::convex_polygon(
                    corners.clone(),
                    color.gamma_multiply(0.14),
                    Stroke::NONE,
                ));
                for side in 0..3 {
                    ui.painter().line_segment([corners[side], corners[(side + 1) % 3]], stroke);
                }
            }
        }
        Action::Wind(wind) => streaks(ui, panel, lens, wind.direction, 0.0, color),
        Action::ShockWave(_)
        | Action::Capsule(_)
        | Action::Impulse(_)
        | Action::Shear(_)
        | Action::ImpactSpread(_)
        | Action::Crash(_)
        | Action::Weapon(_) => {}
    }
}

/// The outline on screen of all that is within `radius` of the segment between `ends`.
fn capsule(lens: Lens, ends: [DVec3; 2], radius: f64) -> Option<Vec<Pos2>> {
    const STEPS: u8 = 24;
    let ends = [lens.project(ends[0])?, lens.project(ends[1])?];
    let start = (ends[1].0 - ends[0].0).angle() + std::f32::consts::FRAC_PI_2;
    let mut points: Vec<Pos2> = Vec::new();
    for (half, (center, scale)) in (0_u8..).zip(ends) {
        for step in 0..STEPS + u8::from(ends[0].0 != ends[1].0) {
            let angle = start
                + std::f32::consts::PI * (f32::from(half) + f32::from(step) / f32::from(STEPS));
            points.push(center + egui::Vec2::angled(angle) * radius as f32 * scale);
        }
    }
    (radius > 0.0).then_some(points)
}

/// A hit as it lands. `progress` goes from 0 to 1.
fn flash(ui: &Ui, panel: &PanelContext<'_>, lens: Lens, action: &Action, progress: f32) {
    let fading = FLASH.gamma_multiply((1.0 - progress).powi(2));
    heading(ui, lens, action, fading);
    let Action::ShockWave(wave) = action else { return outline(ui, panel, lens, action, fading) };
    let Some((center, scale)) = lens.project(wave.center) else { return };
    let radius = wave.outer_radius as f32 * scale * (1.0 - 0.7 * (1.0 - progress).powi(4));

    const RAYS: u16 = 48;
    let mut glow = egui::Mesh::default();
    glow.colored_vertex(center, fading);
    for ray in 0..RAYS {
        let angle = std::f32::consts::TAU * f32::from(ray) / f32::from(RAYS);
        glow.colored_vertex(
            center + vec2(angle.cos(), angle.sin()) * radius,
            fading.gamma_multiply(0.08),
        );
        glow.add_triangle(0, u32::from(ray) + 1, u32::from((ray + 1) % RAYS) + 1);
    }
    ui.painter().add(glow);
    ui.painter().circle_stroke(center, radius, Stroke::new(2.0, fading));
}

/// Dashes that drift through the asset's bounds, by `travelled` metres.
fn streaks(
    ui: &Ui,
    panel: &PanelContext<'_>,
    lens: Lens,
    direction: DVec3,
    travelled: f64,
    color: Color32,
) {
    let Some(run) = &panel.preview.shown else { return };
    let bounds = run.asset.bounds();
    let (direction, reach) = (direction.normalize_or_zero(), bounds.size().length());
    for streak in 0..36_u8 {
        // Multiples of these numbers fill a box evenly.
        let spread = (glam::dvec3(0.819, 0.671, 0.55) * f64::from(streak)).fract();
        let phase = (f64::from(streak) * 0.382 + travelled / reach).fract();
        let head = bounds.min + bounds.size() * spread + direction * reach * (phase - 0.5) * 1.4;
        if let (Some((from, _)), Some((to, _))) =
            (lens.project(head - direction * reach * 0.1), lens.project(head))
        {
            let opacity = (phase * std::f64::consts::PI).sin() as f32 * 0.45;
            ui.painter().line_segment([from, to], Stroke::new(1.2, color.gamma_multiply(opacity)));
        }
    }
}
