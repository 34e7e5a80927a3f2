//! Sets up each crash: stands the vehicle level, puts an obstacle in its way and runs it in.

use std::f64::consts::PI;

use blastlab_geometry::{Asset, Plane, Solid};
use blastlab_runtime::{ChunkId, ForceId, Pose, Tick};
use glam::{DQuat, DVec3, dvec3};

use crate::{
    document::{Action, Crash, CrashKind},
    sections::Grid,
    sim::{
        Barrier, Setup,
        model::ObjectModel,
        physics::{CrashStaging, Launch},
    },
};

/// The vehicle is on its way for up to this many ticks before a crash, so that it is seen coming.
const RUN_UP_TICKS: u32 = 18;
/// The share of the width that an offset crash covers, as in the IIHS's test.
const OVERLAP: f64 = 0.4;
/// In metres, as in the NHTSA's test.
const POLE_RADIUS: f64 = 0.127;
/// A side barrier covers this share of the length, as another car's front would.
const SIDE_OVERLAP: f64 = 0.45;
/// In metres.
const BARRIER_DEPTH: f64 = 0.8;
/// The radius of a barrier's edges, as a share of the vehicle's width. A rigid body pivots on a sharp
/// edge, which would take the whole of an offset crash and put it at the vehicle's centre.
const ROUNDING: f64 = 0.1;
/// A rollover begins as on the dolly of FMVSS 208: tilted by this many degrees, and this many metres up.
const DOLLY_TILT: f64 = 23.0;
const DOLLY_HEIGHT: f64 = 0.23;
/// Nothing trips the vehicle off the dolly, so it is set spinning as if it rolled on a wheel whose
/// radius is this many times its width.
const ROLLING_RADIUS: f64 = 1.3;

/// What the rig needs to know about the vehicle as it is now.
pub(in crate::sim) struct VehicleState<'a> {
    pub pose: Pose,
    /// In the asset's frame.
    pub center_of_mass: DVec3,
    /// The height at which the vehicle's outline meets the ground.
    pub floor: f64,
    /// Returns the outermost points of the vehicle that are below all the planes, in the asset's frame.
    pub outline_within: &'a dyn Fn(&[Plane]) -> Vec<DVec3>,
}

/// What is to be done to the vehicle in one tick, in this order.
pub(in crate::sim) struct RigOrders {
    /// The crashes whose run-up begins. Of several, the last one counts.
    pub stagings: Vec<CrashStaging>,
    /// The motion that keeps the vehicle on its course, during a run-up.
    pub launch: Option<Launch>,
}

/// A crash that the vehicle is on its way to.
#[derive(Clone, Copy)]
struct RunUp {
    /// The tick in which the vehicle meets the obstacle.
    arrival: Tick,
    velocity: DVec3,
    /// The spin that the vehicle is given as it arrives.
    spin: DVec3,
}

struct ScheduledCrash<'a> {
    force: ForceId,
    crash: &'a Crash,
    arrival: Tick,
}

pub(in crate::sim) struct CrashRig {
    grid: Grid,
    run_up: Option<RunUp>,
}

impl CrashRig {
    pub fn new(grid: Grid) -> Self {
        Self { grid, run_up: None }
    }

    /// Starts the crash whose time is near, and keeps the vehicle on its course until it arrives.
    pub fn orders(
        &mut self,
        model: &ObjectModel,
        now: Tick,
        mut vehicle: VehicleState<'_>,
    ) -> RigOrders {
        let mut stagings = Vec::new();
        for scheduled in crashes_in(&model.setup) {
            let is_near = (now.0..=now.0 + RUN_UP_TICKS).contains(&scheduled.arrival.0);
            if is_near
                && now.0 + run_up_ticks(&model.setup, scheduled.arrival) == scheduled.arrival.0
            {
                let staging = self.stage(&model.asset, &scheduled, now, &vehicle);
                vehicle.pose = staging.pose;
                stagings.push(staging);
            }
        }

        let mut launch = None;
        if let Some(RunUp { arrival, velocity, spin }) = self.run_up {
            if now < arrival {
                launch = Some(Launch { velocity, spin: DVec3::ZERO, is_weightless: true });
            } else {
                launch = Some(Launch { velocity, spin, is_weightless: false });
                self.run_up = None;
            }
        }
        RigOrders { stagings, launch }
    }

    /// Begins a run-up, and returns where the vehicle and its obstacle must stand for it.
    fn stage(
        &mut self,
        asset: &Asset,
        scheduled: &ScheduledCrash<'_>,
        now: Tick,
        vehicle: &VehicleState<'_>,
    ) -> CrashStaging {
        let ScheduledCrash { force, crash, arrival } = *scheduled;
        let speed = crash.metres_per_second();
        let distance = speed * Tick::SECONDS * f64::from(arrival.0 - now.0);
        let pose = self.starting_pose(crash, distance, vehicle);
        let rear = self.grid.axes().y_axis;

        let mut run_up = RunUp { arrival, velocity: DVec3::ZERO, spin: DVec3::ZERO };
        let mut barrier = None;
        match crash.kind {
            CrashKind::Roof => run_up.velocity = DVec3::NEG_Z * speed,
            CrashKind::Rollover => {
                let roll_axis = pose.turn_to_world(rear);
                run_up.velocity = roll_axis.cross(DVec3::Z) * speed;
                run_up.spin = roll_axis / (ROLLING_RADIUS * self.grid.size()[0]) * speed;
            }
            kind => {
                let bearing = kind.bearing().unwrap_or_default().to_radians();
                let ahead = DQuat::from_rotation_z(bearing + crash.angle.to_radians()) * -rear;
                run_up.velocity = pose.turn_to_world(ahead) * speed;
                barrier = Some(barrier_ahead(asset, kind, ahead, distance, pose, vehicle));
            }
        }

        self.run_up = Some(run_up);
        CrashStaging { force, pose, barrier }
    }

