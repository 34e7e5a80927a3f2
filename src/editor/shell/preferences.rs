//! What is remembered from one start to the next, besides the window's layout.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use blastlab_core::export::Request;
use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 10;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The paths under File > Recent, newest first.
    pub recent: Vec<PathBuf>,
    pub last_project: Option<PathBuf>,
    /// True to ask for paths in a text field even where the system has file dialogs.
    pub type_paths: bool,
    /// Whether the materials and the scenario each have a side. With `None` the window's width decides.
    pub two_sides: Option<bool>,
    /// The last export of each scenario, by its file. The exporter holds these while the editor runs.
    pub exports: BTreeMap<String, Request>,
}

impl Preferences {
    /// The key in eframe's storage.
    pub const KEY: &str = "preferences";

    /// Puts `path` first among the recent ones.
    pub fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
