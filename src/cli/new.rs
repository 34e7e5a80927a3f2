use std::path::PathBuf;

use super::output::{Failure, Status, print};
use crate::formats::{ProjectFolder, Samples};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder; it is made if it does not exist
    dir: PathBuf,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    Samples::write_project(&ProjectFolder::at(&arguments.dir), &[])?;
    let folder = arguments.dir.display();
    print(&format!("Made a project in {folder}. Open it with: blastlab {folder}"))?;
    Ok(Status::Fine)
}
