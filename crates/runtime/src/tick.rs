//! The fixed time step of the rules.

/// A step of 1/60 s, counted from 1. Tick 0 is the state before the first step.
///
/// Thresholds apply to the load of one tick, so the rate is part of the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(pub u32);

impl Tick {
    const PER_SECOND: f64 = 60.0;
    /// The length of a tick.
    pub const SECONDS: f64 = 1.0 / Self::PER_SECOND;

    /// The tick whose end is nearest to a time.
    pub fn nearest(seconds: f64) -> Self {
        Self((seconds * Self::PER_SECOND).round() as u32)
    }

    /// The tick in which something scheduled for this time happens. That is never tick 0.
    pub fn of_event(seconds: f64) -> Self {
        Self::nearest(seconds).max(Self(1))
    }

    /// The time at the end of the tick.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / Self::PER_SECOND
    }
}
