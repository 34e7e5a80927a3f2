//! Wakes the window when a file that it shows is changed by another program.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use blastlab_core::disk::{Stamp, stamp};
use egui::Context;

/// Polling is cheap for a few files, and unlike notifications it works on network drives.
const POLL_INTERVAL: Duration = Duration::from_millis(400);

#[derive(Default)]
struct WatchedFiles {
    stamps: BTreeMap<PathBuf, Stamp>,
    has_changes: bool,
}

pub(super) struct Watcher {
    watched: Arc<Mutex<WatchedFiles>>,
}

impl Watcher {
    /// The thread ends when the watcher is dropped.
    pub fn spawn(window: Context) -> Self {
        let watched = Arc::new(Mutex::new(WatchedFiles::default()));
        let weak = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            while let Some(watched) = weak.upgrade() {
                poll(&watched, &window);
                std::thread::sleep(POLL_INTERVAL);
            }
        });
        Self { watched }
    }

    /// Watches just these files from now on. Returns whether any may have changed since the last
    /// call. A file that is new to the watcher counts as changed once it has been polled.
    pub fn watch<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> bool {
        let mut watched = lock(&self.watched);
        let mut known = std::mem::take(&mut watched.stamps);
        for path in paths {
            watched.stamps.entry(path.to_owned()).or_insert_with(|| known.remove(path).flatten());
        }
        std::mem::take(&mut watched.has_changes)
    }
}

fn poll(watched: &Mutex<WatchedFiles>, window: &Context) {
    // The stamps are copied, so that a slow disk does not keep the window waiting for the lock.
    let known = lock(watched).stamps.clone();
    for (path, before) in known {
        let now = stamp(&path);
        if now != before {
            let mut watched = lock(watched);
            watched.stamps.entry(path).and_modify(|stamp| *stamp = now);
            watched.has_changes = true;
            window.request_repaint();
        }
    }
}

fn lock(watched: &Mutex<WatchedFiles>) -> MutexGuard<'_, WatchedFiles> {
    watched.lock().unwrap_or_else(PoisonError::into_inner)
}
