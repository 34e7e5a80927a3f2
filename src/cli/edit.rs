use std::path::Path;

use super::output::{Failure, Status};

const WITHOUT_A_WINDOW: &str =
    "To simulate without a window, use `blastlab run SCENARIO`; `blastlab new DIR` writes samples";

#[cfg(feature = "gui")]
pub(super) fn execute(path: Option<&Path>) -> Result<Status, Failure> {
    use blastlab_core::formats::is_series;

    use crate::editor::{self, Workspace};

    let log = path.filter(|it| is_series(it));
    let workspace = path.filter(|_| log.is_none()).map(Workspace::open).transpose()?;
    let needs_a_server = cfg!(all(unix, not(target_vendor = "apple")));
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if needs_a_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        return Err(format!("There is no display to open the editor on. {WITHOUT_A_WINDOW}").into());
    }
    editor::run(workspace, log).map_err(|error| {
        format!("The display cannot show the editor ({error}). {WITHOUT_A_WINDOW}")
    })?;
    Ok(Status::Fine)
}

#[cfg(not(feature = "gui"))]
pub(super) fn execute(_path: Option<&Path>) -> Result<Status, Failure> {
    Err(format!(
        "This build lacks the `gui` feature, so it has no editor to display. {WITHOUT_A_WINDOW}"
    )
    .into())
}
