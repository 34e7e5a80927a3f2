extends CharacterBody3D
## Walks and looks.

## In m/s.
const WALKING_SPEED: float = 4.5
const RUNNING_SPEED: float = 8.0
const JUMPING_SPEED: float = 4.5
## In radians, for each pixel of the mouse and for each second of an arrow key.
const MOUSE_TURN: float = 0.0022
const KEY_TURN: float = 1.0

@onready var _eyes: Camera3D = $Eyes


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseButton and event.is_released():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn((event as InputEventMouseMotion).screen_relative * MOUSE_TURN)


func _physics_process(delta: float) -> void:
	_turn(Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * KEY_TURN * delta)

	var way: Vector3 = basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	var speed: float = RUNNING_SPEED if Input.is_physical_key_pressed(KEY_SHIFT) else WALKING_SPEED
	velocity = Vector3(way.x * speed, velocity.y, way.z * speed) + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMPING_SPEED
	move_and_slide()


func _turn(angles: Vector2) -> void:
	rotate_y(-angles.x)
	_eyes.rotation.x = clampf(_eyes.rotation.x - angles.y, -1.5, 1.5)


static func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
