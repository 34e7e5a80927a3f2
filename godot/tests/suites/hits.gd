extends Suite
## The methods that harm a destructible, and the signals that follow.


func test_each_kind_of_hit_breaks_the_same_bonds_wherever_the_wall_is() -> void:
	var hits: Array[Array] = [
		["hit_shock_wave", [ON_WALL], [], [20000.0, 0.3, 0.8, 100.0]],
		["hit_capsule", [ON_WALL, ON_WALL + Vector3.LEFT], [], [20000.0, 0.3, 0.5]],
		["hit_shear", [ON_WALL], [Vector3.FORWARD], [20000.0, 0.5, 0.8]],
		["hit_triangle", [Vector3(-9, 2, 1), Vector3(9, 2, 1), Vector3(0, 2, -9)], [], [20000.0]],
		["hit_impact_spread", [ON_WALL], [], [20000.0, 0.3, 0.8]],
		["hit_bullet", [ON_WALL + Vector3.BACK], [Vector3.FORWARD], [20000.0, 1.0, 50.0, 5, 10.0]],
		["hit_shell", [ON_WALL + Vector3.BACK, ON_WALL], [], [20000.0, 1.0, 20000.0, 0.3, 0.8]],
		["hit_impulse", [ON_WALL], [Vector3.FORWARD * 20000.0], []],
	]
	for hit: Array in hits:
		var counts: Array[int] = []
		for frame: Transform3D in [Transform3D.IDENTITY, ELSEWHERE]:
			var wall: Destructible3D = place("wall", frame)
			var points: Array = hit[1].map(func(point: Vector3) -> Vector3: return frame * point)
			var vectors: Array = hit[2].map(func(vector: Vector3) -> Vector3: return frame.basis * vector)
			check_equal(wall.callv(hit[0], points + vectors + hit[3]), OK, "the result of " + hit[0])
			counts.append(wall.get_broken_bond_count())
			wall.free()
		check(counts[0] > 0, hit[0] + " breaks bonds")
		check_equal(counts[1], counts[0], "the broken bonds elsewhere, after " + hit[0])


func test_pellets_spread_over_the_distance_from_the_muzzle() -> void:
	var widths: Array[float] = []
	for distance: float in [2.0, 20.0]:
		var wall: Destructible3D = place("wall")
		var offsets: Array[float] = []
		wall.damaged.connect(
			func(point: Vector3, _material: String, _color: Color, _lost: float) -> void:
				offsets.append(point.distance_to(ON_WALL))
		)
		wall.fire("Shotgun", ON_WALL, Vector3.FORWARD, distance)
		check_equal(offsets.size(), 9, "the number of pellets that struck")
		widths.append(offsets.max())
		wall.free()
	check_between(
		widths[0], 0.8 * 2.0 * tan(deg_to_rad(1.5)), 1.01 * 2.0 * tan(deg_to_rad(1.5)), "the spread"
	)
	check_between(widths[1] / widths[0], 9.9, 10.1, "the spread at ten times the distance")


func test_signals_give_the_place_the_material_and_its_colour() -> void:
	var wall: Destructible3D = place("wall", ELSEWHERE)
	var heard: Dictionary[String, Array] = {}
	var level_counts: Dictionary[String, int] = {}
	for signal_name: String in ["damaged", "broke", "loosened", "impact"]:
		heard[signal_name] = []
		level_counts[signal_name] = 0
		wall.connect(signal_name, func(...arguments: Array) -> void: heard[signal_name].append(arguments))
		level().connect(
			signal_name,
			func(...arguments: Array) -> void: level_counts[signal_name] += int(arguments[0] == wall)
		)

	wall.fire("Rocket", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z)
	check_equal(heard["broke"].size(), wall.get_broken_bond_count(), "the number of broke signals")
	check_equal(heard["loosened"].size(), wall.get_loose_bodies().size(), "the number of loosened signals")
	var mass: float = 0.0
	for arguments: Array in heard["loosened"]:
		mass += arguments[3]
	check_between(
		mass / (6.0 * 3.0 * 0.25 * 2400.0) / wall.get_mass_loose(),
		0.99,
		1.01,
		"the loosened share of the loose mass"
	)

	await steps(90)
	for signal_name: String in heard:
		check(not heard[signal_name].is_empty(), signal_name + " is emitted")
		check_equal(
			level_counts[signal_name], heard[signal_name].size(), "the level's count of " + signal_name
		)
		var first: Array = heard[signal_name][0]
		check_between(first[0].distance_to(ELSEWHERE * ON_WALL), 0.0, 3.0, "the distance of " + signal_name)
		check_equal(first[1], "Concrete", "the material of " + signal_name)
		check_equal(first[2].to_html(false), "aeb0ad", "the colour of " + signal_name)


