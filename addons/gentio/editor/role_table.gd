@tool
extends VBoxContainer
# All of a manager's roles as one table. In a narrow inspector each takes two lines.

const Context := preload("context.gd")
const Edits := preload("edits.gd")
const Look := preload("look.gd")
const RoleEdits := preload("role_edits.gd")
const RoleFiles := preload("role_files.gd")
const RoleRow := preload("role_row.gd")

var rows := VBoxContainer.new()
var add: Button
var convert: Button
var files: RoleFiles
var _context: Context
var _manager: CrowdManager
var _shown := 0


func _init(context: Context = null, manager: CrowdManager = null) -> void:
	_context = context
	_manager = manager
	var extend := func(adds_one: bool) -> void: RoleEdits.extend(manager, context.tables, adds_one)
	var tip := "Turn the eight default roles into AgentRole nodes"
	convert = Look.button("Make Editable", "Edit", tip, extend.bind(false))
	add = Look.button("", "Add", "Add a role", extend.bind(true))
	add.theme_type_variation = &""
	files = RoleFiles.new(context, manager)
	for button: Button in [convert, add, files]:
		button.size_flags_horizontal = SIZE_EXPAND_FILL
	rows.add_theme_constant_override(&"separation", int(Look.px(2)))
	Look.fill(
		self, [Look.fill(HFlowContainer.new(), [convert, add, files]), RoleRow.heading(), rows]
	)
	context.changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	if not Edits.is_live(_manager):
		return
	var roles: Array = _context.tables.roles_of(_manager)
	var now := [roles, _manager.population, RoleEdits.roles_under(_manager).map(_gait)].hash()
	if now == _shown:
		return
	_shown = now
	convert.visible = roles[0].node == null
	add.icon_alignment = (
		HORIZONTAL_ALIGNMENT_CENTER if convert.visible else HORIZONTAL_ALIGNMENT_LEFT
	)
	add.text = "" if convert.visible else "Add Role"
	while rows.get_child_count() != roles.size():
		if rows.get_child_count() < roles.size():
			rows.add_child(RoleRow.new(_context))
		else:
			rows.get_child(-1).queue_free()
			rows.remove_child(rows.get_child(-1))
	var forecasts: Array = _context.tables.forecast(_manager)
	var scale_of_speeds := Vector2(INF, -INF)
	for forecast: Dictionary in forecasts:
		scale_of_speeds.x = minf(scale_of_speeds.x, forecast.speeds[0])
		scale_of_speeds.y = maxf(scale_of_speeds.y, forecast.speeds[-1])
	for index in roles.size():
		rows.get_child(index).show_role(roles[index].merged(forecasts[index]), scale_of_speeds)


# What shapes the speeds and is in no column.
func _gait(role: AgentRole) -> Array:
	var speeds := [role.speed_model, role.speed_scatter, role.speed_min, role.speed_max]
	return speeds + [role.sex, role.plausible_bodies]
