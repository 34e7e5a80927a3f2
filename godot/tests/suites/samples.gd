extends Suite
## The sample scenarios, played in Godot.

## Godot's loose mass may differ from the editor's by this share of the whole.
const TOLERANCE: float = 0.04


func test_the_samples_lose_as_much_mass_as_in_the_editor() -> void:
	await _check_samples(Transform3D.IDENTITY)


func test_the_samples_lose_as_much_mass_when_placed_and_turned() -> void:
	await _check_samples(ELSEWHERE)


func test_the_samples_stand_until_they_are_hit() -> void:
	var placed: Array[Destructible3D] = []
	for sample: Dictionary in expected("samples"):
		placed.append(place(sample.name, ELSEWHERE.translated(Vector3.RIGHT * 30.0 * placed.size())))
	await steps(600)
	for destructible: Destructible3D in placed:
		check_equal(destructible.get_broken_bond_count(), 0, "the broken bonds of " + destructible.name)
		check_equal(destructible.get_mass_loose(), 0.0, "the loose mass of " + destructible.name)
	check_equal(level().get_moving_count(), 0, "the number of moving pieces")


func test_cover_ignores_pistols_and_falls_to_the_third_grenade() -> void:
	var cover: Destructible3D = place("cover")
	var spot: Vector3 = Vector3(0.0, 0.3, 0.15)
	for _shot: int in 20:
		cover.fire("Pistol", spot, Vector3.FORWARD)
	check_equal(Array(cover.get_bond_healths()).min(), 1.0, "the weakest bond after the pistol")
	for grenade: int in range(1, 4):
		cover.fire("Grenade", spot, Vector3.FORWARD)
		await steps(60)
		check_equal(cover.get_mass_loose() > 0.5, grenade == 3, "whether grenade %d fells it" % grenade)


func _check_samples(placement: Transform3D) -> void:
	for sample: Dictionary in expected("samples"):
		var stage: Stage = add_stage()
		var destructible: Destructible3D = stage.place(sample.name, placement)
		await stage.play(destructible, sample.forces, sample.duration)
		var loose: float = destructible.get_mass_loose()
		var wanted: float = sample.mass_loose
		print("    %s: %.1f %% loose, and %.1f %% in the editor" % [sample.name, 100 * loose, 100 * wanted])
		check_between(loose, wanted - TOLERANCE, wanted + TOLERANCE, "the loose mass of " + sample.name)
		stage.free()
