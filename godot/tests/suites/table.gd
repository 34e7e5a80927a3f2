extends Suite
## The table of hits, counted with rays and weapons as a game would count it.

## A cell is the median over this many spots.
const SPOTS: int = 3
## The editor gives up after this many hits.
const MOST_HITS: int = 100
const NEVER: int = 1 << 30
## The editor waits for no more than this many steps between two hits.
const LONGEST_WAIT: int = 30

var _loose_materials: Dictionary[String, bool] = {}


func test_every_cell_takes_as_many_hits_as_in_the_editor() -> void:
	await _check_table(Transform3D.IDENTITY)


func test_every_cell_takes_as_many_hits_when_placed_and_turned() -> void:
	await _check_table(ELSEWHERE)


func _check_table(placement: Transform3D) -> void:
	var cell_count: int = 0
	for row: Dictionary in expected("table"):
		var destructible: Destructible3D = place(row.file, placement)
		destructible.loosened.connect(_on_loosened)
		var whole: PackedByteArray = destructible.save()
		var spots: Array[Vector3] = _find_spots(destructible, row.material)
		for weapon: String in row.hits:
			var counts: Array[int] = []
			for spot: Vector3 in spots:
				counts.append(await _count_hits(destructible, row.material, weapon, spot))
				destructible.restore(whole)
			var median: int = int(median_of(counts))
			var wanted: int = NEVER if row.hits[weapon] == null else int(row.hits[weapon])
			check_equal(median, wanted, "%s on %s of %s %s" % [weapon, row.asset, row.material, counts])
			cell_count += 1
		destructible.free()
	check(cell_count >= 3 * 8 * 6, "the table has three assets, and all stock materials and weapons")
	print("    %d cells" % cell_count)


## Points on the front of the asset, spread evenly, at which a ray meets the material.
func _find_spots(destructible: Destructible3D, material: String) -> Array[Vector3]:
	var bounds: AABB = destructible.asset.get_bounds()
	var frame: Transform3D = destructible.global_transform
	var struck: Array[String] = [""]
	var note_material: Callable = func(_point: Vector3, found: String, _color: Color, _lost: float) -> void:
		struck[0] = found
	destructible.damaged.connect(note_material)

	var spots: Array[Vector3] = []
	for number: int in range(1, 1000):
		var share: Vector3 = Vector3(fmod(number * 0.7548777, 1.0), fmod(number * 0.5698403, 1.0), 1.0)
		var muzzle: Vector3 = frame * (bounds.position + bounds.size * share + Vector3.BACK)
		var hit: Dictionary = ray(muzzle, muzzle - frame.basis.z * (bounds.size.z + 2.0))
		struck[0] = ""
		# A bullet without damage tells what it strikes.
		destructible.hit_bullet(muzzle, -frame.basis.z, 0.0)
		if hit.get("collider") == destructible and struck[0] == material:
			spots.append(hit.position)
		if spots.size() == SPOTS:
			break
	destructible.damaged.disconnect(note_material)
	check_equal(spots.size(), SPOTS, "the number of spots on " + material)
	return spots


## The hits on one spot until the first piece of the material is loose.
func _count_hits(destructible: Destructible3D, material: String, weapon: String, spot: Vector3) -> int:
	_loose_materials.clear()
	var wait: int = clampi(roundi(3600.0 / destructible.get_rate_of_fire(weapon)), 1, LONGEST_WAIT)
	for hits: int in range(1, MOST_HITS + 1):
		var healths: PackedFloat32Array = destructible.get_bond_healths()
		destructible.fire(weapon, spot, -destructible.global_basis.z)
		# Weight works on what a hit has cracked.
		if not _loose_materials.has(material) and destructible.get_broken_bond_count() > 0:
			await steps(wait)
		if _loose_materials.has(material):
			return hits
		if destructible.get_bond_healths() == healths:
			break
	return NEVER


func _on_loosened(_point: Vector3, material: String, _color: Color, _mass: float) -> void:
	_loose_materials[material] = true
