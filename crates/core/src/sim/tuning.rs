//! The host's numbers that no rule or source fixes, and that were chosen by how runs look.
//!
//! A change to any of them changes the hashes and may move the samples' figures.

/// A struck body passes an impact on through a contact that pushes harder than it did at rest, by at
/// least this share of the impact. With less, every pile trembles with impacts.
pub(super) const PASSED_ON: f64 = 0.05;

/// How much a face gives when it meets an obstacle, as a share of the distance from a chunk to its
/// bonds. With none, whichever corner touches first takes the whole impact.
pub(super) const GIVE: f64 = 0.2;

/// A body that breaks through something faster than this, in m/s, gets shorter steps in the next
/// tick. A step breaks only the chunks that the body is touching, so it would otherwise hang in a wall.
pub(super) const PIERCING_SPEED: f64 = 3.0;

/// The number of steps in a tick that follows such a break-through.
pub(super) const PIERCING_STEPS: u8 = 4;

/// A piece that a hit throws out of a wall is fast enough to drop by no more than this share of
/// its way out. A slower one would be seen to sink through the sill of its hole.
pub(super) const EJECTION_DROP: f64 = 0.15;

/// Such a piece is faster by chance, by up to this factor. With 1, a breach comes out as one plug.
pub(super) const EJECTION_SCATTER: f64 = 1.5;

/// It keeps this share of a blast's push along the wall, so that the debris fans out.
pub(super) const EJECTION_SPREAD: f64 = 0.3;

/// A slice carries what it cuts off sideways at no more than this, in m/s. That takes a statue's
/// head off its neck, and only shifts a roof.
pub(super) const FASTEST_PARTING: f64 = 3.0;

/// A projectile makes a crater only with the energy that it has above this speed, in m/s. A slower
/// one is a battering ram, and the stress from its momentum says all there is to say.
pub(super) const CRATERING_SPEED: f64 = 30.0;

/// The vector damage in a crater for each joule. A rifle's bullet of 3.3 kJ then deals what the stock
/// Rifle does.
pub(super) const DAMAGE_PER_JOULE: f64 = 0.3;

/// A crater with this many joules reaches 1 m. Its radius grows with the cube root of the energy.
pub(super) const CRATER_ENERGY: f64 = 1e7;

/// The friction of chunks, projectiles and the ground, which all grip about as dry stone does.
pub(super) const FRICTION: f32 = 0.6;

/// The friction of a barrier. A vehicle's rigid chunks would catch on a rougher one, where real
/// panels slide.
pub(super) const BARRIER_FRICTION: f32 = 0.2;

/// The angular damping of a ball. It stands in for rolling resistance, without which a ball never stops.
pub(super) const BALL_SPIN_DAMPING: f32 = 3.0;

/// A vehicle's impact is over after this many seconds without damage.
pub(crate) const IMPACT_END_SECONDS: f64 = 0.3;

/// The overall damage of a vehicle with no health left. On this scale the built-in vehicles reach
/// the default severity bands at the speeds that the manual gives.
pub(super) const WHOLE_STRUCTURE: f64 = 360_000.0;

/// A piece that is over the debris budget shrinks to nothing in this many ticks.
pub(super) const FADING_TICKS: u32 = 20;

/// This many spent projectiles stay on the ground. A larger heap would cost more than the asset.
pub(super) const MOST_SPENT_BALLS: usize = 16;
