//! The system's own file dialog.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use egui::Context;

use super::{
    command::PathPurpose,
    purpose::{PathKind, PathQuestion},
};

/// rfd reports a missing dialog service as a cancel. No person cancels this fast.
const TOO_FAST_FOR_A_PERSON: Duration = Duration::from_millis(400);

pub(super) enum SystemAnswer {
    Picked(PathBuf),
    Cancelled,
    /// The system has no file dialog.
    Unavailable,
}

/// The dialog runs on a thread of its own, so that the window goes on drawing.
pub(super) fn open(window: Context, purpose: &PathPurpose, start: &Path) -> Receiver<SystemAnswer> {
    let PathQuestion { title, kind, .. } = purpose.question();
    let folder = start.ancestors().find(|folder| folder.is_dir()).unwrap_or(start);
    let dialog = rfd::FileDialog::new().set_title(title).set_directory(folder);
    let file_name = start.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let readable = in_both_cases(&purpose.extensions());

    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let opened = Instant::now();
        let picked = match kind {
            PathKind::ExistingFile => {
                dialog.add_filter("Files that Blastlab reads", &readable).pick_file()
            }
            PathKind::NewFile { extension, others } => {
                let mut dialog = dialog.add_filter(extension, &[extension]);
                for &other in others {
                    dialog = dialog.add_filter(other, &[other]);
                }
                dialog.set_file_name(file_name).save_file()
            }
            PathKind::Folder | PathKind::MaterialFolder => dialog.pick_folder(),
        };
        let answer = match picked {
            Some(path) => SystemAnswer::Picked(path),
            None if opened.elapsed() < TOO_FAST_FOR_A_PERSON => SystemAnswer::Unavailable,
            None => SystemAnswer::Cancelled,
        };
        if sender.send(answer).is_ok() {
            window.request_repaint();
        }
    });
    receiver
}

/// Some systems match extensions in their own letter case only.
fn in_both_cases(extensions: &[&str]) -> Vec<String> {
    let lower = extensions.iter().map(|&extension| extension.to_owned());
    let upper = extensions.iter().map(|extension| extension.to_uppercase());
    lower.chain(upper).collect()
}
