//! Writes Godot's `.tscn` scenes.

use super::syntax::quoted;

/// A scene whose root is the add-on's `Destructible3D`. `asset` and `model` are the `res://` paths of
/// the `.blastlab` and of the GLB.
pub(crate) fn destructible_scene(name: &str, asset: &str, model: &str) -> String {
    let [name, asset, model] = [name, asset, model].map(quoted);
    format!(
        r#"[gd_scene format=3]
[ext_resource type="DestructibleAsset" path={asset} id="1"]
[ext_resource type="PackedScene" path={model} id="2"]
[node name={name} type="Destructible3D"]
asset = ExtResource("1")
model = ExtResource("2")
"#
    )
}

/// The names of the files that play vertex animation textures. They all lie beside the scene.
pub(crate) struct TexturePlayerFiles {
    pub model: String,
    pub positions: String,
    pub rotations: String,
    pub shader: String,
    pub script: String,
}

/// A scene that plays vertex animation textures. Nothing in it depends on the run.
pub(crate) fn texture_player_scene(name: &str, files: &TexturePlayerFiles) -> String {
    // Godot allows none of these in the name of a node.
    let name = quoted(&name.replace(['.', ':', '@', '/', '"', '%'], "_"));
    let TexturePlayerFiles { model, positions, rotations, shader, script } = files;
    let [model, positions, rotations, shader, script] =
        [model, positions, rotations, shader, script].map(|file| quoted(file));
    format!(
        r#"[gd_scene format=3]
[ext_resource type="Script" path={script} id="1"]
[ext_resource type="Shader" path={shader} id="2"]
[ext_resource type="Texture2D" path={positions} id="3"]
[ext_resource type="Texture2D" path={rotations} id="4"]
[ext_resource type="PackedScene" path={model} id="5"]
[node name={name} type="Node3D"]
script = ExtResource("1")
model = ExtResource("5")
shader = ExtResource("2")
positions = ExtResource("3")
rotations = ExtResource("4")
"#
    )
}

/// True if a scene uses `resource`, which is a `res://` path or only the name of a file. That stays
/// so after Godot has saved the scene again.
pub(crate) fn refers_to(scene: &str, resource: &str) -> bool {
    let whole = quoted(resource);
    let spellings = [format!(" path={whole}"), whole.replacen('"', "/", 1)];
    let mut resources = scene.lines().filter(|line| line.starts_with("[ext_resource "));
    resources.any(|line| spellings.iter().any(|spelling| line.contains(spelling)))
}
