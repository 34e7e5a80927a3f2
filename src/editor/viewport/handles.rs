//! The grips that gizmos are made of. Each is drawn over the 3D view, and gives its new value while
//! it is dragged.

use std::f64::consts::TAU;

use blastlab_core::figures::rounded;
use blastlab_geometry::{Plane, Ray};
use egui::{
    Color32, CursorIcon, Id, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, vec2,
};
use glam::DVec3;

use super::Lens;
use crate::editor::{
    theme::{AXIS_COLORS, palette},
    widgets::Tag,
};

/// In points on screen.
const ARROW_LENGTH: f32 = 64.0;
const AIM_LENGTH: f32 = 96.0;
const KNOB_RADIUS: f32 = 5.0;
/// How near the pointer must come.
const REACH: f32 = 9.0;

/// The steps that dragged values are rounded to.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    metres: f64,
    degrees: f64,
}

impl Steps {
    /// Without snapping they are only as coarse as keeps files readable.
    pub fn of(grid_step: f64, snaps: bool) -> Self {
        match snaps {
            true => Self { metres: grid_step / 10.0, degrees: 15.0 },
            false => Self { metres: grid_step / 1000.0, degrees: 0.5 },
        }
    }

    pub fn length(self, metres: f64) -> f64 {
        rounded((metres / self.metres).round() * self.metres, 9) + 0.0
    }

    fn angle(self, degrees: f64) -> f64 {
        (degrees / self.degrees).round() * self.degrees + 0.0
    }
}

/// A grip that is being dragged.
struct Drag<T> {
    /// Its value when it was taken.
    start: T,
    /// Through where the grip was then, and through where the pointer has carried it to.
    rays: [Ray; 2],
}

pub(super) struct Handles<'a> {
    pub ui: &'a Ui,
    pub lens: Lens,
    pub steps: Steps,
    /// Tells the grips of one thing from those of another.
    pub id: Id,
}

