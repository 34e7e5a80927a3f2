class_name Stage
extends SubViewport
## A world of its own with a ground, in which destructibles are placed and a scenario's forces played.

## The editor starts a ball at most this many steps, and this many metres, before its target.
const FLIGHT_STEPS: int = 12
const FLIGHT_DISTANCE: float = 5.0
const STEP: float = 1.0 / 60.0
const GRAVITY: Vector3 = Vector3(0.0, -9.81, 0.0)


func _init() -> void:
	own_world_3d = true
	var slab: BoxShape3D = BoxShape3D.new()
	slab.size = Vector3(900.0, 10.0, 900.0)
	var ground: StaticBody3D = StaticBody3D.new()
	ground.position.y = -5.0
	ground.add_child(collider_of(slab))
	add_child(ground)


static func collider_of(shape: Shape3D) -> CollisionShape3D:
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = shape
	return collider


## What prepare.py has found in the editor.
static func expected(key: String) -> Array:
	return JSON.parse_string(FileAccess.get_file_as_string("res://expected.json"))[key]


static func vector_of(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func median_of(values: Array) -> float:
	var sorted: Array = values.duplicate()
	sorted.sort()
	return sorted[sorted.size() / 2]


## [param what] is the name of an exported scene, or the path of an asset that has no model.
static func make(what: String) -> Destructible3D:
	if not what.ends_with(".blastlab"):
		var scene: PackedScene = load("res://destructibles/%s.tscn" % what)
		return scene.instantiate()
	var destructible: Destructible3D = Destructible3D.new()
	destructible.asset = load(what)
	return destructible


func place(what: String, placement: Transform3D = Transform3D.IDENTITY) -> Destructible3D:
	var destructible: Destructible3D = make(what)
	destructible.transform = placement
	add_child(destructible)
	return destructible


func level() -> DestructibleLevel:
	return DestructibleLevel.of(self)


## Waits until Godot has made [param count] more steps, and they have been reported.
func steps(count: int) -> void:
	for _step: int in count:
		await get_tree().physics_frame
	await get_tree().process_frame


func ray(from: Vector3, to: Vector3) -> Dictionary:
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(from, to)
	return find_world_3d().direct_space_state.intersect_ray(query)


## A rigid body as a game would make it, with nothing set up for destructibles.
func add_body(shape: Shape3D, mass: float, at: Vector3, velocity: Vector3) -> RigidBody3D:
	var body: RigidBody3D = RigidBody3D.new()
	body.add_child(collider_of(shape))
	body.mass = mass
	body.position = at
	body.linear_velocity = velocity
	add_child(body)
	return body


func add_ball(radius: float, mass: float, at: Vector3, velocity: Vector3) -> RigidBody3D:
	var sphere: SphereShape3D = SphereShape3D.new()
	sphere.radius = radius
	var ball: RigidBody3D = add_body(sphere, mass, at, velocity)
	ball.continuous_cd = true
	ball.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	ball.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	ball.angular_damp = 3.0
	return ball


## Plays a scenario's forces on a destructible, in that destructible's frame.
func play(destructible: Destructible3D, forces: Array, seconds: float) -> void:
	for step: int in range(1, roundi(seconds / STEP) + 1):
		await get_tree().physics_frame
		for force: Dictionary in forces:
			_play_force(destructible, force, step - roundi(force.time / STEP))
	await get_tree().process_frame


## [param since] counts the steps from the force's time.
func _play_force(destructible: Destructible3D, force: Dictionary, since: int) -> void:
	var frame: Transform3D = destructible.global_transform
	var direction: Vector3 = frame.basis * vector_of(force.get("direction", [0, 0, 0])).normalized()
	match force.kind:
		"Weapon" when since == 0:
			destructible.fire(force.name, frame * vector_of(force.point), direction)
		"ShockWave" when since == 0:
			var center: Vector3 = frame * vector_of(force.center)
			destructible.hit_shock_wave(
				center, force.damage, force.inner_radius, force.outer_radius, force.push
			)
		"Wind" when since == 0:
			destructible.wind = direction * force.speed
		"Wind" when since == roundi(force.duration / STEP):
			destructible.wind = Vector3.ZERO
		"Projectile" when -since == clampi(FLIGHT_DISTANCE / (force.speed * STEP), 1, FLIGHT_STEPS):
			var flight: float = (-since - 0.5) * STEP
			var start: Vector3 = (
				frame * vector_of(force.target) - direction * (force.speed * flight + force.radius)
			)
			add_ball(force.radius, force.mass, start, direction * force.speed - GRAVITY * flight / 2.0)
		var kind:
			assert(kind in ["Weapon", "ShockWave", "Wind", "Projectile"])
