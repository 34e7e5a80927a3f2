//! What can be asked of the [`Plots`](super::Plots).

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlotCommand {
    /// Keeps the finished run, for later ones to be compared with.
    Pin,
    Unpin,
}
