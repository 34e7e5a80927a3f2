//! Draws the forces over the 3D view.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use blastlab_core::document::{Action, Force};
use blastlab_geometry::Bounds;
use blastlab_runtime::{Bullet, ShockWave, Tick};
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};
use glam::DVec3;

use super::lens::{DrawnScene, Lens};
use crate::editor::{shell::PanelContext, theme::palette, widgets};

/// How long a hit stays lit after it lands, in seconds.
const AFTERGLOW: f64 = 0.4;
/// With more forces than this, only those that are due soon get a marker.
const MOST_MARKERS: usize = 8;
/// In seconds.
const SOON: f64 = 0.35;
/// How long a bullet's tracer shows, in seconds. The rounds of a burst must not run together.
const TRACER_TIME: f64 = 0.15;
/// The longest tracer, in metres.
const TRACER_LENGTH: f64 = 2.5;
const MARKER_RADIUS: f32 = 10.0;
const FLASH_COLOR: Color32 = Color32::from_rgb(255, 176, 72);

pub(super) struct ForcePainter<'a> {
    ui: &'a Ui,
    lens: Lens,
    /// Wind is drawn blowing through these bounds.
    asset_bounds: Bounds,
}

impl<'a> ForcePainter<'a> {
    pub fn new(ui: &'a Ui, scene: &DrawnScene) -> Self {
        Self { ui, lens: scene.lens, asset_bounds: scene.picture.bounds() }
    }

    /// If the selected force `has_gizmo`, that shows its direction.
    pub fn show_scenario(&self, panel: &PanelContext<'_>, is_playing: bool, has_gizmo: bool) {
        let palette = palette(self.ui);
        let forces = &panel.scenario().forces;
        // Markers show what is still to come, and leave the picture of the outcome clear until the
        // pointer comes to take one.
        let shows_all_markers = self.ui.rect_contains_pointer(self.lens.rect) && !is_playing;

        for (position, force) in
            forces.iter().enumerate().filter(|(_, force)| force.flaws().is_empty())
        {
            let age = panel.now.seconds() - Tick::of_event(force.time).seconds();
            let action = force.action_with(panel.weapons());
            if !force.muted {
                for time in force.round_times(panel.weapons()) {
                    self.in_action(&action, panel.now.seconds() - Tick::of_event(time).seconds());
                }
            }

            let is_selected = panel.selected_force() == Some(position);
            if is_selected {
                self.outline(&action, if force.muted { palette.weak } else { palette.accent });
                if !has_gizmo {
                    self.direction_arrow(&action, palette.accent);
                }
            }

            let is_due = age < 0.0 && (forces.len() <= MOST_MARKERS || age > -SOON);
            if (is_selected || shows_all_markers || is_due)
                && let Some(center) = marker_place(force, self.lens)
            {
                let opacity = if age < 0.0 || is_selected { 0.85 } else { 0.5 };
                self.ui.painter().circle_filled(
                    center,
                    MARKER_RADIUS,
                    palette.bar.gamma_multiply(opacity),
                );
                let color = if is_selected { palette.accent } else { palette.text };
                widgets::paint_icon(
                    self.ui,
                    Rect::from_pos(center),
                    panel.icon_of(force),
                    12.0,
                    color,
                );
            }
        }
    }

    /// Draws an action while it happens, `age` seconds after its start.
    fn in_action(&self, action: &Action, age: f64) {
        match action {
            Action::Wind(wind) if (0.0..wind.duration).contains(&age) => {
                self.streaks(wind.direction, age * wind.speed / 4.0, palette(self.ui).text);
            }
            // A projectile is in the picture itself.
            Action::Wind(_) | Action::Projectile(_) => {}
            Action::Bullet(bullet) => self.tracers(bullet, age),
            Action::Shell(shell) if (0.0..AFTERGLOW).contains(&age) => {
                self.tracers(&shell.bullet(), age);
                self.fireball(&shell.blast_at(shell.point), (age / AFTERGLOW) as f32);
            }
            _ if (0.0..AFTERGLOW).contains(&age) => self.flash(action, (age / AFTERGLOW) as f32),
            _ => {}
        }
    }

