//! What can be asked of the [`Fitter`](super::Fitter).

use blastlab_core::project::variants::{FinishedFit, RefitReport};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FitCommand {
    /// Opens the dialog that fits the asset's materials.
    Begin,
    Apply(Box<FinishedFit>),

    /// Fits every variant that is out of date again.
    RefitAll,
    /// The same, but also for the values that were, or may have been, set by hand.
    RefitAllValues,
    /// Shows what a refit would change.
    ReviewRefit(RefitReport),
    ApplyRefit(RefitReport),
}
