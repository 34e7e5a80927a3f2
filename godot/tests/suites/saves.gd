extends Suite
## Saved games, and a server with a client.


func test_a_restored_copy_takes_the_same_hits_in_the_same_way() -> void:
	var wall: Destructible3D = place("wall")
	wall.fire("Rocket", Vector3(-2.0, 2.0, 0.125), Vector3.FORWARD)
	wall.fire("Grenade", ON_WALL, Vector3.FORWARD)
	await steps(200)

	var copy: Destructible3D = add_stage().place("wall", ELSEWHERE)
	var signals: Array[Array] = []
	copy.loosened.connect(func(...arguments: Array) -> void: signals.append(arguments))
	check_equal(copy.restore(wall.save()), OK, "the result")
	check_equal(copy.get_bond_healths(), wall.get_bond_healths(), "the healths")
	check_equal(signals.size(), 0, "the number of signals for what broke long ago")
	check_equal(copy.get_loose_bodies().size(), wall.get_loose_bodies().size(), "the number of bodies")
	for index: int in wall.get_loose_bodies().size():
		var apart: Vector3 = ELSEWHERE * _place_of(wall, index) - _place_of(copy, index)
		check_between(apart.length(), 0.0, 0.002, "the distance from the saved place")

	var broken: int = wall.get_broken_bond_count()
	wall.fire("Grenade", ON_WALL, Vector3.FORWARD)
	copy.fire("Grenade", ELSEWHERE * ON_WALL, -ELSEWHERE.basis.z)
	check(wall.get_broken_bond_count() > broken, "the second grenade breaks what the first has weakened")
	check_equal(copy.get_broken_bond_count(), wall.get_broken_bond_count(), "the broken bonds")
	check_between(copy.get_mass_loose() - wall.get_mass_loose(), -1e-9, 1e-9, "the difference in loose mass")


func test_an_early_save_mends_a_wall() -> void:
	var wall: Destructible3D = place("wall")
	var whole: PackedByteArray = wall.save()
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	await steps(30)
	wall.restore(whole)
	await steps(2)
	check_equal(wall.get_mass_loose(), 0.0, "the loose mass")
	check_equal(level().get_moving_count(), 0, "the number of moving pieces")
	check_equal(
		ray(ON_WALL + Vector3.BACK, ON_WALL + Vector3.FORWARD).get("collider"), wall, "what fills the hole"
	)


func test_a_damaged_save_is_refused() -> void:
	var wall: Destructible3D = place("wall")
	wall.fire("Rocket", ON_WALL, Vector3.FORWARD)
	var save: PackedByteArray = wall.save()
	var flipped: PackedByteArray = save.duplicate()
	flipped[save.size() / 2] ^= 1
	for bad: PackedByteArray in [
		PackedByteArray(), save.slice(0, 100), flipped, place("cover", ELSEWHERE).save()
	]:
		check_equal(wall.restore(bad), ERR_INVALID_DATA, "the result")
		check_error("cannot be used")
	check_equal(wall.apply_changes(save), ERR_INVALID_DATA, "the result of a save as a record")
	check_error("cannot be used")
	check_equal(wall.save(), save, "the wall's state")


func test_a_client_breaks_only_what_the_server_sends() -> void:
	var server: Destructible3D = place("wall")
	var far_away: Stage = add_stage()
	far_away.level().client = true
	var client: Destructible3D = far_away.place("wall")
	check_equal(client.fire("Rocket", ON_WALL, Vector3.FORWARD), ERR_UNAUTHORIZED, "the result")
	check_error("client")
	far_away.add_ball(0.3, 1200.0, Vector3(-2.0, 1.5, 2.0), Vector3.FORWARD * 45.0)
	await steps(10)
	check_equal(client.get_broken_bond_count(), 0, "the bonds that a ball broke on the client")
	check(server.take_changes().is_empty(), "an untouched wall has no changes")

	server.fire("Rocket", ON_WALL, Vector3.FORWARD)
	check_equal(client.apply_changes(server.take_changes()), OK, "the result")
	add_ball(0.3, 1200.0, Vector3(-2.0, 1.5, 2.0), Vector3.FORWARD * 45.0)
	for _step: int in 120:
		await steps(1)
		var changes: Dictionary = level().take_changes()
		client.apply_changes(changes.get(server, PackedByteArray()))
		check_equal(client.get_broken_bond_count(), server.get_broken_bond_count(), "the broken bonds")
	check(server.get_mass_loose() > 0.05, "the server's wall is broken")
	check_between(
		client.get_mass_loose() - server.get_mass_loose(), -1e-9, 1e-9, "the difference in loose mass"
	)
	check(
		far_away.ray(ON_WALL + Vector3.BACK, ON_WALL + Vector3.FORWARD).is_empty(), "the client has the hole"
	)


func _place_of(destructible: Destructible3D, index: int) -> Vector3:
	var body: RID = destructible.get_loose_bodies()[index]
	return PhysicsServer3D.body_get_direct_state(body).transform.origin
