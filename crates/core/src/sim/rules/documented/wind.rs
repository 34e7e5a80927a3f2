//! How hard the wind pushes on each chunk.

use blastlab_geometry::{Asset, ChunkId, Locator, Ray};
use glam::DVec3;

use crate::{
    document::{Action, ForceId},
    sim::{
        Setup, Tick, bodies::Body, bonds::Bonds, pieces::Piece, setup::Model,
        tuning::DOWNWIND_CREDIT, world::World,
    },
};

/// kg/m³
const AIR_DENSITY: f64 = 1.225;
const DRAG_COEFFICIENT: f64 = 1.2;

/// Each wind, with the ticks in which it blows and its velocity.
pub(super) fn winds(setup: &Setup) -> impl Iterator<Item = (ForceId, std::ops::Range<u32>, DVec3)> {
    setup.forces().filter_map(|(id, force)| {
        let Action::Wind(wind) = &force.action else { return None };
        let start = Tick::of_event(force.time).0;
        Some((
            id,
            start..start + Tick::nearest(wind.duration).0,
            wind.direction.normalize() * wind.speed,
        ))
    })
}

/// The winds that blow in one tick.
#[derive(Clone, Default, PartialEq)]
pub(in crate::sim::rules) struct Air {
    /// Each with its own velocity.
    pub winds: Vec<(ForceId, DVec3)>,
    /// Their sum.
    pub velocity: DVec3,
}

impl Air {
    pub fn at(setup: &Setup, tick: Tick) -> Self {
        let blowing = winds(setup).filter(|(_, ticks, _)| ticks.contains(&tick.0));
        let winds: Vec<_> = blowing.map(|(force, _, velocity)| (force, velocity)).collect();
        Self { velocity: winds.iter().map(|&(_, velocity)| velocity).sum(), winds }
    }

    pub fn is_calm(&self) -> bool {
        self.velocity == DVec3::ZERO
    }

    /// The winds that add to the air's speed, each with the share of it that it brings.
    pub fn shares(&self) -> impl Iterator<Item = (ForceId, f64)> {
        let share = |own: DVec3| own.dot(self.velocity) / self.velocity.length_squared();
        self.winds.iter().map(move |&(force, own)| (force, share(own))).filter(|it| it.1 > 0.0)
    }
}

pub(super) fn blow_loose_pieces(
    World { model, bonds, pieces, bodies, movers, tick, .. }: &mut World,
    air: &Air,
) {
    let Some((strongest, _)) = air.shares().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    if air.velocity != Air::at(&model.setup, Tick(tick.0 - 1)).velocity {
        bodies.wake_all();
    }
    for (id, piece) in pieces.iter() {
        if bodies.is_moving(Body::Piece(id)) {
            let velocity = bodies.motion(Body::Piece(id)).velocity;
            let (headwind, area) = (air.velocity - velocity, tumbling_area(model, piece, bonds));
            let change = pressure(headwind) * (area * Tick::SECONDS / piece.mass.mass);
            // Drag can bring a piece up to the wind's speed, but not past it.
            bodies.drift(id, change.clamp_length_max(headwind.length()));
            // A wind goes on pushing, so it counts with what it does in a second.
            let in_a_second = pressure(air.velocity).length() * area / piece.mass.mass;
            let downwind = velocity.dot(air.velocity.normalize_or_zero());
            let credit = in_a_second.min(DOWNWIND_CREDIT * downwind);
            movers.push(id, strongest, credit, velocity.length());
        }
    }
}

/// The force on each m² that faces air moving at `velocity`.
pub(super) fn pressure(velocity: DVec3) -> DVec3 {
    velocity * (0.5 * AIR_DENSITY * DRAG_COEFFICIENT * velocity.length())
}

/// The area that a tumbling piece shows on average: a quarter of its surface.
fn tumbling_area(model: &Model, piece: &Piece, bonds: &Bonds) -> f64 {
    let whole: f64 = piece.chunks.iter().map(|&it| model.asset.chunk(it).surface.area).sum();
    let bonded: f64 = piece.bonds(model, bonds).map(|bond| model.asset.bond(bond).area).sum();
    (whole - 2.0 * bonded).max(0.0) / 4.0
}

/// A triangle of a chunk's surface that faces the wind.
struct Patch {
    chunk: ChunkId,
    /// From just off the triangle, towards where the wind comes from.
    upwind: Ray,
    /// As seen from upwind.
    area: f64,
    /// The chunk in whose lee it lies.
    shelter: Option<ChunkId>,
}

/// The area that each standing chunk shows to a wind, less what others shelter.
pub(super) struct Exposure {
    pub direction: DVec3,
    patches: Vec<Patch>,
}

impl Exposure {
    pub fn new(asset: &Asset, direction: DVec3) -> Self {
        let mut patches = Vec::new();
        for chunk in asset.support_ids() {
            // The solids have far fewer faces than the surface of a mesh.
            for face in asset.chunk(chunk).solids.iter().flat_map(|solid| &solid.faces) {
                let facing = -face.plane.normal.dot(direction);
                patches.extend(face.patches().filter(|_| facing > 1e-6).map(|(area, center)| {
                    Patch {
                        chunk,
                        upwind: Ray {
                            origin: center + face.plane.normal * 1e-6,
                            direction: -direction,
                        },
                        area: area * facing,
                        shelter: None,
                    }
                }));
            }
        }
        let locator = Locator::new(asset);
        for patch in &mut patches {
            patch.shelter = locator.first_along(patch.upwind, |_| true);
        }
        Self { direction, patches }
    }

    /// By chunk, in m². Chunks never come back to stand, so only lost shelters are looked at again.
    pub fn areas(&mut self, asset: &Asset, stands: impl Fn(ChunkId) -> bool) -> Vec<f64> {
        self.patches.retain(|patch| stands(patch.chunk));
        let mut locator = None;
        let mut areas = vec![0.0; asset.support_chunks().len()];
        for patch in &mut self.patches {
            if patch.shelter.is_some_and(|shelter| !stands(shelter)) {
                let locator = locator.get_or_insert_with(|| Locator::new(asset));
                patch.shelter = locator.first_along(patch.upwind, &stands);
            }
            if patch.shelter.is_none() {
                areas[patch.chunk.index()] += patch.area;
            }
        }
        areas
    }
}
