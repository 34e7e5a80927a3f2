//! `blastlab new`: writes a working project.

use std::path::PathBuf;

use blastlab_core::{
    disk::ProjectFolder,
    material::RuleSet,
    project::{ProjectTemplate, Samples},
};

use super::{
    output::{CommandError, ExitStatus, print},
    overrides::parse_rule_set,
    writing::{ReplaceFlag, commit},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder; it is made if it does not exist
    dir: PathBuf,
    /// The rule set that the library and the samples are made for: documented or o3de
    #[arg(long, value_parser = parse_rule_set, default_value = RuleSet::default().key())]
    rules: RuleSet,
    /// Leave out the sample scenarios; the starter library and the weapons stay
    #[arg(long)]
    empty: bool,
    #[command(flatten)]
    replace: ReplaceFlag,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let start = if arguments.empty { ProjectTemplate::Empty } else { ProjectTemplate::WithSamples };
    let project = ProjectFolder::at(&arguments.dir);
    let files = Samples::project_files(&project, start, arguments.rules)?;
    commit(project.create(files, arguments.replace.permission())?)?;
    let folder = arguments.dir.display();
    print(&format!("Made a project in {folder}. Open it with: blastlab {folder}"))?;
    Ok(ExitStatus::Fine)
}
