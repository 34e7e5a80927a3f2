//! The warnings that come with a vehicle.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fmt::Debug,
    path::{Path, PathBuf},
};

use crate::diagnostic::FileError;

/// The most names in one warning, and the most warnings of one kind.
const MOST_SHOWN: usize = 8;

pub(super) struct Remarks {
    /// Files are named from this folder, since warnings end up in reports that are passed on.
    root: PathBuf,
    shown: RefCell<Vec<String>>,
    /// How many warnings there have been of each kind.
    counts: RefCell<BTreeMap<&'static str, usize>>,
}

impl Remarks {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), shown: RefCell::default(), counts: RefCell::default() }
    }

    pub fn add(&self, remark: impl Into<String>) {
        self.shown.borrow_mut().push(remark.into());
    }

    /// Adds a warning about a place in a file. `kind` names such warnings in the plural, for the
    /// line that counts those which are not shown.
    pub fn add_at(&self, kind: &'static str, remark: &FileError) {
        let name = self.name_of(remark.path());
        let remark =
            FileError::new(name.as_ref(), remark.cause()).on_line(remark.line()).to_string();
        if self.shown.borrow().contains(&remark) {
            return;
        }
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(kind).or_default();
        *count += 1;
        if *count <= MOST_SHOWN {
            self.add(remark);
        }
    }

    /// Adds a warning that lists `names`, if there are any.
    pub fn add_list(&self, heading: &str, names: impl IntoIterator<Item: Debug>) {
        let list = listed(names);
        if !list.is_empty() {
            self.add(format!("{heading}: {list}"));
        }
    }

    /// A file's path from the vehicle's folder, such as `../common/hook.jbeam`.
    pub fn name_of(&self, file: &Path) -> String {
        for (steps_up, folder) in self.root.ancestors().enumerate() {
            if let Ok(inside) = file.strip_prefix(folder) {
                return "../".repeat(steps_up) + &inside.to_string_lossy().replace('\\', "/");
            }
        }
        file.display().to_string()
    }

    pub fn into_lines(self) -> Vec<String> {
        let mut lines = self.shown.into_inner();
        for (kind, count) in self.counts.into_inner() {
            if count > MOST_SHOWN {
                lines.push(format!("Further {kind}: {}", count - MOST_SHOWN));
            }
        }
        lines
    }
}

/// The first few names in quotation marks, and how many more there are.
pub(super) fn listed(names: impl IntoIterator<Item: Debug>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> =
        names.by_ref().take(MOST_SHOWN).map(|name| format!("{name:?}")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
