//! What can be asked of the [`Fitter`](super::Fitter).

use blastlab_core::material::Material;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FitCommand {
    /// Fits the preset at this position to the asset.
    FitPreset(usize),
    /// Adds a fitted preset. The warning says how the fit has changed the number of hits that it takes.
    AddPreset { material: Material, warning: Option<String> },
}
