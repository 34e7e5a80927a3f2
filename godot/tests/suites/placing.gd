extends Suite
## Where a destructible is, and what it costs while nothing touches it.


func test_a_ray_gives_the_node_as_its_collider_straight_after_add_child() -> void:
	var wall: Destructible3D = place("wall")
	var hit: Dictionary = ray(ON_WALL + Vector3.BACK, ON_WALL + Vector3.FORWARD)
	check_equal(hit.get("collider"), wall, "the collider")
	check_between(hit.position.distance_to(ON_WALL), 0.0, 0.001, "the distance from the face")


func test_no_ray_passes_through_the_joints_of_a_wall() -> void:
	place("wall")
	var misses: int = 0
	for number: int in 5000:
		var point: Vector3 = Vector3(
			fmod(number * 0.7548777, 1.0) * 5.8 - 2.9, fmod(number * 0.5698403, 1.0) * 2.8 + 0.1, 0.0
		)
		misses += int(ray(point + Vector3.BACK, point + Vector3.FORWARD).is_empty())
	check_equal(misses, 0, "the number of rays that passed")


func test_a_transform_that_is_set_after_add_child_counts_at_once() -> void:
	var reference: Destructible3D = add_stage().place("wall")
	reference.fire("Rocket", ON_WALL, Vector3.FORWARD)
	var wall: Destructible3D = place("wall")
	wall.global_transform = ELSEWHERE
	check_equal(wall.fire("Rocket", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z), OK, "the result")
	check(wall.get_broken_bond_count() > 0, "the rocket breaks bonds")
	check_equal(wall.get_broken_bond_count(), reference.get_broken_bond_count(), "the broken bonds")
	check(ray(Vector3(-2.8, 1, 1), Vector3(-2.8, 1, -1)).is_empty(), "nothing is left at the origin")


func test_a_moved_parent_takes_the_wall_and_its_damage_along() -> void:
	var parent: Node3D = Node3D.new()
	add_child(parent)
	var wall: Destructible3D = place("wall")
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	var healths: PackedFloat32Array = wall.get_bond_healths()
	wall.reparent(parent)
	parent.transform = ELSEWHERE
	check_equal(wall.get_bond_healths(), healths, "the healths")

	parent.position.x += 20.0
	await steps(2)
	var frame: Transform3D = parent.transform
	check_equal(
		ray(frame * Vector3(-2.8, 0.2, 1), frame * Vector3(-2.8, 0.2, -1)).get("collider"),
		wall,
		"the collider"
	)


func test_a_node_outside_the_tree_takes_hits_and_keeps_them() -> void:
	var wall: Destructible3D = make("wall")
	wall.transform = ELSEWHERE
	wall.fire("Rocket", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z)
	var loose: float = wall.get_mass_loose()
	check(loose > 0.0, "the rocket frees pieces")
	add_child(wall)
	check_equal(wall.get_mass_loose(), loose, "the loose mass in the tree")
	await steps(5)
	check(level().get_moving_count() > 0, "the pieces fly")


func test_a_scaled_node_is_refused_until_it_is_unscaled() -> void:
	var wall: Destructible3D = place("wall")
	for scale: Vector3 in [Vector3.ONE * 2.0, Vector3(-1.0, 1.0, 1.0)]:
		wall.scale = scale
		check_equal(wall.fire("Rocket", ON_WALL, Vector3.FORWARD), ERR_UNCONFIGURED, "the result")
		check_error("scaled")
	wall.scale = Vector3.ONE
	check_equal(wall.fire("Rocket", ON_WALL, Vector3.FORWARD), OK, "the result without scale")


func test_layers_apply_to_standing_and_to_loose_pieces() -> void:
	var wall: Destructible3D = place("wall")
	wall.collision_layer = 4
	wall.collision_mask = 5
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	var bodies: Array[RID] = wall.get_loose_bodies()
	bodies.append(ray(Vector3(-2.8, 0.2, 1), Vector3(-2.8, 0.2, -1)).rid)
	check(bodies.size() > 1, "there are loose pieces")
	for body: RID in bodies:
		check_equal(PhysicsServer3D.body_get_collision_layer(body), 4, "the layer")
		check_equal(PhysicsServer3D.body_get_collision_mask(body), 5, "the mask")


func test_a_thousand_idle_copies_share_one_asset_and_have_no_awake_body() -> void:
	var copies: Array[Destructible3D] = []
	for number: int in 1000:
		var position: Vector3 = Vector3(number % 32 * 8.0, 0.0, number / 32 * 8.0)
		copies.append(place("cover", Transform3D(Basis(Vector3.UP, number), position)))
	await steps(10)

	var shapes: Dictionary[RID, bool] = {}
	for copy: Destructible3D in copies:
		check(
			copy.asset == copies[0].asset and copy.get_base() == copies[0].get_base(),
			"it shares the asset and the mesh"
		)
		check(not copy.is_processing() and not copy.is_physics_processing(), "it is not processed")
		check_equal(copy.get_child_count(true), 0, "the number of children")
		var body: RID = ray(copy.position + Vector3.UP * 5.0, copy.position).rid
		check_equal(PhysicsServer3D.body_get_mode(body), PhysicsServer3D.BODY_MODE_STATIC, "the body's mode")
		shapes[PhysicsServer3D.body_get_shape(body, 0)] = true
	check_equal(shapes.size(), 1, "the number of different first shapes")
	check_equal(level().get_moving_count(), 0, "the number of moving pieces")

	for _rocket: int in 3:
		copies[0].fire("Rocket", Vector3(0.0, 0.5, 0.15), Vector3.FORWARD)
	check(copies[0].get_mass_loose() > 0.0, "the copy that is hit breaks")
	check_equal(copies[1].get_broken_bond_count(), 0, "the broken bonds of its neighbour")
