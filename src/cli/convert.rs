//! `blastlab convert`: writes a document in another format.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::Transaction,
    formats::Content,
    material::{Library, Material},
    project::{
        self, OutputGuard, Project, Savable, files_of, is_a_folder, is_for_the_engine, is_table,
        open_as,
    },
    report::counted,
};

use super::{
    output::{CommandError, ExitStatus, print, tell, warn_about, with_progress},
    writing::{ReplaceFlag, commit, owner_by_file},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A library (.ron, .blastmaterial, .csv, or a folder of single materials), a configuration, a
    /// scenario or an asset
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A file whose extension gives the format, or a folder for one .blastmaterial per material
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    replace: ReplaceFlag,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let Arguments { input, output, replace } = arguments;
    let opened = project::open(input)?;
    for diagnostic in opened.all_diagnostics() {
        tell(diagnostic.tolerated());
    }

    let encoded = match &opened.content {
        Content::Library(library) if input.is_dir() && library.materials.is_empty() => {
            Err(FileError::new(input, "The folder has no single-material .blastmaterial files"))
        }
        Content::Library(table) if is_table(input) => {
            merged_with_replaced_library(table, output).encode(output)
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
    let mut guard = OutputGuard::new(&files_of(input), owner, replace.permission());
    guard.reserve_document(&encoded, opened.content.kind())?;

    let summary = if is_a_folder(output) {
        format!("Wrote {} in {}", counted(encoded.files.len(), "file"), output.display())
    } else if output.is_file() {
        format!("Replaced {}", output.display())
    } else {
        format!("Wrote {}", output.display())
    };
    warn_about(output, &encoded.losses);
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
    print(&summary)?;
    Ok(ExitStatus::Fine)
}

/// A table holds only ids, names and the six properties. Its materials keep the rest, such as colours
/// and densities, from the library at `output` that they replace.
fn merged_with_replaced_library(table: &Library, output: &Path) -> Library {
    if !output.is_file() || is_table(output) {
        return table.clone();
    }
    let Ok(replaced) = open_as::<Library>(output) else { return table.clone() };

    let merge = |row: &Material| match replaced.content.by_id(row.id) {
        Some(known) => {
            let mut merged = known.with_values_of(row);
            merged.name = row.name.clone();
            merged
        }
        None => row.clone(),
    };
    let mut library = replaced.content.clone();
    library.materials = table.materials.iter().map(merge).collect();
    library
}

/// Warns of the project's scenarios that would not stand in the engine with this library.
fn warn_of_falls(library: &Library, input: &Path, output: &Path) {
    let remarks = match Project::around(input) {
        Ok(project) => with_progress(|progress| project.falls_in_the_engine(library, progress)),
        Err(error) => vec![format!("No scenario was tried under O3DE's rules: {error}")],
    };
    if !remarks.is_empty() {
        warn_about(output, remarks);
        tell(Diagnostic::note(
            "`blastlab fit --rules o3de` and `blastlab export --o3de` fit materials for the engine",
        ));
    }
}
