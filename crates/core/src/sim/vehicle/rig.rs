//! Sets up each crash: stands the vehicle level, puts an obstacle in its way and runs it in.

use std::f64::consts::PI;

use blastlab_geometry::{Bounds, Plane, Solid};
use glam::{DQuat, DVec3, dvec3};

use crate::{
    document::{Action, Crash, CrashKind},
    sections::Grid,
    sim::{Barrier, PieceId, Pose, Tick, attachment::Attachment, world::World},
};

/// The vehicle is on its way for up to this many ticks before a crash, so that it is seen coming.
const RUN_UP_TICKS: u32 = 18;
/// The share of the width that an offset crash covers, and the pole's radius in metres, are those
/// of the IIHS and NHTSA tests.
const OVERLAP: f64 = 0.4;
const POLE_RADIUS: f64 = 0.127;
/// A side barrier covers this share of the length, as another car's front would.
const SIDE_OVERLAP: f64 = 0.45;
const BARRIER_DEPTH: f64 = 0.8;
/// As a share of the vehicle's width. A rigid body pivots on a sharp edge, which would take the
/// whole of an offset crash and put it at the vehicle's centre.
const ROUNDING: f64 = 0.1;
/// A rollover begins as on the dolly of FMVSS 208: tilted by this many degrees, this high in metres.
const DOLLY: (f64, f64) = (23.0, 0.23);
/// Nothing trips it there, so it is set turning as if it rolled on a wheel of this many times its width.
const ROLLING_RADIUS: f64 = 1.3;

pub(super) struct Rig {
    grid: Grid,
    /// The tick of the crash that the vehicle is on its way to, and its velocity and spin.
    run_up: Option<(Tick, [DVec3; 2])>,
}

impl Attachment for Rig {
    fn attach(&mut self, world: &mut World) {
        world.hand_over(PieceId::MAIN);
    }

    /// Starts the crash whose time is near, and keeps the vehicle on its course until then.
    fn before_motion(&mut self, world: &mut World) {
        let (model, tick, mut starting) = (&world.model, world.tick, Vec::new());
        let crashes = || {
            model.setup.forces().filter_map(|(id, force)| match &force.action {
                Action::Crash(crash) if crash.speed > 0.0 => {
                    Some((id, crash, Tick::of_event(force.time)))
                }
                _ => None,
            })
        };
        for (id, crash, due) in
            crashes().filter(|it| (tick.0..=tick.0 + RUN_UP_TICKS).contains(&it.2.0))
        {
            // The crash before it gets at least half of the time between them.
            let previous = crashes().map(|it| it.2).filter(|&it| it < due).max();
            let ticks = RUN_UP_TICKS.min(previous.map_or(due.0 - 1, |it| (due.0 - it.0 - 1) / 2));
            if tick.0 + ticks == due.0 {
                starting.push((id, crash.clone(), due, ticks));
            }
        }
        for (id, crash, due, ticks) in starting {
            self.run_up = Some((due, self.set_up(world, &crash, ticks)));
            world.bodies.crash = Some(id);
        }
        if let Some((due, [velocity, spin])) = self.run_up {
            world.carry([velocity, if tick < due { DVec3::ZERO } else { spin }], tick < due);
            self.run_up.take_if(|_| tick >= due);
        }
    }
}

impl Rig {
    pub fn new(grid: Grid) -> Self {
        Self { grid, run_up: None }
    }

