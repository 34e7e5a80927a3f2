extends Suite
## Debris, and the game's own rigid bodies.


func test_a_body_breaks_an_untouched_wall_and_carries_on() -> void:
	var wall: Destructible3D = place("wall")
	await steps(60)
	var ball: RigidBody3D = add_ball(0.3, 1200.0, ON_WALL + Vector3.BACK * 3.0, Vector3.FORWARD * 45.0)
	await steps(30)
	check(wall.get_mass_loose() > 0.0, "the wall has a hole")
	check(ball.position.z < -2.0, "the ball is behind the wall")
	check_between(-ball.linear_velocity.z, 20.0, 44.5, "the ball's speed")
	check_equal(ball.max_contacts_reported, 0, "the node's own max_contacts_reported")


func test_a_sleeping_body_that_is_kicked_at_a_later_wall_breaks_it() -> void:
	var ball: RigidBody3D = add_ball(0.3, 1200.0, Vector3(0.0, 0.3, 0.6), Vector3.ZERO)
	await steps(90)
	var wall: Destructible3D = place("wall")
	await steps(2)
	check(ball.sleeping, "the ball is still asleep")
	ball.apply_central_impulse(Vector3.FORWARD * 45.0 * ball.mass)
	await steps(15)
	check(wall.get_mass_loose() > 0.0 and ball.position.z < -1.0, "the ball has broken through")


func test_the_shards_of_thin_drums_do_not_overflow_jolt() -> void:
	var drums: Array[Destructible3D] = []
	var most_shapes: int = 0
	for number: int in 3:
		var at: Vector3 = Vector3(10.0 * (number + 1), 0.0, 0.0)
		drums.append(place("res://bare/drum.blastlab", Transform3D(Basis.IDENTITY, at)))
		drums[-1].hit_shock_wave(at + Vector3.UP * 0.5, 1e6, 2.0, 2.0, 10.0)
		check(drums[-1].get_loose_bodies().size() > 60, "the drum has crumbled")
		for body: RID in drums[-1].get_loose_bodies():
			most_shapes = maxi(most_shapes, PhysicsServer3D.body_get_shape_count(body))
	check_between(most_shapes, 1, 3, "the most shapes of a shard")

	# After an overflow, freeing the bodies would end Godot's reports of all contacts.
	await steps(60)
	for drum: Destructible3D in drums:
		drum.queue_free()
	var wall: Destructible3D = place("wall")
	add_ball(0.3, 1200.0, ON_WALL + Vector3.BACK * 3.0, Vector3.FORWARD * 45.0)
	await steps(30)
	check(wall.get_mass_loose() > 0.0, "a later wall has a hole")


func test_a_light_body_bounces_off() -> void:
	var wall: Destructible3D = place("wall")
	var ball: RigidBody3D = add_ball(0.1, 1.0, ON_WALL + Vector3.BACK, Vector3.FORWARD * 20.0)
	await steps(30)
	check_equal(wall.get_broken_bond_count(), 0, "the broken bonds")
	check(ball.position.z > 0.0, "the ball is in front of the wall")


func test_a_vehicle_drives_through_a_wall() -> void:
	var wall: Destructible3D = place("wall")
	var truck: VehicleBody3D = VehicleBody3D.new()
	var hull: BoxShape3D = BoxShape3D.new()
	hull.size = Vector3(2.0, 1.5, 5.0)
	truck.add_child(collider_of(hull))
	for corner: Vector3 in [
		Vector3(-1, -0.7, -2), Vector3(1, -0.7, -2), Vector3(-1, -0.7, 2), Vector3(1, -0.7, 2)
	]:
		var wheel: VehicleWheel3D = VehicleWheel3D.new()
		wheel.position = corner
		wheel.suspension_stiffness = 60.0
		wheel.suspension_max_force = 3e5
		truck.add_child(wheel)
	# The wall weighs 11 t. A lighter truck breaks it too, but stays in the rubble.
	truck.mass = 25000.0
	truck.position = Vector3(0.0, 1.35, 8.0)
	truck.linear_velocity = Vector3.FORWARD * 20.0
	add_child(truck)
	await steps(120)
	check(wall.get_mass_loose() > 0.15, "the wall has a hole of the truck's size")
	check(truck.position.z < -3.0, "the truck is behind the wall")


func test_a_projectile_weapon_launches_a_ball_that_is_cleaned_up() -> void:
	var wall: Destructible3D = place("res://bare/wall-with-cannon.blastlab", ELSEWHERE)
	var balls: Array[RigidBody3D] = []
	wall.launched.connect(balls.append)
	wall.fire("Cannon", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z, 4.0)
	check_equal(balls.size(), 1, "the number of balls")
	check_between(
		balls[0].global_position.distance_to(ELSEWHERE * ON_WALL), 3.99, 4.01, "the ball's distance"
	)
	await steps(20)
	check(wall.get_mass_loose() > 0.0, "the wall has a hole")
	await steps(15 * 60)
	check_equal(wall.get_child_count(), 0, "the number of balls after 15 s")


