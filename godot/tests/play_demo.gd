extends SceneTree
## Plays the demo by its keys, and fails unless the wall and the house come down.
## Run it in the demo's project. A folder after "--" gets pictures.

## Points in the house's walls, seen from above.
const GROUND_FLOOR: Array[Vector2] = [
	Vector2(-4.1, 2.9),
	Vector2(-1.3, 2.9),
	Vector2(1.5, 2.9),
	Vector2(4.1, 2.9),
	Vector2(-4.2, 0.0),
	Vector2(4.2, 0.0),
	Vector2(-4.2, -2.6),
	Vector2(0.0, -2.8),
	Vector2(4.1, 2.2),
	Vector2(-2.8, -2.8),
]

var _main: Node3D
var _has_failed: bool = false


func _initialize() -> void:
	# A renderer without a graphics card would take minutes to draw every frame.
	RenderingServer.render_loop_enabled = false
	var scene: PackedScene = load("res://main.tscn")
	_main = scene.instantiate()
	root.add_child(_main)
	var wall: Destructible3D = _main.get_node("Wall")
	var house: Destructible3D = _main.get_node("House")
	var player: Node3D = _main.get_node("Player")
	await _wait(10)

	await _press(KEY_W, 25)
	_check(player.position.z < 11.0, "W walks forwards")
	for key: Key in [KEY_1, KEY_2, KEY_3]:
		var struck: Array[Array] = []
		house.damaged.connect(func(...arguments: Array) -> void: struck.append(arguments), CONNECT_ONE_SHOT)
		await _shoot(key, house, Vector3(-3.0 + 3.0 * (key - KEY_1), 1.7, 3.0), 45)
		_check(not struck.is_empty(), "gun %s strikes the house" % char(key))

	await _shoot(KEY_7, wall, Vector3(-2.0, 2.0, 0.0), 45)
	_check(wall.get_mass_loose() > 0.0, "the ball breaks the wall")
	await _shoot(KEY_5, wall, Vector3(1.0, 1.6, 0.0), 25)
	await _take_picture("wall")
	await _wait(30)
	await _shoot(KEY_4, wall, Vector3(-2.5, 0.3, 0.0), 45)
	await _shoot(KEY_5, wall, Vector3(-2.0, 0.3, 0.0), 45)
	_check(wall.get_mass_loose() > 0.5, "the wall comes down")

	# The shells go round the ground floor until the house gives way.
	for shell: int in 3 * GROUND_FLOOR.size():
		if shell == 5:
			await _look_at_house(house, "house")
		if not _is_down(house):
			var spot: Vector2 = GROUND_FLOOR[shell % GROUND_FLOOR.size()]
			var height: float = 2.0 + 0.4 * (shell % 3)
			await _shoot(KEY_6, house, Vector3(spot.x, height, spot.y), 45)
	await _look_at_house(house, "collapse")
	_check(_is_down(house), "the house comes down")
	_check(_main.get_node("Dust").call("get_puff_count") > 0, "there is dust")

	await _press(KEY_R, 2)
	_check(wall.get_mass_loose() + house.get_mass_loose() == 0.0, "R mends both")
	quit(int(_has_failed))


## True once the middle of the ridge, which starts at 8 m, is under 6 m.
func _is_down(house: Destructible3D) -> bool:
	var from: Vector3 = house.to_global(Vector3.UP * 12.0)
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
		from, from + Vector3.DOWN * 6.0
	)
	return house.get_mass_loose() > 0.5 and root.world_3d.direct_space_state.intersect_ray(query).is_empty()


func _look_at_house(house: Destructible3D, title: String) -> void:
	(_main.get_node("Player/Eyes") as Camera3D).look_at(house.to_global(Vector3(-2.5, 2.6, 0.0)))
	await _take_picture(title)


## [param point] is in the target's frame.
func _shoot(weapon: Key, target: Node3D, point: Vector3, steps: int) -> void:
	var eyes: Camera3D = _main.get_node("Player/Eyes")
	eyes.look_at(target.to_global(point))
	await _press(weapon, 1)
	await _press(KEY_F, 1)
	await _wait(steps)


func _press(key: Key, steps: int) -> void:
	for is_pressed: bool in [true, false]:
		var event: InputEventKey = InputEventKey.new()
		event.physical_keycode = key
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await _wait(steps if is_pressed else 1)


func _wait(steps: int) -> void:
	for _step: int in steps:
		await process_frame


func _take_picture(title: String) -> void:
	for folder: String in OS.get_cmdline_user_args():
		await process_frame
		RenderingServer.force_draw()
		root.get_texture().get_image().save_png(folder.path_join(title + ".png"))


func _check(holds: bool, what: String) -> void:
	print("%s: %s" % ["ok" if holds else "FAILED", what])
	_has_failed = _has_failed or not holds
