//! Builds each wheel as two rings of nodes on its axle.
//!
//! The game's wheel has up to eighty light nodes and air pressure, which would make every step of a
//! run shorter and dearer. This one has the same size, place and mass, and springs that suit that mass.

use std::{collections::HashMap, f64::consts::TAU};

use blastlab_geometry::{AuthoredBeam, AuthoredVehicle, AuthoredWheel};
use blastlab_runtime::GRAVITY;
use glam::DVec3;

use super::{
    warnings::{VehicleWarnings, WarningKind},
    wheels::{WheelRow, WheelSize},
};

/// The nodes in one ring.
const RAYS: u32 = 8;
/// A beam's stiffness over the mass of a ring's node, in 1/s². The ring then swings at about a third
/// of the rate that the game's step allows, so the wheel is never what limits the step here.
const STIFFNESS_PER_MASS: f64 = 4e5;
/// A beam's damping over its stiffness, in seconds.
const DAMPING: f64 = 2e-4;
/// An axle that is shorter than this share of the wheel's radius cannot hold it upright.
const SHORTEST_AXLE: f64 = 0.05;

/// Adds the wheels of `rows`, and puts their nodes in `groups`.
pub(super) fn add_wheels(
    vehicle: &mut AuthoredVehicle,
    rows: &[WheelRow],
    node_indices: &HashMap<String, u32>,
    groups: &mut HashMap<String, Vec<u32>>,
    warnings: &VehicleWarnings,
) {
    let mut stand_in_radii = Vec::new();
    for row in rows {
        let axle = match row.axle.each_ref().map(|name| node_indices.get(name)) {
            [Some(&first), Some(&second)] => Some([first, second]),
            _ => None,
        };
        let is_long_enough = |axle: &[u32; 2]| {
            let [first, second] = axle.map(|node| vehicle.positions[node as usize]);
            first.distance(second) >= SHORTEST_AXLE * row.size.radius
        };
        let Some(axle) = axle.filter(is_long_enough) else {
            let fault = row.error("The wheel has no axle, nor a hub that could hold one");
            warnings.add_left_out(WarningKind::FaultyRows, &fault);
            continue;
        };

        let arm = row.arm.as_ref().and_then(|name| node_indices.get(name).copied());
        let wheel = add_wheel(vehicle, row, axle, arm);
        for group in &row.groups {
            groups.entry(group.clone()).or_default().extend(wheel.nodes.clone());
        }
        if row.is_a_stand_in {
            stand_in_radii.push(format!("{:.2}", wheel.radius));
        }
        vehicle.wheels.push(wheel);
    }

    let count = stand_in_radii.len();
    stand_in_radii.sort();
    stand_in_radii.dedup();
    if count > 0 {
        warnings.add(format!(
            "Wheels that the vehicle leaves to the game have stand-ins on their hubs, with a \
             radius of {} m: {count}",
            stand_in_radii.join(" or ")
        ));
    }
}

fn add_wheel(
    vehicle: &mut AuthoredVehicle,
    row: &WheelRow,
    axle: [u32; 2],
    arm: Option<u32>,
) -> AuthoredWheel {
    let WheelSize { radius, rim_radius, width } = row.size;
    let [from, to] = axle.map(|node| vehicle.positions[node as usize]);
    let axis = (to - from).normalize();
    let center = from.midpoint(to) + axis * row.offset;
    let node_mass = row.mass / f64::from(2 * RAYS);
    let spring = STIFFNESS_PER_MASS * node_mass;
    // No kerb or landing harms a wheel, as each of its beams bears the whole vehicle.
    let deform = vehicle.own_mass() * GRAVITY.length();
    let beam_between = |ends: [u32; 2]| AuthoredBeam {
        ends,
        spring,
        damping: DAMPING * spring,
        deform,
        strength: f64::INFINITY,
        slack: None,
    };

    // The first ray points down, so that the wheel stands at its full radius.
    let down = DVec3::NEG_Z.reject_from(axis).normalize_or(DVec3::X);
    let first = vehicle.positions.len() as u32;
    let node_at = |ring: u32, ray: u32| first + ring * RAYS + ray % RAYS;
    for (ring, side) in [(0, -0.5), (1, 0.5)] {
        for ray in 0..RAYS {
            let (sin, cos) = libm::sincos(TAU * f64::from(ray) / f64::from(RAYS));
            let outward = down * cos + axis.cross(down) * sin;
            vehicle.positions.push(center + axis * (side * width) + outward * radius);
            vehicle.masses.push(node_mass);

            let [node, next] = [ray, ray + 1].map(|ray| node_at(ring, ray));
            let across = node_at(1 - ring, ray + 1);
            let others = [axle[0], axle[1], next, across];
            vehicle.beams.extend(others.map(|other| beam_between([node, other])));
            vehicle.triangles.push([node, next, node_at(1 - ring, ray + ring)]);
            if (1..RAYS - 1).contains(&ray) {
                vehicle.triangles.push([node_at(ring, 0), node, next]);
            }
        }
    }
    for ray in 0..RAYS {
        vehicle.beams.push(beam_between([node_at(0, ray), node_at(1, ray)]));
    }

    let wheel =
        AuthoredWheel { center, axis, radius, rim_radius, width, nodes: first..first + 2 * RAYS };
    vehicle.beams.extend(lock_of(vehicle, &wheel, axle, arm).map(beam_between));
    wheel
}

/// The ends of the beam that keeps a wheel from turning, since it rolls by its contact with the
/// ground. The beam starts at the `arm`, or else at any node that holds the axle.
fn lock_of(
    vehicle: &AuthoredVehicle,
    wheel: &AuthoredWheel,
    axle: [u32; 2],
    arm: Option<u32>,
) -> Option<[u32; 2]> {
    let from_center = |node: u32| vehicle.positions[node as usize] - wheel.center;
    let on_axle =
        vehicle.beams.iter().filter(|beam| beam.ends.iter().any(|end| axle.contains(end)));
    let holders = on_axle.filter(|beam| beam.spring > 0.0).flat_map(|beam| beam.ends);
    let anchor = arm.into_iter().chain(holders).find(|&node| {
        node < vehicle.own_nodes
            && from_center(node).reject_from(wheel.axis).length() > 0.1 * wheel.radius
    })?;

    // The lever is rounded so that the choice among equals is the same on both sides of the vehicle.
    let lever = |&node: &u32| {
        let along = (from_center(node) - from_center(anchor)).normalize_or_zero();
        let lever = from_center(node).cross(along).dot(wheel.axis).abs();
        [lever, from_center(node).z, from_center(node).y]
            .map(|metres| (metres * 1e6).round() as i64)
    };
    Some([wheel.nodes.clone().max_by_key(lever)?, anchor])
}
