@tool
extends MenuButton
# Places a zone of a chosen preset where the level is clicked.

signal moved

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

const NONE := -1
const CANCEL := 1000
const SEGMENTS := 48

var _context: Context
var _preset := NONE
var _radius := 0.0
# The camera that the pointer is over, and the ground under it.
var _camera: Camera3D
var _point := Vector3.INF


func _init(context: Context = null) -> void:
	_context = context
	text = "Add Zone"
	flat = false
	theme_type_variation = &"FlatMenuButton"
	tooltip_text = "Choose a kind of place, then click on the level"
	Look.wear(self, "lcp_zone.svg")
	for title: String in context.tables.preset_names():
		get_popup().add_item(title)
	get_popup().add_separator()
	get_popup().add_item("Cancel", CANCEL)
	get_popup().id_pressed.connect(func(id: int) -> void: _arm(NONE if id == CANCEL else id))
	visibility_changed.connect(_arm.bind(NONE))
	_arm(NONE)


func _input(event: InputEvent) -> void:
	if _preset != NONE and event.is_action_pressed(&"ui_cancel"):
		_arm(NONE)
		get_viewport().set_input_as_handled()


# Returns whether the event is used up.
func take(camera: Camera3D, event: InputEvent) -> bool:
	if _preset == NONE or event is not InputEventMouse or not Edits.is_live(_context.manager):
		return false
	_camera = camera
	_point = _context.levels.ground_under(_context.manager, camera, event.position)
	moved.emit()
	var click := event as InputEventMouseButton
	if not click or click.button_index != MOUSE_BUTTON_LEFT or click.alt_pressed:
		return false
	if not click.pressed and _point.is_finite():
		var zone: LcpZone = _context.tables.make_zone(_context.manager, _preset)
		zone.position = _point
		_context.add_zones(_context.manager, [zone], "Add " + get_popup().get_item_text(_preset))
		_arm(_preset if click.shift_pressed else NONE)
	return true


func draw_over(overlay: Control) -> void:
	if _preset == NONE or not _camera or not overlay.get_parent().is_ancestor_of(_camera):
		return
	var hint := "Point at walkable ground. Esc cancels."
	if _point.is_finite():
		hint = "Click to place it. Shift places more, and Esc cancels."
		var ring := PackedVector2Array()
		for step in SEGMENTS + 1:
			var at := _point + Vector3.RIGHT.rotated(Vector3.UP, TAU * step / SEGMENTS) * _radius
			if not _camera.is_position_behind(at):
				ring.append(_camera.unproject_position(at))
		if ring.size() > 1:
			overlay.draw_polyline(ring, Color(Color.BLACK, 0.5), Look.px(4), true)
			overlay.draw_polyline(ring, Color.WHITE, Look.px(2), true)
	hint = "%s: %s" % [get_popup().get_item_text(_preset), hint]
	var corner := Vector2(Look.px(12), overlay.size.y - Look.px(14))
	var font_size := overlay.get_theme_default_font_size()
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var edge := int(Look.px(5))
	overlay.draw_string_outline(Look.font(), corner, hint, left, -1, font_size, edge, Color.BLACK)
	overlay.draw_string(Look.font(), corner, hint, left, -1, font_size)


func _arm(preset: int) -> void:
	_preset = preset
	remove_theme_color_override(&"font_color")
	get_popup().set_item_disabled(get_popup().get_item_index(CANCEL), preset == NONE)
	if preset != NONE:
		add_theme_color_override(&"font_color", Look.color(&"accent_color"))
		var zone: LcpZone = _context.tables.make_zone(_context.manager, preset)
		_radius = zone.radius
		zone.free()
	else:
		_point = Vector3.INF
	moved.emit()
