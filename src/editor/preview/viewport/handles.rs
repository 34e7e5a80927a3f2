//! The grips that gizmos are made of. Each is drawn over the 3D view, and returns its new value while
//! it is dragged.

use std::f64::consts::TAU;

use blastlab_core::figures::rounded;
use blastlab_geometry::{Plane, Ray};
use egui::{
    Color32, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    Vec2, WidgetInfo, vec2,
};
use glam::DVec3;

use super::lens::Lens;
use crate::editor::{
    theme::{self, palette},
    widgets::ViewportLabel,
};

// Sizes on screen, in points.
const ARROW_LENGTH: f32 = 64.0;
const AIM_LENGTH: f32 = 96.0;
const KNOB_RADIUS: f32 = 5.0;
/// How near the pointer must come to a grip.
const REACH: f32 = 9.0;

/// The steps that dragged values are rounded to.
#[derive(Clone, Copy)]
pub(super) struct DragSteps {
    metres: f64,
    degrees: f64,
}

impl DragSteps {
    /// Without snapping the steps are only as coarse as keeps files readable.
    pub fn new(grid_step: f64, snaps: bool) -> Self {
        if snaps {
            Self { metres: grid_step / 10.0, degrees: 15.0 }
        } else {
            Self { metres: grid_step / 1000.0, degrees: 0.5 }
        }
    }

    // In both of these, adding 0 turns -0 into 0.
    pub fn round_length(self, metres: f64) -> f64 {
        rounded((metres / self.metres).round() * self.metres, 9) + 0.0
    }

    fn round_angle(self, degrees: f64) -> f64 {
        (degrees / self.degrees).round() * self.degrees + 0.0
    }
}

/// A grip that is being dragged.
struct Drag<T> {
    /// The grip's value when it was taken.
    start: T,
    /// The ray through where the grip was then.
    first_ray: Ray,
    /// The ray through where the pointer has carried the grip to.
    ray: Ray,
}

pub(super) struct RingGrip {
    pub response: Response,
    /// Where the ring is while it is dragged.
    pub moved_to: Option<DVec3>,
}

pub(super) struct Handles<'a> {
    pub ui: &'a Ui,
    pub lens: Lens,
    pub steps: DragSteps,
    /// Tells the grips of one thing from those of another.
    pub id: Id,
}

