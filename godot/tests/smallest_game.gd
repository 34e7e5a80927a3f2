extends SceneTree
## Breaks a wall before the tree has even started, and watches it fall. CI also runs this from a packed game.

var _wall: Destructible3D
var _frames: int = 0


func _initialize() -> void:
	var scene: PackedScene = load("res://destructibles/wall.tscn")
	_wall = scene.instantiate()
	root.add_child(_wall)
	_wall.position = Vector3(10.0, 0.0, 0.0)
	_wall.fire("Rocket", Vector3(10.0, 1.5, 0.125), Vector3.FORWARD)


func _physics_process(_delta: float) -> bool:
	_frames += 1
	if _frames == 60:
		var has_fallen: bool = _wall.get_mass_loose() > 0.1 and _wall.get_aabb().position.y < -1.0
		print("%s: a script breaks a wall in _initialize" % ("ok" if has_fallen else "FAILED"))
		quit(0 if has_fallen else 1)
	return false
