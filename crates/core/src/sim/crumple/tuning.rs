//! The numbers of the crumpling model. docs/validation.md says which are calibrated, and against
//! what. A change to any of them changes the hashes and moves the samples' figures.

use blastlab_geometry::Bounds;
use blastlab_runtime::BondMaterial;
use glam::{DVec3, dvec3};

/// Young's modulus over density, in m²/s². No material changes it, so none changes the step.
pub(super) const MODULUS: f64 = 1.36e6;
/// A beam's damping over its stiffness, in seconds for each metre of a cell's width.
pub(super) const DAMPING: f64 = 0.0005;
/// The share of [`MODULUS`] with which a cell resists turning inside out.
pub(super) const BULK: f64 = 0.1;
/// How many times as much it takes to stretch a beam as to crush it. Sheet metal buckles long
/// before it tears; with 1, a nose spreads against the wall like clay.
pub(super) const TENSION_RATIO: f32 = 3.0;
/// With cells narrower than this, in metres, a vehicle is made softer and weaker alike, or its steps
/// would be too many to keep it stable. It then crushes as in a faster crash.
pub(super) const NARROWEST_CELL: f64 = 0.009;
/// The share of the stability limit that a step takes. At 0.95, crushed bodies gain energy.
pub(super) const STEP_SAFETY: f64 = 0.7;
/// The share of a cell's width that a node moves in a step at most.
pub(super) const STRIDE: f64 = 0.02;

/// The share of their length by which the cells at each end can be pushed in and still recover. That
/// is a bumper's stroke: 9 cm in the sedan, which keeps its first dent from about 8 km/h.
pub(super) const BUMPER_STROKE: f64 = 0.3;
/// The share of that stroke that the beams across those cells have. A knock strains them too.
pub(super) const STROKE_ACROSS: f64 = 0.5;
/// The share of its yield force with which a beam recovers, and so of the energy that it gives back.
pub(super) const RECOVERY: f32 = 0.06;

/// Where the built-in sedan has its frame, as shares of the width, length and height.
pub(super) const CHASSIS: Bounds =
    Bounds { min: dvec3(0.05, 0.065, 0.0), max: dvec3(0.95, 0.935, 0.45) };
/// The strength of sheet metal against a chassis's, as of the starter library's *Car body* and *Car frame*.
pub(super) const SHEET_METAL: f64 = 0.37;

/// Friction of sheet metal on a barrier, and of braked tyres or a roof on the road.
pub(super) const BARRIER_FRICTION: f32 = 0.3;
pub(super) const GROUND_FRICTION: f32 = 0.7;

/// The crush at which glass of strength 1 breaks, and at which a bumper's mountings do.
pub(super) const GLASS_LIMIT: f64 = 0.045;
pub(super) const BUMPER_LIMIT: f64 = 0.25;
/// The crush at which a bond of sheet metal is shown with half its health.
pub(super) const HALF_WORN: f64 = 0.15;
/// The speed, in m/s, at which a hit drives in a zone that loses all of its health to it.
pub(super) const DENTING_SPEED: f32 = 14.0;

/// The share of the whole structure that one shot through the skin uses up. It is an overall damage
/// of 100, so that one shot is Minor with the default bands, and so are three magazines.
pub(super) const BULLET_HOLE: f64 = 1.0 / 3600.0;
/// The least thickness of a panel, in metres. Those of a JBeam vehicle have none of their own.
pub(super) const SHEET_THICKNESS: f64 = 0.01;
/// The kinetic energy, in joules, above which a ball breaks glass of strength 1. The starter
/// library's *Car glass* then breaks at 44 J, which is a stone of 0.5 kg at 13 m/s.
pub(super) const GLASS_ENERGY: f64 = 100.0;
/// The speed, in m/s, above which a ball enters a panel of strength 1. Nothing that is thrown or
/// crashed is as fast, and anything that is fired is faster.
pub(super) const BALLISTIC_LIMIT: f64 = 250.0;
/// A ball with a larger radius, in metres, fits through no window, and crushes a panel at any speed.
pub(super) const WIDEST_PIERCING_BALL: f32 = 0.15;

/// The Health × force divider / stress linear factor that is a strength of 1.
pub(crate) const UNIT_STRENGTH: f64 = 90.0;
/// The least and the most of [`strength_of`].
pub(super) const WEAKEST: f64 = 1.0 / 16.0;
const STRONGEST: f64 = 64.0;

/// What a material's yield forces are multiplied by. The same product of its values decides when
/// one of its bonds fails in an impact, and the starter library's *Car frame* has 1.
pub(super) fn strength_of(material: &BondMaterial) -> f64 {
    let held = f64::from(material.health) * f64::from(material.force_divider);
    (held / f64::from(material.stress_linear_factor).max(1e-30) / UNIT_STRENGTH)
        .clamp(WEAKEST, STRONGEST)
}

/// The share of [`strength_of`] that is left to a cell's diagonals, which keep it from shearing.
pub(super) fn bracing_of(material: &BondMaterial) -> f64 {
    let linear = f64::from(material.stress_linear_factor).max(1e-30);
    (linear / (linear + f64::from(material.stress_angular_factor))).max(WEAKEST)
}

/// Yield stress over density at a strength of 1, in m²/s². `from_end` is the share of the length
/// to the nearer end: the crumple zones are weaker than the cabin.
pub(super) fn yield_stress(from_end: f64) -> f64 {
    const CABIN: f64 = 9500.0;
    const AT_THE_END: f64 = 0.3;
    const CRUMPLE_ZONE: f64 = 0.35;
    let depth = (from_end / CRUMPLE_ZONE).clamp(0.0, 1.0);
    CABIN * (AT_THE_END + (1.0 - AT_THE_END) * depth * depth.sqrt())
}

/// The share of [`yield_stress`] that a beam has, by its direction: across, along and up the vehicle.
pub(super) fn strength_along(direction: DVec3) -> f64 {
    (direction * direction).dot(dvec3(0.1, 1.0, 0.42))
}

/// The density at a share of the height, against that of the lower half: the top is mostly glass and air.
pub(super) fn density_at_height(height: f64) -> f64 {
    1.0 - 0.5 * ((height - 0.5) / 0.3).clamp(0.0, 1.0)
}
