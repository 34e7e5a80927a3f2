extends MeshInstance3D
## The fireball of an explosion. Its scale is the explosion's radius.

const SECONDS: float = 0.25


func _ready() -> void:
	var tween: Tween = create_tween().set_parallel().set_trans(Tween.TRANS_QUAD)
	tween.tween_property(self, ^"scale", scale, SECONDS).from(0.5 * scale).set_ease(Tween.EASE_OUT)
	tween.tween_property(material_override, ^"albedo_color:a", 0.0, SECONDS).set_ease(Tween.EASE_IN)
	tween.finished.connect(queue_free)
