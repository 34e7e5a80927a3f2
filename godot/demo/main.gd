extends Node3D
## Saves and restores the yard.

## Each destructible's state at the start, and at the last save.
var _whole: Dictionary[Destructible3D, PackedByteArray] = {}
var _saved: Dictionary[Destructible3D, PackedByteArray] = {}


func _ready() -> void:
	_whole = _save()
	_saved = _whole


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if not key.pressed or key.echo:
		return
	match key.physical_keycode:
		KEY_R:
			_restore(_whole)
		KEY_K:
			_saved = _save()
		KEY_L:
			_restore(_saved)


func _save() -> Dictionary[Destructible3D, PackedByteArray]:
	var saves: Dictionary[Destructible3D, PackedByteArray] = {}
	for destructible: Destructible3D in get_tree().get_nodes_in_group(&"destructibles"):
		saves[destructible] = destructible.save()
	return saves


func _restore(saves: Dictionary[Destructible3D, PackedByteArray]) -> void:
	for destructible: Destructible3D in saves:
		destructible.restore(saves[destructible])