impl Handles<'_> {
    /// An invisible grip that stands for the place `anchor`, and is taken within `area`.
    fn grip<T: Copy + Send + Sync + 'static>(
        &self,
        name: &str,
        anchor: Pos2,
        area: Rect,
        value: T,
    ) -> (Response, Option<Drag<T>>) {
        let response = self.ui.interact(area, self.id.with(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if response.drag_started() {
            self.ui.data_mut(|data| data.insert_temp(response.id, (value, anchor)));
        }
        let drag = self.drag_of(&response);
        let cursor = if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab };
        (response.on_hover_and_drag_cursor(cursor), drag)
    }

    fn drag_of<T: Copy + 'static>(&self, grip: &Response) -> Option<Drag<T>> {
        if !grip.dragged_by(PointerButton::Primary) {
            return None;
        }
        let (start, anchor) = self.ui.data(|data| data.get_temp::<(T, Pos2)>(grip.id))?;
        let way = self
            .ui
            .input(|input| Some(input.pointer.latest_pos()? - input.pointer.press_origin()?))?;
        Some(Drag {
            start,
            first_ray: self.lens.ray_through(anchor),
            ray: self.lens.ray_through(anchor + way),
        })
    }

    /// A round grip. While it is lit, `value_text` is shown after its name.
    fn knob<T: Copy + Send + Sync + 'static>(
        &self,
        name: &str,
        center: Pos2,
        value: T,
        value_text: &str,
    ) -> Option<Drag<T>> {
        let (response, drag) = self.grip(name, center, Rect::from_pos(center).expand(REACH), value);
        let palette = palette(self.ui);
        let edge = Stroke::new(1.5, palette.bar);
        if response.hovered() || drag.is_some() {
            self.ui.painter().circle(center, KNOB_RADIUS + 1.0, Color32::WHITE, edge);
            self.tag_above(center, format!("{name} {value_text}").trim());
        } else {
            self.ui.painter().circle(center, KNOB_RADIUS, palette.accent, edge);
        }
        drag
    }

    fn tag_above(&self, place: Pos2, text: &str) {
        ViewportLabel::centered(self.ui, place - vec2(0.0, 22.0), text.to_owned())
            .paint(self.ui, &[]);
    }

    /// Where `ray` meets the plane through `point` that faces the camera.
    fn in_view_plane(&self, point: DVec3, ray: Ray) -> Option<DVec3> {
        Some(ray.at(Plane::through(point, self.lens.backward()).crossing(ray)?))
    }

    /// Rounds only the coordinates that have moved, so that a snap does not lift a point off its surface.
    fn round_moved(&self, start: DVec3, moved: DVec3) -> DVec3 {
        let has_moved = (moved - start).abs().cmpgt(DVec3::splat(1e-6));
        DVec3::select(has_moved, moved.map(|coordinate| self.steps.round_length(coordinate)), start)
    }

    /// An arrow from `point` along `axis`. Returns the dragged point's coordinate on that axis.
    pub fn arrow(&self, name: &str, point: DVec3, axis: DVec3, color: Color32) -> Option<f64> {
        let (foot, scale) = self.lens.project_with_scale(point)?;
        let tip = self.lens.project(point + axis * f64::from(ARROW_LENGTH / scale))?;
        // An arrow that is seen end on cannot be dragged along.
        if foot.distance(tip) <= ARROW_LENGTH / 4.0 {
            return None;
        }

        // A grip is a square, so it is put on the shaft where the pointer is.
        let taken_at = self.pointed_on_shaft(foot, tip).unwrap_or(tip);
        let (response, drag) = self.grip(name, foot, Rect::from_pos(taken_at).expand(REACH), point);
        let is_lit = response.hovered() || drag.is_some();
        self.paint_arrow(foot, tip, if is_lit { Color32::WHITE } else { color });
        if is_lit {
            self.tag_above(tip, name);
        }

        // The drag is measured in the plane through the axis that is turned most to the camera.
        let Drag { start, first_ray, ray } = drag?;
        let plane = Plane::through(start, first_ray.direction.reject_from(axis).try_normalize()?);
        let from = first_ray.at(plane.crossing(first_ray)?);
        let to = ray.at(plane.crossing(ray)?);
        Some(self.steps.round_length((start + to - from).dot(axis)))
    }

    /// The point of an arrow's shaft that the pointer is in reach of. The foot is left to the ring there.
    fn pointed_on_shaft(&self, foot: Pos2, tip: Pos2) -> Option<Pos2> {
        let pointer = self.ui.input(|input| input.pointer.latest_pos())?;
        let shaft = tip - foot;
        let nearest =
            foot + shaft * ((pointer - foot).dot(shaft) / shaft.length_sq()).clamp(0.3, 1.0);
        if nearest.distance(pointer) < REACH { Some(nearest) } else { None }
    }

    fn paint_arrow(&self, foot: Pos2, tip: Pos2, color: Color32) {
        let ahead = (tip - foot).normalized();
        let neck = tip - ahead * 7.0;
        let head = vec![tip + ahead * 6.0, neck + ahead.rot90() * 5.0, neck - ahead.rot90() * 5.0];
        let shaft = [foot + ahead * 12.0, tip];
        let edge = palette(self.ui).bar.gamma_multiply(0.6);

        let painter = self.ui.painter();
        painter.line_segment(shaft, Stroke::new(4.0, edge));
        painter.line_segment(shaft, Stroke::new(2.2, color));
        painter.add(Shape::convex_polygon(head, color, Stroke::new(0.8, edge)));
    }

    /// An arrow along each axis.
    pub fn arrows(&self, point: DVec3) -> Option<DVec3> {
        let mut moved = None;
        for (axis, name) in ["Move along X", "Move along Y", "Move along Z"].into_iter().enumerate()
        {
            if let Some(coordinate) =
                self.arrow(name, point, DVec3::AXES[axis], theme::AXIS_COLORS[axis])
            {
                moved.insert(point)[axis] = coordinate;
            }
        }
        moved
    }

    /// A ring that slides over what `surface` finds under it. A ring that is far from any surface goes
    /// across the view. Returns `None` if `point` is behind the camera.
    pub fn ring(
        &self,
        name: &str,
        point: DVec3,
        surface: &dyn Fn(Ray) -> Option<DVec3>,
    ) -> Option<RingGrip> {
        /// How far from a surface the ring still slides over it, in points on screen.
        const MOST_LIFT: f32 = 60.0;

        let (center, scale) = self.lens.project_with_scale(point)?;
        let (response, drag) =
            self.grip(name, center, Rect::from_pos(center).expand(REACH + 2.0), point);
        if response.hovered() || drag.is_some() {
            self.ui.painter().circle_stroke(center, REACH + 2.0, Stroke::new(2.0, Color32::WHITE));
        }

        let moved_to = drag.and_then(|Drag { start, first_ray, ray }| {
            // The ring keeps its distance from the surface, as a charge that stands before a wall does.
            let lift = surface(first_ray).map(|under| start - under);
            let lift = lift.filter(|lift| lift.length() < f64::from(MOST_LIFT / scale));
            let over_surface = lift.and_then(|lift| Some(surface(ray)? + lift));
            Some(self.round_moved(start, over_surface.or_else(|| self.in_view_plane(start, ray))?))
        });
        Some(RingGrip { response, moved_to })
    }

    /// A knob that goes across the view.
    pub fn corner(&self, name: &str, point: DVec3) -> Option<DVec3> {
        let Drag { start, ray, .. } = self.knob(name, self.lens.project(point)?, point, "")?;
        Some(self.round_moved(start, self.in_view_plane(start, ray)?))
    }

    /// A knob on the rim of a ball, at an `angle` on screen.
    pub fn radius(&self, name: &str, center: DVec3, radius: f64, angle: f32) -> Option<f64> {
        /// The knob stays this many points from the middle, so that it can be taken where the ball is a speck.
        const LEAST_DISTANCE: f32 = 20.0;

        let (middle, scale) = self.lens.project_with_scale(center)?;
        let place = middle + Vec2::angled(angle) * (radius as f32 * scale).max(LEAST_DISTANCE);
        let drag = self.knob(name, place, radius, &format!("{radius} m"))?;
        let from = self.in_view_plane(center, drag.first_ray)?.distance(center);
        let to = self.in_view_plane(center, drag.ray)?.distance(center);
        Some(self.steps.round_length(drag.start + to - from).max(0.0))
    }

    /// An arrow that points at `tip`, with a knob at its tail that goes round the tip on a ball.
    pub fn aim(&self, tip: DVec3, direction: DVec3) -> Option<DVec3> {
        let (head, scale) = self.lens.project_with_scale(tip)?;
        let length = f64::from(AIM_LENGTH / scale);
        let to_tail = -direction.try_normalize()?;
        let tail = self.lens.project(tip + to_tail * length)?;
        let knob = self.paint_aim(head, tail);
        let [heading, rise] = heading_and_rise(to_tail).map(|degrees| degrees.round() + 0.0);
        let drag = self.knob("Aim", knob, to_tail, &format!("from {heading}°, {rise}° up"))?;

        // The tail moves across the view with the pointer, and stays on its half of the ball.
        let moved = self.in_view_plane(tip, drag.ray)? - self.in_view_plane(tip, drag.first_ray)?;
        let back = self.lens.backward();
        let across = (drag.start.reject_from(back) + moved / length).clamp_length_max(1.0);
        let depth = (1.0 - across.length_squared()).max(0.0).sqrt().copysign(drag.start.dot(back));

        let [heading, rise] = heading_and_rise(across + back * depth)
            .map(|degrees| self.steps.round_angle(degrees).to_radians());
        let direction =
            DVec3::new(-heading.sin() * rise.cos(), heading.cos() * rise.cos(), -rise.sin());
        Some((direction * 1e4).round() / 1e4 + 0.0)
    }

    /// Paints the arrow of [`Self::aim`], and returns the place for its knob.
    fn paint_aim(&self, head: Pos2, tail: Pos2) -> Pos2 {
        // An arrow that comes straight from the camera would have its knob under the ring.
        let aside = if head.distance(tail) > 1.0 { tail - head } else { vec2(-1.0, -1.0) };
        let knob = head + aside.normalized() * aside.length().max(2.6 * REACH);

        let accent = palette(self.ui).accent;
        let ahead = -aside.normalized();
        let neck = head - ahead * (REACH + 10.0);
        let point =
            vec![neck + ahead * 9.0, neck + ahead.rot90() * 4.5, neck - ahead.rot90() * 4.5];
        self.ui.painter().line_segment([knob, neck], Stroke::new(1.5, accent));
        self.ui.painter().add(Shape::convex_polygon(point, accent, Stroke::NONE));
        knob
    }

    /// A knob on a circle round `center`, which passes through `center + spokes[0]` at 0° and
    /// `center + spokes[1]` at 90°.
    pub fn dial(&self, name: &str, center: DVec3, spokes: [DVec3; 2], degrees: f64) -> Option<f64> {
        let rim = |radians: f64| center + spokes[0] * radians.cos() + spokes[1] * radians.sin();
        let circle =
            self.lens.project_all((0..72).map(|step| rim(TAU * f64::from(step) / 72.0)))?;
        self.ui
            .painter()
            .add(Shape::closed_line(circle, Stroke::new(1.2, palette(self.ui).accent)));
        let place = self.lens.project(rim(degrees.to_radians()))?;
        let Drag { ray, .. } = self.knob(name, place, (), &format!("{degrees}°"))?;

        // The point of the circle that is nearest to the ray is found even where the circle is seen edge-on.
        let gap = |degrees: &f64| {
            (rim(degrees.to_radians()) - ray.origin).reject_from(ray.direction).length()
        };
        let angles = (-359..=360).map(|half_degrees| f64::from(half_degrees) / 2.0);
        Some(self.steps.round_angle(angles.min_by(|a, b| gap(a).total_cmp(&gap(b)))?))
    }
}

/// A unit vector's angles in degrees: round Z from the front, and up from the level.
fn heading_and_rise(direction: DVec3) -> [f64; 2] {
    [direction.x.atan2(-direction.y), direction.z.clamp(-1.0, 1.0).asin()].map(f64::to_degrees)
}
