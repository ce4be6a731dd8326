@tool
extends EditorProperty
# A property of a character as rows, which are built anew whenever they would differ.

const Look := preload("look.gd")

var characters: RefCounted
var rows := VBoxContainer.new()
var summary := Look.label("")
var _built := 0


func _init(source: RefCounted = null) -> void:
	characters = source
	Look.fill(self, [summary, rows])
	set_bottom_editor(rows)


func _ready() -> void:
	# A bake brings new names, and another model new animations.
	get_edited_object().changed.connect(_update_property)
	EditorInterface.get_inspector().property_edited.connect(_update_property.unbind(1))


func _update_property() -> void:
	if not get_edited_object():
		return
	var shape := hash(outline())
	if shape != _built:
		_built = shape
		for row in rows.get_children():
			rows.remove_child(row)
			row.queue_free()
		build()


# All that the rows depend on.
func outline() -> Array:
	return []


func build() -> void:
	pass


# A copy, which may be changed and given to `commit`.
func value() -> Variant:
	return get_edited_object().get(get_edited_property()).duplicate(true)


func commit(changed: Variant, is_dragged := false) -> void:
	emit_changed(get_edited_property(), changed, &"", is_dragged)


# The items of any kind of array, or else the value alone.
func listed(given: Variant) -> Array:
	return Array(given) if typeof(given) >= TYPE_ARRAY else [] if given == null else [given]


# A menu of `names`, in which those that are `ticked` are. `choose` gets the one that is picked.
func picker(text: String, names: Array, ticked: Array, choose: Callable) -> MenuButton:
	var made := Look.menu(text, "GuiDropdown", text)
	made.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	made.alignment = HORIZONTAL_ALIGNMENT_LEFT
	made.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	made.size_flags_horizontal = SIZE_EXPAND_FILL
	made.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	made.disabled = read_only or names.is_empty()
	var popup := made.get_popup()
	for title: String in names:
		popup.add_check_item(title)
		popup.set_item_checked(-1, title in ticked)
	popup.index_pressed.connect(func(index: int) -> void: choose.call(names[index]))
	return made


# `names` with `title` if they lack it, and else without it.
func toggled(names: Array, title: String) -> Array:
	var others := names.filter(func(it: Variant) -> bool: return str(it) not in [title, ""])
	return others if title in names.map(str) else others + [title]


func remover(tip: String, action: Callable) -> Button:
	var made := Look.button("", "Remove", tip, action)
	made.disabled = read_only
	return made
