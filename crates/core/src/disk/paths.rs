//! Where paths lead.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

/// The system gives up on a chain of links at about this length too.
const MOST_LINKS: usize = 40;

/// The file that a write to `path` would reach, whether or not it exists yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut path = in_real_folder(path);
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = in_real_folder(&path.with_file_name("").join(target));
    }
    path
}

/// The absolute path of `file` with the links in its folder resolved, so that `..` from it leads
/// where the system says. The file's own name stays, even if that is a link.
pub(crate) fn in_real_folder(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    if let Some(folder) = file.parent()
        && let Some(name) = file.file_name()
        && let Ok(real_folder) = fs::canonicalize(folder)
    {
        return real_folder.join(name);
    }
    file
}

/// `path` made absolute and without `..`, but still by way of the links that it names.
pub(crate) fn as_named(path: &Path) -> PathBuf {
    // Only the shell knows by which links the working folder was reached.
    let here = std::env::var_os("PWD")
        .map(PathBuf::from)
        .filter(|folder| is_same_file(folder, ".".as_ref()));
    let path = std::path::absolute(here.unwrap_or(".".into()).join(path))
        .unwrap_or_else(|_| path.to_owned());
    let mut named = PathBuf::new();
    for step in path.components() {
        named.push(step);
        if step == Component::ParentDir {
            named = fs::canonicalize(&named).unwrap_or(named);
        }
    }
    named
}

/// Whether both paths lead to one existing file or folder, by links of any kind.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // `same_file` opens both files, and a pipe would keep it waiting.
    let is_ordinary = |path: &Path| path.is_file() || path.is_dir();
    is_ordinary(a)
        && is_ordinary(b)
        && same_file::is_same_file(a, b).unwrap_or_else(|_| resolved(a) == resolved(b))
}

/// Whether `path` has this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether `file` lies in or under `folder`, with every symbolic link resolved.
pub(crate) fn is_inside(file: &Path, folder: &Path) -> bool {
    fs::canonicalize(folder.join(".")).is_ok_and(|folder| resolved(file).starts_with(folder))
}
