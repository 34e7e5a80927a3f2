use std::path::PathBuf;

use clap::ValueEnum;

use super::output::{Failure, Status, print};
use crate::{
    formats::load_snapshot,
    report::{assessment_json, assessment_text},
    sections::{Assessment, Channel, Reference},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A JSON snapshot of the 27 sections
    new: PathBuf,
    /// Count only the damage since this snapshot
    #[arg(long, value_name = "OLD")]
    old: Option<PathBuf>,
    /// The kind of damage to score
    #[arg(long, default_value = "collision")]
    channel: ChannelName,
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
    let new = load_snapshot(&arguments.new)?;
    let old = arguments.old.as_ref().map(load_snapshot).transpose()?.unwrap_or_default();
    let channel = match arguments.channel {
        ChannelName::Collision => Channel::Collision,
        ChannelName::Beam => Channel::Beam,
    };
    let reference =
        if arguments.global_maximum { Reference::GlobalMaximum } else { Reference::OwnMaximum };
    let assessment = Assessment::with_reference(&old, &new, channel, reference);
    if arguments.json {
        print(&assessment_json(&assessment, None))
    } else {
        print(&assessment_text(&assessment))
    }?;
    Ok(Status::Fine)
}
