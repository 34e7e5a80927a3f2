/// A step of the simulation, counted from 1. Tick 0 is the state before the first step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tick(pub u32);

impl Tick {
    const PER_SECOND: f64 = 60.0;
    /// The length of a tick.
    pub const SECONDS: f64 = 1.0 / Self::PER_SECOND;

    pub fn nearest(seconds: f64) -> Self {
        Self((seconds * Self::PER_SECOND).round() as u32)
    }

    /// The step in which something set for this time happens.
    pub fn of_event(seconds: f64) -> Self {
        Self::nearest(seconds).max(Self(1))
    }

    /// The time at the end of the tick.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / Self::PER_SECOND
    }
}
