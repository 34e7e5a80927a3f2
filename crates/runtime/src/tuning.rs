//! The numbers that no rule or source fixes, and that were chosen by how runs look.
//!
//! A change to any of them changes the hashes of runs, and may move the samples' figures.

/// A struck body passes an impact on through each contact that takes at least this
/// share of it. With less, every pile trembles with impacts.
pub const PASSED_ON: f64 = 0.05;

/// How much a face gives when it meets an obstacle, as a share of the distance from a chunk to its
/// bonds. With none, whichever corner touches first takes the whole impact.
pub const GIVE: f64 = 0.2;

/// A piece that a hit throws out of a wall is fast enough to drop by no more than this share of
/// its way out. A slower one would be seen to sink through the sill of its hole.
pub(crate) const EJECTION_DROP: f64 = 0.15;

/// Such a piece is faster by chance, by up to this factor. With 1, a breach comes out as one plug.
pub(crate) const EJECTION_SCATTER: f64 = 1.5;

/// It keeps this share of a blast's push along the wall, so that the debris fans out.
pub(crate) const EJECTION_SPREAD: f64 = 0.3;

/// A slice carries what it cuts off sideways at no more than this, in m/s. That takes a statue's
/// head off its neck, and only shifts a roof.
pub(crate) const FASTEST_PARTING: f64 = 3.0;

/// A projectile makes a crater only with the energy that it has above this speed, in m/s. A slower
/// one is a battering ram, and the stress from its momentum says all there is to say.
pub(crate) const CRATERING_SPEED: f64 = 30.0;

/// The vector damage in a crater for each joule. A rifle's bullet of 3.3 kJ then deals what the stock
/// Rifle does.
pub(crate) const DAMAGE_PER_JOULE: f64 = 0.3;

/// A crater with this many joules reaches 1 m. Its radius grows with the cube root of the energy.
pub(crate) const CRATER_ENERGY: f64 = 1e7;

/// The friction of chunks, projectiles and the ground, which all grip about as dry stone does.
pub const FRICTION: f32 = 0.6;

/// The angular damping of a ball. It stands in for rolling resistance, without which a ball never stops.
pub const BALL_SPIN_DAMPING: f32 = 3.0;
