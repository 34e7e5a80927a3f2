extends Suite
## A scene of several objects, as the editor exports it. prepare.py has the scenario.


func add_yard() -> Node3D:
	var yard: Node3D = (load("res://destructibles/yard.tscn") as PackedScene).instantiate()
	add_child(yard)
	return yard


## The point that a ray down from above [param x], [param z] meets.
func top_at(x: float, z: float) -> Vector3:
	return ray(Vector3(x, 10.0, z), Vector3(x, -1.0, z)).get("position", Vector3.INF)


func test_each_object_is_where_the_editor_has_it() -> void:
	var yard: Node3D = add_yard()
	await steps(2)
	check_equal(yard.get_child_count(), 4, "the number of objects")
	# The wall is 3 m long and 2 m high. Its copy is turned by 30°, so one end is 1.2 m along that line.
	check_between(top_at(1.2, 0.0).y, 1.95, 2.05, "the height of the first wall")
	check_between(top_at(7.04, -2.6).y, 1.95, 2.05, "the height of the turned copy")
	check_between(top_at(7.04, -1.4).y, -0.05, 0.05, "the height beside the turned copy")
	check_between(top_at(0.0, -8.0).y, 1.95, 2.05, "the height of the scenery")
	# The drum's mesh is 5 m from its own origin, and the middle of its rim is 0.325 m from its axis.
	check_between(top_at(-4.0 + 0.325, 0.0).y, 0.9, 1.05, "the height of the drum's rim")


func test_a_copy_breaks_by_itself() -> void:
	var yard: Node3D = add_yard()
	await steps(2)
	var east: Destructible3D = yard.get_node("East")
	east.hit_shock_wave(Vector3(6.0, 1.5, -2.0), 14000.0, 1.0, 1.2, 2000.0)
	check(east.get_mass_loose() > 0.0, "the copy has a hole")
	check_equal(
		(yard.get_node("North") as Destructible3D).get_mass_loose(), 0.0, "the first wall's loose mass"
	)
