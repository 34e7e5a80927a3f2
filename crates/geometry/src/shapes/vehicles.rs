//! The built-in vehicles. Each faces -Y, and is carved at its usual size and then stretched.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::Block;
use crate::{Bounds, PartId, Plane, Solid};
use VehiclePart::{Body, Bumpers, Frame, Glass, Wheels};

/// In the order of their ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum VehiclePart {
    Body,
    Frame,
    Glass,
    Bumpers,
    Wheels,
}

/// A place seen from the side: metres behind the nose, and above the ground.
type ProfilePoint = (f64, f64);

pub(crate) struct Design {
    pub size: DVec3,
    /// The top of the lower body, where the windows begin.
    waist: f64,
    /// The top of the grille, from which the bonnet rises to the foot of the windscreen.
    nose_height: f64,
    /// The foot and the top of the windscreen, then the top and the foot of the cabin's back, in
    /// metres behind the nose.
    cabin: [f64; 4],
    /// Where each side window begins and ends.
    windows: &'static [[f64; 2]],
    /// An open load bed, from here to the tailgate.
    bed: Option<f64>,
    axles: [f64; 2],
    wheel_radius: f64,
}

pub(crate) const SEDAN: Design = Design {
    size: dvec3(1.8, 4.6, 1.42),
    waist: 0.98,
    nose_height: 0.8,
    cabin: [1.25, 2.0, 3.3, 3.95],
    windows: &[[1.0, 2.55], [2.65, 4.0]],
    bed: None,
    axles: [0.96, 3.64],
    wheel_radius: 0.33,
};

pub(crate) const VAN: Design = Design {
    size: dvec3(1.95, 5.1, 1.92),
    waist: 1.31,
    nose_height: 1.0,
    cabin: [0.8, 1.55, 4.86, 4.96],
    windows: &[[0.7, 2.3]],
    bed: None,
    axles: [0.95, 4.15],
    wheel_radius: 0.36,
};

pub(crate) const PICKUP: Design = Design {
    size: dvec3(1.95, 5.3, 1.8),
    waist: 1.24,
    nose_height: 1.12,
    cabin: [1.35, 1.95, 3.25, 3.38],
    windows: &[[1.0, 2.6], [2.7, 3.4]],
    bed: Some(3.46),
    axles: [0.95, 4.15],
    wheel_radius: 0.4,
};

/// The thickness of the cabin's shell and of the sides of a load bed.
const SHELL: f64 = 0.08;
/// How far the bumpers stand out from the body.
const BUMPER: f64 = 0.1;
const RAKE: f64 = 0.16;
const WHEEL_WIDTH: f64 = 0.24;

/// Solids that touch without overlapping, each of a part.
#[derive(Default)]
struct Sculpture(Vec<(VehiclePart, Solid)>);

impl Sculpture {
    fn add(&mut self, part: VehiclePart, within: &[Plane]) {
        let space = Solid::cuboid(Bounds { min: DVec3::splat(-10.0), max: DVec3::splat(10.0) });
        self.0.extend(space.within(within.iter().copied()).map(|solid| (part, solid)));
    }

