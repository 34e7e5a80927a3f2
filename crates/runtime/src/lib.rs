//! Blastlab's damage rules, without physics, files or a window.
//!
//! A game loads each exported file as a [`GameAsset`], and places copies of it in a [`Level`]. The
//! game is the *host*: it owns the rigid bodies. It tells the level of shots and of its physics'
//! contacts, and the level answers with [`LevelEvent`]s, such as "these chunks are now a body".
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use blastlab_runtime::{GameAsset, Level, Shot, Transform, glam::DVec3};
//!
//! let asset = Arc::new(GameAsset::from_bytes(&std::fs::read("wall.blastlab")?)?);
//! let mut level = Level::default();
//! let wall = level.add(&asset, Transform::default())?;
//! level.fire(wall, "Grenade", Shot { point: DVec3::Y, direction: DVec3::NEG_Z, distance: None })?;
//! for event in level.take_events() {
//!     println!("{event:?}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Destructible`] is the layer below: one breakable object in its asset's own frame, which has Z
//! up. It trusts its caller. A level and Blastlab's own simulation are both built on it.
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
//! [`Instance`] is the lowest layer: bonds, pieces and events, with no rules. Blastlab builds the
//! O3DE engine's rules and crumpling vehicles on it.

#![warn(missing_docs)]

mod asset;
mod blame;
mod bonds;
mod bullet;
mod bytes;
mod crater;
mod cubes;
mod debris;
mod documented;
mod ejection;
mod event;
mod game_asset;
mod graph;
mod gunfire;
mod hit;
mod host;
mod ids;
mod impacts;
mod instance;
mod ledger;
mod level;
mod mass;
mod material;
mod movers;
mod parallel;
mod pieces;
mod piercing;
mod pose;
mod reach;
mod shapes;
mod space;
mod stand;
pub mod stress_solver;
#[cfg(test)]
mod tests;
mod tick;
pub mod tuning;
mod weapon;
mod wind;

pub use glam;

pub use self::{
    asset::{DestructibleAsset, PartMaterial},
    blame::{Blame, Suspect},
    bonds::{Bonds, exceeds_health},
    bullet::{Bullet, Shell},
    bytes::ReadError,
    crater::Crater,
    cubes::CubeLattice,
    debris::DebrisBudget,
    documented::{Destructible, Settings, SteadyWind, StressReport, forecast_stand},
    ejection::{Ejection, Throw},
    event::{Event, NewPiece, Split},
    game_asset::{AssetContents, GameAsset, Substance},
    graph::{Bond, BondGraph, ChunkNode},
    gunfire::{Crossing, Gunfire, Strike},
    hit::{
        Blow, Capsule, Hit, ImpactSpread, Shear, ShockWave, Triangle, distance_to_segment, falloff,
    },
    host::{AtRest, PieceBodies},
    ids::{BondId, ChunkId, ForceId, PartId, PieceId},
    impacts::{
        FaceContact, ImpactBody, Manifold, SolvedImpact, enclosed_area, even_out, solve_impacts,
    },
    instance::{InitialState, Instance},
    ledger::{Arithmetic, Cause, Damage, Effect, LedgerEntry, Reach, Source, Stress},
    level::{
        BodyHandle, BodyMotion, Contact, HostBody, Level, LevelBudget, LevelError, LevelEvent,
        ObjectHandle, PieceBody, PieceHandle, PieceMotion, Shot, Spot, Step, Touched,
    },
    mass::MassProperties,
    material::BondMaterial,
    movers::{IMPACT_SPEED, Movers},
    pieces::{Cohesion, Piece, Pieces},
    piercing::{BreakThrough, Collision, break_through},
    pose::{Motion, Pose, Transform},
    reach::{BondFalloff, NearestChunk, WalkAtAnchor},
    shapes::{ChunkShape, ChunkShapes, Facets},
    space::{Bounds, Plane, Ray},
    stand::{Fate, Stand},
    tick::Tick,
    weapon::{Round, Weapon},
    wind::Air,
};

/// The Earth's gravity in m/s², with Z up.
pub const GRAVITY: glam::DVec3 = glam::dvec3(0.0, 0.0, -9.81);
