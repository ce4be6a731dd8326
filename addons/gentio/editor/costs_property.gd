@tool
extends EditorProperty
# A manager's ground costs, as a slider for each name.

const Context := preload("context.gd")
const CostNames := preload("cost_names.gd")
const Look := preload("look.gd")

var names: CostNames
# By the key that each is for.
var sliders: Dictionary[Variant, EditorSpinSlider] = {}
var _context: Context
var _rows := VBoxContainer.new()


func _init(context: Context = null) -> void:
	_context = context
	names = CostNames.new(context)
	var add := Look.button("Add", "Add", "Choose from what the level has", _on_add)
	add.size_flags_horizontal = SIZE_EXPAND_FILL
	var pick := Look.button("", "ColorPick", "Click a surface of the level", context.pick_cost)
	Look.fill(self, [Look.fill(HBoxContainer.new(), [add, pick]), _rows, names])
	set_bottom_editor(_rows)


func _update_property() -> void:
	var costs: Dictionary = get_edited_object().ground_costs
	if costs.keys() != sliders.keys():
		sliders.clear()
		for row in _rows.get_children():
			_rows.remove_child(row)
			row.queue_free()
		Look.fill(_rows, costs.keys().map(_row))
	for key: Variant in costs:
		sliders[key].set_value_no_signal(type_convert(costs[key], TYPE_FLOAT))
		sliders[key].queue_redraw()


func _row(key: Variant) -> Control:
	var slider := Look.slider(0.1, 20, 0.1)
	slider.allow_greater = true
	slider.tooltip_text = "What a metre of it counts for in a route. Plain ground is 1"
	slider.value_changed.connect(_on_chosen.bind(key))
	sliders[key] = slider
	var remove := Look.button("", "Remove", "Remove this entry", _on_chosen.bind(null, key))
	return Look.fill(HBoxContainer.new(), [Look.label(str(key)), slider, remove])


func _on_add() -> void:
	names.list(get_edited_object(), _context.levels.surfaces_of(get_edited_object()))
	names.popup(Rect2i(DisplayServer.mouse_get_position(), Vector2i.ZERO))


func _on_chosen(cost: Variant, key: Variant) -> void:
	var costs: Dictionary = get_edited_object().ground_costs.duplicate()
	if cost == null:
		costs.erase(key)
	else:
		costs[key] = cost
	emit_changed(get_edited_property(), costs)