    /// Returns the velocity and the spin with which the vehicle meets the obstacle after `ticks`.
    fn set_up(&self, world: &mut World, crash: &Crash, ticks: u32) -> [DVec3; 2] {
        let (bounds, mass_center) =
            (world.model.asset.bounds(), world.pieces.get(PieceId::MAIN).mass.center);
        let distance = crash.metres_per_second() * Tick::SECONDS * f64::from(ticks);
        let angle = crash.angle.to_radians();

        // Level, but where it is and facing as it does, whatever an earlier crash left it like.
        let now = world.bodies.pose(PieceId::MAIN);
        let rear = self.grid.axes().y_axis;
        let heading = rear
            .truncate()
            .angle_to(now.turn_to_world(rear).truncate().normalize_or(rear.truncate()));
        let (roll, height) = match crash.kind {
            CrashKind::Roof => (PI + angle, distance),
            CrashKind::Rollover => (DOLLY.0.to_radians() + angle, DOLLY.1),
            _ => (0.0, 0.0),
        };
        let rotation = DQuat::from_rotation_z(heading) * DQuat::from_axis_angle(rear, roll);
        let heights = outline_within(world, &[]).into_iter().map(|corner| (rotation * corner).z);
        let floor = world.crumple.as_ref().map_or(0.0, |it| it.shell.floor());
        let height = height + floor - heights.fold(f64::MAX, f64::min);
        let translation = (now.to_world(mass_center) - rotation * mass_center).with_z(height);
        let pose = Pose { translation: translation.as_vec3(), rotation: rotation.as_quat() };
        world.place(pose);

        let bearing = match crash.kind {
            CrashKind::Roof => {
                world.bodies.set_barrier(None);
                return [DVec3::NEG_Z * crash.metres_per_second(), DVec3::ZERO];
            }
            CrashKind::Rollover => {
                world.bodies.set_barrier(None);
                let (rear, radius) =
                    (pose.turn_to_world(rear), ROLLING_RADIUS * self.grid.size()[0]);
                return [rear.cross(DVec3::Z), rear / radius]
                    .map(|it| it * crash.metres_per_second());
            }
            kind => kind.bearing().unwrap_or_default().to_radians(),
        };
        // The rest is in the asset's frame, with the direction of travel as `ahead`.
        let ahead = DQuat::from_rotation_z(bearing + angle) * -rear;
        let left = DVec3::Z.cross(ahead);
        let across = Bounds::around(bounds.corners().map(|corner| DVec3::splat(corner.dot(left))));
        let (middle, width) = (across.center().x, across.size().x);
        let [from, to] = match crash.kind {
            CrashKind::FrontLeft => [0.5 - OVERLAP, 1.0].map(|share| middle + share * width),
            CrashKind::FrontRight => [-1.0, OVERLAP - 0.5].map(|share| middle + share * width),
            CrashKind::Pole => [middle - POLE_RADIUS, middle + POLE_RADIUS],
            CrashKind::SideLeft | CrashKind::SideRight => {
                [-0.5, 0.5].map(|it| middle + it * SIDE_OVERLAP * width)
            }
            _ => [middle - width, middle + width],
        };
        let lane = [Plane { normal: -left, offset: -from }, Plane { normal: left, offset: to }];
        let nose =
            outline_within(world, &lane).into_iter().map(|it| it.dot(ahead)).reduce(f64::max);

        let is_pole = crash.kind == CrashKind::Pole;
        let depth = if is_pole { POLE_RADIUS } else { BARRIER_DEPTH / 2.0 };
        let half_size = dvec3(depth, (to - from) / 2.0, 0.6 * bounds.size().z);
        let center = ahead * (nose.unwrap_or(0.0) + distance + depth) + left * from.midpoint(to);
        let (center, ahead) =
            (pose.to_world(center).with_z(half_size.z), pose.turn_to_world(ahead));
        let rotation = DQuat::from_rotation_z(libm::atan2(ahead.y, ahead.x)).as_quat();
        let pose = Pose { translation: center.as_vec3(), rotation };
        let rounding = (ROUNDING * width).min(0.9 * half_size.min_element()) as f32;
        world.bodies.set_barrier(Some(Barrier {
            pose,
            half_size: half_size.as_vec3(),
            rounding,
            is_pole,
        }));
        [ahead * crash.metres_per_second(), DVec3::ZERO]
    }
}

/// The outermost points of what is left of the vehicle below `planes`, in the asset's frame.
fn outline_within(World { model, pieces, crumple, .. }: &World, planes: &[Plane]) -> Vec<DVec3> {
    if let Some(crumple) = crumple {
        return crumple
            .shell
            .skin()
            .filter(|&it| planes.iter().all(|plane| plane.height_of(it) <= 0.0))
            .collect();
    }
    let solids =
        pieces.get(PieceId::MAIN).chunks.iter().flat_map(|&it| &model.asset.chunk(it).solids);
    let within: Vec<Solid> = solids.filter_map(|it| it.within(planes.iter().copied())).collect();
    within.iter().flat_map(Solid::corners).collect()
}