impl Handles<'_> {
    /// A grip that stands for the place `at` and is taken within `area`.
    fn grip<T: Copy + Send + Sync + 'static>(
        &self,
        name: &str,
        (at, area): (Pos2, Rect),
        value: T,
    ) -> (Response, Option<Drag<T>>) {
        let response = self.ui.interact(area, self.id.with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        let (origin, pointer) =
            self.ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if response.drag_started() {
            self.ui.data_mut(|data| data.insert_temp(response.id, (value, at)));
        }
        let taken = self.ui.data(|data| data.get_temp::<(T, Pos2)>(response.id));
        let drag = match (taken, origin, pointer) {
            (Some((start, at)), Some(origin), Some(pointer))
                if response.dragged_by(egui::PointerButton::Primary) =>
            {
                Some(Drag {
                    start,
                    rays: [at, at + (pointer - origin)].map(|it| self.lens.ray_through(it)),
                })
            }
            _ => None,
        };
        let cursor = if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab };
        (response.on_hover_and_drag_cursor(cursor), drag)
    }

    fn knob<T: Copy + Send + Sync + 'static>(
        &self,
        name: &str,
        at: Pos2,
        value: T,
        reading: &str,
    ) -> Option<Drag<T>> {
        let (response, drag) = self.grip(name, (at, Rect::from_pos(at).expand(REACH)), value);
        let (palette, is_lit) = (palette(self.ui), response.hovered() || drag.is_some());
        let fill = if is_lit { Color32::WHITE } else { palette.accent };
        self.ui.painter().circle(
            at,
            KNOB_RADIUS + f32::from(is_lit),
            fill,
            Stroke::new(1.5, palette.bar),
        );
        if is_lit {
            self.tell(at, format!("{name} {reading}"));
        }
        drag
    }

    fn tell(&self, at: Pos2, text: String) {
        Tag::centered(self.ui, at - vec2(0.0, 22.0), text.trim().to_owned()).paint(self.ui, &[]);
    }

    /// Where `ray` meets the plane through `point` that faces the camera.
    fn in_view_plane(&self, point: DVec3, ray: Ray) -> Option<DVec3> {
        Some(ray.at(Plane::through(point, self.lens.camera.axes()[2]).crossing(ray)?))
    }

    /// Only what has moved is rounded, so that a snap does not lift a point off its surface.
    fn tidy(&self, start: DVec3, moved: DVec3) -> DVec3 {
        let has_moved = (moved - start).abs().cmpgt(DVec3::splat(1e-6));
        DVec3::select(has_moved, moved.map(|it| self.steps.length(it)), start)
    }

    /// An arrow from `point` along `axis`. It gives how far along that axis the point is taken.
    pub fn arrow(&self, name: &str, point: DVec3, axis: DVec3, color: Color32) -> Option<f64> {
        let (foot, scale) = self.lens.project(point)?;
        let (tip, _) = self.lens.project(point + axis * f64::from(ARROW_LENGTH / scale))?;
        // Seen end on, it cannot be aimed.
        let way = Some(tip - foot).filter(|it| it.length() > ARROW_LENGTH / 4.0)?;
        let pointer = self.ui.input(|input| input.pointer.latest_pos());
        let nearest =
            pointer.map(|it| foot + way * ((it - foot).dot(way) / way.length_sq()).clamp(0.3, 1.0));
        let near = nearest.filter(|it| pointer.is_some_and(|pointer| it.distance(pointer) < REACH));
        let area = Rect::from_pos(near.unwrap_or(tip)).expand(REACH);
        let (response, drag) = self.grip(name, (foot, area), point);

        let is_lit = response.hovered() || drag.is_some();
        let (color, ahead) = (if is_lit { Color32::WHITE } else { color }, way.normalized());
        let head = vec![
            tip + ahead * 6.0,
            tip - ahead * 7.0 + ahead.rot90() * 5.0,
            tip - ahead * 7.0 - ahead.rot90() * 5.0,
        ];
        let (shaft, edge) = ([foot + ahead * 12.0, tip], palette(self.ui).bar.gamma_multiply(0.6));
        self.ui.painter().line_segment(shaft, Stroke::new(4.0, edge));
        self.ui.painter().line_segment(shaft, Stroke::new(2.2, color));
        self.ui.painter().add(Shape::convex_polygon(head, color, Stroke::new(0.8, edge)));
        if is_lit {
            self.tell(tip, name.to_owned());
        }

        let Drag { start, rays } = drag?;
        let facing = rays[0].direction.reject_from(axis).try_normalize()?;
        let [from, to] = rays.map(|ray| Some(ray.at(Plane::through(start, facing).crossing(ray)?)));
        Some(self.steps.length((start + to? - from?).dot(axis)))
    }

    /// A ring that slides over what `surface` finds under it. One that is far from any surface
    /// goes across the view.
    pub fn slider(
        &self,
        name: &str,
        point: DVec3,
        surface: &dyn Fn(Ray) -> Option<DVec3>,
    ) -> (Option<Response>, Option<DVec3>) {
        /// In points on screen.
        const MOST_LIFT: f32 = 60.0;
        let Some((at, scale)) = self.lens.project(point) else { return (None, None) };
        let (response, drag) = self.grip(name, (at, Rect::from_pos(at).expand(REACH + 2.0)), point);
        if response.hovered() || drag.is_some() {
            self.ui.painter().circle_stroke(at, REACH + 2.0, Stroke::new(2.0, Color32::WHITE));
        }
        let moved = drag.and_then(|Drag { start, rays }| {
            // It keeps its distance from the surface, as a charge that stands before a wall does.
            let lift = surface(rays[0]).map(|it| start - it);
            let lift = lift.filter(|it| it.length() < f64::from(MOST_LIFT / scale));
            let on_surface = lift.and_then(|lift| Some(surface(rays[1])? + lift));
            Some(self.tidy(start, on_surface.or_else(|| self.in_view_plane(start, rays[1]))?))
        });
        (Some(response), moved)
    }

    /// An arrow along each axis.
    pub fn arrows(&self, point: DVec3) -> Option<DVec3> {
        let mut moved = None;
        for (axis, name) in ["Move along X", "Move along Y", "Move along Z"].into_iter().enumerate()
        {
            if let Some(place) = self.arrow(name, point, DVec3::AXES[axis], AXIS_COLORS[axis]) {
                moved.insert(point)[axis] = place;
            }
        }
        moved
    }

    /// A knob that goes across the view.
    pub fn corner(&self, name: &str, point: DVec3) -> Option<DVec3> {
        let Drag { start, rays } = self.knob(name, self.lens.project(point)?.0, point, "")?;
        Some(self.tidy(start, self.in_view_plane(start, rays[1])?))
    }

    /// A knob on the rim of a ball, at an `angle` on screen.
    pub fn radius(&self, name: &str, center: DVec3, radius: f64, angle: f32) -> Option<f64> {
        /// So that it can be taken even where the ball is a speck.
        const LEAST_APART: f32 = 20.0;
        let (middle, scale) = self.lens.project(center)?;
        let apart = (radius as f32 * scale).max(LEAST_APART);
        let drag =
            self.knob(name, middle + Vec2::angled(angle) * apart, radius, &format!("{radius} m"))?;
        let [from, to] =
            drag.rays.map(|ray| Some(self.in_view_plane(center, ray)?.distance(center)));
        Some(self.steps.length(drag.start + to? - from?).max(0.0))
    }

    /// An arrow that points at `tip`, with a knob at its tail that goes round it on a ball.
    pub fn aim(&self, tip: DVec3, direction: DVec3) -> Option<DVec3> {
        let (head, scale) = self.lens.project(tip)?;
        let (length, from) = (f64::from(AIM_LENGTH / scale), -direction.try_normalize()?);
        let (tail, _) = self.lens.project(tip + from * length)?;
        // One that comes straight from the camera would have its knob under the ring.
        let aside = Some(tail - head).filter(|it| it.length() > 1.0).unwrap_or(vec2(-1.0, -1.0));
        let knob = head + aside.normalized() * aside.length().max(2.6 * REACH);
        let (accent, ahead) = (palette(self.ui).accent, -aside.normalized());
        let neck = head - ahead * (REACH + 10.0);
        let barbs = [neck + ahead * 9.0, neck + ahead.rot90() * 4.5, neck - ahead.rot90() * 4.5];
        self.ui.painter().line_segment([knob, neck], Stroke::new(1.5, accent));
        self.ui.painter().add(Shape::convex_polygon(barbs.into(), accent, Stroke::NONE));
        let [heading, rise] =
            [from.x.atan2(-from.y), from.z.asin()].map(|it| it.to_degrees().round() + 0.0);
        let drag = self.knob("Aim", knob, from, &format!("from {heading}°, {rise}° up"))?;

        let [was, now] = drag.rays.map(|ray| self.in_view_plane(tip, ray));
        let back = self.lens.camera.axes()[2];
        let across = (drag.start.reject_from(back) + (now? - was?) / length).clamp_length_max(1.0);
        let from = across
            + back * (1.0 - across.length_squared()).max(0.0).sqrt().copysign(drag.start.dot(back));
        let [heading, rise] = [from.x.atan2(-from.y), from.z.clamp(-1.0, 1.0).asin()]
            .map(|it| self.steps.angle(it.to_degrees()).to_radians());
        let way = DVec3::new(-heading.sin() * rise.cos(), heading.cos() * rise.cos(), -rise.sin());
        Some((way * 1e4).round() / 1e4 + 0.0)
    }

    /// A knob on a ring round `center`, which passes through `center + spokes[0]` at 0° and
    /// `center + spokes[1]` at 90°.
    pub fn dial(&self, name: &str, center: DVec3, spokes: [DVec3; 2], degrees: f64) -> Option<f64> {
        let rim = |radians: f64| center + spokes[0] * radians.cos() + spokes[1] * radians.sin();
        let ring = self.lens.project_all((0..72).map(|it| rim(TAU * f64::from(it) / 72.0)))?;
        self.ui.painter().add(Shape::closed_line(ring, Stroke::new(1.2, palette(self.ui).accent)));
        let (at, _) = self.lens.project(rim(degrees.to_radians()))?;
        let ray = self.knob(name, at, (), &format!("{degrees}°"))?.rays[1];
        // By the nearest point of the ring, which works even where that is seen edge-on.
        let gap = |degrees: &f64| {
            (rim(degrees.to_radians()) - ray.origin).reject_from(ray.direction).length()
        };
        let nearest =
            (-359..=360).map(|it| f64::from(it) / 2.0).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        Some(self.steps.angle(nearest))
    }
}
