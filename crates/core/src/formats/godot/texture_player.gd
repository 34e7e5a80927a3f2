@tool
extends Node3D
## Written by Blastlab. Plays destruction that is baked into vertex animation textures.
##
## Call play(), or set "time" yourself, for example from an AnimationPlayer.

## The animation has played to its end.
signal finished

## Seconds since the start of the animation.
@export_range(0.0, 10.0, 0.001, "or_greater", "suffix:s") var time := 0.0:
	set(seconds):
		time = seconds
		_show_time()
## Whether the time runs on by itself. It does so only in the game, not in the editor.
@export var playing := false

@export_group("Files")
@export var model: PackedScene
@export var shader: Shader
@export var positions: Texture2D
@export var rotations: Texture2D

## The length of the animation in seconds, once the node is ready.
var duration := 0.0

## The shader with each set of options that a material has needed. All instances share these.
static var _shader_variants: Dictionary[String, Shader] = {}

var _materials: Array[ShaderMaterial] = []
var _frames_per_second := 0.0


func _ready() -> void:
	var instance := model.instantiate()
	add_child(instance)
	for mesh: MeshInstance3D in instance.find_children("*_chunks", "MeshInstance3D"):
		_animate(mesh)
	_show_time()


func _process(seconds: float) -> void:
	if not playing or Engine.is_editor_hint():
		return
	time = minf(time + seconds, duration)
	if time == duration:
		playing = false
		finished.emit()


## Plays the animation from its start.
func play() -> void:
	time = 0.0
	playing = true


func _show_time() -> void:
	for material in _materials:
		material.set_shader_parameter("frame", clampf(time, 0.0, duration) * _frames_per_second)


func _animate(mesh: MeshInstance3D) -> void:
	var layout: Dictionary = mesh.get_meta("extras")
	_frames_per_second = layout["frames_per_second"]
	duration = (layout["frames"] - 1) / _frames_per_second
	var lowest := Vector3(layout["min"][0], layout["min"][1], layout["min"][2])
	var highest := Vector3(layout["max"][0], layout["max"][1], layout["max"][2])
	mesh.custom_aabb = AABB(lowest, highest - lowest)

	for surface in mesh.mesh.get_surface_count():
		var material := _material_like(mesh.mesh.surface_get_material(surface))
		material.set_shader_parameter("positions", positions)
		material.set_shader_parameter("rotations", rotations)
		material.set_shader_parameter("chunk_count", int(layout["chunks"]))
		material.set_shader_parameter("frame_count", int(layout["frames"]))
		mesh.set_surface_override_material(surface, material)
		_materials.append(material)


## A material with the shader that looks as the imported one does.
func _material_like(look: BaseMaterial3D) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = _shader_for(look)
	for property: String in [
		"albedo_color", "albedo_texture", "alpha_scissor_threshold", "metallic", "roughness",
		"roughness_texture", "normal_texture", "normal_scale", "emission", "emission_texture",
		"ao_texture",
	]:
		material.set_shader_parameter(property, look.get(property))
	return material


func _shader_for(look: BaseMaterial3D) -> Shader:
	var is_cut_out := look.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	var options := {
		"CUT_OUT": is_cut_out,
		"SEE_THROUGH": look.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED and not is_cut_out,
		"DOUBLE_SIDED": look.cull_mode == BaseMaterial3D.CULL_DISABLED,
		"CLAMPED": not look.texture_repeat,
		"NORMAL_MAPPED": look.normal_enabled,
		"EMISSION_MULTIPLIED": look.emission_operator == BaseMaterial3D.EMISSION_OP_MULTIPLY,
	}
	var code := ""
	for option: String in options:
		if options[option]:
			code += "#define %s\n" % option
	code += shader.code
	if code not in _shader_variants:
		_shader_variants[code] = Shader.new()
		_shader_variants[code].code = code
	return _shader_variants[code]
