use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Guard, Transaction, files_of},
    formats::Content,
    material::{Library, Material},
    project::{self, Project, Savable, is_a_folder, is_for_the_engine, is_table, open_as},
    report::counted,
};

use super::{
    output::{Failure, Status, print, tell, with_progress},
    writing::{Replace, commit, owner_by_file},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A library (.ron, .blastmaterial, .csv, or a folder of single materials), a configuration, a scenario or an asset
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A file whose extension gives the format, or a folder for one .blastmaterial per material
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    replace: Replace,
}

pub(super) fn execute(Arguments { input, output, replace }: &Arguments) -> Result<Status, Failure> {
    let opened = project::open(input)?;
    for diagnostic in opened.all_diagnostics() {
        tell(diagnostic.tolerated());
    }
    let encoded = match &opened.content {
        Content::Library(library) if input.is_dir() && library.materials.is_empty() => {
            Err(FileError::new(input, "The folder has no single-material .blastmaterial files"))
        }
        Content::Library(table) if is_table(input) => {
            with_what_a_table_lacks(table, output).encode(output)
        }
        Content::Library(library) => library.encode_copy(output, input),
        Content::Configuration(configuration) => configuration.encode_copy(output, input),
        Content::Scenario(scenario) => scenario.encode_copy(output, input),
        Content::AssetFile(asset) => asset.encode_copy(output, input),
        Content::Link(_) => Err(FileError::new(
            input,
            "Meshes and .blast assets are only read; `blastlab fracture` cuts a mesh",
        )),
        other => Err(FileError::new(input, format!("A {} has only one format", other.kind()))),
    }?;
    let owner = owner_by_file("convert", input);
    let mut guard = Guard::new(&files_of(input), owner, replace.permission());
    guard.reserve_document(&encoded, opened.content.kind())?;

    let done = if is_a_folder(output) {
        format!("Wrote {} in {}", counted(encoded.files.len(), "file"), output.display())
    } else {
        format!("{} {}", if output.is_file() { "Replaced" } else { "Wrote" }, output.display())
    };
    for loss in &encoded.losses {
        tell(Diagnostic::warning(FileError::new(output, loss)));
    }
    let mut transaction = Transaction::default();
    guard.put_document(&mut transaction, encoded)?;
    commit(transaction)?;

    // A library that is in one of O3DE's formats already was made for the engine's rules.
    if let Content::Library(library) = &opened.content
        && is_for_the_engine(output)
        && !is_for_the_engine(input)
    {
        warn_of_falls(library, input, output);
    }
    print(&done)?;
    Ok(Status::Fine)
}

/// A table holds only ids, names and the six properties. Its materials keep the rest, such as colours
/// and densities, from the library that they replace.
fn with_what_a_table_lacks(table: &Library, output: &Path) -> Library {
    let former = output.is_file().then(|| open_as::<Library>(output).ok()).flatten();
    let Some(former) = former.filter(|_| !is_table(output)) else { return table.clone() };
    let mut library = former.content.clone();
    let completed = |row: &Material| match former.content.by_id(row.id) {
        Some(known) => {
            let mut merged = known.with_values_of(row);
            merged.name = row.name.clone();
            merged
        }
        None => row.clone(),
    };
    library.materials = table.materials.iter().map(completed).collect();
    library
}

fn warn_of_falls(library: &Library, input: &Path, output: &Path) {
    let remarks = match Project::around(input) {
        Ok(project) => with_progress(|progress| project.falls_in_the_engine(library, progress)),
        Err(error) => vec![format!("No scenario was tried under O3DE's rules: {error}")],
    };
    for remark in &remarks {
        tell(Diagnostic::warning(FileError::new(output, remark)));
    }
    if !remarks.is_empty() {
        tell(Diagnostic::note(
            "`blastlab fit --rules o3de` and `blastlab export --o3de` fit materials for the engine",
        ));
    }
}
