//! Blastlab's damage rules, without physics, files or a window.
//!
//! A [`Destructible`] is one breakable object: chunks that bonds hold together. A *host*, which is
//! a game or Blastlab's own simulation, owns the rigid bodies. The host tells the rules what strikes
//! the object, and they answer with [`Event`]s, such as "these chunks are now a body of their own".
//!
//! ```
//! use std::sync::Arc;
//!
//! use blastlab_runtime::{
//!     AtRest, BondMaterial, CubeLattice, Destructible, Event, ForceId, Hit, PartMaterial,
//!     Settings, ShockWave,
//!     glam::{dvec3, uvec3},
//! };
//!
//! // A column of three cubes of 1 m, standing on the ground.
//! let material =
//!     BondMaterial { health: 100.0, max_damage_threshold: 60.0, ..BondMaterial::default() };
//! let column = CubeLattice { counts: uvec3(1, 1, 3), side: 1.0 };
//! let asset = Arc::new(column.into_asset(PartMaterial { material, density: 2400.0 }));
//! let mut column = Destructible::new(asset, Settings { self_weight: false, ..Settings::default() });
//!
//! // One hit takes at most 60 of a bond's 100, so the second one cuts the top cube off.
//! let blast = Hit::ShockWave(ShockWave {
//!     center: dvec3(0.0, 0.0, 2.0),
//!     damage: 500.0,
//!     inner_radius: 0.0,
//!     outer_radius: 0.5,
//!     push: 0.0,
//! });
//! column.hit(&blast, ForceId::at(0), &AtRest);
//! assert!(column.take_events().is_empty());
//!
//! column.hit(&blast, ForceId::at(1), &AtRest);
//! let events = column.take_events();
//! let [Event::Broke { .. }, Event::Split(split)] = events.as_slice() else { panic!() };
//! assert_eq!(split.children[0].mass.mass, 2400.0);
//! ```
//!
//! [`Destructible`] lists the calls of one tick. Lengths are in metres, masses in kilograms and
//! times in seconds. Every list is walked in a fixed order, so equal calls give equal results.
//!
//! [`Instance`] is the layer below: bonds, pieces and events, with no rules. Blastlab builds the
//! O3DE engine's rules and crumpling vehicles on it.

#![warn(missing_docs)]

mod asset;
mod blame;
mod bonds;
mod bullet;
mod cubes;
mod debris;
mod documented;
mod event;
mod graph;
mod gunfire;
mod hit;
mod host;
mod ids;
mod instance;
mod ledger;
mod mass;
mod material;
mod movers;
mod parallel;
mod pieces;
mod piercing;
mod pose;
mod reach;
mod shapes;
mod stand;
pub mod stress_solver;
#[cfg(test)]
mod tests;
mod tick;
mod wind;

pub use glam;

pub use self::{
    asset::{DestructibleAsset, PartMaterial},
    blame::{Blame, Suspect},
    bonds::{Bonds, exceeds_health},
    bullet::{Bullet, Shell},
    cubes::CubeLattice,
    debris::DebrisBudget,
    documented::{Destructible, Settings, SteadyWind, StressReport, forecast_stand},
    event::{Event, NewPiece, Split},
    graph::{Bond, BondGraph, ChunkNode},
    gunfire::{Crossing, Gunfire, Strike},
    hit::{
        Blow, Capsule, Hit, ImpactSpread, Shear, ShockWave, Triangle, distance_to_segment, falloff,
    },
    host::{AtRest, PieceBodies},
    ids::{BondId, ChunkId, ForceId, PartId, PieceId},
    instance::{InitialState, Instance},
    ledger::{Arithmetic, Cause, Damage, Effect, LedgerEntry, Reach, Source, Stress},
    mass::MassProperties,
    material::BondMaterial,
    movers::{IMPACT_SPEED, Movers},
    pieces::{Cohesion, Piece, Pieces},
    piercing::{BreakThrough, Collision, break_through},
    pose::{Motion, Pose},
    reach::{BondFalloff, NearestChunk, WalkAtAnchor},
    shapes::{ChunkShapes, RayCaster, SurfacePatch},
    stand::{Fate, Stand},
    tick::Tick,
    wind::Air,
};

/// The Earth's gravity in m/s², with Z up.
pub const GRAVITY: glam::DVec3 = glam::dvec3(0.0, 0.0, -9.81);
