//! Finds the impacts among the contacts of one physics step.
//!
//! Physics engines differ widely in the impulses that they report, so those are never used. The
//! impulses are solved for here, from the contacts' points and the bodies' masses and velocities.

mod faces;
mod solver;

use std::collections::{BTreeMap, VecDeque};

use glam::{DMat3, DVec3};

pub use self::faces::{FaceContact, enclosed_area, even_out};
use self::solver::ManifoldImpulse;
use crate::{IMPACT_SPEED, tuning::PASSED_ON};

/// A body as it was before the step, in world coordinates.
#[derive(Clone, Copy, Debug)]
pub struct ImpactBody {
    /// The centre of mass.
    pub center: DVec3,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: DVec3,
    /// In rad/s.
    pub spin: DVec3,
    /// In 1/kg. It is 0 for a body that no impact moves.
    pub inverse_mass: f64,
    /// The inverse of the inertia tensor about the centre of mass.
    pub inverse_inertia: DMat3,
    /// How far the body's surface gives, in metres; see [`even_out`].
    pub give: f64,
}

impl ImpactBody {
    /// The ground, or anything else that stands still whatever strikes it.
    pub const FIXED: Self = Self {
        center: DVec3::ZERO,
        velocity: DVec3::ZERO,
        spin: DVec3::ZERO,
        inverse_mass: 0.0,
        inverse_inertia: DMat3::ZERO,
        give: 0.0,
    };

    pub(crate) fn is_loose(&self) -> bool {
        self.inverse_mass > 0.0
    }

    fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(point - self.center)
    }
}

/// The points at which two colliders touch, or nearly do.
#[derive(Clone, Debug)]
pub struct Manifold {
    /// The indices of the two bodies.
    pub bodies: [usize; 2],
    /// The unit normal, from the first body to the second.
    pub normal: DVec3,
    /// How far the two overlap at the deepest point, in metres. A gap is negative.
    depth: f64,
    points: [DVec3; Self::MOST_POINTS],
    point_count: usize,
}

impl Manifold {
    /// Four points hold a face. Further ones are left out.
    const MOST_POINTS: usize = 4;

    /// A manifold with no point yet.
    pub fn new(bodies: [usize; 2], normal: DVec3) -> Self {
        let points = [DVec3::ZERO; Self::MOST_POINTS];
        Self { bodies, normal, depth: f64::MIN, points, point_count: 0 }
    }

    /// Adds a point in the world, at which the two overlap by `depth` metres.
    pub fn add_point(&mut self, point: DVec3, depth: f64) {
        self.depth = self.depth.max(depth);
        if let Some(slot) = self.points.get_mut(self.point_count) {
            *slot = point;
            self.point_count += 1;
        }
    }

    fn points(&self) -> &[DVec3] {
        &self.points[..self.point_count]
    }

    fn middle(&self) -> DVec3 {
        self.points().iter().sum::<DVec3>() / self.point_count.max(1) as f64
    }

    /// How fast each side moves towards the other, at the point where the two close fastest.
    fn speeds(&self, bodies: &[ImpactBody]) -> [f64; 2] {
        let [first, second] = self.bodies.map(|body| &bodies[body]);
        let speeds_at = |&point: &DVec3| {
            [first.velocity_at(point).dot(self.normal), -second.velocity_at(point).dot(self.normal)]
        };
        let speeds = self.points().iter().map(speeds_at);
        speeds.max_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1]))).unwrap_or_default()
    }
}

/// The impulse of one manifold that takes part in an impact.
#[derive(Clone, Copy, Debug)]
pub struct SolvedImpact {
    /// The manifold's index.
    pub manifold: usize,
    /// The index of the manifold whose strike this comes from. A strike has its own index here.
    pub strike: usize,
    /// In N·s. It pushes the second body along the normal, and the first against it.
    pub impulse: f64,
    /// Where the impulse acts, in the world.
    pub point: DVec3,
    /// How fast each side was moving towards the other, in m/s.
    pub speeds: [f64; 2],
}

impl SolvedImpact {
    /// The speed at which the two sides closed, or `None` if they only passed an impact on.
    pub fn closing_speed(&self) -> Option<f64> {
        if self.strike == self.manifold { Some(self.speeds[0] + self.speeds[1]) } else { None }
    }
}