    /// The vehicle stays where it is and faces as it does, but is set level, however an earlier crash
    /// left it. For a roof drop it is turned over and raised by the `distance` of the run-up.
    fn starting_pose(&self, crash: &Crash, distance: f64, vehicle: &VehicleState<'_>) -> Pose {
        let angle = crash.angle.to_radians();
        let (roll, clearance) = match crash.kind {
            CrashKind::Roof => (PI + angle, distance),
            CrashKind::Rollover => (DOLLY_TILT.to_radians() + angle, DOLLY_HEIGHT),
            _ => (0.0, 0.0),
        };

        let rear = self.grid.axes().y_axis;
        let rear_now = vehicle.pose.turn_to_world(rear).truncate().normalize_or(rear.truncate());
        let heading = rear.truncate().angle_to(rear_now);
        let rotation = DQuat::from_rotation_z(heading) * DQuat::from_axis_angle(rear, roll);

        let heights = (vehicle.outline_within)(&[]).into_iter().map(|point| (rotation * point).z);
        let height = clearance + vehicle.floor - heights.fold(f64::MAX, f64::min);
        let center = vehicle.center_of_mass;
        let translation = (vehicle.pose.to_world(center) - rotation * center).with_z(height);
        Pose { translation: translation.as_vec3(), rotation: rotation.as_quat() }
    }
}

fn crashes_in(setup: &Setup) -> impl Iterator<Item = ScheduledCrash<'_>> {
    setup.active_forces().filter_map(|(id, force)| match &force.action {
        Action::Crash(crash) if crash.speed > 0.0 => {
            Some(ScheduledCrash { force: id, crash, arrival: Tick::of_event(force.time) })
        }
        _ => None,
    })
}

/// The length of the run-up to a crash. The crash before it keeps at least half of the time between them.
fn run_up_ticks(setup: &Setup, arrival: Tick) -> u32 {
    let arrivals = crashes_in(setup).map(|scheduled| scheduled.arrival);
    let available = match arrivals.filter(|&other| other < arrival).max() {
        Some(previous) => (arrival.0 - previous.0 - 1) / 2,
        None => arrival.0 - 1,
    };
    available.min(RUN_UP_TICKS)
}

/// A barrier that the vehicle meets after travelling `distance` from `pose`. `ahead` is the direction
/// of travel in the asset's frame.
fn barrier_ahead(
    asset: &Asset,
    kind: CrashKind,
    ahead: DVec3,
    distance: f64,
    pose: Pose,
    vehicle: &VehicleState<'_>,
) -> Barrier {
    // The barrier's edges are measured along `left`, across the direction of travel.
    let left = DVec3::Z.cross(ahead);
    let offsets = || asset.bounds().corners().map(|corner| corner.dot(left));
    let rightmost = offsets().fold(f64::INFINITY, f64::min);
    let leftmost = offsets().fold(f64::NEG_INFINITY, f64::max);
    let middle = (rightmost + leftmost) * 0.5;
    let width = leftmost - rightmost;
    let [right_edge, left_edge] = match kind {
        CrashKind::FrontLeft => [0.5 - OVERLAP, 1.0].map(|share| middle + share * width),
        CrashKind::FrontRight => [-1.0, OVERLAP - 0.5].map(|share| middle + share * width),
        CrashKind::Pole => [middle - POLE_RADIUS, middle + POLE_RADIUS],
        CrashKind::SideLeft | CrashKind::SideRight => {
            [-0.5, 0.5].map(|share| middle + share * SIDE_OVERLAP * width)
        }
        _ => [middle - width, middle + width],
    };

    // The foremost point within the barrier's lane is the one that arrives on time.
    let lane =
        [Plane { normal: -left, offset: -right_edge }, Plane { normal: left, offset: left_edge }];
    let nose =
        (vehicle.outline_within)(&lane).into_iter().map(|point| point.dot(ahead)).reduce(f64::max);

    let is_pole = kind == CrashKind::Pole;
    let half_depth = if is_pole { POLE_RADIUS } else { BARRIER_DEPTH / 2.0 };
    let half_size =
        dvec3(half_depth, (left_edge - right_edge) / 2.0, 0.6 * asset.bounds().size().z);
    let center = ahead * (nose.unwrap_or(0.0) + distance + half_depth)
        + left * right_edge.midpoint(left_edge);

    let ahead_in_world = pose.turn_to_world(ahead);
    Barrier {
        pose: Pose {
            translation: pose.to_world(center).with_z(half_size.z).as_vec3(),
            rotation: DQuat::from_rotation_z(libm::atan2(ahead_in_world.y, ahead_in_world.x))
                .as_quat(),
        },
        half_size: half_size.as_vec3(),
        rounding: (ROUNDING * width).min(0.9 * half_size.min_element()) as f32,
        is_pole,
    }
}

/// The corners of what lies below all `planes` of some rigid chunks, in the asset's frame.
pub(in crate::sim) fn chunk_corners_within(
    asset: &Asset,
    chunks: &[ChunkId],
    planes: &[Plane],
) -> Vec<DVec3> {
    let solids = chunks.iter().flat_map(|&chunk| &asset.chunk(chunk).solids);
    let clipped: Vec<Solid> =
        solids.filter_map(|solid| solid.clipped(planes.iter().copied())).collect();
    clipped.iter().flat_map(Solid::corners).collect()
}