    /// Draws the way that an action goes, if it has a place and a direction.
    fn direction_arrow(&self, action: &Action, color: Color32) {
        const LENGTH: f32 = 70.0;
        let (Some(tip), Some(direction)) = (action.focus(), action.direction()) else { return };
        let Some((head, scale)) = self.lens.project_with_scale(tip) else { return };
        if let Some(tail) =
            self.lens.project(tip - direction.normalize_or_zero() * f64::from(LENGTH / scale))
        {
            self.ui.painter().arrow(tail, head - tail, Stroke::new(1.5, color));
        }
    }

    /// Draws the reach of an action.
    pub fn outline(&self, action: &Action, color: Color32) {
        let painter = self.ui.painter();
        let stroke = Stroke::new(1.5, color);
        let segment = match action {
            Action::Capsule(capsule) => Some([capsule.start, capsule.end]),
            _ => action.focus().map(|focus| [focus; 2]),
        };
        if let (Some(segment), Some([inner, outer])) = (segment, action.radii()) {
            for (radius, opacity) in [(outer, 0.07), (inner, 0.14)] {
                if let Some(points) = capsule_outline(self.lens, segment, radius) {
                    painter.add(Shape::convex_polygon(
                        points,
                        color.gamma_multiply(opacity),
                        stroke,
                    ));
                }
            }
        }

        match action {
            Action::Projectile(ball) => {
                if let Some(points) = capsule_outline(self.lens, [ball.target; 2], ball.radius) {
                    painter.add(Shape::closed_line(points, stroke));
                }
            }
            Action::Triangle(blade) => {
                let Some(corners) = self.lens.project_all([blade.a, blade.b, blade.c]) else {
                    return;
                };
                painter.add(Shape::convex_polygon(
                    corners.clone(),
                    color.gamma_multiply(0.14),
                    Stroke::NONE,
                ));
                for side in 0..3 {
                    painter.line_segment([corners[side], corners[(side + 1) % 3]], stroke);
                }
            }
            Action::Wind(wind) => self.streaks(wind.direction, 0.0, color),
            Action::Bullet(bullet) => {
                for place in pellet_places(bullet).filter_map(|place| self.lens.project(place)) {
                    painter.circle(place, 3.0, color.gamma_multiply(0.3), stroke);
                }
            }
            Action::ShockWave(_)
            | Action::Capsule(_)
            | Action::Impulse(_)
            | Action::Shear(_)
            | Action::ImpactSpread(_)
            | Action::Shell(_)
            | Action::Crash(_)
            | Action::Weapon(_) => {}
        }
    }

    /// Draws a hit as it lands. `progress` goes from 0 to 1.
    fn flash(&self, action: &Action, progress: f32) {
        if let Action::ShockWave(wave) = action {
            self.fireball(wave, progress);
        } else {
            self.direction_arrow(action, flash_color(progress));
            self.outline(action, flash_color(progress));
        }
    }

    /// Draws a streak and a spark for each pellet, `age` seconds after the shot.
    fn tracers(&self, bullet: &Bullet, age: f64) {
        if !(0.0..TRACER_TIME).contains(&age) {
            return;
        }
        let progress = age / TRACER_TIME;
        let color = flash_color(progress as f32);
        let length = TRACER_LENGTH.min(bullet.distance) * (1.0 - progress);
        for place in pellet_places(bullet) {
            let Some(head) = self.lens.project(place) else { continue };
            if let Some(tail) = self.lens.project(place.move_towards(bullet.muzzle(), length)) {
                self.ui.painter().line_segment([tail, head], Stroke::new(1.8, color));
            }
            self.ui.painter().circle_filled(head, 3.0 + 5.0 * progress as f32, color);
        }
    }

