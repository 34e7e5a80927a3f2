//! `blastlab assess`: scores a game's snapshot of a vehicle, a series of them, or a folder of either.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    project::{Project, load_log, load_log_of, load_logs, load_snapshot},
    report::{json::AssessJson, log_text, logs_text},
    sections::{Channel, Reference, SeverityBands},
    study::Scoring,
};

use super::output::{CommandError, ExitStatus, print, print_json, tell, with_progress};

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
    channel: Option<ChannelFlag>,
    /// Measure intensity against the worst of all cells, not against each location's own worst
    #[arg(long)]
    global_maximum: bool,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ChannelFlag {
    Collision,
    Beam,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let channel = arguments.channel.map(|flag| match flag {
        ChannelFlag::Collision => Channel::Collision,
        ChannelFlag::Beam => Channel::Beam,
    });
    let reference =
        if arguments.global_maximum { Reference::GlobalMaximum } else { Reference::OwnMaximum };
    let scoring = Scoring { channel, reference, bands: severity_bands_for(&arguments.new) };
    if arguments.new.is_dir() {
        assess_folder(arguments, &scoring)
    } else {
        assess_file(arguments, &scoring)
    }
}

/// The bands of the project that `path` is in, or else the usual ones.
pub(super) fn severity_bands_for(path: &Path) -> SeverityBands {
    match Project::around(path) {
        Ok(project) => project.configuration.content.severity_bands,
        Err(error) => {
            tell(Diagnostic::warning(format!("{error}; the usual severity bands are used")));
            SeverityBands::default()
        }
    }
}

fn assess_file(arguments: &Arguments, scoring: &Scoring) -> Result<ExitStatus, CommandError> {
    let path = &arguments.new;
    let mut opened = match &arguments.vehicle {
        Some(vehicle) => load_log_of(path, vehicle)?,
        None => load_log(path)?,
    };
    if let Some(old) = &arguments.old {
        if opened.log.impacts.is_some() {
            let cause = "--old goes with one snapshot, not with a series";
            return Err(FileError::new(path, cause).into());
        }
        opened.log = opened.log.since(&load_snapshot(old)?);
    }

    for remark in &opened.warnings {
        tell(Diagnostic::warning(remark.clone()));
    }
    if arguments.json {
        print_json(&AssessJson::of_log(&opened, scoring))?;
    } else {
        print(&log_text(&opened.log, scoring))?;
    }
    Ok(ExitStatus::Fine)
}

fn assess_folder(arguments: &Arguments, scoring: &Scoring) -> Result<ExitStatus, CommandError> {
    let path = &arguments.new;
    if arguments.old.is_some() {
        let cause = "--old goes with one snapshot, not with a folder";
        return Err(FileError::new(path, cause).into());
    }
    if arguments.vehicle.is_some() {
        let cause = "--vehicle goes with one series, not with a folder";
        return Err(FileError::new(path, cause).into());
    }

    let (folder, errors) = with_progress(|progress| load_logs(path, scoring, progress));
    for warning in folder.warnings() {
        tell(Diagnostic::warning(warning.clone()));
    }
    for error in &errors {
        tell(Diagnostic::error(error.clone()));
    }
    if arguments.json {
        print_json(&AssessJson::of_folder(&folder, &errors))?;
    } else if !folder.logs.is_empty() {
        print(&logs_text(&folder))?;
    }
    Ok(if errors.is_empty() { ExitStatus::Fine } else { ExitStatus::Unusable })
}
