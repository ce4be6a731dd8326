@tool
extends MenuButton
# Gives a zone a preset's visitors and habits. It keeps its shape.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")

var _context: Context
var _zone: LcpZone


func _init(context: Context = null, zone: LcpZone = null) -> void:
	_context = context
	_zone = zone
	text = "Apply Preset"
	tooltip_text = "Set whom it attracts, when, and what they do there"
	flat = false
	size_flags_horizontal = SIZE_SHRINK_CENTER
	theme_type_variation = &"InspectorActionButton"
	Look.wear(self, "lcp_zone.svg")
	for title: String in context.tables.preset_names():
		get_popup().add_item(title)
	get_popup().id_pressed.connect(_apply)


func _apply(preset: int) -> void:
	var model: LcpZone = _context.tables.make_zone(_zone, preset)
	var values := {}
	for property in ClassDB.class_get_property_list(&"LcpZone", true):
		var is_setting: bool = property.usage & PROPERTY_USAGE_STORAGE != 0
		var is_link: bool = (
			property.type == TYPE_NODE_PATH or property.hint == PROPERTY_HINT_NODE_TYPE
		)
		if (
			is_setting
			and not is_link
			and property.name not in ["shape", "radius", "size", "next_zones"]
		):
			values[property.name] = model.get(property.name)
	model.tags = _zone.tags
	model.apply_preset(preset)
	values.tags = model.tags
	model.free()
	Edits.change("Apply Preset " + get_popup().get_item_text(preset), _zone, values)
