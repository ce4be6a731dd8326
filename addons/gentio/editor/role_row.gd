@tool
extends PanelContainer
# One role of the table.

enum Item { EDIT, DUPLICATE, REMOVE, DAY }

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Histogram := preload("histogram.gd")
const Look := preload("look.gd")
const RoleEdits := preload("role_edits.gd")
const RoutineEditor := preload("routine_editor.gd")

# Each column's title, least width and whether it grows, in the two parts that may wrap.
const COLUMNS := [
	[
		["", 18, false],
		["Role", 90, true],
		["Share", 44, false],
		["People", 48, false],
		["", 20, false]
	],
	[["Age", 46, true], ["Height", 66, true], ["Weight", 52, true], ["Speed", 66, true]],
]
const TIPS := {
	name = "Name. Zones keep their interests when it changes",
	share = "Its part of the population, relative to the other roles",
	count = "Head count. Setting it changes the share and the population",
	age = "Ages, in years",
	height = "Heights, in metres",
	weight = "Weights, in kilograms",
}
const MOST_PEOPLE := 1_000_000

var cells: Dictionary[String, LineEdit] = {}
var color := ColorPickerButton.new()
var menu := Look.menu("", "GuiTabMenuHl", "More")
var speeds := Histogram.new()
var _context: Context
# As `roles_of` and `forecast` tell of it.
var _role := {}


func _init(context: Context = null) -> void:
	_context = context
	for key: String in TIPS:
		cells[key] = _cell(key)
	color.edit_alpha = false
	color.tooltip_text = "Colour"
	color.color_changed.connect(_on_color)
	for style: StringName in [&"normal", &"hover", &"pressed", &"disabled", &"hover_pressed"]:
		color.add_theme_stylebox_override(style, _plate(0, 2))
		menu.add_theme_stylebox_override(style, _plate(0.15 if style == &"hover" else 0.0, 1))
	for text: String in ["Edit All Properties", "Duplicate", "Remove", "Schedule and Needs..."]:
		menu.get_popup().add_item(text)
	menu.get_popup().id_pressed.connect(_on_menu, CONNECT_DEFERRED)
	menu.about_to_popup.connect(_on_menu_opening)
	add_theme_stylebox_override(&"panel", _plate(0.06, 2))
	var first := [color, cells.name, cells.share, cells.count, menu]
	add_child(_arrange([first, [cells.age, cells.height, cells.weight, speeds]]))


static func heading() -> Control:
	var title := func(column: Array) -> Label:
		var label := Look.label(column[0])
		label.add_theme_font_size_override(&"font_size", Look.small_font_size())
		label.add_theme_color_override(&"font_color", Look.color(&"font_readonly_color"))
		label.add_theme_stylebox_override(&"normal", _plate(0, 1))
		if column[0] != "Role":
			label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
		return label
	var panel := PanelContainer.new()
	panel.add_theme_stylebox_override(&"panel", _plate(0, 2))
	panel.add_child(_arrange([COLUMNS[0].map(title), COLUMNS[1].map(title)]))
	return panel


# `scale_of_speeds` is the slowest and the fastest in the table.
func show_role(role: Dictionary, scale_of_speeds: Vector2) -> void:
	_role = role
	var is_editable: bool = role.node != null and Edits.is_editable(role.node)
	color.color = role.color
	color.disabled = not is_editable
	menu.disabled = not is_editable
	speeds.show_speeds(role.speeds, scale_of_speeds, role.color)
	for key in cells:
		cells[key].editable = is_editable
		cells[key].text = _text(key)


static func _arrange(parts: Array) -> Control:
	var flow := HFlowContainer.new()
	flow.add_theme_constant_override(&"h_separation", 0)
	flow.add_theme_constant_override(&"v_separation", 0)
	for part in parts.size():
		var line: HBoxContainer = Look.fill(HBoxContainer.new(), parts[part])
		line.size_flags_horizontal = SIZE_EXPAND_FILL
		line.add_theme_constant_override(&"separation", 0)
		for index: int in parts[part].size():
			var column: Array = COLUMNS[part][index]
			parts[part][index].custom_minimum_size.x = Look.px(column[1])
			parts[part][index].size_flags_horizontal = SIZE_EXPAND_FILL if column[2] else SIZE_FILL
			parts[part][index].size_flags_stretch_ratio = column[1]
		flow.add_child(line)
	return flow


