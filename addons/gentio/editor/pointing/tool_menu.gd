@tool
extends MenuButton
# Arms one of its tools, which is then used by clicking or dragging on the level.

signal moved

const Context := preload("../context.gd")
const Edits := preload("../edits.gd")
const Look := preload("../look.gd")
const Tool := preload("tool.gd")

const CANCEL := 1000
# Pixels that the pointer moves before a click is a drag.
const DRAG := 8.0

var _context: Context
# An item's id is the index of its tool.
var _tools: Array[Tool] = []
var _tool: Tool
# The camera that the pointer is over, and the ground under it.
var _camera: Camera3D
var _point := Vector3.INF
# Where the button went down, on the ground and on the screen.
var _from := Vector3.INF
var _pressed_at := Vector2.ZERO


func _init(context: Context = null, title := "", picture := "", tip := "") -> void:
	_context = context
	text = title
	flat = false
	theme_type_variation = &"FlatMenuButton"
	tooltip_text = tip
	Look.wear(self, picture)
	get_popup().id_pressed.connect(func(id: int) -> void: arm(null if id == CANCEL else _tools[id]))
	visibility_changed.connect(arm.bind(null))


func _input(event: InputEvent) -> void:
	if _tool and event.is_action_pressed(&"ui_cancel"):
		arm(null)
		get_viewport().set_input_as_handled()


# Each group is an array of tools.
func offer(groups: Array[Array]) -> void:
	for group in groups:
		for tool: Tool in group:
			tool.context = _context
			get_popup().add_item(tool.title, _tools.size())
			_tools.append(tool)
		get_popup().add_separator("", CANCEL + get_popup().item_count)
	get_popup().add_item("Cancel", CANCEL)
	arm(null)


# Returns whether the event is used up.
func take(camera: Camera3D, event: InputEvent) -> bool:
	if not _tool or event is not InputEventMouse or not Edits.is_live(_context.manager):
		return false
	_camera = camera
	_point = _context.levels.ground_under(_context.manager, camera, event.position)
	if _from.is_finite() and event.position.distance_to(_pressed_at) < Look.px(DRAG):
		_point = _from
	elif _from.is_finite() and not _point.is_finite():
		var ray := camera.project_ray_normal(event.position)
		var eye := camera.project_ray_origin(event.position)
		var hit: Variant = Plane(Vector3.UP, _from).intersects_ray(eye, ray)
		_point = _from if hit == null else hit
	moved.emit()
	var click := event as InputEventMouseButton
	if not click or click.button_index != MOUSE_BUTTON_LEFT or click.alt_pressed:
		return false
	if click.pressed:
		_from = _point
		_pressed_at = click.position
	elif _point.is_finite():
		var goes_on := _tool.use(_from if _from.is_finite() else _point, _point)
		_from = Vector3.INF
		if not goes_on and not click.shift_pressed:
			arm(null)
	return true


func draw_over(overlay: Control) -> void:
	if not _tool or not _camera or not overlay.get_parent().is_ancestor_of(_camera):
		return
	var hint := "Point at walkable ground. Esc ends."
	if _point.is_finite() and Edits.is_live(_context.manager):
		hint = _tool.hint()
		var line := PackedVector2Array()
		for at in _tool.outline(_from if _from.is_finite() else _point, _point):
			if not _camera.is_position_behind(at):
				line.append(_camera.unproject_position(at))
		if line.size() > 1:
			overlay.draw_polyline(line, Color(Color.BLACK, 0.5), Look.px(4), true)
			overlay.draw_polyline(line, Color.WHITE, Look.px(2), true)
	hint = "%s: %s" % [_tool.title, hint]
	var corner := Vector2(Look.px(12), overlay.size.y - Look.px(14))
	var font_size := overlay.get_theme_default_font_size()
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var edge := int(Look.px(5))
	overlay.draw_string_outline(Look.font(), corner, hint, left, -1, font_size, edge, Color.BLACK)
	overlay.draw_string(Look.font(), corner, hint, left, -1, font_size)


func arm(tool: Tool) -> void:
	_tool = tool
	_from = Vector3.INF
	_point = Vector3.INF
	remove_theme_color_override(&"font_color")
	get_popup().set_item_disabled(get_popup().get_item_index(CANCEL), not tool)
	if tool:
		add_theme_color_override(&"font_color", Look.color(&"accent_color"))
		tool.begin()
	moved.emit()
