class_name DestructibleDust3D
extends Node3D
## Dust and chips for all the destructibles of a world. Add one anywhere in the level.
##
## The particles move in their shaders, so they take two draw calls, and no script moves them.

const DUST_SHADER: Shader = preload("dust.gdshader")
const CHIP_SHADER: Shader = preload("chips.gdshader")
## A chip is gone after this many seconds.
const CHIP_LIFETIME: float = 1.2
## Slower impacts than this, in m/s, raise no dust.
const DUSTY_SPEED: float = 2.0
## Dust is paler than the material that it comes from.
const PALE: Color = Color(0.86, 0.82, 0.75)

## The seconds for which a puff of dust hangs in the air.
@export_range(0.5, 20.0) var lifetime: float = 5.0
## How much of the view one puff hides.
@export_range(0.0, 1.0) var opacity: float = 0.3
## Past this number, the oldest puffs make room. It is read when the node enters the tree.
@export_range(16, 4096) var most_puffs: int = 384
## A material whose name has one of these words in it gives chips, but no dust.
@export var dustless: PackedStringArray = ["glass", "steel", "metal"]

var _puffs: Particles
var _chips: Particles
var _level: DestructibleLevel
## The seconds since the node was last idle.
var _clock: float = 0.0
var _idle_from: float = 0.0
## The cubes of half a metre that have had a puff in this frame. A blast breaks hundreds of bonds.
var _dusted: Dictionary[Vector3i, bool] = {}


## A ring of particles that one shader draws.
class Particles:
	extends MultiMeshInstance3D

	var shader: ShaderMaterial = ShaderMaterial.new()
	var _next: int = 0

	func _init(mesh: Mesh, code: Shader, count: int) -> void:
		shader.shader = code
		material_override = shader
		top_level = true
		cast_shadow = SHADOW_CASTING_SETTING_OFF
		multimesh = MultiMesh.new()
		multimesh.transform_format = MultiMesh.TRANSFORM_3D
		multimesh.use_colors = true
		multimesh.use_custom_data = true
		multimesh.mesh = mesh
		multimesh.instance_count = count
		multimesh.custom_aabb = AABB(Vector3.ONE * -1e5, Vector3.ONE * 2e5)
		# The particles are drawn after glass, wherever they are.
		sorting_offset = 1e5
		clear()

	func clear() -> void:
		_next = 0
		multimesh.visible_instance_count = 0

	func add(point: Vector3, velocity: Vector3, size: float, color: Color, birth: float) -> void:
		var index: int = _next % multimesh.instance_count
		_next += 1
		multimesh.visible_instance_count = mini(_next, multimesh.instance_count)
		# The scale carries the time of birth, for which the other data has too few bits.
		var carrier: Basis = Basis.from_scale(Vector3(1.0 + birth, 1.0, 1.0))
		multimesh.set_instance_transform(index, Transform3D(carrier, point))
		multimesh.set_instance_color(index, Color(color, randf()))
		multimesh.set_instance_custom_data(index, Color(velocity.x, velocity.y, velocity.z, size))


func _enter_tree() -> void:
	var chip: PrismMesh = PrismMesh.new()
	chip.size = Vector3(1.0, 0.8, 0.5)
	_puffs = Particles.new(QuadMesh.new(), DUST_SHADER, most_puffs)
	_chips = Particles.new(chip, CHIP_SHADER, 2 * most_puffs)
	_puffs.shader.set_shader_parameter(&"billows", _make_billows())
	_chips.shader.set_shader_parameter(&"lifetime", CHIP_LIFETIME)
	add_child(_puffs, false, INTERNAL_MODE_BACK)
	add_child(_chips, false, INTERNAL_MODE_BACK)

	_level = DestructibleLevel.of(self)
	_level.damaged.connect(_on_damaged)
	_level.broke.connect(_on_broke)
	_level.impact.connect(_on_impact)


func _exit_tree() -> void:
	_level.damaged.disconnect(_on_damaged)
	_level.broke.disconnect(_on_broke)
	_level.impact.disconnect(_on_impact)
	_puffs.queue_free()
	_chips.queue_free()


func _process(delta: float) -> void:
	_dusted.clear()
	_clock += delta
	if _clock > _idle_from:
		_clock = 0.0
		_idle_from = 0.0
		_puffs.clear()
		_chips.clear()
		set_process(false)
	_puffs.shader.set_shader_parameter(&"clock", _clock)
	_puffs.shader.set_shader_parameter(&"lifetime", lifetime)
	_puffs.shader.set_shader_parameter(&"opacity", opacity)
	_chips.shader.set_shader_parameter(&"clock", _clock)


## Adds a puff that grows to [param size] metres, and drifts off at up to [param speed] m/s.
func puff(point: Vector3, color: Color, size: float, speed: float) -> void:
	_puffs.add(point, _scatter(speed), size * randf_range(0.7, 1.3), color, _clock)
	_keep_awake()


## Throws [param count] chips at up to [param speed] m/s.
func chip(point: Vector3, color: Color, count: int, speed: float) -> void:
	for _index: int in count:
		_chips.add(point, _scatter(speed), randf_range(0.015, 0.05), color, _clock)
	_keep_awake()


## The number of puffs since the air was last clear, up to [member most_puffs].
func get_puff_count() -> int:
	return _puffs.multimesh.visible_instance_count


func _on_damaged(_node: Node3D, point: Vector3, material: String, color: Color, _lost: float) -> void:
	chip(point, color, 5, 4.0)
	_raise_dust(point, material, color, 0.7, 1.0)


func _on_broke(_node: Node3D, point: Vector3, material: String, color: Color, area: float) -> void:
	chip(point, color, 1, 5.0)
	_raise_dust(point, material, color, clampf(10.0 * sqrt(area), 1.2, 3.2), 4.5)


func _on_impact(
	_node: Node3D, point: Vector3, material: String, color: Color, impulse: float, speed: float
) -> void:
	if speed > DUSTY_SPEED:
		var size: float = clampf(0.28 * pow(impulse, 1.0 / 3.0), 0.4, 4.0)
		chip(point, color, 2, 0.4 * minf(speed, 12.0))
		_raise_dust(point, material, color, size, 0.3 * minf(speed, 12.0))


func _raise_dust(point: Vector3, material: String, color: Color, size: float, speed: float) -> void:
	for word: String in dustless:
		if material.containsn(word):
			return
	var cube: Vector3i = Vector3i((2.0 * point).floor())
	if not _dusted.has(cube):
		_dusted[cube] = true
		puff(point, color.lerp(PALE, 0.6), size, speed)


func _keep_awake() -> void:
	_idle_from = _clock + maxf(lifetime, CHIP_LIFETIME)
	set_process(true)


static func _scatter(speed: float) -> Vector3:
	var direction: Vector3 = Vector3(randfn(0.0, 1.0), randfn(0.3, 0.6), randfn(0.0, 1.0))
	return direction.normalized() * speed * randf_range(0.3, 1.0)


static func _make_billows() -> ImageTexture:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 0.025
	var image: Image = noise.get_seamless_image(128, 128)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
