use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::output::{Failure, Status, complain, print};
use crate::formats::{self, Content, FileError, ProjectFolder, Samples, open_as};
use crate::report::counted;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, or folders in which every document is checked
    #[arg(required = true)]
    path: Vec<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let mut checker = Checker { checked: HashSet::new(), problems: 0, status: Status::Fine };
    for path in &arguments.path {
        if !path.is_dir() {
            checker.check(path);
            continue;
        }
        let listing = formats::Listing::of(path);
        if listing.is_empty() {
            let error = FileError::new(path, "The folder has no .ron files, and none of O3DE's");
            checker.report([error], Status::Unusable);
        }
        checker.report(listing.unreadable, Status::Unusable);
        listing.files.iter().for_each(|file| checker.check(file));
    }
    let files = counted(checker.checked.len(), "file");
    print(&format!("Checked {files}: {}", counted(checker.problems, "problem")))?;
    Ok(checker.status)
}

struct Checker {
    checked: HashSet<PathBuf>,
    problems: usize,
    status: Status,
}

impl Checker {
    fn report(&mut self, problems: impl IntoIterator<Item = FileError>, status: Status) {
        for problem in problems {
            complain("error", &problem);
            self.problems += 1;
            self.status = self.status.max(status);
        }
    }

    /// Checks a file and those that it needs, each only once.
    fn check(&mut self, path: &Path) {
        if !self.checked.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return;
        }
        let opened = match formats::open(path) {
            Ok(opened) => opened.with_links(),
            Err(error) => return self.report([error], Status::Unusable),
        };
        opened.remarks.iter().for_each(|remark| complain("warning", remark));
        self.report(opened.problems(), Status::Failed);

        match &opened.content {
            Content::Library(_)
            | Content::Snapshot(_)
            | Content::Baseline(_)
            | Content::AssetFile(_)
            | Content::Link(_) => {}
            Content::Configuration(configuration) => {
                let project = ProjectFolder::of_configuration(path);
                let library = project.resolve(&configuration.library);
                if library.is_file() {
                    self.check(&library);
                }
                // A library that cannot be read was reported by its own check.
                // O3DE runs without a library, so a configuration of its may name none.
                let is_wanted = !configuration.library.is_empty();
                if is_wanted && (!library.is_file() || formats::open(&library).is_ok()) {
                    let found = opened.narrow().and_then(|opened| project.open_library(&opened));
                    self.report(found.err(), Status::Failed);
                }
            }
            Content::Scenario(scenario) => {
                let library = match ProjectFolder::containing(path) {
                    Some(project) => {
                        self.check(&project.configuration_path());
                        open_as(&project.configuration_path())
                            .and_then(|it| project.open_library(&it))
                    }
                    None => Samples::library(),
                };
                if let Ok(library) = library {
                    let missing = opened.locate(scenario.missing_materials(&library.content));
                    self.report(missing, Status::Failed);
                }
            }
        }
    }
}
