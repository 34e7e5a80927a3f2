use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    formats::{load_log, load_log_of, load_logs},
    project::{Project, load_snapshot},
    report::{log_json, log_text, logs_json, logs_text},
    sections::{Channel, Reference, SeverityBands},
    study::Scoring,
};
use clap::ValueEnum;

use super::output::{Failure, Status, print, tell, with_progress};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A JSON snapshot of the 27 sections, a series of them (a JSON list, JSON lines or CSV), or a folder of either
    new: PathBuf,
    /// Count only the damage since this snapshot
    #[arg(long, value_name = "OLD")]
    old: Option<PathBuf>,
    /// Of a series that has several vehicles, assess this one [default: the most damaged]
    #[arg(long, value_name = "NAME")]
    vehicle: Option<String>,
    /// The kind of damage to score [default: collision; shots and blasts are located by beam damage]
    #[arg(long)]
    channel: Option<ChannelName>,
    /// Measure intensity against the worst of all cells, not against each location's own worst
    #[arg(long)]
    global_maximum: bool,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChannelName {
    Collision,
    Beam,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let channel = arguments.channel.map(|name| match name {
        ChannelName::Collision => Channel::Collision,
        ChannelName::Beam => Channel::Beam,
    });
    let reference =
        if arguments.global_maximum { Reference::GlobalMaximum } else { Reference::OwnMaximum };
    let scoring = Scoring { channel, reference, bands: bands_for(&arguments.new) };
    if arguments.new.is_dir() {
        return sum_up(arguments, &scoring);
    }
    let mut opened = match &arguments.vehicle {
        Some(vehicle) => load_log_of(&arguments.new, vehicle)?,
        None => load_log(&arguments.new)?,
    };
    if let Some(old) = &arguments.old {
        if opened.log.impacts.is_some() {
            let cause = "--old goes with one snapshot, not with a series";
            return Err(FileError::new(&arguments.new, cause).into());
        }
        opened.log = opened.log.since(&load_snapshot(old)?);
    }
    for remark in &opened.remarks {
        tell(Diagnostic::warning(remark.clone()));
    }
    if arguments.json {
        print(&log_json(&opened, &scoring))?;
    } else {
        print(&log_text(&opened.log, &scoring))?;
    }
    Ok(Status::Fine)
}

/// Those of the project that `path` is in, or else the usual ones.
pub(super) fn bands_for(path: &Path) -> SeverityBands {
    match Project::around(path) {
        Ok(project) => project.configuration.content.severity_bands,
        Err(error) => {
            tell(Diagnostic::warning(format!("{error}; the usual severity bands are used")));
            SeverityBands::default()
        }
    }
}

fn sum_up(arguments: &Arguments, scoring: &Scoring) -> Result<Status, Failure> {
    let path = &arguments.new;
    if arguments.old.is_some() {
        return Err(FileError::new(path, "--old goes with one snapshot, not with a folder").into());
    }
    if arguments.vehicle.is_some() {
        return Err(
            FileError::new(path, "--vehicle goes with one series, not with a folder").into()
        );
    }
    let (folder, errors) = with_progress(|progress| load_logs(path, scoring, progress));
    for warning in folder.warnings() {
        tell(Diagnostic::warning(warning.clone()));
    }
    for error in &errors {
        tell(Diagnostic::error(error.clone()));
    }
    if arguments.json {
        print(&logs_json(&folder, &errors))?;
    } else if !folder.logs.is_empty() {
        print(&logs_text(&folder))?;
    }
    Ok(if errors.is_empty() { Status::Fine } else { Status::Unusable })
}
