//! The host's numbers that no rule or source fixes, and that were chosen by how runs look.
//!
//! A change to any of them changes the hashes and may move the samples' figures.

/// A vehicle that breaks through something faster than this, in m/s, gets shorter steps in the next
/// tick. A step breaks only the chunks that the body is touching, so it would otherwise hang in a wall.
pub(super) const PIERCING_SPEED: f64 = 3.0;

/// The number of steps in a tick that follows such a break-through.
pub(super) const PIERCING_STEPS: u8 = 4;

/// The friction of a barrier. A vehicle's rigid chunks would catch on a rougher one, where real
/// panels slide.
pub(super) const BARRIER_FRICTION: f32 = 0.2;

/// A vehicle's impact is over after this many seconds without damage.
pub(crate) const IMPACT_END_SECONDS: f64 = 0.3;

/// The overall damage of a vehicle with no health left. On this scale the built-in vehicles reach
/// the default severity bands at the speeds that the manual gives.
pub(super) const WHOLE_STRUCTURE: f64 = 360_000.0;

/// A piece that is over the debris budget shrinks to nothing in this many ticks.
pub(super) const FADING_TICKS: u32 = 20;

/// This many spent projectiles stay on the ground. A larger heap would cost more than the asset.
pub(super) const MOST_SPENT_BALLS: usize = 16;
