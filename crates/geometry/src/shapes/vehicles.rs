//! The built-in vehicles. Each faces -Y, and is carved at its usual size and then stretched.

use std::f64::consts::TAU;

use blastlab_runtime::PartId;
use glam::{DVec3, dvec3};

use super::{Block, X, Y};
use crate::{Bounds, Plane, Solid};
use VehiclePart::{Body, Bumpers, Frame, Glass, Wheels};

const Z: usize = 2;

/// A vehicle's parts, in the order of their ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum VehiclePart {
    Body,
    Frame,
    Glass,
    Bumpers,
    Wheels,
}

/// A point in the side view: metres behind the nose (Y), and metres above the ground (Z).
type ProfilePoint = (f64, f64);

/// The measurements of a vehicle, in metres. Lengths along it are counted from the nose.
pub(crate) struct VehicleDesign {
    pub size: DVec3,
    /// The top of the lower body, where the windows begin.
    waist: f64,
    /// The top of the grille, from which the bonnet rises to the foot of the windscreen.
    nose_height: f64,
    cabin: Cabin,
    /// Where each side window begins and ends.
    windows: &'static [[f64; 2]],
    /// Where an open load bed begins. It ends at the tailgate.
    bed: Option<f64>,
    /// Where the front and the rear axle are.
    axles: [f64; 2],
    wheel_radius: f64,
}

/// Where the windscreen and the back of a cabin meet the waist and the roof.
struct Cabin {
    front_foot: f64,
    front_top: f64,
    back_top: f64,
    back_foot: f64,
}

pub(crate) const SEDAN: VehicleDesign = VehicleDesign {
    size: dvec3(1.8, 4.6, 1.42),
    waist: 0.98,
    nose_height: 0.8,
    cabin: Cabin { front_foot: 1.25, front_top: 2.0, back_top: 3.3, back_foot: 3.95 },
    windows: &[[1.0, 2.55], [2.65, 4.0]],
    bed: None,
    axles: [0.96, 3.64],
    wheel_radius: 0.33,
};

pub(crate) const VAN: VehicleDesign = VehicleDesign {
    size: dvec3(1.95, 5.1, 1.92),
    waist: 1.31,
    nose_height: 1.0,
    cabin: Cabin { front_foot: 0.8, front_top: 1.55, back_top: 4.86, back_foot: 4.96 },
    windows: &[[0.7, 2.3]],
    bed: None,
    axles: [0.95, 4.15],
    wheel_radius: 0.36,
};

pub(crate) const PICKUP: VehicleDesign = VehicleDesign {
    size: dvec3(1.95, 5.3, 1.8),
    waist: 1.24,
    nose_height: 1.12,
    cabin: Cabin { front_foot: 1.35, front_top: 1.95, back_top: 3.25, back_foot: 3.38 },
    windows: &[[1.0, 2.6], [2.7, 3.4]],
    bed: Some(3.46),
    axles: [0.95, 4.15],
    wheel_radius: 0.4,
};

/// The thickness of the cabin's shell and of the sides of a load bed.
const SHELL: f64 = 0.08;
/// How far the bumpers stand out from the body.
const BUMPER: f64 = 0.1;
/// How far the nose and the tail fall away below the bumpers.
const RAKE: f64 = 0.16;
const WHEEL_WIDTH: f64 = 0.24;
/// A height that is above any vehicle.
const SKY: f64 = 9.0;

/// A vehicle in the making: solids that touch without overlapping, each with its part.
#[derive(Default)]
struct Sculpture {
    solids: Vec<(VehiclePart, Solid)>,
}

impl Sculpture {
    /// Adds the solid that is below all planes of `region`.
    fn add(&mut self, part: VehiclePart, region: &[Plane]) {
        let space = Solid::cuboid(Bounds { min: DVec3::splat(-10.0), max: DVec3::splat(10.0) });
        if let Some(solid) = space.clipped(region.iter().copied()) {
            self.solids.push((part, solid));
        }
    }

    /// Turns what the parts `from` have inside `region` into the part `to`. With `None`, removes it.
    fn carve(&mut self, region: &[Plane], from: &[VehiclePart], to: Option<VehiclePart>) {
        for (part, solid) in std::mem::take(&mut self.solids) {
            let inside = solid.clipped(region.iter().copied()).filter(|_| from.contains(&part));
            let Some(inside) = inside else {
                self.solids.push((part, solid));
                continue;
            };
            if let Some(to) = to {
                self.solids.push((to, inside));
            }
            // The rest stays, as one convex piece beyond each plane of the region.
            for (index, plane) in region.iter().enumerate() {
                let beyond = region[..index].iter().copied().chain([plane.flipped()]);
                if let Some(outside) = solid.clipped(beyond) {
                    self.solids.push((part, outside));
                }
            }
        }
    }
}

