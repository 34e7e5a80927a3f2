extends Suite
## Files that are damaged, and files that are exported again.

const COPY: String = "user://copy.blastlab"
const WALL: String = "res://destructibles/wall.blastlab"


func test_a_damaged_file_gives_an_error_that_names_it() -> void:
	var bytes: PackedByteArray = FileAccess.get_file_as_bytes(WALL)
	var flipped: PackedByteArray = bytes.duplicate()
	flipped[bytes.size() / 2] ^= 1
	for bad: PackedByteArray in [PackedByteArray(), bytes.slice(0, 5), bytes.slice(0, -1), flipped]:
		_write_copy(bad)
		check_equal(load(COPY), null, "the resource")
		check_error(COPY + " cannot be used")


func test_an_asset_loads_on_another_thread() -> void:
	ResourceLoader.load_threaded_request("res://destructibles/bridge.tscn", "", true)
	var scene: PackedScene = ResourceLoader.load_threaded_get("res://destructibles/bridge.tscn")
	var bridge: Destructible3D = scene.instantiate()
	add_child(bridge)
	check_between(bridge.get_aabb().size.x, 13.9, 14.1, "the bridge's length")


func test_a_running_game_follows_a_new_export() -> void:
	_write_copy(FileAccess.get_file_as_bytes(WALL))
	var wall: Destructible3D = place(COPY)
	wall.fire("Rocket", Vector3(-2.5, 2.5, 0.125), Vector3.FORWARD)
	var broken: int = wall.get_broken_bond_count()
	check(broken > 0, "a rocket breaks the first export")

	_export_again(FileAccess.get_file_as_bytes("res://bare/wall-of-steel.blastlab"))
	wall.fire("Rocket", Vector3(2.0, 1.5, 0.125), Vector3.FORWARD)
	check_equal(
		wall.get_broken_bond_count(), broken, "the broken bonds, once the material is proof against rockets"
	)

	_export_again(PackedByteArray([1, 2, 3]))
	check_error(COPY)
	check_equal(wall.get_broken_bond_count(), broken, "the broken bonds after a failed reload")

	_export_again(FileAccess.get_file_as_bytes("res://bare/wall-seed-2.blastlab"))
	check_equal(wall.get_broken_bond_count(), 0, "the broken bonds of a wall that is cut anew")
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	check(wall.get_broken_bond_count() > 0, "a rocket breaks the last export")


func test_the_model_of_another_asset_gives_a_warning() -> void:
	var wall: Destructible3D = place("wall")
	wall.model = load("res://destructibles/cover.glb")
	check_error("different exports")
	check_equal(wall.fire("Rocket", ON_WALL, Vector3.FORWARD), OK, "the result")
	await steps(5)


func _export_again(bytes: PackedByteArray) -> void:
	_write_copy(bytes)
	ResourceLoader.load(COPY, "", ResourceLoader.CACHE_MODE_REPLACE)


func _write_copy(bytes: PackedByteArray) -> void:
	FileAccess.open(COPY, FileAccess.WRITE).store_buffer(bytes)
