@tool
extends "character_property.gd"
# A character's palettes: for each material or mesh, the colours that it may take.

# What a new palette starts with: muted hues and a few greys, as clothes have them.
const FIRST_COLORS: PackedColorArray = [
	Color("b8443c"),
	Color("d98235"),
	Color("dbb94a"),
	Color("6f9a48"),
	Color("2f7f6d"),
	Color("4f9cc4"),
	Color("35538f"),
	Color("7a55a3"),
	Color("c9729b"),
	Color("7b5638"),
	Color("e4dfd3"),
	Color("41444b")
]


func outline() -> Array:
	var palettes: Dictionary = value()
	var open := rows.find_children("", "ColorPickerButton", true, false).filter(
		func(it: ColorPickerButton) -> bool: return it.button_pressed
	)
	# The rows stay while a colour is being picked.
	if open:
		return get_meta(&"outline")
	set_meta(&"outline", [palettes, characters.names_of(get_edited_object())])
	return get_meta(&"outline")


func build() -> void:
	var palettes: Dictionary = value()
	var names: Dictionary = characters.names_of(get_edited_object())
	summary.text = "" if names.meshes else "Bake it first"
	var known := Array(names.materials + names.meshes)
	for key: Variant in palettes:
		var remove := remover("Remove this palette", _on_colors.bind([], key))
		var own := [str(key)] if str(key) in known else Array(str(key).split(","))
		var menu := picker(", ".join(own), known, own, _on_named.bind(own, key))
		rows.add_child(Look.fill(HBoxContainer.new(), [menu, remove]))
		rows.add_child(_swatches(key, listed(palettes[key])))
	var is_new := func(it: String) -> bool: return it not in palettes
	var adders := HBoxContainer.new()
	for kind: Array in [["Add a material", names.materials], ["Add a mesh", names.meshes]]:
		adders.add_child(picker(kind[0], Array(kind[1]).filter(is_new), [], _on_added))
	rows.add_child(adders)


func _swatches(key: Variant, colors: Array) -> Control:
	var flow := HFlowContainer.new()
	for index in colors.size():
		var swatch := ColorPickerButton.new()
		swatch.color = colors[index] if colors[index] is Color else Color.WHITE
		swatch.edit_alpha = false
		swatch.disabled = read_only
		swatch.tooltip_text = "Right-click to remove"
		swatch.custom_minimum_size = Vector2.ONE * Look.px(22)
		for state: String in ["normal", "hover", "pressed", "disabled"]:
			swatch.add_theme_stylebox_override(state, StyleBoxEmpty.new())
		swatch.color_changed.connect(_on_color.bind(key, index))
		swatch.gui_input.connect(_on_swatch_input.bind(key, index))
		flow.add_child(swatch)
	var add := func() -> void: _on_colors(listed(value()[key]) + [Color.WHITE], key)
	return Look.fill(flow, [Look.button("", "Add", "Add a colour", add)])


# Several materials and meshes may share a palette, and then match.
func _on_named(title: String, own: Array, key: Variant) -> void:
	var palettes: Dictionary = value()
	var renamed := {}
	for other: Variant in palettes:
		renamed[",".join(toggled(own, title)) if is_same(other, key) else other] = palettes[other]
	renamed.erase("")
	commit(renamed)


func _on_added(title: String) -> void:
	_on_colors(Array(FIRST_COLORS), title)


func _on_color(color: Color, key: Variant, index: int) -> void:
	var colors := listed(value()[key])
	colors[index] = color
	_on_colors(colors, key, true)


func _on_swatch_input(event: InputEvent, key: Variant, index: int) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT and not read_only:
		var colors := listed(value()[key])
		colors.remove_at(index)
		_on_colors(colors, key)


func _on_colors(colors: Array, key: Variant, is_dragged := false) -> void:
	var palettes: Dictionary = value()
	palettes[key] = PackedColorArray(colors)
	if colors.is_empty():
		palettes.erase(key)
	commit(palettes, is_dragged)
