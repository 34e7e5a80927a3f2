extends CanvasLayer
## The weapons, the sights, the damage so far, and the keys.

const KEYS: String = """Click to take the mouse, Esc to free it
W A S D  walk     Mouse or arrows  look
Click or F  fire     1 to 7  weapon
R  mend all     K  save     L  load"""
const ACCENT: Color = Color(1.0, 0.72, 0.3)
const SHADE: Color = Color(0.07, 0.08, 0.1, 0.65)

@export var gun: Gun

var _slots: Array[Label] = []
var _status: Label = _make_label("")


func _ready() -> void:
	var bar: HBoxContainer = HBoxContainer.new()
	for weapon: String in gun.weapons:
		_slots.append(_make_label("%d  %s" % [_slots.size() + 1, weapon]))
		bar.add_child(_slots[-1])
	_pin(bar, Control.PRESET_CENTER_BOTTOM)
	_pin(_make_label(KEYS), Control.PRESET_TOP_LEFT)
	_pin(_status, Control.PRESET_TOP_RIGHT)
	_status.grow_horizontal = Control.GROW_DIRECTION_BEGIN

	var sights: Control = Control.new()
	sights.draw.connect(_draw_sights.bind(sights))
	_pin(sights, Control.PRESET_CENTER)

	gun.switched.connect(_show_selection)
	_show_selection()


func _process(_delta: float) -> void:
	var lines: PackedStringArray = []
	for destructible: Destructible3D in get_tree().get_nodes_in_group(&"destructibles"):
		lines.append("%s: %.0f %% loose" % [destructible.name, 100.0 * destructible.get_mass_loose()])
	lines.append("%d pieces moving" % DestructibleLevel.of(self).get_moving_count())
	_status.text = "\n".join(lines)


func _show_selection() -> void:
	for index: int in _slots.size():
		_slots[index].add_theme_color_override(
			&"font_color", ACCENT if index == gun.selected else Color.WHITE
		)


func _pin(control: Control, preset: Control.LayoutPreset) -> void:
	control.mouse_filter = Control.MOUSE_FILTER_IGNORE
	add_child(control)
	control.set_anchors_and_offsets_preset(preset, Control.PRESET_MODE_MINSIZE, 16)


static func _draw_sights(sights: Control) -> void:
	sights.draw_circle(Vector2.ZERO, 3.5, SHADE, true, -1.0, true)
	sights.draw_circle(Vector2.ZERO, 2.0, Color.WHITE, true, -1.0, true)


static func _make_label(text: String) -> Label:
	var panel: StyleBoxFlat = StyleBoxFlat.new()
	panel.bg_color = SHADE
	panel.set_corner_radius_all(5)
	panel.set_content_margin_all(9.0)
	var label: Label = Label.new()
	label.text = text
	label.add_theme_stylebox_override(&"normal", panel)
	label.add_theme_font_size_override(&"font_size", 14)
	return label
