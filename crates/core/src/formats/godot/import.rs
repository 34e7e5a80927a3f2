//! The `.import` files that tell Godot how to import a model or a texture. Godot fills in the
//! settings that they leave out.

use super::syntax::quoted;

/// A setting whose default would spoil an export.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportSetting {
    /// Godot samples an animation afresh, by default at only every other tick.
    EveryTick,
    /// The optimiser drops keyframes, which moves a chunk by tens of centimetres.
    NoOptimizer,
    /// A level of detail joins the triangles of different chunks, and stretches them between the pieces.
    NoLevelsOfDetail,
    /// Compression rounds a mesh's UVs, which say which chunk a vertex belongs to.
    NoCompression,
    /// Some script runs on the imported scene.
    Script,
    /// A texture keeps its 32 bits.
    Lossless,
    /// It does so even after Godot has seen it used in 3D.
    StaysLossless,
}

impl ImportSetting {
    /// What to do in Godot's Import dock to get this setting.
    pub fn instruction(self) -> &'static str {
        match self {
            Self::EveryTick => "set Animation > FPS to 60",
            Self::NoOptimizer => "turn the AnimationPlayer's Optimizer off under Advanced",
            Self::NoLevelsOfDetail => "turn Meshes > Generate LODs off",
            Self::NoCompression => "turn Meshes > Force Disable Compression on",
            Self::Script => "choose the exported script as the Import Script",
            Self::Lossless => "set Compress > Mode to Lossless",
            Self::StaysLossless => "set Detect 3D > Compress To to Disabled",
        }
    }

    /// True if the text of an `.import` file has this setting.
    pub fn is_in(self, file: &str) -> bool {
        let value_of = |key: &str| {
            file.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix('='))
        };
        match self {
            Self::EveryTick => value_of("animation/fps").is_some_and(|fps| fps.parse() == Ok(60.0)),
            Self::NoOptimizer => file.contains(r#""optimizer/enabled": false"#),
            Self::NoLevelsOfDetail => value_of("meshes/generate_lods") == Some("false"),
            Self::NoCompression => value_of("meshes/force_disable_compression") == Some("true"),
            Self::Script => value_of("import_script/path").is_some_and(|path| path != r#""""#),
            Self::Lossless => value_of("compress/mode") == Some("0"),
            Self::StaysLossless => value_of("detect_3d/compress_to") == Some("0"),
        }
    }
}

/// The settings of a model. They suit every kind of bake, so the model can be exported again as
/// another. `script` is a path from the model's folder.
pub(crate) fn model_import(script: Option<&str>) -> String {
    let script = quoted(script.unwrap_or_default());
    format!(
        r#"[remap]

importer="scene"
importer_version=1

[params]

meshes/generate_lods=false
meshes/force_disable_compression=true
animation/fps=60
import_script/path={script}
_subresources={{"nodes": {{"PATH:AnimationPlayer": {{"optimizer/enabled": false}}}}}}
"#
    )
}

/// The settings of a texture that holds numbers, and not a picture.
pub(crate) const DATA_TEXTURE_IMPORT: &str = r#"[remap]

importer="texture"

[params]

compress/mode=0
mipmaps/generate=false
process/fix_alpha_border=false
detect_3d/compress_to=0
"#;
