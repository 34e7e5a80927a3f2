//! Where a project keeps its scenarios and libraries, and how its files are named to the user.

use std::{
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf, is_separator},
};

use crate::disk::{Listing, MATERIAL_EXTENSION, ProjectFolder, as_named};

const SCENARIO_FOLDER: &str = "scenarios";

impl ProjectFolder {
    pub fn scenario_folder(&self) -> PathBuf {
        self.root().join(SCENARIO_FOLDER)
    }

    /// Where a scenario of this name belongs.
    pub fn scenario_path(&self, name: &str) -> PathBuf {
        self.scenario_folder().join(format!("{name}.ron"))
    }

    /// Where a library of this name belongs.
    pub fn library_path(&self, name: &str) -> PathBuf {
        if self.is_o3de() {
            self.root().join("Assets").join(format!("{name}.{MATERIAL_EXTENSION}"))
        } else {
            self.root().join("libraries").join(format!("{name}.ron"))
        }
    }

    /// The RON files in the project's scenario folder.
    pub fn scenarios(&self) -> Listing {
        Listing::of(&self.scenario_folder()).with_extension("ron")
    }

    /// The name by which runs, baselines and outputs know the scenario at `path`. That is its path under
    /// its project's scenario folder, as in `city/wall`, or else its file's name, without the extension.
    pub fn scenario_name(path: &Path) -> String {
        let without_extension = as_named(path).with_extension("");
        if let Some(project) = Self::containing(path)
            && let Ok(inside) = without_extension.strip_prefix(as_named(&project.scenario_folder()))
        {
            return inside.to_string_lossy().replace('\\', "/");
        }
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `message` with the paths in the project made relative to it, and other absolute paths cut down to
    /// the names of their files. Reports are shared, and must not show the user's folders.
    pub fn without_absolute_paths(&self, message: &str) -> String {
        let mut roots = Vec::from_iter(fs::canonicalize(self.root().join(".")));
        roots.push(as_named(self.root()));
        let mut message = message.to_owned();
        for root in roots.iter().filter(|root| root.parent().is_some()) {
            message = message.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "");
        }

        // A message has its paths before a colon or a semicolon, so a path may have spaces.
        let clauses = message.split_inclusive(": ").flat_map(|clause| clause.split_inclusive("; "));
        clauses.map(without_folders).collect()
    }
}

/// `clause` with the absolute path in it, if there is one, cut down to the name of its file.
fn without_folders(clause: &str) -> String {
    let starts_a_path = |&offset: &usize| {
        let (before, rest) = clause.split_at(offset);
        (before.is_empty() || before.ends_with([' ', '"', '(']))
            && Path::new(rest).has_root()
            && !rest.starts_with("/ ")
    };
    let path_start = clause.char_indices().map(|(offset, _)| offset).find(starts_a_path);
    match (path_start, clause.rfind(is_separator)) {
        (Some(start), Some(last_separator)) => {
            format!("{}{}", &clause[..start], &clause[last_separator + 1..])
        }
        _ => clause.to_owned(),
    }
}