/// The planes that keep `axis` between the two values, given in either order.
fn between(axis: usize, a: f64, b: f64) -> Vec<Plane> {
    let normal = DVec3::AXES[axis];
    vec![Plane { normal: -normal, offset: -a.min(b) }, Plane { normal, offset: a.max(b) }]
}

fn cuboid(x: [f64; 2], y: [f64; 2], z: [f64; 2]) -> Vec<Plane> {
    [between(Y, y[0], y[1]), between(Z, z[0], z[1]), between(X, x[0], x[1])].concat()
}

/// The plane through an edge of a side view that is drawn clockwise with the nose to the left.
fn edge((from_y, from_z): ProfilePoint, (to_y, to_z): ProfilePoint) -> Plane {
    let normal = dvec3(0.0, from_z - to_z, to_y - from_y).normalize();
    Plane::through(dvec3(0.0, from_y, from_z), normal)
}

fn inset(plane: Plane, distance: f64) -> Plane {
    Plane { offset: plane.offset - distance, ..plane }
}

/// A plane on the left side, and its mirror image.
fn both_sides(point: DVec3, normal: DVec3) -> [Plane; 2] {
    [DVec3::ONE, dvec3(-1.0, 1.0, 1.0)]
        .map(|flip| Plane::through(point * flip, normal.normalize() * flip))
}

/// The sides of a regular prism round an axle. One side is flat on the bottom.
fn prism((axle_y, axle_z): ProfilePoint, radius: f64, sides: u8) -> Vec<Plane> {
    let side = |step: u8| {
        let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(sides));
        let normal = dvec3(0.0, sin, -cos);
        Plane::through(dvec3(0.0, axle_y, axle_z) + normal * radius, normal)
    };
    (0..sides).map(side).collect()
}

impl VehicleDesign {
    pub fn blocks(&self, size: DVec3) -> Vec<Block> {
        let mut vehicle = Sculpture::default();
        self.add_lower_body(&mut vehicle);
        self.carve_lower_body(&mut vehicle);
        self.add_cabin(&mut vehicle);
        self.add_wheels(&mut vehicle);

        vehicle.solids.sort_by_key(|&(part, _)| part);
        let center = DVec3::Y * self.size.y / 2.0;
        let block = |(part, solid): (VehiclePart, Solid)| Block {
            part: PartId::at(part as usize),
            solid: solid.moved(-center, size / self.size),
        };
        vehicle.solids.into_iter().map(block).collect()
    }

    /// The height of the body's underside.
    fn sill(&self) -> f64 {
        0.66 * self.wheel_radius
    }

    /// The heights of the bumpers' lower and upper edges. They are mostly in the middle layer of
    /// sections, where a car meets a barrier.
    fn bumper_heights(&self) -> [f64; 2] {
        [0.31 * self.size.z, 0.43 * self.size.z]
    }

    /// Adds the body up to the waist, and the bumpers.
    fn add_lower_body(&self, vehicle: &mut Sculpture) {
        let half = self.size.x / 2.0;
        let length = self.size.y;
        let sill = self.sill();
        let across = [-half, half];
        let nose = BUMPER;
        let tail = length - BUMPER;
        let corners = |front: f64, back: f64| {
            let front = both_sides(dvec3(half - 0.1, front, 0.0), dvec3(1.0, -0.7, 0.0));
            [front, both_sides(dvec3(half - 0.08, back, 0.0), dvec3(1.0, 0.7, 0.0))].concat()
        };
        let bumper = self.bumper_heights();

        // Both ends fall away above and below the bumper. A flat end would meet a wall with all its chunks
        // at once, and either hold or go entirely.
        let profile = vec![
            edge((nose + RAKE, sill), (nose, bumper[0])),
            edge((nose, bumper[1]), (nose + RAKE / 2.0, self.nose_height)),
            edge((nose + RAKE / 2.0, self.nose_height), (self.cabin.front_foot, self.waist)),
            edge((tail - RAKE / 4.0, self.waist), (tail, bumper[1])),
            edge((tail, bumper[0]), (tail - RAKE, sill)),
        ];
        vehicle.add(
            Body,
            &[cuboid(across, [nose, tail], [sill, self.waist]), corners(nose, tail), profile]
                .concat(),
        );

        for ends in [[0.0, nose], [tail, length]] {
            let sides = corners(0.03, length - 0.03).into_iter().map(|plane| inset(plane, 0.08));
            vehicle.add(Bumpers, &[cuboid(across, ends, bumper), sides.collect()].concat());
        }
    }

