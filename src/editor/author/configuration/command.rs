//! What can be asked of the [`ConfigurationEditor`](super::ConfigurationEditor).

use blastlab_core::{material::RuleSet, sections::SeverityBands};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ConfigurationCommand {
    /// Opens Tools > Blast Configuration.
    Show,
    SetIterations(u32),
    SetRules(RuleSet),
    SetSeverityBands(SeverityBands),
}