/// The impacts of a step of `seconds`.
///
/// A manifold is a *strike* if it closes fast, and would have closed its gap within the step. A loose
/// body that is struck passes the impact on at its other contacts, because a chunk that is wedged in
/// a wall must not shield the wall.
pub fn solve_impacts(
    bodies: &[ImpactBody],
    manifolds: &[Manifold],
    seconds: f64,
) -> Vec<SolvedImpact> {
    let speeds: Vec<[f64; 2]> = manifolds.iter().map(|manifold| manifold.speeds(bodies)).collect();
    let strikes = |(manifold, [first, second]): (&Manifold, &[f64; 2])| {
        first + second > IMPACT_SPEED && (first + second) * seconds > -manifold.depth
    };
    let is_strike: Vec<bool> = manifolds.iter().zip(&speeds).map(strikes).collect();
    if !is_strike.contains(&true) {
        return Vec::new();
    }

    let mut impulses = solver::solve(bodies, manifolds, &is_strike);
    even_out_faces(bodies, manifolds, &is_strike, &mut impulses);

    let mut impacts = Vec::new();
    for (manifold, strike) in trace_to_strikes(bodies, manifolds, &is_strike, &impulses) {
        let ManifoldImpulse { impulse, point } = impulses[manifold];
        impacts.push(SolvedImpact { manifold, strike, impulse, point, speeds: speeds[manifold] });
    }
    impacts
}

/// Applies [`even_out`] to the strikes between each pair of bodies.
fn even_out_faces(
    bodies: &[ImpactBody],
    manifolds: &[Manifold],
    is_strike: &[bool],
    impulses: &mut [ManifoldImpulse],
) {
    let mut faces: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
    for index in (0..manifolds.len()).filter(|&index| is_strike[index]) {
        let [first, second] = manifolds[index].bodies;
        faces.entry([first.min(second), first.max(second)]).or_default().push(index);
    }

    for ([first, second], face) in faces.into_iter().filter(|(_, face)| face.len() > 1) {
        let contact_of = |&index: &usize| FaceContact {
            normal: manifolds[index].normal,
            depth: manifolds[index].depth,
            area: enclosed_area(manifolds[index].points()),
            impulse: impulses[index].impulse,
        };
        let mut contacts: Vec<FaceContact> = face.iter().map(contact_of).collect();
        even_out(&mut contacts, bodies[first].give.max(bodies[second].give));
        for (index, contact) in face.into_iter().zip(contacts) {
            impulses[index].impulse = contact.impulse;
        }
    }
}

/// The manifolds that count, each with the strike that it goes back to. The strongest strike is
/// followed first, so that each contact is put down to the largest impact that reaches it.
fn trace_to_strikes(
    bodies: &[ImpactBody],
    manifolds: &[Manifold],
    is_strike: &[bool],
    impulses: &[ManifoldImpulse],
) -> Vec<(usize, usize)> {
    let mut strikes = Vec::new();
    // The manifolds that push without being strikes, under each of their loose bodies.
    let mut pushes_of: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for index in (0..manifolds.len()).filter(|&index| impulses[index].impulse > 0.0) {
        if is_strike[index] {
            strikes.push(index);
            continue;
        }
        for body in manifolds[index].bodies.into_iter().filter(|&body| bodies[body].is_loose()) {
            pushes_of.entry(body).or_default().push(index);
        }
    }
    strikes.sort_by(|&first, &second| impulses[second].impulse.total_cmp(&impulses[first].impulse));

    let mut traced = Vec::new();
    let mut is_traced = vec![false; manifolds.len()];
    for strike in strikes {
        traced.push((strike, strike));
        let mut struck = VecDeque::from(manifolds[strike].bodies);
        while let Some(body) = struck.pop_front() {
            for index in pushes_of.remove(&body).unwrap_or_default() {
                if !is_traced[index]
                    && impulses[index].impulse > PASSED_ON * impulses[strike].impulse
                {
                    is_traced[index] = true;
                    traced.push((index, strike));
                    struck.extend(manifolds[index].bodies);
                }
            }
        }
    }
    traced
}
