extends SceneTree
## Measures the exports that .ci/baked-in-godot has put into this project.

## In metres.
const TOLERANCE := 0.01
const TICKS_PER_SECOND := 60.0
## The gauge is a picture in which each column stands for this many metres of error.
const GAUGE_STEP := 0.0001
const GAUGE_WIDTH := 512

## Holds "rest" and a list of "poses" by the chunks' names, and a list of "dents". The lists go by tick.
var wanted: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://wanted.json"))
var passed := 0


func _initialize() -> void:
	await process_frame
	check_nodes()
	check_bones()
	await check_textures()
	check_dents()
	await check_bodies()
	# An error in a script ends only the function that has it, so the checks are counted.
	quit(0 if passed == 8 else 1)


func expect(is_true: bool, claim: String) -> void:
	passed += int(is_true)
	print(("ok: " if is_true else "error: it is not true that ") + claim)


func expect_near(error: float, subject: String) -> void:
	expect(error < TOLERANCE, "Godot plays %s within 1 cm: %.2f mm" % [subject, 1000.0 * error])


func add_scene(path: String) -> Node:
	var scene: Node = load(path).instantiate()
	root.add_child(scene)
	return scene


func show_tick(scene: Node, tick: int) -> void:
	var player: AnimationPlayer = scene.get_node("AnimationPlayer")
	player.play("destruction")
	player.seek(tick / TICKS_PER_SECOND, true)


func transform_of(numbers: Array) -> Transform3D:
	var rotation := Quaternion(numbers[3], numbers[4], numbers[5], numbers[6]).normalized()
	return Transform3D(Basis(rotation).scaled(Vector3.ONE * numbers[7]), Vector3(numbers[0], numbers[1], numbers[2]))


## Where a vertex of the intact asset should be.
func wanted_place(chunk: String, tick: int, vertex: Vector3) -> Vector3:
	return transform_of(wanted.poses[tick][chunk]) * (vertex - transform_of(wanted.rest[chunk]).origin)


## For each chunk of a merged mesh, the vertex that is furthest from its centre. `chunk_of` takes a
## surface's arrays and a vertex's index, and returns the chunk's number, or -1 for a seam.
func outermost_vertices(mesh: Mesh, chunk_of: Callable) -> Dictionary[int, Vector3]:
	var centers: Array = wanted.rest.values().map(func(numbers): return transform_of(numbers).origin)
	var outermost: Dictionary[int, Vector3] = {}
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		for index: int in arrays[Mesh.ARRAY_VERTEX].size():
			var vertex: Vector3 = arrays[Mesh.ARRAY_VERTEX][index]
			var chunk: int = chunk_of.call(arrays, index)
			if chunk < 0:
				continue
			var center: Vector3 = centers[chunk]
			if vertex.distance_to(center) > center.distance_to(outermost.get(chunk, center)):
				outermost[chunk] = vertex
	assert(outermost.size() == centers.size())
	return outermost


func check_nodes() -> void:
	var scene := add_scene("res://baked/nodes.glb")
	var chunks := scene.find_children("*", "MeshInstance3D")
	assert(chunks.size() == wanted.rest.size())
	var worst := 0.0
	for tick: int in wanted.poses.size():
		show_tick(scene, tick)
		for chunk: MeshInstance3D in chunks:
			var pose := transform_of(wanted.poses[tick][String(chunk.name)])
			for corner: Vector3 in [chunk.get_aabb().position, chunk.get_aabb().end]:
				worst = maxf(worst, (chunk.global_transform * corner).distance_to(pose * corner))
	expect_near(worst, "the nodes")
	scene.free()


func check_bones() -> void:
	var scene := add_scene("res://baked/bones.glb")
	var mesh: MeshInstance3D = scene.find_child("*_chunks")
	var skeleton: Skeleton3D = mesh.get_node(mesh.skeleton)
	var names: Array = wanted.rest.keys()
	var vertices := outermost_vertices(mesh.mesh, func(arrays: Array, index: int) -> int:
		var joint: int = arrays[Mesh.ARRAY_BONES][4 * index]
		return joint if joint < names.size() else -1
	)
	var worst := 0.0
	for tick: int in wanted.poses.size():
		show_tick(scene, tick)
		for joint in vertices:
			var pose := skeleton.get_bone_global_pose(skeleton.find_bone(mesh.skin.get_bind_name(joint)))
			var played := skeleton.global_transform * pose * mesh.skin.get_bind_pose(joint) * vertices[joint]
			worst = maxf(worst, played.distance_to(wanted_place(names[joint], tick, vertices[joint])))
	expect_near(worst, "the bones")
	scene.free()


