use std::path::PathBuf;

use super::{
    output::{Failure, Status, print},
    overrides::rule_set,
};
use crate::{
    formats::{ProjectFolder, Samples},
    material::RuleSet,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder; it is made if it does not exist
    dir: PathBuf,
    /// The rule set that the library and the samples are made for: documented or o3de
    #[arg(long, value_parser = rule_set, default_value = RuleSet::default().key())]
    rules: RuleSet,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    Samples::write_project(&ProjectFolder::at(&arguments.dir), arguments.rules, &[])?;
    let folder = arguments.dir.display();
    print(&format!("Made a project in {folder}. Open it with: blastlab {folder}"))?;
    Ok(Status::Fine)
}
