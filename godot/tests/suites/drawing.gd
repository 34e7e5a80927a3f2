extends Suite
## What a destructible draws. These tests need a display.

var _camera: Camera3D = Camera3D.new()


func _ready() -> void:
	RenderingServer.render_loop_enabled = false
	size = Vector2i(320, 200)
	transparent_bg = true
	render_target_update_mode = UPDATE_ALWAYS
	_camera.position = Vector3(0.0, 1.5, 4.0)
	add_child(_camera)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation = Vector3(-0.6, 0.6, 0.0)
	add_child(sun)


func test_there_is_one_draw_call_for_each_material_whole_or_broken() -> void:
	_camera.position.z = 14.0
	for sample: String in ["wall", "house"]:
		var destructible: Destructible3D = place(sample)
		var model: Node = destructible.model.instantiate()
		var materials: Dictionary[Material, bool] = {}
		var mesh: Mesh = (model.find_child("chunks") as MeshInstance3D).mesh
		for surface: int in mesh.get_surface_count():
			materials[mesh.surface_get_material(surface)] = true
		model.free()

		var whole: int = await _count_draw_calls()
		destructible.fire("Tank shell", Vector3(1.0, 1.5, 0.0), Vector3.FORWARD)
		await steps(20)
		var broken: int = await _count_draw_calls()
		print("    %s: %d materials, %d calls whole, %d broken" % [sample, materials.size(), whole, broken])
		check(destructible.get_loose_bodies().size() > 20, "it is in pieces")
		check_between(whole, 1, materials.size(), "the calls for the whole " + sample)
		check_between(broken, 1, materials.size(), "the calls for the broken " + sample)
		destructible.free()


func test_a_hole_shows_where_rays_pass_and_a_restore_closes_it() -> void:
	var wall: Destructible3D = place("wall", ELSEWHERE)
	_camera.transform = ELSEWHERE * _camera.transform
	var whole: Image = await _take_picture()
	var save: PackedByteArray = wall.save()
	wall.fire("Rocket", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z)
	await steps(600)

	var broken: Image = await _take_picture()
	check(_count_differences(whole, broken) > 4000, "there is a hole in the picture")
	_check_against_rays(broken, wall)

	wall.restore(save)
	check_equal(_count_differences(whole, await _take_picture()), 0, "the pixels that differ after a restore")


func test_chunks_that_crumble_are_drawn_where_their_crumbs_are() -> void:
	var wall: Destructible3D = place("crumbling")
	for _rocket: int in 2:
		wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	check(wall.get_loose_bodies().size() > 40, "there are more pieces than large chunks")
	await steps(600)
	_check_against_rays(await _take_picture(), wall)


func test_glass_shows_no_crack_away_from_a_hit() -> void:
	var pane: Destructible3D = place("glass")
	_camera.position = Vector3(0.9, 0.6, 1.0)
	_camera.rotation.y = -0.4
	var whole: Image = await _take_picture()
	check(whole.get_pixelv(size / 2).a > 0.0, "the pane is in the picture")
	pane.fire("Pistol", Vector3(-1.4, 1.1, 0.15), Vector3.FORWARD)
	check(pane.get_broken_bond_count() > 0, "the far corner is broken")
	check_between(_count_differences(whole, await _take_picture()), 0, 20, "the pixels that differ")

	pane.fire("Pistol", Vector3(1.2, 0.6, 0.15), Vector3.FORWARD)
	check(_count_differences(whole, await _take_picture()) > 200, "a hit in view shows its cracks at once")


func test_debris_is_drawn_far_from_its_object_and_shrinks_away_when_it_is_retired() -> void:
	var wall: Destructible3D = place("wall")
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	await steps(2)
	var body: RID = wall.get_loose_bodies()[0]
	var state: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(body)
	PhysicsServer3D.body_set_param(body, PhysicsServer3D.BODY_PARAM_GRAVITY_SCALE, 0.0)
	state.transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 1.5, 60.0))
	state.linear_velocity = Vector3.ZERO
	state.angular_velocity = Vector3.ZERO
	_camera.look_at_from_position(Vector3(0.0, 1.5, 59.0), Vector3(0.0, 1.5, 60.0))
	await steps(2)

	var nothing: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	var full: int = _count_differences(nothing, await _take_picture())
	check(full > 200, "the piece is in the picture")
	level().set_budget(0, 0)
	await steps(14)
	check_between(
		_count_differences(nothing, await _take_picture()), 0.1 * full, 0.8 * full, "its pixels half way"
	)
	await steps(14)
	check_equal(_count_differences(nothing, await _take_picture()), 0, "its pixels in the end")


func _check_against_rays(picture: Image, destructible: Destructible3D) -> void:
	var disagreements: int = 0
	for pixel: Vector2i in _pixels():
		var far: Vector3 = _camera.project_position(Vector2(pixel) + Vector2(0.5, 0.5), 100.0)
		var is_solid: bool = ray(_camera.position, far).get("collider") == destructible
		disagreements += int(is_solid != (picture.get_pixelv(pixel).a > 0.5))
	check_between(disagreements, 0, 200, "the pixels at which the picture and the bodies differ")


func _take_picture() -> Image:
	await get_tree().process_frame
	RenderingServer.force_draw()
	return get_texture().get_image()


func _count_draw_calls() -> int:
	await _take_picture()
	return get_render_info(RENDER_INFO_TYPE_VISIBLE, RENDER_INFO_DRAW_CALLS_IN_FRAME)


func _pixels() -> Array[Vector2i]:
	var pixels: Array[Vector2i] = []
	for index: int in size.x * size.y:
		pixels.append(Vector2i(index % size.x, index / size.x))
	return pixels


func _count_differences(first: Image, second: Image) -> int:
	var count: int = 0
	for pixel: Vector2i in _pixels():
		var change: Color = first.get_pixelv(pixel) - second.get_pixelv(pixel)
		count += int(Vector4(change.r, change.g, change.b, change.a).length() > 0.04)
	return count
