//! What can be asked of the [`Timeline`](super::Timeline).

use blastlab_runtime::Tick;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TimelineCommand {
    PlayOrPause,
    /// Plays a stretch of the run. Without `until` it plays to the end.
    Play {
        from: Tick,
        until: Option<Tick>,
    },
    /// Sets how fast it plays; 1 is real time.
    SetSpeed(f64),

    /// Moves the time cursor and pauses, as all of the following do.
    Seek(Tick),
    /// Moves by this many ticks.
    Step(i32),
    /// Moves to the next force, the first break or the end.
    JumpForward,
    /// Moves to the force before, the first break or the start.
    JumpBack,
    JumpToFirstBreak,
}
