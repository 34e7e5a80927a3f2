//! Moves, aims and sizes the selected force in the 3D view.

use std::f32::consts::FRAC_PI_4;

use blastlab_core::{
    document::{Action, Crash, Front, Parameter, ParameterValue},
    figures::rounded,
};
use blastlab_geometry::{Bounds, Ray};
use egui::{Id, Popup};
use glam::{DQuat, DVec3};

use super::{
    forces,
    handles::{Handles, RingGrip},
    placing,
};
use crate::{
    editor::{
        author::scenario::{self, ScenarioCommand, Selection},
        shell::{PanelContext, menu},
    },
    render::{ObjectPicture, Picture},
};

/// Where on screen the knobs of the radii sit, in radians clockwise from the right.
const INNER_KNOB_ANGLE: f32 = 3.0 * FRAC_PI_4;
const OUTER_KNOB_ANGLE: f32 = -FRAC_PI_4;

/// `intact` is the asset as it starts. A force slides over that and the ground, as the ruins change
/// with each move.
pub(super) fn show(handles: &Handles<'_>, panel: &mut PanelContext<'_>, intact: &Picture) {
    let selected = panel.selected_force();

    // The force under the pointer can be dragged away before it is selected.
    let pointer =
        handles.ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
    if let Some(pointer) = pointer
        && let Some(pointed) = forces::marker_at(&panel.scenario().forces, handles.lens, pointer)
        && Some(pointed) != selected
    {
        show_force(handles, panel, intact, pointed);
    }
    if let Some(selected) = selected {
        show_force(handles, panel, intact, selected);
    }
}

fn show_force(
    handles: &Handles<'_>,
    panel: &mut PanelContext<'_>,
    intact: &Picture,
    position: usize,
) {
    let handles = Handles { id: Id::unique(("force", position)), ..*handles };
    let before = &panel.scenario().forces[position];
    let is_selected = panel.selected_force() == Some(position);
    let mut force = before.clone();
    if is_selected {
        if let Action::Crash(crash) = &mut force.action {
            if let Some(index) = panel.scenario().vehicle_in(before)
                && let Some(front) = panel.scenario().objects[index].family.front
                && let Some(object) = intact.objects.get(index)
            {
                turn_crash(&handles, crash, object, front);
            }
        } else {
            adjust(&handles, &mut force.action, intact.bounds());
        }
    }

    if let Some(focus) = force.action.focus() {
        let surface = |ray: Ray| placing::spot_of(ray, intact).map(|spot| spot.point);
        let Some(RingGrip { response, moved_to }) = handles.ring("Move the force", focus, &surface)
        else {
            return;
        };
        if let Some(place) = moved_to {
            // A drag does not bury the force, and one that was typed in below the ground goes no deeper.
            let lowest = focus.z.min(0.0);
            shift(&mut force.action, place.with_z(place.z.max(lowest)) - focus);
        }

        let selection = Selection::Force(position);
        if !is_selected
            && (response.clicked() || response.secondary_clicked() || response.drag_started())
        {
            panel.send(ScenarioCommand::Select(Some(selection)));
        }
        Popup::context_menu(&response).show(|ui| {
            menu::show(ui, panel, scenario::menus::selection(panel.scenario(), selection))
        });
    }

    if force != *before && force.flaws().is_empty() {
        panel.send(ScenarioCommand::SetForce(position, force));
    }
}

fn shift(action: &mut Action, offset: DVec3) {
    // The sum's rounding noise is kept out of the file. Adding 0 turns -0 into 0.
    let tidy = |coordinate: f64| rounded((coordinate * 1e7).round() / 1e7, 12) + 0.0;
    for (_, slot) in action.parameters() {
        if let ParameterValue::Point(point) = slot {
            *point = (*point + offset).map(tidy);
        }
    }
}

/// Shows all of a selected force's grips but the ring at its middle. `bounds` are the objects'.
fn adjust(handles: &Handles<'_>, action: &mut Action, bounds: Bounds) {
    if let Some(focus) = action.focus()
        && let Some(moved) = handles.arrows(focus)
    {
        shift(action, moved - focus);
        return;
    }

    let center = action.focus().unwrap_or(bounds.center());
    let rim_center = if let Action::Capsule(capsule) = action { capsule.end } else { center };
    let radii = action.radii();
    let has_corners = matches!(action, Action::Capsule(_) | Action::Triangle(_));
    for (parameter, slot) in action.parameters() {
        match slot {
            ParameterValue::Point(point) if has_corners => {
                *point = handles.corner(parameter.label, *point).unwrap_or(*point);
            }
            ParameterValue::Direction(direction) => {
                *direction = handles.aim(center, *direction).unwrap_or(*direction)
            }
            ParameterValue::Number(radius)
                if matches!(parameter.key, "radius" | "inner_radius" | "outer_radius") =>
            {
                drag_radius(handles, &parameter, radius, rim_center, radii);
            }
            _ => {}
        }
    }
}

/// An inner and an outer radius cannot be dragged past each other. `radii` has both, if the action does.
fn drag_radius(
    handles: &Handles<'_>,
    parameter: &Parameter,
    radius: &mut f64,
    center: DVec3,
    radii: Option<[f64; 2]>,
) {
    let (allowed, angle) = match radii {
        Some([_, outer]) if parameter.key == "inner_radius" => (0.0..=outer, INNER_KNOB_ANGLE),
        Some([inner, _]) => (inner..=f64::MAX, OUTER_KNOB_ANGLE),
        None => (parameter.range.clone(), OUTER_KNOB_ANGLE),
    };
    if let Some(dragged) = handles.radius(parameter.label, center, *radius, angle) {
        *radius = dragged.min(*allowed.end()).max(*allowed.start());
    }
}

/// The dial takes the obstacle round the vehicle. In a crash against the ground it rolls the vehicle.
fn turn_crash(handles: &Handles<'_>, crash: &mut Crash, vehicle: &ObjectPicture, front: Front) {
    let bounds = vehicle.bounds();
    let ahead = vehicle.start.pose.turn_to_world(front.vector());
    let reach = 0.6 * bounds.size().max_element();
    let (center, spokes) = match crash.kind.bearing() {
        Some(bearing) => {
            let start = DQuat::from_rotation_z(bearing.to_radians()) * ahead * reach;
            (bounds.center().with_z(0.0), [start, DVec3::Z.cross(start)])
        }
        None => {
            (bounds.center(), [DVec3::Z, DVec3::Z.cross(ahead)].map(|spoke| spoke * reach / 2.0))
        }
    };
    if let Some(angle) = handles.dial("Angle of the crash", center, spokes, crash.angle) {
        crash.angle = angle;
    }
}
