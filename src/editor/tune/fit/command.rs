//! What can be asked of the [`Fitter`](super::Fitter).

use blastlab_core::{
    material::Material,
    project::variants::{FinishedFit, RefitReport},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FitCommand {
    /// Opens the dialog that fits the asset's materials.
    Begin,
    Apply(Box<FinishedFit>),

    /// Fits the preset at this position to the asset.
    FitPreset(usize),
    /// Adds a fitted preset. The warning says how the fit has changed the number of hits that it takes.
    AddPreset {
        material: Material,
        warning: Option<String>,
    },

    /// Fits every variant that is out of date again.
    RefitAll,
    /// The same, but also for the values that were, or may have been, set by hand.
    RefitAllValues,
    /// Shows what a refit would change.
    ReviewRefit(RefitReport),
    ApplyRefit(RefitReport),
}