func test_a_hit_in_every_frame_loses_no_impact() -> void:
	var wall: Destructible3D = place("wall")
	add_ball(0.3, 1200.0, ON_WALL + Vector3.BACK * 3.0, Vector3.FORWARD * 45.0)
	for _frame: int in 15:
		await get_tree().process_frame
		wall.fire("Pistol", Vector3(-2.5, 0.5, 0.125), Vector3.FORWARD)
	check(wall.get_mass_loose() > 0.0, "the ball has made a hole")


func test_a_piece_has_its_true_mass_and_inertia() -> void:
	# A slanting slice frees a wedge, whose principal axes are not the model's.
	var cover: Destructible3D = place("cover", ELSEWHERE)
	for _slice: int in 9:
		if cover.get_mass_loose() == 0.0:
			cover.hit_triangle(
				ELSEWHERE * Vector3(-9, -1.65, 1),
				ELSEWHERE * Vector3(9, 2.85, 1),
				ELSEWHERE * Vector3(0, 0.6, -9),
				1e6
			)
	var mass: float = 0.0
	for body: RID in cover.get_loose_bodies():
		mass += PhysicsServer3D.body_get_param(body, PhysicsServer3D.BODY_PARAM_MASS)
		# Without a value of ours, Jolt works out the whole tensor from the slightly smaller hulls.
		var ours: Basis = PhysicsServer3D.body_get_direct_state(body).inverse_inertia_tensor
		PhysicsServer3D.body_set_param(body, PhysicsServer3D.BODY_PARAM_INERTIA, Vector3.ZERO)
		var jolts: Basis = PhysicsServer3D.body_get_direct_state(body).inverse_inertia_tensor
		for axis: int in 3:
			check_between(
				(ours[axis] - jolts[axis]).length() / jolts[axis].length(),
				0.0,
				0.1,
				"the error in the inertia"
			)
	check(mass > 500.0, "a large piece is loose")
	check_between(
		mass / (3.0 * 1.2 * 0.3 * 2000.0 * cover.get_mass_loose()), 0.99, 1.01, "the share of the loose mass"
	)


func test_debris_comes_to_rest_and_can_be_struck_again() -> void:
	var wall: Destructible3D = place("wall")
	wall.wind = Vector3.RIGHT * 5.0
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	await steps(900)
	check_equal(level().get_moving_count(), 0, "the number of moving pieces, in a breeze")

	var body: RID = wall.get_loose_bodies()[0]
	var mass: float = PhysicsServer3D.body_get_param(body, PhysicsServer3D.BODY_PARAM_MASS)
	PhysicsServer3D.body_apply_central_impulse(body, Vector3.UP * 30.0 * mass)
	await steps(120)
	check(level().get_moving_count() > 0, "the piece is followed again")
	check(wall.get_aabb().end.y > 10.0, "the node's bounds follow it")


func test_what_lay_on_a_wall_falls_when_the_wall_goes() -> void:
	for is_freed: bool in [true, false]:
		var stage: Stage = add_stage()
		var wall: Destructible3D = stage.place("wall")
		var shape: BoxShape3D = BoxShape3D.new()
		shape.size = Vector3.ONE * 0.2
		var crate: RigidBody3D = stage.add_body(shape, 2.0, Vector3(0.0, 3.1, 0.0), Vector3.ZERO)
		await steps(90)
		check(crate.sleeping and crate.position.y > 3.0, "the crate sleeps on the wall")
		if is_freed:
			wall.free()
		else:
			stage.level().set_budget(0, 0)
			wall.fire("Rocket", Vector3(0.0, 2.8, 0.125), Vector3.FORWARD)
		await steps(60)
		check(crate.position.y < 2.5, "the crate has fallen")


func test_one_budget_holds_the_debris_of_all_objects() -> void:
	ProjectSettings.set_setting("blastlab/debris/most_moving", 25)
	var stage: Stage = add_stage()
	var walls: Array[Destructible3D] = [stage.place("wall"), stage.place("wall", ELSEWHERE)]
	ProjectSettings.set_setting(
		"blastlab/debris/most_moving", ProjectSettings.property_get_revert("blastlab/debris/most_moving")
	)
	for wall: Destructible3D in walls:
		wall.fire("Rocket", wall.transform * ON_WALL, -wall.basis.z)
	check_equal(
		walls[0].get_loose_bodies().size() + walls[1].get_loose_bodies().size(), 25, "the number of bodies"
	)
	await steps(60)
	stage.level().set_budget(25, 10)
	check_equal(
		walls[0].get_loose_bodies().size() + walls[1].get_loose_bodies().size(), 10, "the number of bodies"
	)


