//! The numbers that no rule or source fixes, and that were chosen by how runs look.
//!
//! A change to any of them changes the hashes and may move the samples' figures.

/// Things that close more slowly than this, in m/s, are resting on each other. It is about the
/// speed after a drop of 1.3 cm.
pub(super) const IMPACT_SPEED: f64 = 0.5;

/// A struck body passes the impact on where a contact pushes this much harder than it did at rest,
/// as a share of what struck the body. Less, and every pile trembles with impacts.
pub(super) const PASSED_ON: f64 = 0.05;

/// How much a face gives when it meets an obstacle, as a share of the distance from a chunk to its
/// bonds. With none, whichever corner touches first takes the whole impact.
pub(super) const GIVE: f64 = 0.2;

/// A step breaks only the chunks that a striker is touching, so one which is faster than this, in
/// m/s, would hang in a wall if its steps were not shortened.
pub(super) const PIERCING_SPEED: f64 = 3.0;

/// The steps of a tick that follows such a break-through.
pub(super) const PIERCING_ROUNDS: u8 = 4;

/// The share of a blow that reaches a piece, where the struck chunks came away after holding only
/// `held` of it. With all of it a pebble would shatter a wall; with only what was held, glass would
/// get the same neat hole as steel. The power of ⅔ lies between.
pub(super) fn share_past_broken_chunks(held: f64) -> f64 {
    held.cbrt().powi(2)
}

/// Chunks, projectiles and the ground all grip about as dry stone does.
pub(super) const FRICTION: f32 = 0.6;

/// A vehicle's rigid chunks would catch on a rougher barrier, where its panels slide.
pub(super) const BARRIER_FRICTION: f32 = 0.2;

/// Stands in for rolling resistance, without which a ball would never stop.
pub(super) const BALL_SPIN_DAMPING: f32 = 3.0;

/// A wind accounts for at most so many times the speed that a piece has along it. It then takes over
/// the blame only for a piece that flies within 48° of its way, and not for one that crosses it.
pub(super) const DOWNWIND_CREDIT: f64 = 1.5;

/// A vehicle's impact is over after this many seconds without damage.
pub(crate) const QUIET: f64 = 0.3;

/// The overall damage of a vehicle with no health left. On this scale the built-in vehicles reach
/// the default severity bands at the speeds that the manual gives.
pub(super) const WHOLE_STRUCTURE: f64 = 360_000.0;

/// A piece that is over the debris budget shrinks to nothing in so many ticks.
pub(super) const FADING_TICKS: u32 = 20;

/// So many spent projectiles stay on the ground. A heap of more would cost more than the asset.
pub(super) const MOST_SPENT_BALLS: usize = 16;
