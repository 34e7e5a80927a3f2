//! Wakes the window when a file that it shows is changed by another program.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use blastlab_core::{disk::stamp, document::Stamp};

/// Asking is cheap for a few files, and unlike notifications it works on network drives.
const INTERVAL: Duration = Duration::from_millis(400);

#[derive(Default)]
struct Watched {
    files: BTreeMap<PathBuf, Stamp>,
    has_news: bool,
}

pub(crate) struct Watcher(Arc<Mutex<Watched>>);

impl Watcher {
    /// The thread ends when the watcher is dropped.
    pub fn spawn(context: egui::Context) -> Self {
        let watched = Arc::new(Mutex::new(Watched::default()));
        let weak = Arc::downgrade(&watched);
        std::thread::spawn(move || {
            while let Some(watched) = weak.upgrade() {
                let lock = || watched.lock().unwrap_or_else(PoisonError::into_inner);
                // A slow disk must not keep the window waiting for the lock.
                let known = lock().files.clone();
                for (path, was) in known {
                    let now = stamp(&path);
                    if now != was {
                        let mut watched = lock();
                        watched.files.entry(path).and_modify(|stamp| *stamp = now);
                        watched.has_news = true;
                        context.request_repaint();
                    }
                }
                std::thread::sleep(INTERVAL);
            }
        });
        Self(watched)
    }

    /// Watches just these files from now on. Returns whether any may have changed since the last
    /// call, as one that is new to the watcher may have.
    pub fn has_news_of<'a>(&self, paths: impl Iterator<Item = &'a Path>) -> bool {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = std::mem::take(&mut watched.files);
        for path in paths {
            watched.files.entry(path.to_owned()).or_insert_with(|| known.remove(path).flatten());
        }
        std::mem::take(&mut watched.has_news)
    }
}
