#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PlotCommand {
    Pin,
    Unpin,
}
