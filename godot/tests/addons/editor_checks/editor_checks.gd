@tool
extends EditorPlugin
## With "-- check-editor", opens a destructible in Godot's editor, exports another over it, and quits.

var _has_failed: bool = false


func _ready() -> void:
	if "check-editor" not in OS.get_cmdline_user_args():
		return
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	await files.sources_changed
	await _wait_until(func() -> bool: return not files.is_scanning())
	EditorInterface.open_scene_from_path("res://destructibles/glass.tscn")
	await _wait_until(func() -> bool: return EditorInterface.get_edited_scene_root() is Destructible3D)

	var node: Destructible3D = EditorInterface.get_edited_scene_root()
	_check(is_equal_approx(_drawn_width(node), 3.0), "the editor shows the intact mesh")
	await _wait_until(func() -> bool: return not node.get_gizmos().is_empty())
	_check(node.get_gizmos().any(_is_ours), "it has the gizmo that lets a click select it")
	_check(node.get_child_count(true) == 0, "it adds nothing to the scene")

	for extension: String in ["blastlab", "glb"]:
		DirAccess.copy_absolute(
			"res://destructibles/wall." + extension, "res://destructibles/glass." + extension
		)
	files.scan_sources()
	await _wait_until(func() -> bool: return node.get_aabb().size.x > 5.0 and _drawn_width(node) > 5.0)
	_check(is_equal_approx(node.get_aabb().size.x, 6.0), "the open scene follows a new asset")
	_check(is_equal_approx(_drawn_width(node), 6.0), "the open scene follows a new model")
	get_tree().quit(int(_has_failed))


func _is_ours(gizmo: EditorNode3DGizmo) -> bool:
	return gizmo.get_plugin().get_class() == "DestructibleGizmoPlugin"


## Measures the mesh that the rendering server has for the node.
func _drawn_width(node: Destructible3D) -> float:
	var bounds: AABB = RenderingServer.mesh_get_surface(node.get_base(), 0).aabb
	return snappedf(bounds.size.x, 0.01)


## Gives up after a minute, and leaves it to the next check to fail.
func _wait_until(condition: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + 60000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame


func _check(holds: bool, what: String) -> void:
	print("%s: %s" % ["ok" if holds else "FAILED", what])
	_has_failed = _has_failed or not holds
