//! Writes Godot's `.tscn` scenes.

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

/// True if a scene uses the resource at this `res://` path, also after Godot has saved it again.
pub(crate) fn refers_to(scene: &str, resource: &str) -> bool {
    let attribute = format!(" path={}", quoted(resource));
    scene.lines().any(|line| line.starts_with("[ext_resource ") && line.contains(&attribute))
}

/// `text` as a string of Godot's, which nothing in it can end early.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', r"\n").replace('\r', r"\r"))
}
