use blastlab_core::{document::RuleSet, sections::SeverityBands};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ConfigurationCommand {
    Show,
    SetIterations(u32),
    SetRules(RuleSet),
    SetSeverityBands(SeverityBands),
}
