use std::path::PathBuf;

use super::{
    inputs::{Changes, Inputs, prepare_any},
    output::{Failure, Status, print},
    pictures::OffscreenRenderer,
    shot::Shot,
};
use crate::{
    formats::{FileError, Guard},
    sim::Tick,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, or a fractured asset
    scenario: PathBuf,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    changes: Changes,
}

pub(super) fn execute(
    Arguments { scenario, shot, changes }: &Arguments,
) -> Result<Status, Failure> {
    let mut inputs = Inputs::default();
    let case = prepare_any(scenario, changes, &mut inputs)?;
    if shot.time.is_some_and(|it| it > Tick::of_event(case.scenario.duration)) {
        let cause = format!(
            "The run ends at {} s; give an earlier --time, or lengthen it with --set duration=SECONDS",
            case.scenario.duration
        );
        return Err(FileError::new(scenario, cause).into());
    }
    inputs.files.push(scenario.clone());
    let guard = Guard { inputs: inputs.files, ..Guard::default() };
    let mut renderer = OffscreenRenderer::open().map_err(|it| FileError::new(&shot.output, it))?;
    print(&renderer.film(&case, shot, &guard)?)?;
    Ok(Status::Fine)
}