    /// Draws an explosion as it spreads. `progress` goes from 0 to 1.
    fn fireball(&self, wave: &ShockWave, progress: f32) {
        const RAYS: u16 = 48;

        let color = flash_color(progress);
        let Some((center, scale)) = self.lens.project_with_scale(wave.center) else { return };
        let radius = wave.outer_radius as f32 * scale * (1.0 - 0.7 * (1.0 - progress).powi(4));

        // A fan of triangles that fades towards its rim.
        let mut glow = egui::Mesh::default();
        glow.colored_vertex(center, color);
        for ray in 0..RAYS {
            let angle = TAU * f32::from(ray) / f32::from(RAYS);
            glow.colored_vertex(
                center + vec2(angle.cos(), angle.sin()) * radius,
                color.gamma_multiply(0.08),
            );
            glow.add_triangle(0, u32::from(ray) + 1, u32::from((ray + 1) % RAYS) + 1);
        }
        self.ui.painter().add(glow);
        self.ui.painter().circle_stroke(center, radius, Stroke::new(2.0, color));
    }

    /// Draws dashes that have drifted through the asset's bounds by `travelled` metres.
    fn streaks(&self, direction: DVec3, travelled: f64, color: Color32) {
        let bounds = self.asset_bounds;
        let direction = direction.normalize_or_zero();
        let reach = bounds.size().length();
        for streak in 0..36_u8 {
            // Multiples of these numbers fill a box evenly.
            let spread = (glam::dvec3(0.819, 0.671, 0.55) * f64::from(streak)).fract();
            let phase = (f64::from(streak) * 0.382 + travelled / reach).fract();
            let head =
                bounds.min + bounds.size() * spread + direction * reach * (phase - 0.5) * 1.4;
            let tail = head - direction * reach * 0.1;
            if let (Some(from), Some(to)) = (self.lens.project(tail), self.lens.project(head)) {
                let opacity = (phase * std::f64::consts::PI).sin() as f32 * 0.45;
                self.ui
                    .painter()
                    .line_segment([from, to], Stroke::new(1.2, color.gamma_multiply(opacity)));
            }
        }
    }
}

/// The colour of a hit that has faded by `progress`, from 0 to 1.
fn flash_color(progress: f32) -> Color32 {
    FLASH_COLOR.gamma_multiply((1.0 - progress).powi(2))
}

/// Where each pellet is when it has flown as far as the point that is aimed at.
fn pellet_places(bullet: &Bullet) -> impl Iterator<Item = DVec3> {
    let directions = bullet.pellet_directions().into_iter();
    directions.map(|direction| bullet.muzzle() + direction * bullet.distance)
}

fn marker_place(force: &Force, lens: Lens) -> Option<Pos2> {
    lens.project(force.action.focus()?)
}

/// The position of the force whose marker is under `pointer`. Of several, the last is drawn on top.
pub(super) fn marker_at(forces: &[Force], lens: Lens, pointer: Pos2) -> Option<usize> {
    let is_pointed = |place: Pos2| place.distance(pointer) <= MARKER_RADIUS + 2.0;
    forces.iter().rposition(|force| marker_place(force, lens).is_some_and(is_pointed))
}

/// The outline on screen of all that is within `radius` of the segment: half a circle round each end.
fn capsule_outline(lens: Lens, [start, end]: [DVec3; 2], radius: f64) -> Option<Vec<Pos2>> {
    const STEPS: u8 = 24;

    if radius <= 0.0 {
        return None;
    }
    let (start, start_scale) = lens.project_with_scale(start)?;
    let (end, end_scale) = lens.project_with_scale(end)?;
    let first_angle = (end - start).angle() + FRAC_PI_2;
    // Where the ends coincide, each half's last point would be the other's first.
    let steps = if start == end { STEPS } else { STEPS + 1 };

    let mut points = Vec::new();
    let mut add_half_circle = |center: Pos2, scale: f32, half_turns: f32| {
        for step in 0..steps {
            let angle = first_angle + PI * (half_turns + f32::from(step) / f32::from(STEPS));
            points.push(center + egui::Vec2::angled(angle) * radius as f32 * scale);
        }
    };
    add_half_circle(start, start_scale, 0.0);
    add_half_circle(end, end_scale, 1.0);
    Some(points)
}
