@tool
extends "tool.gd"
# Gives the surface that is clicked a cost, by the name that is then chosen.

const CostNames := preload("../cost_names.gd")
const Look := preload("../look.gd")

var menu: CostNames


func _init(its_menu: CostNames = null) -> void:
	title = "Ground Cost"
	menu = its_menu


func hint() -> String:
	return "Click a road, or any other surface that people should keep off. Esc cancels."


func use(_from: Vector3, to: Vector3) -> bool:
	var surface: Dictionary = context.levels.surface_at(context.manager, to)
	var node: Node = surface.get("node")
	var can_join := node and Edits.is_editable(node)
	if surface.get("names", []).is_empty() and not can_join:
		Look.warn("That surface has no name. Name its material, or put its node in a group.")
		return true
	menu.list(context.manager, surface.names, node if can_join else null)
	menu.popup(Rect2i(DisplayServer.mouse_get_position(), Vector2i.ZERO))
	return false
