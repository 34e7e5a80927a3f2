//! Writes Godot's `.tscn` scenes.

use glam::{DMat3, DVec3};

use super::syntax::quoted;
use crate::disk::BLANK_SEAL;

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

/// One child of a [`level_scene`].
pub(crate) struct SceneInstance {
    pub name: String,
    /// The `res://` path of a scene or a model.
    pub resource: String,
    /// The child's rotation. Like its origin, it is in Godot's axes.
    pub basis: DMat3,
    pub origin: DVec3,
}

/// A scene of other scenes, each at its place. It has a blank seal in a comment, for the caller to fill in.
pub(crate) fn level_scene(name: &str, instances: &[SceneInstance]) -> String {
    let mut resources: Vec<&str> = Vec::new();
    let mut nodes = format!("[node name={} type=\"Node3D\"]\n", node_name(name));
    for SceneInstance { name, resource, basis, origin } in instances {
        let index = resources.iter().position(|known| known == resource).unwrap_or_else(|| {
            resources.push(resource);
            resources.len() - 1
        });
        // Godot lists a basis row by row. Adding 0 turns -0 into 0.
        let numbers = basis.transpose().to_cols_array().into_iter().chain(origin.to_array());
        let numbers = numbers.map(|number| ((number * 1e6).round() / 1e6 + 0.0).to_string());
        nodes += &format!(
            "[node name={} parent=\".\" instance=ExtResource(\"{}\")]\ntransform = Transform3D({})\n",
            node_name(name),
            index + 1,
            Vec::from_iter(numbers).join(", ")
        );
    }

    let mut text = format!("[gd_scene format=3]\n; {BLANK_SEAL}\n");
    for (index, resource) in resources.into_iter().enumerate() {
        let path = quoted(resource);
        text += &format!("[ext_resource type=\"PackedScene\" path={path} id=\"{}\"]\n", index + 1);
    }
    text + &nodes
}

/// A quoted name, without the characters that Godot allows in no node's.
fn node_name(name: &str) -> String {
    quoted(&name.replace(['.', ':', '@', '/', '"', '%'], "_"))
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
    let name = node_name(name);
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