    /// Turns regions of the lower body into frame, grille and lamps, and hollows out the rest.
    fn carve_lower_body(&self, vehicle: &mut Sculpture) {
        let half = self.size.x / 2.0;
        let length = self.size.y;
        let floor = self.sill() + 0.13;
        vehicle.carve(&between(Z, 0.0, floor), &[Body], Some(Frame));

        // The grille, and a lamp on each side of it.
        let [_, bumper_top] = self.bumper_heights();
        let lamps = [bumper_top + 0.03, self.nose_height - 0.03];
        let face = [0.0, BUMPER + 0.75 * RAKE];
        vehicle.carve(&cuboid([-0.42, 0.42], face, lamps), &[Body], Some(Bumpers));
        for side in [-1.0, 1.0] {
            vehicle.carve(&cuboid([side * 0.48, side * half], face, lamps), &[Body], Some(Glass));
        }

        // The chassis and engine, which stiffen each end once its skin is crushed, and keep the
        // cabin from breaking in two.
        let chassis = 2.0 * self.wheel_radius;
        vehicle.carve(
            &cuboid([0.08 - half, half - 0.08], [0.3, length - 0.3], [floor, chassis]),
            &[Body],
            Some(Frame),
        );

        // The room for the passengers, between the wheel wells, and the load bed.
        let room = [self.axles[0] + 0.75, (self.cabin.back_foot - 0.2).min(self.axles[1] - 0.5)];
        let inside = [SHELL * 2.0 - half, half - SHELL * 2.0];
        vehicle.carve(&cuboid(inside, room, [chassis, SKY]), &[Body], None);
        if let Some(start) = self.bed {
            let tail = length - BUMPER;
            let bed_floor = 2.0 * self.wheel_radius + 0.12;
            vehicle.carve(&cuboid(inside, [start, tail - SHELL], [bed_floor, SKY]), &[Body], None);
        }
    }

    fn add_cabin(&self, vehicle: &mut Sculpture) {
        let half = self.size.x / 2.0;
        let roof = self.size.z;
        let waist = self.waist;
        let Cabin { front_foot, front_top, back_top, back_foot } = self.cabin;
        let front = edge((front_foot, waist), (front_top, roof));
        let back = edge((back_top, roof), (back_foot, waist));
        let [left, right] =
            both_sides(dvec3(half - 0.03, 0.0, waist), dvec3(roof - waist, 0.0, 0.16));
        let walls = vec![front, back, left, right];

        let mut cabin = Sculpture::default();
        cabin.add(Body, &[between(Z, waist, roof), walls.clone()].concat());
        let hollow = walls.iter().map(|&wall| inset(wall, SHELL)).collect();
        cabin.carve(&[between(Z, 0.0, roof - SHELL), hollow].concat(), &[Body], None);

        let height = between(Z, waist + 0.04, (roof - SHELL).min(waist + 0.62));
        // Each pane keeps clear of the walls next to it, which leaves the pillars.
        let clear_of = |walls: [Plane; 2]| walls.map(|wall| inset(wall, 1.1 * SHELL)).to_vec();
        cabin.carve(&[height.clone(), clear_of([left, right])].concat(), &[Body], Some(Glass));
        for &[from, to] in self.windows {
            let window = [height.clone(), clear_of([front, back]), between(Y, from, to)].concat();
            cabin.carve(&window, &[Body], Some(Glass));
        }
        vehicle.solids.append(&mut cabin.solids);
    }

    fn add_wheels(&self, vehicle: &mut Sculpture) {
        let half = self.size.x / 2.0;
        let radius = self.wheel_radius;
        for (axle, side) in self.axles.into_iter().flat_map(|axle| [(axle, -half), (axle, half)]) {
            // The X that is `depth` inside the vehicle's side.
            let at = |depth: f64| side * (1.0 - depth / half);
            let center = (axle, radius);
            // The arch is open below the axle, so that the sill does not close round the wheel.
            let mut arch = prism(center, radius + 0.06, 12);
            arch.retain(|plane| plane.normal.z > -1e-9);
            let well = [between(X, at(-1.0), at(WHEEL_WIDTH)), arch].concat();
            vehicle.carve(&well, &[Body, Frame], None);

            vehicle.add(
                Wheels,
                &[between(X, at(0.02), at(WHEEL_WIDTH)), prism(center, radius, 16)].concat(),
            );
            // The hub cap.
            vehicle.add(
                Frame,
                &[between(X, at(0.0), at(0.02)), prism(center, 0.58 * radius, 10)].concat(),
            );
        }
    }
}
