@tool
extends EditorInspectorPlugin
# Adds the panels to the inspector of a manager, a zone and a role.

const Context := preload("context.gd")
const CostsProperty := preload("costs_property.gd")
const GroundPanel := preload("ground_panel.gd")
const InterestMatrix := preload("interest_matrix.gd")
const InterestProperty := preload("interest_property.gd")
const PresetMenu := preload("preset_menu.gd")
const RoleTable := preload("role_table.gd")
const RoutineEditor := preload("routine_editor.gd")
const Section := preload("section.gd")

var _context: Context


func _init(context: Context = null) -> void:
	_context = context


func _can_handle(object: Object) -> bool:
	return (
		(object is CrowdManager or object is LcpZone or object is AgentRole)
		and object.is_inside_tree()
	)


func _parse_category(object: Object, category: String) -> void:
	if category == "CrowdManager":
		add_custom_control(GroundPanel.new(_context, object))
	elif category == "LcpZone":
		add_custom_control(PresetMenu.new(_context, object))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	if object is LcpZone and property == "interests":
		add_property_editor(property, InterestProperty.new(_context))
		return true
	if object is AgentRole and property == "needs":
		add_property_editor(property, Section.new("Day", RoutineEditor.new(_context, object)), true)
	if object is CrowdManager and property == "ground_costs":
		add_property_editor(property, CostsProperty.new(_context))
		return true
	if object is CrowdManager and property == "playing":
		add_property_editor(property, Section.new("Roles", RoleTable.new(_context, object)), true)
		add_property_editor(
			property, Section.new("Interests", InterestMatrix.new(_context, object)), true
		)
	return false