## Only the GPU knows where the shader puts a vertex. So a line is added to the exported shader that
## draws each vertex as a dot, as far to the right as it is from where it should be.
func check_textures() -> void:
	var scene := add_scene("res://baked/textures.tscn")
	var mesh: MeshInstance3D = scene.find_child("*_chunks", true, false)
	var names: Array = wanted.rest.keys()
	var vertices := outermost_vertices(mesh.mesh, func(arrays: Array, index: int) -> int:
		var uv: Vector2 = arrays[Mesh.ARRAY_TEX_UV2][index]
		return roundi(uv.x) if uv.y == 0.0 else -1
	)
	var material: ShaderMaterial = mesh.get_surface_override_material(0)
	var probe := Shader.new()
	# The dots have no tangents.
	probe.code = material.shader.code.replace("#define NORMAL_MAPPED", "").replace("\tNORMAL = ", """
		float column = min(distance(VERTEX, CUSTOM0.xyz) / %f, %d.0 - 1.0) + 0.5;
		POSITION = vec4(2.0 * column / %d.0 - 1.0, 0.0, 0.5, 1.0);
		POINT_SIZE = 1.0;
		NORMAL = """ % [GAUGE_STEP, GAUGE_WIDTH, GAUGE_WIDTH])
	var gauge := SubViewport.new()
	gauge.size = Vector2i(GAUGE_WIDTH, 3)
	gauge.own_world_3d = true
	gauge.transparent_bg = true
	gauge.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	gauge.add_child(Camera3D.new())
	root.add_child(gauge)

	var is_in_bounds := true
	for tick: int in wanted.poses.size():
		scene.time = tick / TICKS_PER_SECOND
		var places := PackedVector3Array()
		for chunk in vertices:
			places.append(wanted_place(names[chunk], tick, vertices[chunk]))
			is_in_bounds = is_in_bounds and mesh.custom_aabb.has_point(places[-1])
		gauge.add_child(dots_of(vertices, places, material, probe))
	expect_near(await reading_of(gauge), "the textures")
	expect(is_in_bounds, "the mesh's bounds hold the whole run")

	scene.time = 0.0
	var displaced := vertices.values().map(func(vertex): return vertex + Vector3.UP * 0.03)
	gauge.add_child(dots_of(vertices, displaced, material, probe))
	expect(absf(await reading_of(gauge) - 0.03) < 0.001, "the gauge shows an error of 3 cm when it is given one")
	gauge.free()
	scene.free()


## `places` has the wanted place of each of `vertices`. The dots keep the material's present time.
func dots_of(vertices: Dictionary, places: PackedVector3Array, material: ShaderMaterial, probe: Shader) -> Node:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array(vertices.values())
	arrays[Mesh.ARRAY_TEX_UV2] = PackedVector2Array(vertices.keys().map(func(chunk): return Vector2(chunk, 0)))
	arrays[Mesh.ARRAY_CUSTOM0] = places.to_byte_array().to_float32_array()
	var dots := MeshInstance3D.new()
	dots.mesh = ArrayMesh.new()
	var format := Mesh.ARRAY_CUSTOM_RGB_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	dots.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_POINTS, arrays, [], {}, format)
	dots.material_override = material.duplicate()
	dots.material_override.shader = probe
	dots.extra_cull_margin = 1000.0
	return dots


## The error that the rightmost dot stands for, rounded up.
func reading_of(gauge: SubViewport) -> float:
	await process_frame
	await RenderingServer.frame_post_draw
	var drawn := gauge.get_texture().get_image().get_used_rect()
	return drawn.end.x * GAUGE_STEP if drawn.has_area() else INF


func check_dents() -> void:
	var scene := add_scene("res://baked/car.glb")
	var skin: MeshInstance3D = scene.find_child("*_skin")
	var at_rest: PackedVector3Array = skin.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	# Godot stores each shape as whole positions, and may reorder the vertices.
	var shapes := skin.mesh.surface_get_blend_shape_arrays(0)
	var indices: Array = wanted.dents[0].map(func(numbers):
		return Array(at_rest).find_custom(Vector3(numbers[0], numbers[1], numbers[2]).is_equal_approx)
	)
	assert(-1 not in indices)
	var worst := 0.0
	for tick: int in wanted.dents.size():
		show_tick(scene, tick)
		for sample in indices.size():
			var index: int = indices[sample]
			var played := at_rest[index]
			for shape in shapes.size():
				played += skin.get_blend_shape_value(shape) * (shapes[shape][Mesh.ARRAY_VERTEX][index] - at_rest[index])
			var numbers: Array = wanted.dents[tick][sample]
			worst = maxf(worst, played.distance_to(Vector3(numbers[3], numbers[4], numbers[5])))
	expect_near(worst, "a car's dents")
	scene.free()


func check_bodies() -> void:
	var scene := add_scene("res://moved/bodies.glb")
	var bodies := scene.find_children("*", "RigidBody3D")
	var all_are_set_up := not bodies.is_empty() and not scene.find_child("*_intact").visible as bool
	for body: PhysicsBody3D in scene.find_children("*", "PhysicsBody3D"):
		var extras: Dictionary = body.get_meta("extras")
		var has_its_mass: bool = extras.anchored or is_equal_approx(body.mass, extras.mass)
		var has_friction := is_equal_approx(body.physics_material_override.friction, 0.6)
		all_are_set_up = all_are_set_up and has_its_mass and has_friction
	expect(all_are_set_up, "%d rigid bodies have their masses and a friction of 0.6" % bodies.size())

	var standing := await furthest_move(bodies)
	for body: RigidBody3D in bodies:
		body.freeze = false
	var freed := await furthest_move(bodies)
	expect(standing == 0.0 and freed > 0.001, "they move %.0f mm in a second, and %.0f mm once freed" % [1000.0 * standing, 1000.0 * freed])
	scene.free()


func furthest_move(bodies: Array[Node]) -> float:
	var starts := bodies.map(func(body): return body.global_position)
	RenderingServer.render_loop_enabled = false
	for tick in int(TICKS_PER_SECOND):
		await physics_frame
	var furthest := 0.0
	for index in bodies.size():
		furthest = maxf(furthest, bodies[index].global_position.distance_to(starts[index]))
	return furthest
