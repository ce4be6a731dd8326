@tool
extends EditorInspectorPlugin
# Gives a character's clips, palettes and parts lists to choose from.

const ClipsProperty := preload("clips_property.gd")
const PalettesProperty := preload("palettes_property.gd")
const PartsProperty := preload("parts_property.gd")

var _characters: RefCounted


func _init(characters: RefCounted = null) -> void:
	_characters = characters


func _can_handle(object: Object) -> bool:
	return object is CrowdCharacter


func _parse_property(
	_object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	match property:
		"clips":
			add_property_editor(property, ClipsProperty.new(_characters))
		"palettes":
			add_property_editor(property, PalettesProperty.new(_characters))
		"optional_parts", "required_parts":
			add_property_editor(property, PartsProperty.new(_characters))
		_:
			return property.trim_prefix("_").begins_with("baked_")
	return true