    /// What there is of `from` inside the region becomes `to`, or is taken away.
    fn carve(&mut self, region: &[Plane], from: &[VehiclePart], to: Option<VehiclePart>) {
        for (part, solid) in std::mem::take(&mut self.0) {
            let inside = solid.within(region.iter().copied()).filter(|_| from.contains(&part));
            let Some(inside) = inside else {
                self.0.push((part, solid));
                continue;
            };
            self.0.extend(to.map(|to| (to, inside)));
            for (done, plane) in region.iter().enumerate() {
                let beyond = region[..done].iter().copied().chain([plane.flipped()]);
                self.0.extend(solid.within(beyond).map(|outside| (part, outside)));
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
    [between(1, y[0], y[1]), between(2, z[0], z[1]), between(0, x[0], x[1])].concat()
}

/// The plane through an edge of a side view that is drawn clockwise with the nose to the left.
fn edge(from: ProfilePoint, to: ProfilePoint) -> Plane {
    Plane::through(dvec3(0.0, from.0, from.1), dvec3(0.0, from.1 - to.1, to.0 - from.0).normalize())
}

fn inset(plane: Plane, distance: f64) -> Plane {
    Plane { offset: plane.offset - distance, ..plane }
}

/// A plane on the left side, and its mirror image.
fn both_sides(point: DVec3, normal: DVec3) -> [Plane; 2] {
    [DVec3::ONE, dvec3(-1.0, 1.0, 1.0)]
        .map(|flip| Plane::through(point * flip, normal.normalize() * flip))
}

/// A polygon with a flat bottom, round an axle.
fn round(center: ProfilePoint, radius: f64, sides: u8) -> Vec<Plane> {
    let side = |step: u8| {
        let (sin, cos) = libm::sincos(TAU * f64::from(step) / f64::from(sides));
        let normal = dvec3(0.0, sin, -cos);
        Plane::through(dvec3(0.0, center.0, center.1) + normal * radius, normal)
    };
    (0..sides).map(side).collect()
}

impl Design {
    pub fn blocks(&self, size: DVec3) -> Vec<Block> {
        let mut vehicle = Sculpture::default();
        self.lower_body(&mut vehicle);
        self.cabin(&mut vehicle);
        self.wheels(&mut vehicle);

        vehicle.0.sort_by_key(|&(part, _)| part);
        let center = DVec3::Y * self.size.y / 2.0;
        let block = |(part, solid): (VehiclePart, Solid)| Block {
            part: PartId::at(part as usize),
            solid: solid.moved(-center, size / self.size),
        };
        vehicle.0.into_iter().map(block).collect()
    }

    fn sill(&self) -> f64 {
        0.66 * self.wheel_radius
    }

    fn lower_body(&self, vehicle: &mut Sculpture) {
        let (half, length, sill) = (self.size.x / 2.0, self.size.y, self.sill());
        let (across, nose, tail) = ([-half, half], BUMPER, length - BUMPER);
        let corners = |front: f64, back: f64| {
            let front = both_sides(dvec3(half - 0.1, front, 0.0), dvec3(1.0, -0.7, 0.0));
            [front, both_sides(dvec3(half - 0.08, back, 0.0), dvec3(1.0, 0.7, 0.0))].concat()
        };
        // Mostly in the middle layer of sections, where a car meets a barrier.
        let bumper = [0.31 * self.size.z, 0.43 * self.size.z];
        // Both ends fall away above and below the bumper. A flat end would meet a wall with all its chunks
        // at once, and either hold or go entirely.
        let profile = vec![
            edge((nose + RAKE, sill), (nose, bumper[0])),
            edge((nose, bumper[1]), (nose + RAKE / 2.0, self.nose_height)),
            edge((nose + RAKE / 2.0, self.nose_height), (self.cabin[0], self.waist)),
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

        let floor = sill + 0.13;
        vehicle.carve(&between(2, 0.0, floor), &[Body], Some(Frame));
        let lamps = [bumper[1] + 0.03, self.nose_height - 0.03];
        let face = [0.0, nose + 0.75 * RAKE];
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
        let room = [self.axles[0] + 0.75, (self.cabin[3] - 0.2).min(self.axles[1] - 0.5)];
        let inside = [SHELL * 2.0 - half, half - SHELL * 2.0];
        vehicle.carve(&cuboid(inside, room, [chassis, 9.0]), &[Body], None);
        if let Some(start) = self.bed {
            let bed_floor = 2.0 * self.wheel_radius + 0.12;
            vehicle.carve(&cuboid(inside, [start, tail - SHELL], [bed_floor, 9.0]), &[Body], None);
        }
    }

    fn cabin(&self, vehicle: &mut Sculpture) {
        let (half, roof, waist) = (self.size.x / 2.0, self.size.z, self.waist);
        let [front_foot, front_top, back_top, back_foot] = self.cabin;
        let front = edge((front_foot, waist), (front_top, roof));
        let back = edge((back_top, roof), (back_foot, waist));
        let [left, right] =
            both_sides(dvec3(half - 0.03, 0.0, waist), dvec3(roof - waist, 0.0, 0.16));
        let walls = vec![front, back, left, right];

        let mut cabin = Sculpture::default();
        cabin.add(Body, &[between(2, waist, roof), walls.clone()].concat());
        let hollow = walls.iter().map(|&wall| inset(wall, SHELL)).collect();
        cabin.carve(&[between(2, 0.0, roof - SHELL), hollow].concat(), &[Body], None);

        let height = between(2, waist + 0.04, (roof - SHELL).min(waist + 0.62));
        // Each pane keeps clear of the walls next to it, which leaves the pillars.
        let clear_of = |walls: [Plane; 2]| walls.map(|wall| inset(wall, 1.1 * SHELL)).to_vec();
        cabin.carve(&[height.clone(), clear_of([left, right])].concat(), &[Body], Some(Glass));
        for &[from, to] in self.windows {
            let window = [height.clone(), clear_of([front, back]), between(1, from, to)].concat();
            cabin.carve(&window, &[Body], Some(Glass));
        }
        vehicle.0.append(&mut cabin.0);
    }

    fn wheels(&self, vehicle: &mut Sculpture) {
        let (half, radius) = (self.size.x / 2.0, self.wheel_radius);
        for (axle, side) in self.axles.into_iter().flat_map(|axle| [(axle, -half), (axle, half)]) {
            let at = |depth: f64| side * (1.0 - depth / half);
            let center = (axle, radius);
            // Open below the axle, so that the sill does not close round the wheel.
            let mut arch = round(center, radius + 0.06, 12);
            arch.retain(|plane| plane.normal.z > -1e-9);
            let well = [between(0, at(-1.0), at(WHEEL_WIDTH)), arch].concat();
            vehicle.carve(&well, &[Body, Frame], None);

            vehicle.add(
                Wheels,
                &[between(0, at(0.02), at(WHEEL_WIDTH)), round(center, radius, 16)].concat(),
            );
            vehicle.add(
                Frame,
                &[between(0, at(0.0), at(0.02)), round(center, 0.58 * radius, 10)].concat(),
            );
        }
    }
}
