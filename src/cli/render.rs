//! `blastlab render`: draws a run as a picture or a clip.

use std::path::PathBuf;

use blastlab_core::{diagnostic::FileError, project::OutputGuard};
use blastlab_runtime::Tick;

use super::{
    gui::OffscreenRenderer,
    loader::{CaseChanges, CaseLoader},
    output::{CommandError, ExitStatus, print},
    render_flags::RenderFlags,
    writing::{ReplaceFlag, owner_by_scenario},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A scenario, or a fractured asset
    scenario: PathBuf,
    #[command(flatten)]
    flags: RenderFlags,
    #[command(flatten)]
    changes: CaseChanges,
    #[command(flatten)]
    replace: ReplaceFlag,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let Arguments { scenario: path, flags, changes, replace } = arguments;
    let mut loader = CaseLoader::default();
    let loaded = loader.load_scenario_or_asset(path, changes)?;
    loaded.warn_of_outdated();

    let duration = loaded.case.scenario.duration;
    if flags.time.is_some_and(|time| time > Tick::of_event(duration)) {
        let cause = format!(
            "The run ends at {duration} s; give an earlier --time, or lengthen it with --set duration=SECONDS"
        );
        return Err(FileError::new(path, cause).into());
    }

    let mut guard =
        OutputGuard::new(&loader.files, owner_by_scenario("render", path), replace.permission());
    let mut renderer = OffscreenRenderer::open()
        .map_err(|error| FileError::new(&flags.output, error.to_string()))?;
    print(&renderer.write_film(&loaded.case, flags, &mut guard)?)?;
    Ok(ExitStatus::Fine)
}
