use blastlab_core::sim::Tick;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TimelineCommand {
    PlayOrPause,
    Step(i32),
    Seek(Tick),
    /// To the next force or first break, or with `false` to the one before.
    Jump(bool),
    JumpToFirstBreak,
    SetSpeed(f64),
}
