//! Moves, aims and sizes the selected force in the 3D view.

use std::f32::consts::FRAC_PI_4;

use blastlab_core::{
    document::{Action, Crash, Force, Front, Slot},
    figures::rounded,
};
use blastlab_geometry::{Bounds, Ray};
use egui::{Id, Popup};
use glam::{DQuat, DVec3};

use super::{forces, handles::Handles, placing::spot_of};
use crate::{
    editor::{PanelContext, ScenarioCommand, Selection, shell::menus},
    render::Picture,
};

/// `intact` is the asset as it starts. A force slides over that and the ground, as the ruins change
/// with each move.
pub(super) fn show(handles: &Handles<'_>, panel: &mut PanelContext<'_>, intact: &Picture) {
    let (forces, selected) = (&panel.scenario().forces, panel.view.scenario.selected_force());
    let of_force = |index: usize| Handles { id: Id::unique(("force", index)), ..*handles };
    let surface = |ray: Ray| spot_of(ray, intact, intact.pick(ray)).map(|it| it.point);

    // The force under the pointer can be dragged away before it is selected.
    let pointer =
        handles.ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
    let pointed = pointer.and_then(|it| forces::marker_at(forces, handles.lens, it));
    for index in pointed.filter(|&it| Some(it) != selected).into_iter().chain(selected) {
        let (handles, mut force) = (of_force(index), forces[index].clone());
        let is_selected = Some(index) == selected;
        if is_selected {
            adjust(&handles, &mut force, intact, panel.scenario().family.front);
        }
        if let Some(focus) = force.action.focus() {
            let (response, place) = handles.slider("Move the force", focus, &surface);
            if let Some(place) = place {
                // A drag does not bury it, and one that was typed in below the ground goes no deeper.
                shift(&mut force.action, place.with_z(place.z.max(focus.z.min(0.0))) - focus);
            }
            let Some(response) = response else { continue };
            if !is_selected
                && (response.clicked() || response.secondary_clicked() || response.drag_started())
            {
                panel.send(ScenarioCommand::Select(Some(Selection::Force(index))));
            }
            let items = menus::selection(panel, Selection::Force(index));
            Popup::context_menu(&response).show(|ui| menus::show(ui, panel, items));
        }
        if force != forces[index] && force.flaws().is_empty() {
            panel.send(ScenarioCommand::SetForce(index, force));
        }
    }
}

fn shift(action: &mut Action, offset: DVec3) {
    for (_, slot) in action.parameters() {
        if let Slot::Point(point) = slot {
            *point = (*point + offset).map(|it| rounded((it * 1e7).round() / 1e7, 12) + 0.0);
        }
    }
}

/// Everything but the ring at its middle.
fn adjust(
    handles: &Handles<'_>,
    Force { action, .. }: &mut Force,
    intact: &Picture,
    front: Option<Front>,
) {
    let bounds = intact.asset.bounds();
    if let (Action::Crash(crash), Some(front)) = (&mut *action, front) {
        return turn_crash(handles, crash, bounds, front);
    }
    let (focus, radii) = (action.focus(), action.radii());
    let center = focus.unwrap_or(bounds.center());
    if let Some(place) = focus.and_then(|it| handles.arrows(it)) {
        return shift(action, place - center);
    }
    let has_corners = matches!(action, Action::Capsule(_) | Action::Triangle(_));
    let rim_center = if let Action::Capsule(capsule) = action { capsule.end } else { center };
    for (about, slot) in action.parameters() {
        match (slot, about.key) {
            (Slot::Point(point), _) if has_corners => {
                *point = handles.corner(about.label, *point).unwrap_or(*point)
            }
            (Slot::Direction(way), _) => *way = handles.aim(center, *way).unwrap_or(*way),
            (Slot::Number(radius), "radius" | "inner_radius" | "outer_radius") => {
                let (least, most, angle) = match (about.key, radii) {
                    ("inner_radius", Some([_, outer])) => (0.0, outer, 3.0 * FRAC_PI_4),
                    (_, Some([inner, _])) => (inner, f64::MAX, -FRAC_PI_4),
                    _ => (*about.range.start(), *about.range.end(), -FRAC_PI_4),
                };
                let dragged = handles.radius(about.label, rim_center, *radius, angle);
                *radius = dragged.map_or(*radius, |it| it.min(most).max(least));
            }
            _ => {}
        }
    }
}

/// The obstacle goes round the vehicle; a vehicle that meets the ground is rolled.
fn turn_crash(handles: &Handles<'_>, crash: &mut Crash, bounds: Bounds, front: Front) {
    let (ahead, reach) = (front.vector(), 0.6 * bounds.size().max_element());
    let (center, spokes) = match crash.kind.bearing() {
        Some(bearing) => {
            let start = DQuat::from_rotation_z(bearing.to_radians()) * ahead * reach;
            (bounds.center().with_z(0.0), [start, DVec3::Z.cross(start)])
        }
        None => (bounds.center(), [DVec3::Z, DVec3::Z.cross(ahead)].map(|it| it * reach / 2.0)),
    };
    crash.angle =
        handles.dial("Angle of the crash", center, spokes, crash.angle).unwrap_or(crash.angle);
}
