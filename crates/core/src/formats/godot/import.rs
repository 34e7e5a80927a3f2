//! The `.import` file beside a GLB, which tells Godot how to import it.

/// A setting whose default would spoil an export.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportSetting {
    /// A level of detail joins the triangles of different chunks, and stretches them between the pieces.
    NoLevelsOfDetail,
}

impl ImportSetting {
    const ALL: [Self; 1] = [Self::NoLevelsOfDetail];

    /// The setting as Godot writes it.
    fn line(self) -> &'static str {
        match self {
            Self::NoLevelsOfDetail => "meshes/generate_lods=false",
        }
    }

    /// What to do in Godot's Import dock to get this setting.
    pub fn instruction(self) -> &'static str {
        match self {
            Self::NoLevelsOfDetail => "turn Meshes > Generate LODs off",
        }
    }

    /// True if the text of an `.import` file has this setting.
    pub fn is_in(self, file: &str) -> bool {
        file.lines().any(|line| line.trim() == self.line())
    }
}

/// An `.import` file with every [`ImportSetting`], so that it still suits the GLB when that is
/// exported in another way. Godot fills in the rest.
pub(crate) fn import_file() -> String {
    let settings = ImportSetting::ALL.map(ImportSetting::line).join("\n");
    format!("[remap]\n\nimporter=\"scene\"\nimporter_version=1\n\n[params]\n\n{settings}\n")
}