func test_a_signal_may_be_answered_with_a_hit_or_by_freeing_a_node() -> void:
	var wall: Destructible3D = place("wall")
	var other: Destructible3D = place("wall", Transform3D(Basis.IDENTITY, Vector3.FORWARD))
	var answer: Callable = func(..._arguments: Array) -> void:
		other.free()
		wall.fire("Rocket", Vector3(-2.4, 2.4, 0.125), Vector3.FORWARD)
	wall.broke.connect(answer, CONNECT_ONE_SHOT)
	level().fire("Rocket", Vector3(2.4, 2.4, 0.125), Vector3.FORWARD)
	await steps(120)
	check(not is_instance_valid(other), "the other wall is freed")
	for x: float in [-2.4, 2.4]:
		check(ray(Vector3(x, 2.4, 1.0), Vector3(x, 2.4, -2.0)).is_empty(), "there is a hole at %s" % x)


func test_an_area_may_fire_when_it_enters_the_wall() -> void:
	var wall: Destructible3D = place("wall")
	var rocket: Area3D = Area3D.new()
	rocket.add_child(collider_of(SphereShape3D.new()))
	rocket.position = ON_WALL + Vector3.BACK * 2.0
	add_child(rocket)
	var explode: Callable = func(body: Node3D) -> void:
		(body as Destructible3D).fire("Rocket", rocket.position, Vector3.FORWARD)
		rocket.queue_free()
	rocket.body_entered.connect(explode, CONNECT_ONE_SHOT)
	await steps(2)
	rocket.position = ON_WALL
	await steps(10)
	check(wall.get_mass_loose() > 0.0, "the wall is broken")


func test_a_blast_of_the_level_reaches_all_that_are_near_and_no_others() -> void:
	for weapon: String in ["Rocket", "Tank shell"]:
		var stage: Stage = add_stage()
		var walls: Array[Destructible3D] = []
		for z: float in [0.0, 1.0, 9.0]:
			walls.append(stage.place("wall"))
			walls[-1].position.z = z
		var reference: Destructible3D = add_stage().place("wall")
		reference.fire(weapon, ON_WALL, Vector3.FORWARD, 0.3)
		check_equal(stage.level().fire(weapon, ON_WALL, Vector3.FORWARD, 0.3), OK, "the result")
		check_equal(walls[0].get_bond_healths(), reference.get_bond_healths(), "the struck wall's healths")
		check(walls[1].get_broken_bond_count() > 0, weapon + " breaks the wall beside it")
		check_equal(Array(walls[2].get_bond_healths()).min(), 1.0, "the far wall's weakest bond")

		stage.level().explode(ON_WALL + Vector3.BACK * 9.0, 20000.0, 0.5, 1.0)
		check(walls[2].get_broken_bond_count() > 0, "an explosion at the far wall breaks it")


func test_the_weapons_are_the_projects() -> void:
	var wall: Destructible3D = place("wall")
	var names: PackedStringArray = ["Pistol", "Shotgun", "Rifle", "Grenade", "Rocket", "Tank shell"]
	check_equal(wall.get_weapon_names(), names, "the names")
	check_equal(wall.get_rate_of_fire("Rifle"), 600.0, "the rifle's rate")
	check_equal(wall.asset.get_blast_radius("Rocket"), 2.2, "the rocket's radius")


func test_a_bad_call_gives_an_error_and_changes_nothing() -> void:
	var wall: Destructible3D = place("wall")
	var whole: PackedByteArray = wall.save()
	var nowhere: Vector3 = Vector3(NAN, 0.0, 0.0)
	for target: Object in [wall, level()]:
		check_equal(target.call("fire", "Sling", ON_WALL, Vector3.FORWARD), ERR_DOES_NOT_EXIST, "the result")
		check_error("Sling")
		for shot: Array in [
			[nowhere, Vector3.FORWARD],
			[ON_WALL, nowhere],
			[ON_WALL, Vector3.ZERO],
			[ON_WALL, Vector3.FORWARD, NAN]
		]:
			check_equal(
				target.callv("fire", ["Rocket"] + shot), ERR_INVALID_PARAMETER, "the result of %s" % [shot]
			)
			check_error("not finite")
	check_equal(wall.hit_shock_wave(ON_WALL, INF, 1.0, 2.0), ERR_INVALID_PARAMETER, "the result")
	check_error('Destructible3D "wall"')
	check_equal(level().explode(nowhere, 1.0, 1.0, 2.0), ERR_INVALID_PARAMETER, "the result")
	check_error("not finite")
	wall.wind = nowhere
	check_error("wind")
	var thread: Thread = Thread.new()
	thread.start(wall.fire.bind("Rocket", ON_WALL, Vector3.FORWARD))
	check_equal(thread.wait_to_finish(), ERR_UNAVAILABLE, "the result on another thread")
	check_error("main thread")
	check_equal(wall.save(), whole, "the wall's state")

	var empty: Destructible3D = Destructible3D.new()
	check_equal(DestructibleLevel.of(empty), null, "the level of a node outside the tree")
	check_error("inside the tree")
	add_child(empty)
	check_equal(empty.fire("Rocket", ON_WALL, Vector3.FORWARD), ERR_UNCONFIGURED, "the result")
	check_error("no asset")
