use std::path::Path;

use super::output::{Failure, Status};

const WITHOUT_A_WINDOW: &str =
    "To simulate without a window, use `blastlab run SCENARIO`; `blastlab new DIR` writes samples";

pub(super) fn execute(_path: Option<&Path>) -> Result<Status, Failure> {
    Err(format!("This build has no editor, as it lacks the `gui` feature. {WITHOUT_A_WINDOW}")
        .into())
}
