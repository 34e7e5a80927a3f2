@tool
extends EditorScenePostImport
## Written by Blastlab. Godot runs this script when it imports the model beside it.
##
## It turns each loose chunk into a frozen RigidBody3D, and gives all chunks the friction that they
## have in Blastlab. Set a body's "freeze" to false to let it fall.

const FRICTION := 0.6


func _post_import(scene: Node) -> Object:
	var surface := PhysicsMaterial.new()
	surface.friction = FRICTION
	# glTF's kinematic bodies arrive as AnimatableBody3D, which is a kind of StaticBody3D.
	for body: StaticBody3D in scene.find_children("*", "StaticBody3D"):
		body.physics_material_override = surface
		if body is AnimatableBody3D:
			_replace_with_frozen(body)
	return scene


func _replace_with_frozen(kinematic: AnimatableBody3D) -> void:
	var extras: Dictionary = kinematic.get_meta("extras")
	var body := RigidBody3D.new()
	body.name = kinematic.name
	body.transform = kinematic.transform
	body.physics_material_override = kinematic.physics_material_override
	body.mass = extras["mass"]
	body.freeze = true
	# The node's origin is the chunk's true centre of mass.
	body.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	body.set_meta("extras", extras)
	kinematic.replace_by(body)
	kinematic.free()
