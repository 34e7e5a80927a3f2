use std::path::PathBuf;

use super::{
    output::{Failure, Status, complain, print, with_progress},
    project_files::{ProjectFiles, write_together},
};
use crate::variants::refit_all;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let project = ProjectFiles::containing(&arguments.project)?;
    let (mut cases, mut status) = (Vec::new(), Status::Fine);
    for case in project.cases() {
        match case {
            Ok((_, case)) => cases.push(case),
            Err(error) => {
                complain("error", &error);
                status = Status::Unusable;
            }
        }
    }
    let renewal =
        with_progress(|it| refit_all(&project.library.content, &cases, &project.folder, it));
    renewal.shortfalls.iter().for_each(|it| complain("warning", it));
    renewal.left.iter().for_each(|it| complain("error", it));
    if renewal.renewed.is_empty() {
        print(&"No variant was fitted again")?;
    } else {
        write_together([project.encode(&renewal.library)?])?;
        print(&format!("Fitted again: {}", renewal.renewed.join(", ")))?;
    }
    Ok(status.max(if renewal.left.is_empty() { Status::Fine } else { Status::Failed }))
}
