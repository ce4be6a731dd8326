@tool
extends "character_property.gd"
# Groups of a character's meshes, each as a menu of their names.


func outline() -> Array:
	return [value(), characters.names_of(get_edited_object())]


func build() -> void:
	var groups: Array = value()
	var meshes := Array(characters.names_of(get_edited_object()).meshes)
	summary.text = "" if meshes else "Bake it first"
	for index in groups.size():
		var names := listed(groups[index]).map(str)
		var menu := picker(" or ".join(names), meshes, names, _on_chosen.bind(index))
		var remove := remover("Remove this group", _on_group.bind([], index))
		rows.add_child(Look.fill(HBoxContainer.new(), [menu, remove]))
	rows.add_child(picker("Add a group", meshes, [], _on_chosen.bind(groups.size())))


func _on_chosen(mesh: String, index: int) -> void:
	var groups: Array = value()
	_on_group(toggled(listed(groups[index]) if index < groups.size() else [], mesh), index)


func _on_group(names: Array, index: int) -> void:
	var groups: Array = value()
	groups.resize(maxi(groups.size(), index + 1))
	groups[index] = PackedStringArray(names)
	if names.is_empty():
		groups.remove_at(index)
	commit(groups)
