use std::path::PathBuf;

use blastlab_core::{diagnostic::FileError, disk::Guard, sim::Tick};

use super::{
    inputs::{Changes, Inputs},
    output::{Failure, Status, print},
    pictures::OffscreenRenderer,
    shot::Shot,
    writing::{Replace, owner_by_scenario},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, or a fractured asset
    scenario: PathBuf,
    #[command(flatten)]
    shot: Shot,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    replace: Replace,
}

pub(super) fn execute(
    Arguments { scenario, shot, changes, replace }: &Arguments,
) -> Result<Status, Failure> {
    let mut inputs = Inputs::default();
    let prepared = inputs.prepare_any(scenario, changes)?;
    prepared.warn_of_outdated();
    let case = prepared.case;
    if shot.time.is_some_and(|it| it > Tick::of_event(case.scenario.duration)) {
        let cause = format!(
            "The run ends at {} s; give an earlier --time, or lengthen it with --set duration=SECONDS",
            case.scenario.duration
        );
        return Err(FileError::new(scenario, cause).into());
    }
    let mut guard =
        Guard::new(&inputs.files, owner_by_scenario("render", scenario), replace.permission());
    let mut renderer = OffscreenRenderer::open().map_err(|it| FileError::new(&shot.output, it))?;
    print(&renderer.film(&case, shot, &mut guard)?)?;
    Ok(Status::Fine)
}
