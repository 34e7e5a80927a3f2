//! What a destructible needs in Godot's editor. The plugin starts by itself.

use godot::{
    classes::{
        EditorInterface, EditorNode3DGizmo, EditorPlugin, IEditorNode3DGizmoPlugin, IEditorPlugin,
        ResourceLoader, resource_loader::CacheMode,
    },
    prelude::*,
};

use crate::{model::Model, node::Destructible3D};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct BlastlabEditorPlugin {
    gizmos: Option<Gd<DestructibleGizmoPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl BlastlabEditorPlugin {
    #[func]
    fn on_reimported(&self, paths: PackedStringArray) {
        follow_imports(&paths);
    }
}

#[godot_api]
impl IEditorPlugin for BlastlabEditorPlugin {
    fn enter_tree(&mut self) {
        let gizmos = DestructibleGizmoPlugin::new_gd();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.gizmos = Some(gizmos);

        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.connect("resources_reimported", &self.base().callable("on_reimported"));
        }
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
    }
}

/// Shows the new models among `paths`. Godot itself updates only the instances of a scene, and a
/// destructible does not instantiate its model. Scenes in other tabs follow when they are shown.
fn follow_imports(paths: &PackedStringArray) {
    let mut loader = ResourceLoader::singleton();
    let mut has_reloaded = false;
    for path in paths.as_slice() {
        if let Some(Ok(scene)) = loader.get_cached_ref(path).map(Gd::try_cast)
            && Model::of(&scene).is_some()
        {
            loader.load_ex(path).cache_mode(CacheMode::REPLACE).done();
            has_reloaded = true;
        }
    }
    if has_reloaded {
        for mut destructible in open_destructibles() {
            destructible.bind_mut().reload();
        }
    }
}

fn open_destructibles() -> Vec<Gd<Destructible3D>> {
    let mut nodes = Vec::from_iter(EditorInterface::singleton().get_edited_scene_root());
    let mut destructibles = Vec::new();
    while let Some(node) = nodes.pop() {
        nodes.extend(node.get_children().iter_shared());
        destructibles.extend(node.try_cast().ok());
    }
    destructibles
}

/// Lets a click on a destructible select it.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
struct DestructibleGizmoPlugin;

#[godot_api]
impl IEditorNode3DGizmoPlugin for DestructibleGizmoPlugin {
    fn get_gizmo_name(&self) -> GString {
        "Destructible3D".into()
    }

    fn can_be_hidden(&self) -> bool {
        false
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<Destructible3D>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        if let Some(Ok(node)) = gizmo.get_node_3d().map(Gd::try_cast::<Destructible3D>)
            && let Some(mesh) = node.bind().intact_mesh()
            && let Some(triangles) = mesh.generate_triangle_mesh()
        {
            gizmo.add_collision_triangles(&triangles);
        }
    }
}