static func _plate(opacity: float, margin: float) -> StyleBox:
	var plate := StyleBoxFlat.new()
	plate.bg_color = Color(Look.color(&"font_color"), opacity)
	plate.set_content_margin_all(Look.px(margin))
	plate.set_corner_radius_all(int(Look.px(3)))
	return plate


func _cell(key: String) -> LineEdit:
	var cell := LineEdit.new()
	cell.tooltip_text = TIPS[key]
	cell.select_all_on_focus = true
	cell.alignment = HORIZONTAL_ALIGNMENT_LEFT if key == "name" else HORIZONTAL_ALIGNMENT_CENTER
	cell.add_theme_constant_override(&"minimum_character_width", 0)
	cell.add_theme_font_size_override(&"font_size", Look.small_font_size())
	cell.add_theme_stylebox_override(&"normal", _plate(0, 2))
	cell.add_theme_stylebox_override(&"read_only", _plate(0, 2))
	cell.text_submitted.connect(cell.release_focus.unbind(1))
	cell.text_submitted.connect(_commit.bind(key).unbind(1))
	cell.focus_exited.connect(_commit.bind(key))
	return cell


func _text(key: String) -> String:
	var value: Variant = _role[key]
	if value is not Vector2:
		return _short(value) if value is float else str(value)
	if key == "height":
		return "%.2f–%.2f" % [value.x, value.y]
	return "%s–%s" % [_short(value.x), _short(value.y)]


func _short(number: float) -> String:
	return String.num(number, 3).trim_suffix(".0")


func _commit(key: String) -> void:
	var text := cells[key].text
	if not Edits.is_live(_role.get("node")) or text == _text(key):
		return
	cells[key].text = _text(key)
	var node: AgentRole = _role.node
	var numbers := _numbers(text)
	if key == "name" and not Edits.is_own(node):
		Look.warn('The role "%s" belongs to another scene. Rename it there.' % node.name)
	elif key == "name":
		RoleEdits.rename(node, text)
	elif _role[key] is Vector2 and not numbers.is_empty():
		var bounds := {key + "_min": numbers.min(), key + "_max": numbers.max()}
		Edits.change("Set %s of %s" % [key.capitalize(), node.name], node, bounds)
	elif key == "share" and numbers.size() == 1:
		Edits.change("Set Share of " + node.name, node, {share = numbers[0]})
	elif (
		key == "count" and numbers.size() == 1 and text.is_valid_int() and numbers[0] <= MOST_PEOPLE
	):
		RoleEdits.set_head_count(node, _role.count, int(text))
	else:
		Look.warn('%s: "%s" cannot be used. Write it as in %s.' % [node.name, text, _text(key)])


# One number or a range of two, with a decimal point or comma. None if `text` is neither.
func _numbers(text: String) -> Array[float]:
	var numbers: Array[float] = []
	var parts := (
		RegEx
		. create_from_string(r"\s*(–|—|-|\.\.|to|\s)\s*")
		. sub(text.strip_edges(), "|")
		. split("|")
	)
	for part in parts:
		var number := part.replace(",", ".")
		if not number.is_valid_float() or not is_finite(float(number)) or float(number) < 0:
			return []
		numbers.append(float(number))
	return numbers


func _on_color(chosen: Color) -> void:
	Edits.change("Set Colour of " + _role.name, _role.node, {color = chosen}, true)


func _on_menu_opening() -> void:
	menu.get_popup().set_item_disabled(Item.REMOVE, not Edits.is_own(_role.node))


func _on_menu(item: Item) -> void:
	var manager: CrowdManager = _role.node.get_parent()
	match item:
		Item.EDIT:
			Edits.select(_role.node)
		Item.DAY:
			var popup: PopupPanel = Look.fill(
				PopupPanel.new(), [RoutineEditor.new(_context, _role.node)]
			)
			popup.popup_hide.connect(popup.queue_free)
			popup.wrap_controls = true
			EditorInterface.popup_dialog(popup, Rect2i(menu.get_screen_position(), Vector2i.ZERO))
		Item.DUPLICATE:
			RoleEdits.copy(
				_role.node, _context.tables.zones_of(manager), _context.tables.roles_of(manager)
			)
		Item.REMOVE:
			RoleEdits.remove(
				_role.node, _context.tables.zones_of(manager), _context.tables.roles_of(manager)
			)
