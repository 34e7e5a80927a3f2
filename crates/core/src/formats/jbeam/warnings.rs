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

/// The warnings of which there can be any number. Each displays as a plural, for the line that counts
/// those which are not shown. Such lines come in the order of the variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum WarningKind {
    #[strum(to_string = "broken files")]
    BrokenFiles,
    #[strum(to_string = "faulty rows")]
    FaultyRows,
    #[strum(to_string = "faulty slots")]
    FaultySlots,
    #[strum(to_string = "ignored options")]
    IgnoredOptions,
    #[strum(to_string = "links")]
    Links,
    #[strum(to_string = "values that give nothing")]
    ValuesThatGiveNothing,
    #[strum(to_string = "variables out of range")]
    VariablesOutOfRange,
}

/// Collects through a shared reference, as every stage of the reader holds one.
pub(super) struct VehicleWarnings {
    /// Files are named from this folder, since warnings end up in reports that are passed on.
    root: PathBuf,
    shown: RefCell<Vec<String>>,
    /// How many warnings there have been of each kind.
    counts: RefCell<BTreeMap<WarningKind, usize>>,
}

impl VehicleWarnings {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), shown: RefCell::default(), counts: RefCell::default() }
    }

    pub fn add(&self, warning: impl Into<String>) {
        self.shown.borrow_mut().push(warning.into());
    }

    /// Adds a warning about a place in a file, unless the same one is there already.
    pub fn add_at(&self, kind: WarningKind, warning: &FileError) {
        let name = self.name_of(warning.path());
        let warning =
            FileError::new(name.as_ref(), warning.cause()).on_line(warning.line()).to_string();
        if self.shown.borrow().contains(&warning) {
            return;
        }
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(kind).or_default();
        *count += 1;
        if *count <= MOST_SHOWN {
            self.add(warning);
        }
    }

    /// Adds a warning about a fault in something that the vehicle can do without.
    pub fn add_left_out(&self, kind: WarningKind, fault: &FileError) {
        let cause = format!("{}; it is left out", fault.cause());
        self.add_at(kind, &FileError::new(fault.path(), cause).on_line(fault.line()));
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