func test_debris_that_falls_out_of_the_world_stops() -> void:
	var wall: Destructible3D = place("wall", Transform3D(Basis.IDENTITY, Vector3.RIGHT * 600.0))
	wall.fire("Tank shell", wall.position + Vector3(3.0, 3.0, 0.125), Vector3.FORWARD)
	await steps(60)
	check(level().get_moving_count() > 0, "pieces are falling")
	await steps(1200)
	check_equal(level().get_moving_count(), 0, "the number of moving pieces")


func test_a_paused_game_wears_nothing() -> void:
	var tower: Destructible3D = place("tower")
	await steps(2)
	get_tree().paused = true
	await steps(1)
	tower.wind = Vector3.RIGHT * 75.0
	await steps(120)
	check_equal(Array(tower.get_bond_healths()).min(), 1.0, "the weakest bond while paused")
	get_tree().paused = false
	await steps(120)
	check(tower.get_broken_bond_count() > 0, "the wind breaks bonds afterwards")


func test_a_wall_may_be_freed_in_the_middle_of_its_collapse() -> void:
	var wall: Destructible3D = place("wall")
	var other: Destructible3D = place("wall", Transform3D(Basis.IDENTITY, Vector3.FORWARD))
	var ball: RigidBody3D = add_ball(0.3, 1200.0, ON_WALL + Vector3.BACK, Vector3.FORWARD * 10.0)
	level().fire("Rocket", ON_WALL, Vector3.FORWARD)
	await steps(20)
	var bodies: Array[RID] = wall.get_loose_bodies()
	await get_tree().physics_frame
	ball.queue_free()
	wall.queue_free()
	await steps(60)
	check(
		bodies.all(func(body: RID) -> bool: return PhysicsServer3D.body_get_direct_state(body) == null),
		"its bodies are gone"
	)
	check(other.get_mass_loose() > 0.0, "the other wall carries on")


func test_a_wall_may_be_broken_and_mended_many_times_in_one_frame() -> void:
	var cover: Destructible3D = place("glass")
	var whole: PackedByteArray = cover.save()
	var body_count: int = 0
	while body_count < 60000 and failures.is_empty():
		cover.hit_shock_wave(Vector3.ZERO, 1e6, 5.0, 6.0)
		body_count += cover.get_loose_bodies().size()
		check(cover.get_mass_loose() > 0.9, "the blast breaks it")
		cover.restore(whole)
	cover.hit_shock_wave(Vector3.ZERO, 1e6, 5.0, 6.0, 100.0)
	await steps(30)
	check(cover.get_aabb().size.length() > 4.0, "the physics goes on")


func test_an_asset_without_anchors_falls_as_one_body_and_breaks_by_its_fall() -> void:
	var crates: Array[Destructible3D] = []
	for height: float in [0.02, 40.0]:
		var placement: Transform3D = ELSEWHERE.translated(Vector3(height, height, 0.0))
		crates.append(place("res://bare/crate.blastlab", placement))
	await steps(240)
	check_equal(crates[0].get_broken_bond_count(), 0, "the broken bonds after a drop of 2 cm")
	check_equal(crates[0].get_loose_bodies().size(), 1, "the number of its bodies")
	check(PhysicsServer3D.body_get_direct_state(crates[0].get_loose_bodies()[0]).sleeping, "it sleeps")
	check(crates[1].get_broken_bond_count() > 0, "a drop of 40 m breaks bonds")


func test_fast_shards_are_stopped_by_a_floor_that_is_a_mesh() -> void:
	var plane: PlaneMesh = PlaneMesh.new()
	plane.size = Vector2(900.0, 900.0)
	var storey: StaticBody3D = StaticBody3D.new()
	storey.add_child(collider_of(plane.create_trimesh_shape()))
	storey.position.y = 10.0
	add_child(storey)
	var house: Destructible3D = place("house", storey.transform)
	house.fire("Rocket", house.position + Vector3(3.0, 4.4, 2.9), Vector3.FORWARD)
	await steps(150)
	var fallen: int = 0
	for body: RID in house.get_loose_bodies():
		fallen += int(PhysicsServer3D.body_get_direct_state(body).transform.origin.y < 9.0)
	check(house.get_loose_bodies().size() > 150, "there is much debris")
	# One in twenty passes without continuous collision detection. With it, the odd one still does.
	check_between(fallen, 0, 0.02 * house.get_loose_bodies().size(), "the pieces under the floor")
