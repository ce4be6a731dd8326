@tool
extends Control
# Draws zones by roles. Only the rows that show are read, so a level may have thousands.

signal chosen

const Edits := preload("edits.gd")
const Look := preload("look.gd")

const MOST_ROWS := 16
const NAME_WIDTH := 78.0
const CELL := Vector2(21, 21)
const HEADING_HEIGHT := 90.0

var zones := []
var roles := []
# The cell that is chosen, if there is a zone.
var zone: LcpZone
var column := 0
# Gives a zone's interests, one for each role.
var read_row: Callable
var _scroll := VScrollBar.new()


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	mouse_filter = MOUSE_FILTER_PASS
	tooltip_auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_scroll.step = 1
	_scroll.value_changed.connect(queue_redraw.unbind(1))
	add_child(_scroll)
	resized.connect(_place_scroll)


func _draw() -> void:
	var ink := Look.color(&"font_color")
	var ascent := Look.font().get_ascent(Look.small_font_size())
	for index in roles.size():
		var top := cell_rect(_first_row(), index)
		var bar := Rect2(top.position - Vector2(0, Look.px(4)), Vector2(top.size.x, Look.px(4)))
		draw_rect(bar.grow_individual(-1, 0, -1, -1), roles[index].color)
		draw_set_transform(
			Vector2(top.get_center().x + ascent / 3, bar.position.y - Look.px(4)), -PI / 2
		)
		_write(roles[index].name, Vector2.ZERO, bar.position.y - Look.px(4), ink)
		draw_set_transform(Vector2.ZERO)
	for row in range(_first_row(), mini(_first_row() + MOST_ROWS, zones.size())):
		if not Edits.is_live(zones[row]):
			continue
		var baseline := cell_rect(row, 0).get_center().y + ascent / 3
		_write(
			zones[row].name, Vector2(0, baseline), cell_rect(row, 0).position.x - Look.px(3), ink
		)
		var interests: PackedFloat32Array = read_row.call(zones[row])
		for index in mini(interests.size(), roles.size()):
			_draw_cell(cell_rect(row, index).grow(-1), interests[index], baseline)
		if zones[row] == zone:
			draw_rect(cell_rect(row, column), ink, false, Look.px(2))


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not click or not click.pressed:
		return
	var cell := _cell_at(click.position)
	if click.button_index == MOUSE_BUTTON_LEFT and cell.y >= 0:
		accept_event()
		if cell.x < 0:
			Edits.select.call_deferred(zones[cell.y])
		else:
			zone = zones[cell.y]
			column = cell.x
			chosen.emit()
	elif click.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		var before := _scroll.value
		_scroll.value += 3 if click.button_index == MOUSE_BUTTON_WHEEL_DOWN else -3
		if _scroll.value != before:
			accept_event()


func _get_tooltip(at: Vector2) -> String:
	var cell := _cell_at(at)
	if cell.y < 0:
		return "" if cell.x < 0 else roles[cell.x].name
	if cell.x < 0:
		return zones[cell.y].name
	var interest: float = read_row.call(zones[cell.y])[cell.x]
	return "%s in %s: %.2f" % [roles[cell.x].name, zones[cell.y].name, interest]


func show_table(its_zones: Array, its_roles: Array) -> void:
	zones = its_zones
	roles = its_roles
	if not is_instance_valid(zone) or zone not in zones or column >= roles.size():
		zone = null
	visible = not zones.is_empty()
	_scroll.visible = zones.size() > MOST_ROWS
	_scroll.max_value = zones.size()
	_scroll.page = MOST_ROWS
	custom_minimum_size = Vector2(
		Look.px(NAME_WIDTH) + Look.px(CELL.x) * roles.size() + _scroll_width(),
		Look.px(HEADING_HEIGHT) + Look.px(CELL.y) * mini(zones.size(), MOST_ROWS) + 1
	)
	queue_redraw()


func cell_rect(row: int, index: int) -> Rect2:
	var room := size.x - _scroll_width()
	var width := clampf(floorf(room * 0.68 / roles.size()), Look.px(CELL.x), Look.px(2 * CELL.x))
	var corner := Vector2(room - width * roles.size(), Look.px(HEADING_HEIGHT))
	var cell := Vector2(width, Look.px(CELL.y))
	return Rect2(corner + cell * Vector2(index, row - _first_row()), cell)


func _first_row() -> int:
	return int(_scroll.value)


func _scroll_width() -> float:
	return _scroll.get_minimum_size().x if _scroll.visible else 0.0


func _place_scroll() -> void:
	_scroll.position = Vector2(size.x - _scroll.get_minimum_size().x, Look.px(HEADING_HEIGHT))
	_scroll.size = Vector2(0, size.y - _scroll.position.y)


# The column and the row, each -1 over the names.
func _cell_at(at: Vector2) -> Vector2i:
	var first := cell_rect(_first_row(), 0)
	var cell := Vector2i(((at - first.position) / first.size).floor())
	var row := cell.y + _first_row()
	var has_zone := cell.y >= 0 and row < zones.size() and Edits.is_live(zones[row])
	return Vector2i(clampi(cell.x, -1, roles.size() - 1), row if has_zone else -1)


func _draw_cell(area: Rect2, interest: float, baseline: float) -> void:
	var ink := Look.color(&"font_color")
	draw_rect(area, Color(ink, 0.07))
	if interest == 0 or not is_finite(interest):
		return
	var tint := Look.color(&"accent_color" if interest > 0 else &"error_color")
	draw_rect(area, Color(tint, 0.1 + 0.5 * minf(absf(interest), 1)))
	var text := String.num(interest, 1 if interest <= -0.05 else 2).trim_suffix(".0").replace(
		"0.", "."
	)
	var at := Vector2(area.position.x, baseline)
	var font_size := roundi(Look.small_font_size() * 0.9)
	draw_string(
		Look.font(), at, text, HORIZONTAL_ALIGNMENT_CENTER, area.size.x, font_size, Color(ink, 1)
	)


func _write(text: String, at: Vector2, width: float, ink: Color) -> void:
	var line := TextLine.new()
	line.add_string(text, Look.font(), Look.small_font_size())
	line.width = width
	line.draw(get_canvas_item(), at - Vector2(0, line.get_line_ascent()), ink)
