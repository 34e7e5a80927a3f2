use blastlab_core::{
    material::Material,
    project::variants::{Planned, Renewal},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FitCommand {
    /// Opens the prompt that fits the asset's materials.
    Begin,
    Apply(Box<Planned>),
    /// Fits the preset at this position to the asset.
    FitPreset(usize),
    /// With what the fit has cost it.
    AddPreset(Material, Option<String>),
    RefitAll,
    /// Shows what a refit would change.
    ReviewRefit(Renewal),
    ApplyRefit(Renewal),
}
