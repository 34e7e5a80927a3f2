class_name Gun
extends Node3D
## Fires the project's weapons along its own -Z, and throws a ball that is an ordinary rigid body.

signal switched

const BALL: String = "Iron ball"
const BALL_SCENE: PackedScene = preload("res://ball.tscn")
const FLASH_SCENE: PackedScene = preload("res://flash.tscn")
## In m/s.
const BALL_SPEED: float = 35.0
## In metres.
const RANGE: float = 300.0
## The slowest weapons reload faster than they should, so that nobody has to wait.
const LONGEST_RELOAD: float = 0.7

## Any destructible. Its asset has the weapons of the Blastlab project.
@export var armoury: Destructible3D

var weapons: PackedStringArray = []
var selected: int = 0
var _reload_left: float = 0.0
## True from a press until its shot, so that a click between two physics frames is not lost.
var _is_triggered: bool = false


func _ready() -> void:
	weapons = armoury.get_weapon_names()
	weapons.append(BALL)
	select(weapons.find("Rocket"))


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventKey:
		var key: Key = (event as InputEventKey).physical_keycode
		_is_triggered = _is_triggered or key == KEY_F
		if KEY_1 <= key and key < KEY_1 + weapons.size():
			select(key - KEY_1)
	elif event is InputEventMouseButton and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		match (event as InputEventMouseButton).button_index:
			MOUSE_BUTTON_LEFT:
				_is_triggered = true
			MOUSE_BUTTON_WHEEL_UP:
				select(selected - 1)
			MOUSE_BUTTON_WHEEL_DOWN:
				select(selected + 1)


func _physics_process(delta: float) -> void:
	_reload_left -= delta
	var is_held: bool = (
		Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT) and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	)
	if _reload_left <= 0.0 and (_is_triggered or is_held or Input.is_physical_key_pressed(KEY_F)):
		_is_triggered = false
		shoot()


func select(index: int) -> void:
	selected = posmod(index, weapons.size())
	switched.emit()


## What is in the sights, as a result of [method PhysicsDirectSpaceState3D.intersect_ray].
func aim() -> Dictionary:
	var end: Vector3 = global_position - global_basis.z * RANGE
	var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(global_position, end, 1)
	return get_world_3d().direct_space_state.intersect_ray(query)


func shoot() -> void:
	var weapon: String = weapons[selected]
	var direction: Vector3 = -global_basis.z
	_reload_left = minf(60.0 / armoury.get_rate_of_fire(weapon), LONGEST_RELOAD)
	if weapon == BALL:
		var ball: RigidBody3D = BALL_SCENE.instantiate()
		ball.position = global_position + 1.2 * direction + 0.3 * Vector3.DOWN
		ball.linear_velocity = BALL_SPEED * direction + 1.5 * Vector3.UP
		owner.add_child(ball)
		return

	var hit: Dictionary = aim()
	if hit.is_empty():
		return
	var point: Vector3 = hit.position
	DestructibleLevel.of(self).fire(weapon, point, direction, global_position.distance_to(point))

	var blast_radius: float = armoury.asset.get_blast_radius(weapon)
	if blast_radius > 0.0:
		var flash: Node3D = FLASH_SCENE.instantiate()
		flash.position = point - 0.6 * direction
		flash.scale = Vector3.ONE * blast_radius
		owner.add_child(flash)
